"""A whole check in one process: the mark, the answer's helpers, and the tutor."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from time import thread_time
from typing import Any

from betahat.checking.earlier_answers import STAND_IN, earlier_answers, with_stand_ins
from betahat.checking.exercise import STATISTICS_PACKAGES, Exercise, Function
from betahat.checking.judging import judge, make_cases
from betahat.checking.judging_functions import with_its_grounds
from betahat.checking.running import record, run
from betahat.checking.tutor import (
    SECONDS,
    is_worth_a_look,
    lesson_on,
    look_at_statements,
    needs_a_lesson,
    taught,
)
from betahat.checking.verdict import Diagnosis, Verdict
from betahat.data.samples import ASK_FOR_ID, Sample
from betahat.errors import BetahatError, listing

_EARLIER_ANSWER = Diagnosis(
    "an earlier answer is wrong",
    "This function is right in itself. Go back to the one that it calls.",
)

# Nothing changes a case: every function gets a copy.
_cases = lru_cache(maxsize=64)(make_cases)


@dataclass(frozen=True)
class Checked:
    """The verdict on a ``function``: the answer, or a copy with betahat's helpers in it.

    ``allows`` is what it may call. Its ``trusted`` helpers need no looking into.
    """

    verdict: Verdict
    function: Any
    allows: tuple[str, ...]
    deadline: float
    trusted: frozenset[str] = frozenset()
    is_refused: bool = False


def assess(
    exercise: Exercise, answer: object, *, seed: int = 0, sample: Sample | None = None
) -> Verdict:
    """The verdict on an answer's results alone."""
    if not exercise.has_a_check:
        raise BetahatError(
            f"'{exercise.name}' is a written answer, which a person marks. "
            f'Compare yours with bh.solution("{exercise.name}").'
        )
    if sample and exercise.uses_own_data() and not sample.key:
        return Verdict("not attempted", f"{exercise.label}: your id is missing", (ASK_FOR_ID,))
    cases = _cases(exercise, seed, sample=sample.key if sample else None)
    if isinstance(exercise, Function):
        outcomes = run(answer, cases, refuses=exercise.refuses, allows=exercise.allows)
    else:
        outcomes = [record(answer)]
    return judge(exercise, cases, outcomes)


def explain(
    exercise: Function, answer: Any, others: Mapping[str, Function], *, seed: int = 0
) -> Verdict:
    """The verdict on a function, with all that its code and its helpers show.

    ``others`` are the exercises whose answers it may call, by their labels.
    """
    checked = with_its_helpers(exercise, answer, others, seed=seed)
    if checked.is_refused:
        return _with_further_slips(exercise, answer, checked, seed)
    return _explained(exercise, checked, seed)


def _with_further_slips(exercise: Function, answer: Any, checked: Checked, seed: int) -> Verdict:
    """A refusal, and what would be wrong with the answer if that call were allowed."""
    cases = _cases(exercise, seed, sample=None)
    outcomes = run(answer, cases, refuses=STATISTICS_PACKAGES, allows=("betahat.statistics.*",))
    if not all(each.value for each in outcomes):
        return checked.verdict
    allowed = replace(checked, verdict=judge(exercise, cases, outcomes))
    further = _explained(exercise, allowed, seed)
    if not further.mistakes:
        return checked.verdict
    mistakes = (*checked.verdict.mistakes, *further.mistakes)
    verdict = replace(checked.verdict, mistakes=mistakes, notes=further.notes)
    return with_its_grounds(exercise, verdict)


def _explained(exercise: Function, checked: Checked, seed: int) -> Verdict:
    verdict, function, trusted = checked.verdict, checked.function, checked.trusted
    cases, lesson = _cases(exercise, seed, sample=None), None
    with suppress(Exception):  # Code that is too slow or too odd to follow still gets its verdict.
        if is_worth_a_look(exercise, verdict):
            lesson = look_at_statements(
                exercise, function, cases, verdict.mistakes[0], trusted=trusted
            )
        elif needs_a_lesson(exercise, verdict) and _EARLIER_ANSWER not in verdict.mistakes:
            left = checked.deadline - thread_time()
            lesson = lesson_on(exercise, function, cases, trusted=trusted, seconds=left)
    return taught(exercise, cases, verdict, lesson) if lesson else verdict


def with_its_helpers(
    exercise: Function, answer: Any, others: Mapping[str, Function], *, seed: int = 0
) -> Checked:
    """Check a function, and if it fails, each earlier answer that it calls."""
    cases = _cases(exercise, seed, sample=None)
    outcomes = run(answer, cases, refuses=exercise.refuses, allows=exercise.allows)
    deadline = thread_time() + SECONDS
    alone = Checked(judge(exercise, cases, outcomes), answer, tuple(exercise.allows), deadline)
    if alone.verdict.status != "wrong":
        return alone
    alone = replace(alone, is_refused=outcomes[-1].state == "delegated")
    called = {name for each in outcomes for name in each.own_functions}
    awkward = {name for each in outcomes for name in each.awkward}
    helpers = {k: v for k, v in earlier_answers(answer, others).items() if k in called}
    own = {name: assess(others[name], helper) for name, helper in helpers.items()}
    faulty = [name for name in own if not own[name]]
    alone = replace(alone, trusted=frozenset(helpers).difference(faulty))
    if not (suspects := {name: others[name] for name in own if name in (*faulty, *awkward)}):
        return alone
    function, allows = with_stand_ins(answer, suspects), (*exercise.allows, STAND_IN)
    second = judge(exercise, cases, run(function, cases, refuses=exercise.refuses, allows=allows))
    aided = Checked(second, function, allows, deadline, frozenset(helpers))
    standings = [_standing(name, own[name]) for name in _first_causes(faulty, helpers)]
    if second and faulty:
        mistake = _EARLIER_ANSWER.at("\n".join(standings))
        return replace(alone, verdict=replace(alone.verdict, mistakes=(mistake,), notes=()))
    if second:
        return replace(aided, verdict=replace(second, notes=(_awkward_helpers(suspects, own),)))
    # A function of that name may be the student's own idea, and no answer to that exercise.
    if faulty and all(_parameters(helpers[x]) == others[x].parameters for x in faulty):
        note = f"This is with a right {listing(faulty)} in place of yours."
        return replace(aided, verdict=replace(second, notes=(*second.notes, *standings, note)))
    return alone


def _parameters(function: Any) -> list[str]:
    return list(function.__code__.co_varnames[: function.__code__.co_argcount])


def _first_causes(faulty: list[str], helpers: Mapping[str, Any]) -> list[str]:
    """The faulty helpers that call no other faulty one."""
    others = {name: set(faulty) - {name} for name in faulty}
    return [x for x in faulty if others[x].isdisjoint(helpers[x].__code__.co_names)] or faulty


def _standing(name: str, verdict: Verdict) -> str:
    if verdict.status == "not attempted":
        return f"Your `{name}` is not written yet."
    return f"Your `{name}` fails its own check" + (
        f": {verdict.mistake}." if verdict.mistake else "."
    )


def _awkward_helpers(suspects: Mapping[str, Function], own: Mapping[str, Verdict]) -> str:
    why = " ".join(note for name in suspects for note in own[name].notes[:1])
    return (
        f"That is with betahat's {listing(suspects)} in place of yours, which passes its own check "
        "but does not work here. Mend it before you call this function yourself. "
        + (why or "It must also cope with what this function passes it, such as a single number.")
    )
