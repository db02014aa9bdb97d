"""An edit that passes may only make up for a slip elsewhere. This looks for signs of that.

One sign is a rival: an edit at another place that does as well. The other is that the edit changes
a value that equals one of the exercise's steps. Of two edits, one that adds to the code is the
likelier to be making up for something.
"""

import ast
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from time import thread_time
from typing import Any, NamedTuple

from betahat.checking.tutor.edits import Edit, Slip, changed
from betahat.checking.tutor.program import span_of
from betahat.checking.tutor.slips import SLIPS, edits_of
from betahat.checking.tutor.steps import equal_nodes
from betahat.checking.tutor.trials import Trials
from betahat.checking.tutor.tricks import has_a_tricks_values
from betahat.checking.tutor.versions import Version

_SECONDS, _OVERTIME = 0.1, 0.06
_DEAREST, _MOST = 2.6, 3
_RIVALS = tuple(each for each in SLIPS if each.can_cancel or each.comes_first)

# For each of the exercise's steps, the expressions that equal it.
Steps = dict[str, list[Any]]


class _Effect(NamedTuple):
    """What speaks against an edit, the weightiest first."""

    undoes_a_step: bool
    is_a_guess: bool
    adds_code: bool
    steps_missing: int
    cost: float


def likeliest_of_its_rivals(version: Version, trials: Trials) -> Version:
    """The version with the edits that spare most of the exercise's steps."""
    if version.result.is_right or version.listed:
        trials.allow(_SECONDS)
        for place, edit in enumerate(version.edits):
            is_in_doubt = not (edit.repair.is_certain or edit.slip.is_python)
            if is_in_doubt and thread_time() < trials.deadline + _OVERTIME:
                version = _weighed(version, place, trials)
    return version


def _weighed(version: Version, place: int, trials: Trials) -> Version:
    """The version with the likeliest edit in this place, and with what speaks against that."""
    edit, tree = version.edits[place], trials.program.tree
    for other in (*version.edits[:place], *version.edits[place + 1 :]):
        if (after := changed(tree, other)) is None:
            return version
        tree = after
    steps_in = cache(partial(_steps_in, trials=trials))
    before = steps_in(tree)
    size = sum(1 for _ in ast.walk(tree))

    def effect(each: Version) -> _Effect:
        now = steps_in(each.tree)
        return _Effect(
            undoes_a_step=_undoes_a_step(before, now, each.edits[place]),
            is_a_guess=each.edits[place].slip.is_a_guess,
            adds_code=sum(1 for _ in ast.walk(each.tree)) > size,
            steps_missing=sum(not nodes for nodes in now.values()),
            cost=each.edits[place].cost,
        )

    effects = {version: effect(version)}
    can_cancel = edit.slip.can_cancel and len(edit.repair.change) == 1
    with suppress(TimeoutError):
        for each in _alternatives(version, place, tree, _RIVALS, trials) if can_cancel else ():
            effects[each] = effect(each)
        if _drops_a_variable(edit) or all(each.undoes_a_step for each in effects.values()):
            for each in _alternatives(version, place, tree, SLIPS, trials):
                if _apart(each.edits[place], edit):
                    effects[each] = effect(each)
    version = min(effects, key=effects.__getitem__)
    best, edits = version.edits[place], list(version.edits)
    spoils = effects[version].undoes_a_step and _spoils(best, before, steps_in(version.tree))
    edits[place] = replace(best, spoils=spoils)
    return replace(version, edits=tuple(edits))


def _spoils(edit: Edit, before: Steps, after: Steps) -> bool:
    """Whether a loose edit reaches into the working of a step, which is then nowhere to be had."""
    is_the_value = edit.node is getattr(edit.scene.statement(edit.node), "value", None)
    if is_the_value or edit.slip.is_narrow or edit.slip.is_a_guess or edit.is_stand_in:
        return False
    return any(before[step] and not nodes for step, nodes in after.items())


def _drops_a_variable(edit: Edit) -> bool:
    """Whether it guesses another name for a variable's one use. Its own line may have the slip."""
    return edit.slip.is_a_guess and edit.scene.is_only_use(edit.node)


def _alternatives(
    version: Version, place: int, tree: ast.Module, slips: tuple[Slip, ...], trials: Trials
) -> Iterator[Version]:
    """Versions with the same results, and another edit of the tree in the place of this one."""
    edits, at, left = version.edits, version.at, _MOST
    if thread_time() > trials.deadline:
        return
    taken = {span_of(each.node) for each in edits}
    for edit in sorted(edits_of(trials.scene(tree, at), slips), key=lambda each: each.cost):
        if edit.cost > _DEAREST or not left:
            return
        is_plain = edit.node in edit.scene.sizes or len(edit.repair.change) > 1
        if is_plain or span_of(edit.node) in taken or (new := changed(tree, edit)) is None:
            continue
        result = trials.result(new, at)
        if version.result.is_right:
            is_same = result.is_right and not trials.first_failure(new)
        else:
            is_same = version.listed is trials.listed_mistake(new, at, result)
        other = replace(version, tree=new, edits=(*edits[:place], edit, *edits[place + 1 :]))
        if is_same and not has_a_tricks_values(other, trials):
            left -= 1
            taken.add(span_of(edit.node))
            yield other


def _steps_in(tree: ast.Module, trials: Trials) -> Steps:
    """On one case, a count can equal a step by chance, so this takes two of different sizes."""
    first, second = (
        equal_nodes(trials.scene(tree, at), steps, trials.exercise.tolerance) if steps else {}
        for at in (trials.order[2], trials.order[6])
        for steps in [trials.steps(at)]
    )
    return {step: [x for x in first[step] if x in second.get(step, ())] for step in first}


def _undoes_a_step(before: Steps, after: Steps, edit: Edit) -> bool:
    """Whether an expression worked out a step, and no longer works out any."""
    # A stand-in replaces a whole expression, whose parts it does not blame.
    inside = list(ast.walk(edit.node))[1:] if edit.is_stand_in else []
    kept = {span_of(each) for each in chain(inside, *after.values()) if isinstance(each, ast.expr)}
    return any(span_of(x) not in kept for x in chain(*before.values()) if type(x) is not ast.Name)


def _apart(one: Edit, other: Edit) -> bool:
    """Whether a student would take them for two places, unlike the `n` and the `1` of `n - 1`."""
    a, b = (
        {span_of(x) for x in (each.node, each.scene.parents[each.node]) if hasattr(x, "lineno")}
        for each in (one, other)
    )
    is_nested = any(x.node in y.scene.ancestors(y.node) for x, y in [(one, other), (other, one)])
    return a.isdisjoint(b) and not (is_nested and one.name == other.name)
