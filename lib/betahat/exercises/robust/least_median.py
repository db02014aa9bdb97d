"""Least median of squares (11_robust/2_breakdown)."""

from collections.abc import Callable

import numpy as np

from betahat.checking import READY_MADE_FITS, Function, Mistake
from betahat.exercises.robust import _cases
from betahat.numerics.arrays import Array
from betahat.numerics.least_median import middle_size
from betahat.statistics import robustness
from betahat.statistics.robustness import lines


def _search(score: Callable[[Array], Array]) -> Callable[[Array, Array], Array]:
    """The search through pairs of points, with another score of the absolute residuals."""

    def best(x: Array, y: Array) -> Array:
        candidates, sizes = lines.pair_lines(x, y)
        return np.asarray(candidates[score(sizes).argmin()])

    return best


def _last_pair(x: Array, y: Array) -> Array:
    rows = [int(np.flatnonzero(x != x[-1])[-1]), -1]
    return lines.lms_line(x[rows], y[rows])


def _neighbours_only(x: Array, y: Array) -> Array:
    rows = np.flatnonzero(np.diff(x))
    tried = [lines.lms_line(x[i : i + 2], y[i : i + 2]) for i in rows]
    return min(tried, key=lambda b: robustness.median_square(y - b[0] - b[1] * x))


MEDIAN_SQUARE = Function(
    "robust.median_square",
    arguments="r",
    reference=robustness.median_square,
    steps=lambda r: {"the sorted squares": np.sort(r**2), "the rank h": (len(r) + 1) // 2},
    inputs=_cases.residuals,
    examples=[([3, -40, 1, -2],), ([5, -2],), ([2, -2, 0, 7, 2],)],
    mistakes=[
        Mistake(
            "two middle squares averaged",
            lambda r: np.median(r**2),
            "For even n this averages the middle two, as np.median does. The criterion takes "
            "just one of them.",
            trap="trap-99",
        ),
        Mistake(
            "upper middle square",
            lambda r: np.sort(r**2)[len(r) // 2],
            "For even n this takes the higher of the middle two. Work out h for n = 4.",
        ),
        Mistake(
            "counted from 1",
            lambda r: np.sort(r**2)[(len(r) + 1) // 2],
            "This is one place too far along. Python keeps the smallest at position 0.",
        ),
        Mistake(
            "too low for odd n",
            lambda r: np.sort(r**2)[len(r) // 2 - 1],
            "For odd n this is one short of the middle. Work out h for n = 5.",
        ),
        Mistake(
            "sorted before squaring",
            lambda r: middle_size(r) ** 2,
            "This sorts the residuals with their signs, so a large negative one counts as small.",
        ),
        Mistake(
            "not sorted",
            lambda r: r[(len(r) - 1) // 2] ** 2,
            "This takes the middle row, not the middle size.",
        ),
        Mistake(
            "not squared",
            lambda r: middle_size(np.abs(r)),
            "This is the size of a residual. The criterion is a square.",
        ),
    ],
    hints=[
        "Square, sort, and pick one entry.",
        "`h = (len(r) + 1) // 2` counts from 1, and Python counts from 0.",
        "You want position `h - 1` of `np.sort(r**2)`.",
    ],
)

LMS_LINE = Function(
    "robust.lms_line",
    arguments="x, y",
    reference=lambda x, y: tuple(lines.lms_line(x, y)),
    inputs=_cases.one_best_pair,
    examples=[
        ([0, 4, 1, 2, 3], [1, 9, 3.5, 30, -20]),
        ([2, 3, 1, 0, 4], [30, -20, 3.5, 1, 9]),
        ([1, 4, 2, 0, 3], [4, 1, 3.5, 30, -20]),
    ],
    refuses=READY_MADE_FITS,
    mistakes=[
        Mistake(
            "two middle squares averaged",
            _search(lambda sizes: np.median(sizes**2, axis=1)),
            "This scores a line with np.median, which differs from your median_square for even n.",
            trap="trap-99",
        ),
        Mistake(
            "scored by the sum of squares",
            _search(lambda sizes: (sizes**2).sum(axis=1)),
            "This scores a line by all its squares, so the outliers still have their say.",
        ),
        Mistake(
            "scored by absolute deviations",
            lines.lad_line,
            "This finds the line of least absolute deviations. Which criterion ignores the worst "
            "half?",
        ),
        Mistake(
            "the worst line kept",
            _search(lambda sizes: -middle_size(sizes)),
            "This keeps the largest score. The best line has the smallest.",
        ),
        Mistake(
            "the last pair kept",
            _last_pair,
            "This is the last line tried. Is the best score updated, is its line stored only then, "
            "and is that the line you return?",
        ),
        Mistake(
            "only neighbours paired",
            _neighbours_only,
            "This pairs each point with the next one alone. Every pair has to be tried.",
        ),
        Mistake(
            "the best score returned",
            lambda x, y: robustness.median_square(y - np.polyval(lines.lms_line(x, y)[::-1], x)),
            "This is a line's score. Return the line itself.",
        ),
        Mistake(
            "slope first",
            lambda x, y: lines.lms_line(x, y)[::-1],
            "This has the slope first. Return the intercept first.",
        ),
    ],
    hints=[
        "Loop over `i`, and over `j` after it. Keep the best score so far, and the line that "
        "made it.",
        "The line through two points has slope `(y[j] - y[i]) / (x[j] - x[i])`. Choose the "
        "intercept so that it passes through point `i`.",
        "Start with `best = np.inf`. Whenever `median_square(y - b0 - b1 * x)` is lower, replace "
        "both `best` and the saved line.",
    ],
)

EXERCISES = [MEDIAN_SQUARE, LMS_LINE]
