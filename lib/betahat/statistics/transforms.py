"""Powers and logs of the response, the way back from them, and powers of a predictor."""

from typing import Annotated

import numpy as np

from betahat.data.kinds import (
    VARIES,
    Axes,
    Count,
    Level,
    Matrix,
    NonNegative,
    Positive,
    Rule,
    Values,
    Varying,
    Vector,
)
from betahat.numerics.arrays import Array, centre
from betahat.numerics.power_profile import PowerProfile
from betahat.statistics.inference import residual_df, t_interval
from betahat.statistics.matrices import project_onto

__all__ = [
    "back_transformed_interval",
    "best_lambda",
    "box_cox",
    "inverse_box_cox",
    "lambda_interval",
    "lognormal_mean",
    "percentage_effect",
    "polynomial_columns",
    "profile_log_likelihood",
    "smearing_mean",
    "stabilising_power",
]

_POSITIVE = Rule(
    lambda y: np.all(y > 0),
    "must be above 0 for a Box-Cox transform. Add a constant to it, or leave those rows out",
)
PositiveValues = Annotated[Values, _POSITIVE]
PositiveResponse = Annotated[Vector, _POSITIVE, VARIES]
Powers = Annotated[Array, Axes("nd")]
Degree = Annotated[Count, Rule(lambda degree: degree <= 50, "cannot be above 50")]


def stabilising_power(c: float) -> float:
    r"""The power of y that steadies a variance proportional to the mean's power c (trans-07).

    .. math:: \operatorname{Var} y = \sigma^2 \mu^c \implies \lambda = 1 - c/2

    Examples
    --------
    >>> import betahat as bh
    >>> bh.transforms.stabilising_power(1), bh.transforms.stabilising_power(2)
    (0.5, 0.0)
    """
    return 1 - c / 2


def box_cox(y: PositiveValues, lam: float) -> Values:
    r"""The Box-Cox transform, which keeps its digits next to λ = 0 (trans-08).

    .. math:: z = \frac{y^\lambda - 1}{\lambda}, \text{ or } \log y \text{ at } \lambda = 0

    Examples
    --------
    >>> import betahat as bh
    >>> bh.transforms.box_cox([1, 4, 9], 0.5).round(3).tolist()
    [0.0, 2.0, 4.0]
    """
    with np.errstate(over="ignore"):
        return np.log(y) if lam == 0 else np.expm1(lam * np.log(y)) / lam


def inverse_box_cox(z: Values, lam: float) -> Values:
    r"""The y whose Box-Cox transform is z, or NaN where there is none (trans-10).

    .. math:: y = (1 + \lambda z)^{1/\lambda} \text{ where } 1 + \lambda z > 0,
              \text{ or } e^z \text{ at } \lambda = 0

    Examples
    --------
    >>> import betahat as bh
    >>> bh.transforms.inverse_box_cox([0, 2, 4], 0.5).round(3).tolist()
    [1.0, 4.0, 9.0]
    """
    with np.errstate(over="ignore"):
        if lam == 0:
            return np.exp(z)
        return np.exp(np.log1p(np.where(lam * z > -1, lam * z, np.nan)) / lam)


def profile_log_likelihood(X: Matrix, y: PositiveResponse, lam: Values) -> Values:
    r"""How well each power λ of y suits a regression on X, ones included (trans-11).

    .. math:: \ell(\lambda) = -\frac{n}{2} \log \frac{\mathrm{SSE}(\lambda)}{n}
              + (\lambda - 1) \sum \log y_i

    Examples
    --------
    >>> import betahat as bh
    >>> X = [[1, 1], [1, 2], [1, 3], [1, 4]]
    >>> bh.transforms.profile_log_likelihood(X, [2, 3, 7, 6], 1)
    -0.0976
    """
    return np.vectorize(_profile(X, y), otypes=[float])(lam)


def best_lambda(X: Matrix, y: PositiveResponse) -> float:
    r"""The power of y that maximises the regression's profile likelihood (trans-11).

    .. math:: \hat\lambda = \arg\max_\lambda \ell(\lambda)

    Examples
    --------
    >>> import betahat as bh
    >>> cars = bh.datasets.load("cars").assign(one=1)
    >>> bh.transforms.best_lambda(cars[["one", "speed"]], cars["dist"])
    0.4306
    """
    return _profile(X, y).best


def lambda_interval(X: Matrix, y: PositiveResponse, level: Level = 0.95) -> tuple[float, float]:
    r"""The ends of the likelihood interval for the power (trans-12).

    .. math:: \{\lambda : \ell(\lambda) \ge \ell(\hat\lambda) - \chi^2_1(\text{level})/2\}

    Examples
    --------
    >>> import betahat as bh
    >>> cars = bh.datasets.load("cars").assign(one=1)
    >>> bh.transforms.lambda_interval(cars[["one", "speed"]], cars["dist"])
    (0.220, 0.670)
    """
    return _profile(X, y).interval(level)


def percentage_effect(coefficient: Values) -> Values:
    r"""The percentage change in y for a unit rise in a predictor of log y (trans-15).

    .. math:: 100\,(e^{\beta_j} - 1)

    Examples
    --------
    >>> import betahat as bh
    >>> bh.transforms.percentage_effect(-0.2718)
    -23.80
    """
    return 100 * np.expm1(coefficient)


def back_transformed_interval(
    fit: Values, se: Values, *, df: Positive, level: Level = 0.95
) -> tuple[Values, Values]:
    r"""An interval for y's median, or with a prediction's ``se`` for a new y (trans-16).

    ``fit`` and ``se`` come from a model of log y.

    .. math:: \exp\left(c^\top b \pm t(\alpha/2; n - k)\,\mathrm{SE}\right)

    Examples
    --------
    >>> import betahat as bh
    >>> bh.transforms.back_transformed_interval(0, 0.5, df=8)
    (0.3157, 3.168)
    """
    lower, upper = t_interval(fit, se, df=df, level=level)
    return np.exp(lower), np.exp(upper)


def lognormal_mean(fit: Values, variance: NonNegative) -> Values:
    r"""The mean of y from a fit of log y whose errors are normal (trans-17).

    .. math:: \exp(c^\top b + s^2/2)

    Examples
    --------
    >>> import betahat as bh
    >>> bh.transforms.lognormal_mean(0, variance=1)
    1.649
    """
    return np.exp(fit + variance / 2)


def smearing_mean(fit: Values, residuals: Vector) -> Values:
    r"""Duan's mean of y from a fit of log y, whatever the errors' shape (trans-17).

    .. math:: \exp(c^\top b) \cdot \frac{1}{n} \sum e^{r_i}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.transforms.smearing_mean(0, [-1, 1])
    1.543
    """
    return np.exp(fit) * np.mean(np.exp(residuals))


def polynomial_columns(x: Varying, degree: Degree) -> Powers:
    r"""The columns of a polynomial regression, from x centred and scaled (trans-18).

    .. math:: u, u^2, \dots, u^d, \quad u = (x - \bar x)/s_x

    Examples
    --------
    >>> import betahat as bh
    >>> bh.transforms.polynomial_columns([2001, 2002, 2003], 2).tolist()
    [[-1.0, 1.0], [0.0, 0.0], [1.0, 1.0]]
    """
    u = centre(x)
    return np.vander(u / u.std(ddof=1), degree + 1, increasing=True)[:, 1:]


def _profile(X: Matrix, y: Vector) -> PowerProfile:
    residual_df(len(y), k=X.shape[1])
    return PowerProfile(project_onto(X), y)
