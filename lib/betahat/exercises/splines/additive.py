"""Backfitting, and reading an additive model (19_splines/2_smoothers)."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from betahat.checking import Choice, Distractor, Function, Mistake, Number
from betahat.checking.exercise import Case
from betahat.exercises._taught import names_of
from betahat.exercises.splines._cases import READY_MADE, response, smoother
from betahat.numerics.arrays import Array, centre
from betahat.statistics import splines
from betahat.statistics.models.ols import ols

Pair = tuple[Array, Array]


def _backfit(S1: Array, S2: Array, y: Array, sweeps: int) -> Pair:
    f1, f2 = splines.backfit([S1, S2], y, sweeps)
    return f1, f2


def _repeating(sweep: Callable[[Array, Array, Array, Array, Array], Pair]) -> Callable[..., Pair]:
    def run(S1: Array, S2: Array, y: Array, sweeps: int) -> Pair:
        f1, f2 = np.zeros((2, len(y)))
        for _ in range(sweeps):
            f1, f2 = sweep(S1, S2, centre(y), f1, f2)
        return f1, f2

    return run


def _two_smoothers(rng: np.random.Generator, n: int) -> Case:
    n = min(n, 15)
    return smoother(rng, n), smoother(rng, n), response(rng, n), int(rng.integers(1, 4))


BACKFIT = Function(
    "splines.backfit",
    arguments="S1, S2, y, sweeps",
    reference=_backfit,
    steps=lambda S1, S2, y, sweeps: {
        "the centred response": centre(y),
        "the first curve": (f1 := _backfit(S1, S2, y, sweeps)[0]),
        "the second predictor's partial residuals": centre(y) - f1,
    },
    inputs=_two_smoothers,
    refuses=READY_MADE,
    allows=names_of(splines.lowess),
    mistakes=[
        Mistake(
            "each smoothed alone",
            lambda S1, S2, y, sweeps: (centre(S1 @ y), centre(S2 @ y)),
            "Each curve is a smooth of y itself, so what the predictors share is counted twice.",
        ),
        Mistake(
            "the old first curve used",
            _repeating(lambda S1, S2, y, f1, f2: (centre(S1 @ (y - f2)), centre(S2 @ (y - f1)))),
            "The second update should use the first curve that this sweep has just made.",
        ),
        Mistake(
            "curves not centred",
            _repeating(lambda S1, S2, y, f1, f2: (new := S1 @ (y - f2), S2 @ (y - new))),
            "A constant can drift from one curve to the other. Centre each after smoothing it.",
        ),
        Mistake(
            "full residuals smoothed",
            _repeating(
                lambda S1, S2, y, f1, f2: (
                    new := centre(S1 @ (y - f1 - f2)),
                    centre(S2 @ (y - new - f2)),
                )
            ),
            "A curve's own part must stay in what it is fitted to. Take away only the other one.",
        ),
        Mistake(
            "smoothed residuals added on",
            _repeating(
                lambda S1, S2, y, f1, f2: (
                    new := centre(f1 + S1 @ (y - f1 - f2)),
                    centre(f2 + S2 @ (y - new - f2)),
                )
            ),
            "This adds to the old curve, so it grows rougher with each sweep. Replace the curve.",
        ),
        Mistake(
            "the second curve first",
            lambda S1, S2, y, sweeps: _backfit(S2, S1, y, sweeps)[::-1],
            "Each sweep should update the first curve, and then the second.",
        ),
        Mistake(
            "one sweep only",
            lambda S1, S2, y, sweeps: _backfit(S1, S2, y, 1),
            "This is what one sweep gives. Every sweep must run, each from the curves that the "
            "last one left.",
        ),
    ],
    hints=[
        "What would be left of `y` for the first predictor, if the second curve were right?",
        "Smooth `y - y.mean() - f2` with `S1`, and subtract the result's mean. That is `f1`.",
    ],
)


def _rise(terms: str, low: float = 5000) -> Callable[[pd.DataFrame], float]:
    def rise(jobs: pd.DataFrame) -> float:
        new = {"income": [low, 10_000], "education": [11, 11]}
        return float(ols(f"prestige ~ {terms}", jobs).predict(new).diff().iloc[1])

    return rise


_ADDITIVE = "ns(income, 3) + ns(education, 3)"

INCOME_GAP = Number(
    "splines.income_gap",
    data="prestige",
    reference=_rise(_ADDITIVE),
    shared=True,
    why="Any level of education gives the same answer, because its curve cancels.",
    mistakes=[
        Mistake(
            "education left out",
            _rise("ns(income, 3)"),
            "This is income's curve alone, which also takes the credit for education.",
        ),
        Mistake(
            "straight lines",
            _rise("income + education"),
            "This is from a straight line in each predictor. Each needs its `ns` term.",
        ),
        Mistake(
            "education kept straight",
            _rise("ns(income, 3) + education"),
            "Education needs its own `ns` term too.",
        ),
        Mistake(
            "the intercept counted in df",
            _rise("ns(income, 2) + ns(education, 2)"),
            "This has three knots for each predictor, which is df = 2.",
        ),
        Mistake(
            "the smoothing spline's df used",
            _rise("ns(income, 4) + ns(education, 4)"),
            "This is from df = 4. The df of `ns` does not count the intercept, so use 3.",
        ),
        Mistake(
            "bs in place of ns",
            _rise("bs(income, df=3) + bs(education, df=3)"),
            "With df = 3, `bs` has no interior knot and is one cubic. A natural spline is `ns`.",
        ),
    ],
    hints=[
        "A formula can hold several `ns` terms. No single coefficient is the answer.",
        "Predict two new rows that have the same education, and subtract.",
    ],
)

BEYOND_ADDITIVE = Choice(
    "splines.beyond_additive",
    correct="c",
    why="That is an interaction. In a sum of curves, a change in one predictor has the same "
    "effect at every value of the other.",
    mistakes=[
        Distractor(
            "a", "additive taken for monotone", "A curve in income alone can rise and then fall."
        ),
        Distractor(
            "b",
            "correlation taken for interaction",
            "That is about the predictors alone. Our two are correlated, and the model fits them.",
        ),
        Distractor(
            "d",
            "additive taken for linear",
            "Only education appears in this. Could its own curve grow steeper?",
        ),
    ],
    hints=["In which one does the effect of one predictor depend on the value of the other?"],
)

EXERCISES = [BACKFIT, INCOME_GAP, BEYOND_ADDITIVE]
