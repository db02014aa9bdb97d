import mpmath
import numpy as np
import pytest
from pytest import approx

import betahat as bh

CASES = {
    "cars": ("dist ~ speed", "cars", None),
    "mammals": ("brain ~ log(body)", "mammals", None),
    "factor": ("income ~ education + type", "prestige", None),
    "weighted": ("dist ~ speed", "cars", "speed"),
    "no_intercept": ("dist ~ 0 + speed", "cars", None),
}


@pytest.mark.parametrize("case", CASES)
def test_the_power_and_its_interval_agree_with_r(case, from_r):
    formula, name, weights = CASES[case]
    result = bh.boxcox(formula, bh.datasets.load(name), weights=weights)
    assert result.lam == approx(from_r("transforms")[case]["lam"], abs=1e-6)
    assert result.conf_int(level=0.9) == approx(from_r("transforms")[case]["interval"], abs=1e-6)


@pytest.mark.parametrize("formula", ["y ~ x + g", "y ~ 0 + g + x"])
@pytest.mark.parametrize("unit", [1e-55, 1e55])
def test_units_and_timestamps_leave_the_power_alone(d, formula, unit):
    plain = bh.boxcox("y ~ x + g", d)
    x = d.x if "0 +" in formula else 1.7e12 + 1000 * d.x
    wild = bh.boxcox(formula, d.assign(x=x, y=d.y * unit))
    assert (wild.lam, *wild.conf_int()) == approx((plain.lam, *plain.conf_int()), abs=1e-6)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(("unit", "offset"), [(1e50, 0), (1e-50, 0), (1, 1e12)])
def test_the_profile_agrees_with_exact_arithmetic(d, unit, offset, intercept):
    y, powers = d.y * unit + offset, [-9, -0.3, 1e-14, 1, 9]
    expected = []
    with mpmath.workdps(600):
        X = mpmath.matrix([[1] * intercept + [x] for x in d.x])
        for lam in map(mpmath.mpf, powers):
            z = mpmath.matrix([(mpmath.mpf(value) ** lam - 1) / lam for value in y])
            sse = mpmath.norm(z - X * mpmath.lu_solve(X.T * X, X.T * z)) ** 2
            expected.append(float(-3 * mpmath.log(sse / 6) + (lam - 1) * sum(map(mpmath.log, y))))
    profile = bh.boxcox(d.x, y, intercept=intercept).profile(powers)
    assert profile.log_likelihood.tolist() == approx(expected, rel=1e-10)


@pytest.mark.parametrize("power", [-40, 7])
def test_a_power_outside_the_usual_range_is_found_and_remarked_on(power):
    x = np.linspace(1, 9, 80)
    result = bh.boxcox(x, (x + np.random.default_rng(0).normal(0, 0.03, 80)) ** (1 / power))
    assert result.lam == approx(power, rel=0.02)
    assert "outside the usual range" in repr(result)


def test_a_response_that_barely_varies_cannot_choose_a_power(d):
    result = bh.boxcox("y ~ x", d.assign(y=d.y + 1e6))
    lower, upper = result.conf_int()
    assert lower < -1000 and upper > 1000
    assert "cannot choose" in repr(result)


@pytest.mark.parametrize("power", [1, 0.5, -1])
def test_a_power_that_fits_exactly_is_found(d, power):
    result = bh.boxcox(d.x, (1.0 + d.x) ** (1 / power))
    assert (result.lam, *result.conf_int()) == approx([power] * 3, abs=1e-6)


def test_intervals_cover_the_true_power():
    rng, x = np.random.default_rng(0), np.linspace(0, 3, 60)
    ends = np.array([bh.boxcox(x, np.exp(rng.normal(x, 0.4))).conf_int(0.8) for _ in range(200)])
    assert np.mean((ends[:, 0] < 0) & (ends[:, 1] > 0)) == approx(0.8, abs=0.08)


@pytest.mark.parametrize(
    ("formula", "y", "cause"),
    [
        ("y ~ x", [2, 0, 7, 6, 11, 10], "'y' is 0 or negative in row '1'"),
        ("y ~ 0 + x", [4] * 6, "constant"),
        ("y ~ x + I(2 * x)", [2, 3, 7, 6, 11, 10], "redundant"),
        ("y ~ g", [2, 2, 5, 2, 5, 5], "no maximum"),
        ("y ~ g", [1, 2, 9, 1.5, 9, 9], "no maximum"),
    ],
)
def test_data_with_no_best_power_names_the_cause(d, formula, y, cause):
    with pytest.raises(bh.BetahatError, match=cause):
        bh.boxcox(formula, d.assign(y=y))


@pytest.mark.parametrize("apart", [1, 1e-5])
@pytest.mark.parametrize("noise", [0.5, 1e-2, 1e-4, 1e-7])
def test_the_peak_and_the_ends_agree_with_exact_arithmetic_however_close_the_fit(noise, apart):
    x, gap, error = np.random.default_rng(0).normal(size=(3, 12))
    columns, y = np.c_[np.ones(12), x, x + apart * gap], (6 + x + noise * error) ** 2.5
    result = bh.boxcox(columns[:, 1:], y)
    with mpmath.workdps(60):
        X, logs = mpmath.matrix(columns), [mpmath.log(value) for value in y]
        leaves = mpmath.eye(12) - X * (X.T * X) ** -1 * X.T

        def scaled_sse(lam):
            z = mpmath.matrix([mpmath.exp(lam * (each - sum(logs) / 12)) / lam for each in logs])
            return mpmath.norm(leaves * z) ** 2

        best = mpmath.findroot(lambda lam: mpmath.diff(scaled_sse, lam), (0.4, 0.41))
        falls = [12 * mpmath.log(scaled_sse(end) / scaled_sse(best)) for end in result.conf_int()]
    assert result.lam == approx(float(best), abs=1e-7 * noise**0.5)
    assert list(map(float, falls)) == approx([3.841458820694124] * 2, rel=1e-5)
