"""Permutation tests with covariates (18_resampling/2_permutation)."""

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from betahat.checking import Choice, Distractor, Function, Mistake, Number, Written
from betahat.exercises._fits import any_fit
from betahat.exercises._taught import names_of
from betahat.exercises.resampling import _cases
from betahat.numerics.arrays import Array
from betahat.statistics import mlr, resampling


def _sse(X: Array, Y: Array) -> Array:
    """For each row of responses."""
    return np.sum((Y.T - X @ any_fit(X, Y.T)) ** 2, axis=0)


def _f(small: Array, big: Array, Y: Array, sse_small: Array | None = None) -> Array:
    (n, k), sse = big.shape, _sse(big, Y)
    gain = (_sse(small, Y) if sse_small is None else sse_small) - sse
    return np.asarray(gain / (k - small.shape[1]) / (sse / (n - k)))


def _responses(X: Array, y: Array, orders: np.ndarray) -> Array:
    return np.asarray(mlr.fitted(X, y) + mlr.residuals(X, y)[orders])


def _columns_shuffled(small: Array, big: Array, y: Array, orders: np.ndarray) -> Array:
    added = big[:, small.shape[1] :]
    return np.array([_f(small, np.hstack([small, added[order]]), y) for order in orders])


PERMUTED_F = Function(
    "resampling.permuted_f",
    arguments="small, big, y, orders",
    reference=resampling.permuted_f,
    steps=lambda small, big, y, orders: {
        "the small model's residuals": mlr.residuals(small, y),
        "the last order's responses": _responses(small, y, orders)[-1],
        "their SSE in the small model": _sse(small, _responses(small, y, orders)[-1]),
        "their SSE in the big model": _sse(big, _responses(small, y, orders)[-1]),
    },
    inputs=_cases.nested,
    refuses=_cases.READY_MADE,
    allows=names_of(resampling.permutations, resampling.p_value),
    mistakes=[
        Mistake(
            "y shuffled",
            lambda small, big, y, orders: _f(small, big, y[orders]),
            "This moves the covariates' part of y as well. Shuffle only what the small model "
            "leaves.",
        ),
        Mistake(
            "the tested columns shuffled",
            _columns_shuffled,
            "This breaks their link with the covariates. Keep both designs as they are.",
        ),
        Mistake(
            "the big model's residuals",
            lambda small, big, y, orders: _f(small, big, mlr.residuals(big, y)[orders]),
            "That is another test. Freedman and Lane shuffle the residuals of the null model.",
        ),
        Mistake(
            "the effect left in",
            lambda small, big, y, orders: _f(small, big, _responses(big, y, orders)),
            "Responses built on the big model's fit keep the effect under test. Build them as "
            "the null hypothesis says.",
        ),
        Mistake(
            "small model not refitted",
            lambda small, big, y, orders: _f(
                small, big, _responses(small, y, orders), _sse(small, y)
            ),
            "Shuffled residuals are no longer orthogonal to the covariates, so the small model's "
            "SSE changes too. Refit both models.",
        ),
        Mistake(
            "not divided by q",
            lambda small, big, y, orders: (
                _f(small, big, _responses(small, y, orders)) * (big.shape[1] - small.shape[1])
            ),
            "This is right when one column is tested. With q of them, divide the fall in SSE by q.",
        ),
        Mistake(
            "whole rows shuffled",
            lambda small, big, y, orders: _f(small, big, np.tile(y, (len(orders), 1))),
            "Every draw here is the F of the real data, as when nothing is shuffled or whole rows "
            "move together. Only the residuals should move.",
        ),
    ],
    hints=[
        "Before the loop, get the fitted values and the residuals of the small model.",
        "For each `order`, the new responses are `fitted + residuals[order]`.",
        "With `bh.mlr.sse` of those responses on `small` and on `big`, form the F of 3.2. "
        "q is the difference in the numbers of columns.",
    ],
)


def _draws(trial: pd.DataFrame, *, adjusted: bool = True, raw: bool = False) -> tuple[Array, float]:
    """The notebook's 1,999 shuffled statistics, and the real one."""
    rows = trial[trial["treatment"] != "family"]
    gain = (rows["after"] - rows["before"]).to_numpy()
    small = mlr.design_matrix(rows["before"].to_numpy())[:, : 1 + adjusted]
    big = np.column_stack([small, rows["treatment"] == "cognitive"])
    orders = resampling.permutations(len(gain), 1999)
    draws = _f(small, big, gain[orders]) if raw else resampling.permuted_f(small, big, gain, orders)
    return draws, float(_f(small, big, gain))


ADJUSTED_P = Number(
    "resampling.adjusted_p",
    data="anorexia",
    shared=True,
    reference=lambda trial: resampling.p_value(*_draws(trial)),
    why="Once starting weight is allowed for, few shuffles do as well as the real labels.",
    mistakes=[
        Mistake(
            "starting weight left out",
            lambda trial: resampling.p_value(*_draws(trial, adjusted=False)),
            "This is the test with no covariate. Both designs need the column `before`.",
        ),
        Mistake(
            "real data not counted",
            lambda trial: np.mean(np.greater_equal(*_draws(trial))),
            "The real data are one more arrangement. Add 1 to both the count and the total.",
        ),
        Mistake(
            "gains shuffled",
            lambda trial: resampling.p_value(*_draws(trial, raw=True)),
            "This shuffles the gains themselves. Shuffle only the small model's residuals.",
        ),
        Mistake(
            "the F distribution used",
            lambda trial: fdtrc(1, 52, _draws(trial)[1]),
            "This is the usual F test, which assumes normal errors. Compare the real F with the "
            "shuffled ones.",
        ),
        Mistake(
            "tail doubled",
            lambda trial: 2 * resampling.p_value(*_draws(trial)),
            "F is large for an effect of either sign, so its upper tail is two-sided already.",
        ),
    ],
    hints=[
        "The small design has ones and `before`. The big one has `therapy` too.",
        "The real F is what `permuted_f` gives for the order that moves nothing, "
        "`np.arange(55)[None]`.",
        "Pass the 1,999 draws and the real F to your `shuffle_p_value`.",
    ],
)

SAFE_SHUFFLE = Choice(
    "resampling.safe_shuffle",
    correct="a",
    why="The lottery makes the labels exchangeable, whatever the shape of the distribution.",
    mistakes=[
        Distractor(
            "b",
            "rows of a cluster taken as exchangeable",
            "The lottery moved whole schools. A shuffle of pupils makes splits that it could not.",
        ),
        Distractor(
            "c",
            "a time series taken as exchangeable",
            "Neighbouring days are alike even with no effect, and a shuffle destroys that.",
        ),
        Distractor(
            "d",
            "equal means taken for equal distributions",
            "Even with equal means, a far-out value would tell you which group it came from.",
        ),
    ],
    hints=["If the null hypothesis is true, would a shuffled data set look like the real one?"],
)

THERAPY_REPORT = Written(
    "resampling.therapy_report",
    hints=[
        "Give the size of the effect and its interval before any p-value.",
        "Say what was shuffled, and report the test without the covariate too.",
        "What must be true of the study before the difference can be called an effect of therapy?",
    ],
)

EXERCISES = [PERMUTED_F, ADJUSTED_P, SAFE_SHUFFLE, THERAPY_REPORT]
