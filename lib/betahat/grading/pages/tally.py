"""Counting how a class did on a chapter. No student's id or own text comes out of here."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from betahat.grading.class_folder import ClassFolder
from betahat.grading.class_folder.gradebook import NO_RESPONSE, ChapterBook, Entry, Sheet
from betahat.grading.class_folder.records import Record, read_record
from betahat.grading.pages.outline import Outline
from betahat.grading.pages.verdicts import Result, result_of, split_message
from betahat.grading.results import Mark, Status

_FAULTED = (Status.WRONG, Status.PARTLY_RIGHT)


@dataclass
class CellTally:
    """How one graded cell went."""

    notebook: str
    grade_id: str
    points: float
    exercise: str
    results: Counter[Result] = field(default_factory=Counter)


@dataclass
class MistakeTally:
    """Who made one mistake in one exercise. Its name is None where it was not recognised."""

    cell: CellTally
    name: str | None
    students: int = 0
    nudges: Counter[str] = field(default_factory=Counter)


@dataclass
class Tally:
    """``totals`` has a mark for each student whose work was graded in full."""

    cells: dict[tuple[str, str], CellTally]
    mistakes: dict[tuple[str, str, str | None], MistakeTally] = field(default_factory=dict)
    totals: list[float] = field(default_factory=list)
    failed: int = 0
    ungraded: int = 0
    waiting: int = 0
    late: int = 0
    by_nbgrader: int = 0

    @cached_property
    def notebooks(self) -> set[str]:
        """Those with something to grade."""
        return {notebook for notebook, _ in self.cells}


def tally_class(folder: ClassFolder, chapter: str, outlines: dict[str, Outline]) -> Tally:
    """The counts, from the gradebook and the records. ``outlines`` are by notebook name."""
    with folder.gradebook() as gradebook:
        book = ChapterBook(gradebook, chapter)
        cells = {
            (notebook.name, cell.name): CellTally(
                notebook.name, cell.name, cell.max_score, cell.name
            )
            for notebook in gradebook.find_assignment(chapter).notebooks
            for cell in [*notebook.grade_cells, *notebook.task_cells]
        }
        tally = Tally(cells)
        handed_in = set(folder.students(chapter))
        for student, entry in book.each_entry(sorted(handed_in | set(book.roster()))):
            if entry or student in handed_in:
                _count_student(tally, entry, folder.autograded(student, chapter), outlines)
    return tally


def _count_student(
    tally: Tally, entry: Entry | None, autograded: Path, outlines: dict[str, Outline]
) -> None:
    record = read_record(autograded)
    sheets = entry.sheets if entry else {}
    if not _is_graded(tally, sheets, record, autograded):
        tally.failed += record is not None
        tally.ungraded += record is None
        return
    notebooks = record.notebooks if record else []
    marks = {(each.name, mark.grade_id): mark for each in notebooks for mark in each.marks}
    made = {}
    total, is_waiting = 0.0, False
    for name, sheet in sheets.items():
        # nbgrader writes no file for a notebook that was not handed in.
        is_missing = not record and autograded.is_dir() and not _has_file(autograded, name)
        for grade_id, grade in sheet.grades.items():
            cell, mark = tally.cells[name, grade_id], marks.get((name, grade_id))
            if mark:
                cell.exercise, status = mark.exercise, mark.status
            else:
                is_blank = is_missing or _has_no_response(sheet, grade_id, outlines.get(name))
                status = Status.NOT_ATTEMPTED if is_blank else Status.TO_MARK
            result = result_of(grade.score, cell.points, status)
            cell.results[result] += 1
            total += grade.score or 0
            is_waiting |= grade.needs_manual_grade or grade.score is None
            if mark and status in _FAULTED and result in (Result.WRONG, Result.PARTLY):
                # Once a student, however many tests of the exercise meet it.
                made[name, mark.exercise, mark.mistake] = cell, mark
    for key, (cell, mark) in made.items():
        _count_mistake(tally.mistakes.setdefault(key, MistakeTally(cell, mark.mistake)), mark)
    tally.totals.append(total)
    tally.waiting += is_waiting
    tally.late += any(sheet.late_submission_penalty for sheet in sheets.values())
    tally.by_nbgrader += record is None


def _is_graded(
    tally: Tally, sheets: dict[str, Sheet], record: Record | None, autograded: Path
) -> bool:
    """Whether every notebook has been through a grader, or else been marked by hand."""
    marked = {notebook.name for notebook in record.notebooks} if record else set()

    def has_marks(name: str) -> bool:
        scores = [grade.score for grade in sheets[name].grades.values()]
        if record is None:
            return _has_file(autograded, name) or any(s is not None for s in scores)
        return name in marked or None not in scores

    return bool(sheets) and all(name in sheets and has_marks(name) for name in tally.notebooks)


def _has_file(autograded: Path, notebook: str) -> bool:
    return (autograded / f"{notebook}.ipynb").exists()


def _has_no_response(sheet: Sheet, grade_id: str, outline: Outline | None) -> bool:
    """nbgrader records an untouched answer cell only in this comment."""
    question = outline.questions.get(grade_id) if outline else None
    comments = [sheet.comments.get(name) for name in question.answer_ids] if question else []
    return bool(comments) and all(each and each.auto_comment == NO_RESPONSE for each in comments)


def _count_mistake(mistake: MistakeTally, mark: Mark) -> None:
    mistake.students += 1
    # Only a check's verdict is sure to hold the real nudge. An error's text is the student's.
    if mark.message.startswith("✗ "):
        mistake.nudges[split_message(mark)[1]] += 1
