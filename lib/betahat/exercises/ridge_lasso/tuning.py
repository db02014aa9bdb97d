"""Choosing lam by cross-validation (10_ridge_lasso/1_ridge)."""

from collections.abc import Callable

import numpy as np

from betahat.checking import Function, Mistake
from betahat.checking.exercise import Case
from betahat.exercises import _samples
from betahat.exercises._taught import names_of
from betahat.exercises.ridge_lasso._cases import PAIR, READY_MADE, WIDE_ROWS, raw, standardised
from betahat.exercises.ridge_lasso.new_rows import pooled, ridge_predict
from betahat.numerics.arrays import Array, centre
from betahat.statistics import penalties, prediction
from betahat.statistics.penalties import ridge_coefficients, ridge_grid, standardise

Predictor = Callable[[Array, Array, Array, float], Array]


def _fold_errors(
    X: Array, y: Array, folds: Array, lams: Array, predict: Predictor = ridge_predict
) -> Array:
    """A row for each fold and a column for each lam."""
    return np.array(
        [
            [prediction.mspe(y[out], predict(X[~out], y[~out], X[out], lam)) for lam in lams]
            for out in folds == np.unique(folds)[:, None]
        ]
    )


def _without_intercept(Z: Array, y: Array, Z_new: Array, lam: float) -> Array:
    return Z_new @ ridge_coefficients(Z, y, lam)


def _folded(rng: np.random.Generator, n: int) -> Case:
    n = max(n, 5)
    folds = rng.permutation(np.arange(n) % (2 if n < 7 else rng.integers(3, 5)))
    lams = rng.choice([0.5, 2, 5, 20], rng.integers(2, 4), replace=False)
    return raw(rng, n), _samples.numbers(rng, n), folds, lams


def _ends(Z: Array) -> Array:
    """The library's ends, once the directions below the exercise's coarser cut-off are removed."""
    d, axes = np.linalg.eigh(Z.T @ Z)
    return ridge_grid(Z @ axes[:, d > 1e-8 * d.max()], 2)


def _ends_above(Z: Array, cut_off: float) -> Array:
    d = np.linalg.eigvalsh(Z.T @ Z)
    return np.array([0.01 * d[d > cut_off].min(), 10 * d.max()])


def _near_copies(ratio: float) -> Case:
    """Two columns for which the smaller eigenvalue of ZᵀZ is ``ratio`` times the larger."""
    shared, apart = np.array([-1, -1, 1, 1]), np.sqrt(ratio) * np.array([-1, 1, -1, 1])
    return (standardise(np.column_stack([shared + apart, shared - apart])),)


def _running_means(X: Array, y: Array, folds: Array, lams: Array) -> Array:
    return np.cumsum(_fold_errors(X, y, folds, lams).mean(axis=0)) / np.arange(1, len(lams) + 1)


def _maybe_singular(rng: np.random.Generator, n: int) -> Case:
    if n == WIDE_ROWS:
        return (standardise(raw(rng, n)),)
    Z = standardised(rng, n)
    return (np.column_stack([Z, Z[:, 0]]) if rng.random() < 0.4 else Z,)


GRID_ENDS = Function(
    "ridge_lasso.grid_ends",
    arguments="Z",
    reference=_ends,
    steps=lambda Z: {
        "ZᵀZ": Z.T @ Z,
        "the eigenvalues": (d := np.linalg.eigvalsh(Z.T @ Z)),
        "the cut-off": 1e-8 * d.max(),
    },
    inputs=_maybe_singular,
    examples=[(PAIR,), ([[-1, 1, -1], [1, -1, 1]],), _near_copies(1.5e-8), _near_copies(7e-9)],
    allows=names_of(penalties.standardise_new, penalties.centre_response, penalties.to_data_scale),
    mistakes=[
        Mistake(
            "a zero eigenvalue kept",
            lambda Z: [0.01, 10] * np.linalg.eigvalsh(Z.T @ Z)[[0, -1]],
            "When ZᵀZ is singular this starts at 0, which has no logarithm.",
            trap="trap-86",
        ),
        Mistake(
            "rounding taken for an eigenvalue",
            lambda Z: _ends_above(Z, 0),
            "This keeps every eigenvalue above 0, but rounding can leave a zero just above it.",
        ),
        Mistake(
            "margins swapped",
            lambda Z: _ends(Z) * [1000, 0.001],
            "The factors are on the wrong ends. The grid should reach outwards.",
        ),
        Mistake(
            "a fixed cut-off",
            lambda Z: _ends_above(Z, 1e-8),
            "This keeps an eigenvalue that counts as 0. The cut-off is a share of the largest.",
        ),
        Mistake(
            "no margins",
            lambda Z: _ends(Z) / [0.01, 10],
            "These are the eigenvalues themselves. The grid has to reach past both.",
        ),
        Mistake(
            "singular values of Z",
            lambda Z: np.sqrt(ridge_grid(Z, 2) * [0.01, 10]),
            "These come from the square roots of the eigenvalues of ZᵀZ.",
        ),
        Mistake(
            "the correlation matrix",
            lambda Z: _ends(Z) / len(Z),
            "These are n times too small. lam is added to ZᵀZ itself, with no divisor.",
        ),
        Mistake("largest first", lambda Z: _ends(Z)[::-1], "Return the low end first."),
    ],
    hints=[
        "`np.linalg.eigvalsh` gives the eigenvalues of a symmetric matrix.",
        "A zero comes out as something like ±1e-16, so `d > 0` is not enough.",
        "Keep `d[d > 1e-8 * d.max()]`, then scale its `min()` and its `max()`.",
    ],
)

RIDGE_CV = Function(
    "ridge_lasso.ridge_cv",
    arguments="X, y, folds, lams",
    reference=lambda *case: prediction.cv_mse(_fold_errors(*case)),
    inputs=_folded,
    examples=[([[1], [3], [8], [4], [0]], [2, 3, 7, 6, 1], np.array([0, 1, 0, 1, 2]), [3])],
    refuses=READY_MADE,
    allows=names_of(penalties.ridge_grid),
    mistakes=[
        Mistake(
            "standardised and centred once",
            lambda X, y, *rest: _fold_errors(
                standardise(X), centre(y), rest[0], rest[1], _without_intercept
            ).mean(axis=0),
            "X and y were prepared on all the rows, so each held-out fold has helped to train "
            "its own model.",
            trap="trap-79",
        ),
        Mistake(
            "standardised once",
            lambda X, y, folds, lams: _fold_errors(X, y, folds, lams, pooled).mean(axis=0),
            "X was standardised on all the rows. Redo it inside each fold.",
            trap="trap-79",
        ),
        Mistake(
            "rows averaged, not folds",
            lambda X, y, folds, lams: np.bincount(folds) @ _fold_errors(X, y, folds, lams) / len(y),
            "This gives a larger fold more weight. Take each fold's MSE, then their plain mean.",
        ),
        Mistake(
            "folds summed",
            lambda *case: _fold_errors(*case).sum(axis=0),
            "This adds the folds' errors up, so it grows with the number of folds.",
        ),
        Mistake(
            "squared errors summed",
            lambda X, y, folds, lams: (
                np.bincount(folds) @ _fold_errors(X, y, folds, lams) / (folds.max() + 1)
            ),
            "This takes each fold's sum of squared errors, where its mean is wanted.",
        ),
        Mistake(
            "last fold only",
            lambda *case: _fold_errors(*case)[-1],
            "This is the last fold's error. CV is the mean over all the folds.",
        ),
        Mistake(
            "first fold only",
            lambda *case: _fold_errors(*case)[0],
            "This is the first fold's error. CV is the mean over all the folds.",
        ),
        Mistake(
            "last fold skipped",
            lambda *case: _fold_errors(*case)[:-1].mean(axis=0),
            "The last fold is never held out. Labels start at 0, so how many folds are there?",
        ),
        Mistake(
            "first fold skipped",
            lambda *case: _fold_errors(*case)[1:].mean(axis=0),
            "Fold 0 is never held out. The labels start at 0.",
        ),
        Mistake(
            "errors carried over",
            _running_means,
            "Each value includes the errors of the earlier lams. Start afresh for each one.",
        ),
        Mistake(
            "roots averaged",
            lambda *case: np.sqrt(_fold_errors(*case)).mean(axis=0),
            "This averages the root of each fold's MSE. No root is wanted.",
        ),
        Mistake(
            "averaged over lam",
            lambda *case: _fold_errors(*case).mean(axis=1),
            "This has a value for each fold. Average over the folds, to leave one for each lam.",
        ),
        Mistake(
            "nothing held out",
            lambda X, y, folds, lams: [
                prediction.mspe(y, ridge_predict(X, y, X, lam)) for lam in lams
            ],
            "This is the error on the rows that were fitted, which always favours the least lam.",
        ),
    ],
    hints=[
        "Loop over the folds and over `lams`. Your `ridge_predict` does the standardising.",
        "With `out = folds == k`, train on `X[~out], y[~out]` and predict `X[out]`.",
        "Fill a table with a row of MSEs for each fold, and return its mean over `axis=0`.",
    ],
)

EXERCISES = [GRID_ENDS, RIDGE_CV]
