"""Predicting new rows with ridge (10_ridge_lasso/1_ridge)."""

import numpy as np

from betahat.checking import Function, Mistake
from betahat.checking.exercise import Case
from betahat.exercises import _samples, _steps
from betahat.exercises.ridge_lasso._cases import READY_MADE, raw
from betahat.numerics.arrays import Array, centre
from betahat.statistics import penalties
from betahat.statistics.penalties import ridge_coefficients, standardise, standardise_new


def _on_scale(Z: Array, y: Array, Z_new: Array, lam: float) -> Array:
    return np.asarray(y.mean() + Z_new @ ridge_coefficients(Z, centre(y), lam))


def ridge_predict(X: Array, y: Array, X_new: Array, lam: float) -> Array:
    """Predictions of new rows, standardised as the training rows were."""
    return _on_scale(standardise(X), y, standardise_new(X, X_new), lam)


def pooled(X: Array, y: Array, X_new: Array, lam: float) -> Array:
    """Predictions where the new rows have helped to set the scale."""
    Z = standardise(np.vstack([X, X_new]))
    return _on_scale(Z[: len(X)], y, Z[len(X) :], lam)


def _new_rows(rng: np.random.Generator, n: int) -> Case:
    X, n = raw(rng, n + 3), n + int(rng.integers(2))
    return X[:n], _samples.numbers(rng, n), X[n:], float(rng.choice([0.5, 2, 5, 20]))


RIDGE_PREDICT = Function(
    "ridge_lasso.ridge_predict",
    arguments="X, y, X_new, lam",
    reference=ridge_predict,
    steps=lambda X, y, X_new, lam: {
        **_steps.standardising(X, 0),
        "the standardised X": (Z := penalties.standardise(X)),
        "the coefficients": penalties.ridge_coefficients(Z, centre(y), lam),
        "the standardised new rows": penalties.standardise_new(X, X_new),
    },
    inputs=_new_rows,
    examples=[([[1], [3], [8]], [2, 3, 7], [[5], [0]], 3.0)],
    refuses=READY_MADE,
    mistakes=[
        Mistake(
            "mean not added back",
            lambda X, y, X_new, lam: ridge_predict(X, centre(y), X_new, lam),
            "These predict the centred response. What should an average row be given?",
        ),
        Mistake(
            "new rows on their own scale",
            lambda X, y, X_new, lam: _on_scale(standardise(X), y, standardise(X_new), lam),
            "This standardises the new rows among themselves, so one player's prediction depends "
            "on who else is asked about. Whose means do the coefficients expect?",
        ),
        Mistake(
            "new rows not standardised",
            lambda X, y, X_new, lam: _on_scale(standardise(X), y, X_new, lam),
            "The coefficients are per standard deviation, but the new rows are in raw units.",
        ),
        Mistake(
            "new rows not scaled",
            lambda X, y, X_new, lam: _on_scale(standardise(X), y, X_new - X.mean(axis=0), lam),
            "Your new rows are not scaled, but the coefficients are per standard deviation.",
        ),
        Mistake(
            "new rows not centred",
            lambda X, y, X_new, lam: ridge_predict(X, y, X_new + X.mean(axis=0), lam),
            "The training means have not been taken off the new rows, or out of the intercept.",
        ),
        Mistake(
            "standardised together",
            pooled,
            "The new rows have helped to set the means and deviations. Use X alone.",
            trap="trap-79",
        ),
        Mistake(
            "raw predictors penalised",
            lambda X, y, X_new, lam: _on_scale(centre(X), y, X_new - X.mean(axis=0), lam),
            "The predictors are centred but not scaled, so their units set the penalty.",
            trap="trap-80",
        ),
        Mistake(
            "the n − 1 deviation",
            lambda X, y, X_new, lam: ridge_predict(X, y, X_new, lam * len(y) / (len(y) - 1)),
            "This shrinks a little too much, as when the deviation divides by n − 1.",
            trap="trap-81",
        ),
        Mistake(
            "intercept penalised",
            lambda X, y, X_new, lam: (
                ridge_predict(X, y, X_new, lam) - y.mean() * lam / (len(y) + lam)
            ),
            "The intercept has been shrunk too. The penalty is for the slopes alone.",
            trap="trap-82",
        ),
        Mistake(
            "training rows predicted",
            lambda X, y, X_new, lam: ridge_predict(X, y, X, lam),
            "These are the fitted values for X. The question is about X_new.",
        ),
    ],
    hints=[
        "Fit on the standardised `X` and the centred `y`. Then treat `X_new` just as you did `X`.",
        "To make `Z_new`, use the column means and deviations of `X`, and none of `X_new`.",
        "Multiply `Z_new` by the coefficients with `@`, and add `y.mean()`.",
    ],
)

EXERCISES = [RIDGE_PREDICT]
