"""An instructor's own exercise, exactly as the documentation writes it."""

import re
from pathlib import Path

import pytest

import betahat as bh
from betahat.exercises import find

PAGE = (Path(__file__).parents[2] / "docs/exercises.md").read_text(encoding="utf-8")
NAME = "week3.origin_slope"


@pytest.fixture
def declaration(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "week3_exercises.py"
    path.write_text(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], encoding="utf-8")
    return path


def test_it_is_checked_like_the_courses_own(declaration):
    assert bh.evaluate(NAME, lambda x, y: sum(x * y) / sum(x**2)).passed
    assert bh.evaluate(NAME, lambda x, y: y.mean() / x.mean()).mistake == "ratio of sums"
    assert bh.evaluate(NAME, find(NAME).reference).mistake == "calls a ready-made version"


def test_a_question_can_be_about_the_instructors_own_data(declaration):
    Path("sizes.csv").write_text("size\n2\n3\n10\n")
    declaration.write_text(
        "import pandas as pd\nfrom betahat.checking import Number\n"
        "EXERCISES = [Number('week3.mean', data=lambda: pd.read_csv('sizes.csv'),"
        " reference=lambda data: data['size'].mean(), mistakes=[], hints=[])]"
    )
    assert [bh.evaluate("week3.mean", answer).passed for answer in (5, 3)] == [True, False]


def test_a_broken_file_is_named_with_its_fault(declaration):
    declaration.write_text("EXERCISES = [Funktion()]")
    with pytest.raises(bh.BetahatError, match=r"week3_exercises\.py .*Funktion"):
        bh.evaluate(NAME, ...)


def test_its_last_hint_promises_no_model_answer(declaration, capsys):
    bh.hint(NAME)
    shown = capsys.readouterr().out
    assert "Hint 1 of 1" in shown
    assert "bh.solution" not in shown
