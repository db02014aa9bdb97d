"""Explain a wrong function from its own code.

The tutor makes small edits to a copy of the code until it passes, and names the slips that those
edits undo. Short of a pass, it names only slips that are beyond doubt, or a plain one whose undoing
leaves exactly a listed mistake.
"""

import gc
import io
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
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
from betahat.checking.tutor.choosing import explanation
from betahat.checking.tutor.edits import Edit, Slip, changed
from betahat.checking.tutor.evidence import evidence_of, shapes_at_the_error, steps_held
from betahat.checking.tutor.program import read_program
from betahat.checking.tutor.slips import SLIPS, edits_of
from betahat.checking.tutor.steps import slip_in, step_values
from betahat.checking.tutor.trials import Trials
from betahat.checking.tutor.versions import Version
from betahat.checking.verdict import Diagnosis, Verdict

SECONDS, _SECONDS_FOR_A_LOOK = 0.7, 0.15
_NARROW = {each.diagnosis.name for each in SLIPS if each.is_narrow}
_SURE = {each.diagnosis.name for each in SLIPS if each.is_narrow and not each.can_cancel}
_PLAIN = {each.diagnosis.name for each in SLIPS if each.stands_alone}
_EXACT_PATTERNS = {WRONG_COUNT.name, STRAY_ARGUMENT.name, *(each.name for _, each in DISTORTIONS)}
_PROVED = "With {} changed, a copy of your function gave the right results."
_ONE_WAY = " That is one way to mend it, and your own route may call for another."
_UNPROVED = (
    "With that change, a copy of your function gave the results of the other mistake. "
    "That is the likeliest reading, but it is not certain."
)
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
    notes = shapes_at_the_error(trials, shown) * (not carets)
    best, slips = explanation(start, trials)
    found, is_right = found + slips, best.result.is_right
    # A step that stood in for the student's code may have hidden a second slip.
    vague = {each.name for each in best.edits if each.is_stand_in}
    is_whole = bool(is_right or best.listed) and vague.isdisjoint(dict(found))
    notes += [] if found else steps_held(trials, shown)
    is_a_guess = bool(best.listed and best.slips)
    notes += [_UNPROVED] * (is_a_guess and is_whole)
    if is_whole and is_right and best.slips and any(text for _, text in found):
        is_loose = any(text and name not in _NARROW for name, text in found)
        notes.append(_PROVED.format("those" if found[1:] else "that") + _ONE_WAY * is_loose)
    notes += [_PARTLY] * bool(found and not is_whole)
    return Lesson(tuple(found), tuple(notes), is_whole and is_right, is_a_guess)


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
    scene = trials.scene(program.tree, at)

    def mend(slips: Iterable[Slip]) -> Edit | None:
        for edit in sorted(edits_of(scene, tuple(slips)), key=lambda each: each.cost):
            tree = changed(program.tree, edit)
            if tree and trials.result(tree, at).is_right and not trials.first_failure(tree):
                return edit
        return None

    text = str(listed).lower()
    edit = mend(x for x in SLIPS if x.is_python or (x.keyword and x.keyword not in text))
    # Only an edit shows whether brackets are at fault. Equal results do not.
    if not edit and (named := [x for x in SLIPS if x.comes_first and x.is_about(listed.name)]):
        edit = None if mend(named) else mend(each for each in SLIPS if each.stands_alone)
    if edit is None:
        return Lesson()
    notes = (_PROVED.format("that"),) * (not edit.repair.is_certain)
    return Lesson(((edit.name, evidence_of(edit)),), notes)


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
    if is_a_pair and (len(lesson.slips) > len(found) or not _is_surer(lesson, verdict, listed)):
        return verdict
    mistakes = tuple(each.at("\n".join(dict.fromkeys(texts))) for each, texts in found.items())
    notes = tuple(dict.fromkeys([*verdict.notes, *lesson.notes]))
    verdict = replace(verdict, mistakes=mistakes or verdict.mistakes, notes=notes)
    return with_its_grounds(exercise, verdict)


def _is_surer(lesson: Lesson, pair: Verdict, listed: Collection[str]) -> bool:
    """Loose edits can do the work of two listed mistakes, which blame no line."""
    names, is_both_listed = dict(lesson.slips).keys(), all(x in listed for x in _names(pair))
    # One plain edit that mends half of the pair shows what that half really is.
    others = names - set(_names(pair))
    is_one = len(others) == 1 and others <= {*_PLAIN, *listed} and is_both_listed
    is_one |= len(names) == 1 and (names <= _PLAIN or not is_both_listed)
    return lesson.is_proved and (is_one or bool(names & _SURE))


def _listed(exercise: Function) -> set[str]:
    return {each.name for each in exercise.mistakes}


def _names(verdict: Verdict) -> list[str]:
    return [each.name for each in verdict.mistakes]
