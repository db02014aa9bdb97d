"""Iteratively reweighted least squares, on columns that are nearly orthonormal."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack

from betahat.numerics.arrays import Array
from betahat.numerics.centred import Centred
from betahat.numerics.factorisation import row_blocks

MOST_STEPS = 5000
TOLERANCE = 1e-10
# Up to here the steps are not stretched, lest a loss that is not convex leap to another minimum.
_PLAIN_STEPS = 60


class NotConvergedError(Exception):
    """An iteration used all its steps."""


def weighted_solver(Q: Array, weights: Array) -> Callable[[Array], Array]:
    """A function that solves ``Q'WQ x = b``, and barely moves where the weights see nothing."""
    gram, roots = np.zeros((Q.shape[1],) * 2), np.sqrt(weights)
    for rows in row_blocks(*Q.shape):
        block = Q[rows] * roots[rows, None]
        gram += block.T @ block
    # A slightly heavier diagonal keeps the matrix definite. It changes steps, not where they end.
    np.fill_diagonal(gram, gram.diagonal() * (1 + 1e-13) + 1e-300)
    factor, _ = lapack.dpotrf(gram)
    return lambda b: lapack.dpotrs(factor, b)[0]


def reweight(
    problem: Centred,
    start: Array,
    weight_of: Callable[[Array], Array],
    scale_of: Callable[[Array], float],
) -> tuple[Array, int]:
    """The shifted coefficients at which reweighting settles, and the steps that it took."""
    Q = problem.whitened()
    coef = np.linalg.solve(problem.whitening, start)
    residuals = problem.target - Q @ coef
    fresh_scale, factored = scale_of(residuals), None
    pace = _Pace()
    for count in range(1, MOST_STEPS + 1):
        scale = max(scale_of(residuals), problem.rounding)
        if scale < fresh_scale / 100:
            # Updated residuals are free of jitter, but keep the rounding of their largest size.
            residuals = problem.target - Q @ coef
            scale = fresh_scale = max(scale_of(residuals), problem.rounding)
        fresh_scale = max(scale, fresh_scale)
        weights = weight_of(residuals / scale)
        # Any matrix this close to the present one leads to the same place, so it is kept.
        if factored is None or (np.abs(weights - factored) > 0.1 * factored).any():
            solve, factored = weighted_solver(Q, weights), weights
        step = solve((weights * residuals) @ Q)
        change = Q @ step
        allowed = TOLERANCE * (scale + np.abs(residuals)) + problem.rounding / 100
        if (np.abs(change) <= allowed).all():
            return problem.whitening @ (coef + step), count
        stride = pace.stride(step) if count > _PLAIN_STEPS else 1
        coef += stride * step
        residuals -= stride * change
    raise NotConvergedError


class _Pace:
    """Lengthens steps that creep along one line, and shortens steps that swing to and fro.

    The swings come from the scale, a median that jumps from row to row as the fit moves.
    """

    def __init__(self) -> None:
        self.last: Array | None = None
        self.damping = 1.0

    def stride(self, step: Array) -> float:
        last, self.last = self.last, step
        if last is None:
            return self.damping
        ratio = float(step @ last / (last @ last))
        if ratio < 0:
            self.damping = max(self.damping / 2, 0.05)
        elif ratio**2 * (last @ last) > 0.9999 * (step @ step):
            # Aitken: add up the geometric series that these steps begin.
            self.last = None
            return self.damping / max(abs(1 - ratio), 0.01)
        return self.damping
