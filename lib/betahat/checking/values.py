"""Results as plain arrays: reading them, comparing them and writing them down."""

import warnings
from collections.abc import Callable, Iterator
from itertools import islice
from math import isfinite
from typing import Any

import numpy as np

from betahat.checking.exercise import Case, Function
from betahat.checking.inputs import fresh_copy
from betahat.checking.outcome import Value
from betahat.data.numbers import as_floats
from betahat.errors import BetahatError
from betahat.numerics.arrays import Array

MOST_NUMBERS = 100_000


class UnreadableError(Exception):
    """A result that is not numbers. The message says what it is instead."""


def read(result: Any) -> Value:
    """Whatever an answer returned, as arrays that nothing else holds."""
    if isinstance(result, Iterator | range):
        result = list(islice(result, MOST_NUMBERS + 1))
    if isinstance(result, list | tuple) and len(result) <= MOST_NUMBERS:
        parts = tuple(map(_array, result))
        if len({part.shape for part in parts}) > 1:
            return parts
        result = parts
    return (_array(result),)


def compute(function: Callable[..., Any], case: Case) -> Value:
    """The result of one of the exercise's own functions: a part for each item of a tuple."""
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        result = function(*fresh_copy(case))
    return tuple(map(_array, result)) if isinstance(result, tuple) else (_array(result),)


def conform(got: Value, expected: Value) -> Value | None:
    """``got`` in the shapes of ``expected``, where they differ by axes of length 1 at most."""
    if [part.shape for part in got] == [part.shape for part in expected]:
        return got
    if len(got) == 1 and len(expected) > 1:
        whole = got[0] if got[0].shape[:1] == (len(expected),) else np.squeeze(got[0])
        got = tuple(np.atleast_1d(whole))
    if list(map(_long_axes, got)) != list(map(_long_axes, expected)):
        return None
    return tuple(np.reshape(part, model.shape) for part, model in zip(got, expected, strict=True))


def tidy(exercise: Function, value: Value, expected: Value) -> Value:
    """The value in the expected shapes and in the exercise's canonical form, if it fits them."""
    shaped = conform(value, expected)
    if shaped is None:
        return value
    with np.errstate(all="ignore"):
        return tuple(map(exercise.canonical, shaped)) if exercise.canonical else shaped


def agree(got: Value | None, expected: Value, tolerance: float) -> bool:
    """Whether two results are the same, to a relative tolerance."""
    got = None if got is None else conform(got, expected)
    return got is not None and all(
        _close(part, model, tolerance) for part, model in zip(got, expected, strict=True)
    )


def flat(value: Value) -> Array:
    """Every number of a result, in order."""
    return value[0].flatten() if len(value) == 1 else np.concatenate(list(map(np.ravel, value)))


def write(value: Any, digits: int = 4) -> str:
    """A number, an array or a result on one line, with the middle of a long array left out."""
    if isinstance(value, tuple):
        parts = ", ".join(write(part, digits) for part in value)
        return parts if len(value) == 1 else f"({parts})"
    text = np.array2string(
        np.asarray(value),
        separator=", ",
        threshold=40,
        formatter={"float_kind": lambda number: f"{number + 0.0:.{digits}g}", "int_kind": str},
    )
    return " ".join(text.split())


def write_input(value: Any) -> str:
    """An argument, with enough digits to tell its entries apart."""

    def distinct(digits: int) -> int:
        return len({f"{each:.{digits}g}" for each in np.ravel(value)[:40]})

    if np.asarray(value).dtype != float:
        return write(value)
    return write(value, next((n for n in (6, 9, 12) if distinct(n) == distinct(13)), 15))


def describe_shape(value: Value) -> str:
    """The shape of a result in words."""
    shapes = [part.shape for part in value]
    if len(shapes) > 1 and not any(shapes):
        return f"{len(shapes)} numbers"
    words = {0: "one number", 1: "{} numbers", 2: "a {} by {} matrix"}
    if len(shapes) > 1:
        words[1] = "an array of {}"
    each = [words.get(len(shape), f"an array of shape {shape}").format(*shape) for shape in shapes]
    if len(shapes) > 1:
        return f"{len(shapes)} things ({', '.join(each[:8])})"
    return "an array of one number" if shapes == [(1,)] else each[0]


def _long_axes(array: Array) -> tuple[int, ...]:
    return np.squeeze(array).shape if array.size else (0,)


def _close(got: Array, expected: Array, tolerance: float) -> bool:
    # An entry that is 0 on paper carries rounding at the size of its neighbours, or of the inputs.
    if got.size == 1 and isfinite(right := expected.item()):  # The same test, without numpy's cost.
        return abs(got.item() - right) <= tolerance * (abs(right) + 1e-3 * (1 + abs(right)))
    floor = 1e-3 * (1 + np.abs(expected[np.isfinite(expected)]).max(initial=0))
    with np.errstate(invalid="ignore", over="ignore"):
        near = np.abs(got - expected) <= tolerance * (np.abs(expected) + floor)
    undefined_alike = ~np.isfinite(got) & ~np.isfinite(expected)
    return bool(np.all((near & np.isfinite(expected)) | undefined_alike))


def _array(result: Any) -> Array:
    if callable(result):
        raise UnreadableError("a function that was not called: are its brackets missing?")
    if result is None:
        raise UnreadableError("None in place of a value")
    if isinstance(result, list | tuple) and len(result) > MOST_NUMBERS:
        raise UnreadableError(f"more than {MOST_NUMBERS:,} values")
    try:
        array = np.asarray(result)
        if array.size > MOST_NUMBERS:
            raise UnreadableError(f"more than {MOST_NUMBERS:,} values")
        # numpy.linalg.eig can return real numbers in a complex array.
        return np.array(as_floats(np.real_if_close(array, tol=1e6), "result"))
    except (BetahatError, TypeError, ValueError, OverflowError):
        kind = "text" if isinstance(result, str) else f"a value of type {type(result).__name__}"
        raise UnreadableError(kind) from None
