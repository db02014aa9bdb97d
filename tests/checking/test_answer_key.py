import dataclasses

import numpy as np

from betahat.checking import Function, Mistake, assess, make_cases
from betahat.exercises._samples import line
from betahat.statistics import slr

SLOPE = Function(
    "demo.slope",
    arguments="x, y",
    reference=slr.slope,
    inputs=line,
    mistakes=[Mistake("correlation", slr.correlation, "That is r.")],
    hints=[],
)


def slope(x, y):
    return np.cov(x, y)[0, 1] / x.var(ddof=1)


def correlation(x, y):
    return np.corrcoef(x, y)[0, 1]


def vandal(x, y):
    x[:] = 0
    return 1.0


@dataclasses.dataclass
class Counted:
    """Unhashable, as an instructor's own callable may be."""

    function: object
    calls: int = 0

    def __call__(self, *case):
        self.calls += 1
        return self.function(*case)


def test_the_reference_and_a_mistake_are_worked_out_once_for_each_case():
    right, wrong = Counted(slr.slope), Counted(slr.correlation)
    exercise = dataclasses.replace(SLOPE, reference=right, mistakes=[Mistake("r", wrong, "")])
    verdicts = [assess(exercise, answer).mistake for answer in [correlation, slope] * 2]
    assert verdicts == ["r", None] * 2
    assert right.calls == wrong.calls == len(make_cases(exercise, 0))


def test_earlier_checks_do_not_change_a_verdict():
    doubled_in_place = dataclasses.replace(SLOPE, canonical=lambda b: np.multiply(b, 2, out=b))
    exercises = [SLOPE, doubled_in_place, dataclasses.replace(SLOPE, reference=slr.correlation)]
    rng = np.random.default_rng(0)
    for _ in range(40):
        exercise, answer = rng.choice(exercises), rng.choice([slope, correlation, vandal])
        seed = int(rng.integers(2))
        first_time = assess(dataclasses.replace(exercise), answer, seed=seed)
        assert assess(exercise, answer, seed=seed) == first_time
