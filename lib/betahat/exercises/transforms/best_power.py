"""The likelihood that chooses the power (05_transforms/1_powers)."""

import numpy as np

from betahat.checking import Function, Mistake
from betahat.exercises import _steps
from betahat.exercises.transforms._cases import READY_MADE, power, regression
from betahat.numerics.arrays import Array
from betahat.statistics import mlr, transforms
from betahat.statistics.transforms import box_cox, profile_log_likelihood


def _sse(X: Array, y: Array, lam: float) -> float:
    return mlr.sse(X, np.asarray(box_cox(y, lam)))


def _fit_term(X: Array, y: Array, lam: float, *, lost: int = 0) -> float:
    return float(-len(y) / 2 * np.log(_sse(X, y, lam) / (len(y) - lost)))


def _jacobian(y: Array, lam: float) -> float:
    return float((lam - 1) * np.log(y).sum())


PROFILE_LIKELIHOOD = Function(
    "transforms.profile_likelihood",
    arguments="X, y, lam",
    reference=profile_log_likelihood,
    steps=lambda X, y, lam: {
        "the transformed response": (z := np.asarray(transforms.box_cox(y, lam))),
        **_steps.fit_sse(X, z),
        "the term with the SSE": -len(y) / 2 * np.log(mlr.sse(X, z) / len(y)),
        "the Jacobian's term": (lam - 1) * np.log(y).sum(),
    },
    inputs=lambda rng, n: (*regression(rng, n), power(rng)),
    examples=[([[1, 1], [1, 2], [1, 3], [1, 4]], [2, 3, 7, 6], lam) for lam in (0.0, 0.5, 1.0)],
    refuses=READY_MADE,
    mistakes=[
        Mistake(
            "Jacobian left out",
            lambda X, y, lam: _fit_term(X, y, lam),
            "This rewards any power that squashes y. Which term charges for the change of scale?",
            trap="trap-49",
        ),
        Mistake(
            "predictors ignored",
            lambda X, y, lam: profile_log_likelihood(X[:, :1], y, lam),
            "This measures the transformed y from its mean. The errors are what X leaves.",
            trap="trap-50",
        ),
        Mistake(
            "divided by n − k",
            lambda X, y, lam: _fit_term(X, y, lam, lost=X.shape[1]) + _jacobian(y, lam),
            "This uses s². The likelihood is highest at another estimate of the variance.",
        ),
        Mistake(
            "SSE of the raw y",
            lambda X, y, lam: _fit_term(X, y, 1) + _jacobian(y, lam),
            "This SSE is the same for every λ. Which response should be regressed on X?",
        ),
        Mistake(
            "λ in place of λ − 1",
            lambda X, y, lam: profile_log_likelihood(X, y, lam) + np.log(y).sum(),
            "At λ = 1 nothing is stretched, so the second term should vanish. Yours does not.",
        ),
        Mistake(
            "Jacobian subtracted",
            lambda X, y, lam: _fit_term(X, y, lam) - _jacobian(y, lam),
            "The second term has the wrong sign, so squashing y is rewarded twice.",
        ),
        Mistake(
            "log of the sum",
            lambda X, y, lam: _fit_term(X, y, lam) + (lam - 1) * np.log(y.sum()),
            "Your second term takes the log of the total. Take each log first, then add.",
        ),
        Mistake(
            "logs averaged",
            lambda X, y, lam: _fit_term(X, y, lam) + _jacobian(y, lam) / len(y),
            "The second term is n times too small. Every row brings its own Jacobian.",
        ),
        Mistake(
            "Jacobian without logs",
            lambda X, y, lam: _fit_term(X, y, lam) + (lam - 1) * y.sum(),
            "Your second term adds up y itself. This is a log-likelihood.",
        ),
        Mistake(
            "Jacobian of the transformed y",
            lambda X, y, lam: _fit_term(X, y, lam) + (lam - 1) * np.log(box_cox(y, lam)).sum(),
            "Your second term takes logs of z. It needs the original y, from before the transform.",
        ),
        Mistake(
            "SSE not divided by n",
            lambda X, y, lam: profile_log_likelihood(X, y, lam) - len(y) / 2 * np.log(len(y)),
            "This takes the log of the SSE itself. It should be of the estimated variance.",
        ),
        Mistake(
            "n outside the log",
            lambda X, y, lam: -np.log(_sse(X, y, lam)) / 2 + _jacobian(y, lam),
            "The n has cancelled from the first term. The division by n belongs inside the log.",
        ),
        Mistake(
            "minus sign lost",
            lambda X, y, lam: _jacobian(y, lam) - _fit_term(X, y, lam),
            "The first term has the wrong sign, so a larger SSE earns a better score.",
        ),
        Mistake(
            "first term not halved",
            lambda X, y, lam: 2 * _fit_term(X, y, lam) + _jacobian(y, lam),
            "The first term is twice too large. The normal density has the root of the variance.",
        ),
        Mistake(
            "constants kept",
            lambda X, y, lam: (
                profile_log_likelihood(X, y, lam) - len(y) / 2 * (1 + np.log(2 * np.pi))
            ),
            "This is the full log-likelihood. It peaks at the same λ, but ℓ drops the constants.",
        ),
    ],
    hints=[
        "Transform `y`, regress the result on `X`, and find the SSE.",
        "With `z` the transformed response, `b = np.linalg.lstsq(X, z)[0]` and the residuals "
        "are `z - X @ b`.",
        "Add `(lam - 1) * np.sum(np.log(y))`, with the original `y`, to the term in the SSE.",
    ],
)

EXERCISES = [PROFILE_LIKELIHOOD]
