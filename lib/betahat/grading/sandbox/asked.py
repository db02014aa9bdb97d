"""The names that an assignment asks its students to define."""

import ast
from collections.abc import Iterator
from functools import lru_cache

from betahat.grading.cells.names import statements


@lru_cache(maxsize=1024)
def asked_names(model_answer: str) -> frozenset[str]:
    """The variables, functions, classes and attributes that a model answer sets.

    >>> sorted(asked_names("import math\\ndef max(x): y = 1\\nShape.area = max"))
    ['area', 'max']
    """
    return frozenset(name for each in statements(model_answer) for name in _set_by(each))


def _set_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store):
        yield node.id if isinstance(node, ast.Name) else node.attr
    else:
        for child in ast.iter_child_nodes(node):
            yield from _set_by(child)
