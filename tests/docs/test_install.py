"""docs/install.md, in an empty environment outside the checkout."""

import os
import shutil
import venv

import pytest
from manual import COMMIT, blocks

FROM_GIT, FROM_A_WHEEL, PUBLISH = blocks("docs/install.md")


@pytest.mark.skipif(not os.environ.get("CI"), reason="it downloads packages; set CI=true to run it")
def test_from_the_light_install_to_a_graded_class(terminal, checkout, tmp_path, slope_notebook):
    venv.create(tmp_path / "empty", with_pip=True, symlinks=True)
    terminal.scripts = tmp_path / "empty/bin"
    # pip keeps its own home, for its settings and its cache.
    quick = "export PIP_COMPILE=0"
    terminal.run(f"git init -q; {COMMIT}; {quick}; {FROM_GIT}", checkout, own_home=False)
    mine = slope_notebook.with_wrong_slope(terminal.home)
    assert slope_notebook.mistake in terminal.run(f"betahat check {mine.name}", statuses=[1])
    for command, extra in [("lab", "lab"), ("init class", "grading"), ("site book", "site")]:
        refusal = terminal.run(f"betahat {command}", statuses=[1])
        assert f'install "betahat[{extra}] @ git+file://localhost{checkout}@' in refusal
    # pip accepts the line as it is printed.
    terminal.run(f"{refusal.partition('run: ')[2].strip()} --dry-run --no-deps", own_home=False)

    terminal.run(f"{quick}; pip uninstall -y betahat; {FROM_A_WHEEL}", checkout, own_home=False)
    shutil.rmtree(checkout)
    assert "/lab/tree/00_start/start.ipynb" in terminal.run("betahat lab")
    terminal.run("betahat init class --chapters 01_slr")
    slope_notebook.with_wrong_slope(terminal.home / "class/submitted/ada/01_slr")
    terminal.run("betahat grade 01_slr --course class")
    feedback = terminal.home / "class/feedback/ada/01_slr/1_line.html"
    assert slope_notebook.mistake in feedback.read_text(encoding="utf-8")


def test_an_address_in_pyproject_is_all_that_publishing_needs(terminal, checkout):
    settings = checkout / "pyproject.toml"
    lines = settings.read_text(encoding="utf-8").splitlines()
    address = 'Repository = "https://github.com/a-school/stats"'
    settings.write_text("\n".join(address if "Repository =" in line else line for line in lines))
    terminal.run(PUBLISH, checkout)
    assert "/v2/gh/a-school/stats/" in (checkout / "README.md").read_text(encoding="utf-8")
    notebooks = [path.read_bytes() for path in checkout.glob("course/*/*.ipynb")]
    assert notebooks
    assert all(b"git+https://github.com/a-school/stats" in notebook for notebook in notebooks)
