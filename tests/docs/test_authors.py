"""The commands for those who change the course."""

import pytest
from manual import ROOT, blocks


def test_a_changed_master_reaches_the_students_notebook(terminal, checkout):
    build, _ = blocks("docs/exercises.md")
    master = checkout / "solutions/01_slr/1_line.ipynb"
    master.write_bytes(master.read_bytes().replace(b"geyser", b"hot spring"))
    terminal.run(build, checkout)
    assert b"hot spring" in (checkout / "course/01_slr/1_line.ipynb").read_bytes()


@pytest.mark.parametrize(
    ("command", "page"),
    [(blocks("docs/exercises.md")[1], "formulas.md"), (*blocks("docs/data.md"), "data.md")],
    ids=["formulas", "data"],
)
def test_a_page_that_is_made_from_the_code_is_fresh(terminal, checkout, command, page):
    (checkout / "docs" / page).unlink()
    terminal.run(command, checkout)
    made, stored = ((root / "docs" / page).read_text("utf-8") for root in (checkout, ROOT))
    assert made == stored, f"Run: {command}"


def test_one_explorer_can_be_tested_alone(terminal):
    assert " passed" in terminal.run(*blocks("docs/explorers.md"), ROOT)
