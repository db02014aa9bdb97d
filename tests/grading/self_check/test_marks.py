import codecs

import pytest
from nbformat.v4 import new_code_cell, new_notebook, writes

from betahat.errors import BetahatError
from betahat.grading.self_check.marks import mark_notebook
from betahat.notebooks.workspace import bring_up_to_date

RIGHT = "def double(x):\n    return x + x"


@pytest.fixture
def mine(small_course, tmp_path, edit_notebook):
    """A student's notebook with `total` right and `double` not attempted."""
    path = tmp_path / "work" / bring_up_to_date(small_course, tmp_path / "work").added[1]
    with edit_notebook(path) as (_, cells):
        cells["sums-total"].source = "total = sum(data)"
    return path


def statuses(sheet):
    return {mark.exercise: mark.status for mark in sheet.marks}


def test_not_attempted_is_not_wrong_and_the_file_is_unchanged(small_course, mine):
    before = mine.read_bytes()
    sheet = mark_notebook(small_course, mine)
    assert statuses(sheet) == {"sums.double": "not attempted", "sums.total": "passed"}
    assert (sheet.written, sheet.notes, sheet.all_passed) == ({"sums.why": 3}, [], False)
    assert mine.read_bytes() == before


@pytest.mark.parametrize("harm", ["none", "deleted", "edited", "markdown", "skipped", "copied"])
def test_a_wrong_answer_fails_whatever_became_of_its_test(small_course, mine, edit_notebook, harm):
    with edit_notebook(mine) as (notebook, cells):
        cells["sums-double"].source = "def double(x):\n    return x * x"
        test = cells["sums-double-check"]
        if harm == "deleted":
            notebook.cells.remove(test)
        elif harm == "edited":
            test.source = "pass"
        elif harm == "markdown":
            test.cell_type = "markdown"
        elif harm == "skipped":
            test.metadata.tags = ["skip-execution", "raises-exception"]
        elif harm == "copied":
            notebook.cells.append({**test, "source": "pass", "id": "copy"})
    sheet = mark_notebook(small_course, mine)
    assert statuses(sheet) == {"sums.double": "wrong", "sums.total": "passed"}
    assert sheet.marks[0].message == "✗ you returned 441, expected 42"


def test_a_notebook_is_known_by_its_content_alone(small_course, mine, edit_notebook):
    with edit_notebook(mine) as (notebook, cells):
        cells["sums-double"].source = RIGHT
        notebook.metadata.kernelspec.name = "conda-env-other"
        for cell in notebook.cells:
            cell.metadata = {}
            del cell["id"]
    renamed = mine.with_name("start (1).ipynb")
    renamed.write_bytes(codecs.BOM_UTF8 + mine.read_bytes())
    sheet = mark_notebook(small_course, renamed)
    assert statuses(sheet) == {"sums.double": "passed", "sums.total": "passed"}
    assert "Hand it in as sums.ipynb" in sheet.notes[0]
    assert "lost their metadata" in sheet.notes[1]


def test_an_answer_in_a_new_cell_passes_without_setup_or_test(small_course, mine, edit_notebook):
    with edit_notebook(mine) as (notebook, _):
        notebook.cells[1:4] = [new_code_cell(f"assert data\n{RIGHT}")]
    assert mark_notebook(small_course, mine).all_passed


def test_a_test_that_the_instructor_added_counts(small_course, mine, edit_notebook):
    with edit_notebook(mine) as (notebook, cells):
        grading = {**cells["sums-total-check"].metadata.nbgrader, "grade_id": "extra"}
        notebook.cells.append(new_code_cell("assert total == 7", metadata={"nbgrader": grading}))
    assert statuses(mark_notebook(small_course, mine))["extra"] == "wrong"


def test_a_warning_fails_as_it_does_in_nbgrader(small_course, mine, edit_notebook):
    with edit_notebook(mine) as (_, cells):
        cells["sums-double"].source = f"import warnings\n{RIGHT} + (warnings.warn('odd') or 0)"
    mark = mark_notebook(small_course, mine).marks[0]
    assert mark.earned == 0
    assert "odd" in mark.message


def test_a_broken_answer_cell_is_pointed_out_and_explorers_are_not_run(
    small_course, mine, edit_notebook
):
    with edit_notebook(mine) as (notebook, cells):
        cells["sums-double"].source = "def double(x)"
        notebook.cells.append(new_code_cell("bh.explore.drag_points()"))
    (note,) = mark_notebook(small_course, mine).notes
    assert "`def double(x)` failed. SyntaxError" in note


@pytest.mark.parametrize("cells", [[], [new_code_cell("print(1)")]])
def test_a_notebook_with_no_checks_is_refused(small_course, mine, cells):
    mine.write_text(writes(new_notebook(cells=cells)))
    with pytest.raises(BetahatError, match="nothing to check"):
        mark_notebook(small_course, mine)
