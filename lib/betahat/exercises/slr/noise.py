"""The likelihood, and the variance of the errors (01_slr/2_uncertainty)."""

import numpy as np

from betahat.checking import Function, Mistake
from betahat.checking.exercise import Case
from betahat.exercises import _samples, _steps
from betahat.exercises.slr._cases import EXACT, SCATTERED, TIED
from betahat.statistics import slr


def _candidate_line(rng: np.random.Generator, n: int) -> Case:
    # Few points and a plausible variance, so that multiplying the densities cannot underflow.
    x, y = _samples.line(rng, min(n, 25))
    b0, b1 = round(slr.intercept(x, y)) + 1.0, round(slr.slope(x, y), 1)
    return x, y, b0, b1, 1 + np.ceil(rng.uniform(0.5, 2) * slr.line_sse(x, y, b0, b1) / len(x))


LOG_LIKELIHOOD = Function(
    "slr.log_likelihood",
    arguments="x, y, b0, b1, variance",
    reference=slr.log_likelihood,
    steps=lambda x, y, b0, b1, variance: {
        "the errors": y - b0 - b1 * x,
        "the sum of squared errors": (sse := slr.line_sse(x, y, b0, b1)),
        "the term with the squares": sse / (2 * variance),
        "the term with the log": -len(y) / 2 * np.log(2 * np.pi * variance),
    },
    inputs=_candidate_line,
    examples=[(*EXACT, 5.0, -2.0, 0.25), (*TIED, 0.0, 0.0, 9.0)],
    allows=("betahat.statistics.slr.line.*", "betahat.statistics.inference.t_critical"),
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
            "slope's part with the wrong sign",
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
    steps=_steps.line_noise,
    inputs=_samples.line,
    examples=(*SCATTERED, EXACT),
    mistakes=[
        Mistake(
            "divided by n",
            slr.mle_variance,
            "This is SSE/n, the maximum likelihood estimate, which is too small on average. Does "
            "your divisor come to the number of residuals that are free to vary?",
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
            "This is always 0, as the sum of the residuals is. The SSE adds up their squares, and "
            "a square is written ** 2.",
        ),
        Mistake("not divided", slr.sse, "This is the SSE, which grows with every point added."),
    ],
    hints=[
        "It is nearly the average of the squared residuals.",
        "`bh.slr.residuals(x, y)` gives the residuals. They obey two equations.",
        "Sum their squares and divide by `(len(y) - 2)`, brackets included.",
    ],
)

EXERCISES = [LOG_LIKELIHOOD, ERROR_VARIANCE]
