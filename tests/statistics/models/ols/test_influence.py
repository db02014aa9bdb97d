import mpmath
import numpy as np
import pandas as pd
import pytest
from pytest import approx

import betahat as bh
from betahat.statistics.models.ols.influence import influence, leverage, vif

load = bh.datasets.load


@pytest.fixture(scope="module")
def fits():
    jobs = load("prestige")
    weights = np.where((jobs.index + 1) % 9 == 0, 0, jobs.women + 1)
    longley = load("longley")
    return {
        "factor": bh.ols("prestige ~ income + type", jobs),
        "weighted": bh.ols("prestige ~ income + education", jobs, weights=weights),
        "no_intercept": bh.ols("volume ~ 0 + girth + height", load("trees")),
        "longley": bh.ols(longley.drop(columns="employed"), longley.employed),
    }


@pytest.mark.parametrize("case", ["factor", "weighted", "no_intercept", "longley"])
def test_influence_agrees_with_r_and_keeps_labels(case, fits, from_r):
    expected = pd.DataFrame(from_r("diagnostics")["influence"][case], fits[case].residuals.index)
    pd.testing.assert_frame_equal(influence(fits[case]), expected, rtol=1e-8, atol=0)


@pytest.mark.parametrize("case", ["factor", "weighted", "longley"])
def test_vif_agrees_with_car(case, fits, from_r):
    assert vif(fits[case]).tolist() == approx(from_r("diagnostics")["vif"][case], rel=1e-8)
    assert list(vif(fits[case]).index) == list(fits[case].coef.index[1:])


def test_vif_regresses_on_an_intercept_even_if_the_model_has_none(d):
    assert vif(bh.ols("y ~ 0 + x + z", d)).tolist() == approx([1 / (1 - d.x.corr(d.z) ** 2)] * 2)
    cells = vif(bh.ols("y ~ 0 + g + x", d))
    assert cells.tolist() == approx([np.inf, np.inf, vif(bh.ols("y ~ g + x", d))["x"]])


def test_vif_of_one_predictor_is_one_and_of_none_is_empty(d):
    assert vif(bh.ols("y ~ x", d)).tolist() == approx([1])
    assert vif(bh.ols("y ~ 1", d)).empty


def test_a_row_of_leverage_one_leaves_the_others_as_usual(d):
    table = influence(bh.ols("y ~ x + g", d.assign(g=list("aaaaab"))))
    assert table.leverage.tolist() == approx([0.6, 0.3, 0.2, 0.3, 0.6, 1])
    assert table.cooks_d[:5].tolist() == approx(
        [0.089552, 0.044776, 0.067164, 0.329881, 0.559701], abs=1e-6
    )


@pytest.mark.parametrize("closeness", [1, 0.04, 1e-4, 1e-9])
@pytest.mark.parametrize("seed", range(4))
def test_leverage_one_is_exact_however_ill_conditioned_the_design(seed, closeness):
    rng = np.random.default_rng(seed)
    x, z, y = rng.normal(size=(3, 40))
    X = np.column_stack([x, x + closeness * z, 1e5 * (np.arange(40) == 7)])
    table = influence(bh.ols(X, y, weights=rng.uniform(0.1, 9, 40)))
    assert table.leverage[7] == 1
    assert table.isna().sum(axis=1).tolist() == [0] * 7 + [4] + [0] * 32


@pytest.mark.parametrize(("x_last", "y_last"), [(1e7, 3), (11, 1e11), (1e6, -1e9), (100, 0)])
def test_a_wild_row_keeps_its_digits(x_last, y_last):
    x, y = [*range(1, 11), x_last], [*(i + (-1) ** i / 2 for i in range(1, 11)), y_last]
    with mpmath.workdps(60):
        X = mpmath.matrix([[1, value] for value in x])
        hat = X * (X.T * X) ** -1 * X.T
        r, h = mpmath.matrix(y) - hat * mpmath.matrix(y), hat[10, 10]
        e = r[10] / mpmath.sqrt(mpmath.norm(r) ** 2 / 9 * (1 - h))
        t = e * mpmath.sqrt(8 / (9 - e**2))
        expected = [h, e, t, e**2 / 2 * h / (1 - h), t * mpmath.sqrt(h / (1 - h))]
    assert influence(bh.ols(x, y)).iloc[-1].tolist() == approx(list(map(float, expected)), rel=1e-8)


def test_the_only_row_off_a_line_is_infinitely_studentized():
    assert influence(bh.ols(range(1, 8), [3, 5, 7, 40, 11, 13, 15])).studentized[3] == np.inf


def test_undefined_measures_are_nan(d):
    assert influence(bh.ols("y ~ x", d.assign(y=0.1 * d.x))).iloc[:, 1:].isna().all(axis=None)
    one_df = influence(bh.ols("y ~ x", d[:3]))
    assert one_df.standardized.abs().tolist() == approx([1, 1, 1])
    assert one_df[["studentized", "dffits"]].isna().all(axis=None)


def test_timestamps_and_units_change_nothing(d):
    plain = bh.ols("y ~ x + z", d)
    wild = bh.ols("y ~ x + z", d.assign(x=1.7e12 + 1000 * d.x, z=d.z * 1e-30, y=d.y * 1e40))
    assert influence(wild).to_numpy() == approx(influence(plain).to_numpy(), rel=1e-9)
    assert vif(wild).tolist() == approx(vif(plain).tolist(), rel=1e-9)
    assert leverage(wild).sum() == approx(3)
