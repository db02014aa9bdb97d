"""How much a predictor matters, alone or in a product (06_selection/2_search)."""

import numpy as np
import pandas as pd

from betahat.checking import Choice, Distractor, Function, Mistake, Number, Written
from betahat.checking.exercise import Case
from betahat.exercises.selection._cases import CEMENT, design
from betahat.numerics.arrays import Array
from betahat.statistics import mlr, prediction
from betahat.statistics.models.ols import ols

_SIX = "young_men + education + police60 + jobless_older + inequality + prison_chance"
_PRODUCT = "police60:inequality"


def _refitted_sse(X: Array, y: Array, j: int, order: np.ndarray) -> float:
    return float(mlr.sse(np.column_stack([np.delete(X, j, axis=1), X[order, j]]), y))


def _shuffle_case(rng: np.random.Generator, n: int) -> Case:
    X, y = design(rng, n)
    b = rng.choice([-2.0, -1, 0.5, 1, 3], X.shape[1])
    return X, y, b, int(rng.integers(1, X.shape[1])), rng.permutation(len(y))


def _error_with(X: Array, y: Array, b: Array, j: int, column: Array | float) -> float:
    """The mean squared error when column j is replaced."""
    return prediction.mspe(y, X @ b + b[j] * (column - X[:, j]))


def _rise(X: Array, y: Array, b: Array, j: int, order: np.ndarray) -> float:
    return _error_with(X, y, b, j, X[order, j]) - prediction.mspe(y, X @ b)


def _police_slope(states: pd.DataFrame, inequality: float, main: int = 1) -> float:
    coef = ols(f"crime ~ {_SIX} + {_PRODUCT}", states).coef
    return float(main * coef["police60"] + inequality * coef[_PRODUCT])


SHUFFLE_IMPORTANCE = Function(
    "selection.shuffle_importance",
    arguments="X, y, b, j, order",
    reference=_rise,
    steps=lambda X, y, b, j, order: {
        "the error before shuffling": prediction.mspe(y, X @ b),
        "the shuffled column": X[order, j],
        "the error after shuffling": _error_with(X, y, b, j, X[order, j]),
    },
    inputs=_shuffle_case,
    examples=[(*CEMENT, [50, 1.5, 0.7, 0, 0], 3, np.arange(13)[::-1].copy())],
    mistakes=[
        Mistake(
            "baseline not subtracted",
            lambda X, y, b, j, order: _error_with(X, y, b, j, X[order, j]),
            "This is the error after the shuffle. Some of it was there before.",
        ),
        Mistake(
            "every column shuffled",
            lambda X, y, b, j, order: prediction.mspe(y, X[order] @ b) - prediction.mspe(y, X @ b),
            "This moves whole rows of X, so it is the same for every j. Move one column only.",
        ),
        Mistake(
            "summed, not averaged",
            lambda X, y, b, j, order: len(y) * _rise(X, y, b, j, order),
            "This is the rise in the total squared error, which grows with the number of rows.",
        ),
        Mistake(
            "column set to zero",
            lambda X, y, b, j, order: _error_with(X, y, b, j, 0) - prediction.mspe(y, X @ b),
            "This zeroes the column, which shifts the predictions. A shuffle keeps its values.",
        ),
        Mistake(
            "nothing changes",
            lambda X, y, b, j, order: 0.0,
            "This is always 0, so both errors come from the same values. Print the column before "
            "and after your shuffle. Is it reordered, and in a copy?",
        ),
        Mistake(
            "b refitted",
            lambda X, y, b, j, order: (_refitted_sse(X, y, j, order) - mlr.sse(X, y)) / len(y),
            "This fits new coefficients. The question is what the given b relies on.",
        ),
        Mistake(
            "errors not squared",
            lambda X, y, b, j, order: np.mean(
                abs(y - X @ b - b[j] * (X[order, j] - X[:, j])) - abs(y - X @ b)
            ),
            "This compares absolute errors. The importance is a rise in squared error.",
        ),
        Mistake(
            "predictions compared with each other",
            lambda X, y, b, j, order: _error_with(X, X @ b, b, j, X[order, j]),
            "This measures how far the predictions move, and ignores y. Compare each with y.",
        ),
    ],
    hints=[
        "Compute the mean squared error twice, with the same `b`: before and after the shuffle.",
        "Make `shuffled = X.copy()`, then set `shuffled[:, j] = X[order, j]`.",
        "From `np.mean((y - shuffled @ b) ** 2)`, subtract the same quantity for `X`.",
    ],
)

READING_IMPORTANCE = Choice(
    "selection.reading_importance",
    correct="c",
    why="Many distinct values give many chances to fit noise, and held-out rows expose that.",
    mistakes=[
        Distractor(
            "a",
            "split share read as an effect",
            "What share went to the ticket number, whose effect we had set to 0?",
            trap="trap-60",
        ),
        Distractor(
            "b",
            "split share read as predictive value",
            "Those splits were scored on the rows that chose them. Which figure uses new rows?",
            trap="trap-60",
        ),
        Distractor(
            "d",
            "importance read as cause",
            "Shuffling shows what the predictions rely on. Did anyone assign the garages?",
        ),
    ],
    hints=[
        "One of the two measures is computed on the training rows, and one on held-out rows.",
        "How many places can a tree cut a 0/1 column, and how many a reference number?",
        "Compare with the simulated ticket numbers above.",
    ],
)

POLICE_SLOPE = Number(
    "selection.police_slope",
    data="uscrime",
    reference=lambda states: _police_slope(states, 230),
    why="That is well above the single slope of 11.5. The police60 row alone is the slope at an "
    "inequality of 0, far outside the data.",
    mistakes=[
        Mistake(
            "the main effect alone",
            lambda states: _police_slope(states, 0),
            "This is the slope where inequality is 0. The product also changes with police60.",
        ),
        Mistake(
            "the interaction alone",
            lambda states: _police_slope(states, 230, main=0),
            "This is the product's part. police60 appears in one more term.",
        ),
        Mistake(
            "coefficients simply added",
            lambda states: _police_slope(states, 1),
            "This is the slope where inequality is 1. Where does 230 come in?",
        ),
        Mistake(
            "no interaction",
            lambda states: ols(f"crime ~ {_SIX}", states).coef["police60"],
            "This is the one slope for all states, from the model without the product.",
        ),
    ],
    hints=[
        "Write out the fitted equation, and collect the terms that contain `police60`.",
        'Fit `bh.ols(six + " + police60:inequality", states)` and look at its `.coef`.',
        "Add the coefficient of `police60` to 230 times that of `police60:inequality`.",
    ],
)

BRIEFING = Written(
    "selection.briefing",
    hints=[
        "Sort the predictors into those that keep being chosen and those that come and go.",
        "What did the search do to the p-values of columns that were pure noise?",
        "Think of a reason why a state with much crime would have a large police budget.",
    ],
)

EXERCISES = [SHUFFLE_IMPORTANCE, READING_IMPORTANCE, POLICE_SLOPE, BRIEFING]
