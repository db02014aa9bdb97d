"""Points and lines that are told apart by the level of a factor."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from betahat.errors import BetahatError
from betahat.numerics.arrays import Array
from betahat.plots.annotation import shortened
from betahat.plots.style import SERIES, dots

MOST_LEVELS = 200
_MOST_IN_LEGEND = 12
_MARKERS = "os^vPX"
_LINES = ("-", "--", "-.", ":")


def require_drawable(levels: Sequence[object], name: str) -> None:
    """Refuse more lines than a picture can hold."""
    if len(levels) > MOST_LEVELS:
        raise BetahatError(
            f"'{name}' has {len(levels):,} levels, above this plot's limit of {MOST_LEVELS}. "
            "Fit and plot some of the groups."
        )


def draw_level(
    axes: Axes, position: int, points: tuple[Array, Array], line: tuple[Array, Array], *, n: int
) -> Line2D:
    """Draw one level's share of n points and its line. Returns its key for the legend."""
    colour, marker = SERIES[position % len(SERIES)], _MARKERS[position % len(_MARKERS)]
    look: dict[str, Any] = {"color": colour, "linestyle": _LINES[position % len(_LINES)]}
    axes.plot(*points, marker, **dots(n))[0].set_color(colour)
    if n > 2000:
        # White underneath keeps a line visible among crowded points of its own colour.
        axes.plot(*line, color="white", linewidth=3.5, zorder=3, alpha=0.8)
    axes.plot(*line, linewidth=2, zorder=4, label=f"level {position}", **look)
    return Line2D([], [], marker=marker, markersize=5, **look)


def label_levels(
    axes: Axes, keys: Sequence[Line2D], levels: Sequence[object], *, x: str, y: str, group: str
) -> None:
    """Name the axes, and put a legend of the first levels beside them."""
    axes.set_xlabel(x, parse_math=False)
    axes.set_ylabel(y, parse_math=False)
    shown = min(len(levels), _MOST_IN_LEGEND)
    title = shortened(group) + f"\n({shown} of {len(levels)})" * (shown < len(levels))
    legend = axes.legend(
        keys[:shown],
        [" "] * shown,
        title=title,
        frameon=False,
        fontsize=9,
        handlelength=3.5,
        loc="upper left",
        bbox_to_anchor=(1, 1),
    )
    legend.get_title().set_parse_math(False)
    # Set afterwards, because a legend skips labels that start with an underscore.
    for text, level in zip(legend.get_texts(), levels, strict=False):
        text.set(text=shortened(level), parse_math=False)
