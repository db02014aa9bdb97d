"""Do the counts look Poisson? (The end of 21_counts/1_rates, and the start of 2_dispersion.)"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import special

from betahat.checking import Choice, Curve, Distractor, Function, Mistake, Plot, Points
from betahat.exercises._taught import names_of
from betahat.exercises.counts import _cases
from betahat.numerics.arrays import Array
from betahat.statistics import counts
from betahat.statistics.counts import deviance_residuals, expected_frequencies


def _near_their_means(rng: Generator, size: int) -> tuple[Array, Array]:
    mu = _cases.means(rng, size)
    y = rng.poisson(mu) * 1.0
    return y + (np.abs(y - mu) < 0.005), mu


DEVIANCE_RESIDUALS = Function(
    "counts.deviance_residuals",
    arguments="y, mu",
    reference=deviance_residuals,
    steps=lambda y, mu: {
        "y log(y/μ)": special.xlogy(y, y / mu),
        "each row's part of the deviance": deviance_residuals(y, mu) ** 2,
    },
    inputs=_near_their_means,
    examples=[([0, 1, 6], [2, 1, 3])],
    allows=names_of(
        counts.coefficients, counts.standard_errors, counts.rate_ratio, counts.pearson_residuals
    ),
    mistakes=[
        Mistake(
            "signs lost",
            lambda y, mu: np.abs(deviance_residuals(y, mu)),
            "None of these is negative. A count below its mean needs a negative residual.",
        ),
        Mistake(
            "no square root",
            lambda y, mu: np.sign(y - mu) * deviance_residuals(y, mu) ** 2,
            "These add up to the deviance in size. It is their squares that should.",
        ),
        Mistake(
            "the factor 2 left out",
            lambda y, mu: deviance_residuals(y, mu) / np.sqrt(2),
            "The deviance is twice the gap between the log-likelihoods.",
        ),
        Mistake(
            "undefined at a count of 0",
            lambda y, mu: np.where(y == 0, np.nan, deviance_residuals(y, mu)),
            "numpy makes 0 × log 0 into nan. That product should count as 0.",
        ),
        Mistake(
            "no residual at a count of 0",
            lambda y, mu: deviance_residuals(y, mu) * (y > 0),
            "Only y log(y/μ) vanishes at 0. A count of 0 is still a surprise if μ is large.",
        ),
        Mistake(
            "Pearson residuals",
            counts.pearson_residuals,
            "These are the Pearson residuals. Start from each row's part of the deviance.",
        ),
    ],
    hints=[
        "Find each row's part of the deviance. Then take its root, and give it a sign.",
        "`np.log(np.where(y > 0, y, 1) / mu)` is safe, and multiplying it by `y` gives 0 at 0.",
    ],
)

TRUE_CLAIMS = Choice(
    "counts.true_claims",
    correct="ac",
    why="A change of unit adds one constant to every offset, and the intercept absorbs it. The "
    "equation for a type's indicator makes its fitted and observed totals equal.",
    mistakes=[
        Distractor(
            "b",
            "rate ratio read as a difference",
            "A coefficient is added to the log of the rate. What does that do to the rate?",
        ),
        Distractor(
            "d",
            "zeros taken to hold no information",
            "Is a group that sailed for 781 months with no incident evidence about its rate?",
        ),
        Distractor(
            "e",
            "the pooled counts taken to be Poisson",
            "The model gives each row its own mean. Rows with different means spread far more.",
        ),
    ],
    hints=["What is log(t/12)? And what does Xᵀ(y − μ) = 0 say for a column of 0s and 1s?"],
)


def _rows_expected_at(mu: Array, values: Array) -> Array:
    return counts.poisson_probability(values[:, None], mu).sum(axis=1)


EXPECTED_FREQUENCIES = Function(
    "counts.expected_frequencies",
    arguments="mu, top",
    reference=expected_frequencies,
    steps=lambda mu, top: {"the frequencies below top": expected_frequencies(mu, top)[:-1]},
    inputs=lambda rng, size: (_cases.means(rng, size), int(rng.integers(2, 4 if size < 9 else 9))),
    examples=[([1, 3], 1)],
    allows=names_of(counts.deviance),
    mistakes=[
        Mistake(
            "one mean for all the rows",
            lambda mu, top: expected_frequencies(np.full(len(mu), mu.mean()), top),
            "Rows with different means spread more than one Poisson distribution does. Find each "
            "row's probabilities, and add last.",
        ),
        Mistake(
            "shares for numbers of rows",
            lambda mu, top: expected_frequencies(mu, top) / len(mu),
            "These add up to 1. They should add up to the number of rows.",
        ),
        Mistake(
            "the tail left out",
            lambda mu, top: _rows_expected_at(mu, np.arange(top + 1.0)),
            "Your last value is for exactly `top`. It should cover every count from there up.",
        ),
        Mistake(
            "the tail starts too late",
            lambda mu, top: np.delete(expected_frequencies(mu, top + 1), top),
            "Your last value leaves out `top` itself. `sf(c)` is the chance of more than c.",
        ),
        Mistake(
            "no last value",
            lambda mu, top: expected_frequencies(mu, top)[:-1],
            "One value is missing: the rows with a count of `top` or more.",
        ),
        Mistake(
            "means rounded to counts",
            lambda mu, top: np.bincount(
                np.minimum(np.rint(mu), top).astype(int), minlength=top + 1
            ),
            "A row does not always land on its mean. It has some chance of every count.",
        ),
    ],
    hints=[
        "The expected number of rows with some count is the sum of the rows' chances of it.",
        "`stats.poisson.pmf(c, mu).sum()` is one value. The last is what remains of the n rows.",
    ],
)


def _bands(
    place: Callable[[Array, Array], tuple[float, float]], *, slope: float = 1
) -> Callable[..., list[Points]]:
    def layers(rand: pd.DataFrame) -> list[Points]:
        X, y = _cases.visits_design(rand)
        mu = _cases.fitted(X, y)
        band = np.digitize(mu, [2.25, 2.5, 2.75, 3, 3.25, 3.5, 4, 4.5])
        x, height = np.transpose([place(y[band == j], mu[band == j]) for j in np.unique(band)])
        ends = np.array([x.min(), x.max()])
        return [Points("the bands", x, height), Curve("the Poisson line", ends, slope * ends)]

    return layers


def _variance(y: Array, mu: Array) -> tuple[float, float]:
    return mu.mean(), ((y - mu) ** 2).mean()


VARIANCE_PLOT = Plot(
    "counts.variance_plot",
    data="doctor_visits",
    reference=_bands(_variance),
    why="Every band lies far above the line: the visits vary much more than Poisson counts.",
    mistakes=[
        Mistake(
            "standard deviations for variances",
            _bands(lambda y, mu: (mu.mean(), np.sqrt(_variance(y, mu)[1]))),
            "It is the variance that should equal the mean. Take no square root.",
        ),
        Mistake(
            "Pearson residuals squared",
            _bands(lambda y, mu: (mu.mean(), ((y - mu) ** 2 / mu).mean())),
            "These have already been divided by the mean. Square the plain residuals.",
        ),
        Mistake(
            "observed means for variances",
            _bands(lambda y, mu: (mu.mean(), y.mean())),
            "This checks the means. The question here is about the spread around them.",
        ),
        Mistake(
            "spread around the band's average",
            _bands(lambda y, mu: (mu.mean(), y.var())),
            "This is close, but the rows of a band have different means. Measure each count from "
            "its own `mu`.",
        ),
        Mistake(
            "the line at 0",
            _bands(_variance, slope=0),
            "The points are right. For Poisson counts, which variance goes with each mean?",
        ),
    ],
    hints=[
        "Make two lists of nine means, one of `mu` and one of `(visits - mu) ** 2`.",
        "`mu[band == j].mean()` is one of them. `ax.plot([0, 6], [0, 6])` draws a diagonal.",
    ],
)

EXERCISES = [DEVIANCE_RESIDUALS, TRUE_CLAIMS, EXPECTED_FREQUENCIES, VARIANCE_PLOT]
