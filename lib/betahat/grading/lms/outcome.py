"""What collecting or exporting has to tell the instructor."""

from dataclasses import dataclass, field

from betahat.grading.lms.people import Person


@dataclass
class Outcome:
    """``notes`` and ``problems`` are lists by heading. A problem needs the instructor."""

    summary: list[str] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=dict)
    problems: dict[str, list[str]] = field(default_factory=dict)

    def note(self, heading: str, line: str) -> None:
        self.notes.setdefault(heading, []).append(line)

    def problem(self, heading: str, line: str) -> None:
        self.problems.setdefault(heading, []).append(line)


def label(student: str, person: Person) -> str:
    return f"{student} ({person.name})" if person.name else student


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"
