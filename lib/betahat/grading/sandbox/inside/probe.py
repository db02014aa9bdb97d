"""The child's reports of where it is, which ``sandbox.progress`` reads."""

import faulthandler
import os
import signal
from contextlib import suppress
from inspect import CO_GENERATOR
from time import monotonic
from types import FrameType

from betahat.grading.sandbox.progress import function_key

_MOST_CALLS = 30


class Probe:
    """Writes to a pipe without ever waiting for it."""

    def __init__(self, pipe: int) -> None:
        self._pipe = pipe
        self._first_seen: dict[FrameType, float] = {}
        os.set_blocking(pipe, False)
        faulthandler.register(signal.SIGWINCH, pipe, all_threads=False)

    def reset(self) -> None:
        """Let go of the last step's frames, and listen again if a cell took the signal."""
        self._first_seen = {}
        signal.signal(signal.SIGURG, self._report_calls)
        signal.siginterrupt(signal.SIGURG, False)

    def keep(self, statement: int) -> None:
        """Say that a statement is worth replaying if its cell is lost."""
        self._write(f"kept {statement}")

    def _report_calls(self, _signal: int, frame: FrameType | None) -> None:
        now, keys = monotonic(), {}
        while frame:
            code = frame.f_code
            # A slow first import is no sign of a hang, nor is a generator that is resumed often.
            if code.co_name == "_find_and_load":
                self._first_seen = {}
            key = function_key(code.co_filename, code.co_name)
            if key and not code.co_flags & CO_GENERATOR:
                keys[frame] = key
            frame = frame.f_back
        frames = list(keys)[-_MOST_CALLS:]
        self._first_seen = {each: self._first_seen.get(each, now) for each in frames}
        calls = (f"\t{keys[each]}\t{now - since:.3f}" for each, since in self._first_seen.items())
        self._write("calls" + "".join(calls))

    def _write(self, line: str) -> None:
        with suppress(OSError):
            os.write(self._pipe, f"{line}\n".encode())
