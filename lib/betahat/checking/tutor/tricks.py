"""Ways in which edits can make a program pass without undoing its slips."""

import ast
from collections.abc import Callable
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from betahat.checking.tutor.edits import Edit, Repair, changed
from betahat.checking.tutor.program import span_of
from betahat.checking.tutor.rewrites import expression
from betahat.checking.tutor.scene import Scene, names_in
from betahat.checking.tutor.slips.blocks import target_of
from betahat.checking.tutor.steps import equal_nodes
from betahat.checking.tutor.trials import Trials
from betahat.checking.tutor.versions import Version

_LIKELY_BESIDE_A_STEP, _LIKELY_IN_A_PAIR = 2.0, 3.0
_FEW_CASES = 2
# Far larger, and a little larger, as a starting value may be. Neither is a constant factor.
_OTHER_SIZES = ("x * (2 + x * x)", "x * (1.1 + 0.2 / (2 + x * x))")
_TURNS: dict[str, Callable[[Any], Any]] = {"sign": np.negative, "complement": lambda x: 1 - x}


def is_a_trick(version: Version, trials: Trials) -> bool:
    """Whether a version that passes does so in one of these ways."""
    return (
        is_loose(version, trials)
        or _mends_its_own_harm(version, trials)
        or _rests_on_few_cases(version, trials)
        or has_a_tricks_values(version, trials)
    )


def _rests_on_few_cases(version: Version, trials: Trials) -> bool:
    """Whether it adds arithmetic to a nearly right program, or moves a line round an edge case."""
    edit, parent = version.edits[-1], version.parent
    if not parent or edit.repair.is_certain:
        return False
    if isinstance(edit.node, ast.stmt) and parent.result.error:
        few = len(trials.order) // 2
    elif parent.at != trials.order[0] and edit.slip.can_cancel and edit.only_adds:
        few = _FEW_CASES
    else:
        return False
    return sum(not trials.result(parent.tree, at).is_right for at in trials.order) <= few


def has_a_tricks_values(version: Version, trials: Trials) -> bool:
    """Whether the values in a run of it show that an edit works by accident."""
    if not version.unsure:
        return False
    scene = trials.scene(version.tree, version.at)
    return (
        _counts_from_the_end(scene, version.at, trials)
        or _has_an_idle_power(scene)
        or _keeps_a_reversed_step(scene, version, trials)
    )


def _keeps_a_reversed_step(scene: Scene, version: Version, trials: Trials) -> bool:
    """Whether it turns something round while a variable elsewhere holds a step turned round."""
    steps, tolerance = trials.steps(version.at), trials.exercise.tolerance
    unsure = version.unsure
    turns = {_TURNS[each.slip.part] for each in unsure if each.slip.part in _TURNS}
    if not (turns := turns | {np.negative for each in unsure if each.slip.is_a_guess}):
        return False
    lines = {each.scene.statement(each.node).lineno for each in unsure}
    values = {each.value: each.lineno for each in scene.nodes if isinstance(each, ast.Assign)}
    held = equal_nodes(scene, steps, tolerance)
    lost = (np.asarray(x) for name, x in steps.items() if values.keys().isdisjoint(held[name]))
    turned = (turn(each) for each in lost if each.dtype == float and each.any() for turn in turns)
    found = equal_nodes(scene, {str(at): each for at, each in enumerate(turned)}, tolerance)
    return any(x in values and values[x] not in lines for nodes in found.values() for x in nodes)


def _has_an_idle_power(scene: Scene) -> bool:
    """Whether an edit has made a fixed power 0 or 1, and so only wiped something out."""
    operations = (each for each in scene.nodes if isinstance(each, ast.BinOp))
    powers = (each.right for each in operations if isinstance(each.op, ast.Pow))
    fixed = (x for x in powers if not names_in(x))
    return any(scene.value(x) in (0, 1) and scene.program.quote(x) not in "01" for x in fixed)


def is_loose(version: Version, trials: Trials) -> bool:
    """Whether it fares just the same with another size of the value that an edit gives."""
    edits = (each for each in version.edits if each.slip.is_of_size)
    return any(_would_do(size, edit, version, trials) for edit in edits for size in _OTHER_SIZES)


def _would_do(size: str, edit: Edit, version: Version, trials: Trials) -> bool:
    change = {node: expression(size, x=edit.repair.new(node)) for node in edit.repair.change}
    edits, before = version.edits, version
    while before.parent and edit in before.edits:
        before = before.parent
    tree = changed(before.tree, replace(edit, repair=Repair(change)))
    for later in edits[edits.index(edit) + 1 :]:
        tree = tree and changed(tree, later)
    if tree is None:
        return False
    if version.result.is_right:
        return not trials.first_failure(tree)
    result = trials.result(tree, version.at)
    return trials.listed_mistake(tree, version.at, result) is version.listed


def _mends_its_own_harm(version: Version, trials: Trials) -> bool:
    """Whether one of two doubtful edits, by itself, spoils a result that was often right."""
    tree, right_results = trials.program.tree, trials.right_results
    unsure = version.unsure
    sound = {at for at, n in right_results(tree).items() if n > 1} if unsure[1:] else set()
    alone = filter(None, (changed(tree, edit) for edit in unsure if sound))
    return any(not sound.issubset(right_results(each)) for each in alone)


def builds_on(edit: Edit, earlier: Edit) -> bool:
    """Whether the two could pass together without either being the student's slip."""
    if earlier.repair.is_certain:  # The second would only mend a wrong guess at a name.
        guessed = {span_of(each) for each in earlier.repair.change if type(each) is ast.Name}
        is_other = edit.name != earlier.name
        return is_other and guessed.issuperset(map(span_of, edit.repair.change))
    if edit.is_stand_in or earlier.is_stand_in:  # One can make room for the other.
        step, other = sorted([edit, earlier], key=lambda each: not each.is_stand_in)
        statements = {span_of(each.scene.statement(each.node)) for each in (step, other)}
        is_turned_back = other.slip.can_cancel and _works_on(other, step)
        return other.cost > _LIKELY_BESIDE_A_STEP or len(statements) == 1 or is_turned_back
    cheaper, dearer = sorted([edit, earlier], key=lambda each: each.cost)
    is_far_fetched = dearer.cost > _LIKELY_IN_A_PAIR and not dearer.repair.is_certain
    if is_far_fetched and (cheaper.slip.is_python or not cheaper.slip.is_narrow):
        return True
    # An error in what a guess has changed is of that guess's making.
    if edit.scene.error and earlier.scene.error and _overlap(edit.node, earlier.node):
        return True
    slips = edit.slip, earlier.slip
    if any(x.drops_a_line for x in slips) and not any(x.is_narrow for x in slips):
        return True
    if edit.slip is not earlier.slip and edit.slip.part == earlier.slip.part != "":
        return True
    can_cancel = edit.slip.can_cancel and earlier.slip.can_cancel
    if can_cancel and (_works_on(edit, earlier) or _works_on(earlier, edit)):
        return True
    # A second edit of the line may only put back what was taken.
    if earlier.slip.is_a_removal and edit.name != earlier.name:
        return edit.node.lineno == earlier.node.lineno and not earlier.scene.error
    # What an edit adds stands where its block or expression does, and is not the student's.
    if span_of(edit.node) != span_of(earlier.node):
        return False
    is_a_block = isinstance(earlier.node, ast.For | ast.While | ast.If)
    return is_a_block or (edit.node not in earlier.scene.parents and earlier.only_adds)


def _overlap(one: ast.AST, other: ast.AST) -> bool:
    """Whether they start at the same place, as `a`, `a.f` and `a.f(b)` do."""
    return span_of(one)[:2] == span_of(other)[:2] and ast.Name in (type(one), type(other))


def _works_on(edit: Edit, other: Edit) -> bool:
    """Whether it works on the variable that the other changes, and so may turn that back."""
    return target_of(other.scene.statement(other.node)) in names_in(edit.node)


def _counts_from_the_end(scene: Scene, at: int, trials: Trials) -> bool:
    """Whether its edits have made a position negative."""
    after = _lowest_positions(scene)
    if min(after.values(), default=0) >= 0:
        return False
    before = _lowest_positions(trials.scene(trials.program.tree, at))
    return any(position < 0 <= before.get(span, -1) for span, position in after.items())


def _lowest_positions(scene: Scene) -> dict[object, int]:
    """For each index that is worked out, by where it stands, the lowest value that it had."""
    found: dict[object, int] = {}
    for node in (each for each in scene.nodes if isinstance(each, ast.Subscript)):
        indices = getattr(node.slice, "elts", [node.slice])
        values = (x for index in indices for x in scene.values.get(index, ()))
        positions = [each for each in values if isinstance(each, Integral)]
        if positions and names_in(node.slice):
            found[span_of(node)] = min(map(int, positions))
    return found
