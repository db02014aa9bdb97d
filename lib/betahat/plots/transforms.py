"""Pictures for choosing a transformation."""

import numpy as np
from matplotlib.figure import Figure

from betahat.data.arguments import checked
from betahat.data.kinds import Level
from betahat.plots.annotation import shortened
from betahat.plots.results import require_result
from betahat.plots.style import ACCENT, FIT, MUTED, figure
from betahat.statistics.display import number
from betahat.statistics.models.boxcox import BoxCox

__all__ = ["box_cox_profile"]


@checked
def box_cox_profile(result: BoxCox, *, level: Level = 0.95) -> Figure:
    r"""The profile log-likelihood around its maximum, with the interval for λ (trans-13).

    .. math:: (\lambda, \ell(\lambda))

    Examples
    --------
    >>> import betahat as bh
    >>> fig = bh.plots.box_cox_profile(bh.boxcox("dist ~ speed", bh.datasets.load("cars")))
    """
    require_result(result, BoxCox, "bh.boxcox")
    lam, (lower, upper) = result.lam, result.conf_int(level)
    reach = max([0.005, *(abs(end - lam) for end in (lower, upper) if np.isfinite(end))])
    powers = lam + 3 * reach * np.linspace(-1, 1, 81)
    best = f"maximum at λ = {number(lam)}"
    interval = f"{100 * level:g}% interval: {number(lower)} to {number(upper)}"
    fig = figure(f"The Box-Cox profile of {result.design.formula}: {best}; {interval}.")
    axes = fig.subplots()
    axes.plot(powers, result.profile(powers)["log_likelihood"], color=FIT, linewidth=2)
    axes.plot(lam, result.likelihood(lam), "o", color=ACCENT, label=best)
    ends = np.clip([lower, upper], powers[0], powers[-1])
    axes.axvspan(*ends, color=FIT, alpha=0.15, linewidth=0, label=interval)
    axes.axhline(result.likelihood.cutoff(level), color=MUTED, linewidth=1, linestyle="--")
    axes.set(xlabel="power λ", ylabel="profile log-likelihood")
    axes.ticklabel_format(useOffset=False)
    axes.locator_params("x", nbins=7)
    axes.set_title(shortened(result.design.formula, 60), parse_math=False, fontsize=11)
    fig.legend(loc="outside lower center", ncols=2, frameon=False, fontsize=9)
    return fig
