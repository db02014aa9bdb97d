"""Answers to chapter 4's formula exercises, written from the student notebooks alone."""

import math
from statistics import NormalDist

import numpy as np
import pandas as pd
from scipy import special

import betahat as bh

from . import Wrong


def hat(X):
    return X @ np.linalg.inv(X.T @ X) @ X.T


def lever(X):
    return np.diag(hat(X))


def coef(X, y):
    return np.linalg.lstsq(X, y, rcond=None)[0]


def resid(X, y):
    return y - X @ coef(X, y)


def sse(X, y):
    return resid(X, y) @ resid(X, y)


def sigma(X, y):
    return np.sqrt(sse(X, y) / (len(y) - X.shape[1]))


def without(X, y, i):
    return np.delete(X, i, axis=0), np.delete(y, i)


def standard(X, y):
    return resid(X, y) / (sigma(X, y) * np.sqrt(1 - lever(X)))


def standardized_as_column(X, y):
    n, k = X.shape
    maker = np.eye(n) - hat(X)
    r = maker @ y.reshape(-1, 1)
    return r / np.sqrt((r.T @ r) / (n - k) * np.diag(maker).reshape(-1, 1))


def partial_by_subtraction(X, y, j):
    b = np.linalg.solve(X.T @ X, X.T @ y)
    return [y[i] - sum(b[m] * X[i, m] for m in range(len(b)) if m != j) for i in range(len(y))]


def positions(n, a=None, first=1):
    if a is None:
        a = 3 / 8 if n <= 10 else 1 / 2
    return special.ndtri((np.arange(first, n + first) - a) / (n + 1 - 2 * a))


def qq_by_loop(values):
    n = len(values)
    shares = [(i + 0.5) / n if n > 10 else (i + 0.625) / (n + 0.25) for i in range(n)]
    return [NormalDist().inv_cdf(share) for share in shares], sorted(values)


def studentized_by_refitting(X, y):
    r, h = bh.mlr.residuals(X, y), bh.diagnostics.leverage(X)
    return [r[i] / (sigma(*without(X, y, i)) * math.sqrt(1 - h[i])) for i in range(len(y))]


def studentized_from_standardized(X, y):
    df, e = len(y) - X.shape[1], standard(X, y)
    return pd.Series(e * np.sqrt((df - 1) / (df - e**2)))


def studentize(X, y, *, lost=1, power=1, root=0.5):
    r, h = resid(X, y), lever(X)
    variance = (r @ r - r**2 / (1 - h) ** power) / (len(y) - X.shape[1] - lost)
    return r / (np.sqrt(variance) * (1 - h) ** root)


def pull(X, y, i):
    return np.linalg.inv(X.T @ X) @ X[i] * resid(X, y)[i]


def cook_by_refitting(X, y):
    moves = [X @ (coef(X, y) - coef(*without(X, y, i))) for i in range(len(y))]
    return [move @ move / (X.shape[1] * sigma(X, y) ** 2) for move in moves]


def odds(h):
    return h / (1 - h)


def flags_by_loop(h, t, k):
    n, by_leverage, by_dffits = len(h), 0, 0
    for hi, ti in zip(h, t, strict=True):
        by_leverage += hi > 2 * k / n
        by_dffits += abs(ti) * math.sqrt(hi) / math.sqrt(1 - hi) > 2 * math.sqrt(k) / math.sqrt(n)
    return [by_leverage, by_dffits]


def flags(h, dffits, k):
    return np.sum(h > 2 * k / len(h)), np.sum(dffits > 2 * np.sqrt(k / len(h)))


def unexplained(Z, *, ones=True):
    shares = []
    for j, column in enumerate(Z.T):
        others = np.delete(Z, j, axis=1)
        if ones:
            others = np.column_stack([np.ones(len(Z)), others])
        shares.append(sse(others, column) / np.sum((column - column.mean()) ** 2))
    return np.array(shares)


RIGHT = {
    "diagnostics.leverage": [
        lambda X: [row @ np.linalg.inv(X.T @ X) @ row for row in X],
        lambda X: np.sum(np.linalg.qr(X)[0] ** 2, axis=1, keepdims=True),
    ],
    "diagnostics.standardized": [standardized_as_column, lambda X, y: pd.Series(standard(X, y))],
    "diagnostics.partial_residuals": [
        partial_by_subtraction,
        lambda X, y, j: resid(X, y)[:, None] + coef(X, y)[j] * X[:, [j]],
    ],
    "diagnostics.qq_points": [
        qq_by_loop,
        lambda values: np.array([positions(len(values)), pd.Series(values).sort_values()]),
    ],
    "diagnostics.studentized": [studentized_by_refitting, studentized_from_standardized],
    "diagnostics.coefficient_shift": [
        lambda X, y, i: tuple(coef(X, y) - coef(*without(X, y, i))),
        lambda X, y, i: (pull(X, y, i) / (1 - bh.diagnostics.leverage(X)[i])).reshape(-1, 1),
    ],
    "diagnostics.cooks_distance": [
        cook_by_refitting,
        lambda X, y: pd.Series(standard(X, y) ** 2 / X.shape[1] * odds(lever(X))),
    ],
    "diagnostics.count_flags": [
        flags_by_loop,
        lambda h, t, k: np.array(flags(h, np.abs(t * np.sqrt(odds(h))), k)),
    ],
    "diagnostics.vif": [
        lambda Z: list(1 / unexplained(Z)),
        lambda Z: np.diag(np.linalg.inv(pd.DataFrame(Z).corr())),
    ],
}

WRONG = [
    Wrong("diagnostics.leverage", "the whole hat matrix", hat, "the whole hat matrix"),
    Wrong(
        "diagnostics.leverage", "no inverse", lambda X: np.diag(X @ (X.T @ X) @ X.T), "no inverse"
    ),
    Wrong(
        "diagnostics.leverage",
        "the diagonal of C",
        lambda X: np.diag(np.linalg.inv(X.T @ X)),
        "the diagonal of C",
    ),
    Wrong(
        "diagnostics.standardized",
        "no root on 1 - h",
        lambda X, y: resid(X, y) / (sigma(X, y) * (1 - lever(X))),
        "no root of 1 − h",
    ),
    Wrong(
        "diagnostics.standardized",
        "np.std of the residuals for s",
        lambda X, y: resid(X, y) / (np.std(resid(X, y)) * np.sqrt(1 - lever(X))),
        "SSE divided by n",
    ),
    Wrong(
        "diagnostics.standardized",
        "no brackets round the denominator",
        lambda X, y: resid(X, y) / sigma(X, y) * np.sqrt(1 - lever(X)),
        "brackets missing",
    ),
    Wrong(
        "diagnostics.partial_residuals",
        "the fitted part subtracted",
        lambda X, y, j: resid(X, y) - coef(X, y)[j] * X[:, j],
        "fitted part taken off again",
    ),
    Wrong(
        "diagnostics.partial_residuals",
        "the coefficient before the right one",
        lambda X, y, j: resid(X, y) + coef(X, y)[j - 1] * X[:, j],
        "coefficient before j",
    ),
    Wrong(
        "diagnostics.partial_residuals",
        "the intercept left in",
        lambda X, y, j: y - np.delete(X, [0, j], axis=1) @ np.delete(coef(X, y), [0, j]),
        "intercept left in",
    ),
    Wrong(
        "diagnostics.qq_points",
        "values not sorted",
        lambda v: (positions(len(v)), v),
        "values not sorted",
    ),
    Wrong(
        "diagnostics.qq_points",
        "i counted from 0",
        lambda v: (positions(len(v), first=0), np.sort(v)),
        "ranks counted from 0",
    ),
    Wrong(
        "diagnostics.qq_points",
        "n < 10 for n <= 10",
        lambda v: (positions(len(v), a=3 / 8 if len(v) < 10 else 1 / 2), np.sort(v)),
        "10 counted as large",
    ),
    Wrong(
        "diagnostics.studentized",
        "n - k degrees of freedom",
        lambda X, y: studentize(X, y, lost=0),
        "deleted row still counted",
    ),
    Wrong(
        "diagnostics.studentized",
        "only r squared taken from the SSE",
        lambda X, y: studentize(X, y, power=0),
        "only the row's own square removed",
    ),
    Wrong(
        "diagnostics.studentized",
        "no root on 1 - h",
        lambda X, y: studentize(X, y, root=1),
        "no root of 1 − h",
    ),
    Wrong("diagnostics.coefficient_shift", "not divided by 1 - h", pull, "ordinary residual used"),
    Wrong(
        "diagnostics.coefficient_shift",
        "subtracted the other way",
        lambda X, y, i: coef(*without(X, y, i)) - coef(X, y),
        "subtracted the other way",
    ),
    Wrong(
        "diagnostics.coefficient_shift",
        "X'X not inverted",
        lambda X, y, i: X.T @ X @ X[i] * resid(X, y)[i] / (1 - lever(X)[i]),
        "no inverse",
    ),
    Wrong(
        "diagnostics.cooks_distance",
        "studentized residuals for e",
        lambda X, y: studentize(X, y) ** 2 / X.shape[1] * odds(lever(X)),
        "studentized residual used",
    ),
    Wrong(
        "diagnostics.cooks_distance",
        "1 - h not squared",
        lambda X, y: resid(X, y) ** 2 * odds(lever(X)) / (X.shape[1] * sigma(X, y) ** 2),
        "a factor of 1 − h missing",
    ),
    Wrong(
        "diagnostics.cooks_distance",
        "raw residuals for e",
        lambda X, y: resid(X, y) ** 2 / X.shape[1] * odds(lever(X)),
        "raw residual used",
    ),
    Wrong(
        "diagnostics.count_flags",
        "no absolute value",
        lambda h, t, k: flags(h, t * np.sqrt(odds(h)), k),
        "signed DFFITS",
    ),
    Wrong(
        "diagnostics.count_flags",
        "no root in DFFITS",
        lambda h, t, k: flags(h, np.abs(t * odds(h)), k),
        "no root in DFFITS",
    ),
    Wrong(
        "diagnostics.count_flags",
        "t compared with the cut of DFFITS",
        lambda h, t, k: flags(h, np.abs(t), k),
        "t compared with the cut",
    ),
    Wrong(
        "diagnostics.vif",
        "no intercept",
        lambda Z: 1 / unexplained(Z, ones=False),
        "regressions through 0",
    ),
    Wrong(
        "diagnostics.vif",
        "R squared squared again",
        lambda Z: 1 / (1 - (1 - unexplained(Z)) ** 2),
        "R² squared again",
    ),
    Wrong(
        "diagnostics.vif",
        "SSE / SST taken for R squared",
        lambda Z: 1 / (1 - unexplained(Z)),
        "unexplained share taken for R²",
    ),
]
