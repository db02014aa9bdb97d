"""Running cells in a real kernel, so that one bad cell costs only itself."""

import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from queue import Empty
from subprocess import DEVNULL
from typing import Any

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.manager import KernelManager

from betahat.errors import BetahatError
from betahat.notebooks.this_python import ThisPython

SECONDS_PER_CELL = 30  # As nbgrader allows.
_SECONDS_TO_STOP = 3
_MOST_CHARACTERS = 5000
# IPython's own exit() ends the kernel a moment later, in the middle of an innocent cell.
_PREAMBLE = "from sys import exit, exit as quit"


@dataclass(frozen=True)
class Outcome:
    """What one cell did: the text it showed, its warnings, and the exception that ended it."""

    shown: str = ""
    stderr: str = ""
    error_name: str | None = None
    error_text: str = ""


def run_cells(
    sources: Sequence[str],
    *,
    folder: Path,
    environment: Mapping[str, str],
    seconds: float = SECONDS_PER_CELL,
) -> list[Outcome]:
    """Run cells in order in this environment's Python, each for at most ``seconds``."""
    outcomes: list[Outcome] = []
    finished: list[str] = []
    limit = seconds
    while len(outcomes) < len(sources):
        with _kernel(folder, environment) as kernel:
            # After a crash, a new kernel catches up without the cells that did not finish.
            for source in [_PREAMBLE, *finished]:
                kernel.run(source, seconds)
            for source in sources[len(outcomes) :]:
                if outcome := kernel.run(source, limit):
                    outcomes.append(outcome)
                    finished.append(source)
                    continue
                if not kernel.manager.is_alive():
                    outcomes.append(_unfinished("KernelDied", "it ended Python itself"))
                    break
                reason = f"stopped after {limit:g} seconds; look for a loop that never ends"
                outcomes.append(_unfinished("Timeout", reason))
                # Later cells often call the same endless function.
                limit = seconds / 3
                if not kernel.interrupt():
                    break
    return outcomes


def _unfinished(name: str, reason: str) -> Outcome:
    return Outcome(error_name=name, error_text=reason)


@dataclass(frozen=True)
class _Kernel:
    manager: KernelManager
    client: BlockingKernelClient

    def run(self, source: str, seconds: float) -> Outcome | None:
        """The cell's outcome, or None if time ran out or the kernel died."""
        request = self.client.execute(source, allow_stdin=False, stop_on_error=False)
        deadline = time.monotonic() + seconds
        outcome = Outcome()
        while time.monotonic() < deadline and self.manager.is_alive():
            try:
                message = self.client.get_iopub_msg(timeout=0.2)
            except Empty:
                continue
            if message["parent_header"].get("msg_id") == request:
                if message["content"].get("execution_state") == "idle":
                    return outcome
                outcome = _with_output(outcome, message["content"])
        return None

    def interrupt(self) -> bool:
        """Stop the running cell, and say whether the kernel answers again."""
        self.manager.interrupt_kernel()
        return self.run("pass", _SECONDS_TO_STOP) is not None


def _with_output(outcome: Outcome, content: dict[str, Any]) -> Outcome:
    if "ename" in content:
        text = content["evalue"][:_MOST_CHARACTERS]
        return replace(outcome, error_name=content["ename"], error_text=text)
    if content.get("name") == "stderr":
        return replace(outcome, stderr=(outcome.stderr + content["text"])[:_MOST_CHARACTERS])
    text = content.get("text") or content.get("data", {}).get("text/plain", "")
    return replace(outcome, shown=(outcome.shown + text)[:_MOST_CHARACTERS])


@contextmanager
def _kernel(folder: Path, environment: Mapping[str, str]) -> Iterator[_Kernel]:
    manager = KernelManager(kernel_spec_manager=ThisPython())
    manager.start_kernel(
        extra_arguments=["--HistoryManager.hist_file=:memory:"],
        cwd=str(folder),
        env={**os.environ, **environment},
        stdout=DEVNULL,
        stderr=DEVNULL,
    )
    client = manager.blocking_client()
    try:
        client.start_channels()
        try:
            client.wait_for_ready(timeout=120)
        except RuntimeError as error:
            raise BetahatError(
                f"Python did not start in {folder}. Rename any file there that has the name of "
                "one of Python's own modules, such as random.py."
            ) from error
        yield _Kernel(manager, client)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
