"""The components of PLS, for one data set or for several folds at once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from betahat.numerics.arrays import EPS, Array
from betahat.numerics.components import Components, Decomposition, accumulate
from betahat.numerics.folds import stack_rows

# What is this many times the rounding stands far clear of it.
_CLEAR = 1e6


class _Steps(NamedTuple):
    """Weights W, a row each. The scores ``Z Wᵀ inverse`` are orthonormal, with these effects."""

    W: Array
    inverse: Array
    effects: Array

    def components(self) -> Components:
        lengths = 1 / self.inverse.diagonal()
        rotations = self.W.T @ (self.inverse * lengths)
        return Components(self.W.T, rotations, lengths, self.effects / lengths[:, None])


def partial_components(parts: Decomposition, F: Array, m: int) -> Components:
    """The first m components to which NIPALS converges; fewer if they give least squares."""
    (found,) = _steps([parts.Z], [F], m, least_product=_CLEAR * parts.rounding.max())
    if len(found.W) == m:
        return found.components()
    del found
    # On its principal axes Z has full rank, so no step can stray into what is only rounding.
    U, d, V = parts.first(parts.rank)
    on_axes = _steps([np.diag(d)], [U.T @ F], min(m, len(d)), size=float(np.linalg.norm(F)))
    small = on_axes[0].components()
    return replace(small, weights=V @ small.weights, rotations=V @ small.rotations)


def partial_predictions(
    folds: Sequence[Decomposition], Fs: Sequence[Array], news: Sequence[Array], m: int
) -> Iterator[Array]:
    """For each fold, the predictions at its new rows with 1 to m components, rows by m by q."""
    # A smaller product leaves F as near to least squares as rounding can tell.
    converged = 4 * EPS * np.sqrt(folds[0].n)
    steps = _steps([parts.Z for parts in folds], Fs, m, least_product=converged)
    for parts, F, new, found in zip(folds, Fs, news, steps, strict=True):
        # A weight that strayed into the rounding would show as a score of almost no length.
        if _CLEAR * parts.rounding.max() * np.abs(found.inverse).max(initial=0) < 1:
            yield accumulate(new @ found.W.T @ found.inverse, found.effects, m)
        else:
            careful = partial_components(parts, F, m)
            yield accumulate(new @ careful.rotations, careful.effects, m)


def _steps(
    Zs: Sequence[Array], Fs: Sequence[Array], m: int, *, least_product: float = 0, size: float = 0
) -> list[_Steps]:
    """Up to m steps for each Z and F, while Eᵀu is above ``least_product`` times what is left of F.

    They also stop once that is only the rounding of F, or of a larger ``size``. Every array has a
    layer for each Z, and holds vectors as rows.
    """
    Z, F = stack_rows(Zs), stack_rows(Fs).mT
    (count, rows, p), q = Z.shape, F.shape[1]
    W, effects = np.empty((count, m, p)), np.empty((count, m, q))
    T, scores = np.empty((2, count, m, rows))
    exhausted = 64 * EPS * np.maximum(_length(F), size)
    going, found = np.ones((count, 1, 1), dtype=bool), np.zeros((count, 1, 1), dtype=int)
    for a in range(m):
        # F is at right angles to the earlier scores, so Z needs no deflating: ZᵀF is EᵀF.
        w = _new_part(_strongest(F @ Z), W[:, :a])
        product, left = _length(w), _length(F)
        going &= (product > least_product * left) & (left > exhausted)
        if not going.any():
            break
        found += going
        W[:, a, None] = w = w / np.where(going, product, np.inf)
        scores[:, a, None] = t = w @ Z.mT
        t = _new_part(t, T[:, :a])
        T[:, a, None] = t = t / np.maximum(_length(t), 1e-300)
        effects[:, a, None] = effect = t @ F.mT
        F = F - effect.mT * t
    most = found.max()
    triangles = np.triu(T[:, :most] @ scores[:, :most].mT)
    # Past a layer's last step all is 0, and ones stand in on the diagonal.
    inverses = np.linalg.inv(triangles + np.eye(most) * (triangles == 0))
    return [
        _Steps(W[k, :a], inverses[k, :a, :a], effects[k, :a]) for k, a in enumerate(found.ravel())
    ]


def _strongest(products: Array) -> Array:
    """The direction of the first right singular vector, signed as NIPALS signs it."""
    if products.shape[1] == 1:
        return products
    c = np.linalg.eigh(products @ products.mT)[1][:, None, :, -1]
    return np.where(c[:, :, :1] >= 0, c, -c) @ products


def _new_part(vectors: Array, earlier: Array) -> Array:
    """The part of each vector at right angles to orthonormal rows."""
    # The second pass removes what the rounding of the first left.
    for _ in range(2):
        vectors = vectors - vectors @ earlier.mT @ earlier
    return vectors


def _length(layers: Array) -> Array:
    flat = layers.reshape(len(layers), 1, -1)
    return np.sqrt(flat @ flat.mT)
