"""The exercises of chapter 08, the analysis of covariance."""

from betahat.exercises.ancova import (
    adjusted_means,
    gaps,
    separate_lines,
    slopes_test,
    standard_errors,
    treatment_test,
)

EXERCISES = [
    *adjusted_means.EXERCISES,
    *standard_errors.EXERCISES,
    *treatment_test.EXERCISES,
    *separate_lines.EXERCISES,
    *slopes_test.EXERCISES,
    *gaps.EXERCISES,
]
