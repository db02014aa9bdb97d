"""The principal axes and their variances (09_pca_pls/1_axes)."""

from collections.abc import Callable

import numpy as np

from betahat.checking import Function, Mistake
from betahat.exercises import _steps
from betahat.exercises.pca_pls import _cases
from betahat.numerics.arrays import Array, centre
from betahat.statistics import components
from betahat.statistics.components import standardise


def _one_sign(V: Array) -> Array:
    # Loadings can tie in size, so the largest cannot fix the sign. An irregular direction can.
    return V * np.where(np.cos(np.arange(1, len(V) + 1)) @ V < 0, -1, 1)


def variances_of(Z: Array) -> Array:
    """The eigenvalues of ZᵀZ/(n − 1), whether or not Z is centred."""
    return np.linalg.svd(Z, compute_uv=False) ** 2 / (len(Z) - 1)


def axes_of(Z: Array) -> Array:
    """Every axis of Z as it is, a column each."""
    return np.linalg.svd(Z)[2].T


def rising_axes(X: Array) -> Array:
    """The axes in the order of eigh: least variance first."""
    return np.linalg.eigh(np.corrcoef(X.T))[1]


def unsorted_axes(X: Array) -> Array:
    """The axes in the order of eig, which promises none."""
    return np.linalg.eig(np.corrcoef(X.T))[1].real


def _badly_prepared(finish: Callable[..., Array]) -> list[Mistake]:
    """The slips in making Z, carried through the rest of a formula."""
    return [
        Mistake(
            "not scaled",
            lambda X, *rest: finish(centre(X), *rest),
            "The columns are centred but keep their units, so the one with the biggest numbers "
            "dominates. What gives each the same spread?",
            trap="trap-70",
        ),
        Mistake(
            "neither centred nor scaled",
            lambda X, *rest: finish(X, *rest),
            "This uses X as it came, measured from 0 and in its own units. Standardise it.",
            trap="trap-71",
        ),
        Mistake(
            "not centred",
            lambda X, *rest: finish(X / X.std(axis=0, ddof=1), *rest),
            "The columns here are still measured from 0. Where should the cloud sit?",
            trap="trap-71",
        ),
        Mistake(
            "divided by the variance",
            lambda X, *rest: finish(centre(X) / X.var(axis=0, ddof=1), *rest),
            "Each column is divided by its variance, which is in squared units. "
            "Which measure of spread cancels the units?",
        ),
        Mistake(
            "one mean and deviation for all columns",
            lambda X, *rest: finish((X - X.mean()) / X.std(ddof=1), *rest),
            "This pools the whole table. Each column needs its own mean and deviation: give axis.",
        ),
    ]


def _divisor_n(finish: Callable[[Array], Array]) -> Mistake:
    return Mistake(
        "deviation with divisor n",
        lambda X: finish(centre(X) / X.std(axis=0)),
        "This is slightly too large, as when the deviation divides by n, which is numpy's "
        "default. This chapter divides by n − 1 throughout.",
        trap="trap-72",
    )


def standard_variances(X: Array) -> Array:
    """The variances along the axes of the standardised X."""
    return components.axes_and_variances(standardise(X))[1]


STANDARDISE = Function(
    "pca_pls.standardise",
    arguments="X",
    reference=standardise,
    steps=lambda X: _steps.standardising(X, 1),
    inputs=lambda rng, n: (_cases.table(rng, n),),
    examples=[([[1], [2], [6]],)],
    mistakes=[
        *_badly_prepared(np.asarray),
        _divisor_n(np.asarray),
        Mistake(
            "brackets missing",
            lambda X: X - X.mean(axis=0) / X.std(axis=0, ddof=1),
            "Only the means were divided: Python divides before it subtracts.",
        ),
        Mistake(
            "only the means pooled",
            lambda X: (X - X.mean()) / X.std(axis=0, ddof=1),
            "All the columns lose the same mean here. Each needs its own: give axis.",
        ),
        Mistake(
            "only the deviations pooled",
            lambda X: centre(X) / X.std(ddof=1),
            "All the columns share one deviation here. Each needs its own: give axis.",
        ),
        Mistake(
            "whole table with divisor n",
            lambda X: (X - X.mean()) / X.std(),
            "This pools the whole table, and divides by n. Look up axis and ddof in std's help.",
        ),
    ],
    hints=[
        "You need a mean and a standard deviation for each column.",
        "`axis=0` works down the columns, and `ddof=1` makes `std` divide by $n - 1$.",
        "Subtract `X.mean(axis=0)`, then divide the whole difference by `X.std(axis=0, ddof=1)`.",
    ],
)

PRINCIPAL_AXES = Function(
    "pca_pls.principal_axes",
    arguments="X, m",
    reference=components.principal_axes,
    steps=lambda X, m: {
        "the standardised X": components.standardise(X),
        "the correlation matrix": np.corrcoef(X.T),
    },
    inputs=_cases.table_and_count,
    # No wide table: its last axes are arbitrary, so a slip that picks them could not be named.
    examples=[([[1, 9, 2], [2, 4, 7], [6, 1, 3], [3, 5, 0]], 2)],
    canonical=_one_sign,
    mistakes=[
        *_badly_prepared(lambda Z, m: axes_of(Z)[:, :m]),
        Mistake(
            "smallest variances first",
            lambda X, m: rising_axes(X)[:, :m],
            "These are the axes of least variance. In which order does eigh list its results?",
        ),
        Mistake(
            "right axes in reverse order",
            lambda X, m: components.principal_axes(X, m)[:, ::-1],
            "These are in reverse order. The axis with the most variance must come first.",
        ),
        Mistake(
            "eigenvectors not sorted",
            lambda X, m: unsorted_axes(X)[:, :m],
            "These follow the order of eig, which promises none. "
            "The axes must go by their eigenvalues, largest first.",
        ),
        Mistake(
            "rows reversed instead of columns",
            lambda X, m: rising_axes(X)[::-1, :m],
            "This reverses the entries within each axis. The axes are the columns.",
        ),
        Mistake(
            "columns of V transposed",
            lambda X, m: axes_of(standardise(X)).T[:, :m],
            "These cut across the axes. svd returns V transposed, with an axis in each row.",
        ),
        Mistake(
            "an axis in each row",
            lambda X, m: axes_of(standardise(X))[:, :m].T,
            "These axes lie in rows. The result should be p by m.",
        ),
        Mistake(
            "m ignored",
            lambda X, m: axes_of(standardise(X)),
            "These are all the axes. Keep the first m.",
        ),
        Mistake(
            "axes not of length 1",
            lambda X, m: components.principal_axes(X, m) * np.sqrt(standard_variances(X)[:m]),
            "Each axis is stretched by the deviation along it. Leave them at length 1.",
        ),
        Mistake(
            "rows taken instead of columns",
            lambda X, m: rising_axes(X)[:, ::-1][:m].T,
            "These cut across the axes. eigh and eig put an axis in each column.",
        ),
        Mistake(
            "rows sorted instead of columns",
            lambda X, m: rising_axes(X)[::-1][:m].T,
            "This picks rows from the eigenvectors. eigh puts an axis in each column.",
        ),
        Mistake(
            "scores instead of axes",
            lambda X, m: standardise(X) @ components.principal_axes(X, m),
            "These are the scores, with a row for each row of X. Return the directions themselves.",
        ),
        Mistake(
            "one axis only",
            lambda X, m: components.principal_axes(X, m)[:, -1],
            "This is axis m alone. Return every axis up to it.",
        ),
    ],
    hints=[
        "Standardise, form $S$, find its eigenvectors, and put them in order.",
        "`values, vectors = np.linalg.eigh(S)` has an axis in each column, smallest value first.",
        "`vectors[:, ::-1]` reverses the columns. Keep the first `m` of those.",
    ],
)

AXIS_VARIANCES = Function(
    "pca_pls.axis_variances",
    arguments="X",
    reference=standard_variances,
    steps=lambda X: {
        "the standardised X": components.standardise(X),
        "the correlation matrix": np.corrcoef(X.T),
    },
    inputs=lambda rng, n: (_cases.table(rng, n),),
    examples=[([[1, 30], [2, 10], [3, 20]],)],
    mistakes=[
        *_badly_prepared(variances_of),
        _divisor_n(variances_of),
        Mistake(
            "smallest first",
            lambda X: standard_variances(X)[::-1],
            "These run from smallest to largest. List the largest first.",
        ),
        Mistake(
            "standard deviations",
            lambda X: np.sqrt(standard_variances(X)),
            "These are deviations along the axes. Only their squares add up to p.",
            trap="trap-73",
        ),
        Mistake(
            "singular values",
            lambda X: np.linalg.svd(standardise(X), compute_uv=False),
            "These are the singular values: the lengths of the score columns. "
            "How do you get from a centred column's length to its variance?",
            trap="trap-73",
        ),
        Mistake(
            "no divisor",
            lambda X: standard_variances(X) * (len(X) - 1),
            "These are sums of squares, which grow with the number of rows.",
        ),
        Mistake(
            "divided by n",
            lambda X: standard_variances(X) * (1 - 1 / len(X)),
            "These add up to a little under p. Use the divisor that standardised the columns.",
            trap="trap-72",
        ),
        Mistake(
            "singular values not squared",
            lambda X: np.sqrt(standard_variances(X) / (len(X) - 1)),
            "This divides the singular values as they are. A variance is made of squares.",
        ),
        Mistake(
            "shares instead of variances",
            lambda X: standard_variances(X) / X.shape[1],
            "These add up to 1, so they are shares. The variances add up to p.",
        ),
        Mistake(
            "variances of the columns",
            lambda X: np.ones(X.shape[1]),
            "These are all 1, as the variances of the standardised columns are. "
            "Measure along the principal axes.",
        ),
        Mistake(
            "eigenvalues not sorted",
            lambda X: np.linalg.eigvals(np.corrcoef(X.T)).real,
            "These are in the order of eig, which promises none. List the largest first.",
        ),
    ],
    hints=[
        "Either take the eigenvalues of $S$, or measure the variance of each column of scores.",
        "The scores on all the axes are `standardise(X) @ principal_axes(X, X.shape[1])`.",
        "Finish with `.var(axis=0, ddof=1)`. The results should add up to $p$.",
    ],
)

EXERCISES = [STANDARDISE, PRINCIPAL_AXES, AXIS_VARIANCES]
