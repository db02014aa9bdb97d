"""Standard errors that allow for overdispersion and for clusters (21_counts/2_dispersion)."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.random import Generator

from betahat.checking import READY_MADE_FITS, Choice, Distractor, Function, Mistake, Number
from betahat.exercises._samples import labels, level
from betahat.exercises._taught import names_of
from betahat.exercises.counts import _cases
from betahat.numerics.arrays import Array
from betahat.statistics import counts


def _one_column(rng: Generator, size: int) -> tuple[Array, Array, int, float]:
    while True:
        X, y = _cases.without_exposure(rng, size)
        # In units of about one standard deviation, so that the ratio is of ordinary size.
        X[:, 1:] /= 10.0 ** np.floor(np.log10(X[:, 1:].std(axis=0)) + 0.3)
        if counts.dispersion(y, _cases.fitted(X, y), k=X.shape[1]) > 1.1:
            return X, y, int(rng.integers(1, X.shape[1])), level(rng)


def _dispersion(X: Array, y: Array, mu: Array) -> float:
    return counts.dispersion(y, mu, k=X.shape[1])


def _widened(by: Callable[..., float]) -> Callable[..., tuple[float, float, float]]:
    """The interval whose variance is Poisson's times ``by(X, y, mu)``."""

    def interval(X: Array, y: Array, j: int, level: float) -> tuple[float, float, float]:
        mu = _cases.fitted(X, y)
        se = counts.standard_errors(X, mu)[j] * by(X, y, mu) ** 0.5
        return counts.rate_ratio(counts.coefficients(X, y)[j], se, level)

    return interval


def _symmetric(ratio: float, low: float, high: float) -> tuple[float, float, float]:
    margin = np.log(high / low) / 2
    return ratio, ratio - margin, ratio + margin


_quasi = _widened(_dispersion)

QUASI_INTERVAL = Function(
    "counts.quasi_interval",
    arguments="X, y, j, level",
    reference=_quasi,
    steps=lambda X, y, j, level: {
        "the estimates": counts.coefficients(X, y),
        "the fitted means": (mu := _cases.fitted(X, y)),
        "the dispersion": _dispersion(X, y, mu),
        "the standard error of coefficient j": counts.quasi_errors(X, y, mu)[j],
    },
    inputs=_one_column,
    examples=[(*_cases.LINE, 1, 0.95), (*_cases.PLANE, 2, 0.9)],
    refuses=READY_MADE_FITS,
    allows=names_of(counts.dispersion),
    mistakes=[
        Mistake(
            "Poisson errors",
            _widened(lambda X, y, mu: 1),
            "This interval takes the dispersion to be 1. Estimate it from the residuals.",
        ),
        Mistake(
            "errors times the dispersion",
            _widened(lambda X, y, mu: _dispersion(X, y, mu) ** 2),
            "The dispersion multiplies variances. What does that do to a standard error?",
        ),
        Mistake(
            "divided by n",
            _widened(lambda X, y, mu: counts.dispersion(y, mu, k=0)),
            "The fit used up k degrees of freedom, as in least squares.",
        ),
        Mistake(
            "dispersion from the deviance",
            _widened(lambda X, y, mu: counts.deviance(y, mu) / (len(y) - X.shape[1])),
            "The deviance over its df is biased when counts are small. Use Pearson's χ².",
        ),
        Mistake(
            "dispersion from plain residuals",
            _widened(lambda X, y, mu: np.sum((y - mu) ** 2) / (len(y) - X.shape[1])),
            "This is s² of least squares. Compare each squared residual with its own mean.",
        ),
        Mistake(
            "left on the log scale",
            lambda *case: tuple(np.log(_quasi(*case))),
            "These are on the scale of the coefficient. A rate ratio is its exponential.",
        ),
        Mistake(
            "margin added after exp",
            lambda *case: _symmetric(*_quasi(*case)),
            "The margin is on the log scale. Find the ends there, and take exp of each last.",
        ),
        Mistake(
            "all of the rest in one tail",
            lambda X, y, j, level: _quasi(X, y, j, 2 * level - 1),
            "The two tails should share 1 − level, with half of it on each side.",
        ),
    ],
    hints=[
        "Fit with exposures of 1. Then find the means, the dispersion, and the wider error.",
        "The margin is `stats.norm.ppf((1 + level) / 2) * se[j] * np.sqrt(phi)`, on the log scale.",
    ],
)


def _clustered(rng: Generator, size: int) -> tuple[Array, Array, Array, np.ndarray]:
    X, y = _cases.without_exposure(rng, size + 1)
    return X, y, _cases.fitted(X, y), 3 * labels(rng, len(y), max(3, len(y) // 3)) + 1


def _sums(X: Array, residuals: Array, cluster: np.ndarray) -> Array:
    return (cluster == np.unique(cluster)[:, None]) @ (X * residuals[:, None])


def _factor(X: Array, cluster: np.ndarray, G: int | None = None) -> float:
    (n, k), G = X.shape, G or len(np.unique(cluster))
    return float(np.sqrt(G / (G - 1) * (n - 1) / (n - k)))


def _sandwich(X: Array, weights: Array, residuals: Array, cluster: np.ndarray) -> Array:
    half = _sums(X, residuals, cluster) @ _cases.covariance(X, weights)
    return _factor(X, cluster) * np.linalg.norm(half, axis=0)


CLUSTER_ERRORS = Function(
    "counts.cluster_errors",
    arguments="X, y, mu, cluster",
    reference=counts.clustered_errors,
    steps=lambda X, y, mu, cluster: {
        "C": _cases.covariance(X, mu),
        "the clusters' scores": (sums := _sums(X, y - mu, cluster)),
        "the middle of the sandwich": sums.T @ sums,
    },
    inputs=_clustered,
    allows=names_of(counts.quasi_errors, counts.robust_errors),
    mistakes=[
        Mistake(
            "clusters ignored",
            lambda X, y, mu, cluster: counts.robust_errors(X, y, mu) * _factor(X, cluster),
            "Each row was multiplied by itself alone. Add the scores within a cluster first.",
        ),
        Mistake(
            "no small-sample factor",
            lambda X, y, mu, c: counts.clustered_errors(X, y, mu, c) / _factor(X, c),
            "The factor in G, n and k is missing.",
        ),
        Mistake(
            "factor outside the root",
            lambda X, y, mu, c: counts.clustered_errors(X, y, mu, c) * _factor(X, c),
            "The factor multiplies the covariance matrix, so it goes under the square root.",
        ),
        Mistake(
            "empty clusters counted",
            lambda X, y, mu, c: (
                counts.clustered_errors(X, y, mu, c) * _factor(X, c, c.max() + 1) / _factor(X, c)
            ),
            "The clusters' numbers have gaps. G is how many different numbers there are.",
        ),
        Mistake(
            "C without weights",
            lambda X, y, mu, cluster: _sandwich(X, np.ones(len(y)), y - mu, cluster),
            "This C is that of least squares. Here it is the inverse of XᵀWX.",
        ),
        Mistake(
            "Pearson residuals in the scores",
            lambda X, y, mu, cluster: _sandwich(X, mu, counts.pearson_residuals(y, mu), cluster),
            "A row's score is its row of X times y − μ, with no division.",
        ),
        Mistake(
            "variances for errors",
            lambda *case: counts.clustered_errors(*case) ** 2,
            "The diagonal holds variances. Take their square roots.",
        ),
    ],
    hints=[
        "Treat each cluster as one big row, whose score is the sum of its rows' scores.",
        "For one label g, that sum is `X[cluster == g].T @ (y - mu)[cluster == g]`.",
        "With those sums as the rows of `U`, the sandwich is `C @ U.T @ U @ C`.",
    ],
)


def _on_visits_fit(answer: Callable[[Array, Array, Array], float]) -> Callable[..., float]:
    def on(rand: pd.DataFrame) -> float:
        X, y = _cases.visits_design(rand)
        return float(answer(X, y, counts.coefficients(X, y)))

    return on


def _gap(X: Array, y: Array, b: Array) -> float:
    free = np.exp(X @ b - b[2] * X[:, 2])
    return float(free.mean() * (1 - np.exp(b[2])))


EXTRA_VISITS = Number(
    "counts.extra_visits",
    data="doctor_visits",
    shared=True,
    reference=_on_visits_fit(_gap),
    why="One ratio for everybody means a larger difference for those who visit more.",
    mistakes=[
        Mistake(
            "the raw difference",
            _on_visits_fit(lambda X, y, b: y[X[:, 2] == 0].mean() - y[X[:, 2] == 1].mean()),
            "This compares two different sets of people. Predict the same rows under both plans.",
        ),
        Mistake(
            "at the average row",
            _on_visits_fit(lambda X, y, b: _gap(X.mean(axis=0, keepdims=True), y, b)),
            "This is the difference for one average row. Predict every row, and average last.",
        ),
        Mistake(
            "difference of the logs",
            _on_visits_fit(lambda X, y, b: -b[2]),
            "This is on the log scale. The question asks for visits.",
        ),
        Mistake(
            "the ratio",
            _on_visits_fit(lambda X, y, b: np.exp(-b[2])),
            "This is how many times as many visits. The question asks how many more.",
        ),
        Mistake(
            "percentage of the overall mean",
            _on_visits_fit(lambda X, y, b: y.mean() * (1 - np.exp(b[2]))),
            "The fall is a share of the mean under free care, not of the mean of both plans.",
        ),
    ],
    hints=[
        "Predict all the rows twice, once with each plan.",
        '`fit.predict(rand.assign(plan="free"))` gives one set of predictions.',
    ],
)

WHICH_REMEDY = Choice(
    "counts.which_remedy",
    correct="a",
    why="More spread within a row and dependence between rows are separate faults. Only the "
    "clustered errors allow for the second.",
    mistakes=[
        Distractor(
            "b",
            "quasi-Poisson taken to cure dependence",
            "In the simulation of false alarms, how did quasi-Poisson do with repeated people?",
        ),
        Distractor(
            "c",
            "a better distribution taken to cure dependence",
            "That likelihood is still a product over rows. What does a product assume?",
        ),
        Distractor(
            "d",
            "a large sample taken to cure overdispersion",
            "More rows shrink the true error and the reported one alike. Their ratio stays.",
        ),
    ],
    hints=["How many independent pieces of evidence about the programme are there?"],
)

EXERCISES = [QUASI_INTERVAL, CLUSTER_ERRORS, EXTRA_VISITS, WHICH_REMEDY]
