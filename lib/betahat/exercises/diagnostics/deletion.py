"""Leaving a row out: studentised residuals, and the shift in b (04_diagnostics/2_influence)."""

from functools import partial

import numpy as np

from betahat.checking import READY_MADE_FITS, Function, Mistake
from betahat.exercises import _steps
from betahat.exercises._fits import residual_df
from betahat.exercises._taught import names_of
from betahat.exercises.diagnostics._cases import (
    EDGES,
    regression,
    regression_and_index,
    scaled,
    slack,
    standardized,
    studentized,
)
from betahat.numerics.arrays import Array
from betahat.statistics import diagnostics, mlr


def _shift(X: Array, y: Array, i: int) -> Array:
    return diagnostics.deletion_effects(X, mlr.residuals(X, y))[i]


STUDENTIZED = Function(
    "diagnostics.studentized",
    arguments="X, y",
    reference=studentized,
    steps=lambda X, y: {
        **_steps.fit_sse(X, y),
        **_steps.leverages(X),
        "the standardised residuals": standardized(X, y),
        "the variance without each row": diagnostics.deleted_variance(
            mlr.residuals(X, y), 1 - slack(X), k=X.shape[1]
        ),
    },
    inputs=regression,
    examples=EDGES,
    refuses=READY_MADE_FITS,
    allows=names_of(diagnostics.normal_quantiles),
    mistakes=[
        Mistake(
            "the standardized residual",
            standardized,
            "Some books do call this studentised. But its s includes the very row being judged.",
            trap="trap-36",
        ),
        Mistake(
            "deleted row still counted",
            lambda X, y: studentized(X, y) / np.sqrt(1 - 1 / residual_df(X)),
            "This divides the smaller SSE by n − k. How many rows does the smaller fit have?",
        ),
        Mistake(
            "only the row's own square removed",
            lambda X, y: (
                standardized(X, y)
                * np.sqrt((residual_df(X) - 1) / (residual_df(X) - scaled(X, y) ** 2))
            ),
            "This takes just r² off the SSE. Freed from that row, the fit also suits the others "
            "better, so the SSE falls further.",
        ),
        Mistake(
            "leverage left out of the divisor",
            lambda X, y: studentized(X, y) * np.sqrt(slack(X)),
            "This divides each residual by an estimate of σ alone. A residual's spread also "
            "depends on its leverage.",
        ),
        Mistake(
            "no root of 1 − h",
            lambda X, y: studentized(X, y) / np.sqrt(slack(X)),
            "This divides by the whole of 1 − h, which belongs to a residual's variance. You want "
            "its standard deviation.",
        ),
        Mistake(
            "brackets missing",
            lambda X, y: studentized(X, y) * slack(X),
            "The root of 1 − h has landed on top. Is the whole divisor inside brackets?",
        ),
        Mistake(
            "variance in place of s",
            lambda X, y: studentized(X, y) ** 2 * np.sqrt(slack(X)) / mlr.residuals(X, y),
            "This divides by the deleted variance, so it changes with the units of y. A root is "
            "missing.",
        ),
        Mistake(
            "no root of the correction",
            lambda X, y: studentized(X, y) ** 2 / standardized(X, y),
            "The factor that turns e into t is a ratio of standard deviations. This is what a "
            "ratio of variances gives.",
        ),
        Mistake(
            "correction upside down",
            lambda X, y: standardized(X, y) ** 2 / studentized(X, y),
            "This shrinks the largest residuals. Leaving a wild row out of s should make it stand "
            "out more.",
        ),
    ],
    hints=[
        "Find all n deleted variances at once, as an array. No refit is needed.",
        "With `r` the residuals and `h` the leverages, the smaller SSEs are "
        "`r @ r - r**2 / (1 - h)`.",
        "Divide those by `n - k - 1` to get `v`. Then divide `r` by the root of `v * (1 - h)`.",
    ],
)

COEFFICIENT_SHIFT = Function(
    "diagnostics.coefficient_shift",
    arguments="X, y, i",
    reference=_shift,
    steps=lambda X, y, i: {
        **_steps.fit(X, y),
        **_steps.leverages(X),
        "(XᵀX)⁻¹xᵢ": np.linalg.solve(X.T @ X, X[i]),
    },
    inputs=partial(regression_and_index, axis=0),
    examples=[(*EDGES[0], 4), (*EDGES[1], 0)],
    refuses=READY_MADE_FITS,
    allows=names_of(diagnostics.deleted_variance, diagnostics.studentized_residuals),
    mistakes=[
        Mistake(
            "subtracted the other way",
            lambda X, y, i: -_shift(X, y, i),
            "Every sign is reversed. Give the fit with the row, minus the fit without it.",
        ),
        Mistake(
            "ordinary residual used",
            lambda X, y, i: _shift(X, y, i) * slack(X)[i],
            "This is too small by a factor of 1 − h. The row has already pulled the fit to itself.",
        ),
        Mistake(
            "root of 1 − h",
            lambda X, y, i: _shift(X, y, i) * np.sqrt(slack(X)[i]),
            "A root belongs in a standard deviation. Nothing is being standardised here.",
        ),
        Mistake(
            "the coefficients without the row",
            lambda X, y, i: mlr.coefficients(X, y) - _shift(X, y, i),
            "These are the new coefficients. How far are the old ones from them?",
        ),
        Mistake(
            "no inverse",
            lambda X, y, i: X.T @ X @ X.T @ X @ _shift(X, y, i),
            "This multiplies by X.T @ X itself. Look again at what C stands for.",
        ),
        Mistake(
            "C left out",
            lambda X, y, i: X.T @ X @ _shift(X, y, i),
            "This is just a multiple of the row. What turns it into a change in the coefficients?",
        ),
        Mistake(
            "multiplied by 1 − h",
            lambda X, y, i: _shift(X, y, i) * slack(X)[i] ** 2,
            "1 − h has landed on top. More leverage should mean a larger shift for the same "
            "residual.",
        ),
        Mistake(
            "1 − h squared",
            lambda X, y, i: _shift(X, y, i) / slack(X)[i],
            "This divides by 1 − h twice. The deleted residual u already holds that factor.",
        ),
        Mistake(
            "residual left out",
            lambda X, y, i: _shift(X, y, i) / mlr.residuals(X, y)[i],
            "This does not depend on y. Should a row that lies on the fit move it?",
        ),
        Mistake(
            "row before i",
            lambda X, y, i: _shift(X, y, i - 1),
            "This leaves out row i − 1. i is already counted from 0.",
        ),
        Mistake(
            "entry-by-entry product with C",
            lambda X, y, i: (
                mlr.coefficient_covariance(X, 1) * X[i] * (mlr.residuals(X, y) / slack(X))[i]
            ),
            "This is a k × k table. * multiplies entry by entry, and C times a row is a matrix "
            "product.",
        ),
    ],
    hints=[
        "The answer is a vector, $Cx_i$, times one number.",
        "Row `i` is `X[i]`, and `np.linalg.solve(X.T @ X, X[i])` is $Cx_i$.",
        "Multiply that by `r[i] / (1 - h[i])`.",
    ],
)

EXERCISES = [STUDENTIZED, COEFFICIENT_SHIFT]
