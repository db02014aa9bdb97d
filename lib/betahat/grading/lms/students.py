"""The class's students, in betahat's own list and in nbgrader's gradebook together."""

from dataclasses import dataclass, field, replace

from nbgrader.api import Gradebook, Student

from betahat.grading.class_folder import ClassFolder
from betahat.grading.lms.matching import match
from betahat.grading.lms.names import claim, student_id
from betahat.grading.lms.people import Id, Person, read_people, save_people
from betahat.grading.lms.roster import Roster

_ID_FROM = [Id.CANVAS, Id.BRIGHTSPACE, Id.LOGIN, Id.PLAIN, Id.NUMBER, Id.EMAIL, Id.PARTICIPANT]


@dataclass
class Identified:
    """``ids`` has a student id for each of the download's, and ``doubts`` is by student id."""

    ids: dict[str, str] = field(default_factory=dict)
    people: dict[str, Person] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)
    absent: list[int] = field(default_factory=list)


def known_students(folder: ClassFolder, chapter: str, gradebook: Gradebook) -> dict[str, Person]:
    """Everyone who was collected, is in the gradebook, or has a folder in ``submitted/``."""
    known = dict.fromkeys(folder.students(chapter), Person()) | read_people(folder, chapter)
    for row in gradebook.db.query(Student):
        ids = {Id.EMAIL: row.email, Id.LMS_USER: row.lms_user_id}
        given = {kind.value: value for kind, value in ids.items() if value}
        entered = Person(given, row.first_name or "", row.last_name or "")
        known[row.id] = known.get(row.id, Person()).completed_by(entered)
    return {
        student: person.completed_by(Person({Id.NBGRADER: student}))
        if student not in person.ids.values()
        else person
        for student, person in known.items()
    }


def identify(
    people: dict[str, Person], known: dict[str, Person], roster: Roster | None
) -> Identified:
    """Give each person in a download their id in the class."""
    result, doubts = Identified(), {}
    fuller = dict(people)
    before = match(people, known, names=False).sure
    if roster:
        rows = _rows_for(people, roster)
        sought = {
            key: p.completed_by(known.get(before.get(key, ""), p)) for key, p in people.items()
        }
        listed = match(sought, rows, names=True)
        for key, row in listed.sure.items():
            fuller[key] = Person(people[key].ids).completed_by(rows[row]).completed_by(people[key])
        for key in people.keys() - listed.sure.keys():
            fits = " and ".join(map(roster.describe, listed.ambiguous.get(key, [])))
            doubts[key] = f"is ambiguous on the roster: {fits}" if fits else "is not on the roster"
        seen = {*listed.sure.values(), *(row for each in listed.ambiguous.values() for row in each)}
        result.absent = [row for row in rows if row not in seen]
    claimed = set(before.values())
    others = {student: person for student, person in known.items() if student not in claimed}
    found = match({k: p for k, p in fuller.items() if k not in before}, others, names=False)
    for key, students in found.ambiguous.items():
        doubts[key] = f"could be the known student {' or '.join(students)}"
    taken = {student.casefold() for student in known}
    for key, person in sorted(fuller.items(), reverse=True):
        student = (
            before.get(key) or found.sure.get(key) or claim(_new_id(people[key], person), taken)
        )
        result.ids[key], result.people[student] = student, person
        if key in doubts:
            result.doubts[student] = doubts[key]
    return result


def enrol(
    folder: ClassFolder, chapter: str, gradebook: Gradebook, people: dict[str, Person]
) -> None:
    """Remember students, and show formgrader their names. What the instructor entered stays."""
    earlier = read_people(folder, chapter)
    people = {id_: each.completed_by(earlier.get(id_, each)) for id_, each in people.items()}
    rows = {row.id: row for row in gradebook.db.query(Student)}
    for student, person in people.items():
        if student not in rows:
            gradebook.db.add(rows.setdefault(student, Student(id=student)))
        ours = _columns(earlier.get(student, Person()))
        for column, value in _columns(person).items():
            if value and getattr(rows[student], column) in (None, "", ours[column]):
                setattr(rows[student], column, value)
    save_people(folder, chapter, people)
    # With the setting off, the gradebook's students are the class, and grading lists the others.
    if not folder.layout.config.Autograde.get("create_student", True):
        for row in list(gradebook.db.new):
            gradebook.db.expunge(row)
    gradebook.db.commit()


def _columns(person: Person) -> dict[str, str]:
    texts = {"first_name": person.first, "last_name": person.last}
    texts["email"] = person.ids.get(Id.EMAIL, "")
    # Students can choose their own names, and formgrader puts them in its pages.
    return {
        column: "".join(c for c in text if c.isprintable() and c not in '<>"\\')[:128]
        for column, text in texts.items()
    }


def _rows_for(people: dict[str, Person], roster: Roster) -> dict[int, Person]:
    """The roster's people. Another assignment's worksheet serves as a plain class list."""
    numbers = {person.ids.get(Id.PARTICIPANT) for person in people.values()} - {None}
    if any(person.ids.get(Id.PARTICIPANT) in numbers for person in roster.people.values()):
        return roster.people
    return {
        row: replace(person, ids={k: v for k, v in person.ids.items() if k != Id.PARTICIPANT})
        for row, person in roster.people.items()
    }


def _new_id(downloaded: Person, with_roster: Person) -> str:
    """The download's own id, unless that lasts for one assignment and the roster has a better."""
    ids = with_roster.ids if Id.PARTICIPANT in downloaded.ids else downloaded.ids
    if with_roster is downloaded and Id.PARTICIPANT in ids:
        return student_id(ids[Id.PARTICIPANT])
    return student_id(next(ids[kind] for kind in _ID_FROM if kind in ids))
