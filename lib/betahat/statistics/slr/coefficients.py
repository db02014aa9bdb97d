"""How sure the slope and the intercept are."""

from collections.abc import Callable

import numpy as np

from betahat.data.kinds import Level, NonNegative, Values, Varying, Vector
from betahat.numerics.arrays import Array, centre, rounding_in
from betahat.statistics.inference import Alternative, TTest, t_interval, t_test
from betahat.statistics.slr.line import intercept, slope, sxx
from betahat.statistics.slr.prediction import mean_variance
from betahat.statistics.slr.variation import error_variance, sse


def slope_variance(x: Varying, variance: NonNegative) -> float:
    r"""The variance of the slope from sample to sample, given the error variance (slr-21).

    .. math:: \mathrm{Var}\, b_1 = \sigma^2 / S_{xx}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.slope_variance([1, 2, 3, 4], variance=2)
    0.4
    """
    return variance / sxx(x)


def intercept_variance(x: Varying, variance: NonNegative) -> float:
    r"""The variance of the intercept, given the error variance (slr-22).

    .. math:: \mathrm{Var}\, b_0 = \sigma^2 \left( \frac{1}{n} + \frac{\bar x^2}{S_{xx}} \right)

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.intercept_variance([1, 2, 3, 4], variance=2)
    3.0
    """
    return float(mean_variance(x, 0, variance))


def coefficient_covariance(x: Varying, variance: NonNegative) -> float:
    r"""The covariance of the intercept and the slope, given the error variance (slr-23).

    .. math:: \mathrm{Cov}(b_0, b_1) = -\sigma^2 \bar x / S_{xx}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.coefficient_covariance([1, 2, 3, 4], variance=2)
    -1.0
    """
    return -x.mean() * slope_variance(x, variance)


def response_slope_covariance(x: Varying, variance: NonNegative) -> Array:
    r"""The covariance of each response with the slope, given the error variance (slr-24).

    .. math:: \mathrm{Cov}(y_i, b_1) = \sigma^2 (x_i - \bar x) / S_{xx}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.response_slope_covariance([1, 2, 3, 4], variance=2)
    array([-0.6, -0.2,  0.2,  0.6])
    """
    return centre(x) * slope_variance(x, variance)


def slope_se(x: Varying, y: Vector) -> float:
    r"""The standard error of the slope (slr-26).

    .. math:: \mathrm{SE}(b_1) = \sqrt{s^2 / S_{xx}}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.slope_se([1, 2, 3, 4], [2, 3, 7, 6])
    0.6481
    """
    return np.sqrt(slope_variance(x, error_variance(x, y)))


def intercept_se(x: Varying, y: Vector) -> float:
    r"""The standard error of the intercept (slr-27).

    .. math:: \mathrm{SE}(b_0) = \sqrt{s^2 \sum x_i^2 / (n S_{xx})}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.intercept_se([1, 2, 3, 4], [2, 3, 7, 6])
    1.775
    """
    return np.sqrt(intercept_variance(x, error_variance(x, y)))


def slope_interval(x: Varying, y: Vector, level: Level = 0.95) -> tuple[Values, Values]:
    r"""The confidence interval for the slope (slr-29).

    .. math:: b_1 \pm t(\alpha/2; n - 2)\,\mathrm{SE}(b_1)

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.slope_interval([1, 2, 3, 4], [2, 3, 7, 6])
    (-1.188, 4.388)
    """
    return t_interval(slope(x, y), slope_se(x, y), df=len(y) - 2, level=level)


def intercept_interval(x: Varying, y: Vector, level: Level = 0.95) -> tuple[Values, Values]:
    r"""The confidence interval for the intercept (slr-29).

    .. math:: b_0 \pm t(\alpha/2; n - 2)\,\mathrm{SE}(b_0)

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.intercept_interval([1, 2, 3, 4], [2, 3, 7, 6])
    (-7.136, 8.136)
    """
    return t_interval(intercept(x, y), intercept_se(x, y), df=len(y) - 2, level=level)


def slope_test(
    x: Varying, y: Varying, *, null: float = 0, alternative: Alternative = "two-sided"
) -> TTest:
    r"""Test whether the slope equals ``null``, on two sides or one (slr-30, slr-33, slr-34).

    ``alternative`` says where the slope lies if the null hypothesis is false: ``"less"`` rejects
    for very negative t, and ``"greater"`` for very positive t.

    .. math:: t = \frac{b_1 - \beta^*}{\mathrm{SE}(b_1)} \sim t_{n - 2}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.slope_test([1, 2, 3, 4], [2, 3, 7, 6], alternative="greater")
    t test, alternative greater
    t = 2.469 on 2 df, p-value 0.0661
    """
    return _test(x, y, slope(x, y), slope_variance, null, alternative)


def intercept_test(
    x: Varying, y: Varying, *, null: float = 0, alternative: Alternative = "two-sided"
) -> TTest:
    r"""Test whether the intercept equals ``null`` (slr-30).

    .. math:: t = \frac{b_0 - \beta^*}{\mathrm{SE}(b_0)} \sim t_{n - 2}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.intercept_test([1, 2, 3, 4], [2, 3, 7, 6])
    t test, alternative two-sided
    t = 0.2817 on 2 df, p-value 0.805
    """
    return _test(x, y, intercept(x, y), intercept_variance, null, alternative)


def _test(
    x: Array,
    y: Array,
    estimate: float,
    variance_of: Callable[[Array, float], float],
    null: float,
    alternative: Alternative,
) -> TTest:
    se, noise = float(np.sqrt(variance_of(x, error_variance(x, y)))), rounding_in(y) ** 2
    if sse(x, y) <= noise:
        # On an exact line t is infinite or 0/0, and must not be a ratio of rounding errors.
        se, estimate = 0, null if (estimate - null) ** 2 <= variance_of(x, noise) else estimate
    return t_test(estimate, se, df=len(y) - 2, null=null, alternative=alternative)
