"""From PLS components to predictions (09_pca_pls/2_nipals)."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from betahat.checking import Function, Mistake, Number
from betahat.exercises import _steps
from betahat.exercises._taught import names_of
from betahat.exercises.pca_pls import _cases
from betahat.numerics.arrays import Array, centre
from betahat.statistics import components
from betahat.statistics.components import pls_coefficients, pls_predictions
from betahat.statistics.models.components.pcr import pcr
from betahat.statistics.models.components.pls import pls


def _sd(values: Array) -> Array:
    # Unlike std, this does not warn of a single row, which one of the mistakes passes.
    return np.asarray(np.sqrt(np.sum(centre(values) ** 2, axis=0) / (len(values) - 1)))


def _standard_fit(X: Array, B: Array, new: Array) -> Array:
    return np.asarray((new - X.mean(axis=0)) / _sd(X) @ B)


def _octane_misses(
    fuels: pd.DataFrame, model: Callable[..., Any] = pls, *, fit: str = "kept", on: str = "held"
) -> Array:
    X, y = fuels.drop(columns="octane").to_numpy(), fuels["octane"].to_numpy()
    held = np.arange(len(y)) % 4 == 3
    rows = {"held": held, "kept": ~held, "all": held | ~held}
    predicted = model(X[rows[fit]], y[rows[fit]], components=3).predict(X[rows[on]])
    return np.asarray(y[rows[on]] - predicted)


def _rms(misses: Array) -> float:
    return float(np.sqrt(np.mean(misses**2)))


def _every_pair(fuels: pd.DataFrame) -> Array:
    """What a flat array of predictions, taken from a column of measurements, leaves."""
    measured = fuels["octane"].to_numpy()[3::4]
    return np.asarray(measured[:, None] - (measured - _octane_misses(fuels)))


COEFFICIENTS = Function(
    "pca_pls.pls_coefficients",
    arguments="W, P, b, C",
    reference=pls_coefficients,
    steps=lambda W, P, b, C: {
        "PᵀW": P.T @ W,
        "the rotations": components.rotations(W, P),
        "the diagonal matrix of b": np.diag(b),
    },
    inputs=lambda rng, n: _cases.stored(rng, n, "WPbC"),
    examples=[([[1, 0], [0, 1]], [[1, 0], [0.5, 1]], [2, 1], [[1, 1]])],
    allows=names_of(components.nipals),
    mistakes=[
        Mistake(
            "W used as it is",
            lambda W, P, b, C: W * b @ C.T,
            "This is right for one component only. Later weights act on a deflated E, "
            "and need converting before they can act on Z.",
            trap="trap-76",
        ),
        Mistake(
            "no inverse",
            lambda W, P, b, C: W @ (P.T @ W) * b @ C.T,
            "This multiplies by PᵀW, where it should undo it.",
        ),
        Mistake(
            "product transposed",
            lambda W, P, b, C: W @ np.linalg.inv(W.T @ P) * b @ C.T,
            "This inverts WᵀP. The matrix is not symmetric, so the order matters.",
        ),
        Mistake(
            "b left out",
            lambda W, P, b, C: components.rotations(W, P) @ C.T,
            "This takes each u to equal its t. What is the slope between them?",
        ),
        Mistake(
            "C left out",
            lambda W, P, b, C: components.rotations(W, P) @ b,
            "This serves one response only. What shares each component among several?",
        ),
        Mistake(
            "W and P exchanged",
            lambda W, P, b, C: pls_coefficients(P, W, b, C),
            "The loadings are standing where the weights belong, and the reverse.",
        ),
        Mistake(
            "entries inverted one by one",
            lambda W, P, b, C: W @ (1 / (P.T @ W)) * b @ C.T,
            "This takes the reciprocal of each entry, as ** -1 and 1 / M do. Invert the matrix.",
        ),
        Mistake(
            "b applied before the inverse",
            lambda W, P, b, C: W * b @ np.linalg.inv(P.T @ W) @ C.T,
            "diag(b) stands on the wrong side of the inverse. The order of matrices matters.",
        ),
        Mistake(
            "a column for each component",
            lambda W, P, b, C: components.rotations(W, P) * b,
            "This has a column for each component. What turns those into one for each response?",
        ),
    ],
    hints=[
        "Check the shapes as you go: $p \\times m$, then $m \\times m$ twice, then $m \\times q$.",
        "`np.linalg.inv` inverts a matrix (`** -1` does not), and `np.diag(b)` builds one.",
        "Start with `W @ np.linalg.inv(P.T @ W)`, and join the other two factors with `@`.",
    ],
)

PREDICTIONS = Function(
    "pca_pls.pls_predictions",
    arguments="X, Y, B, X_new",
    reference=pls_predictions,
    steps=lambda X, Y, B, X_new: {
        **_steps.standardising(X, 1),
        "the standardised new rows": (X_new - X.mean(axis=0)) / X.std(axis=0, ddof=1),
        **_steps.standardising(Y, 1, "Y"),
    },
    inputs=_cases.new_rows,
    examples=[([[1], [2], [3]], [[1], [4], [7]], [[0.5]], [[5]])],
    mistakes=[
        Mistake(
            "slopes applied to raw rows",
            lambda X, Y, B, new: new @ B,
            "B turns standardised predictors into standardised responses. Convert at both ends.",
            trap="trap-77",
        ),
        Mistake(
            "new rows not standardised",
            lambda X, Y, B, new: Y.mean(axis=0) + _sd(Y) * (new @ B),
            "B has been given rows in their raw units, but it expects standardised ones.",
            trap="trap-77",
        ),
        Mistake(
            "left in standard units",
            lambda X, Y, B, new: _standard_fit(X, B, new),
            "These predict the standardised responses. Convert them back.",
            trap="trap-77",
        ),
        Mistake(
            "mean not restored",
            lambda *case: pls_predictions(*case) - case[1].mean(axis=0),
            "This predicts 0 for an average row. What should it predict?",
        ),
        Mistake(
            "deviation not restored",
            lambda X, Y, B, new: pls_predictions(X, Y, B / _sd(Y), new),
            "Your distances from the mean of Y are still in standard deviations.",
        ),
        Mistake(
            "centred on the new rows",
            lambda X, Y, B, new: pls_predictions(X, Y, B, new - new.mean(axis=0) + X.mean(axis=0)),
            "This makes each prediction depend on the other new rows. Whose means did B learn?",
        ),
        Mistake(
            "mixed divisors",
            lambda X, Y, B, new: pls_predictions(X, Y, B / np.sqrt(1 - 1 / len(X)), new),
            "Your deviations of X divide by n, and those of Y by n − 1. Treat both alike.",
            trap="trap-72",
        ),
        Mistake(
            "the deviation of Y with divisor n",
            lambda X, Y, B, new: pls_predictions(X, Y, B * np.sqrt(1 - 1 / len(X)), new),
            "Your deviations of Y divide by n, and those of X by n − 1. Treat both alike.",
        ),
        Mistake(
            "standardised by the new rows",
            lambda X, Y, B, new: Y.mean(axis=0) + _sd(Y) * _standard_fit(new, B, new),
            "This uses the new rows' own means and deviations, and one row has no deviation. "
            "Whose did B learn?",
        ),
        Mistake(
            "new rows not scaled",
            lambda X, Y, B, new: Y.mean(axis=0) + _sd(Y) * ((new - X.mean(axis=0)) @ B),
            "Your new rows are still in their own units when they meet B.",
        ),
        Mistake(
            "responses pooled",
            lambda X, Y, B, new: Y.mean() + Y.std(ddof=1) * _standard_fit(X, B, new),
            "This is right for one response only. Each has its own mean and deviation: give axis.",
        ),
        Mistake(
            "mean added before scaling",
            lambda X, Y, B, new: _sd(Y) * (Y.mean(axis=0) + _standard_fit(X, B, new)),
            "This multiplies the mean of Y by its deviation too. "
            "Undo the two steps in reverse order.",
        ),
        Mistake(
            "training rows predicted",
            lambda X, Y, B, new: pls_predictions(X, Y, B, X),
            "These are the fitted values of the training rows. Predict X_new.",
        ),
    ],
    hints=[
        "Three steps: into standard units, through `B`, and back into the units of `Y`.",
        "Every mean and deviation comes from `X` or `Y`, and none from `X_new`.",
        "With `Z_new` ready, multiply `Z_new @ B` by `Y.std(axis=0, ddof=1)` and add the means.",
    ],
)

OCTANE_ERROR = Number(
    "pca_pls.octane_error",
    data="gasoline",
    reference=lambda fuels: _rms(_octane_misses(fuels)),
    why="Three components of 401 columns, learnt from 45 fuels, where least squares has no "
    "single answer. Compare it with octane's standard deviation of 1.5.",
    mistakes=[
        Mistake(
            "error on the training rows",
            lambda fuels: _rms(_octane_misses(fuels, on="kept")),
            "This is the error on the fuels that were fitted. Predict those held back.",
        ),
        Mistake(
            "fitted to every row",
            lambda fuels: _rms(_octane_misses(fuels, fit="all")),
            "The fit has seen the fuels that it is tested on. Leave them out of it.",
        ),
        Mistake(
            "no square root",
            lambda fuels: _rms(_octane_misses(fuels)) ** 2,
            "This is the mean squared error, in squared octane numbers.",
        ),
        Mistake(
            "principal components",
            lambda fuels: _rms(_octane_misses(fuels, pcr)),
            "This is the error of PCR, whose components ignore the octane.",
        ),
        Mistake(
            "a row taken from a column",
            lambda fuels: _rms(_every_pair(fuels)),
            "Every prediction is compared with every fuel. octane is a column: give the "
            "predictions the same shape before you subtract.",
        ),
        Mistake(
            "mean absolute error",
            lambda fuels: np.abs(_octane_misses(fuels)).mean(),
            "This averages the sizes of the errors. The RMSE squares them first.",
        ),
    ],
    hints=[
        "Follow the meat calibration: standardise, `nipals`, coefficients, predictions.",
        "Train on `nir[~held_back]` and `octane[~held_back]`, and predict `nir[held_back]`.",
        "Subtract the predictions from `octane[held_back]`, square, average and take the root.",
    ],
)

EXERCISES = [COEFFICIENTS, PREDICTIONS, OCTANE_ERROR]
