import numpy as np
import pytest
from pytest import approx
from scipy.linalg import hadamard
from scipy.optimize import linprog

from betahat.numerics.lasso_path import lasso_path

DESIGNS = {
    "binary": lambda rng, n, p: rng.integers(0, 2, (n, p)),
    "dummies": lambda rng, n, p: np.hstack([np.eye(q)[rng.integers(0, q, n)] for q in (2, 3, 5)]),
    "rank three": lambda rng, n, p: rng.integers(-2, 3, (n, 3)) @ rng.integers(-1, 2, (3, p)),
    "all tied": lambda rng, n, p: hadamard(8) @ np.hstack([np.eye(8), rng.random((8, p)) < 0.3]),
    "near copies": lambda rng, n, p: (
        np.tile(rng.normal(size=(n, p)), 2)
        + 10.0 ** -rng.integers(3, 16) * rng.normal(size=(n, 2 * p))
    ),
    "very wide": lambda rng, n, p: rng.normal(size=(n, 500)),
}


def standardised(X):
    return (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)


@pytest.mark.parametrize("design", DESIGNS)
def test_the_path_meets_the_kkt_conditions(design):
    rng = np.random.default_rng(0)
    for _ in range(80):
        Z = standardised(DESIGNS[design](rng, rng.integers(2, 16), rng.integers(1, 30)))
        y = rng.integers(0, 3, len(Z)) - 0.0
        y -= y.mean()
        lams = 2 * np.abs(y @ Z).max() * np.append(np.linspace(1.5, 0.0625, 24), 1e-4)
        path = lasso_path(Z, y, lams)
        pull, bound = 2 * (y - path @ Z.T) @ Z, lams[:, None]
        assert np.all(np.abs(pull) <= bound + 1e-8)
        assert np.all(np.abs(pull - bound * np.sign(path))[path != 0] <= 1e-8)


def test_orthogonal_columns_are_soft_thresholded_with_exact_zeros_at_the_knots():
    Z, b = hadamard(8)[:, 1:] * 1.0, np.array([3, -3, 3, 1, -1, 0, 2.0])
    cuts = np.array([1, 0, 3, 2, 0.5, 4])
    expected = np.sign(b) * np.maximum(np.abs(b) - cuts[:, None], 0)
    assert lasso_path(Z, Z @ b, 16 * cuts) == approx(expected, rel=1e-13, abs=0)


def test_with_no_penalty_a_wide_design_gets_the_exact_fit_of_least_absolute_sum():
    rng = np.random.default_rng(1)
    Z, y = rng.normal(size=(10, 40)), rng.normal(size=10)
    parts = linprog(np.ones(80), A_eq=np.hstack([Z, -Z]), b_eq=y).x
    assert lasso_path(Z, y, np.zeros(1))[0] == approx(parts[:40] - parts[40:])


def test_a_near_copy_that_enters_late_replaces_its_twin():
    rng = np.random.default_rng(2152)
    A = rng.normal(size=(rng.integers(4, 25), rng.integers(1, 9)))
    X = np.hstack([A, A.round(rng.integers(7, 11)), 2 * A.round(rng.integers(7, 11)) + 1, A])
    rng = np.random.default_rng(5404)
    n = rng.integers(8, 12)
    Z, y = standardised(rng.permutation(X)[:n]), rng.normal(size=n)
    y -= y.mean()
    lams = 2 * np.abs(y @ Z).max() * np.geomspace(1, 1e-4, 100)
    path = lasso_path(Z, y, lams)
    pull = 2 * (y - path @ Z.T) @ Z
    assert np.abs(pull).max(axis=1) == approx(lams, abs=1e-8)
    assert pull[path != 0] == approx((lams[:, None] * np.sign(path))[path != 0], abs=1e-8)
