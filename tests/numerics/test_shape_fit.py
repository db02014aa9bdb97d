import numpy as np
import pytest
from pytest import approx

from betahat.numerics.shape_fit import fit_shape

T = np.arange(10.0)


def exponential(rate):
    return np.exp(rate * T), T[None]


@pytest.mark.parametrize(("upper", "expected"), [(1, 0.3), (0.2, 0.2)])
def test_the_search_stops_at_the_minimum_or_at_its_bound(upper, expected):
    fit = fit_shape(exponential, 7 * np.exp(0.3 * T), np.array([-0.5]), np.array([[-1], [upper]]))
    assert fit.point == approx([expected])
    assert fit.converged
    assert fit.inside == (expected < upper)
