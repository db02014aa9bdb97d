"""Slips that no exercise lists, found in the answer's own code."""

import ast
import random
import re
from contextlib import suppress

import numpy as np
import pytest
from tutoring import check, notebook_at, solved

import betahat as bh
from benchmarks.trust.beginners import define
from benchmarks.trust.mutants import mutants
from betahat.checking import explaining, make_cases
from betahat.checking.tutor import lesson_on, rivals
from betahat.checking.tutor.program import Limit, read_program
from betahat.checking.tutor.remembering import with_memory
from betahat.checking.tutor.slips import SLIPS
from betahat.exercises import find


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """What is found must not depend on how fast this machine is."""
    monkeypatch.setattr(explaining, "SECONDS", 2)
    monkeypatch.setattr(rivals, "_SECONDS", 0.5)


@pytest.fixture
def brief(monkeypatch):
    """For answers that no edit can mend, where a search would use all the time that it has."""
    monkeypatch.setattr(explaining, "SECONDS", 0.25)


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
    "blanks not skipped; only high values": (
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
    "a label for a position": (
        "robust.median_square",
        ["return pd.Series(r**2).sort_values()[(len(r) + 1) // 2 - 1]"],
    ),
    "lined up by label": (
        "selection.shuffle_importance",
        [
            "table = pd.DataFrame(X).copy()",
            "table[j] = table[j].iloc[order]",
            "return np.mean((y - table.to_numpy() @ b)**2) - np.mean((y - X @ b)**2)",
        ],
    ),
    "solve for an inverse": ("mlr.coefficients", ["return np.linalg.solve(X.T @ X) @ X.T @ y"]),
    "unknown name": ("prediction.rmse", ["return Math.sqrt(np.mean((y - predicted)**2))"]),
    "and and or confused": (
        "robust.huber_weights",
        ["return np.array([1 if v >= -k or v <= k else k / abs(v) for v in u])"],
    ),
    "values that can be read only once": (
        "selection.best_subset",
        [
            "choices = combinations(range(1, X.shape[1]), m)",
            "scores = [sse_of(X[:, [0, *each]], y) for each in choices]",
            "return [0, *list(choices)[np.argmin(scores)]]",
        ],
    ),
    "the axis wrong or missing": (
        "pca_pls.principal_axes",
        ["return np.flip(np.linalg.eigh(np.corrcoef(X, rowvar=False))[1])[:, :m]"],
    ),
    "the wrong comparison": (
        "hypotheses.indicators",
        ["return np.array([group >= g for g in np.unique(group) if g != baseline]).T * 1.0"],
    ),
    "a sign wrong": (
        "slr.residuals",
        ["fitted = intercept(x, y) - slope(x, y) * x", "return y - fitted"],
    ),
    "a function too many": (
        "resampling.ratio_interval",
        [
            "ordered = np.sort(draws, axis=0)",
            "ratios = [row[i] / row[j] for row in ordered]",
            "return tuple(np.quantile(ratios, [0.5 - level / 2, 0.5 + level / 2]))",
        ],
    ),
}


@pytest.mark.parametrize("mistake", KINDS)
def test_each_kind_of_slip_gets_its_own_name(mistake):
    name, lines = KINDS[mistake]
    assert check(name, *lines, before="import pandas as pd").mistake == mistake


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
    lines = [
        "I = np.eye(Z.shape[1])",
        "I[0, 0] = 0",
        "return np.linalg.solve(Z.T @ Z + lam * I, Z.T @ y)",
    ]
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
