"""The slips that the tutor can undo. To add one, declare it in the module of its kind."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from numbers import Integral
from typing import Any

from betahat.checking.tutor.edits import Edit, Repair, Rule, Slip
from betahat.checking.tutor.rewrites import Outline, call_parts, may_match, outline_of, rewritten
from betahat.checking.tutor.scene import Scene, names_in
from betahat.checking.tutor.slips import arrays, brackets, formulas, loops, names, statements

_KINDS = (loops, statements, names, brackets, arrays, formulas)
SLIPS = tuple(slip for kind in _KINDS for slip in kind.SLIPS)
_OF_NAMES_AND_LOOPS = {*names.SLIPS, *loops.SLIPS}
_OF_A_SIZE = ("len", "zeros_like", "ones_like", "empty_like")


def edits_of(scene: Scene, slips: tuple[Slip, ...] = SLIPS) -> Iterator[Edit]:
    """Each repair of one node, and each repair of all that are alike."""
    alike: dict[object, list[Edit]] = defaultdict(list)
    for node in scene.nodes if slips else ():
        for slip, rule in _rules_at(node, scene, slips):
            repairs = rewritten(rule, node, scene) if isinstance(rule, str) else rule(node, scene)
            for repair in repairs:
                edit = Edit(slip, node, scene, repair, slip.cost + repair.cost)
                yield edit
                # To change every use of a value is to change what it means, which mends by chance.
                if repair.key and (slip.habit or slip.is_narrow or slip.is_a_guess):
                    for text in [None] * slip.habit + [scene.program.quote(node)]:
                        alike[id(slip), repair.key, text].append(edit)
                    if isinstance(node, ast.Name):
                        alike[id(slip), repair.key, scene.statement(node)].append(edit)
    made: dict[object, set[object]] = defaultdict(set)
    for first, *others in alike.values():
        change = {k: v for each in (first, *others) for k, v in each.repair.change.items()}
        key = "everywhere", first.repair.key, len(change)
        if others and key not in made[first.node]:
            made[first.node].add(key)
            lines = (x for each in (first, *others) for x in each.repair.place.splitlines())
            place = "\n".join(dict.fromkeys(lines))
            remark = first.repair.remark + " There is more than one such place." * (not place)
            repair = Repair(change, key, 0, remark.strip(), first.repair.is_certain, place)
            yield Edit(first.slip, first.node, scene, repair, first.cost + 0.05)


def _rules_at(node: Any, scene: Scene, slips: tuple[Slip, ...]) -> list[tuple[Slip, Rule]]:
    """A value that only names, counts or picks something has few of a formula's slips."""
    rules = _rules_for(outline_of(node, scene), slips)
    looped, parent = scene.part_of("iter", node), scene.parents.get(node)
    is_an_axis = isinstance(parent, ast.Subscript) and getattr(parent.value, "attr", "") == "shape"
    if not (rules and parent) or is_an_axis or scene.part_of("keys", node):
        return []
    # A list that is written out can hold whole formulas.
    is_a_range = looped and not (isinstance(looped, ast.List | ast.Tuple) and names_in(node))
    is_sized = isinstance(node, ast.Name) and call_parts(parent, scene)[0] in _OF_A_SIZE
    is_a_position = scene.part_of("slice", node) and isinstance(scene.value(node), Integral)
    is_looked_up = any(isinstance(each, ast.In | ast.NotIn) for each in getattr(parent, "ops", ()))
    if is_a_range or is_sized or is_a_position or is_looked_up:
        return [(slip, rule) for slip, rule in rules if _may_pick(slip)]
    return rules


def _may_pick(slip: Slip) -> bool:
    return slip.in_a_range or slip.is_a_guess or slip in _OF_NAMES_AND_LOOPS


@lru_cache(maxsize=1024)
def _rules_for(outline: Outline, slips: tuple[Slip, ...]) -> list[tuple[Slip, Rule]]:
    if not issubclass(outline.kind, ast.expr | ast.stmt):
        return []
    rules = ((slip, rule) for slip in slips for rule in slip.rules)
    return [(slip, rule) for slip, rule in rules if callable(rule) or may_match(rule, outline)]
