import csv
import random
from datetime import datetime

import pytest
from lms_class import CHAPTER, notebook, tree
from nbgrader.plugins import CsvExportPlugin

from betahat.grading.class_folder.records import Record, save_record


def record(room, student, fingerprint="first", problems=()):
    save_record(room.root / "autograded" / student / CHAPTER, Record(fingerprint, [], [*problems]))


def test_scores_equal_nbgraders_own_export(room):
    draw = random.Random(1)
    room.mark({f"s{number}": draw.uniform(0, 6) for number in range(8)})
    with room.gradebook() as book:
        for submission in book.assignment_submissions(CHAPTER):
            submission.timestamp = datetime(2026, 9, 14, 21, 5)
            for sheet in submission.notebooks:
                sheet.late_submission_penalty = draw.choice([None, 0.25, 9])
                for grade in sheet.grades:
                    grade.manual_score = draw.choice([None, 0, 2.5])
                    grade.extra_credit = draw.choice([None, 1])
        book.db.commit()
        CsvExportPlugin(to=str(room.scratch / "stock.csv"), assignment=[CHAPTER]).export(book)
    stock = list(csv.DictReader((room.scratch / "stock.csv").read_text().splitlines()))

    _, ours = room.table()

    assert len(stock) == len(ours) == 8
    assert {float(row["score"]) > 0 for row in stock} == {True, False}
    for theirs in stock:
        row = ours[theirs["student_id"]]
        assert float(row["score"]) == pytest.approx(float(theirs["score"]), abs=1e-6)
        assert float(row["late_penalty"]) == float(theirs["late_submission_penalty"])
        assert float(row["max_score"]) == float(theirs["max_score"]) == 20
        assert row["timestamp"] == f"{theirs['timestamp']} UTC"


def test_work_that_is_not_graded_in_full_gets_no_mark_rather_than_zero(room):
    room.collect({f"{name}.ipynb": notebook() for name in ("waits", "broken", "failed")})
    room.mark({"broken": 3})
    record(room, "broken", problems=["2_spread.ipynb is damaged."])
    with room.gradebook() as book:
        book.add_student("absent")
        book.add_submission(CHAPTER, "failed")

    result, rows = room.table()

    assert result.exit_code == 1
    assert {student: (row["score"], row["state"]) for student, row in rows.items()} == {
        "absent": ("", "not handed in"),
        "broken": ("", "needs attention: 2_spread.ipynb is damaged."),
        "failed": ("", "not graded yet"),
        "waits": ("", "not graded yet"),
    }


def test_the_mark_of_an_earlier_attempt_is_not_exported(room):
    room.collect({"ada.ipynb": notebook()})
    room.mark({"ada": 3})
    record(room, "ada")
    room.collect({"ada.ipynb": notebook(by="again")})

    assert room.table()[1]["ada"]["state"] == "newer work is not graded yet"
    record(room, "ada", "second")
    assert room.table()[1]["ada"]["score"] == "3"


def test_answers_that_await_marking_are_counted_beside_the_marks_so_far(room):
    room.mark({"ada": 3})
    with room.gradebook() as book:
        grade = book.find_grade("why", "1_line", CHAPTER, "ada")
        grade.auto_score, grade.needs_manual_grade = None, True
        book.db.commit()

    result, rows = room.table()

    assert (result.exit_code, rows["ada"]["score"]) == (0, "3")
    assert "1 answer waiting" in result.stdout


@pytest.mark.parametrize("name", ["=1+1", "+Zoë", "-2", "@SUM(A1)", "\t=1", "a;=1"])
def test_text_that_starts_like_a_formula_stays_text(room, name):
    room.mark({"=ada": 3})
    with room.gradebook() as book:
        book.update_or_create_student("=ada", first_name=name)

    assert room.table()[1]["'=ada"]["name"] == ("a;'=1" if ";" in name else f"'{name.strip()}")


@pytest.mark.parametrize(
    "out",
    ["lms.csv", "link.csv", "class/gradebook.db", "class/submitted/a.csv", "class/.betahat/a"],
)
def test_neither_the_lms_file_nor_the_classs_data_is_written_over(room, out):
    room.mark({"ada": 3})
    sheet = room.file("lms.csv", "id,01_slr\nada,\n")
    (room.scratch / "link.csv").hardlink_to(sheet)
    before = tree(room.scratch)

    result = room.run("export", CHAPTER, "--into", sheet, "--out", room.scratch / out)

    assert result.exit_code == 1
    assert tree(room.scratch) == before


def test_an_export_that_cannot_be_meant_is_refused(room):
    assert "Nobody has handed in" in room.export()[0].stderr
    assert "--into" in room.export(None, "--column", "Homework")[0].stderr


def test_a_tilde_that_the_shell_left_means_the_home_folder(room, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(room.scratch))
    monkeypatch.chdir(room.root)
    room.file("ada.ipynb", notebook())
    room.file("lms.csv", "id,01_slr\nada,\n")
    assert room.collect("~/ada.ipynb", "--roster", "~/lms.csv").exit_code == 0
    room.mark({"ada": 3})

    room.run("export", CHAPTER, "--into", "~/lms.csv", "--out", "~/marks.csv")

    assert (room.scratch / "marks.csv").read_text() == "id,01_slr\nada,3\n"
