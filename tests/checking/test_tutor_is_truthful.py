"""Edits that pass without undoing the slip, and other ways to mislead."""

import re

import pytest
from tutoring import check

from betahat.checking import explaining
from betahat.checking.tutor import rivals
from betahat.checking.tutor.slips import SLIPS


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """What is found must not depend on how fast this machine is."""
    monkeypatch.setattr(explaining, "SECONDS", 2)
    monkeypatch.setattr(rivals, "_SECONDS", 0.5)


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
    "a count given a minus": (
        "selection.mallows_cp",
        [
            "n = len(y)",
            "p = X.shape[1] - 1",
            "mse_full = sse_of(X_full, y) / (n - X_full.shape[1])",
            "cp = sse_of(X, y) / mse_full - (n + 2 * p)",
            "return cp",
        ],
        "one parameter too many",
    ),
    "a step in place of another step": (
        "pca_pls.half_pass",
        [
            "raw = np.dot(M.T, score)",
            "weights = raw / np.dot(raw, raw)",
            "new_score = np.dot(M, raw)",
            "return weights, new_score",
        ],
        "Line 2",
    ),
    "a wrong value turned round at its use": (
        "logistic.newton_step",
        [
            "p = 1 / (1 + np.exp(X @ b))",
            "W = np.diag(p * (1 - p))",
            "info = X.T @ W @ X",
            "score = X.T @ (y - p)",
            "return b + np.linalg.inv(info) * score",
        ],
        "Line 5: `p`",
    ),
    "a stopping test disabled": (
        "counts.poisson_fit",
        [
            "offset = np.log(exposure)",
            "beta = np.zeros(X.shape[1])",
            "beta[0] = np.log(np.sum(y) / np.sum(exposure))",
            "for i in range(50):",
            "    means = np.exp(offset + X @ beta)",
            "    info = X.T @ (means[:, None] * X)",
            "    d = np.linalg.solve(info, X.T @ (y - means))",
            "    beta += d",
            "    if max(d) < 1e-8:",
            "        break",
            "se = np.sqrt(np.diag(np.linalg.inv(info)))",
            "return beta, se",
        ],
        "break and continue",
    ),
    "a tolerance replaced by a count": (
        "counts.poisson_fit",
        [
            "n, k = X.shape",
            "offset = np.log(exposure)",
            "beta = np.zeros(k)",
            "beta[0] = np.log(np.sum(y) / np.sum(exposure))",
            "for i in range(50):",
            "    means = np.exp(offset + X @ beta)",
            "    C = np.linalg.inv(X.T @ np.diag(means) @ X)",
            "    d = C @ X.T @ (y - means)",
            "    beta += d",
            "    if np.max(np.abs(d)) > 1e-8:",
            "        break",
            "return beta, np.diag(C)",
        ],
        "a fixed number",
    ),
    "a power made 0": (
        "slr.slope_se",
        ["s = np.sqrt(error_variance(x, y))", "return s * np.sqrt(x.mean() ** 2 / bh.slr.sxx(x))"],
        "wrong count",
    ),
    "a root that undoes a square": (
        "diagnostics.cooks_distance",
        [
            "n, k = X.shape",
            "r = bh.mlr.residuals(X, y)",
            "h = bh.diagnostics.leverage(X)",
            "s2 = np.sum(r**2) / (n - k)",
            "scale = k * s2**2",
            "movement = r**2 * h / (1 - h)",
            "return movement / scale",
        ],
        "a square root missing",
    ),
    "a factor taken out and put back": (
        "transforms.inverse_box_cox",
        [
            "if lam == 0:",
            "    return np.exp(z)",
            "base = (z + 1) * lam",
            "return np.power(base, 1 / lam)",
        ],
        "not multiplied",
    ),
    "a listed mistake that the edit has made": (
        "hypotheses.slope_at",
        [
            "b0, b1, b2, b3 = bh.mlr.coefficients(X, y)",
            "r = bh.mlr.residuals(X, y)",
            "V = np.linalg.inv(X.T @ X) * r.dot(r) / (len(y) - 4)",
            "variance = V[1, 1] + at**2 * (V[3, 3] + 2 * V[1, 3])",
            "return b1 + b3 * at, variance**0.5",
        ],
        "a square too many",
    ),
    "a listed mistake on some inputs only": (
        "counts.quasi_interval",
        [
            "coef = bh.counts.coefficients(X, y)",
            "m = np.exp(X @ coef)",
            "phi = np.sum((y - m) ** 2 / m) / (len(m) - 1)",
            "cov = phi * np.linalg.inv((X.T * m) @ X)",
            "se = np.sqrt(cov[1, 1])",
            "margin = stats.norm.ppf((1 + level) / 2) * se",
            "return np.exp(coef[j]), np.exp(coef[j] - margin), np.exp(coef[j] + margin)",
        ],
        "divided by n",
    ),
    "a right name beside a guessed one": (
        "selection.backward",
        [
            "keep = list(range(X.shape[1]))",
            "while len(keep) > 1:",
            "    now = aic_of(X[:, keep], y)",
            "    aics = []",
            "    for leaving in keep[1:]:",
            "        shorter = [number for number in keep if number != leaving]",
            "        aics.append(aic_of(X[:, shorter], crime))",
            "    if min(aics) < now:",
            "        keep.pop(int(np.argmin(aics)))",
            "    else:",
            "        break",
            "return keep",
        ],
        "unknown name",
    ),
    "right results spoiled to match a listed mistake": (
        "diagnostics.partial_residuals",
        [
            "b = bh.mlr.coefficients(X, y)",
            "others = np.asarray(X)",
            "others[:, j] = 0",
            "return y - others @ b",
        ],
        "column before",
    ),
    "a function added to itself": (
        "mlr.standard_errors",
        [
            "r = pd.Series(bh.mlr.residuals(X, y))",
            "s2 = r.var(ddof=X.shape[1])",
            "cjj = np.diag(np.linalg.inv(X.T @ X))",
            "return np.sqrt(np.diag(s2 * cjj))",
        ],
        "the diagonal missing",
    ),
    "an array of integers mended by a root": (
        "ancova.separate_lines",
        [
            "labels = np.unique(group)",
            "a, d = np.zeros_like(labels), np.zeros_like(labels)",
            "for i in labels:",
            "    rows = group == i",
            "    a[i] = bh.slr.intercept(x[rows], y[rows])",
            "    d[i] = bh.slr.slope(x[rows], y[rows])",
            "return a, d",
        ],
        "a square root missing",
    ),
    "a test left out of what a value comes from": (
        "diagnostics.count_flags",
        [
            "n = len(h)",
            "high_leverage = 0",
            "high_dffits = 0",
            "for i in range(n):",
            "    d = t[i] * np.sqrt(h[i] / (1 - h[i]))",
            "    if h[i] > 2 * k / n:",
            "        high_leverage += 1",
            "    elif abs(d) > np.sqrt(2 * k / n):",
            "        high_dffits += 1",
            "return high_leverage, high_dffits",
        ],
        "lines 4, 10 and 11",
    ),
    "a number in place of a list": (
        "robust.robust_scale",
        ["sizes = [abs(value) for value in r]", "return np.percentile(sizes, 0.5) / 0.6745"],
        "Line 2: `sizes",
    ),
    "a step stood in and turned back": (
        "errors.feasible_fit",
        [
            "r = y - X @ np.linalg.pinv(X) @ y",
            "gamma = np.linalg.pinv(Z) @ (np.log(abs(r)) ** 2)",
            "variances = Z @ np.exp(gamma)",
            "XtW = X.T / variances",
            "return np.linalg.solve(XtW @ X, XtW @ y)",
        ],
        "variances as weights",
    ),
    "a size where any larger one would do": (
        "pca_pls.axis_variances",
        [
            "last = X.shape[1] - 1",
            "scores = standardise(X) @ principal_axes(X, last)",
            "return np.diag(np.atleast_2d(np.cov(scores.T)))",
        ],
        "the wrong size",
    ),
    "a value changed only to miss a lookup": (
        "transforms.box_cox",
        [
            "special_cases = {0: np.log(y), 0.5: np.sqrt(y), 1: y - 1}",
            "if lam in special_cases:",
            "    return special_cases[lam]",
            "return (np.float_power(y, lam) - 1) / lam",
        ],
        "the wrong scale",
    ),
    "a count taken from itself": (
        "selection.bic",
        [
            "parameters = k + 1",
            "misfit = aic(sse, n, k) - 2",
            "return misfit + np.log(n) * parameters",
        ],
        "wrong count",
    ),
    "an edit that disturbs the few inputs that fail": (
        "real_data.repeats",
        [
            'labels = ["".join(str(part) for part in row) for row in keys]',
            "return np.array([label in labels[:i] for i, label in enumerate(labels)])",
        ],
        "off by one",
    ),
    "wrong entries picked out afterwards": (
        "mlr.standard_errors",
        [
            "mse = np.sum((y - bh.mlr.fitted(X, y)) ** 2) / (len(y) - 2)",
            "C = np.linalg.inv(X.T @ X)",
            "ses = []",
            "for j in range(X.shape[1]):",
            "    ses.append(np.sqrt(mse * C[j]))",
            "return np.array(ses)",
        ],
        "Line 7: `return",
    ),
    "a line moved to where it has no effect": (
        "counts.poisson_fit",
        [
            "b = np.zeros(X.shape[1])",
            "b[0] = np.log(y.sum() / exposure.sum())",
            "for _ in range(50):",
            "    mu = exposure * np.exp(X @ b)",
            "    step = np.linalg.solve(X.T @ np.diag(mu) @ X, X.T @ (y - mu))",
            "    b = b + step",
            "    if np.abs(step).max() < 1e-8:",
            "        break",
            "mu = np.exp(X @ b)",
            "return b, np.sqrt(np.diag(np.linalg.inv(X.T @ np.diag(mu) @ X)))",
        ],
        "wrong order",
    ),
    "a line indented so that an empty loop skips it": (
        "selection.backward",
        [
            "keep = list(range(X.shape[1]))",
            "while True:",
            "    now = aic_of(X[:, keep], y)",
            "    trials = []",
            "    for col in keep[1:]:",
            "        shorter = keep.copy()",
            "        shorter.remove(col)",
            "        trials.append((aic_of(X[:, shorter], y), shorter))",
            "    lowest, winner = min(trials)",
            "    if lowest >= now:",
            "        return keep",
            "    keep = winner",
        ],
        "`trials = []`",
    ),
    "a starting value that only happens to do": (
        "counts.poisson_fit",
        [
            "n, k = X.shape",
            "beta = np.zeros(k)",
            "beta[0] = sum(y) / sum(exposure)",
            "for iteration in range(50):",
            "    means = np.exp(np.log(exposure) + X @ beta)",
            "    cov = np.linalg.inv(X.T @ (X * means[:, None]))",
            "    change = cov @ X.T @ (y - means)",
            "    beta += change",
            "    if max(abs(change)) < 1e-8:",
            "        break",
            "    return beta, np.sqrt(np.diag(cov))",
        ],
        "a square root missing",
    ),
    "a call blamed for a name that is set elsewhere": (
        "slr.slope",
        ["sxx = sxy(x, x)", "sxy = sxy(x, y)", "return sxy / sxx"],
        "Line 2: `sxy`",
    ),
    "an array of zeros added up": (
        "hypotheses.three_pieces",
        [
            "bA = restricted_fit(X, y, A, np.zeros(2))",
            "b = bh.mlr.coefficients(X, y)",
            "first = np.sum((X @ bA) ** 2)",
            "second = np.sum((X @ b - X @ bA) ** 2)",
            "third = np.sum((y - X @ bA) ** 2)",
            "return first, second, third",
        ],
        "not added up",
    ),
    "two results taken for a matrix": (
        "logistic.calibration",
        [
            "edges = np.linspace(0, 1, bins)",
            "predicted, observed = [], []",
            "for left, right in zip(edges[:-1], edges[1:]):",
            "    inside = (p >= left) & (p < right)",
            "    predicted.append(np.mean(p[inside]))",
            "    observed.append(np.mean(y[inside]))",
            "return np.array(predicted), np.array(observed)",
        ],
        "matrix",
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


def test_of_two_edits_that_pass_only_the_likelier_is_shown():
    lines = ["D = np.column_stack([y**0, treated, post, treated * post])"]
    lines += ["return np.linalg.lstsq(D, y)[0][2]"]
    evidence = check("causal.double_difference", *lines).mistakes[0].evidence
    assert re.findall(r"Line \d", evidence) == ["Line 3"]


def test_names_that_are_mixed_up_are_shown_where_they_are_set_and_where_they_are_used():
    lines = ["heights, slopes = [], []", "for g in np.unique(group):"]
    lines += ["    A = np.column_stack([x, x**0])[group == g]"]
    lines += ["    a, b = np.linalg.lstsq(A, y[group == g])[0]"]
    lines += ["    heights.append(a), slopes.append(b)", "return heights, slopes"]
    evidence = check("ancova.separate_lines", *lines).mistakes[0].evidence
    assert re.fullmatch("Line 5: .*\nLine 6: .*", evidence)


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
    assert "one way to mend it" in verdict.message


def test_no_nudge_says_what_the_formula_has_where_an_edit_has_only_passed():
    assert not [x for x in SLIPS if re.search("[Tt]he formula (has|takes|uses)", x.diagnosis.nudge)]


def test_a_variable_that_a_loop_changes_is_shown_where_it_is_changed():
    lines = ["u = (x - x.mean()) / x.std(ddof=1)", "columns = []", "for d in range(1, degree + 1):"]
    lines += ["    u = u**d", "    columns.append(u)", "return np.column_stack(columns)"]
    assert "`u = u**d`" in check("transforms.polynomial_columns", *lines).message
