"""Colab has ipywidgets 7. Its own front end, in the classic notebook, is the nearest to hand."""

import json
import os
import subprocess
import sys
import time
from importlib.metadata import version

import nbformat
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.skipif(
    not (version("ipywidgets").startswith("7.") and version("notebook").startswith("6.")),
    reason="it needs the versions in .ci/colab.txt",
)


@pytest.fixture
def classic_notebook(tmp_path):
    """The address of a notebook with two explorers."""
    sources = ["import betahat as bh", "bh.explore.drag_points()", "bh.explore.noisy_line()"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    nbformat.write(notebook, tmp_path / "two.ipynb")
    places = {f"JUPYTER_{each}_DIR": str(tmp_path) for each in ("CONFIG", "DATA", "RUNTIME")}
    command = [sys.executable, "-m", "notebook", "--port=28888", "--no-browser", "--allow-root"]
    with subprocess.Popen(
        command, cwd=tmp_path, env=os.environ | places, stderr=subprocess.DEVNULL
    ) as server:
        try:
            while not any(tmp_path.glob("nbserver-*-open.html")):
                assert server.poll() is None
                time.sleep(0.1)
            info = json.loads(next(tmp_path.glob("nbserver-*.json")).read_bytes())
            yield f"{info['url']}notebooks/two.ipynb?token={info['token']}"
        finally:
            server.terminate()


def test_a_point_and_a_slider_can_be_dragged(page, classic_notebook):
    page.goto(classic_notebook)
    page.wait_for_function("window.Jupyter?.notebook?.kernel?.info_reply?.status === 'ok'")
    page.wait_for_function("Jupyter.notebook.kernel.widget_manager")
    page.evaluate("Jupyter.notebook.execute_all_cells()")
    for place, handle in enumerate([".betahat-handle", ".ui-slider-handle"]):
        explorer = page.locator(".betahat-explorer").nth(place)
        numbers = explorer.locator(".betahat-numbers")
        before = numbers.text_content()
        explorer.locator(handle).last.drag_to(explorer.locator(".betahat-picture"))
        expect(numbers).not_to_have_text(before)
