"""Choosing the number of knots, and drawing the fit (19_splines/1_knots)."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from betahat.checking import Curve, Function, Mistake, Plot, Points
from betahat.checking.exercise import Case
from betahat.exercises._fits import any_fit
from betahat.exercises._taught import names_of
from betahat.exercises.splines._cases import READY_MADE, response, spread
from betahat.numerics.arrays import Array
from betahat.statistics import mlr
from betahat.statistics.splines import loo_mse, natural_basis, quantile_knots

Placer = Callable[[Array, int], Array]


def _evenly(x: Array, count: int) -> Array:
    return np.linspace(x.min(), x.max(), count)


def _hats(x: Array, dfs: Array, place: Placer = quantile_knots) -> list[Array]:
    return [mlr.hat_matrix(natural_basis(x, place(x, df + 1))) for df in dfs]


def _scores(x: Array, y: Array, dfs: Array, place: Placer = quantile_knots) -> Array:
    return np.array([loo_mse(H, y) for H in _hats(x, dfs, place)])


def _scored_by(score: Callable[[Array, Array], Any]) -> Callable[..., list[float]]:
    return lambda x, y, dfs: [score(y - H @ y, np.diag(H)) for H in _hats(x, dfs)]


def _knots_moved(x: Array, y: Array, dfs: Array) -> list[float]:
    def miss(rest: np.ndarray, df: int) -> float:
        X = natural_basis(x, quantile_knots(x[rest], df + 1))
        return (y - X @ any_fit(X[rest], y[rest]))[~rest].item()

    turns = ~np.eye(len(x), dtype=bool)
    return [float(np.mean([miss(rest, df) ** 2 for rest in turns])) for df in dfs]


def _candidates(rng: np.random.Generator, n: int) -> Case:
    n = min(max(n, 7), 25)
    dfs = rng.permutation(np.arange(2, 4 if n < 12 else 6))[:3]
    return spread(rng, n), response(rng, n), dfs


LOO_BY_DF = Function(
    "splines.loo_by_df",
    arguments="x, y, dfs",
    reference=lambda x, y, dfs: _scores(x, y, dfs),
    steps=lambda x, y, dfs: {
        "the knots": quantile_knots(x, dfs[-1] + 1),
        "the hat matrix": (H := _hats(x, dfs)[-1]),
        "the residuals": y - H @ y,
        "the leave-one-out errors": (y - H @ y) / (1 - np.diag(H)),
    },
    inputs=_candidates,
    # The chapter's times have ties, which count in the quantiles and are left out one at a time.
    examples=[
        ([0, 1, 1, 1, 1, 2, 4, 4, 5, 7, 8], [2, 5, 3, 6, 4, 9, 1, 3, -2, 0, 4], np.array([3, 2]))
    ],
    tolerance=1e-5,
    refuses=READY_MADE,
    allows=names_of(natural_basis, quantile_knots),
    mistakes=[
        Mistake(
            "a knot too few",
            lambda x, y, dfs: _scores(x, y, dfs - 1),
            "This has df knots, and so df columns with the intercept. df does not count that one.",
        ),
        Mistake(
            "a knot too many",
            lambda x, y, dfs: _scores(x, y, dfs + 1),
            "This has df interior knots. Count the two boundary knots among the K.",
        ),
        Mistake(
            "evenly spaced knots",
            lambda x, y, dfs: _scores(x, y, dfs, _evenly),
            "These knots are equally far apart. They should have equal shares of the rows between.",
        ),
        Mistake(
            "training error",
            _scored_by(lambda r, h: np.mean(r**2)),
            "This scores each row by a fit that has seen it, which favours many knots.",
        ),
        Mistake(
            "PRESS, not its mean",
            lambda x, y, dfs: len(x) * _scores(x, y, dfs),
            "This is the sum of the squared errors. Divide by n.",
        ),
        Mistake(
            "1 − h not squared",
            _scored_by(lambda r, h: np.mean(r**2 / (1 - h))),
            "Divide each residual by 1 − h first, and then square.",
        ),
        Mistake(
            "knots placed in each turn",
            _knots_moved,
            "That is a sound method too, but here the knots are placed once, from all of x.",
        ),
        Mistake(
            "the winner returned",
            lambda x, y, dfs: dfs[_scores(x, y, dfs).argmin()],
            "This is the best df. Return the error of every candidate.",
        ),
    ],
    hints=[
        "A natural spline with $K$ knots has $K$ columns, and `df` leaves out the column of ones.",
        "The knots are `np.quantile(x, np.linspace(0, 1, df + 1))`.",
        "With `H = X @ np.linalg.pinv(X)`, the errors are `(y - H @ y) / (1 - np.diag(H))`.",
    ],
)


def _picture(basis: Callable[[Array, Array], Array]) -> Callable[[pd.DataFrame], list[Points]]:
    """``basis`` takes the values to code, and then the times of the readings."""

    def layers(crash: pd.DataFrame) -> list[Points]:
        x, y = crash["times"].to_numpy(), crash["accel"].to_numpy()
        grid = np.linspace(x.min(), x.max(), 300)
        curve = basis(grid, x) @ mlr.coefficients(basis(x, x), y)
        return [Points("the readings", x, y), Curve("the natural spline", grid, curve)]

    return layers


CRASH_PLOT = Plot(
    "splines.crash_plot",
    data="mcycle",
    reference=_picture(lambda new, x: natural_basis(new, quantile_knots(x, 10))),
    why="The curve is calm at both ends, and still follows the plunge.",
    mistakes=[
        Mistake(
            "new knots for the grid",
            _picture(lambda new, x: natural_basis(new, quantile_knots(new, 10))),
            "The grid's columns have knots from the grid's own quantiles. The knots are part of "
            "the fit: use the same ones for both.",
        ),
        Mistake(
            "a knot too few",
            _picture(lambda new, x: natural_basis(new, quantile_knots(x, 9))),
            "This has 9 knots, which is df = 8.",
        ),
        Mistake(
            "evenly spaced knots",
            _picture(lambda new, x: natural_basis(new, _evenly(x, 10))),
            "These knots are equally far apart. Put them at quantiles of the times.",
        ),
        Mistake(
            "a polynomial",
            _picture(lambda new, x: np.vander(new / 30 - 1, 10)),
            "This is the polynomial of degree 9.",
        ),
    ],
    hints=[
        "Make a grid with `np.linspace(times.min(), times.max(), 200)`, and predict there.",
        "`natural_predict(times, accel, knots, grid)` gives the curve, for 10 knots at quantiles.",
    ],
)

EXERCISES = [LOO_BY_DF, CRASH_PLOT]
