"""Keeping a student's folder in ``feedback/`` in step with their record and the gradebook."""

from dataclasses import asdict

from betahat.grading.assignment import Assignment
from betahat.grading.class_folder import ClassFolder
from betahat.grading.class_folder.files import contents, digest, put_files
from betahat.grading.class_folder.gradebook import Entry, Sheet
from betahat.grading.class_folder.hand_ins import RECEIPTS
from betahat.grading.class_folder.history import History
from betahat.grading.class_folder.records import read_record
from betahat.grading.pages.feedback import Standing, feedback_page

Standings = dict[str, Standing]


def standings_of(entry: Entry, history: History) -> Standings:
    return {
        name: _standing(sheet, history.stale_scores(name, sheet))
        for name, sheet in entry.sheets.items()
    }


def write_feedback(
    folder: ClassFolder, assignment: Assignment, student: str, label: str, standings: Standings
) -> bool:
    """Make those of a student's pages that are missing or out of date. True if there were any."""
    graded = folder.autograded(student, assignment.name)
    place = folder.feedback(student, assignment.name)
    record = read_record(graded)
    if record is None or not record.notebooks:
        return False
    marked = {notebook.name: notebook for notebook in record.notebooks}
    pages: dict[str, bytes | None] = {}
    for master in assignment.notebooks:
        file = f"{master.name}.html"
        if master.name not in marked:
            pages[file] = None
            continue
        notebook, standing = marked[master.name], standings[master.name]
        # A page's last line says what it was made from, so no other file has to agree with it.
        made_from = digest(assignment.fingerprint, label, asdict(notebook), asdict(standing))
        stamp = f"<!-- {made_from} -->\n".encode()
        if not (contents(place / file) or b"").endswith(stamp):
            page = feedback_page(assignment.name, label, master.released, notebook, standing)
            pages[file] = page.encode(errors="replace") + stamp
    put_files(place, {name: contents(graded / name) for name in RECEIPTS} | pages)
    return any(pages.values())


def _standing(sheet: Sheet, stale: set[str]) -> Standing:
    return Standing(
        {name: None if name in stale else grade.score for name, grade in sheet.grades.items()},
        {name: c.manual_comment for name, c in sheet.comments.items() if c.manual_comment},
        sheet.late_submission_penalty or 0.0,
    )
