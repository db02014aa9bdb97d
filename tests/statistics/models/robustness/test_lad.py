import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog

import betahat as bh


@pytest.mark.parametrize("name", ["stackloss", "stars", "phones", "engel", "prestige"])
def test_agrees_with_rq(from_r, name):
    case = from_r("robustness")[name]
    fit = bh.lad(case["formula"], bh.datasets.load(name))
    assert fit.objective == approx(case["lad"]["objective"], rel=1e-12)
    assert not fit.unique or fit.coef.tolist() == approx(case["lad"]["coef"], rel=1e-10)


@pytest.mark.parametrize("seed", range(40))
def test_ties_and_repeated_rows_reach_the_linear_programmes_optimum(seed):
    rng = np.random.default_rng(seed)
    n, p = rng.choice([12, 30, 200]), rng.integers(1, 5)
    X = np.c_[np.ones(n), rng.integers(0, 3, (n, p))]
    y = seed % 2 * X.sum(axis=1) + rng.integers(1, 4, n) * (rng.random(n) < rng.uniform(0.4, 1))
    dual = linprog(-y, A_eq=X.T, b_eq=np.zeros(p + 1), bounds=(-1, 1))
    fit = bh.lad(X[:, 1:], y)
    assert fit.objective == approx(-dual.fun, abs=1e-9)
    assert (fit.residuals == 0).sum() > p


def test_says_when_the_median_is_not_unique():
    assert bh.lad("y ~ 1", {"y": [1, 2, 9]}).unique
    assert "Other coefficients" in repr(bh.lad("y ~ 1", {"y": [1, 2, 4, 9]}))
