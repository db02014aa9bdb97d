import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import betahat as bh

CASES = {
    "mtcars": ("mtcars", "mpg ~ wt + hp + disp + qsec + drat"),
    "no_intercept": ("mtcars", "mpg ~ 0 + wt + hp + qsec"),
    "prestige": ("prestige", "prestige ~ education + income + type"),
    "gasoline": ("gasoline", "octane ~ ."),
    "meats": ("meats", "water + fat + protein ~ ."),
}


@pytest.fixture(params=["pcr", "pls"])
def model(request):
    return getattr(bh, request.param)


@pytest.mark.parametrize(
    ("case", "method"),
    [(case, each) for case in CASES for each in ["pcr", "pls"] if (case, each) != ("meats", "pcr")],
)
def test_agrees_with_r(from_r, case, method):
    expected, model = from_r("components")[case][method], getattr(bh, method)
    data, formula = bh.datasets.load(CASES[case][0]), CASES[case][1]
    chosen = model(formula, data, max_components=expected["m"], folds=np.arange(len(data)) % 5)
    assert chosen.cv.mse.tolist() == approx(expected["mse"], rel=1e-7)
    assert chosen.components == np.argmin(expected["mse"]) + 1
    fit = model(formula, data, components=expected["m"])
    slopes = fit.coef.drop("Intercept", errors="ignore").to_numpy()[:4]
    assert slopes.ravel() == approx(np.ravel(expected["slopes"]), rel=1e-7)
    assert fit.predict(data[:3]).to_numpy().ravel("F") == approx(expected["fitted"], rel=1e-8)
    assert fit.explained.predictors.tolist() == approx(expected["x_shares"])


def test_every_component_gives_least_squares_on_nearly_collinear_spectra(model):
    meats = bh.datasets.load("meats")
    X, y = meats.filter(like="x_"), meats.fat
    fit, full = model(X, y, components=100), bh.ols(X, y)
    assert fit.coef.to_numpy() == approx(full.coef.to_numpy(), rel=1e-6)
    assert fit.residuals.to_numpy() == approx(full.residuals.to_numpy(), abs=1e-7)
    assert fit.explained.fat.iloc[-1] == approx(full.r2)


@pytest.mark.parametrize("offset", [0, 1e7])
def test_a_redundant_column_is_fitted_but_adds_no_component(model, d, offset):
    d = d.assign(x=d.x / 7 + offset, z=d.z / 3 + offset)
    d, formula = d.assign(total=d.x + d.z), "y ~ x + g + z + total"
    expected = bh.ols("y ~ x + g + z", d).fitted.to_numpy()
    assert model(formula, d, components=3).fitted.to_numpy() == approx(expected)
    assert model(formula, d, max_components=9).cv.components.tolist() == [1, 2, 3]
    with pytest.raises(bh.BetahatError, match="only 3"):
        model(formula, d, components=4)


def test_pls_on_many_copies_of_a_few_columns_stops_at_their_rank():
    rng = np.random.default_rng(0)
    base, y = rng.normal(size=(60, 3)), rng.normal(size=60)
    X = base @ rng.normal(size=(3, 30)) + 1e6
    fit, Z = bh.pls(X, y, components=3), bh.components.standardise(X)
    shortest = np.linalg.lstsq(Z, y - y.mean(), rcond=1e-6)[0] / X.std(axis=0, ddof=1)
    assert fit.coef.to_numpy()[1:] == approx(shortest)
    assert len(bh.pls(X, y, max_components=10).cv) == 3


def test_wide_data_is_tried_only_as_far_as_every_training_fold_allows(model):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(12, 40)), rng.normal(size=12)
    assert model(X, y, folds=3).cv.components.max() == 7
    assert model(X, y, components=11).fitted.to_numpy() == approx(y)


def test_cross_validation_equals_real_refits_when_a_fold_loses_a_column(model):
    rng = np.random.default_rng(1)
    X, y, fold = rng.normal(size=(80, 30)), rng.normal(size=80), np.arange(80) % 4
    X[1:, 0] = 0

    def error(m, out):
        most = 29 if out[0] else 30
        fit = model(X[~out], y[~out], components=min(m, most))
        return np.mean((fit.predict(X[out]) - y[out]) ** 2)

    cv = model(X, y, folds=fold).cv.set_index("components")
    for m in (2, 30):
        errors = [error(m, fold == k) for k in range(4)]
        assert cv.loc[m].tolist() == approx([np.mean(errors), np.std(errors, ddof=1) / 2])


def test_timestamps_units_and_row_order_change_nothing(model, d):
    changed = d.assign(x=1_700_000_000_000 + 1000 * d.x, z=d.z * 1e-30)[::-1]
    fit, other = (model("y ~ x + z + g", each, folds=6) for each in (d, changed))
    assert other.cv.to_numpy() == approx(fit.cv.to_numpy(), rel=1e-11)
    assert other.fitted.sort_index().to_numpy() == approx(fit.fitted.to_numpy(), rel=1e-12)


def test_a_constant_predictor_gets_no_slope_and_a_note(model, d):
    fit = model("y ~ x + c", d.assign(c=0.1))
    assert fit.coef.tolist() == approx([0.2, 1.8, 0])
    assert "no slope: 'c'" in repr(fit)


def test_missing_rows_are_left_out_and_labels_kept(model, gap):
    gap = gap.set_axis(list("fedcba")).convert_dtypes()
    fit = pickle.loads(pickle.dumps(model("y ~ x + g", gap, components=2)))
    assert fit.coef.tolist() == approx([1.032258, 1.129032, 3.258065], abs=1e-6)
    assert "5 rows; 1 left out" in fit._repr_html_()
    pd.testing.assert_series_equal(
        fit.predict(gap), fit.fitted.reindex(gap.index), check_names=False
    )


def test_the_seed_fixes_the_folds_and_a_search_cut_short_says_so(model):
    cars, formula = bh.datasets.load("mtcars"), "mpg ~ wt + hp + qsec"
    assert model(formula, cars).cv.equals(model(formula, cars, seed=0).cv)
    assert not model(formula, cars).cv.equals(model(formula, cars, seed=1).cv)
    assert "larger max_components" in repr(model(formula, cars, max_components=1))


def test_pls_says_when_further_components_add_nothing():
    X = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    exact = bh.pls(X, 5 + X @ [2, 3], components=2)
    assert exact.coef.tolist() == approx([5, 2, 3])
    assert "least squares with 1" in repr(exact)
    unrelated = bh.pls(X, [1, -1, -1, 1], components=1)
    assert unrelated.coef.tolist() == approx([0, 0, 0])
    assert unrelated.vip.isna().all()
    assert "least squares with 0" in repr(unrelated)


def test_several_responses_give_frames_and_ignore_each_others_units():
    cars = bh.datasets.load("mtcars")
    fit = bh.pls("mpg + qsec ~ wt + hp + disp", cars, components=2)
    other = bh.pls(cars[["wt", "hp", "disp"]], cars[["mpg", "qsec"]] * [1, 1e9], components=2)
    pd.testing.assert_frame_equal(other.coef, fit.coef * [1, 1e9])
    assert fit.table().columns.tolist() == ["mpg", "qsec", "vip"]


def test_a_response_constant_in_one_training_fold_is_predicted_by_its_value(model):
    fit = model([1, 2, 3, 4], [0, 0, 1, 3], folds=list("aabb"))
    assert fit.cv.mse.tolist() == approx([((9 + 1) / 2 + (1 + 9) / 2) / 2])


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("c ~ x", {}, "'c' is constant"),
        ("y ~ c", {}, "'c' is constant"),
        ("y ~ 0 + x + c", {}, "'c' is constant"),
        ("y ~ 1", {}, "no predictors"),
        ("y ~ x", {"components": 0}, "above 0"),
        ("y ~ x", {"components": 0.95}, "whole number"),
        ("y ~ x + z", {"components": 2, "max_components": 1}, "max_components"),
        ("y ~ x", {"folds": 7}, "only 6 rows"),
        ("y ~ x", {"folds": [1] * 6}, "Too few rows"),
    ],
)
def test_bad_input_is_named(model, d, formula, options, message):
    with pytest.raises(bh.BetahatError, match=message):
        model(formula, d.assign(c=0.1), **options)
