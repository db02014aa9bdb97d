"""Indicator columns, and contrasts between levels (03_hypotheses/1_groups)."""

import numpy as np
import pandas as pd

from betahat.checking import READY_MADE_FITS, Choice, Distractor, Function, Mistake
from betahat.exercises import _steps
from betahat.exercises._fits import estimated_covariance
from betahat.exercises._taught import names_of
from betahat.exercises.hypotheses import _cases, _slips
from betahat.numerics.arrays import Array
from betahat.statistics import hypotheses, mlr


def _indicators(group: Array, baseline: int) -> Array:
    return hypotheses.indicators(group, baseline).to_numpy()


def _columns_for(group: Array, baseline: int, levels: range) -> Array:
    return 1.0 * (group[:, None] == [level for level in levels if level != baseline])


def _contrast_se(X: Array, y: Array, i: int, j: int) -> float:
    return float(np.sqrt(hypotheses.contrast_variance(estimated_covariance(X, y), i, j)))


def se_with(V: Array, i: int, j: int, *, covariances: float, weight: float = 1) -> float:
    """A standard error with the covariance counted any number of times."""
    return float(np.sqrt(V[i, i] + weight * V[j, j] + covariances * V[i, j]))


INDICATORS = Function(
    "hypotheses.indicators",
    arguments="group, baseline",
    reference=_indicators,
    steps=lambda group, baseline: {"the levels that get a column": np.setdiff1d(group, baseline)},
    inputs=_cases.labels,
    examples=[(np.array([2, 0, 1, 0]), 1), (np.array([0, 1, 1]), 0), (np.array([2, 1, 0, 2]), 2)],
    refuses=(*READY_MADE_FITS, "pandas.*.get_dummies"),
    mistakes=[
        Mistake(
            "a column for every level",
            lambda group, baseline: np.eye(group.max() + 1)[group],
            "These columns add up to the column of ones, so no fit could tell them from the "
            "intercept. Which level needs no column?",
        ),
        Mistake(
            "first level always dropped",
            lambda group, baseline: _indicators(group, 0),
            "This leaves out level 0 whatever baseline is asked for.",
        ),
        Mistake(
            "last level always dropped",
            lambda group, baseline: _indicators(group, group.max()),
            "This leaves out the highest level whatever baseline is asked for.",
        ),
        Mistake(
            "levels in order of appearance",
            lambda group, baseline: 1.0 * (group[:, None] == pd.unique(group[group != baseline])),
            "These columns follow the order in which the levels turn up. Sort the levels.",
        ),
        Mistake(
            "baseline against the rest",
            lambda group, baseline: 1.0 * (group != baseline),
            "One column lumps all the other levels together. Each needs a column of its own.",
        ),
        Mistake(
            "highest level missed",
            lambda group, baseline: _columns_for(group, baseline, range(group.max())),
            "The highest level never gets a column. Levels start at 0, so how many are there?",
        ),
        Mistake(
            "level 0 missed",
            lambda group, baseline: _columns_for(group, baseline, range(1, group.max() + 1)),
            "Level 0 never gets a column, even when another level is the baseline.",
        ),
        Mistake(
            "baseline column left empty",
            lambda group, baseline: np.eye(group.max() + 1)[group] * (group != baseline)[:, None],
            "The baseline still has a column, full of zeros. Leave it out altogether.",
        ),
        Mistake(
            "column of ones included",
            lambda group, baseline: mlr.design_matrix(_indicators(group, baseline)),
            "This includes a column of ones. That is added later, so leave it out.",
        ),
        Mistake(
            "baseline marked",
            lambda group, baseline: 1.0 * (group == baseline),
            "This marks the baseline, the one level that needs no column. Mark each of the others.",
        ),
        Mistake(
            "level numbers in place of ones",
            lambda group, baseline: _indicators(group, baseline) * group[:, None],
            "This marks each row with its level's number. An indicator is 0 or 1.",
        ),
        Mistake(
            "a row deleted",
            lambda group, baseline: np.delete(np.eye(group.max() + 1)[group], baseline, axis=0),
            "This removes a row and keeps every column. Which axis holds the levels?",
        ),
    ],
    hints=[
        "List the levels that get a column, then make one column for each.",
        "`np.unique(group)` gives the levels in order, and `group == 2` marks the rows of level 2.",
        "Collect `group == level` for each level but the baseline, and use `np.column_stack`.",
    ],
)

SIGN_CHANGE = Choice(
    "hypotheses.sign_change",
    correct="b",
    why="Chinstraps weigh about what Adelies do but have longer flippers, so they are light for "
    "their flipper length. The two coefficients answer different questions.",
    mistakes=[
        Distractor(
            "a",
            "adjusted difference read as raw",
            "The raw means differ by +27 g. What does the second model hold equal?",
        ),
        Distractor(
            "c",
            "baseline read as the overall mean",
            "Which birds have 0 in both indicator columns? The comparison is with them.",
        ),
        Distractor(
            "d",
            "adjusted difference read as a change",
            "The table's entry is a gap between two kinds of bird. Does any bird's flipper grow?",
        ),
    ],
    hints=[
        "Write the second model's prediction for a Chinstrap, and then for an Adelie.",
        "Subtract the two. What has to be true for the flipper terms to cancel?",
        "The coefficient is the vertical gap between two of the parallel lines.",
    ],
)

CONTRAST_SE = Function(
    "hypotheses.contrast_se",
    arguments="X, y, i, j",
    reference=_contrast_se,
    steps=lambda X, y, i, j: {
        **_steps.fit_noise(X, y),
        "the factor of s²": _contrast_se(X, y, i, j) ** 2 / mlr.error_variance(X, y),
    },
    inputs=_cases.pair,
    examples=[(_cases.GROUPS, _cases.GROUP_Y, 2, 1)],
    refuses=READY_MADE_FITS,
    allows=names_of(hypotheses.indicators),
    mistakes=[
        Mistake(
            "covariance left out",
            lambda X, y, i, j: se_with(estimated_covariance(X, y), i, j, covariances=0),
            "This treats the two estimates as uncorrelated, but they come from the same rows.",
            trap="trap-27",
        ),
        Mistake(
            "covariance added",
            lambda X, y, i, j: se_with(estimated_covariance(X, y), i, j, covariances=2),
            "This is the standard error of the sum, so look at your signs. Does shared noise grow "
            "or cancel in a gap?",
        ),
        Mistake(
            "covariance counted once",
            lambda X, y, i, j: se_with(estimated_covariance(X, y), i, j, covariances=-1),
            "Multiply out (u − v)². How many cross terms are there?",
        ),
        Mistake(
            "standard errors subtracted",
            lambda X, y, i, j: mlr.standard_errors(X, y)[i] - mlr.standard_errors(X, y)[j],
            "Estimates subtract, but their standard errors do not. Work with variances.",
        ),
        Mistake(
            "variances subtracted",
            lambda X, y, i, j: se_with(estimated_covariance(X, y), i, j, covariances=0, weight=-1),
            "Taking away a noisy estimate does not take away noise. What is (−1)²?",
        ),
        Mistake(
            "standard errors added",
            lambda X, y, i, j: mlr.standard_errors(X, y)[[i, j]].sum(),
            "Standard errors do not add. Work with variances, and take one root at the end.",
        ),
        Mistake(
            "positions counted from 1",
            lambda X, y, i, j: se_with(estimated_covariance(X, y), i - 1, j - 1, covariances=-2),
            "This compares the coefficients just before i and j. Positions already count from 0.",
        ),
        Mistake(
            "XᵀX not inverted",
            lambda X, y, i, j: se_with(mlr.error_variance(X, y) * X.T @ X, i, j, covariances=-2),
            "This reads entries of XᵀX, so more data would give a larger error. What is C?",
        ),
        Mistake(
            "t statistic returned",
            lambda X, y, i, j: (
                hypotheses.contrast(mlr.coefficients(X, y), i, j) / _contrast_se(X, y, i, j)
            ),
            "This is the gap divided by its standard error. Return the denominator alone.",
        ),
        *_slips.variance_slips(lambda ratio, *case: np.sqrt(ratio) * _contrast_se(*case)),
    ],
    hints=[
        "You need the matrix $C$, the residuals, and from them $s^2$.",
        "`C = np.linalg.inv(X.T @ X)`, `b = C @ X.T @ y`, and $s^2$ is SSE over $n - k$.",
        "Take the root of `s2 * (C[i, i] + C[j, j] - 2 * C[i, j])`.",
    ],
)

EXERCISES = [INDICATORS, SIGN_CHANGE, CONTRAST_SE]
