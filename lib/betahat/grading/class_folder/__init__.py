"""An instructor's class folder, in stock nbgrader's layout. The modules here read and write it."""

import glob
import hmac
import os
import re
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import DatabaseError
from traitlets.config.loader import PyFileConfigLoader

from betahat.errors import BetahatError, unknown_name
from betahat.notebooks.environment import prefer_own_commands

SETTINGS = "nbgrader_config.py"


@dataclass(frozen=True)
class ClassFolder:
    """Where everything is, as the folder's ``nbgrader_config.py`` says."""

    layout: CourseDirectory

    @property
    def root(self) -> Path:
        return Path(self.layout.root)

    @property
    def own_folder(self) -> Path:
        """For what betahat keeps and nbgrader has no place for."""
        return self.root / ".betahat"

    def source(self, chapter: str) -> Path:
        return self._path(self.layout.source_directory, ".", chapter)

    def release(self, chapter: str) -> Path:
        return self._path(self.layout.release_directory, ".", chapter)

    def submitted(self, student: str, chapter: str) -> Path:
        return self._path(self.layout.submitted_directory, student, chapter)

    def autograded(self, student: str, chapter: str) -> Path:
        return self._path(self.layout.autograded_directory, student, chapter)

    def feedback(self, student: str, chapter: str) -> Path:
        return self._path(self.layout.feedback_directory, student, chapter)

    def students(self, chapter: str) -> list[str]:
        """The ids of those who have handed in a chapter."""
        pattern = self.submitted("*", chapter).parts
        place = pattern.index("*")
        found = Path(*pattern[:place]).glob("/".join(["[!.]*", *pattern[place + 1 :]]))
        students = sorted(path.parts[place] for path in found if path.is_dir())
        # Python keeps the bytes that it cannot decode as these, which no gradebook can store.
        if unread := [each for each in students if re.search("[\udc80-\udcff]", each)]:
            raise BetahatError(
                f"The name of {Path(*pattern[:place], unread[0])} is not in this system's "
                f"encoding, {sys.getfilesystemencoding()}. Rename it, or use a UTF-8 locale."
            )
        return students

    def chapters(self) -> list[str]:
        return sorted(folder.name for folder in self.source(".").glob("[!.]*/"))

    def chapter(self, name: str) -> str:
        """The name of a chapter in ``source/``, also from a path as a shell completes it."""
        if Path(name).name not in (known := self.chapters()):
            raise unknown_name(f"chapter in {self.source('.')}", name, known)
        return Path(name).name

    @contextmanager
    def gradebook(self) -> Iterator[Gradebook]:
        try:
            with Gradebook(self.layout.db_url, self.layout.course_id or "default_course") as book:
                yield book
        except DatabaseError as error:
            raise BetahatError(
                f"The gradebook cannot be used: {error.orig}. If it is locked, close what has it "
                "open. If an older nbgrader made it, run `nbgrader db upgrade`. Then try again."
            ) from error

    def derived_secret(self, purpose: str) -> str:
        """Hexadecimal digits that only this class has, and that do not give its secret away."""
        path = self.own_folder / "secret"
        if not path.exists():
            self.own_folder.mkdir(exist_ok=True)
            partial = path.with_suffix(f".{os.getpid()}")
            partial.touch(mode=0o600)
            partial.write_text(secrets.token_hex(32), encoding="utf-8")
            partial.rename(path)
        return hmac.digest(path.read_bytes().strip(), purpose.encode(), "sha256").hex()

    def _path(self, step: str, student: str, chapter: str) -> Path:
        return Path(self.layout.format_path(step, student, chapter))


def open_class_folder(folder: Path) -> ClassFolder:
    """The class folder at a path."""
    folder = folder.expanduser().resolve()
    if glob.escape(str(folder)) != str(folder):
        raise BetahatError(f"nbgrader cannot work in {folder}. Choose a path without [, * or ?.")
    settings = folder / SETTINGS
    if not settings.exists() and not (folder / "source").is_dir():
        raise BetahatError(
            f"{folder} is not a class folder: it has no {SETTINGS}. Name yours with --course, or "
            "make one with `betahat init`."
        )
    prefer_own_commands()  # nbgrader runs alembic to make a gradebook.
    layout = CourseDirectory(root=str(folder))
    if settings.exists():
        try:
            config = PyFileConfigLoader(str(settings)).load_config()
        except Exception as error:  # The file is the instructor's own Python.
            raise BetahatError(f"{settings} does not run: {error}. Correct it first.") from error
        layout = CourseDirectory(config=config, root=str(folder))
    return ClassFolder(layout)
