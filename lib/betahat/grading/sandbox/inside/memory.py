"""The child's memory limit, with a reserve for reporting that it was reached."""

from collections.abc import Callable
from mmap import PAGESIZE
from os import O_RDONLY, close, read
from os import open as open_descriptor
from resource import RLIMIT_AS, setrlimit
from typing import TypeVar

T = TypeVar("T")

_RESERVE = 48 << 20


class Memory:
    """Counts from what the process holds when this is made."""

    def __init__(self, megabytes: int) -> None:
        self.megabytes = megabytes
        self._start = _address_space()
        most = self._start + (megabytes << 20) + _RESERVE
        self._for_cells, self._with_reserve = (most - _RESERVE, most), (most, most)
        setrlimit(RLIMIT_AS, self._with_reserve)

    def share_used(self) -> float:
        """How much of the limit is taken, from 0 to 1."""
        return (_address_space() - self._start) / (self.megabytes << 20)

    def limited(self, function: Callable[[], T]) -> T:
        """Call a function that may not touch the reserve."""
        setrlimit(RLIMIT_AS, self._for_cells)
        try:
            return function()
        finally:
            setrlimit(RLIMIT_AS, self._with_reserve)


def _address_space() -> int:
    descriptor = open_descriptor("/proc/self/statm", O_RDONLY)
    pages = read(descriptor, 100).split()[0]
    close(descriptor)
    return int(pages) * PAGESIZE
