"""Recognising a student's notebook by its content, and putting back the course's own cells."""

import re
from operator import attrgetter
from pathlib import Path

from betahat.errors import BetahatError
from betahat.grading.recognising import closest_master  # noqa: F401
from betahat.notebooks.cells import Cell, read_cells
from betahat.notebooks.chapters import Course

_HIDDEN_TESTS = re.compile(r"^[^\n]*BEGIN HIDDEN TESTS.*?END HIDDEN TESTS[^\n]*\n?", re.M | re.S)


def find_master(course: Course, path: Path, cells: list[Cell]) -> Path:
    """The master that shares most exercises with a notebook, whatever the file is called."""

    def shared_exercises(master_path: Path) -> int:
        master = read_cells(master_path)
        return sum(
            master[index].is_test or master[index].is_answer for index in _places(master, cells)
        )

    shared = {master: shared_exercises(master) for master in course.masters()}
    best = max(shared, key=shared.__getitem__)
    if not shared[best]:
        raise BetahatError(
            f"{path} has none of the course's exercises, so there is nothing to check. Name a "
            "notebook from one of the chapters; for another assignment, use `nbgrader validate`."
        )
    return best


def restored(master: list[Cell], cells: list[Cell]) -> list[Cell]:
    """The student's cells, with the master's tests and locked cells in their right places."""
    places = _places(master, cells)
    own = {index: cell for index, cell in enumerate(master) if cell.is_test or cell.is_locked}
    replaced = {places.get(index) for index in own}
    order = [(float(place), 0, cell) for place, cell in enumerate(cells) if place not in replaced]
    for index, cell in own.items():
        # A lost test goes as late as it can and lost data as early, to fit answers in new cells.
        if index in places:
            place = float(places[index])
        elif cell.is_test:
            place = min((p for i, p in places.items() if i > index), default=len(cells)) - 0.5
        else:
            place = max((p for i, p in places.items() if i < index), default=-1) + 0.5
        order.append((place, index, cell))
    return [cell for _, _, cell in sorted(order, key=lambda entry: entry[:2])]


def _places(master: list[Cell], cells: list[Cell]) -> dict[int, int]:
    """For each cell of the master that survives, its index there and its place among ``cells``."""
    places: dict[int, int] = {}
    # Surest sign first, so that a pasted copy of a test does not displace the test itself.
    for sign_of in (attrgetter("grade_id"), attrgetter("id"), _visible_text):
        signs = [sign_of(cell) for cell in master]
        for place, sign in enumerate(map(sign_of, cells)):
            if sign and signs.count(sign) == 1 and place not in places.values():
                places.setdefault(signs.index(sign), place)
    return places


def _visible_text(cell: Cell) -> str:
    return _HIDDEN_TESTS.sub("", cell.source).strip()
