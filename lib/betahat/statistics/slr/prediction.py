"""How sure the line is at a new x, for the mean response and for one new row."""

import numpy as np

from betahat.data.kinds import Level, NonNegative, Values, Varying, Vector
from betahat.statistics.inference import t_interval
from betahat.statistics.slr.line import from_mean, mean_response, sxx
from betahat.statistics.slr.variation import error_variance


def mean_variance(x: Varying, x_new: Values, variance: NonNegative) -> Values:
    r"""The variance of the fitted line's height at ``x_new``, given the error variance (slr-37).

    .. math:: \mathrm{Var}\,\hat\mu
              = \sigma^2 \left( \frac{1}{n} + \frac{(x_0 - \bar x)^2}{S_{xx}} \right)

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.mean_variance([1, 2, 3, 4], x_new=3, variance=2)
    0.6
    """
    return variance * (1 / len(x) + from_mean(x, x_new) ** 2 / sxx(x))


def mean_se(x: Varying, y: Vector, x_new: Values) -> Values:
    r"""The standard error of the estimated mean response at ``x_new`` (slr-37).

    .. math:: \mathrm{SE}(\hat\mu) = s \sqrt{\frac{1}{n} + \frac{(x_0 - \bar x)^2}{S_{xx}}}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.mean_se([1, 2, 3, 4], [2, 3, 7, 6], x_new=3)
    0.7937
    """
    return np.sqrt(mean_variance(x, x_new, error_variance(x, y)))


def mean_interval(
    x: Varying, y: Vector, x_new: Values, level: Level = 0.95
) -> tuple[Values, Values]:
    r"""The confidence interval for the mean response at ``x_new`` (slr-38).

    .. math:: \hat\mu \pm t(\alpha/2; n - 2)\,\mathrm{SE}(\hat\mu)

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.mean_interval([1, 2, 3, 4], [2, 3, 7, 6], x_new=3)
    (1.885, 8.715)
    """
    se = mean_se(x, y, x_new)
    return t_interval(mean_response(x, y, x_new), se, df=len(y) - 2, level=level)


def prediction_variance(x: Varying, x_new: Values, variance: NonNegative) -> Values:
    r"""The variance of the error in predicting a new y at ``x_new`` (slr-39).

    .. math:: \mathrm{Var}(y_0 - \hat y_0)
              = \sigma^2 \left( 1 + \frac{1}{n} + \frac{(x_0 - \bar x)^2}{S_{xx}} \right)

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.prediction_variance([1, 2, 3, 4], x_new=3, variance=2)
    2.6
    """
    return variance + mean_variance(x, x_new, variance)


def prediction_se(x: Varying, y: Vector, x_new: Values) -> Values:
    r"""The standard error of a prediction of a new y at ``x_new`` (slr-39).

    .. math:: \mathrm{SE}_{\mathrm{pred}}
              = s \sqrt{1 + \frac{1}{n} + \frac{(x_0 - \bar x)^2}{S_{xx}}}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.prediction_se([1, 2, 3, 4], [2, 3, 7, 6], x_new=3)
    1.652
    """
    return np.sqrt(prediction_variance(x, x_new, error_variance(x, y)))


def prediction_interval(
    x: Varying, y: Vector, x_new: Values, level: Level = 0.95
) -> tuple[Values, Values]:
    r"""The interval for one new y at ``x_new`` (slr-40).

    .. math:: \hat y_0 \pm t(\alpha/2; n - 2)\,\mathrm{SE}_{\mathrm{pred}}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.slr.prediction_interval([1, 2, 3, 4], [2, 3, 7, 6], x_new=3)
    (-1.809, 12.41)
    """
    se = prediction_se(x, y, x_new)
    return t_interval(mean_response(x, y, x_new), se, df=len(y) - 2, level=level)
