"""Poisson regression with an offset, and its rate ratios (21_counts/1_rates)."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from betahat.checking import READY_MADE_FITS, Function, Mistake, Number
from betahat.exercises.counts import _cases
from betahat.numerics.arrays import Array
from betahat.statistics import counts


def _fit(X: Array, y: Array, exposure: Array) -> tuple[Array, Array]:
    b = counts.coefficients(X, y, exposure)
    return b, counts.standard_errors(X, exposure * np.exp(X @ b))


def _with_errors(errors: Callable[..., Array]) -> Callable[..., tuple[Array, Array]]:
    return lambda X, y, t: (_fit(X, y, t)[0], errors(X, y, t, _cases.fitted(X, y, t)))


def _one_step(X: Array, y: Array, t: Array) -> tuple[Array, Array]:
    rate = y.sum() / t.sum()
    b = _cases.covariance(X, t * rate) @ X.T @ (y - t * rate)
    b[0] += np.log(rate)
    return b, _cases.errors(X, t * np.exp(X @ b))


def _from_zeros(X: Array, y: Array, t: Array) -> tuple[Array, Array]:
    """Right, unless the means overflow after the first step."""
    first = _cases.covariance(X, t) @ X.T @ (y - t)
    b, se = _fit(X, y, t)
    return (b * np.nan, se * np.nan) if (X @ first).max() > np.log(np.finfo(float).max) else (b, se)


POISSON_FIT = Function(
    "counts.poisson_fit",
    arguments="X, y, exposure",
    reference=_fit,
    steps=lambda X, y, exposure: {
        "the estimates": counts.coefficients(X, y, exposure),
        "the fitted means": (mu := _cases.fitted(X, y, exposure)),
        "XᵀWX": X.T * mu @ X,
        "its inverse": _cases.covariance(X, mu),
    },
    inputs=_cases.with_exposure,
    examples=[
        (*_cases.LINE, [1, 1, 1, 1, 1]),
        (*_cases.LINE, [0.5, 1, 2, 0.5, 2]),
        (*_cases.PLANE, [1, 2, 1, 1, 2, 1]),
        # With a centred column, the first step moves the slope alone.
        (_cases.LINE[0] - [0, 2], _cases.LINE[1], [1, 1, 1, 1, 1]),
        # A low rate and a high one, where the start matters.
        (*_cases.LINE, [20, 10, 40, 10, 40]),
        (*_cases.LINE, [0.002, 0.001, 0.004, 0.001, 0.004]),
    ],
    refuses=READY_MADE_FITS,
    mistakes=[
        Mistake(
            "exposure ignored",
            lambda X, y, t: _fit(X, y, np.ones(len(y))),
            "This models the counts as if every row had been watched equally long.",
        ),
        Mistake(
            "offset without its logarithm",
            lambda X, y, t: _fit(X, y, np.exp(t)),
            "The exposure itself was added to the linear predictor. The offset is its logarithm.",
        ),
        Mistake(
            "divided by the exposure",
            lambda X, y, t: _fit(X, y, 1 / t),
            "Here more exposure gives fewer events. The mean is the rate times the exposure.",
        ),
        Mistake(
            "rates treated as counts",
            lambda X, y, t: _fit(X, y / t, np.ones(len(y))),
            "A rate from a long exposure is more precise than one from a short one. Keep the "
            "counts, and put the exposure into their means.",
        ),
        Mistake(
            "errors from the rates",
            _with_errors(lambda X, y, t, mu: _cases.errors(X, mu / t)),
            "These errors take W from the fitted rates. It needs the fitted counts, exposure "
            "included.",
        ),
        Mistake(
            "errors without weights",
            _with_errors(lambda X, y, t, mu: _cases.errors(X, np.ones(len(y)))),
            "These errors come from XᵀX. The information is XᵀWX.",
        ),
        Mistake(
            "variances for errors",
            _with_errors(lambda X, y, t, mu: _cases.errors(X, mu) ** 2),
            "The diagonal of the inverse holds variances. Take their square roots.",
        ),
        Mistake(
            "only one step",
            _one_step,
            "This is what one Newton step gives, short of the maximum. The steps must go on, each "
            "with new means, until the coefficients stop moving.",
        ),
        Mistake(
            "started too low",
            _from_zeros,
            "This is what a start at 0 gives. Where the rate is high, the first step jumps too "
            "far and the means overflow. The intercept should start at the log of the common "
            "rate.",
        ),
    ],
    hints=[
        "It is the loop of logistic regression. Only the means and the weights are new.",
        "Start the intercept at `np.log(y.sum() / exposure.sum())`, or a high rate gives nan.",
        "The means are `mu = exposure * np.exp(X @ b)`, and they are also the weights.",
        "A step is `np.linalg.solve(X.T * mu @ X, X.T @ (y - mu))`.",
    ],
)


def _e_against_b(answer: Callable[[Array, Array], object], *others: str) -> Callable[..., object]:
    """``answer`` takes the coefficients of types B and E, and their covariance matrix."""

    def on(ships: pd.DataFrame) -> object:
        ships = ships[ships["months"] > 0]
        X, y = _cases.design(ships, "type", *others), ships["incidents"].to_numpy(float)
        t = ships["months"].to_numpy(float)
        C = _cases.covariance(X, _cases.fitted(X, y, t))
        return answer(counts.coefficients(X, y, t)[[1, 4]], C[np.ix_([1, 4], [1, 4])])

    return on


def _se(C: Array) -> float:
    return float(np.sqrt(C.trace() - 2 * C[0, 1]))


def _ratio(b: Array, C: Array) -> tuple[float, float, float]:
    return counts.rate_ratio(b[1] - b[0], _se(C))


_OTHERS = "built", "period"

E_AGAINST_B = Number(
    "counts.e_against_b",
    data="ships",
    shared=True,
    reference=_e_against_b(_ratio, *_OTHERS),
    why="The interval is symmetric on the log scale, so it reaches further above than below.",
    mistakes=[
        Mistake(
            "against the baseline",
            _e_against_b(lambda b, C: counts.rate_ratio(b[1], C[1, 1] ** 0.5), *_OTHERS),
            "This compares E with A, the baseline. Take the difference of two coefficients.",
        ),
        Mistake(
            "covariance left out",
            _e_against_b(lambda b, C: counts.rate_ratio(b[1] - b[0], C.trace() ** 0.5), *_OTHERS),
            "Both coefficients are measured from type A, so they are correlated. The variance of "
            "their difference needs their covariance.",
        ),
        Mistake(
            "left on the log scale",
            _e_against_b(lambda b, C: np.log(_ratio(b, C)), *_OTHERS),
            "These are right for the log of the ratio. Take the exponential of all three.",
        ),
        Mistake(
            "B against E",
            _e_against_b(lambda b, C: _ratio(-b, C), *_OTHERS),
            "This is B's rate over E's. Turn it over.",
        ),
        Mistake(
            "margin added after the exponential",
            _e_against_b(
                lambda b, C: np.exp(b[1] - b[0]) + 1.96 * _se(C) * np.array([0, -1, 1]), *_OTHERS
            ),
            "The standard error belongs to the log scale. Find the ends there, then transform.",
        ),
        Mistake(
            "not adjusted",
            _e_against_b(_ratio),
            "This is the ratio of the two raw rates. Use the fit that has `built` and `period`.",
        ),
    ],
    hints=[
        "The log of the ratio is a difference of two coefficients.",
        "Var(u − v) = Var(u) + Var(v) − 2 Cov(u, v). All three are in `fit.covariance`.",
    ],
)

EXERCISES = [POISSON_FIT, E_AGAINST_B]
