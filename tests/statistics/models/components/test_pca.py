import mpmath
import numpy as np
import pandas as pd
import pytest
from pytest import approx

import betahat as bh


@pytest.mark.parametrize(
    ("name", "scale"), [("usarrests", True), ("mtcars", False), ("gasoline", True)]
)
def test_agrees_with_prcomp(from_r, name, scale):
    expected = from_r("components")["pca"][name]
    fit = bh.pca(bh.datasets.load(name).select_dtypes("number"), scale=scale)
    signs = np.sign(fit.loadings.iloc[0, :3] * expected["loadings"][0]).to_numpy()
    assert fit.variances.tolist() == approx(expected["variances"], rel=1e-9)
    assert fit.loadings.to_numpy()[:5, :3] * signs == approx(np.array(expected["loadings"]))
    assert fit.scores.to_numpy()[:3, :3] * signs == approx(np.array(expected["scores"]))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("p", [2, 5])
def test_the_largest_loading_is_positive_whatever_the_units_and_order(seed, p):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(20, p)) @ rng.normal(size=(p, p))
    V = bh.pca(X).loadings.to_numpy()
    assert (V[np.abs(V).argmax(axis=0), range(p)] > 0).all()
    assert bh.pca(X[::-1] * np.logspace(-20, 20, p)).loadings.to_numpy() == approx(V)


@pytest.mark.parametrize("p", [4, 28])
def test_unscaled_columns_in_wild_units_keep_their_small_variances(p):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40, p)) * rng.permutation(np.logspace(-10, 10, p))
    with mpmath.workdps(60):
        centred = mpmath.matrix((X - X.mean(axis=0)).tolist())
        expected = [float(d**2 / 39) for d in mpmath.svd_r(centred, compute_uv=False)]
    assert bh.pca(X, scale=False).variances.tolist() == approx(expected, rel=1e-9, abs=0)


def test_missing_rows_are_left_out_and_labels_kept(gap):
    X = gap.drop(columns="g").set_axis(list("fedcba")).convert_dtypes()
    fit = bh.pca(X)
    assert fit.scores.index.tolist() == list("fecba")
    assert "5 rows; 1 left out" in repr(fit)
    assert fit.scores.to_numpy() == approx(bh.pca(X.dropna().values.tolist()).scores.to_numpy())
    pd.testing.assert_frame_equal(fit.predict(X[["y", "z", "x"]]), fit.scores.reindex(X.index))


def test_a_timestamp_is_as_good_as_its_steps(d):
    X = d[["x", "z", "y"]]
    late = bh.pca(X.assign(x=1_700_000_000_000 + 1000 * X.x))
    assert late.scores.to_numpy() == approx(bh.pca(X).scores.to_numpy(), abs=1e-12)


def test_redundant_and_unscaled_constant_columns_add_no_variance(d):
    X = d[["x", "z"]] / 7 + 1e6
    assert bh.pca(X.assign(total=X.x + X.z)).variances.iloc[-1] == 0
    assert bh.pca(X.assign(c=0.1), scale=False).variances.iloc[-1] == 0


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ({"a": [1, 2, 3], "c": [0.1] * 3}, "'c' is constant"),
        ({"a": [1, 2, 3], "g": list("pqr")}, "'g' holds labels"),
        ({"a": [1, 2, np.inf]}, "'a' holds an infinite"),
        ([[1, 2], [np.nan, 1]], "Too few rows"),
        ([1, 2, 3], "shape"),
        (pd.DataFrame(), "shape"),
        ("y ~ x", "no formula"),
    ],
)
def test_bad_input_is_named(X, message):
    with pytest.raises(bh.BetahatError, match=message):
        bh.pca(X)
