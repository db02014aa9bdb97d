"""Inputs for the exercises of chapter 21, and the chapter's two designs."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from betahat.errors import BetahatError
from betahat.exercises._samples import READABLE, columns
from betahat.numerics.arrays import Array
from betahat.statistics import counts, mlr

LINE = mlr.design_matrix(np.arange(5.0)), np.array([1.0, 0, 4, 2, 7])
# On a rare seed, every drawn design has one predictor.
PLANE = (
    mlr.design_matrix(np.array([[0.0, 1], [1, 0], [2, 2], [3, 0], [4, 1], [2, 3]])),
    np.array([1.0, 0, 4, 2, 7, 3]),
)


def with_exposure(rng: Generator, size: int, *, longest: int = 5) -> tuple[Array, Array, Array]:
    """A design, overdispersed counts and exposures. Plain Newton steps reach the fit safely."""
    n = size + 2
    p = 1 if n < 12 else int(rng.integers(1, 4))
    while True:
        Z, t = columns(rng, n, p), rng.integers(1, longest + 1, n).astype(float)
        eta = (Z - Z.mean(axis=0)) / Z.std(axis=0) @ rng.normal(0, 0.4, p) + rng.uniform(0.3, 1.2)
        X, y = mlr.design_matrix(Z), rng.poisson(t * np.exp(eta) * rng.gamma(3, 1 / 3, n)) * 1.0
        try:
            b = counts.coefficients(X, y, t)
        except BetahatError:
            continue
        is_clear = np.abs(b / counts.standard_errors(X, t * np.exp(X @ b))).min() > 0.1
        if is_clear and np.ptp(X @ b) < 3 and (X @ b).max() < 2.5:
            return X, y, t


def without_exposure(rng: Generator, size: int) -> tuple[Array, Array]:
    return with_exposure(rng, size, longest=1)[:2]


def means(rng: Generator, size: int) -> Array:
    return (
        rng.integers(1, 13, size) / 2 if size <= READABLE else rng.gamma(2, 2, size).round(2) + 0.1
    )


def fitted(X: Array, y: Array, exposure: Array | None = None) -> Array:
    rates = np.exp(X @ counts.coefficients(X, y, exposure))
    return rates if exposure is None else exposure * rates


def covariance(X: Array, weights: Array) -> Array:
    return np.asarray(np.linalg.inv(X.T * weights @ X), float)


def errors(X: Array, weights: Array) -> Array:
    return np.sqrt(covariance(X, weights).diagonal())


def design(frame: pd.DataFrame, *names: str) -> Array:
    """Ones, and these columns, with each factor's first level as its baseline."""
    return mlr.design_matrix(pd.get_dummies(frame[list(names)], drop_first=True).to_numpy(float))


def visits_design(rand: pd.DataFrame) -> tuple[Array, Array]:
    """Its columns are ones, age, paying, male and the levels of health."""
    return design(rand, "age", "plan", "sex", "health"), rand["visits"].to_numpy(float)
