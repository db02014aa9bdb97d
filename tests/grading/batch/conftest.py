import shutil
from dataclasses import dataclass

import nbformat
import pytest
from class_work import Work
from small_course import _master

from betahat.grading.batch.processes import in_processes
from betahat.grading.batch.run import grade_chapter
from betahat.grading.class_folder import open_class_folder
from betahat.grading.marking import mark_submission
from betahat.grading.new_class import add_chapter, make_class_folder
from betahat.grading.sandbox import Sandbox
from betahat.notebooks.chapters import installed_course

WRONG = "def double(x):\n    return x + 2"


@dataclass
class SharedSandboxMarker:
    """Marks for real, without the seconds that a sandbox for each run would take."""

    sandbox: Sandbox
    megabytes = 512

    def mark(self, assignment, submissions, hidden):
        def mark(submission):
            return mark_submission(assignment, submission, self.sandbox)

        yield from in_processes(mark, submissions, jobs=2)


class Week:
    """A class with one chapter of two notebooks, `sums` and `start`, each worth 2 + 1 + 3."""

    def __init__(self, root, marker):
        self.root, self.marker = root, marker
        self.folder = open_class_folder(root)

    def configure(self, line):
        with (self.root / "nbgrader_config.py").open("a", encoding="utf-8") as settings:
            settings.write(f"{line}\n")
        self.folder = open_class_folder(self.root)

    def submitted(self, student):
        return self.folder.submitted(student, "week")

    def hand_in(self, student, *, notebooks=("sums", "start"), at=None, **answers):
        """The model answers, but for those of `sums` given here. None leaves one blank."""
        self.submitted(student).mkdir(parents=True, exist_ok=True)
        for name in notebooks:
            work = Work(self.folder, "week", name)
            for cell, source in answers.items() if name == "sums" else ():
                work[f"sums-{cell}"].source = source or work.stubs[f"sums-{cell}"]
            (self.submitted(student) / work.file).write_bytes(work.saved())
        if at:
            (self.submitted(student) / "timestamp.txt").write_text(at)

    def grade(self, **options):
        return grade_chapter(self.folder, "week", self.marker, seconds=10, jobs=1, **options)

    def set(self, student, cell, **values):
        """Change a grade of `sums`, as formgrader does."""
        with self.folder.gradebook() as book:
            grade = book.find_grade(f"sums-{cell}", "sums", "week", student)
            for name, value in ({"needs_manual_grade": False} | values).items():
                setattr(grade, name, value)
            book.db.commit()

    def comment(self, student, cell, text):
        with self.folder.gradebook() as book:
            book.find_comment(f"sums-{cell}", "sums", "week", student).manual_comment = text
            book.db.commit()

    def rows(self):
        """All that the gradebook says, read by nbgrader itself."""
        rows = {}
        with self.folder.gradebook() as book:
            for entry in book.assignment_submissions("week"):
                row = rows[entry.student.id] = {"time": entry.timestamp}
                for sheet in entry.notebooks:
                    row[sheet.name] = sheet.late_submission_penalty, sheet.flagged
                    for g in sheet.grades:
                        row[g.name] = g.auto_score, g.manual_score, g.needs_manual_grade
                    for c in sheet.comments:
                        row[f"on {c.name}"] = c.auto_comment, c.manual_comment
        return rows

    def files(self, *steps):
        """Each file's contents and time, by its path in the class folder."""
        return {
            path.relative_to(self.root).as_posix(): (path.read_bytes(), path.stat().st_mtime_ns)
            for step in steps
            for path in (self.root / step).rglob("*")
            if path.is_file()
        }

    def page(self, student):
        return (self.folder.feedback(student, "week") / "sums.html").read_text("utf-8")

    def copy(self, root):
        return Week(shutil.copytree(self.root, root), self.marker)


@pytest.fixture(scope="session")
def empty_week(tmp_path_factory):
    folder = make_class_folder(tmp_path_factory.mktemp("week"))
    with Sandbox(hidden=[folder.root]) as sandbox:
        folder.source("week").mkdir(parents=True)
        for name in ("sums", "start"):
            nbformat.write(_master(name), folder.source("week") / f"{name}.ipynb")
        add_chapter(folder, installed_course(), "week", solutions=True)
        yield Week(folder.root, SharedSandboxMarker(sandbox))


@pytest.fixture
def week(empty_week, tmp_path):
    return empty_week.copy(tmp_path / "class")


@pytest.fixture(scope="session")
def graded_once(empty_week, tmp_path_factory):
    week = empty_week.copy(tmp_path_factory.mktemp("graded") / "class")
    week.hand_in("ada", at="2030-01-01 12:00:00 UTC")
    week.hand_in("bob", at="2030-01-03 12:00:00 UTC", double=WRONG)
    week.grade()
    return week


@pytest.fixture
def graded(graded_once, tmp_path):
    """Ada has everything right. Bob, two days later, has `double` wrong."""
    return graded_once.copy(tmp_path / "class")
