import sys
from pathlib import Path

import pytest
from manual import ROOT, blocks

START, ACTIVATE, OPEN, CHECK = blocks("docs/students.md")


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
