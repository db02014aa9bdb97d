"""Least median of squares, searched through exact fits to k rows, many subsets at a time."""

from collections.abc import Iterator
from itertools import chain, combinations
from math import comb

import numpy as np

from betahat.numerics.arrays import Array
from betahat.numerics.centred import Centred, typical_size

SAMPLED_SUBSETS = 5000
_MOST_SUBSETS = 100_000
_MOST_WORK = 5e7
_NUMBERS_PER_BATCH = 2**18
_NUMBERS_IN_CACHE = 2**16
_FITS_PER_BATCH = 32
_DEPENDENT = 1e-11


def middle_size(sizes: Array) -> Array:
    """The floor((n + 1)/2)-th smallest along the last axis."""
    middle = (sizes.shape[-1] - 1) // 2
    return np.partition(sizes, middle)[..., middle]


def is_exhaustive(n: int, k: int) -> bool:
    """Whether the subsets are few enough to try them all."""
    return comb(n, k) <= max(SAMPLED_SUBSETS, min(_MOST_SUBSETS, _MOST_WORK / (n + k**3)))


def least_median(problem: Centred, rng: np.random.Generator) -> np.ndarray:
    """The k rows of the best fit found. Of fits that tie, it has the least absolute deviations."""
    n, k = problem.X.shape
    data = np.empty((n, k + 1), order="F")
    Z, y = np.subtract(problem.X, problem.origin, out=data[:, :k]), problem.target
    Z /= [typical_size(column) for column in Z.T]
    data[:, k] = y
    best, best_total, best_rows = np.inf, np.inf, np.empty(0, int)
    batch, few = 4, _NUMBERS_IN_CACHE // n + 1
    for rows, fits in _exact_fits(Z, y, rng):
        mixes, start = np.column_stack([fits, np.full(len(fits), -1)]), 0
        while start < len(mixes):
            hopeful = start + _half_within(data, mixes[start : start + batch], _tied(best, problem))
            # Batches start small, since the first records are easy to beat.
            start, batch = start + batch, min(2 * batch, max(few, _FITS_PER_BATCH))
            for some in (hopeful[at : at + few] for at in range(0, len(hopeful), few)):
                sizes = np.abs(mixes[some] @ data.T)
                middles = middle_size(sizes)
                if _tied(middles.min(), problem) < best:
                    best, best_total = middles.min(), np.inf
                totals = np.where(middles <= _tied(best, problem), sizes.sum(axis=1), np.inf)
                if totals.min() < best_total:
                    best_total, best_rows = totals.min(), rows[some[totals.argmin()]]
    return best_rows


def _half_within(data: Array, mixes: Array, limit: float) -> np.ndarray:
    """Which fits have half their residuals within a limit. Counting is quicker than a median."""
    alive, outside, start = np.arange(len(mixes)), np.zeros(len(mixes), dtype=int), 0
    while len(alive) and start < len(data):
        block = data[start : start + min(_NUMBERS_IN_CACHE // len(alive), 2**15)]
        sizes = mixes[alive] @ block.T
        within = np.abs(sizes, out=sizes) <= limit
        outside[alive] += len(block) - np.add.reduce(within, axis=1, dtype=np.uint16)
        alive, start = np.flatnonzero(2 * outside <= len(data)), start + len(block)
    return alive


def _tied(size: float, problem: Centred) -> float:
    return size * (1 + 1e-12) + 1000 * problem.rounding


def _exact_fits(Z: Array, y: Array, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, Array]]:
    """Batches of subsets that are not singular, with their fits."""
    n, k = Z.shape
    exhaustive = is_exhaustive(n, k)
    if exhaustive:
        subsets = np.fromiter(chain.from_iterable(combinations(range(n), k)), int).reshape(-1, k)
    else:
        subsets = rng.integers(n, size=(SAMPLED_SUBSETS, k))
    batch = _NUMBERS_PER_BATCH // k**2 + 1
    for start in range(0, len(subsets), batch):
        yield _eliminate(Z, y, subsets[start : start + batch], None if exhaustive else rng)


def _eliminate(
    Z: Array, y: Array, rows: np.ndarray, rng: np.random.Generator | None
) -> tuple[np.ndarray, Array]:
    """Pass each fit through its rows in turn, by Gaussian elimination.

    ``free`` holds the directions in which a fit can still move. A row that none of them reaches
    makes its subset singular. Given ``rng`` it is drawn again, so that factors waste no subsets.
    """
    count, k = rows.shape
    fits, free = np.zeros((count, k)), np.tile(np.eye(k), (count, 1, 1))
    for j in range(k):
        if rng is not None:
            _redraw(Z, rows[:, j], free, rng)
        reach, sound = _reach(Z[rows[:, j]], free)
        if not sound.all():
            rows, fits, free, reach = rows[sound], fits[sound], free[sound], reach[sound]
        each, pivot = np.arange(len(rows)), np.abs(reach).argmax(axis=1)
        direction = free[each, pivot] / reach[each, pivot, None]
        missed = y[rows[:, j]] - np.einsum("sk,sk->s", Z[rows[:, j]], fits)
        fits += missed[:, None] * direction
        free[each, pivot], reach[each, pivot] = free[:, -1], reach[:, -1]
        free = free[:, :-1]
        free -= np.einsum("sm,sk->smk", reach[:, :-1], direction)
    return rows, fits


def _reach(points: Array, free: Array) -> tuple[Array, np.ndarray]:
    """How far each free direction moves the fit at its point, and whether any really does."""
    reach = np.einsum("smk,sk->sm", free, points)
    return reach, np.abs(reach).max(axis=1) > _DEPENDENT * np.abs(points).max(axis=1)


def _redraw(Z: Array, rows: np.ndarray, free: Array, rng: np.random.Generator) -> None:
    """Replace, in place, each row that adds nothing to its subset."""
    stuck = np.flatnonzero(~_reach(Z[rows], free)[1])
    for _ in range(min(len(Z) // 20, 200)):
        if not len(stuck):
            return
        rows[stuck] = rng.integers(len(Z), size=len(stuck))
        stuck = stuck[~_reach(Z[rows[stuck]], free[stuck])[1]]
    # What is still missing is rare, such as a level with one row, so look through all the rows.
    batch = _NUMBERS_PER_BATCH // len(Z) + 1
    for start in range(0, len(stuck), batch):
        some = stuck[start : start + batch]
        reach = np.abs(rng.normal(size=free.shape[1:2]) @ free[some] @ Z.T)
        useful = reach > 1e-6 * reach.max(axis=1, keepdims=True)
        chosen, candidates = np.nonzero(useful)
        counts = np.bincount(chosen, minlength=len(some))
        rows[some] = candidates[np.cumsum(counts) - 1 - rng.integers(counts)]
