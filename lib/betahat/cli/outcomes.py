"""Showing what ``collect`` and ``export`` did."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from betahat.errors import BetahatError

if TYPE_CHECKING:
    from betahat.grading.lms.outcome import Outcome


def show_outcome(outcome: "Outcome") -> None:
    """Print it, and exit with status 1 if something needs attention."""
    typer.echo("\n".join(map(_printable, outcome.summary)))
    for colour, lists in (("yellow", outcome.notes), ("red", outcome.problems)):
        for heading, lines in lists.items():
            typer.secho(f"\n{heading}", fg=colour)
            typer.echo("\n".join(f"  {_printable(line)}" for line in lines))
    if outcome.problems:
        raise typer.Exit(1)


@contextmanager
def printable_errors() -> Iterator[None]:
    """Errors quote the names in students' files, which may hold a terminal's escape codes."""
    try:
        yield
    except BetahatError as error:
        raise BetahatError(_printable(str(error))) from error


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text)
