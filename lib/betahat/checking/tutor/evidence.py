"""What a lesson quotes from the student's code: lines, shapes, and the steps that it has."""

import ast
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from betahat.checking.tutor.edits import Edit
from betahat.checking.tutor.program import span_of
from betahat.checking.tutor.rewrites import call_parts
from betahat.checking.tutor.slips.blocks import target_of
from betahat.checking.tutor.steps import ORDINALS, progress, slip_in
from betahat.checking.tutor.trials import Trials


def evidence_of(edit: Edit) -> str:
    """Where an edit is made, and the lines that it may only make up for."""
    text = f"{_where(edit)} {edit.repair.remark}".strip()
    return f"{text}\n{_elsewhere(edit)}".strip()


def shapes_at_the_error(trials: Trials, shown: int) -> list[str]:
    """The shapes of what did not fit together on the ``shown`` case, if that is its error."""
    scene = trials.scene(trials.program.tree, shown)
    node: Any = scene.failed_at
    is_a_misfit = re.search("shape|dimension|axis|matmul|index|square", str(scene.error))
    # In `a[i] = b`, what does not fit is the new value.
    if not (node and is_a_misfit) or isinstance(getattr(node, "ctx", None), ast.Store):
        return []
    operands = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
    parts = [
        x for part in call_parts(node, scene)[1] or operands for x in getattr(part, "elts", [part])
    ]
    shapes = {x: _shape(scene.latest.get(x)) for x in parts if not isinstance(x, ast.Constant)}
    told = {f"`{scene.program.quote(x)}` was {shape}": None for x, shape in shapes.items() if shape}
    return [f"At the error, {' and '.join(told)}."] * bool(told)


def steps_held(trials: Trials, shown: int) -> list[str]:
    """The variables that hold one of the exercise's steps, on small cases and large."""
    places = [*trials.order[: trials.typical : 3], shown]
    scenes = [trials.scene(trials.program.tree, at) for at in places]
    return progress(scenes, [trials.steps(at) for at in places])


def _where(edit: Edit) -> str:
    scene, program, node = edit.scene, edit.scene.program, edit.node
    if place := edit.repair.place or _made_in(edit) or _on_its_way(edit):
        return place
    statement = scene.statement(node)
    line, part = program.quote(statement), program.quote(node)
    if part not in line and statement.lineno != node.lineno:  # The statement has several lines.
        return f"{program.place(node)}: `{part}`."
    is_all = part == line or (node is getattr(statement, "value", None) and len(part) > 12)
    where = f"`{line}`" if is_all else f"{_which(edit)}`{part}` in `{line}`"
    return f"{program.place(node)}: {where}."


def _made_in(edit: Edit) -> str:
    """A step that stands in for a value tells nothing of which line that makes it is wrong."""
    scene, node, statement = edit.scene, edit.node, edit.scene.statement(edit.node)
    if not edit.is_stand_in or edit.slip.diagnosis != slip_in(str(edit.repair.key)):
        return ""
    makers = {scene.statement(x) for x in scene.leading_to(node) if x.owner == node.owner}
    last: Any = (scene.loop(node) or statement).end_lineno
    earlier = [each for each in makers - {statement} if each.lineno <= last]
    name = target_of(statement) * (node is getattr(statement, "value", None))
    value = f"`{name or scene.program.quote(node)}` on line {node.lineno}"
    return f"The place is {value}, which comes from {_lines([*earlier, statement])}." * bool(
        earlier
    )


def _on_its_way(edit: Edit) -> str:
    """A variable with one use can be put right where it is set, or where it is used."""
    scene, node, statement = edit.scene, edit.node, edit.scene.statement(edit.node)
    is_movable = edit.only_adds or (edit.slip.is_a_count and not isinstance(node, ast.Name))
    is_all = node is getattr(statement, "value", None)
    name = (target_of(statement) if is_all else "") or getattr(node, "id", "")
    if _drops_all_uses(edit):
        name = node.id
    elif not is_movable or sum(getattr(each, "id", "") == name for each in scene.nodes) != 2:
        return ""
    setters, uses = scene.setting({name}, statement), scene.reading({name}, statement)
    is_plain = [target_of(each) for each in setters] == [name]
    if edit.repair.is_certain or not (is_plain and uses) or setters[0] in uses:
        return ""
    lines = map(scene.program.cite, [*setters, *uses[:2]])
    return "\n".join([f"Look at `{name}`, either where it is set or where it is used.", *lines])


def _drops_all_uses(edit: Edit) -> bool:
    """Whether it guesses another name wherever a variable is read."""
    name = getattr(edit.node, "id", None)
    uses = (x for x in edit.scene.nodes if type(x) is ast.Name and type(x.ctx) is ast.Load)
    others = (each for each in uses if each.id == name and each not in edit.repair.change)
    return bool(name and edit.slip.is_a_guess) and not any(others)


def _elsewhere(edit: Edit) -> str:
    """The lines with a slip that this edit may only make up for."""
    scene, statement = edit.scene, edit.scene.statement(edit.node)
    is_plain = (edit.slip.is_narrow and not edit.slip.can_cancel) or edit.repair.is_certain
    if is_plain or edit.is_stand_in or edit.repair.place or _on_its_way(edit):
        return ""
    names = {each.id for each in _parts(statement) if isinstance(each, ast.Name)}
    earlier = [x for x in scene.setting(names, statement) if x.lineno < statement.lineno]
    later = scene.reading({target_of(statement)}, statement)
    lines = _lines({*earlier, *later} - {statement})
    return f"That change makes it fit with {lines}." * bool(lines)


def _parts(statement: ast.stmt) -> Iterator[ast.AST]:
    """The expressions of a statement, without those of the block under it."""
    heads = (each for each in ast.iter_child_nodes(statement) if isinstance(each, ast.expr))
    return (each for head in heads for each in ast.walk(head))


def _lines(statements: Iterable[ast.stmt]) -> str:
    numbers = [str(each) for each in sorted({each.lineno for each in statements})]
    if len(numbers) < 2:
        return "".join(f"line {each}" for each in numbers)
    return f"lines {', '.join(numbers[:-1])} and {numbers[-1]}"


def _which(edit: Edit) -> str:
    """Such as "the second ", where a line has the same text twice and only one is changed."""
    node, quote = edit.node, edit.scene.program.quote
    if len(edit.repair.change) > 1 or not isinstance(node, ast.expr):
        return ""
    parts = (x for x in ast.walk(edit.scene.statement(node)) if isinstance(x, ast.expr))
    alike = sorted(
        {span_of(x) for x in parts if x.lineno == node.lineno and quote(x) == quote(node)}
    )
    return f"the {ORDINALS[alike.index(span_of(node))]} " if 1 < len(alike) <= len(ORDINALS) else ""


def _shape(value: Any) -> str:
    if isinstance(value, tuple | list):
        return f"a {type(value).__name__} of {len(value)}"
    if isinstance(value, np.ndarray) and value.ndim:
        sizes = " by ".join(map(str, value.shape))
        return f"a flat array of {sizes}" if value.ndim == 1 else sizes
    return "one number" if isinstance(value, int | float | np.number) else ""
