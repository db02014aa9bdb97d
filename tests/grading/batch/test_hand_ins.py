import os
from datetime import datetime

import pytest

from betahat.grading.batch import hand_ins
from betahat.grading.batch.hiding import private_paths, usual_private_paths


@pytest.fixture
def place(week):
    week.submitted("ada").mkdir(parents=True)
    return week.submitted("ada")


def read(week, student="ada"):
    return hand_ins.read_hand_in(week.folder, student, "week")


def test_clutter_and_ignored_files_are_passed_over(week, place):
    for name in ("a/b.txt", "__MACOSX/x", ".DS_Store", ".ipynb_checkpoints/x", "x.pyc"):
        (place / name).parent.mkdir(exist_ok=True)
        (place / name).write_text("x")
    assert read(week).files == {"a/b.txt": b"x"}


def test_links_out_and_pipes_are_not_opened(week, place):
    (place / "own").write_text("x")
    (place / "inside").symlink_to("own")
    (place / "masters").symlink_to(week.folder.source("week"))
    (place / "loop").symlink_to("loop")
    os.mkfifo(place / "pipe")
    found = read(week)
    assert found.files == {"inside": b"x", "own": b"x"}
    assert (len(found.notes), found.problems) == (3, [])


def test_a_notebook_that_is_a_link_to_the_master_is_a_problem_and_not_a_zero(week):
    week.hand_in("ada", notebooks=["start"])
    (week.submitted("ada") / "sums.ipynb").symlink_to(week.folder.source("week") / "sums.ipynb")
    problems = week.grade().problems
    assert problems == {"ada": ["sums.ipynb was not read: it is a link out of their folder."]}
    assert week.rows()["ada"]["sums-double-check"] == (None, None, True)


def test_a_folder_that_is_a_link_is_refused(week, place):
    (week.root / "submitted/bob").symlink_to(place.parent)
    assert read(week, "bob").files is None
    assert "link" in read(week, "bob").problems[0]


def test_limits(week, place, monkeypatch):
    monkeypatch.setattr(hand_ins, "MOST_MEGABYTES", 1)
    (place / "a.csv").write_bytes(bytes(500_000))
    (place / "z.ipynb").write_bytes(bytes(600_000))
    assert list(read(week).files) == ["z.ipynb"]
    assert read(week).notes == ["a.csv was not read: a submission may hold 1 MB."]
    monkeypatch.setattr(hand_ins, "MOST_FILES", 1)
    assert read(week).files is None


@pytest.mark.parametrize(
    ("written", "time", "problems"),
    [
        (b"2030-01-01 13:00:00 UTC\n", datetime(2030, 1, 1, 13), 0),
        (b"2030-07-01 08:00:00.000000 Europe/Paris", datetime(2030, 7, 1, 6), 0),
        (b" \n", None, 0),
        (b"last night", None, 1),
        (b"\xff\x00", None, 1),
        (b"9" * 40, None, 1),
    ],
)
def test_timestamps(week, place, written, time, problems):
    (place / "timestamp.txt").write_bytes(written)
    found = read(week)
    assert (found.timestamp, len(found.problems)) == (time, problems)


def test_wherever_the_class_folder_leads_is_private(week, place, tmp_path):
    assert private_paths(week.folder, None) == usual_private_paths(week.root) == [week.root]
    for name in ("data", "bob", "marked", "linked"):
        (tmp_path / name).mkdir()
    (week.folder.source("week") / "data").symlink_to(tmp_path / "data")
    (week.root / "submitted/bob").symlink_to(tmp_path / "bob")
    (week.root / "feedback").symlink_to(tmp_path / "linked")
    week.configure('c.CourseDirectory.autograded_directory = "../marked"')
    assert private_paths(week.folder, None) == sorted(tmp_path.iterdir())
