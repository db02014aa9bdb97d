"""Interactions, and what a main effect means beside one (03_hypotheses/1_groups)."""

import numpy as np
import pandas as pd

from betahat.checking import READY_MADE_FITS, Choice, Distractor, Function, Mistake, Number
from betahat.exercises import _steps
from betahat.exercises._fits import estimated_covariance
from betahat.exercises._taught import names_of
from betahat.exercises.hypotheses import _cases, _slips
from betahat.exercises.hypotheses.contrasts import se_with
from betahat.numerics.arrays import Array
from betahat.statistics import hypotheses, mlr

_MALE, _CHINSTRAP = "sex[T.male]", "species[T.Chinstrap]"
_PRODUCT = f"{_CHINSTRAP}:{_MALE}"


def _combination(X: Array, y: Array, *weights: float) -> tuple[float, float]:
    c = np.array(weights)
    return float(c @ mlr.coefficients(X, y)), float(mlr.combination_se(X, y, c))


def _slope_with(X: Array, y: Array, at: float, **terms: float) -> tuple[float, float]:
    """The right slope, with a standard error from wrongly weighted terms."""
    return _slope_at(X, y, at)[0], se_with(estimated_covariance(X, y), 1, 3, **terms)


def _slope_at(X: Array, y: Array, at: float) -> tuple[float, float]:
    b = mlr.coefficients(X, y)
    se = mlr.combination_se(X, y, np.array([0, 1, 0, at]))
    return float(hypotheses.conditional_slope(b[1], b[3], at)), float(se)


def _sum_of(
    penguins: pd.DataFrame, *names: str, terms: str = "flipper_length + species * sex"
) -> float:
    coef = _cases.mass_fit(terms, penguins).coef
    return float(coef[list(names)].sum())


SLOPE_AT = Function(
    "hypotheses.slope_at",
    arguments="X, y, at",
    reference=_slope_at,
    steps=lambda X, y, at: {
        **_steps.fit_noise(X, y),
        "the vector c": np.array([0, 1, 0, at]),
        "the slope's variance": _slope_at(X, y, at)[1] ** 2,
    },
    inputs=_cases.product,
    examples=[(*_cases.product(np.random.default_rng(0), 6)[:2], 0.0)],
    refuses=READY_MADE_FITS,
    allows=names_of(hypotheses.contrast_variance),
    mistakes=[
        Mistake(
            "main effect alone",
            lambda X, y, at: _slope_at(X, y, 0),
            "This is the answer where x₂ = 0. Which other term changes when x₁ does?",
            trap="trap-29",
        ),
        Mistake(
            "slope in the other predictor",
            lambda X, y, at: _slope_at(X[:, [0, 2, 1, 3]], y, at),
            "This is the slope in x₂ at a value of x₁. Position 0 is the intercept's.",
        ),
        Mistake(
            "standard error of b₁ alone",
            lambda X, y, at: (_slope_at(X, y, at)[0], _slope_at(X, y, 0)[1]),
            "Your standard error is that of b₁ alone. b₃ is an estimate too, and brings its own "
            "uncertainty.",
        ),
        Mistake(
            "covariance left out",
            lambda X, y, at: _slope_with(X, y, at, covariances=0, weight=at**2),
            "Your standard error treats b₁ and b₃ as uncorrelated.",
            trap="trap-27",
        ),
        Mistake(
            "variance for standard error",
            lambda X, y, at: (_slope_at(X, y, at)[0], _slope_at(X, y, at)[1] ** 2),
            "Your second number is a variance, in the square of the slope's units.",
        ),
        Mistake(
            "x₂'s own term included",
            lambda X, y, at: _combination(X, y, 0, 1, at, at),
            "This includes b₂x₂, which stays the same when x₁ takes a step.",
        ),
        Mistake(
            "a fitted value",
            lambda X, y, at: _combination(X, y, 1, 1, at, at),
            "This is the mean at x₁ = 1. A slope is how much that exceeds the mean at x₁ = 0.",
        ),
        Mistake(
            "b₂ in place of b₃",
            lambda X, y, at: _combination(X, y, 0, 1, at, 0),
            "This multiplies at by the coefficient of x₂. In which position is the product's?",
        ),
        Mistake(
            "positions counted from 1",
            lambda X, y, at: _combination(X, y, 1, 0, at, 0),
            "This combines b₀ and b₂. Position 0 is the intercept's.",
        ),
        Mistake(
            "at left out",
            lambda X, y, at: _slope_at(X, y, 1),
            "This is the answer where x₂ = 1, whatever at is.",
        ),
        Mistake(
            "at left out of the standard error",
            lambda X, y, at: _slope_with(X, y, at, covariances=2, weight=1),
            "Your standard error is that of b₁ + b₃. What multiplies b₃?",
        ),
        Mistake(
            "weight not squared",
            lambda X, y, at: _slope_with(X, y, at, covariances=2 * at, weight=at),
            "Look at b₃'s term in the standard error. What happens to a variance when you multiply "
            "b₃ by a number?",
        ),
        Mistake(
            "covariance counted once",
            lambda X, y, at: _slope_with(X, y, at, covariances=at, weight=at**2),
            "Your standard error counts the covariance once. Multiply out (u + v)²: how many cross "
            "terms are there?",
        ),
        Mistake(
            "covariance with the wrong sign",
            lambda X, y, at: _slope_with(X, y, at, covariances=-2 * at, weight=at**2),
            "Your standard error subtracts the covariance. The minus sign belonged to a "
            "difference, and this is a sum.",
        ),
        Mistake(
            "standard errors added",
            lambda X, y, at: (_slope_at(X, y, at)[0], mlr.standard_errors(X, y) @ [0, 1, 0, at]),
            "This combines the standard errors as if they were estimates. Work with variances.",
        ),
        Mistake(
            "slope alone",
            lambda X, y, at: _slope_at(X, y, at)[0],
            "This is the slope alone. Return its standard error too, after a comma.",
        ),
        *_slips.variance_slips(lambda ratio, *case: tuple(np.sqrt([1, ratio]) * _slope_at(*case))),
    ],
    hints=[
        r"The slope is $c^\top b$ for a vector $c$ of four numbers. Which?",
        "`c = np.array([0, 1, 0, at])`. Get `C`, `b` and `s2` as in `contrast_se`.",
        "Return `c @ b` and the root of `s2 * (c @ C @ c)`.",
    ],
)

CENTRING = Choice(
    "hypotheses.centring",
    correct="d",
    why="Centring moves the place where the gap is read off. The lines themselves stay put.",
    mistakes=[
        Distractor(
            "a",
            "centring thought to improve the fit",
            "Watch SSE as you move the slider. Do the lines move?",
        ),
        Distractor(
            "b",
            "centring thought to change the interaction",
            "The product's coefficient is a difference of two slopes. Does either line tilt?",
        ),
        Distractor(
            "c",
            "main effect read as the effect",
            "The lines are not parallel. Can one number be the gap at every flipper length?",
            trap="trap-29",
        ),
    ],
    hints=[
        "Set the explorer to 0 and then to 205. Which numbers change?",
        "The indicator's coefficient is the gap where the other predictor is zero.",
        "After the subtraction, which birds have a zero in that column?",
    ],
)

CHINSTRAP_GAP = Number(
    "hypotheses.chinstrap_gap",
    data="penguins",
    reference=lambda penguins: _sum_of(penguins, _MALE, _PRODUCT),
    why="That is less than half the gap among Adelies, which is all that the main effect shows.",
    mistakes=[
        Mistake(
            "main effect alone",
            lambda penguins: _sum_of(penguins, _MALE),
            "This is the gap between the sexes in the baseline species, Adelie.",
            trap="trap-29",
        ),
        Mistake(
            "interaction alone",
            lambda penguins: _sum_of(penguins, _PRODUCT),
            "This is how far the Chinstraps' gap differs from the Adelies' gap.",
        ),
        Mistake(
            "species coefficient included",
            lambda penguins: _sum_of(penguins, _MALE, _PRODUCT, _CHINSTRAP),
            "This compares a male Chinstrap with a female Adelie. Both birds should be Chinstraps.",
        ),
        Mistake(
            "flipper left out",
            lambda penguins: _sum_of(penguins, _MALE, _PRODUCT, terms="species * sex"),
            "This is the raw gap between the sexes. Males have longer flippers: hold those equal.",
        ),
        Mistake(
            "interaction left out",
            lambda penguins: _sum_of(penguins, _MALE, terms="flipper_length + species + sex"),
            "This gives all species one gap between the sexes. Look for the * in the formula.",
        ),
    ],
    hints=[
        "Fit the model with `bh.ols`, and look at `.coef`.",
        "Write out the row of X for each of the two birds. In which columns do they differ?",
        "Add the coefficient of male to that of the product of Chinstrap and male.",
    ],
)

EXERCISES = [SLOPE_AT, CENTRING, CHINSTRAP_GAP]
