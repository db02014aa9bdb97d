"""Reading a log model in percentages (05_transforms/2_logs)."""

import numpy as np
import pandas as pd

from betahat.checking import Function, Mistake, Number
from betahat.checking.exercise import Case
from betahat.exercises.transforms._cases import SIDES
from betahat.statistics import slr
from betahat.statistics.transforms import percentage_effect


def _slope_and_step(rng: np.random.Generator, n: int) -> Case:
    return float(rng.choice(SIDES) * rng.integers(1, 13) / 10), float(rng.choice([-2, 0.5, 2, 3]))


def _log_log_slope(mammals: pd.DataFrame) -> float:
    return slr.slope(*np.log(mammals[["body", "brain"]].to_numpy()).T)


PERCENT_CHANGE = Function(
    "transforms.percent_change",
    arguments="b, step",
    reference=lambda b, step: percentage_effect(b * step),
    steps=lambda b, step: {"the factor": np.exp(b * step)},
    inputs=_slope_and_step,
    examples=[(0.0, 2.0), (0.01, 1.0), (-0.5, 1.0)],
    mistakes=[
        Mistake(
            "coefficient read as a percentage",
            lambda b, step: 100 * b * step,
            "This is 100 times the change in log y, which is close only for small changes. "
            "It could even report a fall of more than 100%.",
            trap="trap-51",
        ),
        Mistake(
            "percentages added",
            lambda b, step: step * percentage_effect(b),
            "This adds up one percentage for each unit. They compound, like interest.",
        ),
        Mistake(
            "the new level",
            lambda b, step: 100 * np.exp(b * step),
            "This is the new y as a percentage of the old. With b = 0, the change should be 0.",
        ),
        Mistake(
            "a fraction",
            lambda b, step: np.expm1(b * step),
            "This is the change as a fraction. A rise of a quarter should be 25.",
        ),
        Mistake(
            "brackets missing",
            lambda b, step: 100 * np.exp(b * step) - 1,
            "This takes the 1 off after multiplying by 100. With b = 0 it gives 99.",
        ),
        Mistake(
            "step ignored",
            lambda b, step: percentage_effect(b),
            "This is the change for one unit, whatever the step.",
        ),
        Mistake(
            "the factor",
            lambda b, step: np.exp(b * step),
            "This is the factor that multiplies y. A factor of 1.25 should be reported as 25.",
        ),
        Mistake(
            "step outside exp",
            lambda b, step: 100 * (np.exp(b) * step - 1),
            "This multiplies the factor by the step. A step of 0 should change nothing.",
        ),
        Mistake(
            "1 subtracted inside exp",
            lambda b, step: 100 * np.exp(b * step - 1),
            "The 1 has come off the exponent. It should come off the factor.",
        ),
    ],
    hints=[
        r"By how much does $\log y$ change? By what factor, then, is $y$ multiplied?",
        "The factor is `np.exp(b * step)`.",
        "A factor of 1.25 is a change of 25%: subtract 1, then multiply by 100.",
    ],
)

DOUBLING = Number(
    "transforms.doubling",
    data="mammals",
    reference=lambda mammals: percentage_effect(_log_log_slope(mammals) * np.log(2)),
    why="That is well short of 100%, so larger mammals have less brain for each kilogram.",
    mistakes=[
        Mistake(
            "coefficient read as a percentage",
            lambda mammals: 100 * _log_log_slope(mammals),
            "This is 100 times the slope. A doubling is far too large a change for that shortcut.",
            trap="trap-51",
        ),
        Mistake(
            "a step of 1",
            lambda mammals: percentage_effect(_log_log_slope(mammals)),
            "A step of 1 in log(body) multiplies the body by 2.718. Which step doubles it?",
        ),
        Mistake(
            "a step of 2",
            lambda mammals: percentage_effect(2 * _log_log_slope(mammals)),
            "This adds 2 to log(body). What happens to the log of a number that doubles?",
        ),
        Mistake(
            "the factor",
            lambda mammals: 2 ** _log_log_slope(mammals),
            "This is the factor that multiplies the brain. Turn it into a percentage change.",
        ),
        Mistake(
            "change in the log",
            lambda mammals: 100 * _log_log_slope(mammals) * np.log(2),
            "The step is right, but this is 100 times the change in log(brain).",
            trap="trap-51",
        ),
        Mistake(
            "the new level",
            lambda mammals: 100 * 2 ** _log_log_slope(mammals),
            "This is the larger brain as a percentage of the smaller. How much of it is extra?",
        ),
        Mistake(
            "a fraction",
            lambda mammals: 2 ** _log_log_slope(mammals) - 1,
            "This is the change as a fraction. Give it as a percentage.",
        ),
        Mistake(
            "slope doubled",
            lambda mammals: 200 * _log_log_slope(mammals),
            "This is 200 times the slope. Find the step in log(body), then the factor that it "
            "gives.",
        ),
    ],
    hints=[
        "The predictor is `log(body)`. By how much does it rise when the body doubles?",
        r"$\log(2x) = \log x + \log 2$.",
        "Give your `percent_change` the fitted slope and a step of `np.log(2)`.",
    ],
)

EXERCISES = [PERCENT_CHANGE, DOUBLING]
