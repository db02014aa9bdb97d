"""Intervals for the mean response and for a new y (01_slr/3_prediction)."""

import numpy as np

from betahat.checking import Function, Mistake, Number
from betahat.checking.exercise import Case
from betahat.data.kinds import Values
from betahat.exercises import _samples, _steps
from betahat.exercises.slr._cases import FALLING, LEVEL, TIED, geyser
from betahat.exercises.slr._intervals import multiplier_mistakes
from betahat.numerics.arrays import Array
from betahat.statistics import inference, slr


def _line_and_new_x(rng: np.random.Generator, n: int) -> Case:
    x, y = _samples.line(rng, n)
    x_new = x.mean() + rng.uniform(-3, 3) * x.std()
    return x, y, round(x_new, 0 if n <= _samples.READABLE else 2)


def _s_times_root(x: Array, y: Array, factor: float) -> float:
    return np.sqrt(slr.error_variance(x, y) * factor)


def _around_line(x: Array, y: Array, x_new: float, level: float, se: Values, lost: int = 2) -> Case:
    return inference.t_interval(slr.mean_response(x, y, x_new), se, df=len(x) - lost, level=level)


def _with_variance(x: Array, x_new: float, variance: float) -> Values:
    return np.sqrt(slr.prediction_variance(x, x_new, variance))


MEAN_SE = Function(
    "slr.mean_se",
    arguments="x, y, x_new",
    reference=slr.mean_se,
    steps=lambda x, y, x_new: {
        **_steps.line_noise(x, y),
        "the squared distance from the mean of x": (x_new - x.mean()) ** 2,
        "the factor of s²": slr.mean_variance(x, x_new, 1),
    },
    inputs=_line_and_new_x,
    examples=[(*FALLING, 2.5), (*TIED, 0.0), (*LEVEL, 40.0)],
    mistakes=[
        Mistake(
            "distance term dropped",
            lambda x, y, x_new: _s_times_root(x, y, 1 / len(x)),
            "This is the standard error at x̄, whatever x_new is. Away from x̄, what else can move "
            "the line's height?",
        ),
        Mistake(
            "1/n dropped",
            lambda x, y, x_new: abs(x_new - x.mean()) * slr.slope_se(x, y),
            "This is 0 at x̄, as if the line could tilt but never shift up or down.",
        ),
        Mistake(
            "distance measured from 0",
            lambda x, y, x_new: _s_times_root(x, y, 1 / len(x) + x_new**2 / slr.sxx(x)),
            "This is smallest at x = 0. About which point does the line pivot?",
        ),
        Mistake(
            "the error of one new y",
            slr.prediction_se,
            "This includes the scatter of a new observation. Here we want only the line's height.",
        ),
        Mistake(
            "brackets missing",
            lambda x, y, x_new: np.sqrt(
                slr.error_variance(x, y) / len(x) + (x_new - x.mean()) ** 2 / slr.sxx(x)
            ),
            "Here s² multiplies only the 1/n. It scales the tilt's share too.",
        ),
        Mistake(
            "s left out",
            lambda x, y, x_new: np.sqrt(1 / len(x) + (x_new - x.mean()) ** 2 / slr.sxx(x)),
            "This never looks at y, so noisy data would seem as sure as tidy data.",
        ),
        Mistake(
            "distance not squared",
            lambda x, y, x_new: _s_times_root(x, y, 1 / len(x) + (x_new - x.mean()) / slr.sxx(x)),
            "This is smaller to the left of x̄ than to the right, or is nan there. Should the side "
            "matter?",
        ),
        Mistake(
            "s² outside the root",
            lambda x, y, x_new: slr.mean_se(x, y, x_new) * np.sqrt(slr.error_variance(x, y)),
            "This multiplies the root by s², so its units are those of y².",
        ),
    ],
    hints=[
        "Two variances add: one for the line's height at the centre, one for its tilt.",
        "The tilt's share is `(x_new - x.mean()) ** 2 / bh.slr.sxx(x)`. Add the other share to it.",
        "Multiply `1 / len(x)` plus the tilt's share by `bh.slr.error_variance(x, y)`, and take "
        "the root of the product.",
    ],
)

PREDICTION_INTERVAL = Function(
    "slr.prediction_interval",
    arguments="x, y, x_new, level",
    reference=slr.prediction_interval,
    steps=lambda x, y, x_new, level: {
        **_steps.line_noise(x, y),
        "the prediction": slr.mean_response(x, y, x_new),
        "the prediction's standard error": slr.prediction_se(x, y, x_new),
        **_steps.t_table(level, len(x) - 2),
    },
    inputs=lambda rng, n: (*_line_and_new_x(rng, n), _samples.level(rng)),
    examples=[(*FALLING, 2.5, 0.95), (*TIED, 0.0, 0.5), (*LEVEL, 40.0, 0.999)],
    mistakes=[
        Mistake(
            "the interval for the mean",
            slr.mean_interval,
            "This covers the height of the line. Even if you knew the line exactly, would a new "
            "observation land on it?",
            trap="trap-13",
        ),
        *multiplier_mistakes(slr.mean_response, slr.prediction_se, notebook_df=270),
        Mistake(
            "distance term dropped",
            lambda x, y, at, level: _around_line(
                x, y, at, level, slr.prediction_se(x, y, x.mean())
            ),
            "This is equally wide at every x_new. An error in the slope matters more far from x̄.",
        ),
        Mistake(
            "1/n dropped",
            lambda x, y, at, level: _around_line(
                x, y, at, level, _s_times_root(x, y, 1 + (at - x.mean()) ** 2 / slr.sxx(x))
            ),
            "This allows for the new error and for the line's tilt, but not for its height at x̄.",
        ),
        Mistake(
            "the line taken as exact",
            lambda x, y, at, level: _around_line(x, y, at, level, _s_times_root(x, y, 1)),
            "This allows for the new observation's scatter only. The line was estimated too.",
        ),
        Mistake(
            "1 added in place of s²",
            lambda x, y, at, level: _around_line(
                x, y, at, level, np.sqrt(1 + slr.mean_se(x, y, at) ** 2)
            ),
            "This adds 1 to the square of mean_se. In the formula that 1 is multiplied by s²: "
            "what is the variance of the new error?",
        ),
        Mistake(
            "centred on x_new",
            lambda x, y, at, level: inference.t_interval(
                at, slr.prediction_se(x, y, at), df=len(x) - 2, level=level
            ),
            "This interval is centred on x_new itself. Which y does the line predict?",
        ),
        Mistake(
            "standard errors added",
            lambda x, y, at, level: _around_line(
                x, y, at, level, _s_times_root(x, y, 1) + slr.mean_se(x, y, at)
            ),
            "This adds s to the line's standard error. What adds, for independent errors?",
        ),
        Mistake(
            "SSE divided by n",
            lambda x, y, at, level: _around_line(
                x, y, at, level, _with_variance(x, at, slr.mle_variance(x, y))
            ),
            "This estimates σ² by SSE/n, which runs low. How many residuals are free to vary?",
            trap="trap-04",
        ),
        Mistake(
            "SSE divided by n − 1",
            lambda x, y, at, level: _around_line(
                x, y, at, level, _with_variance(x, at, slr.sse(x, y) / (len(x) - 1))
            ),
            "This estimates σ² by SSE/(n − 1). How many parameters did the line use up?",
        ),
        Mistake(
            "n − 1 throughout",
            lambda x, y, at, level: _around_line(
                x, y, at, level, _with_variance(x, at, slr.sse(x, y) / (len(x) - 1)), lost=1
            ),
            "Both s and the multiplier here allow for one estimated parameter. "
            "How many has a line?",
        ),
    ],
    hints=[
        "A prediction error has two independent parts, so two variances add.",
        "They are `bh.slr.error_variance(x, y)` and the square of your `mean_se(x, y, x_new)`.",
        "Multiply the root of their sum by `bh.inference.t_critical((1 - level) / 2, len(y) - 2)`, "
        "and go that far each way from the line's height at `x_new`.",
    ],
)

BE_BACK_BY = Number(
    "slr.be_back_by",
    data="faithful",
    reference=lambda eruptions: slr.prediction_interval(*geyser(eruptions), 4, 0.9)[0],
    why="A one-sided 95% bound is one end of a two-sided 90% interval.",
    mistakes=[
        Mistake(
            "two-sided 95% interval",
            lambda eruptions: slr.prediction_interval(*geyser(eruptions), 4, 0.95)[0],
            "Only 2.5% of waits are shorter than this: the critical value has α/2 in its tail. "
            "She can spend all 5% on one side.",
            trap="trap-10",
        ),
        Mistake(
            "a bound for the mean",
            lambda eruptions: slr.mean_interval(*geyser(eruptions), 4, 0.9)[0],
            "This bounds the average wait. She is waiting for one eruption.",
            trap="trap-13",
        ),
        Mistake(
            "the 95% interval for the mean",
            lambda eruptions: slr.mean_interval(*geyser(eruptions), 4, 0.95)[0],
            "This is about the average wait, and leaves 2.5% below it. She is waiting for one "
            "eruption, and accepts 5%.",
            trap="trap-13",
        ),
        Mistake(
            "the fitted value",
            lambda eruptions: slr.mean_response(*geyser(eruptions), 4),
            "Half of all eruptions would come sooner than this.",
        ),
        Mistake(
            "the upper end of the 95% interval",
            lambda eruptions: slr.prediction_interval(*geyser(eruptions), 4, 0.95)[1],
            "By this time nearly every eruption has already started. Which end keeps her safe?",
        ),
        Mistake(
            "the upper end",
            lambda eruptions: slr.prediction_interval(*geyser(eruptions), 4, 0.9)[1],
            "By this time 95% of eruptions have already started.",
        ),
    ],
    hints=[
        "She misses it only if the wait is *shorter* than her absence. Which end matters?",
        "Which two-sided level leaves 5% below the lower end?",
        "Take the lower end of `prediction_interval(duration, wait, 4, 0.90)`.",
    ],
)

EXERCISES = [MEAN_SE, PREDICTION_INTERVAL, BE_BACK_BY]
