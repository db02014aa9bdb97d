"""Late penalties, by the plugin that the class's nbgrader settings name."""

import logging
import sys
from collections.abc import Collection
from datetime import datetime, timedelta

from nbgrader.preprocessors import AssignLatePenalties

from betahat.errors import BetahatError
from betahat.grading.class_folder import SETTINGS, ClassFolder
from betahat.grading.class_folder.gradebook import Entry


class LatePolicy:
    def __init__(self, folder: ClassFolder, due: datetime | None) -> None:
        self._due = due
        # nbgrader's guide has the plugin's module lie in the class folder.
        sys.path.insert(0, str(folder.root))
        try:
            silent = logging.Logger("nbgrader", level=logging.CRITICAL)
            step = AssignLatePenalties(config=folder.layout.config, log=silent)
            step.init_plugin()
        except Exception as error:  # The plugin is the instructor's own Python.
            raise _failure("cannot be loaded", error) from error
        finally:
            sys.path.remove(str(folder.root))
        self._plugin = step.plugin_inst

    def seconds_late(self, entry: Entry) -> float:
        if self._due is None or entry.timestamp is None:
            return 0
        due = self._due + (entry.extension or timedelta())
        return max(0, (entry.timestamp - due).total_seconds())

    def apply(self, student: str, entry: Entry, *, not_handed_in: Collection[str]) -> None:
        """Set each notebook's penalty from its present score, manual marks included."""
        late = self.seconds_late(entry)
        for name, sheet in entry.sheets.items():
            score = sum(grade.score or 0.0 for grade in sheet.grades.values())
            applies = late and name not in not_handed_in
            sheet.late_submission_penalty = self._penalty(student, score, late) if applies else None

    def _penalty(self, student: str, score: float, late: float) -> float | None:
        try:
            penalty = self._plugin.late_submission_penalty(student, score, late)
            return None if penalty is None else min(max(float(penalty), 0), score)
        except Exception as error:
            raise _failure(f"fails for {student!r}", error) from error


def _failure(what: str, error: Exception) -> BetahatError:
    return BetahatError(
        f"The late submission plugin {what} ({type(error).__name__}: {error}). Correct it, or its "
        f"settings in {SETTINGS}, and grade again."
    )
