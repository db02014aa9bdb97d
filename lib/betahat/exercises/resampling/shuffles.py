"""Permutation tests of two groups (18_resampling/2_permutation)."""

from itertools import combinations

import numpy as np

from betahat.checking import Function, Mistake
from betahat.exercises.resampling import _cases
from betahat.numerics.arrays import Array
from betahat.statistics import resampling

_TIE = 1e-9


def _gaps(a: Array, b: Array) -> Array:
    """The difference of means in every split. The real one is first."""
    pooled = np.append(a, b)
    sums = np.array([sum(chosen) for chosen in combinations(pooled, len(a))])
    return np.asarray(sums / len(a) - (pooled.sum() - sums) / len(b))


def _exact_p_value(a: Array, b: Array) -> float:
    sizes = np.abs(_gaps(a, b))
    return resampling.p_value(sizes[1:], sizes[0])


def _as_far(a: Array, b: Array) -> np.ndarray:
    return np.abs(gaps := _gaps(a, b)) >= abs(gaps[0]) - _TIE


def _one_side(a: Array, b: Array) -> float:
    gaps = _gaps(a, b)
    return float(np.mean(gaps * np.sign(gaps[0]) >= abs(gaps[0]) - _TIE))


EXACT_P_VALUE = Function(
    "resampling.exact_p_value",
    arguments="a, b",
    reference=_exact_p_value,
    steps=lambda a, b: {
        "the pooled values": np.append(a, b),
        "the size of the real difference": abs(a.mean() - b.mean()),
        "the number of splits": len(_gaps(a, b)),
    },
    inputs=_cases.groups,
    examples=[([1, 2], [2, 1]), ([0.1, 0.2, 0.7], [0.3, 0.4, 0.9]), ([0, 1.001], [1, 2, 5])],
    refuses=_cases.READY_MADE,
    mistakes=[
        Mistake(
            "one side only",
            _one_side,
            "A difference as large in the other direction counts too. Compare absolute values.",
        ),
        Mistake(
            "signs kept",
            lambda a, b: np.mean(_gaps(a, b) >= _gaps(a, b)[0] - _TIE),
            "This is the one-sided test that a's mean is the larger. Compare absolute values.",
        ),
        Mistake(
            "one side doubled",
            lambda a, b: min(1, 2 * _one_side(a, b)),
            "Some books double one tail. With groups of unequal size the tails differ, and this "
            "exercise counts both.",
        ),
        Mistake(
            "ties left out",
            lambda a, b: np.mean(np.abs(_gaps(a, b)) > abs(_gaps(a, b)[0]) + _TIE),
            "A split that ties with the real one is as extreme. So is the real split itself.",
        ),
        Mistake(
            "real split counted twice",
            lambda a, b: (1 + _as_far(a, b).sum()) / (1 + len(_gaps(a, b))),
            "The full list holds the real split already, so nothing is added to the count.",
        ),
        Mistake(
            "the other splits counted",
            lambda a, b: 1 - _as_far(a, b).mean(),
            "This is the share of splits that are less extreme than the real one.",
        ),
        Mistake(
            "a count and not a share",
            lambda a, b: _as_far(a, b).sum(),
            "Divide by the number of splits.",
        ),
    ],
    hints=[
        "Pool the values. A split is a choice of `len(a)` of them for the first group.",
        "In `for chosen in combinations(pooled, len(a))`, the second group's total is "
        "`pooled.sum() - sum(chosen)`.",
        "Collect the absolute differences in an array `gaps`. The answer is "
        "`np.mean(gaps >= abs(a.mean() - b.mean()) - 1e-9)`.",
    ],
)


def _count(draws: Array, observed: float) -> int:
    return int(np.count_nonzero(np.abs(draws) >= abs(observed) - _TIE))


def _shuffle_p_value(draws: Array, observed: float) -> float:
    return resampling.p_value(np.abs(draws), abs(observed))


SHUFFLE_P_VALUE = Function(
    "resampling.shuffle_p_value",
    arguments="draws, observed",
    reference=_shuffle_p_value,
    steps=lambda draws, observed: {"the number as far from 0": _count(draws, observed)},
    inputs=_cases.statistics,
    examples=[([1, -2, 3], 9.0), ([0.1, 0.3, -0.5], 0.1 + 0.2), ([0.1, 0.2999], 0.3)],
    refuses=_cases.READY_MADE,
    mistakes=[
        Mistake(
            "real data not counted",
            lambda draws, observed: _count(draws, observed) / len(draws),
            "The real data are one more arrangement, and as extreme as themselves. Without them "
            "the p-value could be 0.",
        ),
        Mistake(
            "counted in the numerator only",
            lambda draws, observed: (1 + _count(draws, observed)) / len(draws),
            "With the real data there are B + 1 arrangements, so this could exceed 1.",
        ),
        Mistake(
            "counted in the denominator only",
            lambda draws, observed: _count(draws, observed) / (1 + len(draws)),
            "The real data are as extreme as themselves, so they belong in the count too.",
        ),
        Mistake(
            "signs kept",
            lambda draws, observed: (1 + np.sum(draws >= observed - _TIE)) / (1 + len(draws)),
            "This p-value is one-sided. Compare distances from 0.",
        ),
        Mistake(
            "observed sign kept",
            lambda draws, observed: (1 + np.sum(abs(draws) >= observed - _TIE)) / (1 + len(draws)),
            "The observed statistic may be negative too. Take its absolute value as well.",
        ),
        Mistake(
            "ties left out",
            lambda draws, observed: (
                (1 + np.sum(abs(draws) > abs(observed) + _TIE)) / (1 + len(draws))
            ),
            "A draw that ties with the observed statistic is as extreme, and counts.",
        ),
        Mistake(
            "ties lost to rounding",
            lambda draws, observed: (1 + np.sum(abs(draws) >= abs(observed))) / (1 + len(draws)),
            "In the computer, 0.3 is a little less than 0.1 + 0.2. Allow a margin of 1e-9.",
        ),
    ],
    hints=[
        "Think of one list of B + 1 statistics: the draws, and the observed one.",
        "Count the draws with `np.abs(draws) >= abs(observed) - 1e-9`, then add the real data to "
        "both the count and the total.",
    ],
)

EXERCISES = [EXACT_P_VALUE, SHUFFLE_P_VALUE]
