"""The exercises of 12_bass/2_fitting: starting values, nonlinear least squares and forecasts."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.optimize import least_squares

from betahat.checking import Choice, Distractor, Function, Mistake, Number, Written
from betahat.checking.exercise import Case
from betahat.numerics.arrays import Array
from betahat.statistics.diffusion import (
    adoption_rate,
    cumulative_adopters,
    parabola,
    parabola_parameters,
    period_adoptions,
    starting_values,
)
from betahat.statistics.models.diffusion.bass import bass

_Three = tuple[float, float, float]

_CURVES = tuple(
    f"betahat.statistics.diffusion.{name}" for name in ("period_adoptions", "cumulative_adopters")
)
_EDGES = [([100, 135, 166, 170, 150, 110, 70],), ([60, 62, 55, 44, 30, 21, 12, 8],)]
_LAUNCH_YEAR = 1977


def _history(rng: np.random.Generator, n: int) -> Case:
    """Noisy counts that run well past their peak, so that every search finds the same minimum."""
    periods = min(n + 3, 20)
    ratio = rng.uniform(4, 15)
    p = np.log(ratio) / (periods * rng.uniform(0.3, 0.45)) / (1 + ratio)
    mean = period_adoptions(np.arange(1.0, periods + 1), rng.uniform(300, 1200), p, ratio * p)
    return (np.round(mean * rng.uniform(0.85, 1.15, periods)),)


def _guess_and_history(rng: np.random.Generator, n: int) -> Case:
    guess = [100.0 * rng.integers(3, 13), rng.integers(1, 10) / 100, rng.integers(2, 9) / 10]
    return guess, *_history(rng, n)


def _periods(adoptions: Array) -> Array:
    return np.arange(1.0, len(adoptions) + 1)


def _regress(y: Array, x: Array) -> _Three:
    a2, a1, a0 = np.polyfit(x, y, 2)
    return a0, a1, a2


def _wrong_regressions(finish: Callable[[float, float, float], _Three]) -> list[Mistake]:
    return [
        Mistake(
            "this period included in the total",
            lambda y: finish(*_regress(y, np.cumsum(y))),
            "These totals include the period being predicted. Before period 1 the total is 0.",
        ),
        Mistake(
            "first period dropped",
            lambda y: finish(*_regress(y[1:], np.cumsum(y)[:-1])),
            "This leaves out period 1. It has a previous total too: 0.",
        ),
        Mistake(
            "regressed on time",
            lambda y: finish(*_regress(y, _periods(y))),
            "This parabola is in the period's number. The model's is in the adopters so far.",
        ),
    ]


PARABOLA = Function(
    "bass.parabola",
    arguments="adoptions",
    reference=parabola,
    inputs=_history,
    examples=_EDGES,
    refuses=(),
    tolerance=1e-5,
    mistakes=[
        *_wrong_regressions(lambda a0, a1, a2: (a0, a1, a2)),
        Mistake(
            "highest power first",
            lambda y: parabola(y)[::-1],
            "The right numbers, in the order that np.polyfit uses. Put the intercept first.",
        ),
        Mistake(
            "the last total wrapped round",
            lambda y: _regress(y, np.roll(np.cumsum(y), 1)),
            "This gives period 1 the final total, as np.roll does. Nobody had adopted before it.",
        ),
        Mistake(
            "last period's adoptions as the predictor",
            lambda y: _regress(y, np.r_[0, y[:-1]]),
            "This uses only the period before. The predictor adds up all the earlier periods.",
        ),
        Mistake(
            "no intercept",
            lambda y: tuple(np.linalg.lstsq(np.vander(np.cumsum(y) - y, 3)[:, 1::-1], y)[0]),
            "This parabola is forced through 0. Without a column of ones there is no a0.",
        ),
        Mistake(
            "the square left out",
            lambda y: tuple(np.polyfit(np.cumsum(y) - y, y, 1)[::-1]),
            "This is a straight line. The square of the previous total needs a column too.",
        ),
        Mistake(
            "last period dropped",
            lambda y: parabola(y[:-1]),
            "This leaves out the last period. Use all of them.",
        ),
        Mistake(
            "totals as the response",
            lambda y: _regress(np.cumsum(y), np.cumsum(y) - y),
            "This predicts the running total. The response is each period's own adoptions.",
        ),
    ],
    hints=[
        "Make the predictor first. For adoptions 5, 8, 6 it is 0, 5, 13.",
        "`previous = np.cumsum(adoptions) - adoptions`. X holds ones, that and its square.",
        "Build X with `np.column_stack`. Then take `np.linalg.lstsq(X, adoptions)[0]`.",
    ],
)


def _with_market(m: float, adoptions: Array) -> _Three:
    a0, _, a2 = parabola(adoptions)
    return m, a0 / m, -a2 * m


def _other_root(adoptions: Array) -> float:
    m, p, q = starting_values(adoptions)
    return -m * p / q


def _wrong_root(name: str, root: Callable[[float, float, float], float], nudge: str) -> Mistake:
    return Mistake(name, lambda y: _with_market(root(*parabola(y)), y), nudge)


def _order(finish: Callable[[Array], _Three]) -> Mistake:
    return Mistake(
        "p and q exchanged",
        lambda y: tuple(np.array(finish(y))[[0, 2, 1]]),
        "The last two have changed places. The order is m, innovation, imitation.",
        trap="trap-102",
    )


STARTING_VALUES = Function(
    "bass.starting_values",
    arguments="adoptions",
    reference=starting_values,
    inputs=_history,
    examples=_EDGES,
    refuses=(),
    tolerance=1e-5,
    mistakes=[
        Mistake(
            "the negative root",
            lambda y: _with_market(_other_root(y), y),
            "This market has a negative size. Remember that the denominator is below 0.",
        ),
        Mistake(
            "brackets missing",
            lambda y: _with_market(starting_values(y)[0] * parabola(y)[2] ** 2, y),
            "This multiplies the root by a2. Python reads x / 2 * a2 as (x / 2) * a2.",
        ),
        Mistake(
            "the 2 left out",
            lambda y: _with_market(2 * starting_values(y)[0], y),
            "This m is twice the root. Look at the denominator of the quadratic formula.",
        ),
        Mistake(
            "m taken as the total so far",
            lambda y: _with_market(y.sum(), y),
            "This assumes that everyone has adopted already. Where does the parabola reach 0?",
        ),
        Mistake(
            "negative q",
            lambda y: tuple(np.multiply(starting_values(y), [1, 1, -1])),
            "m and p are right, but q is negative. What sign has a2?",
        ),
        Mistake(
            "a1 taken as q",
            lambda y: (*starting_values(y)[:2], parabola(y)[1]),
            "m and p are right. Your q is a1, which estimates q − p.",
        ),
        Mistake(
            "the coefficients returned",
            parabola,
            "These are a0, a1 and a2. They have still to be turned into m, p and q.",
        ),
        _wrong_root(
            "no brackets on top",
            lambda a0, a1, a2: -a1 - np.sqrt(a1**2 - 4 * a0 * a2) / (2 * a2),
            "Only the square root is divided here. Put the whole numerator in brackets.",
        ),
        _wrong_root(
            "square root left out",
            lambda a0, a1, a2: (-a1 - (a1**2 - 4 * a0 * a2)) / (2 * a2),
            "This m is not a root of the parabola: the square root was never taken.",
        ),
        _wrong_root(
            "minus lost from a1",
            lambda a0, a1, a2: (a1 - np.sqrt(a1**2 - 4 * a0 * a2)) / (2 * a2),
            "This m is not a root of the parabola. Look at the sign in front of the first a1.",
        ),
        _order(starting_values),
        *_wrong_regressions(parabola_parameters)[:2],
    ],
    hints=[
        "Start with `a0, a1, a2 = parabola(adoptions)`. Find m first, since p and q need it.",
        "m is the root with a minus before the square root. Keep `(2 * a2)` in brackets.",
        "Then p is `a0 / m` and q is `-a2 * m`. Return all three, m first.",
    ],
)


def _misses(guess: Array, adoptions: Array) -> Array:
    return np.asarray(adoptions - period_adoptions(_periods(adoptions), *guess))


def _misses_from_zero(guess: Array, adoptions: Array) -> Array:
    """A student's own N(t) − N(t − 1) runs back before the launch, where the library's gives 0."""
    totals = cumulative_adopters(np.arange(-1.0, len(adoptions)), *guess)
    return np.asarray(adoptions - np.diff(totals))


# Each wrong way to set the data against a curve spoils both the residuals and the fit.
_WRONG_MISSES = [
    Mistake(
        "the rate in place of the count",
        lambda guess, y: y - adoption_rate(_periods(y), *guess),
        "This compares each period's count with the speed at its last instant.",
        trap="trap-103",
    ),
    Mistake(
        "periods counted from 0",
        lambda guess, y: y - period_adoptions(_periods(y) - 1, *guess),
        "This calls the first period 0, as np.arange does unless told. The first period is 1.",
    ),
    Mistake(
        "a period before the launch",
        _misses_from_zero,
        "This sets the first count against period 0, from time −1 to 0. The first period is 1.",
    ),
    Mistake(
        "running totals compared",
        lambda guess, y: np.cumsum(_misses(guess, y)),
        "This compares running totals, which carry each error into every later period.",
    ),
    Mistake(
        "residuals squared",
        lambda guess, y: _misses(guess, y) ** 2,
        "The residuals have been squared here, and least_squares squares them itself.",
    ),
]

MISSES = Function(
    "bass.misses",
    arguments="guess, adoptions",
    reference=_misses,
    inputs=_guess_and_history,
    examples=[([1000, 0.03, 0.38], [40, 45, 70]), ([200, 0.5, 0], [80, 50, 0, 20])],
    allows=_CURVES,
    mistakes=[
        *_WRONG_MISSES,
        Mistake(
            "the sum of squares",
            lambda guess, y: np.sum(_misses(guess, y) ** 2),
            "This is the SSE. The search wants the residuals themselves, one for each period.",
        ),
        Mistake(
            "absolute values",
            lambda guess, y: np.abs(_misses(guess, y)),
            "These have lost their signs. A period below the curve has a negative residual.",
        ),
        Mistake(
            "the curve itself",
            lambda guess, y: y - _misses(guess, y),
            "These are the modelled counts. How far is each observed count from its own?",
        ),
        Mistake(
            "fitted minus observed",
            lambda guess, y: -_misses(guess, y),
            "Every sign is reversed. A period that beats the curve has a positive residual.",
        ),
        Mistake(
            "counts set against totals",
            lambda guess, y: y - cumulative_adopters(_periods(y), *guess),
            "This takes the curve's running total from a single period's count.",
        ),
        Mistake(
            "p and q exchanged",
            lambda guess, y: _misses(guess[[0, 2, 1]], y),
            "p and q have changed places. The guess holds m, then p, then q.",
            trap="trap-102",
        ),
    ],
    hints=[
        "Unpack the guess with `m, p, q = guess`, and make an array of the periods' numbers.",
        "The periods are `np.arange(1, len(adoptions) + 1)`.",
        "Subtract `bh.diffusion.period_adoptions(t, m, p, q)` from the adoptions.",
    ],
)


def _descend(
    misses: Callable[..., Array], start: _Three, *data: Array, ftol: float = 1e-8
) -> _Three:
    """The nearest minimum. These inputs need no wider search, which is ten times slower."""
    m, p, q = least_squares(misses, start, method="lm", ftol=ftol, x_scale="jac", args=data).x
    return m, p, q


def _fit(adoptions: Array) -> _Three:
    return _descend(_misses, starting_values(adoptions), adoptions)


def _fitted_with(slip: Mistake) -> Mistake:
    def gives(adoptions: Array) -> _Three:
        # A mistake has only to be recognised to 1%, so its search can stop early.
        return _descend(slip.gives, starting_values(adoptions), adoptions, ftol=1e-5)

    return Mistake(slip.name, gives, slip.nudge, trap=slip.trap)


FIT_BASS = Function(
    "bass.fit_bass",
    arguments="adoptions",
    reference=_fit,
    inputs=_history,
    examples=_EDGES[:1],
    refuses=(),
    allows=_CURVES,
    tolerance=1e-2,
    mistakes=[
        Mistake(
            "the starting values returned",
            starting_values,
            "This is where the search begins. Return where it ends.",
        ),
        _order(_fit),
        *map(_fitted_with, _WRONG_MISSES),
    ],
    hints=[
        "You have both ingredients: a function that gives the residuals, and a place to start.",
        "Pass `misses` itself, without calling it. `args=(adoptions,)` needs its comma.",
        "Call `least_squares(misses, starting_values(adoptions), ...)` as in the text, "
        "and return the result's `.x`.",
    ],
)


def _forecast(cars: pd.DataFrame, *, seen: int = 4, first: int = 5, last: int = 8) -> float:
    return float(bass(cars["sales"].iloc[:seen]).predict(np.arange(first, last + 1.0)).sum())


LATE_SALES = Number(
    "bass.late_sales",
    data="yugo",
    reference=_forecast,
    tolerance=5e-3,
    why="In fact 19,870 were sold. The fit saw the collapse coming, but not the long tail.",
    mistakes=[
        Mistake(
            "fitted to all eight years",
            lambda cars: _forecast(cars, seen=8),
            "This fit has seen the years that it forecasts. Give it the first four only.",
        ),
        Mistake(
            "1988 included",
            lambda cars: _forecast(cars, first=4),
            "This starts a year early. If 1985 is period 1, which period is 1989?",
        ),
        Mistake(
            "one period early",
            lambda cars: _forecast(cars, first=4, last=7),
            "This is the forecast for 1988 to 1991. 1985 is period 1, not period 0.",
        ),
        Mistake(
            "1992 left out",
            lambda cars: _forecast(cars, last=7),
            "This stops at 1991. np.arange leaves out its upper end.",
        ),
        Mistake(
            "the market less the cars sold",
            lambda cars: bass(cars["sales"].iloc[:4]).m - cars["sales"].iloc[:4].sum(),
            "This takes actual sales from m. Add up the curve's own counts for the four years.",
        ),
        Mistake(
            "1989 alone",
            lambda cars: _forecast(cars, last=5),
            "This is the forecast for 1989. Add the three years that follow.",
        ),
        Mistake(
            "everything since the launch",
            lambda cars: _forecast(cars, first=1),
            "This includes the cars sold up to the end of 1988.",
        ),
        Mistake(
            "the actual sales",
            lambda cars: cars["sales"].iloc[4:].sum(),
            "This is what happened. What would the fit have forecast?",
        ),
    ],
    hints=[
        "Fit `sales[:4]`. The years 1989 to 1992 are periods 5 to 8.",
        "Add up `bh.diffusion.period_adoptions(np.arange(5, 9), ...)` with that fit's m, p and q.",
    ],
)


def _survey_fit(surveys: pd.DataFrame, *, until: int, launch: int = _LAUNCH_YEAR) -> _Three:
    year, percent = surveys[surveys["year"] <= until][["year", "percent"]].to_numpy(float).T
    return _descend(
        lambda guess: percent - cumulative_adopters(year - launch, *guess),
        (100, 0.01, 0.1),
    )


EARLY_CEILING = Number(
    "bass.early_ceiling",
    data="home_computers",
    reference=lambda surveys: _survey_fit(surveys, until=2003)[0],
    tolerance=2e-2,
    why="Far more households than there are, from a curve that fits its eight surveys well.",
    mistakes=[
        Mistake(
            "all the surveys",
            lambda surveys: _survey_fit(surveys, until=2018)[0],
            "This fit knows what happened after 2003. Cut both the times and the percentages.",
        ),
        Mistake(
            "launch in 1980",
            lambda surveys: _survey_fit(surveys, until=2003, launch=1980)[0],
            "This starts the clock in 1980, where the loop above left it. Start it in 1977.",
        ),
        Mistake(
            "the value of q",
            lambda surveys: _survey_fit(surveys, until=2003)[2],
            "This is q. The ceiling m is the first of the three.",
        ),
    ],
    hints=[
        "Copy the fit above, and keep only the rows with `year <= 2003` in both arrays.",
        "Keep 2003 itself: without it the search runs off into the thousands. m is `.x[0]`.",
    ],
)

BEFORE_THE_PEAK = Choice(
    "bass.before_the_peak",
    correct="d",
    why="Early sales fix the product mp and the growth rate. Only the slowing reveals m.",
    mistakes=[
        Distractor(
            "a",
            "a close fit read as a sure forecast",
            "In the explorer, how close is the fit after 6 periods? And how close is m?",
        ),
        Distractor(
            "b",
            "the optimiser blamed",
            "A tighter search finds the lowest point of the valley. Does that make it less flat?",
        ),
        Distractor(
            "c",
            "an early estimate read as a floor",
            "Look at the simulation's early estimates. Are they all on one side of the truth?",
        ),
    ],
    hints=[
        "Which feature of the sales curve tells you that the market is running out?",
        "Early on, N is tiny beside m. What happens to the curve if m doubles and p halves?",
    ],
)

MEMO = Written(
    "bass.memo",
    hints=[
        "Give the estimate with its uncertainty, then say what it is an estimate of.",
        "The model has one reason for sales to fall. What were the Yugo's reasons?",
        "The new car has two rising years. What did fits made before the peak say about m?",
    ],
)

EXERCISES = [
    PARABOLA,
    STARTING_VALUES,
    MISSES,
    FIT_BASS,
    LATE_SALES,
    EARLY_CEILING,
    BEFORE_THE_PEAK,
    MEMO,
]
