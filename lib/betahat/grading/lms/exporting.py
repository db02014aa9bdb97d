"""From the gradebook to a file of marks."""

import csv
import io
import re
from pathlib import Path

from betahat.errors import BetahatError
from betahat.grading.class_folder import SETTINGS, ClassFolder
from betahat.grading.lms.attempts import attempts_folder
from betahat.grading.lms.filling import filled, plain_number
from betahat.grading.lms.people import label
from betahat.grading.lms.roster import read_roster
from betahat.grading.lms.totals import Total, read_totals
from betahat.grading.outcome import Outcome
from betahat.grading.text import counted

_HEADER = ["student_id", "name", "score", "max_score", "late_penalty", "timestamp", "state"]


def export_marks(
    folder: ClassFolder, chapter: str, out: Path, *, into: Path | None, column: str | None
) -> Outcome:
    """Write a chapter's marks as a new CSV, or as a copy of ``into`` with one column filled."""
    _check_target(folder, out, into)
    roster = read_roster(into) if into else None
    totals, maximum = read_totals(folder, chapter)
    if not any(total.handed_in for total in totals.values()):
        raise BetahatError(f"Nobody has handed in {chapter}. Collect and grade it first.")
    outcome = Outcome()
    for student, total in totals.items():
        if total.obstacle:
            line = f"{label(student, total.person)}: {total.obstacle}"
            outcome.problem(f"Handed in, but given no mark. See `betahat grade {chapter}`:", line)
    if roster:
        data = filled(roster, roster.column(chapter, column), totals, maximum, outcome)
    else:
        data = _table(totals, maximum)
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(data)
    marked = sum(total.score is not None for total in totals.values())
    outcome.summary.insert(0, f"{chapter}: {counted(marked, 'student')} with a mark. Wrote {out}.")
    if waiting := sum(total.waiting for total in totals.values()):
        outcome.summary.append(
            f"These are the marks so far, with {counted(waiting, 'answer')} waiting to be marked "
            "in formgrader."
        )
    return outcome


def _check_target(folder: ClassFolder, out: Path, into: Path | None) -> None:
    if out.is_dir() or out.suffix.lower() == ".xlsx":
        raise BetahatError(f"Cannot write text to {out}. Name a file such as marks.csv with --out.")
    if into and _is_within(out, into):
        raise BetahatError(f"--out would write over {into}. Give the filled copy another name.")
    layout = folder.layout
    steps = (layout.source_directory, layout.release_directory, layout.submitted_directory)
    names = (*steps, layout.autograded_directory, layout.feedback_directory, SETTINGS)
    own = [folder.root / name for name in (*names, layout.db_url.removeprefix("sqlite:///"))]
    if any(_is_within(out, path) for path in (*own, folder.own_folder, attempts_folder(folder))):
        raise BetahatError(f"{out} is among the class's own data. Choose another place for --out.")


def _is_within(path: Path, other: Path) -> bool:
    """Whether a path is the other or inside it, also by way of a link or another letter case."""
    places = [path.resolve(), *path.resolve().parents]
    same = (place.exists() and other.exists() and place.samefile(other) for place in places)
    return other.resolve() in places or any(same)


def _table(totals: dict[str, Total], maximum: float) -> bytes:
    stream = io.StringIO()
    writer = csv.writer(stream)
    writer.writerow(_HEADER)
    for student, total in totals.items():
        numbers = (
            "" if n is None else plain_number(n) for n in (total.score, maximum, total.penalty)
        )
        time = f"{total.time:%Y-%m-%d %H:%M:%S} UTC" if total.time else ""
        who = map(_as_text, (student, total.person.name))
        writer.writerow([*who, *numbers, time, _as_text(_state(total))])
    text = stream.getvalue()
    # Excel needs the byte-order mark to read accents, and some other programs trip on it.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "replace")


def _state(total: Total) -> str:
    if total.waiting:
        return f"{counted(total.waiting, 'answer')} to mark"
    return total.obstacle or ("graded" if total.handed_in else "not handed in")


def _as_text(text: str) -> str:
    """Text in which no spreadsheet finds a formula, even one that splits rows at semicolons."""
    printable = "".join(c if c.isprintable() else " " for c in text)
    return re.sub(r"(^|;)(?=[\s\"]*[-=+@])", r"\1'", printable)
