"""Calibration, marginal effects and separation (20_logistic/2_decisions)."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.random import Generator

from betahat.checking import Choice, Curve, Distractor, Function, Mistake, Plot, Points
from betahat.exercises._taught import names_of
from betahat.exercises.logistic import _cases
from betahat.numerics.arrays import Array
from betahat.statistics import binary
from betahat.statistics.binary import average_change, calibration, inverse_logit
from betahat.statistics.binary.judging import bin_of


def _binned(rng: Generator, size: int) -> tuple[Array, Array, int]:
    y, p = _cases.forecasts(rng, size)
    # Off the edges, where rounding would decide. An example has edges that are exact.
    return y, np.round(p - 0.01 - 0.001 * (size > 20), 3), int(rng.choice([2, 5, 10]))


def _per_bin(
    own: np.ndarray, *columns: Array, how: Callable[..., float] = np.mean
) -> tuple[Array, ...]:
    return tuple(np.array([how(each[own == j]) for j in np.unique(own)]) for each in columns)


def _with_empty_bins(y: Array, p: Array, bins: int) -> tuple[Array, ...]:
    own = bin_of(p, bins)
    return tuple(np.bincount(own, each, bins) / np.bincount(own, minlength=bins) for each in (p, y))


CALIBRATION = Function(
    "logistic.calibration",
    arguments="y, p, bins",
    reference=calibration,
    steps=lambda y, p, bins: {"each row's bin": bin_of(p, bins)},
    inputs=_binned,
    examples=[([0, 1, 0, 1, 1, 0], [0, 0.1, 0.25, 0.4, 0.75, 0.9], 4)],
    mistakes=[
        Mistake(
            "middles of the bins",
            lambda y, p, bins: _per_bin((own := bin_of(p, bins)), (own + 0.5) / bins, y),
            "Your first array holds the bins' middles. The rows may crowd at one end of a bin.",
        ),
        Mistake(
            "empty bins kept",
            _with_empty_bins,
            "A bin with no rows has no mean. Leave it out of both arrays.",
        ),
        Mistake(
            "counts for shares",
            lambda y, p, bins: (
                calibration(y, p, bins)[0],
                *_per_bin(bin_of(p, bins), y, how=np.sum),
            ),
            "Your second array counts the yeses. A probability must be compared with their share.",
        ),
        Mistake(
            "share predicted right",
            lambda y, p, bins: _per_bin(bin_of(p, bins), p, ((p >= 0.5) == y) * 1.0),
            "This is each bin's accuracy. Calibration needs no threshold: how many said yes?",
        ),
        Mistake(
            "rounded to the nearest edge",
            lambda y, p, bins: _per_bin(np.round(p * bins), p, y),
            "These bins are centred on the edges. Round down to find a row's bin.",
        ),
        Mistake(
            "upper ends included",
            lambda y, p, bins: _per_bin(np.maximum(np.ceil(p * bins), 1), p, y),
            "A probability on an edge went into the bin below. It belongs to the one above.",
        ),
    ],
    hints=[
        "First give each row the number of its bin. Then average within each number that occurs.",
        "`own = np.floor(p * bins)` numbers the bins, and `np.unique(own)` skips the empty ones.",
        "The first array is `[p[own == j].mean() for j in np.unique(own)]`. The second is alike.",
    ],
)


def _bands(layout: Callable[..., tuple[Array, Array]]) -> Callable[..., list[Points]]:
    def layers(wells: pd.DataFrame) -> list[Points]:
        X, y = _cases.wells_design(wells)
        band = pd.qcut(X[:, 1], 10, labels=False)
        x, r = _per_bin(band, *layout(X[:, 1], y, _cases.fitted(X, y), band))
        return [Points("the mean residuals", x, r), Curve("the line at 0", [x.min(), x.max()], 0)]

    return layers


RESIDUAL_PLOT = Plot(
    "logistic.residual_plot",
    data="wells",
    reference=_bands(lambda arsenic, y, p, band: (arsenic, y - p)),
    why="The points rise and then fall, so the log odds are not straight in arsenic.",
    mistakes=[
        Mistake(
            "residuals reversed",
            _bands(lambda arsenic, y, p, band: (arsenic, p - y)),
            "The picture is upside down. A residual is what happened less what was predicted.",
        ),
        Mistake(
            "shares for residuals",
            _bands(lambda arsenic, y, p, band: (arsenic, y)),
            "These are the shares that switched. Subtract what the model predicted.",
        ),
        Mistake(
            "against the band's number",
            _bands(lambda arsenic, y, p, band: (band, y - p)),
            "The bands are not equally wide. Put each point at its band's mean arsenic.",
        ),
        Mistake(
            "against the fitted probability",
            _bands(lambda arsenic, y, p, band: (p, y - p)),
            "The heights are right, but arsenic belongs on the horizontal axis.",
        ),
    ],
    hints=[
        "Make two lists of ten means, one of `arsenic` and one of `switched - first_p`.",
        "`arsenic[band == j].mean()` is one of them. Then use `ax.scatter` and `ax.axhline(0)`.",
    ],
)


def _column_and_step(rng: Generator, size: int) -> tuple[Array, Array, int, float]:
    X, _, b = _cases.under_way(rng, size)
    j = int(rng.integers(1, len(b)))
    return X, b, j, float(f"{rng.choice([-1.5, 0.8, 2]) * X[:, j].std():.1g}")


def _column_set_to_step(X: Array, b: Array, j: int, step: float) -> float:
    return float(np.mean(inverse_logit(X @ b + b[j] * (step - X[:, j])) - inverse_logit(X @ b)))


AVERAGE_CHANGE = Function(
    "logistic.average_change",
    arguments="X, b, j, step",
    reference=average_change,
    steps=lambda X, b, j, step: {
        "the probabilities before": inverse_logit(X @ b),
        "the log odds after": X @ b + b[j] * step,
        "the probabilities after": inverse_logit(X @ b + b[j] * step),
    },
    inputs=_column_and_step,
    examples=[([[1, 0], [1, 3]], [0, 1], 1, 2.0), ([[1, 0, 2], [1, 3, 1]], [0, 1, -1], 2, 1.0)],
    allows=names_of(binary.average_marginal_effects),
    mistakes=[
        Mistake(
            "at the average row",
            lambda X, b, j, step: average_change(X.mean(axis=0, keepdims=True), b, j, step),
            "This is the change for one average row. The curve bends, so find each row's change "
            "and average last.",
        ),
        Mistake(
            "slope times the step",
            lambda X, b, j, step: step * binary.average_marginal_effects(X, b)[j],
            "This follows the tangent, which is right only for a tiny step. Follow the curve.",
        ),
        Mistake(
            "change in the log odds",
            lambda X, b, j, step: b[j] * step,
            "This is the change in the log odds. Turn both ends into probabilities first.",
        ),
        Mistake(
            "divided by four",
            lambda X, b, j, step: b[j] * step / 4,
            "This is the limit on the change, reached by a tiny step at p = 0.5.",
        ),
        Mistake(
            "column set to the step",
            _column_set_to_step,
            "This gives every row the same value. Each row moves on from where it is.",
        ),
        Mistake(
            "step added to the log odds",
            lambda X, b, j, step: average_change(X, b, j, step / b[j]),
            "The step is in the column's units. What does it add to the log odds?",
        ),
        Mistake(
            "the new mean probability",
            lambda X, b, j, step: np.mean(inverse_logit(X @ b + b[j] * step)),
            "This is the mean probability afterwards. Subtract the one before.",
        ),
    ],
    hints=[
        "Predict every row twice: as it is, and with column j raised.",
        "There is no need to change `X`. The step adds `b[j] * step` to every row's log odds.",
        "With `eta = X @ b`, average the logistic function of `eta + b[j] * step` less that of "
        "`eta`.",
    ],
)

HUGE_COEFFICIENT = Choice(
    "logistic.huge_coefficient",
    correct="c",
    why="That level's probability can always move nearer to 1, so the number that is printed "
    "depends only on when the program stopped.",
    mistakes=[
        Distractor(
            "a",
            "a stopping point taken for an estimate",
            "How many households is that based on? What would one more step do to it?",
        ),
        Distractor(
            "b",
            "more steps taken to cure separation",
            "Look at the explorer with no overlap. Is there a peak for more steps to reach?",
        ),
        Distractor(
            "d",
            "Wald's test trusted under separation",
            "The standard error grows faster than the coefficient. This p-value would be near 1 "
            "even if a hundred such households had all switched.",
        ),
    ],
    hints=["Which probability would fit that one household best, and what are its log odds?"],
)

EXERCISES = [CALIBRATION, RESIDUAL_PLOT, AVERAGE_CHANGE, HUGE_COEFFICIENT]
