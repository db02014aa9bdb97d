"""Least absolute deviations: an interior point method, then simplex steps to an exact vertex."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from betahat.numerics.arrays import Array
from betahat.numerics.centred import Centred, median
from betahat.numerics.factorisation import row_blocks
from betahat.numerics.reweighting import NotConvergedError, weighted_solver

_MOST_INTERIOR_STEPS = 100
_MOST_TRIES = 4
_SLOPE_TOLERANCE = 1e-9

Vertex = tuple[np.ndarray, bool]


def least_absolute(problem: Centred) -> Vertex:
    """The k rows that a best fit passes through, and whether it is surely the only best fit."""
    n, k = problem.X.shape
    size = int((n * k) ** (2 / 3)) + 200
    if n > 3 * size:
        with suppress(NotConvergedError):
            return _from_rows_in_doubt(problem, size)
    return _best_vertex(problem.whitened(), problem.target, problem.rounding)


def _from_rows_in_doubt(problem: Centred, size: int) -> Vertex:
    """Portnoy and Koenker's short cut, which solves two problems of about ``size`` rows.

    A fit to a sample shows which rows lie surely above the best fit, or surely below. Only their
    sums matter, so each lot becomes one row. The answer stands if every row kept to its side.
    """
    residuals, sides = _likely_sides(problem, size)
    for _ in range(_MOST_TRIES):
        doubtful, lots = np.flatnonzero(sides == 0), np.array([sides > 0, sides < 0])
        if 2 * len(doubtful) > len(sides):
            break
        sums = sum(lots[:, rows] @ block for rows, block in problem.blocks())
        Q = _whitened(problem, np.vstack([problem.X[doubtful] - problem.origin, sums]))
        target = np.append(residuals[doubtful], [residuals @ lot for lot in lots])
        rows, unique = _best_vertex(Q, target, problem.rounding)
        step = problem.whitening @ np.linalg.solve(Q[rows], target[rows])
        after = replace(problem, target=residuals).residuals(step)
        wrong = (sides * after <= 0) & (sides != 0)
        if not wrong.any() and rows.max() < len(doubtful):
            return doubtful[rows], unique
        sides[wrong] = 0
    raise NotConvergedError


def _likely_sides(problem: Centred, size: int) -> tuple[Array, np.ndarray]:
    """The residuals of a fit to a sample, and their signs, with 0 for the least certain."""
    n, k = problem.X.shape
    blocks = (_whitened(problem, block) for _, block in problem.blocks())
    leverage = np.concatenate([np.einsum("ij,ij->i", Q, Q) for Q in blocks]) + 1e-300
    # Rows of high leverage, such as a rare level's, are likelier to be drawn, and then count less.
    enough = leverage.sum() / size
    drawn = np.flatnonzero(np.random.default_rng(0).uniform(0, enough, n) < leverage)
    weights = np.maximum(enough / leverage[drawn], 1) * size / n
    Q = _whitened(problem, (problem.X[drawn] - problem.origin) * weights[:, None])
    coef = _interior_point(Q, problem.target[drawn] * weights, problem.rounding, slack=k)
    residuals = problem.residuals(problem.whitening @ coef)
    certainty = np.abs(residuals) / np.sqrt(leverage)
    sides = np.sign(residuals).astype(np.int8)
    return residuals, sides * (certainty > np.partition(certainty, size)[size])


def _whitened(problem: Centred, rows: Array) -> Array:
    return (problem.whitening.T @ rows.T).T


def _best_vertex(Q: Array, y: Array, rounding: float) -> Vertex:
    residuals = y - Q @ _interior_point(Q, y, rounding)
    # Ties could send the simplex round in circles. A nudge near the size of rounding breaks them,
    # and only chooses rows: the fit through those rows is solved from the data as given.
    sizes = np.abs(residuals)
    nudge = 1e-11 * (sizes + median(sizes)) + 8 * rounding
    residuals += nudge * np.random.default_rng(0).uniform(-1, 1, len(Q))
    return _simplex(Q, residuals, _independent_rows(Q, np.argsort(np.abs(residuals))))


def _interior_point(Q: Array, y: Array, rounding: float, slack: float = 0.01) -> Array:
    """A fit within ``slack`` typical residuals of the least total, by Mehrotra's method.

    The dual programme maximises y'a subject to Q'(a - 1/2) = 0 and 0 <= a <= 1. With b = 1 - a,
    and the residuals split as over - under, the best fit has a * under = b * over = 0.
    """
    n = len(y)
    a, b = np.full(n, 0.5), np.full(n, 0.5)
    coef = weighted_solver(Q, np.ones(n))(y @ Q)
    residuals = y - Q @ coef
    margin = np.abs(residuals).mean() / 2
    over, under = np.maximum(residuals, 0) + margin, np.maximum(-residuals, 0) + margin
    for _ in range(_MOST_INTERIOR_STEPS):
        gap = a @ under + b @ over
        if gap <= slack * median(np.abs(residuals)) + 1e6 * rounding:
            break
        under_rate, over_rate = under / a, over / b
        weights = 1 / (under_rate + over_rate)
        solve, imbalance = weighted_solver(Q, weights), (a - 0.5) @ Q
        aim_under: Array | float = 0.0
        aim_over: Array | float = 0.0
        for predicting in (True, False):
            pull = residuals + (aim_under - aim_over)
            step = solve((weights * pull) @ Q + imbalance)
            d_a = weights * (pull - Q @ step)
            d_under = aim_under - under - under_rate * d_a
            d_over = aim_over - over + over_rate * d_a
            dual = _stride(min((d_a / a).min(), -(d_a / b).max()))
            primal = _stride(min((d_under / under).min(), (d_over / over).min()))
            if predicting:
                left = (a + dual * d_a) @ (under + primal * d_under)
                left += (b - dual * d_a) @ (over + primal * d_over)
                centring = (left / gap) ** 3 * gap / (2 * n)
                aim_under, aim_over = (centring - d_a * d_under) / a, (centring + d_a * d_over) / b
        if not np.isfinite(step).all():
            break
        a += dual * d_a
        b -= dual * d_a
        under += primal * d_under
        over += primal * d_over
        coef = coef + primal * step
        residuals = y - Q @ coef
    return coef


def _stride(steepest_fall: float) -> float:
    """The longest step, up to 1, that keeps positive a quantity falling at this relative rate."""
    return 0.9995 / max(-steepest_fall, 0.9995)


def _independent_rows(Q: Array, order: np.ndarray) -> np.ndarray:
    """The first k rows in this order that are not combinations of those before them."""
    k = Q.shape[1]
    chosen: list[int] = []
    spanned = np.empty((0, k))
    for part in [slice(2 * k), *row_blocks(*Q.shape)]:
        rows = order[part]
        block = Q[rows]
        least = 1e-14 * np.einsum("ij,ij->i", block, block)
        block -= block @ spanned.T @ spanned
        while (fresh := np.einsum("ij,ij->i", block, block) > least).any():
            at = fresh.argmax()
            chosen.append(rows[at])
            if len(chosen) == k:
                return np.array(chosen)
            direction = block[at] - spanned @ block[at] @ spanned
            direction /= np.linalg.norm(direction)
            spanned = np.vstack([spanned, direction])
            block -= np.outer(block @ direction, direction)
    raise NotConvergedError


def _simplex(Q: Array, residuals: Array, rows: np.ndarray) -> Vertex:
    """Swap one of the fit's rows at a time, until letting go of none lowers the total."""
    residuals -= Q @ np.linalg.solve(Q[rows], residuals[rows])
    for _ in range(1000 + 100 * len(rows)):
        residuals[rows] = 0
        signs = np.copysign(1.0, residuals)
        signs[rows] = 0
        edges = np.linalg.inv(Q[rows])
        pulls = signs @ Q @ edges
        gains = np.abs(pulls) - 1
        if gains.max() <= _SLOPE_TOLERANCE:
            return rows, bool(gains.max() < -_SLOPE_TOLERANCE)
        leaving = np.argmax((gains - _SLOPE_TOLERANCE) / np.linalg.norm(edges, axis=0))
        change = Q @ (edges[:, leaving] * np.sign(pulls[leaving]))
        # Along this edge the total falls until enough residuals have crossed 0: a weighted median.
        closing = np.flatnonzero(signs * change > 0)
        distances = residuals[closing] / change[closing]
        order = np.argsort(distances)
        crossed = 2 * np.cumsum(np.abs(change[closing[order]]))
        stop = order[np.argmax(crossed >= gains[leaving] - _SLOPE_TOLERANCE / 2)]
        rows[leaving] = closing[stop]
        residuals -= distances[stop] * change
    raise NotConvergedError
