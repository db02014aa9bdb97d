"""Local regression (19_splines/2_smoothers)."""

from collections.abc import Callable

import numpy as np

from betahat.checking import Function, Mistake
from betahat.checking.exercise import Case
from betahat.exercises._fits import any_fit
from betahat.exercises._taught import names_of
from betahat.exercises.splines._cases import READY_MADE, response, spread
from betahat.numerics.arrays import Array
from betahat.statistics import splines


def _half_width(x: Array, x0: float, q: int) -> float:
    return np.sort(np.abs(x - x0))[min(q, len(x)) - 1]


def _weights(x: Array, x0: float, q: int) -> Array:
    return np.asarray(splines.tricube((x - x0) / _half_width(x, x0, q)))


def _line(x: Array, y: Array, weights: Array) -> np.ndarray:
    X = np.vander(x, 2, increasing=True)
    return any_fit(X.T * weights @ X, X.T * weights @ y)


def _weighted_by(weigh: Callable[[Array], np.ndarray]) -> Callable[..., float]:
    return lambda x, y, x0, q: _line(x - x0, y, weigh(np.abs(x - x0) / _half_width(x, x0, q)))[0]


def _window(rng: np.random.Generator, n: int) -> Case:
    """At least three rows have a real weight, or the weights would not matter."""
    n = max(n, 5)
    while True:
        x, q = spread(rng, n), int(rng.integers(4, n + 1))
        x0 = float(rng.choice(x) if rng.random() < 0.3 else rng.integers(-3, 6))
        if np.sum(_weights(x, x0, q) > 0.02) >= 3:
            return x, response(rng, n), x0, q


LOCAL_LINE = Function(
    "splines.local_line",
    arguments="x, y, x0, q",
    reference=splines.local_line,
    steps=lambda x, y, x0, q: {
        "the distances": np.abs(x - x0),
        "the half-width": _half_width(x, x0, q),
        "the weights": _weights(x, x0, q),
    },
    inputs=_window,
    examples=[([0, 1, 1, 3, 6, 9], [2, 5, 3, 8, 1, 4], 2.0, 5)],
    tolerance=1e-5,
    refuses=(*READY_MADE, *names_of(splines.lowess)),
    allows=names_of(splines.loo_mse, splines.gcv, splines.spline_smoother, splines.tricube),
    mistakes=[
        Mistake(
            "a local mean",
            lambda x, y, x0, q: np.average(y, weights=_weights(x, x0, q)),
            "This is the weighted mean, which is biased where the window is lopsided. Fit a line.",
        ),
        Mistake(
            "a neighbour too many",
            lambda x, y, x0, q: splines.local_line(x, y, x0, min(q + 1, len(x))),
            "This window reaches one row too far. The q-th smallest distance is at position q − "
            "1, counting from 0.",
        ),
        Mistake(
            "equal weights",
            _weighted_by(lambda u: 1.0 * (u <= 1)),
            "Every neighbour has the same weight here, so the curve would jump as rows enter.",
        ),
        Mistake(
            "weights squared",
            _weighted_by(lambda u: np.asarray(splines.tricube(u)) ** 2),
            "Each row counts as w² here. A factor on a row is squared in the SSE, so it should be "
            "the root of w.",
        ),
        Mistake(
            "far rows not cut off",
            _weighted_by(lambda u: (1 - u**3) ** 3),
            "Rows beyond the window get negative weights here. They should get 0.",
        ),
        Mistake(
            "the outer cube missing",
            _weighted_by(lambda u: np.maximum(1 - u**3, 0)),
            "The tricube has two cubes: one of u, and one of the bracket.",
        ),
        Mistake(
            "the line's height at 0",
            lambda x, y, x0, q: _line(x, y, _weights(x, x0, q))[0],
            "This is the line's intercept. Evaluate the line at x0, or measure x from x0.",
        ),
        Mistake(
            "the half-width of all the rows",
            lambda x, y, x0, q: splines.local_line(x, y, x0, len(x)),
            "This window reaches the furthest row of all. It should reach the q-th nearest.",
        ),
    ],
    hints=[
        "Sort the distances `np.abs(x - x0)` to find the half-width, then compute every weight.",
        "The weighted fit solves $X^\\top W X b = X^\\top W y$, and `X.T * w` is $X^\\top W$.",
        "With the columns 1 and `x - x0`, the height at `x0` is the intercept.",
    ],
)

EXERCISES = [LOCAL_LINE]
