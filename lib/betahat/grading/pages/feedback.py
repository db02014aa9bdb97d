"""A student's feedback on one notebook."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from betahat.grading.results import MarkedNotebook
from betahat.notebooks.cells import Cell


@dataclass(frozen=True)
class Standing:
    """What the gradebook says of one student's notebook now, manual marks included."""

    scores: dict[str, float | None]
    comments: dict[str, str]
    late_penalty: float


def feedback_page(
    chapter: str, student: str, released: Sequence[Cell], marked: MarkedNotebook, standing: Standing
) -> str:
    """One page of HTML that needs nothing else."""
    lines = [
        f"{mark.exercise}: {standing.scores.get(mark.grade_id)} / {mark.points} {mark.message}"
        for mark in marked.marks
    ]
    text = escape("\n".join([f"{chapter} {marked.name} {student}", *lines]))
    return f'<!DOCTYPE html><meta charset="utf-8"><pre>{text}</pre>'
