import re
import shutil
import sys
from pathlib import Path

import pytest
from manual import COMMIT, ROOT, blocks

START, ACTIVATE, OPEN, CHECK, UPGRADE = blocks("docs/students.md")


@pytest.mark.skipif(Path(sys.prefix) != ROOT / ".venv", reason="start.py would download everything")
def test_the_readmes_first_command_opens_the_course_map(terminal):
    opening, testing = blocks("README.md")
    assert opening == START
    assert testing.strip() in (ROOT / ".ci/run").read_text(encoding="utf-8")
    assert "/lab/tree/00_start/start.ipynb" in terminal.run(opening, ROOT)
    assert (terminal.home / "betahat-course/15_capstone").is_dir()
    terminal.scripts = terminal.home
    assert str(ROOT / ".venv/bin/betahat") in terminal.run(f"{ACTIVATE}command -v betahat", ROOT)


def test_a_class_notebook_is_opened_kept_and_checked(terminal, slope_notebook):
    mine = slope_notebook.with_wrong_slope(terminal.home / "my-class/01_slr")
    saved = mine.read_bytes()
    assert "Opened http" in terminal.run(OPEN)
    assert slope_notebook.mistake in terminal.run(CHECK, statuses=[1])
    assert mine.read_bytes() == saved


def test_an_upgrade_brings_a_new_chapter_and_keeps_an_answer(terminal, checkout, slope_notebook):
    terminal.run(f"git init -q; {COMMIT}; git clone -q . ../mine", checkout)
    clone, work = checkout.with_name("mine"), terminal.home / "betahat-course"
    open_the_course = "PYTHONPATH=lib betahat lab"
    terminal.run(open_the_course, clone)
    answered = slope_notebook.with_wrong_slope(work / "01_slr")
    saved = answered.read_bytes()

    for folder in (checkout / "solutions", checkout / "course"):
        shutil.copytree(folder / "00_start", folder / "16_new")
        for path in folder.glob("01_slr/*.ipynb"):
            path.write_bytes(path.read_bytes().replace(b"**Time:**", b"**It takes:**"))
    terminal.run(COMMIT, checkout)
    assert re.search(r"^betahat \d+\.\d+", terminal.run(UPGRADE, clone), re.MULTILINE)
    assert "newer edition: '01_slr/1_line.ipynb'" in terminal.run(open_the_course, clone)
    assert answered.read_bytes() == saved
    assert (work / "16_new/start.ipynb").exists()
    assert b"**It takes:**" in (work / "01_slr/2_uncertainty.ipynb").read_bytes()
