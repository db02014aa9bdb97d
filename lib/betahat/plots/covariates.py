"""The picture of an analysis of covariance."""

from typing import Literal

import numpy as np
from matplotlib.figure import Figure

from betahat.data.arguments import checked
from betahat.plots.levels import draw_level, label_levels, require_drawable
from betahat.plots.results import require_result
from betahat.plots.style import INK, MUTED, figure
from betahat.statistics.models.ancova import Ancova

__all__ = ["ancova_lines"]


@checked
def ancova_lines(result: Ancova, *, slopes: Literal["common", "separate"] = "common") -> Figure:
    r"""Points by group, with parallel or separate lines and their heights at x̄ (ancova-12).

    .. math:: \hat y = \bar y_i + \hat\delta_i (x - \bar x_i)

    Examples
    --------
    >>> import betahat as bh
    >>> cars = bh.datasets.load("mtcars")
    >>> fig = bh.plots.ancova_lines(bh.ancova(cars, response="mpg", group="cyl", covariate="wt"))
    """
    require_result(result, Ancova, "bh.ancova")
    groups, common = result.groups, slopes == "common"
    x, y, group = result.design.columns[-1], result.design.responses[0], str(groups.levels.name)
    require_drawable(groups.levels.tolist(), group)
    lines = "parallel lines" if common else "separate lines"
    fig = figure(f"{y} against {x}, with {lines} for the levels of {group}.")
    axes = fig.subplots()
    middle, keys, heights = groups.x.mean(), [], []
    for level, slope in enumerate(
        np.full(len(groups.levels), groups.slope if common else groups.slopes)
    ):
        own_x, own_y = groups.x[groups.codes == level], groups.y[groups.codes == level]
        # A line reaches beyond its own points only as far as the mean, where it is read.
        along = np.array([min(own_x.min(), middle), middle, max(own_x.max(), middle)])
        line = own_y.mean() + slope * (along - own_x.mean())
        keys.append(draw_level(axes, level, (own_x, own_y), (along, line), n=result.n))
        heights.append(line[1])
    axes.axvline(middle, color=MUTED, linewidth=1, zorder=0)
    axes.plot([middle] * len(heights), heights, "D", color=INK, markerfacecolor="white", zorder=5)
    marks = "adjusted means" if common else "heights"
    axes.set_title(f"{lines.capitalize()}; ◇ marks the {marks} at the mean covariate", fontsize=10)
    label_levels(axes, keys, groups.levels.tolist(), x=x, y=y, group=group)
    return fig
