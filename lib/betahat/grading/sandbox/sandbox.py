"""The source of confined sessions, and the proof that they are confined."""

import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Self

from betahat.errors import BetahatError
from betahat.grading.sandbox.asked import asked_names
from betahat.grading.sandbox.messages import Setup
from betahat.grading.sandbox.session import Session
from betahat.grading.sandbox.warm_process import WarmProcess, cannot_confine


class Sandbox:
    """Starts a warm Python in the background, from which each session is forked.

    One sandbox serves many threads, and processes forked from its maker.

    Parameters
    ----------
    hidden
        Folders that no session may read, even if they lie among Python's own.
    megabytes
        A session's memory, on top of the libraries that are already loaded.
    """

    def __init__(self, *, hidden: Sequence[Path] = (), megabytes: int = 512) -> None:
        self._warm = WarmProcess(hidden, megabytes) if sys.platform == "linux" else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._warm:
            self._warm.close()

    def session(
        self,
        files: Mapping[str, bytes],
        environment: Mapping[str, str],
        *,
        seconds: float,
        hung: set[str],
        keep_outputs: bool,
        model_answers: Iterable[str] = (),
    ) -> Session:
        """A fresh Python in a scratch folder of its own.

        Parameters
        ----------
        files
            What the folder starts with, by relative path.
        environment
            Variables to set.
        seconds
            The limit for a cell, and for one call of an answer.
        hung
            The functions that did not finish, here or in another session of the same notebook.
            The session adds to it.
        keep_outputs
            Whether to draw figures and return what cells show.
        model_answers
            Their sources, of which only the names that they define enter the session. A test sees
            the student's version of those, even of a builtin or of a stub in a locked cell.
        """
        if not self._warm:
            raise cannot_confine("this system is not Linux.")
        for path in map(PurePosixPath, files):
            if path.is_absolute() or ".." in path.parts:
                raise BetahatError(f"The file {str(path)!r} is outside the notebook's folder.")
        asked = frozenset[str]().union(*map(asked_names, model_answers))
        setup = Setup(dict(files), dict(environment), seconds, asked)
        return Session(self._warm, setup, hung, keep_outputs)

    def self_test(self) -> None:
        """Try what must fail and what must work, and raise BetahatError on any surprise."""
        with (
            tempfile.NamedTemporaryFile() as outside,
            self.session({}, {}, seconds=60, hung=set(), keep_outputs=False) as session,
        ):
            forbidden = {
                "read a file outside its folder": f"open({outside.name!r}).close()",
                "write a file outside its folder": f"open({outside.name!r}, 'w').close()",
                "open a socket": "import socket; socket.socket().close()",
            }
            for action, source in forbidden.items():
                if session.run(source).error_name != "PermissionError":
                    raise cannot_confine(f"a trial was not refused when it tried to {action}.")
            allowed = session.run("import colorsys, matplotlib.sankey; open('a', 'w').close()")
            if allowed.error_name:
                raise cannot_confine(f"a trial could not use Python ({allowed.error_text}).")
