"""A confounder, the choice of controls, and a single instrument (14_causal/1_instruments)."""

import numpy as np

from betahat.checking import READY_MADE_FITS, Choice, Distractor, Function, Mistake
from betahat.exercises import _samples
from betahat.exercises.causal import _cases
from betahat.statistics import causal, mlr, slr

OMITTED_BIAS = Function(
    "causal.omitted_bias",
    arguments="x, w, gamma",
    reference=causal.omitted_variable_bias,
    steps=lambda x, w, gamma: {"the slope of w on x": slr.slope(x, w)},
    inputs=lambda rng, n: (*_samples.line(rng, n), float(rng.choice([-3, -0.5, 0.2, 2, 4]))),
    examples=[([1, 2, 3], [1, 4, 1], 2.0), ([1, 2, 4], [0, 1, 1], 0.0)],
    refuses=READY_MADE_FITS,
    mistakes=[
        Mistake(
            "gamma left out",
            lambda x, w, gamma: slr.slope(x, w),
            "This is how w moves with x. Would there be a bias if w had no effect on y?",
        ),
        Mistake(
            "divided by the variance of w",
            lambda x, w, gamma: gamma * slr.slope(w, x),
            "This uses the slope of x on w. You need the change in w for each unit of x.",
        ),
        Mistake(
            "the correlation for the slope",
            lambda x, w, gamma: gamma * slr.correlation(x, w),
            "A correlation has no units. The bias must be in units of y per unit of x.",
        ),
        Mistake(
            "covariance not divided",
            lambda x, w, gamma: gamma * np.cov(x, w)[0, 1],
            "This grows when x is stretched, and a slope should shrink. What goes underneath?",
        ),
        Mistake(
            "mixed divisors",
            lambda x, w, gamma: gamma * np.cov(x, w)[0, 1] / np.var(x),
            "This is n/(n − 1) times too large, as when np.cov, which divides by n − 1, meets "
            "np.var, which divides by n.",
        ),
        Mistake(
            "not centred",
            lambda x, w, gamma: gamma * (x @ w) / (x @ x),
            "This measures x and w from 0. Adding a constant to w should change nothing.",
        ),
        Mistake(
            "whole covariance matrix",
            lambda x, w, gamma: gamma * np.cov(x, w) / np.var(x, ddof=1),
            "np.cov returns a 2 by 2 matrix. Which entry is the covariance of x with w?",
        ),
        Mistake(
            "whole covariance matrix, mixed divisors",
            lambda x, w, gamma: gamma * np.cov(x, w) / np.var(x),
            "Take one entry of np.cov's matrix. It divides by n − 1, and np.var by n.",
        ),
        Mistake(
            "mixed divisors, reversed",
            lambda x, w, gamma: gamma * np.cov(x, w, ddof=0)[0, 1] / np.var(x, ddof=1),
            "Your covariance divides by n and your variance by n − 1. Use the same for both.",
        ),
        Mistake(
            "divided by the deviation",
            lambda x, w, gamma: gamma * slr.slope(x, w) * np.std(x, ddof=1),
            "This divides by the standard deviation of x. A slope needs its square.",
        ),
    ],
    hints=[
        "The bias is a product of two slopes, and you are given one of them.",
        "The other is the simple regression slope of `w` on `x`.",
        "Centre both arrays, as `dx` and `dw`. That slope is `(dx @ dw) / (dx @ dx)`.",
    ],
)

VALID_CONTROLS = Choice(
    "causal.valid_controls",
    correct="ac",
    why="The one back-door path runs through family income and contacts. Either blocks it, and "
    "schooling affects neither.",
    mistakes=[
        Distractor(
            "b",
            "a mediator controlled for",
            "This blocks the back-door path. What happens to the part of the effect that works "
            "through a better occupation?",
        ),
        Distractor(
            "d",
            "a collider controlled for",
            "Two arrows meet at the club. What does holding it fixed do to that path?",
        ),
        Distractor(
            "e",
            "a back-door path left open",
            "Follow the arrow into schooling backwards, and on to the wage. Is occupation on that "
            "path?",
        ),
    ],
    hints=[
        "List the paths from schooling to the wage. Which starts with an arrow into schooling?",
        "A path can be blocked at any variable on it that is not a collider.",
    ],
)

GOOD_INSTRUMENT = Choice(
    "causal.good_instrument",
    correct="b",
    why="The lottery moves attendance, is unrelated to the pupil, and offers nothing but a seat.",
    mistakes=[
        Distractor(
            "a",
            "instrument related to the confounder",
            "This would move attendance. Would keen parents differ in nothing else that matters?",
        ),
        Distractor(
            "c",
            "instrument with a path of its own",
            "It is random, and it moves attendance. Could a laptop change marks by another route?",
        ),
        Distractor(
            "d",
            "instrument that moves nothing",
            "This is unrelated to the pupil's ability. Is it related to attendance?",
        ),
    ],
    hints=["Test each option against all three conditions. Each wrong one fails a different one."],
)

WALD_RATIO = Function(
    "causal.wald_ratio",
    arguments="x, y, z",
    reference=lambda x, y, z: causal.two_stage_coefficients(
        mlr.design_matrix(x), y, mlr.design_matrix(z)
    )[1],
    steps=lambda x, y, z: {
        "the sum of products of z and y": slr.sxy(z, y),
        "the sum of products of z and x": slr.sxy(z, x),
    },
    inputs=_cases.triple,
    examples=[([1, 3, 4, 6], [2, 8, 10, 12], [0, 0, 1, 1])],
    refuses=READY_MADE_FITS,
    mistakes=[
        Mistake(
            "instrument ignored",
            lambda x, y, z: slr.slope(x, y),
            "This is the least squares slope of y on x, confounding and all. Where is z?",
        ),
        Mistake(
            "an instrument of 0s and 1s assumed",
            lambda x, y, z: (
                (y[z == 1].mean() - y[z == 0].mean()) / (x[z == 1].mean() - x[z == 0].mean())
            ),
            "Two groups' means serve only where z is 0 or 1. Use slopes, which work for any z.",
        ),
        Mistake(
            "reduced form only",
            lambda x, y, z: slr.slope(z, y),
            "This is the change in y per unit of z. The effect is per unit of x.",
        ),
        Mistake(
            "ratio upside down",
            lambda x, y, z: slr.sxy(z, x) / slr.sxy(z, y),
            "This is in units of x per unit of y. Which of them is the outcome?",
        ),
        Mistake(
            "divided by Sxx",
            lambda x, y, z: slr.sxy(z, y) / slr.sxx(x),
            "This divides by all the variation in x. Only the part shared with z belongs there.",
        ),
        Mistake(
            "ratio of correlations",
            lambda x, y, z: slr.correlation(z, y) / slr.correlation(z, x),
            "Correlations have lost the units. Doubling every y must double the effect.",
        ),
        Mistake(
            "not centred",
            lambda x, y, z: (z @ y) / (z @ x),
            "This measures from 0, so adding 100 to every y would change it.",
        ),
        Mistake(
            "first stage backwards",
            lambda x, y, z: slr.slope(z, y) / slr.slope(x, z),
            "This divides by the slope of z on x. The first stage predicts x from z.",
        ),
        Mistake(
            "Sxy on top",
            lambda x, y, z: slr.sxy(x, y) / slr.sxy(z, x),
            "The top pairs y with x, which lets the confounder in. Both sums involve z.",
        ),
    ],
    hints=[
        "How far does y move with z? How far does x move with z?",
        "Both are sums of products about the means. Any common divisor cancels.",
        "With `dz = z - z.mean()`, the numerator is `dz @ (y - y.mean())`.",
    ],
)

EXERCISES = [OMITTED_BIAS, VALID_CONTROLS, GOOD_INSTRUMENT, WALD_RATIO]
