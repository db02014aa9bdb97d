"""The scatter about parallel lines, and the errors of adjusted means (08_ancova/1_parallel)."""

import numpy as np

from betahat.checking import Function, Mistake
from betahat.exercises import _steps
from betahat.exercises._taught import names_of
from betahat.exercises.ancova._cases import (
    EDGES,
    about_one_line,
    of_groups,
    offsets,
    own_sse,
    scatter,
    several_groups,
    within_steps,
)
from betahat.numerics.arrays import Array
from betahat.statistics import covariates, slr
from betahat.statistics.covariates.groups import Groups


def _se(g: Groups, sizes: Array | int, spread: Array | float) -> Array:
    return g.sigma * np.sqrt(1 / sizes + offsets(g) ** 2 / spread)


def _se_on(g: Groups, df: int) -> Array:
    return g.adjusted_se.to_numpy() * np.sqrt(g.df_error / df)


PARALLEL_SSE = Function(
    "ancova.parallel_sse",
    arguments="x, y, group",
    reference=of_groups(lambda g: g.sse),
    steps=of_groups(within_steps),
    inputs=several_groups,
    examples=EDGES,
    allows=names_of(covariates.adjusted_means),
    mistakes=[
        Mistake(
            "one line for everybody",
            lambda x, y, group: slr.sse(x, y),
            "This is the SSE about a single line. Each group has a line of its own height.",
        ),
        Mistake(
            "covariate left out",
            of_groups(lambda g: scatter(g, 0)),
            "This is the scatter about the groups' means, before x has explained any of it.",
        ),
        Mistake(
            "each group's own slope",
            of_groups(lambda g: g.separate_sse),
            "This lets every line have its own slope. Parallel lines share one.",
        ),
        Mistake(
            "slope's part with the wrong sign",
            of_groups(lambda g: scatter(g, -g.slope)),
            "This tilts the lines the wrong way. Remember that a - (b + c) is not a - b + c.",
        ),
        Mistake(
            "the mean square",
            of_groups(lambda g: g.sigma**2),
            "This is s², already divided by its degrees of freedom. The SSE is a total.",
        ),
        Mistake(
            "slope that ignores groups",
            of_groups(lambda g: scatter(g, slr.slope(g.x, g.y))),
            "These lines borrow the slope of one line through all the rows. Use the common slope.",
        ),
        Mistake(
            "one line with the common slope",
            of_groups(lambda g: about_one_line(g, g.slope)),
            "This measures every row from the overall means. Each group's line has its own height.",
        ),
        Mistake(
            "height and x from different points",
            of_groups(lambda g: g.sse + g.slope**2 * g.sizes @ offsets(g) ** 2),
            "A group's line has its raw mean at the group's own mean x, and its adjusted mean at "
            "the mean x of all rows. This mixes the two.",
        ),
        Mistake(
            "x not centred",
            of_groups(lambda g: g.sse + g.slope**2 * g.sizes @ g.means(g.x) ** 2),
            "This uses a group's mean y as its intercept. At which x does its line have that "
            "height?",
        ),
        Mistake(
            "adjusted means as intercepts",
            of_groups(lambda g: g.sse + len(g.x) * (g.slope * g.x.mean()) ** 2),
            "An adjusted mean is a line's height at the overall mean x, not at x = 0.",
        ),
        Mistake(
            "last group only",
            of_groups(lambda g: own_sse(g, g.slope)[-1]),
            "This is the last group's part of the SSE. The total runs over all the groups.",
        ),
        Mistake(
            "first group only",
            of_groups(lambda g: own_sse(g, g.slope)[0]),
            "This is the first group's part of the SSE. The total runs over all the groups.",
        ),
        Mistake(
            "averaged over the rows",
            of_groups(lambda g: g.sse / len(g.x)),
            "This is the mean of the squared residuals. The SSE is their total.",
        ),
    ],
    hints=[
        "Find the common slope first. Then work out the residuals a group at a time.",
        "Within a group, centre both `x` and `y` on that group's means.",
        "With those as `dx` and `dy`, the group adds `np.sum((dy - slope * dx) ** 2)`.",
    ],
)

ADJUSTED_SE = Function(
    "ancova.adjusted_se",
    arguments="x, y, group",
    reference=of_groups(lambda g: g.adjusted_se.to_numpy()),
    steps=of_groups(
        lambda g: {
            **within_steps(g),
            "the SSE of the parallel lines": g.sse,
            **_steps.noise(g.sse, g.df_error),
        }
    ),
    inputs=several_groups,
    examples=EDGES,
    mistakes=[
        Mistake(
            "slope taken as known",
            of_groups(lambda g: g.sigma / np.sqrt(g.sizes)),
            "This allows for the error in each group's mean, but not for that in the slope "
            "along which the mean was moved.",
        ),
        Mistake(
            "n for the group's size",
            of_groups(lambda g: _se(g, len(g.x), g.sxx.sum())),
            "This credits every group's mean with all n rows. How many went into it?",
        ),
        Mistake(
            "overall Sxx",
            of_groups(lambda g: _se(g, g.sizes, slr.sxx(g.x))),
            "This uses the spread of x about the overall mean. Which spread gave the slope?",
        ),
        Mistake(
            "one group's Sxx",
            of_groups(lambda g: _se(g, g.sizes, g.sxx)),
            "This uses the spread of x in one group at a time. All groups gave the slope.",
        ),
        Mistake(
            "divided by n − 2",
            of_groups(lambda g: _se_on(g, len(g.x) - 2)),
            "This takes s from n − 2 degrees of freedom. Count what parallel lines estimate.",
        ),
        Mistake(
            "one coefficient not counted",
            of_groups(lambda g: _se_on(g, g.df_error + 1)),
            "This takes s from n − G degrees of freedom. "
            "How many coefficients do G parallel lines have in all?",
        ),
        Mistake(
            "brackets round G − 1",
            of_groups(lambda g: _se_on(g, g.df_error + 2)),
            "This takes s from n − (G − 1) degrees of freedom. The slope uses one up; it does not "
            "give one back.",
        ),
        Mistake(
            "SSE not divided",
            of_groups(lambda g: _se_on(g, 1)),
            "This takes s as the root of the SSE. What must the SSE be divided by first?",
        ),
        Mistake(
            "s² for s",
            of_groups(lambda g: g.sigma * g.adjusted_se.to_numpy()),
            "This has s² outside the square root, where s belongs.",
        ),
        Mistake(
            "root on s only",
            of_groups(lambda g: g.adjusted_se.to_numpy() ** 2 / g.sigma),
            "The sum of the two terms needs a square root as well.",
        ),
        Mistake(
            "distance not squared",
            of_groups(lambda g: g.sigma * np.sqrt(1 / g.sizes + offsets(g) / g.sxx.sum())),
            "Here a walk to one side makes a mean more certain. Both directions should cost the "
            "same.",
        ),
        Mistake(
            "last group's Sxx",
            of_groups(lambda g: _se(g, g.sizes, g.sxx[-1])),
            "This takes Exx from the last group alone. All groups gave the slope.",
        ),
    ],
    hints=[
        "You need $s$ and $E_{xx}$ once, and a size and a mean of x for each group.",
        "`G = len(np.unique(group))`, and $s^2$ is your `parallel_sse` over $n - G - 1$.",
        "Gather `sizes` and `x_means` as arrays. $E_{xx}$ is `np.sum((x - x_means[group]) ** 2)`.",
    ],
)

EXERCISES = [PARALLEL_SSE, ADJUSTED_SE]
