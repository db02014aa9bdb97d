"""Brackets that are missing, or that close in the wrong place."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import combinations, product
from typing import Any

from betahat.checking.python_errors import NOT_ONE_LIST
from betahat.checking.tutor.edits import Repair, Slip, what_if
from betahat.checking.tutor.program import with_fields
from betahat.checking.tutor.rewrites import call_parts, expression
from betahat.checking.tutor.scene import Scene
from betahat.checking.verdict import Diagnosis

# Each operator's sign, and how tightly it binds.
_OPERATORS: dict[type, tuple[str, int]] = {
    **{kind: (sign, 0) for kind, sign in [(ast.Eq, "=="), (ast.NotEq, "!="), (ast.Lt, "<")]},
    **{kind: (sign, 0) for kind, sign in [(ast.Gt, ">"), (ast.LtE, "<="), (ast.GtE, ">=")]},
    ast.BitOr: ("|", 1),
    ast.BitAnd: ("&", 2),
    ast.Add: ("+", 3),
    ast.Sub: ("-", 3),
    ast.Mult: ("*", 4),
    ast.Div: ("/", 4),
    ast.FloorDiv: ("//", 4),
    ast.MatMult: ("@", 4),
    ast.USub: ("-", 5),
    ast.Invert: ("~", 5),
    ast.Pow: ("**", 6),
}
_LONGEST_CHAIN = 9


def _binding(node: Any) -> int | None:
    operator = node.ops[0] if isinstance(node, ast.Compare) else getattr(node, "op", None)
    is_known = isinstance(node, ast.expr) and type(operator) in _OPERATORS
    return _OPERATORS[type(operator)][1] if is_known else None


def _is_bracketed(node: Any, parent: Any) -> bool:
    """Whether the node ends its parent's chain of operators."""
    inner, outer = _binding(node), _binding(parent)
    if inner is None or outer is None:
        return True
    is_left = node is getattr(parent, "left", None)
    return inner < outer or (inner == outer and is_left == (outer == 6)) or inner == outer == 0


def _chain(node: Any, operands: list[ast.expr]) -> list[str]:
    """The signs and operands of an expression as they are written. Operands are numbered."""

    def part(child: Any) -> list[str]:
        if not _is_bracketed(child, node):
            return _chain(child, operands)
        operands.append(child)
        return [f"x{len(operands) - 1}"]

    if isinstance(node, ast.UnaryOp):
        return [_OPERATORS[type(node.op)][0], *part(node.operand)]
    is_test = isinstance(node, ast.Compare)
    rest = zip(node.ops, node.comparators, strict=True) if is_test else [(node.op, node.right)]
    words = part(node.left)
    for operator, child in rest:
        words += [_OPERATORS.get(type(operator), ("==",))[0], *part(child)]
    return words


@cache
def _bracketings(words: tuple[str, ...]) -> list[str]:
    """The chain with one more pair of brackets, or two, wherever that changes its meaning."""
    is_operand = [word[0] == "x" for word in words]
    starts = [at for at in range(len(words)) if at == 0 or not is_operand[at - 1]]
    spans = [(a, b + 1) for a, b in product(starts, range(len(words))) if b > a and is_operand[b]]
    apart = [pair for pair in combinations(spans, 2) if pair[0][1] < pair[1][0]]
    # Two pairs are one slip only where they are a fraction's top and bottom, or two tests.
    twos = [(a, b) for a, b in apart if b[0] == a[1] + 1 and words[a[1]] in "/&|"]
    found = {ast.dump(ast.parse(" ".join(words))): ""}
    for brackets in [*((span,) for span in spans), *twos]:
        marked = list(words)
        for start, end in brackets:
            marked[start], marked[end - 1] = f"({marked[start]}", f"{marked[end - 1]})"
        found.setdefault(ast.dump(ast.parse(text := " ".join(marked))), text)
    return list(found.values())[1:]


def _chain_at(node: Any, scene: Scene) -> tuple[list[str], dict[str, ast.expr]]:
    """The whole chain that starts at this node. It is empty if none does."""
    operands: list[ast.expr] = []
    is_whole = _binding(node) is not None and _is_bracketed(node, scene.parents[node])
    words = _chain(node, operands) if is_whole else []
    named = {f"x{at}": operand for at, operand in enumerate(operands)}
    return (words, named) if len(operands) <= _LONGEST_CHAIN else ([], {})


def _as_read(node: Any, scene: Scene, depth: int = 0) -> str:
    """The student's expression with the brackets that Python supplies."""
    if _binding(node) is None:
        return scene.program.quote(node)
    children = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
    texts = [_as_read(child, scene, depth + 1) for child in children]
    signs = [_OPERATORS.get(type(op), ("?",))[0] for op in getattr(node, "ops", None) or [node.op]]
    if isinstance(node, ast.UnaryOp):
        text = signs[0] + texts[0]
    else:
        text = texts[0] + "".join(f" {a} {b}" for a, b in zip(signs, texts[1:], strict=True))
    return f"({text})" if depth else text


def _reading(node: Any, scene: Scene) -> str:
    """How Python reads it, unless an edit has made it other than what the student wrote."""
    with suppress(SyntaxError):
        read, written = _as_read(node, scene), scene.program.quote(node)
        if ast.dump(ast.parse(read)) == ast.dump(ast.parse(written)):
            return f"Python reads it as `{read}`."
    return ""


def _add_brackets(node: Any, scene: Scene) -> Iterator[Repair]:
    words, operands = _chain_at(node, scene)
    texts = _bracketings(tuple(words)) if words else []
    remark = _reading(node, scene) if texts else ""
    idle = _idle_one(words, operands, scene)
    for text in texts:
        change, cost = {node: expression(text, **operands)}, 0.2 * text.count("(")
        yield Repair(change, text, cost, remark, is_certain=bool(idle) and f"({idle} " in text)


def _idle_one(words: list[str], operands: dict[str, ast.expr], scene: Scene) -> str:
    """The 1 of `p * 1 - p`, which does nothing as it stands. A mask times 1 is numbers, though."""
    for left, before, word, after in zip(words, words[1:], words[2:], words[3:], strict=False):
        is_one = repr(getattr(operands.get(word), "value", None)) == "1"
        if is_one and left in operands and before in "*/" and after in "+-":
            value = scene.value(operands[left])
            return word * (
                isinstance(value, float) or str(getattr(value, "dtype", "")) == "float64"
            )
    return ""


def _drop_brackets(node: Any, scene: Scene) -> Iterator[Repair]:
    words, operands = _chain_at(node, scene)
    for name, operand in operands.items():
        if _binding(operand) is not None:
            inner: list[ast.expr] = list(operands.values())
            opened = _chain(operand, inner)
            text = " ".join(" ".join(opened) if word == name else word for word in words)
            named = {f"x{at}": each for at, each in enumerate(inner)}
            yield Repair({node: expression(text, **named)}, text)
            for other in _bracketings(tuple(text.split())) if len(inner) < 7 else ():
                yield Repair({node: expression(other, **named)}, other, 0.6)


def _one_list(node: Any, scene: Scene) -> Iterator[Repair]:
    name, arguments = call_parts(node, scene)
    takers = "array column_stack concatenate hstack vstack stack zeros ones empty append sum mean"
    if name in takers.split() and len(node.args) > 1 and len(arguments) == len(node.args):
        is_refused = node is scene.failed_at and isinstance(scene.error, TypeError)
        is_certain = is_refused and name not in ("append", "sum", "mean")
        together = with_fields(node, args=[ast.List(node.args, ast.Load())])
        yield Repair({node: together}, name, is_certain=is_certain)


_SIGNS = ["+", "-", "*", "/", "**", "@"]
SLIPS = [
    Slip(
        Diagnosis(
            "** 1/2 for a root",
            "A power comes before a division, so `a**1/2` is half of a. "
            "A fraction in a power needs brackets.",
        ),
        [f"{left}A ** 1 / B -> {left}A ** (1 / B)!" for left in ("", "C / ", "C * ")],
        cost=0.5,
        habit=True,
    ),
    Slip(
        Diagnosis(
            "brackets missing",
            what_if(
                "a part of this is put in brackets. Python does `**` first, then `*`, `/` and "
                "`@` from left to right, then `+` and `-`, then `&` and `|`, and comparisons last."
            ),
        ),
        [_add_brackets],
        part="bracket",
        comes_first=True,
        cost=1,
        habit=True,
    ),
    Slip(
        Diagnosis(
            "a call closed too soon",
            what_if(
                "this function is applied to more of the expression. What do its brackets hold?"
            ),
        ),
        [f"F(A) {sign} B -> F(A {sign} B)" for sign in _SIGNS]
        + [f"A {sign} F(B) -> F(A {sign} B)" for sign in _SIGNS]
        + [f"F(A) {sign} B {last} C -> F(A {sign} B {last} C)" for sign in "*/" for last in "*/"]
        + [f"F(A) / B {sign} C -> F(A / (B {sign} C))?" for sign in "-*"]
        + [f"A {sign} Array.T -> (A {sign} Array).T" for sign in "-@"]
        + [f"A {sign} Array[B] -> (A {sign} Array)[B]" for sign in "-*@"]
        + [
            f"A {first} F(B) {sign} C -> A {first} F(B {sign} C)" for first in "*/" for sign in "*/"
        ],
        cost=1.3,
        is_plain=True,
    ),
    Slip(
        Diagnosis(
            "a call closed too late",
            what_if("a part of what is in this function's brackets is moved outside them."),
        ),
        [f"F(Value {sign} B) -> F(Value) {sign} B" for sign in [*_SIGNS, "<", ">", "<=", ">="]]
        + [f"F(A {sign} Value) -> A {sign} F(Value)" for sign in _SIGNS],
        cost=1.4,
    ),
    Slip(
        Diagnosis(
            "arithmetic inside len",
            "`len(x - 2)` is the length of another array as long as x. Close the bracket first.",
        ),
        [f"len(Array {sign} Literal) -> len(Array) {sign} Literal!" for sign in "-+"]
        + ["len(Array - Whole) -> len(Array) - Whole!"],
        cost=0.5,
        habit=True,
        is_python=True,
        in_a_range=True,
    ),
    Slip(
        Diagnosis(
            "a comparison inside abs",
            "This takes the absolute value of True and False. Close the bracket before comparing.",
        ),
        [f"abs(A {sign} B) -> np.abs(A) {sign} B!" for sign in ("<", ">", "<=", ">=")],
        cost=0.5,
        habit=True,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "square brackets for grouping",
            "In Python, square brackets make a list. Only round ones group a part of a formula.",
        ),
        [f"Float {sign} [Float2] -> Float {sign} Float2!" for sign in "*/"]
        + [f"[Float] {sign} Float2 -> Float {sign} Float2!" for sign in "*/"],
        cost=0.5,
        habit=True,
    ),
    Slip(
        Diagnosis(
            "summed too soon",
            "Work out the term for each entry first, and add up last. "
            "A product or a ratio of two sums is not the sum of the products or ratios.",
        ),
        [
            f"{name}(Array) {sign} {name}(Array2) -> {name}(Array {sign} Array2)"
            for name in ("sum", "mean")
            for sign in "*/"
        ],
        cost=1.5,
    ),
    Slip(
        Diagnosis(
            "roots added",
            "A sum of roots is not the root of the sum. Add the variances, and take the root last.",
        ),
        ["sqrt(A) + sqrt(B) -> np.sqrt(A + B)", "A**0.5 + B**0.5 -> np.sqrt(A + B)"],
        cost=1,
    ),
    Slip(
        Diagnosis(
            "one function over two parts",
            what_if("this function is applied to each part separately."),
        ),
        [f"F(A {sign} B) -> F(A) {sign} F(B)?" for sign in "-*/"]
        + ["mean(A - B) -> np.mean(A) - np.mean(B)", "sum(A / Array) -> np.sum(A) / np.sum(Array)"],
        cost=1,
        needs_proof=True,
    ),
    Slip(
        Diagnosis(
            "two functions in the wrong order",
            "It matters which is done first. Read the formula from the inside out.",
        ),
        ["F(G(A)) -> G(F(A))"],
        cost=1.5,
    ),
    Slip(
        Diagnosis(
            "brackets in the wrong place",
            what_if("a pair of brackets here is moved or taken out."),
        ),
        [_drop_brackets],
        cost=2,
    ),
    Slip(NOT_ONE_LIST, [_one_list], cost=0.8, habit=True),
]
