"""The James–Stein estimator (13_james_stein/1_shrinkage)."""

from collections.abc import Callable

import numpy as np

from betahat.checking import Function, Mistake
from betahat.exercises.james_stein._shares import (
    Share,
    kept,
    noisy_estimates,
    share_steps,
    wrong_shares_about_mean,
)
from betahat.numerics.arrays import Array, centre
from betahat.statistics import shrinkage, slr

# Shares of 0.657, below 0 and exactly 0, and a tie.
_EDGES = (
    ([1, 2, 3, 4, 5, 6], 2.0),
    ([1, 2, 3, 4, 5, 6], 10.0),
    ([0, 2, 4, 6], 20.0),
    ([5, -1, 5, 2, 9], 3.0),
)


def _as_share(share: Share) -> Callable[[Array, float], float | Array]:
    return lambda z, v: share(centre(z), v, len(z) - 3)


def _as_estimates(share: Share) -> Callable[[Array, float], Array]:
    return lambda z, v: z.mean() + _as_share(share)(z, v) * centre(z)


SHARE_KEPT = Function(
    "james_stein.share_kept",
    arguments="estimates, variance",
    reference=shrinkage.factor,
    steps=lambda z, v: share_steps(centre(z), v, len(z) - 3),
    inputs=noisy_estimates,
    examples=_EDGES,
    mistakes=[
        *wrong_shares_about_mean(_as_share),
        Mistake(
            "not centred",
            lambda z, v: kept((len(z) - 3) * v, z @ z),
            "This measures the spread from 0, so adding 100 to every estimate would change it.",
        ),
    ],
    hints=[
        "Compare the spread that noise accounts for with the spread that you see.",
        "$S$ is `np.sum((estimates - estimates.mean()) ** 2)`, and $n$ is `len(estimates)`.",
        "Work out `1 - (n - 3) * variance / S`. Python's `max(0, ...)` takes the positive part.",
    ],
)

SHRINK = Function(
    "james_stein.shrink",
    arguments="estimates, variance",
    reference=shrinkage.shrink,
    steps=lambda z, v: share_steps(centre(z), v, len(z) - 3),
    inputs=noisy_estimates,
    examples=_EDGES,
    mistakes=[
        *wrong_shares_about_mean(_as_estimates),
        Mistake(
            "mean not added back",
            lambda z, v: shrinkage.factor(z, v) * centre(z),
            "These are the shrunken deviations, which average 0. Deviations from what?",
        ),
        Mistake(
            "pulled towards zero",
            lambda z, v: shrinkage.factor(z, v) * z,
            "This scales the estimates themselves, and drags their mean towards 0. "
            "The share must multiply each whole deviation from the mean.",
        ),
        Mistake(
            "the fixed-target rule at zero",
            lambda z, v: shrinkage.shrink_towards(z, v, 0),
            "This is the rule for a target fixed at 0. Here the target is the grand mean.",
        ),
        Mistake(
            "mean not taken off",
            lambda z, v: z.mean() + shrinkage.factor(z, v) * z,
            "This adds a share of each whole estimate to the mean. What is the share a share of?",
        ),
        Mistake(
            "spread not centred",
            lambda z, v: z.mean() + kept((len(z) - 3) * v, z @ z) * centre(z),
            "The sum of squares in this share is measured from 0, not from the grand mean.",
        ),
        Mistake(
            "started from each estimate",
            lambda z, v: z + shrinkage.factor(z, v) * centre(z),
            "This pushes the estimates further apart. Where should each forecast start?",
        ),
        Mistake(
            "deviations reversed",
            lambda z, v: z.mean() - shrinkage.factor(z, v) * centre(z),
            "This puts each estimate on the wrong side of the mean. Check the order of a minus.",
        ),
        Mistake(
            "positive part of the estimates",
            lambda z, v: np.maximum(0, z.mean() + (1 - (len(z) - 3) * v / slr.sxx(z)) * centre(z)),
            "This cuts the results off at 0. An estimate may be negative; the share may not.",
        ),
        Mistake(
            "the share alone",
            shrinkage.factor,
            "This is the share kept. Use it to give a new value for every estimate.",
        ),
    ],
    hints=[
        "Start every estimate at the grand mean, and give back part of its deviation.",
        "`share_kept(estimates, variance)` is one number, which serves for them all.",
        "Multiply `estimates - estimates.mean()` by the share, then add the mean.",
    ],
)

EXERCISES = [SHARE_KEPT, SHRINK]
