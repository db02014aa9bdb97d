"""``betahat collect``"""

from pathlib import Path
from typing import Annotated

import typer

from betahat.cli.failures import GRADING_MODULES, require_extra
from betahat.cli.outcomes import show_outcome


def collect(
    chapter: Annotated[str, typer.Argument(metavar="CHAPTER", help="Such as 01_slr.")],
    download: Annotated[
        Path,
        typer.Argument(metavar="ZIP", help="The LMS's download, or any zip or folder of work."),
    ],
    course: Annotated[Path, typer.Option(metavar="DIR", help="The class folder.")] = Path(),
    roster: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The LMS's gradebook or worksheet, or a class list."),
    ] = None,
    timezone: Annotated[
        str | None,
        typer.Option(metavar="ZONE", help="Of the download's times, such as America/New_York."),
    ] = None,
) -> None:
    """Put a download from Canvas, Moodle, Blackboard or Brightspace in submitted/."""
    require_extra("grading", *GRADING_MODULES)
    from betahat.grading.class_folder import open_class_folder
    from betahat.grading.lms.collecting import collect_download

    folder = open_class_folder(course)
    chapter = folder.chapter(chapter)
    download, roster = download.expanduser(), roster and roster.expanduser()
    outcome = collect_download(folder, chapter, download, roster=roster, timezone=timezone)
    outcome.summary.append(f"Next: `betahat grade {chapter}`.")
    show_outcome(outcome)
