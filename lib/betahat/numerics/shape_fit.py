"""Least squares for a curve whose height is free, so that only its shape has to be searched."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.optimize import least_squares, leastsq

from betahat.numerics.arrays import Array

# From a point to the curve, and to a row for each coordinate with the slopes of the curve's log.
Shape = Callable[[Array], tuple[Array, Array]]

_TINY = 1e-300
_STOP: dict[str, Any] = {"xtol": 1e-13, "ftol": 1e-15}


@dataclass(frozen=True, eq=False)
class ShapeFit:
    """A local minimum. It is ``inside`` if it was reached with no help from the bounds."""

    point: Array
    sse: float
    converged: bool
    inside: bool


def misfits(curves: Array, y: Array) -> Array:
    """Each curve's sum of squares at its best height, good enough to rank starting points."""
    return y @ y - (curves @ y) ** 2 / (np.vecdot(curves, curves) + _TINY)


def fit_shape(shape: Shape, y: Array, start: Array, bounds: Array) -> ShapeFit:
    """Descend from ``start``. ``bounds`` has a row of lower limits and a row of upper ones."""

    @lru_cache(maxsize=1)
    def linearised(*point: float) -> tuple[Array, Array]:
        curve, log_slopes = shape(np.minimum(np.maximum(point, bounds[0]), bounds[1]))
        dual = curve / (curve @ curve + _TINY)
        height, slopes = dual @ y, log_slopes * curve
        residuals = y - height * curve
        # The best height moves with the shape.
        rises = slopes @ (residuals - height * curve)
        return residuals, -height * slopes - rises[:, None] * dual

    def residuals(point: Array) -> Array:
        return linearised(*point)[0]

    def jacobian(point: Array) -> Array:
        return linearised(*point)[1].T

    # MINPACK is many times quicker than scipy's bounded search, which is kept for the edges.
    point, _, found, _, status = leastsq(
        residuals, start, Dfun=jacobian, full_output=True, maxfev=40, **_STOP
    )
    if status <= 4 and np.all((bounds[0] < point) & (point < bounds[1])):
        return ShapeFit(point, float(found["fvec"] @ found["fvec"]), converged=True, inside=True)
    fit = least_squares(residuals, start, jacobian, bounds, gtol=None, **_STOP)
    return ShapeFit(fit.x, 2 * fit.cost, fit.success, inside=False)
