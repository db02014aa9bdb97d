"""``betahat grade``"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from betahat.cli.failures import GRADING_MODULES, require_extra
from betahat.cli.outcomes import show_outcome
from betahat.cores import usable_cores
from betahat.errors import BetahatError
from betahat.grading.outcome import Outcome

if TYPE_CHECKING:
    from betahat.grading.batch.markers import Marker
    from betahat.grading.batch.summary import Progress, Summary

_MOST_NOTES = 50


def grade(
    chapter: Annotated[str, typer.Argument(metavar="CHAPTER", help="Such as 01_slr.")],
    course: Annotated[Path, typer.Option(metavar="DIR", help="The class folder.")] = Path(),
    scheduler: Annotated[
        str | None, typer.Option(metavar="URL", help="Grade on this Dask cluster.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Processes here. Default: one a core.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long a cell may run.")
    ] = 10,
    memory: Annotated[
        int, typer.Option(min=1, metavar="MB", help="The memory that a student's code may use.")
    ] = 512,
    student: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this student. Can be repeated.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged work too.")] = False,
) -> None:
    """Grade what is new or changed in submitted/, and write feedback.

    Manual marks and comments are kept. Run it again after marking in formgrader, to put them in
    the feedback. The exit status is 1 when something needs your attention.
    """
    require_extra("grading", *GRADING_MODULES)
    if not 0 < timeout <= 86_400:
        raise BetahatError(f"--timeout is {timeout:g}. Give seconds above 0, up to a day's worth.")

    jobs = jobs or usable_cores()
    with ExitStack() as stack:
        marker: Marker
        if scheduler is None:
            from betahat.grading.batch.markers import LocalMarker

            local = LocalMarker(course.expanduser(), jobs=jobs, megabytes=memory)
            marker = stack.enter_context(local)
        else:
            require_extra("cluster", "distributed")
            from betahat.grading.batch.cluster import ClusterMarker

            marker = ClusterMarker(scheduler, memory)
        from betahat.grading.batch.run import grade_chapter
        from betahat.grading.class_folder import open_class_folder

        folder = open_class_folder(course)
        chapter = folder.chapter(chapter)
        summary = grade_chapter(
            folder,
            chapter,
            marker,
            seconds=timeout,
            jobs=jobs,
            only=student or (),
            force=force,
            progress=stack.enter_context(_progress_bar()),
        )
    show_outcome(_outcome(chapter, summary, folder.feedback("STUDENT", chapter)))


@contextmanager
def _progress_bar() -> Iterator["Progress"]:
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    # No refreshing thread: a process that forks should have none.
    with progress.Progress(
        "{task.description}",
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        auto_refresh=False,
        transient=True,
        disable=not console.is_terminal,
    ) as bar:
        tasks: dict[str, progress.TaskID] = {}

        def show(step: str, done: int, total: int) -> None:
            if step not in tasks:
                tasks[step] = bar.add_task(step, total=total)
            bar.update(tasks[step], completed=done, refresh=True)

        yield show


def _outcome(chapter: str, summary: "Summary", feedback: Path) -> Outcome:
    lines = [
        f"{chapter}: {summary.students} handed in. {summary.graded} graded, "
        f"{summary.unchanged} unchanged.",
        f"Feedback is in {feedback} ({summary.new_feedback} new or updated).",
        "",
        "Next, in the class folder:",
    ]
    if waiting := summary.to_mark + sum(map(len, summary.to_mark_again.values())):
        lines += [
            f"  jupyter lab, then Nbgrader > Formgrader (answers for you to mark: {waiting})",
            f"  betahat grade {chapter} (to put your marks in the feedback)",
        ]
    lines += [f"  betahat report {chapter}", f"  betahat export {chapter} --out marks.csv"]
    late = {student: [text] for student, text in summary.late.items()}
    notes = {"Late. Any earlier attempts are in attempts/:": late, "Notes:": summary.notes}
    problems = {
        "These need you. Solve each, then grade again:": summary.problems,
        "The answer changed under your mark or comment. Mark these again:": summary.to_mark_again,
    }

    def listed(found: dict[str, list[str]], most: int | None = None) -> list[str]:
        texts = [f"{summary.label(who)}: {text}" for who in sorted(found) for text in found[who]]
        return [*texts[:most], f"and {len(texts) - most} more"] if most and texts[most:] else texts

    return Outcome(
        summary=lines,
        notes={heading: listed(found, _MOST_NOTES) for heading, found in notes.items() if found},
        problems={heading: listed(found) for heading, found in problems.items() if found},
    )
