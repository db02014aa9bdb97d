"""Code the common terms just as formulaic would, at a small part of its cost.

Those are products of numeric columns, factors, and arithmetic on columns. Whatever is not known
here to give formulaic's names, order and values is left to formulaic.
"""

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache, partial, reduce
from itertools import combinations, product
from types import CodeType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from betahat.data.columns import Column
from betahat.data.names import INTERCEPT, marked
from betahat.numerics.arrays import Array

# A term, as the text of each of its factors. The intercept has none.
Product = tuple[str, ...]

_ELEMENTWISE = {"log", "log2", "log10", "exp", "sqrt"}
_FUNCTIONS = {
    "I",
    *_ELEMENTWISE,
    *(f"np.{name}" for name in (*_ELEMENTWISE, "abs", "log1p", "power", "square", "sin", "cos")),
}
# These remember something of the fit's rows, such as their mean.
_STATEFUL = {"center", "scale", "poly"}


class NeedsFormulaicError(Exception):
    """A term is not of the common kinds."""


@dataclass(frozen=True, eq=False)
class Products:
    """The record of a coding, with the names that formulaic's ``ModelSpec`` has for its parts."""

    slices: dict[Product, slice]
    column_names: list[str]
    transform_state: dict[str, dict[str, Any]]
    categorical: set[str]
    looked_up: set[str]

    @property
    def formula(self) -> list[Any]:
        """formulaic's terms, with any intercept first."""
        from formulaic.parser.types import Factor, Term

        def factor(text: str) -> Factor:
            return Factor(text, eval_method="lookup" if text in self.looked_up else "python")

        one = [Factor("1", eval_method="literal")]
        return [Term([*map(factor, term)] or one) for term in self.slices]

    @property
    def factor_contrasts(self) -> set[Any]:
        """formulaic's factors that are categorical."""
        factors = (factor for term in self.formula for factor in term.factors)
        return {factor for factor in factors if factor.expr in self.categorical}


def multiply_out(
    terms: list[Product], variables: Mapping[str, Column], n: int, state: dict[str, dict[str, Any]]
) -> tuple[Array, Products]:
    """The matrix of n complete rows. ``state`` is empty for a fit, and the fit's for new rows."""
    texts = dict.fromkeys(text for term in terms for text in term)
    variables = {marked(name): values for name, values in variables.items()}
    with np.errstate(all="ignore"):
        factors = {text: _columns_of(text, variables, state) for text in texts}
        categorical = {text for text, factor in factors.items() if factor.contrasts}
        names: list[str] = []
        slices, columns = {}, []
        spanned: set[frozenset[str]] = set()
        for term in terms:
            in_full = _needs_every_level(term, categorical, spanned)
            coded = [
                factors[text].columns if in_full else factors[text].reduced for text in term[::-1]
            ]
            start = len(names)
            # The first factor's columns change fastest.
            for parts in product(*coded):
                names.append(":".join([name for name, _ in parts[::-1]]) if term else INTERCEPT)
                columns.append([values for _, values in parts[::-1]])
            slices[term] = slice(start, len(names))
        X = np.empty((n, len(names)), order="F")
        for position, column in enumerate(columns):
            X[:, position] = reduce(np.multiply, column) if column else 1
    return X, Products(slices, names, state, categorical, set(variables))


def _needs_every_level(term: Product, categorical: set[str], spanned: set[frozenset[str]]) -> bool:
    """Whether the term's factor keeps its baseline, as no earlier term stands for that level."""
    whole, factors = frozenset(term), categorical.intersection(term)
    margins = {
        whole.difference(left_out)
        for count in range(1, len(factors) + 1)
        for left_out in combinations(factors, count)
    }
    absent = margins - spanned
    if whole in spanned or (absent and len(factors) > 1):
        raise NeedsFormulaicError
    spanned.update(absent, [whole])
    return bool(absent)


class _Factor(NamedTuple):
    """A factor's named columns and, if it is categorical, those that it has beside a baseline."""

    columns: list[tuple[str, Any]]
    contrasts: list[tuple[str, Any]] | None = None

    @property
    def reduced(self) -> list[tuple[str, Any]]:
        return self.contrasts or self.columns


def _columns_of(
    text: str, variables: Mapping[str, Column], state: dict[str, dict[str, Any]]
) -> _Factor:
    values = variables.get(text)
    if values is None and text.startswith("C(") and (name := text[2:-1]).isidentifier():
        values = variables.get(name)
        if not isinstance(values, pd.Categorical):
            raise NeedsFormulaicError
    if isinstance(values, pd.Categorical):
        codes, levels = values.codes, values.categories.tolist()
        indicators = [(level, codes == code) for code, level in enumerate(levels)]
        return _Factor(
            [(f"{text}[{level}]", column) for level, column in indicators],
            [(f"{text}[T.{level}]", column) for level, column in indicators[1:]],
        )
    return _Factor(_compute(text, variables, state) if values is None else [(text, values)])


def _compute(
    text: str, variables: Mapping[str, Column], state: dict[str, dict[str, Any]]
) -> list[tuple[str, Any]]:
    from formulaic.transforms import TRANSFORMS
    from formulaic.utils.cast import as_columns

    from betahat.data.formula import FUNCTIONS

    code, columns, functions = _compiled(text)
    scope = {name: variables.get(name) for name in columns}
    numeric = all(isinstance(values, np.ndarray) for values in scope.values())
    if not numeric or any(name in variables or name in scope for name in functions):
        raise NeedsFormulaicError
    for name in functions:
        function: Any = FUNCTIONS.get(name) or TRANSFORMS[name]
        if name in _STATEFUL:
            function = partial(function, _state=state.setdefault(text, {}))
        scope[name] = function
    try:
        values = eval(code, {}, scope)
    except Exception:
        # formulaic meets the same fault, and words it.
        raise NeedsFormulaicError from None
    if np.ndim(values) == 0 or values.size == 0 or values.dtype != np.float64:
        raise NeedsFormulaicError
    if values.ndim == 1:
        return [(text, values)]
    return [(f"{text}[{name}]", column) for name, column in as_columns(values).items()]


@lru_cache(maxsize=1024)
def _compiled(text: str) -> tuple[CodeType, frozenset[str], frozenset[str]]:
    """An expression whose value in a row depends on that row alone; its columns and functions."""
    try:
        tree = ast.parse(text, mode="eval")
    except SyntaxError:
        raise NeedsFormulaicError from None
    columns, calls, nodes = set(), [], [tree.body]
    while nodes:
        match node := nodes.pop():
            case ast.Name(id=name):
                columns.add(name)
            case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div() | ast.Pow(), right):
                nodes += [left, right]
            case ast.UnaryOp(ast.USub(), operand):
                nodes.append(operand)
            case ast.Call(function, [first, *others], keywords) if all(
                isinstance(option, ast.Constant)
                for option in [*others, *(keyword.value for keyword in keywords)]
            ):
                calls.append(ast.unparse(function))
                nodes.append(first)
            case _ if not isinstance(node, ast.Constant):
                raise NeedsFormulaicError
    if set(calls) - _FUNCTIONS - _STATEFUL or sum(call in _STATEFUL for call in calls) > 1:
        raise NeedsFormulaicError
    functions = frozenset(call.partition(".")[0] for call in calls)
    return compile(tree, "<formula>", "eval"), frozenset(columns), functions
