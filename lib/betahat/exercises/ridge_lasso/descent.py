"""Coordinate descent: a sweep, and when to stop (10_ridge_lasso/2_lasso)."""

from collections.abc import Callable

import numpy as np

from betahat.checking import Function, Mistake
from betahat.exercises.ridge_lasso._cases import PAIR, READY_MADE, RESPONSE, clear_cut, midway
from betahat.exercises.ridge_lasso.one_coordinate import HALVED_TWICE, WHOLE_LAM, sweep_over
from betahat.numerics.arrays import Array
from betahat.numerics.lasso_path import lasso_path
from betahat.statistics.penalties import coordinate_sweep, coordinate_update

# Correlated at 40/41, so that a hundred sweeps are not enough.
_TWINS = np.array([[-41, -49], [-41, -31], [41, 31], [41, 49]]) / 41


def exact_lasso(Z: Array, y: Array, lam: float) -> Array:
    """The point to which coordinate descent converges."""
    return np.asarray(lasso_path(Z, y, np.array([float(lam)]))[0])


def _stopping(done: Callable[[Array, int], object]) -> Callable[[Array, Array, float], Array]:
    """A descent that ends when ``done`` says so, given the last move and the count of sweeps."""

    def descend(Z: Array, y: Array, lam: float) -> Array:
        b = np.zeros(Z.shape[1])
        for count in range(1, 1000):
            previous, b = b, coordinate_sweep(Z, y, b, lam)
            if done(b - previous, count):
                break
        return b

    return descend


def _capped(sweeps: int) -> Mistake:
    return Mistake(
        f"{sweeps} sweeps only",
        _stopping(lambda move, count: count == sweeps or np.abs(move).max() < 1e-8),
        f"This stops after about {sweeps} sweeps, too few for correlated columns. Let the size "
        "of the last move decide.",
    )


COORDINATE_SWEEP = Function(
    "ridge_lasso.coordinate_sweep",
    arguments="Z, y, b, lam",
    reference=coordinate_sweep,
    inputs=midway,
    examples=[(PAIR, RESPONSE, [0, 0], 4.0), (PAIR[:, :1], RESPONSE, [1], 4.0)],
    refuses=READY_MADE,
    mistakes=[
        Mistake(
            "updated from the old values",
            lambda Z, y, b, lam: [coordinate_update(Z, y, b, lam, j) for j in range(len(b))],
            "Every update here starts from the original b. Each should see those before it.",
        ),
        Mistake(
            "first column only",
            lambda Z, y, b, lam: sweep_over(Z, y, b, lam, range(1)),
            "Only the first coefficient has moved. A sweep updates every one in turn.",
        ),
        Mistake(
            "first column skipped",
            lambda Z, y, b, lam: sweep_over(Z, y, b, lam, range(1, len(b))),
            "The first coefficient never moves. There is no intercept in b to skip.",
        ),
        Mistake(
            "last column skipped",
            lambda Z, y, b, lam: sweep_over(Z, y, b, lam, range(len(b) - 1)),
            "The last coefficient never moves. range already stops one short.",
        ),
        Mistake(
            "lam halved twice",
            lambda Z, y, b, lam: coordinate_sweep(Z, y, b, lam / 2),
            HALVED_TWICE,
        ),
        Mistake(
            "columns in reverse",
            lambda Z, y, b, lam: sweep_over(Z, y, b, lam, range(len(b))[::-1]),
            "This goes from the last column to the first. Start at column 0.",
        ),
        Mistake(
            "started from zero",
            lambda Z, y, b, lam: coordinate_sweep(Z, y, 0 * b, lam),
            "This forgets the b that it was given, so a second sweep would get no further.",
        ),
        Mistake(
            "thresholded at lam",
            lambda Z, y, b, lam: coordinate_sweep(Z, y, b, 2 * lam),
            WHOLE_LAM,
            trap="trap-83",
        ),
    ],
    hints=[
        "Make one copy of `b`, and from then on work only with the copy.",
        "Loop with `for j in range(len(b))`.",
        "Inside the loop, `new[j] = coordinate_update(Z, y, new, lam, j)`.",
    ],
)

COORDINATE_DESCENT = Function(
    "ridge_lasso.coordinate_descent",
    arguments="Z, y, lam",
    reference=exact_lasso,
    inputs=clear_cut,
    examples=[
        (PAIR, 4 * RESPONSE, 0.0),
        (PAIR, -4 * RESPONSE, 0.0),
        # Two coefficients fall while the first or the last stays still.
        *[(np.insert(PAIR, j, [1, -1, -1, 1], axis=1), -4 * RESPONSE, 4.0) for j in (0, 2)],
        (PAIR, RESPONSE, 50.0),
        (_TWINS, _TWINS @ [82, 123], 16.0),
        (PAIR[:, :1], RESPONSE / 100, 0.1),  # one sweep is exact, so a tiny slope must be right
    ],
    refuses=READY_MADE,
    tolerance=0.005,  # room for any stopping rule up to a move of 0.01
    mistakes=[
        Mistake(
            "one sweep only",
            _stopping(lambda move, count: True),
            "This is what one sweep gives. Check the stopping test, where the return stands, which "
            "array it returns, that old and new are two arrays, and that each sweep starts from "
            "the last one's result.",
        ),
        *map(_capped, (10, 20, 50, 100)),
        Mistake(
            "moves compared with their signs",
            _stopping(lambda move, count: move.max() < 1e-8),
            "This stops as soon as nothing rises. A coefficient that falls is moving too.",
        ),
        Mistake(
            "only falls counted as moves",
            _stopping(lambda move, count: move.min() > -1e-8),
            "This stops as soon as nothing falls. A coefficient that rises is moving too.",
        ),
        Mistake(
            "stopped at one still coefficient",
            _stopping(lambda move, count: abs(move.max()) < 1e-8),
            "This stops while some coefficients still move. Test the largest of the moves' sizes: "
            "the smallest will not do, and nor will the largest with its sign.",
        ),
        Mistake(
            "moves added with their signs",
            _stopping(lambda move, count: move.sum() < 1e-8),
            "This stops when the falls outweigh the rises. Drop the signs before adding.",
        ),
        Mistake(
            "only the last coefficient watched",
            _stopping(lambda move, count: abs(move[-1]) < 1e-8),
            "This stops when the last coefficient is still. All of them must be.",
        ),
        Mistake(
            "stopped when one is still",
            _stopping(lambda move, count: np.abs(move).min() < 1e-8),
            "This stops when any one coefficient is still. All of them must be.",
        ),
        Mistake(
            "thresholded at lam",
            lambda Z, y, lam: exact_lasso(Z, y, 2 * lam),
            WHOLE_LAM,
            trap="trap-83",
        ),
        Mistake(
            "lam halved twice",
            lambda Z, y, lam: exact_lasso(Z, y, lam / 2),
            HALVED_TWICE,
        ),
        Mistake(
            "no penalty",
            lambda Z, y, lam: exact_lasso(Z, y, 0),
            "This is least squares, whatever lam is. Every update needs the penalty.",
        ),
    ],
    hints=[
        "Start with `np.zeros(Z.shape[1])`, and call your sweep in a loop.",
        "Keep the coefficients from before the sweep, so that you can compare.",
        "Stop when `np.max(np.abs(new - b)) < 1e-8`. Otherwise set `b = new` and go round again.",
    ],
)

EXERCISES = [COORDINATE_SWEEP, COORDINATE_DESCENT]
