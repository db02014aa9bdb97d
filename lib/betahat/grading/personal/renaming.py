"""Copying a notebook's data code, so that it runs on the student's sample under new names."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

SAMPLE = "personal_data"
PREFIX = "my_"


@dataclass(frozen=True)
class DataCopy:
    """The code for one data set, and the original names of the variables that it copies."""

    code: str
    names: list[str]


def copy_of_data(locked: Iterable[str], data_set: str) -> DataCopy:
    """The statements of the locked cells that load a data set, or that depend on one that does."""
    load = f'.load("{data_set}")'
    names: list[str] = []
    kept = []
    for source in locked:
        for statement in ast.parse(source).body:
            if not isinstance(statement, ast.Assign | ast.Expr):
                continue
            text = "\n".join(source.split("\n")[statement.lineno - 1 : statement.end_lineno])
            variables = list(_variables(statement))
            if load in text or any(each.id in names for each in variables):
                names += [each.id for each in variables if isinstance(each.ctx, ast.Store)]
                kept.append(text.replace(f"bh.datasets{load}", f"{SAMPLE}{load}"))
    # The chapter's comments describe its own variables.
    code = re.sub(r"  # .*", "", renamed("\n".join(kept), names))
    return DataCopy(code, list(dict.fromkeys(names)))


def renamed(source: str, names: Collection[str]) -> str:
    """Code with the prefix on each of these variables. Strings and attributes stay as they are."""
    # The parser counts columns in bytes.
    lines = source.encode().split(b"\n")
    found = [each for each in _variables(ast.parse(source)) if each.id in names]
    for variable in sorted(found, key=lambda each: -each.col_offset):
        line, column = lines[variable.lineno - 1], variable.col_offset
        lines[variable.lineno - 1] = line[:column] + PREFIX.encode() + line[column:]
    return b"\n".join(lines).decode()


def _variables(tree: ast.AST) -> Iterator[ast.Name]:
    return (node for node in ast.walk(tree) if isinstance(node, ast.Name))
