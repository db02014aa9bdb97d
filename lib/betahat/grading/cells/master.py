"""One notebook of an assignment, as students got it and as its instructor wrote it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from betahat.grading.cells.names import names_in, words
from betahat.notebooks.cells import Cell


@dataclass(frozen=True)
class Question:
    """Answer cells and the tests that follow them, by their indices in the master."""

    answers: list[int]
    tests: list[int]


@dataclass(frozen=True)
class Master:
    """``full`` has each cell's source with its model answer or hidden tests left in.

    ``display_only`` are cells known to change no variable that they did not make themselves.
    ``metadata`` and ``grading`` (by grade id) go into the graded notebook as they are.
    """

    name: str
    released: list[Cell]
    full: list[str]
    display_only: frozenset[int] = frozenset()
    metadata: dict[str, Any] = field(default_factory=dict)
    grading: dict[str, dict[str, Any]] = field(default_factory=dict)

    @cached_property
    def questions(self) -> list[Question]:
        found = [Question([], [])]
        for index, cell in enumerate(self.released):
            if cell.is_test:
                found[-1].tests.append(index)
            elif cell.is_answer and cell.is_code:
                if found[-1].tests:
                    found.append(Question([], []))
                found[-1].answers.append(index)
        return [question for question in found if question.tests]

    def question_of(self, test: int) -> Question | None:
        return next((each for each in self.questions if test in each.tests), None)

    @cached_property
    def asked_for(self) -> dict[int, frozenset[str]]:
        """For each answer cell, the names that it should set and that its tests use."""
        return {
            answer: names_in(self.full[answer]).sets
            & frozenset().union(*(words(self.full[test]) for test in question.tests))
            for question in self.questions
            for answer in question.answers
        }

    @cached_property
    def telltale(self) -> dict[int, frozenset[str]]:
        """Of those names, the ones that no other cell sets, so they mark an answer anywhere."""
        sets = [
            names_in(source).sets if cell.is_code else frozenset()
            for cell, source in zip(self.released, self.full, strict=True)
        ]
        return {
            answer: names.difference(*sets[:answer], *sets[answer + 1 :])
            for answer, names in self.asked_for.items()
        }
