"""What has to outlast a student's folder in ``autograded/``, which people delete to regrade."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from betahat.grading.class_folder import ClassFolder
from betahat.grading.class_folder.gradebook import Sheet
from betahat.grading.class_folder.state import DamagedStateError, read_state, save_state

# A digest of the answers that a mark judges, by their grade id. Cells with no id share "".
Digests = dict[str, str]


@dataclass(frozen=True)
class History:
    """Both fields are by notebook, and ``answers`` is then by graded cell.

    ``to_mark_again`` names the cells whose answer changed under a manual mark or comment.
    """

    answers: dict[str, dict[str, Digests]] = field(default_factory=dict)
    to_mark_again: dict[str, list[str]] = field(default_factory=dict)

    def still_flagged(self, notebook: str, sheet: Sheet) -> set[str]:
        """The cells to mark again that nobody has marked since."""
        cells = sheet.grades.keys() & self.to_mark_again.get(notebook, [])
        return {name for name in cells if sheet.grades[name].needs_manual_grade}

    def stale_scores(self, notebook: str, sheet: Sheet) -> set[str]:
        """The cells whose manual score was given to an answer that has since changed."""
        flagged = self.still_flagged(notebook, sheet)
        return {name for name in flagged if sheet.grades[name].manual_score is not None}


def read_history(folder: ClassFolder, student: str, chapter: str) -> History:
    """An empty history if there is none, or it is damaged."""
    with suppress(DamagedStateError):
        return read_state(_path(folder, student, chapter), History) or History()
    return History()


def save_history(folder: ClassFolder, student: str, chapter: str, history: History) -> None:
    save_state(_path(folder, student, chapter), history)


def _path(folder: ClassFolder, student: str, chapter: str) -> Path:
    return folder.own_folder / "history" / chapter / f"{student}.json"
