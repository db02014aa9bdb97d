"""``--chapters A,B``"""

from typing import Annotated

import typer

from betahat.errors import BetahatError
from betahat.notebooks.chapters import Course

Chapters = Annotated[
    str | None, typer.Option(metavar="A,B", help="Only these, such as 00_start,01_slr.")
]


def chosen(course: Course, chapters: str | None) -> list[str]:
    """The chapters that the option names, or all of them without it."""
    wanted = (chapters or "").replace(",", " ").split()
    if chapters is not None and not wanted:
        raise BetahatError("--chapters names no chapter. Name one, or leave it out to get all.")
    return course.chapters(wanted)
