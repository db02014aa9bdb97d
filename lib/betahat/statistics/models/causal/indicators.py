"""Read a two-valued column as 0 and 1, only where it is plain which value is the 1."""

from typing import Any

import numpy as np

from betahat.data.columns import as_categories
from betahat.errors import BetahatError, listing
from betahat.numerics.arrays import Array

_ZEROS = {"0", "0.0", "false", "no", "n", "control", "untreated", "placebo", "before", "pre"}
_ONES = {"1", "1.0", "true", "yes", "y", "treated", "treatment", "treat", "after", "post"}


def is_zero_and_one(values: Array) -> bool:
    """Whether the values are 0 and 1, with some of each."""
    ones, zeros = np.count_nonzero(values == 1), np.count_nonzero(values == 0)
    return bool(ones and zeros and ones + zeros == len(values))


def as_indicator(values: Any, name: str, *, in_time: bool = False) -> Array:
    """0, 1 or NaN for each row. With ``in_time``, the later of two numbers or dates is the 1."""
    dtype = getattr(values, "dtype", None)
    if isinstance(dtype, np.dtype) and dtype.kind in "biuf" and values.ndim == 1:
        numbers = np.asarray(values, dtype=np.float64)
        if is_zero_and_one(numbers):
            return numbers
    labels = as_categories(values, name).remove_unused_categories()
    levels = labels.categories
    if len(levels) != 2:
        found = f"it holds {listing(levels, most=4)}" if len(levels) else "it has no values"
        raise BetahatError(
            f"'{name}' must take two values, such as 0 and 1, but {found}. "
            "Make it with a comparison, and keep rows of both kinds."
        )
    first, second = (str(level).strip().lower() for level in levels)
    if first in _ONES and second in _ZEROS:
        coding = [1, 0]
    elif (
        (first in _ZEROS and second in _ONES)
        or labels.ordered
        or (in_time and levels.dtype.kind in "iufM" and levels[0] < levels[1])
    ):
        coding = [0, 1]
    else:
        raise BetahatError(
            f"'{name}' holds {listing(levels)}, and it is not plain which means yes. Use 0 and 1, "
            f"or a comparison such as data[{name!r}] == {levels.tolist()[1]!r}."
        )
    return np.array([*coding, np.nan])[labels.codes]
