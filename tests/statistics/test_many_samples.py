import numpy as np
import pytest
import statsmodels.api as sm

from betahat.statistics import many_samples


def test_each_column_gets_the_fit_that_it_would_get_alone():
    rng = np.random.default_rng(0)
    X, Y = sm.add_constant(rng.normal(3, 1, (9, 2))), rng.standard_normal((9, 4))
    fits = [sm.OLS(y, X).fit() for y in Y.T]
    expected = np.column_stack([fit.params for fit in fits])
    assert many_samples.coefficients(X, Y) == pytest.approx(expected)
    assert many_samples.error_variances(X, Y) == pytest.approx([fit.scale for fit in fits])
