"""The record of a student's last grading. It lies beside their notebooks in ``autograded/``."""

import json
from dataclasses import dataclass
from pathlib import Path

import msgspec

from betahat.errors import BetahatError
from betahat.grading.results import MarkedNotebook

RECORD = ".betahat.json"
_FORMAT = 1


@dataclass(frozen=True)
class Record:
    """``fingerprint`` stands for all that the marks depend on: the work, masters and settings."""

    fingerprint: str
    notebooks: list[MarkedNotebook]
    problems: list[str]

    def as_text(self) -> str:
        return json.dumps({"format": _FORMAT, **msgspec.to_builtins(self)})


def read_record(autograded: Path) -> Record | None:
    """The record in a student's folder. None if there is none, or it is damaged."""
    try:
        raw = json.loads((autograded / RECORD).read_bytes())
        if raw["format"] <= _FORMAT:
            return msgspec.convert(raw, Record)
    except (FileNotFoundError, ValueError, LookupError, TypeError, msgspec.ValidationError):
        return None
    raise BetahatError(f"A later betahat graded {autograded}. Upgrade this one.")
