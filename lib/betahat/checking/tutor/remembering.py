"""A cache of the calls that a search repeats, since most edits leave them as they were."""

from collections.abc import Callable, Collection
from functools import wraps
from inspect import isfunction, ismodule
from types import ModuleType
from typing import Any

import numpy as np

from betahat.checking.tutor.bounds import bounded

_NUMBERS = (np.ndarray, np.number, float, int)
_LARGEST, _CREDIT, _FOR_A_HIT = 2000, 40, 4


def with_memory(namespace: dict[str, Any], trusted: Collection[str]) -> dict[str, Any]:
    """The namespace, in which betahat's formulas and the ``trusted`` helpers keep their results.

    numpy's functions are those of ``bounds``.
    """
    return {
        name: _remembering(value) if name in trusted and isfunction(value) else _for_a_search(value)
        for name, value in namespace.items()
    }


class _Module(ModuleType):
    def __init__(self, module: ModuleType) -> None:
        super().__init__(module.__name__)
        self._module = module

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, value := _for_a_search(getattr(self._module, name)))
        return value

    def __dir__(self) -> list[str]:
        return dir(self._module)


def _for_a_search(value: Any) -> Any:
    if ismodule(value) and value.__name__.partition(".")[0] in ("betahat", "numpy"):
        return _Module(value)
    is_a_formula = isfunction(value) and str(value.__module__).startswith("betahat.statistics.")
    return _remembering(value) if is_a_formula else bounded(value)


def _remembering(function: Callable[..., Any]) -> Callable[..., Any]:
    results: dict[object, Any] = {}
    credit = _CREDIT

    @wraps(function)
    def remembered(*arguments: Any, **options: Any) -> Any:
        nonlocal credit
        if credit < 0:  # In an iteration, each call is a new one.
            return function(*arguments, **options)
        key = (*options, *map(_key, [*arguments, *options.values()]))
        if key in results:
            credit += _FOR_A_HIT
            return _copied(results[key])
        credit -= 1
        result = function(*arguments, **options)
        parts = result if type(result) is tuple else (result,)
        if None not in key and all(map(_key, parts)):
            results[key] = _copied(result)
        return result

    return remembered


def _copied(result: Any) -> Any:
    if type(result) is tuple:
        return tuple(map(_copied, result))
    return result.copy() if isinstance(result, np.ndarray) else result


def _key(value: Any) -> object:
    """None for all but numbers, and small arrays of them."""
    if not isinstance(value, _NUMBERS):
        return None
    array = np.asarray(value)
    is_plain = array.size <= _LARGEST and array.dtype.kind in "biuf"
    return (type(value), array.dtype, array.shape, array.tobytes()) if is_plain else None
