"""The picture of James–Stein shrinkage."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from betahat.data.numbers import as_floats, require_same_rows
from betahat.errors import BetahatError
from betahat.plots.annotation import shortened
from betahat.plots.results import require_result
from betahat.plots.style import ACCENT, DATA, FIT, MUTED, TRUTH, figure
from betahat.statistics.models.james_stein import JamesSteinFit

__all__ = ["shrinkage_lines"]

_MOST_NAMED = 40
_MOST_DRAWN = 500


def shrinkage_lines(fit: JamesSteinFit, later: Any = None) -> Figure:
    r"""Each raw estimate joined to its shrunken value, with any later outcome (js-10).

    ``later`` has a value for each estimate. Of more than 500, an even spread is drawn.

    .. math:: z_i \to \bar z + c\,(z_i - \bar z)

    Examples
    --------
    >>> import betahat as bh
    >>> players = bh.datasets.load("batting").set_index("player")
    >>> fit = bh.james_stein(players["early"], variance=0.0043)
    >>> fig = bh.plots.shrinkage_lines(fit, later=players["later"])
    """
    require_result(fit, JamesSteinFit, "bh.james_stein")
    n = len(fit.raw)
    ranks = np.linspace(0, n - 1, min(n, _MOST_DRAWN)).round().astype(int)
    order = np.argsort(fit.raw.to_numpy(), kind="stable")[ranks]
    raw, shrunken, named = fit.raw.iloc[order], fit.estimates.iloc[order], n <= _MOST_NAMED
    fig = figure(
        "Each raw estimate joined to its shrunken value, which lies nearer the grand mean.",
        size=(6.4, max(3, 1.2 + 0.2 * n) if named else 4.5),
    )
    axes, rows, size = fig.subplots(), ranks + 1, 6 if named else 2
    axes.hlines(rows, raw, shrunken, color=MUTED, linewidth=1 if named else 0.3)
    axes.plot(raw, rows, "o", color=DATA, markerfacecolor="white", markersize=size, label="raw")
    axes.plot(shrunken, rows, "o", color=FIT, markersize=size, label="shrunken")
    if later is not None:
        outcomes = _outcomes(later, fit.raw.index)[order]
        axes.plot(outcomes, rows, "x", color=TRUTH, markersize=size, label="later outcome")
    axes.axvline(fit.grand_mean, color=ACCENT, linestyle=":", label="grand mean")
    if named:
        axes.set_yticks(rows, [shortened(label, 30) for label in raw.index], parse_math=False)
    else:
        axes.set_ylabel("rank" + f" ({len(rows)} of {n:,} drawn)" * (n > _MOST_DRAWN))
    axes.set_xlabel("estimate")
    fig.legend(loc="outside upper center", ncols=4, frameon=False)
    return fig


def _outcomes(later: Any, labels: pd.Index) -> np.ndarray:
    if isinstance(later, pd.Series) and later.index.is_unique and labels.isin(later.index).all():
        later = later.loc[labels]
    require_same_rows("later", later, len(labels), labels, other="estimates")
    outcomes = as_floats(later, "later")
    if outcomes.size != len(labels):
        raise BetahatError(f"'later' has shape {outcomes.shape}. Give one value for each estimate.")
    return outcomes
