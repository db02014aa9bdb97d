"""Showing what a command did."""

import typer

from betahat.cli.failures import printable
from betahat.grading.outcome import Outcome


def show_outcome(outcome: Outcome) -> None:
    """Print it, and exit with status 1 if something needs attention."""
    typer.echo("\n".join(map(printable, outcome.summary)))
    for colour, lists in (("yellow", outcome.notes), ("red", outcome.problems)):
        for heading, lines in lists.items():
            typer.secho(f"\n{heading}", fg=colour)
            typer.echo("\n".join(f"  {printable(line)}" for line in lines))
    if outcome.problems:
        raise typer.Exit(1)
