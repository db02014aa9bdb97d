"""``betahat report``"""

from pathlib import Path
from typing import Annotated

import typer

from betahat.cli.failures import GRADING_MODULES, require_extra
from betahat.errors import BetahatError


def report(
    chapter: Annotated[str, typer.Argument(metavar="CHAPTER", help="Such as 01_slr.")],
    course: Annotated[Path, typer.Option(metavar="DIR", help="The class folder.")] = Path(),
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="In place of DIR/reports/CHAPTER.html.")
    ] = None,
) -> None:
    """Make one page for the next lecture: the marks, the hardest exercises and the mistakes."""
    require_extra("grading", *GRADING_MODULES)
    from betahat.grading.class_folder import open_class_folder
    from betahat.grading.pages.report import report_page

    folder = open_class_folder(course)
    chapter = folder.chapter(chapter)
    path = (out or folder.root / "reports" / f"{chapter}.html").expanduser().resolve()
    if path.is_dir():
        path /= f"{chapter}.html"
    if path.is_file() and path.suffix.lower() not in (".html", ".htm"):
        raise BetahatError(f"{path} is not a page, so it was kept. Give --out a name in .html.")
    page = report_page(folder, chapter, path.parent)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(page, encoding="utf-8")
    typer.echo(path)
