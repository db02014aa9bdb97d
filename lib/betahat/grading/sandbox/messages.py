"""What crosses the wall. Requests go in as pickles; replies come back as typed lines of JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct, field

READY = b"+"
MOST_REPLY_BYTES = 16_000_000
MOST_MESSAGE_CHARACTERS = 2000
MOST_TRACEBACK_LINES = 20

Message = Annotated[str, Meta(max_length=MOST_MESSAGE_CHARACTERS)]
Png = Annotated[str, Meta(pattern=r"\AiVBORw0KGgo[A-Za-z0-9+/]*={0,2}\Z")]
StreamName = Literal["stdout", "stderr"]


@dataclass(frozen=True)
class CellRun:
    """What one cell did.

    Attributes
    ----------
    outputs
        In nbformat's form, with plain text and PNG images only.
    error_name, error_text
        The exception that ended it, or ``Timeout`` or ``KernelDied``.
    result
        The cell's value as text, even when outputs are not kept.
    lost
        It hung, crashed or hit a limit, so it should not be run again.
    salvage
        Of a lost cell, the statements that are safe to run again. See ``Session.salvage``.
    """

    outputs: list[dict[str, Any]]
    error_name: str | None = None
    error_text: str = ""
    result: str | None = None
    lost: bool = False
    salvage: frozenset[int] = frozenset()


class Setup(NamedTuple):
    """The first request to a new child."""

    files: Mapping[str, bytes]
    environment: Mapping[str, str]
    seconds: float
    asked: frozenset[str]


class Request(NamedTuple):
    """One step. With ``only``, just those statements run: what is saved of a lost cell."""

    kind: Literal["student", "instructor", "call", "read"]
    source: str
    keep_outputs: bool = False
    only: frozenset[int] | None = None
    cases: Sequence[tuple[Any, ...]] = ()
    refuses: Sequence[str] = ()
    allows: Sequence[str] = ()
    is_test: bool = False


class Stream(Struct, tag="stream", tag_field="output_type"):
    name: StreamName
    text: str


class Bundle(Struct, omit_defaults=True):
    text: str = field(name="text/plain")
    png: Png | None = field(name="image/png", default=None)


class Display(Struct, tag="display_data", tag_field="output_type"):
    data: Bundle


class Result(Display, tag="execute_result"):
    pass


class Failure(Struct, tag="error", tag_field="output_type"):
    ename: Message
    evalue: Message
    traceback: Annotated[list[Message], Meta(max_length=MOST_TRACEBACK_LINES)] = []


Output = Stream | Display | Result


class Answered(Struct, tag=True):
    """One ``Outcome``, with each array as its shape and its bytes."""

    token: str
    state: Message
    value: list[tuple[list[Annotated[int, Meta(ge=0)]], bytes]]
    detail: Message
    printed: Message
    changed_arguments: tuple[int, ...]
    own_functions: Annotated[tuple[Message, ...], Meta(max_length=100)]
    outside_data: Annotated[tuple[Message, ...], Meta(max_length=100)]


class Finished(Struct, tag=True):
    """The end of a step. ``crowded`` says that it left too little memory for the next."""

    token: str
    outputs: list[Output] = []
    failure: Failure | None = None
    result: Message | None = None
    crowded: bool = False


class Lost(Exception):
    """The child is of no more use. The arguments are an error's name and text."""


def malformed() -> Lost:
    """The loss of a child that sent something other than the reply it owed."""
    return Lost("KernelDied", "it interfered with the connection to the grader")


def encodable(text: str, most: int = MOST_MESSAGE_CHARACTERS) -> str:
    """The start of a text, without the lone surrogates that JSON cannot hold."""
    return text[:most].encode(errors="replace").decode()
