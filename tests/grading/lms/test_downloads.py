import unicodedata

import pytest
from lms_class import notebook, zipped

ADA, BO, SPREAD = notebook(by="ada"), notebook(by="bo"), notebook("2_spread", "ada")
BLACKBOARD = "{}_{}_attempt_2026-09-14-21-05-33{}".format
DOWNLOADS = {
    "Canvas": (
        ["okaforada_4101_880011_1_line-1.ipynb", "van_dijkbo_LATE_4102_880057_01_02_hw.ipynb"],
        ["4101", "4102"],
    ),
    "Canvas (anonymous)": (
        ["anon_x7Kq2_880060_01_slr.ipynb", "anon_y1234_880061_01_slr.ipynb"],
        ["x7Kq2", "y1234"],
    ),
    "Moodle": (
        [
            "Ada Okafor_5301_assignsubmission_file_/a.ipynb",
            "bo_v_Bo van Dijk_5302_assignsubmission_file_01_slr.ipynb",
        ],
        ["5301", "5302"],
    ),
    "Blackboard": (
        [
            BLACKBOARD("HW 1_slr", login, "_01_slr.ipynb")
            for login in ("a_okafor", "bo@example.edu")
        ],
        ["a_okafor", "bo@example.edu"],
    ),
    "Brightspace": (
        [
            "61001-90210 - Ada Okafor-Eze - Sep 14, 2026 905 PM/a - b.ipynb",
            "61002-90210 - Bo - van Dijk - Sep 15, 2026 1210 AM - 01_slr - Copy.ipynb",
        ],
        ["61001", "61002"],
    ),
    "a plain folder, by student": (["ada/hw.ipynb", "bo/work/hw.ipynb"], ["ada", "bo"]),
    "a plain folder, by chapter": (["ada/01_slr/a.ipynb", "bo/01_slr/b.ipynb"], ["ada", "bo"]),
    "a plain folder, by file": (["ada.ipynb", "bo_1_line.ipynb"], ["ada", "bo"]),
}


@pytest.mark.parametrize("form", ["zip", "zip of a folder", "folder"])
@pytest.mark.parametrize("source", DOWNLOADS)
def test_each_download_gives_each_student_their_own_bytes(room, source, form):
    paths, students = DOWNLOADS[source]
    download = dict(zip(paths, [ADA, BO], strict=True))
    download |= {"__MACOSX/._x.ipynb": b"", ".DS_Store": b"", ".ipynb_checkpoints/c.ipynb": BO}
    if source == "Brightspace":
        download["index.html"] = b"<html>"
    if form != "zip":
        download = {f"week 1/{path}": data for path, data in download.items()}
    if form == "folder":
        for path, data in download.items():
            room.file(path, data)
        download = room.scratch / "week 1"

    result = room.collect(download)

    assert result.exit_code == 0, result.output
    assert f"2 students from {source.partition(',')[0]}" in result.output
    assert room.students() == students
    for student, data in zip(students, [ADA, BO], strict=True):
        files = room.submitted(student)
        assert ("timestamp.txt" in files) == (source in ("Blackboard", "Brightspace"))
        assert files.keys() <= {"1_line.ipynb", "timestamp.txt"}
        assert files["1_line.ipynb"] == data


def test_what_cannot_be_matched_or_graded_is_listed_and_the_rest_collected(room):
    result = room.collect(
        {
            "okaforada_LATE_4101_880011_a.ipynb": ADA,
            "anon_x7Kq2_880060_01_slr.ipynb": BO,
            "notes\x1b[2J.ipynb": BO,
            "bo_4102_text.html": b"<p>Sorry",
            "cy_4103_880070_scan.pdf": b"%PDF",
        }
    )

    assert result.exit_code == 1
    assert room.students() == ["4101", "4102", "4103"]
    assert room.submitted("4101") == {"1_line.ipynb": ADA}
    for line in ["anon_x7Kq2_880060", "notes [2J", "4102 (bo): text.html", "4103 (cy): scan.pdf"]:
        assert line in result.output
    assert "the LMS to apply:\n  4101 (okaforada)" in result.output


@pytest.mark.parametrize(
    ("title", "logins", "receipt"),
    [
        ("01_slr", ["a_okafor"], False),
        ("01_slr", ["s_001", "s_002"], False),
        ("01_slr_resit", ["ada", "b_o"], False),
        ("Week_1", ["a_okafor"], True),
        ("Week_1", ["st_ada", "st_bo"], True),
    ],
)
def test_a_blackboard_username_is_told_from_the_title(room, title, logins, receipt):
    download = {BLACKBOARD(title, login, "_a.ipynb"): ADA for login in logins}
    if receipt:
        download[BLACKBOARD(title, logins[0], ".txt")] = f"Name: Ada Okafor ({logins[0]})\r\n"

    assert room.collect(download).exit_code == 0
    assert room.students() == logins
    assert room.submitted(logins[0]).keys() == {"1_line.ipynb", "timestamp.txt"}


def test_a_students_zip_is_opened_and_their_notebooks_named_by_content(room):
    inner = {"hw/final.ipynb.txt": SPREAD, "hw/old/2_spread.ipynb": ADA, "hw/data/a.csv": b"1"}

    room.collect({"okaforada_4101_880011_hw.zip": zipped(inner)})

    assert room.submitted("4101") == {
        "1_line.ipynb": ADA,
        "2_spread.ipynb": SPREAD,
        "data/a.csv": b"1",
    }


def test_a_name_is_restored_only_where_that_is_sure(room):
    files = {"ada/a.ipynb": ADA, "ada/b.ipynb": BO, "ada/c.ipynb": b"{", "bo/1_line-1.ipynb": b"{"}

    assert room.collect(files).exit_code == 0
    assert room.submitted("ada") == {"a.ipynb": ADA, "b.ipynb": BO, "c.ipynb": b"{"}
    assert room.submitted("bo") == {"1_line.ipynb": b"{"}


@pytest.mark.parametrize(
    "path", ["ada_4101_880011_{}", "Ada O_5301_assignsubmission_file/{}", "ada/{}"]
)
def test_a_students_file_cannot_pass_for_their_time_or_their_record(room, path):
    files = {"a.ipynb": ADA, "Timestamp.txt": b"2001-01-01 00:00:00 UTC", ".betahat.json": b"{}"}

    room.collect({path.format(name): data for name, data in files.items()})

    kept = room.submitted(room.students()[0])
    assert kept.keys() == {"1_line.ipynb", "Timestamp-2.txt", ".betahat-2.json"}


def test_nbgraders_layout_keeps_its_times_and_leaves_other_chapters_out(room):
    files = {"ada/01_slr/1_line.ipynb": ADA, "bo/02_mlr/1_fit.ipynb": notebook("1_fit")}
    files["ada/01_slr/timestamp.txt"] = "2026-09-14 21:05:33.25 -0400\n"

    room.collect(files, "--timezone", "Asia/Tokyo")

    assert room.students() == ["ada"]
    assert room.submitted("ada")["timestamp.txt"] == b"2026-09-15 01:05:33.250000 UTC"


@pytest.mark.parametrize("path", ["ada/hw.ipynb", "ada/01_slr/hw.ipynb", "submissions/ada.ipynb"])
def test_a_download_of_one_student_is_theirs(room, path):
    room.collect({path: ADA})

    assert room.students() == ["ada"]


def test_awkward_names_get_folders_that_every_system_keeps_apart(room):
    names = ["ada", "Ada", unicodedata.normalize("NFD", "Zoë"), "李明", "b[o]*", ".cy", "con"]

    room.collect({f"{name}/a.ipynb": notebook(by=name) for name in names})

    students = ["ada", "Ada-2", "Zoë", "李明", "b_o__", "_cy", "_con"]
    for name, student in zip(names, students, strict=True):
        assert room.submitted(student) == {"1_line.ipynb": notebook(by=name)}
    room.collect({"Ada/a.ipynb": ADA})
    assert room.submitted("Ada-2") == {"1_line.ipynb": ADA}


def test_files_whose_names_clash_are_all_kept(room):
    names = ["a", "a/b", "A/b", "x?", "x*", "timestamp.txt/c", "é" * 200 + ".py"]

    room.collect({"bo/a.ipynb": BO} | {f"ada/{name}": name for name in names})

    assert sorted(room.submitted("ada").values()) == sorted(name.encode() for name in names)


def test_another_chapters_download_is_refused(room):
    result = room.collect({"ada_4101_880011_a.ipynb": notebook("1_fit")})

    assert "has notebooks of 02_mlr, and none of 01_slr" in result.stderr
    assert room.students() == []


def test_a_number_that_several_names_share_is_not_taken_for_an_id(room):
    result = room.collect({"ada_2026_09_14.ipynb": ADA, "bo_2026_09_14.ipynb": BO})

    assert "ada_2026_09_14.ipynb" in result.stderr
    assert room.students() == []


def test_a_path_that_is_missing_or_holds_the_class_is_refused(room):
    assert "There is no" in room.collect(room.scratch / "lost.zip").stderr
    assert "class's own files" in room.collect(room.root).stderr
