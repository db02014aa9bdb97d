"""Model-written answers to the exercises of chapter 20, by other routes than the model answers'."""

import math

import numpy as np
import pandas as pd
from scipy import special, stats

from benchmarks.trust.answers import Wrong


def chance(eta):
    return np.exp(eta) / (1 + np.exp(eta))


def by_cases(X, y, b):
    total = 0
    for eta, outcome in zip(X @ b, y, strict=True):
        margin = eta if outcome else -eta
        total += min(margin, 0) - math.log(1 + math.exp(-abs(margin)))
    return total


def by_sign(X, y, b):
    return special.log_expit((2 * y - 1) * (X @ b)).sum()


def irls(X, y, b):
    p = chance(X @ b)
    root = np.sqrt(p * (1 - p))
    return np.linalg.lstsq(X * root[:, None], root * (X @ b + (y - p) / root**2))[0]


def covariance(X, b):
    p = chance(X @ b)
    return np.linalg.inv(X.T @ np.diag(p * (1 - p)) @ X)


def newton(X, y, b):
    return b + covariance(X, b) @ X.T @ (y - chance(X @ b))


def fixed_steps(X, y, steps=25):
    b = np.zeros(X.shape[1])
    for _ in range(steps):
        b = irls(X, y, b)
    return b, np.sqrt(np.diag(covariance(X, b)))


def until_close(X, y):
    b = np.zeros(X.shape[1])
    while not np.allclose(new := newton(X, y, b), b):
        b = new
    return [list(new), list(covariance(X, b).diagonal() ** 0.5)]


def deviance(X, y):
    p = chance(X @ fixed_steps(X, y)[0])
    return -2 * np.log(np.where(y == 1, p, 1 - p)).sum()


def by_deviances(X, y, q):
    G = deviance(X[:, : X.shape[1] - q], y) - deviance(X, y)
    return G, 1 - stats.chi2.cdf(G, q)


def by_likelihoods(X, y, q, factor=2):
    small, big = (by_sign(Z, y, np.array(until_close(Z, y)[0])) for Z in (X[:, :-q], X))
    return np.array([factor * (big - small), stats.chi2(q).sf(factor * (big - small))])


def by_edges(y, p, bins):
    edges = np.linspace(0, 1, bins + 1)
    rows = [(p >= edges[j]) & (p < edges[j + 1]) for j in range(bins)]
    return tuple(np.array([each[own].mean() for own in rows if own.any()]) for each in (p, y))


def by_groups(y, p, bins):
    means = pd.DataFrame({"p": p, "y": y}).groupby((p * bins).astype(int)).mean()
    return means.p, means.y


def by_copy(X, b, j, step):
    moved = X.copy()
    moved[:, j] += step
    return chance(moved @ b).mean() - chance(X @ b).mean()


def by_cells(y, p, t):
    (tn, fp), (fn, tp) = [[sum((y == i) & ((p >= t) == j)) for j in (0, 1)] for i in (0, 1)]
    return [tp / (tp + fn), tn / (tn + fp)]


def by_ranks(y, p):
    ones = y.sum()
    return (stats.rankdata(p) @ y - ones * (ones + 1) / 2) / (ones * (len(y) - ones))


def by_pairs(y, p, tie=0.5):
    return np.mean([1 if a > b else tie * (a == b) for a in p[y == 1] for b in p[y == 0]])


RIGHT = {
    "logistic.shifted_probability": [
        lambda p, ratio: chance(np.log(p / (1 - p)) + np.log(ratio)),
        lambda p, ratio: [1 / (1 + (1 - each) / (ratio * each)) for each in p],
    ],
    "logistic.log_likelihood": [by_cases, by_sign],
    "logistic.newton_step": [irls, newton],
    "logistic.logistic_fit": [fixed_steps, until_close],
    "logistic.drop_test": [by_deviances, by_likelihoods],
    "logistic.calibration": [by_edges, by_groups],
    "logistic.average_change": [
        by_copy,
        lambda X, b, j, step: np.mean([chance(x @ b + step * b[j]) - chance(x @ b) for x in X]),
    ],
    "logistic.rule_rates": [
        by_cells,
        lambda y, p, t: (y @ (p >= t) / y.sum(), 1 - (1 - y) @ (p >= t) / (1 - y).sum()),
    ],
    "logistic.area_under_roc": [by_ranks, by_pairs],
}

WRONG = [
    Wrong(
        "logistic.shifted_probability",
        "multiplies the probability",
        lambda p, ratio: ratio * p,
        "the probability times the ratio",
    ),
    Wrong(
        "logistic.log_likelihood",
        "copies the printed formula",
        lambda X, y, b: np.sum(y * np.log(p := 1 / (1 + np.exp(-X @ b))) + (1 - y) * np.log(1 - p)),
        "overflow at large log odds",
    ),
    Wrong(
        "logistic.log_likelihood",
        "no logaddexp",
        lambda X, y, b: y @ X @ b - np.log1p(np.exp(X @ b)).sum(),
        "overflow at large log odds",
    ),
    Wrong(
        "logistic.newton_step",
        "does not add b",
        lambda X, y, b: covariance(X, b) @ X.T @ (y - chance(X @ b)),
        "only the change",
    ),
    Wrong(
        "logistic.logistic_fit",
        "returns inside the loop",
        lambda X, y: fixed_steps(X, y, steps=1),
        "only one step",
    ),
    Wrong(
        "logistic.drop_test",
        "forgets the 2",
        lambda X, y, q: by_likelihoods(X, y, q, factor=1),
        "no factor of 2",
    ),
    Wrong(
        "logistic.calibration",
        "rounds to the nearest bin",
        lambda y, p, bins: tuple(pd.Series(v).groupby(np.round(p * bins)).mean() for v in (p, y)),
        "rounded to the nearest edge",
    ),
    Wrong(
        "logistic.average_change",
        "averages the rows first",
        lambda X, b, j, step: by_copy(X.mean(axis=0)[None], b, j, step),
        "at the average row",
    ),
    Wrong(
        "logistic.rule_rates",
        "a strict inequality",
        lambda y, p, t: (np.mean(p[y == 1] > t), np.mean(p[y == 0] <= t)),
        "a tie predicted no",
    ),
    Wrong(
        "logistic.area_under_roc",
        "forgets the ties",
        lambda y, p: by_pairs(y, p, tie=0),
        "ties count for nothing",
    ),
]
