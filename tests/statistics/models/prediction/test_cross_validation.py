import numpy as np
import pytest
from numpy.testing import assert_allclose

import betahat as bh


@pytest.mark.parametrize("case", range(8))
def test_each_fold_agrees_with_a_refit_in_r(from_r, case):
    r = from_r("prediction")[case]
    data = bh.datasets.load(r["data"])
    result = bh.cross_validate(r["formula"], data, folds=np.arange(len(data)) % 5)
    assert_allclose(result.folds["mse"], r["mse"], rtol=1e-9)
    assert_allclose([result.mse, result.se], [np.mean(r["mse"]), np.std(r["mse"], ddof=1) / 5**0.5])


@pytest.mark.parametrize("folds", [3, 20])
@pytest.mark.parametrize("far", [1, 1e7])
def test_the_shortcut_equals_real_refits_even_beside_a_far_point(folds, far):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(20, 3)), rng.normal(size=20)
    X[0, 0] *= far
    predicted = bh.cross_validate(X, y, folds=folds, seed=3).predicted
    fold = bh.prediction.k_folds(20, folds, seed=3)
    for out in fold == np.arange(folds)[:, None]:
        assert_allclose(predicted[out], bh.ols(X[~out], y[~out]).predict(X[out]), rtol=1e-9)


def test_timestamps_missing_rows_and_labels(gap):
    gap.index = list("pqrstu")
    result = bh.cross_validate("y ~ t", gap.assign(t=1.7e12 + 1000 * gap.x).convert_dtypes())
    assert result.residuals.index.tolist() == list("pqstu")
    assert_allclose(result.residuals, bh.cross_validate("y ~ x", gap).residuals)
    assert "Leave-one-out" in repr(result)


def test_the_measures_of_the_mean_alone_are_as_by_hand():
    data = {"y": [1, 3, 5, 9, 10], "site": list("aabbb")}
    result = bh.cross_validate("y ~ 1", data, folds="site")
    assert result.folds.index.tolist() == ["a", "b"]
    assert_allclose(result.residuals, [-7, -5, 3, 7, 8])
    assert_allclose([result.mae, result.r2], [6, 1 - 196 / 59.2])
    assert result.rmse**2 == pytest.approx((37 + 122 / 3) / 2)


@pytest.mark.parametrize(
    ("formula", "folds", "message"),
    [
        ("y ~ x + rare", 6, "'rare' has the level 'b' is in one fold"),
        ("y ~ scale(x) + rare", 3, "'rare' has the level 'b' is in one fold"),
        ("y ~ x + flag", 3, "outside that fold: 'flag' is constant"),
        ("y ~ I(x - np.mean(x))", 3, "depends on the other rows"),
        ("y ~ x + z + g", 2, "leaves 3 to train on"),
        ("y ~ x + I(2 * x)", 6, "redundant"),
        ("y ~ x", 1, "at least 2"),
    ],
)
def test_what_cannot_be_predicted_honestly_is_refused(d, formula, folds, message):
    data = d.assign(rare=list("aaaaab"), flag=[0, 0, 0, 0, 0, 1])
    with pytest.raises(bh.BetahatError, match=message):
        bh.cross_validate(formula, data, folds=folds)


def test_thousands_of_refits_are_refused():
    x = np.arange(1001.0)
    with pytest.raises(bh.BetahatError, match="limit of 1,000"):
        bh.cross_validate("y ~ scale(x)", {"x": x, "y": x % 7}, folds=1001)


@pytest.mark.parametrize("count", [3, 15])
def test_folds_longer_or_shorter_than_the_model_agree_with_refits(count):
    rng = np.random.default_rng(count)
    X, y, fold = rng.normal(size=(30, 5)), rng.normal(size=30), np.arange(30) % count
    errors = bh.cross_validate(X, y, folds=fold, intercept=False).residuals
    for out in fold == np.arange(count)[:, None]:
        expected = y[out] - X[out] @ np.linalg.lstsq(X[~out], y[~out])[0]
        assert errors[out].tolist() == pytest.approx(expected, rel=1e-10)
