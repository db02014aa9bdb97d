"""Checking and factorising a bare design matrix, as the formula functions take it."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from betahat.data.numbers import require_squarable_columns
from betahat.errors import BetahatError
from betahat.numerics.arrays import Array
from betahat.numerics.factorisation import Factorisation, RedundantColumnError, factorise
from betahat.numerics.projection import Projection


def starts_with_ones(X: Array) -> bool:
    """Whether the first column is an intercept's."""
    return bool(np.all(X[:, 0] == 1))


def require_squarable(values: Array, name: str) -> None:
    """Refuse a vector, or a column of a matrix, whose squares float64 cannot hold."""
    names = [name] if values.ndim == 1 else [f"{name}[:, {j}]" for j in range(values.shape[1])]
    require_squarable_columns(values.reshape(len(values), -1), names)


@contextmanager
def full_rank(matrix: Array, name: str) -> Iterator[None]:
    """A block that factorises the matrix. Too few rows or a redundant column is a BetahatError."""
    n, k = matrix.shape
    if n < k:
        raise BetahatError(
            f"Too few rows: {name} has {n} for {k} coefficients. Add rows, or leave columns out."
        )
    require_squarable(matrix, name)
    try:
        yield
    except RedundantColumnError as redundant:
        first, others = matrix[0, redundant.column], redundant.partners
        # The ones are never among the partners of a constant column.
        what = f"a linear combination of columns {others}" if others else f"{first:g} in every row"
        raise BetahatError(
            f"Column {redundant.column} of {name}, counting from 0, is redundant: it is {what}. "
            "Leave it out."
        ) from None


def factorised(X: Array) -> Factorisation:
    """The factorisation of X, for formulas that need no response."""
    with full_rank(X, "X"):
        return factorise(X, np.zeros(len(X)), None, intercept=starts_with_ones(X))


def project_onto(X: Array) -> Projection:
    """The projection onto the columns of X."""
    return Projection(X, None, factorised(X))
