"""Pictures of an interaction, and of the geometry of an F test."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from betahat.data.columns import as_frame
from betahat.errors import BetahatError, unknown_name
from betahat.plots.levels import draw_level, label_levels, require_drawable
from betahat.plots.results import require_result
from betahat.plots.style import ACCENT, DATA, FIT, INK, MUTED, figure
from betahat.statistics.display import number
from betahat.statistics.models.ols import OLSFit
from betahat.statistics.models.ols.linear_hypotheses import compare, squared_length

__all__ = ["f_test_geometry", "interaction_lines"]

# A numeric moderator with more values than this is drawn in thirds.
_MOST_VALUES = 7


def interaction_lines(fit: OLSFit, data: Any, *, x: str, group: str) -> Figure:
    r"""A fitted line in ``x`` for each level of ``group``: parallel without interaction (hyp-08).

    .. math:: \hat y = (b_0 + b_2 x_2) + (b_1 + b_3 x_2)\,x_1

    ``data`` is the frame that was fitted. Other predictors are held at their mean or their most
    common level, and the points are moved to match, keeping their residuals. A ``group`` of many
    numbers is cut in thirds, with a line at each one's median.

    Examples
    --------
    >>> import betahat as bh
    >>> cars = bh.datasets.load("mtcars")
    >>> fig = bh.plots.interaction_lines(bh.ols("mpg ~ wt * am", cars), cars, x="wt", group="am")
    """
    require_result(fit, OLSFit, "bh.ols")
    columns = _fitted_columns(fit, data)
    for name in (x, group):
        if not isinstance(name, str) or name not in columns:
            raise unknown_name("predictor", name, columns)
    if x == group:
        raise BetahatError(f"'x' and 'group' are both '{x}'. Name two different predictors.")
    codes, levels, names = _levels(columns[group])
    require_drawable(levels, group)
    held = {name: _typical(values) for name, values in columns.items()}
    moved = fit.predict(pd.DataFrame(held | {x: columns[x], group: columns[group]}))
    heights = moved.to_numpy() + fit.solution.residuals
    y = fit.design.responses[0]
    fig = figure(f"{y} against {x}, with a fitted line for each level of {group}.")
    axes, keys = fig.subplots(), []
    for position, level in enumerate(levels):
        own = columns[x][codes == position]
        if isinstance(own, pd.Categorical):
            grid, dodge = own.categories, 0.3 * (position / (len(levels) - 1) - 0.5)
            at, along = own.codes + dodge, np.arange(len(grid), dtype=np.float64) + dodge
        else:
            at, along = own, (grid := np.linspace(own.min(), own.max(), 100))
        line = np.asarray(fit.predict(pd.DataFrame(held | {x: grid, group: level})))
        points = at, heights[codes == position]
        keys.append(draw_level(axes, position, points, (along, line), n=fit.n))
    if isinstance(columns[x], pd.Categorical):
        ticks = np.arange(0, len(grid), len(grid) // 20 + 1)
        crowded = len(ticks) * max(len(str(each)) for each in grid) > 50
        axes.set_xticks(ticks, map(str, grid[ticks]), parse_math=False, rotation=90 * crowded)
    if len(columns) > 2:
        axes.set_title("Lines and points adjusted for the other predictors", fontsize=10)
    label_levels(axes, keys, names, x=x, y=y, group=group)
    return fig


def f_test_geometry(small: OLSFit, big: OLSFit) -> Figure:
    r"""y as three perpendicular pieces, of which the F test compares the last two (hyp-15).

    .. math:: y = \hat y_A + (\hat y - \hat y_A) + r

    Examples
    --------
    >>> import betahat as bh
    >>> cars = bh.datasets.load("mtcars")
    >>> fig = bh.plots.f_test_geometry(bh.ols("mpg ~ wt", cars), bh.ols("mpg ~ wt + hp", cars))
    """
    test = compare(small, big)
    kept = squared_length(small.fitted.to_numpy(), big.design)
    extra = squared_length(small.solution.residuals - big.solution.residuals, big.design)
    # The triangle faces the reader, to scale. The far longer restricted fit recedes.
    across, up = np.sqrt(np.array([extra, big.sse]) / (max(extra, big.sse) or 1))
    origin, corner, foot, top = (-0.5, -0.4), (0, 0), (across, 0), (across, up)
    fig = figure(
        "The response split into the restricted fit, the extra fit and the residual, "
        f"at right angles. {test}.",
        size=(6.4, 4.6),
    )
    axes = fig.subplots()
    axes.fill([-1, 1, 1.875, -0.125], [-0.55, -0.55, 0.15, 0.15], color=FIT, alpha=0.08, lw=0)
    axes.text(0.97, -0.51, "$L$: every fit of the big model", color=FIT, fontsize=9, ha="right")
    pieces = [
        (origin, corner, DATA, "-", r"$\hat y_A$, restricted fit (not to scale)", kept),
        (corner, foot, ACCENT, "-", r"$\hat y - \hat y_A$, extra fit", extra),
        (foot, top, FIT, "-", "$r$, residual", big.sse),
        (corner, top, MUTED, "--", r"$y - \hat y_A$, restricted residual", small.sse),
    ]
    for start, end, colour, dashes, name, square in pieces:
        label = f"{name}: {number(square)}"
        axes.plot(*np.transpose([start, end]), dashes, color=colour, linewidth=2.5, label=label)
    side = min(0.06, across / 3, up / 3)
    axes.plot([across - side, across - side, across], [0, side, side], color=INK, linewidth=0.8)
    for point, name, offset in [
        (origin, "$0$", (-12, -4)),
        (corner, r"$\hat y_A$", (-20, 3)),
        (foot, r"$\hat y$", (5, -14)),
        (top, "$y$", (6, 5)),
    ]:
        axes.plot(*point, "o", color=INK, markersize=5)
        axes.annotate(name, point, offset, textcoords="offset points", color=INK, fontsize=12)
    axes.set(aspect="equal", xlim=(-1, 1.9), ylim=(-0.6, max(up, 0.15) + 0.15))
    axes.set_axis_off()
    axes.set_title(f"{test}", fontsize=10)
    fig.legend(
        loc="outside lower center", ncols=2, frameon=False, fontsize=9, title="Squared lengths"
    )
    return fig


def _fitted_columns(fit: OLSFit, data: Any) -> dict[str, Any]:
    """The fit's variables in the rows that it used, which its design holds only in coded form."""
    design, frame = fit.design, as_frame(data)
    if len(frame) != len(design.used) or not np.allclose(
        design.encoder.encode(frame := frame[design.used])[0], design.X, rtol=1e-9, atol=1e-12
    ):
        raise BetahatError("'data' is not the frame that was fitted. Pass the one given to bh.ols.")
    return design.encoder.read(frame)


def _levels(values: Any) -> tuple[np.ndarray, list[Any], list[str]]:
    """Each row's line, the value at which each line is drawn, and its name."""
    if isinstance(values, pd.Categorical):
        return values.codes, values.categories.tolist(), list(map(str, values.categories))
    levels, codes = np.unique(values, return_inverse=True)
    if len(levels) <= _MOST_VALUES:
        return codes, levels.tolist(), [f"{level:.12g}" for level in levels]
    thirds = np.digitize(values, np.quantile(levels, [1 / 3, 2 / 3]))
    medians = [float(np.median(values[thirds == third])) for third in range(3)]
    names = zip(["low", "middle", "high"], medians, strict=True)
    return thirds, medians, [f"{name}: {number(median)}" for name, median in names]


def _typical(values: Any) -> Any:
    return pd.Series(values).mode()[0] if isinstance(values, pd.Categorical) else values.mean()
