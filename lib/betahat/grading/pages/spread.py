"""The spread of a class's marks: quartiles and a histogram."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

_MOST_BARS = 16


@dataclass(frozen=True)
class Spread:
    """Bar ``i`` counts the marks from ``start + i * width`` up to, not including, the next's."""

    lower_quartile: float
    median: float
    upper_quartile: float
    start: float
    width: float
    bars: list[int]


def spread_of(marks: Sequence[float], out_of: float) -> Spread:
    """Quartiles as R and numpy give them by default. The bars reach any extra credit.

    >>> spread_of([0, 1, 1, 3], out_of=3)
    Spread(lower_quartile=0.75, median=1.0, upper_quartile=1.5, start=0, width=1, bars=[1, 2, 0, 1])
    """
    lowest, highest = min(0, *marks), max(out_of, *marks)
    # Whole widths, so that every bar covers as many possible whole marks as the next.
    widths = (step * 10**power for power in count() for step in (1, 2, 5))
    width = next(width for width in widths if (highest - lowest) / width < _MOST_BARS)

    def bar(mark: float) -> int:
        return math.floor(round(mark / width, 9))

    counts = Counter(map(bar, marks))
    bars = [counts[each] for each in range(bar(lowest), bar(highest) + 1)]
    lower, median, upper = map(float, np.quantile(marks, [0.25, 0.5, 0.75]))
    return Spread(lower, median, upper, bar(lowest) * width, width, bars)
