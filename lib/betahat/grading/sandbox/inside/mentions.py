"""What an instructor's code says that it binds, imports and patches."""

import ast
import re
from collections.abc import Iterable, Iterator


def bound(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """The names that it sets or deletes. A star stands for those of a star import."""
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id


def imported(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """The full names of all that it imports, and of the modules that those come from."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


def patched(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """Attributes that it assigns, or names in a string as ``mock.patch`` takes them."""
    for node in nodes:
        if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
            yield node.attr
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield from re.findall(r"\A(?:\w+\.)*(\w+)\Z", node.value)
