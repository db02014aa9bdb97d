import os

from betahat.grading.batch.processes import BYTES_IN_FLIGHT, Failure, in_processes


def test_a_death_or_an_error_is_tried_once_more_and_costs_one_item(tmp_path):
    def work(item):
        with (tmp_path / item).open("a") as tries:
            tries.write("x")
        if item == "dies" or (item == "dies once" and (tmp_path / item).read_text() == "x"):
            os._exit(7)
        return {"fine": 1, "dies once": 2}[item]

    assert dict(in_processes(work, ["dies", "raises", "dies once", "fine"], jobs=2)) == {
        "dies": Failure("its process ended with status 7"),
        "raises": Failure("KeyError: 'raises'"),
        "dies once": 2,
        "fine": 1,
    }
    assert (tmp_path / "dies").read_text() == (tmp_path / "raises").read_text() == "xx"


def test_large_items_are_taken_one_at_a_time():
    items = iter(range(1, 9))
    results = in_processes(abs, items, jobs=4, size=lambda _: BYTES_IN_FLIGHT)
    assert next(results) == (1, 1)
    assert next(items) == 3
    results.close()
