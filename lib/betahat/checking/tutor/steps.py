"""The values on the way to an exercise's result, and which of them a program has."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from numbers import Integral
from typing import Any

import numpy as np

from betahat.checking.exercise import Case, Function
from betahat.checking.inputs import fresh_copy
from betahat.checking.python_errors import meaning_of
from betahat.checking.tutor.edits import Edit, Repair, Slip
from betahat.checking.tutor.rewrites import expression
from betahat.checking.tutor.scene import Scene, names_set_by
from betahat.checking.tutor.slips.blocks import target_of
from betahat.checking.values import UnreadableError, agree, compute, read
from betahat.checking.verdict import Diagnosis

ORDINALS = ("first", "second", "third", "fourth", "fifth")
_NUMBERS = (np.ndarray, np.number, float, int, list)
_STANDING_IN, _TO_ROUNDING = 4.0, 1e-11


def step_values(exercise: Function, case: Case) -> dict[str, Any]:
    """Each step's value on a case, and then each of several results."""
    values = dict(exercise.steps(*fresh_copy(case))) if exercise.steps else {}
    if len(results := compute(exercise.reference, case)) > 1:
        values |= {f"the {nth} result": x[()] for nth, x in zip(ORDINALS, results, strict=False)}
    return values


def slip_in(step: str) -> Diagnosis:
    """The diagnosis of a program that is right but for one step."""
    nudge = (
        f"The rest of your function needs {step} at the place shown, and gets something else. "
        "Work that out by hand. The slip is in how this value is made, or in how it is then used."
    )
    return Diagnosis(f"another value in place of {step}", nudge)


def signature(value: Any) -> tuple[int, str] | None:
    """Nearly always equal for equal floats or arrays of them, and quick to make."""
    if isinstance(value, float):
        return 1, f"{value * value:.5e}"
    if type(value) is np.ndarray and value.dtype == float:
        return value.size, f"{np.vdot(value, value):.5e}"
    return None


def equal_nodes(scene: Scene, steps: dict[str, Any], tolerance: float) -> dict[str, list[Any]]:
    """For each step, the expressions that have its value, or run through it in a loop."""
    by_size: dict[int, list[tuple[str, Any]]] = {}
    for name, value in steps.items():
        by_size.setdefault(np.size(value), []).append((name, read(value)))
    found: dict[str, list[Any]] = {name: [] for name in steps}
    for node, values in scene.values.items():
        if values and isinstance(values[0], _NUMBERS) and not isinstance(node, ast.Constant):
            with suppress(UnreadableError):
                is_steady = all(np.array_equal(values[0], each) for each in values[1:])
                got = read(values[0] if is_steady else values)
                for name, step in by_size.get(got[0].size, ()):
                    found[name] += [node] * agree(got, step, tolerance)
    return found


def stand_ins(scene: Scene, steps: dict[str, Any], right: dict[str, list[Any]]) -> Iterator[Edit]:
    """Each step's right value in place of each expression that has another of its shape.

    The earliest step in the smallest expression comes first, since it tells the most.
    """
    # Where Python itself says what is wrong, that is the better name.
    is_plain = isinstance(scene.error, NameError | TypeError | AttributeError)
    meaning = meaning_of(f"{type(scene.error).__name__}: {scene.error}") if is_plain else None
    for node in scene.nodes:
        value, parent = scene.value(node), scene.parents.get(node)
        is_named = isinstance(parent, ast.Assign) and node is parent.value and value is not None
        if isinstance(node, ast.Constant) or not (is_named or isinstance(value, _NUMBERS)):
            continue
        if scene.is_only_use(node):  # The line that sets it is the better place to show.
            continue
        if _fits_only_by_chance(node, scene, right):
            continue
        is_set_above = isinstance(node, ast.Name) and not is_named
        parts = [each for each in ast.walk(node) if isinstance(each, ast.expr)]
        for order, (name, step) in enumerate(steps.items()):
            is_list = isinstance(value, list)
            is_like = (
                np.ndim(step) > 0 if is_list else getattr(value, "shape", ()) == np.shape(step)
            )
            if node not in right[name] and (is_like or (is_named and scene.error)):
                cost = _STANDING_IN + 0.05 * order + 0.002 * len(parts) - 0.01 * is_named
                cost += 0.04 * is_set_above
                cost -= 1e-5 * node.lineno  # Of two lines that are alike, the later is the copy.
                repair = Repair({node: expression(f"_copy(_steps[{name!r}])")}, name)
                told = meaning if meaning and scene.failed_at in parts else slip_in(name)
                yield Edit(
                    Slip(told, (), _STANDING_IN), node, scene, repair, cost, is_stand_in=True
                )


def _fits_only_by_chance(node: Any, scene: Scene, right: dict[str, list[Any]]) -> bool:
    """An argument, another step, one pass's piece, or a value to start from."""
    if isinstance(node, ast.Name) and scene.is_argument(node):
        return True
    statement = scene.statement(node)
    if any(_is_built_on(name, statement, scene) for name in _plain_targets(statement)):
        return True
    if any(node in nodes for nodes in right.values()):
        return True
    return len({signature(each) for each in scene.values.get(node, ())}) > 1


def _plain_targets(statement: ast.stmt) -> set[str]:
    """The variables that it sets as a whole."""
    is_several = ast.Tuple in map(type, getattr(statement, "targets", ()))
    return names_set_by(statement) if is_several else {target_of(statement)}


def _is_built_on(name: str, statement: ast.stmt, scene: Scene) -> bool:
    """Whether a loop further down sets the variable, or its entries."""
    later = (each for each in scene.nodes if isinstance(each, ast.Assign | ast.AugAssign))
    in_loops = (x for x in later if x.lineno > statement.lineno and scene.loop(x))
    return any(name in names_set_by(each) for each in in_loops)


def progress(scenes: list[Scene], steps: list[dict[str, Any]]) -> list[str]:
    """The variables that hold a step in every scene.

    A variable can hold one step where the formula needs another, so none is called right.
    """
    found = [equal_nodes(*pair, _TO_ROUNDING) for pair in zip(scenes, steps, strict=True)]
    held = {}
    for step, nodes in found[0].items():
        always = [node for node in nodes if all(node in each.get(step, ()) for each in found)]
        name = next(filter(None, (_variable(node, scenes[0]) for node in always)), None)
        # A count is no progress, and a result can be wrong on other inputs.
        if name and not (isinstance(steps[0][step], Integral) or step.endswith(" result")):
            held[name] = step
    told = "; ".join([f"`{name}` holds {step}" for name, step in held.items()][-3:])
    return [f"On the inputs tried, {told}. By itself, that clears no line."] * bool(held)


def _variable(node: Any, scene: Scene) -> str:
    """The answer's name for a value, if that name means nothing else."""
    parent = scene.parents[node]
    name: Any = parent.targets[0] if isinstance(parent, ast.Assign) else None
    if not isinstance(name, ast.Name) or node.owner != scene.program.name or scene.loop(node):
        return ""
    return name.id if scene.is_steady(name.id) and not scene.is_argument(name) else ""
