"""Every formula that takes a bare X refuses the same faults in the same words."""

import numpy as np
import pytest

import betahat as bh

X, Y = np.array([[1, 1], [1, 2], [1, 4], [1, 3.0]]), [2, 3, 7, 6]
FORMULAS = {
    "coefficients": lambda X: bh.mlr.coefficients(X, Y),
    "hat_matrix": bh.mlr.hat_matrix,
    "leverage": bh.diagnostics.leverage,
    "best_lambda": lambda X: bh.transforms.best_lambda(X, Y),
    "irls_step": lambda X: bh.robustness.irls_step(X, Y, np.zeros(X.shape[1])),
    "two_stage": lambda X: bh.causal.two_stage_coefficients(X, Y, X),
    "clustered": lambda X: bh.causal.clustered_covariance(X, Y, list("aabb")),
    "propensity": lambda X: bh.causal.propensity_scores(X, [0, 1, 0, 1]),
}
every_formula = pytest.mark.parametrize("formula", FORMULAS.values(), ids=FORMULAS)


@every_formula
def test_a_redundant_column_is_named_by_its_position(formula):
    with pytest.raises(bh.BetahatError, match=r"Column 2 of .* is redundant"):
        formula(np.column_stack([X, 2 * X[:, 1]]))


@every_formula
def test_a_column_too_large_to_square_is_refused(formula):
    with pytest.raises(bh.BetahatError, match=r"'X\[:, 1\]' are of size 4e\+200"):
        formula(X * [1, 1e200])


@pytest.mark.parametrize("value", [0, 1, 3])
def test_a_constant_column_is_refused_with_the_value_that_it_holds(value):
    X = np.column_stack([np.ones(5), np.arange(5), np.full(5, value)])
    with pytest.raises(bh.BetahatError, match=f"Column 2 .* it is {value} in every row"):
        bh.mlr.coefficients(X, np.arange(5) ** 2)
