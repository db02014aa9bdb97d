"""The numbers that chapter 03's explorers show, against hand calculation and R."""

import betahat as bh


def test_the_baselines_size_changes_only_the_naive_standard_error(at):
    for size, naive in [(1, "1.48"), (20, "0.55")]:  # √(2/10 + 2/size)
        numbers = at(bh.explore.shared_baseline, baseline=size).numbers
        assert numbers["SE with the covariance"] == "0.45"
        assert numbers["SE without it"] == naive


def test_moving_the_zero_changes_the_main_effect_but_not_the_fit(at):
    raw, centred = at(bh.explore.moving_zero).numbers, at(bh.explore.moving_zero, zero=205).numbers
    assert (raw["Gentoo coefficient b₁"], centred["Gentoo coefficient b₁"]) == ("-4,166 g", "237 g")
    assert raw["SSE"] == centred["SSE"]


def test_the_restricted_sse_is_the_sse_plus_the_extra(at):
    # y = (0.5, 4, 3.5): slope 1.5, Sxx = 2, and residuals (−2, 4, −2)/3.
    numbers = at(bh.explore.restricted_projection, trial=1.5).numbers
    assert numbers["Trial SSE"] == numbers["SSE"] == "2.67"
    assert (numbers["Extra sum of squares"], numbers["Restricted SSE"]) == ("4.50", "7.17")


def test_points_on_a_line_have_no_f(at):
    assert "undefined" in at(bh.explore.restricted_projection, middle=2).numbers["F on 1 and 1 df"]


def test_the_chance_of_rejecting_is_the_size_without_a_gap_and_the_power_with_one(at):
    assert at(bh.explore.size_and_power, gap=0, alpha=0.1).numbers["Chance of rejecting"] == "10.0%"
    # R: power.anova.test(3, 10, var(c(0, 0, 1)), 1)
    assert at(bh.explore.size_and_power).numbers["Chance of rejecting"] == "58.1%"
