"""Parse a formula with formulaic, and find the columns that each side needs."""

import ast
import builtins
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial, update_wrapper
from itertools import pairwise

import numpy as np
from formulaic import Formula, SimpleFormula
from formulaic.errors import FormulaicError
from formulaic.parser.algos import tokenize
from formulaic.parser.types import Factor, Term, Token
from formulaic.transforms import TRANSFORMS

from betahat.data.names import as_python_reads, in_numbers, marked, unmarked
from betahat.errors import BetahatError

# What a formula may call besides formulaic's own functions. A spline goes on past its end knots,
# as R's does.
FUNCTIONS = {
    "sqrt": np.sqrt,
    "bs": update_wrapper(partial(TRANSFORMS["bs"], extrapolation="extend"), TRANSFORMS["bs"]),
}
_STRING_OR_NAME = re.compile(r"""'[^']*'|"[^"]*"|`([^`]*)`""")


@dataclass(frozen=True, eq=False)
class Side:
    """One side of a formula. ``plain`` lists its terms if each is just a column's name."""

    terms: tuple[Term, ...]
    plain: tuple[str, ...] | None

    def variables(self, available: Sequence[str]) -> dict[str, bool]:
        """Each column that the terms use, and whether they only ever use it as ``C(column)``."""
        return dict(_variables(self, tuple(available)))


def parse(formula: str, columns: Sequence[str]) -> tuple[Side, Side, bool]:
    """The response, the predictors, and whether there is an intercept.

    Terms keep their written order, except that main effects come before interactions, as in R.
    """
    return _parse(formula, tuple(map(marked, columns)) if "." in formula else ())


def side_of(names: Sequence[str]) -> Side:
    """A side with these columns as its terms, whatever characters their names hold."""
    return _side([Term([Factor(marked(name), eval_method="lookup")]) for name in names])


@lru_cache(maxsize=256)
def _parse(formula: str, columns: tuple[str, ...]) -> tuple[Side, Side, bool]:
    try:
        text = _with_marked_names(formula)
        parsed = Formula.from_spec(text, context={"__formulaic_variables_available__": columns})
    except (FormulaicError, SyntaxError, ValueError, KeyError) as error:
        cause = f"{error.msg}." if isinstance(error, SyntaxError) else str(error).splitlines()[0]
        raise BetahatError(
            f"Cannot read the formula {formula!r}: {unmarked(cause)} Write it like 'y ~ x + z', "
            "with `backticks` round a name that holds spaces or symbols, or is a word of Python's "
            "such as yield."
        ) from None
    left, right = getattr(parsed, "lhs", None), getattr(parsed, "rhs", None)
    if not (left and isinstance(left, SimpleFormula) and isinstance(right, SimpleFormula)):
        raise BetahatError(
            f"The formula {formula!r} needs a response, one ~, and terms, like 'y ~ x + z'."
        )
    for before, token in pairwise(tokenize(text)):
        if token.token in ("^", "**") and (base := unmarked(before.token)) != ")":
            raise BetahatError(
                f"In a formula, {base}{token.token}2 crosses terms and would change "
                f"nothing. For a power, write I({base}**2)."
            )
    predictors = [term for term in right if term != "1"]
    if repeated := [unmarked(str(term)) for term in left if term in predictors]:
        raise BetahatError(f"'{repeated[0]}' is on both sides of the formula. Remove it from one.")
    return _side(list(left)), _side(predictors), len(predictors) < len(right)


def _with_marked_names(formula: str) -> str:
    """The formula with each name in backticks as formulaic must be given it."""
    text = _STRING_OR_NAME.sub(
        lambda found: found[0] if found[1] is None else f"`{in_numbers(found[1])}`", formula
    )
    # Outside code, `x` and x must stay one factor. Going backwards keeps the positions true.
    for token in reversed(list(tokenize(text))):
        if token.kind is Token.Kind.NAME:
            start, name = token.source_start, marked(unmarked(token.token))
            text = text[:start] + text[start:].replace(token.token, name, 1)
    return text


@lru_cache(maxsize=256)
def _variables(side: Side, available: tuple[str, ...]) -> dict[str, bool]:
    factors = [factor for term in side.terms for factor in term.factors]
    labels_only: dict[str, bool] = {}
    for factor in factors:
        for name, as_labels in _uses(factor, available):
            labels_only[name] = labels_only.get(name, True) and as_labels
    for factor in factors:
        _require_computable(factor, available, labels_only)
    return labels_only


def _side(terms: list[Term]) -> Side:
    factors = [factor for term in terms for factor in term.factors]
    plain = len(factors) == len(terms) and all(
        each.eval_method.value == "lookup" for each in factors
    )
    return Side(tuple(terms), tuple(unmarked(each.expr) for each in factors) if plain else None)


def _uses(factor: Factor, available: Sequence[str]) -> Iterator[tuple[str, bool]]:
    if factor.eval_method.value == "lookup":
        yield unmarked(factor.expr), False
    elif factor.eval_method.value == "python":
        respelled = {as_python_reads(name): name for name in available}
        for name, as_labels in _names(_tree(factor), as_labels=False):
            if name in available or name in respelled:
                yield name if name in available else respelled[name], as_labels
            elif not (name in TRANSFORMS or hasattr(builtins, name)):
                yield name, as_labels


def _tree(factor: Factor) -> ast.AST:
    code = re.sub("`([^`]*)`", lambda quoted: f"Q({quoted[1]!r})", unmarked(factor.expr))
    return ast.parse(code, mode="eval").body


def _require_computable(factor: Factor, available: Sequence[str], used: Collection[str]) -> None:
    """Refuse what reads well in R, but means something else as Python."""
    if factor.eval_method.value != "python":
        return
    text = unmarked(factor.expr)
    for node in ast.walk(_tree(factor)):
        match node:
            case ast.BinOp(op=ast.BitXor(), right=ast.Constant() | ast.UnaryOp(ast.USub())):
                raise BetahatError(f"In '{text}', ^ is not a power. Write **, as in I(x**2).")
            case ast.Attribute() if (name := ast.unparse(node)) in available:
                raise BetahatError(
                    f"In '{text}', a name with a dot needs backticks. Write `{name}`."
                )
            case ast.Call(func=ast.Name(id=name)) if name in used:
                raise BetahatError(
                    f"The column '{name}' hides the function that '{text}' calls. "
                    "Rename the column."
                )


def _names(node: ast.AST, *, as_labels: bool) -> Iterator[tuple[str, bool]]:
    match node:
        case ast.Name(id=name) | ast.Call(ast.Name(id="Q"), [ast.Constant(value=str(name))]):
            yield name, as_labels
        case ast.Call(func=ast.Name(id=function)):
            for position, argument in enumerate([*node.args, *node.keywords]):
                yield from _names(argument, as_labels=function == "C" and position == 0)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _names(child, as_labels=False)
