from datetime import datetime

import pytest

from betahat.errors import BetahatError

PLUGIN = """\
from nbgrader.plugins import BasePlugin

class PointADay(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return total_seconds_late / 86400
"""


def test_penalties_follow_dates_extensions_and_marks_with_no_notebook_run(graded):
    def penalties():
        assert graded.grade().graded == 0
        bob = graded.rows()["bob"]
        return bob["start"][0], bob["sums"][0]

    (graded.root / "late_by_days.py").write_text(PLUGIN)
    graded.configure('c.AssignLatePenalties.plugin_class = "late_by_days.PointADay"')
    assert penalties() == (None, None)
    with graded.folder.gradebook() as book:
        book.update_or_create_assignment("week", duedate="2030-01-01 12:00:00 UTC")
    assert penalties() == (2, 1)  # Never more than the score.
    graded.set("bob", "why", manual_score=3)
    assert penalties() == (2, 2)
    with graded.folder.gradebook() as book:
        book.grant_extension("week", "bob", hours=36)
    assert penalties() == (0.5, 0.5)
    (graded.submitted("bob") / "timestamp.txt").write_text("2030-01-02 00:00:00 UTC")
    assert penalties() == (None, None)
    assert graded.rows()["bob"]["time"] == datetime(2030, 1, 2)


def test_a_plugin_that_cannot_be_loaded_is_named(graded):
    graded.configure('c.AssignLatePenalties.plugin_class = "nowhere.Plugin"')
    with pytest.raises(BetahatError, match="late submission plugin cannot be loaded"):
        graded.grade()
