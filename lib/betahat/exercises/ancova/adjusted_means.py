"""The common slope, and the means that it adjusts (08_ancova/1_parallel)."""

import numpy as np
import pandas as pd

from betahat.checking import READY_MADE_FITS, Function, Mistake, Number
from betahat.exercises._taught import names_of
from betahat.exercises.ancova._cases import (
    EDGES,
    chosen,
    of_groups,
    offsets,
    several_groups,
    within_steps,
)
from betahat.numerics.arrays import Array
from betahat.statistics import covariates, slr
from betahat.statistics.covariates.groups import Groups


def _adjusted_with(g: Groups, slope: Array | float) -> Array:
    return g.means(g.y) - slope * offsets(g)


def _without_last(g: Groups) -> float:
    return float(np.average(g.slopes[:-1], weights=g.sxx[:-1]))


def _birds(penguins: pd.DataFrame) -> Groups:
    species = ["Adelie", "Chinstrap", "Gentoo"]
    return chosen(penguins, "bill_length", "bill_depth", "species", species)


def _first_minus_second(means: Array | pd.Series) -> float:
    return float(means[0] - means[1])


COMMON_SLOPE = Function(
    "ancova.common_slope",
    arguments="x, y, group",
    reference=of_groups(lambda g: g.slope),
    steps=of_groups(within_steps),
    inputs=several_groups,
    examples=EDGES,
    refuses=READY_MADE_FITS,
    mistakes=[
        Mistake(
            "groups ignored",
            lambda x, y, group: slr.slope(x, y),
            "This is the slope of one line through all the rows, which the steps between groups "
            "can tilt. Which means should each row be measured from?",
            trap="trap-69",
        ),
        Mistake(
            "slopes averaged equally",
            of_groups(lambda g: g.slopes.mean()),
            "This gives each group's slope the same say, however little its x varies. "
            "Which groups say most about a slope?",
        ),
        Mistake(
            "slopes weighted by group size",
            of_groups(lambda g: np.average(g.slopes, weights=g.sizes)),
            "This weights each group's slope by its number of rows. Many rows at nearly the "
            "same x say little about a slope. What does measure that?",
        ),
        Mistake(
            "overall Sxx underneath",
            of_groups(lambda g: g.slope * g.sxx.sum() / slr.sxx(g.x)),
            "The denominator here measures x from the mean of all rows, not from each group's own.",
        ),
        Mistake(
            "last group only",
            of_groups(lambda g: g.slopes[-1]),
            "This is the last group's own slope. Exy and Exx add up over all the groups.",
        ),
        Mistake(
            "first group only",
            of_groups(lambda g: g.slopes[0]),
            "This is the first group's own slope. Exy and Exx add up over all the groups.",
        ),
        Mistake(
            "last group left out",
            of_groups(_without_last),
            "This uses every group but the last. The groups are numbered from 0, so there is one "
            "more of them than the largest number.",
        ),
        Mistake(
            "two groups assumed",
            of_groups(lambda g: np.average(g.slopes[:2], weights=g.sxx[:2])),
            "This uses only groups 0 and 1. There may be more.",
        ),
        Mistake(
            "slopes added up",
            of_groups(lambda g: g.slopes.sum()),
            "This is the total of the groups' own slopes. "
            "The common slope is one ratio of two totals.",
        ),
        Mistake(
            "variances in place of sums",
            of_groups(lambda g: np.average(g.slopes, weights=g.sxx / g.sizes)),
            "This averages within each group before adding up, so a large group counts no more "
            "than a small one. Exy and Exx are plain sums.",
        ),
        Mistake(
            "sample variances in place of sums",
            of_groups(lambda g: np.average(g.slopes, weights=g.sxx / (g.sizes - 1))),
            "This divides each group's sums by its size less 1, as np.cov does. Exy and Exx are "
            "plain sums.",
        ),
        Mistake(
            "not centred",
            lambda x, y, group: x @ y / (x @ x),
            "This measures x and y from 0. Measure each row from its own group's means.",
        ),
    ],
    hints=[
        "Keep two running totals, and visit the groups one at a time.",
        "In a loop over `np.unique(group)`, `x[group == i]` holds one group's covariates.",
        "Add each group's own $S_{xy}$ to one total and its $S_{xx}$ to the other. Divide last.",
    ],
)

ADJUSTED_MEANS = Function(
    "ancova.adjusted_means",
    arguments="x, y, group",
    reference=of_groups(lambda g: g.adjusted_means.to_numpy()),
    steps=of_groups(
        lambda g: {
            **within_steps(g),
            "the mean of all x": g.x.mean(),
            "each group's distance from that mean": offsets(g),
            "the adjustments": g.slope * offsets(g),
        }
    ),
    inputs=several_groups,
    examples=EDGES,
    allows=names_of(covariates.common_slope, covariates.parallel_lines),
    mistakes=[
        Mistake(
            "the raw means",
            of_groups(lambda g: g.means(g.y)),
            "These are the heights of the lines at each group's own mean x. "
            "A fair comparison reads them all at the same place.",
            trap="trap-69",
        ),
        Mistake(
            "slope that ignores groups",
            of_groups(lambda g: _adjusted_with(g, slr.slope(g.x, g.y))),
            "This slides the means along the one line through all the rows. "
            "Which slope do the parallel lines have?",
            trap="trap-69",
        ),
        Mistake(
            "each group's own slope",
            of_groups(lambda g: _adjusted_with(g, g.slopes)),
            "This slides each mean along a different slope, but these lines are parallel.",
        ),
        Mistake(
            "adjusted the wrong way",
            of_groups(lambda g: _adjusted_with(g, -g.slope)),
            "This doubles a group's head start instead of taking it away. Check a sign.",
        ),
        Mistake(
            "the intercepts",
            of_groups(lambda g: g.lines(g.slope)["intercept"].to_numpy()),
            "These are the heights of the lines at x = 0. Where should they be read?",
        ),
        Mistake(
            "mean of the group means",
            of_groups(lambda g: _adjusted_with(g, g.slope) + g.slope * offsets(g).mean()),
            "This reads the lines at the average of the groups' mean x. "
            "With unequal groups, that is not the mean of all rows.",
        ),
        Mistake(
            "overall mean of y",
            of_groups(lambda g: g.y.mean() - g.slope * offsets(g)),
            "Every walk here starts from the mean y of all rows. Whose mean should each start "
            "from?",
        ),
        Mistake(
            "same move for every group",
            of_groups(lambda g: g.means(g.y) - g.slope * g.x.mean()),
            "This moves every group by the same amount. How far is each from the overall mean x?",
        ),
        Mistake(
            "brackets missing",
            of_groups(lambda g: g.means(g.y) - g.slope * g.means(g.x) - g.x.mean()),
            "The slope should multiply the whole distance between the two means of x.",
        ),
        Mistake(
            "slope left out",
            of_groups(lambda g: _adjusted_with(g, 1)),
            "This takes off the whole head start in x, as if the slope were 1.",
        ),
        Mistake(
            "last group left out",
            of_groups(lambda g: g.adjusted_means.to_numpy()[:-1]),
            "The last group's value is missing. The groups are numbered from 0, so there is one "
            "more of them than the largest number.",
        ),
    ],
    hints=[
        "Each line passes through its group's point of means. Walk along it to the overall mean x.",
        "Call `common_slope` once, before a loop over `np.unique(group)`.",
        "From `y[group == i].mean()`, take the slope times `x[group == i].mean() - x.mean()`.",
    ],
)

BILL_GAP = Number(
    "ancova.bill_gap",
    data="penguins",
    reference=lambda frame: _first_minus_second(_birds(frame).adjusted_means),
    why="Equal raw means hid a real difference in shape: for its length, an Adelie bill is deeper.",
    mistakes=[
        Mistake(
            "the raw means",
            lambda frame: _first_minus_second(_adjusted_with(_birds(frame), 0)),
            "This compares the species as they come, although Chinstrap bills are much longer.",
            trap="trap-69",
        ),
        Mistake(
            "slope that ignores groups",
            lambda frame: _first_minus_second(
                _adjusted_with(g := _birds(frame), slr.slope(g.x, g.y))
            ),
            "This is the colleague's figure. Does bill depth fall with length inside a species?",
            trap="trap-69",
        ),
        Mistake(
            "subtracted the other way",
            lambda frame: -_first_minus_second(_birds(frame).adjusted_means),
            "This is Chinstrap minus Adelie.",
        ),
        Mistake(
            "compared with the Gentoo",
            lambda frame: (means := _birds(frame).adjusted_means)[0] - means[2],
            "This is Adelie minus Gentoo. Positions count from 0.",
        ),
        Mistake(
            "each group's own slope",
            lambda frame: _first_minus_second(_adjusted_with(g := _birds(frame), g.slopes)),
            "This gives each species its own slope. The question asks for parallel lines.",
        ),
    ],
    hints=[
        "Bill length is the covariate, and bill depth is the response.",
        "`adjusted_means(bill_length, bill_depth, species)` gives a value for each species.",
        "Adelie is number 0 and Chinstrap is number 1.",
    ],
)

EXERCISES = [COMMON_SLOPE, ADJUSTED_MEANS, BILL_GAP]
