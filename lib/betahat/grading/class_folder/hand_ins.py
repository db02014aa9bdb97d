"""Reading a student's folder in ``submitted/``, which may hold anything."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path

from nbgrader.utils import parse_utc

from betahat.grading.cells.recognising import is_notebook
from betahat.grading.class_folder import ClassFolder

MOST_MEGABYTES = 200
MOST_FILES = 2000
TIMESTAMP = "timestamp.txt"
# The exchange writes these, and `nbgrader release_feedback` needs both beside the feedback.
RECEIPTS = (TIMESTAMP, "submission_secret.txt")
CLUTTER = re.compile(
    r"(^|/)(__MACOSX|\.DS_Store|\.ipynb_checkpoints|\._[^/]*|__pycache__|\.git|Thumbs\.db"
    r"|desktop\.ini)(/|$)"
)


@dataclass
class HandIn:
    """What could be read. ``files`` is None when none of it may be graded.

    ``unread`` names the notebooks among the ``problems``. ``notes`` are on other unread files.
    """

    files: dict[str, bytes] | None = None
    receipts: dict[str, bytes] = field(default_factory=dict)
    timestamp: datetime | None = None
    problems: list[str] = field(default_factory=list)
    unread: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)


def read_hand_in(folder: ClassFolder, student: str, chapter: str) -> HandIn:
    """A student's files, without following a link out of their folder or opening a device."""
    top = folder.submitted(student, chapter)
    depth = folder.submitted("*", chapter).parts.index("*")
    if any(len(each.parts) > depth and each.is_symlink() for each in (top, *top.parents)):
        return HandIn(problems=["Their folder is a link. Put the files themselves in its place."])
    top = top.resolve()
    try:
        paths = list(islice(_walk(top, folder.layout.ignore), MOST_FILES + 1))
    except OSError as error:
        return HandIn(problems=[f"Cannot list {error.filename}: {error.strerror}."])
    if len(paths) > MOST_FILES:
        problem = f"They handed in over {MOST_FILES} files and folders. Remove those not needed."
        return HandIn(problems=[problem])
    files, unread = _read_files(top, paths)
    found = HandIn(files, {name: files.pop(name) for name in RECEIPTS if name in files})
    for name, reason in unread.items():
        if is_notebook(name):
            # An empty file is a damaged notebook. A missing one would get a mark of 0.
            files[name] = b""
            found.unread += (name,)
        told = found.problems if is_notebook(name) or name == TIMESTAMP else found.notes
        told.append(f"{name} was not read: {reason}.")
    if written := found.receipts.get(TIMESTAMP, b"").decode("utf-8-sig", "replace").strip():
        try:
            found.timestamp = read_timestamp(written)
        except (ValueError, OverflowError):
            del found.receipts[TIMESTAMP]
            found.problems.append(
                f"{TIMESTAMP} holds no time, so lateness is unknown. Write one like "
                "2030-01-31 17:00:00 UTC."
            )
    return found


def read_timestamp(text: str) -> datetime:
    """A time in UTC as nbgrader reads it, except that nbgrader takes " -0400" for 400 seconds.

    >>> print(read_timestamp("2030-01-31 17:00:00 -0400"))
    2030-01-31 21:00:00
    """
    return parse_utc(re.sub(r" (?=[+-]\d)", "", text))


def _walk(top: Path, ignored: list[str]) -> Iterator[Path]:
    folders = [top]
    while folders:
        with os.scandir(folders.pop()) as entries:
            for entry in entries:
                if CLUTTER.search(entry.name) or any(fnmatch(entry.name, each) for each in ignored):
                    continue
                yield Path(entry)
                if entry.is_dir(follow_symlinks=False):
                    folders.append(Path(entry))


def _read_files(top: Path, paths: list[Path]) -> tuple[dict[str, bytes], dict[str, str]]:
    """The contents of the files that fit the limit, and why each of the others was not read."""
    files, unread, sized = {}, {}, []
    for path in paths:
        name = path.relative_to(top).as_posix()
        real = Path(os.path.realpath(path)) if path.is_symlink() else path
        if not real.is_relative_to(top):
            unread[name] = "it is a link out of their folder"
        elif real.is_file():
            # So that bulky data cannot crowd out the work.
            sized.append((not is_notebook(name), real.stat().st_size, name, real))
        elif not real.is_dir():
            unread[name] = "it is not an ordinary file"
    room = MOST_MEGABYTES * 2**20
    for _, size, name, real in sorted(sized):
        if size > room:
            unread[name] = f"a submission may hold {MOST_MEGABYTES} MB"
            continue
        try:
            files[name] = real.read_bytes()
            room -= size
        except OSError as error:
            unread[name] = str(error.strerror)
    return dict(sorted(files.items())), dict(sorted(unread.items()))
