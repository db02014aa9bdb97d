"""How the slope varies from sample to sample (01_slr/2_uncertainty)."""

import numpy as np
import pandas as pd

from betahat.checking import Choice, Distractor, Function, Mistake, Number
from betahat.exercises import _samples, _steps
from betahat.exercises.slr._cases import SCATTERED, beer
from betahat.numerics.arrays import Array
from betahat.statistics import slr


def _doses_and_variance(volunteers: pd.DataFrame) -> tuple[Array, float]:
    x, y = beer(volunteers)
    return x, slr.error_variance(x, y)


def _pull(x: Array, variance: float) -> float:
    return slr.response_slope_covariance(x, variance)[x.argmax()]


def _se_with(x: Array, variance: float) -> float:
    return np.sqrt(slr.slope_variance(x, variance))


PULL_ON_SLOPE = Number(
    "slr.pull_on_slope",
    data="beer",
    reference=lambda volunteers: _pull(*_doses_and_variance(volunteers)),
    why="It is positive: a high reading at a large dose tilts the line up. At a small dose it "
    "tilts the line down, and over all the volunteers these covariances cancel.",
    mistakes=[
        Mistake(
            "one response taken for the mean",
            lambda volunteers: 0.0,
            "It is ȳ that is uncorrelated with the slope. Raise this one reading: does the line "
            "tilt?",
            trap="trap-06",
        ),
        Mistake(
            "s² left out",
            lambda volunteers: _pull(beer(volunteers)[0], 1),
            "This is the volunteer's weight in the slope. How much does their reading vary?",
        ),
        Mistake(
            "s taken for s²",
            lambda volunteers: _pull(
                beer(volunteers)[0], np.sqrt(slr.error_variance(*beer(volunteers)))
            ),
            "This scales the weight by s. The covariance of a reading with itself is a variance.",
        ),
        Mistake(
            "dose not centred",
            lambda volunteers: (
                volunteers["beers"].max() * slr.slope_variance(*_doses_and_variance(volunteers))
            ),
            "This measures the dose from 0. About which point does the line pivot?",
        ),
    ],
    hints=[
        r"In $b_1 = \sum w_i y_i$, only one term moves with this volunteer's reading.",
        "Their weight is `(beers.max() - beers.mean()) / bh.slr.sxx(beers)`.",
        "Multiply that weight by `error_variance(beers, bac)`.",
    ],
)

UNBIASED = Choice(
    "slr.unbiased",
    correct="d",
    why="The proof used only that each error has mean 0. Skewed errors leave b₁ unbiased.",
    mistakes=[
        Distractor(
            "a",
            "unbiasedness taken for an assumption",
            "The model assumes things of the errors, and nothing of b₁. Its mean was derived.",
            trap="trap-05",
        ),
        Distractor(
            "b",
            "normality thought necessary",
            "Go through the derivation of E[b₁]. At which step does the errors' shape come in?",
        ),
        Distractor(
            "c",
            "unbiased read as exact",
            "Unbiased describes the average over many samples. In the explorer's histogram, are "
            "the 500 slopes all the same?",
        ),
    ],
    hints=[
        "Separate what we assumed about the errors from what we proved about $b_1$.",
        r"Take the mean of both sides of $b_1 = \beta_1 + \sum w_i \varepsilon_i$.",
        r"The weights are constants. What must be true of each $\varepsilon_i$ for the sum to "
        "have mean 0, and is it true here?",
    ],
)

SLOPE_SE = Function(
    "slr.slope_se",
    arguments="x, y",
    reference=slr.slope_se,
    steps=_steps.line_noise,
    inputs=_samples.line,
    examples=SCATTERED,
    mistakes=[
        Mistake(
            "divided by n − 1",
            lambda x, y: _se_with(x, slr.sse(x, y) / (len(x) - 1)),
            "This is what dividing the SSE by n − 1 gives. How many parameters did the line use?",
        ),
        Mistake(
            "divided by n",
            lambda x, y: _se_with(x, slr.mle_variance(x, y)),
            "This is what dividing the SSE by n gives. Residuals run smaller than the true errors: "
            "how many of them are free to vary?",
            trap="trap-04",
        ),
        Mistake(
            "the variance of y",
            lambda x, y: _se_with(x, slr.sample_variance(y)),
            "This counts the trend as noise. σ² is the spread about the line, not about ȳ.",
            trap="trap-03",
        ),
        Mistake(
            "no square root",
            lambda x, y: slr.slope_se(x, y) ** 2,
            "This is the slope's estimated variance. A standard error has the slope's own units.",
        ),
        Mistake(
            "Sxx not centred",
            lambda x, y: np.sqrt(slr.error_variance(x, y) / (x @ x)),
            "This measures x from 0, so adding 100 to every x would change it. The slope would be "
            "no more or less sure.",
        ),
        Mistake(
            "root of the numerator only",
            lambda x, y: np.sqrt(slr.error_variance(x, y)) / slr.sxx(x),
            "This divides s by Sxx, whose units are x². A slope's units are y per x.",
        ),
        Mistake(
            "s² in place of s",
            lambda x, y: _se_with(x, slr.error_variance(x, y) ** 2),
            "The error variance is s², and this formula needs its root, s.",
        ),
        Mistake(
            "SSE not divided",
            lambda x, y: _se_with(x, slr.sse(x, y)),
            "This has the whole SSE where an estimate of σ² belongs.",
        ),
        Mistake(
            "the standard error of a mean",
            lambda x, y: np.sqrt(slr.error_variance(x, y) / len(x)),
            "This is s/√n. For a slope it also matters how far apart the x values are.",
        ),
    ],
    hints=[
        "Start from the variance of the slope. Which part of it is unknown?",
        r"Put your `error_variance(x, y)` in the place of $\sigma^2$ in $\sigma^2/S_{xx}$.",
        "Divide `error_variance(x, y)` by `bh.slr.sxx(x)`, and take the root of the whole ratio.",
    ],
)

REPEAT_STUDY = Choice(
    "slr.repeat_study",
    correct="a",
    why="The SE is built from s, so it is an estimate too. The t distribution allows for that.",
    mistakes=[
        Distractor(
            "b",
            "SE taken for the exact deviation",
            "σ/√Sxx would stay the same. But is σ what went into your slope_se?",
            trap="trap-09",
        ),
        Distractor(
            "c",
            "SE thought to follow t",
            "A t variable is negative half the time. Can a standard error be?",
            trap="trap-08",
        ),
        Distractor(
            "d",
            "parameter confused with estimate",
            "β₁ and σ belong to the population. Does drawing another sample alter them?",
        ),
    ],
    hints=[
        "Sort the symbols into those that are computed from the responses and those that are not.",
        r"$\beta_1$, $\sigma$ and $S_{xx}$ stay put. $b_1$ and $s$ do not.",
        "Look at the two histograms. Which shows the standard error, and is it a single value?",
    ],
)

EXERCISES = [PULL_ON_SLOPE, UNBIASED, SLOPE_SE, REPEAT_STUDY]
