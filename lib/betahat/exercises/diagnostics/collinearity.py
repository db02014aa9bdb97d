"""Variance inflation, and the chapter's report (04_diagnostics/2_influence)."""

import numpy as np
import pandas as pd

from betahat.checking import READY_MADE_FITS, Function, Mistake, Number, Written
from betahat.exercises._taught import names_of
from betahat.exercises.diagnostics._cases import regression
from betahat.numerics.arrays import Array
from betahat.statistics import diagnostics, mlr

_ECONOMY = ["gnp", "unemployed", "armed_forces", "population"]


def _inflation_without_ones(Z: Array) -> Array:
    """From regressions through 0, whose R² is measured from 0."""
    return np.sum(Z**2, axis=0) * np.diag(mlr.coefficient_covariance(Z, 1))


def _gnp_inflation(years: pd.DataFrame) -> float:
    return float(diagnostics.variance_inflation(years[_ECONOMY].to_numpy(float))[0])


VIF = Function(
    "diagnostics.vif",
    arguments="Z",
    reference=diagnostics.variance_inflation,
    steps=lambda Z: {"the values of R²": 1 - 1 / diagnostics.variance_inflation(Z)},
    inputs=lambda rng, n: (regression(rng, n, fewest=2)[0][:, 1:],),
    examples=[
        (np.array([[1.0, 1], [1, 3], [2, 1], [2, 3]]),),
        (np.array([[1.0, 2, 3], [2, 1, 4], [3, 4, 7], [4, 3, 6], [6, 1, 7], [0, 5, 5]]),),
    ],
    refuses=READY_MADE_FITS,
    allows=names_of(diagnostics.dffits, diagnostics.high_leverage, diagnostics.unusualness),
    mistakes=[
        Mistake(
            "no intercept",
            _inflation_without_ones,
            "Adding 100 to a column would change these. Each regression needs a column of ones, "
            "and an R² measured from the mean.",
            trap="trap-45",
        ),
        Mistake(
            "regressions through 0",
            lambda Z: _inflation_without_ones(Z) * Z.var(axis=0) / np.mean(Z**2, axis=0),
            "These come from regressions forced through 0. Z has no column of ones, so each "
            "regression needs one beside the other columns.",
            trap="trap-45",
        ),
        Mistake(
            "the R² itself",
            lambda Z: 1 - 1 / diagnostics.variance_inflation(Z),
            "These are the values of R². An inflation factor is never below 1.",
        ),
        Mistake(
            "not inverted",
            lambda Z: 1 / diagnostics.variance_inflation(Z),
            "This is 1 − R², the share of each predictor that is its own. Less of it means more "
            "variance. Is all of it under a division, in brackets?",
        ),
        Mistake(
            "R² squared again",
            lambda Z: 1 / (1 - (1 - 1 / diagnostics.variance_inflation(Z)) ** 2),
            "R² is already a square. This squares it once more.",
        ),
        Mistake(
            "unexplained share taken for R²",
            lambda Z: 1 / (1 - 1 / diagnostics.variance_inflation(Z)),
            "This is 1/R², which falls as the predictors overlap more. SSE/SST is already 1 − R².",
        ),
        Mistake(
            "total not centred",
            lambda Z: diagnostics.variance_inflation(Z) * np.mean(Z**2, axis=0) / Z.var(axis=0),
            "Your SST measures each column from 0. R² measures it from its mean.",
        ),
        Mistake(
            "R in place of R²",
            lambda Z: 1 / (1 - np.sqrt(np.abs(1 - 1 / diagnostics.variance_inflation(Z)))),
            "This uses the correlation R, where the formula takes the share of variance explained.",
        ),
        Mistake(
            "covariances in place of correlations",
            lambda Z: diagnostics.variance_inflation(Z) / Z.var(axis=0, ddof=1),
            "These change with the units of the columns, and an inflation factor has none.",
        ),
    ],
    hints=[
        "Loop over the columns. Each takes a turn as the response.",
        "`np.delete(Z, j, axis=1)` is the other columns. Put `np.ones(len(Z))` beside them with "
        "`np.column_stack`.",
        "$1 - R^2$ is SSE/SST, so each factor is the column's centred sum of squares over its SSE.",
    ],
)

WIDENING = Number(
    "diagnostics.widening",
    data="longley",
    reference=lambda years: np.sqrt(_gnp_inflation(years)),
    why="GNP and population rose together, so these years can hardly tell their slopes apart.",
    mistakes=[
        Mistake(
            "the VIF itself",
            _gnp_inflation,
            "This is the factor for the variance. The question asks about the standard error.",
        ),
        Mistake(
            "no intercept",
            lambda years: np.sqrt(_inflation_without_ones(years[_ECONOMY].to_numpy(float))[0]),
            "This comes from a regression of gnp on the others with no intercept.",
            trap="trap-45",
        ),
    ],
    hints=[
        "Only the four predictors matter. The response plays no part.",
        "Put those columns in an array with `longley[[...]].to_numpy()`, and find the VIF of gnp.",
        "A standard error is the square root of a variance.",
    ],
)

REFEREE_REPORT = Written(
    "diagnostics.referee_report",
    hints=[
        "Compare the first and last of the three fits: what changes, and what does not?",
        "Is there any sign that the figures for ministers or conductors are wrong?",
        "The two rows were picked after seeing the fit. What does that do to the last p-value?",
    ],
)

EXERCISES = [VIF, WIDENING, REFEREE_REPORT]
