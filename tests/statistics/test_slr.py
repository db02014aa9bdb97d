import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import optimize, stats

import betahat as bh

slr = bh.slr


@pytest.fixture(params=range(4))
def sample(request):
    rng = np.random.default_rng(request.param)
    x = rng.normal(3, 2, size=4 + 7 * request.param)
    y = 1 - rng.normal() * x + rng.normal(size=len(x))
    return x, y, sm.OLS(y, sm.add_constant(x)).fit()


def test_the_line_and_its_sums_of_squares_agree_with_statsmodels(sample):
    x, y, peer = sample
    sums = (len(x) - 1) * np.cov(x, y)
    assert [slr.sxx(x), slr.sxy(x, y), slr.syy(y)] == approx(sums[np.triu_indices(2)])
    assert slr.correlation(x, y) == approx(np.corrcoef(x, y)[0, 1])
    assert [slr.intercept(x, y), slr.slope(x, y)] == approx(peer.params)
    assert slr.fitted(x, y) == approx(peer.fittedvalues)
    assert slr.residuals(x, y) == approx(peer.resid)
    assert slr.sample_variance(y) == approx(y.var(ddof=1))
    assert (slr.error_variance(x, y), slr.r2(x, y)) == approx((peer.scale, peer.rsquared))
    assert slr.anova(x, y).ss.tolist() == approx([peer.ess, peer.ssr, peer.centered_tss])
    test = slr.f_test(x, y)
    assert (test.statistic, test.p_value, *test.df) == approx(
        (peer.fvalue, peer.f_pvalue, 1, len(x) - 2)
    )


def test_inference_agrees_with_statsmodels_and_scipy(sample):
    x, y, peer = sample
    covariance = [
        slr.intercept_variance(x, 2),
        slr.coefficient_covariance(x, 2),
        slr.slope_variance(x, 2),
    ]
    assert covariance == approx(2 * peer.normalized_cov_params[np.triu_indices(2)])
    assert [slr.intercept_se(x, y), slr.slope_se(x, y)] == approx(peer.bse)
    intervals = [slr.intercept_interval(x, y, 0.9), slr.slope_interval(x, y, 0.9)]
    assert np.array(intervals) == approx(peer.conf_int(0.1))
    assert slr.intercept_test(x, y, null=1).p_value == approx(peer.t_test("const = 1").pvalue)
    for side in ("two-sided", "less", "greater"):
        expected = stats.linregress(x, y - 0.5 * x, alternative=side).pvalue
        assert slr.slope_test(x, y, null=0.5, alternative=side).p_value == approx(expected)


def test_intervals_at_new_points_agree_with_statsmodels(sample):
    x, y, peer = sample
    new = np.array([-4.0, 3, 9])
    bands = peer.get_prediction(sm.add_constant(new))
    assert slr.mean_response(x, y, new) == approx(bands.predicted_mean)
    assert slr.mean_se(x, y, new) == approx(bands.se_mean)
    assert slr.prediction_se(x, y, new) == approx(bands.se_obs)
    assert np.transpose(slr.mean_interval(x, y, new, 0.8)) == approx(bands.conf_int(alpha=0.2))
    assert np.transpose(slr.prediction_interval(x, y, new, 0.8)) == approx(
        bands.conf_int(True, 0.2)
    )


def test_the_score_is_the_gradient_and_vanishes_at_least_squares(sample):
    x, y, peer = sample
    assert slr.likelihood(x, y, 1, -0.3, 4) == approx(
        stats.norm.pdf(y, 1 - 0.3 * x, 2).prod(), rel=1e-10, abs=0
    )
    slopes = optimize.approx_fprime([1, -0.3, 4], lambda at: slr.log_likelihood(x, y, *at))
    assert slr.score(x, y, 1, -0.3, 4) == approx(slopes, rel=1e-4)
    assert slr.score(x, y, *peer.params, slr.mle_variance(x, y)) == approx(0, abs=1e-8)


def test_a_large_offset_costs_no_digits():
    x, y = np.array([1.0, 2, 4, 7, 8, 13]), np.array([2.0, 3, 7, 6, 11, 10])
    assert slr.sxx(1e9 + np.arange(1, 11)) == 82.5
    assert slr.residuals(x + 1e14, y) == approx(slr.residuals(x, y), rel=1e-13)
    assert slr.mean_interval(x + 1e14, y, 3 + 1e14) == approx(slr.mean_interval(x, y, 3), rel=1e-13)


def test_critical_values_agree_with_scipy_far_into_the_tail():
    for tail in (0.3, 0.025, 1e-12):
        assert bh.inference.t_critical(tail, 7) == approx(stats.t.isf(tail, 7))
        assert stats.f.sf(bh.inference.f_critical(tail, 3, 28), 3, 28) == approx(
            tail, rel=1e-10, abs=0
        )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2, 3], [1, 2]), "'x' has 3 values, but 'y' has 2"),
        (([1, 2], [1, 3]), "Too few rows"),
        (([], []), "'x' is empty"),
        (([2, 2, 2], [1, 2, 3]), "'x' is constant"),
        (([1, 2, "?"], [1, 2, 3]), r"'x' holds text, such as '\?'"),
        (([1, 2, 3], [1, np.inf, 3]), "'y' holds an infinite"),
        (([1, 2, 3], [1, None, 3]), "'y' holds a missing"),
        ((np.eye(3), [1, 2, 3]), "'x' must be a flat"),
        ((pd.Series([1, 2, 4]), pd.Series([1, 2, 3])[::-1]), "indexes"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, message):
    with pytest.raises(bh.BetahatError, match=message):
        slr.slope_se(*arguments)


def test_on_an_exact_line_no_t_is_a_ratio_of_rounding_errors():
    x = np.array([0.1, 0.2, 0.7, 0.4])
    assert np.isnan(bh.slr.intercept_test(x, 0.3 * x).statistic)
    assert np.isnan(bh.slr.slope_test(x, 0.1 * x + 0.3, null=0.1).p_value)
    assert bh.slr.slope_test(x, 0.3 * x, null=1).statistic == -np.inf
    assert bh.slr.intercept_test(x, 0.1 * x + 0.3).p_value == 0
