"""One submission's feedback on a whole chapter, as a page, a zip, a notebook or plain text."""

import io
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from zipfile import ZIP_DEFLATED, ZipFile

from markupsafe import Markup

from betahat.grading.class_folder.assignment import Assignment
from betahat.grading.class_folder.gradebook import NotebookEntry
from betahat.grading.pages.answers import MOST_CELLS, answers_html
from betahat.grading.pages.feedback import Exercise, NotebookFeedback, notebook_feedback
from betahat.grading.pages.inert import html_block, inert_markdown
from betahat.grading.pages.page import Result, filled, piece
from betahat.grading.pages.scores import scores_of
from betahat.grading.results import Mark, MarkedNotebook, Status
from betahat.grading.standing import Standing
from betahat.grading.text import points, printable, shortened
from betahat.notebooks.cells import PICTURE, Cell

_PARTS = "feedback_parts.html"
_LONGEST_MESSAGE = 300
# Without a kernel's name, JupyterLab asks for one before it shows the notebook.
_METADATA = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


@dataclass(frozen=True)
class ChapterFeedback:
    chapter: str
    student: str
    score: float
    points: float
    parts: list[NotebookFeedback]


def chapter_feedback(
    chapter: str, assignment: Assignment | None, standing: Standing
) -> ChapterFeedback:
    """The feedback for a final standing. Marks entered by hand may have no ``assignment``."""
    entry, record, parts = standing.evidence.entry, standing.evidence.record, []
    assert entry
    recorded = {each.name: each for each in record.notebooks} if record else {}
    masters = {master.name: master for master in assignment.notebooks} if assignment else {}
    for name, rows in sorted(entry.notebooks.items()):
        marked, cells = recorded.get(name), list[Cell]()
        if assignment and name in masters:
            cells = assignment.in_version(masters[name], marked.version if marked else "").released
        marked = marked or _from_gradebook(name, rows, cells)
        parts.append(notebook_feedback(cells, marked, scores_of(standing, name)))
    most = sum(grade.points for grade in entry.grades)
    return ChapterFeedback(chapter, standing.label, standing.score, most, parts)


def _from_gradebook(name: str, rows: NotebookEntry, cells: list[Cell]) -> MarkedNotebook:
    """Of work that stock nbgrader graded, only the marks and comments are known."""
    order = {cell.grade_id: place for place, cell in enumerate(cells)}
    marks = [
        Mark(cell, cell, Status.TO_MARK, rows.grades[cell].points, None)
        for cell in sorted(rows.grades, key=lambda cell: order.get(cell, 0))
    ]
    return MarkedNotebook(name, f"{name}.ipynb", marks)


def as_page(feedback: ChapterFeedback) -> bytes:
    return filled("feedback_chapter.html", feedback=feedback).encode()


def as_zipped_page(feedback: ChapterFeedback) -> bytes:
    with ZipFile(stream := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("feedback.html", as_page(feedback))
    return stream.getvalue()


def as_notebook(feedback: ChapterFeedback) -> bytes:
    """A notebook of Markdown alone, which runs nothing and cannot pass for work if handed in."""
    cells = [
        {"cell_type": "markdown", "id": f"feedback-{place}", "metadata": {}, "source": source}
        for place, source in enumerate(filter(str.strip, _cells(feedback)))
    ]
    notebook = {"cells": cells, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1).encode()


def _cells(feedback: ChapterFeedback) -> Iterator[str]:
    """Each person's text has a cell to itself, so that nothing left open in it hides a mark."""
    yield html_block(piece(_PARTS, "cover", feedback))
    for part in feedback.parts:
        yield html_block(piece(_PARTS, "heading", part) + piece(_PARTS, "penalty", part))
        yield html_block(piece(_PARTS, "overview", part, linked=False))
    for part in feedback.parts:
        yield html_block(Markup("<h1>{}</h1>").format(part.title))
        for exercise in part.exercises:
            yield from _exercise_cells(part, exercise)
        yield from _comment_cells(part.other_comments)


def _exercise_cells(part: NotebookFeedback, exercise: Exercise) -> Iterator[str]:
    verdict = Markup(piece(_PARTS, "verdict", exercise))
    yield html_block(Markup("<h2>{}</h2><p><b>{}</b></p>").format(exercise.title, verdict))
    # As Markdown, since Jupyter draws TeX and drops MathML.
    yield "\n\n".join(exercise.question.markdown if exercise.question else ())
    yield "**Your answer**" if exercise.answers else ""
    for answer in exercise.answers[:MOST_CELLS]:
        is_prose = answer.kind != "code" and answer.source.strip()
        yield _prose(answer.source) if is_prose else html_block(answers_html([answer]))
    if checks := piece(_PARTS, "checks", part, exercise, "<br>").strip():
        yield html_block(f"<blockquote>{checks}</blockquote>")
    yield from _comment_cells(exercise.comments)
    if exercise.read_again:
        yield html_block(piece(_PARTS, "read_again", part, exercise))


def _comment_cells(comments: list[str]) -> Iterator[str]:
    return (f"**Your instructor's comment**\n\n{_prose(each)}" for each in comments)


def _prose(source: str) -> str:
    """Without its MathML a fraction would read as a product, so such a text is shown as typed."""
    if (shown := inert_markdown(source)) == source or "<math" not in shown:
        return shown
    typed = Markup('<pre style="white-space: pre-wrap">{}</pre>')
    return html_block(typed.format(printable(PICTURE.sub("picture", source))))


def as_text(feedback: ChapterFeedback) -> bytes:
    return "".join(f"{line}\n" for line in text_lines(feedback)).encode()


def text_lines(feedback: ChapterFeedback) -> list[str]:
    """The marks, mistakes and comments, without the questions and answers."""
    total = f"{points(feedback.score)} / {points(feedback.points)}"
    lines = [f"Feedback for {feedback.student} on {feedback.chapter}: {total}"]
    for part in feedback.parts:
        name, penalty = part.notebook.name, part.scores.late_penalty
        late = f", after a late penalty of {points(penalty)}" if penalty else ""
        lines += ["", f"{name}.ipynb: {points(part.total)} / {points(part.marked_points)}{late}"]
        lines += ["It was not handed in."] if part.notebook.file is None else part.notebook.notes
        for exercise in part.exercises:
            lines += _exercise_lines(exercise) if part.notebook.file else exercise.comments
        lines += part.other_comments
    return printable("\n".join(lines)).splitlines()


def _exercise_lines(exercise: Exercise) -> Iterator[str]:
    title = Markup.escape(exercise.title).striptags()
    blank = ", not attempted" if exercise.result is Result.BLANK else ""
    yield f"{title}: {points(exercise.score)} / {points(exercise.points)}{blank}"
    for check in exercise.checks:
        if check.result in (Result.WRONG, Result.PARTLY):
            said = [f"Mistake: {each.name}. {each.told}" for each in check.mark.mistakes]
            said = said or [shortened(line, _LONGEST_MESSAGE) for line in check.lines[:2]]
            yield from (f"  {line}" for line in said)
    for comment in exercise.comments:
        yield "  Your instructor's comment:"
        yield from (f"  {line}" for line in comment.splitlines())


# What opens under a name that ends so, the best first.
FORMS: dict[str, Callable[[ChapterFeedback], bytes]] = {
    ".html": as_page,
    ".htm": as_page,
    ".ipynb": as_notebook,
    ".zip": as_zipped_page,
    ".txt": as_text,
    ".json": as_notebook,
}
