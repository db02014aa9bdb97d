"""Huber's fit by reweighted least squares (11_robust/1_reweighting)."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from betahat.checking import READY_MADE_FITS, Function, Mistake, Number
from betahat.exercises._fits import any_fit
from betahat.exercises._taught import names_of
from betahat.exercises.robust import _cases, _variants
from betahat.exercises.robust.scale_and_weights import FIXED_K, USUAL_K
from betahat.numerics.arrays import Array
from betahat.numerics.least_squares import solve
from betahat.statistics import mlr, robustness
from betahat.statistics.models.robustness.robust import robust


def _huber_fit(X: Array, y: Array, k: float) -> Array:
    return robust(X[:, 1:], y, tuning=k).estimates


def _plant(days: pd.DataFrame) -> tuple[Array, Array]:
    X = np.column_stack([np.ones(len(days)), days[["air", "temperature", "acid"]]])
    return X, days["loss"].to_numpy(float)


def _temperature(days: pd.DataFrame, **parts: Any) -> float:
    return float(_variants.fit(*_plant(days), USUAL_K, **parts)[2])


def _first_scale_kept(X: Array, y: Array, k: float) -> Array:
    first = robustness.mad_scale(y - X @ _variants.fit(X, y, k, steps=0))
    return _variants.fit(X, y, k, scale=lambda r: first)


WEIGHTED_FIT = Function(
    "robust.weighted_fit",
    arguments="X, y, w",
    reference=lambda X, y, w: solve(X, y, w, intercept=True).coef,
    steps=lambda X, y, w: {
        "the roots of the weights": np.sqrt(w),
        "the scaled X": X * np.sqrt(w)[:, None],
        "the scaled y": y * np.sqrt(w),
        "XᵀWX": X.T * w @ X,
        "XᵀWy": X.T * w @ y,
    },
    inputs=_cases.weighted,
    examples=[([[1, 0], [1, 1], [1, 2], [1, 3]], [1, 3, 4, 40], [1, 0.25, 1, 0])],
    refuses=(*READY_MADE_FITS, *names_of(mlr.weighted_coefficients)),
    mistakes=[
        Mistake(
            "weights squared",
            lambda X, y, w: _variants.weighted_fit(X, y, w**2),
            "This minimises the sum of w²r². Least squares squares whatever you multiply a row by.",
            trap="trap-93",
        ),
        Mistake(
            "roots of the weights",
            lambda X, y, w: _variants.weighted_fit(X, y, np.sqrt(w)),
            "This gives each row the root of its weight. The root is for rescaling rows, not for "
            "the matrix W.",
        ),
        Mistake(
            "weights ignored",
            lambda X, y, w: any_fit(X, y),
            "This is ordinary least squares: w plays no part.",
        ),
        Mistake(
            "y not rescaled",
            lambda X, y, w: any_fit(X * np.sqrt(w)[:, None], y),
            "This rescales the rows of X but not y. A row's equation has two sides.",
        ),
        Mistake(
            "X not rescaled",
            lambda X, y, w: any_fit(X, y * np.sqrt(w)),
            "This rescales y but not the rows of X. A row's equation has two sides.",
        ),
        Mistake(
            "W missing on the right",
            lambda X, y, w: np.linalg.solve(X.T * w @ X, X.T @ y),
            "The weights are missing beside y. Both sides of the normal equations need them.",
        ),
        Mistake(
            "W missing on the left",
            lambda X, y, w: any_fit(X, w * y),
            "The weights are missing from the matrix. "
            "Both sides of the normal equations need them.",
        ),
        Mistake(
            "no inverse",
            lambda X, y, w: X.T * w @ X @ (X.T @ (w * y)),
            "This multiplies by the matrix of the normal equations. They have to be solved.",
        ),
        Mistake(
            "inverted entry by entry",
            lambda X, y, w: (X.T * w @ X) ** -1 @ (X.T @ (w * y)),
            "This takes 1 over each entry, which is not the inverse of a matrix.",
        ),
    ],
    hints=[
        "Either solve the weighted normal equations, or rescale the rows and use least squares.",
        "`X * v[:, None]` multiplies row i of `X` by `v[i]`. Which `v` has `w` as its square?",
        "With `root = np.sqrt(w)`, pass `X * root[:, None]` and `y * root` to `np.linalg.lstsq`. "
        "The coefficients are its first result.",
    ],
)

IRLS_STEP = Function(
    "robust.irls_step",
    arguments="X, y, b, k",
    reference=lambda X, y, b, k: robustness.irls_step(X, y, b, tuning=k),
    steps=lambda X, y, b, k: {
        "the residuals": (r := y - X @ b),
        "the scale": (scale := robustness.mad_scale(r)),
        "the scaled residuals": r / scale,
        "the weights": robustness.robust_weights(r, tuning=k),
    },
    inputs=_cases.under_way,
    examples=[([[1, 0], [1, 1], [1, 2], [1, 3], [1, 4]], [1, 3, 20, 3, 6], [1, 1], 1.0)],
    refuses=READY_MADE_FITS,
    tolerance=1e-4,
    mistakes=[
        *_variants.step_slips(lambda **parts: partial(_variants.step, **parts)),
        _variants.scaled_by_y(_variants.step),
        Mistake("k ignored", lambda X, y, b, k: _variants.step(X, y, b, USUAL_K), FIXED_K),
        Mistake(
            "b ignored",
            lambda X, y, b, k: _variants.fit(X, y, k, steps=1),
            "This takes its residuals from least squares, so every step would be the first. Use b.",
        ),
        Mistake(
            "weights not used",
            lambda X, y, b, k: _variants.fit(X, y, k, steps=0),
            "This is ordinary least squares. The new weights never reach the fit.",
        ),
        Mistake(
            "coefficients unchanged",
            lambda X, y, b, k: b,
            "These are the old coefficients. The weights come from the old residuals, but the "
            "fit must be free to make new ones.",
            trap="trap-92",
        ),
        Mistake(
            "fitted to the residuals",
            lambda X, y, b, k: _variants.step(X, y, b, k) - b,
            "This is the change in the coefficients, as when the residuals are fitted in place "
            "of y.",
        ),
    ],
    hints=[
        "Follow the data: coefficients, residuals, scaled residuals, weights, new coefficients.",
        "The residuals are `y - X @ b`. Each of your three functions is then used once.",
        "The weights are `huber_weights(r / robust_scale(r), k)`. Hand them to `weighted_fit`.",
    ],
)

HUBER_FIT = Function(
    "robust.huber_fit",
    arguments="X, y, k",
    reference=_huber_fit,
    steps=lambda X, y, k: {"the least squares start": mlr.coefficients(X, y)},
    inputs=_cases.settling,
    examples=[
        ([[1, 0], [1, 1], [1, 2], [1, 3]], [4, 5, 8, 13], 2.0),
        # By symmetry the slope never moves, while the intercept does.
        ([[1, x] for x in range(-3, 4)], [6, 4, 11, 40, 17, 16, 24], 1.0),
    ],
    refuses=READY_MADE_FITS,
    tolerance=3e-3,  # room for any sensible stopping rule
    allows=names_of(robustness.irls_step),
    mistakes=[
        Mistake(
            "reweighted only once",
            partial(_variants.fit, steps=1),
            "This is what one step gives. Check the stopping test, where the return stands, which "
            "coefficients it returns, and that each step starts from the last one's result.",
            trap="trap-94",
        ),
        Mistake(
            "reweighted only twice",
            partial(_variants.fit, steps=2),
            "This is what two steps give, when the coefficients are still moving.",
        ),
        Mistake(
            "never reweighted",
            partial(_variants.fit, steps=0),
            "This is the least squares start. The result should be where the reweighting settles.",
        ),
        Mistake(
            "scale never updated",
            _first_scale_kept,
            "This keeps the scale of the least squares residuals, which the outliers inflated.",
        ),
        Mistake(
            "a fall taken for no change",
            partial(_variants.fit, size=np.positive),
            "This stops as soon as no coefficient rises, however far they fall. Test the size "
            "of each change.",
        ),
        Mistake(
            "a rise taken for no change",
            partial(_variants.fit, size=np.negative),
            "This stops as soon as no coefficient falls, however far they rise. Test the size "
            "of each change.",
        ),
        Mistake(
            "stopped when one coefficient settled",
            partial(_variants.fit, size=lambda change: np.abs(change).min(keepdims=True)),
            "This stops as soon as one coefficient is still. All of them have to settle.",
        ),
        _variants.scaled_by_y(_variants.fit),
        Mistake("k ignored", lambda X, y, k: _variants.fit(X, y, USUAL_K), FIXED_K),
        *_variants.step_slips(lambda **parts: partial(_variants.fit, **parts)),
    ],
    hints=[
        "Least squares is your `weighted_fit` with every weight equal to 1.",
        "In a loop, call `irls_step`, compare its result with `b`, and only then replace `b`.",
        "Inside `for _ in range(500):` put `old, b = b, irls_step(X, y, b, k)`, and `break` once "
        "`np.max(np.abs(b - old)) < 1e-8`.",
    ],
)

TEMPERATURE_EFFECT = Number(
    "robust.temperature_effect",
    data="stackloss",
    reference=lambda days: _huber_fit(*_plant(days), USUAL_K)[2],
    why="That is well below least squares' 1.30: a few days supplied over a quarter of the effect.",
    mistakes=[
        Mistake(
            "least squares",
            partial(_temperature, steps=0),
            "This is the least squares coefficient, with every day at full weight.",
        ),
        Mistake(
            "reweighted only once",
            partial(_temperature, steps=1),
            "This is the coefficient after one step. It has not settled yet.",
            trap="trap-94",
        ),
        Mistake(
            "the coefficient of air",
            lambda days: _huber_fit(*_plant(days), USUAL_K)[1],
            "This belongs to the air flow. The intercept is at position 0.",
        ),
        Mistake(
            "the coefficient of acid",
            lambda days: _huber_fit(*_plant(days), USUAL_K)[3],
            "This belongs to the acid. Python counts from 0.",
        ),
        *_variants.step_slips(lambda **parts: partial(_temperature, **parts)),
    ],
    hints=[
        "`plant_X` and `plant_y` are ready for your `huber_fit`.",
        "The coefficients come in the order of the columns: intercept, air, temperature, acid.",
    ],
)

EXERCISES = [WEIGHTED_FIT, IRLS_STEP, HUBER_FIT, TEMPERATURE_EFFECT]
