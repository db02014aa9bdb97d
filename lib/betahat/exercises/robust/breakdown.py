"""The exercises of 11_robust/2_breakdown: medians, leverage and the limits of robust fits."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from betahat.checking import READY_MADE_FITS, Choice, Distractor, Function, Mistake, Number, Written
from betahat.exercises.robust import _cases
from betahat.numerics.arrays import Array
from betahat.numerics.least_median import middle_size
from betahat.statistics import robustness
from betahat.statistics.models.robustness.lad import lad
from betahat.statistics.models.robustness.lms import lms
from betahat.statistics.models.robustness.robust import robust
from betahat.statistics.robustness import lines

_FOOD, _LIGHT = "food ~ income", "log_light ~ log_temperature"


def _at_2000(fit: Any) -> float:
    return float(fit.estimates @ [1, 2000])


def _slope_from_lms(stars: pd.DataFrame, loss: str) -> float:
    return float(robust(_LIGHT, stars, loss=loss, start=lms(_LIGHT, stars)).estimates[1])


def _search(score: Callable[[Array], Array]) -> Callable[[Array, Array], Array]:
    """The search through pairs of points, with another score of the absolute residuals."""

    def best(x: Array, y: Array) -> Array:
        candidates, sizes = lines.pair_lines(x, y)
        return np.asarray(candidates[score(sizes).argmin()])

    return best


def _last_pair(x: Array, y: Array) -> Array:
    rows = [np.flatnonzero(x != x[-1])[-1], -1]
    return lines.lms_line(x[rows], y[rows])


def _neighbours_only(x: Array, y: Array) -> Array:
    rows = np.flatnonzero(np.diff(x))
    tried = [lines.lms_line(x[i : i + 2], y[i : i + 2]) for i in rows]
    return min(tried, key=lambda b: robustness.median_square(y - b[0] - b[1] * x))


def _small_sizes_weigh(weight: float) -> Callable[[Array], Array]:
    return lambda u: np.where(np.abs(u) < 1e-8, weight, robustness.l1.weight(u))


L1_WEIGHTS = Function(
    "robust.l1_weights",
    arguments="u",
    reference=robustness.l1.weight,
    inputs=lambda rng, n: _cases.scaled(rng, n)[:1],
    examples=[([-4, 0, 0.5],), ([5e-9, -5e-9, 2e-8, -1e-6],)],
    mistakes=[
        Mistake(
            "no floor",
            lambda u: 1 / np.abs(u),
            "This is infinite for a point on the line, and this fit always ends up passing "
            "through some.",
            trap="trap-98",
        ),
        Mistake(
            "floor before the size",
            lambda u: 1 / np.maximum(u, 1e-8),
            "This treats every negative residual as if it were 0. Drop the sign first.",
        ),
        Mistake(
            "floor added",
            lambda u: 1 / (np.abs(u) + 1e-8),
            "This adds the floor to every size. That avoids the division by 0, but sizes above "
            "the floor should stay as they are.",
        ),
        Mistake(
            "only exact zeros floored",
            lambda u: 1 / np.where(u == 0, 1e-8, np.abs(u)),
            "This rescues an exact 0, but rounding leaves tiny residuals too. They need the same "
            "floor.",
        ),
        Mistake(
            "floor used as the weight",
            _small_sizes_weigh(1e-8),
            "This gives the floor itself as the weight of a tiny residual. The floor replaces "
            "the size, and the weight follows from that.",
        ),
        Mistake(
            "no weight at 0",
            _small_sizes_weigh(0),
            "This throws out a point that lies on the line. Its neighbours get the most weight.",
        ),
        Mistake(
            "negative weights",
            lambda u: 1 / np.where(np.abs(u) < 1e-8, 1e-8, u),
            "This gives a negative weight to a point below the line. Its pull is negative, but "
            "so is its u.",
        ),
        Mistake(
            "ceiling for floor",
            lambda u: 1 / np.minimum(np.abs(u), 1e-8),
            "This keeps the smaller of the size and the floor. A floor stops a value from going "
            "lower.",
        ),
        Mistake(
            "no reciprocal",
            lambda u: np.maximum(np.abs(u), 1e-8),
            "This is the floored size, so wild rows count most. One step is missing.",
        ),
        Mistake(
            "the pull", np.sign, "This is the pull ψ(u). The weight is the pull per unit of u."
        ),
    ],
    hints=[
        "Divide the sign of u by u. What is left, for u = 2 and for u = −2?",
        "The weight is $1/|u|$, and the floor goes on the denominator.",
        "`np.maximum(np.abs(u), 1e-8)` compares entry by entry.",
    ],
)

MEDIAN_FOOD = Number(
    "robust.median_food",
    data="engel",
    reference=lambda homes: _at_2000(lad(_FOOD, homes)),
    why="Least squares says 1,118: a few rich households that spend little hold its line down.",
    mistakes=[
        Mistake(
            "least squares",
            lambda homes: _at_2000(robust(_FOOD, homes, loss="l2")),
            "This is the least squares line, which estimates the mean.",
        ),
        Mistake(
            "Huber's fit",
            lambda homes: _at_2000(robust(_FOOD, homes)),
            "This is Huber's fit, which lies between a mean and a median.",
        ),
        Mistake(
            "least median of squares",
            lambda homes: _at_2000(lms(_FOOD, homes)),
            "Least median of squares has the word in its name, but it does not fit the median of "
            "y.",
        ),
        Mistake(
            "intercept left out",
            lambda homes: 2000 * lad(_FOOD, homes).estimates[1],
            "You have the right slope, but the line does not pass through the origin.",
        ),
        Mistake(
            "income ignored",
            lambda homes: homes["food"].median(),
            "This is the median of all the households, most of them far poorer.",
        ),
    ],
    hints=[
        "Which loss is smallest at a median?",
        'Fit `bh.lad("food ~ income", engel)`, and find the height of its line at 2000.',
    ],
)

MEDIAN_SQUARE = Function(
    "robust.median_square",
    arguments="r",
    reference=robustness.median_square,
    inputs=_cases.residuals,
    examples=[([3, -40, 1, -2],), ([5, -2],), ([2, -2, 0, 7, 2],)],
    mistakes=[
        Mistake(
            "two middle squares averaged",
            lambda r: np.median(r**2),
            "For even n this averages the middle two, as np.median does. The criterion takes "
            "just one of them.",
            trap="trap-99",
        ),
        Mistake(
            "upper middle square",
            lambda r: np.sort(r**2)[len(r) // 2],
            "For even n this takes the higher of the middle two. Work out h for n = 4.",
        ),
        Mistake(
            "counted from 1",
            lambda r: np.sort(r**2)[(len(r) + 1) // 2],
            "This is one place too far along. Python keeps the smallest at position 0.",
        ),
        Mistake(
            "too low for odd n",
            lambda r: np.sort(r**2)[len(r) // 2 - 1],
            "For odd n this is one short of the middle. Work out h for n = 5.",
        ),
        Mistake(
            "sorted before squaring",
            lambda r: middle_size(r) ** 2,
            "This sorts the residuals with their signs, so a large negative one counts as small.",
        ),
        Mistake(
            "not sorted",
            lambda r: r[(len(r) - 1) // 2] ** 2,
            "This takes the middle row, not the middle size.",
        ),
        Mistake(
            "not squared",
            lambda r: middle_size(np.abs(r)),
            "This is the size of the right residual. The criterion is its square.",
        ),
    ],
    hints=[
        "Square, sort, and pick one entry.",
        "`h = (len(r) + 1) // 2` counts from 1, and Python counts from 0.",
        "You want position `h - 1` of `np.sort(r**2)`.",
    ],
)

LMS_LINE = Function(
    "robust.lms_line",
    arguments="x, y",
    reference=lambda x, y: tuple(lines.lms_line(x, y)),
    inputs=_cases.one_best_pair,
    examples=[
        ([0, 4, 1, 2, 3], [1, 9, 3.5, 30, -20]),
        ([2, 3, 1, 0, 4], [30, -20, 3.5, 1, 9]),
        ([1, 4, 2, 0, 3], [4, 1, 3.5, 30, -20]),
    ],
    refuses=READY_MADE_FITS,
    mistakes=[
        Mistake(
            "two middle squares averaged",
            _search(lambda sizes: np.median(sizes**2, axis=1)),
            "This scores a line with np.median, which differs from your median_square for even n.",
            trap="trap-99",
        ),
        Mistake(
            "scored by the sum of squares",
            _search(lambda sizes: (sizes**2).sum(axis=1)),
            "This scores a line by all its squares, so the outliers still have their say.",
        ),
        Mistake(
            "scored by absolute deviations",
            lines.lad_line,
            "This finds the line of least absolute deviations. Which criterion ignores the worst "
            "half?",
        ),
        Mistake(
            "the worst line kept",
            _search(lambda sizes: -middle_size(sizes)),
            "This keeps the largest score. Which way does your comparison point?",
        ),
        Mistake(
            "the last pair kept",
            _last_pair,
            "This is the last line tried. When a line wins, do you record its score as well?",
        ),
        Mistake(
            "only neighbours paired",
            _neighbours_only,
            "This pairs each point with the next one alone. Every pair has to be tried.",
        ),
        Mistake(
            "the best score returned",
            lambda x, y: robustness.median_square(y - np.polyval(lines.lms_line(x, y)[::-1], x)),
            "This is the score of the right line. Return the line itself.",
        ),
        Mistake(
            "slope first",
            lambda x, y: lines.lms_line(x, y)[::-1],
            "This is the right line. Return its intercept first.",
        ),
    ],
    hints=[
        "Loop over `i`, and over `j` after it. Keep the best score so far, and the line that "
        "made it.",
        "The line through two points has slope `(y[j] - y[i]) / (x[j] - x[i])`. Choose the "
        "intercept so that it passes through point `i`.",
        "Start with `best = np.inf`. Whenever `median_square(y - b0 - b1 * x)` is lower, replace "
        "both `best` and the saved line.",
    ],
)

TUKEY_WEIGHTS = Function(
    "robust.tukey_weights",
    arguments="u, c",
    reference=robustness.tukey.weight,
    inputs=_cases.scaled,
    examples=[([-4, -2, -1, 0, 2, 4], 2.0), ([4.6, -4.685, 4.8, 1000], 4.685)],
    mistakes=[
        Mistake(
            "no cut-off",
            lambda u, c: (1 - (u / c) ** 2) ** 2,
            "Beyond c this climbs again, and the wildest rows get the most weight. Cut off "
            "before the last squaring.",
        ),
        Mistake(
            "only one tail",
            lambda u, c: (1 - (u / c) ** 2) ** 2 * (u <= c),
            "This rejects points far above the line, but not those far below.",
        ),
        Mistake(
            "outer square missing",
            lambda u, c: np.sqrt(robustness.tukey.weight(u, c)),
            "This is the root of the weight. The biweight squares twice.",
        ),
        Mistake(
            "inner square missing",
            lambda u, c: np.maximum(1 - np.abs(u) / c, 0) ** 2,
            "This falls away too fast near 0. The biweight squares twice.",
        ),
        Mistake(
            "squared term by term",
            lambda u, c: np.maximum(1 - (u / c) ** 4, 0),
            "The outer square reaches only u/c here. It belongs to the whole difference.",
        ),
        Mistake(
            "inner square missing, sign kept",
            lambda u, c: (1 - u / c) ** 2 * (np.abs(u) <= c),
            "This treats u and −u differently, because u/c is not squared.",
        ),
        Mistake(
            "0 divided by 0",
            lambda u, c: robustness.tukey.psi(u, c) / u,
            "This is right except at u = 0, where ψ(u)/u is 0/0. Cancel the u on paper first.",
        ),
        Mistake(
            "c not squared",
            lambda u, c: (1 - u**2 / c) ** 2 * (np.abs(u) <= c),
            "This squares u but not c, so it does not reach 0 at u = c.",
        ),
        Mistake(
            "the pull",
            robustness.tukey.psi,
            "This is the pull ψ(u). The weight is the pull per unit of u.",
        ),
        Mistake(
            "c ignored",
            lambda u, c: robustness.tukey.weight(u),
            "This uses 4.685 whatever is passed. Use the argument c.",
        ),
    ],
    hints=[
        "Divide the pull by u. The result should be 1 at u = 0, and 0 from ±c outwards.",
        "Inside the cut-off the weight is $(1 - (u/c)^2)^2$.",
        "`np.where(np.abs(u) <= c, ..., 0)` chooses between the two pieces.",
    ],
)

STAR_SLOPE = Number(
    "robust.star_slope",
    data="stars",
    reference=lambda stars: _slope_from_lms(stars, "tukey"),
    why="The giants end with no weight, and all the other stars help to set the slope.",
    mistakes=[
        Mistake(
            "started from least squares",
            lambda stars: robust(_LIGHT, stars, loss="tukey").estimates[1],
            "This is the valley nearest to least squares, where the giants look ordinary. "
            "Tukey's loss has more than one.",
            trap="trap-97",
        ),
        Mistake(
            "Huber's loss",
            lambda stars: _slope_from_lms(stars, "huber"),
            "This is Huber's fit. From any start the giants keep some pull, and their leverage "
            "does the rest.",
            trap="trap-91",
        ),
        Mistake(
            "the start itself",
            lambda stars: lms(_LIGHT, stars).estimates[1],
            "This is the least median of squares line. Reweight from there.",
        ),
    ],
    hints=[
        "`bh.robust` takes both `loss=` and `start=`.",
        "Pass the result of `bh.lms` as the start. The slope is the second coefficient.",
    ],
)

WORTH_TRYING = Choice(
    "robust.worth_trying",
    correct="d",
    why="Occasional wild responses at ordinary values of x are just what a bounded pull is for.",
    mistakes=[
        Distractor(
            "a",
            "robustness as a cure for dependence",
            "Errors that run in streaks need not be large, so the weights never notice them.",
            trap="trap-88",
        ),
        Distractor(
            "b",
            "robustness as a cure for collinearity",
            "The information to separate the two predictors is missing, and no weighting of rows "
            "supplies it.",
            trap="trap-89",
        ),
        Distractor(
            "c",
            "robustness as a cure for unequal variance",
            "Huber's usual standard errors assume one error distribution for all rows. Look at "
            "their coverage in the simulation.",
            trap="trap-90",
        ),
        Distractor(
            "e",
            "a bounded pull as a cure for leverage",
            "This error is in x. Huber's loss caps the residual's part of the pull, but not the "
            "lever's.",
            trap="trap-91",
        ),
    ],
    hints=["Match each case to a row of the simulation, or to the giant stars."],
)

STAR_REPORT = Written(
    "robust.star_report",
    hints=[
        "Say which stars your slope describes before you give it.",
        "Why do least squares and Huber's fit agree? Is a star with no weight a wrong measurement?",
    ],
)

EXERCISES = [
    L1_WEIGHTS,
    MEDIAN_FOOD,
    MEDIAN_SQUARE,
    LMS_LINE,
    TUKEY_WEIGHTS,
    STAR_SLOPE,
    WORTH_TRYING,
    STAR_REPORT,
]
