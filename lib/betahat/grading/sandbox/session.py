"""A notebook's Python, which outlives the cells that hang or crash it."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from betahat.grading.sandbox.child import Child
from betahat.grading.sandbox.messages import CellRun, Failure, Lost, Request, Setup, malformed
from betahat.grading.sandbox.outputs import Outputs, in_nbformat, room_in_a_cell, room_in_a_session
from betahat.grading.sandbox.step import Step, take_step
from betahat.grading.sandbox.warm_process import WarmProcess

# numpy and pandas load later, so that the warm process can start before them.
if TYPE_CHECKING:
    from betahat.checking.exercise import Case
    from betahat.checking.running import Outcome

_LIMITS_FOR_ALL_REPLAYS = 12


class Session:
    """Runs cells in order, as a kernel does. Make one with :meth:`Sandbox.session`.

    When Python is lost, the next step starts a new one and replays the earlier cells in it.
    """

    def __init__(self, warm: WarmProcess, setup: Setup, hung: set[str], keep_outputs: bool) -> None:
        self._warm = warm
        self._setup = setup
        self._hung = hung
        self._keep_outputs = keep_outputs
        self._room = room_in_a_session()
        self._history: list[Request] = []
        self._replay_seconds = _LIMITS_FOR_ALL_REPLAYS * setup.seconds
        self._child: Child | None = Child(warm, setup)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._drop_child()

    def run(self, source: str) -> CellRun:
        """Run a student's cell."""
        return self._run(Request("student", source))

    def run_locked(self, source: str) -> CellRun:
        """Run an instructor's locked cell. Later tests see its functions and modules as made."""
        return self._run(Request("instructor", source))

    def run_test(self, source: str) -> CellRun:
        """Run a test cell, guarded as a locked one is. It also fails by printing to stderr."""
        return self._run(Request("instructor", source, is_test=True))

    def salvage(self, source: str, lost: CellRun) -> None:
        """Run what is safe of a student's cell that another session lost: its definitions."""
        self._run(Request("student", source, only=lost.salvage))

    def call(
        self,
        expression: str,
        cases: Sequence[Case],
        *,
        refuses: Sequence[str],
        allows: Sequence[str],
    ) -> list[Outcome] | CellRun:
        """Call an answer on each case, as ``checking.running.run`` does.

        A call that is stopped has the outcome "out of time". The result is a CellRun when the
        expression raises an error or Python dies.
        """
        request = Request("call", expression, cases=cases, refuses=refuses, allows=allows)
        return self._outcomes(request, cases)

    def read(self, expression: str) -> Outcome | CellRun:
        """The value of an expression, as ``checking.running.record`` gives it, or the error."""
        outcomes = self._outcomes(Request("read", expression), [()])
        return outcomes if isinstance(outcomes, CellRun) else outcomes[0]

    def _run(self, request: Request) -> CellRun:
        step = self._step(request._replace(keep_outputs=self._keep_outputs))
        self._history.append(request._replace(only=step.kept_statements) if step.lost else request)
        return self._cell_run(step)

    def _outcomes(self, request: Request, cases: Sequence[Case]) -> list[Outcome] | CellRun:
        from betahat.checking.running import Outcome
        from betahat.grading.sandbox.outcomes import are_complete, unpack

        step = self._step(request)
        try:
            outcomes = list(map(unpack, step.answers, cases or [()]))
            complete = are_complete(outcomes, cases)
            if not step.failure and not complete:
                raise malformed()
        except Lost as loss:
            self._drop_child()
            return self._cell_run(Step(failure=Failure(*loss.args), lost=True))
        if not step.failure:
            return outcomes
        if step.timed_out and request.kind == "call":
            stopped = Outcome("out of time", detail=f"It was {step.failure.evalue}.")
            return outcomes if complete else [*outcomes, stopped]
        return self._cell_run(step)

    def _step(self, request: Request) -> Step:
        while not self._child:
            if self._replay_seconds <= 0:
                text = "Python was lost so often that the earlier cells were not run again"
                return Step(failure=Failure("KernelDied", text), lost=True)
            self._replay()
        step = take_step(self._child, request, self._setup.seconds, self._hung)
        if not step.usable:
            self._drop_child()
        return step

    def _replay(self) -> None:
        """Catch up in a new child. A cell that is lost this time is cut down for the next."""
        deadline = time.monotonic() + self._replay_seconds
        self._child = Child(self._warm, self._setup)
        for position, request in enumerate(self._history):
            if request.only == frozenset():
                continue
            step = take_step(self._child, request, self._setup.seconds, set())
            if step.lost:
                kept = sorted(step.kept_statements)
                # A statement can finish and still do harm, so a second loss halves what is left.
                kept = kept if request.only is None else kept[: len(request.only) // 2]
                self._history[position] = request._replace(only=frozenset(kept))
            if not step.usable or time.monotonic() > deadline:
                self._drop_child()
                break
        self._replay_seconds = deadline - time.monotonic()

    def _drop_child(self) -> None:
        if self._child:
            self._child.close()
            self._child = None

    def _cell_run(self, step: Step) -> CellRun:
        shown = []
        if self._keep_outputs:
            outputs = Outputs(room_in_a_cell(), self._room)
            for output in step.outputs:
                outputs.add(output)
            shown = [in_nbformat(each) for each in (*outputs.kept(), step.failure) if each]
        if step.failure:
            name, text = step.failure.ename, step.failure.evalue
            return CellRun(shown, name, text, lost=step.lost, salvage=step.kept_statements)
        return CellRun(shown, result=step.result)
