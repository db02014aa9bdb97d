"""The smoother matrix and its degrees of freedom (19_splines/2_smoothers)."""

from collections.abc import Callable

import numpy as np

from betahat.checking import Function, Mistake
from betahat.checking.exercise import Case
from betahat.exercises._taught import names_of
from betahat.exercises.splines._cases import READY_MADE, spread
from betahat.numerics.arrays import Array
from betahat.statistics import splines
from betahat.statistics.splines import penalised_smoother


def _basis_and_penalty(rng: np.random.Generator, n: int) -> tuple[Array, Array]:
    """Linear B-splines, and a penalty on the differences of their coefficients."""
    n = min(max(n, 4), 20)
    k = 3 if n < 8 else int(rng.integers(4, 6))
    B = splines.b_spline_basis(spread(rng, n), np.linspace(-3, 5.5, k), 1).round(1)
    differences = np.diff(np.eye(k), 1 if k == 3 else int(rng.integers(1, 3)), axis=0)
    return B, differences.T @ differences


def _penalised(rng: np.random.Generator, n: int) -> Case:
    return *_basis_and_penalty(rng, n), float(rng.choice([0.5, 2, 3, 10]))


def _smoother_from(B: Array, middle: Array) -> Array:
    return B @ np.linalg.solve(middle, B.T)


SMOOTHER_MATRIX = Function(
    "splines.smoother_matrix",
    arguments="B, Omega, lam",
    reference=penalised_smoother,
    steps=lambda B, Omega, lam: {
        "BᵀB": B.T @ B,
        "BᵀB with the penalty": (middle := B.T @ B + lam * Omega),
        "the matrix that gives the coefficients": np.linalg.solve(middle, B.T),
    },
    inputs=_penalised,
    examples=[([[1, 0], [1, 1], [0, 1]], [[1, -1], [-1, 1]], 0.0)],
    refuses=READY_MADE,
    allows=names_of(splines.smoother_se, splines.roughness_matrix),
    mistakes=[
        Mistake(
            "the ridge penalty",
            lambda B, Omega, lam: penalised_smoother(B, np.eye(len(Omega)), lam),
            "This charges for the size of the coefficients, as ridge does. Where is Omega?",
        ),
        Mistake(
            "no penalty",
            lambda B, Omega, lam: _smoother_from(B, B.T @ B),
            "This is the hat matrix of least squares. The penalty has no part in it.",
        ),
        Mistake(
            "lam left out",
            lambda B, Omega, lam: penalised_smoother(B, Omega, 1),
            "This is the smoother for lam = 1, whatever lam is.",
        ),
        Mistake(
            "a 2 left in the gradient",
            lambda B, Omega, lam: penalised_smoother(B, Omega, 2 * lam),
            "Both terms of the gradient have a factor of 2, so it cancels.",
        ),
        Mistake(
            "Omega squared",
            lambda B, Omega, lam: penalised_smoother(B, Omega @ Omega, lam),
            "The penalty is bᵀΩb, not the squared length of Ωb.",
        ),
        Mistake(
            "the penalty on the mean square",
            lambda B, Omega, lam: penalised_smoother(B, Omega, len(B) * lam),
            "This minimises SSE/n plus the penalty. Here the SSE has no divisor.",
        ),
        Mistake(
            "stopped at the coefficients",
            lambda B, Omega, lam: np.linalg.solve(B.T @ B + lam * Omega, B.T),
            "This matrix turns y into b. One more step turns b into the fitted values.",
        ),
    ],
    hints=[
        "The gradient is $-2B^\\top(y - Bb) + 2\\lambda\\Omega b$. Set it to 0 and solve for $b$.",
        "The fitted values are $Bb$. Everything that multiplies $y$ there is $S$.",
        "`np.linalg.solve(B.T @ B + lam * Omega, B.T)` is the matrix that turns $y$ into $b$.",
    ],
)


def _df_target_case(rng: np.random.Generator, n: int) -> Case:
    """Omega's scale spreads the answers over the range that the exercise promises."""
    B, Omega = _basis_and_penalty(rng, n)
    df = np.trace(penalised_smoother(B, Omega, rng.uniform(0.2, 1.5)))
    return B, Omega * 10.0 ** (rng.integers(-2, 3) if n > 4 else 0), round(df, 2)


def _searching(measure: Callable[[Array], float]) -> Callable[[Array, Array, float], float]:
    def search(B: Array, Omega: Array, df: float) -> float:
        low, high = -4.0, 4.0
        for _ in range(20):
            middle = (low + high) / 2
            is_rough = measure(_smoother_from(B, B.T @ B + 10**middle * Omega)) > df
            low, high = (middle, high) if is_rough else (low, middle)
        return 10**middle

    return search


_EDGE = np.eye(3), 3 * np.eye(3) - 1

LAM_FOR_DF = Function(
    "splines.lam_for_df",
    arguments="B, Omega, df",
    reference=splines.lam_for_df,
    steps=lambda B, Omega, df: {
        "the smoother matrix": penalised_smoother(B, Omega, splines.lam_for_df(B, Omega, df))
    },
    inputs=_df_target_case,
    # The trace is 1 + 2/(1 + 3 lam), so the last two answers are near the ends of the range.
    examples=[(*_EDGE, 1.5), (_EDGE[0], 8000 * _EDGE[1], 1.5), (_EDGE[0], _EDGE[1] / 8000, 1.5)],
    tolerance=1e-3,
    refuses=READY_MADE,
    allows=names_of(splines.effective_df),
    mistakes=[
        Mistake(
            "the trace of S squared",
            _searching(lambda S: np.sum(S**2)),
            "This matches the sum of all the squared weights. We count the diagonal of S itself.",
        ),
        Mistake(
            "the intercept not counted",
            _searching(lambda S: np.trace(S) - 1),
            "This gives a trace of df + 1. Unlike the df of `ns`, the trace counts the intercept.",
        ),
        Mistake(
            "the ridge penalty",
            lambda B, Omega, df: _searching(np.trace)(B, np.eye(len(Omega)), df),
            "This is the answer for ridge regression, whose Omega is the identity.",
        ),
        Mistake(
            "the logarithm returned",
            lambda *case: np.log10(splines.lam_for_df(*case)),
            "This is the logarithm of lam, to base 10. Return lam itself.",
        ),
        Mistake(
            "the wrong half kept",
            lambda B, Omega, df: _searching(lambda S: -np.trace(S))(B, Omega, -df),
            "The search ran to an end of its range. Too many degrees of freedom call for a larger "
            "lam.",
        ),
    ],
    hints=[
        "The trace falls as `lam` grows. So one trial tells you on which side the answer lies.",
        "Keep a `low` and a `high`. Try the middle, and move one of them there. This is bisection.",
        "Take the middle on a log scale, `np.sqrt(low * high)`. Thirty rounds are plenty.",
    ],
)

EXERCISES = [SMOOTHER_MATRIX, LAM_FOR_DF]
