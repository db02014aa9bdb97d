import stat
import struct
import tracemalloc
from zipfile import ZipInfo

import pytest
from lms_class import notebook, tree, zipped

from betahat.grading.lms import archive

GOOD = {"ada/a.ipynb": notebook()}


def link():
    info = ZipInfo("bo/a.ipynb")
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return info


def with_field(data, offset, form, value):
    """A zip with one field of its last file's directory entry changed."""
    changed = bytearray(data)
    struct.pack_into(form, changed, data.rindex(b"PK\x01\x02") + offset, value)
    return bytes(changed)


def sized(size, content=b"x"):
    return with_field(zipped(GOOD | {"bo/big": content}), 24, "<I", size)


def nested(data, depth=1):
    return nested(zipped(GOOD | {"bo/in.zip": data}), depth - 1) if depth else data


REFUSED = {
    "climbs": (zipped(GOOD | {"bo/../../x": "x"}), "outside its folder"),
    "climbs on Windows": (zipped(GOOD | {"bo\\..\\..\\x": "x"}), "outside its folder"),
    "absolute": (zipped(GOOD | {"/x\x1b[2J": "x"}), "/x [2J leads outside"),
    "drive": (zipped(GOOD | {"C:\\x": "x"}), "outside its folder"),
    "climbs within": (nested(zipped({"../x": "x"})), "bo/in.zip in"),
    "link": (zipped(GOOD | {link(): "../ada/a.ipynb"}), "is a link"),
    "large": (sized(2**31), "200 MB"),
    "large within": (nested(sized(2**31)), "200 MB"),
    "deep": (nested(zipped(GOOD), 3), "3 deep"),
    "encrypted": (with_field(zipped(GOOD), 8, "<H", 1), "encrypted"),
    "bzip2": (with_field(zipped(GOOD), 10, "<H", 12), "packed unusually"),
    "bad checksum": (with_field(zipped(GOOD | {"bo/a": "x"}), 16, "<I", 0), "damaged"),
    "cut short": (zipped(GOOD)[:-30], "damaged"),
    "a web page": (b"<html>Log in", "not a zip"),
    "empty": (zipped({}), "no student's work"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_archive_is_refused_before_anything_is_written(room, case):
    data, cause = REFUSED[case]
    before = tree(room.root)

    result = room.collect(data)

    assert result.exit_code == 1
    assert cause in result.stderr
    assert tree(room.root) == before


def test_a_header_that_understates_a_size_does_not_fill_memory(room):
    data = sized(10, bytes(30_000_000))
    room.collect(GOOD)

    tracemalloc.start()
    result = room.collect(data)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert "damaged" in result.stderr
    assert peak < 5_000_000


def test_sizes_add_up_across_zips_within_the_zip(room):
    download = {f"bo/{n}.zip": sized(190 * 2**20) for n in range(6)}

    assert "100 times its packed size" in room.collect(download).stderr


def test_files_are_counted_across_zips_and_in_folders(room, monkeypatch):
    monkeypatch.setattr(archive, "MOST_FILES", 3)
    for name in "abcd":
        room.file(f"work/ada/{name}", name)

    assert "limit of 3 files" in room.collect(nested(zipped({"a": "", "b": ""}))).stderr
    assert "limit of 3 files" in room.collect(room.scratch / "work").stderr


def test_a_link_in_a_folder_is_refused(room):
    room.file("work/ada/a.ipynb", notebook()).with_name("b").symlink_to(room.root)

    assert "ada/b is a link" in room.collect(room.scratch / "work").stderr


def test_a_students_damaged_zip_is_kept_and_listed_without_stopping_the_class(room):
    result = room.collect(nested(b"PK half"))

    assert result.exit_code == 1
    assert "bo: in.zip" in result.stdout
    assert room.submitted("bo") == {"in.zip": b"PK half"}
    assert room.submitted("ada") == {"1_line.ipynb": notebook()}


def test_utf8_names_are_read_though_the_zip_does_not_say_so(room):
    room.collect(zipped({"Zo__/a.ipynb": notebook()}).replace(b"Zo__", "Zoë".encode()))

    assert room.students() == ["Zoë"]
