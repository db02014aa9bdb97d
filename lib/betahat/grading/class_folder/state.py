"""The versioned JSON files in which betahat remembers things. Each holds one dataclass."""

import json
from pathlib import Path
from typing import TypeVar

import msgspec

from betahat.errors import BetahatError
from betahat.grading.class_folder.files import contents, put_files

State = TypeVar("State")

_FORMAT = 1


class DamagedStateError(BetahatError):
    """A file that does not hold what it should."""


def read_state(path: Path, kind: type[State]) -> State | None:
    """What was saved at a path, if anything was."""
    if (data := contents(path)) is None:
        return None
    try:
        saved = json.loads(data)
        if saved["format"] <= _FORMAT:
            return msgspec.convert(saved, kind)
    except (ValueError, LookupError, TypeError, msgspec.ValidationError) as error:
        raise DamagedStateError(
            f"{path} is damaged. Restore it from a backup, or remove it and collect again."
        ) from error
    raise BetahatError(f"A later betahat wrote {path}. Upgrade this one.")


def save_state(path: Path, state: object) -> None:
    text = json.dumps({"format": _FORMAT, **msgspec.to_builtins(state)}, indent=1, sort_keys=True)
    put_files(path.parent, {path.name: text.encode()})
