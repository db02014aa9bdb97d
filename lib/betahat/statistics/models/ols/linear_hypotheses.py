"""F tests on least squares fits: of one inside another, of restrictions, and of each term."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from betahat.data.design import Design
from betahat.data.numbers import finite_floats, require_same_rows
from betahat.errors import BetahatError, unknown_name
from betahat.numerics.arrays import EPS, Array, centre
from betahat.numerics.least_squares import solve
from betahat.numerics.restrictions import adjusted_ss, ordered_ss
from betahat.statistics import inference
from betahat.statistics.hypotheses.equations import read_equations
from betahat.statistics.hypotheses.restricted import right_hand_side, wald_test
from betahat.statistics.models.ols.solved import SolvedDesign

# A column lies in a model when the model reproduces it to within this share of its spread.
_NESTING_TOLERANCE = 1e-7


def compare(small: SolvedDesign, big: SolvedDesign) -> inference.FTest:
    r"""Test a least squares fit against a bigger one that contains it (hyp-18).

    .. math:: F = \frac{(\mathrm{SSE}_A - \mathrm{SSE}) / q}{\mathrm{SSE} / (n - k)}

    Parameters
    ----------
    small, big
        Two results of ``bh.ols`` with the same rows, response and weights. Each column of the small
        fit must be a linear combination of the big one's, so ``y ~ I(x + z)`` lies inside
        ``y ~ x + z``.

    Examples
    --------
    >>> import betahat as bh
    >>> cars = bh.datasets.load("mtcars")
    >>> bh.compare(bh.ols("mpg ~ wt", cars), bh.ols("mpg ~ wt + C(cyl)", cars))
    F test of mpg ~ wt against mpg ~ wt + C(cyl)
    F = 7.286 on 2 and 28 df, p-value 0.00284
    """
    _require_least_squares(small, "small")
    _require_least_squares(big, "big")
    _require_same_data(small.design, big.design)
    _require_nested(small.design, big.design)
    # The difference of the two SSEs would cancel when the fits are close.
    gap = small.solution.residuals - big.solution.residuals
    return inference.f_test(
        squared_length(gap, big.design),
        big.sse,
        df=small.df_residual - big.df_residual,
        df_error=big.df_residual,
        hypothesis=f"{small.design.formula} against {big.design.formula}",
    )


def test_hypothesis(fit: SolvedDesign, A: Any, rhs: Any = 0) -> inference.FTest:
    """The F test of ``A β = rhs``, from any form of A that ``OLSFit.test`` takes."""
    names = fit.design.columns.tolist()
    targets = finite_floats(rhs, "rhs")
    if isinstance(A, list | tuple) and A and all(isinstance(each, str) for each in A):
        A = ", ".join(A)
    if isinstance(A, pd.DataFrame) and isinstance(rhs, pd.Series):
        require_same_rows("rhs", rhs, len(A), A.index, other="A")
    if not isinstance(A, str):
        return wald_test(fit.solution, finite_floats(_by_name(A, names), "A"), targets, "Aβ = rhs")
    if "=" in A and targets.any():
        raise BetahatError("The equations have their own right-hand sides. Leave 'rhs' out.")
    matrix, constants = read_equations(A, names)
    words = A if "=" in A else f"({A}) = {rhs}"
    return wald_test(
        fit.solution, matrix, constants + right_hand_side(targets, q=len(matrix)), words
    )


def term_table(fit: SolvedDesign, kind: Literal["sequential", "partial"]) -> pd.DataFrame:
    """A row for each term, tested against the full fit's error: ``df ss ms f p_value``.

    A term joins those before it if ``"sequential"`` (type I), and all those that do not contain
    it if ``"partial"`` (type II).
    """
    terms, solution = fit.design.terms, fit.solution
    if kind == "sequential":
        sums = [ordered_ss(solution, term.columns) for term in terms]
    else:
        sums = [
            adjusted_ss(
                solution,
                term.columns,
                without=[other.columns for other in terms if term.factors < other.factors],
            )
            for term in terms
        ]
    rows = []
    for term, ss in zip(terms, sums, strict=True):
        df = len(solution.coef[term.columns])
        test = inference.f_test(ss, fit.sse, df=df, df_error=fit.df_residual)
        rows.append((df, ss, ss / df if df else np.nan, test.statistic, test.p_value))
    return pd.DataFrame(rows, [term.name for term in terms], ["df", "ss", "ms", "f", "p_value"])


def _require_least_squares(fit: Any, name: str) -> None:
    """Refuse anything but a result of ``bh.ols``."""
    if not isinstance(fit, SolvedDesign):
        raise BetahatError(f"'{name}' must be a fit from bh.ols, not {type(fit).__name__}.")


def squared_length(values: Array, design: Design) -> float:
    """The sum of squares of a value for each row, weighted as the design is."""
    return float(values @ (values * _weights(design)))


def _weights(design: Design) -> Array:
    return np.ones(len(design.y)) if design.weights is None else design.weights


def _by_name(A: Any, names: list[str]) -> Any:
    frame = A.to_frame().T if isinstance(A, pd.Series) else A
    if not (isinstance(frame, pd.DataFrame) and any(isinstance(each, str) for each in frame)):
        return A
    frame = frame.rename(columns=str)
    if unknown := [each for each in frame if each not in names]:
        raise unknown_name("coefficient", unknown[0], names)
    if frame.columns.has_duplicates:
        raise BetahatError("'A' names a coefficient twice. Give each one column.")
    return frame.reindex(columns=names, fill_value=0)


def _require_same_data(small: Design, big: Design) -> None:
    same_response = np.array_equal(small.y, big.y)
    if not (same_response or small.labels.equals(big.labels)):
        sizes = f"one has {len(small.y):,} and the other {len(big.y):,}"
        cause = sizes if len(small.y) != len(big.y) else "their labels differ"
        raise BetahatError(
            f"The fits do not use the same rows in the same order: {cause}. "
            "Fit both to one frame, after leaving out each row that "
            "misses a value for either, as data.dropna(subset=[...]) does."
        )
    if not same_response:
        raise BetahatError(
            f"The fits' responses differ: the values of '{small.responses[0]}' in one are not "
            f"those of '{big.responses[0]}' in the other. Use one response and the same rows."
        )
    if not np.array_equal(_weights(small), _weights(big)):
        raise BetahatError("The fits' weights differ. Give both the same weights.")


def _require_nested(small: Design, big: Design) -> None:
    if small.X.shape[1] >= big.X.shape[1]:
        raise BetahatError(
            f"The first fit must be nested in the second, with fewer coefficients, but it has "
            f"{small.X.shape[1]} against {big.X.shape[1]}. Call compare(small, big); "
            "for fits that are not nested, compare their .aic."
        )
    shared = {hash(column.tobytes()) for column in big.X.T}
    for name, column in zip(small.columns, small.X.T, strict=True):
        if hash(column.tobytes()) in shared:
            continue
        missed = solve(big.X, column, intercept=big.intercept).residuals
        rounding = 16 * EPS * np.linalg.norm(column)
        if np.linalg.norm(missed) > _NESTING_TOLERANCE * np.linalg.norm(centre(column)) + rounding:
            raise BetahatError(
                f"The fits are not nested: the small one's '{name}' is no linear combination of "
                "the big one's columns. Add it to the big fit, or compare the fits' .aic."
            )
