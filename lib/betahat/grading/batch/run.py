"""One run of the grader over a chapter: find what changed, mark it, then settle the rest."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial

from betahat.errors import BetahatError, unknown_name
from betahat.grading.assignment import load_assignment
from betahat.grading.batch.autograded import Work
from betahat.grading.batch.hiding import private_paths
from betahat.grading.batch.lateness import LatePolicy
from betahat.grading.batch.markers import Marked, Marker
from betahat.grading.batch.settling import settle
from betahat.grading.batch.store import Graded, Store
from betahat.grading.batch.summary import Progress, Summary
from betahat.grading.class_folder import ClassFolder
from betahat.grading.class_folder.files import digest
from betahat.grading.class_folder.gradebook import ChapterBook, groups_of
from betahat.grading.class_folder.hand_ins import HandIn, read_hand_in
from betahat.grading.class_folder.lock import alone_in
from betahat.grading.lms.people import label, other_ids
from betahat.grading.lms.students import known_students
from betahat.grading.results import MarkedSubmission, Submission

# Results are saved this often, which is about all that a kill can lose.
_SECONDS_BETWEEN_COMMITS = 1


def grade_chapter(
    folder: ClassFolder,
    chapter: str,
    marker: Marker,
    *,
    seconds: float,
    jobs: int,
    only: Sequence[str] = (),
    force: bool = False,
    progress: Progress = lambda *_: None,
) -> Summary:
    """Grade what is new or changed, and bring late penalties and feedback up to date."""
    students = _students(folder, chapter, only)
    with _working_in(folder), folder.gradebook() as gradebook:
        assignment = load_assignment(folder, chapter, gradebook, seconds=seconds)
        store = Store(folder, assignment, ChapterBook(gradebook, chapter))
        policy = LatePolicy(folder, store.book.due)
        people = known_students(folder, chapter, gradebook)
        summary = Summary(len(students), labels={s: label(s, people[s]) for s in students})
        read = _reader(store, marker.megabytes, summary)
        stale = students if force else _stale(store, students, read)
        if stale:
            hidden = private_paths(folder, gradebook.engine.url.database)
            mark = partial(marker.mark, assignment, hidden=hidden)
            summary.graded = _mark(store, stale, read, mark, progress)
        summary.unchanged = len(students) - len(stale)
        settle(store, students, policy, summary, jobs=jobs, progress=progress)
    return summary


def _students(folder: ClassFolder, chapter: str, only: Sequence[str]) -> list[str]:
    excluded = folder.layout.student_id_exclude.split(",")
    students = [student for student in folder.students(chapter) if student not in excluded]
    if not students:
        raise BetahatError(
            f"Nobody has handed in {chapter}: there is no {folder.submitted('STUDENT', chapter)}. "
            f"Run `betahat collect {chapter} DOWNLOAD.zip` first."
        )
    for student in only:
        if student not in students:
            known = [each for each in students if each.isprintable()]
            raise unknown_name(f"submission of {chapter} by", student, known)
    return sorted(set(only)) or students


@contextmanager
def _working_in(folder: ClassFolder) -> Iterator[None]:
    with ExitStack() as stack:
        if folder.layout.groupshared:
            stack.callback(os.umask, os.umask(0o002))
        stack.enter_context(alone_in(folder))
        yield


def _reader(store: Store, megabytes: int, summary: Summary) -> Callable[[str], Work]:
    """A function that reads a student's work, and notes the files that it passed over."""
    folder, assignment = store.folder, store.assignment
    roster, known = store.book.roster(), other_ids(folder)
    admits_anyone = folder.layout.config.Autograde.get("create_student", True)

    def read(student: str) -> Work:
        if admits_anyone or student in roster:
            hand_in = read_hand_in(folder, student, assignment.name)
        else:
            hand_in = HandIn(problems=["Not in the gradebook. Run `nbgrader db student add`."])
        if hand_in.notes:
            summary.notes[student] = hand_in.notes
        aliases = tuple(sorted({*roster.get(student, ()), *known.get(student, ())} - {student}))
        inputs = digest(
            assignment.fingerprint, megabytes, student, aliases, hand_in.files, hand_in.problems
        )
        return Work(student, aliases, hand_in, inputs)

    return read


def _stale(store: Store, students: list[str], read: Callable[[str], Work]) -> list[str]:
    stale = []
    for group in groups_of(students):
        entries = store.book.read(group)
        times = {student: entry.timestamp for student, entry in entries.items()}
        stale += [each for each in group if not store.confirm(read(each), entries.get(each))]
        if moved := [each for each, entry in entries.items() if entry.timestamp != times[each]]:
            with store.book.editing(moved) as editable:
                for student, entry in editable.items():
                    entry.timestamp = entries[student].timestamp
    return stale


def _mark(
    store: Store,
    students: list[str],
    read: Callable[[str], Work],
    mark: Callable[[Iterator[Submission]], Marked],
    progress: Progress,
) -> int:
    """Mark and store. Returns how many got marks."""
    in_flight: dict[str, Work] = {}
    unsaved: list[Graded] = []

    def submissions() -> Iterator[Submission]:
        for work in map(read, students):
            if work.hand_in.files is None:
                unsaved.append(store.prepare(work, MarkedSubmission(work.student, [])))
            else:
                in_flight[work.student] = work
                yield Submission(work.student, work.hand_in.files, work.aliases)

    progress("Grading", 0, len(students))
    graded, saved_at = 0, time.monotonic()
    with closing(mark(submissions())) as results:
        for done, (submission, result) in enumerate(results, 1):
            unsaved.append(store.prepare(in_flight.pop(submission.student), result))
            graded += unsaved[-1].files is not None
            progress("Grading", done, len(students))
            if time.monotonic() - saved_at > _SECONDS_BETWEEN_COMMITS:
                store.save(unsaved)
                saved_at = time.monotonic()
                unsaved.clear()
    store.save(unsaved)
    return graded
