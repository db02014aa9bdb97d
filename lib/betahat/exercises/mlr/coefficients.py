"""The design matrix and the normal equations (02_mlr/1_fit)."""

import numpy as np
import pandas as pd

from betahat.checking import READY_MADE_FITS, Choice, Distractor, Function, Mistake, Number
from betahat.exercises import _steps
from betahat.exercises.mlr._cases import EDGES, jobs, predictors, regression
from betahat.exercises.mlr._nudges import ENTRY_BY_ENTRY, UNDO_ONCE
from betahat.statistics import mlr, slr


def _of_women(frame: pd.DataFrame, *others: str) -> float:
    return float(mlr.coefficients(*jobs(frame, *others, "women"))[-1])


DESIGN_MATRIX = Function(
    "mlr.design_matrix",
    arguments="predictors",
    reference=mlr.design_matrix,
    steps=lambda predictors: {"the column of ones": np.ones(len(predictors))},
    inputs=lambda rng, n: (predictors(rng, n),),
    examples=[([[2, 5], [3, 7]],), ([[0.5, -1, 4]],)],
    mistakes=[
        Mistake(
            "no column of ones",
            lambda P: P,
            "These are the predictors alone. What will the intercept multiply?",
        ),
        Mistake(
            "ones placed last",
            lambda P: np.column_stack([P, np.ones(len(P))]),
            "This puts the intercept last. In this course it is coefficient 0.",
        ),
        Mistake(
            "zeros for ones",
            lambda P: np.column_stack([np.zeros(len(P)), P]),
            "The intercept times 0 adds nothing to a row. Every row needs it exactly once.",
        ),
        Mistake(
            "a row of ones",
            lambda P: np.vstack([np.ones(P.shape[1]), P]),
            "This adds an observation. A new coefficient needs a new column.",
        ),
        Mistake(
            "first predictor overwritten",
            lambda P: mlr.design_matrix(P)[:, [0, *range(2, P.shape[1] + 1)]],
            "The ones have replaced a predictor. The result needs one more column than "
            "it came with.",
        ),
        Mistake(
            "a block of ones",
            lambda P: np.column_stack([np.ones_like(P), P]),
            "This adds a column of ones for every predictor. There is only one intercept.",
        ),
    ],
    hints=[
        "Make the column of ones first. How long must it be?",
        "`np.ones(len(predictors))` has a 1 for each row.",
        "`np.column_stack([a, B])` sets a vector `a` to the left of a matrix `B`.",
    ],
)

COEFFICIENTS = Function(
    "mlr.coefficients",
    arguments="X, y",
    reference=mlr.coefficients,
    steps=lambda X, y: _steps.inverse(X) | {"Xᵀy": X.T @ y},
    inputs=regression,
    examples=[*EDGES, ([[1, 0, 1], [1, 2, 0], [1, 3, 4]], [1, 5, -2])],
    refuses=READY_MADE_FITS,
    mistakes=[
        Mistake(
            "the right-hand side only",
            lambda X, y: X.T @ y,
            "This is Xᵀy, one side of the normal equations. They have still to be solved.",
        ),
        Mistake(
            "multiplied by XᵀX",
            lambda X, y: X.T @ X @ X.T @ y,
            UNDO_ONCE,
        ),
        Mistake(
            "reciprocals for the inverse",
            lambda X, y: (1 / (X.T @ X)) @ X.T @ y,
            ENTRY_BY_ENTRY,
        ),
        Mistake(
            "one column at a time",
            lambda X, y: X.T @ y / np.sum(X**2, axis=0),
            "This fits each column as if the others were absent. The entries of XᵀX off "
            "its diagonal say how the columns overlap, and they are needed.",
        ),
        Mistake(
            "intercept dropped",
            lambda X, y: mlr.coefficients(X, y)[1:],
            "This has the slopes only. Return a coefficient for every column, the ones included.",
        ),
        Mistake(
            "ones removed before fitting",
            lambda X, y: mlr.coefficients(X[:, 1:], y),
            "This fits without the first column, so through the origin. Use X as it comes.",
        ),
        Mistake(
            "the fitted values",
            mlr.fitted,
            "This is Xb, with a value for each row. We want b, with a value for each column.",
        ),
        Mistake(
            "* for the last product",
            lambda X, y: mlr.coefficient_covariance(X, 1) * (X.T @ y),
            "This is a k by k table, as * multiplies entry by entry. A matrix product needs @.",
        ),
        Mistake(
            "* for the product with y",
            lambda X, y: mlr.coefficient_covariance(X, 1) @ X.T * y,
            "This has a column for each row of data, not yet added up. Multiply by y "
            "with @, not *.",
        ),
        Mistake(
            "division by a matrix",
            lambda X, y: X.T @ y / (X.T @ X),
            "On arrays, / divides entry by entry. Undoing a matrix means solving a system.",
        ),
    ],
    hints=[
        "The normal equations are a square system: a matrix times $b$ equals a vector.",
        "The matrix is `X.T @ X`. Take care to use `@`, since `*` works entry by entry.",
        "`np.linalg.solve(A, v)` finds the $b$ with $Ab = v$. Here `v` is `X.T @ y`.",
    ],
)

WOMEN_GIVEN_INCOME = Number(
    "mlr.women_given_income",
    data="prestige",
    reference=lambda frame: _of_women(frame, "income"),
    why="It is positive. At equal pay, the jobs with more women tended to have more "
    "schooling, and with education left out, women takes some of the credit for it.",
    mistakes=[
        Mistake(
            "women alone",
            lambda frame: slr.slope(
                frame["women"].to_numpy(float), frame["prestige"].to_numpy(float)
            ),
            "This is the simple slope. Income has to be in the same fit.",
        ),
        Mistake(
            "education kept in",
            lambda frame: _of_women(frame, "education", "income"),
            "This is from the fit with all three. Dropping a column changes the rest, so refit.",
        ),
        Mistake(
            "the slope of income",
            lambda frame: 1000 * mlr.coefficients(*jobs(frame, "income", "women"))[1],
            "This belongs to income. Position 0 is the intercept; count on from there.",
        ),
        Mistake(
            "copied from the earlier fit",
            lambda frame: round(_of_women(frame, "education", "income"), 3),
            "That was printed for the fit with education in it. This model needs its own fit.",
        ),
        Mistake(
            "no intercept",
            lambda frame: mlr.coefficients(
                frame[["income", "women"]].to_numpy(float), jobs(frame, "women")[1]
            )[1],
            "This fit goes through the origin. Your coefficients does not add the ones for you.",
        ),
        Mistake(
            "the intercept",
            lambda frame: mlr.coefficients(*jobs(frame, "income", "women"))[0],
            "This belongs to the column of ones. Which column holds women?",
        ),
    ],
    hints=[
        "Build a new design matrix with three columns, and fit again.",
        '`jobs[["income", "women"]].to_numpy()` holds the two predictors.',
        "Pass that through `design_matrix`, then `coefficients` with `score`. Take the last entry.",
    ],
)

REDUNDANT_COLUMN = Choice(
    "mlr.redundant_column",
    correct="b",
    why="The percentage of men is 100 times the ones, less women. It adds no new direction.",
    mistakes=[
        Distractor(
            "a",
            "a curve taken for a combination",
            "Squaring is not a linear operation. Can multiples of the old columns add up to it?",
        ),
        Distractor(
            "c",
            "correlation taken for redundancy",
            "A close relative makes b imprecise, but only an exact combination makes it ambiguous.",
        ),
        Distractor(
            "d",
            "enough rows taken for full rank",
            "Enough rows are necessary, not sufficient. Try building each column from the others.",
            trap="trap-17",
        ),
    ],
    hints=[
        "A column is redundant when multiples of the others add up to it exactly.",
        "The column of ones counts as one of the others.",
        "Which new column, added to an old one, gives the same total in every row?",
    ],
)

EXERCISES = [DESIGN_MATRIX, COEFFICIENTS, WOMEN_GIVEN_INCOME, REDUNDANT_COLUMN]
