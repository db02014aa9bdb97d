"""One small design fitted to many samples at once, for the course's simulations.

Y has a column for each sample. These functions trust their arrays.
"""

import numpy as np

from betahat.numerics.arrays import Array
from betahat.statistics.inference import residual_df


def coefficients(X: Array, Y: Array) -> Array:
    """The least squares coefficients, with a column for each sample."""
    # A fit for each sample would take longer than drawing the picture of them all.
    return np.linalg.pinv(X) @ Y


def error_variances(X: Array, Y: Array) -> Array:
    """Each sample's s²."""
    sse = np.sum((Y - X @ coefficients(X, Y)) ** 2, axis=0)
    return sse / residual_df(len(X), k=X.shape[1])
