"""The soft threshold, and the update of one coefficient (10_ridge_lasso/2_lasso)."""

import numpy as np

from betahat.checking import Function, Mistake
from betahat.checking.exercise import Case
from betahat.exercises import _samples
from betahat.exercises.ridge_lasso._cases import PAIR, READY_MADE, RESPONSE, midway
from betahat.numerics.arrays import Array
from betahat.statistics.penalties import coordinate_update, soft_threshold


def _values(rng: np.random.Generator, n: int) -> Case:
    z = _samples.numbers(rng, n) * rng.choice([-1, 1], n)
    return z, float(np.median(np.abs(z)))


def _one_column(rng: np.random.Generator, n: int) -> Case:
    Z, y, b, lam = midway(rng, n)
    return Z, y, b, lam, int(rng.integers(len(b)))


def _inner_product(Z: Array, y: Array, b: Array, j: int, weight: float) -> Array:
    return np.asarray(Z[:, j] @ (y - Z @ b) + weight * b[j])


def sweep_over(Z: Array, y: Array, b: Array, lam: float, columns: range) -> Array:
    """b after updating these columns in turn."""
    b = b.copy()
    for j in columns:
        b[j] = coordinate_update(Z, y, b, lam, j)
    return b


WHOLE_LAM = "This thresholds at lam. Differentiating the square brought down a 2: where did it go?"
HALVED_TWICE = "This thresholds at lam/4. Is lam halved in two places?"

SOFT_THRESHOLD = Function(
    "ridge_lasso.soft_threshold",
    arguments="z, t",
    reference=soft_threshold,
    steps=lambda z, t: {"the signs": np.sign(z), "the sizes left": np.maximum(np.abs(z) - t, 0)},
    inputs=_values,
    examples=[([-3, -1, -0.5, 0, 0.5, 1, 3], 1.0), ([-2, 0, 5], 0.0), ([-2, 1, 5], 9.0)],
    mistakes=[
        Mistake(
            "hard threshold",
            lambda z, t: np.where(np.abs(z) > t, z, 0),
            "Small values become 0, but those that survive have not moved. They pay too.",
        ),
        Mistake(
            "hard threshold, ends kept",
            lambda z, t: np.where(np.abs(z) >= t, z, 0),
            "Values at t or beyond are left as they were. They should move towards 0 too.",
        ),
        Mistake(
            "sign lost",
            lambda z, t: np.abs(soft_threshold(z, t)),
            "A negative z comes back positive here. It should keep its sign.",
        ),
        Mistake(
            "positive side only",
            lambda z, t: np.maximum(z - t, 0),
            "Every negative z becomes 0, however large. Treat the two sides alike.",
        ),
        Mistake(
            "np.minimum for np.maximum",
            lambda z, t: np.sign(z) * np.minimum(np.abs(z) - t, 0),
            "The large values have become 0 and the small ones have not. It should be the reverse.",
        ),
        Mistake(
            "carried past zero",
            lambda z, t: z - t * np.sign(z),
            "A small z crosses 0 and comes out on the other side. It should stop there.",
        ),
        Mistake(
            "threshold halved",
            lambda z, t: soft_threshold(z, t / 2),
            "This moves z by t/2. Any halving is done by the caller.",
        ),
        Mistake(
            "the part removed",
            lambda z, t: np.clip(z, -t, t),
            "This is the amount that should be taken off z. Return what is left.",
        ),
        Mistake(
            "negatives moved outwards",
            lambda z, t: np.where(np.abs(z) > t, z - t, 0),
            "Subtracting t takes a negative z further from 0.",
        ),
        Mistake(
            "np.max for np.maximum",
            lambda z, t: np.sign(z) * np.max(np.abs(z) - t),
            "Every entry has the same size. np.max(a, 0) finds the largest along axis 0; "
            "np.maximum compares entry by entry.",
        ),
    ],
    hints=[
        "Deal with the size of each value first, and put its sign back afterwards.",
        "`np.maximum(a, 0)` replaces the negative entries of `a` by 0.",
        "Apply that to `np.abs(z) - t`, and multiply by `np.sign(z)`.",
    ],
)

COORDINATE_UPDATE = Function(
    "ridge_lasso.coordinate_update",
    arguments="Z, y, b, lam, j",
    reference=coordinate_update,
    steps=lambda Z, y, b, lam, j: {
        "the residuals": (r := y - Z @ b),
        "the partial residuals": (partial := r + Z[:, j] * b[j]),
        "the inner product": Z[:, j] @ partial,
        "the threshold": lam / 2,
    },
    inputs=_one_column,
    examples=[(PAIR, RESPONSE, [1, 2], lam, 0) for lam in (0.0, 4.0, 50.0)],
    refuses=READY_MADE,
    mistakes=[
        Mistake(
            "thresholded at lam",
            lambda Z, y, b, lam, j: coordinate_update(Z, y, b, 2 * lam, j),
            WHOLE_LAM,
            trap="trap-83",
        ),
        Mistake(
            "own share not put back",
            lambda Z, y, b, lam, j: soft_threshold(_inner_product(Z, y, b, j, 0), lam / 2) / len(y),
            "This residual still has column j's own share taken out. Only the others should be.",
        ),
        Mistake(
            "own share without its n",
            lambda Z, y, b, lam, j: soft_threshold(_inner_product(Z, y, b, j, 1), lam / 2) / len(y),
            "This puts b[j] back just once. What is the product of column j with itself?",
        ),
        Mistake(
            "own share with the wrong sign",
            lambda Z, y, b, lam, j: (
                soft_threshold(_inner_product(Z, y, b, j, -len(y)), lam / 2) / len(y)
            ),
            "Column j's share has been taken out twice. It should be put back.",
        ),
        Mistake(
            "not divided by n",
            lambda Z, y, b, lam, j: len(y) * coordinate_update(Z, y, b, lam, j),
            "This is n times too large: it is a sum over the rows, not yet a slope.",
        ),
        Mistake(
            "columns counted for n",
            lambda Z, y, b, lam, j: (
                soft_threshold(_inner_product(Z, y, b, j, len(b)), lam / 2) / len(b)
            ),
            "This takes n to be the number of coefficients. It is the number of rows.",
        ),
        Mistake(
            "lam halved twice",
            lambda Z, y, b, lam, j: coordinate_update(Z, y, b, lam / 2, j),
            HALVED_TWICE,
        ),
        Mistake(
            "all of b returned",
            lambda Z, y, b, lam, j: sweep_over(Z, y, b, lam, range(j, j + 1)),
            "This is every coefficient. Return number j alone.",
        ),
        Mistake(
            "divided before thresholding",
            lambda Z, y, b, lam, j: coordinate_update(Z, y, b, len(y) * lam, j),
            "The threshold is n times too large, as when you divide by n before applying it.",
        ),
        Mistake(
            "other columns ignored",
            lambda Z, y, b, lam, j: coordinate_update(Z, y, 0 * b, lam, j),
            "This fits column j to y itself. It should fit what the other columns leave.",
        ),
        Mistake(
            "no threshold",
            lambda Z, y, b, lam, j: coordinate_update(Z, y, b, 0, j),
            "This is the least squares step. lam has had no effect.",
        ),
        Mistake(
            "always the first column",
            lambda Z, y, b, lam, j: coordinate_update(Z, y, b, lam, 0),
            "This updates column 0, whatever j is.",
        ),
    ],
    hints=[
        "Find the residual, then column j's inner product, then threshold, then divide.",
        "The inner product is `Z[:, j] @ (y - Z @ b) + n * b[j]`, with `n = len(y)`.",
        "Pass that and `lam / 2` to your `soft_threshold`, and divide the result by `n`.",
    ],
)

EXERCISES = [SOFT_THRESHOLD, COORDINATE_UPDATE]
