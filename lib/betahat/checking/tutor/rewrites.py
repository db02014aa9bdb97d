"""Rules written as ``"pattern -> replacement"``, in Python's own syntax.

A capitalised word stands for any expression of that kind, as in ``_KINDS``, and ``Array2`` for a
second one. A word that is only in the replacement stands for each variable of its kind in turn.
``sum(A)`` matches ``np.sum(a)``, ``sum(a)`` and ``a.sum()``, ``F(A)`` a function of a formula, and
``Call(A)`` any call. A call keeps its further arguments. A rule that ends in ``?`` is unlikely, and
one that ends in ``!`` is certain.
"""

import ast
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from inspect import ismodule
from itertools import product
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from betahat.checking.tutor.edits import Repair
from betahat.checking.tutor.program import with_fields
from betahat.checking.tutor.scene import UNSEEN, Scene


def dimensions(value: Any) -> int | None:
    """0 for a number, 1 for a vector and so on. None for anything else."""
    return value.ndim if isinstance(value, np.ndarray | np.generic) else _PLAIN.get(type(value))


def _holds(value: Any, kinds: str) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in kinds


def _is_float(value: Any) -> bool:
    return isinstance(value, float) or _holds(value, "f")


def _is_counts(value: Any) -> bool:
    # Any function of an array of zeros would turn it into floats, and so seem to mend it.
    return _holds(value, "iu") and bool(value.any())


def _is_whole(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and abs(int(value)) < 500


_LITERALS = {"Literal": (-1, np.inf), "Count": (0, 9), "Small": (0, 0.1), "Large": (1e5, np.inf)}
# A term can be moved across the brackets of these. For any other, that would pass by chance.
_OF_A_FORMULA = """
    abs absolute fabs sqrt square exp expm1 log log10 log2 log1p sum mean average median nansum
    nanmean nanmedian max min sort sorted cumsum inv pinv diag trace norm sign tanh var std int
"""
FILLERS = ("zeros", "ones", "empty", "full", "eye", "identity")
_OF_ENTRIES = ("Value", "Float", "Positive", "Measure", "Share", "Signed")
_PLAIN = {int: 0, float: 0}
_KINDS: dict[str, Callable[[Any], bool]] = {
    "Array": lambda value: bool(dimensions(value)),
    "Vector": lambda value: dimensions(value) == 1,
    "Matrix": lambda value: dimensions(value) == 2,
    "Column": lambda value: dimensions(value) == 2 and 1 in value.shape,
    "Number": lambda value: isinstance(value, Real),
    "Float": lambda value: isinstance(value, float),
    "Whole": _is_whole,
    "Value": lambda value: isinstance(value, Real) or _holds(value, "f") or _is_counts(value),
    "Positive": lambda value: _KINDS["Value"](value) and bool(np.all(value >= 0)),
    "Measure": _is_float,
    "Share": lambda value: _is_float(value) and bool(np.all((value >= 0) & (value <= 1))),
    "Signed": lambda value: _KINDS["Value"](value) and bool(np.any(value < 0)),
    "Design": lambda value: dimensions(value) == 2 and bool(np.all(value == 1, axis=0).any()),
    "Solution": lambda value: isinstance(value, dict) and "x" in value,
    "Mask": lambda value: _holds(value, "b"),
    "Integers": lambda value: _holds(value, "iu"),
    "Repeats": lambda value: _holds(value, "iu") and len(np.unique(value)) < value.size,
    "Distinct": lambda value: _holds(value, "iu") and len(np.unique(value)) == value.size > 1,
    "Flags": lambda value: _holds(value, "iuf") and value.ndim == 1 and set(value) <= {0, 1},
    "Floats": lambda value: _holds(value, "f"),
    "Index": lambda value: _is_whole(value) or (_holds(value, "biu") and value.ndim == 1),
    "List": lambda value: isinstance(value, list | range),
    "Tuple": lambda value: isinstance(value, tuple),
    "Series": lambda value: type(value).__name__ == "Series",
    "Method": callable,
    "Missing": lambda value: value is None,
}


def call_parts(node: ast.AST, scene: Scene) -> tuple[str, list[ast.expr]]:
    """The name that a call ends in, and its arguments with a method's own object first."""
    if not isinstance(node, ast.Call):
        return "", []
    if isinstance(node.func, ast.Attribute):
        is_method = not _is_module(node.func.value, scene)
        return node.func.attr, [node.func.value] * is_method + node.args
    return getattr(node.func, "id", ""), node.args


def rewritten(rule: str, node: Any, scene: Scene) -> Iterator[Repair]:
    """The repairs that a rule makes of a node."""
    pattern, replacement, free = _parsed(rule)
    bound: dict[str, Any] = {}
    if not _matches(pattern, node, scene, bound):
        return
    parent = scene.parents[node]
    is_indexed = isinstance(parent, ast.Subscript) and parent.value is node
    # To wrap the `a` of `a[0] = 0` would only send the assignment to a copy, and what is done to
    # each entry is better done to the one that is picked.
    if is_indexed and (type(parent.ctx) is ast.Store or getattr(pattern, "id", "") in _OF_ENTRIES):
        return
    # The same edit is made where the variable is set, or to the whole product or sum.
    is_moved = type(getattr(parent, "op", None)) in _passes_through(rule)
    is_a_wrapper = isinstance(pattern, ast.Name) and not free and not _passes_through(rule)
    is_moved |= bool(_passes_through(rule)) and isinstance(parent, ast.Attribute)
    if is_moved or (is_a_wrapper and scene.is_only_use(node)):
        return
    if isinstance(pattern, ast.Name) and _is_done_already(replacement, node, scene):
        return
    variables = dict(scene.variables(node)) if free else {}
    variables.pop(getattr(node, "id", ""), None)  # Taken from itself, it would only be wiped out.
    choices = [
        [name for name, value in variables.items() if _is_of(word, value, name, scene)]
        for word in free
    ]
    for names in product(*choices):
        chosen = {word: ast.Name(name, ast.Load()) for word, name in zip(free, names, strict=True)}
        cost = rule.count("?") + 0.6 * len(set(names) - scene.unused)
        # A sign or a factor could go in at any step, and only of the last is it surely true.
        cost -= 0.002 * node.lineno * bool(_passes_through(rule))
        change: Any = {node: partial(_filled, replacement, bound | chosen, None, scene)}
        if isinstance(getattr(node, "ctx", None), ast.Store):  # It is still assigned to.
            change = {node: with_fields(change[node](), ctx=ast.Store())}
        yield Repair(change, (rule, names), cost, is_certain=rule.endswith("!"))


def _is_done_already(wrapper: ast.expr, node: Any, scene: Scene) -> bool:
    """Whether the node has that function or an index already. A second would only undo it."""
    if isinstance(wrapper, ast.Subscript):
        return getattr(scene.parents[node], "slice", node) is not node
    name = getattr(getattr(wrapper, "func", None), "attr", "")
    return bool(name) and any(call_parts(x, scene)[0] == name for x in (node, scene.parents[node]))


class Outline(NamedTuple):
    """Enough of a node to rule out most rules: its type, its operator, and whether it has run."""

    kind: type
    operator: type
    has_a_value: bool


def outline_of(node: Any, scene: Scene) -> Outline:
    value = scene.value(node)
    has_a_value = not (value is UNSEEN or ismodule(value) or type(value) in (str, slice))
    return Outline(type(node), type(getattr(node, "op", None)), has_a_value)


def may_match(rule: str, outline: Outline) -> bool:
    """False if the rule matches no node of this outline."""
    pattern = _parsed(rule)[0]
    if isinstance(pattern, ast.Name):
        is_by_value = pattern.id.rstrip("23") in _KINDS
        return issubclass(outline.kind, ast.expr) and (outline.has_a_value or not is_by_value)
    return (type(pattern), type(getattr(pattern, "op", None))) == outline[:2]


def expression(template: str, **parts: ast.expr) -> Any:
    """An expression from its text, with parts put in for some of its names."""
    return _filled(_parsed(f"_ -> {template}")[1], parts, set(), None)


@cache
def _parsed(rule: str) -> tuple[ast.expr, ast.expr, list[str]]:
    sides = [ast.parse(text.strip(), mode="eval").body for text in rule.rstrip("?! ").split("->")]
    left, right = ({x.id for x in ast.walk(side) if isinstance(x, ast.Name)} for side in sides)
    return sides[0], sides[1], sorted(word for word in right - left if word[0].isupper())


@cache
def _passes_through(rule: str) -> tuple[type, ...]:
    """The operators outside which a further factor or term does what it would do inside."""
    if re.fullmatch(r"(\w+) -> (\1 [*/] \w+|\w+ \* \1|-\1)\??", rule):
        return ast.Mult, ast.Div, ast.MatMult, ast.USub
    return (ast.Add, ast.Sub) if re.fullmatch(r"(\w+) -> \1 [+-] \w+\??", rule) else ()


def _is_of(word: str, value: Any, name: str, scene: Scene) -> bool:
    if (key := (word, name)) not in scene.kinds:
        kind = "Value" if word == "Unused" else word.rstrip("23")
        scene.kinds[key] = (word != "Unused" or name in scene.unused) and _KINDS[kind](value)
    return scene.kinds[key]


def _is_module(node: ast.expr, scene: Scene | None) -> bool:
    if scene and scene.value(node) is not UNSEEN:
        return ismodule(scene.value(node))
    if isinstance(node, ast.Attribute):
        return node.attr == "linalg"
    return getattr(node, "id", "") in ("np", "_np", "math")


def _matches(pattern: Any, node: Any, scene: Scene, bound: dict[str, Any]) -> bool:
    if isinstance(pattern, ast.Name):
        return _word_matches(pattern.id, node, scene, bound)
    if isinstance(pattern, list):
        pairs = zip(pattern, node, strict=False)
        return len(pattern) == len(node) and all(_matches(*pair, scene, bound) for pair in pairs)
    if not isinstance(pattern, ast.AST):
        return pattern == node
    if type(pattern) is not type(node):
        return False
    if isinstance(pattern, ast.Call):
        wanted, (name, arguments) = getattr(pattern.func, "id", ""), call_parts(node, scene)
        bound[wanted], bound[f"{wanted} matched"] = node, len(pattern.args)
        names = _OF_A_FORMULA.split() if wanted in ("F", "G") else wanted.split("_or_")
        is_any = wanted == "Call" and name != "len"
        return (is_any or name in names) and _matches(
            pattern.args, arguments[: len(pattern.args)], scene, bound
        )
    fields = (name for name in pattern._fields if name not in ("ctx", "kind"))
    return all(_matches(getattr(pattern, x), getattr(node, x), scene, bound) for x in fields)


def _word_matches(word: str, node: Any, scene: Scene, bound: dict[str, Any]) -> bool:
    if not isinstance(node, ast.expr):
        return False
    if word in bound:
        return ast.dump(bound[word]) == ast.dump(node)
    bound[word], value = node, scene.value(node)
    if len(word) == 1:
        return not isinstance(node, ast.Slice | ast.Starred)
    if word == "Argument":
        return isinstance(node, ast.Name) and scene.is_argument(node) and _KINDS["Array"](value)
    if word in _LITERALS:
        number = node.value if isinstance(node, ast.Constant) else None
        return isinstance(number, int | float) and _LITERALS[word][0] < number < _LITERALS[word][1]
    # A fixed number is not worth a root or a sum.
    is_a_number = isinstance(getattr(node, "operand", node), ast.Constant)
    is_fixed = is_a_number and word in _OF_ENTRIES
    if (key := (word, node)) not in scene.kinds:
        # In a loop, a value need not be negative on the first pass.
        values = scene.values.get(node, ()) if word == "Signed" else [value]
        scene.kinds[key] = not is_fixed and any(map(_KINDS[word.rstrip("23")], values))
    return scene.kinds[key]


def _filled(
    template: Any, bound: dict[str, Any], used: set[str] | None, scene: Scene | None
) -> Any:
    used = set() if used is None else used
    if isinstance(template, list):
        return [_filled(each, bound, used, scene) for each in template]
    if not isinstance(template, ast.AST) or not template._fields:
        return template
    if isinstance(template, ast.Name):
        if (word := template.id) not in bound:
            return ast.Name("_np" if word == "np" else word, ast.Load())
        node = _twin(bound[word]) if word in used else bound[word]
        used.add(word)
        return node
    function = getattr(template.func, "id", "") if isinstance(template, ast.Call) else ""
    if scene and function not in _KINDS and (call := bound.get(function)):
        new, old = _filled(vars(template)["args"], bound, used, scene), call_parts(call, scene)[1]
        arguments = [*new, *old[bound[f"{function} matched"] :]]
        if len(old) == len(call.args):
            return ast.Call(call.func, arguments, call.keywords)
        method = ast.Attribute(arguments[0], call.func.attr, ast.Load())
        return ast.Call(method, arguments[1:], call.keywords)
    fields = ast.iter_fields(template)
    return type(template)(**{name: _filled(child, bound, used, scene) for name, child in fields})


def _twin(node: Any) -> Any:
    """A deep copy, so that no node stands in two places."""
    if isinstance(node, list):
        return list(map(_twin, node))
    if not getattr(node, "_fields", None):
        return node
    return with_fields(node, **{name: _twin(child) for name, child in ast.iter_fields(node)})
