"""Explain a wrong function from its own code.

The tutor makes small edits to a copy of the code until it passes, and names the slips that those
edits undo. Short of a pass, it names only slips that are beyond doubt, or a plain one whose undoing
leaves exactly a listed mistake.
"""

import ast
import gc
import io
import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, replace
from time import thread_time
from typing import Any

import numpy as np

from betahat.checking.answer_key import key_to
from betahat.checking.exercise import Case, Function
from betahat.checking.factors import STRAY_ARGUMENT, WRONG_COUNT
from betahat.checking.general_mistakes import DISTORTIONS
from betahat.checking.judging_functions import with_its_grounds
from betahat.checking.python_errors import CARET, MEANINGS
from betahat.checking.tutor.edits import Edit, changed
from betahat.checking.tutor.evidence import evidence_of, shapes_at_the_error, steps_held
from betahat.checking.tutor.program import read_program, span_of
from betahat.checking.tutor.rivals import with_rivals
from betahat.checking.tutor.search import Search, Version
from betahat.checking.tutor.slips import SLIPS, edits_of
from betahat.checking.tutor.steps import slip_in, step_values
from betahat.checking.tutor.trials import Trials
from betahat.checking.verdict import Diagnosis, Verdict

SECONDS, _SECONDS_FOR_A_LOOK = 0.7, 0.15
_NARROW = {each.diagnosis.name for each in SLIPS if each.is_narrow}
_SURE = {each.diagnosis.name for each in SLIPS if each.is_narrow and not each.can_cancel}
_PLAIN = {each.diagnosis.name for each in SLIPS if each.stands_alone}
_LIKELY, _TYPICAL_CASES = 2.0, 10
_EXACT_PATTERNS = {WRONG_COUNT.name, STRAY_ARGUMENT.name, *(each.name for _, each in DISTORTIONS)}
_PROVED = "With {} changed, a copy of your function gave the right results."
_ONE_WAY = " That is one way to mend it, and your own route may call for another."
_UNPROVED = (
    "With that change, a copy of your function gave the results of the other mistake. "
    "That is the likeliest reading, but it is not certain."
)
_MOSTLY = "That puts the usual inputs right, but not all of them. Mend it, and check again."
_PARTLY = "That may not be all, so check again after your next change."


@dataclass(frozen=True)
class Lesson:
    """Each slip's name and evidence, and notes.

    It ``is_proved`` if the mended code passed, and ``is_a_guess`` if a doubtful edit only left a
    listed mistake.
    """

    slips: tuple[tuple[str, str], ...] = ()
    notes: tuple[str, ...] = ()
    is_proved: bool = True
    is_a_guess: bool = False


@contextmanager
def _undisturbed() -> Iterator[None]:
    """Silence all output, and pause garbage collection, which could look like an endless loop."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        with (
            redirect_stdout(io.StringIO()),
            redirect_stderr(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
        ):
            yield
    finally:
        gc.collect(0)  # All of the search's garbage is still in the youngest generation.
        if was_collecting:
            gc.enable()


def needs_a_lesson(exercise: Function, verdict: Verdict) -> bool:
    """Whether the results alone have left the mistake in doubt."""
    final = {"calls a ready-made version", "not a function", "wrong parameters"}
    final |= {"a library's name overwritten"}
    return verdict.status == "wrong" and verdict.mistake not in final | _listed(exercise)


def is_worth_a_look(exercise: Function, verdict: Verdict) -> bool:
    """Whether it names a listed mistake, whose cause may be a slip in a loop or an assignment."""
    return verdict.mistake in _listed(exercise)


@_undisturbed()
def lesson_on(
    exercise: Function,
    answer: Any,
    cases: Sequence[Case],
    *,
    trusted: Collection[str] = (),
    seconds: float = SECONDS,
) -> Lesson:
    """What a wrong answer's code shows. Its ``trusted`` helpers are taken to be right."""
    deadline = thread_time() + seconds
    if (program := read_program(answer, trusted)) is None:
        return Lesson()
    program, carets = program.with_powers()
    trials = Trials(exercise, key_to(cases), program, deadline)
    found = [(CARET.name, evidence) for evidence in carets[:1]]
    failure, shown = None, 0
    with suppress(TimeoutError):
        failure = trials.first_failure(program.tree)
        shown = trials.smallest_failure(program.tree)
    if failure is None:
        return Lesson(tuple(found))
    start = Version(program.tree, *failure)
    if found and (listed := trials.listed_mistake(start.tree, *failure)):
        return Lesson((*found, (listed.name, "")))
    # Afterwards there would be no time left for these.
    notes, held = shapes_at_the_error(trials, shown) * (not carets), steps_held(trials, shown)
    search = Search(trials)
    if (passing := search.repair(start)) and not _is_borne_out(passing, search):
        passing, search.is_settled = None, False
    best = _best_of(passing, search) or start
    found += _slips(best, search)
    # A step that stood in for the student's code may have hidden a second slip.
    vague = {each.name for each in best.edits if each.is_stand_in}
    is_whole = bool(best is passing or best.listed) and vague.isdisjoint(dict(found))
    notes += [] if found else held
    is_a_guess = bool(best.listed and best.slips)
    notes += [_UNPROVED] * (is_a_guess and is_whole)
    if is_whole and best is passing and best.slips and any(text for _, text in found):
        is_loose = any(text and name not in _NARROW for name, text in found)
        notes.append(_PROVED.format("those" if found[1:] else "that") + _ONE_WAY * is_loose)
    is_nearly = not best.result.is_right and _is_nearly_right(best, trials)
    notes += [_MOSTLY if is_nearly else _PARTLY] * bool(found and not is_whole)
    return Lesson(tuple(found), tuple(notes), is_whole and best is passing, is_a_guess)


@_undisturbed()
def look_at_statements(
    exercise: Function,
    answer: Any,
    cases: Sequence[Case],
    listed: Diagnosis,
    *,
    trusted: Collection[str] = (),
) -> Lesson:
    """A quick lesson: one slip in Python that gives the ``listed`` mistake's results, if any."""
    deadline = thread_time() + _SECONDS_FOR_A_LOOK
    if (program := read_program(answer, trusted)) is None:
        return Lesson()
    trials = Trials(exercise, key_to(cases), program, deadline)
    at, _ = trials.first_failure(program.tree) or (0, None)
    others = (x for x in SLIPS if x.keyword and x.keyword not in str(listed).lower())
    edits = edits_of(trials.scene(program.tree, at), (*(x for x in SLIPS if x.is_python), *others))
    for edit in sorted(edits, key=lambda each: each.cost):
        tree = changed(program.tree, edit)
        if tree and trials.result(tree, at).is_right and not trials.first_failure(tree):
            notes = (_PROVED.format("that"),) * (not edit.repair.is_certain)
            return Lesson(((edit.name, evidence_of(edit)),), notes)
    return Lesson()


def taught(exercise: Function, cases: Sequence[Case], verdict: Verdict, lesson: Lesson) -> Verdict:
    """The verdict with a lesson in it. A lesson can name only the mistakes that are declared."""
    steps = step_values(exercise, cases[0]) if lesson.slips else {}
    declared = [*MEANINGS.values(), *(x.diagnosis for x in SLIPS), *map(slip_in, steps)]
    general = {each.name: each for each in declared}
    listed = {each.name: each.diagnosis for each in exercise.mistakes}
    found: dict[Diagnosis, list[str]] = {}
    for name, evidence in lesson.slips:
        # The two kinds can share a name, and only a general slip has evidence.
        if mistake := (listed | general if evidence else general | listed).get(name):
            found.setdefault(mistake, []).append(evidence)
    is_a_pair = len(verdict.mistakes) > 1 and not listed.keys().isdisjoint(_names(verdict))
    # One pattern in every result is likelier than two slips for which there is no proof.
    if lesson.is_a_guess and verdict.mistake in _EXACT_PATTERNS:
        return verdict
    # Loose edits can do the work of two listed mistakes, which blame no line.
    names, is_both_listed = dict(lesson.slips).keys(), listed.keys() >= set(_names(verdict))
    is_surer = bool(names & _SURE) or (len(names) == 1 and (names <= _PLAIN or not is_both_listed))
    if is_a_pair and (len(lesson.slips) > len(found) or not (lesson.is_proved and is_surer)):
        return verdict
    mistakes = tuple(each.at("\n".join(dict.fromkeys(texts))) for each, texts in found.items())
    notes = tuple(dict.fromkeys([*verdict.notes, *lesson.notes]))
    verdict = replace(verdict, mistakes=mistakes or verdict.mistakes, notes=notes)
    return with_its_grounds(exercise, verdict)


def _listed(exercise: Function) -> set[str]:
    return {each.name for each in exercise.mistakes}


def _names(verdict: Verdict) -> list[str]:
    return [each.name for each in verdict.mistakes]


def _best_of(passing: Version | None, search: Search) -> Version | None:
    """A pass, or else an edit that leaves a listed mistake, or else the certain edits."""
    if search.is_settled:
        return passing
    nearly = [each for each in search.tried if _is_nearly_right(each, search.trials)]
    if nearly and not (passing and len(passing.edits) > 1):
        return min(nearly, key=lambda each: (not each.listed, each.edits[0].cost))
    likely = [each for each in search.tried if each.listed and _is_likely(each, search)]
    if likely and not (passing and len(passing.edits) > 1):
        return min(likely, key=lambda each: (each.slips, each.edits[-1].cost))
    sure = (each for each in search.tried if each.slips == 0)
    return passing or min(sure, key=lambda each: (-len(each.edits), each.doubt), default=None)


def _is_borne_out(passing: Version, search: Search) -> bool:
    """Two loose edits can mend almost anything. One must leave a listed mistake by itself."""
    loose = [x for x in passing.edits if not (x.repair.is_certain or x.slip.stands_alone)]
    alone = (x.edits[-1].identity for x in search.tried if x.listed and x.slips == 1)
    return len(loose) < 2 or not {each.identity for each in loose}.isdisjoint(alone)


def _is_nearly_right(version: Version, trials: Trials) -> bool:
    """Whether one edit has put all the typical cases right, where the first of them was wrong."""
    is_one_edit = len(version.edits) == 1 and version.edits[0].slip.stands_alone
    was_wrong = version.parent and version.parent.at == trials.order[0]
    return bool(is_one_edit and was_wrong) and trials.order.index(version.at) >= _TYPICAL_CASES


def _is_likely(version: Version, search: Search) -> bool:
    """Whether to trust an edit that leaves a listed mistake. One that drops work can leave any."""
    had_the_shape = version.parent and version.parent.result.numbers is not None
    if (had_the_shape and version.result.numbers is None) or search.has_lost_work(version):
        return False
    unsure = [each for each in version.edits if not each.repair.is_certain]
    if len(unsure) != 1:
        return not unsure
    edit, trials = unsure[0], search.trials
    if edit.cost >= _LIKELY or edit.is_stand_in:
        return False
    if edit.scene.error:  # Any error goes away with the line that raises it.
        return not edit.slip.drops_a_line
    if edit.slip.is_a_guess and isinstance(
        edit.node, ast.Constant
    ):  # What nothing reads is missing somewhere.
        return not edit.scene.unused.isdisjoint(re.findall(r"\w+", str(edit.repair.key)))
    is_an_index = isinstance(edit.scene.parents[edit.node], ast.Subscript)
    if isinstance(edit.node, ast.Constant) and not is_an_index:  # A new 0 can wipe out a term.
        return False
    # Many wrong methods pick the same positions or reach the same count.
    has_fractions = any(np.any(trials.target(at).right % 1) for at in trials.order[:3])
    return edit.slip.stands_alone and has_fractions


def _mends_a_guess(edit: Edit, version: Version) -> bool:
    """Whether it changes a guessed name, or its call or index, and so is no slip of theirs."""
    guessed = {span_of(each.node) for each in version.edits if each.slip.is_a_guess}
    parts = (getattr(edit.node, part, edit.node) for part in ("func", "slice"))
    return not edit.slip.is_a_guess and not guessed.isdisjoint(map(span_of, [edit.node, *parts]))


def _slips(version: Version, search: Search) -> list[tuple[str, str]]:
    """The name and evidence of each slip, in the exercise's own words where it has them."""
    edits = [each for each in version.edits if not _mends_a_guess(each, version)]
    shown = dict(zip(version.edits, with_rivals(version, search.trials).edits, strict=True))
    found = [(shown[edit].name, evidence_of(shown[edit])) for edit in edits]
    if version.result.is_right and len(found) == 2:
        for at, other in enumerate(edits[::-1]):
            # What the other edit leaves, when it is made alone, is this slip. It may have been
            # made at another place than where this edit undoes it.
            alone = (x for x in search.tried if [e.identity for e in x.edits] == [other.identity])
            names = (each.listed.name for each in alone if each.listed)
            if not edits[at].slip.is_python:
                # The edit shows whether brackets are at fault, and equal results do not.
                found[at] = next(((x, "") for x in names if "bracket" not in x), found[at])
    lines = [shown[edit].node.lineno for edit in edits]
    found = [slip for _, slip in sorted(zip(lines, found, strict=True), key=lambda pair: pair[0])]
    return found + ([(version.listed.name, "")] if version.listed else [])
