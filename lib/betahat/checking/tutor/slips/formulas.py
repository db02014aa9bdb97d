"""Slips in copying a formula: an operator, a number, or a step that is missing or extra."""

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np

from betahat.checking.tutor.edits import Repair, Rule, Slip, what_if
from betahat.checking.tutor.program import with_fields
from betahat.checking.tutor.rewrites import FILLERS, call_parts, dimensions, expression, rewritten
from betahat.checking.tutor.scene import Scene
from betahat.checking.tutor.slips.arrays import instead
from betahat.checking.verdict import Diagnosis

_OPPOSITES = [(ast.Lt, ast.Gt), (ast.LtE, ast.GtE), (ast.Eq, ast.NotEq)]
_OPPOSITES += [(ast.Lt, ast.GtE), (ast.LtE, ast.Gt)]
_ON_THE_LINE = [(ast.Lt, ast.LtE), (ast.Gt, ast.GtE)]
_OR_BEYOND = [(ast.Eq, ast.LtE), (ast.Eq, ast.GtE)]
_ONE_TOO_MANY = ["Whole - 1 -> Whole", "Whole + 1 -> Whole"]
_ONE_TOO_MANY += ["Integers - 1 -> Integers", "Integers + 1 -> Integers"]
_SHIFTS = ["range(Whole) -> range(1, Whole + 1)", "range(1, Whole + 1) -> range(Whole)"]
_BY_ONE = [
    *_ONE_TOO_MANY,
    "Whole -> Whole + 1",
    "Whole -> Whole - 1",
    "Integers -> Integers + 1",
    "Integers -> Integers - 1",
    *_SHIFTS,
    "arange(Whole + 1) -> np.arange(1, Whole + 1)?",
    "range(1, Whole) -> range(Whole)",
]
_TOTALS = [
    "Array -> np.sum(Array)",
    "Array -> np.mean(Array)",
    "Mask -> np.sum(Mask)",
    "List -> np.mean(List)",
    "List -> np.sum(List)",
]
_SUMMARIES = ("sum", "mean", "median", "nanmean", "nanmedian", "max", "min", "len")


def _is_a_count(node: Any, scene: Scene) -> bool:
    """Whether a whole number here can be one out, unlike a factor, a label or an array's entry."""
    parent = scene.parents[node]
    is_listed = isinstance(parent, ast.List) or parent is scene.part_of("iter", node)
    is_an_entry = is_listed and hasattr(parent, "elts") and type(node) is not ast.Name
    if is_an_entry or isinstance(parent, ast.UnaryOp):  # A -1 is changed as a whole.
        return False
    if isinstance(node, ast.Constant):
        operators = getattr(parent, "ops", [getattr(parent, "op", None)])
        beside = {*map(type, operators), *map(type, getattr(parent, "targets", ()))}
        return beside.isdisjoint([ast.Mult, ast.Div, ast.Eq, ast.Subscript])
    # A helper's parameter is better changed where the helper is called.
    helpers = [each for each in scene.ancestors(node) if isinstance(each, ast.FunctionDef)][:-1]
    return all(getattr(node, "id", None) != x.arg for each in helpers for x in each.args.args)


def _by_one(node: Any, scene: Scene) -> Iterator[Repair]:
    if not (isinstance(node, ast.expr) and scene.values.get(node) and _is_a_count(node, scene)):
        return
    operator = getattr(scene.parents[node], "op", None)
    is_a_square = isinstance(operator, ast.Pow) and getattr(node, "value", None) == 2
    rules = ["Whole -> Whole + 1"] if is_a_square else _BY_ONE  # A power of 1 is no square at all.
    for rule in rules:
        for repair in rewritten(rule, node, scene):
            repair.remark = _on_positions(node, scene) + " Look at both ends." * (rule in _SHIFTS)
            if isinstance(node, ast.Constant):  # Another number is no more code than this one.
                repair.change = {node: ast.Constant(scene.value(node) + (1 if "+" in rule else -1))}
            # A 1 that they wrote is likelier to be wrong than to need another that cancels it.
            repair.cost -= 0.1 * (rule in _ONE_TOO_MANY)
            yield repair


def _on_positions(node: Any, scene: Scene) -> str:
    while isinstance(parent := scene.parents[node], ast.BinOp | ast.UnaryOp | ast.Tuple):
        node = parent
    if ".loc[" in scene.program.quote(scene.statement(node)):
        return "A slice of `.loc` includes its end." * isinstance(parent, ast.Slice)
    is_a_range = any(call_parts(x, scene)[0] in ("range", "arange") for x in (node, parent))
    if is_a_range or isinstance(parent, ast.Slice):
        return "Positions start at 0, and a `range` or a slice stops just before its end."
    return "Positions start at 0." * (node is getattr(parent, "slice", None))


def _added_up(node: Any, scene: Scene) -> Iterator[Repair]:
    """A total would only take the place of a median or the like, or of `any` in a test."""
    if isinstance(scene.value(node), np.ndarray | list | range):
        parent = scene.parents[node]
        call = scene.parents[parent] if isinstance(parent, ast.Attribute) else parent
        name, arguments = call_parts(call, scene)
        is_summed = name in _SUMMARIES and arguments == [node]
        is_filled = call_parts(node, scene)[0] in FILLERS
        if not (is_summed or is_filled or node is getattr(parent, "test", None)):
            yield from (each for rule in _TOTALS for each in rewritten(rule, node, scene))


def _root(node: Any, scene: Scene) -> Iterator[Repair]:
    """In `s * np.sqrt(c)`, an `s` that holds s² is likelier than a bracket in the wrong place."""
    if isinstance(node, ast.expr) and scene.values.get(node) and not _is_squared(node, scene):
        parent = scene.parents[node]
        factors = ast.iter_child_nodes(parent) if isinstance(parent, ast.BinOp) else ()
        is_beside_one = any(call_parts(each, scene)[0] == "sqrt" for each in factors)
        if is_beside_one and isinstance(node, ast.Name):
            yield Repair({node: expression("np.sqrt(x)", x=node)}, "root", -0.4)
        else:
            yield from rewritten("Positive -> np.sqrt(Positive)", node, scene)


def _is_squared(node: Any, scene: Scene) -> bool:
    """Whether it is a square or is about to be squared, so that a root would only undo that."""
    operations = (each for each in (node, scene.user_of(node)) if isinstance(each, ast.BinOp))
    return any(type(x.op) is ast.Pow and getattr(x.right, "value", None) == 2 for x in operations)


def _square(node: Any, scene: Scene) -> Iterator[Repair]:
    """It would only undo a root, or stand for a factor of 2 under a logarithm."""
    if scene.values.get(node) and call_parts(scene.user_of(node), scene)[0] not in ("log", "sqrt"):
        yield from rewritten("Value -> Value ** 2", node, scene)


def _centred(node: Any, scene: Scene) -> Iterator[Repair]:
    """Only a variable in a sum of squares or products. Elsewhere it makes up for other slips."""
    if isinstance(node, ast.Name):
        operator = getattr(parent := scene.parents[node], "op", None)
        is_a_factor = isinstance(operator, ast.Mult | ast.Pow) or (
            isinstance(operator, ast.MatMult) and dimensions(scene.value(node)) == 1
        )
        if is_a_factor or call_parts(parent, scene)[0] in ("dot", "norm", "square"):
            yield from rewritten("Floats -> Floats - Floats.mean(axis=0)", node, scene)


def _other_logic(node: Any, scene: Scene) -> Iterator[Repair]:
    if isinstance(node, ast.BoolOp):
        other = ast.Or() if isinstance(node.op, ast.And) else ast.And()
        yield Repair({node: with_fields(node, op=other)})


def _absolute_value(node: Any, scene: Scene) -> Iterator[Repair]:
    """It would stand for a minus where all entries are negative, and disable a test against 0."""
    if scene.values.get(node):
        others = getattr(scene.parents[node], "comparators", ())
        is_tested = any(getattr(each, "value", None) == 0 for each in others)
        value = scene.value(node)
        is_negative = dimensions(value) and value.dtype.kind == "f" and value.size > 3
        if not (is_tested or (is_negative and (value <= 0).all())):
            yield from rewritten("Signed -> np.abs(Signed)", node, scene)


def _other_sign(node: Any, scene: Scene) -> Iterator[Repair]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        other = ast.Sub if isinstance(node.op, ast.Add) else ast.Add
        # Where `i - 1` and `i` would both do for `i + 1`, the smaller change is the likelier.
        cost = 0.3 * isinstance(node.right, ast.Constant)
        yield Repair({node: with_fields(node, op=other())}, other, cost)


def _other_branch(node: Any, scene: Scene) -> Iterator[Repair]:
    """For a test that is no comparison, and so cannot be turned round."""
    if isinstance(node, ast.If | ast.IfExp) and not isinstance(node.test, ast.Compare):
        yield Repair({node: with_fields(node, test=ast.UnaryOp(ast.Not(), node.test))}, cost=0.3)


def _comparison(pairs: list[Any]) -> Any:
    def rule(node: Any, scene: Scene) -> Iterator[Repair]:
        is_one_test = isinstance(node, ast.Compare) and len(node.ops) == 1
        for pair in pairs if is_one_test and not isinstance(scene.value(node.left), str) else ():
            if (old := type(node.ops[0])) in pair:
                new = pair[old is pair[0]]
                yield Repair({node: with_fields(node, ops=[new()])}, pair)

    return rule


def _slip(name: str, nudge: str, *rules: Rule, cost: float = 2, **traits: Any) -> Slip:
    return Slip(Diagnosis(name, nudge), rules, cost, **traits)


SLIPS = [
    _slip(
        "a square root missing",
        what_if("this has its square root taken."),
        _root,
        part="root",
        is_of_size=True,
        cost=1.6,
        is_plain=True,
    ),
    _slip(
        "a square missing",
        what_if("this is squared."),
        _square,
        part="squar",
        is_of_size=True,
        cost=1.6,
        is_plain=True,
    ),
    Slip(
        Diagnosis("* 2 for a square", "One star multiplies. A power has two: `x**2`."),
        [f"{left} * 2 -> {left} ** 2" for left in ("A", "A / B", "A * B")]
        + ["A * 0.5 -> A ** 0.5"],
        cost=1,
        habit=True,
        is_python=True,
    ),
    _slip(
        "a square root too many",
        what_if("this root is not taken."),
        "sqrt(A) -> A",
        "A ** 0.5 -> A",
        part="root",
        cost=1.5,
        is_plain=True,
    ),
    _slip(
        "a square too many",
        what_if("this is not squared. Is it a square already?"),
        "A ** 2 -> A",
        "square(A) -> A",
        part="squar",
        cost=1.5,
        is_plain=True,
    ),
    _slip(
        "an absolute value missing",
        what_if("the absolute value of this is taken. It can be negative."),
        _absolute_value,
        part="absolute",
        cost=1.55,
        is_plain=True,
    ),
    _slip(
        "no floor at 0",
        what_if("this is kept from falling below 0."),
        "Signed -> np.maximum(Signed, 0)",
    ),
    _slip(
        "a variance for a sum of squares",
        what_if("this is the sum of the squared deviations. `np.var` divides that by a count."),
        "var(A) -> np.var(A) * len(A)",
        cost=1.4,
    ),
    _slip(
        "absolute values and squares confused",
        "Both get rid of the sign, but they are not the same. Which does the formula have?",
        "abs(A) -> A ** 2",
        "A ** 2 -> np.abs(A)",
        part="squar",
        cost=1.55,
        is_plain=True,
    ),
    _slip(
        "not added up",
        what_if("this becomes one number. Does the formula add the entries up, or average them?"),
        _added_up,
        cost=1.7,
    ),
    _slip(
        "a sum or mean too many",
        what_if("this keeps a value for each entry, and does not add or average them."),
        "sum_or_mean(Array) -> Array",
    ),
    _slip(
        "not centred",
        what_if("this is measured from its mean."),
        _centred,
        cost=1.9,
    ),
    _slip(
        "the wrong scale",
        what_if("a log or an exp is put in or taken out here. Which scale is this on?"),
        "Positive -> np.log(Positive)",
        "Value -> np.exp(Value)",
        "(Value, Value2) -> (np.exp(Value), np.exp(Value2))",
        "log_or_exp(A) -> A",
        is_of_size=True,
        cost=2.5,
    ),
    _slip(
        "an inverse too many",
        what_if("this matrix is not inverted."),
        "inv_or_pinv(Matrix) -> Matrix",
        cost=1.6,
    ),
    _slip(
        "an inverse missing",
        what_if("this matrix is inverted."),
        "Matrix -> np.linalg.inv(Matrix)",
    ),
    _slip(
        "a function too many",
        what_if("this function is left out, and what it is given is used as it is."),
        "Call(Value) -> Value",
        cost=2.4,
        is_a_removal=True,
    ),
    _slip(
        "a sign wrong",
        what_if("a sign is changed here."),
        _other_sign,
        "-A -> A",
        part="sign",
        cost=1.5,
        can_cancel=True,
        is_plain=True,
    ),
    _slip(
        "a minus missing",
        "A minus in front of this does it. Is one missing here, or in what this is made from?",
        "Measure -> -Measure",
        part="sign",
        cost=2.5,
        can_cancel=True,
        is_plain=True,
    ),
    _slip(
        "a subtraction or its sign reversed",
        what_if("this subtraction is turned round, which changes its sign."),
        "A - B -> B - A",
        part="sign",
        cost=1.4,
        can_cancel=True,
        is_plain=True,
    ),
    _slip(
        "a fraction upside down",
        what_if("this fraction is turned over."),
        "A / B -> B / A",
        "A * B / C -> A * C / B",
        cost=1.5,
        can_cancel=True,
    ),
    _slip(
        "multiplying and dividing confused",
        what_if("a `*` here becomes `/`, or a `/` becomes `*`."),
        "A * B -> A / B",
        "Literal * B -> B / Literal",
        "A / B -> A * B",
        cost=1.7,
        can_cancel=True,
        is_plain=True,
    ),
    _slip(
        "// for /",
        "`//` throws away the fraction. Ordinary division is `/`.",
        "A // B -> A / B",
        cost=0.8,
    ),
    _slip(
        "the wrong operation",
        what_if("these two are combined by another operation."),
        *(f"A {old} B -> A {new} B" for old, new in zip("+*-/", "*+/-", strict=True)),
        "A * B -> A ** B",
        "A ** B -> A * B",
        "A ** B -> B ** A",
        cost=2.5,
        can_cancel=True,
        is_a_guess=True,
    ),
    _slip(
        "rounded to the nearest",
        "This goes up as often as down. `np.floor` always goes down, and `np.ceil` always up.",
        "round(A) -> np.floor(A)",
        "round(A) -> np.ceil(A)",
        cost=0.7,
        needs_proof=True,
    ),
    _slip(
        "rounded",
        "Keep the full value, and round only when you print it.",
        "round_or_int_or_floor(A) -> A",
        cost=0.8,
    ),
    _slip(
        "off by one",
        what_if("this is one higher or one lower."),
        _by_one,
        is_a_count=True,
        part="^divided by n$",
        cost=1.7,
        can_cancel=True,
        is_plain=True,
        in_a_range=True,
    ),
    _slip(
        "wrong count",
        what_if("this count is changed."),
        "Whole -> Whole - 2",
        "Whole -> Whole - Whole2",
        "Whole - A -> Whole",
        "Whole -> Whole - 3?",
        "Whole -> Whole + 2?",
        cost=2.2,
        can_cancel=True,
        in_a_range=True,
    ),
    _slip(
        "the wrong degrees of freedom",
        what_if("this divides by its degrees of freedom: n, less one for each fitted parameter."),
        *(
            f"{name}(Vector) -> {name}(Vector) * (len(Vector) / (len(Vector) - {used})) ** {power}"
            for name, power in [("mean", 1), ("var", 1), ("std", 0.5)]
            for used in ("2", "Matrix.shape[1]")
        ),
        "mean(Vector) -> np.sum(Vector) / (len(Vector) - 1)",
        cost=1.5,
    ),
    _slip(
        "the wrong count to divide by",
        what_if("this divides by the length of another array. What is being counted?"),
        "A / Whole -> A / len(Array)",
        cost=1.5,
    ),
    _slip(
        "a 2 too many",
        what_if("this factor of 2 is left out. Is it allowed for already?"),
        "2 * A -> A",
        "A * 2 -> A",
        "A / 2 -> A",
        cost=1.7,
        can_cancel=True,
    ),
    _slip(
        "a factor of 2",
        what_if("this is doubled or halved."),
        "Value -> Value / 2",
        "Value -> 2 * Value",
        is_of_size=True,
        cost=2.6,
        can_cancel=True,
    ),
    _slip(
        "a factor of 100",
        what_if("this is multiplied or divided by 100. Is it a percentage or a proportion?"),
        "Float -> 100 * Float",
        "Float -> Float / 100",
        is_of_size=True,
        cost=3,
    ),
    _slip(
        "complement",
        what_if("1 minus this value takes its place."),
        "Share -> 1 - Share",
        "1 - A -> A",
        part="complement",
        cost=2.5,
        can_cancel=True,
    ),
    _slip(
        "a term or factor too many",
        what_if("one of these two parts is left out. Does it belong here?"),
        *(f"A {sign} B -> {part}" for sign in "+-*/@" for part in "AB"),
        part="factor",
        cost=2.4,
        can_cancel=True,
        is_a_removal=True,
    ),
    _slip(
        "a term or factor missing",
        what_if("this gets one more term, factor or divisor. What has been left out?"),
        *(f"Value -> Value {sign} Unused" for sign in "*/+-"),
        *(f"Value -> Value {sign} Number?" for sign in "*/+"),
        "A @ B -> Matrix @ (A @ B)",
        "A @ B -> A @ Matrix @ B",
        "solve(A) -> Matrix @ solve(A)",
        part="factor",
        is_of_size=True,
        cost=2.2,
        can_cancel=True,
    ),
    Slip(
        Diagnosis(
            "a test or its outcomes reversed", what_if("this test gives the opposite answer.")
        ),
        [_comparison(_OPPOSITES), _other_branch],
        habit=True,
        cost=1.3,
        can_cancel=True,
    ),
    Slip(
        Diagnosis("a test of one side only", "What should happen for a value below 0?"),
        ["Number > 0 -> Number != 0", "Number <= 0 -> Number == 0"],
        cost=1.4,
    ),
    Slip(
        Diagnosis("the boundary case", "What should happen when the two sides are exactly equal?"),
        [_comparison(_ON_THE_LINE)],
        habit=True,
        cost=1.4,
    ),
    Slip(
        Diagnosis(
            "the wrong comparison",
            "`==` holds for one value, and `<=` or `>=` for all on one side of it too. "
            "Which values should pass this test?",
        ),
        [_comparison(_OR_BEYOND)],
        habit=True,
        cost=1.4,
    ),
    Slip(
        Diagnosis(
            "sum and mean confused",
            "A mean is a sum divided by the count. Which of the two does the formula have here?",
        ),
        [instead("sum mean")],
        can_cancel=True,
        cost=1.3,
        is_plain=True,
    ),
    Slip(
        Diagnosis(
            "variance and standard deviation confused",
            "`np.var` is the square of `np.std`. Which does the formula have here?",
        ),
        [instead("std var")],
        cost=1.3,
    ),
    Slip(
        Diagnosis(
            "a mask's length for its count",
            "A comparison gives one True or False for every entry, so `len` counts them all. "
            "`np.sum` counts the True ones.",
        ),
        ["len(Mask) -> np.sum(Mask)"],
        cost=0.6,
        habit=True,
    ),
    Slip(
        Diagnosis("and and or confused", "Must both of these hold, or is one enough?"),
        [_other_logic, "Mask & Mask2 -> Mask | Mask2", "Mask | Mask2 -> Mask & Mask2"],
        cost=1.2,
        needs_proof=True,
    ),
    Slip(
        Diagnosis("any and all confused", "Must this hold for every entry, or is one enough?"),
        [instead("any all")],
        cost=1.2,
        needs_proof=True,
    ),
    Slip(
        Diagnosis("largest and smallest confused", what_if("this takes the other end.")),
        [instead("max min", "argmax argmin", "maximum minimum")],
        cost=1.3,
        can_cancel=True,
    ),
    Slip(
        Diagnosis(
            "the wrong base",
            "`np.exp` undoes `np.log`, and `10**` undoes `np.log10`. Which of them was taken?",
        ),
        ["10 ** Value -> np.exp(Value)", "exp(Value) -> 10.0 ** Value?"],
        cost=0.8,
        habit=True,
    ),
    Slip(
        Diagnosis("the wrong logarithm", "In statistics, log is the natural logarithm: `np.log`."),
        ["log10_or_log2(A) -> np.log(A)"],
        cost=0.8,
        habit=True,
    ),
    Slip(
        Diagnosis("the wrong function", what_if("another function is called here.")),
        [
            instead("mean median", "sum cumsum", "log exp log1p expm1", "sqrt square"),
            instead("sum max linalg.norm", "floor ceil", "abs sign", "linalg.eig linalg.eigh"),
            "sum(Mask) -> len(Mask)",
            "max(Integers) -> len(np.unique(Integers))",
        ],
    ),
]
