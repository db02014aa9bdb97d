"""Slips in returns and assignments, and in the order of statements."""

import ast
from collections.abc import Iterator
from itertools import combinations, permutations
from typing import Any

import numpy as np

from betahat.checking import python_errors
from betahat.checking.tutor.edits import Repair, Slip, what_if
from betahat.checking.tutor.program import with_fields
from betahat.checking.tutor.rewrites import call_parts, expression, rewritten
from betahat.checking.tutor.scene import Scene, names_set_by
from betahat.checking.tutor.slips.blocks import assignment, block_of, target_of
from betahat.checking.verdict import Diagnosis


def _no_return(node: Any, scene: Scene) -> Iterator[Repair]:
    block, at = block_of(node, scene)
    if scene.result is not None and "NoneType" not in str(scene.error):
        return
    if isinstance(node, ast.Expr) and call_parts(node.value, scene)[0] != "print":
        yield Repair({node: ast.Return(node.value)}, "value")
    elif at == len(block) - 1 and isinstance(node, ast.stmt) and not isinstance(node, ast.Return):
        for name in scene.last_values:
            cost = 0.2 * (name != target_of(node)) + 0.2 * bool(scene.loop(node))
            place = f"After line {node.end_lineno}, it ends without reaching a `return`."
            yield Repair({node: [node, ast.Return(expression(name))]}, cost=cost, place=place)


def _printed(node: Any, scene: Scene) -> Iterator[Repair]:
    if isinstance(node, ast.Expr | ast.Return) and scene.result is None:
        name, shown = call_parts(node.value, scene)  # type: ignore[arg-type]
        shown = [each for each in shown if not isinstance(scene.value(each), str)]
        if name == "print" and shown:
            value = shown[0] if len(shown) == 1 else ast.Tuple(shown, ast.Load())
            yield Repair(
                {node: ast.Return(value)}, "print", is_certain=node is block_of(node, scene)[0][-1]
            )


def _two_returns(node: Any, scene: Scene) -> Iterator[Repair]:
    block, at = block_of(node, scene)
    if isinstance(node, ast.Return) and block[at + 1 :] and node.value:
        later = [x.value for x in block[at + 1 :] if isinstance(x, ast.Return) and x.value]
        others = [each for each in block[at + 1 :] if not isinstance(each, ast.Return)]
        together = ast.Return(ast.Tuple([node.value, *later], ast.Load()))
        change: Any = {each: [] for each in block[at + 1 :]} | {
            node: [*map(with_fields, others), together]
        }
        yield from [Repair(change, is_certain=True)] * bool(later)
    elif isinstance(node, ast.BoolOp) and isinstance(scene.parents[node], ast.Return):
        is_a_test = any(isinstance(each, ast.Compare) for each in node.values)
        is_certain = isinstance(node.op, ast.And) and not is_a_test  # `a or 0` can be meant.
        yield Repair({node: ast.Tuple(node.values, ast.Load())}, is_certain=is_certain)


def _bare_alternative(node: Any, scene: Scene) -> Iterator[Repair]:
    if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or):
        first, *others = node.values
        is_a_test = isinstance(first, ast.Compare) and isinstance(first.ops[0], ast.Eq)
        if is_a_test and all(isinstance(each, ast.Constant) for each in others):
            tests = [with_fields(first, comparators=[each]) for each in others]
            yield Repair({node: with_fields(node, values=[first, *tests])}, is_certain=True)


def _broken_line(node: Any, scene: Scene) -> Iterator[Repair]:
    block, at = block_of(node, scene)
    if at and isinstance(node, ast.Expr) and scene.program.quote(node)[:1] in ("+", "-"):
        before = block[at - 1]
        if isinstance(before, ast.Assign | ast.Return) and before.value:
            whole = with_fields(before, value=expression("a + b", a=before.value, b=node.value))
            yield Repair({node: [], before: whole}, is_certain=True)


def _one_object(node: Any, scene: Scene) -> Iterator[Repair]:
    if isinstance(node, ast.Assign) and node.targets[1:]:
        copies = [ast.Assign([x], expression("_copy(x)", x=node.value)) for x in node.targets]
        yield Repair({node: copies})


def _thrown_away(node: Any, scene: Scene) -> Iterator[Repair]:
    if isinstance(node, ast.Expr) and scene.value(node.value) is not None:
        if isinstance(test := node.value, ast.Compare) and hasattr(test.left, "ctx"):
            target = with_fields(test.left, ctx=ast.Store())
            yield Repair({node: ast.Assign([target], test.comparators[0])}, "==")
        names = (x for x in ast.walk(node) if isinstance(x, ast.Name) and scene.is_local(x))
        for name in dict.fromkeys(each.id for each in names):
            yield Repair({node: assignment(name, node.value)}, "keep")


def _none_kept(node: Any, scene: Scene) -> Iterator[Repair]:
    if isinstance(node, ast.Assign) and call_parts(node.value, scene)[0] in ("append", "remove"):
        is_none = scene.value(node.value) is None
        yield from [Repair({node: ast.Expr(node.value)}, "none", is_certain=True)] * is_none


def _has_just_kept(name: str, statement: Any, scene: Scene) -> bool:
    """Whether the line above gives the value a second name, as in ``old = b``."""
    block, at = block_of(statement, scene)
    above = block[at - 1] if at else None
    return isinstance(above, ast.Assign) and ast.unparse(above.value) in (name, f"{name}.copy()")


def _began_as_a_name(name: str, loop: Any, scene: Scene) -> bool:
    """Whether the value that it has before the loop still has another name, as in ``power = u``."""
    block, at = block_of(loop, scene)
    values = (each.value for each in block[:at] if target_of(each) == name)
    return any(isinstance(x, ast.Name) and scene.is_steady(x.id) for x in values)


def _was_a_loops_own(name: str, statement: Any, scene: Scene) -> bool:
    """Whether only a loop above has set it. To work that out again afterwards is no slip."""
    earlier = [x for x in scene.setting({name}, statement) if x.lineno < statement.lineno]
    return bool(earlier) and all(map(scene.loop, earlier))


def _overwritten(node: Any, scene: Scene) -> Iterator[Repair]:
    """Some later uses of a variable get the value that it had before this statement set it."""
    if type(node) not in (ast.Assign, ast.AugAssign, ast.For):
        return
    if isinstance(node, ast.AugAssign) and getattr(node.value, "value", None) == 1:
        return  # A counter is meant to change.
    targets = [node.target] if hasattr(node, "target") else node.targets
    names = [x for each in targets for x in ast.walk(each) if isinstance(x, ast.Name)]
    loop, start = scene.loop(node), (node.lineno, node.col_offset)
    for name in (each.id for each in names if isinstance(each.ctx, ast.Store)):
        if _has_just_kept(name, node, scene) or (loop and _began_as_a_name(name, loop, scene)):
            continue
        if not loop and _was_a_loops_own(name, node, scene):
            continue
        # As the loop began, or as the statement did.
        for keeper in filter(None, dict.fromkeys([node, loop])):
            if not scene.is_set_before(name, keeper) or not isinstance(keeper, ast.stmt):
                continue
            uses = [
                each
                for each in scene.nodes
                if getattr(each, "id", None) == name and each.owner == node.owner
                if isinstance(each.ctx, ast.Load)
                if (keeper is loop and loop in scene.ancestors(each))
                or (each.lineno > start[0] and scene.statement(each) is not node)
            ]
            kept = assignment("_kept", expression(f"_copy({name})"))
            lines = [[x for x in uses if x.lineno == each.lineno] for each in uses]
            tails = [uses[at:] for at in range(len(uses))]
            twos = combinations(uses, 2) if len(uses) <= 8 else ()
            for chosen in dict.fromkeys(map(tuple, [*tails, *lines, *zip(uses), *twos])):
                change: Any = {each: ast.Name("_kept", ast.Load()) for each in chosen}
                when = "On the next pass, line" if chosen[0].lineno <= start[0] else "Line"
                remark = f"{when} {chosen[0].lineno} needs the earlier `{name}`."
                cost = 0.6 * (keeper is loop) + 0.01 * len(chosen)
                yield Repair(change | {keeper: [kept, keeper]}, cost=cost, remark=remark)


def _overwritten_together(node: Any, scene: Scene) -> Iterator[Repair]:
    """In a loop, `X, y = X[rows], y[rows]` takes its rows from those of the last pass."""
    if not (isinstance(node, ast.Assign) and (loop := scene.loop(node))):
        return
    block, at = block_of(node, scene)
    lines = [each for each in block[at : at + 2] if isinstance(each, ast.Assign)]
    uses = [
        part.value
        for line in lines
        for part in ast.walk(line.value)
        if isinstance(part, ast.Subscript) and isinstance(part.value, ast.Name)
        if part.value.id in names_set_by(line) and scene.is_argument(part.value)
    ]
    if len(names := {each.id for each in uses}) > 1:
        kept = [assignment(f"_kept_{name}", expression(name)) for name in names]
        change: Any = {each: ast.Name(f"_kept_{each.id}", ast.Load()) for each in uses}
        remark = "The next pass needs the arrays that were passed in."
        place = "\n".join(dict.fromkeys(scene.program.cite(scene.statement(x)) for x in uses))
        yield Repair(change | {loop: [*kept, loop]}, cost=-0.3, remark=remark, place=place)


def _in_place(node: Any, scene: Scene) -> Iterator[Repair]:
    is_array = isinstance(scene.last_values.get(name := target_of(node)), np.ndarray | list)
    if isinstance(node, ast.AugAssign) and is_array:
        yield Repair(
            {node: assignment(name, ast.BinOp(expression(name), node.op, node.value))}, "new"
        )


def _no_copy(node: Any, scene: Scene) -> Iterator[Repair]:
    is_shared = (
        isinstance(node, ast.Name | ast.Subscript) or call_parts(node, scene)[0] == "asarray"
    )
    if is_shared and isinstance(scene.value(node), np.ndarray | list):
        parent = scene.parents[node]
        if isinstance(parent, ast.Assign | ast.Tuple) or call_parts(parent, scene)[0] == "append":
            yield Repair({node: expression("_copy(x)", x=node)}, "copy")


def _argument_changed(node: Any, scene: Scene) -> Iterator[Repair]:
    if type(node) is ast.AugAssign or (type(node) is ast.Assign and not target_of(node)):
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        name = getattr(getattr(target, "value", target), "id", "")
        function: Any = scene.tree.body[-1]
        if name in (each.arg for each in function.args.args) and function in scene.ancestors(node):
            first = function.body[0]
            yield Repair({first: [assignment(name, expression(f"_copy({name})")), first]})


def _wrong_order(node: Any, scene: Scene) -> Iterator[Repair]:
    block, at = block_of(node, scene)
    # Above a loop that sets the same variable, the line would only be without effect.
    if at and not scene.loop(node) and _was_a_loops_own(target_of(node), node, scene):
        return
    for distance, other in enumerate(block[max(at - 3, 0) : at][::-1]):
        if not isinstance(node, ast.Return) and isinstance(node, ast.stmt):
            place = "\n".join(map(scene.program.cite, [other, node]))
            change = {node: [], other: [with_fields(node), other]}
            yield Repair(change, cost=0.1 * distance, place=place)
            if distance:
                change = {other: [], node: [node, with_fields(other)]}
                yield Repair(change, cost=0.1 * distance, place=place)


def _needless(node: Any, scene: Scene) -> Iterator[Repair]:
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Break | ast.If | ast.Expr):
        name = target_of(node) if isinstance(node, ast.Assign) else ""
        is_first = name and not scene.is_set_before(name, node)
        yield from [Repair({node: ast.Pass()})] * (not is_first)


def _unpacked(node: Any, scene: Scene) -> Iterator[Repair]:
    """In `a, b = 0, 1` nothing is unpacked: the student has chosen both orders."""
    if isinstance(getattr(scene.parents.get(node), "value", None), ast.Tuple):
        return
    for repair in _exchanged(node, ast.Store):
        # The same exchange could always be made where the names are read.
        pairs = zip(node.elts, repair.change[node].elts, strict=True)
        names = {getattr(old, "id", "") for old, new in pairs if old is not new}
        lines = [scene.statement(node), *scene.reading(names, node)[:3]]
        repair.place = "\n".join(map(scene.program.cite, dict.fromkeys(lines)))
        yield repair


def _listed_in_order(node: Any, scene: Scene) -> Iterator[Repair]:
    """Values that stand beside their names, as in `a, b = x, y`, are seldom mixed up."""
    for repair in _exchanged(node, ast.Load):
        is_beside_names = isinstance(getattr(scene.parents[node], "targets", [0])[0], ast.Tuple)
        is_passed = isinstance(scene.parents[node], ast.Call) and not isinstance(
            scene.statement(node), ast.Return
        )
        is_fixed = all(type(each) is ast.Constant for each in node.elts)
        repair.cost += 0.8 * (is_beside_names or is_passed or is_fixed)
        yield repair


def _exchanged(node: Any, context: type) -> Iterator[Repair]:
    if isinstance(node, ast.Tuple | ast.List) and isinstance(node.ctx, context):
        for order in permutations(range(len(node.elts))) if len(node.elts) < 6 else ():
            moved = sum(place != each for place, each in enumerate(order))
            if moved == 2 or moved == len(order) == 3:
                parts = [node.elts[each] for each in order]
                yield Repair({node: with_fields(node, elts=parts)}, order)


def _entry_by_entry(node: Any, scene: Scene) -> Iterator[Repair]:
    if isinstance(node, ast.If | ast.IfExp) and "truth value" in str(scene.error):
        function = next(x for x in scene.ancestors(node) if isinstance(x, ast.FunctionDef))
        vectorised = expression("lambda f: np.vectorize(f, otypes=[float])")
        yield Repair({function: with_fields(function, decorator_list=[vectorised])})


def _all_or_any(node: Any, scene: Scene) -> Iterator[Repair]:
    if scene.loop(node) and node is getattr(scene.parents[node], "test", None):
        for rule in ("Mask -> np.all(Mask)", "Mask -> np.any(Mask)"):
            yield from rewritten(rule, node, scene)


SLIPS = [
    Slip(
        python_errors.PRINTED,
        [_printed],
        cost=0.2,
        habit=True,
    ),
    Slip(
        python_errors.NO_RETURN,
        [_no_return],
        cost=0.3,
        habit=True,
    ),
    Slip(
        Diagnosis(
            "only one result returned",
            "A function ends at its first `return`, and `a and b` is only one of the two. "
            "Return several results with commas: `return a, b`.",
        ),
        [_two_returns],
        cost=0.3,
    ),
    Slip(
        Diagnosis(
            "half a comparison",
            "`a == 1 or 2` does not compare `a` with 2. Write `a == 1 or a == 2`.",
        ),
        [_bare_alternative],
        cost=0.3,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "a line broken in two",
            "Python ends a statement at the end of its line, so this part is never added. "
            "Put brackets round the whole expression.",
        ),
        [_broken_line],
        cost=0.3,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "several names for one object",
            "`a = b = []` makes one list with two names, and arrays do the same. Make one each.",
        ),
        [_one_object],
        cost=0.6,
        habit=True,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "a result thrown away",
            "This line works out a new value and changes nothing. Store the value with `=`.",
        ),
        [_thrown_away],
        cost=0.7,
        habit=True,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "the None of a method kept",
            "`.append()`, `.remove()` and `.sort()` change their object and give back None, "
            "so there is nothing to store. For a sorted copy, use `np.sort`.",
        ),
        [_none_kept, "sort(Array) -> np.sort(Array)"],
        cost=0.4,
        habit=True,
    ),
    Slip(
        Diagnosis(
            "a variable overwritten",
            "This gives a new value to a name whose old value is still needed. "
            "Keep the old one under another name, or make this change later.",
        ),
        [_overwritten, _overwritten_together],
        cost=1.2,
        needs_proof=True,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "no copy made",
            "Giving an array a second name makes no copy, and nor does a slice of it: a change "
            "through one name shows in the other. `.copy()` makes one.",
        ),
        [_no_copy],
        cost=1,
        habit=True,
        is_python=True,
    ),
    Slip(python_errors.CHANGES_ARGUMENTS, [_in_place, _argument_changed], cost=1.1, habit=True),
    Slip(
        Diagnosis(
            "lines in the wrong order", what_if("one of these two lines is moved past the other.")
        ),
        [_wrong_order],
        cost=2.2,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "a step too many",
            what_if("this line is left out. Does the formula ask for it, and only here?"),
        ),
        [_needless],
        drops_a_line=True,
        cost=1.9,
        can_cancel=True,
    ),
    Slip(
        Diagnosis(
            "names mixed up after unpacking",
            "These names take the values in the order in which those come. Either they stand in "
            "the wrong order where they are set, or one is then used for another.",
        ),
        [_unpacked],
        cost=1,
        needs_proof=True,
        can_cancel=True,
    ),
    Slip(
        Diagnosis("in the wrong order", what_if("these parts change places.")),
        [_listed_in_order],
        cost=1.3,
        can_cancel=True,
        is_plain=True,
    ),
    Slip(
        Diagnosis(
            "a test of many entries at once",
            "`if` and `while` need one True or False, and this has one for each entry. "
            "Must it hold for all of them, or is one enough? See `np.all` and `np.any`.",
        ),
        [_all_or_any],
        cost=0.8,
        needs_proof=True,
    ),
    Slip(
        python_errors.ARRAY_IN_IF,
        [
            _entry_by_entry,
            "A and B -> A & B",
            "A or B -> A | B",
            "A < Array < B -> (A < Array) & (Array < B)!",
            "A <= Array <= B -> (A <= Array) & (Array <= B)!",
        ],
        cost=0.6,
        habit=True,
    ),
]
