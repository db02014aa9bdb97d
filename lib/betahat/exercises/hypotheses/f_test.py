"""The F test of a linear hypothesis (03_hypotheses/2_f_test)."""

import pandas as pd

from betahat.checking import READY_MADE_FITS, Function, Mistake, Number
from betahat.exercises import _steps
from betahat.exercises._taught import names_of
from betahat.exercises.hypotheses import _cases, _slips
from betahat.exercises.hypotheses._cases import EDGES
from betahat.exercises.hypotheses.restrictions import miss_of
from betahat.numerics.arrays import Array
from betahat.statistics import hypotheses, mlr

_CHINSTRAP, _GENTOO, _MALE = "species[T.Chinstrap]", "species[T.Gentoo]", "sex[T.male]"


def _f_through(middle: Array, X: Array, y: Array, A: Array) -> float:
    miss = miss_of(X, y, A)
    return float(miss @ middle @ miss / len(A) / mlr.error_variance(X, y))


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


F_STATISTIC = Function(
    "hypotheses.f_statistic",
    arguments="X, y, A",
    reference=_f,
    steps=lambda X, y, A: {
        **_steps.fit_noise(X, y),
        "the extra sum of squares": hypotheses.restricted_sse(X, y, A) - mlr.sse(X, y),
        "the number of restrictions": len(A),
    },
    inputs=_cases.hypothesis,
    examples=EDGES,
    refuses=READY_MADE_FITS,
    allows=names_of(hypotheses.restricted_fitted, hypotheses.restricted_sse, hypotheses.extra_ss),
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
            "This has the restricted fit's SSE underneath. Which fit's SSE has n − k degrees of "
            "freedom?",
            trap="trap-33",
        ),
        Mistake(
            "not divided by q",
            lambda X, y, A: _f(X, y, A) * len(A),
            "This is q times F, where q counts the rows of A. Each restriction costs some fit by "
            "chance.",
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
            "This divides each sum of squares by the other's degrees of freedom.",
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

EXERCISES = [F_STATISTIC, SPECIES_F]
