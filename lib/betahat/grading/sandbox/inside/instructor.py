"""An instructor's cells run among the student's names. This keeps them meaning what they say.

Their code is rewritten so that it sees the builtins, and the functions and modules of the
instructor's own cells, even where a student has reused the name. The student's code still sees
the student's.
"""

import ast
import builtins
import inspect
import sys
from collections.abc import Callable
from functools import partial
from numbers import Number
from types import ModuleType, NoneType
from typing import Any
from unittest import TestCase

import numpy as np
import pandas as pd
from IPython.core.interactiveshell import InteractiveShell

from betahat.grading.sandbox.inside import mentions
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


class Instructor:
    """What the instructor's cells have defined so far (their tools), and the guard over it."""

    def __init__(self, shell: Shell) -> None:
        self.asked: frozenset[str] = frozenset()
        self.patches: set[str] = set()  # The names that the running cell may itself replace.
        self.student_has_run = False
        self._shell: Any = shell
        self._namespace = shell.user_ns
        self._builtins = {name: value for name, value in vars(builtins).items() if callable(value)}
        self._tools: dict[str, Any] = {}
        self._impostors: dict[str, Any] = {}
        self._comparisons = Comparisons()
        self._originals = Originals(_CHECKING_MODULES.split())
        reader, magics = self._shell.input_transformer_manager, self._shell.magics_manager.magics
        ipython = (shell, Shell, InteractiveShell, reader, type(reader), *magics.values())
        for owner in (*_CHECKING_CLASSES, *ipython):
            self._originals.watch(owner)
        self._transformers = [list(each) for each in self._shell_transformers()]

    def undo_tampering(self) -> None:
        """Put back the libraries, and how IPython reads a cell and reports its errors."""
        self._originals.accept(self.asked)
        self._restore()
        for current, original in zip(self._shell_transformers(), self._transformers, strict=True):
            current[:] = original
        self._shell.custom_exceptions = ()

    def run(self, cell: ast.Module, execute: Callable[[int, ast.stmt], Any]) -> Any:
        """Execute a cell's statements, and after each undo what an answer has patched."""
        parts = [list(ast.walk(statement)) for statement in cell.body]
        nodes = [node for part in parts for node in part]
        modules = set(mentions.imported(nodes))
        self._forget_fakes(modules)
        self._originals.watch_modules(modules)
        self.patches = set(mentions.patched(nodes))
        self._comparisons.start_cell(nodes)
        rewriter = Rewriter({*self._builtins, *self._tools, *mentions.bound(nodes)})
        value = None
        for index, (statement, part) in enumerate(zip(cell.body, parts, strict=True)):
            self._find_impostors()
            for names in (vars(builtins), self._namespace):
                names.update({ORIGINAL: self._original, HONEST: self._comparisons.honest})
            before = dict(self._namespace)
            try:
                value = execute(index, ast.fix_missing_locations(rewriter.visit(statement)))
            finally:
                self._originals.accept(self.patches)
                self._restore()
                self._originals.watch_modules(modules)
                self._note_tools(set(mentions.bound(part)), before)
        return value

    def _restore(self) -> None:
        # A first look at the libraries takes 10 ms, which a notebook's setup cell can do without.
        if self.student_has_run:
            self._originals.restore()

    def _shell_transformers(self) -> list[list[Any]]:
        shell = self._shell
        reader = shell.input_transformer_manager
        text = (shell.input_transformers_post, reader.cleanup_transforms, reader.line_transforms)
        return [shell.ast_transformers, *text]

    def _forget_fakes(self, modules: set[str]) -> None:
        """A module that a student made up, or imported first and patched, is imported afresh."""
        for name in modules & sys.modules.keys() - self._originals.modules.keys() - {"__main__"}:
            contents = getattr(sys.modules[name], "__dict__", {})
            replaced = (value for key, value in contents.items() if key not in self.asked)
            if not contents.get("__spec__") or any(map(_is_students_function, replaced)):
                del sys.modules[name]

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
        changed = {name for name, value in self._namespace.items() if before.get(name) is not value}
        for name in changed if "*" in bound else bound:
            value = self._namespace.get(name)
            # A local variable of the same name binds nothing here, so it vouches for nothing.
            if name not in changed and (name in self._impostors or name in self.asked):
                continue
            if _is_tool(value):
                self._tools[name] = value
                # A function is watched for its code, and a class or a test case for its methods.
                has_methods = isinstance(value, type | TestCase)
                self._originals.watch(value if has_methods else {name: value})
            elif name in changed:
                self._tools.pop(name, None)


def _is_students_function(value: Any) -> bool:
    return inspect.isfunction(value) and value.__code__.co_filename.startswith("<student-")


def _is_tool(value: Any) -> bool:
    if not (inspect.isroutine(value) or isinstance(value, _TOOLS)):
        return False
    parts = vars(value).values() if isinstance(value, type) else [value]
    return not any(map(_is_students_function, parts))


def _is_data(value: Any) -> bool:
    """Whether a name such as ``sum`` or ``stats`` was merely reused for a result."""
    return isinstance(value, _DATA) and not callable(value) and type(value).__module__ != "__main__"
