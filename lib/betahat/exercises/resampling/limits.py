"""Where resampling rows fails (18_resampling/2_permutation)."""

import numpy as np

from betahat.checking import Choice, Distractor, Function, Mistake
from betahat.exercises._fits import any_fit
from betahat.exercises._taught import names_of
from betahat.exercises.resampling import _cases
from betahat.exercises.resampling._cases import fits
from betahat.numerics.arrays import Array
from betahat.statistics import resampling


def _rows(cluster: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    return np.concatenate([np.flatnonzero(cluster == each) for each in chosen])


def _of_means(X: Array, y: Array, cluster: np.ndarray, drawn: np.ndarray) -> Array:
    members = cluster == np.arange(cluster.max() + 1)[:, None]
    shares = members / members.sum(axis=1, keepdims=True)
    return fits(shares @ X, shares @ y, drawn)


CLUSTER_DRAWS = Function(
    "resampling.cluster_draws",
    arguments="X, y, cluster, drawn",
    reference=resampling.cluster_draws,
    steps=lambda X, y, cluster, drawn: {
        "the last resample's row numbers": _rows(cluster, drawn[-1]),
        "its coefficients": fits(X, y, [_rows(cluster, drawn[-1])])[0],
    },
    inputs=_cases.clustered,
    refuses=_cases.READY_MADE,
    allows=names_of(resampling.bca_interval, resampling.acceleration, resampling.monte_carlo_error),
    mistakes=[
        Mistake(
            "repeats dropped",
            lambda X, y, cluster, drawn: fits(X, y, (np.isin(cluster, each) for each in drawn)),
            "A mask such as `np.isin` takes a cluster once, however often it was drawn.",
        ),
        Mistake(
            "clusters taken for rows",
            lambda X, y, cluster, drawn: fits(X, y, drawn),
            "`drawn` holds the numbers of clusters, and not of rows. Look up each one's rows.",
        ),
        Mistake(
            "clusters averaged",
            _of_means,
            "This fits one mean row for each cluster. A drawn cluster brings all of its rows.",
        ),
        Mistake(
            "rows taken to be in order",
            lambda X, y, cluster, drawn: fits(X, y, (_rows(np.sort(cluster), g) for g in drawn)),
            "This is what the rows give if they are taken to be sorted by cluster. A cluster's "
            "rows need not lie together: they are those with `cluster == g`.",
        ),
        Mistake(
            "one row from each cluster",
            lambda X, y, cluster, drawn: fits(X, y, np.unique(cluster, True)[1][drawn]),
            "This takes only the first row of each drawn cluster. Take them all.",
        ),
        Mistake(
            "rows carried over",
            lambda X, y, cluster, drawn: [
                any_fit(X[rows], y[rows])
                for rows in (_rows(cluster, drawn[: m + 1].ravel()) for m in range(len(drawn)))
            ],
            "Each resample here still holds the rows of those before it. Each should start afresh.",
        ),
    ],
    hints=[
        "Turn one row of `drawn` into a list of row numbers. Then fit as in 18.1.",
        "The rows of cluster `g` are `np.flatnonzero(cluster == g)`.",
        "Join them with `np.concatenate([np.flatnonzero(cluster == g) for g in chosen])`.",
    ],
)

AFTER_SELECTION = Choice(
    "resampling.after_selection",
    correct="c",
    why="The choice was a step of the analysis, so each resample must be free to choose again.",
    mistakes=[
        Distractor(
            "a",
            "more resamples taken to cure selection",
            "Every one of them inherits the luck that made this predictor win.",
        ),
        Distractor(
            "b",
            "a better interval taken to cure selection",
            "BCa adjusts for what the draws show. These draws never saw the other 39 predictors.",
        ),
        Distractor(
            "d",
            "residuals taken to cure selection",
            "That takes the winner's lucky slope as the truth, and adds noise around it.",
        ),
    ],
    hints=["If the study were run again on new data, which steps would be done again?"],
)

EXERCISES = [CLUSTER_DRAWS, AFTER_SELECTION]
