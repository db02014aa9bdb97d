"""Of all the versions that a search has found, the one to believe, and the slips that it shows."""

import ast
import re
from contextlib import suppress

import numpy as np

from betahat.checking.exercise import Mistake
from betahat.checking.tutor.edits import Edit, changed
from betahat.checking.tutor.evidence import evidence_of
from betahat.checking.tutor.program import span_of
from betahat.checking.tutor.rivals import likeliest_of_its_rivals
from betahat.checking.tutor.search import Search
from betahat.checking.tutor.trials import Trials
from betahat.checking.tutor.tricks import has_a_tricks_values
from betahat.checking.tutor.versions import Version

# The name and the evidence of each. A listed mistake has no evidence.
Slips = list[tuple[str, str]]
_LIKELY, _SECONDS_TO_CONFIRM = 2.0, 0.2


def explanation(start: Version, trials: Trials) -> tuple[Version, Slips]:
    """The likeliest version that passes or leaves a listed mistake, or else the certain edits."""
    search = Search(trials)
    passing = search.repair(start)
    best = _best_of(passing if passing and _is_borne_out(passing, search) else None, search)
    if best and (slips := _slips(best, search)):
        return best, slips
    sure = (each for each in search.tried if each.slips == 0)
    best = min(sure, key=lambda each: (-len(each.edits), each.doubt), default=start)
    return best, _slips(best, search) or []


def _best_of(passing: Version | None, search: Search) -> Version | None:
    """A pass, or else an edit that leaves a listed mistake."""
    if passing and search.is_settled:
        return passing
    likely = [each for each in search.tried if each.listed and _is_likely(each, search)]
    likely.sort(key=lambda each: (each.slips, each.edits[-1].cost))
    sound = (each for each in likely if _is_sound(each, search.trials))
    return passing if passing and len(passing.edits) > 1 else next(sound, passing)


def _is_borne_out(passing: Version, search: Search) -> bool:
    """Two loose edits can mend almost anything. One must leave a listed mistake by itself."""
    loose = [each for each in passing.unsure if not each.slip.stands_alone]
    alone = (x.edits[-1].identity for x in search.tried if x.listed and x.slips == 1)
    return len(loose) < 2 or not {each.identity for each in loose}.isdisjoint(alone)


def _is_likely(version: Version, search: Search) -> bool:
    """Whether to trust an edit that leaves a listed mistake. One that drops work can leave any."""
    if version.parent and search.trials.has_the_values(version.parent.at, version.parent.result):
        return False
    had_the_shape = version.parent and version.parent.result.numbers is not None
    if (had_the_shape and version.result.numbers is None) or search.has_lost_work(version):
        return False
    unsure = version.unsure
    if len(unsure) != 1:
        return not unsure
    edit, trials = unsure[0], search.trials
    if edit.cost >= _LIKELY or edit.is_stand_in:
        return False
    if version.listed and edit.slip.is_about(version.listed.name):
        return False
    if edit.scene.error:  # Any error goes away with the line that raises it.
        return not edit.slip.drops_a_line
    if edit.slip.is_a_guess and isinstance(edit.node, ast.Constant):
        # What nothing reads is missing somewhere.
        return not edit.scene.unused.isdisjoint(re.findall(r"\w+", str(edit.repair.key)))
    is_an_index = isinstance(edit.scene.parents[edit.node], ast.Subscript)
    if isinstance(edit.node, ast.Constant) and not is_an_index:  # A new 0 can wipe out a term.
        return False
    # Many wrong methods pick the same positions or reach the same count.
    has_fractions = any(np.any(trials.target(at).right % 1) for at in trials.order[:3])
    return edit.slip.stands_alone and has_fractions


def _is_sound(version: Version, trials: Trials) -> bool:
    """The tests of a listed mistake that would take too long during the search."""
    trials.allow(_SECONDS_TO_CONFIRM)
    is_listed = version.listed is not None and trials.gives(version.tree, version.listed)
    return is_listed and not has_a_tricks_values(version, trials)


def _mends_a_guess(edit: Edit, version: Version) -> bool:
    """Whether it changes a guessed name, or its call or index, and so is no slip of theirs."""
    guessed = {span_of(each.node) for each in version.edits if each.slip.is_a_guess}
    parts = (getattr(edit.node, part, edit.node) for part in ("func", "slice"))
    return not edit.slip.is_a_guess and not guessed.isdisjoint(map(span_of, [edit.node, *parts]))


def _slips(version: Version, search: Search) -> Slips | None:
    """Each slip, in the exercise's own words where it has them. None if one is not credible."""
    edits = [each for each in version.edits if not _mends_a_guess(each, version)]
    shown = dict(
        zip(version.edits, likeliest_of_its_rivals(version, search.trials).edits, strict=True)
    )
    found = [(shown[edit].name, evidence_of(shown[edit])) for edit in edits]
    if version.result.is_right and len(found) == 2:
        for at, other in enumerate(edits[::-1]):
            # What the other edit leaves, when it is made alone, is this slip. It may have been
            # made at another place than where this edit undoes it.
            listed = None if edits[at].slip.is_python else _left_by(other, search)
            # The edit shows whether brackets are at fault, and equal results do not.
            if listed and "bracket" not in listed.name:
                found[at] = listed.name, ""
    if any(text and shown[edit].spoils for edit, (_, text) in zip(edits, found, strict=True)):
        return None
    lines = [shown[edit].node.lineno for edit in edits]
    found = [slip for _, slip in sorted(zip(lines, found, strict=True), key=lambda pair: pair[0])]
    return found + ([(version.listed.name, "")] if version.listed else [])


def _left_by(edit: Edit, search: Search) -> Mistake | None:
    """The listed mistake that the program has with this edit alone."""
    trials = search.trials
    for version in search.tried:
        if [each.identity for each in version.edits] == [edit.identity]:
            return version.listed
    if edit.is_stand_in or (tree := changed(trials.program.tree, edit)) is None:
        return None
    with suppress(TimeoutError):
        return trials.listed_mistake(tree, at := trials.order[0], trials.result(tree, at))
    return None
