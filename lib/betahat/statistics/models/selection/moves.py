"""The moves that a stepwise search may make from a model, and the SSE after each."""

from collections import defaultdict

import numpy as np

from betahat.numerics.arrays import Array
from betahat.numerics.sweep import Sweep
from betahat.statistics.models.selection.candidates import Candidates

# Terms in the formula's order, the SSE if each moved (NaN if it may not), and the change in k.
Options = tuple[np.ndarray, Array, np.ndarray]


class Moves:
    """Most terms are one column that no other term bears on, and those are scored all at once."""

    def __init__(self, candidates: Candidates) -> None:
        self._candidates = candidates
        self._owners: dict[int, list[int]] = defaultdict(list)
        for term, columns in enumerate(candidates.columns):
            for column in columns:
                self._owners[column].append(term)
        margins = set().union(*candidates.margins)
        self._bound = [
            term
            for term, own in enumerate(candidates.columns)
            if len(own) != 1
            or len(self._owners[own[0]]) > 1
            or term in margins
            or candidates.margins[term]
        ]
        self._free = np.delete(np.arange(len(candidates.columns)), self._bound)
        self._column = np.array([min(own, default=0) for own in candidates.columns])

    def columns(self, term: int, chosen: frozenset[int]) -> list[int]:
        """The columns that move with a term: those that no other chosen term brings."""
        return [
            column
            for column in self._candidates.columns[term]
            if not any(other != term and other in chosen for other in self._owners[column])
        ]

    def drops(self, chosen: frozenset[int], sweep: Sweep) -> Options:
        """A term may leave if no chosen term contains it."""
        bound = chosen.intersection(self._bound)
        leaving = bound.difference(*(self._candidates.margins[term] for term in bound))
        blocks = {term: self.columns(term, chosen) for term in leaving}
        free = self._free[self._inside(chosen)]
        singles = free, sweep.sse_without_each(self._column[free])
        terms, sse, widths = _in_order(*singles, blocks, sweep.sse_without([*blocks.values()]))
        return terms, sse, -widths

    def adds(self, chosen: frozenset[int], sweep: Sweep) -> Options:
        """A term may enter if its margins are in, and a degree of freedom is left over."""
        design, margins = self._candidates.design, self._candidates.margins
        room = len(design.X) - design.intercept - len(sweep.active)
        blocks = {
            term: columns
            for term in self._bound
            if term not in chosen
            and chosen.issuperset(margins[term])
            and 0 < len(columns := self.columns(term, chosen)) < room
        }
        free = self._free[~self._inside(chosen)] if room > 1 else self._free[:0]
        singles = free, sweep.sse_with_each(self._column[free])
        return _in_order(*singles, blocks, sweep.sse_with([*blocks.values()]))

    def _inside(self, chosen: frozenset[int]) -> np.ndarray:
        """Which of the free terms are chosen."""
        inside = np.zeros(len(self._column), dtype=bool)
        inside.put(list(chosen), True)
        return inside[self._free]


def _in_order(
    terms: np.ndarray, sse: Array, blocks: dict[int, list[int]], blocks_sse: Array
) -> Options:
    """Single columns' terms and blocks' terms together, with each one's SSE and width."""
    widths = np.ones(len(terms), dtype=int)
    if not blocks:
        return terms, sse, widths
    terms = np.append(terms, list(blocks))
    widths = np.append(widths, [len(columns) for columns in blocks.values()])
    order = terms.argsort()
    return terms[order], np.append(sse, blocks_sse)[order], widths[order]
