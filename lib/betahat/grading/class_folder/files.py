"""Writing results so that a kill leaves no half of one, and telling whether they are current."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path


def digest(*parts: object) -> str:
    """A short stand-in for plain data, bytes included."""
    text = json.dumps(parts, sort_keys=True, default=lambda data: hashlib.sha256(data).hexdigest())
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def contents(path: Path) -> bytes | None:
    """A file's bytes, or None if it is not there."""
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def put_files(folder: Path, files: Mapping[str, bytes | None]) -> None:
    """Give each file these contents, in order; None removes it. An equal file is not touched."""
    for name, data in files.items():
        path = folder / name
        present = contents(path)
        if present == data:
            continue
        if present is not None and os.name == "nt":
            path.chmod(0o644)  # nbgrader leaves its files read-only, and Windows then keeps them.
        if data is None:
            path.unlink()
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        # A fixed name, so that the run after a kill uses up what that one left.
        partial = path.with_name(".betahat.partial")
        partial.unlink(missing_ok=True)
        partial.write_bytes(data)
        partial.replace(path)
