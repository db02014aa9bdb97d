"""What a run of the grader found."""

from collections.abc import Callable
from dataclasses import dataclass, field

# Told the name of a step, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]


@dataclass
class Summary:
    """Every dictionary is by student.

    ``problems`` and ``to_mark_again`` need the instructor, and ``notes`` are only for them to know.
    ``to_mark`` counts the answers that nobody has marked yet. ``labels`` add names to ids.
    """

    students: int
    graded: int = 0
    unchanged: int = 0
    new_feedback: int = 0
    to_mark: int = 0
    labels: dict[str, str] = field(default_factory=dict)
    late: dict[str, str] = field(default_factory=dict)
    problems: dict[str, list[str]] = field(default_factory=dict)
    to_mark_again: dict[str, list[str]] = field(default_factory=dict)
    notes: dict[str, list[str]] = field(default_factory=dict)

    def label(self, student: str) -> str:
        return self.labels.get(student, student)
