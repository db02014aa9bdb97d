"""The notebook for ``autograded/``, which nbgrader's formgrader shows to the instructor."""

import json
from typing import Any

from betahat.grading.cells.rebuilding import Placed
from betahat.grading.marking.attempts import Attempt
from betahat.grading.marking.trials import Trial
from betahat.grading.pages.inert import inert_markdown
from betahat.grading.pages.markup import with_pictures
from betahat.grading.results import Status


def autograded_notebook(trial: Trial) -> str:
    """Its JSON. Only the text of a student's cells goes in, and in a form that cannot run."""
    cells = [_cell(trial, place, placed) for place, placed in enumerate(trial.cells)]
    notebook = {"cells": cells, "metadata": trial.master.metadata}
    return json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 5})


def _cell(trial: Trial, place: int, placed: Placed) -> dict[str, Any]:
    cell, index = placed.cell, placed.origin
    grading = trial.master.grading.get(str(cell.grade_id))
    raw: dict[str, Any] = {
        "cell_type": "code" if cell.is_code else "markdown",
        "id": f"cell-{place}",
        "metadata": {"nbgrader": grading} if grading and index is not None else {},
        "source": cell.source,
    }
    if index is not None and not cell.is_answer and not placed.is_students:
        raw |= {"cell_type": cell.kind, "source": trial.master.full[index]}
    elif not cell.is_code and (placed.is_students or index is None):
        return raw | {"source": inert_markdown(with_pictures(cell.source, cell.attachments))}
    if not cell.is_code:
        return raw | {"attachments": cell.attachments} if cell.attachments else raw
    outputs = trial.runs[place].outputs if place in trial.runs else []
    if index in trial.attempts:
        outputs = _outputs(trial.attempts[index])
    return raw | {"execution_count": None, "outputs": outputs}


def _outputs(attempt: Attempt) -> list[dict[str, Any]]:
    """What a test would have shown, so that nbgrader reads the same mark from it."""
    text = attempt.secret or attempt.message
    if attempt.status is Status.PASSED:
        return [{"output_type": "stream", "name": "stdout", "text": text}] if text else []
    if attempt.status is Status.PARTLY_RIGHT:
        result = {"data": {"text/plain": repr(attempt.earned)}, "metadata": {}}
        return [{"output_type": "execute_result", "execution_count": None, **result}]
    error = {"ename": "WrongAnswer", "evalue": text, "traceback": text.splitlines()}
    return [{"output_type": "error", **error}]
