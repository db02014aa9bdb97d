"""Odds, and the likelihood of a yes or a no (20_logistic/1_likelihood)."""

import numpy as np

from betahat.checking import Derivation, Distractor, Function, Mistake
from betahat.exercises._taught import names_of
from betahat.exercises.logistic import _cases
from betahat.statistics import binary
from betahat.statistics.binary import inverse_logit

SHIFTED_PROBABILITY = Function(
    "logistic.shifted_probability",
    arguments="p, odds_ratio",
    reference=binary.shifted_probability,
    steps=lambda p, odds_ratio: {
        "the old odds": p / (1 - p),
        "the new odds": odds_ratio * p / (1 - p),
    },
    inputs=lambda rng, n: (rng.integers(1, 20, n) / 20, float(rng.choice([0.25, 0.5, 1.5, 3, 4]))),
    examples=[([0.5], 3.0), ([0.001, 0.999], 10.0)],
    allows=names_of(binary.logit, inverse_logit),
    mistakes=[
        Mistake(
            "the probability times the ratio",
            lambda p, ratio: p * ratio,
            "Your result equals the probability times the ratio, which can pass 1. The ratio "
            "multiplies the odds, and the new probability depends on the new odds alone.",
        ),
        Mistake(
            "left as odds",
            lambda p, ratio: ratio * p / (1 - p),
            "These are the new odds. Odds of 3 mean three yeses to each no: what share is that?",
        ),
        Mistake(
            "probability taken for odds",
            lambda p, ratio: ratio * p / (1 + ratio * p),
            "This is what p gives when it stands in for the odds. What odds go with a probability "
            "p?",
        ),
        Mistake(
            "ratio added to the log odds",
            lambda p, ratio: inverse_logit(binary.logit(p) + ratio),
            "Multiplying the odds by the ratio adds its logarithm to the log odds.",
        ),
        Mistake(
            "logistic function of the odds",
            lambda p, ratio: inverse_logit(ratio * p / (1 - p)),
            "The logistic function takes log odds, and this gives it the odds themselves.",
        ),
        Mistake(
            "odds divided by the ratio",
            lambda p, ratio: binary.shifted_probability(p, 1 / ratio),
            "A ratio above 1 should raise the probability. These odds were divided by it.",
        ),
        Mistake(
            "the chance of a no",
            lambda p, ratio: 1 - binary.shifted_probability(p, ratio),
            "This is the new probability of a no. Which of the two counts goes on top?",
        ),
    ],
    hints=[
        "There are three steps: to odds, multiply, and back to a probability.",
        "Solve odds = p / (1 − p) for p. Odds of 3 must give 3/4.",
        "With `odds = odds_ratio * p / (1 - p)`, the probability is `odds / (1 + odds)`.",
    ],
)


def _by_probabilities(y: np.ndarray, p: np.ndarray) -> float:
    return float(np.sum(y * np.log(p) + (1 - y) * np.log(1 - p)))


LOG_LIKELIHOOD = Function(
    "logistic.log_likelihood",
    arguments="X, y, b",
    reference=binary.log_likelihood,
    steps=lambda X, y, b: {
        "the log odds": (eta := X @ b),
        "each row's log-likelihood": y * eta - np.logaddexp(0, eta),
    },
    inputs=_cases.under_way,
    examples=[
        (*_cases.LINE, [0, 0]),
        ([[1, x] for x in (-2, -1, 0, 1, 2, 3)], [0, 1, 0, 1, 0, 1], [0, 500]),
    ],
    mistakes=[
        Mistake(
            "overflow at large log odds",
            lambda X, y, b: _by_probabilities(y, inverse_logit(X @ b)),
            "This is right for ordinary log odds. For large ones, p rounds to 0 or 1 and np.exp "
            "overflows. Write each term with η and np.logaddexp, and never compute p.",
        ),
        Mistake(
            "only the yeses counted",
            lambda X, y, b: -y @ np.logaddexp(0, -X @ b),
            "A row with y = 0 is evidence too. What probability did the model give to its no?",
        ),
        Mistake(
            "yes and no exchanged",
            lambda X, y, b: binary.log_likelihood(X, 1 - y, b),
            "This scores each row by the probability of what did not happen. Check the sign of η.",
        ),
        Mistake(
            "wrong sign inside the log",
            lambda X, y, b: np.sum(y * (X @ b) - np.logaddexp(0, -X @ b)),
            "With y = 0 your term is log p. Write 1 − p as one fraction, and take its log.",
        ),
        Mistake(
            "the likelihood itself",
            lambda X, y, b: np.exp(binary.log_likelihood(X, y, b)),
            "This is the product of the probabilities. With 3,020 rows it would round to 0.",
        ),
        Mistake(
            "averaged over the rows",
            lambda X, y, b: binary.log_likelihood(X, y, b) / len(y),
            "This is the mean of the rows' terms. Independent rows' log probabilities add up.",
        ),
        Mistake(
            "the deviance",
            lambda X, y, b: -2 * binary.log_likelihood(X, y, b),
            "This is −2 times the log-likelihood. A log of probabilities is never positive.",
        ),
    ],
    hints=[
        "Write log p and log(1 − p) in terms of η alone, starting from p = 1 / (1 + e^(−η)).",
        "log p is `-np.logaddexp(0, -eta)`. And 1 − p is the logistic function of −η.",
        "With `eta = X @ b`, add up `-y * np.logaddexp(0, -eta) - (1 - y) * np.logaddexp(0, eta)`.",
    ],
)

SCORE_STEPS = Derivation(
    "logistic.score_steps",
    steps={"e": "", "b": "e", "g": "b", "c": "g"},
    why="At the maximum, the residuals y − p are orthogonal to every column, as in least squares.",
    mistakes=[
        Distractor(
            "a",
            "inner derivative forgotten",
            "The derivative of log u is u′/u. What is the derivative of 1 + e^η?",
        ),
        Distractor(
            "d",
            "differentiated with respect to x",
            "The data are fixed, and the coefficient varies. How fast does η change with it?",
        ),
        Distractor(
            "f",
            "each term of a sum set to 0",
            "A sum can be 0 when none of its terms is. Can a probability from this model equal y?",
        ),
    ],
    hints=[
        "Go from one row to all the rows, and set the derivative to 0 last.",
        "Four steps are true. Differentiate with respect to η first, then use the chain rule.",
    ],
)

EXERCISES = [SHIFTED_PROBABILITY, LOG_LIKELIHOOD, SCORE_STEPS]
