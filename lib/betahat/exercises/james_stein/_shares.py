"""Inputs and wrong shares, common to the exercises that shrink."""

from collections.abc import Callable
from typing import Any, SupportsFloat

import numpy as np

from betahat.checking import Mistake
from betahat.exercises import _samples
from betahat.numerics.arrays import Array, centre

# A share from d, the deviations; v, the variance; and a, the right multiplier (n − 3 or n − 2).
Share = Callable[[Array, float, int], float | Array]


def _variance(rng: np.random.Generator, deviations: Array, lost: int) -> float:
    """A round variance. About one in four is large enough for the positive part to act."""
    removed = rng.choice([0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 1.2, 3])
    return float(f"{removed * (deviations @ deviations) / (len(deviations) - lost):.2g}")


def noisy_estimates(rng: np.random.Generator, n: int) -> tuple[Array, float]:
    """Four or more estimates that differ, and their variance."""
    z = _samples.numbers(rng, max(n, 4))
    return z, _variance(rng, centre(z), 3)


def with_target(rng: np.random.Generator, n: int) -> tuple[Array, float, float]:
    """Three or more estimates, their variance, and a target near them."""
    z = _samples.numbers(rng, n)
    target = float(rng.choice(z))
    return z, _variance(rng, z - target, 2), target


def kept(noise: SupportsFloat, spread: SupportsFloat) -> float:
    """The positive part of 1 − noise/spread, for building wrong answers."""
    return max(0.0, 1 - np.divide(float(noise), float(spread)))


_WRONG_SHARES: list[tuple[str, Share, str]] = [
    (
        "multiplied by n",
        lambda d, v, a: kept(len(d) * v, d @ d),
        "This multiplies the variance by the full count of estimates, and shrinks too hard.",
    ),
    (
        "multiplied by n − 1",
        lambda d, v, a: kept((len(d) - 1) * v, d @ d),
        "This uses n − 1, which ignores that S is itself noisy. What did averaging 1/S cost?",
    ),
    (
        "count left out",
        lambda d, v, a: kept(v, d @ d),
        "This sets the noise of one estimate against the spread of them all.",
    ),
    (
        "variance left out",
        lambda d, v, a: kept(a, d @ d),
        "This is right only when the variance is 1. Noisier estimates must be shrunk more.",
    ),
    (
        "variance squared",
        lambda d, v, a: kept(a * v**2, d @ d),
        "This squares the variance. The argument is σ² already.",
    ),
    (
        "root of the variance",
        lambda d, v, a: kept(a * np.sqrt(v), d @ d),
        "This uses σ. The sum underneath is in squared units, and the top must match it.",
    ),
    (
        "mean square for the sum",
        lambda d, v, a: kept(a * v, np.mean(d**2)),
        "This averages the squared deviations, as np.var does. The formula needs their total.",
    ),
    (
        "sum divided by n − 1",
        lambda d, v, a: kept(a * v, d @ d / (len(d) - 1)),
        "This divides the squared deviations by n − 1, as a sample variance does. "
        "The formula needs their total.",
    ),
    (
        "the share removed",
        lambda d, v, a: 1 - kept(a * v, d @ d),
        "This has the share removed in place of the share kept. With no noise, all is kept.",
    ),
    (
        "absolute value for the positive part",
        lambda d, v, a: abs(1 - a * v / (d @ d)),
        "This turns a negative share into a positive one. "
        "If noise explains all of the spread, how much of it should be kept?",
    ),
    (
        "brackets missing",
        lambda d, v, a: kept(len(d) - (len(d) - a) * v, d @ d),
        "Python multiplies before it subtracts. The whole multiplier needs brackets round it.",
    ),
    (
        "a share of 0, from wrong brackets",
        lambda d, v, a: max(0, float((1 - a * v) / (d @ d))),
        "This share is 0 for any variance of 1 or more, however wide the spread. Check your "
        "brackets against the formula, round the multiplier and round the fraction.",
    ),
    (
        "not taken from 1",
        lambda d, v, a: a * v / (d @ d),
        "This share grows with the noise. Should noisier estimates keep more, or less?",
    ),
    (
        "fraction upside down",
        lambda d, v, a: kept(d @ d, a * v),
        "This sets the spread over the noise. A wide spread should make you keep more.",
    ),
    (
        "min for max",
        lambda d, v, a: min(0, float(1 - a * v / (d @ d))),
        "This share is never above 0. The positive part keeps the larger of the two numbers.",
    ),
    (
        "squares not summed",
        lambda d, v, a: np.maximum(0, 1 - a * v / d**2),
        "This gives each estimate its own share, from its own deviation. "
        "One total serves for them all.",
    ),
    (
        "root of the sum of squares",
        lambda d, v, a: kept(a * v, np.sqrt(d @ d)),
        "This divides by the length of the deviations, as np.linalg.norm gives it. "
        "The top is in squared units, and the bottom must match it.",
    ),
    (
        "always 18 estimates",
        lambda d, v, a: kept((a + 18 - len(d)) * v, d @ d),
        "This is right for 18 estimates only. Count those that you are given.",
    ),
]


def wrong_shares(using: Callable[[Share], Callable[..., Any]]) -> list[Mistake]:
    """The slips in a share, each made into a whole answer by ``using``."""
    uncut = Mistake(
        "no positive part",
        using(lambda d, v, a: 1 - a * v / (d @ d)),
        "This lets the share go below 0 when the noise is large, which puts the estimates "
        "in reverse order. What is the least that can sensibly be kept?",
        trap="trap-106",
    )
    return [uncut, *(Mistake(name, using(share), nudge) for name, share, nudge in _WRONG_SHARES)]


def wrong_shares_about_mean(using: Callable[[Share], Callable[..., Any]]) -> list[Mistake]:
    """Those slips, and the multiplier that belongs to a fixed target."""
    fixed = Mistake(
        "n − 2 towards the mean",
        using(lambda d, v, a: kept((a + 1) * v, d @ d)),
        "This uses n − 2, which suits a target fixed beforehand. "
        "What does it cost to estimate the target from the same data?",
        trap="trap-105",
    )
    nothing = Mistake(
        "nothing kept",
        using(lambda d, v, a: 0.0),
        "This share is 0 whatever the data. One cause is adding the deviations before "
        "squaring them: their sum is always 0.",
    )
    return [fixed, nothing, *wrong_shares(using)]


def share_steps(deviations: Array, variance: float, multiplier: int) -> dict[str, Any]:
    spread = deviations @ deviations
    return {
        "the deviations": deviations,
        "the sum of squares": spread,
        "the multiplier": multiplier,
        "the share removed": multiplier * variance / spread,
        "the share kept": kept(multiplier * variance, spread),
    }
