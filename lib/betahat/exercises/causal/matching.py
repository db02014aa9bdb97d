"""Propensity score matching (14_causal/2_comparisons)."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.special import expit

from betahat.checking import Derivation, Distractor, Function, Mistake
from betahat.exercises._taught import names_of
from betahat.exercises.causal import _cases
from betahat.numerics.arrays import Array
from betahat.statistics import causal


def _logistic_model(rng: Generator, n: int) -> tuple[Array, Array]:
    X = _cases.design(rng, n, int(rng.integers(1, 3)))
    gamma = rng.choice([-2, -1, 1, 2], X.shape[1]) / 10 ** np.round(np.log10(np.abs(X).max(axis=0)))
    return X, gamma


def _matches(treated: Array, scores: Array) -> NDArray[np.intp]:
    """The matched controls' positions, counted among the controls."""
    return causal.nearest_controls(scores[treated == 1], scores[treated == 0])


def _treated_minus(y: Array, treated: Array, rivals: Array) -> float:
    return float(y[treated == 1].mean() - rivals.mean())


RAW_GAP_STEPS = Derivation(
    "causal.raw_gap_steps",
    steps={"e": "", "b": "e", "g": "b", "c": "b", "a": "gc"},
    why="Random assignment makes the second bracket 0. Matching tries to do so among men who "
    "have the same covariates.",
    mistakes=[
        Distractor(
            "d",
            "the ATT taken for the ATE",
            "Look at the subscripts. Over which men do both means in the first bracket run?",
        ),
        Distractor(
            "f",
            "bias taken for noise",
            "These are means of whole populations already. More men do not make the groups alike.",
        ),
    ],
    hints=[
        "Start from what we can see, then bring in the trainees' counterfactual.",
        "Five steps are true. Each bracket has one true reading and one false.",
    ],
)

PROPENSITY = Function(
    "causal.propensity",
    arguments="X, gamma",
    reference=lambda X, gamma: expit(X @ gamma),
    steps=lambda X, gamma: {"the log odds": X @ gamma},
    inputs=_logistic_model,
    examples=[([[1, 0], [1, 2], [1, 4]], [-2, 1])],
    allows=names_of(causal.clustered_covariance),
    mistakes=[
        Mistake(
            "the log odds",
            lambda X, gamma: X @ gamma,
            "These are log odds, which can be any number. A probability lies between 0 and 1.",
        ),
        Mistake(
            "the odds", lambda X, gamma: np.exp(X @ gamma), "These are odds, which can exceed 1."
        ),
        Mistake(
            "chance of no treatment",
            lambda X, gamma: expit(-X @ gamma),
            "This falls as the log odds rise. The chance of treatment should rise with them.",
        ),
        Mistake(
            "brackets missing",
            lambda X, gamma: 1 + np.exp(-X @ gamma),
            "These all exceed 1. Python reads 1 / 1 + a as (1 / 1) + a.",
        ),
        Mistake(
            "multiplied entry by entry",
            lambda X, gamma: expit(X * gamma),
            "This has a value for each entry of X. A row's terms must be added up first.",
        ),
        Mistake(
            "intercept left out",
            lambda X, gamma: expit(X[:, 1:] @ gamma[1:]),
            "This skips the first column of X, and its coefficient.",
        ),
        Mistake(
            "minus in the denominator",
            lambda X, gamma: 1 / (1 - np.exp(-X @ gamma)),
            "These all lie outside 0 to 1. Check the sign in front of the exponential.",
        ),
    ],
    hints=[
        "First get one number for each row, and then squeeze it between 0 and 1.",
        "`X @ gamma` gives the log odds of all the rows.",
        "The denominator is `(1 + np.exp(-log_odds))`, with its brackets.",
    ],
)

NEAREST = Function(
    "causal.nearest",
    arguments="treated_scores, control_scores",
    reference=causal.nearest_controls,
    inputs=lambda rng, n: (_cases.scores(rng, n), _cases.scores(rng, int(rng.integers(2, 2 * n)))),
    examples=[([0.5, 0.875], [0.75, 0.25, 0.75]), ([0.25, 0.5], [0.75])],
    allows=names_of(causal.propensity_scores),
    mistakes=[
        Mistake(
            "no absolute value",
            lambda t, c: np.full(len(t), c.argmax()),
            "This always picks the highest control. A negative difference is not a small distance.",
        ),
        Mistake(
            "always the lowest control",
            lambda t, c: np.full(len(t), c.argmin()),
            "This always picks the lowest control. A negative difference is not a small distance.",
        ),
        Mistake(
            "wrong axis",
            lambda t, c: causal.nearest_controls(c, t),
            "This finds a treated row for each control. You need one answer per treated row.",
        ),
        Mistake(
            "the farthest control",
            lambda t, c: np.abs(t[:, None] - c).argmax(axis=1),
            "This picks the control that is least alike.",
        ),
        Mistake(
            "distances for positions",
            lambda t, c: np.abs(t[:, None] - c).min(axis=1),
            "These are the smallest distances. Where was each found?",
        ),
        Mistake(
            "scores for positions",
            lambda t, c: c[causal.nearest_controls(t, c)],
            "These are controls' scores. Return their positions.",
        ),
        Mistake(
            "last of the ties",
            lambda t, c: len(c) - 1 - causal.nearest_controls(t, c[::-1]),
            "Of controls that are equally near, this takes the last. Take the first.",
        ),
        Mistake(
            "counted from 1",
            lambda t, c: causal.nearest_controls(t, c) + 1,
            "These positions count from 1. Python's count from 0.",
        ),
        Mistake(
            "first treated row only",
            lambda t, c: causal.nearest_controls(t, c)[0],
            "This answers for the first treated score alone. You need one answer for each.",
        ),
        Mistake(
            "no axis",
            lambda t, c: np.abs(t[:, None] - c).argmin(),
            "This is one position in the whole table of distances, as argmin gives with no axis. "
            "You need one for each treated score.",
        ),
    ],
    hints=[
        "For one treated score, what are its distances to all the controls?",
        "`np.argmin` gives the position of the smallest value, and the first if there is a tie.",
        "Collect `np.argmin(np.abs(control_scores - score))` for each treated score.",
    ],
)

MATCHED_EFFECT = Function(
    "causal.matched_effect",
    arguments="y, treated, scores",
    reference=causal.matched_effect,
    steps=lambda y, treated, scores: {
        "the treated outcomes": y[treated == 1],
        "the matches": (
            matches := causal.nearest_controls(scores[treated == 1], scores[treated == 0])
        ),
        "the matched controls' outcomes": y[treated == 0][matches],
    },
    inputs=_cases.study,
    examples=[([4, 9, 6, 1], np.array([0, 1, 0, 0]), [0.25, 0.5, 0.75, 0.125])],
    mistakes=[
        Mistake(
            "no matching",
            lambda y, treated, scores: _treated_minus(y, treated, y[treated == 0]),
            "This compares the treated with all the controls, and never uses the scores.",
        ),
        Mistake(
            "positions used on all rows",
            lambda y, treated, scores: _treated_minus(y, treated, y[_matches(treated, scores)]),
            "The positions count among the controls, but you looked them up in the whole of y.",
        ),
        Mistake(
            "each control counted once",
            lambda y, treated, scores: _treated_minus(
                y, treated, y[treated == 0][np.unique(_matches(treated, scores))]
            ),
            "A control who stands in for three treated rows must count three times.",
        ),
        Mistake(
            "effect on the controls",
            lambda y, treated, scores: -causal.matched_effect(y, 1 - treated, scores),
            "This finds a partner for each control. Whose effect is the ATT?",
        ),
        Mistake(
            "summed, not averaged",
            lambda y, treated, scores: causal.matched_effect(y, treated, scores) * treated.sum(),
            "This is the total over the pairs. The ATT is per treated row.",
        ),
        Mistake(
            "divided by all the rows",
            lambda y, treated, scores: causal.matched_effect(y, treated, scores) * treated.mean(),
            "This divides by the number of rows. How many pairs are there?",
        ),
        Mistake(
            "matched among all the rows",
            lambda y, treated, scores: _treated_minus(
                y, treated, y[causal.nearest_controls(scores[treated == 1], scores)]
            ),
            "This searches every row, so a treated row can match itself. Search the controls.",
        ),
        Mistake(
            "matched on the outcome",
            lambda y, treated, scores: causal.matched_effect(y, treated, y),
            "This pairs rows with similar outcomes, which hides the effect. Pair by score.",
        ),
        Mistake(
            "gaps in score",
            lambda y, treated, scores: causal.matched_effect(scores, treated, scores),
            "This averages the pairs' gaps in score. The effect is a gap in the outcome.",
        ),
        Mistake(
            "signs dropped",
            lambda y, treated, scores: np.abs(
                y[treated == 1] - y[treated == 0][_matches(treated, scores)]
            ).mean(),
            "This averages the sizes of the gaps, so a loss counts as a gain.",
        ),
    ],
    hints=[
        "Split both `y` and `scores` into their treated and control parts.",
        "Your `nearest` gives positions in the control part.",
        "The partners' outcomes are `y[treated == 0][matches]`. Average the differences.",
    ],
)

EXERCISES = [RAW_GAP_STEPS, PROPENSITY, NEAREST, MATCHED_EFFECT]
