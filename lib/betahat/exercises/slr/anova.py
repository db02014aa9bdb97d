"""The analysis of variance, R², and the sign's audit (01_slr/3_prediction)."""

import numpy as np
import pandas as pd

from betahat.checking import (
    Choice,
    Derivation,
    Distractor,
    Function,
    Mistake,
    Number,
    Plot,
    Points,
    Written,
)
from betahat.exercises import _samples, _steps
from betahat.exercises.slr._cases import EXACT, SCATTERED, geyser
from betahat.numerics.arrays import Array
from betahat.statistics import slr


def _msr_with(eruptions: pd.DataFrame, true_slope: float = -0.5, variance: float = 36) -> float:
    return slr.expected_msr(geyser(eruptions)[0], true_slope, variance)


def _residuals(eruptions: pd.DataFrame) -> Array:
    return slr.residuals(*geyser(eruptions))


def _lagged(values: Array, lag: int = 1) -> list[Points]:
    return [
        Points("the pairs of neighbouring residuals", values[: len(values) - lag], values[lag:])
    ]


AVERAGE_MSR = Number(
    "slr.average_msr",
    data="faithful",
    reference=_msr_with,
    why="MSE would average 36. A slope of +0.5 would lift MSR above that by just as much.",
    mistakes=[
        Mistake(
            "slope not squared",
            lambda eruptions: 36 - 0.5 * slr.sxx(eruptions["duration"]),
            "This is negative, and a mean square cannot be. Should the slope's sign matter?",
            trap="trap-14",
        ),
        Mistake(
            "sign dropped, slope not squared",
            lambda eruptions: 36 + 0.5 * slr.sxx(eruptions["duration"]),
            "This uses the size of the slope as it stands. Do the two terms have the same units?",
            trap="trap-14",
        ),
        Mistake(
            "brackets missing",
            lambda eruptions: 36 - 0.25 * slr.sxx(eruptions["duration"]),
            "This subtracts the slope's part. Python reads -0.5**2 as -(0.5**2).",
        ),
        Mistake(
            "σ taken for the variance",
            lambda eruptions: _msr_with(eruptions, variance=6),
            "This adds σ, in minutes, to a term in squared minutes.",
        ),
        Mistake(
            "noise left out",
            lambda eruptions: _msr_with(eruptions, variance=0),
            "This is MSR for points exactly on the line. The line fits some noise too.",
        ),
    ],
    hints=[
        "MSR has a part from the noise and a part from the trend. The waits are not needed.",
        "$S_{xx}$ is `bh.slr.sxx(duration)`. Both $\\sigma$ and $\\beta_1$ enter as squares.",
        "Add `6**2` to `(-0.5) ** 2` times $S_{xx}$, keeping the brackets.",
    ],
)

WEAK_SLOPE = Choice(
    "slr.weak_slope",
    correct="b",
    why="MSR exceeds MSE on average, not in every sample. A small F cannot show that β₁ = 0.",
    mistakes=[
        Distractor(
            "a",
            "an average taken for a guarantee",
            "The inequality is between expectations. Set the explorer's slope to 0.1 and "
            "draw a few samples.",
            trap="trap-15",
        ),
        Distractor(
            "c",
            "slope not squared",
            "Turn the data upside down: the slope changes sign. Does SSR change?",
            trap="trap-14",
        ),
        Distractor(
            "d",
            "mean squares confused with sums",
            "SST = SSR + SSE sets no order on SSR and SSE, nor on their mean squares.",
        ),
    ],
    hints=[
        "MSR and MSE both change from sample to sample.",
        "Set the explorer's slope to 0.1, then to −0.1, and watch F over several samples.",
        r"When $\beta_1^2 S_{xx}$ is small beside $\sigma^2$, the two expectations nearly agree.",
    ],
)

R_SQUARED = Function(
    "slr.r_squared",
    arguments="x, y",
    reference=slr.r2,
    steps=lambda x, y: _steps.line_sse(x, y) | {"the SST": slr.syy(y)},
    inputs=_samples.line,
    examples=(*SCATTERED, EXACT),
    mistakes=[
        Mistake(
            "the share left over",
            lambda x, y: 1 - slr.r2(x, y),
            "This is 0 for a perfect fit. It is the share that the line does not account for.",
        ),
        Mistake("the correlation", slr.correlation, "This can be negative, and a share cannot."),
        Mistake(
            "divided by SSE",
            lambda x, y: np.divide(slr.ssr(x, y), slr.sse(x, y)),
            "This compares one part with the other, and can pass 1. A share is of the whole.",
        ),
        Mistake(
            "MSE taken for SSE",
            lambda x, y: 1 - slr.error_variance(x, y) / slr.syy(y),
            "This sets a mean square against a sum. The error variance is SSE/(n − 2), not SSE.",
        ),
        Mistake(
            "slope not squared",
            lambda x, y: slr.sxy(x, y) / slr.syy(y),
            "This has b₁·Sxx on top, which can be negative. SSR is a sum of squares.",
        ),
        Mistake(
            "total not centred",
            lambda x, y: 1 - slr.sse(x, y) / (y @ y),
            "This measures y's variation from 0, so adding 100 to every y would change it.",
        ),
        Mistake(
            "mean squares used",
            lambda x, y: 1 - slr.error_variance(x, y) / slr.sample_variance(y),
            "This divides each sum by its degrees of freedom, giving chapter 2's adjusted R².",
        ),
    ],
    hints=[
        "You need the total sum of squares, and either one of its two parts.",
        "SST is `bh.slr.syy(y)`, and SSE is the sum of the squared `bh.slr.residuals(x, y)`.",
        "SSR is SST minus SSE. Divide it by SST.",
    ],
)

SQUARE_STEPS = Derivation(
    "slr.square_steps",
    steps={"e": "", "a": "e", "c": "a"},
    why="So R² cannot tell a rising line from a falling one, and is the same for x on y.",
    mistakes=[
        Distractor(
            "b", "slope not squared", "SSR has the square of Sxy/Sxx, so only one Sxx cancels."
        ),
        Distractor("d", "the total of x", "SST is the variation of the response, and not of x."),
        Distractor(
            "f",
            "slope taken for the correlation",
            "Sxy/Sxx is the slope, which has units. What does the correlation divide by?",
        ),
    ],
    hints=[
        "Work it out on paper first, with $b_1 = S_{xy}/S_{xx}$.",
        "Three steps are true: one finds SSR, one finds $R^2$, and one recognises the result.",
    ],
)

TWO_LABS = Choice(
    "slr.two_labs",
    correct="d",
    why="SSR is b₁²·Sxx, so spreading x out raises R² with the same line and the same noise.",
    mistakes=[
        Distractor(
            "a",
            "higher R² read as a better model",
            "R² checks no assumption. Anscombe's arch has the same R² as his straight cloud.",
            trap="trap-16",
        ),
        Distractor(
            "b",
            "R² read as precision",
            "At x̄, the width of a prediction interval depends on s and n. Compare them.",
            trap="trap-16",
        ),
        Distractor(
            "c",
            "R² read as the size of the effect",
            "The effect of a beer is the slope. SSR depends on the slope and on what else?",
        ),
    ],
    hints=[
        "The labs have the same n and s, so they have the same SSE.",
        r"Then the difference lies in $\mathrm{SSR} = b_1^2 S_{xx}$.",
        "Could the two values of SSR differ even if the slopes were equal?",
    ],
)

LAG_PLOT = Plot(
    "slr.lag_plot",
    data="faithful",
    reference=lambda eruptions: _lagged(_residuals(eruptions)),
    why="The whole cloud tilts gently downwards, so no single pair is behind the correlation.",
    mistakes=[
        Mistake(
            "waits for residuals",
            lambda eruptions: _lagged(geyser(eruptions)[1]),
            "These are the waits themselves. Take off what the line predicts first.",
        ),
        Mistake(
            "each residual against itself",
            lambda eruptions: _lagged(_residuals(eruptions), lag=0),
            "Both axes have the same rows. One should start a row later than the other.",
        ),
        Mistake(
            "residuals against duration",
            lambda eruptions: [Points("residuals", geyser(eruptions)[0], _residuals(eruptions))],
            "This is the ordinary residual plot. Here both axes hold residuals.",
        ),
    ],
    hints=[
        "`bh.slr.residuals(duration, wait)` gives the residuals, in the order of the rows.",
        "For an array `r`, `r[:-1]` is all but the last and `r[1:]` is all but the first.",
        "Give those two to `ax.scatter`, and finish with `ax.set(xlabel=..., ylabel=...)`.",
    ],
)

NOTE_TO_RANGER = Written(
    "slr.note_to_ranger",
    hints=[
        "Give the time and the range first. Then say what the range promises, without symbols.",
        "Her colleague's interval answers a real question. Which one, and do visitors ask it?",
        "For the limit, think of when the data were taken, or of which durations are rare in them.",
    ],
)

EXERCISES = [AVERAGE_MSR, WEAK_SLOPE, R_SQUARED, SQUARE_STEPS, TWO_LABS, LAG_PLOT, NOTE_TO_RANGER]
