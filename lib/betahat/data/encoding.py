"""Turn columns into a design matrix, the same way for the fit's rows and for new ones."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from betahat.data.columns import (
    Column,
    as_frame,
    complete_rows,
    get_column,
    numeric_columns,
    with_levels,
)
from betahat.data.names import INTERCEPT, as_python_reads, in_numbers, marked, unmarked
from betahat.data.numbers import LARGEST, as_floats, require_squarable_columns
from betahat.data.products import NeedsFormulaicError, Product, Products, multiply_out
from betahat.data.stacking import stack
from betahat.errors import BetahatError, listing
from betahat.numerics.arrays import Array

if TYPE_CHECKING:
    from betahat.data.formula import Side

# A factor with more levels than this is an identifier, and its columns would fill the memory.
MOST_LEVELS = 5000


@dataclass(frozen=True)
class Term:
    """A term's place in the design matrix, and the factors whose product it is."""

    name: str
    columns: slice
    factors: frozenset[str]


@dataclass(frozen=True, eq=False)
class Encoder:
    """All that a fit remembers of its predictors, so that new rows are coded alike.

    ``levels`` has an entry for each variable: its levels, or None for numbers. ``spec`` is the
    record of the coding, ours or formulaic's, or None where the variables are the columns just as
    they are. ``samples`` are a few of the fit's rows, each with how it was coded.
    """

    levels: dict[str, pd.Index | None]
    intercept: bool
    spec: Any = None
    named: bool = True
    samples: tuple[tuple[dict[str, Column], Array], ...] = ()

    @property
    def columns(self) -> list[str]:
        """The names of the design matrix's columns."""
        if self.spec is not None:
            return list(map(unmarked, self.spec.column_names))
        return [INTERCEPT] * self.intercept + list(self.levels)

    @cached_property
    def index(self) -> pd.Index:
        """The same as an index, which fits share, so each must take a view of it."""
        return _index_of(tuple(self.columns))

    @property
    def terms(self) -> list[Term]:
        """Every term but the intercept, in the order of the columns."""
        if self.spec is None:
            names = enumerate(self.levels, start=self.intercept)
            return [Term(name, slice(at, at + 1), frozenset([marked(name)])) for at, name in names]
        if isinstance(self.spec, Products):
            slices = self.spec.slices
        else:
            slices = {_product(term): columns for term, columns in self.spec.term_slices.items()}
        return [
            Term(unmarked(":".join(term)), columns, frozenset(term))
            for term, columns in list(slices.items())[self.intercept :]
        ]

    def encode(self, new: Any) -> tuple[Array, pd.Index]:
        """The design matrix and labels of new rows. A row with a missing value is all NaN."""
        self.require_rowwise()
        if self.spec is None and type(new) is np.ndarray and new.shape[1:] == (len(self.levels),):
            stacked = stack([as_floats(new, "new")], len(new), intercept=self.intercept)
            if stacked.sum_of_squares <= LARGEST**2:
                return stacked.matrix, pd.RangeIndex(len(new))
        frame = self._frame(new)
        variables = self.read(frame)
        complete = complete_rows(variables, len(frame))
        n = int(np.count_nonzero(complete))
        if n < len(frame):
            variables = {name: values[complete] for name, values in variables.items()}
        rows = self._code(variables, n) if n else np.empty((0, len(self.columns)))
        require_squarable_columns(rows, self.columns, smallest=0)
        if n == len(frame):
            return rows, frame.index
        X = np.full((len(frame), len(self.columns)), np.nan)
        X[complete] = rows
        return X, frame.index

    def read(self, frame: pd.DataFrame) -> dict[str, Column]:
        """The fit's variables in these rows, as numbers or by the fit's levels."""
        numbers = {name for name, levels in self.levels.items() if levels is None}
        plain = numeric_columns(frame, numbers)

        def column(name: str) -> Column:
            values, levels = get_column(frame, name), self.levels[name]
            return as_floats(values, name) if levels is None else with_levels(values, name, levels)

        return {name: plain[name] if name in plain else column(name) for name in self.levels}

    def require_rowwise(self) -> None:
        """Refuse a term such as ``I(x - x.mean())``, which would code new rows by another rule."""
        if self._terms_that_need_company:
            raise BetahatError(
                f"A row's value of {listing(self._terms_that_need_company)} depends on the other "
                "rows, so new or held-out rows cannot be coded alike. Write it with center(), "
                "scale(), poly() or bs(), or make it a column of the data."
            )

    @cached_property
    def _terms_that_need_company(self) -> list[str]:
        if not self.samples:
            return []
        alone = np.vstack([_evaluate(self.spec, row, 1)[0] for row, _ in self.samples])
        together = np.vstack([coded for _, coded in self.samples])
        same = (np.abs(alone - together) <= 1e-9 * np.abs(together).max(axis=0)).all(axis=0)
        return [term.name for term in self.terms if not same[term.columns].all()]

    def _code(self, variables: Mapping[str, Column], n: int) -> Array:
        if self.spec is None:
            return stack(variables.values(), n, intercept=self.intercept).matrix
        if isinstance(self.spec, Products):
            return multiply_out(list(self.spec.slices), variables, n, self.spec.transform_state)[0]
        return _evaluate(self.spec, variables, n)[0]

    def _frame(self, new: Any) -> pd.DataFrame:
        names = list(self.levels)
        if isinstance(new, pd.Series):
            is_row = set(names) <= set(map(str, new.index[: 10 * len(names) + 1000]))
            new = new.to_frame().T if is_row and new.name not in names else new
        if isinstance(new, Mapping | pd.DataFrame):
            frame = as_frame(new, "new")
            if self.named or set(names) <= set(frame.columns):
                return frame
            new = frame
        categorical = any(levels is not None for levels in self.levels.values())
        array = np.asarray(new, dtype=object) if categorical else as_floats(new, "new")
        if array.shape == (0,):
            array = array.reshape(0, len(names))
        elif array.ndim < 2:
            array = array.reshape((-1, 1) if len(names) == 1 else (1, -1))
        if array.shape[1:] != (len(names),):
            raise BetahatError(
                f"The new rows have shape {array.shape}, but need a column for each of the "
                f"{len(names)} predictors: {listing(names)}."
            )
        labelled = isinstance(new, pd.Series | pd.DataFrame) and len(new) == len(array)
        return pd.DataFrame(
            array, new.index if labelled else None, _index_of(tuple(names)).view(), copy=False
        )


def learn_encoding(
    side: "Side | None", variables: dict[str, Column], n: int, *, intercept: bool
) -> tuple[Array, Encoder]:
    """The design matrix of n complete rows, and its encoder. No side means a term per variable."""
    levels: dict[str, pd.Index | None] = {}
    for name, values in variables.items():
        levels[name] = values.categories if isinstance(values, pd.Categorical) else None
        _require_usable_levels(name, levels[name])
    if all(each is None for each in levels.values()) and (side is None or side.plain is not None):
        return stack(variables.values(), n, intercept=intercept).matrix, Encoder(levels, intercept)

    terms = [(marked(name),) for name in variables] if side is None else map(_product, side.terms)
    with suppress(NeedsFormulaicError):
        X, products = multiply_out([*[()] * intercept, *terms], variables, n, {})
        return X, Encoder(levels, intercept, products)
    return _learn_by_formulaic(side, variables, n, Encoder(levels, intercept))


@lru_cache(maxsize=32)
def numbered(p: int, intercept: bool) -> Encoder:
    """The encoder of an array's p columns, which are named x1, x2 and so on."""
    return Encoder(dict.fromkeys(f"x{j}" for j in range(1, p + 1)), intercept, named=False)


def _product(term: Any) -> Product:
    return tuple([factor.expr for factor in term.factors])


def _learn_by_formulaic(
    side: "Side | None", variables: dict[str, Column], n: int, encoder: Encoder
) -> tuple[Array, Encoder]:
    # formulaic is slow to load and to run, so the common terms never reach it.
    from formulaic import Formula, ModelSpec

    from betahat.data.formula import side_of

    terms = [*["1"] * encoder.intercept, *(side or side_of(list(variables))).terms]
    spec = ModelSpec(formula=Formula(terms), output="numpy", na_action="ignore")
    X, spec = _evaluate(spec, variables, n)
    # The extremes of a computed term show most surely whether it looks at other rows.
    computed = [
        X[:, columns.start]
        for term, columns in spec.term_slices.items()
        if columns.stop > columns.start
        and any(factor.eval_method.value == "python" for factor in term.factors)
    ]
    rows = {int(end(values)) for values in computed for end in (np.argmin, np.argmax)}
    samples = tuple(
        ({name: values[[row]] for name, values in variables.items()}, X[[row]]) for row in rows
    )
    return X, replace(encoder, spec=spec, samples=samples)


def _require_usable_levels(name: str, levels: pd.Index | None) -> None:
    if levels is not None and len(levels) == 1:
        raise BetahatError(
            f"'{name}' is constant: every row used has the level '{levels[0]}'. Leave it out."
        )
    if levels is not None and len(levels) > MOST_LEVELS:
        raise BetahatError(
            f"'{name}' has {len(levels):,} levels, above the limit of {MOST_LEVELS:,}. "
            "If it identifies rows, leave it out."
        )


@lru_cache(maxsize=32)
def _index_of(names: tuple[str, ...]) -> pd.Index:
    # Making an index takes a tenth of a small fit.
    return pd.Index(names, dtype=object)


def _evaluate(spec: Any, variables: Mapping[str, Column], n: int) -> tuple[Array, Any]:
    from formulaic.errors import DataMismatchWarning, FormulaicError

    from betahat.data.formula import FUNCTIONS

    spellings = as_python_reads, marked, in_numbers
    aliases = {spell(name): values for name, values in variables.items() for spell in spellings}
    frame = pd.DataFrame({**aliases, **variables}, index=pd.RangeIndex(n), copy=False)
    try:
        with warnings.catch_warnings(action="ignore"):
            warnings.simplefilter("error", DataMismatchWarning)
            matrix = spec.get_model_matrix(frame, context=FUNCTIONS)
        return np.asarray(matrix, dtype=np.float64), matrix.model_spec
    except DataMismatchWarning as warning:
        levels = str(warning).partition("{")[2].partition("}")[0]
        factors = listing(unmarked(str(term)) for term in spec.formula if "C(" in str(term))
        raise BetahatError(
            f"{factors} has a level that the fit never saw: {levels}. Use the levels that it knows."
        ) from None
    except (FormulaicError, TypeError, ValueError) as error:
        raise BetahatError(
            f"Cannot compute the terms of the formula: {unmarked(str(error))} A term may use the "
            "data's columns, numpy as np, and log, exp, sqrt, center, scale, poly, C and I, as in "
            "I(x**2)."
        ) from None
