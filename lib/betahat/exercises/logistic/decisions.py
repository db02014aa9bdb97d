"""Thresholds, their costs, and the ROC curve (20_logistic/2_decisions)."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.random import Generator

from betahat.checking import Function, Mistake, Number, Written
from betahat.exercises._taught import names_of
from betahat.exercises.logistic import _cases
from betahat.numerics.arrays import Array
from betahat.statistics import binary, prediction
from betahat.statistics.binary import sensitivity_specificity as rates


def _forecasts_and_threshold(rng: Generator, size: int) -> tuple[Array, Array, float]:
    y, p = _cases.forecasts(rng, size)
    return y, p, float(rng.choice(p[p > p.min()]))


def _right_counts(y: Array, p: Array, t: float) -> Array:
    """The true positives and the true negatives."""
    return np.array([np.sum((p >= t) & (y == 1)), np.sum((p < t) & (y == 0))])


RULE_RATES = Function(
    "logistic.rule_rates",
    arguments="y, p, threshold",
    reference=rates,
    steps=lambda y, p, threshold: {"the predictions": p >= threshold},
    inputs=_forecasts_and_threshold,
    examples=[
        ([0, 0, 0, 1, 1], [0.1, 0.3, 0.6, 0.3, 0.9], 0.3),
        # At the ends of a ROC curve, every row gets the same prediction.
        ([0, 0, 1, 0, 1, 1, 1], [0.1, 0.3, 0.2, 0.6, 0.4, 0.9, 0.7], 0.0),
    ],
    mistakes=[
        Mistake(
            "shares of the predictions",
            lambda y, p, t: (y[p >= t].mean(), 1 - y[p < t].mean()),
            "These are shares of the rows predicted yes and no, so your first is the precision. "
            "You need shares of the rows that really were.",
        ),
        Mistake(
            "shares of all the rows",
            lambda y, p, t: tuple(_right_counts(y, p, t) / len(y)),
            "Both counts are divided by n. Each rate looks at one kind of row only.",
        ),
        Mistake(
            "counts for rates",
            lambda y, p, t: tuple(_right_counts(y, p, t)),
            "These are the numbers of true positives and true negatives. Make each a share.",
        ),
        Mistake(
            "the false positive rate",
            lambda y, p, t: (rates(y, p, t)[0], 1 - rates(y, p, t)[1]),
            "Your second value is the share of the 0s that the rule gets wrong. Which 0s "
            "does specificity count?",
        ),
        Mistake(
            "a tie predicted no",
            lambda y, p, t: rates(y, p, np.nextafter(t, 2)),
            "A probability that equals the threshold counts as a yes.",
        ),
        Mistake(
            "threshold fixed at a half",
            lambda y, p, t: rates(y, p, 0.5),
            "This always cuts at 0.5. The cut should be at the threshold that is passed in.",
        ),
    ],
    hints=[
        "Split the rows by what really happened, and ask how often the rule is right in each part.",
        "`p[y == 1]` holds the probabilities of the real yeses. The mean of booleans is a share.",
        "The sensitivity is `np.mean(p[y == 1] >= threshold)`.",
    ],
)


def _visits(rule: Callable[[Array], np.ndarray], *, logged: bool = True) -> Callable[..., int]:
    def count(wells: pd.DataFrame) -> int:
        return int(rule(_cases.fitted(*_cases.wells_design(wells, logged=logged))).sum())

    return count


_CUT = binary.cost_threshold(false_positive=3, false_negative=2)


def _held_out_visits(wells: pd.DataFrame) -> int:
    X, y = _cases.wells_design(wells, logged=True)
    folds = prediction.k_folds(len(y), 10) == np.arange(10)[:, None]
    eta = np.concatenate([X[rows] @ binary.coefficients(X[~rows], y[~rows]) for rows in folds])
    return int(np.sum(binary.inverse_logit(eta) < _CUT))


VISITS = Number(
    "logistic.visits",
    data="wells",
    shared=True,
    reference=_visits(lambda p: p < _CUT),
    tolerance=0,
    why="The two expected costs are equal at p = 3 / (3 + 2) = 0.6.",
    mistakes=[
        Mistake(
            "costs ignored",
            _visits(lambda p: p < 0.5),
            "A threshold of 0.5 is best only when the two errors cost the same.",
        ),
        Mistake(
            "costs exchanged",
            _visits(lambda p: p < 1 - _CUT),
            "Missing a household is the dearer error, so there should be more visits than at 0.5.",
        ),
        Mistake(
            "ratio of the costs as the threshold",
            _visits(lambda p: p < 2 / 3),
            "The ratio of the costs is the odds at the threshold. Turn it into a probability.",
        ),
        Mistake(
            "those who are not visited",
            _visits(lambda p: p >= _CUT),
            "The threshold is right. The team visits those who are unlikely to switch.",
        ),
        Mistake(
            "the first model",
            _visits(lambda p: p < _CUT, logged=False),
            "The threshold is right, but these probabilities are from the model without the log.",
        ),
        Mistake(
            "held-out probabilities",
            _held_out_visits,
            "The threshold is right, but this count is from `held_out`. Use `better_p`.",
        ),
    ],
    hints=[
        "For a household with probability p, write down the expected cost of each action.",
        "A visit is wasted with probability p, and staying away is wrong with probability 1 − p.",
        "Visit when 2p < 3(1 − p). Solve for p, and count the rows of `better_p` below it.",
    ],
)


def _gaps(y: Array, p: Array) -> Array:
    return p[y == 1][:, None] - p[y == 0]


AREA_UNDER_ROC = Function(
    "logistic.area_under_roc",
    arguments="y, p",
    reference=binary.auc,
    steps=lambda y, p: {
        "the probabilities of the 1s": p[y == 1],
        "the probabilities of the 0s": p[y == 0],
    },
    inputs=_cases.forecasts,
    examples=[([0, 0, 1], [0.2, 0.7, 0.7]), ([1, 0, 0], [0.1, 0.4, 0.8])],
    allows=names_of(binary.cost_threshold, binary.roc_curve),
    mistakes=[
        Mistake(
            "ties count for nothing",
            lambda y, p: np.mean(_gaps(y, p) > 0),
            "If ties count for nothing, a model that gives everyone one probability scores 0. A "
            "tie is worth a half.",
        ),
        Mistake(
            "ties count in full",
            lambda y, p: np.mean(_gaps(y, p) >= 0),
            "If ties count in full, a model that gives everyone one probability scores 1. A tie "
            "is worth a half.",
        ),
        Mistake(
            "ties left out",
            lambda y, p: np.sum(_gaps(y, p) > 0) / np.sum(_gaps(y, p) != 0),
            "Tied pairs are pairs too. Keep them, at half a point each.",
        ),
        Mistake(
            "the area above the curve",
            lambda y, p: 1 - binary.auc(y, p),
            "This is how often the 0 has the higher probability.",
        ),
        Mistake(
            "divided by all the pairs",
            lambda y, p: binary.auc(y, p) * _gaps(y, p).size / (len(y) * (len(y) - 1) / 2),
            "Only pairs of one 1 and one 0 can be put in order. How many of those are there?",
        ),
        Mistake(
            "probabilities cut at a half",
            lambda y, p: np.mean(rates(y, p, 0.5)),
            "This turns the probabilities into yes and no first, which throws their order away.",
        ),
        Mistake(
            "the accuracy",
            lambda y, p: np.mean((p >= 0.5) == y),
            "This is the accuracy at one threshold. The area uses no threshold: compare pairs.",
        ),
    ],
    hints=[
        "Compare the probability of every row with y = 1 with that of every row with y = 0.",
        "`p[y == 1][:, None] - p[y == 0]` is a table with one entry for each such pair.",
        "With those `gaps`, add `np.mean(gaps > 0)` and half of `np.mean(gaps == 0)`.",
    ],
)

BRIEFING = Written(
    "logistic.briefing",
    hints=[
        "Give the effect of distance in percentage points, which a reader can picture.",
        "Calibration is about groups, and the AUC about single households. Which is the better?",
        "Nobody chose at random which households live near a safe well.",
    ],
)

EXERCISES = [RULE_RATES, VISITS, AREA_UNDER_ROC, BRIEFING]
