"""Reading a mark: how it came out, and what its message says of the mistake."""

from enum import StrEnum

from betahat import exercises
from betahat.checking.exercise import Distractor, Mistake
from betahat.grading.results import Mark, Status


class Result(StrEnum):
    """How a graded cell stands in the gradebook, after any marking by hand."""

    RIGHT = "right"
    PARTLY = "partly"
    WRONG = "wrong"
    BLANK = "blank"
    WAITING = "waiting"


def result_of(score: float | None, points: float, status: Status | None) -> Result:
    """The score decides. The status tells a blank from a wrong answer, and serves at 0 points."""
    if score is None:
        return Result.WAITING
    if score > 0:
        return Result.RIGHT if score >= points - 1e-9 else Result.PARTLY
    if status is Status.NOT_ATTEMPTED:
        return Result.BLANK
    return Result.WRONG if points or status is Status.WRONG else Result.RIGHT


def split_message(mark: Mark) -> tuple[list[str], str]:
    """The lines of a verdict, and apart from them the nudge that follows the mistake's name."""
    lines = [line.removeprefix("  ") for line in mark.message.lstrip("✓✗○ ").splitlines()]
    opening = f"Mistake: {mark.mistake}. "
    advice = [line for line in lines if mark.mistake and line.startswith(opening)]
    # A second such line is one that the student's code printed, and there is no telling which.
    if len(advice) != 1:
        return lines, ""
    lines.remove(advice[0])
    return lines, advice[0].removeprefix(opening)


def declared_mistake(exercise: str, name: str | None) -> Mistake | Distractor | None:
    """A mistake as the course declares it. None for a general slip or another's exercise."""
    topic = exercise.partition(".")[0]
    if name is None or topic not in _TOPICS:
        return None
    known = getattr(exercises.of_topic(topic).get(exercise), "mistakes", ())
    return next((mistake for mistake in known if mistake.name == name), None)


_TOPICS = frozenset(exercises.topics())
