"""The bootstrap by rows (18_resampling/1_bootstrap)."""

import numpy as np
import pandas as pd

from betahat.checking import Curve, Function, Mistake, Number, Plot, Points
from betahat.exercises._fits import any_fit
from betahat.exercises.resampling import _cases
from betahat.exercises.resampling._cases import fits
from betahat.numerics.arrays import Array
from betahat.statistics import mlr, resampling

ROW_DRAWS = Function(
    "resampling.row_draws",
    arguments="X, y, rows",
    reference=resampling.row_draws,
    steps=lambda X, y, rows: {
        "the last resample's rows of X": X[rows[-1]],
        "its responses": y[rows[-1]],
        "its coefficients": any_fit(X[rows[-1]], y[rows[-1]]),
    },
    inputs=_cases.resampled,
    refuses=_cases.READY_MADE,
    mistakes=[
        Mistake(
            "only y resampled",
            lambda X, y, rows: [any_fit(X, y[each]) for each in rows],
            "This pairs each response with another row's predictors, which destroys the relation. "
            "Take the same rows of X and of y.",
        ),
        Mistake(
            "only X resampled",
            lambda X, y, rows: [any_fit(X[each], y) for each in rows],
            "The predictors were resampled, and the responses stayed behind. A row moves whole.",
        ),
        Mistake(
            "repeats dropped",
            lambda X, y, rows: fits(X, y, map(np.unique, rows)),
            "A row that was drawn twice must count twice. Without its repeats, a resample has "
            "fewer than n rows.",
        ),
        Mistake(
            "the same fit every time",
            lambda X, y, rows: [any_fit(X, y) for _ in rows],
            "Every draw here is the fit to the original data. Each should be the fit to its own "
            "resample's rows.",
        ),
        Mistake(
            "draws averaged",
            lambda X, y, rows: fits(X, y, rows).mean(axis=0),
            "This is the mean of the draws. We need them all, since their spread is the point.",
        ),
        Mistake(
            "only the first resample",
            lambda X, y, rows: fits(X, y, rows)[0],
            "This is the first resample's fit alone. You need one fit for each resample.",
        ),
        Mistake(
            "the original inverse kept",
            lambda X, y, rows: [np.linalg.solve(X.T @ X, X[i].T @ y[i]) for i in rows],
            "XᵀX changes with the rows, so each resample needs its own.",
        ),
    ],
    hints=[
        "Loop with `for chosen in rows:`. Each `chosen` is an array of n row numbers.",
        "`X[chosen]` and `y[chosen]` are the resample, with its repeats.",
        "Append `bh.mlr.coefficients(X[chosen], y[chosen])` to a list, and return it as an array.",
    ],
)


def _slopes(jobs: pd.DataFrame) -> Array:
    """The notebook's draws of the two slopes, a row for each slope."""
    X, y = mlr.design_matrix(jobs[["income", "education"]]), jobs["prestige"].to_numpy(float)
    return resampling.row_draws(X, y, resampling.resamples(len(y))).T[1:]


def _gaps(jobs: pd.DataFrame) -> Array:
    return np.subtract(*_slopes(jobs))


GAP_SE = Number(
    "resampling.gap_se",
    data="duncan",
    shared=True,
    reference=lambda jobs: resampling.standard_error(_gaps(jobs)),
    why="The two slopes move in opposite directions, so their gap varies more than either.",
    mistakes=[
        Mistake(
            "slopes taken as independent",
            lambda jobs: np.sqrt(_slopes(jobs).var(axis=1, ddof=1).sum()),
            "Adding the two variances leaves out the covariance. Subtract within each resample.",
        ),
        Mistake(
            "standard errors subtracted",
            lambda jobs: np.subtract(*_slopes(jobs).std(axis=1, ddof=1)),
            "This is the difference of two standard errors. Take the difference first.",
        ),
        Mistake(
            "standard errors added",
            lambda jobs: _slopes(jobs).std(axis=1, ddof=1).sum(),
            "The sum is right only for a correlation of −1. Subtract within each resample.",
        ),
        Mistake(
            "divided by the root of B",
            lambda jobs: _gaps(jobs).std(ddof=1) / np.sqrt(2000),
            "The standard deviation of the draws is already the standard error.",
        ),
        Mistake(
            "divided by the root of n",
            lambda jobs: _gaps(jobs).std(ddof=1) / np.sqrt(len(jobs)),
            "Each draw comes from n rows already. Its standard deviation needs no further √n.",
        ),
    ],
    hints=[
        "Each resample gives one value of the gap. Compute all 2,000 of them.",
        "Take the standard deviation of `draws[:, 1] - draws[:, 2]`.",
    ],
)


def _cloud(across: Array, up: Array) -> list[Points]:
    return [Points("the draws", across, up), Curve("the line of equal slopes", [0.2, 1], [0.2, 1])]


SLOPE_CLOUD = Plot(
    "resampling.slope_cloud",
    data="duncan",
    reference=lambda jobs: _cloud(*_slopes(jobs)[:, :300]),
    why="The cloud lies across the line: resamples disagree about which slope is the larger.",
    mistakes=[
        Mistake(
            "each slope sorted apart",
            lambda jobs: _cloud(*np.sort(_slopes(jobs)[:, :300])),
            "Sorting each column parts the two slopes of a resample. Keep the rows as they are.",
        ),
        Mistake(
            "draws centred",
            lambda jobs: _cloud(*(each - each.mean() for each in _slopes(jobs)[:, :300])),
            "These are the draws less their means. Plot the slopes themselves.",
        ),
        Mistake(
            "draws against their number",
            lambda jobs: _cloud(np.arange(300.0), _slopes(jobs)[1, :300]),
            "The resample's number says nothing. Put income's slope along the bottom.",
        ),
    ],
    hints=[
        "Column 0 of `draws` is the intercept. The slopes are columns 1 and 2.",
        "Use `ax.scatter(draws[:300, 1], draws[:300, 2])`, then `ax.plot` for the line.",
    ],
)

EXERCISES = [ROW_DRAWS, GAP_SE, SLOPE_CLOUD]
