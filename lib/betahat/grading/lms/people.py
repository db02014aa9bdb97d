"""What is known of each student: their names, and their ids by kind."""

import json

from betahat.grading.class_folder import ClassFolder


def other_ids(folder: ClassFolder) -> dict[str, tuple[str, ...]]:
    """Each student's other known ids, such as a login, a student number and an email address."""
    path = folder.own_folder / "students.json"
    known = json.loads(path.read_bytes())["students"] if path.exists() else {}
    return {student: tuple(person["ids"].values()) for student, person in known.items()}
