"""Which of a student's files is which notebook of the assignment."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

from betahat.errors import BetahatError, listing
from betahat.grading.cells.master import Master
from betahat.grading.cells.rebuilding import rebuild
from betahat.grading.cells.recognising import closest_master, is_notebook
from betahat.grading.pages.markup import PICTURE
from betahat.notebooks.cells import Cell, parse_cells

MOST_CELLS = 5000
MOST_CHARACTERS_OF_CODE = 2_000_000
MOST_CHARACTERS_OF_TEXT = 1_000_000


@dataclass
class HandedIn:
    """``found`` has a file's name and cells by master. A master ``in_doubt`` gets no marks."""

    found: dict[str, tuple[str, list[Cell]]] = field(default_factory=dict)
    notes: dict[str, list[str]] = field(default_factory=dict)
    in_doubt: set[str] = field(default_factory=set)
    problems: list[str] = field(default_factory=list)


def sort_out(masters: list[Master], files: dict[str, bytes]) -> HandedIn:
    """Match files to masters by their content."""
    released = {master.name: master.released for master in masters}
    candidates: dict[str, dict[str, list[Cell]]] = {name: {} for name in released}
    unusable: dict[str, str] = {}
    for file in sorted(filter(is_notebook, files)):
        try:
            cells = _within_limits(file, parse_cells(files[file], file))
        except BetahatError as error:
            unusable[file] = str(error)
            continue
        if name := closest_master(released, cells, called=PurePosixPath(file).stem):
            candidates[name][file] = cells
        else:
            unusable[file] = f"{file} has none of this assignment's exercises."
    result = HandedIn()
    for master in masters:
        if candidates[master.name]:
            _choose(master, candidates[master.name], result)
    missing = set(released) - set(result.found)
    for file, cause in unusable.items():
        stem = PurePosixPath(file).stem
        if doubted := {stem} if stem in released and file == f"{stem}.ipynb" else missing:
            result.in_doubt |= doubted - set(result.found)
            result.problems.append(cause)
    if not result.found:
        result.in_doubt = missing
        only = f", only {listing(sorted(files))}" if files else ""
        result.problems = result.problems or [f"There is no notebook{only}."]
    return result


def _within_limits(file: str, cells: list[Cell]) -> list[Cell]:
    if len(cells) > MOST_CELLS:
        raise BetahatError(f"{file} has more than {MOST_CELLS:,} cells.")
    if sum(len(cell.source) for cell in cells if cell.is_code) > MOST_CHARACTERS_OF_CODE:
        raise BetahatError(f"{file} has more than {MOST_CHARACTERS_OF_CODE:,} characters of code.")
    text = sum(len(PICTURE.sub("", cell.source)) for cell in cells if not cell.is_code)
    if text > MOST_CHARACTERS_OF_TEXT:
        raise BetahatError(f"{file} has more than {MOST_CHARACTERS_OF_TEXT:,} characters of text.")
    return cells


def _choose(master: Master, copies: dict[str, list[Cell]], result: HandedIn) -> None:
    """The copy with the master's name, as in nbgrader, or else the one with most answers."""
    own_name = f"{master.name}.ipynb"
    chosen = next(iter(copies))
    if len(copies) > 1:
        answers = {
            file: [
                each.cell.source
                for each in rebuild(master, cells)
                if each.is_students and each.cell.is_answer
            ]
            for file, cells in copies.items()
        }
        chosen = (
            own_name if answers.get(own_name) else max(copies, key=lambda file: len(answers[file]))
        )
        rivals = [
            file
            for file in copies
            if len(answers[file]) >= len(answers[chosen]) + (chosen == own_name)
            and answers[file] != answers[chosen]
        ]
        if rivals:
            result.problems.append(
                f"{listing([chosen, *rivals])} are different copies of {own_name}. The first was "
                "graded. Remove the one that should not count."
            )
        result.notes[master.name] = [f"Of {listing(copies)}, '{chosen}' was graded."]
    result.found[master.name] = chosen, copies[chosen]
