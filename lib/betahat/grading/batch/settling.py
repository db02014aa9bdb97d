"""What follows from the gradebook with no notebook run: penalties, feedback and the summary."""

from collections.abc import Iterator
from datetime import timedelta

from betahat.grading.batch.feedback import Standings, standings_of, write_feedback
from betahat.grading.batch.lateness import LatePolicy
from betahat.grading.batch.processes import Failure, in_processes
from betahat.grading.batch.store import Store
from betahat.grading.batch.summary import Progress, Summary
from betahat.grading.class_folder.gradebook import Entry, groups_of
from betahat.grading.class_folder.history import History
from betahat.grading.class_folder.records import Record, read_record
from betahat.grading.results import Mark, Status


def settle(
    store: Store,
    students: list[str],
    policy: LatePolicy,
    summary: Summary,
    *,
    jobs: int,
    progress: Progress,
) -> None:
    """Bring late penalties and feedback up to date, and fill in the summary."""
    standings: dict[str, Standings] = {}
    for group in groups_of(students):
        records = {each: read_record(store.place(each)) or Record("", [], []) for each in group}
        summary.problems |= {each: r.problems for each, r in records.items() if r.problems}
        with store.book.editing(group) as entries:
            for student, entry in entries.items():
                policy.apply(student, entry, not_handed_in=_not_handed_in(records[student]))
        for student, entry in entries.items():
            if seconds := policy.seconds_late(entry):
                late_by = timedelta(seconds=round(seconds))
                summary.late[student] = f"by {late_by}, penalty {entry.penalty:g}"
            for note in _notes_on_zeros(records[student]):
                summary.notes.setdefault(student, []).append(note)
            _find_marking(store, student, entry, records[student], summary)
            standings[student] = standings_of(entry, store.history(student))

    def write(student: str) -> bool:
        label = summary.label(student)
        return write_feedback(store.folder, store.assignment, student, label, standings[student])

    for done, (student, wrote) in enumerate(in_processes(write, standings, jobs=jobs), 1):
        progress("Feedback", done, len(standings))
        if isinstance(wrote, Failure):
            problem = f"Their feedback could not be written ({wrote.cause})."
            summary.problems.setdefault(student, []).append(problem)
        else:
            summary.new_feedback += wrote


def _not_handed_in(record: Record) -> list[str]:
    return [notebook.name for notebook in record.notebooks if notebook.file is None]


def _notes_on_zeros(record: Record) -> Iterator[str]:
    for name in _not_handed_in(record):
        yield f"{name}.ipynb was not handed in, and gets 0."
    for notebook in record.notebooks:
        if notebook.file and notebook.marks and not any(map(_is_tried, notebook.marks)):
            yield f"{notebook.file} has no answers, and gets 0. It may be the wrong upload."


def _is_tried(mark: Mark) -> bool:
    # A task awaits a person even when nothing was written for it.
    return mark.status is not Status.NOT_ATTEMPTED and bool(mark.answers or mark.earned is not None)


def _find_marking(
    store: Store, student: str, entry: Entry, record: Record, summary: Summary
) -> None:
    history = store.history(student)
    flagged = {
        name: sorted(history.still_flagged(name, sheet))
        for name, sheet in entry.sheets.items()
        if name in history.to_mark_again
    }
    if flagged != history.to_mark_again:
        store.put_history(student, History(history.answers, flagged))
    exercises = {(n.name, m.grade_id): m.exercise for n in record.notebooks for m in n.marks}
    for name, sheet in entry.sheets.items():
        again = flagged.get(name, [])
        for cell in again:
            where = f"{exercises.get((name, cell), cell)} in {name}"
            summary.to_mark_again.setdefault(student, []).append(where)
        if name in history.answers:
            grades = sheet.grades.items()
            summary.to_mark += sum(g.needs_manual_grade and c not in again for c, g in grades)
