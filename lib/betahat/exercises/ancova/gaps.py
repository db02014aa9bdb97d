"""The gap between two lines, and its standard error (08_ancova/2_slopes)."""

import numpy as np
import pandas as pd

from betahat.checking import Function, Mistake, Number, Written
from betahat.exercises._taught import names_of
from betahat.exercises.ancova._cases import (
    BALANCED,
    TWO,
    chosen,
    lines_with,
    of_groups,
    separate_steps,
    two_groups_and_a_point,
)
from betahat.numerics.arrays import Array
from betahat.statistics import covariates, slr
from betahat.statistics.covariates.groups import Groups

_POINTS = ((*TWO, 0.0), (*TWO, 5.0), (*BALANCED, -2.0))


def _parallel_gap(g: Groups) -> float:
    return float(np.diff(g.adjusted_means)[0])


def _pairs(g: Groups) -> tuple[Array, Array]:
    """The intercept and slope of the first of two groups, and those of the second."""
    first, second = g.lines(g.slopes).to_numpy()
    return first, second


def _gap(intercepts: Array, slopes: Array, x0: float) -> float:
    return float(np.diff(intercepts + slopes * x0)[0])


def _gap_se(g: Groups, distances: Array | float, spread: Array | float) -> float:
    return float(np.sqrt(g.separate_variance * np.sum(1 / g.sizes + distances / spread)))


def _squared_distances(g: Groups, x0: float) -> Array:
    return (x0 - g.means(g.x)) ** 2


def _factors(g: Groups, x0: float) -> Array:
    return 1 / g.sizes + _squared_distances(g, x0) / g.sxx


def _arms(patients: pd.DataFrame, therapies: tuple[str, ...] = ("family",)) -> Groups:
    return chosen(patients, "before", "after", "treatment", ["control", *therapies])


GAP_AT = Function(
    "ancova.gap_at",
    arguments="x, y, group, x0",
    reference=of_groups(Groups.gap),
    steps=of_groups(
        lambda g, x0: {
            "the slopes": g.slopes,
            "the intercepts": (intercepts := lines_with(g, g.slopes)[0]),
            "the height of line 0": intercepts[0] + g.slopes[0] * x0,
            "the height of line 1": intercepts[1] + g.slopes[1] * x0,
        }
    ),
    inputs=two_groups_and_a_point,
    examples=_POINTS,
    allows=names_of(covariates.slopes_test),
    mistakes=[
        Mistake(
            "one gap for every x",
            of_groups(lambda g, x0: _parallel_gap(g)),
            "This is the gap between parallel lines. Lines with their own slopes have a "
            "different gap at each x0.",
            trap="trap-67",
        ),
        Mistake(
            "gap between the intercepts",
            of_groups(lambda g, x0: g.gap(0)),
            "This is the gap at x = 0, whatever x0 is.",
        ),
        Mistake(
            "subtracted the other way",
            of_groups(lambda g, x0: -g.gap(x0)),
            "This is group 0 minus group 1.",
        ),
        Mistake(
            "intercepts left out",
            of_groups(lambda g, x0: g.gap(x0) - g.gap(0)),
            "This is always 0 at x0 = 0, as if the lines started from the same height.",
        ),
        Mistake(
            "intercepts and slopes swapped",
            of_groups(lambda g, x0: _gap(*lines_with(g, g.slopes)[::-1], x0)),
            "This multiplies the intercepts by x0. Which array does separate_lines return first?",
        ),
        Mistake(
            "one line's pair misread",
            of_groups(lambda g, x0: _gap(*_pairs(g), x0)),
            "This reads separate_lines as a pair for each group. It gives all the intercepts, "
            "then all the slopes.",
        ),
        Mistake(
            "brackets missing",
            of_groups(lambda g, x0: g.gap(x0) + 2 * g.slopes[0] * x0),
            "This adds group 0's slope term. Remember that a - (b + c) is not a - b + c.",
        ),
        Mistake(
            "x0 on one slope only",
            of_groups(lambda g, x0: g.gap(0) + g.slopes[1] - g.slopes[0] * x0),
            "Only group 0's slope is multiplied by x0. Put brackets round the difference of the "
            "slopes.",
        ),
        Mistake(
            "slopes subtracted the other way",
            of_groups(lambda g, x0: g.gap(-x0)),
            "Your slope term has the wrong sign. Both differences are group 1 minus group 0.",
        ),
        Mistake(
            "means for intercepts",
            of_groups(lambda g, x0: _gap(g.means(g.y), g.slopes, x0)),
            "This uses each group's mean y as its intercept. At which x does its line have that "
            "height?",
        ),
    ],
    hints=[
        "Find the height of each line at `x0`.",
        "`separate_lines` gives two arrays, so `intercepts + slopes * x0` is both heights.",
        "Subtract the height in position 0 from the one in position 1.",
    ],
)

GAP_SE = Function(
    "ancova.gap_se",
    arguments="x, y, group, x0",
    reference=of_groups(Groups.gap_se),
    steps=of_groups(
        lambda g, x0: {
            **separate_steps(g),
            "the factor of s²": float(g.gap_se(x0) ** 2 / g.separate_variance),
        }
    ),
    inputs=two_groups_and_a_point,
    examples=_POINTS,
    mistakes=[
        Mistake(
            "standard errors added",
            of_groups(lambda g, x0: np.sqrt(g.separate_variance * _factors(g, x0)).sum()),
            "This adds the two lines' standard errors. What is it that adds?",
        ),
        Mistake(
            "distance terms dropped",
            of_groups(lambda g, x0: np.sqrt(g.separate_variance * np.sum(1 / g.sizes))),
            "This is the same at every x0, but a line is less sure far from its own data.",
        ),
        Mistake(
            "scatter of new rows included",
            of_groups(lambda g, x0: np.sqrt(g.separate_variance * np.sum(1 + _factors(g, x0)))),
            "This is for the difference of two new observations. The gap is between two means.",
        ),
        Mistake(
            "the variance",
            of_groups(lambda g, x0: g.gap_se(x0) ** 2),
            "This is the variance of the gap, in the units of y squared. "
            "A standard error is in those of y.",
        ),
        Mistake(
            "s² for s",
            of_groups(lambda g, x0: g.gap_se(x0) * np.sqrt(g.separate_variance)),
            "This has s² outside the square root, where s belongs.",
        ),
        Mistake(
            "root on s only",
            of_groups(lambda g, x0: g.gap_se(x0) ** 2 / np.sqrt(g.separate_variance)),
            "The sum of the two brackets needs a square root as well.",
        ),
        Mistake(
            "distance from the overall mean",
            of_groups(lambda g, x0: _gap_se(g, (x0 - g.x.mean()) ** 2, g.sxx)),
            "This measures x0 from the mean of all rows. Where is each line at its surest?",
        ),
        Mistake(
            "distance not squared",
            of_groups(lambda g, x0: _gap_se(g, x0 - g.means(g.x), g.sxx)),
            "Here a line grows surer to one side of its data. Both directions should cost the "
            "same.",
        ),
        Mistake(
            "pooled Sxx",
            of_groups(lambda g, x0: _gap_se(g, _squared_distances(g, x0), g.sxx.sum())),
            "This uses Exx, which belongs to parallel lines. Each slope here rests on one group's "
            "x.",
        ),
        Mistake(
            "overall Sxx",
            of_groups(lambda g, x0: _gap_se(g, _squared_distances(g, x0), slr.sxx(g.x))),
            "This uses the spread of x in all the rows. Each slope here rests on one group's x.",
        ),
        Mistake(
            "n for the group's size",
            of_groups(
                lambda g, x0: np.sqrt(
                    g.separate_variance * np.sum(_factors(g, x0) - 1 / g.sizes + 1 / len(g.x))
                )
            ),
            "This credits each line with all n rows. How many went into it?",
        ),
        Mistake(
            "variances subtracted",
            of_groups(lambda g, x0: np.sqrt(g.separate_variance * np.diff(_factors(g, x0))[0])),
            "The heights are subtracted, but their errors do not cancel.",
        ),
        Mistake(
            "last group only",
            of_groups(lambda g, x0: np.sqrt(g.separate_variance * _factors(g, x0)[1])),
            "This is the standard error of group 1's line alone. Both lines are uncertain.",
        ),
    ],
    hints=[
        "Work out the bracket for each group, from that group's values of x alone.",
        "For `own = x[group == i]` you need `len(own)`, `own.mean()` and its $S_{xx}$.",
        "Add the two brackets, multiply by your `separate_variance`, and take the root last.",
    ],
)

FAMILY_GAP = Number(
    "ancova.family_gap",
    data="anorexia",
    reference=lambda patients: _arms(patients).gap(88),
    why="At 75 lb the same two lines are only about 1 lb apart. No one number describes both.",
    mistakes=[
        Mistake(
            "one gap for every x",
            lambda patients: _parallel_gap(_arms(patients, ("family", "cognitive"))),
            "This is the gap between parallel lines, which the test has just put in doubt.",
            trap="trap-67",
        ),
        Mistake(
            "subtracted the other way",
            lambda patients: -_arms(patients).gap(88),
            "This is control minus family therapy.",
        ),
        Mistake(
            "gap between the intercepts",
            lambda patients: _arms(patients).gap(0),
            "This is the gap at a starting weight of zero, where there is nobody.",
        ),
        Mistake(
            "one line's height",
            lambda patients: (g := _arms(patients)).lines(g.slopes).iloc[1] @ [1, 88],
            "This is the expected final weight under family therapy. What is it to be compared "
            "with?",
        ),
        Mistake(
            "the other therapy",
            lambda patients: _arms(patients, ("cognitive",)).gap(88),
            "This is cognitive therapy minus control. Family therapy is number 2.",
        ),
    ],
    hints=[
        "`separate_lines(start, end, arm)` gives all three lines.",
        "Find their heights at 88. Control is number 0, and family therapy is number 2.",
    ],
)

ADVICE = Written(
    "ancova.advice",
    hints=[
        "Give the saving in a cold week and in a mild one, each with its interval.",
        "Think about which winter was colder, and what that does to the raw difference.",
        "How many houses were studied, and what else may change from one winter to the next?",
    ],
)

EXERCISES = [GAP_AT, GAP_SE, ADVICE, FAMILY_GAP]
