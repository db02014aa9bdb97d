"""What the theorem promises, and when (13_james_stein/1_shrinkage)."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from betahat.checking import Choice, Distractor, Function, Mistake, Number, Written
from betahat.exercises.james_stein._shares import (
    Share,
    kept,
    share_steps,
    with_target,
    wrong_shares,
)
from betahat.numerics.arrays import Array, centre
from betahat.statistics import shrinkage, slr

_AT_BATS = 45


def _towards_target(share: Share) -> Callable[[Array, float, float], Array]:
    return lambda z, v, t: t + share(z - t, v, len(z) - 2) * (z - t)


def _target_share(z: Array, variance: float, target: float) -> float:
    return kept((len(z) - 2) * variance, (z - target) @ (z - target))


def _leader(players: pd.DataFrame, variance: float) -> float:
    """The highest early average, shrunk on the arcsine scale and left there."""
    z = np.asarray(shrinkage.arcsine(players["early"].to_numpy(), _AT_BATS))
    return float(shrinkage.shrink(z, variance).max())


def _points(z: float) -> float:
    return 1000 * float(shrinkage.from_arcsine(z, _AT_BATS))


def _early_variance(players: pd.DataFrame) -> float:
    return shrinkage.proportion_variance(players["early"].to_numpy(), _AT_BATS)


UNRELATED = Choice(
    "james_stein.unrelated",
    correct="b",
    why="The proof never asks what the θ mean. Their spread sets only the size of the gain.",
    mistakes=[
        Distractor(
            "a",
            "relatedness thought necessary",
            "Which step of the proof uses a connection between the θ? "
            "Does the explorer's curve ever rise above the line?",
            trap="trap-109",
        ),
        Distractor(
            "c",
            "gain thought to depend on the count alone",
            "Hold the count at 20 and raise the spread. What happens to the saving?",
        ),
        Distractor(
            "d",
            "small gain read as none",
            "The saving is a positive constant times the average of 1/S. Can that be exactly 0?",
            trap="trap-109",
        ),
    ],
    hints=["Ask two questions: is there a gain, and how large is it?", "Both depend on E[1/S]."],
)

GUARANTEE = Choice(
    "james_stein.guarantee",
    correct="d",
    why="The promise is about the total, on average. One school, or one year, may do worse.",
    mistakes=[
        Distractor(
            "a",
            "every estimate expected to improve",
            "Move the odd one to 4 in the explorer. Is its bar below the line?",
            trap="trap-108",
        ),
        Distractor(
            "b",
            "an average read as a certainty",
            "Risk averages over repeated samples. Suppose this year's raw scores happen to be "
            "exactly right: what would shrinking do?",
        ),
        Distractor(
            "c",
            "shrinking expected to reorder",
            "Every deviation is multiplied by the same share. Can one school overtake another?",
        ),
    ],
    hints=["The definition of risk holds a sum and an expectation. Over what does each run?"],
)

SHRINK_TOWARDS = Function(
    "james_stein.shrink_towards",
    arguments="estimates, variance, target",
    reference=shrinkage.shrink_towards,
    steps=lambda z, v, target: share_steps(z - target, v, len(z) - 2),
    inputs=with_target,
    examples=(([1, 2, 2], 4.5, 0.0), ([1, 2, 4], 30.0, 3.0), ([1, 2, 4], 20.0, -2.0)),
    mistakes=[
        Mistake(
            "n − 3 towards a fixed target",
            _towards_target(lambda d, v, a: kept((a - 1) * v, d @ d)),
            "This uses n − 3, and so pays for estimating a target that was given.",
        ),
        *wrong_shares(_towards_target),
        Mistake(
            "spread about the mean",
            _towards_target(lambda d, v, a: kept(a * v, slr.sxx(d))),
            "This measures the spread about the mean, so it cannot notice a badly chosen target.",
        ),
        Mistake(
            "the share for the grand mean",
            lambda z, v, t: t + kept((len(z) - 3) * v, slr.sxx(z)) * (z - t),
            "This is the share of share_kept, which suits the grand mean. "
            "A fixed target changes both its multiplier and its sum of squares.",
        ),
        Mistake(
            "spread about zero",
            lambda z, v, t: t + kept((len(z) - 2) * v, z @ z) * (z - t),
            "The sum of squares in this share is measured from 0, not from the target.",
        ),
        Mistake(
            "summed before squaring",
            _towards_target(lambda d, v, a: kept(a * v, d.sum() ** 2)),
            "This squares the sum of the deviations, in which opposite signs can cancel. "
            "Square each one first.",
        ),
        Mistake(
            "deviations not squared",
            _towards_target(lambda d, v, a: kept(a * v, d.sum())),
            "This divides by the plain sum of the deviations, in which opposite signs can cancel.",
        ),
        Mistake(
            "target not taken off",
            lambda z, v, t: t + _target_share(z, v, t) * z,
            "This adds a share of each whole estimate to the target. What is it a share of?",
        ),
        Mistake(
            "pulled towards zero",
            lambda z, v, t: _target_share(z, v, t) * z,
            "This scales the estimates themselves. "
            "The share must multiply each whole deviation from the target.",
        ),
        Mistake(
            "started from each estimate",
            lambda z, v, t: z + _target_share(z, v, t) * (z - t),
            "This pushes the estimates away from the target. Where should each one start?",
        ),
        Mistake(
            "deviations from the mean",
            lambda z, v, t: t + _target_share(z, v, t) * centre(z),
            "The share here multiplies deviations from the mean, not from the target.",
        ),
        Mistake(
            "started from the mean",
            lambda z, v, t: z.mean() + _target_share(z, v, t) * (z - t),
            "This adds the shrunken deviations to the grand mean. From what were they measured?",
        ),
        Mistake(
            "the share alone",
            _target_share,
            "This is the share kept. Use it to give a new value for every estimate.",
        ),
        Mistake(
            "target ignored",
            lambda z, v, t: shrinkage.shrink_towards(z, v, 0),
            "This shrinks towards 0 whatever the target is.",
        ),
        Mistake(
            "the mean as the target",
            lambda z, v, t: z.mean() + kept((len(z) - 2) * v, slr.sxx(z)) * centre(z),
            "This shrinks towards the grand mean whatever the target is.",
        ),
        Mistake(
            "target not added back",
            lambda z, v, t: shrinkage.shrink_towards(z, v, t) - t,
            "These are the shrunken deviations. Deviations from what?",
        ),
    ],
    hints=[
        "Two things change from `shrink`: the centre, and the multiplier.",
        "Start with `deviations = estimates - target`. The grand mean appears nowhere.",
        "The share is `max(0, 1 - (n - 2) * variance / np.sum(deviations**2))`.",
    ],
)

THREE_LAKES = Choice(
    "james_stein.three_lakes",
    correct="a",
    why="A fixed target needs three estimates. One taken from the same data needs a fourth.",
    mistakes=[
        Distractor(
            "b",
            "three thought enough for the mean",
            "Writing the mean down and calling it a target does not fix it beforehand. "
            "Three deviations from their own mean have how many degrees of freedom?",
            trap="trap-107",
        ),
        Distractor(
            "c",
            "no shrinking taken for a gain",
            "Put n = 3 into that rule. How far does it move the estimates?",
            trap="trap-107",
        ),
        Distractor(
            "d",
            "four thought necessary for any target",
            "Four are needed towards the grand mean. What is the multiplier for a fixed target?",
        ),
    ],
    hints=["A gain needs a positive multiplier, and the one that belongs to that kind of target."],
)

ARCSINE_FORECAST = Number(
    "james_stein.arcsine_forecast",
    data="batting",
    reference=lambda players: _points(_leader(players, 1)),
    why="That is within a few points of the simpler forecast, so the shared variance did no harm.",
    mistakes=[
        Mistake(
            "not transformed",
            lambda d: 1000 * shrinkage.shrink(d["early"].to_numpy(), _early_variance(d)).max(),
            "This is the forecast from shrinking the averages themselves. Transform them first.",
        ),
        Mistake(
            "not transformed back",
            lambda players: _leader(players, 1),
            "This is still on the arcsine scale. Turn it back into a batting average.",
        ),
        Mistake(
            "the old variance",
            lambda players: _points(_leader(players, _early_variance(players))),
            "This hardly shrinks, as with the variance of a proportion. "
            "What is the variance on the new scale?",
        ),
        Mistake(
            "not in points",
            lambda players: _points(_leader(players, 1)) / 1000,
            "This is the forecast as a proportion. Give it in points.",
        ),
    ],
    hints=[
        "Transform all the averages, shrink them together, and transform back.",
        "`np.sqrt(45) * np.arcsin(2 * early - 1)` has variance 1.",
        "Take the largest shrunken value `z`, and find `1000 * (1 + np.sin(z / np.sqrt(45))) / 2`.",
    ],
)

NOTE_TO_EDITOR = Written(
    "james_stein.note_to_editor",
    hints=[
        "Lead with the forecast, and with how far such forecasts missed.",
        "The other players say nothing about his swing. What do they say about 45 at bats?",
        "For the limit, ask which kind of player shrinking treats worst.",
    ],
)

EXERCISES = [UNRELATED, GUARANTEE, SHRINK_TOWARDS, THREE_LAKES, ARCSINE_FORECAST, NOTE_TO_EDITOR]
