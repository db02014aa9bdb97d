"""Standardising, and the ridge estimate (10_ridge_lasso/1_ridge)."""

import numpy as np
from numpy.linalg import inv, pinv

from betahat.checking import Function, Mistake
from betahat.checking.exercise import STATISTICS_PACKAGES
from betahat.exercises import _steps
from betahat.exercises.ridge_lasso._cases import (
    PAIR,
    READY_MADE,
    RESPONSE,
    problem,
    raw,
    wide_problem,
)
from betahat.numerics.arrays import Array, centre
from betahat.statistics.penalties import ridge_coefficients, standardise


def _penalised_gram(Z: Array, lam: float) -> Array:
    return Z.T @ Z + lam * np.eye(Z.shape[1])


STANDARDISE = Function(
    "ridge_lasso.standardise",
    arguments="X",
    reference=standardise,
    steps=lambda X: _steps.standardising(X, 0),
    inputs=lambda rng, n: (raw(rng, n),),
    examples=[([[1, 50], [3, 10], [8, 30]],), ([[1], [2], [6]],)],
    refuses=(*STATISTICS_PACKAGES, "scipy.stats.*.zscore"),
    mistakes=[
        Mistake(
            "the n − 1 deviation",
            lambda X: centre(X) / X.std(axis=0, ddof=1),
            "This deviation divides by n − 1, as pandas does. The squares in each column "
            "should add up to exactly n.",
            trap="trap-81",
        ),
        Mistake(
            "not centred",
            lambda X: X / X.std(axis=0),
            "These columns do not average 0.",
        ),
        Mistake(
            "not scaled",
            centre,
            "Each column here is still in its own units.",
            trap="trap-80",
        ),
        Mistake(
            "divided by the variance",
            lambda X: centre(X) / X.var(axis=0),
            "This divides by the variance, whose units are the square of the column's.",
        ),
        Mistake(
            "one mean and deviation for all",
            lambda X: (X - X.mean()) / X.std(),
            "This pools every entry of X. Each column needs a mean and a deviation of its own.",
        ),
        Mistake(
            "one deviation for all",
            lambda X: centre(X) / X.std(),
            "All the columns share one deviation here. Each needs its own: give axis.",
        ),
        Mistake(
            "one mean for all",
            lambda X: (X - X.mean()) / X.std(axis=0),
            "All the columns share one mean here. Each needs its own: give axis.",
        ),
        Mistake(
            "along the rows",
            lambda X: (centre(X.T) / X.std(axis=1)).T,
            "This standardises each row. A predictor is a column.",
        ),
        Mistake(
            "brackets missing",
            lambda X: X - X.mean(axis=0) / X.std(axis=0),
            "Only the mean has been divided. Python divides before it subtracts.",
        ),
    ],
    hints=[
        "Two steps for each column: move its mean to 0, then make its deviation 1.",
        "`X.mean(axis=0)` has a value for each column, and numpy subtracts it from every row.",
        "Divide the centred matrix by `X.std(axis=0)`. numpy's default is the 1/n deviation.",
    ],
)

RIDGE_COEFFICIENTS = Function(
    "ridge_lasso.ridge_coefficients",
    arguments="Z, y, lam",
    reference=ridge_coefficients,
    steps=lambda Z, y, lam: {
        "ZᵀZ": Z.T @ Z,
        "Zᵀy": Z.T @ y,
        "λI": lam * np.eye(Z.shape[1]),
    },
    inputs=problem,
    examples=[
        (PAIR, RESPONSE, 0.0),
        (PAIR, RESPONSE, 1000.0),
        (PAIR[:, :1], RESPONSE, 4.0),
        wide_problem(),
    ],
    refuses=READY_MADE,
    mistakes=[
        Mistake(
            "no penalty",
            lambda Z, y, lam: ridge_coefficients(Z, y, 0),
            "This is least squares, whatever lam is. Where should lam come in?",
        ),
        Mistake(
            "lam added to every entry",
            lambda Z, y, lam: pinv(Z.T @ Z + lam) @ Z.T @ y,
            "Adding a number to a matrix adds it to every entry. Which entries should get it?",
        ),
        Mistake(
            "lam left off the identity",
            lambda Z, y, lam: ridge_coefficients(Z, y, 1),
            "This is the answer for lam = 1, whatever lam is passed.",
        ),
        Mistake(
            "penalty with the wrong sign",
            lambda Z, y, lam: pinv(_penalised_gram(Z, -lam)) @ Z.T @ y,
            "This rewards large coefficients. Check the sign of the penalty.",
        ),
        Mistake(
            "lam multiplied by n",
            lambda Z, y, lam: ridge_coefficients(Z, y, len(y) * lam),
            "This adds the penalty to the mean squared error. Ours is added to the sum.",
        ),
        Mistake(
            "lam squared",
            lambda Z, y, lam: ridge_coefficients(Z, y, lam**2),
            "This is the answer for lam². The penalty squares the coefficients, not lam.",
        ),
        Mistake(
            "lam halved",
            lambda Z, y, lam: ridge_coefficients(Z, y, lam / 2),
            "This is the answer for lam/2. Both terms bring down a 2, and the 2s cancel.",
        ),
        Mistake(
            "lam doubled",
            lambda Z, y, lam: ridge_coefficients(Z, y, 2 * lam),
            "This is the answer for 2·lam. The SSE brings down a 2 as well.",
        ),
        Mistake(
            "no inverse",
            lambda Z, y, lam: _penalised_gram(Z, lam) @ Z.T @ y,
            "This multiplies by the matrix, so the coefficients grow with lam. Solve with it.",
        ),
        Mistake(
            "inverted entry by entry",
            lambda Z, y, lam: 1 / _penalised_gram(Z, lam) @ Z.T @ y,
            "1 / M and M ** -1 invert each entry on its own. That is not a matrix inverse.",
        ),
        Mistake(
            "penalty outside the inverse",
            lambda Z, y, lam: (pinv(Z.T @ Z) + lam * np.eye(Z.shape[1])) @ Z.T @ y,
            "This adds the penalty after inverting. Check where the bracket closes.",
        ),
        Mistake(
            "* in place of @",
            lambda Z, y, lam: inv(_penalised_gram(Z, lam)) * (Z.T @ y),
            "This takes the last product entry by entry, which leaves a matrix.",
        ),
        Mistake(
            "correlations ignored",
            lambda Z, y, lam: Z.T @ y / (len(y) + lam),
            "This is right only for uncorrelated columns. ZᵀZ has entries off its diagonal.",
        ),
    ],
    hints=[
        "These are the normal equations with one change, to the matrix on the left.",
        "The identity has a row for each predictor: `np.eye(Z.shape[1])`.",
        "Add `lam` times that to `Z.T @ Z`, and give it to `np.linalg.solve` with `Z.T @ y`.",
    ],
)

EXERCISES = [STANDARDISE, RIDGE_COEFFICIENTS]
