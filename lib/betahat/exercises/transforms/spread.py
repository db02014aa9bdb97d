"""The power that steadies the spread (05_transforms/1_powers)."""

import numpy as np

from betahat.checking import Choice, Distractor, Function, Mistake
from betahat.checking.exercise import Case
from betahat.exercises.transforms._cases import positive
from betahat.numerics.arrays import Array
from betahat.statistics import slr, transforms


def _groups(rng: np.random.Generator, n: int) -> Case:
    means = positive(rng, n)
    return means, np.round(positive(rng, n) * means ** rng.integers(0, 3), 2) + 1


def _growth(means: Array, variances: Array) -> float:
    return slr.slope(np.log(means), np.log(variances))


SPREAD_POWER = Function(
    "transforms.spread_power",
    arguments="means, variances",
    reference=lambda means, variances: transforms.stabilising_power(_growth(means, variances)),
    steps=lambda means, variances: {
        "the log means": np.log(means),
        "the log variances": np.log(variances),
        "the slope c": slr.slope(np.log(means), np.log(variances)),
    },
    inputs=_groups,
    examples=[([1, 4], [3, 12]), ([1, 2, 4], [8, 4, 2])],
    mistakes=[
        Mistake(
            "stopped at c",
            _growth,
            "This is c, which says how fast the variance grows. Which power undoes that growth?",
        ),
        Mistake(
            "c not halved",
            lambda means, variances: 1 - _growth(means, variances),
            "This is the rule for standard deviations. You were given variances.",
        ),
        Mistake(
            "brackets around 1 − c",
            lambda means, variances: (1 - _growth(means, variances)) / 2,
            "With a constant variance this gives 1/2, but such data should be left alone.",
        ),
        Mistake(
            "logs not taken",
            lambda means, variances: 1 - slr.slope(means, variances) / 2,
            "This uses the slope of the raw numbers. On which scales is a power a straight line?",
        ),
        Mistake(
            "means and variances exchanged",
            lambda means, variances: 1 - _growth(variances, means) / 2,
            "This lets the variance explain the mean. Which of them is the response here?",
        ),
        Mistake(
            "intercept taken for the slope",
            lambda means, variances: 1 - slr.intercept(np.log(means), np.log(variances)) / 2,
            "This uses the line's intercept. If you call np.polyfit, it lists the slope first.",
        ),
        Mistake(
            "half of c with the wrong sign",
            lambda means, variances: 1 + _growth(means, variances) / 2,
            "Here a faster-growing variance gets a higher power. It needs a lower one.",
        ),
        Mistake(
            "only the variances logged",
            lambda means, variances: 1 - slr.slope(means, np.log(variances)) / 2,
            "The means have stayed on their raw scale. A power is straight when both are logged.",
        ),
        Mistake(
            "only the means logged",
            lambda means, variances: 1 - slr.slope(np.log(means), variances) / 2,
            "The variances have stayed on their raw scale. A power is straight when both are "
            "logged.",
        ),
        Mistake(
            "halved twice",
            lambda means, variances: 1 - _growth(means, variances) / 4,
            "This halves the slope twice. Halve it only once: taking roots of the variances counts "
            "as a halving.",
        ),
    ],
    hints=[
        r"Take logs of both sides of $\text{variance} = \sigma^2 \mu^c$. Where does $c$ end up?",
        "`np.polyfit(x, y, 1)[0]` is the least squares slope of `y` on `x`.",
        "$c$ is the slope of `np.log(variances)` on `np.log(means)`. Return $1 - c/2$.",
    ],
)

CALL_COUNTS = Choice(
    "transforms.call_counts",
    correct="b",
    why="A mean 9 times as large has a variance 9 times as large, so c = 1 and λ = 1/2.",
    mistakes=[
        Distractor(
            "a",
            "logs whenever the spread grows",
            "The log suits a standard deviation that keeps pace with the mean. "
            "Here the mean grows ninefold. Does the standard deviation?",
            trap="trap-46",
        ),
        Distractor(
            "c",
            "too strong a power",
            "The reciprocal is λ = −1, which suits c = 4. Work out c from the two variances.",
        ),
        Distractor(
            "d",
            "slow growth taken for none",
            "Least squares assumes the same spread everywhere, and this one triples.",
        ),
    ],
    hints=[
        "Square the standard deviations first.",
        "By what factor does the mean grow? By what factor does the variance?",
        "Equal factors mean $c = 1$.",
    ],
)

EXERCISES = [SPREAD_POWER, CALL_COUNTS]
