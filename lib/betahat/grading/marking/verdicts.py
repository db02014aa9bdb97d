"""Putting one of betahat's checks to an answer in the sandbox, and judging it outside."""

import hashlib
import hmac
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from betahat.checking import Exercise, Function, Verdict, judge, make_cases
from betahat.checking.exercise import Case
from betahat.checking.running import Outcome
from betahat.exercises import find
from betahat.grading.assignment import Assignment
from betahat.grading.marking.tests import Check
from betahat.grading.pages.verdicts import declared_mistake, own_file_name
from betahat.grading.sandbox import CellRun, Session

_MOST_REMEMBERED = 5000
# Most of a class gives one of a few results, to the last bit.
_judged: dict[tuple[object, ...], Verdict] = {}


@dataclass(frozen=True)
class Examiner:
    """Makes an assignment's checks. ``sample`` is the key of a student's own data."""

    assignment: Assignment
    sample: str | None = None

    def verdict(self, session: Session, check: Check, *, hidden: bool) -> Verdict | CellRun:
        """The verdict, or the error that left nothing to judge."""
        name, own_file = check.exercise, self._own_file(check)
        seed = self._hidden_seed(check) if hidden else check.seed
        sample = self.sample if check.is_personal else None
        exercise = _exercise(name, own_file)
        if sample:
            cases = make_cases(exercise, seed, sample=sample)
        else:
            cases = _shared_cases(name, own_file, seed)
        if isinstance(exercise, Function):
            found = session.call(
                check.expression, cases, refuses=exercise.refuses, allows=exercise.allows
            )
        else:
            value = session.read(check.expression)
            found = value if isinstance(value, CellRun) else [value]
        if isinstance(found, CellRun):
            return found
        key = (name, own_file, seed, sample, _digest(found))
        if (verdict := _judged.get(key)) is None:
            verdict = judge(exercise, cases, found)
            if len(_judged) < _MOST_REMEMBERED:
                _judged[key] = verdict
        return verdict

    def nudge(self, check: Check, mistake: str | None) -> str:
        """The instructor's advice on a known mistake."""
        declared = declared_mistake(check.exercise, mistake, self._own_file(check))
        return declared.nudge if declared else ""

    def _own_file(self, check: Check) -> bytes:
        return self.assignment.files.get(own_file_name(check.exercise), b"")

    def _hidden_seed(self, check: Check) -> int:
        return int.from_bytes(
            hmac.digest(self.assignment.secret.encode(), str(check.seed).encode(), "sha256")[:8]
        )


@cache
def _exercise(name: str, own_file: bytes) -> Exercise:
    return find(name, own_file=own_file)


@lru_cache(maxsize=256)
def _shared_cases(name: str, own_file: bytes, seed: int) -> list[Case]:
    return make_cases(_exercise(name, own_file), seed)


def _digest(outcomes: Sequence[Outcome]) -> bytes:
    digest = hashlib.blake2b()
    for outcome in outcomes:
        parts = outcome.value or ()
        digest.update(repr(vars(outcome) | {"value": [part.shape for part in parts]}).encode())
        for part in parts:
            digest.update(part.tobytes())
    return digest.digest()
