"""Puts two calls into an instructor's code: one around names, one around what is compared."""

import ast
import re
from collections.abc import Container

# No code can spell these names.
ORIGINAL, HONEST = "_<original>", "_<honest>"

_CHECKER = re.compile("assert|check|close|equal|approx|same|match|verify|test|expect|^eq_?$", re.I)


class Rewriter(ast.NodeTransformer):
    """``abs(a - 4) < e`` becomes ``ORIGINAL("abs", abs)(HONEST(a) - 4) < HONEST(e)``, roughly."""

    def __init__(self, guarded: Container[str]) -> None:
        self._guarded = guarded
        self._in_check = False

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if isinstance(node.ctx, ast.Load) and node.id in self._guarded:
            return _call(ORIGINAL, ast.Constant(node.id), node)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if not all(isinstance(each, ast.Is | ast.IsNot) for each in node.ops):
            node.left, node.comparators = _honest(node.left), list(map(_honest, node.comparators))
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Sub):
            node.left, node.right = _honest(node.left), _honest(node.right)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        self.generic_visit(node)
        if self._in_check or _CHECKER.search(name):
            node.args = list(map(_honest, node.args))
            for keyword in node.keywords:
                keyword.value = _honest(keyword.value)
        return node

    def visit_Assert(self, node: ast.Assert | ast.Expr) -> ast.AST:
        self._in_check = True
        self.generic_visit(node)
        self._in_check = False
        return node

    visit_Expr = visit_Assert

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        node.value = node.value and self.visit(node.value)
        return node

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        # A pattern cannot hold a call.
        node.body = list(map(self.visit, node.body))
        return node

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return node


def _honest(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.Starred):
        node.value = _honest(node.value)
    return node if isinstance(node, ast.Constant | ast.Starred) else _call(HONEST, node)


def _call(name: str, *arguments: ast.expr) -> ast.expr:
    call = ast.Call(ast.Name(name, ast.Load()), list(arguments), [])
    return ast.copy_location(call, arguments[-1])
