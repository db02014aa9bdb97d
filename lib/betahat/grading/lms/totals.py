"""Each student's total for a chapter, as ``nbgrader export`` has it, but read in bulk."""

from dataclasses import dataclass, replace
from datetime import datetime

from betahat.grading.class_folder import ClassFolder
from betahat.grading.class_folder.gradebook import ChapterBook, Entry
from betahat.grading.class_folder.history import read_history
from betahat.grading.class_folder.records import read_record
from betahat.grading.lms.attempts import Attempts
from betahat.grading.lms.people import Person
from betahat.grading.lms.students import known_students

_NOT_GRADED = "not graded yet"


@dataclass(frozen=True)
class Total:
    """``score`` is None for a student with no mark. If they handed in, ``obstacle`` says why."""

    person: Person
    score: float | None = None
    penalty: float | None = None
    time: datetime | None = None
    waiting: int = 0
    obstacle: str | None = None

    @property
    def handed_in(self) -> bool:
        return self.score is not None or self.obstacle is not None


def read_totals(folder: ClassFolder, chapter: str) -> tuple[dict[str, Total], float]:
    """Every known student's total, and the chapter's maximum."""
    totals, handed_in = {}, set(folder.students(chapter))
    with folder.gradebook() as gradebook:
        book = ChapterBook(gradebook, chapter)
        people = known_students(folder, chapter, gradebook)
        for student, entry in book.each_entry(sorted(people)):
            total = Total(people[student])
            if entry or student in handed_in:
                total = replace(total, obstacle=_obstacle(folder, chapter, student, entry))
            totals[student] = _added_up(total, entry) if entry and not total.obstacle else total
        return totals, gradebook.find_assignment(chapter).max_score


def _obstacle(folder: ClassFolder, chapter: str, student: str, entry: Entry | None) -> str | None:
    record = read_record(folder.autograded(student, chapter))
    if record and Attempts(folder, student, chapter).changed_since(record.fingerprint):
        return "newer work is not graded yet"
    if record and record.problems:
        return "needs attention: " + " ".join(record.problems)
    if entry is None:
        return _NOT_GRADED
    history = read_history(folder, student, chapter)
    if any(history.stale_scores(name, sheet) for name, sheet in entry.sheets.items()):
        return "an answer changed under your mark, and is to be marked again"
    grades = [grade for sheet in entry.sheets.values() for grade in sheet.grades.values()]
    # nbgrader makes the rows before it runs the notebooks, and leaves them if it fails.
    is_blank = all(grade.score is None for grade in grades)
    return _NOT_GRADED if is_blank and not folder.autograded(student, chapter).exists() else None


def _added_up(total: Total, entry: Entry) -> Total:
    grades = [grade for sheet in entry.sheets.values() for grade in sheet.grades.values()]
    return replace(
        total,
        score=max(0, sum(grade.score or 0 for grade in grades) - entry.penalty),
        penalty=entry.penalty,
        time=entry.timestamp,
        waiting=sum(grade.needs_manual_grade for grade in grades),
    )
