"""James–Stein shrinkage of independent estimates that share one known variance."""

from typing import Annotated

import numpy as np
from scipy import special

from betahat.data.kinds import Count, Matrix, Positive, Rule, Values, Vector
from betahat.errors import BetahatError
from betahat.numerics.arrays import Array, centre

__all__ = [
    "arcsine",
    "factor",
    "fixed_share_risk",
    "from_arcsine",
    "proportion_variance",
    "relative_risk",
    "shrink",
    "shrink_columns",
    "shrink_towards",
]

_PROPORTIONS = Rule(
    lambda x: np.all((x >= 0) & (x <= 1)), "must lie between 0 and 1: divide counts by the trials"
)
_ENOUGH = Rule(lambda n: n >= 4, "must be at least 4 for shrinking towards the mean to gain")
_SPREAD = Rule(lambda d: np.all((d >= 0) & (d <= 1e4)), "must lie between 0 and 10,000")


def factor(estimates: Vector, variance: Positive) -> float:
    r"""The share of each deviation from the grand mean that is kept (js-02).

    .. math:: c = \max\left(0, 1 - \frac{(\text{count} - 3)\sigma^2}{\sum (z_i - \bar z)^2}\right)

    Examples
    --------
    >>> import betahat as bh
    >>> bh.shrinkage.factor([1, 2, 3, 4, 5, 6], variance=2)
    0.657
    """
    return float(_share_kept(centre(estimates), variance, lost=3, towards="their mean"))


def shrink(estimates: Vector, variance: Positive) -> Vector:
    r"""The James–Stein estimates, pulled towards the grand mean (js-03).

    .. math:: \hat\theta_i = \bar z + c\,(z_i - \bar z)

    Examples
    --------
    >>> import betahat as bh
    >>> bh.shrinkage.shrink([0, 2, 4, 6], variance=10)
    array([1.5, 2.5, 3.5, 4.5])
    """
    return shrink_columns(estimates[:, None], variance)[:, 0]


def shrink_columns(samples: Matrix, variance: Positive) -> Matrix:
    r"""Many sets of estimates at once, as in a simulation: each column is shrunk alone (js-03).

    .. math:: \hat\theta_{ij} = \bar z_j + c_j\,(z_{ij} - \bar z_j)

    Examples
    --------
    >>> import betahat as bh
    >>> bh.shrinkage.shrink_columns([[0, 1], [2, 1], [4, 3], [6, 3]], variance=10).T
    array([[1.5, 2.5, 3.5, 4.5],
           [2. , 2. , 2. , 2. ]])
    """
    deviations = centre(samples)
    deviations *= _share_kept(deviations, variance, lost=3, towards="their mean")
    deviations += samples.mean(axis=0)
    return deviations


def shrink_towards(estimates: Vector, variance: Positive, target: float) -> Vector:
    r"""The estimates pulled towards a point that was chosen before seeing them (js-04).

    .. math:: \theta_0 + \max\left(0, 1 - \frac{(\text{count} - 2)\sigma^2}
              {\sum (z_i - \theta_0)^2}\right)(z_i - \theta_0)

    Examples
    --------
    >>> import betahat as bh
    >>> bh.shrinkage.shrink_towards([1, 2, 2], variance=4.5, target=0)
    array([0.5, 1. , 1. ])
    """
    deviations = estimates - target
    return target + _share_kept(deviations, variance, lost=2, towards="a fixed point") * deviations


def fixed_share_risk(truths: Vector, variance: Positive, share: Values) -> Values:
    r"""The expected total squared error of keeping a share chosen beforehand (js-06).

    .. math:: \sigma^2 + c^2 (\text{count} - 1)\sigma^2 + (1 - c)^2 \sum (\theta_i - \bar\theta)^2

    Examples
    --------
    >>> import betahat as bh
    >>> bh.shrinkage.fixed_share_risk([0, 2, 4, 6], variance=4, share=0.5)
    12.0
    """
    noise = variance * (1 + share**2 * (len(truths) - 1))
    return noise + (1 - share) ** 2 * np.sum(centre(truths) ** 2)


def relative_risk(count: Annotated[Count, _ENOUGH], spread: Annotated[Values, _SPREAD]) -> Values:
    r"""The exact risk of `shrink` as a share of the raw estimates' risk (js-06).

    ``spread`` is Σ(θᵢ − θ̄)²/σ², the noncentrality of W = S/σ², a χ² on d = count − 1 df.

    .. math:: \frac{1 + E[W - d;\ W \le d - 2] + E[d - (d - 2)^2/W;\ W > d - 2]}{\text{count}}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.shrinkage.relative_risk(10, spread=0)
    0.227
    """
    # A noncentral χ² is a Poisson mixture of central ones, whose partial moments are known.
    d, cut, rates = count - 1, count - 3, np.ravel(spread) / 2
    largest = rates.max(initial=0)
    j = np.arange(largest + 10 * np.sqrt(largest) + 30)
    df = d + 2 * j
    below = df * special.chdtr(df + 2, cut) - d * special.chdtr(df, cut)
    above = d * special.chdtrc(df, cut) - cut**2 * special.chdtrc(df - 2, cut) / (df - 2)
    log_factorial = special.gammaln(j + 1)
    risks = [np.exp(special.xlogy(j, r) - r - log_factorial) @ (1 + below + above) for r in rates]
    return np.reshape(risks, np.shape(spread)) / count


def proportion_variance(proportions: Annotated[Vector, _PROPORTIONS], trials: Count) -> float:
    r"""The variance that proportions from the same number of trials roughly share (js-09).

    .. math:: \sigma^2 \approx \bar x (1 - \bar x) / N

    Examples
    --------
    >>> import betahat as bh
    >>> bh.shrinkage.proportion_variance([0.1, 0.2, 0.3], trials=40)
    0.0040
    """
    mean = float(proportions.mean())
    return mean * (1 - mean) / trials


def arcsine(proportions: Annotated[Values, _PROPORTIONS], trials: Count) -> Values:
    r"""Proportions on a scale where their variance is about 1 (js-09).

    .. math:: z = \sqrt{N} \arcsin(2x - 1)

    Examples
    --------
    >>> import betahat as bh
    >>> bh.shrinkage.arcsine(0.4, trials=45)
    -1.351
    """
    return np.sqrt(trials) * np.arcsin(2 * proportions - 1)


def from_arcsine(z: Values, trials: Count) -> Values:
    r"""Back from the arcsine scale to proportions, stopping at 0 and 1 (js-09).

    .. math:: x = \frac{1 + \sin(z / \sqrt{N})}{2}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.shrinkage.from_arcsine(-1.351, trials=45)
    0.400
    """
    return (1 + np.sin(np.clip(z / np.sqrt(trials), -np.pi / 2, np.pi / 2))) / 2


def _share_kept(deviations: Array, variance: float, *, lost: int, towards: str) -> Array:
    if len(deviations) <= lost:
        raise BetahatError(
            f"Too few estimates: there are {len(deviations)}, and shrinking towards {towards} "
            f"gains only with at least {lost + 1}. Add estimates, or use these as they are."
        )
    spread, noise = np.vecdot(deviations.T, deviations.T), (len(deviations) - lost) * variance
    return 1 - noise / np.maximum(spread, noise)
