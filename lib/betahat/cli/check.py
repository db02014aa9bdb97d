"""``betahat check``"""

from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer

from betahat.cli.failures import show_error
from betahat.errors import BetahatError
from betahat.notebooks.chapters import installed_course

if TYPE_CHECKING:
    from betahat.grading.self_check.marks import MarkSheet

_COLOURS = {"passed": "green", "wrong": "red", "not attempted": "yellow"}


def check(
    notebooks: Annotated[
        list[Path], typer.Argument(metavar="NOTEBOOK...", help="Saved .ipynb files.")
    ],
) -> None:
    """Show your marks before you hand in.

    Runs each notebook from the top, without changing it. The exit status is 0 only when every
    autograded exercise passes.
    """
    from betahat.grading.self_check.marks import mark_notebook

    passed = 0
    for notebook in notebooks:
        typer.secho(str(notebook), bold=True)
        try:
            sheet = mark_notebook(installed_course(), notebook)
        except BetahatError as error:
            show_error(str(error))
        else:
            _show(sheet)
            passed += sheet.all_passed
    raise typer.Exit(0 if passed == len(notebooks) else 1)


def _show(sheet: "MarkSheet") -> None:
    width = max(map(len, [*(mark.exercise for mark in sheet.marks), *sheet.written]), default=0)
    for mark in sheet.marks:
        status = typer.style(mark.status, fg=_COLOURS[mark.status])
        typer.echo(f"  {mark.exercise:{width}}  {mark.earned:g}/{mark.points:g}  {status}")
        if mark.message:
            typer.echo(indent(mark.message.rstrip(), " " * 6))
    for name, points in sheet.written.items():
        typer.echo(f"  {name:{width}}  -/{points:g}  written: your instructor marks it")
    for note in sheet.notes:
        typer.echo(f"  Note: {note}")
    earned = sum(mark.earned for mark in sheet.marks)
    possible = sum(mark.points for mark in sheet.marks)
    typer.secho(f"  Autograded marks: {earned:g} of {possible:g}", bold=True)
