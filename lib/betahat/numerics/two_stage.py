"""Two-stage least squares, and the cluster sums that it shares with ordinary least squares."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from betahat.numerics.arrays import EPS, Array, centre
from betahat.numerics.factorisation import Factorisation, RedundantColumnError
from betahat.numerics.least_squares import solve


class UnidentifiedError(Exception):
    """The instruments give a ``column`` of X no movement of its own."""

    def __init__(self, column: int) -> None:
        super().__init__(column)
        self.column = column


@dataclass(frozen=True, eq=False)
class TwoStage:
    """A fit whose ``residuals`` come from the actual X.

    ``root`` times its transpose is ``(X̂'X̂)^-1``. ``factor`` belongs to ``projected``, which is X̂
    less any means of the endogenous columns. ``unexplained`` has their first-stage residuals.
    """

    coef: Array
    residuals: Array
    root: Array
    projected: Array
    factor: Factorisation
    unexplained: Array


def first_stage_residuals(
    X: Array, Z: Array, endogenous: Sequence[int], *, intercept: bool
) -> Array:
    """What Z leaves of X's endogenous columns. With ``intercept``, both start with ones.

    Raises ``RedundantColumnError`` for a column of Z.
    """
    unexplained = np.empty((len(X), len(endogenous)), order="F")
    for position, column in enumerate(endogenous):
        values = X[:, column] - intercept * X[:, column].mean()
        unexplained[:, position] = solve(Z, values, intercept=intercept).residuals
    return unexplained


def second_stage(
    X: Array, y: Array, unexplained: Array, endogenous: Sequence[int], *, intercept: bool
) -> TwoStage:
    """Regress y on X less its first-stage residuals. Raises :class:`UnidentifiedError`."""
    projected, means, sizes = X.copy(order="F"), np.zeros(X.shape[1]), np.empty(len(endogenous))
    for position, column in enumerate(endogenous):
        # Fitted values would be rounded at the size of any offset.
        means[column] = intercept * X[:, column].mean()
        projected[:, column] -= means[column]
        sizes[position] = np.linalg.norm(projected[:, column])
        projected[:, column] -= unexplained[:, position]
    try:
        second = solve(projected, y, intercept=intercept)
    except RedundantColumnError as redundant:
        involved = [j for j in [*redundant.partners, redundant.column] if j in endogenous]
        raise UnidentifiedError(involved[-1] if involved else redundant.column) from None
    coef, root = second.coef.copy(), second.factor.root.copy()
    # What the instruments explain of a column may be mere rounding, which looks like full rank.
    for column, size in zip(endogenous, sizes, strict=True):
        if size * np.linalg.norm(root[column]) > 1e11:
            raise UnidentifiedError(column)
    coef[0] -= means @ coef
    root[0] -= means @ root
    residuals = second.residuals
    terms = np.linalg.norm(y) + sizes @ np.abs(coef[endogenous]) + np.linalg.norm(residuals)
    residuals -= unexplained @ coef[endogenous]
    if intercept:
        residuals = centre(residuals)
    if np.linalg.norm(residuals) <= 4 * EPS * terms:
        residuals[:] = 0
    return TwoStage(coef, residuals, root, projected, second.factor, unexplained)


def cluster_scores(X: Array, factor: Factorisation, residuals: Array, codes: np.ndarray) -> Array:
    """A row S_g per cluster, so that the clustered covariance is ``root S'S root'``.

    ``codes`` number the clusters from 0. The small-sample factor is included.
    """
    n, k = X.shape
    codes, scores = codes.astype(np.intp), np.empty(n)
    sums = np.empty((codes.max() + 1, k), order="F")
    for j in range(k):
        np.subtract(X[:, j], factor.shift[j], out=scores)
        scores *= residuals
        sums[:, j] = np.bincount(codes, scores)
    correction = len(sums) / (len(sums) - 1) * (n - 1) / (n - k)
    return np.sqrt(correction) * sums @ factor.r_inverse
