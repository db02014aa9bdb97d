"""The picture of a Bass fit."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from betahat.plots.results import require_result
from betahat.plots.style import ACCENT, FIT, MUTED, TRUTH, dots, figure
from betahat.statistics.display import number
from betahat.statistics.models.diffusion.bass import BassFit

__all__ = ["adoption_curves"]


def adoption_curves(fit: BassFit) -> Figure:
    r"""Adoptions and their total, with the fit, its two sources and its peak (bass-14).

    A period's adoptions are drawn at its middle, and its running total at its end.

    .. math:: N(t) - N(t - 1) \text{ and } N(t) \text{ against } t

    Examples
    --------
    >>> import betahat as bh
    >>> fig = bh.plots.adoption_curves(bh.bass(bh.datasets.load("yugo")["sales"]))
    """
    require_result(fit, BassFit, "bh.bass")
    fig = figure(
        "Adoptions per period and in total, with the fitted Bass curves split into innovators "
        "and imitators, and the peak marked.",
        size=(8.4, 4.0),
    )
    each, total = fig.subplots(1, 2, sharex=True)
    last, m, p, q = fit.periods[-1], fit.m, fit.p, fit.q
    t = np.linspace(0, np.clip(2 * fit.peak_time, 1.2 * last, 3 * last), 400)

    def innovators(time: np.ndarray) -> np.ndarray:
        # The integral of p(m − N), written in N.
        share = fit.cumulative(time) / m
        return m * p / q * np.log1p(q / p * share) if q else m * share

    ends = t[t >= 1]
    curves = [
        (each, ends - 0.5, fit.predict(ends), innovators(ends) - innovators(ends - 1)),
        (total, t, fit.cumulative(t), innovators(t)),
    ]
    for axes, time, everyone, first in curves:
        axes.plot(time, everyone, color=FIT, linewidth=2, label="fit")
        axes.plot(time, first, "--", color=ACCENT, label="innovators")
        axes.plot(time, everyone - first, "-.", color=TRUTH, label="imitators")
        if fit.peak_time <= t[-1]:
            label = f"peak at {number(fit.peak_time)}"
            axes.axvline(fit.peak_time, color=MUTED, linestyle=":", label=label)
        axes.set_xlabel("periods since launch")
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True))
    y, style = fit.design.y, dots(len(fit.periods))
    each.plot(fit.periods - 0.5, y, "o", label="observed", **style)
    # After a missing period the running total is unknown.
    known = fit.periods == np.arange(1, len(y) + 1)
    total.plot(fit.periods[known], np.cumsum(y)[known], "o", **style)
    each.set(ylabel="adoptions per period", ylim=(0, None))
    total.set(ylabel=f"adopters so far (m = {number(m)})", ylim=(0, None))
    fig.legend(
        *each.get_legend_handles_labels(), loc="outside upper center", ncols=5, frameon=False
    )
    return fig
