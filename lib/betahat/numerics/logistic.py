"""Unpenalised logistic regression by Newton's method, on orthonormal columns."""

import numpy as np
from scipy.special import expit

from betahat.errors import BetahatError
from betahat.numerics.arrays import Array
from betahat.numerics.factorisation import factorise, row_blocks

_MOST_STEPS = 100
_TOLERANCE = 1e-8
# The Hessian is kept until a weight may have changed by this share.
_STALE = 1e-4


class SeparationError(Exception):
    """Some ``columns`` foretell y without error in some rows, so the likelihood has no maximum."""

    def __init__(self, columns: list[int]) -> None:
        super().__init__(columns)
        self.columns = columns


def logistic(X: Array, y: Array, *, intercept: bool) -> tuple[Array, Array]:
    """The coefficients and each row's fitted probability. y holds both 0 and 1.

    Raises ``RedundantColumnError`` and :class:`SeparationError`.
    """
    factor = factorise(X, y, None, intercept=intercept)
    blocks, basis = row_blocks(*X.shape), np.empty(X.shape, order="F")
    for rows in blocks:
        # With the controls' rows negated, a margin is the log odds of what happened.
        np.multiply(factor.whiten(X[rows]), 2 * y[rows, None] - 1, out=basis[rows])
    position, margin = np.zeros(X.shape[1]), np.zeros(len(y))
    hessian, drift = np.eye(X.shape[1]) / 4, 0.0
    for _ in range(_MOST_STEPS):
        gradient = np.zeros(len(position))
        # No weight changes by a larger share than its margin has moved.
        if stale := drift > _STALE:
            hessian[:], drift = 0, 0.0
        for rows in blocks:
            miss = 1 / (1 + np.exp(np.minimum(margin[rows], 700)))
            gradient += miss @ basis[rows]
            if stale:
                weighted = basis[rows].T * np.sqrt(miss * (1 - miss))
                hessian += weighted @ weighted.T
        step = np.linalg.lstsq(hessian, gradient, rcond=1e-15)[0]
        gain = basis @ step
        if all(np.all(abs(gain[rows]) <= _TOLERANCE * (1 + abs(margin[rows]))) for rows in blocks):
            del basis
            coef = factor.r_inverse @ (position + step)
            # Column by column, so that equal rows get equal scores; a matrix product may not.
            odds = sum((X[:, j] - factor.shift[j]) * coef[j] for j in range(len(coef)))
            return factor.unshift(coef), expit(odds)
        # A direction that helps some rows and harms none can be followed for ever.
        for direction, change in (step, gain), (position, margin):
            if change.min() > -_TOLERANCE * change.max():
                shares = np.abs(factor.r_inverse @ direction) * factor.lengths
                raise SeparationError(_culprits(X, y, shares, intercept))
        # The first step cannot overshoot, nor can one that moves no margin by more than 1.
        if (reach := np.abs(gain).max()) > 1 and position.any():
            limit = sum(_deviance(margin[rows]) for rows in blocks) * (1 + 1e-12)
            while sum(_deviance(margin[rows] + gain[rows]) for rows in blocks) > limit:
                step, gain = step / 2, gain / 2
        position, margin, drift = position + step, margin + gain, drift + reach
    raise BetahatError(
        f"The logistic regression did not converge in {_MOST_STEPS} steps, which happens when the "
        "groups barely overlap. Use fewer covariates, or merge rare levels."
    )


def _deviance(margin: Array) -> float:
    """Minus twice the log-likelihood. numpy's exp is several times quicker than ``log_expit``."""
    return float(2 * np.sum(np.log1p(np.exp(-np.abs(margin))) - np.minimum(margin, 0)))


def _culprits(X: Array, y: Array, shares: Array, intercept: bool) -> list[int]:
    """The columns that separate on their own, or else those that do so together."""
    ones, zeros, columns = X[y == 1], X[y == 0], range(intercept, X.shape[1])
    apart = (ones.min(axis=0) >= zeros.max(axis=0)) | (ones.max(axis=0) <= zeros.min(axis=0))
    largest = shares[intercept:].max()
    return [j for j in columns if apart[j]] or [j for j in columns if shares[j] > 1e-4 * largest]
