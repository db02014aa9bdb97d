"""A closed run. It has the hidden tests, so only marks and the names of mistakes come out.

A model answer stands in for each failed one, so that a mistake costs its marks once.
"""

from dataclasses import dataclass, field, replace

from betahat.errors import listing
from betahat.grading.cells.names import names_in, words
from betahat.grading.cells.needed import relied_on
from betahat.grading.marking.attempts import Attempt
from betahat.grading.marking.trials import Trial
from betahat.grading.sandbox import Session


def closed_run(trial: Trial, unsettled: set[int], *, with_stand_ins: bool) -> set[int]:
    """Settle these tests, and return those that a stand-in may have upset."""
    waiting = unsettled | (_second_chances(trial, unsettled) if with_stand_ins else set())
    if not waiting:
        return set()
    with trial.session(keep_outputs=False) as session:
        run = _Run(trial, session, unsettled)
        for place, placed in trial.steps():
            index = placed.origin
            if index not in trial.attempts:
                run.repeat_cell(place)
                continue
            run.take_test(index, is_waiting=index in waiting)
            waiting.discard(index)
            if not waiting:
                break
            if with_stand_ins:
                run.stand_in_after(index)
    return run.upset


@dataclass
class _Run:
    """``stood_in`` has all that model answers have set, and ``excuses`` what was asked for."""

    trial: Trial
    session: Session
    unsettled: set[int]
    upset: set[int] = field(default_factory=set)
    stood_in: set[str] = field(default_factory=set)
    excuses: list[str] = field(default_factory=list)

    def repeat_cell(self, place: int) -> None:
        placed, before = self.trial.cells[place], self.trial.runs[place]
        # A stand-in may have replaced the function that a lost cell waited for.
        if before.lost and not (self.stood_in and self.trial.hung):
            self.session.salvage(placed.cell.source, before)
        else:
            self.trial.run_cell(self.session, placed)

    def take_test(self, index: int, *, is_waiting: bool) -> None:
        trial = self.trial
        if index in self.unsettled and not self.stood_in:
            trial.attempts[index] = self._in_full(index)
        elif is_waiting and self.stood_in and not self.stood_in & _examined(trial, index):
            self._take_aided(index)
        else:
            self.upset |= self.unsettled & {index}
            # A later test may use what this one defines.
            if (plain := trial.test(index).plain) and not trial.attempts[index].lost:
                self.session.run_test(plain)

    def stand_in_after(self, index: int) -> None:
        """After a question's last test, put its model answers in place unless all have passed."""
        master, attempts = self.trial.master, self.trial.attempts
        question = master.question_of(index)
        if question is None or index != question.tests[-1]:
            return
        passed = {test for test, attempt in attempts.items() if attempt.passed} - self.upset
        if passed.issuperset(question.tests):
            return
        for answer in question.answers:
            self.session.run(master.full[answer])
            self.stood_in |= names_in(master.full[answer]).sets
            self.excuses += sorted(master.asked_for[answer])

    def _take_aided(self, index: int) -> None:
        attempts = self.trial.attempts
        before, aided = attempts[index], self._in_full(index)
        if aided.passed and (not before.passed or _answer_failed(self.trial, index)):
            attempts[index] = _excused(aided, self.excuses)
        elif aided.passed:
            attempts[index] = aided
        elif index in self.unsettled:
            self.upset.add(index)
        else:
            attempts[index] = _still_wrong(before, aided, self.excuses)

    def _in_full(self, index: int) -> Attempt:
        """The result of the whole test. What the student is told comes from the open run."""
        trial = self.trial
        test, shown = trial.test(index), trial.attempts[index]
        attempt = trial.run_plain(self.session, index, test.plain)
        checks = [(check, False) for check in test.checks if not shown.passed]
        for check, hidden in [*checks, *((check, True) for check in test.hidden_checks)]:
            if not attempt.passed:
                break
            checked = trial.run_check(self.session, index, check, hidden=hidden)
            advice = trial.examiner.nudge(check, checked.mistake)
            attempt = replace(checked, earned=min(checked.earned, attempt.earned), advice=advice)
        return _without_secrets(attempt, shown)


def _second_chances(trial: Trial, unsettled: set[int]) -> set[int]:
    """The failed tests of answers that were tried, and that an earlier failure may explain."""
    tried = {placed.origin for placed in trial.cells if placed.is_students}
    code = [placed.cell.source for placed in trial.cells if placed.cell.is_code]
    chances: set[int] = set()
    suspects: set[str] = set()
    for question in trial.master.questions:
        failed = {index for index in question.tests if not trial.attempts[index].passed}
        if suspects and tried.intersection(question.answers):
            chances |= {i for i in failed if suspects & relied_on(_examined(trial, i), code)}
        if failed or unsettled.intersection(question.tests):
            suspects.update(*(names_in(trial.master.full[i]).sets for i in question.answers))
    return chances


def _examined(trial: Trial, index: int) -> frozenset[str]:
    """The names that a test may look at itself, where a stand-in would earn the mark."""
    test = trial.test(index)
    names = words(" ".join(each.expression for each in test.checks + test.hidden_checks))
    if not test.plain:
        return names
    instructors = [
        names_in(source).needs_later
        for cell, source in zip(trial.master.released, trial.master.full, strict=True)
        if cell.is_code and not cell.is_answer
    ]
    return names.union(words(test.plain), *instructors)


def _answer_failed(trial: Trial, index: int) -> bool:
    question = trial.master.question_of(index)
    failed = {trial.cells[place].origin for place, run in trial.runs.items() if run.error_name}
    return question is not None and not failed.isdisjoint(question.answers)


def _without_secrets(attempt: Attempt, shown: Attempt) -> Attempt:
    if attempt.passed:
        return replace(attempt, message=shown.message if shown.passed else "")
    if not shown.passed:
        return replace(attempt, status=shown.status, message=shown.message, secret=attempt.message)
    told = f"It fails a hidden test. {attempt.named}"
    return replace(attempt, message=told.strip(), secret=attempt.message)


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
