"""The exercises of chapter 00: functions, numbers and choices, to learn how checks work."""

import numpy as np
import pandas as pd

from betahat.checking import Choice, Distractor, Function, Mistake, Number
from betahat.exercises import _samples
from betahat.numerics.arrays import centre
from betahat.statistics import slr


def _means(eruptions: pd.DataFrame, test: str = ">", column: str = "wait") -> list[float]:
    return [eruptions.query(f"duration {test} {cut}")[column].mean() for cut in (2, 3, 4)]


SAMPLE_VARIANCE = Function(
    "start.sample_variance",
    arguments="y",
    reference=slr.sample_variance,
    steps=lambda y: {
        "the deviations": centre(y),
        "the sum of squares": slr.syy(y),
        "the divisor": len(y) - 1,
    },
    inputs=lambda rng, n: (_samples.numbers(rng, n),),
    examples=[([4, 4, 4],), ([-2, 2, 0, 0],)],
    mistakes=[
        Mistake(
            "divided by n",
            np.var,
            "This is the plain average of the squares. Look again at the formula's divisor.",
        ),
        Mistake(
            "brackets missing",
            lambda y: np.var(y) - 1,
            "This divides first and subtracts afterwards. Python reads a / n - 1 as (a / n) - 1.",
        ),
        Mistake(
            "not centred",
            lambda y: y @ y / (len(y) - 1),
            "This squares the values themselves, so adding 100 to each would change it.",
        ),
        Mistake(
            "always zero",
            lambda y: np.sum(centre(y)) ** 2 / (len(y) - 1),
            "This is always 0, as the sum of the deviations from a mean is. The formula adds up "
            "their squares.",
        ),
        Mistake(
            "the standard deviation",
            lambda y: np.std(y, ddof=1),
            "This is the standard deviation, which is the square root of what is asked.",
        ),
    ],
    hints=[
        "Work from the inside out: subtract the mean, square, add up, divide.",
        "`(y - y.mean()) ** 2` is the array of squares, and `len(y)` is $n$.",
        "Take `np.sum` of the squares and divide by `(len(y) - 1)`, brackets included.",
    ],
)

SHORT_WAIT = Number(
    "start.short_wait",
    data="faithful",
    reference=lambda eruptions: eruptions.query("duration < 3")["wait"].mean(),
    why="That is 16 minutes below the overall mean. Chapter 1 turns this clue into a forecast.",
    mistakes=[
        Mistake(
            "all the eruptions",
            lambda eruptions: eruptions["wait"].mean(),
            "This is the mean of all 272 waits. Pick out the short eruptions first.",
        ),
        Mistake(
            "the long eruptions",
            lambda eruptions: eruptions.query("duration >= 3")["wait"].mean(),
            "This is the mean for the other group. Which way does your comparison point?",
        ),
        Mistake(
            "the mean duration",
            lambda eruptions: eruptions.query("duration < 3")["duration"].mean(),
            "You have the right rows, but this is the mean of their durations.",
        ),
        Mistake(
            "the share of short eruptions",
            lambda eruptions: (eruptions["duration"] < 3).mean(),
            "This is the mean of the True and False values. Use them to pick from the waits.",
        ),
    ],
    hints=[
        "Ask a question of one array, and use the answers to pick from the other.",
        "`duration < 3` is True for each short eruption.",
        "`wait[duration < 3]` holds the waits that you want. Take their mean.",
    ],
)

MORE_NOISE = Choice(
    "start.more_noise",
    correct="b",
    why="Noise makes the estimate less sure, but pushes it in neither direction.",
    mistakes=[
        Distractor(
            "a",
            "noise thought to flatten the line",
            "Set the noise to 4 and draw ten samples. Is the fitted slope below the truth in all?",
        ),
        Distractor(
            "c",
            "noise thought to steepen the line",
            "Set the noise to 4 and draw ten samples. Is the fitted slope above the truth in all?",
        ),
        Distractor(
            "d",
            "noise thought to cancel exactly",
            "Compare the size of Fitted − true over a few samples at noise 0.5, then at noise 4.",
        ),
    ],
    hints=[
        "One sample cannot settle this. Draw several at each setting.",
        "Watch both the sign and the size of *Fitted − true*.",
        "At noise 4, does that number keep one sign? Is it as small as at noise 0.5?",
    ],
)

WAIT_COLUMN = Choice(
    "start.wait_column",
    correct="ac",
    why="The colon takes every row. The second of two columns is number 1, and is also the last.",
    mistakes=[
        Distractor(
            "b", "a row for a column", "The first index picks rows. This is one whole eruption."
        ),
        Distractor(
            "d", "counted from 1", "Positions start at 0, so two columns have the numbers 0 and 1."
        ),
    ],
    hints=[
        "The index before the comma picks rows, and the one after it picks columns.",
        "Positions count from 0. Negative ones count back from the end.",
    ],
)

MEAN_WAITS = Number(
    "start.mean_waits",
    data="faithful",
    shared=True,
    reference=_means,
    why="The higher the cut, the longer the mean wait.",
    mistakes=[
        Mistake(
            "the mean durations",
            lambda eruptions: _means(eruptions, column="duration"),
            "You have the right rows, but these are the means of column 0.",
        ),
        Mistake(
            "the shorter eruptions",
            lambda eruptions: _means(eruptions, "<"),
            "These are for the eruptions below each cut. Which way does your comparison point?",
        ),
        Mistake(
            "the cut itself included",
            lambda eruptions: _means(eruptions, ">="),
            "Some eruptions lasted exactly 2 or 4 minutes. They are not longer than the cut.",
        ),
        Mistake(
            "only the last turn kept",
            lambda eruptions: _means(eruptions)[-1],
            "This is for the last cut alone. Start the list before the loop, and append inside it.",
        ),
    ],
    hints=[
        "Do it for one cut first. Then put those lines inside the loop.",
        "`table[table[:, 0] > cut]` keeps the rows that you want. Their waits are in column 1.",
        "Set `mean_waits = []` before the loop, and call `mean_waits.append(...)` in each turn.",
    ],
)

EXERCISES = [SAMPLE_VARIANCE, SHORT_WAIT, MORE_NOISE, WAIT_COLUMN, MEAN_WAITS]
