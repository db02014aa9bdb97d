"""The limits that hold for all of a session's processes together, even under root.

The system call filter holds each fork and each signal until it is decided here. Memory and disk
are measured many times a second.
"""

import ctypes
import errno
import os
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path

import psutil

from betahat.grading.sandbox.messages import Lost

if sys.platform != "win32":
    from fcntl import ioctl

MOST_TASKS = 32  # Processes and threads.
DISK_MEGABYTES = 256
MOST_FILES = 2000
SIGNAL_CALLS = ("kill", "tkill", "tgkill")

# From linux/seccomp.h.
_RECEIVE, _NOTICE = 0xC0502100, struct.Struct("QIIiIQ6Q")
_SEND, _RESPONSE = 0xC0182101, struct.Struct("QqiI")
_CONTINUE = 1


class Supervisor:
    """Watches the process group that one child leads."""

    def __init__(
        self, leader: int, scratch: Path, megabytes: int, given_bytes: int, given_files: int
    ) -> None:
        self._leader = leader
        self._scratch = scratch
        self._megabytes = megabytes
        self._most_bytes = (DISK_MEGABYTES << 20) + given_bytes
        self._most_files = MOST_FILES + 2 * given_files
        self._loaded = psutil.Process(leader).memory_info().rss
        self._has_forked = False

    def decide(self, listener: int) -> None:
        """Let a waiting fork or signal go ahead, or make it fail."""
        notice = bytearray(_NOTICE.size)
        # The caller can be interrupted at any moment, which withdraws its notice.
        with suppress(FileNotFoundError, InterruptedError):
            ioctl(listener, _RECEIVE, notice)
            key, _, _, call, _, _, target, *_ = _NOTICE.unpack(notice)
            if call in _signal_call_numbers():
                error = self._error_for_signal(ctypes.c_int(target).value)
            else:
                error = self._error_for_fork()
            ioctl(listener, _SEND, _RESPONSE.pack(key, 0, -error, 0 if error else _CONTINUE))

    def check(self) -> None:
        """Raise Lost if the session holds more memory or disk than it may."""
        members = self._members()
        # A single process is held by its own limit.
        if len(members) > 1 and sum(map(_memory, members)) > self._loaded + (self._megabytes << 20):
            raise Lost("MemoryError", f"its processes used more than {self._megabytes} MB")
        if self._overfull(members):
            limit = f"{DISK_MEGABYTES} MB or {MOST_FILES:,} files"
            raise Lost("OSError", f"it wrote more than {limit}")

    def has_other_processes(self) -> bool:
        return len(self._members()) > 1

    def is_alone(self) -> bool:
        """Whether the child has no other process or thread."""
        return self._tasks() <= 1

    def _error_for_signal(self, target: int) -> int:
        inside = target in (0, -self._leader) or (target > 0 and _group(target) == self._leader)
        return 0 if inside else errno.EPERM

    def _error_for_fork(self) -> int:
        self._has_forked = True
        return 0 if self._tasks() < MOST_TASKS else errno.EAGAIN

    def _tasks(self) -> int:
        return sum(len(_entries(f"/proc/{pid}/task")) for pid in self._members())

    def _members(self) -> list[int]:
        if not self._has_forked:
            return [self._leader]
        return [pid for pid in psutil.pids() if _group(pid) == self._leader]

    def _overfull(self, members: list[int]) -> bool:
        size = 0
        try:
            for count, file in enumerate(chain(_files(self._scratch), _deleted_files(members))):
                size += 512 * file.st_blocks
                if size > self._most_bytes or count > self._most_files:
                    return True
        except OSError:  # A folder too deep or too private to measure.
            return True
        return False


@cache
def _signal_call_numbers() -> set[int]:
    import pyseccomp  # Only Linux has it.

    return {pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name) for name in SIGNAL_CALLS}


def _group(pid: int) -> int | None:
    try:
        return os.getpgid(pid)
    except OSError:
        return None


def _entries(folder: str) -> list[str]:
    try:
        return [f"{folder}/{name}" for name in os.listdir(folder)]  # noqa: PTH208
    except OSError:
        return []


def _memory(pid: int) -> int:
    with suppress(psutil.NoSuchProcess):
        try:
            return psutil.Process(pid).memory_full_info().pss
        except psutil.AccessDenied:
            return psutil.Process(pid).memory_info().rss
    return 0


def _files(top: Path) -> Iterator[os.stat_result]:
    folders = [str(top)]
    while folders:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    yield entry.stat(follow_symlinks=False)
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)


def _deleted_files(members: list[int]) -> Iterator[os.stat_result]:
    """Files that take up space for as long as they are open."""
    found = {}
    for link in chain.from_iterable(_entries(f"/proc/{pid}/fd") for pid in members):
        with suppress(OSError):
            if not (file := Path(link).stat()).st_nlink:
                found[file.st_ino] = file
    yield from found.values()
