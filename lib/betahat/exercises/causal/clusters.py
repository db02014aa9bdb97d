"""Clustered standard errors (14_causal/2_comparisons)."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from betahat.checking import Function, Mistake
from betahat.exercises import _steps
from betahat.exercises._taught import names_of
from betahat.exercises.causal import _cases
from betahat.numerics.arrays import Array
from betahat.statistics import causal, mlr


def _se(X: Array, y: Array, clusters: Array | NDArray[np.intp]) -> Array:
    return np.sqrt(np.diag(causal.clustered_covariance(X, mlr.residuals(X, y), clusters)))


def _few_clusters(clusters: Array) -> float:
    count = len(np.unique(clusters))
    return count / (count - 1)


def _few_rows(X: Array) -> float:
    return float((len(X) - 1) / (len(X) - X.shape[1]))


def _filling(X: Array, y: Array, clusters: Array) -> Array:
    """The sandwich without its two outer matrices."""
    return X.T @ X @ causal.clustered_covariance(X, mlr.residuals(X, y), clusters) @ X.T @ X


def _from_pieces(filling: Callable[[Array, Array], Array | float]) -> Callable[..., Array]:
    """Errors from a wrong filling, written in terms of the u_g (a row each) and cluster sizes."""

    def errors(X: Array, y: Array, clusters: Array) -> Array:
        members = clusters == np.unique(clusters)[:, None]
        pieces, C = (members * mlr.residuals(X, y)) @ X, np.linalg.inv(X.T @ X)
        middle = np.zeros_like(C) + filling(pieces, members.sum(axis=1, dtype=float))
        return np.sqrt(np.diag(_few_clusters(clusters) * _few_rows(X) * C @ middle @ C))

    return errors


CLUSTERED_SE = Function(
    "causal.clustered_se",
    arguments="X, y, clusters",
    reference=_se,
    steps=lambda X, y, clusters: {
        **_steps.fit(X, y),
        "the filling": _filling(X, y, clusters) / (_few_clusters(clusters) * _few_rows(X)),
        "the number of clusters": len(np.unique(clusters)),
        "the small-sample factor": _few_clusters(clusters) * (len(X) - 1) / (len(X) - X.shape[1]),
        "the covariance matrix": causal.clustered_covariance(X, mlr.residuals(X, y), clusters),
    },
    inputs=_cases.clustered,
    examples=[([[1], [1], [1], [1]], [4, 5, 2, 1], np.array([7, 7, 3, 3]))],
    allows=names_of(causal.difference_in_differences),
    mistakes=[
        Mistake(
            "clusters ignored",
            lambda X, y, clusters: mlr.standard_errors(X, y),
            "These are the classical errors, which take every row to be independent.",
            trap="trap-112",
        ),
        Mistake(
            "every row its own cluster",
            lambda X, y, clusters: _se(X, y, np.arange(len(X))),
            "This allows unequal variances but no correlation. Add up within a cluster before "
            "multiplying.",
        ),
        Mistake(
            "squared before summing",
            lambda X, y, clusters: (
                _se(X, y, np.arange(len(X))) * np.sqrt(_few_clusters(clusters) * (1 - 1 / len(X)))
            ),
            "This forms a product for each row, and loses those between rows of the same cluster.",
        ),
        Mistake(
            "no correction",
            lambda X, y, clusters: (
                _se(X, y, clusters) / np.sqrt(_few_clusters(clusters) * _few_rows(X))
            ),
            "The factor a is missing.",
        ),
        Mistake(
            "no correction for clusters",
            lambda X, y, clusters: _se(X, y, clusters) / np.sqrt(_few_clusters(clusters)),
            "The factor a has two parts. This lacks the one that counts clusters.",
        ),
        Mistake(
            "no correction for coefficients",
            lambda X, y, clusters: _se(X, y, clusters) / np.sqrt(_few_rows(X)),
            "The factor a has two parts. This lacks the one that counts rows and coefficients.",
        ),
        Mistake(
            "rows counted as clusters",
            lambda X, y, clusters: (
                _se(X, y, clusters) / np.sqrt(_few_clusters(clusters) * (1 - 1 / len(X)))
            ),
            "This takes G to be the number of labels in the array. Count the distinct ones.",
        ),
        Mistake(
            "filling only",
            lambda X, y, clusters: np.sqrt(np.diag(_filling(X, y, clusters))),
            "This is the middle of the sandwich. It needs a matrix on each side.",
        ),
        Mistake(
            "multiplied entry by entry",
            lambda X, y, clusters: (
                np.sqrt(np.diag(_filling(X, y, clusters))) * np.diag(np.linalg.inv(X.T @ X))
            ),
            "This multiplies the matrices entry by entry, as * does. The matrix product is @.",
        ),
        Mistake(
            "variances",
            lambda X, y, clusters: _se(X, y, clusters) ** 2,
            "These are the variances. One step remains.",
        ),
        Mistake(
            "inner product for outer",
            _from_pieces(lambda u, sizes: np.sum(u**2)),
            "For a vector, u @ u.T is one number. You need the k by k matrix of products.",
        ),
        Mistake(
            "a cluster added once per row",
            _from_pieces(lambda u, sizes: (u.T * sizes) @ u),
            "Here each cluster counts as often as it has rows. Each distinct label should count "
            "once.",
        ),
        Mistake(
            "last cluster only",
            _from_pieces(lambda u, sizes: np.outer(u[-1], u[-1])),
            "This is what the last cluster gives alone. The filling is a sum over all the "
            "clusters.",
        ),
        Mistake(
            "correction outside the root",
            lambda X, y, clusters: (
                _se(X, y, clusters) * np.sqrt(_few_clusters(clusters) * _few_rows(X))
            ),
            "The factor a multiplies the variance, so it belongs under the root.",
        ),
        Mistake(
            "no inverse",
            lambda X, y, clusters: np.sqrt(np.diag(X.T @ X @ _filling(X, y, clusters) @ X.T @ X)),
            "The matrix on each side of the filling has not been inverted.",
        ),
        Mistake(
            "y for the residuals",
            lambda X, y, clusters: np.sqrt(np.diag(causal.clustered_covariance(X, y, clusters))),
            "This builds each cluster's piece from y. It needs the residuals.",
        ),
    ],
    hints=[
        "Fit least squares first. Then loop over `np.unique(clusters)`, building up a k by k "
        "matrix.",
        "With `rows = clusters == label`, a cluster's $u_g$ is `X[rows].T @ r[rows]`.",
        "Add up `np.outer(u, u)`, put `C @` before and `@ C` after, multiply by $a$, and take the "
        "root of the diagonal.",
    ],
)

EXERCISES = [CLUSTERED_SE]
