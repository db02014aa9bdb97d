"""How y's variation splits between the line and the errors."""

import numpy as np
import pandas as pd

from betahat.data.kinds import NonNegative, Varying, Vector
from betahat.statistics import inference
from betahat.statistics.inference import residual_df
from betahat.statistics.slr.line import correlation, residuals, slope, sxx, sxy, syy


def line_sse(x: Vector, y: Vector, b0: float, b1: float) -> float:
    r"""The least squares criterion for any line, fitted or not.

    .. math:: \sum (y_i - b_0 - b_1 x_i)^2

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.line_sse([1, 2, 3, 4], [2, 3, 7, 6], b0=0, b1=2)
    6.0
    """
    return float(np.sum((y - b0 - b1 * x) ** 2))


def sse(x: Varying, y: Vector) -> float:
    r"""The error sum of squares: the variation that the line leaves (slr-43).

    .. math:: \mathrm{SSE} = \sum r_i^2

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.sse([1, 2, 3, 4], [2, 3, 7, 6])
    4.2
    """
    return float(np.sum(residuals(x, y) ** 2))


def ssr(x: Varying, y: Vector) -> float:
    r"""The regression sum of squares: the variation that the line accounts for (slr-42).

    .. math:: \mathrm{SSR} = \sum (\hat y_i - \bar y)^2 = b_1^2 S_{xx}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.ssr([1, 2, 3, 4], [2, 3, 7, 6])
    12.8
    """
    return slope(x, y) * sxy(x, y)


def sample_variance(y: Vector) -> float:
    r"""The variance of y about its mean, trend included (slr-13).

    .. math:: S_{yy} / (n - 1)

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.sample_variance([2, 3, 7, 6])
    5.667
    """
    return syy(y) / residual_df(len(y), k=1)


def error_variance(x: Varying, y: Vector) -> float:
    r"""The unbiased estimate of the variance about the line (slr-14).

    .. math:: s^2 = \mathrm{MSE} = \mathrm{SSE} / (n - 2)

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.error_variance([1, 2, 3, 4], [2, 3, 7, 6])
    2.1
    """
    return sse(x, y) / residual_df(len(y), k=2)


def r2(x: Varying, y: Varying) -> float:
    r"""The share of y's variation that the line accounts for (slr-47).

    .. math:: R^2 = \mathrm{SSR} / \mathrm{SST}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.r2([1, 2, 3, 4], [2, 3, 7, 6])
    0.7529
    """
    return correlation(x, y) ** 2


def anova(x: Varying, y: Varying) -> pd.DataFrame:
    r"""The analysis of variance table of the line (slr-44).

    .. math:: \mathrm{SST} = S_{yy} = \mathrm{SSR} + \mathrm{SSE}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.anova([1, 2, 3, 4], [2, 3, 7, 6]).round(2)
                df    ss    ms    f  p_value
    Regression   1  12.8  12.8  6.1     0.13
    Error        2   4.2   2.1  NaN      NaN
    Total        3  17.0   NaN  NaN      NaN
    """
    return inference.anova_table(ssr(x, y), sse(x, y), df=1, df_error=residual_df(len(y), k=2))


def expected_msr(x: Varying, true_slope: float, variance: NonNegative) -> float:
    r"""The average of the regression mean square over samples at these x (slr-45).

    .. math:: E[\mathrm{MSR}] = \sigma^2 + \beta_1^2 S_{xx}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.expected_msr([1, 2, 3, 4], true_slope=-3, variance=2)
    47.0
    """
    return variance + true_slope**2 * sxx(x)


def f_test(x: Varying, y: Varying) -> inference.FTest:
    r"""Test for a slope of zero by comparing mean squares (slr-46).

    .. math:: F = \mathrm{MSR} / \mathrm{MSE} \sim F_{1,\, n - 2}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.f_test([1, 2, 3, 4], [2, 3, 7, 6])
    F test of slope = 0
    F = 6.095 on 1 and 2 df, p-value 0.132
    """
    df_error = residual_df(len(y), k=2)
    return inference.f_test(ssr(x, y), sse(x, y), df=1, df_error=df_error, hypothesis="slope = 0")
