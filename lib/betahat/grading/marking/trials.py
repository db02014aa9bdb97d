"""Running a rebuilt notebook's tests.

The open run holds no secret until its last cell has run, so its outputs can be shown. A closed run
has the hidden tests and model answers in it, and only marks and the names of mistakes come out.
"""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace

from betahat.errors import BetahatError, listing
from betahat.grading.marking.attempts import Attempt, from_cell, from_verdict
from betahat.grading.marking.tests import Check, split_test
from betahat.grading.marking.verdicts import Examiner
from betahat.grading.master import Master
from betahat.grading.names import names_in, words
from betahat.grading.needed import needed_cells, relied_on
from betahat.grading.rebuilding import Placed
from betahat.grading.sandbox import CellRun, Sandbox, Session

# A notebook may take as long as this many cells that each use all of their time.
CELLS_WORTH_OF_TIME = 30


@dataclass
class Trial:
    """A notebook under test. ``runs`` is by place in ``cells``, ``attempts`` by master's index."""

    master: Master
    cells: list[Placed]
    examiner: Examiner
    sandbox: Sandbox
    files: dict[str, bytes]
    environment: dict[str, str]
    runs: dict[int, CellRun] = field(default_factory=dict)
    attempts: dict[int, Attempt] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._hung: set[str] = set()
        self._needed = needed_cells(self.master, self.cells)
        self._seconds = self.examiner.assignment.seconds
        self._deadline = time.monotonic() + CELLS_WORTH_OF_TIME * self._seconds

    def run(self) -> None:
        """Fill in ``runs`` and ``attempts``."""
        unsettled = self._open_run()
        unsettled = self._closed_run(unsettled, with_stand_ins=True)
        self._closed_run(unsettled, with_stand_ins=False)

    def _open_run(self) -> set[int]:
        """Run every cell, and return the tests that only a closed run can settle."""
        with self._session(keep_outputs=True) as session:
            for place, placed in self._steps():
                if placed.cell.is_test:
                    assert placed.origin is not None
                    self.attempts[placed.origin] = self._public_part(session, placed.origin)
                else:
                    self.runs[place] = self._run_cell(session, placed)
            # Nothing more is shown from here on, so hidden inputs can go in.
            return {index for index in self.attempts if not self._is_settled(session, index)}

    def _is_settled(self, session: Session, index: int) -> bool:
        """A failure here is not final, since a later cell may have reused the answer's name."""
        test = split_test(self.master.full[index])
        if test.has_hidden_code:
            return False
        return not self.attempts[index].passed or all(
            self._check(session, index, check, hidden=True).passed for check in test.hidden_checks
        )

    def _closed_run(self, unsettled: set[int], *, with_stand_ins: bool) -> set[int]:
        """Settle the tests with hidden parts, and return those that a stand-in may have upset.

        A model answer stands in for each failed one, so that a mistake costs its marks once.
        """
        second_chances = self._second_chances(unsettled) if with_stand_ins else set()
        waiting = unsettled | second_chances
        upset: set[int] = set()
        if not waiting:
            return upset
        questions = {each.tests[-1]: each for each in self.master.questions}
        stood_in: set[str] = set()
        excuses: list[str] = []
        with self._session(keep_outputs=False) as session:
            for place, placed in self._steps():
                index = placed.origin
                if index not in self.attempts:
                    # A stand-in may have replaced the function that a lost cell waited for.
                    if self.runs[place].lost and not (stood_in and self._hung):
                        session.salvage(placed.cell.source, self.runs[place])
                    else:
                        self._run_cell(session, placed)
                    continue
                before = self.attempts[index]
                is_aided = bool(stood_in) and not stood_in & self._examined(index)
                if index in unsettled and not stood_in:
                    self.attempts[index] = self._in_full(session, index)
                elif index in waiting and is_aided:
                    aided = self._in_full(session, index)
                    if aided.passed and (not before.passed or self._answer_failed(index)):
                        self.attempts[index] = _excused(aided, excuses)
                    elif aided.passed:
                        self.attempts[index] = aided
                    elif index in unsettled:
                        upset.add(index)
                    else:
                        self.attempts[index] = _still_wrong(before, aided, excuses)
                else:
                    upset |= unsettled & {index}
                    # A later test may use what this one defines.
                    if (plain := split_test(self.master.full[index]).plain) and not before.lost:
                        session.run_test(plain)
                waiting.discard(index)
                if not waiting:
                    break
                question = questions.get(index) if with_stand_ins else None
                if question and any(
                    each in upset or not (each in self.attempts and self.attempts[each].passed)
                    for each in question.tests
                ):
                    for answer in question.answers:
                        session.run(self.master.full[answer])
                        stood_in |= names_in(self.master.full[answer]).sets
                        excuses += sorted(self.master.asked_for[answer])
        return upset

    def _answer_failed(self, index: int) -> bool:
        answers = next(each.answers for each in self.master.questions if index in each.tests)
        runs = self.runs.items()
        return any(run.error_name for place, run in runs if self.cells[place].origin in answers)

    def _second_chances(self, unsettled: set[int]) -> set[int]:
        """The failed tests of answers that were tried, and that an earlier failure may explain."""
        tried = {placed.origin for placed in self.cells if placed.is_students}
        code = [placed.cell.source for placed in self.cells if placed.cell.is_code]
        chances: set[int] = set()
        suspects: set[str] = set()
        for question in self.master.questions:
            failed = {index for index in question.tests if not self.attempts[index].passed}
            if suspects and tried.intersection(question.answers):
                chances |= {
                    index for index in failed if suspects & relied_on(self._examined(index), code)
                }
            if failed or unsettled.intersection(question.tests):
                suspects.update(
                    *(names_in(self.master.full[each]).sets for each in question.answers)
                )
        return chances

    def _examined(self, index: int) -> frozenset[str]:
        """The names that a test may look at itself, where a stand-in would earn the mark."""
        test = split_test(self.master.full[index])
        names = words(" ".join(each.expression for each in test.checks + test.hidden_checks))
        if not test.plain:
            return names
        instructors = [
            names_in(source).needs_later
            for cell, source in zip(self.master.released, self.master.full, strict=True)
            if cell.is_code and not cell.is_answer
        ]
        return names.union(words(test.plain), *instructors)

    def _public_part(self, session: Session, index: int) -> Attempt:
        test = split_test(self.master.full[index])
        attempt = self._plain_code(session, index, test.visible)
        for check in test.checks:
            if not attempt.passed:
                break
            checked = self._check(session, index, check, hidden=False)
            attempt = replace(checked, earned=min(checked.earned, attempt.earned))
        return attempt

    def _in_full(self, session: Session, index: int) -> Attempt:
        """The result of the whole test. What the student is told comes from the open run."""
        test, shown = split_test(self.master.full[index]), self.attempts[index]
        attempt = self._plain_code(session, index, test.plain)
        checks = [(check, False) for check in test.checks if not shown.passed]
        for check, hidden in [*checks, *((check, True) for check in test.hidden_checks)]:
            if not attempt.passed:
                break
            checked = self._check(session, index, check, hidden=hidden)
            advice = self.examiner.nudge(check, checked.mistake)
            attempt = replace(checked, earned=min(checked.earned, attempt.earned), advice=advice)
        if attempt.passed:
            return replace(attempt, message=shown.message if shown.passed else "")
        if not shown.passed:
            return replace(
                attempt, status=shown.status, message=shown.message, secret=attempt.message
            )
        told = f"It fails a hidden test. {attempt.named}"
        return replace(attempt, message=told.strip(), secret=attempt.message)

    def _plain_code(self, session: Session, index: int, source: str) -> Attempt:
        return from_cell(session.run_test(source) if source else None, self._points(index))

    def _check(self, session: Session, index: int, check: Check, *, hidden: bool) -> Attempt:
        verdict = self.examiner.verdict(session, check, hidden=hidden)
        if isinstance(verdict, CellRun):
            return from_cell(verdict, self._points(index))
        return from_verdict(verdict, self._points(index))

    def _run_cell(self, session: Session, placed: Placed) -> CellRun:
        if placed.origin is not None and placed.cell.is_locked and not placed.cell.is_answer:
            return session.run_locked(self.master.full[placed.origin])
        return session.run(placed.cell.source)

    def _steps(self) -> Iterator[tuple[int, Placed]]:
        for place in self._needed:
            if time.monotonic() > self._deadline:
                raise BetahatError(
                    f"it was still running after {CELLS_WORTH_OF_TIME * self._seconds:g} seconds. "
                    "Look at it, and grade it with a longer --timeout if it deserves one."
                )
            yield place, self.cells[place]

    def _points(self, index: int) -> float:
        return self.master.released[index].points

    def _session(self, *, keep_outputs: bool) -> AbstractContextManager[Session]:
        return self.sandbox.session(
            self.files,
            self.environment,
            seconds=self._seconds,
            hung=self._hung,
            keep_outputs=keep_outputs,
            model_answers=[self.master.full[index] for index in self.master.asked_for],
        )


def _excused(aided: Attempt, excuses: list[str]) -> Attempt:
    message = (
        "Right in itself. It failed in your notebook only because of an earlier answer "
        f"({listing(excuses)}), and that costs its marks once."
    )
    return replace(aided, message=message)


def _still_wrong(before: Attempt, aided: Attempt, excuses: list[str]) -> Attempt:
    """With the earlier answers put right, the mistake that remains is this answer's own."""
    if aided.mistake == before.mistake:
        return before
    more = f"With a right {listing(excuses)} in place, it is still wrong. {aided.named}"
    return replace(before, mistake=aided.mistake, message=f"{before.message}\n{more.strip()}")
