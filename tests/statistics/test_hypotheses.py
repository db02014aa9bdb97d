import numpy as np
import pandas as pd
import pytest
from pytest import approx

import betahat as bh
from betahat.statistics.hypotheses.equations import read_equations


@pytest.mark.parametrize("seed", range(6))
def test_the_restricted_fit_solves_the_lagrange_equations(seed):
    rng, q = np.random.default_rng(seed), 1 + seed % 4
    X, y = bh.mlr.design_matrix(rng.normal(3, size=(15, 4)))[:, seed % 2 :], rng.normal(size=15)
    k = X.shape[1]
    A, a = rng.normal(size=(q, k)), rng.normal(size=q)
    b = np.linalg.solve(np.block([[X.T @ X, A.T], [A, np.zeros((q, q))]]), np.r_[y @ X, a])[:k]
    sse = np.sum((y - X @ b) ** 2)
    assert bh.hypotheses.restricted_coefficients(X, y, A, a) == approx(b)
    assert bh.hypotheses.restricted_fitted(X, y, A, a) == approx(X @ b)
    assert bh.hypotheses.restricted_sse(X, y, A, a) == approx(sse)
    two_fits = bh.hypotheses.nested_f_test(sse, bh.mlr.sse(X, y), q=q, df_error=15 - k)
    assert bh.hypotheses.f_test(X, y, A, a).p_value == approx(two_fits.p_value)


def test_the_f_test_holds_its_size():
    rng = np.random.default_rng(0)
    X, A = bh.mlr.design_matrix(rng.normal(size=(9, 3))), [[0, 1, 0, 0], [0, 0, 1, -1]]
    samples = X @ [5, 0, 2, 2] + rng.normal(size=(600, 9))
    rejected = [bh.hypotheses.f_test(X, y, A).p_value < 0.2 for y in samples]
    assert np.mean(rejected) == approx(0.2, abs=0.05)


def test_a_contrast_allows_for_the_shared_baseline():
    cars = bh.datasets.load("mtcars")
    X = bh.mlr.design_matrix(np.column_stack([cars.wt, bh.hypotheses.indicators(cars.cyl)]))
    covariance = bh.mlr.coefficient_covariance(X, bh.mlr.error_variance(X, cars.mpg))
    assert bh.hypotheses.contrast_variance(covariance, 2, 3) ** 0.5 == approx(1.358, abs=5e-4)
    X6 = np.column_stack([X[:, :2], bh.hypotheses.indicators(cars.cyl, baseline=6)])
    t = bh.mlr.coefficients(X6, cars.mpg)[3] / bh.mlr.standard_errors(X6, cars.mpg)[3]
    assert bh.hypotheses.contrast_test(X, cars.mpg, 3, 2).statistic == approx(t)


def test_each_columns_sum_of_squares_is_a_difference_of_two_fits(d):
    X = bh.mlr.design_matrix(d[["x", "z"]])
    growing = [d.y @ d.y] + [bh.mlr.sse(X[:, :j], d.y) for j in (1, 2, 3)]
    dropped = np.array([bh.mlr.sse(np.delete(X, j, axis=1), d.y) for j in range(3)])
    assert bh.hypotheses.sequential_ss(X, d.y) == approx(-np.diff(growing))
    assert bh.hypotheses.partial_ss(X, d.y) == approx(dropped - growing[-1])


def test_indicators_keep_labels_and_skip_unused_levels():
    labels = pd.Series(pd.Categorical(list("bab"), list("cba")), index=[7, 5, 9])
    assert bh.hypotheses.indicators(labels).to_dict() == {"a": {7: 0, 5: 1, 9: 0}}


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("indicators", (["a", None, "b"],), "missing"),
        ("indicators", (["a", "b"], "c"), "no level 'c'"),
        ("indicators", (["a", "a"],), "has 1"),
        ("contrast", ([1, 2], 0, 2), "from 0 to 1"),
        ("contrast", ([1, 2], 1, 1), "different"),
        ("joint", ([0, 1], [0, 0, 1]), "needs 2 entries"),
        ("extra_ss", (1, 2), "restricted model's SSE first"),
    ],
)
def test_bad_input_is_refused_with_its_cause(name, arguments, cause):
    with pytest.raises(bh.BetahatError, match=cause):
        getattr(bh.hypotheses, name)(*arguments)


NAMES = ["x", "x:g[T.a, b]", "I(x ** 2)", "0", "cost ($)", "b0"]


@pytest.mark.parametrize(
    ("text", "A", "a"),
    [
        ("x=-1e-3", [[1, 0, 0, 0, 0, 0]], [-0.001]),
        ("x:g[T.a, b] = x, b0", [[-1, 1, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1]], [0, 0]),
        ("I(x**2) == `0` = 0", [[0, 0, 1, -1, 0, 0], [0, 0, 0, 1, 0, 0]], [0, 0]),
        ("(cost ($) + x) / 2 - 1 = 3 * b0", [[0.5, 0, 0, 0, 0.5, -3]], [1]),
    ],
)
def test_equations_may_use_any_name(text, A, a):
    assert [each.tolist() for each in read_equations(text, NAMES)] == [A, a]


@pytest.mark.parametrize("text", ["", "x =", "x,", "x * b0", "x / 0", "2 x", "x > 0", "x1", "(x"])
def test_what_is_not_a_linear_equation_is_refused(text):
    with pytest.raises(bh.BetahatError):
        read_equations(text, NAMES)


def test_power_agrees_with_r():
    # power.anova.test(3, 10, var(c(0, 0, 1)), 1)
    assert bh.hypotheses.f_power(20 / 3, q=2, df_error=27) == pytest.approx(0.581006508, rel=1e-6)


@pytest.mark.parametrize("alpha", [0.001, 0.05, 0.5])
def test_a_true_hypothesis_is_rejected_at_the_size_of_the_test(alpha):
    assert bh.hypotheses.f_power(0, q=3, df_error=5, alpha=alpha) == pytest.approx(alpha)


def test_a_negative_noncentrality_is_refused():
    with pytest.raises(bh.BetahatError, match="noncentrality"):
        bh.hypotheses.f_power(-1, q=2, df_error=27)
