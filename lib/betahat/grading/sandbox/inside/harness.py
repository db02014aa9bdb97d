"""The child's loop: take a request, run it, and reply."""

import ast
import gc
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from os import write
from pickle import load
from sys import setprofile, settrace
from time import monotonic
from typing import Any

import numpy as np
from msgspec.json import encode

from betahat.checking import running, watching
from betahat.grading.sandbox.inside.cells import Cells, cell_name
from betahat.grading.sandbox.inside.instructor import Instructor
from betahat.grading.sandbox.inside.memory import Memory
from betahat.grading.sandbox.inside.originals import Originals
from betahat.grading.sandbox.inside.probe import Probe
from betahat.grading.sandbox.inside.shell import start_shell
from betahat.grading.sandbox.inside.tracebacks import describe
from betahat.grading.sandbox.messages import Answered, Finished, Request, Setup, encodable
from betahat.grading.sandbox.outcomes import pack

_RELIED_ON = "builtins sys time signal threading fnmatch dis traceback warnings contextlib codeop"
# A statement of a lost cell is replayed only if it cost less than these shares of the limits.
_CHEAP_TIME, _CHEAP_MEMORY = 0.25, 0.125
# The shares of memory past which a new Python is started: after any step, and after a lost one.
_FULL, _CROWDED = 0.9, 0.4


class Harness:
    """Made in the warm process, and put to work in each child."""

    def __init__(self, megabytes: int) -> None:
        self._megabytes = megabytes
        self._shell = start_shell()
        self._cells = Cells(self._shell)
        vars(sys)["settrace"] = watching.settrace_unless_watched
        self._relied_on = Originals(_RELIED_ON.split())
        self._instructor = Instructor(self._shell)
        self._interruptible = False

    def serve(self, setup: Setup, channel: int, probe: int) -> None:
        """Answer requests until the session ends."""
        self._setup, self._channel, self._probe = setup, channel, Probe(probe)
        self._instructor.asked = setup.asked
        os.environ.update(setup.environment)
        np.random.seed()  # noqa: NPY002 (Python's own generator is reseeded by the fork.)
        # A process that a cell forks must not answer in its place.
        os.register_at_fork(after_in_child=self._disconnect)
        self._memory = Memory(self._megabytes)
        gc.enable()
        with open(channel, "rb", closefd=False) as requests:
            while True:
                token, *fields = load(requests)
                self._send(self._step(token, Request(*fields)))

    def _step(self, token: str, request: Request) -> Finished:
        shell, reply = self._shell, Finished(token)
        shell.start_cell(request.keep_outputs)
        self._instructor.patches = set()
        self._instructor.student_has_run |= request.kind != "instructor"
        self._probe.reset()
        signal.signal(signal.SIGINT, self._interrupt)
        before, stopped = self._memory.share_used(), False
        is_cell = request.kind in ("student", "instructor")
        action = self._run_cell if is_cell else self._answer
        try:
            self._guarded(partial(action, reply, request))
        except BaseException as error:
            reply.failure = describe(error)
            stopped = isinstance(error, KeyboardInterrupt | MemoryError)
        if is_cell:
            with suppress(BaseException):
                self._guarded(partial(shell.events.trigger, "post_execute"))
        self._probe.reset()
        used = self._memory.share_used()
        reply.crowded = used > _FULL or (stopped and used > max(_CROWDED, before + _CHEAP_MEMORY))
        if is_cell:
            full = MemoryError(f"it took nearly all of {self._megabytes} MB")
            shown = shell.failure or (describe(full) if reply.crowded else None)
            reply.failure = reply.failure or shown or (shell.complaint if request.is_test else None)
        reply.outputs = shell.outputs.kept()
        return reply

    def _guarded(self, action: Callable[[], object]) -> None:
        """Run what may hold a student's code, and undo what it did to the harness's tools."""
        try:
            self._interruptible = True
            self._memory.limited(action)
        finally:
            self._interruptible = False
            settrace(None)
            setprofile(None)
            self._relied_on.accept(self._instructor.patches)
            self._relied_on.restore()

    def _run_cell(self, reply: Finished, request: Request) -> None:
        name = cell_name(request.kind, request.source)
        execute = partial(self._execute, name, request.only)
        value = None
        if request.kind == "instructor":
            self._instructor.undo_tampering()
            cell = self._cells.parse(request.source, name, as_written=True)
            value = self._instructor.run(cell, execute)
        else:
            cell = self._cells.parse(request.source, name, as_written=False)
            for index, statement in enumerate(cell.body):
                value = execute(index, statement)
        if (text := self._cells.show(value, request.source)) is not None:
            reply.result = encodable(text)

    def _execute(
        self, name: str, only: frozenset[int] | None, index: int, statement: ast.stmt
    ) -> Any:
        if only is not None and index not in only:
            return None
        started, before, value = monotonic(), self._memory.share_used(), None
        # A statement that is saved from a lost cell may need one that is not.
        with suppress(*([] if only is None else [Exception])):
            value = self._cells.execute(statement, name)
        if (
            monotonic() - started < _CHEAP_TIME * self._setup.seconds
            and self._memory.share_used() - before < _CHEAP_MEMORY
        ):
            self._probe.keep(index)
        return value

    def _answer(self, reply: Finished, request: Request) -> None:
        answer = eval(request.source, self._cells.namespace)
        if request.kind == "read":
            self._send(pack(running.record(answer), reply.token))
            return
        seconds = min(self._setup.seconds, watching.SECONDS_PER_CALL)
        for outcome in running.each_outcome(
            answer, request.cases, request.refuses, request.allows, seconds
        ):
            self._send(pack(outcome, reply.token))

    def _send(self, reply: Answered | Finished) -> None:
        unsent = memoryview(encode(reply) + b"\n")
        while unsent:
            unsent = unsent[write(self._channel, unsent) :]

    def _interrupt(self, *_: object) -> None:
        if self._interruptible:
            raise KeyboardInterrupt

    def _disconnect(self) -> None:
        if self._channel >= 0:
            os.close(self._channel)
            self._channel = -1
            sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
