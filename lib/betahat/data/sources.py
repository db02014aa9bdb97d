"""Read the two forms of a model's input, ``(formula, data)`` and ``(X, y)``, into one."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from betahat.data.columns import (
    Column,
    as_frame,
    get_column,
    read_column,
    read_columns,
)
from betahat.data.numbers import as_floats, require_same_rows
from betahat.errors import BetahatError
from betahat.numerics.arrays import Array

if TYPE_CHECKING:
    from betahat.data.formula import Side

_SUM_OF_NAMES = re.compile(r" *{0} *~ *{0}(?: *\+ *{0})* *".format(r"[A-Za-z_]\w*"), re.ASCII)


class Source(NamedTuple):
    """The columns that a model needs, with missing values still in.

    The predictors are ``variables``, or else one ``matrix`` of numbers. ``left`` and ``right``
    are the sides of the formula. Without them, each response or variable is a term.
    """

    n: int
    labels: pd.Index | None
    intercept: bool
    responses: dict[str, Column]
    variables: dict[str, Column]
    matrix: Array | None = None
    frame: pd.DataFrame | None = None
    left: "Side | None" = None
    right: "Side | None" = None

    @property
    def is_plain(self) -> bool:
        """Whether each response and each term is a column of numbers, just as it is."""
        sides = [side.plain is not None for side in (self.left, self.right) if side]
        return all(sides) and all(isinstance(each, np.ndarray) for each in self.variables.values())


def from_formula(formula: str, data: Any, *, intercept: bool) -> Source:
    """The columns of ``data`` that the formula uses."""
    frame = as_frame(data)
    names = re.findall(r"\w+", formula) if _SUM_OF_NAMES.fullmatch(formula) else []
    if names and len(set(names)) == len(names):
        # The commonest formula is read without formulaic, which is slow to load.
        left, right, has_intercept = None, None, True
        on_left, on_right = names[:1], dict.fromkeys(names[1:], False)
    else:
        from betahat.data.formula import parse

        available = frame.columns.tolist()
        left, right, has_intercept = parse(formula, available)
        on_left, on_right = list(left.variables(available)), right.variables(available)
    read = as_floats if left is None or left.plain else read_column
    responses = {name: read(get_column(frame, name), name) for name in on_left}
    variables = read_columns(frame, on_right)
    return Source(
        n=len(frame),
        labels=frame.index,
        intercept=intercept and has_intercept,
        responses=responses,
        variables=variables,
        frame=frame,
        left=left,
        right=right,
    )


def from_arrays(X: Any, y: Any, *, intercept: bool) -> Source:
    """Predictors as a frame, a column, an array or a list, and the response beside them."""
    if type(X) is type(y) is np.ndarray and y.shape == X.shape[:1] and y.ndim:
        # With no labels to look after, a small fit is a tenth quicker.
        predictors = _as_matrix(X, "X")
        return Source(len(y), None, intercept, {"y": as_floats(y, "y")}, {}, predictors)
    if isinstance(y, str):
        raise BetahatError("Pass the formula first and the data second, or two arrays: X, then y.")
    if isinstance(X, pd.Series | pd.Categorical):
        X = pd.Series(X)
        X = X.to_frame("x1" if X.name is None else X.name)
    frame, matrix, variables = None, None, {}
    if isinstance(X, pd.DataFrame | Mapping):
        frame = as_frame(X, "X")
        variables = read_columns(frame, dict.fromkeys(frame.columns.tolist(), False))
        n, labels = len(frame), frame.index if isinstance(X, pd.DataFrame) else None
    else:
        matrix = _as_matrix(X, "X")
        n, labels = len(matrix), None
    names = y.columns if isinstance(y, pd.DataFrame) else [getattr(y, "name", None) or "y"]
    Y = _as_matrix(y, str(names[0]) if len(names) == 1 else "y")
    require_same_rows("y", y, n, labels, other="X")
    if len(set(names)) != Y.shape[1]:
        names = [f"y{j}" for j in range(1, Y.shape[1] + 1)]
    return Source(
        n=n,
        labels=y.index if isinstance(y, pd.Series | pd.DataFrame) else labels,
        intercept=intercept,
        responses=dict(zip(map(str, names), Y.T, strict=True)),
        variables=variables,
        matrix=matrix,
        frame=frame,
    )


def _as_matrix(values: Any, name: str) -> Array:
    array = as_floats(values, name)
    if array.ndim not in (1, 2):
        raise BetahatError(
            f"'{name}' must have a row for each observation, but its shape is {array.shape}."
        )
    return array[:, None] if array.ndim == 1 else array
