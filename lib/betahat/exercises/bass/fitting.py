"""Nonlinear least squares (12_bass/2_fitting)."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import least_squares

from betahat.checking import Function, Mistake
from betahat.checking.exercise import Case
from betahat.exercises.bass._cases import (
    HISTORIES,
    Parameters,
    estimates_exchanged,
    history,
    periods_of,
)
from betahat.numerics.arrays import Array
from betahat.statistics.diffusion import (
    adoption_rate,
    cumulative_adopters,
    period_adoptions,
    starting_values,
)


def _guess_and_history(rng: np.random.Generator, n: int) -> Case:
    guess = [100.0 * rng.integers(3, 13), rng.integers(1, 10) / 100, rng.integers(2, 9) / 10]
    return guess, *history(rng, n)


def _misses(guess: Array, adoptions: Array) -> Array:
    return np.asarray(adoptions - period_adoptions(periods_of(adoptions), *guess))


def _misses_from_zero(guess: Array, adoptions: Array) -> Array:
    """A student's own N(t) − N(t − 1) runs back before the launch, where the library's gives 0."""
    totals = cumulative_adopters(np.arange(-1.0, len(adoptions)), *guess)
    return np.asarray(adoptions - np.diff(totals))


# Each wrong way to set the data against a curve spoils both the residuals and the fit.
_WRONG_MISSES = [
    Mistake(
        "the rate in place of the count",
        lambda guess, y: y - adoption_rate(periods_of(y), *guess),
        "This compares each period's count with the speed at its last instant.",
        trap="trap-103",
    ),
    Mistake(
        "periods counted from 0",
        lambda guess, y: y - period_adoptions(periods_of(y) - 1, *guess),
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
    steps=lambda guess, adoptions: {
        "the periods": periods_of(adoptions),
        "the curve's adoptions": adoptions - _misses(guess, adoptions),
    },
    inputs=_guess_and_history,
    examples=[([1000, 0.03, 0.38], [40, 45, 70]), ([200, 0.5, 0], [80, 50, 0, 20])],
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
            lambda guess, y: y - cumulative_adopters(periods_of(y), *guess),
            "This compares a single period's count with the curve's running total.",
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


def descend(
    misses: Callable[..., Array], start: Parameters, *data: Array, ftol: float = 1e-8
) -> Parameters:
    """The nearest minimum. These inputs need no wider search, which is ten times slower."""
    m, p, q = least_squares(misses, start, method="lm", ftol=ftol, x_scale="jac", args=data).x
    return m, p, q


def _fit(adoptions: Array) -> Parameters:
    return descend(_misses, starting_values(adoptions), adoptions)


def _fitted_with(slip: Mistake) -> Mistake:
    def gives(adoptions: Array) -> Parameters:
        # A mistake has only to be recognised to 1%, so its search can stop early.
        return descend(slip.gives, starting_values(adoptions), adoptions, ftol=1e-5)

    return Mistake(slip.name, gives, slip.nudge, trap=slip.trap)


FIT_BASS = Function(
    "bass.fit_bass",
    arguments="adoptions",
    reference=_fit,
    inputs=history,
    examples=HISTORIES[:1],
    refuses=(),
    tolerance=1e-2,
    mistakes=[
        Mistake(
            "the starting values returned",
            starting_values,
            "This is where the search begins. Is it run, can it move, and is its end returned?",
        ),
        estimates_exchanged(_fit),
        *map(_fitted_with, _WRONG_MISSES),
    ],
    hints=[
        "You have both ingredients: a function that gives the residuals, and a place to start.",
        "Pass `misses` itself, without calling it. `args=(adoptions,)` needs its comma.",
        "Call `least_squares(misses, starting_values(adoptions), ...)` as in the text, "
        "and return the result's `.x`.",
    ],
)

EXERCISES = [MISSES, FIT_BASS]
