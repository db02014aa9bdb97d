from itertools import combinations

import numpy as np
import pytest
from pytest import approx

import betahat as bh


@pytest.mark.parametrize("seed", range(12))
def test_counting_in_blocks_of_rows_loses_no_winner(monkeypatch, seed):
    monkeypatch.setattr("betahat.numerics.least_median._NUMBERS_IN_CACHE", 64)
    rng = np.random.default_rng(seed)
    n = 20 + seed
    x, y = rng.permutation(n), rng.standard_t(2, n).round(seed % 3)
    sizes = [
        np.abs(y - y[i] - (x - x[i]) * (y[j] - y[i]) / (x[j] - x[i]))
        for i, j in combinations(range(n), 2)
    ]
    best = min((np.sort(each)[(n - 1) // 2].round(9), each.sum()) for each in sizes)
    fit = bh.lms(x, y)
    assert (fit.objective**0.5, fit.residuals.abs().sum()) == approx(best, abs=1e-8)
