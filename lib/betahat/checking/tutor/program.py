"""A student's function as a syntax tree that can be changed and run, away from their notebook."""

import ast
import builtins
import linecache
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from copy import copy, deepcopy
from dataclasses import dataclass, field, replace
from functools import lru_cache
from inspect import isfunction, ismodule
from time import thread_time
from types import CodeType, FrameType, FunctionType
from typing import Any

import numpy as np

from betahat.checking.exercise import Case
from betahat.checking.own_code import is_own, names_used, own_functions, parts
from betahat.checking.tutor.bounds import bounded_range
from betahat.checking.tutor.remembering import with_memory
from betahat.checking.watching import OutOfTime, Watch

_VARIANT = "<variant>"
# Code is run thousands of times, so only if it can do nothing but compute.
_PURE_MODULES = "betahat builtins collections copy functools itertools math numpy operator pandas"
_PURE = {*_PURE_MODULES.split(), "scipy", "statistics", "warnings"}
_EFFECTS = "open input exec eval __import__ get_ipython display random plot save savetxt to_csv"
_IMPURE = {*_EFFECTS.split(), "check", "evaluate", "apply", "hint", "explore", "tofile", "os"}
_MOST_NODES = 1500
# LAPACK can hang on a NaN, or complain straight to the terminal.
_NEEDS_FINITE = {"lstsq": "a", "svd": "a", "polyfit": "x"}


@dataclass(frozen=True)
class Program:
    """The answer's ``def``, after those of the student's helpers. ``sources`` has their cells."""

    tree: ast.Module
    sources: dict[str, str]
    namespace: dict[str, Any]
    name: str
    _quotes: dict[object, str] = field(default_factory=dict)

    def run(self, tree: ast.Module, case: Case, limit: "Limit", **names: Any) -> Any:
        """What a version of the program returns, or else the error that it raises."""
        namespace = self.namespace | names
        try:
            exec(compile(tree, _VARIANT, "exec"), namespace)
            return limit.call(lambda: namespace[self.name](*case))
        except (Exception, OutOfTime, SystemExit) as error:
            # A traceback holds every frame and tree, in a cycle that is slow to free.
            error.__traceback__ = error.__context__ = error.__cause__ = None
            return error

    def with_powers(self) -> tuple["Program", list[str]]:
        """The program with ``**`` for ``^``, which binds otherwise, and where those stood."""
        tree, places = deepcopy(self.tree), []
        for parent in ast.walk(tree):
            for part in ("value", "test"):
                node = getattr(parent, part, None) if isinstance(parent, ast.stmt) else None
                if node and any(isinstance(each, ast.BitXor) for each in ast.walk(node)):
                    places.append(self.cite(parent))
                    text = ast.get_source_segment(self.sources[node.owner], node) or ""
                    new = ast.parse(f"({text.replace('^', '**')})", mode="eval").body
                    for each in ast.walk(new):
                        vars(ast.copy_location(each, node))["owner"] = node.owner
                    setattr(parent, part, new)
        return replace(self, tree=tree), places

    def quote(self, node: Any) -> str:
        """The student's own text for a node, or for what it replaced: its first line."""
        if (key := (node.owner, span_of(node), isinstance(node, ast.expr))) not in self._quotes:
            lines = (ast.get_source_segment(self.sources[node.owner], node) or "").splitlines()
            text = " ".join(" ".join(lines if isinstance(node, ast.expr) else lines[:1]).split())
            self._quotes[key] = text if len(text) <= 120 else f"{text[:117]}..."
        return self._quotes[key]

    def cite(self, statement: Any) -> str:
        """A statement's place and its first line."""
        return f"{self.place(statement)}: `{self.quote(statement)}`."

    def place(self, node: Any) -> str:
        """Where a node is, in words."""
        is_helper = node.owner != self.name
        return f"In {node.owner}, line {node.lineno}" if is_helper else f"Line {node.lineno}"


class Limit(Watch):
    """Stops a run that takes too long. Afterwards it has the answer's variables and last line."""

    def __init__(self, seconds: float) -> None:
        super().__init__((), (), seconds)
        self.variables: dict[str, Any] = {}
        self.line = 0
        self.lines: dict[int, int] = defaultdict(int)
        # What else the machine is doing must not decide a diagnosis.
        self._clock, self._deadline = thread_time, thread_time() + seconds

    def _on_call(self, frame: FrameType, event: str, arg: object) -> Any:
        if (matrix := _NEEDS_FINITE.get(frame.f_code.co_name)) and matrix in frame.f_locals:
            np.asarray_chkfinite(frame.f_locals[matrix])
        return super()._on_call(frame, event, arg)

    def _on_line(self, frame: FrameType, event: str, arg: object) -> Any:
        if event == "line" and frame.f_code.co_filename == _VARIANT:
            self.lines[frame.f_lineno] += 1
        return super()._on_line(frame, event, arg)

    def _on_return(self, frame: FrameType, result: object) -> None:
        if frame.f_code.co_name != "<lambda>":
            self.variables, self.line = dict(frame.f_locals), frame.f_lineno


def span_of(node: Any) -> tuple[int, int, int, int]:
    """Where a node starts and ends."""
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def with_fields(node: Any, **fields: Any) -> Any:
    """A copy of a node with some fields replaced."""
    twin = node.__class__.__new__(node.__class__)
    twin.__dict__.update(node.__dict__, **fields)
    return twin


def read_program(answer: Any, trusted: Collection[str]) -> Program | None:
    """None if its source is not to be had. Helpers that are ``trusted`` are only called."""
    if not isfunction(answer):
        return None
    functions = own_functions(answer)
    if not all(map(_only_computes, functions.values())):
        return None
    namespace: dict[str, Any] = {"__name__": "variant", "_np": np, "_locals": locals, "_copy": copy}
    namespace["range"] = bounded_range
    definitions: list[ast.stmt] = []
    sources = {}
    for name, function in own_functions(answer, without=trusted).items():
        namespace |= {key: _copied(value) for key, value in names_used(function).items()}
        source = "".join(linecache.getlines(function.__code__.co_filename, function.__globals__))
        if definition := _definition(function.__code__, source, name):
            definitions.insert(0, definition)
            sources[name] = source
        elif function is answer:
            return None
    tree, namespace = ast.Module(definitions, []), with_memory(namespace, trusted)
    namespace["_outside"] = vars(builtins) | namespace
    program = Program(tree, sources, namespace, name=next(iter(functions)))
    return program if len(list(ast.walk(tree))) < _MOST_NODES else None


def _only_computes(function: FunctionType) -> bool:
    homes = (
        value.__name__ if ismodule(value) else getattr(value, "__module__", None) or "numpy"
        for value in names_used(function).values()
        if ismodule(value) or (callable(value) and not is_own(value))
    )
    is_plain = not any(_IMPURE.intersection(each.co_names) for each in parts(function.__code__))
    return is_plain and all(home.partition(".")[0] in _PURE for home in homes)


def _copied(value: Any) -> Any:
    return value.copy() if hasattr(type(value), "copy") else value


def _definition(code: CodeType, source: str, name: str) -> ast.FunctionDef | None:
    """The function's ``def`` without its docstring. Each node knows its ``owner`` by name."""
    spans = [each for each in code.co_positions() if None not in each and each[2:] != (0, 0)]
    found = [
        node
        for node in _functions_in(source)
        if (getattr(node, "name", "<lambda>"), node.lineno) == (code.co_name, code.co_firstlineno)
        and all(
            (node.lineno, node.col_offset) <= (line, start)
            and (last, end) <= (node.end_lineno, node.end_col_offset)
            for line, last, start, end in spans
        )
    ]
    if not found:
        return None
    node = deepcopy(found[-1])
    if isinstance(node, ast.Lambda):
        body: list[ast.stmt] = [ast.copy_location(ast.Return(node.body), node.body)]
    else:
        body = node.body[ast.get_docstring(node) is not None :] or node.body
    definition: Any = ast.copy_location(ast.parse("def _(): pass").body[0], node)
    definition.name, definition.args, definition.body = name, node.args, body
    for each in ast.walk(definition):
        vars(each)["owner"] = name
        if isinstance(each, ast.arg):
            each.annotation = None
        if isinstance(each, ast.Import | ast.ImportFrom):
            modules = [getattr(each, "module", None) or alias.name for alias in each.names]
            if any(module.partition(".")[0] not in _PURE for module in modules):
                return None
    return definition


@lru_cache(maxsize=16)
def _functions_in(source: str) -> list[ast.FunctionDef | ast.Lambda]:
    with suppress(SyntaxError, ValueError, RecursionError):
        nodes = ast.walk(ast.parse(source))
        return [node for node in nodes if isinstance(node, ast.FunctionDef | ast.Lambda)]
    return []
