"""The bootstrap by residuals (18_resampling/1_bootstrap)."""

from collections.abc import Callable

import numpy as np

from betahat.checking import Derivation, Distractor, Function, Mistake
from betahat.exercises._fits import any_fit
from betahat.exercises._taught import names_of
from betahat.exercises.resampling import _cases
from betahat.exercises.resampling._cases import fits
from betahat.numerics.arrays import Array
from betahat.statistics import mlr, resampling


def _pool(X: Array, y: Array) -> Array:
    return resampling.residual_pool(mlr.residuals(X, y), k=X.shape[1])


def _drawing_from(pool_of: Callable[[Array, int, int], Array]) -> Callable[..., Array]:
    """The draws, if ``pool_of`` makes the pool from the residuals, n and k."""

    def draws(X: Array, y: Array, rows: np.ndarray) -> Array:
        r = mlr.residuals(X, y)
        return any_fit(X, (y - r + pool_of(r, *X.shape)[rows]).T).T

    return draws


RESIDUAL_DRAWS = Function(
    "resampling.residual_draws",
    arguments="X, y, rows",
    reference=resampling.residual_draws,
    steps=lambda X, y, rows: {
        "the fitted values": mlr.fitted(X, y),
        "the residuals": mlr.residuals(X, y),
        "the pool u": _pool(X, y),
        "the last resample's responses": mlr.fitted(X, y) + _pool(X, y)[rows[-1]],
    },
    inputs=_cases.any_intercept,
    refuses=_cases.READY_MADE,
    allows=names_of(resampling.resamples, resampling.standard_error, resampling.bias),
    mistakes=[
        Mistake(
            "residuals not enlarged",
            _drawing_from(lambda r, n, k: r - r.mean()),
            "Residuals are smaller than errors, so these draws vary too little. The pool u must "
            "be enlarged.",
        ),
        Mistake(
            "residuals not centred",
            _drawing_from(lambda r, n, k: r * np.sqrt(n / (n - k))),
            "This is right when X has a column of ones. Without one, the residuals' mean is not 0.",
        ),
        Mistake(
            "raw residuals",
            _drawing_from(lambda r, n, k: r),
            "These draws come from the raw residuals. Centre and enlarge them first.",
        ),
        Mistake(
            "no root in the factor",
            _drawing_from(lambda r, n, k: (r - r.mean()) * n / (n - k)),
            "n/(n − k) is the factor for the variance. The residuals need its square root.",
        ),
        Mistake(
            "fitted values left out",
            lambda X, y, rows: any_fit(X, _pool(X, y)[rows].T).T,
            "These are fits to the drawn errors alone, so they vary about 0 and not about b.",
        ),
        Mistake(
            "fitted values resampled too",
            lambda X, y, rows: any_fit(X, (mlr.fitted(X, y) + _pool(X, y))[rows].T).T,
            "Only the errors move. Each row keeps its own fitted value.",
        ),
        Mistake(
            "whole rows resampled",
            fits,
            "This is the bootstrap by rows. Here X stays fixed, and only the errors are drawn.",
        ),
    ],
    hints=[
        "Before the loop, fit once and make the pool u. In the loop, only the responses change.",
        "For one row `chosen` of `rows`, the new responses are `fitted + u[chosen]`.",
        "Fit those responses to the whole of X, as it stands, and collect the coefficients.",
    ],
)

RESIDUAL_VARIANCE = Derivation(
    "resampling.residual_variance",
    steps={"d": "", "f": "", "b": "f", "g": "db", "a": "g"},
    why="With endless resamples, the residual bootstrap gives the usual standard errors exactly.",
    mistakes=[
        Distractor(
            "c",
            "draws taken for the residuals themselves",
            "I − H belongs to the residuals in their own rows. These are drawn independently.",
        ),
        Distractor(
            "e",
            "orthogonality taken to survive resampling",
            "Xᵀr = 0 holds only while each residual stays in its own row.",
        ),
    ],
    hints=[
        "There are two strands: write b* in terms of u*, and find the covariance matrix of u*.",
        "They meet in the rule of 2.2 for the variance of a matrix times a random vector.",
    ],
)

EXERCISES = [RESIDUAL_DRAWS, RESIDUAL_VARIANCE]
