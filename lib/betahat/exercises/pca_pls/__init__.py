"""The exercises of chapter 09, principal components and partial least squares."""

from betahat.exercises.pca_pls import (
    axes,
    calibration,
    nipals,
    one_component,
    pcr,
    variance_shares,
    vip,
)

EXERCISES = [
    *axes.EXERCISES,
    *variance_shares.EXERCISES,
    *pcr.EXERCISES,
    *one_component.EXERCISES,
    *nipals.EXERCISES,
    *calibration.EXERCISES,
    *vip.EXERCISES,
]
