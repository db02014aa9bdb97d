"""The lasso paths of several folds at once, by sweeping their sums of products G = ZᵀZ.

This is the path of ``lasso_path`` at a fraction of the cost, but with no care for ties or for
nearly redundant columns. Its answers are proposals, to be checked.

Let t = lam/2, and x = b + Zᵀ(y - Z b). Then b is x soft-thresholded at t, so a column enters or
leaves where its |x| crosses t. Between such knots x = u + t w. A knot sweeps G on that column,
which takes a matrix v vᵀ/pivot from G and bends x along v. Only the v are stored.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from betahat.numerics.arrays import Array
from betahat.numerics.folds import stack_rows

# A column with a smaller share of its sum of squares outside the active ones ends the attempt.
_LEAST_PIVOT = 1e-6
# An |x| this near to t, as a share of the largest t, may be on either side of it.
_TIED = 1e-10


def swept_paths(Zs: Sequence[Array], ys: Sequence[Array], lams: Array) -> Iterator[Array | None]:
    """For each Z and y, a row b for each lam; or None where the path is in doubt."""
    (rows, p), folds = Zs[0].shape, np.arange(len(Zs))
    scale = np.vecdot(Zs[0], Zs[0], axis=0).max() or 1
    stops, most = lams / (2 * scale), 2 * min(rows, p) + 10
    # Wide data has too many sums of products to keep, so a row of them is made when it is needed.
    stack = stack_rows(Zs) if rows < p else np.array([Z.T @ Z for Z in Zs])
    start = np.array([y @ Z for Z, y in zip(Zs, ys, strict=True)]) / scale
    u, w, signs = start.copy(), np.zeros_like(start), np.zeros_like(start)
    V = np.empty((len(Zs), most, p))
    knots, bends, per_pivot = np.zeros((3, len(Zs), most))
    going, last = np.ones(len(Zs), dtype=bool), stops.min()

    with np.errstate(all="ignore"):
        for k in range(most):
            # An active x can only come back to t; another can only meet it on the side of its u.
            sides = np.copysign(1.0, np.where(signs, signs, u))
            ends = np.where(u * signs > 0, 0, u / (sides - w))
            j = ends.argmax(axis=1)
            at = folds, j
            side, active, knot = sides[at], signs[at] != 0, ends[at]

            v = (stack[folds, :, j][:, None] @ stack)[:, 0] if rows < p else stack[at]
            v /= scale
            v -= ((V[folds, :k, j] * per_pivot[:, :k])[:, None] @ V[:, :k])[:, 0]
            # A sweep is v vᵀ/pivot everywhere but on the diagonal, where it is 2 more or less.
            pivot = v[at] - 2 * active
            v[at] = pivot + 2 * active - 1
            going &= (knot > last) & (np.abs(pivot) > _LEAST_PIVOT)
            if not going.any():
                break
            V[:, k], knots[:, k] = v, knot
            per_pivot[:, k] = share = np.where(going, 1 / pivot, 0)
            bends[:, k] = bend = (w[at] - side) * share
            u -= v * (u[at] * share)[:, None]
            w -= v * bend[:, None]
            signs[at] = np.where(active, 0, side)

    for fold in folds:
        used = np.count_nonzero(per_pivot[fold])
        past = np.maximum(knots[fold, :used] - stops[:, None], 0)
        x = start[fold] + (past * bends[fold, :used]) @ V[fold, :used]
        excess = np.abs(x) - stops[:, None]
        clear = np.abs(excess).min() > _TIED * np.abs(start[fold]).max()
        yield np.copysign(np.maximum(excess, 0, out=excess), x, out=x) if clear else None
