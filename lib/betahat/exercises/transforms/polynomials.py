"""Polynomial columns, and the chapter's written answer (05_transforms/2_logs)."""

import numpy as np

from betahat.checking import Function, Mistake, Written
from betahat.exercises import _samples, _steps
from betahat.exercises._taught import names_of
from betahat.numerics.arrays import Array, centre
from betahat.statistics import transforms
from betahat.statistics.transforms import polynomial_columns


def _powers(u: Array, degree: int) -> Array:
    return u[:, None] ** np.arange(1, degree + 1)


POLYNOMIAL_COLUMNS = Function(
    "transforms.polynomial_columns",
    arguments="x, degree",
    reference=lambda x, degree: polynomial_columns(np.asarray(x), degree),
    steps=lambda x, degree: {
        **_steps.standardising(x, 1, "x"),
        "the standardised x": transforms.polynomial_columns(x, 1)[:, 0],
        "the powers": np.arange(1, degree + 1),
    },
    inputs=lambda rng, n: (_samples.numbers(rng, n), int(rng.integers(2, min(n, 6)))),
    examples=[([2001, 2002, 2003], 2), ([1, 2, 3, 6], 1)],
    allows=names_of(transforms.smearing_mean),
    mistakes=[
        Mistake(
            "raw powers",
            _powers,
            "These are powers of x itself, which are nearly collinear when x is far from 0.",
            trap="trap-53",
        ),
        Mistake(
            "centred but not scaled",
            lambda x, degree: _powers(centre(x), degree),
            "This is centred, but still in the units of x, so its powers differ hugely in size.",
        ),
        Mistake(
            "standard deviation with n",
            lambda x, degree: _powers(centre(x) / x.std(), degree),
            "This scale divides by n, as np.std does unless told otherwise. Use n − 1.",
        ),
        Mistake(
            "powers start at 0",
            lambda x, degree: polynomial_columns(x, 1) ** np.arange(degree),
            "These powers run from 0 to degree − 1, as range(degree) does.",
        ),
        Mistake(
            "highest power first",
            lambda x, degree: polynomial_columns(x, degree)[:, ::-1],
            "These columns are in reverse order. The lowest power comes first.",
        ),
        Mistake(
            "brackets missing",
            lambda x, degree: _powers(x - x.mean() / x.std(ddof=1), degree),
            "Only the mean has been divided. Python divides before it subtracts.",
        ),
        Mistake(
            "scaled but not centred",
            lambda x, degree: _powers(x / x.std(ddof=1), degree),
            "The mean has not come off, so the powers stay nearly collinear.",
        ),
        Mistake(
            "divided by the variance",
            lambda x, degree: _powers(centre(x) / x.var(ddof=1), degree),
            "This divides by the variance. Which measure of spread has the units of x?",
        ),
        Mistake(
            "column of ones included",
            lambda x, degree: polynomial_columns(x, 1) ** np.arange(degree + 1),
            "Your first column is the power 0. Leave the ones to the regression.",
        ),
        Mistake(
            "last power missing",
            lambda x, degree: polynomial_columns(x, degree)[:, :-1],
            "These powers stop at degree − 1. A range leaves out its upper end.",
        ),
        Mistake(
            "multiples in place of powers",
            lambda x, degree: polynomial_columns(x, 1) * np.arange(1, degree + 1),
            "These columns are u, 2u, 3u and so on. A power is written with two stars.",
        ),
    ],
    hints=[
        "Make `u` first, then take its powers.",
        "`x.std(ddof=1)` divides by $n - 1$.",
        "Pass `np.column_stack` a list of `u**j`, for `j` in `range(1, degree + 1)`.",
    ],
)

MUSEUM_LABEL = Written(
    "transforms.museum_label",
    hints=[
        "Start with the ratio, and say what the human brain is being compared with.",
        "Two ranges were printed. Which is about the typical species, and which about any one?",
        "For the limit, ask which species are in the data, and whether they are independent.",
    ],
)

EXERCISES = [POLYNOMIAL_COLUMNS, MUSEUM_LABEL]
