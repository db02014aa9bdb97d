"""Why values are missing, and the fit to the rows that are left (16_real_data/2_missing)."""

import numpy as np

from betahat.checking import READY_MADE_FITS, Choice, Distractor, Function, Mistake
from betahat.exercises.real_data import _cases
from betahat.numerics.arrays import Array
from betahat.statistics import mlr

MECHANISM = Choice(
    "real_data.mechanism",
    correct="c",
    why="The chance of a blank depends on temperature, which we see on every day, and on nothing "
    "else. The observed days are then cooler than the summer, but their line is right.",
    mistakes=[
        Distractor(
            "a",
            "MAR taken for MCAR",
            "Are the days with a reading a fair sample of all the days?",
        ),
        Distractor(
            "b",
            "the mean taken to be safe under MAR",
            "The mechanism is right. But hot days have more ozone, and fewer of them are seen.",
        ),
        Distractor(
            "d",
            "any link with the missing value taken for MNAR",
            "The blank days do have more ozone. But among days of one temperature, do they?",
        ),
    ],
    hints=[
        "Compare two days of the same temperature. Is the one with more ozone more likely blank?",
        "Set the explorer to blanks that depend on x, and read both of its numbers.",
    ],
)


def _complete(X: Array, y: Array) -> np.ndarray:
    return ~np.isnan(X).any(axis=1) & ~np.isnan(y)


def _errors(X: Array, y: Array) -> Array:
    kept = _complete(X, y)
    return mlr.standard_errors(X[kept], y[kept])


def _with_divisor(X: Array, y: Array, divisor: int) -> Array:
    return _errors(X, y) * np.sqrt((_complete(X, y).sum() - X.shape[1]) / divisor)


def _by_means(values: Array) -> Array:
    return np.where(np.isnan(values), np.nanmean(values, axis=0), values)


COMPLETE_CASE_ERRORS = Function(
    "real_data.complete_case_errors",
    arguments="X, y",
    reference=_errors,
    inputs=_cases.incomplete_rows,
    steps=lambda X, y: {
        "the complete rows of X": X[_complete(X, y)],
        "the complete rows of y": y[_complete(X, y)],
    },
    examples=[([[1, 1], [1, 2], [1, 3], [1, 4]], [2, 3, 7, 6])],
    refuses=READY_MADE_FITS,
    mistakes=[
        Mistake(
            "all the rows counted",
            lambda X, y: _with_divisor(X, y, len(y) - X.shape[1]),
            "These degrees of freedom count the incomplete rows too, which have no part in the "
            "fit.",
        ),
        Mistake(
            "coefficients not counted",
            lambda X, y: _with_divisor(X, y, _complete(X, y).sum()),
            "This divides the SSE by the number of complete rows. Take off the k coefficients.",
        ),
        Mistake(
            "blanks filled with 0",
            lambda X, y: mlr.standard_errors(np.nan_to_num(X), np.nan_to_num(y)),
            "A blank is not a measurement of 0. Leave its whole row out.",
        ),
        Mistake(
            "blanks filled with means",
            lambda X, y: mlr.standard_errors(_by_means(X), _by_means(y)),
            "This fills the blanks in. Complete-case analysis leaves their rows out.",
        ),
        Mistake(
            "coefficients returned",
            lambda X, y: mlr.coefficients(X[_complete(X, y)], y[_complete(X, y)]),
            "These are the coefficients. Return their standard errors.",
        ),
    ],
    hints=[
        "Make one mask that is true for the complete rows, and use it on both X and y.",
        "`np.isnan(X).any(axis=1)` marks the rows with a blank in X. `x == np.nan` is never true.",
        "Then it is chapter 2's formula on the rows that are left: `bh.mlr.standard_errors`.",
    ],
)

EXERCISES = [MECHANISM, COMPLETE_CASE_ERRORS]
