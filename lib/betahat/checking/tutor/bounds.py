"""Functions that make arrays of any size, with a limit on it.

An edit can turn a length of 20 into exp(20). numpy cannot be stopped within one call, so the check
would hang, or the kernel would run out of memory and the student would lose their variables.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

_LONGEST, _MOST_ENTRIES, _MOST_PASSES = 10_000, 1_000_000, 2_000_000


def _steps(start: Any, stop: Any = None, step: Any = 1, *_: Any, **__: Any) -> Any:
    return start / step if stop is None else (stop - start) / step


def _shape(shape: Any, *_: Any, **__: Any) -> Any:
    return shape


def _points(start: Any, stop: Any, num: Any = 50, *_: Any, **__: Any) -> Any:
    return num


# For each function, the shape that it is asked for.
_SHAPES: dict[Any, Callable[..., Any]] = {
    np.arange: _steps,
    np.bincount: lambda x, weights=None, minlength=0: np.max(x, initial=minlength),
    **dict.fromkeys([np.zeros, np.ones, np.empty, np.full], _shape),
    **dict.fromkeys([np.eye, np.identity], lambda n, *_, **__: (n, n)),
    **dict.fromkeys([np.linspace, np.logspace, np.geomspace], _points),
    **dict.fromkeys([np.repeat, np.tile], lambda a, repeats, *_, **__: np.max(repeats, initial=0)),
}


def bounded(value: Any) -> Any:
    """The value, or in place of one of these functions, one that raises MemoryError in time."""
    if not callable(value) or (shape_of := _SHAPES.get(value)) is None:
        return value

    @wraps(value)
    def guarded(*arguments: Any, **options: Any) -> Any:
        try:
            shape = np.asarray(shape_of(*arguments, **options), dtype=float)
        except (TypeError, ValueError, ZeroDivisionError):  # The function has its own words.
            return value(*arguments, **options)
        if np.any(shape > _LONGEST) or shape.prod() > _MOST_ENTRIES:
            raise MemoryError
        return value(*arguments, **options)

    return guarded


def bounded_range(*ends: Any) -> range:
    """``range``, which ``list`` or ``sum`` would run through without a pause."""
    if len(numbers := range(*ends)) > _MOST_PASSES:
        raise MemoryError
    return numbers
