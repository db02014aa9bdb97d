"""An instructor's cells run among the student's names. This keeps them meaning what they say.

Their code is rewritten so that it sees the builtins, and the functions and modules of the
instructor's own cells, even where a student has reused the name. The student's code still sees
the student's.
"""

import ast
import builtins
import inspect
import re
from collections.abc import Iterator
from functools import partial
from numbers import Number
from types import ModuleType, NoneType
from typing import Any
from unittest import TestCase

import numpy as np
import pandas as pd
from IPython.core.interactiveshell import InteractiveShell

from betahat.grading.sandbox.inside.comparisons import Comparisons
from betahat.grading.sandbox.inside.originals import Originals
from betahat.grading.sandbox.inside.rewriting import HONEST, ORIGINAL, Rewriter
from betahat.grading.sandbox.inside.shell import Shell

_CHECKING_MODULES = """
    builtins math cmath operator unittest numpy numpy.linalg numpy.testing numpy._core.numeric
    numpy._core.fromnumeric numpy.testing._private.utils pandas pandas.testing
    pandas._testing.asserters betahat
"""
_CHECKING_CLASSES = (TestCase, pd.DataFrame, pd.Series, pd.DataFrame.__base__)
_TOOLS = (ModuleType, type, partial, np.ufunc, type(np.allclose), TestCase)
_DATA = (
    Number,
    NoneType,
    str,
    list,
    tuple,
    dict,
    set,
    np.ndarray,
    np.bool,
    pd.Series,
    pd.DataFrame,
)
_SHELL_LISTS = ("ast_transformers", "input_transformers_post", "input_transformers_cleanup")


class Instructor:
    """What the instructor's cells have defined so far, and the guard over it."""

    def __init__(self, shell: Shell) -> None:
        self.asked: frozenset[str] = frozenset()
        self.patches: set[str] = set()  # The names that the running cell may itself replace.
        self._shell = shell
        self._namespace = shell.user_ns
        self._builtins = {name: value for name, value in vars(builtins).items() if callable(value)}
        self._tools: dict[str, Any] = {}
        self._impostors: dict[str, Any] = {}
        self._comparisons = Comparisons()
        self._libraries = Originals(_CHECKING_MODULES.split())
        transformers: Any = shell.input_transformer_manager
        magics: Any = shell.magics_manager
        owners = (Shell, InteractiveShell, type(transformers), *magics.magics.values())
        for owner in (*_CHECKING_CLASSES, *owners):
            self._libraries.watch(owner)
        lists = [*(getattr(shell, name) for name in _SHELL_LISTS), transformers.line_transforms]
        self._lists = [list(each) for each in lists]
        self._attributes = set(vars(shell))

    def reset_shell(self) -> None:
        """Undo changes to how IPython reads a cell, reports its errors and shows numbers."""
        shell: Any = self._shell
        self._libraries.restore()
        for name in set(vars(shell)) - self._attributes:
            if inspect.isfunction(getattr(Shell, name, None)):
                delattr(shell, name)
        lists = [getattr(shell, name) for name in _SHELL_LISTS]
        lists.append(shell.input_transformer_manager.line_transforms)
        for current, original in zip(lists, self._lists, strict=True):
            current[:] = original
        shell.custom_exceptions = ()

    def protected(self, statements: list[ast.stmt]) -> Iterator[ast.stmt]:
        """A cell's statements, rewritten. Between them it undoes what an answer has patched."""
        nodes = [list(ast.walk(statement)) for statement in statements]
        cell = [node for statement in nodes for node in statement]
        imported = set(_imported(cell))
        self.patches = set(_patched(cell))
        self._comparisons.start_cell(cell)
        rewriter = Rewriter({*self._builtins, *self._tools, *_tool_names(cell)})
        for statement, inside in zip(statements, nodes, strict=True):
            self._libraries.watch_modules(imported)
            self._find_impostors()
            for names in (vars(builtins), self._namespace):
                names.update({ORIGINAL: self._original, HONEST: self._comparisons.honest})
            before, bound = dict(self._namespace), set(_bound(inside))
            try:
                yield ast.fix_missing_locations(rewriter.visit(statement))
            finally:
                self._libraries.restore(accepting=self.patches)
                self._libraries.watch_modules(imported)
                self._note_tools(bound, before)

    def _original(self, name: str, value: Any) -> Any:
        if name in self._impostors and self._impostors[name] is value:
            return self._tools.get(name, self._builtins.get(name))
        return value

    def _find_impostors(self) -> None:
        self._impostors = {
            name: value
            for name, value in self._namespace.items()
            if self._tools.get(name, self._builtins.get(name, value)) is not value
            and name not in self.asked
            and not _is_data(value)
        }

    def _note_tools(self, bound: set[str], before: dict[str, Any]) -> None:
        for name in {*before, *self._namespace} if "*" in bound else bound:
            value = self._namespace.get(name)
            if value is before.get(name) and (name not in bound or "*" in bound):
                continue
            if _is_tool(value):
                self._tools[name] = value
                # A function is watched for its code, and a class or a test case for its methods.
                self._libraries.watch(value if isinstance(value, type) else {name: value})
            elif value is not before.get(name):
                self._tools.pop(name, None)


def _is_tool(value: Any) -> bool:
    if not (inspect.isroutine(value) or isinstance(value, _TOOLS)):
        return False
    parts = list(vars(value).values()) if isinstance(value, type) else [value]
    codes = [each.__code__ for each in parts if inspect.isfunction(each)]
    return not any(code.co_filename.startswith("<student-") for code in codes)


def _is_data(value: Any) -> bool:
    """Whether a name such as ``sum`` or ``stats`` was merely reused for a result."""
    return isinstance(value, _DATA) and not callable(value) and type(value).__module__ != "__main__"


def _bound(nodes: list[ast.AST]) -> Iterator[str]:
    yield from _tool_names(nodes)
    yield from (n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Del))


def _tool_names(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def _imported(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


def _patched(nodes: list[ast.AST]) -> Iterator[str]:
    """Attributes that the code assigns, or names in a string as ``mock.patch`` takes them."""
    for node in nodes:
        if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
            yield node.attr
        elif isinstance(node, ast.Constant) and re.fullmatch(r"[\w.]+", str(node.value)):
            yield str(node.value).rpartition(".")[2]
