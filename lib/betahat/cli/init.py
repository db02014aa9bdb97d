"""``betahat init``"""

from pathlib import Path
from typing import Annotated

import typer

from betahat.cli.chapter_option import Chapters, chosen
from betahat.cli.failures import require_extra
from betahat.notebooks.chapters import installed_course


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The class folder.")],
    chapters: Chapters = None,
    no_solutions: Annotated[
        bool, typer.Option("--no-solutions", help="Switch off bh.solution in the notebooks.")
    ] = False,
    personal_data: Annotated[
        bool,
        typer.Option("--personal-data", help="Give each student their own data to analyse."),
    ] = False,
) -> None:
    """Make a class folder for nbgrader, or add chapters to one."""
    require_extra("grading", "nbgrader")
    course = installed_course()
    names = chosen(course, chapters)
    from betahat.grading.new_class import add_chapter, make_class_folder

    made = make_class_folder(folder)
    options = {"--no-solutions": no_solutions, "--personal-data": personal_data}
    unapplied = "".join(f" ({option} is not applied to it)" for option, on in options.items() if on)
    for name in names:
        if add_chapter(made, course, name, solutions=not no_solutions, personal_data=personal_data):
            typer.echo(f"{name}: added")
        else:
            typer.echo(f"{name}: already there, and kept as it is{unapplied}")
    typer.echo(
        f"\nThe class folder is {made.root}. Give students the notebooks in release/.\n"
        "When they have handed in, download their work from your LMS. In the class folder, run:\n"
        f"  betahat collect {names[-1]} DOWNLOAD.zip\n  betahat grade {names[-1]}"
    )
