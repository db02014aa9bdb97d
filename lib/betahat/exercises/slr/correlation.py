"""Sums of squares and products, and the correlation (01_slr/1_line)."""

import numpy as np

from betahat.checking import READY_MADE_FITS, Choice, Distractor, Function, Mistake
from betahat.checking.exercise import Case
from betahat.exercises import _samples, _steps
from betahat.exercises.slr._cases import EDGES
from betahat.numerics.arrays import centre
from betahat.statistics import slr


def _clock_readings(rng: np.random.Generator, n: int) -> Case:
    # A start that is round in binary, and a few small steps with an exact mean: rounding then
    # drops the squared steps and nothing else, so every spelling of the shortcut gives 0.
    start = 2.0**24 * rng.integers(90, 110)
    while True:
        steps = rng.choice(np.arange(12.0), size=min(n, 9), replace=False)
        if 4 * steps.sum() % len(steps) == 0:
            return (start + (steps if n <= _samples.READABLE else steps / 4),)


SXY = Function(
    "slr.sxy",
    arguments="x, y",
    reference=slr.sxy,
    steps=lambda x, y: {"the deviations of x": centre(x), "the deviations of y": centre(y)},
    inputs=_samples.line,
    examples=EDGES,
    mistakes=[
        Mistake(
            "not centred",
            lambda x, y: x @ y,
            "This sums the products of the raw values. Where should each be measured from?",
        ),
        Mistake(
            "divided by n",
            lambda x, y: slr.sxy(x, y) / len(x),
            "This is the average product. Sxy is a total.",
        ),
        Mistake(
            "the sample covariance",
            lambda x, y: slr.sxy(x, y) / (len(x) - 1),
            "This is the sample covariance, which has been divided by n − 1. Sxy has not.",
        ),
        Mistake(
            "shortcut without its n",
            lambda x, y: x @ y - x.mean() * y.mean(),
            "This takes the product of the means off once. How many rows does the sum run over?",
        ),
        Mistake(
            "summed before multiplying",
            lambda x, y: 0.0,
            "This is always 0, as the sum of the deviations from a mean is. Sxy adds up their "
            "products, point by point.",
        ),
        Mistake(
            "products not summed",
            lambda x, y: centre(x) * centre(y),
            "This has a product for each point. Sxy is a single number.",
        ),
    ],
    hints=[
        "There are three steps: centre each array, multiply them point by point, add up.",
        "`x - x.mean()` centres a whole array at once, and `*` multiplies point by point.",
        "With `dx = x - x.mean()` and `dy` likewise, you want the sum of `dx * dy`.",
    ],
)

CLOCK_SXX = Function(
    "slr.clock_sxx",
    arguments="x",
    reference=slr.sxx,
    steps=lambda x: {"the deviations": centre(x)},
    inputs=_clock_readings,
    # The shortcut is right on these, which tells it from an answer that is always 0.
    examples=[([1, 2, 3, 4],), ([2, 2, 5, 5, 5],), ([999_997, 999_999, 1e6, 1_000_004],)],
    mistakes=[
        Mistake(
            "shortcut lost to rounding",
            lambda x: x @ x - len(x) * x.mean() ** 2,
            "This gives 0 for large readings, as when two huge sums are subtracted. Make the "
            "numbers small before you square, in sxy too if you call it.",
            trap="trap-01",
        ),
        Mistake(
            "not centred",
            lambda x: x @ x,
            "This squares the raw readings, so it depends on when the clock was started.",
        ),
        Mistake(
            "measured from the first reading",
            lambda x: np.sum((x - x[0]) ** 2),
            "This measures from the first reading. Sxx measures from another point.",
        ),
        Mistake("divided by n", np.var, "This is the average square. Sxx is a total."),
        Mistake(
            "the sample variance",
            slr.sample_variance,
            "This has been divided by n − 1. Sxx has not.",
        ),
        Mistake(
            "deviations summed unsquared",
            lambda x: 0.0,
            "This is 0 even for small readings, as the sum of the deviations is. Sxx adds up their "
            "squares.",
        ),
    ],
    hints=[
        "Only the gaps between the readings matter, and those are small.",
        "Subtracting two nearby readings loses nothing. Squaring a reading loses its last digits.",
        "Take `x.mean()` off `x` first. Then square, and add last.",
    ],
)

CORRELATION = Function(
    "slr.correlation",
    arguments="x, y",
    reference=slr.correlation,
    steps=lambda x, y: {
        **_steps.sums(x, y),
        "Syy": slr.syy(y),
        "the denominator": np.sqrt(slr.sxx(x) * slr.syy(y)),
    },
    inputs=_samples.line,
    examples=EDGES,
    refuses=(
        *READY_MADE_FITS,
        "numpy.*.corrcoef",
        "scipy.stats.*.pearsonr",
        "pandas.*.corr",
        "statistics.correlation",
    ),
    mistakes=[
        Mistake(
            "no square root",
            lambda x, y: slr.sxy(x, y) / (slr.sxx(x) * slr.syy(y)),
            "This changes when x goes from minutes to seconds, and a correlation must not. "
            "Compare the units of the numerator and the denominator.",
        ),
        Mistake(
            "no root and no brackets",
            lambda x, y: slr.slope(x, y) * slr.syy(y),
            "This multiplies by Syy, since Python reads a / b * c as (a / b) * c. "
            "The denominator also needs its square root.",
        ),
        Mistake(
            "root of Sxx only",
            lambda x, y: slr.sxy(x, y) / (np.sqrt(slr.sxx(x)) * slr.syy(y)),
            "This takes the root of Sxx but not of Syy. A correlation treats x and y alike.",
        ),
        Mistake(
            "brackets missing",
            lambda x, y: slr.correlation(x, y) * slr.syy(y),
            "This multiplies by the root of Syy. Python reads a / b * c as (a / b) * c.",
        ),
        Mistake(
            "not centred",
            lambda x, y: x @ y / np.sqrt((x @ x) * (y @ y)),
            "This measures x and y from 0, so adding 100 to every y would change it.",
        ),
        Mistake(
            "mixed divisors",
            lambda x, y: np.cov(x, y)[0, 1] / (x.std() * y.std()),
            "This is n/(n − 1) times too large, as when np.cov (which divides by n − 1) "
            "meets np.std (which divides by n).",
        ),
    ],
    hints=[
        "You need three sums, and your `sxy` can make all of them.",
        "$S_{xx}$ is `sxy(x, x)`, and $S_{yy}$ is `sxy(y, y)`.",
        "Divide `sxy(x, y)` by `np.sqrt(...)`, with the product of the other two inside the root.",
    ],
)

ZERO_CORRELATION = Choice(
    "slr.zero_correlation",
    correct="c",
    why="Correlation measures a straight-line trend only. A hump can have none, so plot the data.",
    mistakes=[
        Distractor(
            "a",
            "no correlation read as no relationship",
            "Set the explorer to Parabola with ρ at 1. Does x tell you nothing about y there?",
            trap="trap-02",
        ),
        Distractor(
            "b",
            "no correlation read as a curve",
            "A curve can give a correlation near 0. So can a shapeless cloud.",
        ),
        Distractor(
            "d",
            "correlation read as spread",
            "The spread of y is divided out of a correlation. Multiply every yield by 100: "
            "what happens to it?",
        ),
    ],
    hints=[
        "Use the explorer to make two very different pictures with a correlation near 0.",
        "Try Line with ρ = 0, then Parabola with ρ = 1. The right option is true of both.",
        "Look at the fitted line in both pictures. What do the two lines have in common?",
    ],
)

EXERCISES = [SXY, CLOCK_SXX, CORRELATION, ZERO_CORRELATION]
