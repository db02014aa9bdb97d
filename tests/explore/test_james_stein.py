"""The numbers beside chapter 13's pictures, against hand calculations and simulation."""

import numpy as np
import pytest

from betahat import datasets, explore


def test_keeping_nothing_forecasts_the_grand_mean(at):
    players = datasets.load("batting")
    expected = ((players["later"] - players["early"].mean()) ** 2).sum()
    total = float(at(explore.batting_shrinkage, share=0).numbers["Total squared error"])
    assert total == pytest.approx(expected, abs=5e-5)


def test_the_least_risk_at_a_spread_of_two(at):
    expected = 1 + 0.8**2 * 17 + 0.2**2 * 68
    assert float(at(explore.shrinkage_trade, spread=2).numbers["Its risk"]) == pytest.approx(
        expected
    )


@pytest.mark.parametrize(("count", "spread"), [(4, 0), (10, 1), (40, 4)])
def test_the_exact_risk_agrees_with_simulation(at, count, spread):
    truths = spread * np.arange(count) / np.arange(count).std(ddof=1)
    z = np.random.default_rng(0).normal(truths, size=(50_000, count))
    mean = z.mean(axis=1, keepdims=True)
    kept = (1 - (count - 3) / (count * z.var(axis=1, keepdims=True))).clip(0)
    losses = ((mean + kept * (z - mean) - truths) ** 2).sum(axis=1)
    risk = float(at(explore.stein_risk, count=count, spread=spread).numbers["James–Stein risk"])
    assert risk == pytest.approx(losses.mean(), abs=4 * losses.std() / np.sqrt(len(losses)))


def test_the_odd_one_loses_while_the_total_gains(at):
    assert float(at(explore.odd_one_out, distance=4).numbers["The odd one"]) == pytest.approx(
        2.5, abs=0.2
    )
    total = float(at(explore.odd_one_out, distance=4).numbers["Total, against 10 raw"])
    assert total == pytest.approx(7.5, abs=0.3)
