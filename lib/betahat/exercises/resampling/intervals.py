"""Intervals from the draws, and how many draws they need (18_resampling/1_bootstrap)."""

import numpy as np
from numpy.random import Generator
from scipy.special import ndtri

from betahat.checking import Choice, Distractor, Function, Mistake, Written
from betahat.exercises._taught import names_of
from betahat.exercises.resampling import _cases
from betahat.numerics.arrays import Array
from betahat.statistics import resampling


def _ends(draws: Array, level: float) -> Array:
    return np.array(resampling.percentile_interval(draws, level))


def _ratio_interval(draws: Array, i: int, j: int, level: float) -> tuple[float, ...]:
    return tuple(_ends(draws[:, i] / draws[:, j], level))


def _normal(centre: float, draws: Array, level: float) -> Array:
    return np.asarray(centre + np.array([-1, 1]) * ndtri((1 + level) / 2) * draws.std(ddof=1))


def _table(rng: Generator, size: int) -> tuple[Array, int, int, float]:
    count = max(size, 5)
    draws = np.column_stack([_cases.draws(rng, count) for _ in range(3)])
    i, j = rng.permutation(3)[:2].tolist()
    return draws, i, j, _cases.level(rng, count)


def _column(rng: Generator, size: int) -> tuple[Array, float, float]:
    draws = _cases.draws(rng, max(size, 5))
    return draws, float(np.round(np.median(draws)) + 0.5), _cases.level(rng, len(draws))


RATIO_INTERVAL = Function(
    "resampling.ratio_interval",
    arguments="draws, i, j, level",
    reference=_ratio_interval,
    steps=lambda draws, i, j, level: {
        "the ratio in each resample": draws[:, i] / draws[:, j],
        "the area of one tail": (1 - level) / 2,
    },
    inputs=_table,
    refuses=_cases.READY_MADE,
    allows=names_of(resampling.residual_pool),
    mistakes=[
        Mistake(
            "ends divided",
            lambda draws, i, j, level: _ends(draws[:, i], level) / _ends(draws[:, j], level),
            "This divides one interval by another. Their ends come from different resamples. "
            "Divide within each resample first.",
        ),
        Mistake(
            "worst cases combined",
            lambda draws, i, j, level: _ends(draws[:, i], level) / _ends(draws[:, j], level)[::-1],
            "This pairs each coefficient's extreme with the other's, whether or not they occur "
            "together. Divide within each resample first.",
        ),
        Mistake(
            "denominator taken as known",
            lambda draws, i, j, level: _ends(draws[:, i] / draws[:, j].mean(), level),
            "The denominator is uncertain too. Use its draw from the same resample.",
        ),
        Mistake(
            "all of α in each tail",
            lambda draws, i, j, level: np.quantile(draws[:, i] / draws[:, j], [1 - level, level]),
            "The two tails share 1 − level between them, so each gets half of it.",
        ),
        Mistake(
            "ratio upside down",
            lambda draws, i, j, level: _ratio_interval(draws, j, i, level),
            "This is the interval for coefficient j over coefficient i.",
        ),
        Mistake(
            "shares given as percentages",
            lambda draws, i, j, level: np.percentile(
                draws[:, i] / draws[:, j], [(1 - level) / 2, (1 + level) / 2]
            ),
            "`np.percentile` counts to 100. For shares from 0 to 1, use `np.quantile`.",
        ),
        Mistake(
            "level fixed at 95%",
            lambda draws, i, j, level: _ratio_interval(draws, i, j, 0.95),
            "This is always the 95% interval. Work the tails out from `level`.",
        ),
    ],
    hints=[
        "First turn the table into one list: the ratio that each resample gives.",
        "Each tail holds `(1 - level) / 2` of those ratios.",
        "Return `np.quantile(draws[:, i] / draws[:, j], [tail, 1 - tail])`.",
    ],
)

BASIC_INTERVAL = Function(
    "resampling.basic_interval",
    arguments="draws, estimate, level",
    reference=resampling.basic_interval,
    steps=lambda draws, estimate, level: {"the area of one tail": (1 - level) / 2},
    inputs=_column,
    refuses=_cases.READY_MADE,
    allows=names_of(resampling.percentile_interval),
    mistakes=[
        Mistake(
            "errors added",
            lambda draws, estimate, level: _ends(draws, level),
            "This is the percentile interval again, which adding the errors to the estimate "
            "gives. The truth is the estimate minus its error.",
        ),
        Mistake(
            "ends not exchanged",
            lambda draws, estimate, level: 2 * estimate - _ends(draws, level),
            "Your ends are in reverse order. The largest error gives the lower end.",
        ),
        Mistake(
            "errors measured from the draws' mean",
            lambda draws, estimate, level: estimate + draws.mean() - _ends(draws, level)[::-1],
            "In the bootstrap's world the truth is the estimate, so measure the errors from that.",
        ),
        Mistake(
            "reflected about the draws' mean",
            lambda draws, estimate, level: 2 * draws.mean() - _ends(draws, level)[::-1],
            "The mean of the draws has taken the place of the estimate, which is given to you.",
        ),
        Mistake(
            "draws taken for errors",
            lambda draws, estimate, level: estimate - _ends(draws, level)[::-1],
            "These ends are off by the estimate. They should be the estimate, less the errors, "
            "and an error is a draw minus the estimate.",
        ),
        Mistake(
            "a normal interval",
            lambda draws, estimate, level: _normal(estimate, draws, level),
            "This is the estimate ± z standard errors. Use the quantiles of the errors themselves.",
        ),
        Mistake(
            "all of α in each tail",
            lambda draws, estimate, level: 2 * estimate - np.quantile(draws, [level, 1 - level]),
            "The two tails share 1 − level between them, so each gets half of it.",
        ),
    ],
    hints=[
        "The bootstrap's errors are `draws - estimate`. Find their two quantiles.",
        "If the estimate is too high by at most `high`, the truth is at least `estimate - high`.",
        "With `low, high` the quantiles of the errors, return `estimate - high, estimate - low`.",
    ],
)

MORE_RESAMPLES = Choice(
    "resampling.more_resamples",
    correct="ac",
    why="More resamples remove the computer's noise. Only more rows remove the sample's.",
    mistakes=[
        Distractor(
            "b",
            "resamples taken for data",
            "The standard error settles on a value that the 45 rows decide. It does not shrink.",
        ),
        Distractor(
            "d",
            "resamples taken to mend the sample",
            "Every resample is made of the same 45 rows, with whatever made them untypical.",
        ),
    ],
    hints=["There are two sources of error: the sample, and the random draws. Which does B touch?"],
)

PAY_OR_SCHOOLING = Written(
    "resampling.pay_or_schooling",
    hints=[
        "Give the ratio and one interval, and say how the interval was made.",
        "Does the interval contain 1? Does it also contain ratios that are far from 1?",
        "What does resampling residuals assume about the minister's residual?",
    ],
)

EXERCISES = [RATIO_INTERVAL, BASIC_INTERVAL, MORE_RESAMPLES, PAY_OR_SCHOOLING]
