"""The running total, and the adoptions of one period (12_bass/1_curve)."""

from collections.abc import Callable

import numpy as np

from betahat.checking import Choice, Distractor, Function, Mistake
from betahat.checking.exercise import Case
from betahat.exercises._samples import READABLE
from betahat.exercises.bass._cases import market, rates_exchanged
from betahat.numerics.arrays import Array
from betahat.statistics import diffusion
from betahat.statistics.diffusion import cumulative_adopters, period_adoptions


def _times(rng: np.random.Generator, n: int) -> Case:
    return np.round(rng.uniform(0, 12, n), 0 if n <= READABLE else 2), *market(rng, n)


def _periods(rng: np.random.Generator, n: int) -> Case:
    return rng.integers(1, 16, n).astype(float), *market(rng, n)


def _as_share(right: Callable[..., object]) -> Mistake:
    return Mistake(
        "m left out",
        lambda t, m, p, q: right(t, 1, p, q),
        "These are shares of the market. The exercise counts adopters.",
    )


def _decay(t: Array, p: float, q: float) -> Array:
    return np.exp(-(p + q) * t)


def _total(decay: Array, m: float, ratio: float) -> Array:
    return m * (1 - decay) / (1 + ratio * decay)


CUMULATIVE_ADOPTERS = Function(
    "bass.cumulative_adopters",
    arguments="t, m, p, q",
    reference=cumulative_adopters,
    steps=lambda t, m, p, q: {
        "the decay": (decay := np.exp(-(p + q) * t)),
        "the denominator": 1 + q / p * decay,
    },
    inputs=_times,
    examples=[
        ([0, 1, 5], 1000.0, 0.03, 0.38),
        ([0, 1, 2, 3], 1000.0, 0.5, 0.01),
        ([0.5, 2, 4, 200], 50.0, 0.2, 0.2),
        ([1, 10, 20, 30], 1e6, 0.0001, 0.6),
    ],
    mistakes=[
        rates_exchanged(
            cumulative_adopters,
            "Your ratio underneath is upside down, as if p and q had changed places. "
            "A small p should make for a slow start.",
        ),
        _as_share(cumulative_adopters),
        Mistake(
            "the rate",
            diffusion.adoption_rate,
            "This is the rate of adoption, which dies away. The running total never falls.",
            trap="trap-101",
        ),
        Mistake(
            "those still waiting",
            lambda t, m, p, q: m - cumulative_adopters(t, m, p, q),
            "This starts at m and decays, so it counts those who have not adopted.",
            trap="trap-101",
        ),
        Mistake(
            "one period's adopters",
            period_adoptions,
            "This counts the latest period only. N(t) counts everyone since the launch.",
        ),
        Mistake(
            "minus sign lost",
            lambda t, m, p, q: _total(1 / _decay(t, p, q), m, q / p),
            "This E grows with time. It should fall from 1 towards 0.",
        ),
        Mistake(
            "minus sign on p only",
            lambda t, m, p, q: _total(_decay(t, p, -q), m, q / p),
            "The exponent here is (−p + q)t. The minus sign belongs to both rates.",
        ),
        Mistake(
            "no brackets in the exponent",
            lambda t, m, p, q: _total(np.exp(-p + q * t), m, q / p),
            "In this exponent only q is multiplied by t, and only p is negated.",
        ),
        Mistake(
            "no brackets underneath",
            lambda t, m, p, q: m * (1 - _decay(t, p, q)) + q / p * _decay(t, p, q),
            "This divides by 1 and then adds the rest. Put the whole denominator in brackets.",
        ),
        Mistake(
            "no brackets on top",
            lambda t, m, p, q: m - _decay(t, p, q) / (1 + q / p * _decay(t, p, q)),
            "This starts near m. Put 1 − E in brackets before you multiply and divide.",
        ),
        Mistake(
            "m multiplies only the 1",
            lambda t, m, p, q: (m - _decay(t, p, q)) / (1 + q / p * _decay(t, p, q)),
            "This is not 0 at the launch. m multiplies the whole of 1 − E.",
        ),
        Mistake(
            "t outside the exponential",
            lambda t, m, p, q: _total(np.exp(-(p + q)) * t, m, q / p),
            "This E is 0 at the launch, and should be 1. All of −(p + q)t belongs in the exponent.",
        ),
        Mistake(
            "E left out underneath",
            lambda t, m, p, q: m * (1 - _decay(t, p, q)) / (1 + q / p),
            "This levels off below m. The denominator should fall towards 1 as time passes.",
        ),
        Mistake(
            "E multiplies the whole denominator",
            lambda t, m, p, q: m * (1 / _decay(t, p, q) - 1) / (1 + q / p),
            "This grows without limit. Underneath, E multiplies the ratio and not the 1.",
        ),
        Mistake(
            "minus underneath",
            lambda t, m, p, q: _total(_decay(t, p, q), m, -q / p),
            "This denominator can pass through 0. Look at its sign.",
        ),
        Mistake(
            "denominator left out",
            lambda t, m, p, q: _total(_decay(t, p, q), m, 0),
            "This is the numerator alone, which is fastest at the launch and never makes an S.",
        ),
    ],
    hints=[
        "E appears twice, so compute it once and give it a name.",
        "`decay = np.exp(-(p + q) * t)` works on the whole array of times.",
        "Divide `m * (1 - decay)` by the bracket `(1 + q / p * decay)`.",
    ],
)

FAST_START = Choice(
    "bass.fast_start",
    correct="b",
    why="Nobody un-adopts, so the total rises. With p above q, it is the rate that decays.",
    mistakes=[
        Distractor(
            "a",
            "the total decays",
            "The total counts everyone who has ever adopted. Could that number fall?",
            trap="trap-101",
        ),
        Distractor(
            "c",
            "a hump for every product",
            "A hump needs word of mouth to outrun the emptying of the market. Compare q with p.",
        ),
        Distractor(
            "d",
            "the S given to the rate",
            "A rate that levelled off above 0 would take the total past m.",
            trap="trap-101",
        ),
    ],
    hints=[
        "Set these values in the explorer, and read the title of each panel.",
        "Who is left to adopt late on? What does that do to the rate?",
    ],
)

PERIOD_ADOPTIONS = Function(
    "bass.period_adoptions",
    arguments="t, m, p, q",
    reference=period_adoptions,
    steps=lambda t, *curve: {
        "the total at t": diffusion.cumulative_adopters(t, *curve),
        "the total a period earlier": diffusion.cumulative_adopters(t - 1, *curve),
    },
    inputs=_periods,
    examples=[([1, 2, 3], 1000.0, 0.03, 0.38), ([1, 2, 5], 1000.0, 0.5, 0.01)],
    mistakes=[
        Mistake(
            "the rate at the period's end",
            diffusion.adoption_rate,
            "This is the speed at one instant, the period's last. Count over the whole period.",
            trap="trap-103",
        ),
        Mistake(
            "the rate at the period's middle",
            lambda t, m, p, q: diffusion.adoption_rate(t - 0.5, m, p, q),
            "The speed at the middle is a fair approximation, but the exact count is no harder.",
            trap="trap-103",
        ),
        Mistake(
            "the running total",
            cumulative_adopters,
            "This includes everyone who adopted in earlier periods.",
        ),
        Mistake(
            "one period late",
            lambda t, m, p, q: period_adoptions(t + 1, m, p, q),
            "This is the period that starts at time t. Period t ends there.",
        ),
        Mistake(
            "a change in the rate",
            lambda t, *market: (
                diffusion.adoption_rate(t, *market) - diffusion.adoption_rate(t - 1, *market)
            ),
            "This subtracts two speeds. Subtract two running totals.",
        ),
        Mistake(
            "1 taken from the total",
            lambda t, m, p, q: np.ones_like(t),
            "Every period gets 1, as from N(t) − (N(t) − 1). The 1 comes off the time.",
        ),
        Mistake(
            "neighbours in the array subtracted",
            lambda t, m, p, q: np.diff(cumulative_adopters(t, m, p, q), prepend=0),
            "This works only if t is 1, 2, 3, ... Each period must stand on its own.",
        ),
        Mistake(
            "one period short",
            lambda t, m, p, q: np.diff(cumulative_adopters(t, m, p, q)),
            "This is one value short, and assumes that the periods in t follow one another.",
        ),
        rates_exchanged(
            period_adoptions, "p and q have changed places. Check the order of arguments."
        ),
        _as_share(period_adoptions),
    ],
    hints=[
        "How many had adopted when the period ended? How many when it began?",
        "Period t begins at time `t - 1`, and that subtraction works on a whole array.",
        "Call your `cumulative_adopters` twice, at `t` and at `t - 1`.",
    ],
)

EXERCISES = [CUMULATIVE_ADOPTERS, FAST_START, PERIOD_ADOPTIONS]
