"""Pictures of principal components, and of regressions on components."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, PercentFormatter

from betahat.data.arguments import checked
from betahat.data.kinds import Count
from betahat.errors import BetahatError
from betahat.plots.annotation import shortened
from betahat.plots.results import require_result
from betahat.plots.style import ACCENT, DATA, FIT, MUTED, SERIES, dots, figure
from betahat.statistics.components.principal import require_components
from betahat.statistics.models.components.component_fit import ComponentFit
from betahat.statistics.models.components.pca import PrincipalComponents
from betahat.statistics.models.components.pls import PLSFit

__all__ = ["component_errors", "component_scores", "explained_variation", "scree", "vip_scores"]

_MOST_NAMES = 25
_MOST_ARROWS = 10
_MOST_COMPONENTS = 30


def scree(fit: PrincipalComponents) -> Figure:
    r"""The variance of each component with Kaiser's cut, and the running share (pca-07).

    .. math:: \lambda_j \text{ against } j

    Examples
    --------
    >>> import betahat as bh
    >>> fig = bh.plots.scree(bh.pca(bh.datasets.load("usarrests").set_index("state")))
    """
    require_result(fit, PrincipalComponents, "bh.pca")
    table = fit.table().iloc[:_MOST_COMPONENTS]
    fig = figure("A scree plot: each component's variance, and the running share.", size=(7.6, 3.4))
    left, right = fig.subplots(1, 2)
    for axes, column, cut, label in [
        (left, "variance", fit.variances.sum() / len(fit.loadings), "mean variance (Kaiser)"),
        (right, "cumulative", 0.95, "95%"),
    ]:
        axes.plot(np.arange(1, len(table) + 1), table[column], "o-", markersize=4, clip_on=False)
        axes.axhline(cut, color=ACCENT, linestyle="--", linewidth=1, label=label)
        axes.legend(frameon=False, fontsize=9)
        of_all = f" (first {len(table)} of {len(fit.variances)})"
        _count_axis(axes, len(table), "component" + of_all * (len(table) < len(fit.variances)))
    left.set(ylabel="variance", ylim=(0, None))
    _share_axis(right, "running share of the variance")
    return fig


@checked
def component_scores(
    fit: PrincipalComponents, *, across: Count = 1, up: Count = 2, arrows: bool = True
) -> Figure:
    r"""The rows on two components, with arrows for the ten longest loadings (pca-11).

    .. math:: (t_{i1}, t_{i2}) \text{ for each row}, \quad (v_{j1}, v_{j2}) \text{ for each column}

    Both axes have one scale, and all arrows are stretched by one factor.

    Examples
    --------
    >>> import betahat as bh
    >>> fig = bh.plots.component_scores(bh.pca(bh.datasets.load("usarrests").set_index("state")))
    """
    require_result(fit, PrincipalComponents, "bh.pca")
    require_components(max(across, up), most=len(fit.variances))
    pair = [across - 1, up - 1]
    scores, shares = fit.scores.iloc[:, pair].to_numpy(), fit.table().share.iloc[pair]
    fig = figure(f"The rows on principal components {across} and {up}.", size=(6.4, 4.8))
    axes = fig.subplots()
    for line in (axes.axhline, axes.axvline):
        line(0, color=MUTED, linewidth=0.6)
    axes.plot(*scores.T, "o", **dots(fit.n))
    x_label, y_label = (f"{name} ({share:.1%} of the variance)" for name, share in shares.items())
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.set_aspect("equal", adjustable="datalim")
    if arrows:
        _loading_arrows(axes, fit.loadings.iloc[:, pair], reach=0.8 * np.abs(scores).max())
    return fig


def component_errors(fit: ComponentFit, *others: ComponentFit) -> Figure:
    r"""The cross-validated error against the number of components, for each fit given (pls-14).

    .. math:: \mathrm{CV}(m) \text{ against } m

    A band spans one standard error each way, and a ring marks the number chosen.

    Examples
    --------
    >>> import betahat as bh
    >>> model, cars = "mpg ~ wt + hp + disp + qsec", bh.datasets.load("mtcars")
    >>> fig = bh.plots.component_errors(bh.pls(model, cars), bh.pcr(model, cars))
    """
    fig = figure("Cross-validated error against the number of components, with the lowest ringed.")
    axes, curves = fig.subplots(), []
    for each, colour, style in zip([fit, *others], cycle(SERIES), cycle(["o-", "s--", "^:"])):
        require_result(each, ComponentFit, "bh.pls or bh.pcr")
        if (cv := each.cv) is None:
            raise BetahatError("This fit was not cross-validated. Fit it without 'components'.")
        m, label = each.components, f"{each.method}: lowest at {each.components}"
        size = 4 if len(cv) <= _MOST_COMPONENTS else 0
        axes.plot(cv.components, cv.mse, style, color=colour, markersize=size, label=label)
        band = cv.mse - cv.se, cv.mse + cv.se
        axes.fill_between(cv.components, *band, color=colour, alpha=0.15, linewidth=0)
        axes.plot(m, cv.mse[m - 1], "o", color=colour, markersize=11, fillstyle="none")
        curves.append(cv.mse)
    errors = pd.concat(curves)
    # On a plain scale, a large first error would flatten the part that decides.
    if errors.max() > 20 * errors.min() > 0:
        axes.set_yscale("log")
        axes.set_ylim(bottom=errors.min() / 2)
        if errors.max() < 1e4 * errors.min():
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_major_formatter("{x:g}")
    _count_axis(axes, max(map(len, curves)), "number of components")
    axes.set_ylabel("cross-validated MSE ± 1 standard error")
    fig.legend(loc="outside upper center", ncols=2, frameon=False, fontsize=9)
    return fig


def explained_variation(fit: ComponentFit) -> Figure:
    """The share of the predictors, and of each response, that the first components explain.

    Examples
    --------
    >>> import betahat as bh
    >>> fit = bh.pls("mpg ~ wt + hp + qsec", bh.datasets.load("mtcars"), components=2)
    >>> fig = bh.plots.explained_variation(fit)
    """
    require_result(fit, ComponentFit, "bh.pls or bh.pcr")
    fig = figure("The share of variation explained against the number of components.")
    axes, shares = fig.subplots(), fit.explained
    lines = axes.plot(shares.index, shares.iloc[:, 0], "s--", color=DATA, markersize=4)
    lines += axes.plot(shares.index, shares.iloc[:, 1:], "o-", markersize=4)
    names = [shortened(name) for name in shares.columns[: len(SERIES)]]
    for text in axes.legend(lines[: len(names)], names, frameon=False, fontsize=9).get_texts():
        text.set_parse_math(False)
    _count_axis(axes, fit.components, "number of components")
    _share_axis(axes, "variation explained, in the rows fitted")
    return fig


def vip_scores(fit: PLSFit) -> Figure:
    """Each predictor's VIP beside the line at 1: sorted bars, or a curve if there are many.

    Examples
    --------
    >>> import betahat as bh
    >>> fig = bh.plots.vip_scores(bh.pls("mpg ~ wt + hp + qsec", bh.datasets.load("mtcars")))
    """
    require_result(fit, PLSFit, "bh.pls")
    alt, vip = "The importance of each predictor in the projection, against a line at 1.", fit.vip
    guide: dict[str, Any] = {"color": ACCENT, "linestyle": "--", "linewidth": 1}
    if len(vip) <= _MOST_NAMES:
        fig, vip = figure(alt, size=(6.4, 1.2 + 0.22 * len(vip))), vip.sort_values()
        axes = fig.subplots()
        axes.barh(range(len(vip)), vip, color=FIT)
        axes.set_yticks(range(len(vip)), map(shortened, vip.index), parse_math=False)
        axes.axvline(1, **guide)
        axes.set_xlabel("VIP")
        return fig
    fig = figure(alt)
    axes, named = fig.subplots(), np.linspace(0, len(vip) - 1, 9).astype(int)
    axes.plot(vip.to_numpy())
    names = map(shortened, vip.index[named])
    axes.set_xticks(named, names, parse_math=False, rotation=30, ha="right")
    axes.axhline(1, **guide)
    axes.set(xlabel="predictors, in order", ylabel="VIP", ylim=(0, None))
    return fig


def _loading_arrows(axes: Axes, loadings: pd.DataFrame, *, reach: float) -> None:
    lengths = np.hypot(*loadings.to_numpy().T)
    longest = np.argsort(-lengths)[:_MOST_ARROWS]
    tips = loadings.to_numpy()[longest] * reach / lengths.max()
    arrow = {"arrowstyle": "->", "color": ACCENT, "shrinkA": 0, "shrinkB": 0}
    for tip in tips:
        axes.annotate("", tip, (0, 0), arrowprops=arrow, annotation_clip=False)
    axes.update_datalim(tips * [1.6, 1.1])
    for side in (-1, 1):
        below = -np.inf
        # Going up each side, a name that would touch the one below moves up, on a thin line.
        for j in sorted(np.flatnonzero((tips[:, 0] < 0) == (side < 0)), key=lambda j: tips[j, 1]):
            below = max(tips[j, 1], below + 0.11 * reach)
            place = tips[j, 0] + 0.08 * side * reach, below
            axes.plot(*zip(tips[j], place, strict=True), color=MUTED, linewidth=0.5)
            axes.text(
                *place,
                shortened(loadings.index[longest[j]]),
                color=ACCENT,
                fontsize=9,
                ha="left" if side > 0 else "right",
                va="center",
                parse_math=False,
                bbox={"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 0.5},
            )
    if len(longest) < len(lengths):
        axes.set_title(f"Arrows: the {len(longest)} longest of {len(lengths)} loadings", fontsize=9)


def _count_axis(axes: Axes, most: int, label: str) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    axes.set(xlabel=label, xlim=(0.5, most + 0.5))


def _share_axis(axes: Axes, label: str) -> None:
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(ylabel=label, ylim=(0, 1.03))
