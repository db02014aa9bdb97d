"""The exercises of chapter 06, choosing a model."""

from betahat.exercises.selection import (
    aic_and_bic,
    comparing_models,
    importance,
    mallows_cp,
    search,
)

EXERCISES = [
    *aic_and_bic.EXERCISES,
    *mallows_cp.EXERCISES,
    *comparing_models.EXERCISES,
    *search.EXERCISES,
    *importance.EXERCISES,
]
