"""The exercises of 08_ancova/2_slopes: a line for each group, and the gap between two lines."""

import numpy as np
import pandas as pd

from betahat.checking import (
    READY_MADE_FITS,
    Choice,
    Distractor,
    Function,
    Mistake,
    Number,
    Written,
)
from betahat.exercises.ancova._cases import (
    BALANCED,
    EDGES,
    TWO,
    chosen,
    of_groups,
    own_sse,
    several_groups,
    two_groups_and_a_point,
)
from betahat.numerics.arrays import Array
from betahat.statistics import slr
from betahat.statistics.covariates.groups import Groups

_POINTS = ((*TWO, 0.0), (*TWO, 5.0), (*BALANCED, -2.0))


def _lines(g: Groups, slopes: Array | float) -> tuple[Array, Array]:
    intercepts, each_slope = g.lines(slopes).to_numpy().T
    return intercepts, each_slope


def _about_overall_means(g: Groups) -> Array:
    dx, dy = g.x - g.x.mean(), g.y - g.y.mean()
    return g.means(dx * dy) / g.means(dx**2)


def _one_line(g: Groups) -> tuple[Array, Array]:
    slopes = np.full(len(g.levels), slr.slope(g.x, g.y))
    return g.y.mean() - slopes * g.x.mean(), slopes


def _slopes_f(g: Groups, extra: float) -> float:
    return extra / (len(g.levels) - 1) / g.separate_variance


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


def _winters(weeks: pd.DataFrame) -> Groups:
    return chosen(weeks, "temperature", "gas", "insulation", ["after", "before"])


def _intercepts(weeks: pd.DataFrame) -> Array:
    return _lines(g := _winters(weeks), g.slopes)[0]


def _arms(patients: pd.DataFrame, therapies: tuple[str, ...] = ("family",)) -> Groups:
    return chosen(patients, "before", "after", "treatment", ["control", *therapies])


SEPARATE_LINES = Function(
    "ancova.separate_lines",
    arguments="x, y, group",
    reference=of_groups(lambda g: _lines(g, g.slopes)),
    inputs=several_groups,
    examples=EDGES,
    refuses=READY_MADE_FITS,
    mistakes=[
        Mistake(
            "parallel lines",
            of_groups(lambda g: _lines(g, g.slope)),
            "These lines share one slope. Here each group's line uses only that group's rows.",
        ),
        Mistake(
            "means for intercepts",
            of_groups(lambda g: (g.means(g.y), g.slopes)),
            "The slopes are right. The heights are at each group's mean x instead of at 0.",
        ),
        Mistake(
            "overall means in the intercepts",
            of_groups(lambda g: (g.y.mean() - g.slopes * g.x.mean(), g.slopes)),
            "These lines all pass through the overall point of means. Whose should each use?",
        ),
        Mistake(
            "overall mean x in the intercepts",
            of_groups(lambda g: (g.means(g.y) - g.slopes * g.x.mean(), g.slopes)),
            "The intercepts pair a group's own mean y with the mean x of all rows.",
        ),
        Mistake(
            "plus in the intercepts",
            of_groups(lambda g: (_lines(g, -g.slopes)[0], g.slopes)),
            "The slopes are right. To get from a group's mean x back to 0, do you add or subtract?",
        ),
        Mistake(
            "one line for everybody",
            of_groups(_one_line),
            "Every group has the line through all the rows. Pick out each group's own rows first.",
        ),
        Mistake(
            "slopes about the overall means",
            of_groups(lambda g: _lines(g, _about_overall_means(g))),
            "These slopes measure x and y from the means of all rows. Each group has its own.",
        ),
        Mistake(
            "slopes upside down",
            of_groups(lambda g: _lines(g, 1 / g.slopes)),
            "Each slope is 1 over what it should be. Which sum goes underneath?",
        ),
        Mistake(
            "a pair for each group",
            of_groups(lambda g: g.lines(g.slopes).to_numpy()),
            "The numbers are right, but paired by group. Return all the intercepts, then all the "
            "slopes.",
        ),
        Mistake(
            "last group only",
            of_groups(lambda g: tuple(g.lines(g.slopes).iloc[-1])),
            "This is the last group's line alone. Keep each line as the loop goes round.",
        ),
        Mistake(
            "first group only",
            of_groups(lambda g: tuple(g.lines(g.slopes).iloc[0])),
            "This is the first group's line alone. Is your return inside the loop?",
        ),
    ],
    hints=[
        "This is chapter 1's slope and intercept, once for each group.",
        "Loop over `np.unique(group)`, and take `x[group == i]` and `y[group == i]` first.",
        "Append to two lists, and end with `return np.array(intercepts), np.array(slopes)`.",
    ],
)

MEAN_INTERCEPT = Number(
    "ancova.mean_intercept",
    data="whiteside",
    shared=True,  # It is about reading the printed table.
    reference=lambda weeks: _intercepts(weeks).mean(),
    why="It lies midway between the two intercepts, and appears nowhere in the printed table.",
    mistakes=[
        Mistake(
            "the baseline's intercept",
            lambda weeks: _intercepts(weeks)[0],
            "This is the row called Intercept. Which winter has no row of its own in the table?",
            trap="trap-66",
        ),
        Mistake(
            "the other intercept",
            lambda weeks: _intercepts(weeks)[1],
            "This is the intercept before insulation. The two offsets from μ must cancel.",
        ),
        Mistake(
            "offset read as an intercept",
            lambda weeks: _intercepts(weeks)[1] / 2,
            "This averages two rows of the table, but the second is a difference of intercepts.",
        ),
        Mistake(
            "weighted by group size",
            lambda weeks: np.average(_intercepts(weeks), weights=_winters(weeks).sizes),
            "This counts the longer winter for more. The τ add to zero with no weights.",
        ),
    ],
    hints=[
        "First recover each winter's own intercept from the table.",
        r"They are $\mu + \tau_0$ and $\mu + \tau_1$. Add them, and use $\tau_0 + \tau_1 = 0$.",
    ],
)

SEPARATE_VARIANCE = Function(
    "ancova.separate_variance",
    arguments="x, y, group",
    reference=of_groups(lambda g: g.separate_variance),
    inputs=several_groups,
    examples=EDGES,
    mistakes=[
        Mistake(
            "divided by n − 2",
            of_groups(lambda g: g.separate_sse / (len(g.x) - 2)),
            "This pays for one line. How many were fitted?",
        ),
        Mistake(
            "df of parallel lines",
            of_groups(lambda g: g.separate_sse / g.df_error),
            "This pays for G intercepts and only one slope.",
        ),
        Mistake(
            "two groups assumed",
            of_groups(lambda g: g.separate_sse / (len(g.x) - 4)),
            "This always divides by n − 4. Count the groups in the argument.",
        ),
        Mistake(
            "the SSE",
            of_groups(lambda g: g.separate_sse),
            "This is the total of the squared residuals. A variance is per degree of freedom.",
        ),
        Mistake(
            "one group too few",
            of_groups(lambda g: g.separate_sse / (g.separate_df + 2)),
            "This pays for one line too few. The groups are numbered from 0, so there is one more "
            "of them than the largest number.",
        ),
        Mistake(
            "one df for each line",
            of_groups(lambda g: g.separate_sse / (g.df_error + 1)),
            "This divides by n − G. How many coefficients does each line have?",
        ),
        Mistake(
            "divided by n",
            of_groups(lambda g: g.separate_sse / len(g.x)),
            "This is the mean squared residual. Fitting the lines used up degrees of freedom.",
        ),
        Mistake(
            "brackets missing",
            of_groups(lambda g: g.separate_sse / len(g.x) - 2 * len(g.levels)),
            "This divides by n and subtracts afterwards. Put brackets round the degrees of "
            "freedom.",
        ),
        Mistake(
            "last group only",
            of_groups(lambda g: own_sse(g, g.slopes)[-1] / g.separate_df),
            "This uses only the last group's residuals. Does your loop add to its total or "
            "replace it?",
        ),
        Mistake(
            "first group only",
            of_groups(lambda g: own_sse(g, g.slopes)[0] / g.separate_df),
            "This uses only the first group's residuals. Is your return inside the loop?",
        ),
        Mistake(
            "SSE of parallel lines",
            of_groups(lambda g: g.sse / g.separate_df),
            "These residuals come from lines with one slope. Here each line has its own.",
        ),
    ],
    hints=[
        "Find every row's residual from its own group's line.",
        "Indexing an array of G slopes as `slopes[group]` gives each row its group's slope.",
        "The fitted values are `intercepts[group] + slopes[group] * x`. Each line uses two df.",
    ],
)

SLOPES_F = Function(
    "ancova.slopes_f",
    arguments="x, y, group",
    reference=of_groups(lambda g: g.slopes_test.statistic),
    inputs=several_groups,
    examples=EDGES,
    mistakes=[
        Mistake(
            "compared with one line",
            of_groups(lambda g: _slopes_f(g, slr.sse(g.x, g.y) - g.separate_sse)),
            "Your smaller model is a single line, so a step between parallel lines would count "
            "as a difference in slope.",
        ),
        Mistake(
            "slopes averaged equally",
            of_groups(lambda g: _slopes_f(g, g.sxx @ (g.slopes - g.slopes.mean()) ** 2)),
            "This measures the slopes from their plain average. Is that the common slope?",
        ),
        Mistake(
            "distances not weighted",
            of_groups(lambda g: _slopes_f(g, np.sum((g.slopes - g.slope) ** 2))),
            "This changes with the units of x. A tilt costs more in a group whose x is spread out.",
        ),
        Mistake(
            "drop in SSE not divided",
            of_groups(lambda g: (g.sse - g.separate_sse) / g.separate_variance),
            "This is right for two groups only. How many extra slopes bought the drop in SSE?",
        ),
        Mistake(
            "s² of parallel lines",
            of_groups(lambda g: g.slopes_test.statistic * g.separate_variance / g.sigma**2),
            "The denominator comes from the smaller model, which is the one in doubt.",
        ),
        Mistake(
            "G in the numerator",
            of_groups(lambda g: (g.sse - g.separate_sse) / len(g.levels) / g.separate_variance),
            "This counts G extra slopes, but the parallel lines already have one.",
        ),
        Mistake(
            "s² taken for the SSE",
            of_groups(lambda g: _slopes_f(g, g.sse - g.separate_variance)),
            "This subtracts s² from an SSE. Your separate_variance has already been divided by "
            "its df.",
        ),
        Mistake(
            "SSE underneath",
            of_groups(lambda g: g.slopes_test.statistic / g.separate_df),
            "The denominator here is the whole SSE of the separate lines. It should be s².",
        ),
        Mistake(
            "s² divided again",
            of_groups(lambda g: g.slopes_test.statistic * g.separate_df),
            "This is too large by a factor of n − 2G. Your s² has already been divided by that.",
        ),
        Mistake(
            "df of parallel lines",
            of_groups(lambda g: g.slopes_test.statistic * g.df_error / g.separate_df),
            "This gives the error n − G − 1 degrees of freedom. How many do separate lines leave?",
        ),
        Mistake(
            "s for s²",
            of_groups(lambda g: g.slopes_test.statistic * np.sqrt(g.separate_variance)),
            "This divides by s. The numerator is in squared units, so the denominator must be too.",
        ),
        Mistake(
            "s² squared",
            of_groups(lambda g: g.slopes_test.statistic / g.separate_variance),
            "This divides by s² twice. Your separate_variance is already a square.",
        ),
        Mistake(
            "slope that ignores groups",
            of_groups(lambda g: _slopes_f(g, g.sxx @ (g.slopes - slr.slope(g.x, g.y)) ** 2)),
            "This measures the slopes from that of one line through all the rows. Is that the "
            "common slope?",
        ),
    ],
    hints=[
        "Your earlier functions give the slopes and $s^2$. You also need each group's $S_{xx}$.",
        "With those in an array `sxx`, the common slope is `np.average(slopes, weights=sxx)`.",
        "Divide `np.sum(sxx * (slopes - common) ** 2)` by $G - 1$, and then by $s^2$.",
    ],
)

NOT_SIGNIFICANT = Choice(
    "ancova.not_significant",
    correct="d",
    why="The interval holds 0 and large differences too. Parallel lines remain an assumption.",
    mistakes=[
        Distractor(
            "a",
            "no evidence read as proof",
            "Does the interval rule out one slope being twice the other?",
            trap="trap-67",
        ),
        Distractor(
            "b",
            "p-value read as the chance of the hypothesis",
            "A p-value is worked out by supposing equal slopes. Can it also be their chance?",
        ),
        Distractor(
            "c",
            "slopes test read as the treatment test",
            "Two lines can be exactly parallel and far apart. Which did this test look at?",
        ),
    ],
    hints=["Set the ends of the interval beside the size of the slopes themselves."],
)

GAP_AT = Function(
    "ancova.gap_at",
    arguments="x, y, group, x0",
    reference=of_groups(Groups.gap),
    inputs=two_groups_and_a_point,
    examples=_POINTS,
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
            of_groups(lambda g, x0: _gap(*_lines(g, g.slopes)[::-1], x0)),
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
            "The intercepts are group 1 minus group 0, but the slope term has the opposite sign.",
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
            "This is in the units of y squared. One step remains.",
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

EXERCISES = [
    SEPARATE_LINES,
    MEAN_INTERCEPT,
    SEPARATE_VARIANCE,
    SLOPES_F,
    NOT_SIGNIFICANT,
    GAP_AT,
    GAP_SE,
    ADVICE,
    FAMILY_GAP,
]
