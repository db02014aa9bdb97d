"""A notebook's marks, from its trial."""

from collections.abc import Iterator
from dataclasses import replace

from betahat.grading.cells.master import Master
from betahat.grading.marking.attempts import Attempt
from betahat.grading.marking.tests import split_test
from betahat.grading.marking.trials import Trial
from betahat.grading.mishaps import explained, mistake_in
from betahat.grading.pages.markup import with_pictures
from betahat.grading.results import Answer, Mark, Status

_MOST_NOTES = 10


def marks_of(trial: Trial) -> list[Mark]:
    """A mark for each graded cell and task, in the master's order."""
    marks = []
    for index, cell in enumerate(trial.master.released):
        if not (cell.is_graded or cell.is_task):
            continue
        places = _answer_places(trial, index)
        answers = [_answer(trial, place) for place in places]
        mark = replace(blank_mark(trial.master, index), answers=answers)
        is_tried = any(trial.cells[place].is_students for place in places)
        if cell.is_test:
            attempt = _as_told(trial, trial.attempts[index], places, is_tried=is_tried)
            mark = replace(
                mark,
                status=attempt.status,
                earned=attempt.earned,
                message=attempt.message,
                mistake=attempt.mistake,
            )
        elif is_tried or not cell.is_answer:
            mark = replace(mark, status=Status.TO_MARK, earned=None)
        marks.append(mark)
    return marks


def blank_mark(master: Master, index: int) -> Mark:
    """The mark for a cell that was not attempted."""
    cell = master.released[index]
    name = str(cell.grade_id)
    if cell.is_test and (checks := split_test(master.full[index]).checks):
        name = checks[0].exercise
    elif master.display_only:
        name = name.replace("-", ".", 1)
    return Mark(str(cell.grade_id), name, Status.NOT_ATTEMPTED, cell.points, 0)


def notes_on(trial: Trial) -> list[str]:
    """The cells that failed outside any answer."""
    judged = {
        place
        for index, cell in enumerate(trial.master.released)
        if cell.is_graded
        for place in _answer_places(trial, index)
    }
    notes = [
        f"The cell that starts `{trial.cells[place].cell.source.strip().splitlines()[0]:.60}` "
        f"failed. {explained(run):.300}"
        for place, run in trial.runs.items()
        if run.error_name not in (None, "WrongAnswer", "NotAttempted") and place not in judged
    ]
    return notes[:_MOST_NOTES]


def _as_told(trial: Trial, attempt: Attempt, places: list[int], *, is_tried: bool) -> Attempt:
    """A failure that comes from the answer's cell not running is told as that."""
    if attempt.passed:
        return attempt
    if not is_tried:
        return Attempt(Status.NOT_ATTEMPTED, 0)
    own = [place for place in places if trial.cells[place].origin is not None]
    failed = [trial.runs[place] for place in own if trial.runs[place].error_name]
    is_undefined = attempt.status is Status.NOT_ATTEMPTED or attempt.message.startswith("NameError")
    if failed and is_undefined and failed[-1].error_name != "NotImplementedError":
        mistake = mistake_in(failed[-1]) or "cell does not run"
        return Attempt(
            Status.WRONG, 0, f"Your answer's cell failed. {explained(failed[-1])}", mistake
        )
    if attempt.status is Status.NOT_ATTEMPTED:
        return replace(attempt, message="")
    return attempt


def _answer_places(trial: Trial, index: int) -> list[int]:
    """The cells that a graded cell judges: its answers, and the student's own cells beside them."""
    place_of = {placed.origin: place for place, placed in enumerate(trial.cells)}
    question = trial.master.question_of(index)
    origins = question.answers if question else [index]
    places = {place_of[origin] for origin in origins}
    is_code = trial.master.released[index].is_code
    for start in list(places):
        for step in (-1, 1):
            places.update(_own_cells(trial, start, step, is_code=is_code))
    return sorted(place for place in places if not trial.cells[place].cell.is_task)


def _own_cells(trial: Trial, start: int, step: int, *, is_code: bool) -> Iterator[int]:
    is_task = trial.cells[start].cell.is_task
    for place in range(start + step, len(trial.cells) if step > 0 else -1, step):
        placed = trial.cells[place]
        if placed.origin is not None:
            return
        if placed.is_students and (is_task or placed.cell.is_code == is_code):
            yield place


def _answer(trial: Trial, place: int) -> Answer:
    cell, run = trial.cells[place].cell, trial.runs.get(place)
    source = with_pictures(cell.source, cell.attachments)
    return Answer(cell.grade_id, cell.kind, source, run.outputs if run else [])
