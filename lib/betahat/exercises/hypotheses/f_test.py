"""The exercises of 03_hypotheses/2_f_test: restrictions, their geometry and their test."""

import numpy as np
import pandas as pd

from betahat.checking import READY_MADE_FITS, Choice, Distractor, Function, Mistake, Number, Written
from betahat.exercises.hypotheses import _cases, _slips
from betahat.numerics.arrays import Array
from betahat.statistics import hypotheses, mlr, slr
from betahat.statistics.models.ols.linear_hypotheses import compare

_EDGES = [
    (_cases.GROUPS, _cases.GROUP_Y, np.array(A))
    for A in ([[0.0, 1, -1]], [[0.0, 1, 0], [0, 0, 1]], np.eye(3))
]
_CHINSTRAP, _GENTOO, _MALE = "species[T.Chinstrap]", "species[T.Gentoo]", "sex[T.male]"


def _correction(X: Array, y: Array, A: Array, a: Array) -> Array:
    return mlr.coefficients(X, y) - hypotheses.restricted_coefficients(X, y, A, a)


def _miss(X: Array, y: Array, A: Array, a: Array | float = 0) -> Array:
    return A @ mlr.coefficients(X, y) - a


def _repaired(middle: Array, X: Array, y: Array, A: Array, a: Array) -> Array:
    return mlr.coefficients(X, y) - np.linalg.solve(X.T @ X, A.T @ middle @ _miss(X, y, A, a))


def _moved_along(directions: Array, X: Array, y: Array, A: Array, a: Array) -> Array:
    """The coefficients made to obey, with other directions in place of CAᵀ."""
    return mlr.coefficients(X, y) - directions @ np.linalg.solve(A @ directions, _miss(X, y, A, a))


def _f_through(middle: Array, X: Array, y: Array, A: Array) -> float:
    miss = _miss(X, y, A)
    return float(miss @ middle @ miss / len(A) / mlr.error_variance(X, y))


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


def _f(X: Array, y: Array, A: Array) -> float:
    return hypotheses.f_test(X, y, A).statistic


def _over_restricted_mse(X: Array, y: Array, A: Array, *, df: int) -> float:
    return _f(X, y, A) * mlr.error_variance(X, y) / (hypotheses.restricted_sse(X, y, A) / df)


def _species_f(
    penguins: pd.DataFrame,
    claim: str = f"{_CHINSTRAP} = {_GENTOO} = 0",
    terms: str = "flipper_length + species + sex",
) -> float:
    return _cases.mass_fit(terms, penguins).test(claim).statistic


def _slopes_test(penguins: pd.DataFrame, others: str, column: str = "f") -> float:
    table = _cases.mass_fit(f"flipper_length * species + {others}", penguins).anova(kind="partial")
    return float(table[column]["flipper_length:species"])


def _against_six_lines(penguins: pd.DataFrame, terms: str) -> float:
    six_lines = _cases.mass_fit("flipper_length + species * sex", penguins)
    return compare(six_lines, _cases.mass_fit(terms, penguins)).statistic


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
    inputs=_cases.shifted_hypothesis,
    examples=[(X, y, A, np.zeros(len(A))) for X, y, A in _EDGES[:2]],
    refuses=READY_MADE_FITS,
    mistakes=[
        Mistake(
            "right-hand side ignored",
            lambda X, y, A, a: hypotheses.restricted_coefficients(X, y, A),
            "A times your answer is 0. What should it be?",
        ),
        Mistake(
            "correction added",
            lambda X, y, A, a: mlr.coefficients(X, y) + _correction(X, y, A, a),
            "This moves away from the hypothesis, and doubles the amount by which b breaks it.",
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
            "right-hand side added",
            lambda X, y, A, a: hypotheses.restricted_coefficients(X, y, A, -a),
            "A times your answer is −a. By how much does b miss the hypothesis?",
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
        *_slips.middle_slips(_repaired),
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
    inputs=_cases.hypothesis,
    examples=_EDGES[:2],
    refuses=READY_MADE_FITS,
    mistakes=[
        Mistake(
            "restricted residual as the middle piece",
            lambda X, y, A: tuple(_pieces(X, y, A) + np.array([0, mlr.sse(X, y), 0])),
            "The middle number measures y − ŷ_A, which is two of the pieces together. "
            "Which two points does the middle piece join?",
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
            "The first number measures ŷ, which already contains the middle piece.",
        ),
        Mistake(
            "lengths not squared",
            lambda X, y, A: tuple(np.sqrt(_pieces(X, y, A))),
            "These are the lengths. Pythagoras adds their squares.",
        ),
        Mistake(
            "restricted residual as the last piece",
            lambda X, y, A: (*_pieces(X, y, A)[:2], hypotheses.restricted_sse(X, y, A)),
            "The last number measures y − ŷ_A, which is two legs. Where does the last leg start?",
        ),
        Mistake(
            "restricted residual as the first piece",
            lambda X, y, A: (hypotheses.restricted_sse(X, y, A), *_pieces(X, y, A)[1:]),
            "The first number is the restricted fit's SSE. The first leg is that fit itself.",
        ),
        Mistake(
            "total as the first piece",
            lambda X, y, A: (y @ y, *_pieces(X, y, A)[1:]),
            "The first number measures y, the whole walk. Where does the first leg end?",
        ),
        Mistake(
            "first piece measured from the mean",
            lambda X, y, A: (np.sum((_legs(X, y, A)[0] - y.mean()) ** 2), *_pieces(X, y, A)[1:]),
            "The first number measures ŷ_A from the mean of y. The walk starts at 0.",
        ),
        Mistake(
            "coefficients in place of fits",
            _coefficient_pieces,
            "The first two numbers measure coefficients. The legs join vectors of n fitted values.",
        ),
        Mistake(
            "last two pieces swapped",
            lambda X, y, A: tuple(_pieces(X, y, A)[[0, 2, 1]]),
            "The numbers are right, but the residual is the last leg of the walk.",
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

F_STATISTIC = Function(
    "hypotheses.f_statistic",
    arguments="X, y, A",
    reference=_f,
    inputs=_cases.hypothesis,
    examples=_EDGES,
    refuses=READY_MADE_FITS,
    mistakes=[
        Mistake(
            "extra sum of squares reversed",
            lambda X, y, A: -_f(X, y, A),
            "This is negative, so it would never reject. Which fit has the larger SSE?",
            trap="trap-32",
        ),
        Mistake(
            "divided by the restricted MSE",
            lambda X, y, A: _over_restricted_mse(X, y, A, df=len(y) - X.shape[1] + len(A)),
            "This denominator swells when the hypothesis is false. Which fit estimates σ² "
            "whether it is true or not?",
            trap="trap-33",
        ),
        Mistake(
            "restricted SSE underneath",
            lambda X, y, A: _over_restricted_mse(X, y, A, df=len(y) - X.shape[1]),
            "The degrees of freedom are the full fit's, but the SSE underneath is not.",
            trap="trap-33",
        ),
        Mistake(
            "not divided by q",
            lambda X, y, A: _f(X, y, A) * len(A),
            "This is right only when A has one row. Each restriction costs some fit by chance.",
        ),
        Mistake(
            "columns of A counted",
            lambda X, y, A: _f(X, y, A) * len(A) / X.shape[1],
            "This shares the extra sum of squares among the coefficients. Count the restrictions.",
        ),
        Mistake(
            "no degrees of freedom",
            lambda X, y, A: _f(X, y, A) * len(A) / (len(y) - X.shape[1]),
            "This is a ratio of two sums of squares. Make each a mean square first.",
        ),
        Mistake(
            "restricted SSE on top",
            lambda X, y, A: hypotheses.restricted_sse(X, y, A) / len(A) / mlr.error_variance(X, y),
            "The numerator holds all of the restricted fit's error. How much of it is extra?",
            trap="trap-30",
        ),
        Mistake(
            "A ignored",
            lambda X, y, A: mlr.f_test(X, y).statistic,
            "This tests that every slope is 0, whatever A says.",
        ),
        Mistake(
            "multiplied by s²",
            lambda X, y, A: _f(X, y, A) * mlr.error_variance(X, y) ** 2,
            "s² has ended up on top. Python reads u / q * s2 as (u / q) * s2.",
        ),
        Mistake(
            "denominator without brackets",
            lambda X, y, A: _f(X, y, A) / (len(y) - X.shape[1]) ** 2,
            "This divides by SSE and then by n − k as well. Put brackets round the mean square.",
        ),
        Mistake(
            "multiplied by q",
            lambda X, y, A: _f(X, y, A) * len(A) ** 2,
            "q has ended up on top. The extra sum of squares is shared among the restrictions.",
        ),
        Mistake(
            "degrees of freedom swapped",
            lambda X, y, A: _f(X, y, A) * (len(A) / (len(y) - X.shape[1])) ** 2,
            "Each sum of squares is divided by the other's degrees of freedom.",
        ),
        Mistake(
            "restricted degrees of freedom",
            lambda X, y, A: _f(X, y, A) * (1 + len(A) / (len(y) - X.shape[1])),
            "This divides the full fit's SSE by n − k + q, which belongs to the restricted fit.",
        ),
        Mistake(
            "n − q degrees of freedom",
            lambda X, y, A: _f(X, y, A) * (len(y) - len(A)) / (len(y) - X.shape[1]),
            "This divides SSE by n − q. Its degrees of freedom depend on X, not on A.",
        ),
        *_slips.variance_slips(lambda ratio, *case: _f(*case) / ratio),
        *_slips.middle_slips(_f_through),
    ],
    hints=[
        "Two of your three pieces are needed, and the dimension of each.",
        "`n, k = X.shape`, and `q = len(A)` counts the rows of A.",
        "Divide `extra / q` by `sse / (n - k)`.",
    ],
)

SPECIES_F = Number(
    "hypotheses.species_f",
    data="penguins",
    reference=_species_f,
    why="The 5% critical value is about 3. Knowing a bird's sex does not replace its species.",
    mistakes=[
        Mistake(
            "two levels equated",
            lambda penguins: _species_f(penguins, f"{_CHINSTRAP} = {_GENTOO}"),
            "This tests that Chinstraps match Gentoos. Both could still differ from Adelies.",
            trap="trap-28",
        ),
        Mistake(
            "both claims in one row",
            lambda penguins: _species_f(penguins, f"{_CHINSTRAP} + {_GENTOO} = 0"),
            "This tests that the two coefficients add up to 0. Each claim needs its own row.",
        ),
        Mistake(
            "sex left out",
            lambda penguins: _species_f(penguins, terms="flipper_length + species"),
            "This is the test in the model without sex. Add its column to X, and to A.",
        ),
        Mistake(
            "sex tested too",
            lambda penguins: _species_f(penguins, f"{_CHINSTRAP} = {_GENTOO} = {_MALE} = 0"),
            "This drops sex along with species. Both models should keep it.",
        ),
        Mistake(
            "columns shifted",
            lambda penguins: _species_f(penguins, f"{_GENTOO} = {_MALE} = 0"),
            "This tests the last two columns, Gentoo and male. Where are the species columns?",
        ),
        Mistake(
            "sex tested instead",
            lambda penguins: _species_f(penguins, f"{_MALE} = 0"),
            "This tests that sex makes no difference. The claim is about species.",
        ),
    ],
    hints=[
        "`np.column_stack([X_parallel, male])` has five columns, so A needs five.",
        "The species indicators are at positions 2 and 3. How many claims are you making?",
        "A has two rows, each with a single 1. Pass it to your `f_statistic`.",
    ],
)

ISLAND_ORDER = Choice(
    "hypotheses.island_order",
    correct="c",
    why="Every Gentoo here is from Biscoe, so island stands in for species until species is known.",
    mistakes=[
        Distractor(
            "a",
            "sequential test read as adjusted",
            "Island comes first in the sequential table. What has been allowed for by then?",
        ),
        Distractor(
            "b",
            "partial test read as unadjusted",
            "The islands' mean masses do differ: that is what the first row of type I tests.",
        ),
        Distractor(
            "d",
            "different questions read as a conflict",
            "Both tables come from one fit. Do the two island rows compare the same two models?",
        ),
    ],
    hints=[
        "For each island row, write down the two models whose SSEs are compared.",
        "One compares the intercept alone with island. The other starts from species.",
        'Look at `pd.crosstab(penguins["island"], penguins["species"])`.',
    ],
)

SLOPES_F = Number(
    "hypotheses.slopes_f",
    data="penguins",
    reference=lambda penguins: _slopes_test(penguins, "species * sex"),
    why="That is below the 5% critical value of about 3, where without sex F was 5.35.",
    mistakes=[
        Mistake(
            "sex left out",
            lambda penguins: _slopes_test(penguins, "species"),
            "This is the test without sex. Both models need species * sex.",
        ),
        Mistake(
            "one sex gap for all species",
            lambda penguins: _slopes_test(penguins, "sex"),
            "This gives every species the same gap between the sexes. Keep species * sex in both.",
        ),
        Mistake(
            "the p-value",
            lambda penguins: _slopes_test(penguins, "species * sex", "p_value"),
            "This is the p-value of the right test. Give its statistic.",
        ),
        Mistake(
            "a slope for each of six lines",
            lambda penguins: _against_six_lines(penguins, "flipper_length * species * sex"),
            "This lets the slope depend on sex as well. The bigger model needs only three slopes.",
        ),
    ],
    hints=[
        "Fit two models with `bh.ols`. The bigger one has the smaller one's terms and one more.",
        "The extra term is `flipper_length:species`.",
        "`bh.compare(small, big).statistic` is F.",
    ],
)

FIELD_NOTE = Written(
    "hypotheses.field_note",
    hints=[
        "Begin with what to record for each bird, and give a test that supports it.",
        "Did the test of equal slopes show that they are equal, or fail to show that they differ?",
        "The residual standard deviation says how far off one bird's estimate typically is.",
    ],
)

EXERCISES = [
    WHICH_MATRIX,
    RESTRICTED_FIT,
    THREE_PIECES,
    F_STATISTIC,
    SPECIES_F,
    ISLAND_ORDER,
    SLOPES_F,
    FIELD_NOTE,
]
