"""Slips that no exercise lists, found in the answer's own code."""

import ast
import random
import re
from contextlib import suppress
from functools import cache

import numpy as np
import pytest

import betahat as bh
from benchmarks.trust.beginners import define
from benchmarks.trust.model_answers import model_answers
from benchmarks.trust.mutants import mutants
from betahat.checking import explaining, make_cases
from betahat.checking.tutor import lesson_on, rivals
from betahat.checking.tutor.program import Limit, read_program
from betahat.checking.tutor.remembering import with_memory
from betahat.checking.tutor.slips import SLIPS
from betahat.exercises import find
from betahat.notebooks.chapters import installed_course


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """What is found must not depend on how fast this machine is."""
    monkeypatch.setattr(explaining, "SECONDS", 2)
    monkeypatch.setattr(rivals, "_SECONDS", 0.5)


@pytest.fixture
def brief(monkeypatch):
    """For answers that no edit can mend, where a search would use all the time that it has."""
    monkeypatch.setattr(explaining, "SECONDS", 0.25)


@cache
def solved(topic):
    """By name, each exercise with its model answer and the notebook's names at that point."""
    (chapter,) = (each for each in installed_course().chapters() if each[3:] == topic)
    return {x.name: (x, source, dict(names)) for x, source, names in model_answers(chapter)}


def notebook_at(name):
    return solved(name.partition(".")[0])[name][2]


def check(name, *lines, before=""):
    exercise = find(name)
    source = "\n    ".join([f"{before}\ndef {exercise.label}({exercise.arguments}):", *lines])
    return bh.evaluate(name, define(source.strip(), notebook_at(name))[exercise.label])


LOOP = ["total = 0", "for a, b in zip(x, y):"]
PRODUCT = "(a - x.mean()) * (b - y.mean())"


@pytest.mark.parametrize(
    ("name", "lines", "mistake", "quoted"),
    [
        (
            "slr.sxy",
            [*LOOP, f"    total += {PRODUCT}", "    return total"],
            "return inside the loop",
            "Line 5",
        ),
        (
            "slr.sxy",
            [*LOOP, f"    total = {PRODUCT}", "return total"],
            "replaced instead of added to",
            "Line 4",
        ),
        (
            "slr.sxy",
            ["return sum((x[i] - x.mean()) * (y[i] - y.mean()) for i in range(1, len(x)))"],
            "the first entry skipped",
            "range(1, len(x))",
        ),
        (
            "pca_pls.components_kept",
            [
                "for m in range(len(variances)):",
                "    if variances[: m + 1].sum() >= target * variances.sum():",
                "        kept = m + 1",
                "return kept, np.sum(variances > variances.mean())",
            ],
            "no break",
            "Line 3",
        ),
        (
            "slr.correlation",
            ["return sxy(x, y) / (sxy(x, x) * sxy(y, y))**1/2"],
            "** 1/2 for a root",
            "**1/2",
        ),
        (
            "slr.slope",
            ["sxy = sxy(x, y)", "return sxy / x.var() / len(x)"],
            "a variable has a function's name",
            "`sxy`",
        ),
        (
            "slr.slope",
            ["return sxy(x, wait) / sxy(x, x)"],
            "the notebook's data in place of an argument",
            "`wait`",
        ),
        ("mlr.hat_matrix", ["return X * np.linalg.inv(X.T @ X) * X.T"], "* for @", "Line 2"),
        (
            "mlr.coefficients",
            ["return np.linalg.lstsq(X, y)"],
            "several results taken for one",
            "lstsq",
        ),
        (
            "mlr.coefficients",
            [
                "X = np.column_stack([np.ones(len(y)), X])",
                "return np.linalg.solve(X.T @ X, X.T @ y)",
            ],
            "a second column of ones",
            "Line 2",
        ),
        (
            "ridge_lasso.soft_threshold",
            ["if abs(z) > t:", "    return z - np.sign(z) * t", "return 0"],
            "one test for a whole array",
            "abs(z) > t",
        ),
        (
            "causal.matched_effect",
            [
                "j = nearest(scores[treated], scores[~treated])",
                "return np.mean(y[treated] - y[~treated][j])",
            ],
            "0 and 1 used as a mask",
            "treated",
        ),
        (
            "slr.error_variance",
            ["return np.sum(bh.slr.residuals(x, y)**2) / len(x - 2)"],
            "arithmetic inside len",
            "len(x - 2)",
        ),
        (
            "selection.log_likelihood",
            ["return -n / 2 * [np.log(2 * np.pi * sse / n) + 1]"],
            "square brackets for grouping",
            "Line 2",
        ),
        (
            "prediction.cv_summary",
            ["return errors.mean(), np.std(errors, 1) / len(errors)**0.5"],
            "an option without its name",
            "np.std(errors, 1)",
        ),
        (
            "slr.residuals",
            [
                "r = np.zeros(len(x))",
                "for i in range(len(x)):",
                "    r = y[i] - intercept(x, y) - slope(x, y) * x[i]",
                "return r",
            ],
            "the array replaced by one entry",
            "Line 4",
        ),
        (
            "ridge_lasso.grid_ends",
            [
                "values = list(np.linalg.eigvalsh(Z.T @ Z))",
                "for d in values:",
                "    if d < 1e-8 * max(values): values.remove(d)",
                "return 0.01 * min(values), 10 * max(values)",
            ],
            "a list shortened while it is looped over",
            "Line 3",
        ),
        (
            "resampling.row_draws",
            [
                "draws = []",
                "for chosen in rows:",
                "    X, y = X[chosen], y[chosen]",
                "    draws.append(np.linalg.pinv(X) @ y)",
                "return np.array(draws)",
            ],
            "a variable overwritten",
            "Line 4",
        ),
        (
            "transforms.box_cox",
            ["if lam == 0:", "    z = np.log(y)", "z = (y**lam - 1) / lam", "return z"],
            "an else missing",
            "Line 4",
        ),
        (
            "diagnostics.count_flags",
            [
                "high, far, n = 0, 0, len(h)",
                "for a, b in zip(h, t):",
                "    if a > 2 * k / n: high += 1",
                "    elif abs(b) * (a / (1 - a))**0.5 > 2 * (k / n)**0.5: far += 1",
                "return high, far",
            ],
            "if and elif confused",
            "Line 5: `elif",
        ),
        (
            "diagnostics.count_flags",
            [
                "n, dffits = len(h), t * np.sqrt(h / (1 - h))",
                "return np.sum(h > 2 * k / n), np.sum(np.abs(dffits > 2 * np.sqrt(k / n)))",
            ],
            "a comparison inside abs",
            "Line 3",
        ),
        (
            "slr.sxy",
            ["for a, b in zip(x, y):", "    total = 0", f"    total += {PRODUCT}", "return total"],
            "started again on every pass",
            "Line 3",
        ),
        (
            "prediction.cv_summary",
            ["return errors.mean()", "return errors.std(ddof=1) / len(errors)**0.5"],
            "only one result returned",
            "Line 2",
        ),
    ],
)
def test_a_slip_is_named_with_the_students_own_line(name, lines, mistake, quoted):
    verdict = check(name, *lines)
    assert (verdict.passed, verdict.mistake) == (False, mistake)
    assert quoted in verdict.mistakes[0].evidence


@pytest.mark.parametrize(
    ("name", "lines", "mistakes"),
    [
        (
            "slr.error_variance",
            ["return np.sqrt(np.sum(bh.slr.residuals(x, y)**2) / (len(x) - 1))"],
            ["n − 1", "root|instead|itself|s "],
        ),
        (
            "slr.error_variance",
            ["e = bh.slr.residuals(x, y)", "return np.sum(e)**2 / len(x) - 2"],
            ["closed too soon", "brackets"],
        ),
        ("slr.sxy", ["print(np.sum((x - x.mean) * (y - y.mean())))"], ["not called", "printed"]),
        (
            "bass.peak_time",
            ["if q > p:", "    return np.log(q / p) / p + q"],
            ["brackets", "no result in one case"],
        ),
    ],
)
def test_two_slips_are_both_named(name, lines, mistakes):
    verdict = check(name, *lines)
    assert len(verdict.mistakes) == 2
    assert all(re.search(each, verdict.mistake) for each in mistakes), verdict.mistake


def test_the_steps_that_it_has_are_told_without_any_value(brief):
    lines = ["rss = np.sum(bh.slr.residuals(x, y)**2)", "return np.arctan(rss) * x[0]"]
    verdict = check("slr.slope_se", *lines)
    assert "`rss` holds the SSE." in verdict.message


NIPALS = [
    "W, P = np.zeros((E.shape[1], m)), np.zeros((E.shape[1], m))",
    "T, C, b = np.zeros((len(E), m)), np.zeros((F.shape[1], m)), np.zeros(m)",
    "for k in range(m):",
    "    w, t, c, u = converge(E, F)",
    "    E, F, p, b = deflate(E, F, t, c, u)",
    *(f"    {name}[:, k] = {name.lower()}" for name in "WTCP"),
    "    b[k] = b",
    "return W, T, C, P, b",
]
UNHELPED = "np.arctan(x[0])"
RIDGE = "np.linalg.solve(Z.T @ Z + lam * I, Z.T @ y)"
# For each way to mislead: an exercise, an answer to it, and what would be untrue of that answer.
UNTRUE = {
    "an error removed with its line": ("pca_pls.nipals", NIPALS, "a step too many"),
    "a listed mistake made by a loose edit": ("slr.residuals", ["return y"], "not centred"),
    "a pair that cancels": ("slr.slope", ["return sxy(x, y) / sxy(y, x)"], "the correlation"),
    "a guess mended": (
        "robust.median_square",
        ["h = (len(r) + 1) // 2", "return np.sort(r**2)[1]"],
        "an index one too high",
    ),
    "positions where there are none": (
        "slr.error_variance",
        ["return np.sum(bh.slr.residuals(x, y)**2) / (len(x) - 3)"],
        "Positions",
    ),
    "brackets blamed for a sign": (
        "slr.residuals",
        ["fitted = intercept(x, y) - slope(x, y) * x", "return x - fitted"],
        "brackets missing",
    ),
    "shapes at an edit's own error": (
        "slr.intercept",
        ["return y.mean() - slope(duration, wait) * x.mean()"],
        "At the error",
    ),
    "a reading of edited code": (
        "start.sample_variance",
        ["return np.sum((y - y.mean())^2) / len(y) - 1"],
        "Python reads it as",
    ),
    "an operator guessed": (
        "mlr.coefficients",
        ["return np.linalg.solve(X.T @ X, X.T + y)"],
        "* for",
    ),
    "a whole line for its last part": (
        "slr.prediction_interval",
        [
            "fit = bh.slr.intercept(x, y) + bh.slr.slope(x, y) * x_new",
            "var = bh.slr.error_variance(x, y) + mean_se(x, y, x_new)",
            "half = bh.inference.t_critical(0.025, len(y) - 2) * var**0.5",
            "return fit - half, fit + half",
        ],
        "Line 3: `var =",
    ),
    "a function with a second name": (
        "slr.sxy",
        ["import math", "root = math.sqrt", f"return root(x @ x) * {UNHELPED}"],
        "not called",
    ),
    "a term wiped out by a number": (
        "logistic.logistic_fit",
        [
            "b = np.zeros(X.shape[1])",
            "for _ in range(25):",
            "    b = newton_step(X, y, b)",
            "p = 1 / (1 + np.exp(-X @ b))",
            "return b, np.sqrt(np.diag(np.linalg.inv((X.T + p * (1 - p)) @ X)))",
        ],
        "off by one",
    ),
    "an axis taken for an array": (
        "slr.sxy",
        [f"return np.concatenate([x, y], 1) * {UNHELPED}"],
        "for one list",
    ),
    "a return after a continue": (
        "slr.sxy",
        ["for a in x:", "    if a < x.max():", "        continue", f"    return a * {UNHELPED}"],
        "inside the loop",
    ),
    "a value on a faulty line": (
        "hypotheses.f_statistic",
        ["parts = three_pieces(X, y, A)", "extra = parts[2]", "return extra / parts[3]"],
        "Right",
    ),
    "a name that is set again": (
        "slr.slope_se",
        ["e = bh.slr.residuals(x, y)", "e = np.arctan(e)", f"return e[0] * {UNHELPED}"],
        "`e` holds",
    ),
    "a loop cut short": (
        "ancova.separate_lines",
        [
            "a, d = [], []",
            "for i in range(max(group) + 1):",
            "    x = x[group == i]",
            "    y = y[group == i]",
            "    d.append(bh.slr.slope(x, y))",
            "    a.append(y.mean() - d[-1] * x.mean())",
            "return np.array(a), np.array(d)",
        ],
        "first group only",
    ),
    "a test reversed, and reversed again": (
        "logistic.rule_rates",
        ["yes = p > threshold", "return yes[y == 1].mean(), yes[y == 0].mean()"],
        "opposite",
    ),
    "a right result spoiled and mended": (
        "real_data.shifted_mean",
        [
            "means, ses = [], []",
            "for row in copies:",
            "    row[blank] += delta",
            "    means.append(row.mean())",
            "    ses.append(row.std(ddof=1) / len(row)**0.5)",
            "return rubin(np.array(means), np.array(ses))",
        ],
        "nothing shifted",
    ),
    "a root of any size": (
        "real_data.repeats",
        [
            "labels = [''.join(str(number) for number in row) for row in keys]",
            "return [label in labels[:at] for at, label in enumerate(labels)]",
        ],
        "root",
    ),
    "a test that never ends the loop": (
        "logistic.logistic_fit",
        [
            "b, change, steps = np.zeros(X.shape[1]), 1.0, 0",
            "while change > 1e-8 and steps < 50:",
            "    b = new = newton_step(X, y, b)",
            "    change = np.abs(new - b).max()",
            "    steps += 1",
            "p = 1 / (1 + np.exp(-X @ b))",
            "return b, np.diag(np.linalg.inv((X.T * p * (1 - p)) @ X))",
        ],
        "instead of added to",
    ),
    "a mask made true throughout": (
        "slr.sxy",
        ["votes = (x - x.mean()) * (y - y.mean())", "return votes[votes > 0].sum()"],
        "absolute",
    ),
    "a table's own brackets": (
        "slr.sxy",
        ["import pandas as pd", f"return pd.Series(x).loc[0] * {UNHELPED}"],
        "square brackets",
    ),
    "ones where there are none": (
        "pca_pls.pcr_slopes",
        [
            "V = principal_axes(Z, m)",
            "return V @ bh.mlr.coefficients(bh.mlr.design_matrix(Z @ V), y)[:m]",
        ],
        "second column of ones",
    ),
    "a counter that starts too high": (
        "prediction.mae",
        [
            "total, count = 0, 1",
            "for seen, guess in zip(y, predicted):",
            "    total += abs(seen - guess)",
            "    count += 1",
            "return total / count",
        ],
        "overwritten",
    ),
    "one edit that makes up for two slips": (
        "selection.aic",
        ["ll = log_likelihood(sse, n)", "return 2 * k + 2 * ll"],
        "complement",
    ),
    "a line disabled by moving it": (
        "counts.poisson_fit",
        [
            "b = np.r_[np.log(y.sum() / exposure.sum()), np.zeros(X.shape[1] - 1)]",
            "for _ in range(50):",
            "    m = exposure * np.exp(X @ b)",
            "    step = np.linalg.solve((X.T * m) @ X, X.T @ (y - m))",
            "    b = b + step",
            "    if np.abs(step).max() < 1e-8: break",
            "m = np.exp(X @ b)",
            "return b, np.sqrt(np.diag(np.linalg.inv((X.T * m) @ X)))",
        ],
        "indented",
    ),
    "a square that makes up for brackets and a sign": (
        "logistic.newton_step",
        [
            "p = 1 / (1 + np.exp(-X @ b))",
            "w = p * 1 - p",
            "return b - np.linalg.solve((X.T * w) @ X, X.T @ (y - p))",
        ],
        "a square missing",
    ),
    "a column where there is no matrix": (
        "causal.imbalance",
        ["return np.mean(treated_values - control_values) / np.std(treated_values, ddof=1)"],
        "column",
    ),
    "a position made negative": (
        "robust.median_square",
        ["h = int(len(r) / 2)", "sq = np.sort(r) ** 2", "return sq[h - 1]"],
        "a sign wrong",
    ),
    "math blamed for an error in its argument": (
        "slr.sxy",
        ["import math", f"return math.sqrt(x[1000]) * {UNHELPED}"],
        "single numbers",
    ),
    "a default taken for a second result": (
        "slr.sxy",
        [f"return {UNHELPED} or 0"],
        "only one result",
    ),
    "a pass that was not reached": (
        "slr.error_variance",
        [f"return {UNHELPED} / len(x - 2)"],
        "gave the right results",
    ),
    "a mean inside a median": (
        "slr.intercept",
        ["return np.median(y) - slope(x, y) * x.mean()"],
        "not added up",
    ),
    "a square lowered to 1": (
        "prediction.rmse",
        ["return np.sqrt(np.mean(y**2 - predicted**2))"],
        "off by one",
    ),
    "paired indices taken for arithmetic": (
        "mlr.coefficients",
        ["return X[[0, 1], [0, 0, 0]]"],
        "do not fit together",
    ),
}


@pytest.mark.parametrize(("name", "lines", "untrue"), UNTRUE.values(), ids=UNTRUE)
def test_nothing_untrue_is_said_of_the_code(name, lines, untrue, monkeypatch):
    # With a term that no edit can mend, only the first and certain edits can be told.
    monkeypatch.setattr(explaining, "SECONDS", 0.2 if UNHELPED in lines[-1] else 0.8)
    verdict = check(name, *lines)
    assert not verdict.passed
    assert untrue not in verdict.message


SHIFTED = [
    "d, means = bh.slr.slope(x, y), []",
    "for g in np.unique(group):",
    "    means.append(y[group == g].mean() + d * (x[group == g].mean() - x.mean()))",
    "return np.array(means)",
]
NEWTON = [
    "p = 1 / (1 + np.exp(-X @ b))",
    "w = p * (1 - p)",
    "z = X @ b + (y - p) / w",
    "return b + np.linalg.solve((X.T * w) @ X, (X.T * w) @ z)",
]


def test_of_two_edits_that_pass_one_that_spoils_a_step_is_not_offered():
    first, second = check("logistic.newton_step", *NEWTON).mistakes[0].evidence.splitlines()
    assert first.startswith("Line 5")
    assert second == "That change makes it fit with lines 3 and 4."


def test_two_edits_that_are_as_likely_are_both_shown_and_neither_is_blamed():
    lines = ["D = np.column_stack([y**0, treated, post, treated * post])"]
    lines += ["return np.linalg.lstsq(D, y)[0][2]"]
    evidence = check("causal.double_difference", *lines).mistakes[0].evidence
    assert re.fullmatch("Line 3: .*\nOr instead .*\n.* only one of them needs it.", evidence)


def test_names_that_are_mixed_up_are_shown_where_they_are_set_and_where_they_are_used():
    lines = ["heights, slopes = [], []", "for g in np.unique(group):"]
    lines += ["    A = np.column_stack([x, x**0])[group == g]"]
    lines += ["    a, b = np.linalg.lstsq(A, y[group == g])[0]"]
    lines += ["    heights.append(a), slopes.append(b)", "return heights, slopes"]
    evidence = check("ancova.separate_lines", *lines).mistakes[0].evidence
    assert re.match("Line 5: .*\nLine 6: ", evidence)


def test_a_value_that_needs_one_more_step_is_followed_from_its_line_to_its_use():
    lines = ["A = np.linalg.inv(X.T @ X) @ X.T", "loo = (y - X @ A @ y) / (1 - np.diag(X @ A))"]
    verdict = check("splines.curve_se", *lines, "L = X_new @ A", "return np.sqrt(L @ loo**2)")
    assert verdict.mistake == "a square missing"
    assert re.fullmatch("Look at `L`, .*\nLine 4: .*\nLine 5: .*", verdict.mistakes[0].evidence)


def test_a_variable_that_holds_a_step_is_not_rewritten_to_make_up_for_its_use():
    lines = ["r, h = bh.mlr.residuals(X, y), bh.diagnostics.leverage(X)", "n, k = X.shape"]
    lines += ["s2 = sum(r**2) / (n - k)", "return r**2 / k * s2 * (h / (1 - h))"]
    assert "upside down" not in check("diagnostics.cooks_distance", *lines).message


SSE = "sse = np.sum(bh.slr.residuals(x, y)**2)"


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("slr.error_variance", [SSE, "df = len(x) - 2", "return sse / (df - 2)"]),
        (
            "slr.sxy",
            [
                "n = len(x)",
                "dy = y - y.mean()",
                "xs = np.sort(x)",
                "dx = xs - xs.mean()",
                "return dx @ dy",
            ],
        ),
        ("slr.r_squared", ["n = len(x)", SSE, "sst = np.var(y)", "return 1 - sse / sst"]),
        (
            "slr.slope_interval",
            [
                "b, se = bh.slr.slope(x, y), slope_se(x, y)",
                "tail = (1 - level) / 2",
                "t = bh.inference.t_critical(tail / 2, len(x) - 2)",
                "return b - t * se, b + t * se",
            ],
        ),
    ],
)
def test_the_line_shown_first_is_not_one_that_has_a_right_step(name, lines):
    (mistake,) = check(name, *lines).mistakes
    assert re.search(r"Line (\d)", mistake.evidence)[1] == "4"


def test_a_listed_mistake_is_said_to_rest_on_the_results_unless_a_line_is_found():
    twice = check("mlr.hat_matrix", "return X @ np.linalg.inv(np.linalg.inv(X.T @ X)) @ X.T")
    assert twice.mistake == "inverse left out"
    assert "Your results match this known mistake: “" in twice.message
    lines = ["X2 = X", "X2[:, j] = X[order, j]"]
    lines += ["return np.mean((y - X2 @ b)**2) - np.mean((y - X @ b)**2)"]
    shared = check("selection.shuffle_importance", *lines)
    assert shared.mistake == "no copy made"
    assert "known mistake" not in shared.message


def test_a_right_difference_is_not_blamed_for_the_sign_before_it():
    verdict = check("ancova.adjusted_means", *SHIFTED)
    assert len(verdict.mistakes) == 2
    assert "subtraction" not in verdict.mistake


def test_an_edit_that_may_only_cancel_the_slip_is_said_to_do_no_more_than_pass():
    lines = [
        "low, high = 1e-4, 1e4",
        "for _ in range(60):",
        "    lam = (low + high) / 2",
        "    if np.trace(smoother_matrix(B, Omega, lam)) > df:",
        "        high = lam",
        "    else:",
        "        low = lam",
        "return lam",
    ]
    verdict = check("splines.lam_for_df", *lines)
    (mistake,) = verdict.mistakes
    assert mistake.evidence.startswith("Line 5")
    assert mistake.nudge.startswith("See what happens if")
    assert re.search("(makes it fit with|only one of them needs it)", verdict.message)


def test_no_nudge_says_what_the_formula_has_where_an_edit_has_only_passed():
    assert not [x for x in SLIPS if re.search("[Tt]he formula (has|takes|uses)", x.diagnosis.nudge)]


def test_a_refused_call_is_not_said_to_do_the_work_and_hides_no_other_slip():
    rate = "bh.diffusion.adoption_rate(t, m=guess[0], p=guess[1], q=guess[2])"
    lines = ["t = np.arange(len(adoptions)) + 1", f"return adoptions - {rate}"]
    verdict = check("bass.misses", *lines)
    assert verdict.mistake == "calls a ready-made version; the rate in place of the count"
    assert "does the work" not in verdict.message


def test_a_remembered_result_cannot_be_spoiled_by_an_edit():
    library = with_memory({"bh": bh}, ())["bh"]
    x, y = np.array([1.0, 2, 4]), np.array([2.0, 1, 7])
    for _ in range(3):
        residuals = library.slr.residuals(x, y)
        assert np.array_equal(residuals, bh.slr.residuals(x, y))
        residuals += 1


SHUFFLED = "(np.sum(np.abs(draws) >= abs(observed) - 1e-9) + 1) / (len(draws) + 1)"
KINDS = {
    "rows and columns confused": (
        "logistic.average_change",
        [
            "moved = X.astype(float)",
            "moved[j] += step",
            "return np.mean(1 / (1 + np.exp(-moved @ b)) - 1 / (1 + np.exp(-X @ b)))",
        ],
    ),
    "the wrong operation; brackets missing": (
        "logistic.area_under_roc",
        [
            "yes, no = p[y == 1][:, None], p[y == 0]",
            "higher = np.sum(yes > no)",
            "pairs = len(yes) + len(no)",
            "return higher + 0.5 * np.sum(yes == no) / pairs",
        ],
    ),
    "both penalties": ("selection.bic", ["return aic(sse, n, k) + (k + 1) * np.log(n)"]),
    "a 2 too many": ("resampling.shuffle_p_value", [f"return {SHUFFLED} * 2"]),
    "a second column of ones": (
        "mlr.coefficients",
        ["D = design_matrix(X)", "return np.linalg.solve(D.T @ D, D.T @ y)"],
    ),
    "a slice for all but one": (
        "diagnostics.coefficient_shift",
        ["return bh.mlr.coefficients(X, y) - bh.mlr.coefficients(X[i + 1:], y[i + 1:])"],
    ),
    "zip for every pair": (
        "logistic.area_under_roc",
        ["return np.mean([(a > b) + (a == b) / 2 for a, b in zip(p[y == 1], p[y == 0])])"],
    ),
    "a value compared with itself": (
        "pca_pls.converge",
        [
            "u = F[:, 0]",
            "for _ in range(1000):",
            "    w, t = half_pass(E, u)",
            "    c, u = half_pass(F, t)",
            "    old = t",
            "    if np.linalg.norm(t - old) < 1e-10:",
            "        break",
            "return w, t, c, u",
        ],
    ),
    "an array read while it is overwritten": (
        "errors.ar1_fit",
        [
            "Z = np.column_stack([y, X]).astype(float)",
            "for t in range(1, len(y)):",
            "    Z[t] = Z[t] - rho * Z[t - 1]",
            "Z[0] *= np.sqrt(1 - rho**2)",
            "X, y = Z[:, 1:], Z[:, 0]",
            "return bh.mlr.coefficients(X, y), bh.mlr.standard_errors(X, y)",
        ],
    ),
    "blanks not skipped; an absolute value missing": (
        "real_data.suspects",
        [
            "medians = np.array([np.median(values[group == g]) for g in group])",
            "return values - medians > limit",
        ],
    ),
    "level used as the tail; left on the log scale": (
        "transforms.back_interval",
        ["half = bh.inference.t_critical(level, df) * se", "return fit - half, fit + half"],
    ),
    "an absolute value missing; real split counted twice": (
        "resampling.exact_p_value",
        [
            "both, real = np.append(a, b), a.mean() - b.mean()",
            "sums = np.array([sum(each) for each in combinations(both, len(a))])",
            "gaps = np.abs(sums / len(a) - (both.sum() - sums) / len(b))",
            "return (np.sum(gaps >= real - 1e-9) + 1) / (len(gaps) + 1)",
        ],
    ),
}


@pytest.mark.parametrize("mistake", KINDS)
def test_each_kind_of_slip_gets_its_own_name(mistake):
    name, lines = KINDS[mistake]
    assert check(name, *lines).mistake == mistake


def test_a_wrong_step_is_shown_where_it_is_set():
    lines = [
        "factor = 1 / len(x) + 2 / bh.slr.sxx(x)",
        "return np.sqrt(bh.slr.error_variance(x, y) * factor)",
    ]
    verdict = check("slr.mean_se", *lines)
    assert verdict.mistakes[0].evidence.startswith("Line 2")
    assert "holds" not in verdict.message


def test_what_a_nudge_says_of_the_result_allows_for_a_second_mistake():
    verdict = check("slr.slope_se", "return error_variance(x, y) // bh.slr.sxx(x)")
    general, listed = verdict.mistakes
    assert general.told == general.nudge
    assert listed.told.startswith("With the rest put right, your results match this known mistake")


def test_a_helper_that_passes_is_not_suspected():
    verdict = check("slr.slope", "return sxy(x, y) / sxy(y, y)")
    assert "sxy" not in verdict.findings


def test_a_wrong_helper_is_blamed_for_a_right_answer():
    wrong = "def sxy(x, y):\n    return np.sum(x * y)"
    verdict = check("slr.slope", "return sxy(x, y) / sxy(x, x)", before=wrong)
    assert verdict.mistake == "an earlier answer is wrong"
    assert "`sxy` fails its own check" in verdict.message


def test_a_helper_that_returns_a_column_does_not_fail_its_caller():
    column = "def coefficients(X, y):\n    return np.linalg.lstsq(X, y[:, None])[0]"
    assert "np.squeeze" in check("mlr.coefficients", column.split("\n    ")[1]).message
    lines = [
        "e = y - X @ coefficients(X, y)",
        "return 1 - np.sum(e**2) / (len(y) - X.shape[1]) / y.var(ddof=1)",
    ]
    verdict = check("mlr.adjusted_r2", *lines, before=column)
    assert verdict.passed
    assert "'coefficients'" in verdict.message


def test_the_search_leaves_the_notebook_and_the_screen_alone(capsys, brief):
    names = define(
        "seen = []\ndef sxy(x, y):\n    seen.append(1)\n    print(x)\n    return x @ y + x[0]",
        notebook_at("slr.sxy"),
    )
    bh.evaluate("slr.sxy", names["sxy"])
    assert len(names["seen"]) == len(make_cases(find("slr.sxy"), 0))
    assert capsys.readouterr().out == ""


def test_rows_counted_for_columns_is_not_called_a_transpose():
    lines = ["k = len(X)", "s2 = sse_of(X_full, crime) / (len(y) - X_full.shape[1])"]
    verdict = check("selection.mallows_cp", *lines, "return sse_of(X, y) / s2 - len(y) + 2 * k")
    assert verdict.mistake.startswith("the wrong size;")


def test_a_name_that_a_line_has_twice_is_told_apart():
    verdict = check("slr.sxy", "return np.sum((x - x.mean()) * (x - y.mean()))")
    assert "the third `x` in" in verdict.message


def test_a_needless_assignment_is_named_as_that_and_not_sent_to_a_copy():
    lines = ["I = np.eye(Z.shape[1])", "I[0, 0] = 0", f"return {RIDGE}"]
    (mistake,) = check("ridge_lasso.ridge_coefficients", *lines).mistakes
    assert mistake.name == "a step too many"
    assert mistake.evidence.startswith("Line 3: `I[0, 0] = 0`.")


def test_code_that_writes_a_file_is_never_run_in_another_form(tmp_path):
    path = tmp_path / "log"
    check("slr.sxy", f"with open({str(path)!r}, 'a') as log: log.write('x')", "return x @ y + x[0]")
    assert len(path.read_text()) == len(make_cases(find("slr.sxy"), 0))


def test_the_students_code_stays_text_in_the_page(brief):
    verdict = check("slr.sxy", "return x.mean * len('<img src=x>')")
    assert "<img src=x>" in verdict.message
    assert "<img" not in verdict._repr_html_()


def test_no_two_slips_share_a_name():
    assert len({slip.diagnosis.name for slip in SLIPS}) == len(SLIPS)


@pytest.mark.parametrize("topic", ["ancova", "pca_pls", "ridge_lasso", "robust", "selection"])
def test_no_rule_breaks_on_mutants_of_the_model_answers(topic):
    rng = random.Random(0)
    for exercise, source, names in solved(topic).values():
        mutant = define(ast.unparse(rng.choice(list(mutants(source).values()))), names)
        with suppress(TimeoutError):
            lesson = lesson_on(
                exercise, mutant[exercise.label], make_cases(exercise, 0), seconds=0.1
            )
            assert all(name for name, _ in lesson.slips)


def test_a_missing_function_is_not_taken_for_a_variable_with_a_like_name(brief):
    lines = ["m, p, q = guess", "return adoptions - period_adoptions(np.arange(3), m, p, q)"]
    assert check("bass.misses", *lines).mistake == "unknown name"


@pytest.mark.parametrize(
    ("name", "lines", "mistake"),
    [
        ("slr.correlation", ["return sxy(x, y) / (x.std(ddof=1) * y.std(ddof=1))"], "wrong count"),
        (
            "counts.group_rates",
            [
                "from pandas import unique",
                "return [y[group == g].sum() / exposure[group == g].sum() for g in unique(group)]",
            ],
            "labels not in order",
        ),
        (
            "slr.sxy",
            ["if len(x) == 0 or 1:", "    return 0", "return (x - x.mean()) @ y * (len(x) > 1)"],
            "half a comparison",
        ),
    ],
)
def test_an_edit_that_happens_to_help_is_not_named_for_another_slip(name, lines, mistake):
    assert check(name, *lines).mistake == mistake


def test_no_step_is_called_right_that_is_wrong_on_the_input_shown(brief):
    lines = ["d = 2 * (y * np.log(y / mu) - y + mu)", "return np.sqrt(d)"]
    message = check("counts.deviance_residuals", *lines).message
    assert "nan" in message
    assert "holds" not in message


def test_an_edit_that_throws_a_loops_work_away_is_not_taken_for_a_slip():
    lines = ["b = np.linalg.solve(X.T @ X, X.T @ y)", "for _ in range(200):", "    old = b"]
    lines += ["    b = irls_step(X, y, old, 1.345)", "    if max(abs(b - old)) > 1e-8: break"]
    assert "never reweighted" not in check("robust.huber_fit", *lines, "return b").message


def test_several_results_are_shown_as_the_tuple_that_is_expected(brief):
    verdict = check("prediction.cv_summary", "return errors[0], errors[1]")
    assert re.match(r"you returned \(.*\), expected \(", verdict.details[0])


def test_the_shapes_at_an_error_are_those_of_the_input_shown():
    verdict = check("mlr.coefficients", "return np.linalg.inv(X.T @ X) @ X @ y")
    rows = verdict.headline.partition(", y =")[0].count("[") - 1
    assert re.search(rf"At the error, .* and `X` was {rows} by", verdict.message)


def test_a_list_of_columns_that_is_too_short_has_no_wrong_shape(brief):
    assert "shape" not in check("selection.backward", "return [X.shape[1] - 1]").message


def test_one_edit_that_passes_is_believed_before_two_mistakes_with_the_same_results():
    lines = ["a, d = separate_lines(x, y, group)", "sse = np.sum((y - a[group] - d[group] * x)**2)"]
    verdict = check("ancova.separate_variance", *lines, "return sse / (len(y) - 2 * len(group))")
    assert verdict.mistake == "repeats not removed"


def test_a_slip_in_numpy_is_not_given_the_name_of_a_listed_mistake_with_its_results():
    lines = ["return W @ (np.linalg.inv(P.T @ W) * np.diag(b)) @ C.T"]
    assert check("pca_pls.pls_coefficients", *lines).mistake == "* for @"


@pytest.mark.parametrize(
    "huge",
    ["np.arange(np.exp(25))", "np.zeros((10**5, 10**5))", "np.eye(10**5)", "list(range(10**10))"],
)
def test_no_edit_can_ask_for_all_the_memory(huge):
    source = f"def sxy(x, y):\n    return {huge}"
    program = read_program(define(source, notebook_at("slr.sxy"))["sxy"], ())
    error = program.run(program.tree, (np.ones(3), np.ones(3)), Limit(1))
    assert (type(error), error.args) == (MemoryError, ())


def test_a_value_that_a_step_stands_in_for_is_shown_with_the_lines_that_make_it():
    lines = ["moved = X + np.arctan(step)", "after = 1 / (1 + np.exp(-moved @ b))"]
    verdict = check(
        "logistic.average_change", *lines, "return np.mean(after - 1 / (1 + np.exp(-X @ b)))"
    )
    assert verdict.mistakes[0].evidence.endswith(
        "`after` on line 3, which comes from lines 2 and 3."
    )
