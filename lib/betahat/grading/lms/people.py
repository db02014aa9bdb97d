"""What is known of each student: their name, and their ids by kind."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from betahat.grading.class_folder import ClassFolder
from betahat.grading.class_folder.state import read_state, save_state

_PEOPLE = "students.json"


class Id(StrEnum):
    """The kinds of id, the surest first."""

    CANVAS = "canvas"
    BRIGHTSPACE = "brightspace"
    PARTICIPANT = "participant"  # It holds for one assignment only.
    LOGIN = "login"
    NUMBER = "number"
    EMAIL = "email"
    # Any of the above may stand in these.
    PLAIN = "id"
    NBGRADER = "nbgrader"
    LMS_USER = "lms_user_id"


@dataclass(frozen=True)
class Person:
    """A student, as a download, a row of a sheet or the class folder knows them."""

    ids: dict[str, str] = field(default_factory=dict)
    first: str = ""
    last: str = ""

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}".strip()

    def completed_by(self, other: "Person") -> "Person":
        """With the ids that only ``other`` has, and its name if that is the fuller one."""
        named = self if self.first or not other.name or (self.name and not other.first) else other
        return replace(named, ids=other.ids | self.ids)


def person_called(name: str, ids: dict[str, str]) -> Person:
    """A person from their whole name.

    >>> person_called("van Dijk, Bo", {}).last, person_called("Ada N. Okafor", {}).last
    ('van Dijk', 'Okafor')
    """
    last, comma, first = name.partition(",")
    if not comma:
        first, _, last = " ".join(name.split()).rpartition(" ")
    return Person(ids, first.strip(), last.strip())


def label(student: str, person: Person) -> str:
    return f"{student} ({person.name})" if person.name else student


@dataclass(frozen=True)
class _Saved:
    """A person, with their ``participant`` numbers by chapter apart from their lasting ids."""

    ids: dict[str, str]
    first: str
    last: str
    participant: dict[str, str]


@dataclass(frozen=True)
class _ClassList:
    students: dict[str, _Saved] = field(default_factory=dict)


def other_ids(folder: ClassFolder) -> dict[str, tuple[str, ...]]:
    """Each student's other known ids, such as a login, a student number and an email address."""
    return {student: tuple(saved.ids.values()) for student, saved in _saved(folder).items()}


def read_people(folder: ClassFolder, chapter: str) -> dict[str, Person]:
    """Everyone whose work has been collected, with their participant number for one chapter."""
    people = {}
    for student, saved in _saved(folder).items():
        number = saved.participant.get(chapter)
        ids = saved.ids | ({Id.PARTICIPANT: number} if number else {})
        people[student] = Person(ids, saved.first, saved.last)
    return people


def save_people(folder: ClassFolder, chapter: str, people: dict[str, Person]) -> None:
    """Add these students, or replace what was known of them."""
    students = _saved(folder)
    for student, person in people.items():
        ids = {str(kind): value for kind, value in person.ids.items()}
        numbers = students[student].participant if student in students else {}
        if number := ids.pop(Id.PARTICIPANT, None):
            numbers[chapter] = number
        students[student] = _Saved(ids, person.first, person.last, numbers)
    save_state(folder.own_folder / _PEOPLE, _ClassList(students))


def _saved(folder: ClassFolder) -> dict[str, _Saved]:
    return (read_state(folder.own_folder / _PEOPLE, _ClassList) or _ClassList()).students
