"""Filling one column of an LMS's own export."""

import math
import re
from collections import Counter

from betahat.errors import BetahatError
from betahat.grading.lms.matching import match
from betahat.grading.lms.people import Id, label
from betahat.grading.lms.roster import Column, Roster
from betahat.grading.lms.totals import Total
from betahat.grading.outcome import Outcome
from betahat.grading.text import counted

_EXCUSED = re.compile(r"ex|excused|exempt(ed)?", re.IGNORECASE)
_UNMARKED = re.compile(r"|-+|needs (grading|marking).*|in progress.*", re.IGNORECASE)
_NO_MARK = re.compile(r"#?n/?a|null|none|nan", re.IGNORECASE)
_DECIMAL = re.compile(r"-?\d*([.,])\d+ ?%?")
_TELL_APART = (
    "Give each one an id that the sheet has, with `nbgrader db student add STUDENT "
    "--lms-user-id=LOGIN_OR_EMAIL`"
)


def plain_number(value: float) -> str:
    """
    >>> plain_number(20.0), plain_number(0.1 + 0.2)
    ('20', '0.3')
    """
    return f"{value:.6f}".rstrip("0").rstrip(".")


def filled(
    roster: Roster, column: Column, totals: dict[str, Total], maximum: float, outcome: Outcome
) -> bytes:
    """The sheet with the marks in it. What is worth knowing goes into ``outcome``."""
    rows, decimal, texts = _rows(roster, totals), _decimal_mark(roster, column), {}
    for student, total in totals.items():
        who = label(student, total.person)
        if total.score is None:
            continue
        if student not in rows:
            outcome.problem(f"Graded, but no row is theirs. {_TELL_APART}:", who)
            continue
        old, new = roster.sheet.text(rows[student], column.index), plain_number(total.score)
        if _EXCUSED.fullmatch(old):
            outcome.note("Excused, and left so:", who)
        elif _number(old) == float(new):
            continue
        elif _UNMARKED.fullmatch(old) or _NO_MARK.fullmatch(old) or _number(old) is not None:
            texts[rows[student]] = new.replace(".", decimal)
            if not _UNMARKED.fullmatch(old):
                outcome.note(
                    "Replaced. Check these before you import:", f"{who}: {old} is now {new}"
                )
        else:
            outcome.problem("Kept, since the cell holds text:", f"{who}: '{old}', not {new}")
    outcome.summary.append(
        f"Filled {counted(len(texts), 'cell')} of '{column.header}' in {roster.layout.name}."
    )
    theirs = _number(column.maximum or "")
    if theirs is not None and not math.isclose(theirs, maximum, abs_tol=0.005):
        outcome.note(
            "Warning: the maximum differs, and the marks are not scaled.",
            f"The chapter is out of {plain_number(maximum)}, and the column out of "
            f"{plain_number(theirs)}. Change it in the LMS before you import.",
        )
    return roster.sheet.with_column(column.index, texts)


def _rows(roster: Roster, totals: dict[str, Total]) -> dict[str, int]:
    people = {student: total.person for student, total in totals.items() if total.handed_in}
    found = match(people, roster.people, names=True)
    doubts = [
        f"{label(student, people[student])} fits {' and '.join(map(roster.describe, rows))}"
        for student, rows in found.ambiguous.items()
    ]
    if any(totals[student].score is not None for student in found.ambiguous):
        raise BetahatError(
            f"Nothing was written, since who is who in {roster.sheet.path} is ambiguous: "
            f"{'; '.join(doubts)}. Remove any repeated row. {_TELL_APART}, or use Moodle's "
            "grading worksheet."
        )
    numbers = [
        {person.ids.get(Id.PARTICIPANT) for person in (people[student], roster.people[row])}
        for student, row in found.sure.items()
    ]
    if any(len(pair - {None}) > 1 for pair in numbers):
        raise BetahatError(
            f"{roster.sheet.path} is the worksheet of another assignment: its participant numbers "
            "are not those of the download. Download this assignment's."
        )
    return found.sure


def _decimal_mark(roster: Roster, column: Column) -> str:
    """The column's own, or the sheet's, or else the one that goes with the separator."""
    sheet = roster.sheet
    own = [sheet.text(row, column.index) for row in range(len(sheet.rows))]
    others = (field.text for row in sheet.rows for field in row)
    for texts in ([*own, column.maximum or ""], others):
        if marks := Counter(found[1] for text in texts if (found := _DECIMAL.fullmatch(text))):
            return marks.most_common(1)[0][0]
    return "," if sheet.separator == ";" else "."


def _number(text: str) -> float | None:
    is_number = re.fullmatch(r"[-+]?(\d*[.,])?\d+([eE][-+]?\d+)?", text)
    return float(text.replace(",", ".")) if is_number else None
