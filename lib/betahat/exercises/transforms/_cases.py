"""What chapter 05's exercises share: chiefly inputs with a positive response."""

import numpy as np

from betahat.checking.exercise import STATISTICS_PACKAGES
from betahat.exercises import _samples
from betahat.numerics.arrays import Array
from betahat.statistics import mlr

READY_MADE = (*STATISTICS_PACKAGES, "scipy.*boxcox*")
EDGE_POWERS = (0.0, 0.01, -0.01, 1.0, -1.0)
SIDES = np.array([-1, 1])


def positive(rng: np.random.Generator, n: int) -> Array:
    """Values above 0, on both sides of 1, and moderate enough for any power from -2 to 2."""
    if n <= _samples.READABLE:
        return rng.choice([0.5, 2.0, 3.0, 4.0, 5.0, 7.0, 9.0, 16.0], size=n, replace=False)
    return np.exp(rng.uniform(-2, 2, n) + rng.uniform(0, 2)).round(3)


def power(rng: np.random.Generator) -> float:
    """A power on the usual ladder."""
    return float(rng.choice([-2, -1, -0.5, -0.25, 0, 0.3, 0.5, 1, 2]))


def regression(rng: np.random.Generator, n: int) -> tuple[Array, Array]:
    """A design with its column of ones, and a positive response that no power fits exactly."""
    n = max(n, 4)
    if n <= _samples.READABLE:
        # With two responses at one x, some residual is left on every scale.
        x = _samples.numbers(rng, n - 1)
        return mlr.design_matrix(np.append(x, x[-1])), positive(rng, n)
    predictors = np.round(rng.normal(rng.uniform(-2, 2), 2, (n, rng.integers(1, 4))), 2)
    return mlr.design_matrix(predictors), positive(rng, n)
