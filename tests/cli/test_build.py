import shutil

from nbformat.v4 import new_code_cell

from betahat.notebooks.cells import read_cells


def test_stale_missing_and_extra_files_fail_the_check_until_built(
    betahat, small_course, edit_notebook
):
    assert betahat("build", "--check").exit_code == 0
    first, second = small_course.masters()
    with edit_notebook(first) as (notebook, _):
        notebook.cells[0].source = "# A new title"
    second.rename(second.with_name("renamed.ipynb"))
    for _ in range(2):
        result = betahat("build", "--check")
        assert result.exit_code == 1
        assert result.stdout.splitlines() == [
            "stale: course/00_start/start.ipynb",
            "missing: course/01_sums/renamed.ipynb",
            "extra: course/01_sums/sums.ipynb",
        ]
    assert betahat("build", "00_start").exit_code == 0
    assert betahat("build", "--check", "00_start").exit_code == 0
    assert betahat("build", "--check").exit_code == 1
    assert betahat("build").exit_code == 0
    assert betahat("build", "--check").exit_code == 0


def test_an_extra_file_with_work_in_it_is_not_removed(betahat, small_course, edit_notebook):
    mine = small_course.student_folder / "01_sums" / "mine.ipynb"
    shutil.copy(mine.with_name("sums.ipynb"), mine)
    with edit_notebook(mine) as (_, cells):
        cells["sums-total"].source = "total = 6"
    notes = small_course.student_folder / "notes.txt"
    notes.write_text("keep")
    assert betahat("build").exit_code == 1
    assert mine.exists() and notes.exists()


def test_checkpoints_are_not_extra_files(betahat, small_course):
    chapter = small_course.student_folder / "01_sums"
    shutil.copytree(small_course.student_folder / "00_start", chapter / ".ipynb_checkpoints")
    assert betahat("build", "--check").exit_code == 0


def test_outside_a_checkout_it_says_where_to_run(betahat, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "in a copy of the repository" in betahat("build").stderr


def test_the_address_reaches_the_badges_and_every_notebook(betahat, small_course, edit_notebook):
    readme, settings = small_course.root / "README.md", small_course.root / "pyproject.toml"
    unset = "# Title\n<!-- badges -->\n<!-- end of badges -->\nText\n"
    readme.write_text(unset)
    for master in small_course.masters():
        with edit_notebook(master) as (notebook, _):
            notebook.cells.insert(1, new_code_cell(id="install"))
    notebooks = [*small_course.masters(), *small_course.student_folder.glob("*/*.ipynb")]

    settings.write_text('[project.urls]\nRepository = "https://github.com/a-school/stats"')
    assert "stale: README.md" in betahat("build", "--check").stdout
    assert betahat("build").exit_code == betahat("build", "--check").exit_code == 0
    first = "course/00_start/start.ipynb)"
    assert f"/v2/gh/a-school/stats/HEAD?urlpath=lab/tree/{first}" in readme.read_text()
    assert f"/github/a-school/stats/blob/main/{first}" in readme.read_text()
    for path in notebooks:
        assert read_cells(path)[1].source.endswith("git+https://github.com/a-school/stats")

    settings.write_text("")
    assert betahat("build").exit_code == 0
    assert readme.read_text() == unset
    assert all(read_cells(path)[1].source.endswith("./betahat-*-any.whl") for path in notebooks)
