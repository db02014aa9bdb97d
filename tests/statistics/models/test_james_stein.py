import numpy as np
import pandas as pd
import pytest
from pytest import approx

import betahat as bh


@pytest.mark.parametrize("offset", [0, 1.7e12])
def test_labels_are_kept_and_missing_estimates_left_out(offset):
    fit = bh.james_stein(pd.Series([6, 1, None, 2, 3, 4, 5], list("gfedcba")) + offset, 2)
    assert fit.shrinkage == approx(1 - 6 / 17.5)
    assert fit.estimates.index.tolist() == list("gfdcba")
    assert fit.estimates["g"] - offset == approx(3.5 + 2.5 * 23 / 35, abs=1e-3)
    assert "1 left out" in repr(fit)


@pytest.mark.parametrize("estimates", [[1, 2, 3, 4, 5, 6], [3.5] * 6])
def test_shrinkage_stops_at_the_mean(estimates):
    fit = bh.james_stein(estimates, 10)
    assert (fit.shrinkage, fit.estimates.tolist()) == (0, [3.5] * 6)


def test_the_batting_averages_match_efron_and_morris():
    players = bh.datasets.load("batting")
    fit = bh.james_stein(bh.shrinkage.arcsine(players.hits / 45, 45), 1)
    averages = bh.shrinkage.from_arcsine(fit.estimates, 45)
    assert fit.shrinkage == approx(0.209, abs=1e-3)
    assert averages[[0, -1]] == approx([0.290, 0.239], abs=1e-3)


def test_the_total_risk_falls():
    draws = np.random.default_rng(0).normal(size=(1500, 10))
    risk = np.mean([np.sum(bh.shrinkage.shrink(z, 1) ** 2) for z in draws])
    assert risk == approx(2.27, abs=0.25)


@pytest.mark.parametrize(
    ("estimates", "variance", "cause"),
    [
        ([1, 2, 3], 1, "at least 4"),
        (range(5), -1, "above 0"),
        (range(4), [1, 2, 3, 4], "one number"),
    ],
)
def test_bad_input_is_refused(estimates, variance, cause):
    with pytest.raises(bh.BetahatError, match=cause):
        bh.james_stein(estimates, variance)


def test_each_column_is_shrunk_alone():
    shrunken = bh.shrinkage.shrink_columns([[0, 1], [2, 1], [4, 3], [6, 3]], 10)
    assert shrunken.T.tolist() == [[1.5, 2.5, 3.5, 4.5], [2, 2, 2, 2]]


def test_a_fixed_share_trades_variance_for_bias():
    risks = bh.shrinkage.fixed_share_risk([0, 2, 4, 6], 4, [0, 0.5, 1])
    assert risks == pytest.approx([24, 12, 16])


def test_relative_risk_rises_with_the_spread_and_stays_below_one():
    risks = bh.shrinkage.relative_risk(10, [0, 1, 30, 1e4])
    assert np.all(np.diff([*risks, 1]) > 0)
    # Far apart, the positive part never acts and E[1/S] is about 1/spread.
    assert 10 * (1 - risks[-1]) == pytest.approx(7**2 / 1e4, rel=1e-3)


@pytest.mark.parametrize(("count", "spread"), [(3, 1), (10, -1), (10, 1e9)])
def test_relative_risk_refuses_what_it_cannot_compute(count, spread):
    with pytest.raises(bh.BetahatError, match="must"):
        bh.shrinkage.relative_risk(count, spread)
