"""The hazard, and its innovators and imitators (12_bass/1_curve)."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from betahat.checking import Function, Mistake, Number, Plot, Points
from betahat.checking.exercise import Case
from betahat.exercises.bass._cases import market, rates_exchanged
from betahat.numerics.arrays import Array
from betahat.statistics import diffusion


def _adopters(rng: np.random.Generator, n: int) -> Case:
    m, p, q = market(rng, n)
    return m * rng.integers(1, 100, n) / 100, m, p, q


def _gain(surveys: pd.DataFrame, *, per: float, among: float) -> float:
    return (_percent(surveys, 2018) - _percent(surveys, 2013)) / per / among


def _percent(surveys: pd.DataFrame, year: int) -> float:
    return float(np.interp(year, surveys["year"], surveys["percent"]))


def _hazards(
    surveys: pd.DataFrame,
    *,
    across: Callable[[Array, Array], Array] = lambda year, share: share[:-1],
    among: Callable[[Array], Array | float] = lambda share: 1 - share[:-1],
    per_year: bool = True,
) -> list[Points]:
    year, share = surveys["year"].to_numpy(float), surveys["percent"].to_numpy() / 100
    gain = np.diff(share) / (np.diff(year) if per_year else 1)
    return [Points("the 18 hazards", across(year, share), gain / among(share))]


LATE_HAZARD = Number(
    "bass.late_hazard",
    data="home_computers",
    reference=lambda rows: _gain(rows, per=5, among=100 - _percent(rows, 2013)),
    tolerance=3e-3,
    why="That is over twice the hazard of the mid-1990s. But from 2013 the survey counts "
    "smartphones and tablets, so it is not the hazard of the same product.",
    mistakes=[
        Mistake(
            "a share of all households",
            lambda rows: _gain(rows, per=5, among=100),
            "This is the yearly gain among all households. Which of them could still adopt?",
            trap="trap-100",
        ),
        Mistake(
            "points per year",
            lambda rows: _gain(rows, per=5, among=1),
            "This is the yearly gain in percentage points. Set it against those still waiting.",
            trap="trap-100",
        ),
        Mistake(
            "not per year",
            lambda rows: _gain(rows, per=1, among=100 - _percent(rows, 2013)),
            "This covers the whole span between the surveys. The hazard is a rate per year.",
        ),
        Mistake(
            "surveys counted as years",
            lambda rows: _gain(rows, per=6, among=100 - _percent(rows, 2013)),
            "There are six surveys, but how many years pass from the first to the last?",
        ),
        Mistake(
            "divided by the owners",
            lambda rows: _gain(rows, per=5, among=_percent(rows, 2013)),
            "This divides by the households that had a computer already.",
        ),
        Mistake(
            "those waiting at the end",
            lambda rows: _gain(rows, per=5, among=100 - _percent(rows, 2018)),
            "This divides by those still waiting in 2018. Use those who were waiting at the start.",
        ),
    ],
    hints=[
        "Find the gain per year, and then the percentage who had no computer in 2013.",
        "Divide `owners[2018] - owners[2013]` by the years between, then by `100 - owners[2013]`.",
    ],
)

HAZARD_PLOT = Plot(
    "bass.hazard_plot",
    data="home_computers",
    reference=_hazards,
    why="If the model holds, these points lie about a line with intercept p and slope q.",
    mistakes=[
        Mistake(
            "a share of all households",
            lambda rows: _hazards(rows, among=lambda share: 1),
            "These are the yearly gains among all households. Divide by the share still waiting.",
        ),
        Mistake(
            "not per year",
            lambda rows: _hazards(rows, per_year=False),
            "The surveys are from one to five years apart. Divide each gain by its own gap.",
        ),
        Mistake(
            "those waiting at the end",
            lambda rows: _hazards(rows, among=lambda share: 1 - share[1:]),
            "This divides by those still waiting at the later survey. Use the earlier one.",
        ),
        Mistake(
            "the later share across",
            lambda rows: _hazards(rows, across=lambda year, share: share[1:]),
            "The hazards are right. Put each above the share at the earlier survey of its pair.",
        ),
        Mistake(
            "percentages across",
            lambda rows: _hazards(rows, across=lambda year, share: 100 * share[:-1]),
            "The hazards are right. F is a share between 0 and 1, so divide by 100.",
        ),
        Mistake(
            "years across",
            lambda rows: _hazards(rows, across=lambda year, share: year[:-1]),
            "The model makes the hazard a straight line in F, and not in time.",
        ),
    ],
    hints=[
        'Start with `share = computers["percent"].to_numpy() / 100`. The earlier survey of each '
        "pair is `share[:-1]`.",
        'Divide `np.diff(share)` by `np.diff(computers["year"])`, and then by `1 - share[:-1]`.',
    ],
)

SOURCES = Function(
    "bass.sources",
    arguments="adopters, m, p, q",
    reference=diffusion.innovators_and_imitators,
    steps=lambda adopters, m, p, q: {
        "those still waiting": m - adopters,
        "the share who have adopted": adopters / m,
    },
    inputs=_adopters,
    examples=[([0, 500, 1000], 1000.0, 0.03, 0.38), ([0, 20, 70], 100.0, 0.2, 0.0)],
    mistakes=[
        Mistake(
            "the hazard's two parts",
            lambda n, m, p, q: (p + 0 * n, q * n / m),
            "These are rates for one person who is still waiting. How many such people are there?",
            trap="trap-100",
        ),
        Mistake(
            "hazard applied to everyone",
            lambda n, m, p, q: (p * m + 0 * n, q * n),
            "This lets the whole market adopt, even those who have done so already.",
            trap="trap-100",
        ),
        rates_exchanged(
            diffusion.innovators_and_imitators,
            "p and q have changed places. Which of them needs earlier adopters in order to work?",
        ),
        Mistake(
            "a count in place of the share",
            lambda n, m, p, q: (p * (m - n), q * n * (m - n)),
            "Your imitators are m times too many. Word of mouth depends on the share who own one.",
        ),
        Mistake(
            "imitation without owners",
            lambda n, m, p, q: (p * (m - n), q * (m - n)),
            "This has imitators at the launch, when there is nobody to imitate.",
        ),
        Mistake(
            "the owners left out",
            lambda n, m, p, q: (p * (m - n), q / m * (m - n)),
            "A factor is missing from the imitators: at the launch there is nobody to imitate.",
        ),
        Mistake(
            "rates as shares",
            lambda n, m, p, q: diffusion.innovators_and_imitators(n / m, 1, p, q),
            "These are shares of the market per unit of time. The exercise counts people.",
        ),
        Mistake(
            "a count taken from 1",
            lambda n, m, p, q: (p * (1 - n), q * n / m * (1 - n)),
            "1 − F is a share, but adopters is a count. How many people are still waiting?",
        ),
        Mistake(
            "divided by too much",
            lambda n, m, p, q: (p * (m - n), q / (m * n * (m - n))),
            "Everything after q has gone underneath. Only m belongs there.",
        ),
        Mistake(
            "imitators never run out",
            lambda n, m, p, q: (p * (m - n), q * n),
            "This has imitators even when everyone has adopted. They too come from those waiting.",
        ),
        Mistake(
            "brackets missing",
            lambda n, m, p, q: (p * m - n, q / m * n * m - n),
            "These can be negative. Python reads a * b - c as (a * b) - c.",
        ),
        Mistake(
            "the two added up",
            diffusion.growth,
            "This is the total. Return its two parts, with a comma between them.",
        ),
    ],
    hints=[
        "Both groups are drawn from the same people: those who have not adopted yet.",
        "Set `waiting = m - adopters`. Each part of the hazard multiplies it.",
        "The two parts of the hazard are `p` and `q * adopters / m`.",
    ],
)

EXERCISES = [LATE_HAZARD, HAZARD_PLOT, SOURCES]
