"""The ridge penalty: the sum of the squared coefficients."""

import numpy as np

from betahat.data.kinds import Coefficients, Count, Matrix, NonNegative, Vector
from betahat.errors import BetahatError
from betahat.numerics.arrays import Array
from betahat.numerics.ridge_path import ridge_path, singular_values


def ridge_objective(Z: Matrix, y: Vector, b: Coefficients, lam: NonNegative) -> float:
    r"""What ridge regression minimises (pen-02).

    .. math:: \sum_i (y_i - z_i^\top b)^2 + \lambda \sum_j b_j^2

    Examples
    --------
    >>> import betahat as bh
    >>> bh.penalties.ridge_objective([[-1], [1]], [-3, 3], b=[2], lam=1)
    6.0
    """
    return float(np.sum((y - Z @ b) ** 2) + lam * np.sum(b**2))


def ridge_coefficients(Z: Matrix, y: Vector, lam: NonNegative) -> Coefficients:
    r"""The coefficients that minimise the ridge objective (pen-05).

    .. math:: b = (Z^\top Z + \lambda I)^{-1} Z^\top y

    If lam is 0 and ZᵀZ is singular, this is the limit as lam falls to 0.

    Examples
    --------
    >>> import betahat as bh
    >>> bh.penalties.ridge_coefficients([[-1], [1]], [-3, 3], lam=1)
    array([2.])
    """
    return ridge_path(Z, y, np.array([lam]))[0]


def ridge_grid(Z: Matrix, count: Count = 100) -> Array:
    r"""Log-spaced values of lam that span the positive eigenvalues d of ZᵀZ (pen-10).

    .. math:: 0.01 \, d_{\min} \le \lambda \le 10 \, d_{\max}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.penalties.ridge_grid([[-1], [1]], count=4).round(2).tolist()
    [0.02, 0.2, 2.0, 20.0]
    """
    eigenvalues = singular_values(Z) ** 2
    if not eigenvalues.size:
        raise BetahatError("'Z' is all zeros, so lam has no effect. Pass predictors that vary.")
    return np.geomspace(0.01 * eigenvalues.min(), 10 * eigenvalues.max(), count)
