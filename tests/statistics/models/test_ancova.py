import numpy as np
import pandas as pd
import pytest
from pytest import approx

import betahat as bh


def analyse(data):
    return bh.ancova(data, response="y", group="g", covariate="x")


def figures(result):
    tests = result.slopes_test.statistic, result.treatment_test.statistic
    return [*tests, *result.adjusted_means.to_numpy().ravel()]


def test_it_agrees_with_r_even_where_a_group_has_one_row(from_r):
    for case in from_r("hypotheses")["ancova"]:
        roles = {role: case[role] for role in ("response", "group", "covariate")}
        result = bh.ancova(bh.datasets.load(case["data"]), **roles)
        for test, r in [
            (result.slopes_test, case["slopes"]),
            (result.treatment_test, case["treatment"]),
        ]:
            assert [test.statistic, test.p_value, *test.df] == approx(
                [r["f"], r["p"], *r["df"]], rel=1e-9, abs=0
            )
        assert result.slope == approx(case["slope"])
        assert result.adjusted_means[["mean", "se"]].to_numpy() == approx(np.array(case["means"]))


def test_offsets_units_order_and_types_change_nothing(d):
    for changed in [
        d.assign(x=1.7e12 + 1000 * d.x),
        d.assign(x=d.x * 1e-30),
        d.sample(frac=1, random_state=0),
        d.convert_dtypes(),
        d.assign(g=pd.Categorical(d.g, list("acb"))),
        d.assign(g=d.g == "b"),
        pd.concat([d, pd.DataFrame({"x": [9], "y": [1]})]),
        d.to_dict("list"),
    ]:
        assert figures(analyse(changed)) == approx(figures(analyse(d)), rel=1e-12)


def test_both_tests_hold_their_size():
    rng, groups = np.random.default_rng(0), np.repeat([0, 1, 2], [3, 4, 5])
    x = groups + rng.normal(size=12)
    samples = 2 * x + rng.normal(size=(300, 12))
    for test in (bh.covariates.slopes_test, bh.covariates.treatment_test):
        rejected = [test(x, y, groups).p_value < 0.2 for y in samples]
        assert np.mean(rejected) == approx(0.2, abs=0.07)


def test_undefined_tests_are_nan(d):
    exact = analyse(d.assign(y=0.1 * d.x + 0.7 * (d.g == "b")))
    assert figures(exact)[:2] == approx([np.nan, np.inf], nan_ok=True)
    short = analyse(d.iloc[[0, 1, 2, 4]])
    assert np.isnan(short.slopes_test.p_value)
    assert "too few rows to test" in repr(short)


def test_the_summary_warns_of_unequal_slopes():
    house = bh.datasets.load("whiteside")
    result = bh.ancova(house, response="gas", group="insulation", covariate="temperature")
    assert "The slopes differ" in repr(result)
    assert result.lines.loc["before"].tolist() == approx([6.85383, -0.39324], abs=1e-5)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"y": 0.1}, "'y' is constant"),
        ({"g": "a"}, "'g' is constant"),
        ({"x": [0.1, 0.1, 0.7, 0.1, 0.7, 0.7]}, "'x' is constant within each level of 'g'"),
        ({"x": list("ppqqpq")}, "numbers, which 'x' is not"),
        ({"g": list("abcdee")}, "Too few rows"),
        ({"x": [1, 2, 3, 4, 5, np.inf]}, "infinite"),
    ],
)
def test_bad_data_is_refused_with_its_cause(d, change, cause):
    with pytest.raises(bh.BetahatError, match=cause):
        analyse(d.assign(**change))


def test_a_column_cannot_play_two_parts(d):
    with pytest.raises(bh.BetahatError, match="three different columns"):
        bh.ancova(d, response="y", group="g", covariate="y")


def test_the_formulas_refuse_shuffled_labels_and_missing_values(d, gap):
    with pytest.raises(bh.BetahatError, match="indexes"):
        bh.covariates.common_slope(d.x, d.y, d.g[::-1])
    with pytest.raises(bh.BetahatError, match="missing"):
        bh.covariates.common_slope(gap.x, gap.y, gap.g)
