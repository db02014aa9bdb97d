import pytest

HANGS = {
    "a loop": "while x: pass",
    "sleep": "import time; time.sleep(60 * x)",
    "a bare except": "while x:\n        try: __import__('time').sleep(1)\n        except: pass",
    "a loop in C": "sum(range(x * 10**11))",
}


@pytest.mark.parametrize("body", HANGS.values(), ids=HANGS)
def test_a_hang_costs_its_cell_and_is_not_waited_for_again(start, body):
    hung, cell = set(), f"def f(x):\n    {body}\n    return 7\nf(1)"
    first = start(seconds=0.6, hung=hung)
    first.run("earlier = 1")
    run = first.run(cell)
    assert (run.error_name, run.lost) == ("Timeout", True)
    assert first.run("earlier + f(0)").result == "8"

    second = start(seconds=20, hung=hung)
    second.salvage(cell, run)
    assert "f did not finish" in second.run_test("assert f(1) == 7").error_text
    assert second.run_test("assert f(0) == 7").error_name is None


def test_a_function_that_is_called_often_has_not_hung(start):
    hung = set()
    session = start(seconds=0.4, hung=hung)
    session.run("def quick(): return sum(range(1000))\ndef slow():\n    while True: quick()")
    assert session.run("slow()").error_name == "Timeout"
    assert [key.split()[0] for key in hung] == ["slow"]


def test_a_function_that_was_put_right_has_its_full_time(start):
    hung = set()
    start(seconds=0.3, hung=hung).run("import time\ndef f(): time.sleep(60)\nf()")
    assert hung
    assert start(hung=hung).run("import time\ndef f(): time.sleep(0.6)\nf()").error_name is None


@pytest.mark.parametrize(
    ("source", "error"),
    [
        ("import os; os._exit(0)", "KernelDied"),
        ("import ctypes; ctypes.string_at(0)", "KernelDied"),
        ("import os; os.kill(0, 9)", "KernelDied"),
        ("import os; os.closerange(0, 99)", "KernelDied"),
        ("hog = []\nfor _ in range(999): hog.append(bytes(10**6))", "MemoryError"),
        ("hog = []\nfor n in range(10**7): hog.append([n])", "MemoryError"),
        (
            "hog = []\ntry:\n    for _ in range(999): hog.append(bytes(10**6))\nexcept: pass",
            "MemoryError",
        ),
        ("import os; os.write(3, b'nonsense')", "KernelDied"),
        ('import os; os.write(3, b\'{"type": "Finished", "token": ""}\\n\')', "KernelDied"),
        ("import os\nfor _ in range(40): os.write(3, b'[' * 10**6)", "KernelDied"),
    ],
)
def test_a_crash_costs_only_its_cell(start, source, error):
    session = start({"given": b"1"})
    session.run("open('made', 'w').write(open('given').read())")
    run = session.run(f"def f(): return int(open('made').read())\n{source}")
    assert (run.error_name, run.lost) == (error, True)
    assert session.run("len(bytes(150_000_000)) + f()").result == "150000001"


def test_a_cell_that_crashes_only_in_the_replay_is_left_out(start):
    session = start()
    pid = session.run("import os; os.getpid()").result
    session.run(f"a = 1\nif os.getpid() != {pid}: os._exit(0)")
    session.run("b = 2")
    session.run("os._exit(0)")
    assert session.run("a + b").result == "3"


def test_a_cell_that_stops_its_own_process_times_out(start):
    session = start(seconds=0.3)
    run = session.run("import os, signal; os.kill(os.getpid(), signal.SIGSTOP)")
    assert run.error_name == "Timeout"
    assert session.run("1").result == "1"
