"""The exercises of chapter 01, simple linear regression."""

from betahat.exercises.slr import (
    anova,
    correlation,
    interval_and_test,
    line,
    noise,
    prediction,
    standard_error,
)

EXERCISES = [
    *correlation.EXERCISES,
    *line.EXERCISES,
    *noise.EXERCISES,
    *standard_error.EXERCISES,
    *interval_and_test.EXERCISES,
    *prediction.EXERCISES,
    *anova.EXERCISES,
]
