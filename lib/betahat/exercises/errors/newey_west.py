"""Newey-West standard errors (17_errors/2_time)."""

from collections.abc import Callable

import numpy as np

from betahat.checking import Function, Mistake
from betahat.exercises import _steps
from betahat.exercises.errors import _cases
from betahat.numerics.arrays import Array
from betahat.statistics import covariances, mlr


def _se(X: Array, y: Array, lags: int) -> Array:
    return np.sqrt(np.diag(covariances.newey_west_covariance(X, mlr.residuals(X, y), lags)))


def _df_correction(X: Array) -> float:
    return float(len(X) / (len(X) - X.shape[1]))


def _gaps(n: int) -> Array:
    return np.abs(np.subtract.outer(np.arange(n), np.arange(n))) * 1.0


def _bartlett(gaps: Array, lags: int) -> Array:
    return np.maximum(1 - gaps / (lags + 1), 0)


def _errors_with_weights(
    weights: Callable[[Array, int], Array],
) -> Callable[[Array, Array, int], Array]:
    """Errors from wrong weights, in terms of how far apart two rows are."""

    def errors(X: Array, y: Array, lags: int) -> Array:
        r = mlr.residuals(X, y)
        omega = _df_correction(X) * weights(_gaps(len(r)), lags) * np.outer(r, r)
        return np.sqrt(np.diag(covariances.true_covariance(X, omega)))

    return errors


NEWEY_WEST_SE = Function(
    "errors.newey_west_se",
    arguments="X, y, lags",
    reference=_se,
    steps=lambda X, y, lags: {
        **_steps.fit(X, y),
        "the weights": _bartlett(_gaps(len(y)), lags),
        "the covariance matrix": covariances.newey_west_covariance(X, mlr.residuals(X, y), lags),
    },
    inputs=lambda rng, size: (*_cases.series(rng, size), int(rng.integers(1, 2 + size // 3))),
    examples=[([[1], [1], [1], [1]], [4, 5, 2, 1], 0), ([[1], [1], [1], [1]], [4, 5, 2, 1], 1)],
    mistakes=[
        Mistake(
            "lags ignored",
            lambda X, y, lags: _se(X, y, 0),
            "This is HC1, which has only the diagonal. Add the products of nearby residuals.",
        ),
        Mistake(
            "one lag too few",
            lambda X, y, lags: _se(X, y, max(lags - 1, 0)),
            "Your weight is already 0 at lag L. It should reach 0 at L + 1.",
        ),
        Mistake(
            "equal weights",
            _errors_with_weights(lambda gaps, lags: (gaps <= lags).astype(float)),
            "Every lag has full weight here, which can make a variance negative. Let them fall.",
        ),
        Mistake(
            "negative weights",
            _errors_with_weights(lambda gaps, lags: 1 - gaps / (lags + 1)),
            "Beyond lag L + 1 your weights go below 0. They should stay at 0.",
        ),
        Mistake(
            "each pair counted once",
            _errors_with_weights(lambda gaps, lags: _bartlett(gaps, lags) * np.where(gaps, 0.5, 1)),
            "Ω is symmetric: each pair of rows appears above and below the diagonal.",
        ),
        Mistake(
            "diagonal counted twice",
            _errors_with_weights(lambda gaps, lags: _bartlett(gaps, lags) * np.where(gaps, 1, 2)),
            "Lag 0 counts twice here, as when it is added to its transpose. It belongs in the sum "
            "only once.",
        ),
        Mistake(
            "no correction",
            lambda X, y, lags: _se(X, y, lags) / _df_correction(X) ** 0.5,
            "The factor n/(n − k) is missing.",
        ),
    ],
    hints=[
        "Build the whole $n \\times n$ matrix $\\hat\\Omega$. `np.outer(r, r)` has every product.",
        "With `t = np.arange(n)`, `np.abs(t[:, None] - t)` has how far apart each two rows are.",
        "The weights are `np.maximum(1 - apart / (lags + 1), 0)`. Multiply entry by entry.",
    ],
)

EXERCISES = [NEWEY_WEST_SE]
