"""Dealing rows into folds, and working on several folds at once."""

from collections.abc import Sequence

import numpy as np

from betahat.numerics.arrays import Array


def deal(n: int, count: int, rng: np.random.Generator) -> np.ndarray:
    """A fold from 0 to count - 1 for each of n rows, in sizes that differ by 1 at most."""
    return rng.permutation(np.arange(n) % count)


def members(fold: np.ndarray) -> list[np.ndarray]:
    """The positions of each fold's rows, in order."""
    order = np.argsort(fold.astype(np.min_scalar_type(fold.max())), kind="stable")
    return np.split(order, np.cumsum(np.bincount(fold))[:-1])


def stack_rows(matrices: Sequence[Array]) -> Array:
    """The matrices along a new first axis, made up with rows of zeros, which change no sums."""
    if len(matrices) == 1:
        return matrices[0][None]
    stack = np.zeros((len(matrices), matrices[0].shape[1], max(map(len, matrices)))).mT
    for layer, matrix in zip(stack, matrices, strict=True):
        layer[: len(matrix)] = matrix
    return stack
