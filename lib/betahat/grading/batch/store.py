"""Storing results, in an order that a kill cannot harm.

The gradebook is committed first, then come the history and the notebooks, and last the record.
Until a student's record is written they count as ungraded, and their old answers are still there
to compare with, so the next run does the same again.
"""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from betahat.grading.assignment import Assignment
from betahat.grading.batch import autograded, scores
from betahat.grading.batch.autograded import Files, Work
from betahat.grading.batch.changed_answers import answer_digests, changed_answers
from betahat.grading.batch.processes import Failure
from betahat.grading.class_folder import ClassFolder
from betahat.grading.class_folder.files import put_files
from betahat.grading.class_folder.gradebook import ChapterBook, Entry
from betahat.grading.class_folder.history import History, read_history, save_history
from betahat.grading.class_folder.records import Record, read_record, save_record
from betahat.grading.marking.handed_in import sort_out
from betahat.grading.results import MarkedSubmission


@dataclass(frozen=True)
class Graded:
    """What is to be stored for a student. ``files`` is None if nothing could be graded."""

    student: str
    record: Record
    timestamp: datetime | None = None
    files: Files | None = None


@dataclass(frozen=True)
class Store:
    folder: ClassFolder
    assignment: Assignment
    book: ChapterBook

    def place(self, student: str) -> Path:
        return self.folder.autograded(student, self.assignment.name)

    def history(self, student: str) -> History:
        return read_history(self.folder, student, self.assignment.name)

    def put_history(self, student: str, history: History) -> None:
        save_history(self.folder, student, self.assignment.name, history)

    def confirm(self, work: Work, entry: Entry | None) -> bool:
        """Whether what is stored stands for this work. If so, its time is brought up to date."""
        place = self.place(work.student)
        if (record := read_record(place)) is None:
            return False
        if record.fingerprint == work.fingerprint(None):
            return entry is not None or not record.notebooks
        notebooks = autograded.notebooks_in(place, self.assignment)
        marked = {notebook.name: notebook for notebook in record.notebooks}
        if (
            record.fingerprint != work.fingerprint(notebooks)
            or entry is None
            or not self.book.is_complete(entry)
            or not all(scores.is_entered(s, marked.get(name)) for name, s in entry.sheets.items())
        ):
            return False
        put_files(place, autograded.companions(work.hand_in, notebooks, self.assignment))
        entry.timestamp = work.hand_in.timestamp or entry.timestamp
        return True

    def prepare(self, work: Work, result: MarkedSubmission | Failure) -> Graded:
        """What to store for a result. It no longer holds the student's files."""
        problems = work.hand_in.problems
        if isinstance(result, Failure):
            # No fingerprint: the fault may be the machine's, so the next run tries again.
            problem = f"Grading failed ({result.cause}). The next run tries again."
            return Graded(work.student, Record("", [], [*problems, problem]))
        problems = problems + [p for p in result.problems if not p.startswith(work.hand_in.unread)]
        is_final = self._is_final(work, result)
        if problems and all(notebook.file is None for notebook in result.notebooks):
            fingerprint = work.fingerprint(None) if is_final else ""
            return Graded(work.student, Record(fingerprint, [], problems))
        notebooks = autograded.notebooks_from(result.autograded, self.assignment)
        record = Record(work.fingerprint(notebooks) if is_final else "", result.notebooks, problems)
        files = autograded.companions(work.hand_in, notebooks, self.assignment) | notebooks
        return Graded(work.student, record, work.hand_in.timestamp, files)

    def save(self, results: list[Graded]) -> None:
        """Store several students' results, with one commit."""
        marked = {each.student: each for each in results if each.files is not None}
        with self.book.editing([each.student for each in results], adding=marked) as entries:
            histories = {name: self._enter(each, entries[name]) for name, each in marked.items()}
        for each in results:
            place, record = self.place(each.student), each.record
            if each.files is not None:
                self.put_history(each.student, histories[each.student])
                put_files(place, each.files)
            elif each.student in entries and (earlier := read_record(place)):
                record = Record(record.fingerprint, earlier.notebooks, record.problems)
            save_record(place, record)

    def _is_final(self, work: Work, result: MarkedSubmission) -> bool:
        """False if a sound notebook got no marks, as when a busy machine is slow to set it up."""
        masters, files = self.assignment.notebooks, work.hand_in.files
        left_out = {each.name for each in masters} - {each.name for each in result.notebooks}
        return not left_out or files is None or left_out <= sort_out(masters, files).in_doubt

    def _enter(self, graded: Graded, entry: Entry) -> History:
        entry.timestamp = graded.timestamp or entry.timestamp
        place, before, after = self.place(graded.student), self.history(graded.student), History()
        marked = {notebook.name: notebook for notebook in graded.record.notebooks}
        for master in self.assignment.notebooks:
            name, path = master.name, place / f"{master.name}.ipynb"
            sheet, notebook = entry.sheets[name], marked.get(name)
            changed: dict[str, set[str]] = {}
            if notebook is not None and notebook.file is not None:
                after.answers[name] = answer_digests(notebook)
                if scores.has_manual_work(sheet):
                    changed = changed_answers(notebook, path, read_record(place), before)
            elif name in before.answers or path.exists():  # All its answers are gone.
                changed = {cell: {cell} for cell in sheet.grades}
            outdated = scores.outdated_marks(sheet, changed) | before.still_flagged(name, sheet)
            scores.enter_marks(sheet, notebook, master.released, outdated)
            after.to_mark_again[name] = sorted(outdated)
        return after
