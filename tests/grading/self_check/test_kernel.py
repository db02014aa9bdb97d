import pytest

from betahat.grading.self_check.kernel import run_cells

STUBBORN = """\
while True:
    try:
        while True: time.sleep(0.1)
    except BaseException: pass"""


def test_text_warnings_and_errors_are_kept_apart(tmp_path):
    sources = ["import os, sys; print(os.environ['WHO'])", "print('β', file=sys.stderr)", "1 / 0"]
    shown, warned, failed = run_cells(sources, folder=tmp_path, environment={"WHO": "me"})
    assert (shown.shown, shown.stderr, shown.error_name) == ("me\n", "", None)
    assert warned.stderr == "β\n"
    assert (failed.error_name, failed.error_text) == ("ZeroDivisionError", "division by zero")


@pytest.mark.parametrize(
    ("bad", "error_name"),
    [
        ("while True: pass", "Timeout"),
        ("while True: print('again')", "Timeout"),
        (STUBBORN, "Timeout"),
        ("input()", "StdinNotImplementedError"),
        ("exit()", "SystemExit"),
        ("import os; os._exit(1)", "KernelDied"),
    ],
    ids=["loop", "printing loop", "bare except", "input", "exit", "crash"],
)
def test_a_bad_cell_costs_only_itself(tmp_path, bad, error_name):
    sources = ["import time; kept = 7", bad, "time.sleep(0.2); kept"]
    outcomes = run_cells(sources, folder=tmp_path, environment={}, seconds=4)
    assert [outcome.error_name for outcome in outcomes] == [None, error_name, None]
    assert outcomes[-1].shown == "7"
