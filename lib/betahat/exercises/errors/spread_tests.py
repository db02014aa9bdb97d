"""The tests of Breusch and Pagan, and of White (17_errors/1_spread)."""

from collections.abc import Callable
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

from betahat.checking import Function, Mistake, Number
from betahat.exercises import _steps
from betahat.exercises._fits import any_fit
from betahat.exercises._samples import READABLE
from betahat.exercises._taught import names_of
from betahat.numerics.arrays import Array
from betahat.statistics import covariances, mlr, slr

_NOT_SQUARED = "The auxiliary regression explains the squared residuals, which stand for variances."
_NO_N = "This is the auxiliary R². The statistic also grows with the number of rows."


def _r2(Z: Array, target: Array) -> float:
    """R², whether or not Z has full rank."""
    left = target - Z @ any_fit(Z, target)
    return float(1 - left @ left / slr.syy(target))


def _on_engel(statistic: Callable[[Array, Array, Array], float]) -> Callable[[pd.DataFrame], float]:
    """A statistic of the ones and income, the log-log fit's X, and its residuals."""

    def gives(engel: pd.DataFrame) -> float:
        income, food = engel["income"].to_numpy(), engel["food"].to_numpy()
        X = mlr.design_matrix(np.log(income))
        return statistic(mlr.design_matrix(income), X, mlr.residuals(X, np.log(food)))

    return gives


def _in_francs(engel: pd.DataFrame) -> float:
    X = mlr.design_matrix(engel["income"].to_numpy())
    return covariances.breusch_pagan(X, mlr.residuals(X, engel["food"].to_numpy())).statistic


LOG_STATISTIC = Number(
    "errors.log_statistic",
    data="engel",
    shared=True,
    reference=_on_engel(lambda Z, X, r: covariances.breusch_pagan(Z, r).statistic),
    why="That is far above 3.84. Logs make the spread more even, but not even.",
    mistakes=[
        Mistake(
            "tested against log income",
            _on_engel(lambda Z, X, r: covariances.breusch_pagan(X, r).statistic),
            "This is the default test, on the fit's own predictor. The question names another z.",
        ),
        Mistake(
            "the fit in francs", _in_francs, "These are the straight line's residuals. Take logs."
        ),
        Mistake("R² alone", _on_engel(lambda Z, X, r: _r2(Z, r**2)), _NO_N),
        Mistake(
            "residuals not squared", _on_engel(lambda Z, X, r: len(r) * _r2(Z, r)), _NOT_SQUARED
        ),
        Mistake(
            "n − k for n",
            _on_engel(lambda Z, X, r: (len(r) - 2) * _r2(Z, r**2)),
            "Nearly. R² is multiplied by the number of rows, not by the degrees of freedom.",
        ),
    ],
    hints=[
        "You need two fits: the log-log model, and then one of its squared residuals.",
        "`bh.ols(income, squares).r2` is the $R^2$ of `squares` on income.",
    ],
)


def _products(X: Array) -> Array:
    return np.column_stack([a * b for a, b in combinations_with_replacement(X.T, 2)])


def _df(Z: Array) -> int:
    return int(np.linalg.matrix_rank(Z)) - 1


def _white(X: Array, y: Array) -> tuple[float, int]:
    return covariances.white_test(X, mlr.residuals(X, y))[:2]


def _n_r2_test(Z: Array, target: Array) -> tuple[float, int]:
    return len(Z) * _r2(Z, target), _df(Z)


def _inputs(rng: np.random.Generator, size: int) -> tuple[Array, Array]:
    """One to three predictors. The second may be an indicator, or the square of the first."""
    count = 1 if size <= READABLE else 2 + (size > 12) * int(rng.integers(2))
    n = size + 2 * count
    while True:
        X = mlr.design_matrix(rng.integers(-4, 6, (n, count)).astype(float))
        if count > 1:
            X[:, 2] = [X[:, 2], X[:, 2] > 0, X[:, 1] ** 2][rng.integers(3)]
        y = rng.integers(-3, 10, n).astype(float)
        if np.linalg.cond(X) < 200 and len(np.unique(X[:, 1])) > 2:
            squares = mlr.residuals(X, y) ** 2
            if squares.std() > 0.1 and _r2(_products(X), squares) > 0.01:
                return X, y


WHITE_TEST = Function(
    "errors.white_test",
    arguments="X, y",
    reference=_white,
    steps=lambda X, y: {
        **_steps.fit(X, y),
        "the squared residuals": mlr.residuals(X, y) ** 2,
        "the auxiliary R²": _white(X, y)[0] / len(y),
    },
    inputs=_inputs,
    examples=[
        ([[1, 0], [1, 0], [1, 0], [1, 1], [1, 1], [1, 1]], [1, 2, 3, 2, 9, 4]),
        (np.vander(np.arange(-3.0, 5), 3, increasing=True), [4, 1, 2, 0, 3, 1, 9, 2]),
    ],
    allows=names_of(covariances.true_covariance, covariances.breusch_pagan),
    mistakes=[
        Mistake(
            "predictors only",
            lambda X, y: _n_r2_test(X, mlr.residuals(X, y) ** 2),
            "This is the Breusch-Pagan test. White's adds the squares and the products.",
        ),
        Mistake(
            "no products",
            lambda X, y: _n_r2_test(np.column_stack([X, X**2]), mlr.residuals(X, y) ** 2),
            "This leaves out the products of two different predictors.",
        ),
        Mistake(
            "redundant columns counted",
            lambda X, y: (_white(X, y)[0], _products(X).shape[1] - 1),
            "A column that repeats another adds no degree of freedom. Use the rank.",
        ),
        Mistake(
            "ones counted",
            lambda X, y: (_white(X, y)[0], _white(X, y)[1] + 1),
            "The null hypothesis leaves the intercept free, so it is not counted in q.",
        ),
        Mistake(
            "residuals not squared",
            lambda X, y: _n_r2_test(_products(X), mlr.residuals(X, y)),
            _NOT_SQUARED,
        ),
        Mistake(
            "y for the residuals",
            lambda X, y: _n_r2_test(_products(X), y**2),
            "This squares y. Fit the model first, and square what it leaves.",
        ),
        Mistake("R² alone", lambda X, y: (_white(X, y)[0] / len(y), _white(X, y)[1]), _NO_N),
    ],
    hints=[
        "X has a column of ones, so the products of every pair of its columns, each with itself "
        "too, already hold the ones, the predictors and the squares.",
        "`np.linalg.lstsq` gives the right fitted values even when columns repeat. `inv` does not.",
        "With those products in `Z`, the degrees of freedom are `np.linalg.matrix_rank(Z) - 1`.",
    ],
)

EXERCISES = [LOG_STATISTIC, WHITE_TEST]
