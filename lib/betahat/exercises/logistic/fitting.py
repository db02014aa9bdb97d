"""Newton's method, and the standard errors that it leaves (20_logistic/1_likelihood)."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from betahat.checking import READY_MADE_FITS, Function, Mistake, Number
from betahat.exercises._taught import names_of
from betahat.exercises.logistic import _cases
from betahat.numerics.arrays import Array
from betahat.statistics import binary
from betahat.statistics.binary import coefficients, inverse_logit, standard_errors


def _weighted_by(weight: Callable[[Array], Array]) -> Callable[..., Array]:
    def step(X: Array, y: Array, b: Array) -> Array:
        return b + np.linalg.solve(X.T * weight(inverse_logit(X @ b)) @ X, binary.score(X, y, b))

    return step


def _weighted_fit(X: Array, z: Array, b: Array) -> np.ndarray:
    p = inverse_logit(X @ b)
    return np.linalg.solve(binary.information(X, b), X.T @ (p * (1 - p) * z))


def _stopped_after(steps: int) -> Callable[..., tuple[Array, Array]]:
    def fit(X: Array, y: Array) -> tuple[Array, Array]:
        b = np.zeros(X.shape[1])
        for _ in range(steps):
            b = binary.newton_step(X, y, b)
        return b, standard_errors(X, b)

    return fit


def _with_errors(errors: Callable[..., Array]) -> Callable[..., tuple[Array, Array]]:
    return lambda X, y: ((b := coefficients(X, y)), errors(X, y, b))


def _times_s(X: Array, y: Array, b: Array) -> Array:
    r = y - inverse_logit(X @ b)
    return standard_errors(X, b) * np.sqrt(r @ r / (len(y) - len(b)))


NEWTON_STEP = Function(
    "logistic.newton_step",
    arguments="X, y, b",
    reference=binary.newton_step,
    steps=lambda X, y, b: {
        "the log odds": X @ b,
        "the probabilities": (p := inverse_logit(X @ b)),
        "the weights": p * (1 - p),
        "the working response": X @ b + (y - p) / (p * (1 - p)),
        "XᵀWX": binary.information(X, b),
    },
    inputs=_cases.under_way,
    examples=[(*_cases.LINE, [0, 0])],
    refuses=READY_MADE_FITS,
    allows=names_of(binary.score, binary.information),
    mistakes=[
        Mistake(
            "only the change",
            lambda X, y, b: binary.newton_step(X, y, b) - b,
            "This is how far to move. Return the place where the step ends.",
        ),
        Mistake(
            "a step downhill",
            lambda X, y, b: 2 * b - binary.newton_step(X, y, b),
            "This step has the wrong sign. We are climbing the log-likelihood, so it should go "
            "uphill.",
        ),
        Mistake(
            "no weights",
            _weighted_by(np.ones_like),
            "This uses XᵀX. The curvature depends on each row's variance.",
        ),
        Mistake(
            "weights p",
            _weighted_by(lambda p: p),
            "These weights are p alone. What is the variance of a 0 or 1 with mean p?",
        ),
        Mistake(
            "weights squared",
            _weighted_by(lambda p: (p * (1 - p)) ** 2),
            "The weights have entered twice. If you rescale the rows, use their roots.",
        ),
        Mistake(
            "weights inverted",
            _weighted_by(lambda p: 1 / (p * (1 - p))),
            "1 / w is the variance of the working response. Its weight is w itself.",
        ),
        Mistake(
            "y for the working response",
            lambda X, y, b: _weighted_fit(X, y, b),
            "This regresses y itself with the weights. The coefficients are on the scale of z.",
        ),
        Mistake(
            "residuals weighted",
            lambda X, y, b: b + _weighted_fit(X, y - inverse_logit(X @ b), b),
            "The residuals were multiplied by w. The score has no W, and in z they are divided by "
            "w first.",
        ),
    ],
    hints=[
        "Work in this order: log odds, probabilities, weights, then one linear system.",
        "`X.T * w @ X` is XᵀWX, with no n by n matrix.",
        "Return `b + np.linalg.solve(X.T * w @ X, X.T @ (y - p))`.",
    ],
)

LOGISTIC_FIT = Function(
    "logistic.logistic_fit",
    arguments="X, y",
    reference=_with_errors(lambda X, y, b: standard_errors(X, b)),
    steps=lambda X, y: {
        "the estimates": (b := coefficients(X, y)),
        "XᵀWX at the estimates": binary.information(X, b),
        "its inverse": np.linalg.inv(binary.information(X, b)),
    },
    inputs=_cases.overlapping,
    examples=[
        (np.ones((4, 1)), [0, 0, 0, 1]),
        # By symmetry the intercept never moves, while the slope falls.
        ([[1, x] for x in (-3, -2, -1, 1, 2, 3)], [1, 1, 0, 1, 0, 0]),
    ],
    refuses=READY_MADE_FITS,
    tolerance=1e-3,  # room for any sensible stopping rule
    mistakes=[
        Mistake(
            "only one step",
            _stopped_after(1),
            "This is what one step gives. Each step must start where the last one ended, until "
            "the coefficients stop moving.",
        ),
        Mistake(
            "only two steps",
            _stopped_after(2),
            "This is what two steps give, while the coefficients are still moving.",
        ),
        Mistake(
            "variances for standard errors",
            _with_errors(lambda X, y, b: standard_errors(X, b) ** 2),
            "Your errors are variances, which is what the diagonal of a covariance matrix holds.",
        ),
        Mistake(
            "multiplied by s",
            _with_errors(_times_s),
            "These errors are multiplied by an s. There is no σ to estimate here: p fixes each "
            "row's variance.",
        ),
        Mistake(
            "weights of the start",
            _with_errors(lambda X, y, b: standard_errors(X, 0 * b)),
            "These errors use the weights at b = 0. They need the weights at the final estimates.",
        ),
        Mistake(
            "errors with no weights",
            _with_errors(lambda X, y, b: standard_errors(X, 0 * b) / 2),
            "These errors come from XᵀX. Where is W?",
        ),
        Mistake(
            "only the diagonal inverted",
            _with_errors(lambda X, y, b: binary.information(X, b).diagonal() ** -0.5),
            "These errors come from the reciprocals of the diagonal. Invert the whole matrix "
            "first, and then take its diagonal.",
        ),
        Mistake(
            "information not inverted",
            _with_errors(lambda X, y, b: binary.information(X, b).diagonal() ** 0.5),
            "These errors grow with n. More information means less variance.",
        ),
    ],
    hints=[
        "Loop over your `newton_step`. After the loop, find the weights once more.",
        "Put `old, b = b, newton_step(X, y, b)` in the loop, and `break` once "
        "`np.max(np.abs(b - old)) < 1e-8`.",
        "The standard errors are `np.sqrt(np.diag(np.linalg.inv(X.T * w @ X)))`.",
    ],
)


def _distance(wells: pd.DataFrame) -> tuple[float, Array]:
    """The slope, and what to add to it for itself and the ends of its interval."""
    X, y = _cases.wells_design(wells)
    b = coefficients(X, y)
    return b[2], np.array([0, -1.96, 1.96]) * standard_errors(X, b)[2]


def _from_slope(formula: Callable[[float, Array], Array]) -> Callable[..., tuple[float, ...]]:
    return lambda wells: tuple(formula(*_distance(wells)))


HUNDRED_METRES = Number(
    "logistic.hundred_metres",
    data="wells",
    shared=True,
    reference=_from_slope(lambda b, margin: np.exp(100 * (b + margin))),
    tolerance=3e-3,
    why="The interval is not symmetric about the odds ratio, and it can never reach 0.",
    mistakes=[
        Mistake(
            "for one metre",
            _from_slope(lambda b, margin: np.exp(b + margin)),
            "This is the odds ratio for a single metre. What do 100 metres add to the log odds?",
        ),
        Mistake(
            "left as log odds",
            _from_slope(lambda b, margin: 100 * (b + margin)),
            "These are changes in the log odds. An odds ratio is positive.",
        ),
        Mistake(
            "ratio multiplied by 100",
            _from_slope(lambda b, margin: 100 * np.exp(b + margin)),
            "Each metre multiplies the odds again, so the 100 belongs inside the exponential.",
        ),
        Mistake(
            "standard error not scaled",
            _from_slope(lambda b, margin: np.exp(100 * b + margin)),
            "The odds ratio is right. If the slope is multiplied by 100, so is its standard error.",
        ),
        Mistake(
            "margin added to the ratio",
            _from_slope(lambda b, margin: np.exp(100 * b) + 100 * margin),
            "The margin is in log odds. Find the interval's ends first, and exponentiate last.",
        ),
        Mistake(
            "100 metres nearer",
            _from_slope(lambda b, margin: np.exp(-100 * (b - margin))),
            "This is for a safe well that is 100 metres nearer. Keep the slope's sign.",
        ),
    ],
    hints=[
        "Work on the scale of log odds until the very last step.",
        "100 metres add 100 times the slope, and that has 100 times its standard error.",
        "`np.exp(100 * (b[2] + np.array([0, -1.96, 1.96]) * se[2]))` gives all three.",
    ],
)

EXERCISES = [NEWTON_STEP, LOGISTIC_FIT, HUNDRED_METRES]
