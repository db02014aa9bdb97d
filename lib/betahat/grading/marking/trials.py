"""A rebuilt notebook under test, and the steps that its open and closed runs are made of."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from betahat.errors import BetahatError
from betahat.grading.cells.master import Master
from betahat.grading.cells.needed import needed_cells
from betahat.grading.cells.rebuilding import Placed
from betahat.grading.marking.attempts import Attempt, from_cell, from_verdict
from betahat.grading.marking.tests import Check, Test, split_test
from betahat.grading.marking.verdicts import Examiner
from betahat.grading.sandbox import CellRun, Sandbox, Session

# A notebook may take as long as this many cells that each use all of their time.
CELLS_WORTH_OF_TIME = 30


@dataclass
class Trial:
    """``runs`` is by place in ``cells``, ``attempts`` by the master's index."""

    master: Master
    cells: list[Placed]
    examiner: Examiner
    sandbox: Sandbox
    files: dict[str, bytes]
    environment: dict[str, str]
    runs: dict[int, CellRun] = field(default_factory=dict)
    attempts: dict[int, Attempt] = field(default_factory=dict)
    hung: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._needed = needed_cells(self.master, self.cells)
        self._seconds = self.examiner.assignment.seconds
        self._deadline = time.monotonic() + CELLS_WORTH_OF_TIME * self._seconds

    def test(self, index: int) -> Test:
        return split_test(self.master.full[index])

    def run_plain(self, session: Session, index: int, source: str) -> Attempt:
        return from_cell(session.run_test(source) if source else None, self._points(index))

    def run_check(self, session: Session, index: int, check: Check, *, hidden: bool) -> Attempt:
        verdict = self.examiner.verdict(session, check, hidden=hidden)
        if isinstance(verdict, CellRun):
            return from_cell(verdict, self._points(index))
        return from_verdict(verdict, self._points(index))

    def run_cell(self, session: Session, placed: Placed) -> CellRun:
        if placed.origin is not None and placed.cell.is_locked and not placed.cell.is_answer:
            return session.run_locked(self.master.full[placed.origin])
        return session.run(placed.cell.source)

    def steps(self) -> Iterator[tuple[int, Placed]]:
        for place in self._needed:
            if time.monotonic() > self._deadline:
                raise BetahatError(
                    f"it was still running after {CELLS_WORTH_OF_TIME * self._seconds:g} seconds. "
                    "Look at it, and grade it with a longer --timeout if it deserves one."
                )
            yield place, self.cells[place]

    def _points(self, index: int) -> float:
        return self.master.released[index].points

    def session(self, *, keep_outputs: bool) -> AbstractContextManager[Session]:
        return self.sandbox.session(
            self.files,
            self.environment,
            seconds=self._seconds,
            hung=self.hung,
            keep_outputs=keep_outputs,
            model_answers=[self.master.full[index] for index in self.master.asked_for],
        )
