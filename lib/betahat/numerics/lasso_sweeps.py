"""The lasso paths of several folds at once, by sweeping their sums of products G = ZᵀZ.

This is the path of ``lasso_path`` at a fraction of the cost, but with no care for ties or for
nearly redundant columns. Its answers are proposals, to be checked.

Let t = lam/2, and x = b + Zᵀ(y - Z b). Then b is x soft-thresholded at t, so a column enters or
leaves where its |x| crosses t. Between such knots x = u + t w. At column j's knot, x bends along v,
which is column j of G - I less v[j] v/pivot for each earlier v. That is the sweep operator, with
only the columns that are needed worked out. Every array has a layer for each fold.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from betahat.numerics.arrays import Array
from betahat.numerics.folds import stack_rows
from betahat.numerics.gram_axes import sums_of_squares

# A column with a smaller share of its sum of squares outside the active ones ends the attempt.
_LEAST_PIVOT = 1e-6
# An |x| this near to t, as a share of the largest t, may be on either side of it.
_TIED = 1e-10

# Gives a row b for each lam, or None if a tie leaves one in doubt.
Proposal = Callable[[Array], Array | None]


def swept_paths(Zs: Sequence[Array], ys: Sequence[Array], least_lam: float) -> list[Proposal]:
    """For each Z and y, its path down to that lam."""
    (rows, p), folds = Zs[0].shape, np.arange(len(Zs))
    scale = sums_of_squares(Zs[0]).max() or 1
    most, last = 3 * min(rows, p) // 2 + 20, least_lam / (2 * scale)
    column_of_G, V = _columns_of_products(Zs), np.empty((len(Zs), most, p))
    start = np.array([y @ Z for Z, y in zip(Zs, ys, strict=True)]) / scale
    u, w, signs = start.copy(), np.zeros_like(start), np.zeros_like(start)
    knots, bends, per_pivot = np.zeros((3, len(Zs), most))
    going = np.ones(len(Zs), dtype=bool)

    # A fold that has stopped may fill with NaN, but nothing more is read from it.
    with np.errstate(all="ignore"):
        for k in range(most):
            # An active x can only come back to t; another can only meet it on the side of its u.
            sides = np.where(signs, signs, np.copysign(1, u))
            ends = u / (sides - w)
            ends[u * signs > 0] = 0
            j = ends.argmax(axis=1)
            at = folds, j
            side, leaving, knots[:, k] = sides[at], signs[at] ** 2, ends[at]
            earlier = (V[folds, :k, j] * per_pivot[:, :k])[:, None] @ V[:, :k]
            v = np.subtract(column_of_G(j) / scale, earlier[:, 0], out=V[:, k])
            pivot = v[at] - 2 * leaving
            v[at] -= 1
            going &= (knots[:, k] > last) & (np.abs(pivot) > _LEAST_PIVOT)
            if not going.any():
                break
            per_pivot[:, k] = share = np.where(going, 1 / pivot, 0)
            bends[:, k] = bend = (w[at] - side) * share
            u -= v * (u[at] * share)[:, None]
            w -= v * bend[:, None]
            signs[at] = side * (1 - leaving)

    def path(fold: int, lams: Array) -> Array | None:
        stops, used = lams[:, None] / (2 * scale), np.count_nonzero(per_pivot[fold])
        x = np.maximum(knots[fold, :used] - stops, 0) * bends[fold, :used] @ V[fold, :used]
        x += start[fold]
        excess = np.abs(x) - stops
        if np.abs(excess).min() > _TIED * np.abs(start[fold]).max():
            return np.copysign(np.maximum(excess, 0, out=excess), x, out=x)
        return None

    return [partial(path, fold) for fold in range(len(Zs))]


def _columns_of_products(Zs: Sequence[Array]) -> Callable[[np.ndarray], Array]:
    """What gives column j of each fold's ZᵀZ. For wide data that is too large to keep."""
    (rows, p), folds = Zs[0].shape, np.arange(len(Zs))
    if rows < p:
        stack = stack_rows(Zs)
        return lambda j: (stack[folds, None, :, j] @ stack)[:, 0]
    G = np.empty((len(Zs), p, p))
    for Z, layer in zip(Zs, G, strict=True):
        np.matmul(Z.T, Z, out=layer)
    return lambda j: G[folds, j]
