"""A least squares fit that columns enter and leave by rotations, with no refit."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg import blas, lapack

from betahat.numerics.arrays import EPS, Array
from betahat.numerics.compression import compress

# Ten times what the final fit calls redundant, so that it accepts whatever is let in here.
_RANK_TOLERANCE = 1e-11
_NUMBERS_PER_BATCH = 2**15


@dataclass(frozen=True, eq=False)
class Sweep:
    """The predictors, then y, as a few rotated ``rows`` in which the ``active`` are a triangle.

    Below the triangle, each column holds its residuals. ``rounding`` is how much of each column's
    length may be rounding error, and ``blur`` how much must be its own for it to count. If the
    columns are ``distinct``, rounding could not make any fit exact or any column redundant.
    """

    rows: Array
    active: list[int]
    lengths: Array
    rounding: Array
    blur: Array
    distinct: bool = False

    @classmethod
    def start(cls, predictors: Array, y: Array, *, intercept: bool) -> "Sweep":
        """The fit of no predictors. This is the only time that the data is read."""
        (data,) = compress([predictors, y[:, None]], [None])
        means = np.sqrt(data.n) * data.mean
        rows = np.ascontiguousarray(data.rows if intercept else np.vstack([data.rows, means]))
        lengths, stored = np.sqrt(np.einsum("ij,ij->j", rows, rows)), EPS * np.abs(means)
        rounding, blur = stored + 16 * EPS * lengths, 8 * stored + _RANK_TOLERANCE * lengths
        empty = cls(rows, [], lengths, rounding, blur)
        if len(rows) < len(lengths):
            return empty
        # A column's residual on all the others is its smallest, and 1 over its standard error.
        full = empty.add(list(range(len(lengths))))
        with np.errstate(all="ignore"):
            return replace(empty, distinct=bool((full._doubt * full._errors < 1).all()))

    @cached_property
    def sse(self) -> float:
        """The error sum of squares."""
        sse = float(self._residuals[:, -1].dot(self._residuals[:, -1]))
        if self.distinct or sse > self._doubt[-1] ** 2:
            return sse
        return float(self.without_rounding(np.array(sse)))

    @property
    def inflation(self) -> Array:
        """The variance inflation factor of each active column."""
        return (self._errors * self.lengths[self.active]) ** 2

    def without_rounding(self, sse: Array) -> Array:
        """Sums of squares, with 0 for those that this fit's rounding alone could explain."""
        coefficients = self._inverse @ self.rows[: len(self.active), -1]
        return np.where(sse <= self._rounding(coefficients) ** 2, 0, sse)

    def add(self, columns: list[int]) -> "Sweep":
        """The fit with these columns as well. They must not be redundant."""
        return replace(self, rows=self.rows.copy()).switch(columns)

    def switch(self, columns: list[int]) -> "Sweep":
        """The fit with these columns dropped, or else added. It overwrites this fit's rows."""
        if columns and columns[0] in self.active:
            first = min(map(self.active.index, columns))
            active = [each for each in self.active if each not in columns]
        else:
            first, active = len(self.active), [*self.active, *columns]
        if first < len(active):
            # The active columns before the first that moves are a triangle already.
            below = self.rows[first:]
            reflectors, scales, *_ = lapack.dgeqrf(below.take(active[first:], axis=1))
            lapack.dormqr("R", "N", reflectors, scales, below.T, 32 * len(below.T), overwrite_c=1)
        return Sweep(self.rows, active, self.lengths, self.rounding, self.blur, self.distinct)

    def sse_with_each(self, columns: np.ndarray) -> Array:
        """As ``sse_with`` for single columns, by subtraction wherever that keeps its digits."""
        left = self._residuals
        squares, least = np.einsum("ij,ij->j", left, left), self.sse / 100
        if not self.distinct:
            squares[squares <= self._doubt**2] = np.nan
            least = np.inf if np.isnan(squares[-1]) else least
        products = left[:, -1].dot(left)[columns]
        sse = self.sse - products / squares[columns] * products
        unsafe = ~(sse > least)
        if np.count_nonzero(unsafe):
            sse[unsafe] = self.sse_with(columns[unsafe, None].tolist())
        return sse

    def sse_without_each(self, columns: np.ndarray) -> Array:
        """As ``sse_without`` for single columns."""
        sse = np.empty(len(self.lengths))
        slopes = self._inverse @ self.rows[: len(self.active), -1]
        sse[self.active] = self.sse + (slopes / self._errors) ** 2
        return sse[columns] if self.sse else self.without_rounding(sse[columns])

    def sse_with(self, blocks: list[list[int]]) -> Array:
        """The SSE if each block of columns were added: NaN for a block with a redundant one."""
        sse = np.empty(len(blocks))
        for places, columns in _by_width(blocks):
            size = _NUMBERS_PER_BATCH // (len(self.rows) * columns.shape[1]) + 1
            for start in range(0, len(places), size):
                sse[places[start : start + size]] = self._sse_with(columns[start : start + size])
        return sse

    def sse_without(self, blocks: list[list[int]]) -> Array:
        """The SSE if each block of active columns were dropped."""
        sse = np.empty(len(blocks))
        if not blocks:
            return sse
        position = np.zeros(self.rows.shape[1], dtype=int)
        position[self.active] = np.arange(len(self.active))
        for places, columns in _by_width(blocks):
            # These rows of the inverse span the directions that only the block supplies.
            own = np.linalg.qr(self._inverse[position[columns]].transpose(0, 2, 1)).Q
            lost = self.rows[: len(self.active), -1] @ own
            sse[places] = self.sse + np.sum(lost**2, axis=1)
        return self.without_rounding(sse)

    def _sse_with(self, columns: np.ndarray) -> Array:
        """Gram–Schmidt on all blocks of one width at once, tracking each column's make-up."""
        columns = np.column_stack([columns, np.full(len(columns), -1)])
        left = self._residuals.T[columns]
        if self.distinct:
            return np.asarray(np.linalg.qr(left.mT, mode="r"))[:, -1, -1] ** 2
        makeup = self.rows[: len(self.active)].T[columns] @ self._inverse.T
        blur, redundant = self.blur[columns], np.zeros(len(columns), dtype=bool)
        for j in range(columns.shape[1] - 1):
            squares = np.einsum("bi,bi->b", left[:, j], left[:, j])
            redundant |= (
                squares <= (blur[:, j] + np.abs(makeup[:, j]) @ self.blur[self.active]) ** 2
            )
            slopes = left[:, j + 1 :] @ left[:, j, :, None]
            slopes /= np.where(redundant, np.inf, squares)[:, None, None]
            left[:, j + 1 :] -= slopes * left[:, j, None]
            makeup[:, j + 1 :] -= slopes * makeup[:, j, None]
            blur[:, j + 1 :] += np.abs(slopes[..., 0]) * blur[:, j, None]
        sse = np.einsum("bi,bi->b", left[:, -1], left[:, -1])
        return np.where(
            redundant, np.nan, np.where(sse <= self._rounding(makeup[:, -1]) ** 2, 0, sse)
        )

    def _rounding(self, coefficients: Array) -> Array:
        return self.rounding[-1] + np.abs(coefficients) @ self.rounding[self.active]

    @property
    def _residuals(self) -> Array:
        return self.rows[len(self.active) :]

    @cached_property
    def _inverse(self) -> Array:
        size = len(self.active)
        triangle = self.rows[:size].take(self.active, axis=1)
        return blas.dtrsm(1, triangle, np.eye(size)) if size else triangle

    @cached_property
    def _errors(self) -> Array:
        """The active columns' standard errors, if σ were 1."""
        return np.sqrt(np.einsum("ij,ij->i", self._inverse, self._inverse))

    @cached_property
    def _doubt(self) -> Array:
        """A length for each column's residuals, far above any blur that its slopes could bring."""
        return 100 * (self.blur + self.lengths * self._errors.dot(self.blur.take(self.active)))


def _by_width(blocks: list[list[int]]) -> list[tuple[list[int], np.ndarray]]:
    """For each width, where its blocks are in the list, and their columns as a matrix."""
    places: dict[int, list[int]] = {}
    for place, block in enumerate(blocks):
        places.setdefault(len(block), []).append(place)
    return [(same, np.array([blocks[at] for at in same], dtype=int)) for same in places.values()]
