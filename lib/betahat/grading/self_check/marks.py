"""A student's own marks for one notebook, before handing in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from betahat.errors import BetahatError
from betahat.grading.cells.master import Master
from betahat.grading.cells.needed import needed_cells
from betahat.grading.cells.rebuilding import rebuild
from betahat.grading.cells.recognising import closest_master
from betahat.grading.mishaps import explained
from betahat.grading.personal import class_key, typed_id
from betahat.grading.personal.masters import personalised
from betahat.grading.personal.renaming import SAMPLE
from betahat.grading.results import Status
from betahat.grading.self_check.kernel import SECONDS_PER_CELL, Outcome, run_cells
from betahat.notebooks.cells import Cell, read_cells
from betahat.notebooks.chapters import Course

_ONLY_AN_EXPLORER = re.compile(r"\s*bh\.explore\.\w+\([^\n;]*\)\s*")


@dataclass(frozen=True)
class Mark:
    """The result of one test cell."""

    exercise: str
    status: Status
    points: float
    message: str = ""

    @property
    def earned(self) -> float:
        return self.points if self.status is Status.PASSED else 0


@dataclass(frozen=True)
class MarkSheet:
    """A notebook's marks, its written answers' points, and what else its author should know."""

    marks: list[Mark]
    written: dict[str, float]
    notes: list[str]

    @property
    def all_passed(self) -> bool:
        return bool(self.marks) and all(mark.status is Status.PASSED for mark in self.marks)


def mark_notebook(course: Course, path: Path, *, seconds: float = SECONDS_PER_CELL) -> MarkSheet:
    """Run a notebook against its master's tests, hidden ones too. The file is only read."""
    handed_in = read_cells(path)
    master = _master_of(course, path, handed_in)
    # An instructor's added test counts as it stands; a copy of one of the master's does not.
    known = {cell.grade_id for cell in master.released}
    added = {cell.source: cell for cell in handed_in if cell.is_test and cell.grade_id not in known}
    cells = []
    rebuilt = rebuild(master, handed_in)
    for placed in (rebuilt[place] for place in needed_cells(master, rebuilt)):
        cell = added.get(placed.cell.source, placed.cell)
        if placed.origin is not None and cell.is_test:
            cell = replace(cell, source=master.full[placed.origin])
        if not _ONLY_AN_EXPLORER.fullmatch(cell.source):
            cells.append(cell)
    outcomes = run_cells(
        [cell.source for cell in cells],
        folder=path.resolve().parent,
        environment={"NBGRADER_EXECUTION": "validate"},
        seconds=seconds,
    )
    marks: dict[str | None, Mark] = {}
    order = [cell.grade_id for cell in [*master.released, *added.values()] if cell.is_test]
    notes = list(_what_nbgrader_would_miss(master, path, handed_in))
    if class_key(master.released) and not typed_id(handed_in):
        notes.append("Your id is missing. Type it between the quotes of student_id, near the top.")
    for cell, outcome in zip(cells, outcomes, strict=True):
        if cell.is_test:
            marks[cell.grade_id] = _mark(cell, outcome)
        elif outcome.error_name and outcome.error_name not in ("NotAttempted", "WrongAnswer"):
            first_line = cell.source.strip().splitlines()[0]
            notes.append(f"The cell that starts `{first_line:.60}` failed. {_explained(outcome)}")
    essays = [cell for cell in master.released if cell.is_graded and not cell.is_test]
    written = {cell.exercise: cell.points for cell in essays}
    return MarkSheet(
        [marks[name] for name in dict.fromkeys(order) if name in marks], written, notes
    )


def _master_of(course: Course, path: Path, cells: list[Cell]) -> Master:
    paths = {f"{each.parent.name}/{each.stem}": each for each in course.masters()}
    released = {name: read_cells(course.student_notebook(each)) for name, each in paths.items()}
    name = closest_master(released, cells, called=f"{path.parent.name}/{path.stem}")
    if name is None:
        raise BetahatError(
            f"{path} has none of the course's exercises, so there is nothing to check. Name a "
            "notebook from one of the chapters; for another assignment, use `nbgrader validate`."
        )
    full = [cell.source for cell in _as_released(read_cells(paths[name]), path, cells)]
    own = _as_released(released[name], path, cells)
    displays = frozenset(
        index for index, cell in enumerate(own) if cell.is_code and not cell.grade_id
    )
    return Master(paths[name].stem, own, full, displays)


def _as_released(master: list[Cell], path: Path, cells: list[Cell]) -> list[Cell]:
    """The master as this student's class has it, with personal data or without."""
    key = class_key(cells)
    if key:
        return personalised(master, key)
    if any(cell.is_code and f"sample={SAMPLE})" in cell.source for cell in cells):
        raise BetahatError(
            f"{path} has lost the locked cell that draws your own sample. Copy it from a fresh "
            "notebook of your class, and put it under your id."
        )
    return master


def _mark(test: Cell, outcome: Outcome) -> Mark:
    if outcome.error_name == "NotAttempted":
        status, message = Status.NOT_ATTEMPTED, ""
    elif outcome.error_name:
        status, message = Status.WRONG, _explained(outcome)
    elif outcome.stderr:
        status, message = Status.WRONG, f"nbgrader takes a warning as a failure:\n{outcome.stderr}"
    else:
        status, message = Status.PASSED, ""
    return Mark(test.exercise, status, test.points, message)


def _explained(outcome: Outcome) -> str:
    if outcome.error_name == "WrongAnswer":
        return outcome.error_text
    return explained(outcome)


def _what_nbgrader_would_miss(master: Master, path: Path, cells: list[Cell]) -> Iterator[str]:
    if path.stem != master.name:
        yield f"Hand it in as {master.name}.ipynb: nbgrader looks for that name."
    kept = [cell.grade_id for cell in cells]
    if any(cell.grade_id and cell.grade_id not in kept for cell in master.released):
        yield (
            "Some of the course's cells are gone or have lost their metadata. They were put back "
            "for this check, but nbgrader would not do so: copy your answers into a fresh "
            f"{master.name}.ipynb before you hand in."
        )
