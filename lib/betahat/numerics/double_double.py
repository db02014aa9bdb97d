"""Sums and products carried to about 32 digits, as a float64 and its rounding error."""

from typing import Any

import numpy as np

from betahat.numerics.arrays import Array

Pair = tuple[Array, Array]


def two_sum(a: Array, b: Array) -> Pair:
    """``a + b`` rounded, and exactly what the rounding lost (Knuth)."""
    total = a + b
    share_of_b = total - a
    return total, (a - (total - share_of_b)) + (b - share_of_b)


def two_product(a: Array, b: Array) -> Pair:
    """``a * b`` rounded, and exactly what the rounding lost (Dekker)."""
    product = a * b
    a_high, a_low = _halves(a)
    b_high, b_low = _halves(b)
    return product, ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low


def add(a: Pair, b: Pair) -> Pair:
    """The sum of two pairs."""
    total, error = two_sum(a[0], b[0])
    return two_sum(total, error + (a[1] + b[1]))


def matrix_times(matrix: Array, vector: Array) -> Pair:
    """``matrix @ vector`` as a pair."""
    products, errors = two_product(matrix, vector)
    # Adding and removing a large power of two puts a row's terms on one grid, where they add
    # without rounding (Rump, Ogita and Oishi). What falls off the grid is tiny.
    _, exponents = np.frexp(np.abs(products).sum(axis=1, keepdims=True))
    large = np.ldexp(4.0, exponents)
    on_grid = (products + large) - large
    return two_sum(on_grid.sum(axis=1), ((products - on_grid) + errors).sum(axis=1))


class Exact:
    """A matrix whose products with a vector are pairs."""

    def __init__(self, matrix: Array) -> None:
        self.matrix = np.asfortranarray(matrix)

    def times(self, vector: Array) -> Pair:
        """``matrix @ vector``."""
        return matrix_times(self.matrix, vector)

    def after(self, vector: Pair) -> Pair:
        """``vector @ matrix``."""
        high, low = matrix_times(self.matrix.T, vector[0])
        return high, low + vector[1] @ self.matrix


class Split:
    """As :class:`Exact`, but to about 22 digits, and several times faster.

    The leading bits of the matrix and of the vector multiply and add with no rounding, even in
    BLAS (Ozaki, Ogita, Oishi and Rump). What is left is a millionth of the whole.
    """

    def __init__(self, matrix: Array) -> None:
        self.lengths = np.sqrt(np.vecdot(matrix.T, matrix.T))
        self.high = _leading_bits(matrix, _power_above(self.lengths))
        self.low = matrix - self.high

    def times(self, vector: Array) -> Pair:
        """``matrix @ vector``."""
        sizes = _power_above(self.lengths @ np.abs(vector)) / _power_above(self.lengths)
        high = _leading_bits(vector, sizes)
        return self.high @ high, self.high @ (vector - high) + self.low @ vector

    def after(self, vector: Pair) -> Pair:
        """``vector @ matrix``."""
        high = _leading_bits(vector[0], _power_above(np.linalg.norm(vector[0])))
        return high @ self.high, (vector[0] - high + vector[1]) @ self.high + vector[0] @ self.low


def _power_above(value: Any) -> Array:
    return np.ldexp(1.0, np.frexp(value)[1])


def _leading_bits(values: Array, size: Array) -> Array:
    """The values rounded to multiples of ``size / 2**25``, where size is a power of two."""
    large = 1.5 * 2**27 * size
    rounded = values + large
    rounded -= large
    return rounded


def _halves(value: Array) -> Pair:
    stretched = value * (2.0**27 + 1)
    high = stretched - (stretched - value)
    return high, value - high
