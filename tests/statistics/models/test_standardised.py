import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import betahat as bh
from betahat.data.folds import assign_folds, build_design_with_folds
from betahat.statistics.models.standardised import Training


def ridge_path(data):
    return np.linalg.solve(data.Z.T @ data.Z + 3 * np.eye(data.p), data.Z.T @ data.Y)[None]


def ridge_predictions(folds):
    return [(fold.new_Z @ ridge_path(fold.training)[0])[:, None] for fold in folds]


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(
    ("n", "p", "count"), [(200, 3, 5), (12, 30, 4), (20, 4, 20), (20_000, 5, 3)]
)
def test_folds_of_compressed_rows_score_as_the_real_rows_do(n, p, count, intercept):
    rng = np.random.default_rng(n)
    X = rng.normal(2, 1, (n, p)) * rng.uniform(0.1, 50, p)
    if intercept:
        X[:, 1] = np.arange(n) == 0  # constant in one training fold
    y = X[:, 0] + rng.normal(size=n)
    design = build_design_with_folds(X, y, count, intercept=intercept)
    fold = assign_folds(design, count, seed=0)
    training = Training(design, fold, ddof=0)
    peer = make_pipeline(StandardScaler(with_mean=intercept), Ridge(3, fit_intercept=intercept))
    scores = cross_val_score(peer, X, y, cv=PredefinedSplit(fold), scoring="neg_mean_squared_error")
    assert training.fold_errors(ridge_predictions)[:, 0, 0] == approx(-scores, rel=1e-8)
    estimates = training.whole.estimates(ridge_path(training.whole)[0])
    assert design.X @ estimates[:, 0] == approx(peer.fit(X, y).predict(X))


def test_fold_labels_follow_their_rows(gap):
    design = build_design_with_folds("y ~ x", gap, "g")
    assert assign_folds(design, "g", seed=0).tolist() == [0, 0, 0, 1, 1]


@pytest.mark.parametrize(
    ("folds", "message"),
    [
        (1, "at least 2"),
        (2.5, "whole number"),
        (7, "only 6 rows"),
        ([1, 2], "Unequal"),
        ([1] * 6, "Too few"),
    ],
)
def test_impossible_folds_are_refused(d, folds, message):
    with pytest.raises(bh.BetahatError, match=message):
        assign_folds(build_design_with_folds("y ~ x", d, folds), folds, seed=0)


def test_a_column_of_wide_data_that_is_constant_in_training_has_no_deviation():
    X = np.random.default_rng(0).normal(size=(300, 400))
    X[:, 0] = np.r_[1e6, np.full(299, 0.1)]
    fold = np.arange(300) % 2
    seen = []

    def predict(folds):
        seen.extend(each.training.deviations[0] for each in folds)
        return [each.new_Y[:, None] for each in folds]

    Training(build_design_with_folds(X, X[:, 1], fold), fold, ddof=0).fold_errors(predict)
    assert seen == [0, approx(X[::2, 0].std())]


@pytest.mark.parametrize("model", ["pca", "pcr", "ridge"])
def test_several_constant_columns_are_named_together(d, model):
    X = d[["x", "z"]] * 0 + 0.1
    with pytest.raises(bh.BetahatError, match="'x' and 'z' are constant"):
        getattr(bh, model)(*([X] if model == "pca" else [X, d.y]))
