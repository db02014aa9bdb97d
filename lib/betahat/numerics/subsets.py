"""The subset of each size with the lowest SSE, by branch and bound on many branches at once.

A branch has settled the terms before its depth, and holds the fit with all the later ones. It is
cut if no number of those could beat the record for that size. Near the tips, scoring every subset
is quicker than deciding which to skip.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

import numpy as np

from betahat.numerics.arrays import Array
from betahat.numerics.branches import Fits, Swept, Triangles

_NUMBERS_PER_BATCH = 2**15
# With no branch cut, the fits of p one-column terms hold under 12 * 2**p numbers in all.
_MOST_NUMBERS = 12 * 2**25
_TERMS_IN_A_TIP = 9
_FEW_SUBSETS = 2**13

# A depth, each branch's terms as the bits of an integer, and each branch's fit.
Branches = tuple[int, np.ndarray, Fits]


class TooManyBranchesError(Exception):
    """Too few branches could be cut for the search to end soon."""


def lowest_sse(
    rows: Array, widths: list[int], needs: list[list[int]]
) -> tuple[Array, list[list[int]]]:
    """The lowest SSE and its terms, for each size from 0 to all of them.

    ``rows`` has the columns of each term, ``widths`` of them, then y; the predictors have full
    rank. A term may only be taken with the earlier terms that it ``needs``. The search is quickest
    with the wide and the nearly redundant terms first, and then the strongest.
    """
    triangle = np.asarray(np.linalg.qr(rows, mode="r"))
    triangle[:, :-1] /= np.linalg.norm(triangle[:, :-1], axis=0)
    search = _Search(triangle, widths, needs)
    largest = Triangles(triangle[..., None]).quickest()
    waiting, numbers = [(0, np.zeros(1, dtype=np.int64), largest)], 0
    while waiting:
        depth, bits, fits = waiting.pop()
        numbers += fits.matrices.size
        if numbers > _MOST_NUMBERS:
            raise TooManyBranchesError
        if isinstance(fits, Swept) and search.is_tip(depth, fits):
            search.record_all(depth, bits, fits)
        else:
            waiting.extend(search.branch(depth, bits, fits))
    terms = range(len(widths))
    return search.sse, [[j for j in terms if bits >> j & 1] for bits in search.bits.tolist()]


class _Search:
    def __init__(self, triangle: Array, widths: list[int], needs: list[list[int]]) -> None:
        self.widths, self.count = widths, len(widths)
        self.needs = {j: sum(1 << i for i in each) for j, each in enumerate(needs) if each}
        # The first records are those of the first 0, 1, 2, … terms.
        self.sse = np.cumsum(triangle[::-1, -1] ** 2)[::-1][[0, *accumulate(widths)]]
        self.bits = (1 << np.arange(self.count + 1)) - 1

    def is_tip(self, depth: int, fits: Swept) -> bool:
        """Whether the later terms are single columns, and so few that cutting would not pay."""
        later = self.count - depth
        few = later <= _TERMS_IN_A_TIP or len(fits.sse) << later <= _FEW_SUBSETS
        return few and len(fits.matrices) == later + 1

    def branch(self, depth: int, bits: np.ndarray, fits: Fits) -> Iterator[Branches]:
        """Settle one more term, and give the branches that could still hold a winner."""
        bits, fits = np.concatenate([bits, bits | 1 << depth]), fits.split(self.widths[depth])
        depth += 1
        self._record(bits | (1 << self.count) - (1 << depth), fits.sse)
        if depth == self.count:
            return
        sizes = np.arange(self.count - depth)[:, None] + np.bitwise_count(bits)
        margin = (self.sse[sizes] - self._floors(depth, fits)).max(axis=0)
        hopeful = np.flatnonzero((margin > 0) & self._is_whole(bits))
        size = _NUMBERS_PER_BATCH // len(fits.matrices) ** 2 + 1
        if len(hopeful) > size:
            # The last batch is searched first, so it gets the likeliest to set records.
            hopeful = hopeful[np.argsort(margin[hopeful])]
        for end in reversed(range(len(hopeful), 0, -size)):
            batch = hopeful[max(end - size, 0) : end]
            yield depth, bits[batch], replace(fits, matrices=fits.matrices.take(batch, axis=-1))

    def record_all(self, depth: int, bits: np.ndarray, fits: Swept) -> None:
        """Score each branch with every subset of its later terms."""
        sse, later = fits.every_sse(), self.count - depth
        taken = np.arange(len(sse))[::-1]
        records = self.sse[np.arange(later + 1)[:, None] + np.bitwise_count(bits)]
        row, branch = np.divmod(np.flatnonzero(sse < records[np.bitwise_count(taken)]), len(bits))
        self._record(bits[branch] | taken[row] << depth, sse[row, branch])

    def _floors(self, depth: int, fits: Fits) -> Array:
        """The least SSE that each branch can have with 0, 1, 2, … later terms, short of all."""
        costs = fits.least_costs()
        if len(costs) > self.count - depth:
            costs = np.add.reduceat(costs, [0, *accumulate(self.widths[depth:-1])])
        return fits.sse + np.cumsum(np.sort(costs, axis=0), axis=0)[::-1]

    def _is_whole(self, subsets: np.ndarray) -> np.ndarray:
        whole = np.ones(len(subsets), dtype=bool)
        for term, needed in self.needs.items():
            whole &= (subsets >> term & 1 == 0) | (subsets & needed == needed)
        return whole

    def _record(self, subsets: np.ndarray, sse: Array) -> None:
        sizes = np.bitwise_count(subsets)
        better = (sse < self.sse[sizes]) & self._is_whole(subsets)
        if better.any():
            np.minimum.at(self.sse, sizes[better], sse[better])
            best = better & (sse == self.sse[sizes])
            self.bits[sizes[best]] = subsets[best]
