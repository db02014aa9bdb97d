"""Rubin's rules, and a sensitivity analysis (16_real_data/2_missing)."""

from collections.abc import Callable
from typing import Any

import numpy as np

from betahat.checking import Function, Mistake, Written
from betahat.exercises._taught import names_of
from betahat.exercises.real_data import _cases
from betahat.numerics.arrays import Array
from betahat.statistics import missing


def _with_total_variance(
    formula: Callable[..., Any],
) -> Callable[[Array, Array], tuple[float, float]]:
    """Rubin's rules, with this formula in W, B and m for the total variance."""
    return lambda q, se: (q.mean(), np.sqrt(formula(*missing.variances(q, se), len(q))))


def _steps(q: Array, se: Array) -> dict[str, Any]:
    (within, between), (mean, error) = missing.variances(q, se), missing.rubins_rules(q, se)
    return {"the pooled estimate": mean, "W": within, "B": between, "T": error**2}


RUBIN = Function(
    "real_data.rubin",
    arguments="estimates, errors",
    reference=missing.rubins_rules,
    inputs=_cases.estimates,
    steps=_steps,
    examples=[([4, 6], [1, 2]), ([5, 5, 5], [1, 2, 2])],
    allows=names_of(missing.stochastic_imputation, missing.proper_imputations),
    mistakes=[
        Mistake(
            "variance between left out",
            _with_total_variance(lambda W, B, m: W),
            "This is the error that the data would have if the imputed values were real.",
        ),
        Mistake(
            "variance within left out",
            _with_total_variance(lambda W, B, m: (1 + 1 / m) * B),
            "This would be 0 with nothing missing. Each copy has its own sampling variance too.",
        ),
        Mistake(
            "no allowance for few copies",
            _with_total_variance(lambda W, B, m: W + B),
            "The pooled estimate is a mean of only m draws. What does that add to its variance?",
        ),
        Mistake(
            "divisor m in B",
            _with_total_variance(lambda W, B, m: W + (1 + 1 / m) * B * (m - 1) / m),
            "B is a sample variance, with the divisor m − 1. `np.var` needs `ddof=1`.",
        ),
        Mistake(
            "standard errors averaged",
            lambda q, se: missing.rubins_rules(q, np.full(len(q), se.mean())),
            "W is the mean of the squared errors, and this is the square of their mean.",
        ),
        Mistake(
            "errors not squared",
            lambda q, se: missing.rubins_rules(q, np.sqrt(se)),
            "`errors` holds standard errors, and W is a mean of variances.",
        ),
        Mistake(
            "copies taken as new samples",
            _with_total_variance(lambda W, B, m: (W + (1 + 1 / m) * B) / m),
            "The copies share all their observed values, so m of them are not m times the data.",
        ),
        Mistake(
            "variance returned",
            _with_total_variance(lambda W, B, m: (W + (1 + 1 / m) * B) ** 2),
            "Your second number is a variance. The standard error is its square root.",
        ),
    ],
    hints=[
        "Compute W and B separately. Both are variances.",
        "W is `np.mean(errors**2)`, and B is `np.var(estimates, ddof=1)`.",
    ],
)


def _means(copies: Array, *, ddof: int = 1) -> tuple[Array, Array]:
    """Each copy's mean, and its standard error."""
    return copies.mean(axis=1), copies.std(axis=1, ddof=ddof) / np.sqrt(copies.shape[1])


def _shifted(copies: Array, blank: np.ndarray, delta: float) -> Any:
    return missing.rubins_rules(*_means(copies + delta * blank))


def _averaged_first(copies: Array, blank: np.ndarray, delta: float) -> tuple[float, float]:
    (mean,), (error,) = _means(copies.mean(axis=0, keepdims=True) + delta * blank)
    return mean, error


SHIFTED_MEAN = Function(
    "real_data.shifted_mean",
    arguments="copies, blank, delta",
    reference=_shifted,
    inputs=_cases.completed_copies,
    steps=lambda copies, blank, delta: {
        "the shifted copies": (shifted := copies + delta * blank),
        "each copy's mean": _means(shifted)[0],
        "the means' standard errors": _means(shifted)[1],
    },
    allows=names_of(missing.variances, missing.missing_share, missing.pooled_df),
    mistakes=[
        Mistake(
            "every value shifted",
            lambda copies, blank, delta: _shifted(copies + delta, blank, 0),
            "The observed values are not in doubt. Shift only those that were imputed.",
        ),
        Mistake(
            "observed values shifted",
            lambda copies, blank, delta: _shifted(copies, ~blank, delta),
            "`blank` is true where a value was imputed, and those are the ones to shift.",
        ),
        Mistake(
            "nothing shifted",
            lambda copies, blank, delta: _shifted(copies, blank, 0),
            "This is the result for delta = 0. The shift must reach the copies that are analysed.",
        ),
        Mistake(
            "errors from before the shift",
            lambda copies, blank, delta: (
                _shifted(copies, blank, delta)[0],
                _shifted(copies, blank, 0)[1],
            ),
            "Shifting some values changes a copy's spread. Find the errors after the shift.",
        ),
        Mistake(
            "copies averaged first",
            _averaged_first,
            "Averaging the copies makes one table with the noise taken out. "
            "Analyse each copy, and pool the results.",
        ),
        Mistake(
            "deviation for standard error",
            lambda copies, blank, delta: missing.rubins_rules(
                _means(copies + delta * blank)[0], np.std(copies + delta * blank, axis=1, ddof=1)
            ),
            "Each copy's estimate is a mean of n values. What is the standard error of a mean?",
        ),
        Mistake(
            "divisor n in the deviation",
            lambda copies, blank, delta: missing.rubins_rules(
                *_means(copies + delta * blank, ddof=0)
            ),
            "Each copy's standard deviation should have the divisor n − 1. `np.std` needs "
            "`ddof=1`.",
        ),
    ],
    hints=[
        "There are three steps: shift, analyse each copy, and pool.",
        "`copies + delta * blank` shifts the imputed values of every copy, in a new array.",
        "Give `rubin` the m means, `shifted.mean(axis=1)`, and their m standard errors.",
    ],
)

BLANKS_NOTE = Written(
    "real_data.blanks_note",
    hints=[
        "Say how much is missing and where, then what you did, and then what you assumed.",
        "Which assumption can these data not test? What would it take to change the answer?",
    ],
)

EXERCISES = [RUBIN, SHIFTED_MEAN, BLANKS_NOTE]
