"""One watched run of a program: the value of each of its expressions, and where it failed."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from inspect import ismodule
from typing import Any

import numpy as np

from betahat.checking.tutor.program import Program, with_fields

_MOST_VALUES = 12
_IS_A_SIZE = re.compile(r"len\(\w+\)|\w+\.(size|shape\[\d\])")
UNSEEN = object()


class Scene:
    """A run of ``tree``, in which each expression reports its values.

    ``run`` takes a tree and further global names, and gives the result or the error.
    """

    def __init__(self, program: Program, tree: ast.Module, run: Callable[..., Any]) -> None:
        self.program, self.tree = program, tree
        self.values: dict[ast.AST, list[Any]] = defaultdict(list)
        self.latest: dict[ast.AST, Any] = {}
        self.last_values: dict[str, Any] = {}
        self.parents: dict[Any, Any] = {}
        self.nodes: list[Any] = []
        # Whether a node or a variable is of a kind that a rule names, as far as has been asked.
        self.kinds: dict[tuple[str, object], bool] = {}
        self._variables: dict[ast.AST, dict[str, Any]] = {}
        self._open: list[int] = []
        self._last: Any = None
        self.evaluated = 0
        watched = self._watched(tree)
        self.result = run(watched, _begin=self._begin, _end=self._end, _leave=self._leave)
        self.error = self.result if isinstance(self.result, BaseException) else None
        # With no expression under way, it was what a statement did with the last one.
        last = self.nodes[self._open[-1]] if self._open else self.parents.get(self._last)
        self.failed_at: Any = last if self.error else None

    def value(self, node: ast.AST) -> Any:
        """The first value that a node had, or ``UNSEEN``."""
        return self.values[node][0] if self.values.get(node) else UNSEEN

    def ancestors(self, node: ast.AST) -> Iterator[Any]:
        """The nodes round it, from the inside out."""
        while node in self.parents:
            yield (node := self.parents[node])

    def part_of(self, field: str, node: ast.AST) -> Any:
        """The ``iter``, the ``slice`` or the one of ``keys`` that a node is in, if any."""
        return self._parts[field].get(node)

    def statement(self, node: ast.AST) -> ast.stmt:
        return next(each for each in (node, *self.ancestors(node)) if isinstance(each, ast.stmt))

    def loop(self, node: ast.AST) -> Any:
        """The outermost loop that the node is in, if any."""
        kinds = (ast.For, ast.While, ast.ListComp, ast.GeneratorExp)
        return [None, *(each for each in self.ancestors(node) if isinstance(each, kinds))][-1]

    def variables(self, node: Any) -> dict[str, Any]:
        """The variables that may be set when a node is reached, each with a value that it had."""
        if node not in self._variables:
            self._variables[node] = self._variables_at(node)
        return self._variables[node]

    def _variables_at(self, node: Any) -> dict[str, Any]:
        loop, statement = self.loop(node), self.statement(node)
        line = loop.end_lineno if loop else statement.lineno - 1
        # A list could end up inside itself, and numpy never returns from reading such a one.
        is_safe = isinstance(statement, ast.Return) or getattr(node, "id", "") in self._lists
        return {
            name: self._seen[name]
            for (owner, name), first in self._bound.items()
            if owner == node.owner and first <= line and name in self._seen
            if name not in self._lists or (is_safe and not self._is_appended(node))
        }

    def leading_to(self, node: ast.AST) -> set[Any]:
        """The expressions that a node's value depends on, and those round it in its statement."""
        found: set[Any] = {each for each in self.ancestors(node) if isinstance(each, ast.expr)}
        waiting, names = [node], set()
        while waiting:
            for each in filter(lambda x: isinstance(x, ast.expr), ast.walk(waiting.pop())):
                found.add(each)
                if isinstance(each, ast.Name) and each.id not in names:
                    names.add(each.id)
                    waiting += self._setters[each.id]
                    waiting += (x for line in self._setters[each.id] for x in self._guards(line))
        return found

    def _guards(self, statement: ast.AST) -> Iterator[ast.expr]:
        """What decides whether a statement runs, and how often."""
        for block in self.ancestors(statement):
            if isinstance(block, ast.If | ast.While | ast.For):
                yield block.iter if isinstance(block, ast.For) else block.test

    def setting(self, names: set[str], near: Any) -> list[Any]:
        """The statements that set one of these variables, in the function of the node ``near``."""
        return self._naming(names, ast.Store, near)

    def reading(self, names: set[str], near: Any) -> list[Any]:
        """The statements that read one of them."""
        return self._naming(names, ast.Load, near)

    def _naming(self, names: set[str], context: type, near: Any) -> list[Any]:
        found = (x for x in self.nodes if isinstance(x, ast.Name) and isinstance(x.ctx, context))
        own = (x for x in found if x.id in names and vars(x)["owner"] == near.owner)
        return list(dict.fromkeys(map(self.statement, own)))

    def is_only_use(self, node: Any) -> bool:
        """Whether it is the one read of a variable that one plain assignment sets."""
        setters = self._setters[node.id] if isinstance(node, ast.Name) else []
        targets = getattr(setters[0], "targets", []) if len(setters) == 1 else []
        is_plain = [type(each) for each in targets] == [ast.Name]
        return (
            is_plain and self._bound.get((node.owner, node.id), 0) > 0 and self._reads[node.id] == 1
        )

    def user_of(self, node: Any) -> Any:
        """The node that takes a value: its parent, or that of the one use of its variable."""
        names = names_set_by(parent := self.parents[node])
        uses = (x for x in self.nodes if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Load))
        only = (each for each in uses if each.id in names and self.is_only_use(each))
        return next((self.parents[each] for each in only), parent) if names else parent

    def is_set_before(self, name: str, statement: Any) -> bool:
        return self._bound.get((statement.owner, name), statement.lineno) < statement.lineno

    def is_steady(self, name: str) -> bool:
        """Whether no more than one line sets it, unlike a running total."""
        return len(self._setters[name]) < 2

    def is_argument(self, node: Any) -> bool:
        return self._bound.get((node.owner, node.id)) == 0

    def is_local(self, node: Any) -> bool:
        """Whether a name is one of its function's parameters or variables."""
        return (node.owner, node.id) in self._bound

    @cached_property
    def unused(self) -> set[str]:
        """The parameters and variables that nothing reads."""
        return {name for _, name in self._bound} - set(self._reads) - {"_"}

    @cached_property
    def sizes(self) -> set[Any]:
        """The counts that are given a name, as in `n = len(y)`. Seldom is the slip there."""
        wholes = (each.value for each in self.nodes if isinstance(each, ast.Assign))
        values = (x for each in wholes for x in getattr(each, "elts", [each]))
        return {each for each in values if _IS_A_SIZE.fullmatch(self.program.quote(each))}

    @cached_property
    def _parts(self) -> dict[str, dict[ast.AST, ast.AST]]:
        keys = (key for each in self.nodes for key in getattr(each, "keys", ()) if key)
        looped = (each.iter for each in self.nodes if hasattr(each, "iter"))
        indices = (each.slice for each in self.nodes if isinstance(each, ast.Subscript))
        return {
            field: {part: whole for whole in wholes for part in ast.walk(whole)}
            for field, wholes in [("keys", keys), ("iter", looped), ("slice", indices)]
        }

    @cached_property
    def _reads(self) -> Counter[str]:
        names = (each for each in self.nodes if isinstance(each, ast.Name))
        return Counter(each.id for each in names if isinstance(each.ctx, ast.Load))

    @cached_property
    def _setters(self) -> dict[str, list[Any]]:
        found = defaultdict(list)
        for node in self.nodes:
            for name in names_set_by(node):
                found[name].append(node)
        return found

    @cached_property
    def _lists(self) -> set[str]:
        return {name for name, value in self._seen.items() if isinstance(value, list)}

    def _is_appended(self, node: ast.AST) -> bool:
        return getattr(getattr(self.parents[node], "func", None), "attr", "") in (
            "append",
            "insert",
            "extend",
        )

    @cached_property
    def _bound(self) -> dict[tuple[str, str], int]:
        """The first line that sets each variable."""
        lines: dict[tuple[str, str], int] = {}
        for node in reversed(self.nodes):
            if isinstance(node, ast.arg):
                lines[node.owner, node.arg] = 0  # type: ignore[attr-defined]
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                lines[node.owner, node.id] = node.lineno  # type: ignore[attr-defined]
        return lines

    @cached_property
    def _seen(self) -> dict[str, Any]:
        names = (each for each in reversed(self.nodes) if isinstance(each, ast.Name))
        seen = self.last_values | {x.id: self.value(x) for x in names if self.values.get(x)}
        return {k: v for k, v in seen.items() if not (callable(v) or ismodule(v) or k[0] == "_")}

    def _begin(self, place: int) -> int:
        self._open.append(place)
        return place

    def _end(self, place: int, value: Any) -> Any:
        del self._open[self._open.index(place) if place in self._open else len(self._open) :]
        self._last, self.evaluated = self.nodes[place], self.evaluated + 1
        self.latest[self._last] = value
        if len(values := self.values[self._last]) < _MOST_VALUES:
            values.append(value.copy() if isinstance(value, np.ndarray | list) else value)
        return value

    def _leave(self, variables: dict[str, Any]) -> None:
        self.last_values |= variables

    def _watched(self, node: Any) -> Any:
        """A copy in which each expression reports its value."""
        place, twin = len(self.nodes), with_fields(node)
        self.nodes.append(node)
        for field, child in ast.iter_fields(node):
            children = child if isinstance(child, list) else [child]
            new = [self._child(node, each) for each in children]
            setattr(twin, field, new if isinstance(child, list) else new[0])
        if isinstance(node, ast.FunctionDef):
            at = _place_of(node)
            leave = ast.Expr(_call("_leave", _call("_locals", **at), **at), **at)
            twin.body = [ast.Try(twin.body, [], [], [leave], **at)]
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if not (isinstance(node, ast.expr) and is_read) or isinstance(node, ast.Starred):
            return twin
        at = _place_of(node)
        return _call("_end", _call("_begin", ast.Constant(place, **at), **at), twin, **at)

    def _child(self, parent: ast.AST, child: Any) -> Any:
        is_leaf = isinstance(child, ast.expr_context | ast.operator | ast.cmpop | ast.unaryop)
        if is_leaf or not isinstance(child, ast.AST) or isinstance(parent, ast.JoinedStr):
            return child
        self.parents[child] = parent
        return self._watched(child)


def names_in(node: ast.AST, context: type = ast.expr_context) -> set[str]:
    """The names anywhere in a node, or only those that it reads (``Load``) or sets (``Store``)."""
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return {each.id for each in names if isinstance(each.ctx, context)}


def names_set_by(node: Any) -> set[str]:
    """The variables that a statement sets or may change."""
    if isinstance(node, ast.FunctionDef):
        return {node.name}
    if isinstance(node, ast.Expr):  # It may call a method, such as append.
        return names_in(node)
    targets = getattr(node, "targets", None) or [getattr(node, "target", None)]
    return {name for each in targets if each for name in names_in(each)}


def _place_of(node: Any) -> dict[str, Any]:
    return {"lineno": node.lineno, "col_offset": node.col_offset}


def _call(name: str, *arguments: ast.expr, **place: Any) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load(), **place), list(arguments), [], **place)
