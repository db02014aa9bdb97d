"""Inputs for the exercises of chapter 14."""

import numpy as np
from numpy.random import Generator

from betahat.exercises._samples import READABLE, Labels, columns, labels, line, numbers
from betahat.numerics.arrays import Array
from betahat.statistics import mlr


def triple(rng: Generator, n: int) -> tuple[Array, Array, Array]:
    """x, y and an instrument z that moves x. Now and then z is binary."""
    while True:
        z, x = line(rng, n)
        if rng.random() < 0.3:
            z = 1.0 * (z > z.mean())
        y = numbers(rng, n)
        if np.abs(np.corrcoef([x, y, z])).min() > 0.05 and x.sum() * z.sum() * (x @ z) != 0:
            return x, y, z


def design(rng: Generator, n: int, count: int) -> Array:
    """A column of ones and some others, well conditioned, with no two at right angles."""
    while True:
        X = mlr.design_matrix(columns(rng, n, count))
        if np.linalg.cond(X) < 2e3 and np.abs(X.T @ X).min() > 1e-3:
            return X


def instrumented(rng: Generator, size: int) -> tuple[Array, Array, Array]:
    """X, y and Z: one or two endogenous columns, in any place, and perhaps a spare instrument."""
    n, large = size + 1, size > READABLE
    shared, endogenous = 1 + large * int(rng.integers(3)), 1 + large * int(rng.integers(2))
    instruments = endogenous + (size > 3) * int(rng.integers(2))
    while True:
        Z = design(rng, n, shared - 1 + instruments)
        X = np.column_stack([Z[:, :shared], design(rng, n, endogenous)[:, 1:]])
        X[:, 1:] = rng.permutation(X[:, 1:], axis=1)
        projected, y = mlr.hat_matrix(Z) @ X, numbers(rng, n)
        if np.linalg.cond(projected) > 2e3 or np.abs(projected.T @ projected).min() < 1e-3:
            continue
        if np.abs(X - projected).max() > 0.01 and mlr.sse(X, y) > 0.01 * n * y.var():
            return X, y, Z


def first_stage(rng: Generator, size: int) -> tuple[Array, Array, Array]:
    """x, the exogenous columns, and one to three instruments."""
    n, large = size + 1, size > READABLE
    shared, instruments = 1 + large * int(rng.integers(3)), 1 + large * int(rng.integers(3))
    while True:
        Z, x = design(rng, n, shared - 1 + instruments), numbers(rng, n)
        short, long = mlr.sse(Z[:, :shared], x), mlr.sse(Z, x)
        if 0.01 * short < long < 0.999 * short:
            return x, Z[:, :shared], Z[:, shared:]


def four_cells(rng: Generator, size: int) -> tuple[Array, Labels, Labels]:
    """An outcome, and indicators of the treated group and of the later period."""
    treated, post = np.divmod(labels(rng, size + 1, 4), 2)
    return numbers(rng, size + 1), treated, post


def clustered(rng: Generator, size: int) -> tuple[Array, Array, Labels]:
    """X, y and cluster labels that are neither sorted nor consecutive."""
    n = size + 2
    while True:
        X = design(rng, n, 1 + (size > READABLE) * int(rng.integers(3)))
        y, clusters = numbers(rng, n), labels(rng, n, int(rng.integers(3, 4 + size // 4)))
        scores = (clusters == 0) * mlr.residuals(X, y) @ X
        if np.abs(np.linalg.solve(X.T @ X, scores)).min() > 1e-6:
            return X, y, 2 * clusters + 1


def scores(rng: Generator, n: int) -> Array:
    """Propensity scores. Readable ones are sixteenths, so that their ties are exact."""
    return rng.integers(1, 16, n) / 16 if n <= READABLE else rng.uniform(0.02, 0.98, n)


def study(rng: Generator, size: int) -> tuple[Array, Labels, Array]:
    """An outcome, a treatment indicator and a propensity score for each row."""
    return numbers(rng, size + 1), labels(rng, size + 1, 2, least=2), scores(rng, size + 1)
