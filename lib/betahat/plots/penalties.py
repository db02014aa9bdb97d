"""Pictures of a ridge or lasso fit."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from betahat.errors import BetahatError
from betahat.numerics.arrays import Array
from betahat.plots.annotation import shortened
from betahat.plots.results import require_result
from betahat.plots.style import ACCENT, DATA, FIT, MUTED, SERIES, dots, figure
from betahat.statistics.display import number
from betahat.statistics.models.penalties.penalised import PenalisedFit

__all__ = ["coefficient_path", "penalty_cv_curve", "penalty_panel", "penalty_residuals"]


def coefficient_path(fit: PenalisedFit) -> Figure:
    r"""Each standardised coefficient against log lam, with the largest named (pen-17).

    .. math:: b_j(\lambda) \text{ against } \log \lambda

    Examples
    --------
    >>> import betahat as bh
    >>> fit = bh.lasso("mpg ~ wt + hp + qsec", bh.datasets.load("mtcars"))
    >>> fig = bh.plots.coefficient_path(fit)
    """
    fig = figure(f"{_name(fit)}: a curve for each coefficient, which goes to 0 as lam grows.")
    _draw_path(fig.subplots(), fit)
    return fig


def penalty_cv_curve(fit: PenalisedFit) -> Figure:
    r"""The cross-validated error against log lam, with its minimum marked (pen-18).

    .. math:: CV(\lambda) \pm \mathrm{SE}(\lambda) \text{ against } \log \lambda

    Examples
    --------
    >>> import betahat as bh
    >>> fit = bh.ridge("mpg ~ wt + hp + qsec", bh.datasets.load("mtcars"))
    >>> fig = bh.plots.penalty_cv_curve(fit)
    """
    fig = figure(f"{_name(fit)}: the cross-validated error is lowest at lam = {number(fit.lam)}.")
    _draw_cv(fig.subplots(), fit)
    return fig


def penalty_residuals(fit: PenalisedFit) -> Figure:
    r"""The residuals of a ridge or lasso fit against its fitted values (pen-16).

    .. math:: r_i = y_i - \hat y_i \text{ against } \hat y_i

    Shrinking leaves some signal in the residuals, so they tend to rise with the fitted values.

    Examples
    --------
    >>> import betahat as bh
    >>> fit = bh.ridge("mpg ~ wt + hp + qsec", bh.datasets.load("mtcars"), lam=10)
    >>> fig = bh.plots.penalty_residuals(fit)
    """
    fig = figure(f"{_name(fit)}: the residuals against the fitted values.")
    _draw_residuals(fig.subplots(), fit)
    return fig


def penalty_panel(fit: PenalisedFit) -> Figure:
    """The coefficient path, the cross-validation curve if there is one, and the residuals.

    Examples
    --------
    >>> import betahat as bh
    >>> fig = bh.lasso("mpg ~ wt + hp + qsec", bh.datasets.load("mtcars")).plot()
    """
    name = _name(fit)
    middle = "" if fit.cv is None else " and the cross-validated error"
    alt = f"{name}: the coefficients{middle} against lam, and the residuals."
    fig = figure(alt, size=(8.4, 6.4))
    rows = fig.add_gridspec(2, 1)
    below = rows[1].subgridspec(1, 1 if fit.cv is None else 2)
    _draw_path(fig.add_subplot(rows[0]), fit)
    if fit.cv is not None:
        _draw_cv(fig.add_subplot(below[0]), fit)
    _draw_residuals(fig.add_subplot(below[-1]), fit)
    return fig


def _name(fit: PenalisedFit) -> str:
    require_result(fit, PenalisedFit, "bh.ridge or bh.lasso")
    return fit.penalty.name


def _draw_path(axes: Axes, fit: PenalisedFit) -> None:
    lams, slopes = fit.path.index.to_numpy(), fit.path.to_numpy()
    # Name the largest at the fit's own lam, then those that grow largest elsewhere.
    reach = np.abs(slopes).max(axis=0)
    ranked = np.lexsort([-reach, -np.abs(slopes[lams == fit.lam][0])])
    named, others = ranked[: len(SERIES)], ranked[len(SERIES) :]
    axes.axhline(0, color=MUTED, linewidth=0.8)
    for j, colour in zip(named, SERIES, strict=False):
        label = shortened(fit.path.columns[j])
        axes.plot(lams, slopes[:, j], color=colour, linewidth=1.8, label=label, zorder=3)
    handles: list[Artist] = list(axes.lines[1:])
    if others.size:
        curves = [np.column_stack([lams, slopes[:, j]]) for j in others if reach[j]]
        grey = LineCollection(curves, color=MUTED, linewidth=0.7, label=f"{others.size:,} more")
        handles.append(axes.add_collection(grey))
    handles.append(_lam_axis(axes, lams, fit.lam))
    # Given outright, a label may start with an underscore.
    labels = [str(each.get_label()) for each in handles]
    legend = axes.legend(
        handles, labels, frameon=False, fontsize=9, loc="center left", bbox_to_anchor=(1, 0.5)
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    axes.set_ylabel("standardised coefficient")
    axes.set_title(f"{fit.penalty.name} path", fontsize=10)


def _draw_cv(axes: Axes, fit: PenalisedFit) -> None:
    if fit.cv is None:
        raise BetahatError(
            "This fit was given one lam, so nothing was cross-validated. Fit it again with "
            "lam=None, or with a list of values."
        )
    lams, mse, se = fit.cv.sort_values("lam").to_numpy().T
    if len(lams) > 20:
        axes.fill_between(lams, mse - se, mse + se, color=FIT, alpha=0.2, linewidth=0)
        axes.plot(lams, mse, color=FIT, linewidth=1.8)
    else:
        axes.errorbar(lams, mse, se, fmt="o-", color=FIT, markersize=4, elinewidth=1, capsize=2)
    axes.plot(fit.lam, mse.min(), "o", color=ACCENT, zorder=3)
    _lam_axis(axes, lams, fit.lam)
    axes.set_ylabel("cross-validated MSE ± 1 SE")
    axes.set_title(f"Lowest at lam = {number(fit.lam)}", fontsize=10)


def _draw_residuals(axes: Axes, fit: PenalisedFit) -> None:
    axes.axhline(0, color=MUTED, linewidth=0.8)
    axes.plot(fit.fitted.to_numpy(), fit.residuals.to_numpy(), "o", **dots(fit.n))
    axes.locator_params(axis="x", nbins=5)
    axes.set(xlabel="fitted value", ylabel="residual")
    axes.set_title(f"Residuals at lam = {number(fit.lam)}", fontsize=10)


def _lam_axis(axes: Axes, lams: Array, chosen: float) -> Line2D:
    """Put lam on a log scale, with a place for 0 if it is there, and mark the fit's own."""
    positive = lams[lams > 0]
    if positive.size == lams.size:
        axes.set_xscale("log")
    elif positive.size:
        axes.set_xscale("symlog", linthresh=10 ** np.floor(np.log10(positive.min())))
    axes.autoscale_view()
    axes.set_xlabel("lam (log scale)")
    label = f"lam = {number(chosen)}"
    return axes.axvline(chosen, color=DATA, linestyle=":", linewidth=1.2, label=label)
