"""A table of models, other packages, and the report (16_real_data/1_cleaning)."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from betahat.checking import (
    READY_MADE_FITS,
    Choice,
    Distractor,
    Function,
    Mistake,
    Number,
    Written,
)
from betahat.exercises import _steps
from betahat.exercises.real_data import _cases
from betahat.numerics.arrays import Array
from betahat.statistics import mlr

TABLE_READING = Choice(
    "real_data.table_reading",
    correct="ac",
    why="Each column answers its own question. With an interaction, the row for sex is the "
    "baseline species' gap, and the other species' gaps are sums of two rows.",
    mistakes=[
        Distractor(
            "b",
            "a main effect read as an average",
            "Model (3) has an interaction. For which species are both of its products 0?",
        ),
        Distractor(
            "d",
            "a new question taken for a correction",
            "Model (4) compares a male and a female with equal flippers. Is that what we asked?",
        ),
        Distractor(
            "e",
            "an interaction read as a gap",
            "That row is the Chinstraps' gap minus the Adélies'. Add the row for sex to it.",
        ),
    ],
    hints=[
        "For each model, say which two birds the coefficient of sex compares.",
        "In model (3), write out the fitted mass of a male and of a female Chinstrap.",
    ],
)


def _from_sums(formula: Callable[..., float]) -> Callable[[pd.DataFrame], float]:
    """A formula in the SSE, SSR and residual df of mass on the two measures of the bill."""

    def answer(birds: pd.DataFrame) -> float:
        rows = birds[["body_mass", "bill_length", "bill_depth"]].dropna().to_numpy()
        X, y = mlr.design_matrix(rows[:, 1:]), rows[:, 0]
        return formula(mlr.sse(X, y), mlr.ssr(X, y), len(y) - 3)

    return answer


TRANSLATED_F = Number(
    "real_data.translated_f",
    data="penguins",
    shared=True,
    reference=_from_sums(lambda sse, ssr, df: ssr / 2 / (sse / df)),
    why="statsmodels' `ess` is our SSR, and its `ssr` is our SSE.",
    mistakes=[
        Mistake(
            "ssr read as SSR",
            _from_sums(lambda sse, ssr, df: sse / 2 / (ssr / df)),
            "The two sums have changed places. What does the r of `ssr` stand for in statsmodels?",
        ),
        Mistake(
            "no degrees of freedom",
            _from_sums(lambda sse, ssr, df: ssr / sse),
            "F compares mean squares. Divide each sum by its degrees of freedom.",
        ),
        Mistake(
            "df_model taken to count the intercept",
            _from_sums(lambda sse, ssr, df: ssr / (sse / df)),
            "`df_model` is already p, the number of predictors. Divide by it as it is.",
        ),
        Mistake(
            "R² for F",
            _from_sums(lambda sse, ssr, df: ssr / (ssr + sse)),
            "This is R². The question asks for F.",
        ),
    ],
    hints=[
        "Translate all four names with the table before you compute anything.",
        "$F = (\\mathrm{SSR}/p) / (\\mathrm{SSE}/(n - k))$, and the SSE is the sum of squared "
        "residuals.",
    ],
)


def _means(Z: Array) -> Array:
    return np.nanmean(Z, axis=0)


def _design(Z: Array, filling: Any) -> Array:
    return mlr.design_matrix(np.where(np.isnan(Z), filling, Z))


def _predicted(Z: Array, y: Array, Z_new: Array, old: Any, new: Any = None) -> Array:
    """The predictions when `old` fills the training blanks, and the new ones too unless told."""
    return _design(Z_new, old if new is None else new) @ mlr.coefficients(_design(Z, old), y)


def _complete_cases(Z: Array, y: Array, Z_new: Array) -> Array:
    kept = ~np.isnan(Z).any(axis=1)
    return _predicted(Z[kept], y[kept], Z_new, _means(Z))


def _no_ones(Z: Array, y: Array, Z_new: Array) -> Array:
    old, new = (_design(each, _means(Z))[:, 1:] for each in (Z, Z_new))
    return new @ mlr.coefficients(old, y)


PIPELINE = Function(
    "real_data.pipeline",
    arguments="Z, y, Z_new",
    reference=lambda Z, y, Z_new: _predicted(Z, y, Z_new, _means(Z)),
    inputs=_cases.incomplete_predictors,
    steps=lambda Z, y, Z_new: {
        "the training means": _means(Z),
        "the filled training rows": _design(Z, _means(Z))[:, 1:],
        "the coefficients": _steps.fit(_design(Z, _means(Z)), y)["the coefficients"],
        "the filled new rows": _design(Z_new, _means(Z))[:, 1:],
    },
    refuses=READY_MADE_FITS,
    mistakes=[
        Mistake(
            "new rows filled from themselves",
            lambda Z, y, Z_new: _predicted(Z, y, Z_new, _means(Z), _means(Z_new)),
            "One bird's prediction now depends on which others came with it. "
            "Which rows may the means be learnt from?",
        ),
        Mistake(
            "means of all the rows",
            lambda Z, y, Z_new: _predicted(Z, y, Z_new, _means(np.vstack([Z, Z_new]))),
            "The new rows helped to set the means. That is a leak.",
        ),
        Mistake(
            "one mean for every column",
            lambda Z, y, Z_new: _predicted(Z, y, Z_new, np.nanmean(Z)),
            "This fills the blanks with the mean of the whole array. Each column needs its own, "
            "as `axis=0` gives.",
        ),
        Mistake(
            "blanks filled with 0",
            lambda Z, y, Z_new: _predicted(Z, y, Z_new, 0),
            "A blank is not a measurement of 0. Fill it with its column's training mean.",
        ),
        Mistake(
            "medians for means",
            lambda Z, y, Z_new: _predicted(Z, y, Z_new, np.nanmedian(Z, axis=0)),
            "Medians are a fair choice too, but this pipeline uses the means.",
        ),
        Mistake(
            "incomplete training rows dropped",
            _complete_cases,
            "This is the fit to the complete training rows alone. Their blanks need filling too, "
            "so that every row is used.",
        ),
        Mistake("no intercept", _no_ones, "The fit needs a column of ones, in both tables."),
    ],
    hints=[
        "Two things are learnt, both from the training rows: the means, and then the coefficients.",
        "With `means = np.nanmean(Z, axis=0)`, `np.where(np.isnan(Z), means, Z)` fills Z. "
        "The same `means` fill `Z_new`.",
        "Put a column of ones in front of both filled arrays. Fit to the first, and multiply the "
        "second by the coefficients.",
    ],
)

REPORT = Written(
    "real_data.report",
    hints=[
        "Start with the answer, in grams, for each species. Then say how you reached it.",
        "A reader should be able to get from 344 rows to the number that the fit used.",
        "Which birds had a chance of being in the file? Are the rows independent?",
    ],
)

EXERCISES = [TABLE_READING, TRANSLATED_F, PIPELINE, REPORT]
