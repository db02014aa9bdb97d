"""``betahat export``"""

from pathlib import Path
from typing import Annotated

import typer

from betahat.cli.failures import GRADING_MODULES, require_extra
from betahat.cli.outcomes import show_outcome
from betahat.errors import BetahatError


def export(
    chapter: Annotated[str, typer.Argument(metavar="CHAPTER", help="Such as 01_slr.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")],
    course: Annotated[Path, typer.Option(metavar="DIR", help="The class folder.")] = Path(),
    into: Annotated[
        Path | None,
        typer.Option(metavar="LMS.csv", help="The LMS's own export, of which to fill a copy."),
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The column to fill, if not named after the chapter."),
    ] = None,
) -> None:
    """Write a chapter's marks as CSV, or fill them into the LMS's gradebook."""
    require_extra("grading", *GRADING_MODULES)
    if column and not into:
        raise BetahatError("--column names a column of the LMS's export. Give that with --into.")
    from betahat.grading.class_folder import open_class_folder
    from betahat.grading.lms.exporting import export_marks

    folder = open_class_folder(course)
    out, into = out.expanduser(), into and into.expanduser()
    show_outcome(export_marks(folder, folder.chapter(chapter), out, into=into, column=column))
