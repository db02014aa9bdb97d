"""A hypothesis as a matrix, its fit and its geometry (03_hypotheses/2_f_test)."""

import numpy as np

from betahat.checking import READY_MADE_FITS, Choice, Distractor, Function, Mistake
from betahat.exercises import _steps
from betahat.exercises._taught import names_of
from betahat.exercises.hypotheses import _cases, _slips
from betahat.exercises.hypotheses._cases import EDGES
from betahat.numerics.arrays import Array
from betahat.statistics import hypotheses, mlr, slr


def _correction(X: Array, y: Array, A: Array, a: Array) -> Array:
    return mlr.coefficients(X, y) - hypotheses.restricted_coefficients(X, y, A, a)


def miss_of(X: Array, y: Array, A: Array, a: Array | float = 0) -> Array:
    """By how much b breaks the hypothesis: Ab − a."""
    return A @ mlr.coefficients(X, y) - a


def _restricted_with(middle: Array, X: Array, y: Array, A: Array, a: Array) -> Array:
    return mlr.coefficients(X, y) - np.linalg.solve(X.T @ X, A.T @ middle @ miss_of(X, y, A, a))


def _moved_along(directions: Array, X: Array, y: Array, A: Array, a: Array) -> Array:
    """The coefficients made to obey, with other directions in place of CAᵀ."""
    return mlr.coefficients(X, y) - directions @ np.linalg.solve(
        A @ directions, miss_of(X, y, A, a)
    )


def _legs(X: Array, y: Array, A: Array) -> Array:
    corners = [np.zeros(len(y)), hypotheses.restricted_fitted(X, y, A), mlr.fitted(X, y), y]
    return np.diff(corners, axis=0)


def _coefficient_pieces(X: Array, y: Array, A: Array) -> tuple[float, float, float]:
    kept = hypotheses.restricted_coefficients(X, y, A)
    return float(kept @ kept), np.sum((mlr.coefficients(X, y) - kept) ** 2), mlr.sse(X, y)


def _pieces(X: Array, y: Array, A: Array) -> Array:
    kept, sse = hypotheses.restricted_fitted(X, y, A), mlr.sse(X, y)
    return np.array(
        [kept @ kept, hypotheses.extra_ss(hypotheses.restricted_sse(X, y, A), sse), sse]
    )


WHICH_MATRIX = Choice(
    "hypotheses.which_matrix",
    correct="a",
    why="Adelie is the baseline, so a Chinstrap matches an Adelie when its own coefficient is 0.",
    mistakes=[
        Distractor(
            "b",
            "the wrong two levels equated",
            "This says that Chinstraps match Gentoos. Which species has no column?",
            trap="trap-28",
        ),
        Distractor(
            "c",
            "intercept read as a level's coefficient",
            "β₀ is the height of the Adelie line, but β₂ is already a gap between two lines.",
        ),
        Distractor(
            "d",
            "the whole factor removed",
            "Two rows make two claims. This one also puts the Gentoos on the Adelie line.",
        ),
    ],
    hints=[
        "Write down the Adelie line and the Chinstrap line in terms of the four coefficients.",
        r"They are $\beta_0 + \beta_1 x$ and $(\beta_0 + \beta_2) + \beta_1 x$.",
        "Set those equal, cancel what you can, and read off what multiplies each coefficient.",
    ],
)

RESTRICTED_FIT = Function(
    "hypotheses.restricted_fit",
    arguments="X, y, A, a",
    reference=hypotheses.restricted_coefficients,
    steps=lambda X, y, A, a: {
        **_steps.inverse(X),
        "the free coefficients": (b := mlr.coefficients(X, y)),
        "Ab − a": A @ b - a,
        "ACAᵀ": A @ np.linalg.solve(X.T @ X, A.T),
    },
    inputs=_cases.shifted_hypothesis,
    examples=[(X, y, A, np.zeros(len(A))) for X, y, A in EDGES[:2]],
    refuses=READY_MADE_FITS,
    allows=names_of(hypotheses.conditional_slope),
    mistakes=[
        Mistake(
            "right-hand side ignored",
            lambda X, y, A, a: hypotheses.restricted_coefficients(X, y, A),
            "A times your answer is 0. What should it be?",
        ),
        Mistake(
            "correction with the wrong sign",
            lambda X, y, A, a: mlr.coefficients(X, y) + _correction(X, y, A, a),
            "This moves away from the hypothesis, and doubles the amount by which b breaks it. "
            "Look at the sign of each part of the correction, and at how it is joined to b.",
        ),
        Mistake(
            "correction alone",
            _correction,
            "This is how far the coefficients have to move. Where do they end up?",
        ),
        Mistake(
            "C left out",
            lambda X, y, A, a: _moved_along(A.T, X, y, A, a),
            "This obeys the hypothesis with the least change in b. We want the least rise in SSE, "
            "and that depends on X.",
        ),
        Mistake(
            "fitted values returned",
            hypotheses.restricted_fitted,
            "These are the restricted fitted values, one for each row. Return the coefficients.",
        ),
        Mistake(
            "right-hand side with the wrong sign",
            lambda X, y, A, a: hypotheses.restricted_coefficients(X, y, A, -a),
            "A times your answer is −a. By how much does b break the hypothesis?",
        ),
        Mistake(
            "hypothesis ignored",
            lambda X, y, A, a: mlr.coefficients(X, y),
            "These are the ordinary coefficients. They still have to be moved to obey.",
        ),
        Mistake(
            "XᵀX in place of C",
            lambda X, y, A, a: _moved_along(X.T @ X @ A.T, X, y, A, a),
            "This obeys, but moves most the coefficients that are best known. What is C?",
        ),
        Mistake(
            "first C left out",
            lambda X, y, A, a: mlr.coefficients(X, y) - X.T @ X @ _correction(X, y, A, a),
            "The correction starts with Aᵀ here. C appears twice in the formula.",
        ),
        *_slips.middle_slips(_restricted_with),
    ],
    hints=[
        "Start from `C` and the ordinary `b`. Then find by how much `b` breaks the hypothesis.",
        "That is `A @ b - a`. Apply the inverse of `A @ C @ A.T` to it with `np.linalg.solve`.",
        "Multiply the result by `C @ A.T`, and take that from `b`.",
    ],
)

THREE_PIECES = Function(
    "hypotheses.three_pieces",
    arguments="X, y, A",
    reference=lambda X, y, A: tuple(_pieces(X, y, A)),
    steps=lambda X, y, A: {
        "the full fit's values": mlr.fitted(X, y),
        "the restricted coefficients": hypotheses.restricted_coefficients(X, y, A),
        "the restricted fit's values": hypotheses.restricted_fitted(X, y, A),
    },
    inputs=_cases.hypothesis,
    examples=EDGES[:2],
    refuses=READY_MADE_FITS,
    mistakes=[
        Mistake(
            "restricted residual as the middle piece",
            lambda X, y, A: tuple(_pieces(X, y, A) + np.array([0, mlr.sse(X, y), 0])),
            "Your middle number measures y − ŷ_A, which is two of the pieces together. Which two "
            "points does the middle piece join?",
            trap="trap-30",
        ),
        Mistake(
            "total taken to be SST",
            lambda X, y, A: (
                slr.syy(y) - hypotheses.restricted_sse(X, y, A),
                *_pieces(X, y, A)[1:],
            ),
            "These add up to SST, which is measured from the mean. These lengths start at 0.",
            trap="trap-31",
        ),
        Mistake(
            "extra sum of squares reversed",
            lambda X, y, A: tuple(_pieces(X, y, A) * [1, -1, 1]),
            "A squared length cannot be negative. Which of the two fits has the larger SSE?",
            trap="trap-32",
        ),
        Mistake(
            "full fit as the first piece",
            lambda X, y, A: (y @ y - mlr.sse(X, y), *_pieces(X, y, A)[1:]),
            "Your first number measures ŷ, which already contains the middle piece.",
        ),
        Mistake(
            "lengths not squared",
            lambda X, y, A: tuple(np.sqrt(_pieces(X, y, A))),
            "These are the lengths. Pythagoras adds their squares.",
        ),
        Mistake(
            "restricted residual as the last piece",
            lambda X, y, A: (*_pieces(X, y, A)[:2], hypotheses.restricted_sse(X, y, A)),
            "Your last number measures y − ŷ_A, which is two legs. Where does the last leg start?",
        ),
        Mistake(
            "restricted residual as the first piece",
            lambda X, y, A: (hypotheses.restricted_sse(X, y, A), *_pieces(X, y, A)[1:]),
            "Your first number is the restricted fit's SSE. The first leg is that fit itself.",
        ),
        Mistake(
            "total as the first piece",
            lambda X, y, A: (y @ y, *_pieces(X, y, A)[1:]),
            "Your first number measures y, the whole walk. Where does the first leg end?",
        ),
        Mistake(
            "first piece measured from the mean",
            lambda X, y, A: (np.sum((_legs(X, y, A)[0] - y.mean()) ** 2), *_pieces(X, y, A)[1:]),
            "Your first number measures ŷ_A from the mean of y. The walk starts at 0.",
        ),
        Mistake(
            "coefficients in place of fits",
            _coefficient_pieces,
            "Your first two numbers measure coefficients. The legs join vectors of n fitted "
            "values.",
        ),
        Mistake(
            "last two pieces swapped",
            lambda X, y, A: tuple(_pieces(X, y, A)[[0, 2, 1]]),
            "Your last two numbers have changed places. The residual is the last leg of the walk.",
        ),
        Mistake(
            "summed before squaring",
            lambda X, y, A: tuple(_legs(X, y, A).sum(axis=1) ** 2),
            "This adds up each leg's entries and squares the total. Square them first.",
        ),
        Mistake(
            "legs returned",
            lambda X, y, A: tuple(_legs(X, y, A)),
            "These are the three legs themselves. Return one squared length for each.",
        ),
    ],
    hints=[
        "Make two vectors of fitted values: the ordinary one and the restricted one.",
        "The restricted one is `X @ restricted_fit(X, y, A, np.zeros(len(A)))`.",
        "Sum the squares of `restricted`, of `full - restricted` and of `y - full`.",
    ],
)

EXERCISES = [WHICH_MATRIX, RESTRICTED_FIT, THREE_PIECES]
