from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose

import betahat as bh
from betahat.numerics import subsets as branch_and_bound


@pytest.mark.parametrize("offset", [0, 1.7e12])
def test_the_table_agrees_with_leaps(from_r, offset):
    r, states = from_r("selection")["subsets"], bh.datasets.load("uscrime")
    table = bh.best_subsets("crime ~ .", states.assign(gdp=states.gdp + offset)).table
    assert table.index.tolist() == list(range(1, 16))
    assert table["terms"].tolist() == r["terms"]
    for column in ("sse", "r2_adj", "cp"):
        assert_allclose(table[column], r[column], rtol=1e-10)


@pytest.mark.parametrize("seed", range(6))
def test_pruning_and_small_batches_lose_no_winner(monkeypatch, seed):
    monkeypatch.setattr(branch_and_bound, "_NUMBERS_PER_BATCH", 40)
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(12, 8)) @ rng.normal(size=(8, 8))
    y = X @ rng.normal(size=8) * (seed % 2) + rng.normal(size=12)
    lowest = [
        min(np.linalg.lstsq(X[:, each], y)[1][0] for each in combinations(range(8), size))
        for size in range(1, 9)
    ]
    assert_allclose(bh.best_subsets(X, y, intercept=False).table["sse"], lowest)


def test_factors_move_whole_and_interactions_keep_their_parts():
    jobs = bh.datasets.load("prestige")
    terms = ["income", "women", "type", "income:type", "women:type"]
    subsets = bh.best_subsets("prestige ~ " + " + ".join(terms), jobs)
    for size, row in subsets.table.iterrows():
        fits = [
            bh.ols("prestige ~ " + " + ".join(each), jobs.dropna())
            for each in combinations(terms, size)
            if all(set(term.split(":")) <= set(each) for term in each)
        ]
        best = min(fits, key=lambda fit: fit.sse)
        assert row["terms"] == [term.name for term in best.design.terms]
        assert_allclose([row["sse"], subsets.k[size]], [best.sse, len(best.coef)])
    assert subsets.table["cp"].iloc[-1] == pytest.approx(9)


def test_the_smallest_exact_fit_wins_and_cp_is_undefined(d):
    subsets = bh.best_subsets("y ~ x + z + g", d.assign(y=0.1 * d.z + 0.7))
    assert subsets.table["sse"].tolist() == [0, 0, 0]
    assert subsets.table["cp"].isna().all()
    assert subsets.best("cp").coef.index.tolist() == ["Intercept", "z"]


def test_a_criterion_may_prefer_no_terms():
    subsets = bh.best_subsets([1, 2, 3, 4], [1, 3, 3, 1])
    assert subsets.best("bic").coef.tolist() == [2]
    assert "0 by BIC" in repr(subsets)


@pytest.mark.parametrize(
    ("shape", "message"), [((99, 31), "limit is 30"), ((5, 4), "Too few rows")]
)
def test_a_search_that_cannot_be_done_is_refused(shape, message):
    X = np.random.default_rng(0).normal(size=shape)
    with pytest.raises(bh.BetahatError, match=message):
        bh.best_subsets(X, np.arange(len(X)))


@pytest.mark.parametrize(
    ("formula", "message"),
    [("y ~ x + z + I(x + z)", "redundant"), ("y ~ 0 + g + h", "depends on which")],
)
def test_terms_that_overlap_are_named(d, formula, message):
    with pytest.raises(bh.BetahatError, match=message):
        bh.best_subsets(formula, d.assign(h=list("uvuvuv")))


def test_a_search_that_runs_out_of_work_says_so(monkeypatch):
    monkeypatch.setattr(branch_and_bound, "_MOST_NUMBERS", 100)
    with pytest.raises(bh.BetahatError, match="limit of work"):
        bh.best_subsets("crime ~ .", bh.datasets.load("uscrime"))
