"""The small versioned files in which collecting remembers things."""

import json
from pathlib import Path
from typing import Any

from betahat.errors import BetahatError
from betahat.grading.batch.files import contents, put_files

_FORMAT = 1


def read_state(path: Path) -> dict[str, Any]:
    """What was saved at a path. It is empty if nothing was."""
    if (data := contents(path)) is None:
        return {}
    try:
        state = json.loads(data)
        if state.pop("format") <= _FORMAT:
            return state
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise BetahatError(
            f"{path} is damaged. Restore it from a backup, or remove it and collect again."
        ) from error
    raise BetahatError(f"A later betahat wrote {path}. Upgrade this one.")


def save_state(path: Path, state: dict[str, Any]) -> None:
    text = json.dumps({"format": _FORMAT, **state}, indent=1, sort_keys=True)
    put_files(path.parent, {path.name: text.encode()})
