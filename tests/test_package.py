import os
import subprocess
import sys

import pytest

import betahat as bh


def test_fitting_and_checking_load_no_plots_widgets_or_grader():
    program = (
        "import sys, betahat as bh; bh.ols('wait ~ duration', bh.datasets.load('faithful'));"
        "bh.evaluate('slr.slope', ...); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"matplotlib", "ipywidgets", "nbgrader", "scipy.stats"} & set(loaded)


@pytest.mark.parametrize("name", bh.__all__)
def test_every_public_name_loads_and_is_documented(name):
    assert getattr(bh, name).__doc__


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("bh.slr.slope([1, 2])", "Call it as slope(x, y)"),
        ("bh.slr.slope([1, 2], [1, 2, 3])", "Unequal lengths"),
        ("bh.chek", "Did you mean 'check'"),
        ("bh.apply('slr.slope', ..., [1, 2])", "slope(x, y) has no answer"),
    ],
)
def test_a_slip_in_a_notebook_shows_its_line_and_no_traceback_through_betahat(cell, message):
    program = (
        f"import IPython; IPython.InteractiveShell().run_cell({'import betahat as bh; ' + cell!r})"
    )
    shown = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout
    line, error = shown.strip().splitlines()
    assert cell in line
    assert message in error


def test_results_and_verdicts_print_where_there_is_only_ascii():
    program = (
        "import betahat as bh; fit = bh.ols('wait ~ duration', bh.datasets.load('faithful'));"
        "print(fit, fit.diagnose(), bh.evaluate('slr.slope', ...), bh.datasets.about('faithful'))"
    )
    narrow = os.environ | {"PYTHONIOENCODING": "ascii"}
    shown = subprocess.check_output([sys.executable, "-c", program], env=narrow)
    assert b"R? = 0.8115" in shown
    assert b"H?rdle" in shown
