"""Inputs for the exercises of chapter 03."""

import numpy as np
import pandas as pd

from betahat.exercises import _samples
from betahat.numerics.arrays import Array
from betahat.statistics import mlr
from betahat.statistics.models.ols import OLSFit, ols

# Three groups of two: the ones, and indicators of the second and third groups.
GROUPS = np.repeat([[1.0, 0, 0], [1, 1, 0], [1, 0, 1]], 2, axis=0)
GROUP_Y = np.array([1.0, 3, 4, 6, 9, 11])
EDGES = [
    (GROUPS, GROUP_Y, np.array(A)) for A in ([[0.0, 1, -1]], [[0.0, 1, 0], [0, 0, 1]], np.eye(3))
]


def mass_fit(terms: str, penguins: pd.DataFrame) -> OLSFit:
    """Body mass fitted to the complete rows, as in the notebooks."""
    return ols(f"body_mass ~ {terms}", penguins.dropna())


def labels(rng: np.random.Generator, n: int) -> tuple[_samples.Labels, int]:
    """Group numbers from 0, every one present, and a baseline."""
    count = int(rng.integers(2, min(n, 6) + 1))
    return _samples.labels(rng, n, count), int(rng.integers(count))


def _suits_the_textbook(X: Array, y: Array) -> bool:
    return bool(np.linalg.cond(X) < 500 and mlr.sse(X, y) > 0.01 * y.var())


def _regression(rng: np.random.Generator, n: int, *, fewest: int) -> tuple[Array, Array]:
    k = int(rng.integers(fewest, min(max(n - 1, fewest), 6) + 1))
    n = max(n, k + 1)
    while True:
        spread = 1 if n <= _samples.READABLE else rng.choice([0.1, 1, 10], size=k - 1)
        X = mlr.design_matrix(spread * rng.integers(-3, 6, size=(n, k - 1)).astype(float))
        if _suits_the_textbook(X, y := _samples.numbers(rng, n)):
            return X, y


def pair(rng: np.random.Generator, n: int) -> tuple[Array, Array, int, int]:
    """A regression, and the positions of two of its coefficients."""
    X, y = _regression(rng, n, fewest=3)
    i, j = rng.choice(X.shape[1], size=2, replace=False)
    return X, y, int(i), int(j)


def product(rng: np.random.Generator, n: int) -> tuple[Array, Array, float]:
    """A regression on x₁, x₂ and their product, and a value of x₂."""
    n = max(n, 5)
    while True:
        x1, x2 = rng.integers(-2, 5, size=(2, n)).astype(float)
        X = mlr.design_matrix(np.column_stack([x1, x2, x1 * x2]))
        if _suits_the_textbook(X, y := _samples.numbers(rng, n)):
            return X, y, float(rng.choice([-3, -1.5, 0.5, 2, 4]))


def hypothesis(rng: np.random.Generator, n: int) -> tuple[Array, Array, Array]:
    """A regression, and a matrix of independent restrictions that its fit does not obey."""
    while True:
        X, y = _regression(rng, n, fewest=2)
        k = X.shape[1]
        A = rng.choice([-1.0, 0, 0, 1, 1, 2], size=(rng.integers(1, k), k))
        broken = np.abs(A @ mlr.coefficients(X, y)).max() > 1e-3 * y.std()
        if broken and np.linalg.matrix_rank(A) == len(A):
            return X, y, A


def shifted_hypothesis(rng: np.random.Generator, n: int) -> tuple[Array, Array, Array, Array]:
    """The same, with a right-hand side."""
    X, y, A = hypothesis(rng, n)
    return X, y, A, rng.choice([-2.0, -1, 1, 3], size=len(A))
