from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose

from betahat.numerics import subsets
from betahat.numerics.branches import Swept, Triangles


def sse(rows, columns):
    return np.linalg.qr(rows[:, [*columns, -1]], mode="r")[-1, -1] ** 2


def drawn(seed, p):
    """Equal or random effects, on columns from independent to all but redundant."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rng.choice([p + 3, 60]), p))
    X += [0, 1, 1e5][seed % 3] * rng.normal(size=(len(X), 1))
    effects = rng.normal(size=p) if seed % 2 else np.ones(p)
    y = X @ effects + rng.choice([1e-3, 1, 10]) * rng.normal(size=len(X))
    return np.column_stack([X * 10 ** rng.uniform(-8, 8, p), y])


@pytest.mark.parametrize("seed", range(24))
def test_cuts_and_tips_lose_no_winner(monkeypatch, seed):
    for name, value in [("_NUMBERS_PER_BATCH", 200), ("_TERMS_IN_A_TIP", 3), ("_FEW_SUBSETS", 0)]:
        monkeypatch.setattr(subsets, name, value)
    widths = [1, 3, 1, 2, 1, 1, 1, 1, 1 + (seed % 5 == 0)] if seed % 4 > 1 else [1] * 9
    needs = [[], [], [], [0, 1], [], [], [], [2], []] if seed >= 12 else [[]] * 9
    rows, own = drawn(seed, sum(widths)), np.split(np.arange(sum(widths)), np.cumsum(widths))
    lowest, winners = subsets.lowest_sse(rows, widths, needs)
    for size in range(10):
        expected = {
            each: sse(rows, [column for term in each for column in own[term]])
            for each in combinations(range(9), size)
            if all(set(needs[term]) <= set(each) for term in each)
        }
        assert tuple(winners[size]) == min(expected, key=expected.get)
        assert_allclose(lowest[size], min(expected.values()), rtol=1e-5 if seed % 3 == 2 else 1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_no_set_costs_less_than_its_columns_least_costs(seed):
    rows = drawn(seed, 6)
    fit = Triangles(np.linalg.qr(rows, mode="r")[..., None]).quickest()
    assert isinstance(fit, Triangles if seed % 3 == 2 else Swept)
    costs = fit.least_costs()[:, 0]
    for kept in (list(each) for size in range(6) for each in combinations(range(6), size)):
        assert fit.sse[0] + np.delete(costs, kept).sum() <= sse(rows, kept) * (1 + 1e-6)
