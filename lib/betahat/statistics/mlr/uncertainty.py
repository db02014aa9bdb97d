"""How much the coefficients vary from sample to sample."""

from typing import Annotated

import numpy as np

from betahat.data.kinds import Axes, Coefficients, Level, Matrix, NonNegative, Rule, Square, Vector
from betahat.numerics.arrays import Array
from betahat.statistics import inference
from betahat.statistics.matrices import factorised
from betahat.statistics.mlr.fit import solved
from betahat.statistics.mlr.variation import error_df, mse

LinearMap = Annotated[Array, Axes("qk")]
Shift = Annotated[Array, Axes("q")]
Covariance = Annotated[
    Square,
    Rule(
        lambda matrix: (
            np.all(
                np.abs(matrix - matrix.T)
                <= 1e-6 * np.sqrt(np.outer(matrix.diagonal(), matrix.diagonal()))
            )
            and np.all(matrix.diagonal() >= 0)
        ),
        "must be symmetric, with variances of 0 or more on its diagonal",
    ),
]


def linear_map_mean(A: LinearMap, mean: Coefficients, a: Shift | None = None) -> Array:
    r"""The mean of AY + a, where a is 0 unless given (mlr-05).

    .. math:: E[AY + a] = A\,E[Y] + a

    Examples
    --------
    >>> import betahat as bh
    >>> bh.mlr.linear_map_mean([[1, 1], [1, -1]], [5, 3], [10, 0])
    array([18.,  2.])
    """
    return A @ mean if a is None else A @ mean + a


def linear_map_covariance(A: LinearMap, covariance: Covariance) -> Array:
    r"""The covariance matrix of AY + a (mlr-05).

    .. math:: \operatorname{Var}(AY + a) = A \Sigma A^\top

    Examples
    --------
    >>> import betahat as bh
    >>> bh.mlr.linear_map_covariance([[1, 1], [1, -1]], [[4, 1], [1, 2]])
    array([[8., 2.],
           [2., 4.]])
    """
    return A @ covariance @ A.T


def coefficient_covariance(X: Matrix, variance: NonNegative) -> Array:
    r"""The covariance matrix of b, given σ²; pass s² for its estimate (mlr-10).

    .. math:: E[b] = \beta, \quad \operatorname{Var} b = \sigma^2 C, \quad C = (X^\top X)^{-1}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.mlr.coefficient_covariance([[1, 1], [1, 2], [1, 3], [1, 4]], variance=2)
    array([[ 3. , -1. ],
           [-1. ,  0.4]])
    """
    root = factorised(X).root
    return variance * (root @ root.T)


def standard_errors(X: Matrix, y: Vector) -> Array:
    r"""The standard error of each coefficient (mlr-19).

    .. math:: \mathrm{SE}(b_j) = \sqrt{s^2 C_{jj}}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.mlr.standard_errors([[1, 1], [1, 2], [1, 3], [1, 4]], [2, 3, 7, 6]).round(3)
    array([1.775, 0.648])
    """
    solution = solved(X, y)
    return np.sqrt(mse(solution) * np.sum(solution.factor.root**2, axis=1))


def coefficient_intervals(X: Matrix, y: Vector, level: Level = 0.95) -> Array:
    r"""A row for each coefficient: the lower and upper ends of its interval (mlr-20).

    .. math:: b_j \pm t(\alpha/2; n - k) \sqrt{s^2 C_{jj}}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.mlr.coefficient_intervals([[1, 1], [1, 2], [1, 3], [1, 4]], [2, 3, 7, 6]).round(2)
    array([[-7.14,  8.14],
           [-1.19,  4.39]])
    """
    solution, se = solved(X, y), standard_errors(X, y)
    ends = inference.t_interval(solution.coef, se, df=error_df(solution), level=level)
    return np.column_stack(ends)
