"""The principal axes of a matrix, and the components of PCR."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import svd

from betahat.numerics.arrays import EPS, Array
from betahat.numerics.gram_axes import gram_axes, sums_of_squares

# With no more rows or columns than this, the SVD is as quick as the sums of products.
_FEW = 16


@dataclass(frozen=True, eq=False)
class Decomposition:
    """Z, which stands for n rows less their ``means`` (in Z's units), and its SVD on first use."""

    Z: Array
    n: int
    means: Array

    @cached_property
    def rounding(self) -> Array:
        """How far each column may be out: arithmetic rounds its spread, and storage its mean."""
        root = self.n**0.5
        return EPS * (8 * max(*self.Z.shape, root) * self._norms + root * np.abs(self.means))

    @property
    def d(self) -> Array:
        """The singular values, largest first. One that rounding could give is exactly 0."""
        return self._axes[0]

    @property
    def V(self) -> Array:
        """The principal axes, a column each."""
        return self.first(len(self.d))[2]

    @property
    def variances(self) -> Array:
        """The variance along each axis."""
        return self.d**2 / (self.n - 1)

    @property
    def rank(self) -> int:
        """The number of independent columns of Z."""
        return int(np.count_nonzero(self.d))

    def rank_up_to(self, m: int) -> int:
        """The smaller of m and the rank. If m of the columns are independent, that settles it."""
        if m <= min(self.Z.shape):
            columns = self.Z[:, np.arange(m) * self.Z.shape[1] // m]
            if np.linalg.svdvals(columns)[-1] > np.linalg.norm(self.rounding):
                return m
        return min(m, self.rank)

    def first(self, m: int) -> tuple[Array, Array, Array]:
        """U, d and a new V for the first m axes, each with its largest entry positive."""
        d, U, V = self._axes
        if V is not None:
            V = V[:, :m].copy(order="F")
        else:
            V = ((U[:, :m] / np.where(d > 0, d, np.inf)[:m]).T @ self.Z).T
            _complete(V, self.rank)
        return U[:, :m] * _make_positive(V), d[:m], V

    def predictions(self, Y: Array, new: Array, m: int) -> Array:
        """PCR's predictions at new rows with 1 to m components, rows by m by q."""
        (d, U, V), found = self._axes, min(m, self.rank)
        d, U = d[:found], U[:, :found]
        scores = new @ self.Z.T @ U / d if V is None else new @ V[:, :found]
        return accumulate(scores, U.T @ Y / d[:, None], m)

    @cached_property
    def _norms(self) -> Array:
        return np.sqrt(sums_of_squares(self.Z))

    @cached_property
    def _axes(self) -> tuple[Array, Array, Array | None]:
        """d, U and V of Z = U diag(d) Vᵀ. A V as large as wide data may be left for later."""
        Z, norms = self.Z, self._norms
        graded = np.any((norms > 0) & (norms < 1e-4 * norms.max()))
        least = self.rounding.min(where=norms > 0, initial=np.inf)
        if not graded and min(Z.shape) > _FEW and (found := gram_axes(Z, least)):
            d, vectors = found
            if np.all(d[d > 0] > np.linalg.norm(self.rounding)):
                if len(Z) < Z.shape[1]:
                    return d, vectors, None
                return d, Z @ vectors / np.where(d > 0, d, np.inf), vectors
        # Columns in tiny units keep their digits if they come last, under the slower driver.
        order, driver = np.argsort(-norms), "gesvd" if graded else "gesdd"
        U, d, rows = svd(Z[:, order], full_matrices=False, overwrite_a=True, lapack_driver=driver)
        V = rows.T[np.argsort(order)]
        d[d <= np.abs(rows, out=rows) @ self.rounding[order]] = 0
        d[np.count_nonzero(norms) :] = 0
        del rows
        order = np.argsort(-d, kind="stable")
        return d[order], U[:, order], V[:, order]


@dataclass(frozen=True, eq=False)
class Components:
    """m components, whose scores t are the columns of Z @ rotations.

    ``weights`` (p by m) are the unit directions chosen, ``lengths`` the norms of the scores,
    and ``effects`` (m by q) the slopes of the responses on the scores.
    """

    weights: Array
    rotations: Array
    lengths: Array
    effects: Array

    @property
    def slopes(self) -> Array:
        """The slopes on Z with all the components, p by q."""
        return self.rotations @ self.effects

    def path(self, m: int) -> Array:
        """The slopes with 1 to m components, m by p by q. Past the last, nothing changes."""
        return accumulate(self.rotations, self.effects, m).swapaxes(0, 1)


def principal_components(parts: Decomposition, Y: Array, m: int) -> Components:
    """The regression of Y on the first m principal components, or on all if there are fewer."""
    U, d, V = parts.first(min(m, parts.rank))
    return Components(V, V, d, U.T @ Y / d[:, None])


def accumulate(scores: Array, effects: Array, m: int) -> Array:
    """The predictions of 1 to m components, rows by m by q. Past the last, nothing changes."""
    steps = np.zeros((len(scores), m, effects.shape[1]))
    steps[:, : len(effects)] = scores[:, :, None] * effects
    return steps.cumsum(axis=1, out=steps)


def _complete(V: Array, rank: int) -> None:
    """Fill the zero columns after the first ``rank`` with any directions at right angles."""
    if V.shape[1] > rank:
        spare = np.random.default_rng(0).normal(size=V[:, rank:].shape)
        for _ in range(2):
            spare -= V @ (V.T @ spare)
        V[:, rank:] = np.linalg.qr(spare)[0]


def _make_positive(V: Array) -> Array:
    """Turn each column in place so that its largest entry is positive, and give the signs used."""
    largest = np.maximum(V.max(axis=0), -V.min(axis=0))
    # Of entries tied but for rounding, the first wins.
    nearly = largest * (1 - 1e-12)
    leaders = np.argmax((nearly <= V) | (-nearly >= V), axis=0), np.arange(V.shape[1])
    signs = np.sign(V[leaders])
    V *= signs
    # Two standardised columns always tie; this keeps the winner the largest in its last digit too.
    V[leaders] = largest
    return signs
