"""The exercises of 01_slr/2_uncertainty: likelihood, standard errors, intervals and tests."""

import numpy as np
import pandas as pd
from scipy import special

from betahat.checking import Choice, Distractor, Function, Mistake, Number
from betahat.checking.exercise import Case
from betahat.exercises import _samples
from betahat.exercises.slr._cases import EXACT, FALLING, LEVEL, SCATTERED, TIED
from betahat.exercises.slr._intervals import multiplier_mistakes
from betahat.numerics.arrays import Array
from betahat.statistics import inference, slr

# What the first notebook built, and the t table.
GIVEN = ("betahat.statistics.slr.line.*", "betahat.statistics.inference.t_critical")

_LEAFLET_CLAIM = 0.013


def _candidate_line(rng: np.random.Generator, n: int) -> Case:
    # Few points and a plausible variance, so that multiplying the densities cannot underflow.
    x, y = _samples.line(rng, min(n, 25))
    b0, b1 = round(slr.intercept(x, y)) + 1.0, round(slr.slope(x, y), 1)
    return x, y, b0, b1, 1 + np.ceil(rng.uniform(0.5, 2) * slr.line_sse(x, y, b0, b1) / len(x))


def _beer(volunteers: pd.DataFrame) -> tuple[Array, Array]:
    return volunteers["beers"].to_numpy(float), volunteers["bac"].to_numpy(float)


def _leaflet_test(
    volunteers: pd.DataFrame,
    alternative: inference.Alternative = "greater",
    null: float = _LEAFLET_CLAIM,
) -> inference.TTest:
    x, y = _beer(volunteers)
    return slr.slope_test(x, y, null=null, alternative=alternative)


def _leaflet_p_from_printed(volunteers: pd.DataFrame) -> float:
    x, y = _beer(volunteers)
    t = (round(slr.slope(x, y), 4) - _LEAFLET_CLAIM) / round(slr.slope_se(x, y), 4)
    return float(special.stdtr(len(x) - 2, -t))


def _doses_and_variance(volunteers: pd.DataFrame) -> tuple[Array, float]:
    x, y = _beer(volunteers)
    return x, slr.error_variance(x, y)


def _pull(x: Array, variance: float) -> float:
    return slr.response_slope_covariance(x, variance)[x.argmax()]


def _se_with(x: Array, variance: float) -> float:
    return np.sqrt(slr.slope_variance(x, variance))


LOG_LIKELIHOOD = Function(
    "slr.log_likelihood",
    arguments="x, y, b0, b1, variance",
    reference=slr.log_likelihood,
    inputs=_candidate_line,
    examples=[(*EXACT, 5.0, -2.0, 0.25), (*TIED, 0.0, 0.0, 9.0)],
    allows=GIVEN,
    mistakes=[
        Mistake(
            "variance taken for σ",
            lambda x, y, b0, b1, variance: slr.log_likelihood(x, y, b0, b1, variance**2),
            "This squares the last argument, which is σ² already.",
        ),
        Mistake(
            "σ taken for the variance",
            lambda x, y, b0, b1, variance: slr.log_likelihood(x, y, b0, b1, np.sqrt(variance)),
            "This has σ in both places where the formula has σ².",
        ),
        Mistake(
            "2π left out",
            lambda x, y, *line: slr.log_likelihood(x, y, *line) + len(x) / 2 * np.log(2 * np.pi),
            "This drops the density's constant. The peak stays where it was, but not its height.",
        ),
        Mistake(
            "first term counted once",
            lambda x, y, b0, b1, variance: (
                -np.log(2 * np.pi * variance) / 2 - slr.line_sse(x, y, b0, b1) / (2 * variance)
            ),
            "This has the term with the log once. How many densities were multiplied?",
        ),
        Mistake(
            "brackets missing",
            lambda x, y, b0, b1, variance: (
                -(len(x) * np.log(2 * np.pi * variance) + slr.line_sse(x, y, b0, b1) * variance) / 2
            ),
            "This multiplies the squares by the variance. Python reads a / 2 * b as (a / 2) * b.",
        ),
        Mistake(
            "slope's part added",
            lambda x, y, b0, b1, variance: slr.log_likelihood(x, y, b0, -b1, variance),
            "This scores the line with the opposite slope. y - b0 + b1 * x is not "
            "y - (b0 + b1 * x).",
        ),
        Mistake(
            "the fitted line used",
            lambda x, y, b0, b1, variance: slr.log_likelihood(
                x, y, slr.intercept(x, y), slr.slope(x, y), variance
            ),
            "This scores the least squares line, whichever line is passed in as b0 and b1.",
        ),
    ],
    hints=[
        "Nothing is fitted here. You are handed a line, and you score it.",
        "Start with `errors = y - b0 - b1 * x`. The argument `variance` is $\\sigma^2$ itself.",
        "The first term is `-len(y) / 2 * np.log(2 * np.pi * variance)`. From it subtract the sum "
        "of squared errors, divided by `(2 * variance)`.",
    ],
)

ERROR_VARIANCE = Function(
    "slr.error_variance",
    arguments="x, y",
    reference=slr.error_variance,
    inputs=_samples.line,
    examples=(*SCATTERED, EXACT),
    allows=GIVEN,
    mistakes=[
        Mistake(
            "divided by n",
            slr.mle_variance,
            "This is the maximum likelihood estimate, which is too small on average. "
            "How many of the residuals are free to vary?",
            trap="trap-04",
        ),
        Mistake(
            "divided by n − 1",
            lambda x, y: slr.sse(x, y) / (len(x) - 1),
            "That divisor allows for one estimated mean. How many parameters did the line use up?",
        ),
        Mistake(
            "the variance of y",
            lambda x, y: slr.sample_variance(y),
            "This is the spread about the mean of y, trend included. σ² is spread about the line.",
            trap="trap-03",
        ),
        Mistake(
            "brackets missing",
            lambda x, y: slr.mle_variance(x, y) - 2,
            "This divides first and subtracts afterwards. Python reads a / n - 2 as (a / n) - 2.",
        ),
        Mistake(
            "summed before squaring",
            lambda x, y: 0.0,
            "This is always 0, as the sum of the residuals is. Square each before you add.",
        ),
        Mistake("not divided", slr.sse, "This is the SSE, which grows with every point added."),
    ],
    hints=[
        "It is nearly the average of the squared residuals.",
        "`bh.slr.residuals(x, y)` gives the residuals. They obey two equations.",
        "Sum their squares and divide by `(len(y) - 2)`, brackets included.",
    ],
)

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
            lambda volunteers: _pull(_beer(volunteers)[0], 1),
            "This is the volunteer's weight in the slope. How much does their reading vary?",
        ),
        Mistake(
            "s taken for s²",
            lambda volunteers: _pull(
                _beer(volunteers)[0], np.sqrt(slr.error_variance(*_beer(volunteers)))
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
    inputs=_samples.line,
    examples=SCATTERED,
    allows=GIVEN,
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
            "This measures x from 0, so adding 100 to every x would make the slope look surer.",
        ),
        Mistake(
            "root of the numerator only",
            lambda x, y: np.sqrt(slr.error_variance(x, y)) / slr.sxx(x),
            "This divides s by Sxx, whose units are x². A slope's units are y per x.",
        ),
        Mistake(
            "variance squared again",
            lambda x, y: _se_with(x, slr.error_variance(x, y) ** 2),
            "This has s² where s belongs. The error variance is s² already.",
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

SLOPE_INTERVAL = Function(
    "slr.slope_interval",
    arguments="x, y, level",
    reference=slr.slope_interval,
    inputs=lambda rng, n: (*_samples.line(rng, n), _samples.level(rng)),
    examples=[(*FALLING, 0.95), (*TIED, 0.5), (*LEVEL, 0.999)],
    allows=GIVEN,
    mistakes=multiplier_mistakes(slr.slope, slr.slope_se, notebook_df=14),
    hints=[
        "You need three things: a centre, a standard error and a multiplier.",
        "A 95% interval leaves 2.5% in each tail. Write that area in terms of `level`.",
        "The margin is `bh.inference.t_critical((1 - level) / 2, len(y) - 2) * slope_se(x, y)`. "
        "Go that far each way from `bh.slr.slope(x, y)`.",
    ],
)

LEAFLET_P = Number(
    "slr.leaflet_p",
    data="beer",
    reference=lambda volunteers: _leaflet_test(volunteers).p_value,
    why="The claim is rejected at 5%, though 0.013 lies just inside the two-sided interval. "
    "That is why the side has to be chosen beforehand.",
    mistakes=[
        Mistake(
            "two-sided p-value",
            lambda volunteers: _leaflet_test(volunteers, "two-sided").p_value,
            "This counts both tails. Would a very small slope be evidence against the leaflet?",
        ),
        Mistake(
            "tail taken from the null",
            lambda volunteers: _leaflet_test(volunteers, "less").p_value,
            "This is the area on the leaflet's side. The tail lies towards the alternative.",
            trap="trap-11",
        ),
        Mistake(
            "tested against zero",
            lambda volunteers: _leaflet_test(volunteers, null=0).p_value,
            "This tests whether beer has any effect. What slope does the leaflet allow?",
        ),
        Mistake(
            "normal tail",
            lambda volunteers: special.ndtr(-_leaflet_test(volunteers).statistic),
            "This is a tail of the normal distribution, but σ was estimated from 16 people.",
            trap="trap-07",
        ),
        Mistake(
            "t on n − 1 degrees of freedom",
            lambda volunteers: special.stdtr(15, -_leaflet_test(volunteers).statistic),
            "This uses 15 degrees of freedom. How many parameters did the line use up?",
        ),
        Mistake(
            "rounded too early",
            _leaflet_p_from_printed,
            "The method is right, but this starts from the printed 0.0180 and 0.0024. "
            "Use the unrounded slope and standard error.",
            shared=True,
        ),
        Mistake(
            "the t statistic",
            lambda volunteers: _leaflet_test(volunteers).statistic,
            "This is the right t. A p-value is a probability: turn it into a tail area.",
        ),
    ],
    hints=[
        "The leaflet's claim is the null hypothesis. Which slopes would contradict it?",
        r"Compute $t = (b_1 - 0.013)/\mathrm{SE}(b_1)$. Large positive values count against it.",
        'Pass your t to `bh.inference.t_p_value` with `df=14` and `alternative="greater"`.',
    ],
)

EXERCISES = [
    LOG_LIKELIHOOD,
    ERROR_VARIANCE,
    PULL_ON_SLOPE,
    UNBIASED,
    SLOPE_SE,
    REPEAT_STUDY,
    SLOPE_INTERVAL,
    LEAFLET_P,
]
