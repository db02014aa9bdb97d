"""Truncated powers and natural splines (19_splines/1_knots)."""

from collections.abc import Callable

import numpy as np

from betahat.checking import Choice, Derivation, Distractor, Function, Mistake
from betahat.checking.exercise import Case
from betahat.exercises._fits import any_fit
from betahat.exercises._taught import names_of
from betahat.exercises.splines._cases import READY_MADE, response, spread
from betahat.numerics.arrays import Array
from betahat.statistics import splines
from betahat.statistics.splines import natural_basis, truncated_power_basis

Basis = Callable[[Array, Array], Array]


def _powers_and(x: Array, degree: int, columns: Array) -> Array:
    return np.column_stack([np.vander(x, degree + 1, increasing=True), columns])


def _past(x: Array, knots: Array) -> Array:
    return np.maximum(x[:, None] - knots, 0)


def _knotted(rng: np.random.Generator, n: int) -> Case:
    knots = np.sort(rng.choice(np.arange(-1.0, 4), rng.integers(1, 4), replace=False))
    return spread(rng, n), knots, int(rng.integers(1, 4))


TRUNCATED_BASIS = Function(
    "splines.truncated_basis",
    arguments="x, knots, degree",
    reference=truncated_power_basis,
    steps=lambda x, knots, degree: {
        "the powers of x": np.vander(x, degree + 1, increasing=True),
        "the distances past the knots": _past(x, knots),
        "the truncated powers": _past(x, knots) ** degree,
    },
    inputs=_knotted,
    examples=[([1, 2, 5], [3], 1), ([0, 2, 4], [2], 2)],
    refuses=READY_MADE,
    mistakes=[
        Mistake(
            "nothing truncated",
            lambda x, knots, d: _powers_and(x, d, (x[:, None] - knots) ** d),
            "These columns are not 0 before their knots, so they span only one polynomial.",
        ),
        Mistake(
            "truncated after the power",
            lambda x, knots, d: _powers_and(x, d, np.maximum((x[:, None] - knots) ** d, 0)),
            "A square is never negative, so cutting it off at 0 does nothing. Truncate first.",
        ),
        Mistake(
            "hinges at every degree",
            lambda x, knots, d: _powers_and(x, d, _past(x, knots)),
            "Your knots' columns have the power 1, which puts a corner in the curve.",
        ),
        Mistake(
            "always cubed",
            lambda x, knots, d: _powers_and(x, d, _past(x, knots) ** 3),
            "Your knots' columns are cubes whatever the degree.",
        ),
        Mistake(
            "no column of ones",
            lambda *case: truncated_power_basis(*case)[:, 1:],
            "The powers should start at 0, which gives the column of ones.",
        ),
        Mistake(
            "highest power missing",
            lambda x, knots, d: _powers_and(x, d - 1, _past(x, knots) ** d),
            "The powers of x stop one short. A range does not reach its end.",
        ),
        Mistake(
            "the wrong side of the knot",
            lambda x, knots, d: _powers_and(x, d, _past(-x, -knots) ** d),
            "Each column should be 0 to the left of its knot, and grow to the right.",
        ),
        Mistake(
            "a jump at the knot",
            lambda x, knots, d: _powers_and(x, d, (x[:, None] > knots) * x[:, None] ** d),
            "This switches on a power of x itself, so the curve jumps. Measure x from the knot.",
        ),
    ],
    hints=[
        "Make a list of columns, and join them with `np.column_stack`.",
        "`np.maximum(x - knot, 0)` is 0 up to the knot. Take the power after that.",
    ],
)

AT_A_KNOT = Choice(
    "splines.at_a_knot",
    correct="ac",
    why="Each knot adds one column to the cubic's four, and that column starts with a value, a "
    "slope and a second derivative of 0.",
    mistakes=[
        Distractor(
            "b",
            "pieces counted as free",
            "Six separate cubics would have 24. How many columns does your basis have?",
        ),
        Distractor(
            "d",
            "knots taken for data points",
            "A knot is only a position on the x axis. Does the explorer's curve meet a reading "
            "at each one?",
        ),
        Distractor(
            "e",
            "basis taken for the model",
            "Least squares projects y on the space that the columns span. Does that differ?",
        ),
    ],
    hints=["Count the columns, and differentiate $(x - \\xi)^3$ twice at $x = \\xi$."],
)

NATURAL_CONDITIONS = Derivation(
    "splines.natural_conditions",
    steps={"d": "", "b": "d", "f": "b", "a": "f", "g": "ad"},
    why="Two conditions at each end take K + 4 coefficients down to K.",
    mistakes=[
        Distractor(
            "c",
            "truncated powers taken for local",
            "A truncated power starts at its knot and never stops. Which are on after the last?",
        ),
        Distractor("e", "straight taken for level", "A straight line may have any slope."),
    ],
    hints=["Deal with the left end first: which terms are 0 there? Five steps are true."],
)


def _predicting(basis: Basis) -> Callable[[Array, Array, Array, Array], Array]:
    return lambda x, y, knots, new: basis(new, knots) @ any_fit(basis(x, knots), y)


def _bends(x: Array, knots: Array) -> Array:
    """The notebook's d_j."""
    cubes = _past(x, knots) ** 3
    return (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])


def _less_last(columns: Array) -> Array:
    return columns[:, :-1] - columns[:, -1:]


def _textbook(x: Array, knots: Array) -> Array:
    return _powers_and(x, 1, _less_last(_bends(x, knots)))


def _with_new_values(rng: np.random.Generator, n: int) -> Case:
    n = max(n, 6)
    inner = [[0], [1], [2], [0, 2], [-0.5, 1.5], [-0.5, 1, 2.5]][rng.integers(3 if n < 9 else 6)]
    knots = np.r_[rng.choice([-3, -2]), inner, rng.choice([4, 5])].astype(float)
    return spread(rng, n), response(rng, n), knots, rng.permutation([-4, float(rng.integers(4)), 7])


_natural = _predicting(natural_basis)

NATURAL_PREDICT = Function(
    "splines.natural_predict",
    arguments="x, y, knots, x_new",
    reference=_natural,
    steps=lambda x, y, knots, x_new: {
        "the columns d": _bends(x, knots),
        "the design matrix": _textbook(x, knots),
        "the coefficients": any_fit(_textbook(x, knots), y),
    },
    inputs=_with_new_values,
    tolerance=1e-5,
    refuses=READY_MADE,
    allows=names_of(splines.b_spline_basis),
    mistakes=[
        Mistake(
            "an ordinary cubic spline",
            _predicting(lambda x, knots: truncated_power_basis(x, knots[1:-1])),
            "This spline is a cubic beyond its boundary knots, where it should be straight.",
        ),
        Mistake(
            "the d columns as they are",
            _predicting(lambda x, knots: _powers_and(x, 1, _bends(x, knots))),
            "Each d is a parabola beyond the last knot. Combine them so that the x² cancels.",
        ),
        Mistake(
            "last d not subtracted",
            _predicting(lambda x, knots: _powers_and(x, 1, _bends(x, knots)[:, :-1])),
            "This is what the d columns give with nothing subtracted. Each is still a parabola "
            "beyond the last knot.",
        ),
        Mistake(
            "straight on the left only",
            _predicting(lambda x, knots: _powers_and(x, 1, _past(x, knots) ** 3)),
            "Leaving out x² and x³ straightens the left end. The right end needs two conditions.",
        ),
        Mistake(
            "no divisor in d",
            _predicting(lambda x, knots: _powers_and(x, 1, _less_last(_past(x, knots[:-1]) ** 3))),
            "Without its divisor each d has its own x² term, so they do not cancel.",
        ),
        Mistake(
            "no intercept",
            _predicting(lambda x, knots: _textbook(x, knots)[:, 1:]),
            "The basis needs its column of ones.",
        ),
        Mistake(
            "no column for x",
            _predicting(lambda x, knots: np.delete(_textbook(x, knots), 1, axis=1)),
            "This curve is level before the first knot. It should be free to slope there.",
        ),
        Mistake(
            "level beyond the knots",
            lambda x, y, knots, new: _natural(x, y, knots, new.clip(knots[0], knots[-1])),
            "Beyond a boundary knot the curve keeps its slope. It does not level off.",
        ),
        Mistake(
            "fitted values returned",
            lambda x, y, knots, new: _natural(x, y, knots, x),
            "These are the fits at x. The predictions need the same columns at x_new.",
        ),
    ],
    hints=[
        "Write an inner function that makes the columns, and call it for `x` and for `x_new`.",
        "Every $d_j$ has the same term $3x^2$, so the difference of any two is straight.",
        "Use $1$, $x$, and $d_j - d_{K-1}$ for $j = 1, \\dots, K - 2$. That is $K$ columns.",
    ],
)

EXERCISES = [TRUNCATED_BASIS, AT_A_KNOT, NATURAL_CONDITIONS, NATURAL_PREDICT]
