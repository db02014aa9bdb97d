"""Many least squares fits at once, each of which drops or keeps its first open column in turn.

A fit is a square matrix over its open columns and y. The fits lie along the last axis, where
numpy's loops are long. In either form, keeping a column only cuts off a row and a column.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from betahat.numerics.arrays import Array
from betahat.numerics.factorisation import SAFE_INFLATION


@dataclass(frozen=True, eq=False)
class Triangles:
    """The triangular factor of what the kept columns leave of the others. It is always accurate."""

    matrices: Array

    @property
    def sse(self) -> Array:
        """With every open column."""
        return self.matrices[-1, -1] ** 2

    def least_costs(self) -> Array:
        """As for ``Swept``. They only steer a search, which can afford the lost digits."""
        return self._swept.least_costs()

    def quickest(self) -> "Fits":
        """The same fits in the other form, if their variance inflation makes that safe."""
        squares = np.einsum("ijb,ijb->bj", self.matrices[:, :-1], self.matrices[:, :-1])
        inflation = -self._swept.matrices[:-1, :-1].diagonal() * squares
        return self._swept if (inflation <= SAFE_INFLATION).all() else self

    @cached_property
    def _swept(self) -> "Swept":
        rows = self.matrices[:-1].transpose(2, 0, 1)
        root = np.linalg.inv(rows[..., :-1])
        matrices = np.empty(self.matrices.shape)
        matrices[:-1, :-1] = -(root @ root.mT).T
        matrices[-1, :-1] = matrices[:-1, -1] = (root @ rows[..., -1:]).T[0]
        matrices[-1, -1] = self.sse
        return Swept(matrices)

    def split(self, width: int) -> "Fits":
        """Every fit without its first columns, and then every fit with them."""
        without = np.linalg.qr(self.matrices[:, width:].transpose(2, 0, 1), mode="r")
        both = [np.transpose(without, (1, 2, 0)), self.matrices[width:, width:]]
        return Triangles(np.concatenate(both, axis=-1)).quickest()


@dataclass(frozen=True, eq=False)
class Swept:
    """``[[-V, b], [b', SSE]]``, for slopes b of covariance V. It loses what Cholesky does.

    Dropping a column only adds to the SSE, so a close fit keeps its digits.
    """

    matrices: Array

    @property
    def sse(self) -> Array:
        """With every open column."""
        return self.matrices[-1, -1]

    def least_costs(self) -> Array:
        """A cost for each open column: dropping any set adds at least the sum of theirs to the SSE.

        The rise is ``b' V^-1 b``, which is at least ``2 t'b - t'V t`` for any t. With t of the same
        signs as b, only the correlations that agree with those signs can raise ``t'V t``.
        """
        minus_v, slopes = self.matrices[:-1, :-1], self.matrices[-1, :-1]
        units = np.copysign(1 / np.sqrt(-minus_v.diagonal().T), slopes)
        correlations = minus_v * units
        correlations *= -units[:, None]
        return (slopes * units) ** 2 / np.maximum(correlations, 0, out=correlations).sum(axis=0)

    def split(self, width: int) -> "Swept":
        """Every fit without its first columns, and then every fit with them."""
        rest = self.matrices
        for _ in range(width):
            both = np.empty((len(rest) - 1, len(rest) - 1, 2, rest.shape[-1]))
            change = np.multiply(rest[1:, :1] / rest[0, 0], rest[0, 1:], out=both[:, :, 0])
            rest = np.subtract(rest[1:, 1:], change, out=change)
        both[:, :, 1] = self.matrices[width:, width:]
        return Swept(both.reshape(len(rest), len(rest), -1))

    def every_sse(self) -> Array:
        """Each fit's SSE without each set of its open columns: a row per set, numbered by its bits.

        This is ``split`` to the end, on the upper triangle alone and without copying what is kept.
        """
        size, _, count = self.matrices.shape
        # One block of memory for all the rows is one that the allocator keeps for the next call.
        ends = np.cumsum([(size - i) * count << i for i in range(size)])
        parts = np.split(np.empty(ends[-1]), ends[:-1])
        rows = [part.reshape(size - i, -1) for i, part in enumerate(parts)]
        for i, row in enumerate(rows):
            row[:, :count] = self.matrices[i, i:]
        for i, pivot in enumerate(rows[:-1]):
            shares, made = pivot[1:] / pivot[0], pivot.shape[1]
            for j, row in enumerate(rows[i + 1 :]):
                change = np.multiply(shares[j], pivot[j + 1 :], out=row[:, made : 2 * made])
                np.subtract(row[:, :made], change, out=change)
        return rows[-1].reshape(-1, count)


Fits = Triangles | Swept
