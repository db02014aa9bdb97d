"""Ordinary and weighted least squares, with its inference."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from betahat.data.arguments import checked
from betahat.data.design import build_design
from betahat.data.kinds import Level, Positive
from betahat.data.tables import float_table
from betahat.numerics.arrays import Array
from betahat.statistics import inference, mlr, prediction, selection
from betahat.statistics.display import Result, Summary, draw, number
from betahat.statistics.models.coefficient_table import EXACT_FIT, HEADINGS_AT_95, coefficient_table
from betahat.statistics.models.fitting import least_squares
from betahat.statistics.models.ols import diagnosis, influence, linear_hypotheses
from betahat.statistics.models.ols.solved import SolvedDesign

_ENDS = ("lower", "upper")


@checked
def ols(formula: Any, data: Any, *, intercept: bool = True, weights: Any = None) -> "OLSFit":
    """Fit a linear model by least squares.

    Parameters
    ----------
    formula, data
        A formula such as ``"y ~ x + g"`` and a frame; or the predictors X and the response y.
        Rows with a missing value in a column that is used are left out.
    intercept
        Whether to fit one. X should not hold a column of ones unless this is False.
    weights
        A weight for each row, or the name of a column: the error variance of a row is taken to
        be σ² over its weight. Rows of weight 0 are left out.

    Examples
    --------
    >>> import betahat as bh
    >>> bh.ols("wait ~ duration", bh.datasets.load("faithful"))
    Least squares: wait ~ duration
    272 rows
                coef      se      t  p_value  lower 95%  upper 95%
    Intercept  33.47   1.155  28.99  < 1e-16      31.20      35.75
    duration   10.73  0.3148  34.09  < 1e-16      10.11      11.35
    s = 5.914 on 270 df; R² = 0.8115, adjusted 0.8108
    F = 1162 on 1 and 270 df, p-value < 1e-16
    """
    design = build_design(formula, data, intercept=intercept, weights=weights)
    return OLSFit(design, least_squares(design))


@dataclass(frozen=True, repr=False, eq=False)
class OLSFit(SolvedDesign, Result):
    """A least squares fit. Every definition is that of R's ``lm``."""

    @cached_property
    def coef(self) -> pd.Series:
        """The estimated coefficients."""
        return self.design.per_column(self.solution.coef, "coef")

    @cached_property
    def se(self) -> pd.Series:
        """The coefficients' standard errors."""
        return self.design.per_column(self._se, "se")

    @cached_property
    def t(self) -> pd.Series:
        """Each coefficient over its standard error."""
        return self.design.per_column(self._t, "t")

    @cached_property
    def p_value(self) -> pd.Series:
        """The two-sided p-value of each coefficient against 0."""
        p_values = inference.t_p_value(self._t, df=self.df_residual)
        return self.design.per_column(np.asarray(p_values), "p_value")

    @cached_property
    def covariance(self) -> pd.DataFrame:
        """The estimated covariance matrix of the coefficients."""
        root, names = self.sigma * self.solution.factor.root, self.design.columns
        return pd.DataFrame(root @ root.T, index=names, columns=names)

    @cached_property
    def fitted(self) -> pd.Series:
        """The fitted value of each row used."""
        return self.design.per_row(self.design.y - self.solution.residuals, "fitted")

    @cached_property
    def residuals(self) -> pd.Series:
        """The response minus the fitted value, not weighted."""
        return self.design.per_row(self.solution.residuals, "residual")

    @property
    def df_model(self) -> int:
        """The number of coefficients besides the intercept."""
        return len(self.solution.coef) - self.design.intercept

    @property
    def ssr(self) -> float:
        """The regression sum of squares: about the mean, or about 0 with no intercept."""
        effects = self.solution.factor.effects[self.design.intercept :]
        return float(effects.dot(effects))

    @property
    def r2(self) -> float:
        """The share of variation accounted for; uncentred if there is no intercept."""
        return mlr.r2(self.sse, self.ssr + self.sse)

    @property
    def r2_adj(self) -> float:
        """R² with a charge for each coefficient."""
        df_total = self.df_model + self.df_residual
        sst = self.ssr + self.sse
        return mlr.adjusted_r2(self.sse, sst, df_error=self.df_residual, df_total=df_total)

    @property
    def log_likelihood(self) -> float:
        """The normal log-likelihood at its maximum."""
        weights = self.design.weights
        weighting = 0 if weights is None else np.log(weights).sum() / 2
        with np.errstate(divide="ignore"):
            return float(selection.log_likelihood(self.sse, self.n) + weighting)

    @property
    def aic(self) -> float:
        """Akaike's criterion, with the error variance counted as a parameter."""
        return float(selection.aic(self.log_likelihood, len(self.solution.coef)))

    @property
    def bic(self) -> float:
        """The Bayesian criterion, with the error variance counted as a parameter."""
        return float(selection.bic(self.log_likelihood, len(self.solution.coef), self.n))

    @cached_property
    def press(self) -> float:
        """The sum of squared leave-one-out errors; NaN if a row has leverage 1."""
        return prediction.press(influence.weighted_residuals(self), influence.leverage(self))

    @checked
    def conf_int(self, level: Level = 0.95) -> pd.DataFrame:
        """A confidence interval for each coefficient: ``lower`` and ``upper``."""
        ends = inference.t_interval(self.solution.coef, self._se, df=self.df_residual, level=level)
        return float_table(ends, self.design.columns, _ENDS)

    @checked
    def predict(
        self,
        new: Any = None,
        *,
        interval: Literal["confidence", "prediction"] | None = None,
        level: Level = 0.95,
        weight: Positive = 1,
    ) -> pd.Series | pd.DataFrame:
        """The fitted response at new rows, which keep their labels.

        Parameters
        ----------
        new
            A frame or dict with the predictors' columns, or an array with them in order.
            A row with a missing value gives NaN. Left out, the rows are the fit's own.
        interval
            ``"confidence"`` for the mean response, ``"prediction"`` for one new observation.
            With either, the result is a frame: ``fit``, ``lower`` and ``upper``.
        level
            The interval's confidence level.
        weight
            The weight of a new observation, for the prediction interval of a weighted fit.
        """
        design = self.design
        X, labels = (design.X, design.labels) if new is None else design.encoder.encode(new)
        fit = self.solution.predict(X)
        if interval is None:
            return pd.Series(fit, labels, name="fit", copy=False)
        own_error = 1 / weight if interval == "prediction" else 0
        se = self.sigma * np.sqrt(own_error + self.solution.factor.variance_factors(X))
        ends = inference.t_interval(fit, se, df=self.df_residual, level=level)
        return float_table([fit, *ends], labels, ("fit", *_ENDS))

    @checked
    def anova(self, kind: Literal["overall", "sequential", "partial"] = "overall") -> pd.DataFrame:
        """The analysis of variance: ``df``, ``ss``, ``ms``, ``f`` and ``p_value``.

        ``"overall"`` has rows for regression, error and total. The others have a row for each
        term, as it joins those before it (type I) or all that do not contain it (type II).
        """
        if kind != "overall":
            return linear_hypotheses.term_table(self, kind)
        return inference.anova_table(
            self.ssr, self.sse, df=self.df_model, df_error=self.df_residual
        )

    def test(self, A: Any, rhs: Any = 0) -> inference.FTest:
        """The F test of ``A @ coef = rhs``.

        Parameters
        ----------
        A
            Equations such as ``"x1 = x2, x3 = 0"``; or a matrix with a row for each restriction
            and a column for each coefficient. A frame or Series is matched by name.
        rhs
            A value for each restriction, or one for all.
        """
        with np.errstate(over="ignore"):
            return linear_hypotheses.test_hypothesis(self, A, rhs)

    def influence(self) -> pd.DataFrame:
        """Each row's ``leverage``, ``standardized``, ``studentized``, ``cooks_d``, ``dffits``."""
        return influence.influence(self)

    def vif(self) -> pd.Series:
        """The variance inflation factor of each predictor column."""
        return influence.vif(self)

    def diagnose(self) -> diagnosis.Diagnosis:
        """In plain words, which assumptions look doubtful and which rows are unusual."""
        return diagnosis.diagnose(self)

    def plot(self) -> Any:
        """The diagnostic panel, with unusual rows labelled; of an exact fit, y against the fit."""
        if not self.sse:
            observed = self.design.per_row(self.design.y, self.design.responses[0])
            return draw("observed_against_predicted", observed, self.fitted)
        return draw("diagnostic_panel", self)

    @checked
    def table(self, level: Level = 0.95) -> pd.DataFrame:
        """A row for each coefficient, with its test and its interval."""
        names, coef = self.design.columns, self.solution.coef
        return coefficient_table(names, coef, self._se, self._t, df=self.df_residual, level=level)

    def summary(self) -> Summary:
        method = "Least squares" if self.design.weights is None else "Weighted least squares"
        overall = inference.f_test(self.ssr, self.sse, df=self.df_model, df_error=self.df_residual)
        r2 = "R²" if self.design.intercept else "uncentred R² (no intercept)"
        return Summary(
            f"{method}: {self.design.formula}",
            [
                self.design.rows_note,
                self.table().rename(columns=HEADINGS_AT_95),
                f"s = {number(self.sigma)} on {self.df_residual} df; "
                f"{r2} = {number(self.r2)}, adjusted {number(self.r2_adj)}",
                f"{overall}" if self.df_model else "",
                "" if self.sse else EXACT_FIT,
            ],
        )

    @cached_property
    def _se(self) -> Array:
        root = self.solution.factor.root
        return self.sigma * np.sqrt(np.vecdot(root, root))

    @cached_property
    def _t(self) -> Array:
        if self.sse:
            return self.solution.coef / self._se
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.solution.coef / self._se
