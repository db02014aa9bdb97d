"""The record of a student's last grading. It lies beside their notebooks in ``autograded/``."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from betahat.errors import BetahatError
from betahat.grading.results import Answer, Mark, MarkedNotebook, Status

RECORD = ".betahat.json"
_FORMAT = 1


@dataclass(frozen=True)
class Record:
    """``fingerprint`` stands for all that the marks depend on: the work, masters and settings."""

    fingerprint: str
    notebooks: list[MarkedNotebook]
    problems: list[str]

    def as_text(self) -> str:
        return json.dumps({"format": _FORMAT, **asdict(self)})


def read_record(autograded: Path) -> Record | None:
    """The record in a student's folder. None if there is none, or it is damaged."""
    try:
        raw = json.loads((autograded / RECORD).read_bytes())
        if raw["format"] <= _FORMAT:
            return Record(raw["fingerprint"], [*map(_notebook, raw["notebooks"])], raw["problems"])
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return None
    raise BetahatError(f"A later betahat graded {autograded}. Upgrade this one.")


def _notebook(raw: dict[str, Any]) -> MarkedNotebook:
    return MarkedNotebook(**raw | {"marks": [*map(_mark, raw["marks"])]})


def _mark(raw: dict[str, Any]) -> Mark:
    answers = [Answer(**answer) for answer in raw["answers"]]
    return Mark(**raw | {"status": Status(raw["status"]), "answers": answers})
