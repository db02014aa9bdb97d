"""Partial residual, Q-Q and scale-location plots (04_diagnostics/1_residuals)."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy import special

from betahat.checking import READY_MADE_FITS, Choice, Distractor, Function, Mistake, Plot, Points
from betahat.exercises import _samples, _steps
from betahat.exercises._taught import names_of
from betahat.exercises.diagnostics._cases import EDGES, regression_and_index, scaled, standardized
from betahat.numerics.arrays import Array, centre
from betahat.statistics import diagnostics, mlr


def _partial(X: Array, y: Array, j: int) -> Array:
    slope = mlr.coefficients(X, y)[j]
    return diagnostics.partial_residuals(mlr.residuals(X, y), X[:, j], coefficient=slope)


def _qq(values: Array) -> tuple[Array, Array]:
    return diagnostics.normal_quantiles(len(values)), np.sort(values)


def _qq_with(values: Array, a: float, first: int = 1) -> tuple[Array, Array]:
    """The points for someone who takes this offset, and counts the ranks from `first`."""
    shares = (np.arange(len(values)) + first - a) / (len(values) + 1 - 2 * a)
    return special.ndtri(shares), np.sort(values)


def _spread(
    trees: pd.DataFrame,
    size: Callable[[Array], Array] = lambda e: np.sqrt(np.abs(e)),
    residuals: Callable[[Array, Array], Array] = standardized,
    columns: int = 4,
) -> list[Points]:
    """The scale-location plot of the repaired model, or of its first columns alone."""
    girth, height, y = trees[["girth", "height", "volume"]].to_numpy(float).T
    X = mlr.design_matrix(np.column_stack([girth, height, girth**2]))[:, :columns]
    return [Points("the 31 trees", mlr.fitted(X, y), size(residuals(X, y)))]


PARTIAL_RESIDUALS = Function(
    "diagnostics.partial_residuals",
    arguments="X, y, j",
    reference=_partial,
    steps=lambda X, y, j: {
        **_steps.fit(X, y),
        "the predictor's own part": mlr.coefficients(X, y)[j] * X[:, j],
    },
    inputs=partial(regression_and_index, axis=1),
    examples=[(*EDGES[0], 1), (*EDGES[1], 1), (*EDGES[1], 2)],
    refuses=READY_MADE_FITS,
    allows=names_of(diagnostics.standardized_residuals),
    mistakes=[
        Mistake(
            "fitted part taken off again",
            lambda X, y, j: 2 * mlr.residuals(X, y) - _partial(X, y, j),
            "The residuals have already lost this predictor's part, and now lose it twice.",
        ),
        Mistake(
            "coefficient left out",
            lambda X, y, j: mlr.residuals(X, y) + X[:, j],
            "This adds something in the units of x to something in the units of y.",
        ),
        Mistake(
            "refitted without the predictor",
            lambda X, y, j: mlr.residuals(np.delete(X, j, axis=1), y),
            "These come from a smaller model, whose other coefficients have shifted to cover for "
            "the missing column. Keep those of the full fit.",
        ),
        Mistake(
            "column before j",
            lambda X, y, j: _partial(X, y, j - 1),
            "This uses column j − 1. The ones are column 0, so j needs no adjusting.",
        ),
        Mistake(
            "predictor centred",
            lambda X, y, j: centre(_partial(X, y, j)),
            "This is R's version, shifted to average 0. Here, use the column as it is.",
        ),
        Mistake(
            "coefficient before j",
            lambda X, y, j: mlr.residuals(X, y) + mlr.coefficients(X, y)[j - 1] * X[:, j],
            "This takes the coefficient of column j − 1. The intercept is b[0].",
        ),
        Mistake(
            "intercept left in",
            lambda X, y, j: _partial(X, y, j) + mlr.coefficients(X, y)[0],
            "Every value is off by the intercept. It is one of the other terms, and comes off too.",
        ),
        Mistake(
            "residuals left out",
            lambda X, y, j: _partial(X, y, j) - mlr.residuals(X, y),
            "This is the predictor's fitted part alone: a straight line, which can show no bend.",
        ),
        Mistake(
            "nothing put back",
            lambda X, y, j: mlr.residuals(X, y),
            "These are the ordinary residuals. Where is the part that column j accounts for?",
        ),
        Mistake(
            "the predictor's own part removed",
            lambda X, y, j: y - mlr.coefficients(X, y)[j] * X[:, j],
            "This takes column j's part off y and keeps the other terms. You want the reverse.",
        ),
        Mistake(
            "fitted part added to y",
            lambda X, y, j: y + mlr.coefficients(X, y)[j] * X[:, j],
            "y already holds this predictor's part. What has lost it, and needs it back?",
        ),
        Mistake(
            "slope from a fit on that column alone",
            lambda X, y, j: mlr.residuals(X, y) + mlr.coefficients(X[:, [0, j]], y)[1] * X[:, j],
            "This slope ignores the other predictors. Take the coefficient from the full fit.",
        ),
    ],
    hints=[
        "Fit the full model once. You need its residuals and one of its coefficients.",
        "Column `j` is `X[:, j]`, and its coefficient is `b[j]`.",
        "Add the product of those two to `y - X @ b`.",
    ],
)

QQ_POINTS = Function(
    "diagnostics.qq_points",
    arguments="values",
    reference=_qq,
    steps=lambda values: {
        "the constant a": 3 / 8 if len(values) <= 10 else 1 / 2,
        "the ranks": np.arange(1, len(values) + 1),
        "the probabilities": special.ndtr(diagnostics.normal_quantiles(len(values))),
    },
    inputs=lambda rng, n: (_samples.numbers(rng, n),),
    examples=[(np.arange(n, 0.0, -1) ** 2 % 7 - 2,) for n in (9, 10, 11)],
    allows=names_of(diagnostics.partial_residuals),
    mistakes=[
        Mistake(
            "axes exchanged",
            lambda values: _qq(values)[::-1],
            "This puts the sample on the horizontal axis, which mirrors every shape.",
            trap="trap-39",
        ),
        Mistake(
            "values not sorted",
            lambda values: (_qq(values)[0], values),
            "The lowest quantile must be paired with the lowest value, and so on up.",
        ),
        Mistake(
            "one offset for every n",
            lambda values: _qq_with(values, 1 / 2),
            "This uses the offset of larger samples for every n. What is a when there are 10 "
            "values or fewer?",
        ),
        Mistake(
            "no offset",
            lambda values: _qq_with(values, 0),
            "This uses the shares i/(n + 1), another convention. The offset a is missing.",
        ),
        Mistake(
            "shares in place of quantiles",
            lambda values: (special.ndtr(_qq(values)[0]), np.sort(values)),
            "These lie between 0 and 1. Which normal value has each of these shares below it?",
        ),
        Mistake(
            "3/8 for every n",
            lambda values: _qq_with(values, 3 / 8),
            "This uses the offset of small samples for every n. What is a when there are more than "
            "10 values?",
        ),
        Mistake(
            "10 counted as large",
            lambda values: _qq_with(values, 3 / 8 if len(values) < 10 else 1 / 2),
            "This counts exactly 10 values as a large sample. Which offset do they take?",
        ),
        Mistake(
            "offsets exchanged",
            lambda values: _qq_with(values, 1 / 2 if len(values) <= 10 else 3 / 8),
            "The two values of a are the wrong way round. Which goes with small samples?",
        ),
        Mistake(
            "ranks counted from 0",
            lambda values: _qq_with(values, 3 / 8 if len(values) <= 10 else 1 / 2, first=0),
            "Your first share is negative, so it has no quantile. Python counts from 0; where does "
            "i start?",
        ),
        Mistake(
            "values rescaled",
            lambda values: (_qq(values)[0], np.sort(centre(values)) / values.std()),
            "These values are centred and scaled. Plot them as they come.",
        ),
    ],
    hints=[
        "The horizontal positions depend only on how many values there are.",
        "`i = np.arange(1, n + 1)` holds the ranks, and `a = 3 / 8 if n <= 10 else 1 / 2`.",
        "Pass $(i - a)/(n + 1 - 2a)$ to `special.ndtri`, and return that with `np.sort(values)`.",
    ],
)

SIDEWAYS = Choice(
    "diagnostics.sideways",
    correct="b",
    why="The residuals run far out along their own axis at both ends. Read the axes first.",
    mistakes=[
        Distractor(
            "a",
            "shape read without the axes",
            "Flat ends mean light tails only if the sample is on the vertical axis. Is it here?",
            trap="trap-39",
        ),
        Distractor(
            "c", "an S read as right skew", "Skew bends one way only. This bends both ways."
        ),
        Distractor("d", "an S read as left skew", "Skew makes the two ends differ. Do these?"),
    ],
    hints=[
        "Sketch the plot, and label both axes.",
        "Where the curve is flat, which of the two quantities is changing quickly?",
        "Are the extreme residuals further out than the line predicts, or nearer in?",
    ],
)

FIRST_REPAIR = Choice(
    "diagnostics.first_repair",
    correct="d",
    why="A wrong mean leaks into the residuals, so their shape says little until it is mended.",
    mistakes=[
        Distractor(
            "a",
            "normality judged first",
            "In the explorer, set Curve to 1 and keep normal errors. Is the Q-Q plot straight?",
        ),
        Distractor(
            "b",
            "rows blamed for the model's fault",
            "Where does a straight line miss a curve most? Would those rows be errors?",
            trap="trap-38",
        ),
        Distractor(
            "c",
            "R² taken for a check",
            "The trees had an R² of 0.95. Did that make the formula fair to thin trees?",
        ),
    ],
    hints=[
        "One of the two faults can produce the other.",
        "Try making a bent Q-Q plot in the explorer without touching Skew or Tails.",
        "Residuals stand in for the errors only when the model's mean is right.",
    ],
)

SPREAD_PLOT = Plot(
    "diagnostics.spread_plot",
    data="trees",
    reference=_spread,
    why="The smallest trees are all low in the picture, and the larger ones reach higher.",
    mistakes=[
        Mistake(
            "raw residuals",
            partial(_spread, residuals=mlr.residuals),
            "Raw residuals have unequal variances even under a true model. Standardise them.",
        ),
        Mistake(
            "leverage ignored",
            partial(_spread, residuals=scaled),
            "These residuals are divided by s alone. Each also needs its own root of 1 − h.",
        ),
        Mistake("no root", partial(_spread, size=np.abs), "Take the root of each absolute value."),
        Mistake(
            "signs kept",
            partial(_spread, size=np.positive),
            "This is the ordinary residual plot. Drop the signs, and then take roots.",
        ),
        Mistake(
            "the buyer's model",
            partial(_spread, columns=3),
            "This model has no squared term, so its curve is mixed up with its spread.",
        ),
    ],
    hints=[
        "The fit that you need is `curved`, from the cell above.",
        "The heights are `np.sqrt(np.abs(e))`, where `e` holds its standardised residuals.",
        "Give `curved.fitted` and those heights to `ax.scatter`, and label both axes.",
    ],
)

EXERCISES = [PARTIAL_RESIDUALS, QQ_POINTS, SIDEWAYS, FIRST_REPAIR, SPREAD_PLOT]
