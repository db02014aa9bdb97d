"""Marking on this machine."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, Self

from betahat.grading.batch.hiding import usual_private_paths
from betahat.grading.batch.processes import Failure, in_processes
from betahat.grading.results import MarkedSubmission, Submission
from betahat.grading.sandbox import Sandbox

if TYPE_CHECKING:
    from betahat.grading.assignment import Assignment

Marked = Generator[tuple[Submission, MarkedSubmission | Failure], None, None]


class Marker(Protocol):
    """Somewhere to mark."""

    @property
    def megabytes(self) -> int:
        """The memory that a student's code may use."""

    def mark(
        self, assignment: "Assignment", submissions: Iterable[Submission], hidden: Sequence[Path]
    ) -> Marked:
        """Each submission with its result, as they finish. Only a few are taken at a time."""


def size_of(submission: Submission) -> int:
    return sum(map(len, submission.files.values()))


class LocalMarker:
    """Enter it early: the sandbox warms up while the caller does other things."""

    def __init__(self, root: Path, *, jobs: int, megabytes: int) -> None:
        self.megabytes = megabytes
        self._jobs = jobs
        self._hidden = usual_private_paths(root)
        self._open = ExitStack()

    def __enter__(self) -> Self:
        self._start()
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def mark(
        self, assignment: "Assignment", submissions: Iterable[Submission], hidden: Sequence[Path]
    ) -> Marked:
        from betahat.grading.marking import mark_submission, try_model_answers

        if list(hidden) != self._hidden:
            self._open.close()
            self._hidden = list(hidden)
            self._start()
        self._sandbox.self_test()
        try_model_answers(assignment, self._sandbox)
        yield from in_processes(
            lambda submission: mark_submission(assignment, submission, self._sandbox),
            submissions,
            jobs=self._jobs,
            size=size_of,
        )

    def _start(self) -> None:
        sandbox = Sandbox(hidden=self._hidden, megabytes=self.megabytes)
        self._sandbox = self._open.enter_context(sandbox)
