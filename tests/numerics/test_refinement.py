"""The cheaper arithmetic for many rows, against exact sums and against the dearer one."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose

from betahat.numerics import double_double, least_squares
from betahat.numerics.least_squares import solve


def exact_dot(a, b):
    return sum(Fraction(u) * Fraction(v) for u, v in zip(a, b, strict=True))


@pytest.mark.parametrize("seed", range(10))
def test_split_products_gain_six_digits_on_badly_scaled_columns(seed):
    rng = np.random.default_rng(seed)
    scales = 10 ** rng.uniform(-30, 30, 6)
    matrix = (rng.standard_t(2, (200, 6)) + rng.uniform(-50, 50, 6)) * scales
    matrix[:, 2] = 0
    coef, residuals = rng.normal(size=6) / scales, rng.normal(size=200)
    split, lengths = double_double.Split(matrix), np.linalg.norm(matrix, axis=0)
    for row, high, low in zip(matrix, *split.times(coef), strict=True):
        error = Fraction(high) + Fraction(low) - exact_dot(row, coef)
        assert abs(error) <= 1e-22 * (lengths @ abs(coef))
    for column, high, low in zip(matrix.T, *split.after((residuals, np.zeros(200))), strict=True):
        error = Fraction(high) + Fraction(low) - exact_dot(column, residuals)
        assert abs(error) <= 1e-21 * np.linalg.norm(column) * np.linalg.norm(residuals)


def fully_refined(X, y, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(least_squares, "_TOLERATED_LOSS", 0)
        patch.setattr(least_squares, "_MODERATE_LOSS", 0)
        return solve(X, y, intercept=True)


@pytest.mark.parametrize("noise", [1e-2, 1e-3, 1e-6, 1e-10])
@pytest.mark.parametrize("offset", [0, 10, 1e8])
def test_a_close_fit_on_many_rows_keeps_every_digit(noise, offset, monkeypatch):
    rng = np.random.default_rng(0)
    Z, scales = rng.standard_t(3, (30_000, 5)).cumsum(axis=1), 10 ** rng.uniform(-3, 3, 5)
    X = np.column_stack([np.ones(len(Z)), (Z + offset) * scales])
    y = Z @ [3, -2, 0, 1, 5] + noise * rng.normal(size=len(Z))
    found, expected = solve(X, y, intercept=True), fully_refined(X, y, monkeypatch)
    se = noise * np.linalg.norm(expected.factor.root, axis=1)
    assert (abs(found.coef - expected.coef) <= 1e-15 * np.maximum(abs(expected.coef), se)).all()
    assert_allclose(found.residuals, expected.residuals, rtol=0, atol=1e-14 * noise)


@pytest.mark.parametrize("seed", range(5))
def test_centred_columns_are_not_shifted_and_lose_nothing(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    X = np.column_stack([np.ones(20_000), rng.normal(size=(20_000, 4)) + np.array([0, 0, 0, 9])])
    y = X[:, 1:4] @ rng.normal(size=3) + rng.normal(size=len(X))
    found, expected = solve(X, y, intercept=True), fully_refined(X, y, monkeypatch)
    assert (found.factor.shift != 0).tolist() == [False] * 4 + [True]
    assert_allclose(found.coef, expected.coef, rtol=1e-15, atol=1e-15)
