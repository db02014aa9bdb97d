"""Starting values from a parabola (12_bass/2_fitting)."""

from collections.abc import Callable

import numpy as np

from betahat.checking import Function, Mistake
from betahat.exercises._taught import names_of
from betahat.exercises.bass._cases import (
    HISTORIES,
    Parameters,
    estimates_exchanged,
    history,
    periods_of,
)
from betahat.numerics.arrays import Array
from betahat.statistics import diffusion
from betahat.statistics.diffusion import parabola, parabola_parameters, starting_values


def _regress(y: Array, x: Array) -> Parameters:
    a2, a1, a0 = np.polyfit(x, y, 2)
    return a0, a1, a2


def _wrong_regressions(finish: Callable[[float, float, float], Parameters]) -> list[Mistake]:
    return [
        Mistake(
            "this period included in the total",
            lambda y: finish(*_regress(y, np.cumsum(y))),
            "These totals include the period being predicted. Before period 1 the total is 0.",
        ),
        Mistake(
            "first period dropped",
            lambda y: finish(*_regress(y[1:], np.cumsum(y)[:-1])),
            "This leaves out period 1. It has a previous total too: 0.",
        ),
        Mistake(
            "regressed on time",
            lambda y: finish(*_regress(y, periods_of(y))),
            "This parabola is in the period's number. The model's is in the adopters so far.",
        ),
    ]


PARABOLA = Function(
    "bass.parabola",
    arguments="adoptions",
    reference=parabola,
    steps=lambda adoptions: {
        "the total before each period": (before := np.cumsum(adoptions) - adoptions),
        "the design matrix": np.vander(before, 3, increasing=True),
    },
    inputs=history,
    examples=HISTORIES,
    refuses=(),
    tolerance=1e-5,
    allows=names_of(diffusion.peak),
    mistakes=[
        *_wrong_regressions(lambda a0, a1, a2: (a0, a1, a2)),
        Mistake(
            "highest power first",
            lambda y: parabola(y)[::-1],
            "These have the highest power first, as np.polyfit gives them. "
            "Put the intercept first.",
        ),
        Mistake(
            "the last total wrapped round",
            lambda y: _regress(y, np.roll(np.cumsum(y), 1)),
            "This gives period 1 the final total, as np.roll does. Nobody had adopted before it.",
        ),
        Mistake(
            "last period's adoptions as the predictor",
            lambda y: _regress(y, np.r_[0, y[:-1]]),
            "This uses only the period before. The predictor adds up all the earlier periods.",
        ),
        Mistake(
            "no intercept",
            lambda y: tuple(np.linalg.lstsq(np.vander(np.cumsum(y) - y, 3)[:, 1::-1], y)[0]),
            "This parabola is forced through 0. Without a column of ones there is no a0.",
        ),
        Mistake(
            "the square left out",
            lambda y: tuple(np.polyfit(np.cumsum(y) - y, y, 1)[::-1]),
            "This is a straight line. The square of the previous total needs a column too.",
        ),
        Mistake(
            "last period dropped",
            lambda y: parabola(y[:-1]),
            "This leaves out the last period. Use all of them.",
        ),
        Mistake(
            "totals as the response",
            lambda y: _regress(np.cumsum(y), np.cumsum(y) - y),
            "This predicts the running total. The response is each period's own adoptions.",
        ),
    ],
    hints=[
        "Make the predictor first. For adoptions 5, 8, 6 it is 0, 5, 13.",
        "`previous = np.cumsum(adoptions) - adoptions`. X holds ones, that and its square.",
        "Build X with `np.column_stack`. Then take `np.linalg.lstsq(X, adoptions)[0]`.",
    ],
)


def _with_market(m: float, adoptions: Array) -> Parameters:
    a0, _, a2 = parabola(adoptions)
    return m, a0 / m, -a2 * m


def _other_root(adoptions: Array) -> float:
    m, p, q = starting_values(adoptions)
    return -m * p / q


def _wrong_root(name: str, root: Callable[[float, float, float], float], nudge: str) -> Mistake:
    return Mistake(name, lambda y: _with_market(root(*parabola(y)), y), nudge)


STARTING_VALUES = Function(
    "bass.starting_values",
    arguments="adoptions",
    reference=starting_values,
    steps=lambda adoptions: {
        "the parabola's coefficients": (a := np.array(diffusion.parabola(adoptions))),
        "the discriminant": a[1] ** 2 - 4 * a[0] * a[2],
    },
    inputs=history,
    examples=HISTORIES,
    refuses=(),
    tolerance=1e-5,
    mistakes=[
        Mistake(
            "the negative root",
            lambda y: _with_market(_other_root(y), y),
            "This market has a negative size. Remember that the denominator is below 0.",
        ),
        Mistake(
            "brackets missing",
            lambda y: _with_market(starting_values(y)[0] * parabola(y)[2] ** 2, y),
            "This multiplies the root by a2. Python reads x / 2 * a2 as (x / 2) * a2.",
        ),
        Mistake(
            "the 2 left out",
            lambda y: _with_market(2 * starting_values(y)[0], y),
            "This m is twice the root. Look at the denominator of the quadratic formula.",
        ),
        Mistake(
            "m taken as the total so far",
            lambda y: _with_market(y.sum(), y),
            "This assumes that everyone has adopted already. Where does the parabola reach 0?",
        ),
        Mistake(
            "negative q",
            lambda y: tuple(np.multiply(starting_values(y), [1, 1, -1])),
            "Your q is negative. What sign has a2?",
        ),
        Mistake(
            "a1 taken as q",
            lambda y: (*starting_values(y)[:2], parabola(y)[1]),
            "Your q is a1, which estimates q − p.",
        ),
        Mistake(
            "the coefficients returned",
            parabola,
            "These are a0, a1 and a2. They have still to be turned into m, p and q.",
        ),
        _wrong_root(
            "no brackets on top",
            lambda a0, a1, a2: -a1 - np.sqrt(a1**2 - 4 * a0 * a2) / (2 * a2),
            "Only the square root is divided here. Put the whole numerator in brackets.",
        ),
        _wrong_root(
            "square root left out",
            lambda a0, a1, a2: (-a1 - (a1**2 - 4 * a0 * a2)) / (2 * a2),
            "This m is not a root of the parabola: the square root was never taken.",
        ),
        _wrong_root(
            "minus lost from a1",
            lambda a0, a1, a2: (a1 - np.sqrt(a1**2 - 4 * a0 * a2)) / (2 * a2),
            "This m is not a root of the parabola. Look at the sign in front of the first a1.",
        ),
        estimates_exchanged(starting_values),
        *_wrong_regressions(parabola_parameters)[:2],
    ],
    hints=[
        "Start with `a0, a1, a2 = parabola(adoptions)`. Find m first, since p and q need it.",
        "m is the root with a minus before the square root. Keep `(2 * a2)` in brackets.",
        "Then p is `a0 / m` and q is `-a2 * m`. Return all three, m first.",
    ],
)

EXERCISES = [PARABOLA, STARTING_VALUES]
