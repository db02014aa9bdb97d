"""How much each row can move a fit, and how much it does."""

import numpy as np

from betahat.data.kinds import Count, Leverage, Matrix, Vector
from betahat.statistics.diagnostics.residuals import unexplained_share
from betahat.statistics.matrices import project_onto


def leverage(X: Matrix) -> Vector:
    r"""The diagonal of the hat matrix, for an X with its column of ones (diag-23).

    .. math:: h_i = x_i^\top (X^\top X)^{-1} x_i

    Examples
    --------
    >>> import betahat as bh
    >>> bh.diagnostics.leverage([[1, 1], [1, 2], [1, 3], [1, 4]]).round(3).tolist()
    [0.7, 0.3, 0.3, 0.7]
    """
    return project_onto(X).leverage()


def deletion_effects(X: Matrix, residuals: Vector) -> Matrix:
    r"""A row for each row of X: the coefficients less those fitted without it (diag-26).

    .. math:: b - b_{(i)} = \frac{(X^\top X)^{-1} x_i r_i}{1 - h_i}

    Examples
    --------
    >>> import betahat as bh
    >>> X = [[1, 1], [1, 2], [1, 3], [1, 4]]
    >>> bh.diagnostics.deletion_effects(X, [-0.1, -0.7, 1.7, -0.9])[-1].round(3).tolist()
    [1.5, -0.9]
    """
    projection = project_onto(X)
    deleted_residuals = residuals / unexplained_share(projection.leverage())
    return projection.basis @ projection.factor.root.T * deleted_residuals[:, None]


def cooks_distance(standardized: Vector, leverage: Leverage, *, k: Count) -> Vector:
    r"""How far the fitted values move when each row is left out (diag-27).

    .. math:: D_i = \frac{e_i^2}{k} \frac{h_i}{1 - h_i}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.diagnostics.cooks_distance([2, -1], [0.5, 0.2], k=2).tolist()
    [2.0, 0.125]
    """
    return standardized**2 * leverage / (k * unexplained_share(leverage))


def dffits(studentized: Vector, leverage: Leverage) -> Vector:
    r"""By how many standard errors each row moves its own fitted value (diag-28).

    .. math:: \mathrm{DFFITS}_i = t_i \sqrt{\frac{h_i}{1 - h_i}}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.diagnostics.dffits([2, -1], [0.5, 0.2]).tolist()
    [2.0, -0.5]
    """
    return studentized * np.sqrt(leverage / unexplained_share(leverage))
