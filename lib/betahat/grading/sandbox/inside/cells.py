"""Running a cell a statement at a time, without the parts of IPython that a cell can replace."""

import linecache
import tokenize
from ast import Expr, Expression, Module, PyCF_ALLOW_TOP_LEVEL_AWAIT, PyCF_ONLY_AST, stmt
from codeop import Compile
from contextlib import suppress
from hashlib import blake2s
from inspect import CO_COROUTINE
from io import StringIO
from numbers import Number
from typing import Any

from IPython.lib.pretty import pretty

from betahat.grading.sandbox.inside.shell import Shell, bundle
from betahat.grading.sandbox.messages import Result

_LAYOUT = (tokenize.COMMENT, tokenize.NL, tokenize.NEWLINE, tokenize.ENDMARKER)


def cell_name(author: str, source: str) -> str:
    """A cell's file name, which is the same in every session."""
    return f"<{author}-{blake2s(source.encode(errors='replace'), digest_size=6).hexdigest()}>"


class Cells:
    """Parses, runs and shows code in a shell's namespace."""

    def __init__(self, shell: Shell) -> None:
        self._shell: Any = shell
        self._compile: Any = Compile()  # It remembers imports from __future__.
        self._compile.flags = PyCF_ALLOW_TOP_LEVEL_AWAIT
        self._await = self._shell.loop_runner
        self.namespace = shell.user_ns

    def parse(self, source: str, name: str, *, as_written: bool) -> Module:
        """The cell, with its magics turned into calls. Plain Python can be taken as written."""
        if as_written:
            with suppress(SyntaxError):
                return self._parse(source, source, name)
        return self._parse(self._shell.transform_cell(source), source, name)

    def _parse(self, python: str, source: str, name: str) -> Module:
        linecache.cache[name] = (len(python), None, python.splitlines(keepends=True), name)
        cell = compile(python, name, "exec", PyCF_ONLY_AST | self._compile.flags, True)
        self._shell.history_manager.store_inputs(self._shell.execution_count, python, source)
        self._shell.execution_count += 1
        return cell

    def execute(self, statement: stmt, name: str) -> Any:
        """Run one statement, and return its value if it is an expression."""
        if isinstance(statement, Expr):
            code = self._compile(Expression(statement.value), name, "eval")
        else:
            code = self._compile(Module([statement], []), name, "exec")
        value = eval(code, self.namespace)
        return self._await(value) if code.co_flags & CO_COROUTINE else value

    def show(self, value: Any, source: str) -> str | None:
        """Show a cell's value, unless a semicolon hides it, and return its text."""
        if value is None or _ends_in_semicolon(source):
            return None
        forms, _ = self._shell.display_formatter.format(value)
        self._shell.displayhook.update_user_ns(value)
        if forms:
            self._shell.outputs.add(Result(bundle(forms)))
        # A number can be partial credit, so its text must not depend on a student's formatters.
        return pretty(value) if isinstance(value, Number) else forms.get("text/plain")


def _ends_in_semicolon(source: str) -> bool:
    last = ""
    if ";" in source:
        with suppress(tokenize.TokenError, SyntaxError):
            for token in tokenize.generate_tokens(StringIO(source).readline):
                last = last if token.type in _LAYOUT else token.string
    return last == ";"
