"""Many rows as a few that have the same sums of squares and products.

Ridge, the lasso, PCA, PCR and PLS see their data only through those sums. So they run unchanged on
the few rows, and cross-validation costs little more than one fit however many rows there are.

Rows are read as ``[1, x - origin]``. The ones carry the count and the means through every step.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Self

import numpy as np
from scipy.linalg import lapack

from betahat.numerics.arrays import EPS, Array
from betahat.numerics.factorisation import SAFE_INFLATION, row_blocks, safe_cholesky

# Data with fewer numbers than this is not worth compressing to save memory.
_FEW_NUMBERS = 2**14


@dataclass(frozen=True, eq=False)
class Compressed:
    """n rows of data, of which ``rows.T @ rows`` is the centred matrix of sums of products.

    The columns' means are ``origin + offset``. Parts of one data set share an origin near its
    middle, so the differences between their means keep every digit.
    """

    n: int
    origin: Array
    offset: Array
    rows: Array

    @classmethod
    def of_triangle(cls, n: int, origin: Array, triangle: Array) -> Self:
        """With ones in front, a triangle's first row holds the means and the rest is centred."""
        return cls(n, origin, triangle[0, 1:] / triangle[0, 0], triangle[1:, 1:].copy(order="F"))

    @classmethod
    def of_rows(cls, origin: Array, rows: Array) -> Self:
        """Rows too few to compress, which are centred in place."""
        # Taking away one of them first makes a constant exactly 0.
        first = rows[0].copy()
        rows -= first
        rest = rows.sum(axis=0) / len(rows)
        rows -= rest
        return cls(len(rows), origin, first - origin + rest, rows)

    @property
    def mean(self) -> Array:
        """The mean of each column."""
        return self.origin + self.offset

    def deviations(self, ddof: int) -> Array:
        """Each column's standard deviation: exactly 0 where it is constant but for rounding."""
        spread = np.sqrt(np.vecdot(self.rows, self.rows, axis=0) / (self.n - ddof))
        return spread * (spread > 4 * EPS * (np.abs(self.origin) + 100 * np.abs(self.offset)))


def compress(matrices: Sequence[Array], parts: Sequence[np.ndarray | None]) -> list[Compressed]:
    """Compress matrices side by side, once for each part: positions of rows, or None for all."""
    return list(map(_Reader(matrices).compress, parts))


class Partition:
    """Matrices side by side, with their rows in parts that are held out in turn."""

    def __init__(self, matrices: Sequence[Array], parts: Sequence[np.ndarray]) -> None:
        self._data = data = _Reader([np.asfortranarray(each) for each in matrices])
        self._parts = parts
        self._wide = data.n - max(map(len, parts)) <= data.width
        # A part that would not shrink by half is read afresh each time, to save a copy of the data.
        self._kept = {
            k: data.triangle(rows) if len(rows) > 2 * data.width else data.with_ones(rows)
            for k, rows in enumerate(parts)
            if len(rows) > 2 * data.width or data.n * data.width < _FEW_NUMBERS
        }

    def whole(self) -> Compressed:
        """All the rows."""
        if self._wide:
            return self._data.compress(None)
        every = map(self.part, range(len(self._parts)))
        cholesky = safe_cholesky(self._products)
        triangle = cholesky[0] if cholesky else _absorb(self._data.no_rows, every)
        return Compressed.of_triangle(self._data.n, self._data.origin, triangle)

    def part(self, k: int) -> Array:
        """Rows with the sums of products that part k has, as ``[1, x - origin]``."""
        return self._kept[k] if k in self._kept else self._data.with_ones(self._parts[k])

    def others(self) -> Iterator[Compressed]:
        """For each part in turn, the rows outside it."""
        n, origin = self._data.n, self._data.origin
        if self._wide:
            return (self._data.compress(np.delete(np.arange(n), rows)) for rows in self._parts)
        triangles = self._triangles_without_each()
        return (
            Compressed.of_triangle(n - len(rows), origin, next(triangles)) for rows in self._parts
        )

    @cached_property
    def _products(self) -> Array:
        return _sums_of_products(map(self.part, range(len(self._parts))))

    def _triangles_without_each(self) -> Iterator[Array]:
        """By subtraction while that is safe, and from then on by adding the other parts up."""
        for k in range(len(self._parts)):
            if (triangle := self._subtract(k)) is None:
                earlier = _absorb(self._data.no_rows, map(self.part, range(k)))
                yield from self._leave_each_out(range(k, len(self._parts)), earlier)
                return
            yield triangle
            del triangle

    def _subtract(self, k: int) -> Array | None:
        left = self._products - _sums_of_products([self.part(k)])
        if not (cholesky := safe_cholesky(left)):
            return None
        # What is left keeps the rounding of the whole sums.
        magnified = cholesky[2] * (self._products.diagonal() / left.diagonal()).max()
        return cholesky[0] if magnified <= SAFE_INFLATION else None

    def _leave_each_out(self, parts: range, others: Array) -> Iterator[Array]:
        """Halving absorbs K log K parts, not K²."""
        if len(parts) == 1:
            yield others
            return
        first, second = parts[: len(parts) // 2], parts[len(parts) // 2 :]
        yield from self._leave_each_out(first, _absorb(others, map(self.part, second)))
        yield from self._leave_each_out(second, _absorb(others, map(self.part, first)))


class _Reader:
    """Reads rows of matrices side by side. ``width`` counts the ones too."""

    def __init__(self, matrices: Sequence[Array]) -> None:
        self._matrices, self.n = matrices, len(matrices[0])
        samples = [each[:: self.n // 1000 + 1] for each in matrices]
        self.origin = np.concatenate([each.sum(axis=0) for each in samples]) / len(samples[0])
        self.width = len(self.origin) + 1

    @property
    def no_rows(self) -> Array:
        """The triangle of none."""
        return np.zeros((self.width, self.width), order="F")

    def compress(self, rows: np.ndarray | None) -> Compressed:
        """The rows at those positions, or all."""
        n = self.n if rows is None else len(rows)
        if n > self.width:
            return Compressed.of_triangle(n, self.origin, self.triangle(rows))
        block = self._copy(slice(None) if rows is None else rows)
        return Compressed.of_rows(self.origin, block[:, 1:])

    def triangle(self, rows: np.ndarray | None) -> Array:
        """The triangular factor of those rows: by Cholesky where that is safe, else by QR."""
        blocks = row_blocks(self.n if rows is None else len(rows), self.width)
        chosen = blocks if rows is None else [rows[each] for each in blocks]
        cholesky = safe_cholesky(_sums_of_products(map(self.with_ones, chosen)))
        return cholesky[0] if cholesky else _absorb(self.no_rows, map(self.with_ones, chosen))

    def with_ones(self, rows: np.ndarray | slice) -> Array:
        """Those rows as ``[1, x - origin]``."""
        block = self._copy(rows)
        block[:, 0] = 1
        block[:, 1:] -= self.origin
        return block

    def _copy(self, rows: np.ndarray | slice) -> Array:
        """Those rows, after a spare column."""
        n = len(range(self.n)[rows] if isinstance(rows, slice) else rows)
        columns, start = np.empty((self.width, n)), 1
        for each in self._matrices:
            target = columns[start : start + each.shape[1]]
            if isinstance(rows, slice):
                target[:] = each[rows].T
            else:
                # Several times quicker than indexing. The default mode would make a second copy.
                each.T.take(rows, axis=1, out=target, mode="clip")
            start += len(target)
        return columns.T


def _sums_of_products(blocks: Iterable[Array]) -> Array:
    return reduce(np.add, (block.T @ block for block in blocks))


def _absorb(triangle: Array, blocks: Iterable[Array]) -> Array:
    """The triangular factor, by QR, of a triangle with more rows under it."""
    for block in blocks:
        triangle = lapack.dtpqrt(0, min(16, len(triangle)), triangle, block)[0]
    return triangle
