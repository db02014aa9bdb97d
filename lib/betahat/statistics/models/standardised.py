"""Standardised data for the penalised and component fits, and their cross-validation."""

from collections.abc import Callable, Collection, Iterable
from itertools import islice, starmap
from typing import NamedTuple

import numpy as np

from betahat.data.design import Design
from betahat.errors import listing
from betahat.numerics.arrays import Array
from betahat.numerics.components import Decomposition
from betahat.numerics.compression import Compressed, Partition, compress
from betahat.numerics.folds import members

# Folds are fitted together while their Z hold this many numbers, or a fifth of the design.
_NUMBERS_PER_BATCH = 2**17


class Standardised:
    """Training data as a few rows Z and Y, whose sums of products are those of the n real rows.

    Z is centred and scaled, and Y is only centred. Without an intercept nothing is centred.
    A predictor that is constant in these rows is a column of zeros. Never take the rows' own
    means or count: use ``mean`` and ``n``. ``mean`` and ``deviations`` cover the p predictors, then
    the responses; ``per_deviation`` is what scales each predictor.
    """

    def __init__(self, data: Compressed, p: int, ddof: int, intercept: bool) -> None:
        self.n, self.origin, self.offset, self.mean = data.n, data.origin, data.offset, data.mean
        self.p, self.intercept = p, intercept
        self.deviations = data.deviations(ddof)
        spread = self.deviations[:p]
        self.per_deviation = np.divide(1, spread, out=np.zeros(p), where=spread > 0)
        rows = data.rows if intercept else np.vstack([data.rows, np.sqrt(data.n) * data.mean])
        self.Z, self.Y = rows[:, :p], rows[:, p:]
        # In place, so ``data`` is used up: the rows of wide data are as large as the design.
        self.Z *= self.per_deviation

    def estimates(self, slopes: Array) -> Array:
        """Slopes of Y on Z, p by q, as the design's k by q coefficients on the data's scale."""
        slopes = slopes * self.per_deviation[:, None]
        intercepts = self.mean[self.p :] - self.mean[: self.p] @ slopes
        return np.vstack([intercepts, slopes]) if self.intercept else slopes

    def decomposed(self) -> Decomposition:
        """Z, with what is needed to tell its rank."""
        return Decomposition(self.Z, n=self.n, means=self.mean[: self.p] * self.per_deviation)

    def hold_out(self, part: Array) -> "Fold":
        """These data, with a part of a ``Partition`` centred and scaled alike."""
        rows = part[:, 1:] - part[:, :1] * (self.offset if self.intercept else -self.origin)
        return Fold(self, rows[:, : self.p] * self.per_deviation, rows[:, self.p :].copy())


class Fold(NamedTuple):
    """The data to fit, and rows that stand for the predictors and responses held out."""

    training: Standardised
    new_Z: Array
    new_Y: Array


def standardise(design: Design, *, ddof: int) -> Standardised:
    """All the rows of a design, for a fit with no folds."""
    (data,) = compress([design.predictors, design.Y], [None])
    return Standardised(data, design.predictors.shape[1], ddof, design.intercept)


class Training:
    """A design, ready for fits to all its rows and to all but each fold."""

    def __init__(self, design: Design, fold: np.ndarray, *, ddof: int) -> None:
        n, p = design.predictors.shape
        self._rows = Partition([design.predictors, design.Y], members(fold))
        self._options, self._sizes = (p, ddof, design.intercept), np.bincount(fold)
        self._batch = max(_NUMBERS_PER_BATCH, n * p // 5) // (min(n, p) * p) or 1

    @property
    def whole(self) -> Standardised:
        """All the rows. They are not kept here, so that the folds have the memory."""
        return Standardised(self._rows.whole(), *self._options)

    def fold_errors(self, predict: Callable[[list[Fold]], Iterable[Array]]) -> Array:
        """Each fold's mean squared error, folds by c by q.

        ``predict`` takes several folds, since small ones are quicker together. For each it fits c
        candidates and gives their predictions of ``new_Y``, rows by c by q.
        """
        folds = starmap(
            lambda others, part: Standardised(others, *self._options).hold_out(part),
            self._rows.folds(),
        )
        sse: list[Array] = []
        while batch := list(islice(folds, self._batch)):
            sse += map(_sse, batch, predict(batch))
            del batch
        return np.array(sse) / self._sizes[:, None, None]


def _sse(fold: Fold, predictions: Array) -> Array:
    misses = predictions - fold.new_Y[:, None]
    return np.einsum("icq,icq->cq", misses, misses)


def constant_in_rows(names: Collection[str]) -> str:
    """The clause of an error that says which columns have no deviation to divide by."""
    return f"{listing(names)} {'is' if len(names) == 1 else 'are'} constant in the rows used"
