"""Testing the treatments, safe covariates, and the variance of a gap (08_ancova/1_parallel)."""

import numpy as np

from betahat.checking import Choice, Derivation, Distractor, Function, Mistake
from betahat.exercises import _steps
from betahat.exercises._taught import names_of
from betahat.exercises.ancova._cases import (
    EDGES,
    about_one_line,
    of_groups,
    scatter,
    several_groups,
)
from betahat.statistics import covariates, slr
from betahat.statistics.covariates.groups import Groups


def _f(g: Groups, smaller_sse: float, df: int) -> float:
    return (smaller_sse - g.sse) / df / g.sigma**2


def _f_on(g: Groups, df: int) -> float:
    return g.treatment_test.statistic * df / g.df_error


TREATMENT_F = Function(
    "ancova.treatment_f",
    arguments="x, y, group",
    reference=of_groups(lambda g: g.treatment_test.statistic),
    steps=of_groups(
        lambda g: {
            "the number of groups": len(g.sizes),
            "the SSE of one line": slr.sse(g.x, g.y),
            "the SSE of the parallel lines": g.sse,
            **_steps.noise(g.sse, g.df_error),
        }
    ),
    inputs=several_groups,
    examples=EDGES,
    allows=names_of(covariates.adjusted_means_se),
    mistakes=[
        Mistake(
            "groups tested before the covariate",
            of_groups(lambda g: _f(g, g.sse + slr.syy(g.y) - scatter(g, 0), len(g.levels) - 1)),
            "The numerator measures how far apart the raw means are, so a head start in x counts "
            "as an effect. Which two models differ only in the treatments?",
            trap="trap-68",
        ),
        Mistake(
            "covariate dropped as well",
            of_groups(lambda g: _f(g, slr.syy(g.y), len(g.levels) - 1)),
            "Your smaller model is a level line. Without treatments, x still has its slope.",
        ),
        Mistake(
            "G in the numerator",
            of_groups(lambda g: _f(g, slr.sse(g.x, g.y), len(g.levels))),
            "This counts G extra coefficients, but the single line already has one intercept.",
        ),
        Mistake(
            "drop in SSE not divided",
            of_groups(lambda g: _f(g, slr.sse(g.x, g.y), 1)),
            "This is right for two groups only. How many coefficients bought the drop in SSE?",
        ),
        Mistake(
            "slope not counted",
            of_groups(lambda g: _f_on(g, g.df_error + 1)),
            "This leaves n − G degrees of freedom for the error. What else was estimated?",
        ),
        Mistake(
            "one line with the common slope",
            of_groups(lambda g: _f(g, about_one_line(g, g.slope), len(g.levels) - 1)),
            "Your single line keeps the slope of the parallel lines. The smaller model fits its "
            "own.",
        ),
        Mistake(
            "one group too few",
            of_groups(
                lambda g: np.divide(_f_on(g, g.df_error + 1) * g.codes.max(), g.codes.max() - 1)
            ),
            "This counts one group too few in both degrees of freedom. The groups are numbered "
            "from 0, so there is one more of them than the largest number.",
        ),
        Mistake(
            "divided by n − 2",
            of_groups(lambda g: _f_on(g, len(g.x) - 2)),
            "This leaves n − 2 degrees of freedom for the error, as if there were only one line.",
        ),
        Mistake(
            "brackets round G − 1",
            of_groups(lambda g: _f_on(g, g.df_error + 2)),
            "This leaves n − (G − 1) degrees of freedom. The slope uses one up; it does not give "
            "one back.",
        ),
        Mistake(
            "error SSE not divided",
            of_groups(lambda g: _f_on(g, 1)),
            "The denominator here is a total. It should be per degree of freedom.",
        ),
        Mistake(
            "error df on the wrong side",
            of_groups(lambda g: _f_on(g, 1) / g.df_error),
            "This divides by the error df where it should multiply, as when the denominator has no "
            "brackets.",
        ),
        Mistake(
            "smaller model underneath",
            of_groups(lambda g: g.treatment_test.statistic * g.sse / slr.sse(g.x, g.y)),
            "Your denominator uses the SSE of the single line, which is the model in doubt.",
        ),
    ],
    hints=[
        "You have the larger model's SSE. You need that of one line through all the rows.",
        "One line is parallel lines with everybody in the same group.",
        "That SSE is `parallel_sse(x, y, np.zeros_like(group))`. The df are $G-1$ and $n-G-1$.",
    ],
)

SAFE_COVARIATE = Choice(
    "ancova.safe_covariate",
    correct="b",
    why="It was fixed before the lottery, so tutoring cannot have changed it, and it predicts y.",
    mistakes=[
        Distractor(
            "a",
            "adjusted for a step on the way",
            "If tutoring works, what does it do to the mock exam? Comparing pupils with equal "
            "mock marks would remove that part of the effect.",
        ),
        Distractor(
            "c",
            "adjusted for a consequence",
            "Could being given a tutor change how much homework a pupil does?",
        ),
        Distractor(
            "d",
            "balance taken as a reason not to adjust",
            "The raw comparison is unbiased, but is it the most precise? "
            "Raise the correlation in the explorer of many trials.",
        ),
    ],
    hints=[
        "Put the measurements and the lottery in order of time.",
        "A covariate should predict the response and be out of the treatment's reach.",
    ],
)

GAP_VARIANCE = Derivation(
    "ancova.gap_variance",
    steps={"d": "", "a": "d", "b": "", "f": "", "g": "abf"},
    why="The last term depends on how far apart the two groups started, and not on the overall "
    "mean. If they start level, it is 0.",
    mistakes=[
        Distractor(
            "c",
            "adjusted means taken to be independent",
            "Both are computed from the same estimated slope. If it is too high, do both move?",
        ),
        Distractor(
            "e",
            "constant not squared in a variance",
            "Doubling a quantity doubles its standard deviation. What happens to its variance?",
        ),
    ],
    hints=[
        "Subtract first, so that the estimated slope appears only once.",
        "Five steps are true. The gap has two parts, and you need the variance of each.",
    ],
)

EXERCISES = [TREATMENT_F, SAFE_COVARIATE, GAP_VARIANCE]
