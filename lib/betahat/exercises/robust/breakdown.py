"""Tukey's weights, leverage and the limits of robust fits (11_robust/2_breakdown)."""

import numpy as np
import pandas as pd

from betahat.checking import Choice, Distractor, Function, Mistake, Number, Written
from betahat.exercises.robust import _cases
from betahat.statistics import robustness
from betahat.statistics.models.robustness.lms import lms
from betahat.statistics.models.robustness.robust import robust

_LIGHT = "log_light ~ log_temperature"


def _slope_from_lms(stars: pd.DataFrame, loss: str) -> float:
    return float(robust(_LIGHT, stars, loss=loss, start=lms(_LIGHT, stars)).estimates[1])


TUKEY_WEIGHTS = Function(
    "robust.tukey_weights",
    arguments="u, c",
    reference=robustness.tukey.weight,
    steps=lambda u, c: {
        "the weights before the cut-off": (1 - (u / c) ** 2) ** 2,
        "the test of each size": np.abs(u) <= c,
    },
    inputs=_cases.scaled,
    examples=[([-4, -2, -1, 0, 2, 4], 2.0), ([4.6, -4.685, 4.8, 1000], 4.685)],
    mistakes=[
        Mistake(
            "no cut-off",
            lambda u, c: (1 - (u / c) ** 2) ** 2,
            "Beyond c this climbs again, and the wildest rows get the most weight. "
            "They should get none. Clipping at 0 does nothing to a square.",
        ),
        Mistake(
            "only one tail",
            lambda u, c: (1 - (u / c) ** 2) ** 2 * (u <= c),
            "This gives weight to points far below the line. An outlier can lie on either side.",
        ),
        Mistake(
            "outer square missing",
            lambda u, c: np.sqrt(robustness.tukey.weight(u, c)),
            "This is the root of the weight. The biweight squares twice.",
        ),
        Mistake(
            "inner square missing",
            lambda u, c: np.maximum(1 - np.abs(u) / c, 0) ** 2,
            "This falls away too fast near 0. The biweight squares twice.",
        ),
        Mistake(
            "squared term by term",
            lambda u, c: np.maximum(1 - (u / c) ** 4, 0),
            "The outer square reaches only u/c here. It belongs to the whole difference.",
        ),
        Mistake(
            "inner square missing, sign kept",
            lambda u, c: (1 - u / c) ** 2 * (np.abs(u) <= c),
            "This treats u and −u differently, because u/c is not squared.",
        ),
        Mistake(
            "0 divided by 0",
            lambda u, c: robustness.tukey.psi(u, c) / u,
            "This fails at u = 0, where ψ(u)/u is 0/0. Cancel the u on paper first.",
        ),
        Mistake(
            "c not squared",
            lambda u, c: (1 - u**2 / c) ** 2 * (np.abs(u) <= c),
            "This squares u but not c, so it does not reach 0 at u = c.",
        ),
        Mistake(
            "psi for the weight",
            robustness.tukey.psi,
            "This is ψ(u). The weight is ψ per unit of u.",
        ),
        Mistake(
            "c ignored",
            lambda u, c: robustness.tukey.weight(u),
            "This uses 4.685 whatever is passed. Use the argument c.",
        ),
    ],
    hints=[
        "Divide ψ by u. The result should be 1 at u = 0, and 0 from ±c outwards.",
        "Inside the cut-off the weight is $(1 - (u/c)^2)^2$.",
        "`np.where(np.abs(u) <= c, ..., 0)` chooses between the two pieces.",
    ],
)

STAR_SLOPE = Number(
    "robust.star_slope",
    data="stars",
    reference=lambda stars: _slope_from_lms(stars, "tukey"),
    why="The giants end with no weight, and all the other stars help to set the slope.",
    mistakes=[
        Mistake(
            "started from least squares",
            lambda stars: robust(_LIGHT, stars, loss="tukey").estimates[1],
            "This is the local minimum nearest to least squares, where the giants look ordinary. "
            "Tukey's loss has more than one.",
            trap="trap-97",
        ),
        Mistake(
            "Huber's loss",
            lambda stars: _slope_from_lms(stars, "huber"),
            "This is Huber's fit. From any start the giants keep some weight, and their leverage "
            "does the rest.",
            trap="trap-91",
        ),
        Mistake(
            "the start itself",
            lambda stars: lms(_LIGHT, stars).estimates[1],
            "This is the least median of squares line. Reweight from there.",
        ),
    ],
    hints=[
        "`bh.robust` takes both `loss=` and `start=`.",
        "Pass the result of `bh.lms` as the start. The slope is the second coefficient.",
    ],
)

WORTH_TRYING = Choice(
    "robust.worth_trying",
    correct="d",
    why="Occasional wild responses at ordinary values of x are just what a bounded ψ is for.",
    mistakes=[
        Distractor(
            "a",
            "robustness as a cure for dependence",
            "Errors that run in streaks need not be large, so the weights never notice them.",
            trap="trap-88",
        ),
        Distractor(
            "b",
            "robustness as a cure for collinearity",
            "The information to separate the two predictors is missing, and no weighting of rows "
            "supplies it.",
            trap="trap-89",
        ),
        Distractor(
            "c",
            "robustness as a cure for unequal variance",
            "Huber's usual standard errors assume one error distribution for all rows. Look at "
            "their coverage in the simulation.",
            trap="trap-90",
        ),
        Distractor(
            "e",
            "a bounded psi as a cure for leverage",
            "This error is in x. Huber's loss bounds ψ(u), but a row's influence is "
            "proportional to ψ(u) times x.",
            trap="trap-91",
        ),
    ],
    hints=["Match each case to a row of the simulation, or to the giant stars."],
)

STAR_REPORT = Written(
    "robust.star_report",
    hints=[
        "Say which stars your slope describes before you give it.",
        "Why do least squares and Huber's fit agree? Is a star with no weight a wrong measurement?",
    ],
)

EXERCISES = [TUKEY_WEIGHTS, STAR_SLOPE, WORTH_TRYING, STAR_REPORT]
