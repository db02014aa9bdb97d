import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

import betahat as bh


def simulated(seed, n=40):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.normal(size=(n, 3)) * [1, 100, 0.01] + [0, 500, 1], columns=list("abc"))
    data = data.assign(g=rng.permutation(np.resize(list("pqr"), n)), w=rng.uniform(0.2, 3, n))
    return data.assign(y=data.a - data.b / 50 + (data.g == "q") + rng.normal(size=n))


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    "formula", ["y ~ a", "y ~ a + b + c", "y ~ g * a + np.log(b)", "y ~ 0 + a + b"]
)
def test_inference_agrees_with_statsmodels(formula, weighted):
    data, new = simulated(0), simulated(1, 6)
    fit = bh.ols(formula, data, weights="w" if weighted else None)
    peer = smf.wls(formula, data, weights=data.w if weighted else 1.0).fit()
    names = fit.coef.index
    table = np.column_stack([peer.params, peer.bse, peer.tvalues, peer.pvalues, peer.conf_int(0.1)])
    expected = pd.DataFrame(table, index=peer.params.index).loc[names]
    assert fit.table(level=0.9).to_numpy() == approx(expected.to_numpy(), rel=1e-8)
    assert fit.covariance.to_numpy() == approx(peer.cov_params().loc[names, names].to_numpy())
    assert fit.residuals.to_numpy() == approx(peer.resid.to_numpy())
    assert (fit.r2, fit.r2_adj) == approx((peer.rsquared, peer.rsquared_adj))
    assert fit.anova().iloc[0].tolist() == approx(
        [peer.df_model, peer.ess, peer.mse_model, peer.fvalue, peer.f_pvalue]
    )
    bands = peer.get_prediction(new, weights=np.full(6, 2.0)).summary_frame(alpha=0.2)
    for interval, kind in [("confidence", "mean"), ("prediction", "obs")]:
        ours = fit.predict(new, interval=interval, level=0.8, weight=2)
        assert ours.to_numpy() == approx(
            bands[["mean", f"{kind}_ci_lower", f"{kind}_ci_upper"]].to_numpy()
        )


@pytest.mark.parametrize("seed", range(5))
def test_units_and_row_order_change_no_test(seed):
    data = simulated(seed)
    changed = data.assign(a=data.a * 1e-9, b=data.b * 1e12, y=data.y * 1e5).sample(
        frac=1, random_state=0
    )
    fit, other = bh.ols("y ~ a + b + g", data), bh.ols("y ~ a + b + g", changed)
    assert other.t.to_numpy() == approx(fit.t.to_numpy(), rel=1e-10)
    assert other.residuals.sort_index().to_numpy() == approx(1e5 * fit.residuals.to_numpy())
    assert fit.residuals @ data[["a", "b"]].to_numpy() == approx(0, abs=1e-9)


def test_timestamps_fit_and_predict_like_small_numbers(d):
    stamped = d.assign(t=1_700_000_000_000 + 1000 * (d.x - 1))
    fit = bh.ols("y ~ t", stamped)
    assert fit.coef.tolist() == approx([-3059999998, 0.0018], rel=1e-14)
    assert (fit.se["t"], fit.r2) == approx((0.000354562, 0.865649), rel=1e-6)
    plain = bh.ols("y ~ x", d).predict(d, interval="confidence")
    assert fit.predict(stamped, interval="confidence").to_numpy() == approx(
        plain.to_numpy(), rel=1e-13
    )


@pytest.mark.parametrize("call", [("y ~ 0 + x", True), ("y ~ x - 1", True), ("y ~ x", False)])
def test_without_an_intercept_sums_of_squares_are_about_zero(call):
    fit = bh.ols(call[0], {"x": [1, 2, 3, 4], "y": [11, 10, 12, 11]}, intercept=call[1])
    assert (fit.coef["x"], fit.r2, fit.r2_adj) == approx((3.7, 0.845062, 0.793416), rel=1e-6)
    assert fit.anova().f.iloc[0] == approx(16.3625, rel=1e-5)
    assert fit.anova().df.tolist() == [1, 3, 4]
    assert "uncentred" in repr(fit)


def test_the_intercept_alone_is_the_mean(d):
    fit = bh.ols("y ~ 1", d)
    assert (fit.coef.item(), fit.se.item(), fit.r2) == approx((6.5, d.y.sem(), 0))
    assert fit.predict(d).tolist() == approx([6.5] * 6)
    assert np.isnan(fit.anova().f).all()
    assert "F =" not in repr(fit)


def test_an_exact_fit_has_no_ratio_of_rounding_errors(d):
    fit = bh.ols("y ~ x + z", d.assign(y=0.1 * d.x))
    assert fit.coef.tolist() == approx([0, 0.1, 0], rel=1e-15, abs=0)
    assert (fit.sigma, fit.r2, fit.p_value["x"]) == (0, 1, 0)
    assert fit.p_value[["Intercept", "z"]].isna().all()
    assert "exact" in repr(fit)


def test_rows_of_no_weight_are_left_out(d):
    fit = bh.ols("y ~ x", d, weights=[1, 1, 0, 1, 1, 1])
    assert (fit.df_residual, fit.coef["x"]) == approx((3, 1.848837))


def test_a_redundant_column_is_named_with_its_partners(d):
    with pytest.raises(bh.BetahatError, match=r"'total' is redundant.* 'x' and 'z', so"):
        bh.ols("y ~ x + g + z + total", d.assign(total=d.x + d.z))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"x": 3}, "'x' is constant"),
        ({"x": 0}, "'x' is constant"),
        ({"x": [0.3, 0.1 + 0.2] * 3}, "'x' is constant"),
        ({"x": 1}, "intercept=False"),
        ({"y": 0.1}, "'y' is constant"),
        ({"y": [1, 2, None, None, None, None]}, "Too few rows.* at least 3"),
    ],
)
def test_data_with_no_fit_is_refused_with_the_cause(d, change, message):
    with pytest.raises(bh.BetahatError, match=message):
        bh.ols("y ~ x", d.assign(**change))


def test_a_fit_keeps_its_own_copy_of_the_data(d):
    X, y = np.array(d[["x"]], float), np.array(d.y, float)
    fit = bh.ols(X, y, intercept=False)
    expected = bh.ols(X.copy(), y.copy(), intercept=False).fitted
    X[:], y[:] = 0, 0
    assert fit.fitted.equals(expected)


def test_a_fit_can_be_saved(d):
    fit = bh.ols("y ~ scale(x) + g", d)
    assert pickle.loads(pickle.dumps(fit)).predict(d).tolist() == approx(fit.fitted.tolist())


def test_the_table_counts_missing_rows_and_shows_names_as_text(gap):
    fit = bh.ols(gap[["x"]].set_axis(["<b>x</b>"], axis=1), gap.y)
    assert "5 rows; 1 left out" in repr(fit)
    assert "<b>" not in fit._repr_html_()
    assert "&lt;b&gt;x" in fit._repr_html_()


@pytest.mark.parametrize(
    "case",
    [
        "simple",
        "several",
        "factor",
        "no_intercept",
        "cell_means",
        "weighted",
        "weighted_no_intercept",
        "missing_rows",
        "orthogonal",
    ],
)
def test_every_number_agrees_with_r(case, from_r):
    r = from_r("ols")[case]
    data = bh.datasets.load(r["data"])
    fit = bh.ols(r["formula"], data, weights=r["weights"])
    assert fit.table(level=0.9).to_numpy() == approx(np.array(r["table"]), rel=1e-9, abs=0)
    assert fit.residuals[:5].tolist() == approx(r["residuals"], rel=1e-9)
    assert {name: getattr(fit, name) for name in r["numbers"]} == approx(r["numbers"], rel=1e-10)
    assert [fit.anova().f.iloc[0], *fit.anova().df[:2]] == approx(r["f"], rel=1e-10)
    for interval, level in [("confidence", 0.8), ("prediction", 0.95)]:
        bands = fit.predict(data[:3], interval=interval, level=level)
        assert bands.to_numpy() == approx(np.array(r[interval]), rel=1e-10)


def test_intervals_cover_and_tests_hold_their_size():
    rng = np.random.default_rng(0)
    X, weights = rng.normal(size=(8, 2)), rng.uniform(0.2, 5, 8)
    hits = []
    for _ in range(600):
        fit = bh.ols(X, 1 + 2 * X[:, 0] + rng.normal(size=8) / np.sqrt(weights), weights=weights)
        _, lower, upper = fit.predict([1.5, 0], interval="prediction", level=0.8).iloc[0]
        slope = fit.conf_int(0.8).iloc[1]
        hits.append(
            [lower < rng.normal(4) < upper, slope.lower < 2 < slope.upper, fit.p_value["x2"] > 0.2]
        )
    # Three standard errors. The normal quantile in place of t would give 0.744.
    assert np.mean(hits, axis=0) == approx(0.8, abs=3 * np.sqrt(0.8 * 0.2 / 600))


def test_an_empty_list_of_new_rows_gives_no_predictions(d):
    assert bh.ols("y ~ x + g", d).predict([], interval="prediction").shape == (0, 3)


def test_an_exact_fit_plots_the_response_against_the_fit(d):
    (axes,) = bh.ols("y ~ x", d.assign(y=2 * d.x)).plot().axes
    assert axes.lines[0].get_xdata() == approx([2, 4, 6, 8, 10, 12])


def test_a_square_lost_to_an_offset_advises_centring(d):
    stamped = d.assign(x=1.7e12 + 1000 * d.x)
    with pytest.raises(bh.BetahatError, match="center"):
        bh.ols("y ~ x + I(x**2)", stamped)
    centred = bh.ols("y ~ x + I(center(x)**2)", stamped)
    assert centred.r2 == approx(bh.ols("y ~ x + I(x**2)", d).r2)
