"""Run versions of a program on an exercise's cases, and say how each fares."""

import ast
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import islice
from time import thread_time
from typing import Any

import numpy as np

from betahat.checking.answer_key import AnswerKey
from betahat.checking.exercise import Function, Mistake
from betahat.checking.inputs import fresh_copy
from betahat.checking.outcome import Value
from betahat.checking.running import changed_arguments
from betahat.checking.tutor.nearness import Target
from betahat.checking.tutor.program import Limit, Program
from betahat.checking.tutor.scene import Scene
from betahat.checking.tutor.steps import signature, step_values
from betahat.checking.values import agree, conform, flat, read, tidy
from betahat.checking.watching import OutOfTime
from betahat.numerics.arrays import Array

# Above the smallest cases, where sizes and values coincide.
_FIRST_TYPICAL, _LARGEST = 9, 4
_SECONDS_PER_CALL, _OVERTIME = 0.04, 0.08


@dataclass(frozen=True)
class Result:
    """What a version gave on one case: numbers, or else an error or some other thing.

    It has ``numbers`` if they are finite and in the right shapes. It ended on ``line``, and its
    variables then held the ``steps`` with these signatures. ``lines`` counts how often each ran.
    """

    value: Value | None
    error: BaseException | None = None
    is_right: bool = False
    numbers: Array | None = None
    line: int = 0
    steps: frozenset[object] = frozenset()
    lines: dict[int, int] = field(default_factory=dict)

    @cached_property
    def mark(self) -> object:
        """Equal for results that are the same."""
        if self.value is None:
            return repr(self.error)
        return self.is_right, flat(self.value).astype(np.float32).tobytes()


class Trials:
    """Runs versions of one program. Past the ``deadline``, in CPU time, it raises TimeoutError."""

    def __init__(self, exercise: Function, key: AnswerKey, program: Program, deadline: float):
        self.exercise, self.key, self.program, self.deadline = exercise, key, program, deadline
        self._last_deadline = deadline + _OVERTIME
        places = range(len(key.cases))
        typical, smallest = places[_FIRST_TYPICAL:-_LARGEST], places[:_FIRST_TYPICAL]
        self.order = [*typical, *smallest[::-1], *places[-_LARGEST:]]
        self.typical = len(typical)
        self.steps = cache(self._steps)
        self._signatures = cache(lambda at: frozenset(map(signature, self.steps(at).values())))
        self.expected = cache(partial(self._tidied, exercise.reference))
        self.target = cache(lambda at: Target(flat(self.expected(at))))
        self._listed = cache(self._list)

    def scene(self, tree: ast.Module, at: int) -> Scene:
        """A watched run on one case."""
        case, limit = fresh_copy(self.key.cases[at]), Limit(_SECONDS_PER_CALL)
        run = partial(self.program.run, case=case, limit=limit, _steps=self.steps(at))
        return Scene(self.program, tree, run)

    def result(self, tree: ast.Module, at: int) -> Result:
        if thread_time() > self.deadline:
            raise TimeoutError
        case, expected = self.key.cases[at], self.expected(at)
        arguments, limit = fresh_copy(case), Limit(_SECONDS_PER_CALL)
        returned = self.program.run(tree, arguments, limit, _steps=self.steps(at))
        error, value = returned if isinstance(returned, BaseException) else None, None
        with suppress(Exception):  # An edit can make it return anything at all.
            value = None if error else tidy(self.exercise, read(returned), expected)
        numbers = flat(value) if value and conform(value, expected) else None
        is_right = numbers is not None and agree(value, expected, self.exercise.tolerance)
        if is_right and not changed_arguments(case, arguments):
            return Result(value, is_right=True)
        numbers = numbers if numbers is not None and np.isfinite(numbers).all() else None
        steps = self._signatures(at).intersection(map(signature, limit.variables.values()))
        return Result(value, error, False, numbers, limit.line, steps - {None}, limit.lines)

    def has_the_values(self, at: int, result: Result) -> bool:
        """Whether it is right, but perhaps for changing its arguments."""
        return agree(result.value, self.expected(at), self.exercise.tolerance)

    def first_failure(self, tree: ast.Module) -> tuple[int, Result] | None:
        """A case that it gets wrong, a typical one if possible."""
        for at in self.order:
            if not (result := self.result(tree, at)).is_right:
                # Loops that are right on all smaller cases are only slow on a large one.
                is_slow = isinstance(result.error, OutOfTime) and at in self.order[-_LARGEST:]
                return None if is_slow else (at, result)
        return None

    def smallest_failure(self, tree: ast.Module) -> int:
        """The first case that it gets wrong, which is the one that a verdict shows."""
        return next((at for at in sorted(self.order) if not self.result(tree, at).is_right), 0)

    def right_results(self, tree: ast.Module) -> Counter[int]:
        """For each of the results, on how many of some typical cases it gets that one right."""
        found: Counter[int] = Counter()
        for at in self.order[: self.typical : 2]:
            expected, value = self.expected(at), self.result(tree, at).value
            parts = (value and conform(value, expected)) or ()
            pairs = enumerate(zip(parts, expected, strict=False))
            found.update(i for i, (a, b) in pairs if agree((a,), (b,), self.exercise.tolerance))
        return found

    def listed_mistake(self, tree: ast.Module, at: int, result: Result) -> Mistake | None:
        """The exercise's own mistake that gives the same results, if one does."""
        if result.value is None:
            return None
        got = flat(result.value)
        mistakes, values, room = self._listed(at).get(got.size, ([], got, 0))
        for row in np.flatnonzero((np.abs(values - got) <= room).all(axis=-1)) if mistakes else ():
            if self.gives(tree, mistakes[row], stride=2):
                return mistakes[row]
        return None

    def gives(self, tree: ast.Module, mistake: Mistake, stride: int = 1) -> bool:
        """Whether it has a mistake's results on all but the largest cases, or on some of them."""
        tolerance = self.exercise.tolerance
        try:
            return all(
                agree(self.result(tree, at).value, self._tidied(mistake.gives, at), tolerance)
                for at in self.order[:-_LARGEST:stride]
            )
        except Exception:  # A wrong formula can fail in any way.
            return False

    def allow(self, seconds: float) -> None:
        """Set the deadline this far ahead, but never much past the search's."""
        self.deadline = min(thread_time() + seconds, self._last_deadline)

    def _steps(self, at: int) -> dict[str, Any]:
        return dict(
            islice(step_values(self.exercise, self.key.cases[at]).items(), self._on_the_way)
        )

    @cached_property
    def _on_the_way(self) -> int | None:
        """How many steps come before the result itself, which would stand in for any slip."""

        def places(at: int) -> set[int]:
            steps = map(read, step_values(self.exercise, self.key.cases[at]).values())
            return {place for place, x in enumerate(steps) if agree(x, self.expected(at), 1e-9)}

        # On one case, another step can equal it by chance.
        first = places(self.order[0])
        return min(first and first & places(self.order[1]) & places(self.order[5]), default=None)

    def _tidied(self, function: Any, at: int) -> Value:
        right = self.key.result(self.exercise.reference, at)
        return tidy(self.exercise, self.key.result(function, at), right)

    def _list(self, at: int) -> dict[int, tuple[list[Mistake], Array, Array]]:
        """By size, the listed mistakes, their results as rows, and how near a match must be."""
        by_size: dict[int, list[tuple[Mistake, Array]]] = {}
        for mistake, _ in self.key.results_of(self.exercise.mistakes, at):
            value = flat(self._tidied(mistake.gives, at))
            if np.abs(value).max(initial=0) > 1e-8:  # Many edits give zeros.
                by_size.setdefault(value.size, []).append((mistake, value))
        found = {}
        for size, pairs in by_size.items():
            values = np.array([value for _, value in pairs])
            room = self.exercise.tolerance * (1 + np.abs(values).max(axis=1, keepdims=True))
            found[size] = [mistake for mistake, _ in pairs], values, room
        return found
