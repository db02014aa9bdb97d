"""Two-stage least squares and its standard errors (14_causal/1_instruments)."""

import numpy as np
from numpy.linalg import inv, pinv
from numpy.typing import NDArray

from betahat.checking import Choice, Distractor, Function, Mistake
from betahat.exercises import _steps
from betahat.exercises.causal import _cases
from betahat.numerics.arrays import Array
from betahat.statistics import causal, mlr

_BINARY = ([[1, 1], [1, 3], [1, 4], [1, 6]], [2, 8, 10, 12], [[1, 0], [1, 0], [1, 1], [1, 1]])


def _fitted_x(X: Array, Z: Array) -> Array:
    return Z @ (pinv(Z) @ X)


def _gram(X: Array, Z: Array) -> Array:
    return _fitted_x(X, Z).T @ _fitted_x(X, Z)


def _se(X: Array, y: Array, Z: Array) -> Array:
    return np.sqrt(np.diag(causal.two_stage_covariance(X, y, Z)))


def _s2(X: Array, y: Array, Z: Array) -> float:
    misses = y - X @ causal.two_stage_coefficients(X, y, Z)
    return float(misses @ misses / (len(X) - X.shape[1]))


def _diagonal_roots(matrix: NDArray[np.floating]) -> Array:
    return np.sqrt(np.diag(matrix))


TWO_STAGE = Function(
    "causal.two_stage",
    arguments="X, y, Z",
    reference=causal.two_stage_coefficients,
    steps=lambda X, y, Z: {"the first stage's fitted X": Z @ np.linalg.lstsq(Z, X)[0]},
    inputs=_cases.instrumented,
    examples=[_BINARY],
    mistakes=[
        Mistake(
            "first stage skipped",
            lambda X, y, Z: pinv(X) @ y,
            "This is ordinary least squares of y on X. It never uses the instruments.",
        ),
        Mistake(
            "y regressed on Z",
            lambda X, y, Z: pinv(Z) @ y,
            "This is the reduced form, a coefficient per column of Z. You need one per column of "
            "X.",
        ),
        Mistake(
            "actual X inside the inverse",
            lambda X, y, Z: inv(X.T @ X) @ _fitted_x(X, Z).T @ y,
            "The matrix that you invert is made of the actual X. What does stage two regress on?",
        ),
        Mistake(
            "actual X beside y",
            lambda X, y, Z: inv(_gram(X, Z)) @ X.T @ y,
            "This is what multiplying y by the actual X gives, which lets the confounder in.",
        ),
        Mistake(
            "no inverse in stage one",
            lambda X, y, Z: pinv(Z @ Z.T @ X) @ y,
            "Your first stage multiplies by Z and its transpose, but solves no normal equations.",
        ),
        Mistake(
            "no inverse in stage two",
            lambda X, y, Z: _gram(X, Z) @ _fitted_x(X, Z).T @ y,
            "The second stage multiplies by a matrix that it should invert.",
        ),
        Mistake(
            "inverted entry by entry",
            lambda X, y, Z: (1 / _gram(X, Z)) @ _fitted_x(X, Z).T @ y,
            "1 / M and M ** -1 take the reciprocal of each entry. That is not the inverse matrix.",
        ),
        Mistake(
            "spare instruments dropped",
            lambda X, y, Z: pinv(_fitted_x(X, Z[:, : X.shape[1]])) @ y,
            "This is what the first columns of Z give, as many as X has. The first stage should "
            "use them all.",
        ),
        Mistake(
            "only the last column replaced",
            lambda X, y, Z: pinv(np.column_stack([X[:, :-1], _fitted_x(X, Z)[:, -1]])) @ y,
            "Only the last column goes through stage one. Others may be endogenous too.",
        ),
        Mistake(
            "only the second column replaced",
            lambda X, y, Z: pinv(np.column_stack([X[:, 0], _fitted_x(X, Z)[:, 1], X[:, 2:]])) @ y,
            "Only the second column goes through stage one. Others may be endogenous too.",
        ),
        Mistake(
            "second stage skipped",
            lambda X, y, Z: _fitted_x(X, Z),
            "These are the fitted values of stage one. Now regress y on them.",
        ),
        Mistake(
            "square formula only",
            lambda X, y, Z: pinv(Z.T @ X) @ Z.T @ y,
            "This is two-stage least squares only when there is no spare instrument.",
        ),
    ],
    hints=[
        "Run least squares twice. The fitted values of the first are the predictors of the second.",
        "`np.linalg.solve(Z.T @ Z, Z.T @ X)` regresses every column of `X` on `Z` at once.",
        "`Z @` that result is `X_hat`. Then solve the normal equations of `y` on `X_hat`.",
    ],
)

TWO_STAGE_SE = Function(
    "causal.two_stage_se",
    arguments="X, y, Z",
    reference=_se,
    steps=lambda X, y, Z: {
        "the first stage's fitted X": Z @ np.linalg.lstsq(Z, X)[0],
        "the coefficients": (b := causal.two_stage_coefficients(X, y, Z)),
        "the residuals": (r := y - X @ b),
        **_steps.noise(r @ r, len(X) - X.shape[1]),
        "the covariance matrix": causal.two_stage_covariance(X, y, Z),
    },
    inputs=_cases.instrumented,
    examples=[_BINARY],
    mistakes=[
        Mistake(
            "residuals of the second stage",
            lambda X, y, Z: mlr.standard_errors(_fitted_x(X, Z), y),
            "These are the errors that the second regression prints. Its residuals come from the "
            "fitted X. Which X made y?",
            trap="trap-111",
        ),
        Mistake(
            "least squares errors",
            lambda X, y, Z: mlr.standard_errors(X, y),
            "These are the errors of ordinary least squares. They never use Z.",
        ),
        Mistake(
            "actual X inside the inverse",
            lambda X, y, Z: _diagonal_roots(_s2(X, y, Z) * inv(X.T @ X)),
            "This takes credit for all the variation in X. The estimate used only a part of it.",
        ),
        Mistake(
            "residuals of least squares",
            lambda X, y, Z: _diagonal_roots(mlr.error_variance(X, y) * inv(_gram(X, Z))),
            "These errors come from the residuals of least squares. Whose coefficients belong in "
            "the residuals?",
        ),
        Mistake(
            "divided by n",
            lambda X, y, Z: _se(X, y, Z) * np.sqrt(1 - X.shape[1] / len(X)),
            "This divides the sum of squares by n. How many coefficients were estimated?",
        ),
        Mistake(
            "columns of Z counted",
            lambda X, y, Z: _se(X, y, Z) * np.sqrt((len(X) - X.shape[1]) / (len(X) - Z.shape[1])),
            "The degrees of freedom lose one for each coefficient, not for each column of Z.",
        ),
        Mistake(
            "s² left out",
            lambda X, y, Z: _diagonal_roots(inv(_gram(X, Z))),
            "This does not depend on y. Noisier outcomes must give larger errors.",
        ),
        Mistake(
            "no inverse",
            lambda X, y, Z: _diagonal_roots(_s2(X, y, Z) * _gram(X, Z)),
            "This grows as rows are added, and errors should shrink. An inverse is missing.",
        ),
        Mistake(
            "inverted entry by entry",
            lambda X, y, Z: np.sqrt(_s2(X, y, Z) / np.diag(_gram(X, Z))),
            "This takes reciprocals of the diagonal. Invert the whole matrix first.",
        ),
        Mistake(
            "variances",
            lambda X, y, Z: _se(X, y, Z) ** 2,
            "These are the variances. A standard error has the units of its coefficient.",
        ),
        Mistake(
            "divided by n − 1",
            lambda X, y, Z: _se(X, y, Z) * np.sqrt((len(X) - X.shape[1]) / (len(X) - 1)),
            "This divides the sum of squares by n − 1. How many coefficients were estimated?",
        ),
        Mistake(
            "divided by n − 2",
            lambda X, y, Z: _se(X, y, Z) * np.sqrt((len(X) - X.shape[1]) / (len(X) - 2)),
            "n − 2 is right for a line. X may have more than two columns.",
        ),
        Mistake(
            "sum of squares not divided",
            lambda X, y, Z: _se(X, y, Z) * np.sqrt(len(X) - X.shape[1]),
            "This uses the sum of squared residuals for s². Divide by its degrees of freedom.",
        ),
        Mistake(
            "s for s²",
            lambda X, y, Z: _diagonal_roots(np.sqrt(_s2(X, y, Z)) * inv(_gram(X, Z))),
            "This has s under the root where s² belongs.",
        ),
        Mistake(
            "Z inside the inverse",
            lambda X, y, Z: _diagonal_roots(_s2(X, y, Z) * inv(Z.T @ Z)),
            "The matrix that you invert is made of Z. What does stage two regress on?",
        ),
    ],
    hints=[
        "You need both versions of X: one for the residuals and the other for the inverse.",
        "The residuals are `y - X @ two_stage(X, y, Z)`, and `n, k = X.shape`.",
        "Multiply `np.linalg.inv(X_hat.T @ X_hat)` by $s^2$, and take the root of its diagonal.",
    ],
)

BETTER_FIT = Choice(
    "causal.better_fit",
    correct="d",
    why="Least squares has the highest R² by construction, with or without confounding.",
    mistakes=[
        Distractor(
            "a",
            "fit read as cause",
            "In the simulation, which estimate had the higher R², and which was near the truth?",
            trap="trap-110",
        ),
        Distractor(
            "b",
            "worse fit read as a valid instrument",
            "Any coefficients but those of least squares fit worse, however bad the instrument.",
        ),
        Distractor(
            "c",
            "adjusted R² read as cause",
            "Both fits have the same n and k. Can the adjustment change their order?",
            trap="trap-110",
        ),
    ],
    hints=["What does least squares minimise? Could the comparison have come out the other way?"],
)

EXERCISES = [TWO_STAGE, TWO_STAGE_SE, BETTER_FIT]
