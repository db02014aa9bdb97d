"""The exercises of chapter 04, diagnostics."""

from betahat.exercises.diagnostics import (
    collinearity,
    deletion,
    influence,
    residual_plots,
    residuals,
)

EXERCISES = [
    *residuals.EXERCISES,
    *residual_plots.EXERCISES,
    *deletion.EXERCISES,
    *influence.EXERCISES,
    *collinearity.EXERCISES,
]
