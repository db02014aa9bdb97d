"""Reading a mark: how it came out, and what its message says of the mistake."""

from enum import StrEnum
from functools import lru_cache

from betahat import exercises
from betahat.checking.exercise import Distractor, Mistake
from betahat.errors import BetahatError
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
    message, nudge = mark.message.lstrip("✓✗○ "), ""
    opening = f"Mistake: {mark.mistake}. "
    # If it stands twice, the student's code printed one of them, and there is no telling which.
    if mark.mistake and f"{message} ".count(opening) == 1:
        before, _, rest = f"{message} ".partition(opening)
        nudge, _, after = rest.partition("\n")
        message = f"{before.rstrip()}\n{after}".strip()
    return [line.removeprefix("  ") for line in message.splitlines()], nudge.strip()


def own_file_name(exercise: str) -> str:
    """The file in which an instructor would declare an exercise of their own."""
    return f"{exercise.partition('.')[0]}_exercises.py"


@lru_cache(maxsize=1024)
def declared_mistake(
    exercise: str, name: str | None, own_file: bytes = b""
) -> Mistake | Distractor | None:
    """A mistake as the course or ``own_file`` declares it. None for a general slip."""
    if name is None or not (own_file or exercise.partition(".")[0] in exercises.topics()):
        return None
    try:
        known = getattr(exercises.find(exercise, own_file=own_file), "mistakes", ())
    except BetahatError:  # A plain test, which has a grade id in place of an exercise's name.
        return None
    return next((mistake for mistake in known if mistake.name == name), None)
