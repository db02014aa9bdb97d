"""The hat matrix, and the residuals that it leaves (02_mlr/1_fit)."""

import numpy as np
import pandas as pd

from betahat.checking import Function, Mistake, Number
from betahat.exercises import _steps
from betahat.exercises.mlr._cases import EDGES, jobs, regression
from betahat.exercises.mlr._nudges import ENTRY_BY_ENTRY
from betahat.numerics.arrays import Array
from betahat.statistics import mlr


def _without_ones(frame: pd.DataFrame) -> Array:
    X, y = jobs(frame, "education")
    return mlr.residuals(X[:, 1:], y)


HAT_MATRIX = Function(
    "mlr.hat_matrix",
    arguments="X",
    reference=mlr.hat_matrix,
    steps=_steps.inverse,
    inputs=lambda rng, n: regression(rng, min(n, 30))[:1],
    examples=[case[:1] for case in EDGES],
    mistakes=[
        Mistake(
            "middle factor left out",
            lambda X: X @ X.T,
            "This is XXᵀ, which grows when the units of X do. Fitted values do not.",
        ),
        Mistake(
            "inverse left out",
            lambda X: X @ (X.T @ X) @ X.T,
            "This has XᵀX itself in the middle. H needs its inverse.",
        ),
        Mistake(
            "stopped at the coefficients",
            lambda X: mlr.coefficient_covariance(X, 1) @ X.T,
            "This k by n matrix turns y into b. What turns b into fitted values?",
        ),
        Mistake(
            "the residual maker",
            lambda X: np.eye(len(X)) - mlr.hat_matrix(X),
            "This is I − H, which turns y into its residuals.",
        ),
        Mistake(
            "the diagonal only",
            lambda X: mlr.hat_matrix(X).diagonal(),
            "This is the diagonal of H. Return the whole n by n matrix.",
        ),
        Mistake("reciprocals for the inverse", lambda X: X @ (1 / (X.T @ X)) @ X.T, ENTRY_BY_ENTRY),
        Mistake(
            "the middle factor only",
            lambda X: mlr.coefficient_covariance(X, 1),
            "This is the k by k inverse. H has a row and a column for each observation.",
        ),
        Mistake(
            "last factor left out",
            lambda X: X @ mlr.coefficient_covariance(X, 1),
            "This is n by k, so it cannot multiply y. One factor is missing on the right.",
        ),
        Mistake(
            "factors out of order",
            lambda X: np.eye(X.shape[1]),
            "This is the k by k identity, as when XᵀX meets its own inverse. The order of factors "
            "matters.",
        ),
    ],
    hints=[
        "H is a product of three matrices. Write down their shapes first.",
        "The middle one is `np.linalg.inv(X.T @ X)`, which is k by k.",
        "Put `X` on its left and `X.T` on its right, joined by `@`.",
    ],
)

ORIGIN_RESIDUAL_SUM = Number(
    "mlr.origin_residual_sum",
    data="prestige",
    reference=lambda frame: _without_ones(frame).sum(),
    why="Residuals are orthogonal to the columns that X has. Without a column of ones, "
    "they need not add up to 0.",
    mistakes=[
        Mistake(
            "assumed to be zero",
            lambda frame: 0.0,
            "The sum is 0 when X has a column of ones. This fit must have none.",
            trap="trap-19",
        ),
        Mistake(
            "the mean residual",
            lambda frame: _without_ones(frame).mean(),
            "The fit is right, but this is the mean of its residuals. Give their sum.",
        ),
        Mistake(
            "fitted minus observed",
            lambda frame: -_without_ones(frame).sum(),
            "The size is right. A residual is observed minus fitted.",
        ),
        Mistake(
            "residuals squared",
            lambda frame: np.sum(_without_ones(frame) ** 2),
            "This is the SSE of the right fit. Add the residuals as they are, signs and all.",
        ),
    ],
    hints=[
        "Your `coefficients` and `hat_matrix` work on any X, with or without ones.",
        '`jobs[["education"]].to_numpy()`, with two pairs of brackets, is a one-column matrix.',
        "Call that matrix `bare`. The fitted values are `bare @ coefficients(bare, score)`.",
    ],
)

EXERCISES = [HAT_MATRIX, ORIGIN_RESIDUAL_SUM]
