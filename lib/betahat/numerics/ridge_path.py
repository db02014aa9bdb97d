"""Ridge coefficients for any number of penalties, from one decomposition.

With sums of products G = Q T Qᵀ for a tridiagonal T, each penalty costs only a solve with
T + lam I. For wide data G is Z Zᵀ, as (ZᵀZ + lam I)⁻¹ Zᵀ = Zᵀ (Z Zᵀ + lam I)⁻¹. Where G + lam I is
too nearly singular, an SVD of Z takes over.
"""

import numpy as np
from scipy.linalg import lapack

from betahat.numerics.arrays import Array
from betahat.numerics.gram_axes import SAFE_RATIO, gram_axes, sums_of_squares, upright

# A direction this much shorter than the longest is what rounding leaves of a redundant column.
_REDUNDANT = 1e-12
# Up to this ratio of extreme eigenvalues, one correction from Z itself restores the lost digits.
_CORRECTABLE_RATIO = 1e7
# With no more rows or columns than this, the SVD is as quick.
_FEW = 16


def singular_values(Z: Array) -> Array:
    """Those of Z, without the directions in which it has no spread."""
    axes = gram_axes(Z, _REDUNDANT * np.sqrt(sums_of_squares(Z).max()))
    s = axes[0] if axes else np.linalg.svdvals(upright(Z))
    return s[s > _REDUNDANT * s[0]]


def ridge_path(Z: Array, y: Array, lams: Array) -> Array:
    """A row b for each lam, which minimises ``|y - Z b|² + lam |b|²``."""
    basis, weights = _solve(Z, y, lams)
    path = weights if basis is None else weights @ basis
    path[:, ~Z.any(axis=0)] = 0
    return path


def ridge_predictions(Z: Array, y: Array, lams: Array, new: Array) -> Array:
    """``new @ b`` for each lam, a column each. The b of wide data are never formed."""
    basis, weights = _solve(Z, y, lams)
    return (new if basis is None else new @ basis.T) @ weights.T


def _solve(Z: Array, y: Array, lams: Array) -> tuple[Array | None, Array]:
    """The path as ``weights @ basis``, where None stands for the identity."""
    tall = upright(Z)
    if tall.shape[1] > _FEW:
        target = y @ Z if tall is Z else y
        gram = _Tridiagonal(tall.T @ tall)
        lowest, highest = gram.least + lams, gram.most + lams
        if np.all(lowest > highest / _CORRECTABLE_RATIO):
            x = gram.solve(target[None], lams)
            if (rough := lowest < highest / SAFE_RATIO).any():
                fitted = x[rough] @ tall.T
                left = (y - fitted) @ Z if tall is Z else y - fitted @ tall
                x[rough] += gram.solve(left - lams[rough, None] * x[rough], lams[rough])
            return None if tall is Z else Z, x
    U, s, Vt = np.linalg.svd(tall, full_matrices=False)
    rank = np.count_nonzero(s > _REDUNDANT * s[0])
    U, Vt = (U, Vt) if tall is Z else (Vt.T, U.T)
    s = s[:rank]
    return Vt[:rank], s * (y @ U[:, :rank]) / (s**2 + lams[:, None])


class _Tridiagonal:
    """A symmetric G as Q T Qᵀ, with its ``least`` and ``most`` eigenvalues. G is overwritten."""

    def __init__(self, G: Array) -> None:
        k = len(G)
        packed, d, e, self._tau, _ = lapack.dsytrd(G.T, lower=1, lwork=32 * k, overwrite_a=1)
        self._reflections, self._d, self._e = np.asfortranarray(packed[1:, :-1]), d, np.append(e, 0)
        close_enough = 1e-10 * d.max()
        self.least, self.most = (
            lapack.dstebz(d, e, 2, 0, 0, place, place, close_enough, "E")[1][0] for place in (1, k)
        )

    def solve(self, targets: Array, lams: Array) -> Array:
        """A row x for each lam, with ``(G + lam I) x`` equal to its own or the one target."""
        shape = len(lams), len(self._d)
        turned = np.broadcast_to(self._turn(targets.copy(), "N"), shape)
        # End to end, the systems are one long tridiagonal system.
        diagonal, beside = (self._d + lams[:, None]).ravel(), np.tile(self._e, len(lams))[:-1]
        x = lapack.dptsv(diagonal, beside, turned.reshape(-1, 1))[2]
        return self._turn(x.reshape(shape), "T")

    def _turn(self, rows: Array, transpose: str) -> Array:
        """Multiply the rows by Q or Qᵀ in place. Q leaves the first coordinate alone."""
        # Given room, LAPACK works in blocks, which does not pay for a few rows.
        room = 64 * (len(rows) + 65) if len(rows) > _FEW else len(rows)
        rest = rows[:, 1:]
        rest[:] = lapack.dormqr("R", transpose, self._reflections, self._tau, rest, room)[0]
        return rows
