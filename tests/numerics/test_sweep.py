import numpy as np
import pytest
from numpy.testing import assert_allclose

from betahat.numerics.sweep import Sweep


@pytest.mark.parametrize("seed", range(30))
def test_single_columns_score_as_blocks_do(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rng.choice([7, 40]), 10))
    X[:, 7], X[:, 8] = 3, X[:, 0] - X[:, 1]
    X[:, 9] = X[:, 2] + 10 ** rng.uniform(-14, -3) * X[:, 9]
    y = X[:, 1] + seed % 2 * X[:, 5] + [0, 1e-9, 1][seed % 3] * rng.normal(size=len(X))
    X = X * 10 ** rng.uniform(-6, 6, 10) + 1e4 * (seed % 5 == 0)
    fit = Sweep.start(X, y, intercept=True).add([3, 0, 1, 2]).switch([3])
    inside, outside = np.arange(3), np.arange(3, 10)
    assert np.isnan(fit.sse_with_each(outside)[4:6]).all()
    assert_allclose(fit.sse_with_each(outside), fit.sse_with(outside[:, None].tolist()), 1e-12)
    # Rounding in y sets the error of a residual's length, however short that is.
    lengths = np.sqrt([fit.sse_without_each(inside), fit.sse_without(inside[:, None].tolist())])
    assert_allclose(*lengths, rtol=1e-12, atol=1e-15 * np.linalg.norm(y))


@pytest.mark.parametrize("noise", [1, 1e-3, 0])
def test_distinct_columns_score_as_refits_do(noise):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(30, 4))
    y = X[:, 0] + X[:, 1] + noise * rng.normal(size=30)
    fit = Sweep.start(X, y, intercept=False).add([0])
    assert fit.distinct == (noise > 0)
    expected = [np.linalg.lstsq(X[:, [0, j]], y)[1][0] for j in (1, 2, 3)]
    assert_allclose(fit.sse_with_each(np.arange(1, 4)), expected, rtol=1e-9, atol=1e-28)


def test_adding_leaves_the_first_fit_as_it_was():
    data = np.random.default_rng(0).normal(size=(9, 4))
    empty = Sweep.start(data[:, :3], data[:, 3], intercept=False)
    for columns in ([0, 1], [2], [1, 2]):
        expected = np.linalg.lstsq(data[:, columns], data[:, 3])[1]
        assert_allclose(empty.add(columns).sse, expected[0])
