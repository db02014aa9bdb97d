"""Linear combinations of the coefficients, of which a prediction is one.

``c`` has an entry for each column of X, the intercept's included. A matrix of such rows gives an
answer for each row.
"""

from typing import Annotated

import numpy as np

from betahat.data.kinds import Axes, Coefficients, Level, Matrix, NonNegative, Values, Vector
from betahat.errors import BetahatError
from betahat.numerics.arrays import Array
from betahat.numerics.factorisation import Factorisation
from betahat.numerics.least_squares import Solution
from betahat.numerics.restrictions import gaps, shifted
from betahat.statistics import inference
from betahat.statistics.matrices import factorised
from betahat.statistics.mlr.fit import solved
from betahat.statistics.mlr.variation import error_df, mse

Rows = Annotated[Array, Axes("...")]


def require_rows(rows: Array, name: str, *, k: int) -> None:
    """Refuse anything but one row, or a matrix of rows, with an entry for each coefficient."""
    if rows.ndim not in (1, 2) or rows.shape[-1] != k or rows.size == 0:
        raise BetahatError(
            f"'{name}' has shape {rows.shape}, but each of its rows needs {k} entries: one for "
            "each coefficient, starting with the intercept if there is one."
        )


def combination(X: Matrix, y: Vector, c: Rows) -> Values:
    r"""The estimate of cᵀβ: the fitted mean, if c is a row of predictors (mlr-23).

    .. math:: c^\top b \sim N(c^\top \beta, \sigma^2 c^\top C c)

    Examples
    --------
    >>> import betahat as bh
    >>> bh.mlr.combination([[1, 1], [1, 2], [1, 3], [1, 4]], [2, 3, 7, 6], [1, 5])
    8.50
    """
    return _estimate(solved(X, y), c)


def combination_se(X: Matrix, y: Vector, c: Rows) -> Values:
    r"""The standard error of cᵀb (mlr-23).

    .. math:: \mathrm{SE}(c^\top b) = \sqrt{s^2 c^\top C c}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.mlr.combination_se([[1, 1], [1, 2], [1, 3], [1, 4]], [2, 3, 7, 6], [1, 5])
    1.775
    """
    return _se(solved(X, y), c, new_errors=0)


def combination_test(X: Matrix, y: Vector, c: Coefficients, null: float = 0) -> inference.TTest:
    r"""Test whether cᵀβ equals ``null`` (mlr-23).

    .. math:: t = \frac{c^\top b - c^\top \beta}{\sqrt{s^2 c^\top C c}}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.mlr.combination_test([[1, 1], [1, 2], [1, 3], [1, 4]], [2, 3, 7, 6], [0, 1])
    t test, alternative two-sided
    t = 2.469 on 2 df, p-value 0.132
    """
    solution = solved(X, y)
    gap = gaps(solution, shifted(solution.factor, c), null)
    se = _se(solution, c, new_errors=0)
    return inference.t_test(float(gap), float(se), df=error_df(solution))


def mean_interval(X: Matrix, y: Vector, c: Rows, level: Level = 0.95) -> tuple[Values, Values]:
    r"""The confidence interval for the mean response at c = (1, x₁, …, xₚ) (mlr-24).

    .. math:: c^\top b \pm t(\alpha/2; n - k) \sqrt{s^2 c^\top C c}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.mlr.mean_interval([[1, 1], [1, 2], [1, 3], [1, 4]], [2, 3, 7, 6], [1, 5])
    (0.864, 16.136)
    """
    return _interval(solved(X, y), c, level, new_errors=0)


def prediction_variance(X: Matrix, c: Rows, variance: NonNegative) -> Values:
    r"""The variance of a new response less its prediction, given σ² (mlr-25).

    .. math:: \operatorname{Var}(y_0 - \hat y_0) = \sigma^2 (1 + c^\top C c)

    Examples
    --------
    >>> import betahat as bh
    >>> bh.mlr.prediction_variance([[1, 1], [1, 2], [1, 3], [1, 4]], [1, 5], variance=2)
    5.00
    """
    return variance * (1 + _variance_factor(factorised(X), c))


def prediction_se(X: Matrix, y: Vector, c: Rows) -> Values:
    r"""The standard error of a prediction (mlr-25).

    .. math:: \mathrm{SE}_\mathrm{pred} = \sqrt{s^2 (1 + c^\top C c)}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.mlr.prediction_se([[1, 1], [1, 2], [1, 3], [1, 4]], [2, 3, 7, 6], [1, 5])
    2.291
    """
    return _se(solved(X, y), c, new_errors=1)


def prediction_interval(
    X: Matrix, y: Vector, c: Rows, level: Level = 0.95
) -> tuple[Values, Values]:
    r"""The interval for one new response at c = (1, x₁, …, xₚ) (mlr-26).

    .. math:: \hat y_0 \pm t(\alpha/2; n - k)\,\mathrm{SE}_\mathrm{pred}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.mlr.prediction_interval([[1, 1], [1, 2], [1, 3], [1, 4]], [2, 3, 7, 6], [1, 5])
    (-1.359, 18.359)
    """
    return _interval(solved(X, y), c, level, new_errors=1)


def _estimate(solution: Solution, c: Array) -> Array:
    require_rows(c, "c", k=len(solution.coef))
    return gaps(solution, shifted(solution.factor, c), 0)


def _variance_factor(factor: Factorisation, c: Array) -> Array:
    require_rows(c, "c", k=len(factor.r))
    return factor.variance_factors(np.atleast_2d(c)).reshape(c.shape[:-1])


def _se(solution: Solution, c: Array, *, new_errors: int) -> Array:
    return np.sqrt(mse(solution) * (new_errors + _variance_factor(solution.factor, c)))


def _interval(
    solution: Solution, c: Array, level: float, *, new_errors: int
) -> tuple[Values, Values]:
    se = _se(solution, c, new_errors=new_errors)
    return inference.t_interval(_estimate(solution, c), se, df=error_df(solution), level=level)
