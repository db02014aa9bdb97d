"""Entering marks as ``nbgrader autograde`` would, around what the instructor has entered."""

from collections.abc import Mapping, Sequence

from betahat.grading.class_folder.gradebook import NO_RESPONSE, Grade, Sheet
from betahat.grading.results import MarkedNotebook, Status
from betahat.notebooks.cells import Cell


def auto_scores(sheet: Sheet, notebook: MarkedNotebook | None) -> dict[str, float | None]:
    """What a sheet's automatic scores should be. A notebook that could not be graded has none."""
    if notebook is not None and notebook.file is None:
        return dict.fromkeys(sheet.grades, 0.0)
    earned = {mark.grade_id: mark.earned for mark in notebook.marks} if notebook else {}
    return {grade_id: earned.get(grade_id) for grade_id in sheet.grades}


def is_entered(sheet: Sheet, notebook: MarkedNotebook | None) -> bool:
    """Whether a sheet holds a notebook's marks."""
    scores = auto_scores(sheet, notebook)
    return all(grade.auto_score == scores[name] for name, grade in sheet.grades.items())


def has_manual_work(sheet: Sheet) -> bool:
    return any(map(_is_marked, sheet.grades.values())) or any(
        comment.manual_comment for comment in sheet.comments.values()
    )


def outdated_marks(sheet: Sheet, changed: Mapping[str, set[str]]) -> set[str]:
    """The graded cells where a changed answer lies under a manual mark or comment."""
    commented = {name for name, comment in sheet.comments.items() if comment.manual_comment}
    return {
        name
        for name, grade in sheet.grades.items()
        if (answers := changed.get(name)) and (_is_marked(grade) or commented & {name, *answers})
    }


def enter_marks(
    sheet: Sheet, notebook: MarkedNotebook | None, released: Sequence[Cell], outdated: set[str]
) -> None:
    """Set the automatic scores and comments, and flag what a person has to look at."""
    for name, score in auto_scores(sheet, notebook).items():
        grade = sheet.grades[name]
        # A flag on a cell that has a score was put there on purpose, and only a person lifts it.
        stays_flagged = grade.needs_manual_grade and grade.score is not None
        grade.auto_score = score
        grade.needs_manual_grade = stays_flagged or name in outdated or grade.score is None
    blank = _unanswered(notebook, released) if notebook and notebook.file is not None else set()
    for name, comment in sheet.comments.items():
        comment.auto_comment = NO_RESPONSE if name in blank else None


def _is_marked(grade: Grade) -> bool:
    return grade.manual_score is not None or bool(grade.extra_credit)


def _unanswered(notebook: MarkedNotebook, released: Sequence[Cell]) -> set[str | None]:
    stubs = {cell.grade_id: cell.source for cell in released if cell.is_answer}
    answers = [answer for mark in notebook.marks for answer in mark.answers]
    untouched = {each.grade_id for each in answers if each.source == stubs.get(each.grade_id)}
    written = {mark.grade_id for mark in notebook.marks if mark.status is Status.NOT_ATTEMPTED}
    return untouched | (written & stubs.keys())
