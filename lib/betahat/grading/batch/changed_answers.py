"""Which answers differ from those that were last graded, by betahat or by nbgrader."""

from contextlib import suppress
from pathlib import Path

from betahat.errors import BetahatError
from betahat.grading.class_folder.files import digest
from betahat.grading.class_folder.history import Digests, History
from betahat.grading.class_folder.records import Record
from betahat.grading.pages.inert import inert_markdown
from betahat.grading.results import Answer, Mark, MarkedNotebook
from betahat.notebooks.cells import Cell, read_cells


def answer_digests(notebook: MarkedNotebook) -> dict[str, Digests]:
    """The digests under each mark of a notebook."""
    return {mark.grade_id: _digests(mark) for mark in notebook.marks}


def changed_answers(
    notebook: MarkedNotebook, path: Path, record: Record | None, history: History
) -> dict[str, set[str]]:
    """For each mark, the grade ids of its answers that are not known to be as they were.

    ``path`` is the notebook in ``autograded/``.
    """
    changed = _differences(notebook, path, record, history)
    for mark in notebook.marks:
        if "" in changed[mark.grade_id]:  # A cell that the student added belongs to the answers.
            changed[mark.grade_id] |= {answer.grade_id or "" for answer in mark.answers}
    return changed


def _differences(
    notebook: MarkedNotebook, path: Path, record: Record | None, history: History
) -> dict[str, set[str]]:
    # nbgrader removes the record when it regrades, and its notebook is then newer than the history.
    before = history.answers.get(notebook.name, {})
    if recorded := record and {old.name: old for old in record.notebooks}.get(notebook.name):
        before = answer_digests(recorded)
    else:
        with suppress(BetahatError):
            cells = read_cells(path)
            return {
                mark.grade_id: {a.grade_id or "" for a in mark.answers if not _is_among(a, cells)}
                for mark in notebook.marks
            }
    return {
        name: {grade_id for grade_id, _ in now.items() ^ before.get(name, {}).items()}
        for name, now in answer_digests(notebook).items()
    }


def _digests(mark: Mark) -> Digests:
    sources: dict[str, list[str]] = {}
    for answer in mark.answers:
        sources.setdefault(answer.grade_id or "", []).append(answer.source.strip())
    return {grade_id: digest(texts) for grade_id, texts in sources.items()}


def _is_among(answer: Answer, cells: list[Cell]) -> bool:
    # An answer is recognised by its content, so its old cell need not have had its id.
    own = [cell for cell in cells if answer.grade_id and cell.grade_id == answer.grade_id]
    earlier = {cell.source.strip() for cell in own or cells}
    return answer.source.strip() in earlier or inert_markdown(answer.source).strip() in earlier
