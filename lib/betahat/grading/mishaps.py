"""The ways in which a cell can end badly, in plainer words than Python's."""

from typing import Protocol

# By the error's name: the mistake's name, and what to say in place of the error's own text.
_MISHAPS = {
    "Timeout": ("does not finish", None),
    "KernelDied": ("crashes Python", None),
    "MemoryError": ("runs out of memory", "It needs more memory than grading allows."),
    "SystemExit": ("calls exit", "It calls exit(). Take that out."),
    "StdinNotImplementedError": (
        "calls input",
        "It calls input(), and nobody is there to answer in grading.",
    ),
}


class FailedCell(Protocol):
    @property
    def error_name(self) -> str | None: ...
    @property
    def error_text(self) -> str: ...


def mistake_in(run: FailedCell) -> str | None:
    return _MISHAPS.get(str(run.error_name), (None, None))[0]


def explained(run: FailedCell) -> str:
    """A cell's error in a sentence."""
    plainer = _MISHAPS.get(str(run.error_name), (None, None))[1]
    return plainer or ": ".join(filter(None, [run.error_name, run.error_text]))
