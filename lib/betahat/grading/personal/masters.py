"""Rewriting a master notebook so that its data-analysis questions use each student's sample."""

import re
from collections.abc import Sequence
from dataclasses import replace

from betahat.checking import Number
from betahat.exercises import find
from betahat.grading.personal.renaming import PREFIX, SAMPLE, DataCopy, copy_of_data, renamed
from betahat.notebooks.cells import Cell

_CHECK = re.compile(r'^bh\.check\("([\w.]+)", (\w+)\)$', re.MULTILINE)
_INTRODUCTION = (
    "**Your own sample.** Some exercises below use data that only you have, so a neighbour's "
    "number will not do. Type your student id between the quotes, as your instructor has it. Then "
    "run that cell and the next.\n\n"
    "Your sample has the rows of the real data, but some measurements are rescaled and have random "
    "noise added. It is for practice: do not quote it as fact. The text, the figures and all other "
    "exercises, written answers included, use the real data. So do the hints and model answers: "
    f"to follow one, put `{PREFIX}` before the names of its data."
)
_ID = """\
student_id = ""
### BEGIN SOLUTION
student_id = "instructor"
### END SOLUTION"""


def personalised(master: Sequence[Cell], class_key: str) -> list[Cell]:
    """The cells of one of the course's masters, for a class with personal data."""
    questions = {
        place: str(question.data)
        for place, cell in enumerate(master)
        if cell.is_test
        and (check := _CHECK.search(cell.source))
        and isinstance(question := find(check[1]), Number)
        and question.is_personal
    }
    cells = list(master)
    if not questions:
        return cells
    locked = [cell.source for cell in cells if cell.is_code and cell.is_locked and not cell.is_test]
    copies = {name: copy_of_data(locked, name) for name in questions.values()}
    for test, data_set in questions.items():
        names = copies[data_set].names
        answer = max(place for place in range(test) if cells[place].is_answer)
        text = max(place for place in range(answer) if not cells[place].is_code)
        sources = {
            text: f"{cells[text].source}\n\n{_instruction(names)}",
            answer: renamed(cells[answer].source, names),
            test: _CHECK.sub(rf'bh.check("\1", \2, sample={SAMPLE})', cells[test].source),
        }
        for place, source in sources.items():
            cells[place] = replace(cells[place], source=source)
    below_setup = [cell.grade_id for cell in cells].index("setup") + 1
    cells[below_setup:below_setup] = _opening(list(copies.values()), class_key)
    return cells


def _instruction(names: list[str]) -> str:
    own = ", ".join(f"`{PREFIX}{name}`" for name in names)
    return f"**Use your own sample** in place of the chapter's data: {own}."


def _opening(copies: list[DataCopy], class_key: str) -> list[Cell]:
    # By way of globals(), a slip in the id's cell cannot take the data with it.
    draw = f'{SAMPLE} = bh.personal_sample(globals().get("student_id"), class_key="{class_key}")'
    data = "\n\n".join([draw, *(copy.code for copy in copies), f"print({SAMPLE})"])
    return [
        Cell("markdown", _INTRODUCTION, id="own-sample"),
        Cell("code", _ID, id="student-id", grade_id="student-id", is_answer=True),
        Cell("code", data, id="personal-data", grade_id="personal-data", is_locked=True),
    ]
