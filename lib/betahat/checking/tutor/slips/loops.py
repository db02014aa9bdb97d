"""Slips in loops and branches: what is inside them, and what each pass keeps."""

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np

from betahat.checking.tutor.edits import Repair, Rule, Slip, what_if
from betahat.checking.tutor.program import with_fields
from betahat.checking.tutor.rewrites import call_parts, dimensions, expression
from betahat.checking.tutor.scene import Scene, names_in, names_set_by
from betahat.checking.tutor.slips.blocks import assignment, block_of, target_of
from betahat.checking.verdict import Diagnosis

_LOOPS = (ast.For, ast.While)


def _outdented(node: Any, scene: Scene, kinds: Any) -> Iterator[Repair]:
    """The statement and those after it, moved out to follow their block."""
    (block, at), parent = block_of(node, scene), scene.parents.get(node)
    if at and isinstance(parent, kinds) and block is parent.body:
        moved = [with_fields(parent, body=block[:at]), *block[at:]]
        yield Repair({parent: moved}, cost=0.1 * (len(block) - at))


def _return_in_loop(node: Any, scene: Scene) -> Iterator[Repair]:
    if isinstance(node, ast.Return) and (loop := scene.loop(node)):
        block, _ = block_of(node, scene)
        # After a `continue`, or in the loop's `else`, it need not end the first pass.
        is_skipped = any(isinstance(each, ast.Continue) for each in ast.walk(loop))
        is_in_a_loop = isinstance(parent := scene.parents[node], _LOOPS) and block is parent.body
        is_certain = is_in_a_loop and not is_skipped
        change = {loop: [loop, with_fields(node)], node: [] if len(block) > 1 else ast.Pass()}
        yield Repair(change, cost=1 - is_certain, is_certain=is_certain)


def _too_far_in(node: Any, scene: Scene) -> Iterator[Repair]:
    if isinstance(node, ast.stmt) and not isinstance(node, ast.Return):
        yield from _outdented(node, scene, (*_LOOPS, ast.If))


def _return_in_branch(node: Any, scene: Scene) -> Iterator[Repair]:
    if isinstance(node, ast.Return):
        yield from _outdented(node, scene, ast.If)


def _after_the_loop(node: Any, scene: Scene) -> Iterator[Repair]:
    block, at = block_of(node, scene)
    if at and isinstance(before := block[at - 1], (*_LOOPS, ast.If)):
        # Where the block sets the variable too, to move the line in is only to disable it.
        if target_of(node) and target_of(node) in map(target_of, before.body):
            return
        for end in range(
            at + 1, len(block) + isinstance(block[-1], ast.Expr | ast.Assign | ast.If)
        ):
            if isinstance(before, _LOOPS) and _only_the_last_counts(block[at:end], before):
                continue
            inside = [with_fields(each) for each in block[at:end]]
            change: Any = {each: [] for each in block[at:end]}
            yield Repair(change | {before: with_fields(before, body=before.body + inside)})


def _only_the_last_counts(lines: list[ast.stmt], loop: ast.stmt) -> bool:
    """Whether they would only set, on every pass, variables that no pass reads."""
    if not all(isinstance(each, ast.Assign) for each in lines):
        return False
    read = {name for each in (*lines, loop) for name in names_in(each, ast.Load)}
    return all(read.isdisjoint(names_set_by(each)) for each in lines)


def _reset_in_loop(node: Any, scene: Scene) -> Iterator[Repair]:
    if _is_built_up(node, scene):
        yield from _moved_before_the_loop(node, scene)


def _drifting(node: Any, scene: Scene) -> Iterator[Repair]:
    is_moving = isinstance(node, ast.Assign) and bool(names_in(node.value))
    if is_moving and not _is_built_up(node, scene):
        yield from _moved_before_the_loop(node, scene)


def _is_built_up(node: Any, scene: Scene) -> bool:
    """Whether it sets a variable to which another line adds something."""
    return isinstance(node, ast.Assign) and not all(map(scene.is_steady, names_set_by(node)))


def _moved_before_the_loop(node: Any, scene: Scene) -> Iterator[Repair]:
    block, _ = block_of(node, scene)
    if isinstance(node, ast.Assign) and len(block) > 1:
        starts = [x for x in block if isinstance(x, ast.Assign) and not _variables_in(x, scene)]
        for loop in (each for each in scene.ancestors(node) if isinstance(each, _LOOPS)):
            for moved in [[node], *([starts] if starts[:1] == [node] and starts[1:] else [])]:
                change: Any = {each: [] for each in moved}
                change[loop] = [*map(with_fields, moved), loop]
                place = "\n".join(map(scene.program.cite, moved))
                yield Repair(change, cost=1.5 * (node not in starts), place=place)


def _variables_in(node: ast.Assign, scene: Scene) -> bool:
    """Whether its value depends on something that the loop sets."""
    return not names_in(scene.loop(node) or node, ast.Store).isdisjoint(names_in(node.value))


def _before_the_loop(*, is_changed_in_it: bool) -> Rule:
    """A line above a loop, repeated in it. A variable that the loop changes is right at first."""

    def rule(node: Any, scene: Scene) -> Iterator[Repair]:
        if not isinstance(node, ast.Assign) or isinstance(scene.value(node.value), Iterator):
            return
        block, at = block_of(node, scene)
        for loop in (each for each in block[at + 1 :] if isinstance(each, _LOOPS)):
            lines = (x for x in ast.walk(loop) if isinstance(x, ast.Assign | ast.AugAssign))
            changes = [x for x in lines if names_set_by(x) & names_set_by(node)]
            if bool(changes) == is_changed_in_it:
                place = "\n".join(map(scene.program.cite, [node, *changes]))
                again = with_fields(node)
                for cost, body in [(0, [again, *loop.body]), (0.1, [*loop.body, again])]:
                    yield Repair({loop: with_fields(loop, body=body)}, cost=cost, place=place)

    return rule


def _used_up(node: Any, scene: Scene) -> Iterator[Repair]:
    is_named = isinstance(scene.parents[node], ast.Assign) and target_of(scene.parents[node])
    if is_named and isinstance(scene.value(node), Iterator):
        yield Repair({node: expression("list(x)", x=node)})


def _not_added(node: Any, scene: Scene) -> Iterator[Repair]:
    if isinstance(node, ast.Assign) and (name := target_of(node)) and scene.loop(node):
        if _ends_a_loop(name, scene):  # To add it up would only keep the loop from ending.
            return
        yield Repair({node: assignment(name, expression(f"{name} + x", x=node.value))}, "add")
        yield Repair({node: assignment(name, expression(f"{name} + [x]", x=node.value))}, "append")


def _ends_a_loop(name: str, scene: Scene) -> bool:
    """Whether a variable is compared with a tolerance, or in the test of a `while`."""
    tests = (x for x in scene.nodes if getattr(getattr(x, "left", None), "id", "") == name)
    return any(
        _has_a_tolerance(each, scene) or isinstance(scene.statement(each), ast.While)
        for each in tests
        if isinstance(each, ast.Compare)
    )


def _has_a_tolerance(test: ast.expr, scene: Scene) -> bool:
    limits = (scene.value(each) for x in ast.walk(test) for each in getattr(x, "comparators", ()))
    return any(type(each) is float and 0 < each < 0.01 for each in limits)


def _no_position(node: Any, scene: Scene) -> Iterator[Repair]:
    loop, name = scene.loop(node), target_of(node)
    if isinstance(node, ast.Assign) and isinstance(loop, ast.For) and name:
        is_prepared = scene.is_set_before(name, loop) and dimensions(scene.value(node.value)) == 0
        if is_prepared and isinstance(loop.target, ast.Name):
            entry = ast.Subscript(expression(name), expression(loop.target.id), ast.Store())
            yield Repair({node: ast.Assign([entry], node.value)}, "entry")


def _wrong_update(node: Any, scene: Scene) -> Iterator[Repair]:
    if isinstance(node, ast.AugAssign):
        yield Repair({node: ast.Assign([node.target], node.value)})
        for kind in {ast.Add, ast.Sub, ast.Mult} - {type(node.op)}:
            yield Repair({node: with_fields(node, op=kind())})


def _never_updated(node: Any, scene: Scene) -> Iterator[Repair]:
    """A variable that the loop reads and never sets takes each that the loop does set."""
    if not isinstance(node, _LOOPS):
        return
    names = [each for each in ast.walk(node) if isinstance(each, ast.Name) and scene.is_local(each)]
    changing = dict.fromkeys(each.id for each in names if isinstance(each.ctx, ast.Store))
    values = scene.last_values
    # One that is read before it is set is carried from pass to pass already.
    first = {x.id: x for x in sorted(names, key=lambda x: -x.lineno)}
    carried = {name for name in changing if isinstance(first[name].ctx, ast.Load)}
    settings = {x.id for x in names if scene.is_argument(x) and dimensions(scene.value(x)) == 0}
    # What a loop round this one sets is not stale.
    settings |= names_in(scene.loop(node) or node, ast.Store)
    for stale in dict.fromkeys(x.id for x in names if x.id not in settings):
        for fresh in (each for each in changing if each not in carried):
            if {stale, fresh} <= values.keys() and _is_like(values[stale], values[fresh]):
                line = assignment(stale, expression(fresh))
                holders = [node, *(x for x in ast.walk(node) if isinstance(x, ast.If))]
                for holder in holders:
                    change: Any = {holder: with_fields(holder, body=[*holder.body, line])}
                    yield Repair(change, place=f"{_in_the_loop(node)}, `{stale}` never changes.")


def _in_the_loop(loop: ast.stmt) -> str:
    return f"In the loop of lines {loop.lineno} to {loop.end_lineno}"


def _is_like(a: Any, b: Any) -> bool:
    return getattr(a, "shape", ()) == getattr(b, "shape", ())


def _break_for_continue(node: Any, scene: Scene) -> Iterator[Repair]:
    """Without its stopping test, a loop that converges passes whatever was wrong with that."""
    test = getattr(scene.parents[node], "test", None)
    if isinstance(node, ast.Break | ast.Continue) and not (test and _has_a_tolerance(test, scene)):
        yield Repair({node: ast.Continue() if isinstance(node, ast.Break) else ast.Break()})


def _no_break(node: Any, scene: Scene) -> Iterator[Repair]:
    if isinstance(node, ast.If) and isinstance(scene.loop(node), _LOOPS):
        yield Repair({node: with_fields(node, body=[*node.body, ast.Break()])})


def _values_for_positions(node: Any, scene: Scene) -> Iterator[Repair]:
    is_looped = node is getattr(scene.parents[node], "iter", None)
    name = getattr(getattr(scene.parents[node], "target", None), "id", "") if is_looped else ""
    picks = (each for each in scene.nodes if name and isinstance(each, ast.Subscript))
    indices = (each.slice for each in picks if not isinstance(scene.value(each.value), dict))
    parts = (x for each in indices for x in getattr(each, "elts", [each]))
    is_an_index = any(getattr(each, "id", None) == name for each in parts)
    if is_an_index and isinstance(scene.value(node), np.ndarray | list):
        yield Repair({node: expression("range(len(x))", x=node)}, "positions")


def _shortened_on_the_way(node: Any, scene: Scene) -> Iterator[Repair]:
    if isinstance(node, ast.For) and isinstance(node.iter, ast.Name):
        calls = (call_parts(each, scene) for each in ast.walk(node))
        lists = (
            ast.unparse(parts[0]) for name, parts in calls if name in ("remove", "pop") and parts
        )
        if node.iter.id in lists:
            yield Repair({node: with_fields(node, iter=expression("list(x)", x=node.iter))})


def _compared_with_itself(node: Any, scene: Scene) -> Iterator[Repair]:
    """`old = new`, and straight after it a test of `new - old` that ends the loop."""
    block, at = block_of(node, scene)
    test = block[at + 1] if target_of(node) and block[at + 1 :] else None
    if isinstance(node, ast.Assign) and isinstance(test, ast.If) and scene.loop(node):
        name, arguments = call_parts(node.value, scene)
        both = {target_of(node), ast.unparse(arguments[0] if name == "copy" else node.value)}
        gaps = (x for x in ast.walk(test.test) if isinstance(getattr(x, "op", None), ast.Sub))
        if any({ast.unparse(x.left), ast.unparse(x.right)} == both for x in gaps):  # type: ignore[attr-defined]
            # On the first pass there may be no old value, and then nothing has settled.
            start = [assignment(target_of(node), expression("np.inf"))]
            loop = scene.loop(node)
            change: Any = {node: [], test: [test, with_fields(node)]}
            change |= {} if scene.is_set_before(target_of(node), loop) else {loop: [*start, loop]}
            yield Repair(change, is_certain=True)


def _backwards(node: Any, scene: Scene) -> Iterator[Repair]:
    """A loop that writes into an array, and also reads another of its entries."""
    if isinstance(loop := scene.parents.get(node), ast.For) and node is loop.iter:
        entries = [each for each in ast.walk(loop) if isinstance(each, ast.Subscript)]
        stores = [each for each in entries if isinstance(each.ctx, ast.Store)]
        read = {ast.unparse(each.value) for each in entries if type(each.slice) is ast.BinOp}
        if lines := [scene.statement(x) for x in stores if ast.unparse(x.value) in read]:
            place = "\n".join(map(scene.program.cite, lines))
            yield Repair({node: expression("list(x)[::-1]", x=node)}, place=place)


def _elif_for_if(node: Any, scene: Scene) -> Iterator[Repair]:
    if isinstance(node, ast.If) and [type(each) for each in node.orelse] == [ast.If]:
        apart = [with_fields(node, orelse=[]), *node.orelse]
        yield Repair({node: apart}, place=scene.program.cite(node.orelse[0]))


def _if_for_elif(node: Any, scene: Scene) -> Iterator[Repair]:
    block, at = block_of(node, scene)
    if at and isinstance(node, ast.If) and isinstance(before := block[at - 1], ast.If):
        chained = with_fields(before, orelse=[with_fields(node)])
        yield from [Repair({before: chained, node: []})] * (not before.orelse)


def _no_else(node: Any, scene: Scene) -> Iterator[Repair]:
    block, at = block_of(node, scene)
    before, name = block[at - 1] if at else None, target_of(node)
    if name and isinstance(before, ast.If) and name in map(target_of, before.body):
        joined = with_fields(before, orelse=[with_fields(node)])
        yield from [Repair({before: joined, node: []})] * (not before.orelse)


SLIPS = [
    Slip(
        Diagnosis(
            "a list shortened while it is looped over",
            "Each removal makes the loop skip the next entry. Loop over a copy of the list.",
        ),
        [_shortened_on_the_way],
        cost=0.5,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "values that can be read only once",
            "This hands its values out one at a time, and has none left after one pass. "
            "`list(...)` keeps them.",
        ),
        [_used_up],
        cost=0.8,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "the array replaced by one entry",
            "`a = value` puts a number in place of the whole array. `a[i] = value` sets an entry.",
        ),
        [_no_position],
        cost=0.9,
        habit=True,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "an else missing",
            "This runs whether or not the test above it holds, and replaces that branch's value.",
        ),
        [_no_else],
        cost=0.9,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "return inside the loop",
            "A `return` ends the function at once, so the loop never makes its other passes. "
            "It belongs where the loop's work is done, which is usually after the loop.",
        ),
        [_return_in_loop],
        cost=0.3,
        is_python=True,
    ),
    Slip(
        Diagnosis("indented too far", what_if("this comes after the block that it is under.")),
        [_too_far_in, _return_in_branch],
        cost=1.5,
    ),
    Slip(
        Diagnosis(
            "not indented enough",
            "This runs once, after the block above it has ended. Does it belong inside that block?",
        ),
        [_after_the_loop],
        cost=1,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "started again on every pass",
            "Inside the loop, this wipes out what the earlier passes built. Set it beforehand.",
        ),
        [_reset_in_loop],
        cost=0.8,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "worked out from what the loop changes",
            "This is worked out on every pass, from values that the earlier passes have changed. "
            "Should it be worked out once, beforehand?",
        ),
        [_drifting],
        cost=0.8,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "set once, outside the loop",
            what_if("this is worked out afresh on every pass."),
        ),
        [_before_the_loop(is_changed_in_it=False)],
        cost=1.8,
    ),
    Slip(
        Diagnosis(
            "carried over from the last pass",
            "The loop changes this variable, so each pass starts from what the last one left. "
            "If each should start afresh, set it in the loop, or give the new value another name.",
        ),
        [_before_the_loop(is_changed_in_it=True)],
        cost=1.8,
    ),
    Slip(
        Diagnosis(
            "replaced instead of added to",
            "Each pass throws away what the earlier ones found, so only the last counts. "
            "Add with `+=`, or `append` to a list.",
        ),
        [_not_added],
        cost=1,
        habit=True,
        is_python=True,
    ),
    Slip(
        Diagnosis("the wrong kind of update", "Should this add, subtract, multiply or replace?"),
        [_wrong_update],
    ),
    Slip(
        Diagnosis(
            "never updated in the loop",
            "Every pass reads the same value of this variable. Should it take the new one?",
        ),
        [_never_updated],
        cost=1.6,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "break and continue confused", "`break` leaves the loop, and `continue` skips one pass."
        ),
        [_break_for_continue],
        cost=1.5,
    ),
    Slip(
        Diagnosis("the first entry skipped", what_if("this range starts at 0, and not at 1.")),
        ["range(1, len(A)) -> range(len(A))", "range(1, Whole) -> range(Whole)?"],
        cost=0.8,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "a value compared with itself",
            "This makes the two values equal just before the test of their difference, so that "
            "is always 0. Compare first, and store afterwards.",
        ),
        [_compared_with_itself],
        cost=0.4,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "an array read while it is overwritten",
            "A pass reads an entry that another pass overwrites, and it matters which comes "
            "first. If it needs the original, read from one array and write into another.",
        ),
        [_backwards],
        cost=0.9,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "zip for every pair",
            "`zip` pairs the first with the first, the second with the second, and so on. "
            "Each with each takes one loop inside another.",
        ),
        ["zip(A, B) -> np.stack(np.meshgrid(A, B), -1).reshape(-1, 2)"],
        cost=1.2,
    ),
    Slip(
        Diagnosis("no break", "The loop goes on after it has found what it was looking for."),
        [_no_break],
        cost=1.3,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "values used as positions",
            "`for i in y` gives y's values. For its positions, write `for i in range(len(y))`.",
        ),
        [_values_for_positions],
        cost=0.8,
        habit=True,
    ),
    Slip(
        Diagnosis(
            "if and elif confused",
            "An `elif` is tried only when the test above it fails. A second `if` is always tried, "
            "and an `else` belongs to the last `if` alone.",
        ),
        [_elif_for_if, _if_for_elif],
        cost=1.2,
        is_python=True,
    ),
]
