"""What a lesson quotes from the student's code: lines, shapes, and the steps that it has."""

import ast
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from betahat.checking.tutor.edits import Edit
from betahat.checking.tutor.program import span_of
from betahat.checking.tutor.rewrites import call_parts
from betahat.checking.tutor.rivals import MISUSED
from betahat.checking.tutor.scene import Scene
from betahat.checking.tutor.search import Version
from betahat.checking.tutor.slips import IN_A_FORMULA
from betahat.checking.tutor.slips.blocks import target_of
from betahat.checking.tutor.steps import ORDINALS, progress, slip_in
from betahat.checking.tutor.trials import Trials

_EITHER = "A change at either of those two places does as well, and only one of them needs it."


def evidence_of(edit: Edit) -> str:
    """Where an edit is made, and where else the slip may be."""
    scene, rival = edit.scene, edit.rival
    # After an edit, the error and the shapes may be that edit's doing.
    is_theirs = scene.tree is scene.program.tree and isinstance(
        scene.error, ValueError | IndexError
    )
    shapes = _shapes(scene) if is_theirs else ""
    text = " ".join(filter(None, [_where(edit), edit.repair.remark, shapes]))
    if rival and _where(rival) != _where(edit):
        other = f" ({rival.diagnosis.name})" * (rival.diagnosis != edit.diagnosis)
        return f"{text}\nOr instead{other}: {_where(rival)}\n{_EITHER}"
    return "\n".join(filter(None, [text, _elsewhere(edit)]))


def what_the_run_shows(trials: Trials, start: Version, shown: int) -> list[str]:
    """The shapes at any error, and the steps that it has on some cases, the ``shown`` one too."""
    places = [*dict.fromkeys([start.at, *trials.order[1:5:2]]), shown]
    scenes = [trials.scene(start.tree, at) for at in places]
    steps = [trials.steps(at) for at in places]
    return [
        *filter(None, [_shapes(scenes[0])]),
        *progress(scenes, steps, trials.exercise.tolerance),
    ]


def _where(edit: Edit) -> str:
    scene, program, node = edit.scene, edit.scene.program, edit.node
    if place := edit.repair.place or _on_its_way(edit):
        return place
    statement = scene.statement(node)
    line, part = program.quote(statement), program.quote(node)
    is_all = part == line or (node is getattr(statement, "value", None) and len(part) > 12)
    where = f"`{line}`" if is_all else f"{_which(edit)}`{part}` in `{line}`"
    return f"{program.place(node)}: {where}."


def _on_its_way(edit: Edit) -> str:
    """A variable that needs one more step may get it where it is set, or where it is used."""
    scene, node, statement = edit.scene, edit.node, edit.scene.statement(edit.node)
    is_misused = edit.diagnosis == MISUSED
    if not is_misused and (edit.repair.is_certain or not edit.only_adds):
        return ""
    if isinstance(node, ast.Name) and not is_misused:
        name, uses = node.id, [statement]
    else:
        is_all = is_misused or node is getattr(statement, "value", None)
        name = target_of(statement) * is_all
        uses = _reading({name}, statement, scene)
    setters = _setting({name}, statement, scene)
    if len(setters) != 1 or target_of(setters[0]) != name or not uses or setters[0] in uses:
        return ""
    lines = map(scene.program.cite, [*setters, *uses[:2]])
    return "\n".join([f"Follow `{name}` from where it is set to where it is used.", *lines])


def _elsewhere(edit: Edit) -> str:
    """The lines with a slip that this edit may only make up for."""
    scene, statement = edit.scene, edit.scene.statement(edit.node)
    if edit.is_stand_in:
        return _before_a_stand_in(edit)
    if edit.repair.is_certain or edit.diagnosis.name not in IN_A_FORMULA or _on_its_way(edit):
        return ""
    names = {each.id for each in _parts(statement) if isinstance(each, ast.Name)}
    near = {*_setting(names, statement, scene), *_reading({target_of(statement)}, statement, scene)}
    lines = _lines(near - {statement})
    return f"If that is as you meant it, look at what it works with: {lines}." * bool(lines)


def _before_a_stand_in(edit: Edit) -> str:
    scene, step = edit.scene, str(edit.repair.key)
    if edit.diagnosis != slip_in(step):  # It has the name of an error that Python raised here.
        return f"With {step} in that place, a copy of your function gets further."
    own = (each for each in scene.leading_to(edit.node) if each.owner == edit.node.owner)
    lines = _lines(set(map(scene.statement, own)) - {scene.statement(edit.node)})
    return f"That is where it shows. The cause may be in what leads there: {lines}." * bool(lines)


def _parts(statement: ast.stmt) -> Iterator[ast.AST]:
    """The expressions of a statement, without those of the block under it."""
    heads = (each for each in ast.iter_child_nodes(statement) if isinstance(each, ast.expr))
    return (each for head in heads for each in ast.walk(head))


def _setting(names: set[str], near: Any, scene: Scene) -> list[Any]:
    return _naming(names, ast.Store, near, scene)


def _reading(names: set[str], near: Any, scene: Scene) -> list[Any]:
    return _naming(names, ast.Load, near, scene)


def _naming(names: set[str], context: type, near: Any, scene: Scene) -> list[Any]:
    """The statements of the same function that set or read one of these variables."""
    found = (x for x in scene.nodes if isinstance(x, ast.Name) and isinstance(x.ctx, context))
    own = (x for x in found if x.id in names and vars(x)["owner"] == near.owner)
    return list(dict.fromkeys(map(scene.statement, own)))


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


def _shapes(scene: Scene) -> str:
    """The shapes of what met at the error."""
    node: Any = scene.failed_at
    if isinstance(getattr(node, "ctx", None), ast.Store):  # What does not fit is the new value.
        return ""
    parts = call_parts(node, scene)[1] if node else []
    parts = parts or [
        x for x in ast.iter_child_nodes(node or ast.Pass()) if isinstance(x, ast.expr)
    ]
    parts = [each for part in parts for each in getattr(part, "elts", [part])]
    parts = [each for each in parts if not isinstance(each, ast.Constant)]
    told = {scene.program.quote(x): text for x in parts if (text := _shape(scene.latest.get(x)))}
    text = " and ".join(f"`{code}` was {shape}" for code, shape in told.items())
    return f"On one of the inputs, {text}." if told else ""


def _shape(value: Any) -> str:
    if isinstance(value, tuple | list):
        return f"a {type(value).__name__} of {len(value)}"
    if isinstance(value, np.ndarray) and value.ndim:
        sizes = " by ".join(map(str, value.shape))
        return f"a flat array of {sizes}" if value.ndim == 1 else sizes
    return "one number" if isinstance(value, int | float | np.number) else ""
