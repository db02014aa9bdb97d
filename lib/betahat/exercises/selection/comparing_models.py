"""The best subset, and AIC across scales of y (06_selection/1_criteria)."""

from collections.abc import Callable
from itertools import combinations

import numpy as np
import pandas as pd

from betahat.checking import Function, Mistake, Number
from betahat.checking.exercise import Case
from betahat.exercises._taught import names_of
from betahat.exercises.selection._cases import CEMENT, CRIME, design, sse_of
from betahat.numerics.arrays import Array
from betahat.numerics.subsets import lowest_sse
from betahat.numerics.sweep import Sweep
from betahat.statistics import selection
from betahat.statistics.models.ols import ols


def _design_and_size(rng: np.random.Generator, n: int) -> Case:
    X, y = design(rng, n)
    return X, y, int(rng.integers(1, X.shape[1] - 1))


def _best_subset(X: Array, y: Array, m: int) -> list[int]:
    p = X.shape[1] - 1
    _, subsets = lowest_sse(Sweep.start(X[:, 1:], y, intercept=True).rows, [1] * p, [[]] * p)
    return [0, *sorted(j + 1 for j in subsets[m])]


def _lowest(X: Array, m: int, score: Callable[[list[int]], float]) -> list[int]:
    return min(([0, *each] for each in combinations(range(1, X.shape[1]), m)), key=score)


def _one_at_a_time(X: Array, y: Array, m: int) -> list[int]:
    chosen = [0]
    for _ in range(m):
        larger = [[*chosen, j] for j in range(X.shape[1]) if j not in chosen]
        chosen = min(larger, key=lambda columns: sse_of(X, y, columns))
    return sorted(chosen)


def _log_aic(states: pd.DataFrame, jacobians: float, log: Callable[..., Array] = np.log) -> float:
    logged = log(states["crime"].to_numpy(float))
    return float(ols(states[["police60", "inequality"]], logged).aic + jacobians * logged.sum())


BEST_SUBSET = Function(
    "selection.best_subset",
    arguments="X, y, m",
    reference=_best_subset,
    steps=lambda X, y, m: {"the columns to choose from": np.arange(1, X.shape[1])},
    inputs=_design_and_size,
    examples=[(*CEMENT, 2), (*CEMENT, 4), (CRIME[0][:, :9], CRIME[1], 3)],
    canonical=np.sort,
    allows=names_of(selection.mallows_cp),
    mistakes=[
        Mistake(
            "one column at a time",
            _one_at_a_time,
            "This keeps the best single predictor and builds on it. The best pair need not "
            "contain the best single.",
            trap="trap-58",
        ),
        Mistake(
            "the best on their own",
            lambda X, y, m: _lowest(X, m, lambda c: sum(sse_of(X, y, [0, j]) for j in c[1:])),
            "These predictors do best alone, but they may repeat each other. Fit them together.",
        ),
        Mistake(
            "the largest SSE",
            lambda X, y, m: _lowest(X, m, lambda c: -sse_of(X, y, c)),
            "This is the worst subset of its size. Is a large SSE good or bad?",
        ),
        Mistake(
            "fitted without the intercept",
            lambda X, y, m: _lowest(X, m, lambda c: sse_of(X, y, c[1:])),
            "This subset wins when the fits have no intercept. Column 0 belongs in every fit.",
        ),
        Mistake(
            "column 0 not listed",
            lambda X, y, m: _best_subset(X, y, m)[1:],
            "This list lacks column 0. The result should list the column of ones as well.",
        ),
        Mistake(
            "intercept counted in m",
            lambda X, y, m: _best_subset(X, y, m - 1),
            "This has one predictor too few. Column 0 comes in addition to the m predictors.",
        ),
        Mistake(
            "the last subset tried",
            lambda X, y, m: [0, *range(X.shape[1] - m, X.shape[1])],
            "This is always the last subset. The lowest SSE so far may never be updated, or the "
            "subset that earned it may not be the one kept and returned.",
        ),
        Mistake(
            "the first subset tried",
            lambda X, y, m: list(range(m + 1)),
            "This is always the first subset, whatever the data. Which subset has the lowest SSE "
            "of them all?",
        ),
        Mistake(
            "the SSE returned",
            lambda X, y, m: sse_of(X, y, _best_subset(X, y, m)),
            "This is the winner's SSE. Return its column numbers.",
        ),
        Mistake(
            "neither fitted nor listed with column 0",
            lambda X, y, m: _lowest(X, m, lambda c: sse_of(X, y, c[1:]))[1:],
            "This leaves out the column of ones. It belongs in every fit, and in the result.",
        ),
    ],
    hints=[
        "List every choice of `m` predictors, fit each with the intercept, and keep the best.",
        "Loop over `combinations(range(1, X.shape[1]), m)`. `[0, *choice]` puts column 0 in front.",
        "Score each list by `sse_of(X[:, columns], y)`, and remember the one with the lowest.",
    ],
)

LOG_AIC = Number(
    "selection.log_aic",
    data="uscrime",
    reference=lambda states: _log_aic(states, 2),
    tolerance=2e-4,
    why="The log model still wins, but by about 7 points, not by hundreds.",
    mistakes=[
        Mistake(
            "no Jacobian",
            lambda states: _log_aic(states, 0),
            "This scores the logarithms. It has yet to be moved to the scale of crime itself.",
            trap="trap-55",
        ),
        Mistake(
            "Jacobian not doubled",
            lambda states: _log_aic(states, 1),
            "This is the change in the log-likelihood. How many times does AIC count that?",
        ),
        Mistake(
            "Jacobian subtracted",
            lambda states: _log_aic(states, -2),
            "The correction has the wrong sign. Dividing each density by y lowers the likelihood.",
        ),
        Mistake(
            "σ² not counted",
            lambda states: _log_aic(states, 2) - 2,
            "This is 2 too low. Count the parameters as the other model's AIC does.",
            trap="trap-54",
        ),
        Mistake(
            "logarithm to base 10",
            lambda states: _log_aic(states, 2, np.log10),
            "This uses base 10, and the correction was derived for natural logarithms.",
        ),
        Mistake(
            "logarithm of the sum",
            lambda states: _log_aic(states, 0) + 2 * np.log(states["crime"].sum()),
            "This adds up the crime rates and then takes one logarithm. Each row has its own.",
        ),
        Mistake(
            "the unlogged model",
            lambda states: ols("crime ~ police60 + inequality", states).aic,
            "This is the rival's AIC. Start from the fit to the logarithms.",
        ),
    ],
    hints=[
        "Start from the AIC of the fit to the logarithms, and add one correction.",
        'That fit is `bh.ols("np.log(crime) ~ police60 + inequality", states)`.',
        "To its `.aic`, add twice the sum of `np.log(crime)`.",
    ],
)

EXERCISES = [BEST_SUBSET, LOG_AIC]
