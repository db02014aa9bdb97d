"""One request carried to its end, against the clock."""

import signal
import time
from dataclasses import dataclass, field

from betahat.grading.sandbox.child import Child
from betahat.grading.sandbox.messages import (
    Answered,
    Failure,
    Finished,
    Lost,
    Output,
    Request,
    malformed,
)
from betahat.grading.sandbox.progress import Progress

_TICK = 0.05
_SECONDS_TO_STOP = 0.5
_LIMITS_FOR_ALL_CASES = 3


@dataclass
class Step:
    """What came of a request. ``usable`` says whether the child can take another."""

    outputs: list[Output] = field(default_factory=list)
    answers: list[Answered] = field(default_factory=list)
    failure: Failure | None = None
    result: str | None = None
    kept_statements: frozenset[int] = frozenset()
    timed_out: bool = False
    lost: bool = False
    usable: bool = True


def take_step(child: Child, request: Request, seconds: float, hung: set[str]) -> Step:
    """Send a request and wait for it, interrupting and then giving up when time runs out."""
    step, progress, is_replayable = Step(), Progress(child, hung), True
    try:
        child.begin(request)
        started = time.monotonic()
        finished = _wait(child, request, step, progress, seconds)
        if isinstance(finished, str):
            step.timed_out = step.lost = True
            finished = _interrupt(child, finished)
        child.signal_all(signal.SIGSTOP)
        if time.monotonic() - started > _TICK / 5:
            child.supervisor.check()
        step.outputs, step.failure = finished.outputs, finished.failure
        step.result, step.usable = finished.result, not finished.crowded
        # What a stopped cell has started would go on running beside the later ones.
        step.usable &= not step.timed_out or child.supervisor.is_alone()
        step.lost |= finished.crowded or bool(step.failure and step.failure.ename == "MemoryError")
    except Lost as loss:
        # Replaying the quick statement that started them would bring the same crowd back.
        is_replayable = not child.supervisor.has_other_processes()
        child.signal_all(signal.SIGKILL)
        step.failure, step.lost, step.usable = _failure(*loss.args), True, False
    step.outputs += child.raw_output.kept()
    if step.lost and is_replayable:
        step.kept_statements = progress.kept_statements()
    return step


def _wait(
    child: Child, request: Request, step: Step, progress: Progress, seconds: float
) -> Finished | str:
    """The last reply, or the reason for waiting no longer."""
    started = last_reply = time.monotonic()
    next_tick, total = started + _TICK, _LIMITS_FOR_ALL_CASES * seconds
    # Inside a call the watch comes first, because it can name the line.
    limit = seconds + 2 * _TICK if request.kind == "call" else seconds
    while True:
        reply, now = child.receive(next_tick), time.monotonic()
        if isinstance(reply, Finished):
            return reply
        if reply:
            if len(step.answers) >= max(1, len(request.cases)):
                raise malformed()
            if reply.state == "out of time":
                progress.blame(now - last_reply)
            step.answers.append(reply)
            last_reply = now
            continue
        child.supervisor.check()
        progress.poll(seconds / 2)
        next_tick = time.monotonic() + _TICK
        if name := progress.hung_again():
            return f"stopped early, because {name} did not finish when it was called before"
        if now - last_reply > limit:
            progress.blame(seconds)
            return f"stopped after {seconds:g} seconds; look for a loop that never ends"
        if now - started > total:
            return f"stopped after {total:g} seconds for all the inputs together"


def _interrupt(child: Child, reason: str) -> Finished:
    child.signal_all(signal.SIGINT)
    until = time.monotonic() + _SECONDS_TO_STOP
    try:
        while isinstance(reply := child.receive(until), Answered):
            pass
    except Lost:
        reply = None
    if not reply:
        raise Lost("Timeout", reason)
    where = reply.failure.traceback[:-1] if reply.failure else []
    reply.failure, reply.result = _failure("Timeout", reason, *where), None
    return reply


def _failure(name: str, text: str, *where: str) -> Failure:
    return Failure(name, text, [*where, f"{name}: {text}"])
