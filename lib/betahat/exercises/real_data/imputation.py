"""Filling each blank once: by the mean, by a line, with noise (16_real_data/2_missing)."""

from typing import Any

import numpy as np
import pandas as pd

from betahat.checking import (
    READY_MADE_FITS,
    Derivation,
    Distractor,
    Function,
    Mistake,
    Number,
    Plot,
    Points,
)
from betahat.exercises import _steps
from betahat.exercises._taught import names_of
from betahat.exercises.real_data import _cases
from betahat.numerics.arrays import Array
from betahat.statistics import missing, mlr, slr

SHRUNKEN_VARIANCE = Derivation(
    "real_data.shrunken_variance",
    steps={"e": "", "b": "e", "f": "b", "c": "f"},
    why="The sum of squares stays the same while its divisor grows, so the variance shrinks.",
    mistakes=[
        Distractor(
            "a",
            "imputed values taken to vary like real ones",
            "Every imputed value is the same number. How far is it from the mean?",
        ),
        Distractor(
            "d",
            "the divisor taken to know about the blanks",
            "The filled column has n values, and nothing marks some of them as imputed.",
        ),
        Distractor(
            "g",
            "an unchanged mean taken for an unchanged variance",
            "Columns with one mean can have any spread. Compare the sums of squares and divisors.",
        ),
    ],
    hints=[
        "A variance needs a mean, then deviations, then their sum of squares, then a divisor.",
        "Four steps are true. Try each on the column 1, 3, blank.",
    ],
)


def _slope(x: Array, y: Array) -> tuple[float, float]:
    return slr.slope(x, y), slr.slope_se(x, y)


def _slope_after(air: pd.DataFrame, filling: float) -> tuple[float, float]:
    return _slope(air["temperature"].to_numpy(float), air["ozone"].fillna(filling).to_numpy())


def _observed(air: pd.DataFrame) -> tuple[Array, Array]:
    x, y = air[["temperature", "ozone"]].dropna().to_numpy(float).T
    return x, y


def _slope_on_fewer_days(air: pd.DataFrame) -> tuple[float, float]:
    return _slope_after(air.dropna(subset="sunlight"), air["ozone"].mean())


FILLED_SLOPE = Number(
    "real_data.filled_slope",
    data="airquality",
    shared=True,
    reference=lambda air: _slope_after(air, air["ozone"].mean()),
    why="The slope has lost about a quarter of its size, and the fit claims to be surer of it.",
    mistakes=[
        Mistake(
            "nothing filled",
            lambda air: _slope(*_observed(air)),
            "This is the complete cases' fit. `.fillna` returns a new column: fit to that.",
        ),
        Mistake(
            "filled with 0",
            lambda air: _slope_after(air, 0),
            "The blanks were filled with 0, and not with the observed mean.",
        ),
        Mistake(
            "filled with the median",
            lambda air: _slope_after(air, air["ozone"].median()),
            "The blanks were filled with the median, and not with the mean.",
        ),
        Mistake(
            "days without sunlight dropped",
            _slope_on_fewer_days,
            "This model does not use `sunlight`, so keep all 153 days.",
        ),
    ],
    hints=[
        '`air["ozone"].fillna(value)` is the column with `value` in each blank.',
        'With that as `filled`, read `.coef` and `.se` of `bh.ols(air["temperature"], filled)`.',
    ],
)


def _days(air: pd.DataFrame, ozone: Any = None) -> list[Points]:
    """The observed days, and the blank ones at `ozone` or else on the observed days' line."""
    (x, y), at = _observed(air), air.loc[air["ozone"].isna(), "temperature"].to_numpy(float)
    if ozone is None:
        ozone = missing.regression_imputation(mlr.design_matrix(x), y, mlr.design_matrix(at))
    return [Points("the observed days", x, y), Points("the imputed days", at, ozone)]


def _all_on_the_line(air: pd.DataFrame) -> list[Points]:
    (x, y), at = _observed(air), air["temperature"]
    return [Points("the fitted values", at, slr.intercept(x, y) + slr.slope(x, y) * at)]


IMPUTED_PLOT = Plot(
    "real_data.imputed_plot",
    data="airquality",
    reference=_days,
    why="The imputed days lie exactly on a line, as real days never do.",
    mistakes=[
        Mistake(
            "blanks filled with the mean",
            lambda air: _days(air, air["ozone"].mean()),
            "The imputed days all have one height. Give each the prediction for its temperature.",
        ),
        Mistake(
            "only the observed days",
            lambda air: _days(air)[:1],
            "matplotlib leaves out a point with a NaN. Add the blank days at their predictions.",
        ),
        Mistake(
            "observed values replaced too",
            _all_on_the_line,
            "Only the blanks are imputed. A day with a reading keeps it.",
        ),
    ],
    hints=[
        'Call `ax.scatter` twice. `air[air["ozone"].isna()]` holds the blank days.',
        'With those as `blank_days`, their heights are `bh.ols("ozone ~ temperature", air)'
        ".predict(blank_days)`.",
    ],
)


def _noisy_fill(X: Array, y: Array, z: Array) -> Array:
    blank, filled = np.isnan(y), y.copy()
    filled[blank] = missing.stochastic_imputation(X[~blank], y[~blank], X[blank], z[blank])
    return filled


def _seen(X: Array, y: Array) -> tuple[Array, Array]:
    return X[~np.isnan(y)], y[~np.isnan(y)]


def _s(X: Array, y: Array) -> float:
    return np.sqrt(mlr.error_variance(*_seen(X, y)))


def _with_spread(X: Array, y: Array, z: Array, spread: float) -> Array:
    return np.where(np.isnan(y), X @ mlr.coefficients(*_seen(X, y)) + spread * z, y)


def _with_divisor(X: Array, y: Array, z: Array, divisor: int) -> Array:
    return _with_spread(X, y, z, np.sqrt(mlr.sse(*_seen(X, y)) / divisor))


def _first_draws(X: Array, y: Array, z: Array) -> Array:
    return _noisy_fill(X, y, z[np.cumsum(np.isnan(y)) - 1])


NOISY_FILL = Function(
    "real_data.noisy_fill",
    arguments="X, y, z",
    reference=_noisy_fill,
    inputs=_cases.incomplete_response,
    steps=lambda X, y, z: _steps.fit_noise(*_seen(X, y)),
    refuses=READY_MADE_FITS,
    allows=names_of(missing.regression_imputation, missing.variance_after_mean_imputation),
    mistakes=[
        Mistake(
            "no noise",
            lambda X, y, z: _with_spread(X, y, z, 0),
            "These imputed values lie exactly on the fit. Add each row's noise.",
        ),
        Mistake(
            "noise not scaled",
            lambda X, y, z: _with_spread(X, y, z, 1),
            "z has a deviation of 1 whatever the units of y. How large are the real residuals?",
        ),
        Mistake(
            "variance for deviation",
            lambda X, y, z: _with_spread(X, y, z, _s(X, y) ** 2),
            "This noise is multiplied by s², which is in squared units.",
        ),
        Mistake(
            "the spread of y",
            lambda X, y, z: _with_spread(X, y, z, float(np.nanstd(y, ddof=1))),
            "This is the spread of y about its mean. The noise is its spread about the fit.",
        ),
        Mistake(
            "blank rows counted",
            lambda X, y, z: _with_divisor(X, y, z, len(y) - X.shape[1]),
            "The degrees of freedom of s count rows that have no residual.",
        ),
        Mistake(
            "coefficients not counted",
            lambda X, y, z: _with_divisor(X, y, z, len(_seen(X, y)[1])),
            "This s² divides the SSE by the number of observed rows. Take off the k coefficients.",
        ),
        Mistake(
            "observed values replaced too",
            lambda X, y, z: X @ mlr.coefficients(*_seen(X, y)) + _s(X, y) * z,
            "Only the blanks are imputed. An observed value stays as it is.",
        ),
        Mistake(
            "only the imputed values",
            lambda X, y, z: _noisy_fill(X, y, z)[np.isnan(y)],
            "These are the imputed values alone. Return the whole column, with them in their "
            "places.",
        ),
        Mistake(
            "draws from other rows",
            _first_draws,
            "The blanks use the first entries of z. Row i should use `z[i]`.",
        ),
    ],
    hints=[
        "Fit to the rows where `~np.isnan(y)`. You need that fit's coefficients and its s.",
        "Work out a noisy prediction for every row, and then use it only in the blanks.",
        "`np.where(np.isnan(y), X @ b + s * z, y)` does that, and leaves y itself unchanged.",
    ],
)

EXERCISES = [SHRUNKEN_VARIANCE, FILLED_SLOPE, IMPUTED_PLOT, NOISY_FILL]
