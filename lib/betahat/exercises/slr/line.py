"""The least squares line and its residuals (01_slr/1_line)."""

import numpy as np
import pandas as pd

from betahat.checking import READY_MADE_FITS, Function, Mistake, Number
from betahat.exercises import _samples, _steps
from betahat.exercises.slr._cases import EDGES, geyser
from betahat.numerics.arrays import Array, centre
from betahat.statistics import slr


def _long(eruptions: pd.DataFrame) -> tuple[Array, Array]:
    return geyser(eruptions[eruptions["duration"] > 3])


SLOPE = Function(
    "slr.slope",
    arguments="x, y",
    reference=slr.slope,
    steps=_steps.sums,
    inputs=_samples.line,
    examples=EDGES,
    refuses=READY_MADE_FITS,
    mistakes=[
        Mistake(
            "divided by Syy",
            lambda x, y: slr.sxy(x, y) / slr.syy(y),
            "This is the slope for predicting x from y, so its units are x per y. Have x and y "
            "changed places somewhere?",
        ),
        Mistake(
            "the correlation",
            slr.correlation,
            "This is the correlation, which has no units. A slope must double when every y does.",
        ),
        Mistake(
            "not centred",
            lambda x, y: x @ y / (x @ x),
            "This is the slope of the best line through (0, 0). "
            "Which point does a line with an intercept pass through?",
        ),
        Mistake(
            "Sxx not centred",
            lambda x, y: slr.sxy(x, y) / (x @ x),
            "This is what a denominator measured from 0 gives. Where is Sxx measured from?",
        ),
        Mistake(
            "Sxy not centred",
            lambda x, y: x @ y / slr.sxx(x),
            "This is what a numerator measured from 0 gives. Where is Sxy measured from?",
        ),
        Mistake(
            "mixed divisors",
            lambda x, y: np.cov(x, y)[0, 1] / np.var(x),
            "This is n/(n − 1) times too large, as when np.cov (which divides by n − 1) "
            "meets np.var (which divides by n). The divisors have to cancel.",
        ),
        Mistake(
            "mixed divisors, the other way",
            lambda x, y: np.cov(x, y, ddof=0)[0, 1] / np.var(x, ddof=1),
            "This is (n − 1)/n of the slope, as when a covariance divided by n meets a variance "
            "divided by n − 1. The divisors have to cancel.",
        ),
        Mistake(
            "ratio of the spreads",
            lambda x, y: y.std() / x.std(),
            "This is never negative, and ignores which y goes with which x. "
            "What measures how they move together?",
        ),
        Mistake(
            "first and last points only",
            lambda x, y: (y[-1] - y[0]) / (x[-1] - x[0]),
            "This is rise over run between two of the points. Least squares uses them all.",
        ),
    ],
    hints=[
        "The slope is a ratio of two sums that you can already compute.",
        "On top goes how x and y vary together. Underneath goes how x varies by itself.",
        "$b_1 = S_{xy}/S_{xx}$, and $S_{xx}$ is `sxy(x, x)`.",
    ],
)

INTERCEPT = Function(
    "slr.intercept",
    arguments="x, y",
    reference=slr.intercept,
    steps=_steps.line,
    inputs=_samples.line,
    examples=EDGES,
    refuses=READY_MADE_FITS,
    mistakes=[
        Mistake(
            "added instead of subtracted",
            lambda x, y: y.mean() + slr.slope(x, y) * x.mean(),
            "This walks along the line from x̄ away from 0. The intercept is the other way.",
        ),
        Mistake(
            "the mean of y",
            lambda x, y: y.mean(),
            "This is the height of the line at x̄. The intercept is its height at 0.",
        ),
        Mistake(
            "points used for the means",
            lambda x, y: y - slr.slope(x, y) * x,
            "This gives a value for every point. The bars on x̄ and ȳ ask for their means.",
        ),
        Mistake(
            "means exchanged",
            lambda x, y: x.mean() - slr.slope(x, y) * y.mean(),
            "The two means have changed places. An intercept has the units of y.",
        ),
        Mistake(
            "through the first point",
            lambda x, y: y[0] - slr.slope(x, y) * x[0],
            "This puts the line through the first point. Which point is it sure to pass through?",
        ),
    ],
    hints=[
        "You know the line's slope, and one point that it passes through.",
        r"The point is $(\bar x, \bar y)$, so $\bar y = b_0 + b_1 \bar x$.",
        "Solve that for $b_0$, with `slope(x, y)` for $b_1$ and `x.mean()` for the mean of x.",
    ],
)

RESIDUALS = Function(
    "slr.residuals",
    arguments="x, y",
    reference=slr.residuals,
    steps=_steps.line_sse,
    inputs=_samples.line,
    examples=EDGES,
    mistakes=[
        Mistake(
            "fitted minus observed",
            lambda x, y: -slr.residuals(x, y),
            "Every sign is reversed. A point above the line has a positive residual.",
        ),
        Mistake(
            "the fitted values",
            slr.fitted,
            "These are the heights of the line. How far is each y from its own?",
        ),
        Mistake(
            "intercept left out",
            lambda x, y: y - slr.slope(x, y) * x,
            "These average to the intercept, and residuals average to 0. What is missing?",
        ),
        Mistake(
            "brackets missing",
            lambda x, y: y - slr.intercept(x, y) + slr.slope(x, y) * x,
            "This takes the intercept off y but adds the slope's part. "
            "a - b + c is not a - (b + c).",
        ),
        Mistake(
            "measured from the mean",
            lambda x, y: centre(y),
            "These are distances from the mean of y. A residual is measured from the line.",
        ),
    ],
    hints=[
        "First find the height of the line at every x. No loop is needed.",
        "Your `intercept` and `slope` give the line. Put the whole array `x` into it.",
        "Give the fitted values a name, and subtract them from `y`.",
    ],
)

LONG_SLOPE = Number(
    "slr.long_slope",
    data="faithful",
    reference=lambda eruptions: slr.slope(*_long(eruptions)),
    why="That is about half the overall slope: much of the line's rise is the step between groups.",
    mistakes=[
        Mistake(
            "all the eruptions",
            lambda eruptions: slr.slope(*geyser(eruptions)),
            "This is the slope for all 272 eruptions. Keep only the long ones, in both arrays.",
        ),
        Mistake(
            "the short eruptions",
            lambda eruptions: slr.slope(*geyser(eruptions[eruptions["duration"] <= 3])),
            "This is the slope in the other group. Which way does your comparison point?",
        ),
        Mistake(
            "x and y exchanged",
            lambda eruptions: slr.slope(*_long(eruptions)[::-1]),
            "This predicts the duration from the wait. The predictor goes first.",
        ),
        Mistake(
            "the correlation",
            lambda eruptions: slr.correlation(*_long(eruptions)),
            "You have the right rows, but this is their correlation.",
        ),
    ],
    hints=[
        "Choose the rows first, then find the slope of those rows alone.",
        "`is_long = duration > 3` is an array of True and False that can pick from both arrays.",
        "Pass `duration[is_long]` and `wait[is_long]` to your `slope`.",
    ],
)

EXERCISES = [SLOPE, INTERCEPT, RESIDUALS, LONG_SLOPE]
