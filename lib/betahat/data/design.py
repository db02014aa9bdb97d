"""From ``(formula, data)`` or ``(X, y)`` to arrays that a model can trust."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from betahat.data.columns import Column, as_categories, complete_rows, get_column, take_rows
from betahat.data.encoding import Encoder, Term, learn_encoding, numbered
from betahat.data.names import INTERCEPT
from betahat.data.numbers import as_floats, require_same_rows, require_squarable_columns
from betahat.data.sources import Source, from_arrays, from_formula
from betahat.data.stacking import stack
from betahat.errors import BetahatError, listing
from betahat.numerics.arrays import Array


@dataclass(frozen=True, eq=False)
class Design:
    """The rows that a model uses, as finite float64 arrays of its own.

    Attributes
    ----------
    X
        The design matrix, with its column of ones first if there is an intercept.
    Y
        A column for each of the ``responses``.
    groups
        A label for each row, such as its fold or its cluster, if the model asked for one.
    used
        For each row given, whether it is in X. A missing value or a weight of 0 leaves it out.
    given_labels
        The labels of the rows given, or None if they came without.
    """

    X: Array
    Y: Array
    weights: Array | None
    groups: pd.Categorical | None
    responses: list[str]
    encoder: Encoder
    used: np.ndarray
    given_labels: pd.Index | None

    @property
    def y(self) -> Array:
        """The response of a model that has one."""
        return self.Y[:, 0]

    @property
    def intercept(self) -> bool:
        """Whether X's first column is the intercept's."""
        return self.encoder.intercept

    @property
    def predictors(self) -> Array:
        """X without its column of ones."""
        return self.X[:, self.intercept :]

    @cached_property
    def columns(self) -> pd.Index:
        """The names of X's columns."""
        return self.encoder.index.view()

    @property
    def predictor_names(self) -> pd.Index:
        """The same, without the intercept's."""
        return self.columns[int(self.intercept) :]

    @cached_property
    def terms(self) -> list[Term]:
        """Every term but the intercept."""
        return self.encoder.terms

    @cached_property
    def labels(self) -> pd.Index:
        """The labels of the rows used."""
        labels = pd.RangeIndex(len(self.used)) if self.given_labels is None else self.given_labels
        return labels[self.used] if self.left_out else labels

    @property
    def left_out(self) -> int:
        """How many rows were left out."""
        return len(self.used) - len(self.X)

    @property
    def formula(self) -> str:
        """The model in the notation of a formula, for titles."""
        terms = ["0"] * (not self.intercept) + [term.name for term in self.terms]
        if len(terms) > 10:
            terms[8:-1] = ["…"]
        return f"{' + '.join(self.responses)} ~ {' + '.join(terms) or 1}"

    @property
    def rows_note(self) -> str:
        """How many rows were used, and how many left out."""
        cause = "a missing value" + (" or no weight" if self.weights is not None else "")
        return f"{len(self.X):,} rows" + f"; {self.left_out:,} left out for {cause}" * (
            self.left_out > 0
        )

    def per_column(self, values: Array, name: str) -> pd.Series:
        """A value for each column of X, under its name."""
        return pd.Series(values.copy(), self.columns, name=name, copy=False)

    def per_row(self, values: Array, name: str) -> pd.Series:
        """A value for each row used, under its label."""
        return pd.Series(values.copy(), self.labels, name=name, copy=False)


def build_design(
    formula: Any,
    data: Any,
    *,
    intercept: bool = True,
    weights: Any = None,
    groups: tuple[str, Any] | None = None,
    several_responses: bool = False,
) -> Design:
    """Check a model's input and build its arrays.

    ``groups`` is the name of the model's option and its value: a label for each row. Like
    ``weights``, that value may be the name of a column of the data.
    """
    read = from_formula if isinstance(formula, str) else from_arrays
    source = read(formula, data, intercept=intercept)
    is_bare = weights is None and not groups and (several_responses or len(source.responses) == 1)
    if is_bare and (design := _as_it_stands(source)):
        return design
    needed = {**source.responses, **source.variables}
    if weights is not None:
        needed["the weights"] = weights = _read_weights(weights, source)
    labels = {groups[0]: _read_groups(*groups, source)} if groups else {}
    needed = needed | labels
    used = complete_rows(needed, source.n)
    if source.matrix is not None and np.isnan(source.matrix.min(initial=0)):
        used &= ~np.isnan(source.matrix).any(axis=1)
    if weights is not None:
        used &= weights != 0
    n = int(np.count_nonzero(used))
    if n == 0:
        raise _no_rows_error(needed, source.n)
    rows = used if n < source.n else slice(None)

    Y, response = learn_encoding(source.left, take_rows(source.responses, rows), n, intercept=False)
    if Y.shape[1] != 1 and not (several_responses and Y.shape[1]):
        raise BetahatError(
            f"This model takes one response, but got {listing(response.columns) or 'none'}. "
            "With arrays the order is (X, y); in a formula, write a sum as I(a + b)."
        )
    X, encoder = _predictors(source, rows, n)
    require_squarable_columns(Y, response.columns)
    require_squarable_columns(X, encoder.columns)
    weights = None if weights is None else weights[rows].copy()
    kept_groups = next(iter(take_rows(labels, rows).values()), None)
    return Design(X, Y, weights, kept_groups, response.columns, encoder, used, source.labels)


def _as_it_stands(source: Source) -> Design | None:
    """The design, if it is just a copy of numbers that are all there and all of ordinary size."""
    if source.matrix is not None:
        columns, encoder = [source.matrix], numbered(source.matrix.shape[1], source.intercept)
    elif source.is_plain and INTERCEPT not in source.variables:
        columns = [*source.variables.values()]
        encoder = Encoder(dict.fromkeys(source.variables), source.intercept)
    else:
        return None
    stacked = stack([*columns, *source.responses.values()], source.n, intercept=source.intercept)
    table, k = stacked.matrix, source.intercept + len(encoder.levels)
    if not (0 < k < table.shape[1] and stacked.is_ordinary()):
        return None
    used, responses = np.ones(source.n, dtype=bool), list(source.responses)
    return Design(table[:, :k], table[:, k:], None, None, responses, encoder, used, source.labels)


def _predictors(source: Source, rows: Any, n: int) -> tuple[Array, Encoder]:
    if source.matrix is None:
        variables = take_rows(source.variables, rows)
        X, encoder = learn_encoding(source.right, variables, n, intercept=source.intercept)
    else:
        encoder = numbered(source.matrix.shape[1], source.intercept)
        X = stack([source.matrix[rows]], n, intercept=source.intercept).matrix
    if X.shape[1] == 0:
        raise BetahatError("The model has no terms and no intercept. Give it at least one.")
    if len(set(names := encoder.columns)) < X.shape[1]:
        repeated = [name for name in names if names.count(name) > 1]
        raise BetahatError(f"Two coefficients would be named '{repeated[0]}'. Rename that column.")
    return X, encoder


def _per_row(name: str, values: Any, source: Source) -> Any:
    if isinstance(values, str) and source.frame is None:
        raise BetahatError(f"'{name}' names a column, but X has no names. Pass the values instead.")
    if isinstance(values, str):
        return get_column(source.frame, values)
    require_same_rows(name, values, source.n, source.labels)
    return values


def _read_groups(name: str, values: Any, source: Source) -> pd.Categorical:
    return as_categories(_per_row(name, values, source), name)


def _read_weights(weights: Any, source: Source) -> Array:
    values = as_floats(_per_row("weights", weights, source), "weights")
    if values.size != source.n:
        raise BetahatError(f"'weights' has shape {values.shape}. Give one weight for each row.")
    values = values.ravel()
    if (values < 0).any():
        raise BetahatError("'weights' holds a negative value. Every weight must be 0 or more.")
    require_squarable_columns(values[values > 0, None], ["weights"])
    return values


def _no_rows_error(needed: dict[str, Column], n: int) -> BetahatError:
    if n == 0:
        return BetahatError("Too few rows: the data is empty.")
    empty = [name for name, values in needed.items() if pd.isna(values).all()]
    cause = f"{listing(empty)} has no values" if empty else "each has a missing value or no weight"
    return BetahatError(f"Too few rows: none is left, because {cause}. Check the data.")
