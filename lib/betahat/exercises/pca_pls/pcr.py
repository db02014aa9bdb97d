"""Regression on principal components (09_pca_pls/1_axes)."""

from collections.abc import Callable

import numpy as np

from betahat.checking import Choice, Distractor, Function, Mistake
from betahat.exercises._taught import names_of
from betahat.exercises.pca_pls import _cases
from betahat.exercises.pca_pls.axes import axes_of, rising_axes, unsorted_axes
from betahat.numerics.arrays import Array
from betahat.statistics import components, mlr


def _pcr_with(slopes: Callable[[Array, Array, Array], Array]) -> Callable[..., Array]:
    """A last step of PCR, given the axes, the scores and the response."""

    def answer(Z: Array, y: Array, m: int) -> Array:
        V = components.principal_axes(Z, m)
        return slopes(V, Z @ V, y)

    return answer


def _pcr_on(axes: Callable[[Array], Array]) -> Callable[..., Array]:
    """PCR on the first m columns of a wrong set of axes."""

    def answer(Z: Array, y: Array, m: int) -> Array:
        V = axes(Z)[:, :m]
        return V @ _score_slopes(Z @ V, y)

    return answer


def _score_slopes(T: Array, y: Array) -> Array:
    return np.asarray(T.T @ y / np.sum(T**2, axis=0))


RULES_DISAGREE = Choice(
    "pca_pls.rules_disagree",
    correct="b",
    why="The rules summarise X alone. A purpose, such as predicting y, gives a test to choose by.",
    mistakes=[
        Distractor(
            "a",
            "rules expected to agree",
            "They ask different questions, and they disagreed on the 50 states with no error made.",
            trap="trap-74",
        ),
        Distractor(
            "c",
            "small variance read as noise",
            "Did either rule look at the response? A small component may be the one that predicts.",
        ),
        Distractor(
            "d",
            "share of X read as share of y",
            "The 95% is of the predictors' variance. It promises nothing about the response.",
        ),
    ],
    hints=[
        "List what goes into each rule.",
        "Recall how much of the spectra the first component held, and how much of the fat.",
        "Which option lets the response have a say?",
    ],
)

PCR_SLOPES = Function(
    "pca_pls.pcr_slopes",
    arguments="Z, y, m",
    reference=components.pcr_slopes,
    steps=lambda Z, y, m: {
        "the axes": (V := components.principal_axes(Z, m)),
        "the scores": Z @ V,
        "the slopes on the scores": mlr.coefficients(Z @ V, y),
    },
    inputs=_cases.regression,
    examples=[([[-1, 1], [0, -1], [1, 0]], [1, 4, 7], 1)],
    allows=names_of(components.threshold_count, components.kaiser_count),
    mistakes=[
        Mistake(
            "no divisor",
            _pcr_with(lambda V, T, y: V @ T.T @ y),
            "The products of the scores with y are not yet slopes. What goes underneath?",
        ),
        Mistake(
            "divided by the variances",
            _pcr_with(lambda V, T, y: V @ (T.T @ y / T.var(axis=0, ddof=1))),
            "This is n − 1 times too large. A sum on top needs a sum underneath.",
        ),
        Mistake(
            "one divisor for all scores",
            _pcr_with(lambda V, T, y: V @ T.T @ y / np.sum(T**2)),
            "This pools the squares of all the scores. Each column has its own sum: give axis.",
        ),
        Mistake(
            "divided by the lengths",
            _pcr_with(lambda V, T, y: V @ (T.T @ y / np.linalg.norm(T, axis=0))),
            "This divides by each score's length. A slope divides by a sum of squares.",
        ),
        Mistake(
            "the fitted values",
            lambda Z, y, m: Z @ components.pcr_slopes(Z, y, m),
            "This has a value for each row. Carry the slopes back through the axes instead.",
        ),
        Mistake(
            "m ignored",
            lambda Z, y, m: components.pcr_slopes(Z, y, Z.shape[1]),
            "This is ordinary least squares, which uses every component. Keep only m.",
        ),
        Mistake(
            "smallest variances first",
            _pcr_on(rising_axes),
            "This regresses on the axes of least variance. In which order does eigh list them?",
        ),
        Mistake(
            "eigenvectors not sorted",
            _pcr_on(unsorted_axes),
            "This takes the axes in the order of eig, which promises none. "
            "They must go by their eigenvalues, largest first.",
        ),
        Mistake(
            "columns of V transposed",
            _pcr_on(lambda Z: axes_of(Z).T),
            "Your directions cut across the axes. svd returns V transposed, with an axis in each "
            "row.",
        ),
        Mistake(
            "slopes on the scores",
            lambda Z, y, m: _score_slopes(Z @ rising_axes(Z)[:, ::-1][:, :m], y),
            "These are the m slopes on the scores. Carry them back to the p columns of Z.",
        ),
        Mistake(
            "not carried back to Z",
            lambda Z, y, m: _score_slopes(Z @ axes_of(Z)[:, :m], y),
            "This stops at a slope for each score. Which matrix links the scores to the columns?",
        ),
        Mistake(
            "last component only",
            _pcr_with(lambda V, T, y: V[:, -1] * _score_slopes(T, y)[-1]),
            "This is the part from component m alone. Add up those of all the first m.",
        ),
        Mistake(
            "fitted values with the mean",
            lambda Z, y, m: y.mean() + Z @ components.pcr_slopes(Z, y, m),
            "This is the fit, with a value for each row. Return a slope for each column.",
        ),
    ],
    hints=[
        "Find the axes, then the scores, then a slope for each score, then go back.",
        "Standardising twice does no harm, so `V = principal_axes(Z, m)` and `T = Z @ V`.",
        "`T.T @ y / np.sum(T**2, axis=0)` holds every $\\gamma_j$. Multiply by `V` on the left.",
    ],
)

PCR_FACTS = Choice(
    "pca_pls.pcr_facts",
    correct="acd",
    why="All 40 scores span the same space as the columns. A reversed score gets a reversed "
    "slope. And the scores are uncorrelated, so each slope is found by itself.",
    mistakes=[
        Distractor(
            "b",
            "largest variance read as most predictive",
            "PCA never sees the response. Which component explained most of the fat?",
        ),
        Distractor(
            "e",
            "components taken for chosen columns",
            "Each score is Zv. How many of the columns go into it?",
        ),
    ],
    hints=[
        "Try each statement on the slope of one score, $t_j^\\top y/t_j^\\top t_j$.",
        "Ask what a score is made from, and whether the response had any part in making it.",
    ],
)

EXERCISES = [PCR_SLOPES, RULES_DISAGREE, PCR_FACTS]
