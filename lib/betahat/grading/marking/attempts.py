"""How one test went, from a verdict or from a plain test cell."""

from contextlib import suppress
from dataclasses import dataclass

from betahat.checking import Verdict
from betahat.grading.mishaps import explained, mistake_in
from betahat.grading.results import Status
from betahat.grading.sandbox import CellRun


@dataclass(frozen=True)
class Attempt:
    """``message`` is for the student. ``secret`` may show hidden inputs, so it is not."""

    status: Status
    earned: float
    message: str = ""
    mistake: str | None = None
    advice: str = ""
    secret: str = ""
    lost: bool = False

    @property
    def passed(self) -> bool:
        """Whether it ended without an error, perhaps with only some of the points."""
        return self.status in (Status.PASSED, Status.PARTLY_RIGHT)

    @property
    def named(self) -> str:
        return f"Mistake: {self.mistake}. {self.advice}" if self.mistake else ""


def from_verdict(verdict: Verdict, points: float) -> Attempt:
    return Attempt(
        Status(verdict.status), points * verdict.passed, verdict.message, verdict.mistake
    )


def from_cell(run: CellRun | None, points: float) -> Attempt:
    """The result of plain code, or of none. As in nbgrader, a last value is partial credit."""
    if run and run.error_name:
        is_blank = run.error_name in ("NotImplementedError", "NotAttempted")
        status = Status.NOT_ATTEMPTED if is_blank else Status.WRONG
        return Attempt(status, 0, explained(run), mistake_in(run), lost=run.lost)
    with suppress(ValueError):
        if run and run.result and 0 <= float(run.result) < points:
            return Attempt(Status.PARTLY_RIGHT, float(run.result))
    return Attempt(Status.PASSED, points)
