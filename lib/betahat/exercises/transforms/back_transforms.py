"""From a fitted log back to y (05_transforms/2_logs)."""

import numpy as np
from scipy import special

from betahat.checking import Choice, Distractor, Function, Mistake
from betahat.checking.exercise import Case
from betahat.data.kinds import Values
from betahat.exercises import _samples, _steps
from betahat.exercises._taught import names_of
from betahat.exercises.transforms._cases import SIDES, regression
from betahat.numerics.arrays import Array
from betahat.statistics import inference, mlr, transforms


def _estimate(rng: np.random.Generator, n: int) -> Case:
    return rng.integers(-20, 40) / 10, rng.integers(1, 9) / 10, n, _samples.level(rng)


def _interval(fit: float, se: float, df: int, level: float) -> tuple[Values, Values]:
    return transforms.back_transformed_interval(fit, se, df=df, level=level)


def _margin(se: float, df: int, level: float) -> float:
    return inference.t_critical((1 - level) / 2, df) * se


def _ends(fit: float, margin: float) -> tuple[float, ...]:
    return tuple(np.exp(fit + SIDES * margin))


def _regression_and_row(rng: np.random.Generator, n: int) -> Case:
    X, y = regression(rng, n)
    return X, y, np.append(1, X[0, 1:] + rng.choice(SIDES))


def _log_fit(X: Array, y: Array, c: Array) -> Values:
    return mlr.combination(X, np.log(y), c)


def _log_residuals(X: Array, y: Array) -> Array:
    return mlr.residuals(X, np.log(y))


BACK_INTERVAL = Function(
    "transforms.back_interval",
    arguments="fit, se, df, level",
    reference=_interval,
    steps=lambda fit, se, df, level: {
        **_steps.t_table(level, df),
        "the margin on the log scale": _margin(se, df, level),
    },
    inputs=_estimate,
    examples=[(0.0, 0.5, 1, 0.5)],
    allows=names_of(transforms.percentage_effect),
    mistakes=[
        Mistake(
            "left on the log scale",
            lambda fit, *rest: tuple(fit + SIDES * _margin(*rest)),
            "These ends are still on the scale of log y. One step remains.",
        ),
        Mistake(
            "margin added after exp",
            lambda fit, *rest: tuple(np.exp(fit) + SIDES * _margin(*rest)),
            "This adds a margin measured in logs to a value in the units of y. "
            "Finish the interval before changing scale.",
        ),
        Mistake(
            "margin transformed separately",
            lambda fit, *rest: tuple(np.exp(fit) + SIDES * np.exp(_margin(*rest))),
            "exp(a + b) is not exp(a) + exp(b). Find the two ends first.",
        ),
        Mistake(
            "normal multiplier",
            lambda fit, se, df, level: _ends(fit, special.ndtri((1 + level) / 2) * se),
            "This multiplier treats σ as known, and makes no use of df.",
        ),
        Mistake(
            "tail not halved",
            lambda fit, se, df, level: _ends(fit, inference.t_critical(1 - level, df) * se),
            "This leaves all of 1 − level in each tail. The two tails have to share it.",
        ),
        Mistake(
            "level halved",
            lambda fit, se, df, level: _ends(fit, _margin(se, df, 1 - level)),
            "This puts level / 2 in each tail. The tails hold what the interval leaves out.",
        ),
        Mistake(
            "level used as the tail",
            lambda fit, se, df, level: _ends(fit, inference.t_critical(level, df) * se),
            "This multiplier has the whole level in the tail above it. Only a small area belongs "
            "in each tail.",
        ),
        Mistake(
            "ends exchanged",
            lambda fit, *rest: _ends(fit, -_margin(*rest)),
            "Your upper end comes first. Either t is negative or the ends are swapped. t_critical "
            "takes the area above t, and stats.t.ppf the area below it.",
        ),
        Mistake(
            "multiplier fixed at 1.96",
            lambda fit, se, df, level: _ends(fit, 1.96 * se),
            "1.96 suits only 95% and a large sample. Use both level and df.",
        ),
        Mistake(
            "level fixed at 95%",
            lambda fit, se, df, level: _ends(fit, _margin(se, df, 0.95)),
            "This is a 95% interval, whatever level is asked for.",
        ),
        Mistake(
            "standard error exponentiated",
            lambda fit, se, df, level: tuple(np.exp(fit) + SIDES * _margin(np.exp(se), df, level)),
            "exp(se) is not a standard error for y. Find both ends on the log scale first.",
        ),
    ],
    hints=[
        "Make an ordinary t interval on the log scale first.",
        "Its margin is `bh.inference.t_critical((1 - level) / 2, df) * se`.",
        "Return `np.exp(fit - margin)` and its twin.",
    ],
)

SMEARED_MEAN = Function(
    "transforms.smeared_mean",
    arguments="X, y, c",
    reference=lambda X, y, c: transforms.smearing_mean(_log_fit(X, y, c), _log_residuals(X, y)),
    steps=lambda X, y, c: {
        "the coefficients for log y": mlr.coefficients(X, np.log(y)),
        "the residuals of log y": _log_residuals(X, y),
        "the prediction on the log scale": mlr.combination(X, np.log(y), c),
        "the smearing factor": np.exp(mlr.residuals(X, np.log(y))).mean(),
    },
    inputs=_regression_and_row,
    examples=[([[1, 0], [1, 0], [1, 1], [1, 1]], [1, 4, 2, 18], [1, 0])],
    allows=names_of(transforms.back_transformed_interval),
    mistakes=[
        Mistake(
            "the median",
            lambda X, y, c: np.exp(_log_fit(X, y, c)),
            "This is the median, with no correction. If you wrote one, check its order: "
            "residuals average 0, so averaging them before exp gives a factor of 1.",
            trap="trap-52",
        ),
        Mistake(
            "normal errors assumed",
            lambda X, y, c: transforms.lognormal_mean(
                _log_fit(X, y, c), mlr.error_variance(X, np.log(y))
            ),
            "This is the correction for normal errors. Smearing uses the residuals themselves.",
        ),
        Mistake(
            "summed instead of averaged",
            lambda X, y, c: np.exp(_log_fit(X, y, c) + _log_residuals(X, y)).sum(),
            "This is n times too large. The factor is an average.",
        ),
        Mistake(
            "residuals reversed",
            lambda X, y, c: transforms.smearing_mean(_log_fit(X, y, c), -_log_residuals(X, y)),
            "The residuals have the wrong sign. They are observed minus fitted.",
        ),
        Mistake(
            "factor added",
            lambda X, y, c: np.exp(_log_fit(X, y, c)) + np.exp(_log_residuals(X, y)).mean(),
            "The correction has been added. On the scale of y, errors multiply.",
        ),
        Mistake(
            "residuals of the raw y",
            lambda X, y, c: np.exp(_log_fit(X, y, c)) * np.exp(y - mlr.fitted(X, np.log(y))).mean(),
            "These residuals take a fitted log from y itself. Both must be on the log scale.",
        ),
        Mistake(
            "residuals in the units of y",
            lambda X, y, c: (
                np.exp(_log_fit(X, y, c)) * np.exp(y - np.exp(mlr.fitted(X, np.log(y)))).mean()
            ),
            "These residuals are in the units of y. Smearing uses those of the log fit.",
        ),
        Mistake(
            "log not taken",
            lambda X, y, c: np.exp(mlr.combination(X, y, c)) * np.exp(mlr.residuals(X, y)).mean(),
            "This regresses y itself on X. It arrives before any log has been taken.",
        ),
        Mistake(
            "fit left on the log scale",
            lambda X, y, c: _log_fit(X, y, c) * np.exp(_log_residuals(X, y)).mean(),
            "This applies the factor to a fitted log. Bring that back first.",
        ),
    ],
    hints=[
        "Regress `np.log(y)` on `X`, and keep both the coefficients and the residuals.",
        "The residuals are on the log scale: `np.log(y) - X @ b`.",
        "Multiply `np.exp(c @ b)` by the mean of `np.exp(r)`.",
    ],
)

CLAIMS_BUDGET = Choice(
    "transforms.claims_budget",
    correct="d",
    why="A total needs the mean, which is exp(1.2²/2) = 2.05 times the median.",
    mistakes=[
        Distractor(
            "a",
            "median taken for the mean",
            "Half the claims are below 1,000 and half above. Are the two halves equally far away?",
            trap="trap-52",
        ),
        Distractor(
            "b",
            "correction in the wrong direction",
            "No claim can fall short of 1,000 by more than 1,000, but it can exceed it by more.",
        ),
        Distractor(
            "c",
            "variance not halved",
            "This multiplies by exp(s²). Look again at the exponent in the mean.",
        ),
    ],
    hints=[
        "The expected total is the number of claims times the *mean* claim.",
        "Is 1,000 the mean claim or the median claim?",
        "With normal errors, the mean is the median times $e^{s^2/2}$.",
    ],
)

READING_LOGS = Choice(
    "transforms.reading_logs",
    correct="ac",
    why="exp(0.4) is 1.49, and 0.8 is an elasticity. Twice the area multiplies the rent by "
    "2^0.8 = 1.74, and exp(fit) is the median.",
    mistakes=[
        Distractor(
            "b",
            "elasticity applied to a large change",
            "The shortcut holds for small changes. Doubling is a step of log 2 in log(area).",
        ),
        Distractor(
            "d",
            "median taken for the mean",
            "Half of the rents lie on each side of exp(fit). Are the halves equally far from it?",
        ),
    ],
    hints=[
        "For each of the first three, find the step in the predictor as it appears in the model.",
        "A step $\\Delta$ multiplies the rent by $e^{b\\Delta}$.",
    ],
)

EXERCISES = [BACK_INTERVAL, SMEARED_MEAN, CLAIMS_BUDGET, READING_LOGS]
