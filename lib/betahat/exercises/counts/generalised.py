"""One loop for three families, and the chapter's written answer (21_counts/2_dispersion)."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from betahat.checking import READY_MADE_FITS, Function, Mistake, Written
from betahat.exercises._samples import numbers
from betahat.exercises._taught import names_of
from betahat.exercises.counts import _cases
from betahat.exercises.logistic._cases import overlapping
from betahat.numerics.arrays import Array
from betahat.statistics import binary, counts
from betahat.statistics.counts import glm_estimates
from betahat.statistics.counts.kinds import FamilyName


def _any_family(rng: Generator, size: int) -> tuple[Array, Array, str]:
    family = str(rng.choice(["normal", "binomial", "poisson"]))
    if family == "binomial":
        return *overlapping(rng, size), family
    X, y = _cases.without_exposure(rng, size)
    return X, y + numbers(rng, len(y)) / 2 if family == "normal" else y, family


def _moments(X: Array, y: Array, family: FamilyName) -> tuple[Array, Array]:
    """The fitted means, and the variance function at them."""
    eta = X @ glm_estimates(X, y, family)[0]
    if family == "normal":
        return eta, np.ones(len(y))
    if family == "binomial":
        return (p := binary.inverse_logit(eta)), p * (1 - p)
    return np.exp(eta), np.exp(eta)


def _with_errors(errors: Callable[..., Array]) -> Callable[..., tuple[Array, Array]]:
    """``errors`` takes X, the right errors, the residuals, the variances and the family."""

    def fit(X: Array, y: Array, family: FamilyName) -> tuple[Array, Array]:
        (b, se), (mu, h) = glm_estimates(X, y, family), _moments(X, y, family)
        return b, errors(X, se, y - mu, h, family)

    return fit


def _scaled(X: Array, squares: Array, h: Array, df: int) -> Array:
    return _cases.errors(X, h) * np.sqrt(squares.sum() / df)


GLM_FIT = Function(
    "counts.glm_fit",
    arguments="X, y, family",
    reference=glm_estimates,
    steps=lambda X, y, family: {
        "the estimates": glm_estimates(X, y, family)[0],
        "the fitted means": _moments(X, y, family)[0],
        "the inverse of XᵀWX": _cases.covariance(X, _moments(X, y, family)[1]),
    },
    inputs=_any_family,
    examples=[
        (*_cases.LINE, "normal"),
        (*_cases.LINE, "poisson"),
        (_cases.LINE[0], [0, 1, 0, 1, 1], "binomial"),
    ],
    refuses=READY_MADE_FITS,
    allows=names_of(counts.negative_binomial_probability, counts.zero_inflated_probability),
    mistakes=[
        Mistake(
            "dispersion always 1",
            _with_errors(lambda X, se, r, h, family: _cases.errors(X, h)),
            "The normal family's variance is not fixed by its mean. Estimate σ².",
        ),
        Mistake(
            "dispersion always estimated",
            _with_errors(lambda X, se, r, h, family: _scaled(X, r**2 / h, h, len(X) - X.shape[1])),
            "These are the quasi errors. For the binomial and Poisson families, φ is 1.",
        ),
        Mistake(
            "σ² for every family",
            _with_errors(lambda X, se, r, h, family: _scaled(X, r**2, h, len(X) - X.shape[1])),
            "Only the normal family has a σ². For the binomial and Poisson families, φ is 1.",
        ),
        Mistake(
            "divided by n",
            _with_errors(
                lambda X, se, r, h, family: (
                    _scaled(X, r**2, h, len(X)) if family == "normal" else se
                )
            ),
            "For the normal family, divide the SSE by its degrees of freedom.",
        ),
        Mistake(
            "errors without weights",
            _with_errors(
                lambda X, se, r, h, family: se / _cases.errors(X, h) * _cases.errors(X, h**0)
            ),
            "These errors come from XᵀX. That is right only for the normal family.",
        ),
        Mistake(
            "variances for errors",
            _with_errors(lambda X, se, r, h, family: se**2),
            "The diagonal holds variances. Take their square roots.",
        ),
        Mistake(
            "least squares for every family",
            lambda X, y, family: glm_estimates(X, y, "normal"),
            "This is least squares, whatever the family. The family should choose the mean and "
            "the weights.",
        ),
    ],
    hints=[
        "Before the loop, let the family choose two small functions: the mean, and its variance.",
        "The loop is that of `poisson_fit`, with `mu = mean(X @ b)` and `w = variance(mu)`.",
        "For the normal family, multiply the covariance by SSE / (n − k) at the end.",
    ],
)

ADVICE = Written(
    "counts.advice",
    hints=[
        "Give the effect as a percentage with its range, and also in visits.",
        "Which of the four intervals would you defend, and why?",
        "The data count visits. What do they not measure?",
    ],
)

EXERCISES = [GLM_FIT, ADVICE]
