"""The explorers of chapter 06, choosing a model."""

from functools import cache, partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from betahat.data import datasets
from betahat.explore.framework import Choice, NewSample, Numbers, Panel, Pen, Slider, explorer
from betahat.numerics.arrays import Array
from betahat.numerics.sweep import Sweep
from betahat.plots.style import ACCENT, DATA, FIT, MUTED, TRUTH
from betahat.statistics import inference, mlr, prediction, selection
from betahat.statistics.models.selection.stepwise import stepwise

_ROWS = 47  # as in the crime data
_REAL, _OFFERED, _SAMPLES = 3, 10, 200
_DIRECTIONS = {"Forward": "forward", "Backward": "backward", "Stepwise": "both"}
_TERMS = {name: list(datasets.load(name).columns[:-1]) for name in ("uscrime", "cement")}
_RING = {"color": ACCENT, "markersize": 12, "fillstyle": "none", "markeredgewidth": 2}


def _score(criterion: str, sse: Array, n: int, k: Array) -> Array:
    fit = selection.log_likelihood(sse, n)
    return np.asarray(selection.aic(fit, k) if criterion == "AIC" else selection.bic(fit, k, n))


@explorer(
    Panel(("Predicted", -9, 9), ("Observed", -9, 9), title="The 47 rows that were fitted"),
    Panel(("Predicted", -9, 9), ("Observed", -9, 9), title="200 new rows"),
    alt="Observed against predicted values, simulated. As useless predictors are added, the fitted "
    "rows close in on the diagonal and the new rows scatter away from it.",
    size=(6.8, 3.6),
    spare=Slider("Useless predictors", 0, 40, start=0, step=1),
    rng=NewSample(seed=8),
)
def spare_predictors(old: Pen, new: Pen, *, spare: int, rng: Generator) -> Numbers:
    """What do useless predictors do to the fit, and to new predictions?

    The truth is y = x₁ + x₂ + x₃ + noise of variance 1.
    """
    X = np.column_stack([np.ones(_ROWS + 200), rng.standard_normal((_ROWS + 200, _REAL + 40))])
    y = X[:, 1 : _REAL + 1].sum(axis=1) + rng.standard_normal(len(X))
    X = X[:, : 1 + _REAL + spare]
    predicted = X @ mlr.coefficients(X[:_ROWS], y[:_ROWS])
    for pen, rows in ((old, slice(_ROWS)), (new, slice(_ROWS, None))):
        pen.straight(0, 1, color=MUTED, linewidth=1, label="Perfect prediction")
        pen.points(predicted[rows], y[rows], markersize=3, label="Simulated data")
    return {
        "R² of the fit": f"{prediction.r2(y[:_ROWS], predicted[:_ROWS]):.3f}",
        "Training error": f"{prediction.mspe(y[:_ROWS], predicted[:_ROWS]):.2f}",
        "Error on new rows": f"{prediction.mspe(y[_ROWS:], predicted[_ROWS:]):.2f}",
        "Noise variance σ²": "1.00",
    }


@explorer(
    *(
        Panel(("Predictors", -0.6, 10.6), ("Behind the best", -top / 12, top), title=title)
        for title, top in (("AIC", 30), ("BIC", 30), ("Cp", 30), ("Adjusted R²", 0.12))
    ),
    alt="Four criteria against the number of predictors, for simulated data in which three matter. "
    "Each curve drops steeply to its ringed best. After it, BIC climbs fastest.",
    columns=2,
    size=(6.4, 4.6),
    n=Slider("Sample size n", 15, 300, start=47, step=1),
    effect=Slider("Real slopes", 0.1, 1, start=0.6, step=0.05),
    rng=NewSample(seed=13),
)
def four_criteria(*pens: Pen, n: int, effect: float, rng: Generator) -> Numbers:
    """Which criterion finds the true size, and which way does each one err?

    Ten predictors enter in a fixed order, and only the first three matter. The picture is of one
    sample. The percentages are of 200 samples with the same predictors and new noise.
    """
    X = np.column_stack([np.ones(n), rng.standard_normal((300, _OFFERED))[:n]])
    y = effect * X[:, 1 : _REAL + 1].sum(axis=1)[:, None] + rng.standard_normal((n, _SAMPLES))
    # Each column of Q takes its own share out of the SSE, so one product fits all the models.
    sse = np.sum(y**2, axis=0) - np.cumsum((np.linalg.qr(X).Q.T @ y) ** 2, axis=0)
    k = np.arange(1.0, _OFFERED + 2)[:, None]
    scores = {
        "AIC": _score("AIC", sse, n, k),
        "BIC": _score("BIC", sse, n, k),
        "Cp": selection.mallows_cp(sse / (sse[-1] / (n - k[-1])), 1, n, k),
        "Adjusted R²": -mlr.adjusted_r2(sse, sse[0], df_error=n - k, df_total=n - 1),  # type: ignore[arg-type]
    }
    numbers = {}
    for pen, (name, score) in zip(pens, scores.items(), strict=True):
        sizes, first = np.argmin(score, axis=0), np.asarray(score)[:, 0]
        pen.vertical(_REAL, color=TRUTH, linestyle="--", label="True size")
        pen.line(k.ravel() - 1, first - first.min(), marker="o", markersize=4, linewidth=1.5)
        pen.points(sizes[0], 0, label="Its choice", **_RING)
        few, many = np.mean(sizes < _REAL), np.mean(sizes > _REAL)
        numbers[name] = f"picks {sizes[0]}; too few in {few:.0%}, too many in {many:.0%}"
    return numbers


@cache
def _walk(name: str, direction: str, criterion: str) -> list[tuple[float, np.ndarray, Array]]:
    """At each step: the score, which terms are in, and the change if each one were switched."""
    frame, terms = datasets.load(name), _TERMS[name]
    formula = f"{frame.columns[-1]} ~ ."
    options: dict[str, Any] = {"direction": _DIRECTIONS[direction], "criterion": criterion.lower()}
    path = stepwise(formula, frame, **options).path
    data = frame.to_numpy(float)
    empty = Sweep.start(data[:, :-1], data[:, -1], intercept=True)
    inside, steps = np.full(len(terms), direction == "Backward"), []
    for term, score in zip(path["term"], path[criterion.lower()], strict=True):
        inside = inside ^ (np.array(terms) == term)
        switched = inside ^ np.eye(len(terms), dtype=bool)
        sse = np.array([empty.add(np.flatnonzero(each).tolist()).sse for each in switched])
        changes = _score(criterion, sse, len(data), switched.sum(axis=1) + 1) - score
        steps.append((score, inside, changes))
    return steps


def _name_the_terms(terms: list[str], axes: Axes) -> None:
    axes.set_yticks(-np.arange(len(terms)), terms)
    # The last moves change the score by 1 or 2, and the first by 30.
    axes.set_xscale("symlog", linthresh=2)
    axes.set_xticks([-20, -2, 0, 2, 20], ["−20", "−2", "0", "2", "20"])
    axes.minorticks_off()


def _search_panels(name: str, steps: int, low: float, high: float) -> tuple[Panel, Panel]:
    terms = _TERMS[name]
    return (
        Panel(
            ("Change in score (log beyond ±2)", -70, 70),
            ("", 0.3 - len(terms), 0.7),
            title="If one term were switched",
            backdrop=partial(_name_the_terms, terms),
        ),
        Panel(("Step", -0.4, steps + 0.4), ("Score", low, high), title="The path so far"),
    )


def _show_step(
    moves: Pen, path: Pen, name: str, direction: str, criterion: str, step: int
) -> Numbers:
    steps = _walk(name, direction, criterion)[: step + 1]
    score, inside, changes = steps[-1]
    rows = -np.arange(len(inside))
    allowed = {"Forward": ~inside, "Backward": inside, "Stepwise": inside | ~inside}[direction]
    moves.vertical(0)
    moves.segments(0, rows[allowed], changes[allowed], rows[allowed])
    changes = np.where(allowed, changes, 0)
    moves.points(changes[inside], rows[inside], color=FIT, marker="s", markersize=7, label="In")
    outside = {"color": DATA, "markerfacecolor": "white", "markeredgewidth": 1, "markersize": 6}
    moves.points(changes[~inside], rows[~inside], label="Out", **outside)
    best = int(np.argmin(changes))
    helps = changes[best] < 0
    moves.points(
        changes[[best] * int(helps)], rows[[best] * int(helps)], label="Next move", **_RING
    )
    path.line(np.arange(len(steps)), [each[0] for each in steps], marker="o", markersize=5)
    move = f"{'drop' if inside[best] else 'add'} {_TERMS[name][best]} ({changes[best]:.2f})"
    return {
        "Moves made": f"{len(steps) - 1}",
        "Predictors in": f"{inside.sum()}",
        "Score": f"{criterion} {score:.2f}",
        "Next move": move if helps else "none helps, so stop",
    }


@explorer(
    *_search_panels("uscrime", 9, 635, 705),
    alt="Left: how the score would change if each of 15 predictors of crime were added or dropped, "
    "with the best move ringed. Right: the score falls at each step, by less and less.",
    size=(6.8, 4.2),
    direction=Choice("Search", list(_DIRECTIONS)),
    criterion=Choice("Criterion", ["AIC", "BIC"]),
    step=Slider("Step", 0, 9, start=0, step=1),
)
def crime_search(moves: Pen, path: Pen, *, direction: str, criterion: str, step: int) -> Numbers:
    """Do forward, backward and stepwise search end at the same model of crime?"""
    return _show_step(moves, path, "uscrime", direction, criterion, step)


@explorer(
    *_search_panels("cement", 4, 60, 115),
    alt="Left: how the score would change if each of four ingredients of cement were added or "
    "dropped, with the best move ringed. Right: the score at each step so far.",
    size=(6.8, 3.2),
    direction=Choice("Search", list(reversed(_DIRECTIONS))),
    criterion=Choice("Criterion", ["BIC", "AIC"]),
    step=Slider("Step", 0, 4, start=0, step=1),
)
def cement_search(moves: Pen, path: Pen, *, direction: str, criterion: str, step: int) -> Numbers:
    """Can the first predictor to enter be worth dropping later?"""
    return _show_step(moves, path, "cement", direction, criterion, step)


@explorer(
    Panel(("Column of noise", 0, 26), ("t statistic in the chosen model", -5.5, 5.5)),
    alt="The t statistics of the noise columns that a stepwise search chose. They are far from 0 "
    "on the rows that chose them, and mostly fall back on fresh rows.",
    offered=Slider("Columns offered", 1, 25, start=15, step=1),
    criterion=Choice("Criterion", ["AIC", "BIC"]),
    rng=NewSample(seed=10),
)
def noise_search(pen: Pen, *, offered: int, criterion: str, rng: Generator) -> Numbers:
    """What does a stepwise search find when there is nothing to find?

    The response and every column are independent noise, on 47 rows.
    """
    (X, fresh_X), (y, fresh_y) = (
        rng.standard_normal((2, _ROWS, 26)),
        rng.standard_normal((2, _ROWS)),
    )
    X[:, 0] = fresh_X[:, 0] = 1
    search = stepwise(X[:, 1 : offered + 1], y, criterion=criterion.lower())  # type: ignore[arg-type]
    chosen = [int(name.removeprefix("x")) for name in search.terms]
    t, again = search.fit.t.to_numpy()[1:], (fresh_X[:, [0, *chosen]], fresh_y)
    fresh = (mlr.coefficients(*again) / mlr.standard_errors(*again))[1:]
    cut = inference.t_critical(0.025, search.fit.df_residual)
    pen.band([0, 26], -cut, cut, color=MUTED, label="p above 0.05")
    pen.points(
        np.setdiff1d(np.arange(1, offered + 1), chosen),
        0,
        marker="x",
        markeredgewidth=1,
        label="Not chosen",
    )
    pen.segments(chosen, t, chosen, fresh)
    pen.points(chosen, t, color=ACCENT, markersize=8, label="Same rows")
    pen.points(chosen, fresh, color=FIT, marker="s", markersize=6, label="Fresh rows")
    return {
        "Columns chosen": f"{len(chosen)} of {offered}",
        "R²": f"{search.fit.r2:z.2f}",
        "p < 0.05 on the same rows": f"{np.sum(abs(t) > cut)}",
        "p < 0.05 on fresh rows": f"{np.sum(abs(fresh) > cut)}",
    }
