"""The record of a student's last grading. It lies beside their notebooks in ``autograded/``."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from betahat.grading.class_folder.state import DamagedStateError, read_state, save_state
from betahat.grading.results import MarkedNotebook

RECORD = ".betahat.json"


@dataclass(frozen=True)
class Record:
    """``fingerprint`` stands for all that the marks depend on: the work, masters and settings."""

    fingerprint: str
    notebooks: list[MarkedNotebook]
    problems: list[str]


def read_record(autograded: Path) -> Record | None:
    """The record in a student's folder. None if there is none, or it is damaged."""
    with suppress(DamagedStateError):
        return read_state(autograded / RECORD, Record)
    return None


def save_record(autograded: Path, record: Record) -> None:
    save_state(autograded / RECORD, record)
