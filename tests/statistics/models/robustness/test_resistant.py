import pickle
from functools import partial

import numpy as np
import pytest
from pytest import approx

import betahat as bh

MODELS = {loss: partial(bh.robust, loss=loss) for loss in ("huber", "tukey", "lp")}
MODELS |= {"lad": bh.lad, "lms": bh.lms}


@pytest.fixture(params=MODELS)
def model(request):
    return MODELS[request.param]


@pytest.fixture
def sample():
    rng = np.random.default_rng(0)
    X = rng.integers(0, 1000, (21, 2))
    return X, X.sum(axis=1) / 100 + rng.standard_t(2, 21)


def test_units_offsets_and_row_order_change_no_residual(model, sample):
    X, y = sample
    changed = model((X * [1000, 1e-20] + [1.7e12, 0])[::-1], 1e9 * y[::-1])
    assert changed.residuals[::-1].tolist() == approx(list(1e9 * model(X, y).residuals), abs=100)


@pytest.mark.parametrize("model", [MODELS[name] for name in MODELS if name != "lp"])
def test_the_size_of_a_wild_response_does_not_matter_to_a_bounded_pull(model, sample):
    X, y = sample
    near, far = (model(X, np.r_[wild, y[1:]]) for wild in (1e4, 1e17))
    assert far.coef.tolist() == approx(near.coef.tolist(), rel=1e-7)


def test_missing_rows_are_left_out_and_labels_kept(model, gap):
    gap.index = list("pqrstu")
    fit = model("y ~ x", gap.convert_dtypes())
    assert fit.residuals.index.tolist() == list("pqstu")
    assert "1 left out" in repr(fit)
    assert fit.predict(gap).dropna().tolist() == approx((gap.y - fit.residuals).dropna().tolist())


def test_a_redundant_column_is_named(model, d):
    with pytest.raises(bh.BetahatError, match=r"'total' is redundant.* of 'x' and 'z', so"):
        model("y ~ x + g + z + total", d.assign(total=d.x + d.z))


def test_a_constant_response_and_too_few_rows_are_refused(model, d):
    with pytest.raises(bh.BetahatError, match="'y' is constant"):
        model("y ~ x", d.assign(y=0.1))
    with pytest.raises(bh.BetahatError, match="Too few rows"):
        model("y ~ x", d[:2])


def test_a_fit_survives_pickling(model, sample):
    fit = model(*sample)
    assert repr(pickle.loads(pickle.dumps(fit))) == repr(fit)
