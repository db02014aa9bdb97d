"""The exact lasso path, by following its straight pieces from lam max downwards.

While the active columns and their signs stay the same, the coefficients and every column's
product with the residuals are linear in t = lam/2. A piece ends where a coefficient reaches 0 or
another column's product reaches ±t. Each piece is solved afresh from a QR factorisation of the
active columns, so errors do not build up along the path.

Tied events are taken one at a time, lowest column first: Murty's rule, which cannot cycle. A column
that the active ones span is orthogonal to their least squares residuals, so it never enters.
"""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import qr_delete
from scipy.linalg.lapack import dtrtrs

from betahat.errors import BetahatError
from betahat.numerics.arrays import Array

# Each is relative: a cosine with the residuals, a share of the response, a gap between two events.
_ORTHOGONAL = 1e-11
_NEGLIGIBLE = 1e-13
_TIED = 1e-12
# A coefficient this many times the negligible past 0 has the wrong sign by more than rounding.
_WRONG = 1000
# Real paths have one to three pieces for each column that can be active.
_MOST_PIECES_PER_COLUMN = 100
_RECENT_PIECES = 16


class _Piece(NamedTuple):
    """A stretch of the path, on which the active coefficients grow at ``rate`` as t falls."""

    columns: np.ndarray
    signs: Array
    start: float
    at_start: Array
    rate: Array


def lasso_path(Z: Array, y: Array, lams: Array) -> Array:
    """A row b for each lam, which minimises ``|y - Z b|² + lam Σ|b|``, for a standardised Z."""
    path = np.zeros((len(lams), Z.shape[1]))
    order = np.argsort(-lams)
    stops = lams[order] / 2
    rising = (-stops).tolist()
    active = _ActiveSet(Z, y)
    t, done = float(np.abs(y @ Z).max()), 0
    if t == 0:
        return path
    recent: deque[_Piece] = deque(maxlen=_RECENT_PIECES)
    for _ in range(_MOST_PIECES_PER_COLUMN * (min(Z.shape) + 1)):
        recent.appendleft(active.solve(t))
        t, column, sign = active.next_event(recent)
        reached = bisect_right(rising, -t)
        if reached > done:
            _fill(path, order[done:reached], stops[done:reached], recent, active.negligible)
            done = reached
        if done == len(lams):
            return path
        if sign:
            active.add(column, sign)
        else:
            active.drop(column)
    raise unsolved_error(2 * stops[done])


def _fill(
    path: Array, rows: np.ndarray, stops: Array, recent: Iterable[_Piece], negligible: float
) -> None:
    """Write those rows from the latest piece that has its own signs there.

    A near copy of an active column can enter a hair too early, on a very steep piece. Just there
    its sign is wrong, and the piece before still holds.
    """
    for piece in recent:
        values = piece.at_start + (piece.start - stops[:, None]) * piece.rate
        sizes = values * piece.signs
        # At either end of a piece, a coefficient is 0 but for rounding.
        values[sizes <= negligible] = 0
        wrong = sizes < -_WRONG * negligible
        if not wrong.any():
            path[rows[:, None], piece.columns] = values
            return
        early = np.count_nonzero(wrong, axis=1) > 0
        path[rows[~early, None], piece.columns] = values[~early]
        rows, stops = rows[early], stops[early]


def unsolved_error(lam: float) -> BetahatError:
    """The error for a path that rounding has thrown off."""
    return BetahatError(
        f"The lasso did not converge at lam = {lam:.4g}: some predictors are too nearly redundant "
        "for float64. Leave out near copies of a column, or use a larger lam."
    )


class _ActiveSet:
    """The columns whose coefficients may differ from 0, with their signs and their QR factors."""

    def __init__(self, Z: Array, y: Array) -> None:
        self.Z, self.y, self.size = Z, y, 0
        most = min(Z.shape)
        self._columns, self._signs = np.zeros(most, dtype=np.intp), np.zeros(most)
        self._Q, self._R = np.zeros((len(Z), most), order="F"), np.zeros((most, most), order="F")
        self._longest = float(np.sqrt(np.einsum("ij,ij->j", Z, Z).max()))
        self._exact = _NEGLIGIBLE * float(np.linalg.norm(y))
        self.negligible = self._exact / (self._longest or 1)
        # The residuals at t are the first of these plus t times the second.
        self._residuals = np.array([y, np.zeros_like(y)])

    def solve(self, t: float) -> _Piece:
        """The piece that starts at t, on which these columns are active."""
        k = self.size
        columns, signs = self._columns[:k].copy(), self._signs[:k].copy()
        if not k:
            return _Piece(columns, signs, t, np.zeros(0), np.zeros(0))
        # LAPACK reads only the leading triangle, so the spare rows of R need no copy.
        Q, R = self._Q[:, :k], self._R[:, :k]
        effects, self._residuals[0] = _project(Q, self.y)
        tilt = dtrtrs(R, signs, trans=1)[0]
        self._residuals[1] = Q @ tilt
        return _Piece(columns, signs, t, dtrtrs(R, effects - t * tilt)[0], dtrtrs(R, tilt)[0])

    def next_event(self, recent: Sequence[_Piece]) -> tuple[float, int, float]:
        """Where the latest piece ends; the column; and its new sign, 0 if it leaves."""
        piece = recent[0]
        t, least_squares = piece.start, self._residuals[0]
        left = float(least_squares @ least_squares) ** 0.5
        # A column's margin is t * room - excess, so only one with an excess can run out of it.
        products, slopes = least_squares @ self.Z, self._residuals[1] @ self.Z
        signs = np.sign(products)
        excess, room = signs * products, 1 - signs * slopes
        least = _ORTHOGONAL * self._longest * left if left > self._exact else np.inf
        possible = excess > least
        columns, against = piece.columns, -piece.signs
        excess[columns] = overshoot = against * (piece.at_start + t * piece.rate)
        room[columns] = against * piece.rate
        possible[columns] = overshoot > self.negligible
        signs[columns] = 0
        candidates = possible.nonzero()[0]
        if not candidates.size:
            return 0, 0, 0
        excess = excess[candidates]
        # Rounding can put an event above t.
        ends = excess / np.maximum(room[candidates], excess / t)
        end = float(ends[ends.argmax()])
        if end >= t * (1 - _TIED):
            crossed = possible[columns] & (against * piece.at_start > _WRONG * self.negligible)
            if crossed.any():
                return t, self._first_to_cross(recent, crossed), 0
        column = candidates[(ends >= end * (1 - _TIED)).argmax()]
        return min(end, t), column, signs[column]

    def _first_to_cross(self, recent: Sequence[_Piece], crossed: np.ndarray) -> int:
        """Of coefficients that start past 0, the first to reach it from the last solution.

        A near copy of an active column can enter late, and throw several far past 0 at once.
        Stepping back along the straight line is Lawson and Hanson's rule for such a case.
        """
        piece, last = recent[0], np.zeros((1, self.Z.shape[1]))
        _fill(last, np.array([0]), np.array([piece.start]), recent, self.negligible)
        columns = piece.columns[crossed]
        return int(columns[np.abs(last[0, columns] / piece.at_start[crossed]).argmin()])

    def add(self, column: int, sign: float) -> None:
        """Make a column active."""
        k = self.size
        self._R[:k, k], rest = _project(self._Q[:, :k], self.Z[:, column])
        self._R[k, k] = length = float(rest @ rest) ** 0.5
        self._Q[:, k] = rest / length
        self._columns[k], self._signs[k] = column, sign
        self.size += 1

    def drop(self, column: int) -> None:
        """Make an active column inactive."""
        k, position = self.size - 1, int((self._columns == column).argmax())
        Q, R = self._Q[:, : k + 1], self._R[: k + 1, : k + 1]
        Q, R = qr_delete(Q, R, position, which="col", overwrite_qr=True, check_finite=False)
        self._Q[:, :k], self._R[:k, :k] = Q[:, :k], R[:k]
        for values in (self._columns, self._signs):
            values[position:k] = values[position + 1 : k + 1]
        self.size = k


def _project(Q: Array, values: Array) -> tuple[Array, Array]:
    """The coordinates along Q, and the rest. A second pass makes the rest truly orthogonal."""
    along = values @ Q
    rest = values - Q @ along
    again = rest @ Q
    return along + again, rest - Q @ again
