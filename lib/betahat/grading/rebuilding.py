"""A student's notebook with the master's own cells back in it, and each answer found."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from betahat.grading.master import Master
from betahat.grading.names import names_in, statements
from betahat.grading.recognising import surviving_cells, text_of
from betahat.notebooks.cells import Cell


@dataclass(frozen=True)
class Placed:
    """A cell of the rebuilt notebook. ``origin`` is the index of the master's cell that it is."""

    cell: Cell
    origin: int | None
    is_students: bool


def rebuild(master: Master, cells: Sequence[Cell]) -> list[Placed]:
    """The cells in the order in which they run. Each of the master's tracked cells is there."""
    places = surviving_cells(master.released, cells)
    as_released = set(map(text_of, master.released))
    written = {place for place, cell in enumerate(cells) if text_of(cell) not in as_released}
    _find_answers(master, cells, places, written)
    origins = {place: index for index, place in places.items()}
    test_texts = {text_of(cell) for cell in master.released if cell.is_test}

    order: list[tuple[float, int, Placed]] = []
    for place, cell in enumerate(cells):
        index = origins.get(place)
        kept = cell.source if index is None else _worth_keeping(master, index, cell)
        if kept.strip() and text_of(cell) not in test_texts:
            extra = Placed(
                Cell(cell.kind, kept, attachments=cell.attachments), None, place in written
            )
            spot = place if place in written else _early(master, cell, place, places)
            order.append((spot, -1, extra))
    for index, spot in _spots(master, cells, places):
        cell = master.released[index]
        theirs = cells[places[index]] if index in places else cell
        if is_students := not _is_fixed(cell) and text_of(theirs) != text_of(cell):
            cell = replace(cell, source=theirs.source, attachments=theirs.attachments)
        order.append((spot, index, Placed(cell, index, is_students)))
    return [placed for _, _, placed in sorted(order, key=lambda entry: entry[:2])]


def _is_fixed(cell: Cell) -> bool:
    return not cell.is_answer and (cell.is_locked or cell.is_graded or cell.is_task)


def _find_answers(
    master: Master, cells: Sequence[Cell], places: dict[int, int], written: set[int]
) -> None:
    """Place the answers that are not in their own cells."""
    for index, stub in enumerate(master.released):
        is_there = index in places and text_of(cells[places[index]]) not in ("", text_of(stub))
        if not stub.is_answer or is_there:
            continue
        free = sorted(
            place
            for place in written.difference(places.values())
            if cells[place].is_code == stub.is_code and cells[place].source.strip()
        )
        after, before = _neighbours(index, places, len(cells))
        near = [place for place in free if after < place < before]
        if names := master.asked_for.get(index):
            found = _setting(cells, near, names) or _setting(cells, free, master.telltale[index])
        else:
            found = near[:1]
        if found:
            places[index] = found[-1]


def _setting(cells: Sequence[Cell], among: list[int], names: frozenset[str]) -> list[int]:
    """The places that set one of the names. A later ``f = f(x)`` does not hide a function."""
    found = [place for place in among if names_in(cells[place].source).sets & names]
    return [place for place in found if names_in(cells[place].source).functions & names] or found


def _neighbours(index: int, places: dict[int, int], end: int) -> tuple[int, int]:
    """The places of the nearest surviving cells that the master has before and after one."""
    before = max((each for each in places if each < index), default=None)
    after = min((each for each in places if each > index), default=None)
    return -1 if before is None else places[before], end if after is None else places[after]


def _spots(
    master: Master, cells: Sequence[Cell], places: dict[int, int]
) -> Iterator[tuple[int, float]]:
    """Where each of the master's cells goes, if it is kept or must come back."""
    defined = {name for cell in cells if cell.is_code for name in names_in(cell.source).sets}
    answers_of = {test: each.answers for each in master.questions for test in each.tests}
    for index, cell in enumerate(master.released):
        after, before = _neighbours(index, places, len(cells))
        if cell.is_test:
            answered = [places[each] + 0.5 for each in answers_of[index] if each in places]
            yield index, max([places.get(index, before - 0.5), *answered])
        elif index in places:
            yield index, places[index]
        elif cell.grade_id or (cell.is_code and names_in(cell.source).sets - defined):
            # As early as it can go, since an answer in a new cell may need it.
            yield index, min(after, before - 1) + 0.5


def _early(master: Master, cell: Cell, place: int, places: dict[int, int]) -> float:
    """A stub that was left behind runs before the answer that it would otherwise undo."""
    answers = [
        places[index] - 0.25
        for index in master.asked_for
        if index in places and text_of(master.released[index]) == text_of(cell)
    ]
    return min(place, *answers) if len(answers) == 1 else place


def _worth_keeping(master: Master, index: int, edited: Cell) -> str:
    """What a student typed into a locked cell and their answers need: an answer, or imports."""
    original = master.released[index]
    if not (_is_fixed(original) and original.is_code) or edited.source == original.source:
        return ""
    added = names_in(edited.source).sets - names_in(original.source).sets
    if any(added & names for names in master.telltale.values()):
        return edited.source
    imports = [
        each for each in statements(edited.source) if isinstance(each, ast.Import | ast.ImportFrom)
    ]
    return "\n".join(map(ast.unparse, imports)) if added else ""
