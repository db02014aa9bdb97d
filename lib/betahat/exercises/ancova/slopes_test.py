"""The F test of equal slopes (08_ancova/2_slopes)."""

import numpy as np

from betahat.checking import Choice, Distractor, Function, Mistake
from betahat.exercises.ancova._cases import (
    EDGES,
    of_groups,
    separate_steps,
    several_groups,
    within_steps,
)
from betahat.statistics import slr
from betahat.statistics.covariates.groups import Groups


def _slopes_f(g: Groups, extra: float) -> float:
    return extra / (len(g.levels) - 1) / g.separate_variance


SLOPES_F = Function(
    "ancova.slopes_f",
    arguments="x, y, group",
    reference=of_groups(lambda g: g.slopes_test.statistic),
    steps=of_groups(
        lambda g: {
            **within_steps(g),
            "the extra sum of squares": g.sse - g.separate_sse,
            **separate_steps(g),
        }
    ),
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
            "Your denominator comes from the smaller model, which is the one in doubt.",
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
            "too large by the error df",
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

EXERCISES = [SLOPES_F, NOT_SIGNIFICANT]
