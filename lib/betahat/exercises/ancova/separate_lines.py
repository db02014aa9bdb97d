"""A line for each group, and the scatter about them (08_ancova/2_slopes)."""

import numpy as np
import pandas as pd

from betahat.checking import READY_MADE_FITS, Function, Mistake, Number
from betahat.exercises._taught import names_of
from betahat.exercises.ancova._cases import (
    EDGES,
    chosen,
    lines_with,
    of_groups,
    own_sse,
    separate_steps,
    several_groups,
    within_steps,
)
from betahat.numerics.arrays import Array
from betahat.statistics import covariates, slr
from betahat.statistics.covariates.groups import Groups


def _about_overall_means(g: Groups) -> Array:
    dx, dy = g.x - g.x.mean(), g.y - g.y.mean()
    return g.means(dx * dy) / g.means(dx**2)


def _one_line(g: Groups) -> tuple[Array, Array]:
    slopes = np.full(len(g.levels), slr.slope(g.x, g.y))
    return g.y.mean() - slopes * g.x.mean(), slopes


def _winters(weeks: pd.DataFrame) -> Groups:
    return chosen(weeks, "temperature", "gas", "insulation", ["after", "before"])


def _intercepts(weeks: pd.DataFrame) -> Array:
    return lines_with(g := _winters(weeks), g.slopes)[0]


SEPARATE_LINES = Function(
    "ancova.separate_lines",
    arguments="x, y, group",
    reference=of_groups(lambda g: lines_with(g, g.slopes)),
    steps=of_groups(lambda g: dict(list(within_steps(g).items())[:3])),
    inputs=several_groups,
    examples=EDGES,
    refuses=READY_MADE_FITS,
    allows=names_of(covariates.treatment_test),
    mistakes=[
        Mistake(
            "parallel lines",
            of_groups(lambda g: lines_with(g, g.slope)),
            "These lines share one slope. Here each group's line uses only that group's rows.",
        ),
        Mistake(
            "means for intercepts",
            of_groups(lambda g: (g.means(g.y), g.slopes)),
            "Your intercepts are the heights at each group's mean x instead of at 0.",
        ),
        Mistake(
            "overall means in the intercepts",
            of_groups(lambda g: (g.y.mean() - g.slopes * g.x.mean(), g.slopes)),
            "These lines all pass through the overall point of means. Whose should each use?",
        ),
        Mistake(
            "overall mean x in the intercepts",
            of_groups(lambda g: (g.means(g.y) - g.slopes * g.x.mean(), g.slopes)),
            "Your intercepts pair a group's own mean y with the mean x of all rows.",
        ),
        Mistake(
            "plus in the intercepts",
            of_groups(lambda g: (lines_with(g, -g.slopes)[0], g.slopes)),
            "Your intercepts have the slope's part with the wrong sign. "
            "To get from a group's mean x back to 0, do you add or subtract?",
        ),
        Mistake(
            "one line for everybody",
            of_groups(_one_line),
            "Every group has the line through all the rows. "
            "Each line should use only its own group's rows.",
        ),
        Mistake(
            "slopes about the overall means",
            of_groups(lambda g: lines_with(g, _about_overall_means(g))),
            "These slopes measure x and y from the means of all rows. Each group has its own.",
        ),
        Mistake(
            "slopes upside down",
            of_groups(lambda g: lines_with(g, 1 / g.slopes)),
            "Each slope is 1 over what it should be. Which sum goes underneath?",
        ),
        Mistake(
            "a pair for each group",
            of_groups(lambda g: g.lines(g.slopes).to_numpy()),
            "These are paired by group. Return all the intercepts, then all the slopes.",
        ),
        Mistake(
            "last group only",
            of_groups(lambda g: tuple(g.lines(g.slopes).iloc[-1])),
            "This is the last group's line alone. The result needs a line for every group.",
        ),
        Mistake(
            "first group only",
            of_groups(lambda g: tuple(g.lines(g.slopes).iloc[0])),
            "This is the first group's line alone. The result needs a line for every group.",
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
    steps=of_groups(separate_steps),
    inputs=several_groups,
    examples=EDGES,
    allows=names_of(covariates.separate_slopes),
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
            "This uses only the last group's residuals. The SSE runs over all the groups.",
        ),
        Mistake(
            "first group only",
            of_groups(lambda g: own_sse(g, g.slopes)[0] / g.separate_df),
            "This uses only the first group's residuals. The SSE runs over all the groups.",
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

EXERCISES = [SEPARATE_LINES, MEAN_INTERCEPT, SEPARATE_VARIANCE]
