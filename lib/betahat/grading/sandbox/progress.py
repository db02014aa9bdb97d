"""Where a running step is: which statements are done, and which calls have lasted how long.

The child reports when it is signalled (see ``inside.probe``). A loop in C never gets round to
that, but then its stack cannot change, and faulthandler can still print it.
"""

import re
import signal
import time
from pathlib import PurePosixPath

from betahat.errors import is_users
from betahat.grading.sandbox.child import Child

LEASH_SECONDS = 0.3

_KEPT = re.compile(r"^kept (\d{1,6})$", re.MULTILINE)
_REPORT = re.compile(r"^calls(.*)$", re.MULTILINE)
_CALL = re.compile(r"\t([^\t]{1,300})\t(\d{1,6}\.\d+)")
_DUMPED = re.compile(r'^  File "(.{1,500})", line \d+ in (\S{1,200})$', re.MULTILINE)


def function_key(filename: str, name: str) -> str | None:
    """How a student's function is known in every session. A cell is named after its text."""
    is_students = is_users(filename) and not filename.startswith("<instructor-")
    if not is_students or (name.startswith("<") and name != "<lambda>"):
        return None
    return f"{name} {PurePosixPath(filename).name}".encode("ascii", "backslashreplace").decode()


class Progress:
    """Follows one step of one child."""

    def __init__(self, child: Child, hung: set[str]) -> None:
        self._child = child
        self._hung = hung
        self._kept: set[int] = set()
        self._calls: list[tuple[str, float]] = []  # Innermost first, each with its seconds.
        self._stuck_in: list[str] = []
        self._silent_since: float | None = None

    def poll(self, limit: float) -> None:
        """Read the child's last report and ask for the next."""
        self._read()
        now = time.monotonic()
        self._silent_since = self._silent_since or now
        silence = now - self._silent_since
        if self._stuck_in:
            self._calls = [(key, silence) for key in self._stuck_in]
        # A dump of a stack that is changing can crash, so it is asked for only when it matters.
        elif silence >= (LEASH_SECONDS if self._hung else limit / 2):
            self._child.signal(signal.SIGWINCH)
        self._child.signal(signal.SIGURG)

    def hung_again(self) -> str | None:
        """The name of a function that hung before, and whose present call has had its leash."""
        late = (key for key, age in self._calls if key in self._hung and age >= LEASH_SECONDS)
        return next((key.partition(" ")[0] for key in late), None)

    def blame(self, limit: float) -> None:
        """Record as hung the innermost function that spent most of the limit in one call."""
        self._hung.update([key for key, age in self._calls if age >= limit / 2][:1])

    def kept_statements(self) -> frozenset[int]:
        """The cell's statements that finished, and cost little enough to run again."""
        self._read()
        return frozenset(self._kept)

    def _read(self) -> None:
        text = self._child.probed()
        self._kept.update(map(int, _KEPT.findall(text)))
        if reports := _REPORT.findall(text):
            self._calls = [(key, float(age)) for key, age in _CALL.findall(reports[-1])]
            self._stuck_in, self._silent_since = [], None
        elif dumped := _DUMPED.findall(text):
            self._stuck_in = [key for frame in dumped if (key := function_key(*frame))]
