"""Copy numbers into a matrix of our own, in which each column lies together."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from betahat.data.numbers import LARGEST, SMALLEST
from betahat.numerics.arrays import Array
from betahat.numerics.factorisation import row_blocks


class Stacked(NamedTuple):
    """The matrix, and the sum of the squares of all that was copied into it."""

    matrix: Array
    sum_of_squares: float

    def is_ordinary(self) -> bool:
        """Whether it is clear, with no further pass, that no column is missing, huge or tiny."""
        if not (self.matrix.size and self.sum_of_squares <= LARGEST**2):
            return False
        # Up to 1,000 rows clear most columns, but a rare level's indicator may be 0 in them all.
        sample = self.matrix[:: len(self.matrix) // 1000 + 1].T
        for column, total in enumerate(np.vecdot(sample, sample).tolist()):
            if total < 1000 * SMALLEST**2 and np.abs(self.matrix[:, column]).max() < SMALLEST:
                return False
        return True


def stack(parts: Iterable[Any], n: int, *, intercept: bool) -> Stacked:
    """Vectors and matrices of n rows side by side, after any column of ones."""
    parts = [part[:, None] if part.ndim == 1 else part for part in parts]
    X = np.empty((n, intercept + sum(part.shape[1] for part in parts)), order="F")
    X[:, :intercept] = 1
    # A block is squared and copied while it is in the cache. Columns are blocks already.
    are_columns = all(part.flags.f_contiguous for part in parts)
    if are_columns and n > 10_000:
        parts = [column[:, None] for part in parts for column in part.T]
    total = 0.0
    for rows in [slice(None)] if are_columns else row_blocks(n, X.shape[1] + 1):
        start = int(intercept)
        for part in parts:
            block, end = part[rows], start + part.shape[1]
            flat = block.ravel("K")
            total += float(np.vdot(flat, flat))
            X[rows, start:end], start = block, end
    return Stacked(X, total)
