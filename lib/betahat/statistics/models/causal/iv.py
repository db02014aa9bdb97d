"""Instrumental variables by two-stage least squares."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from betahat.data.arguments import checked
from betahat.data.design import Design
from betahat.errors import BetahatError, listing
from betahat.numerics.arrays import Array
from betahat.numerics.factorisation import RedundantColumnError
from betahat.numerics.least_squares import solve
from betahat.numerics.two_stage import (
    TwoStage,
    UnidentifiedError,
    first_stage_residuals,
    second_stage,
)
from betahat.statistics.display import Summary, draw
from betahat.statistics.inference import f_test, residual_df
from betahat.statistics.models.causal.causal_regression import CausalRegression, standard_errors
from betahat.statistics.models.causal.iv_formula import build_designs
from betahat.statistics.models.fitting import (
    least_squares,
    redundancy_error,
    require_varying_response,
)
from betahat.statistics.models.linear_fit import LinearFit

WEAK_F = 10


@checked
def iv(formula: Any, data: Any, *, cluster: Any = None) -> "IVFit":
    """Estimate the effect of endogenous columns through instruments.

    Parameters
    ----------
    formula, data
        Such as ``"y ~ w + [x ~ z]"``: z is the instrument for x, and w is exogenous. Each may be
        several terms. A row with a missing value in any of them is left out of both stages.
    cluster
        A label for each row, or the name of a column, for clustered errors.

    Examples
    --------
    >>> import betahat as bh
    >>> men = bh.datasets.load("college_proximity")
    >>> fit = bh.iv("log_wage ~ experience + black + south + urban + [education ~ near]", men)
    >>> float(fit.coef["education"]), fit.first_stage_f
    (0.13, 16.7)
    """
    design, first, endogenous = build_designs(formula, data, cluster)
    count = first.X.shape[1] - design.X.shape[1] + len(endogenous)
    if count < len(endogenous):
        raise BetahatError(
            f"The model is not identified: {listing(design.columns[endogenous])} must have an "
            f"instrument each, but there {'is' if count == 1 else 'are'} {count}. Add instruments; "
            "a term that is also outside the bracket does not count as one."
        )
    residual_df(len(first.X), k=first.X.shape[1])
    require_varying_response(design)
    try:
        left = first_stage_residuals(design.X, first.X, endogenous, intercept=design.intercept)
    except RedundantColumnError as redundant:
        raise redundancy_error(first, redundant) from None
    del first  # Makes room for the second stage's matrix.
    try:
        fit = second_stage(design.X, design.y, left, endogenous, intercept=design.intercept)
    except UnidentifiedError as error:
        least_squares(design)  # The fault may lie in X itself.
        raise BetahatError(
            f"The model is not identified: the instruments do not move "
            f"'{design.columns[error.column]}' apart from the other terms. Use one that does."
        ) from None
    return IVFit(
        design=design,
        estimates=fit.coef,
        misses=fit.residuals,
        errors=standard_errors(design, fit.projected, fit.factor, fit.root, fit.residuals),
        formula=formula,
        unexplained=fit.unexplained,
        first_stage=_first_stage(design, fit, endogenous, count),
    )


def _first_stage(design: Design, fit: TwoStage, endogenous: list[int], count: int) -> pd.DataFrame:
    exogenous = np.delete(np.arange(design.X.shape[1]), endogenous)
    df_error = len(design.X) - len(exogenous) - count
    # The triangle's columns have the products of X̂'s, so it can stand in for the n rows.
    triangle, inverse = fit.factor.r, fit.root[endogenous] @ fit.root[endogenous].T
    rows = []
    for position, column in enumerate(endogenous):
        added = triangle[:, column]
        if len(exogenous):
            added = solve(triangle[:, exogenous], added, intercept=False).residuals
        own = fit.unexplained[:, position]
        test = f_test(float(added @ added), float(own @ own), df=count, df_error=df_error)
        # Sanderson and Windmeijer's F: the same, for what the other endogenous columns leave.
        left = fit.unexplained @ inverse[position] / inverse[position, position]
        df = count - len(endogenous) + 1
        given = f_test(1 / inverse[position, position], left @ left, df=df, df_error=df_error)
        rows.append((test.statistic, count, df_error, test.p_value, given.statistic))
    names = ["f", "df", "df_error", "p_value", "conditional_f"]
    table = pd.DataFrame(rows, design.columns[endogenous], names)
    return table if len(endogenous) > 1 else table.drop(columns="conditional_f")


@dataclass(frozen=True, repr=False, eq=False)
class IVFit(CausalRegression, LinearFit):
    """A two-stage least squares fit.

    Fitted values, residuals and predictions come from the actual predictors, so new rows need no
    instruments.

    Attributes
    ----------
    formula
        The model, as it was written.
    first_stage
        The instruments' F test, with a row for each endogenous column.
    unexplained
        Those columns' first-stage residuals.
    """

    formula: str
    unexplained: Array
    first_stage: pd.DataFrame

    @cached_property
    def se(self) -> pd.Series:
        """The coefficients' standard errors."""
        return self.design.per_column(self.errors, "se")

    @cached_property
    def t(self) -> pd.Series:
        """Each coefficient over its standard error."""
        return self.table()["t"]

    @cached_property
    def p_value(self) -> pd.Series:
        """The two-sided p-value of each coefficient against 0."""
        return self.table()["p_value"]

    @property
    def first_stage_f(self) -> float | pd.Series:
        """The instruments' classical F: a number, or a Series for several endogenous columns."""
        f = self.first_stage["f"]
        return float(f.iloc[0]) if len(f) == 1 else f

    def plot(self) -> Any:
        """Both stages, for each endogenous column."""
        return draw("two_stages", self)

    def summary(self) -> Summary:
        strength = self.first_stage.filter(["f", "conditional_f"]).min(axis=1)
        weak = strength.index[strength < WEAK_F]
        warning = (
            f"The instruments are weak for {listing(weak)} (F below {WEAK_F}): the estimate is "
            "biased towards least squares, and its test and interval cannot be trusted."
        )
        return Summary(
            f"Two-stage least squares: {self.formula}",
            [
                self.design.rows_note,
                *self._table_and_notes(),
                "First stage, by the classical F test of the instruments:",
                self.first_stage,
                warning if len(weak) else "",
            ],
        )
