"""The exercises of chapter 10, ridge and the lasso."""

from betahat.exercises.ridge_lasso import (
    descent,
    new_rows,
    one_coordinate,
    reading_ridge,
    ridge,
    sparsity,
    tuning,
)

EXERCISES = [
    *ridge.EXERCISES,
    *reading_ridge.EXERCISES,
    *new_rows.EXERCISES,
    *tuning.EXERCISES,
    *one_coordinate.EXERCISES,
    *descent.EXERCISES,
    *sparsity.EXERCISES,
]
