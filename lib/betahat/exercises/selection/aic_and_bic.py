"""The log-likelihood, AIC and BIC (06_selection/1_criteria)."""

import numpy as np

from betahat.checking import Function, Mistake
from betahat.checking.exercise import Case
from betahat.exercises._samples import READABLE
from betahat.exercises._taught import names_of
from betahat.exercises.selection._cases import aic_from, bic_from
from betahat.statistics import selection

_SUMMARIES = ((0.02, 12, 1), (5.0, 8, 7), (1.6e6, 47, 7))


def _summary(rng: np.random.Generator, n: int) -> Case:
    scale = 1.0 if n <= READABLE else 10.0 ** rng.integers(-3, 5)
    return scale * rng.integers(2, 30), n, int(rng.integers(1, n))


LOG_LIKELIHOOD = Function(
    "selection.log_likelihood",
    arguments="sse, n",
    reference=selection.log_likelihood,
    steps=lambda sse, n: {
        "the estimate of σ²": sse / n,
        "the logarithm": np.log(2 * np.pi * sse / n),
    },
    inputs=lambda rng, n: _summary(rng, n)[:2],
    examples=[case[:2] for case in _SUMMARIES],
    mistakes=[
        Mistake(
            "the 1 left out",
            lambda sse, n: selection.log_likelihood(sse, n) + n / 2,
            "This is n/2 too high. What does the term SSE/(2σ²) become at the best σ²?",
        ),
        Mistake(
            "2π left out",
            lambda sse, n: -n / 2 * (np.log(sse / n) + 1),
            "This drops the normal density's constant. Rankings survive, but the value is off.",
        ),
        Mistake(
            "SSE taken for the variance",
            lambda sse, n: selection.log_likelihood(sse * n, n),
            "This uses a total over all the rows as σ², which is the variance of one row.",
        ),
        Mistake(
            "logarithm to base 10",
            lambda sse, n: -n / 2 * (np.log10(2 * np.pi * sse / n) + 1),
            "This uses base 10. Which logarithm undoes the exponential in the normal density?",
        ),
        Mistake(
            "the 1 inside the logarithm",
            lambda sse, n: -n / 2 * np.log(2 * np.pi * sse / n + 1),
            "This adds 1 before taking the logarithm. Check where your brackets close.",
        ),
        Mistake(
            "the 1 outside the bracket",
            lambda sse, n: selection.log_likelihood(sse, n) + n / 2 + 1,
            "This adds the 1 at the very end. What should multiply it?",
        ),
        Mistake(
            "1 subtracted at the end",
            lambda sse, n: selection.log_likelihood(sse, n) + n / 2 - 1,
            "This takes off 1 at the very end. At the best σ², SSE/(2σ²) depends on n.",
        ),
        Mistake(
            "variance divided by n − 1",
            lambda sse, n: selection.log_likelihood(sse * n / (n - 1), n),
            "This divides the SSE by n − 1. Which σ² makes the likelihood largest?",
        ),
        Mistake(
            "n divided by everything",
            lambda sse, n: n**2 / (4 * selection.log_likelihood(sse, n)),
            "This divides by the square bracket. Only the 2 belongs under the line.",
        ),
    ],
    hints=[
        r"Start with the variance that maximises the likelihood, $\hat\sigma^2$.",
        "It is `sse / n`. The natural logarithm is `np.log`, and π is `np.pi`.",
        "Add 1 to `np.log(2 * np.pi * sse / n)`, and multiply the whole sum by `-n / 2`.",
    ],
)

AIC = Function(
    "selection.aic",
    arguments="sse, n, k",
    reference=aic_from,
    steps=lambda sse, n, k: {
        "the log-likelihood": selection.log_likelihood(sse, n),
        "the penalty": 2 * (k + 1),
    },
    inputs=_summary,
    examples=_SUMMARIES,
    mistakes=[
        Mistake(
            "σ² not counted",
            lambda sse, n, k: aic_from(sse, n, k - 1),
            "This is 2 too low, as in statsmodels. What is estimated besides the coefficients?",
            trap="trap-54",
        ),
        Mistake(
            "intercept counted twice",
            lambda sse, n, k: aic_from(sse, n, k + 1),
            "This charges for one parameter too many. k already includes the intercept.",
        ),
        Mistake(
            "constants dropped",
            lambda sse, n, k: n * np.log(sse / n) + 2 * k,
            "This is the short form of R's extractAIC. It ranks models alike, but cannot be set "
            "beside an AIC made from the whole log-likelihood.",
            trap="trap-54",
        ),
        Mistake(
            "log-likelihood with the wrong sign",
            lambda sse, n, k: 2 * (k + 1) + 2 * selection.log_likelihood(sse, n),
            "This gives a closer fit a higher score, and with AIC lower wins.",
        ),
        Mistake(
            "log-likelihood not doubled",
            lambda sse, n, k: 2 * (k + 1) - selection.log_likelihood(sse, n),
            "This counts the log-likelihood once. AIC doubles the measure of fit, as it does the "
            "penalty.",
        ),
        Mistake(
            "brackets missing",
            lambda sse, n, k: aic_from(sse, n, k) - 1,
            "This is 1 too low, as when σ² gets half the penalty of a coefficient.",
        ),
        Mistake(
            "SSE taken for the log-likelihood",
            lambda sse, n, k: 2 * (k + 1) - 2 * sse,
            "This puts the SSE where the log-likelihood belongs. Exercise 1 converts it.",
        ),
        Mistake(
            "the log-likelihood's 1 left out",
            lambda sse, n, k: aic_from(sse, n, k) - n,
            "This is n too low, as when the log-likelihood loses the 1 in its bracket.",
        ),
        Mistake(
            "arguments swapped in the log-likelihood",
            lambda sse, n, k: aic_from(n, sse, k),
            "This is what swapping the SSE and n gives. In which order does log_likelihood take "
            "them?",
        ),
        Mistake(
            "parameters not doubled",
            lambda sse, n, k: aic_from(sse, n, k) - (k + 1),
            "This charges 1 for each parameter. The whole score is doubled, penalty too.",
        ),
    ],
    hints=[
        "AIC has two parts: a penalty for the parameters, and the misfit.",
        "The parameters are the `k` coefficients and the error variance.",
        "Take `2 * log_likelihood(sse, n)` away from twice the number of parameters.",
    ],
)

BIC = Function(
    "selection.bic",
    arguments="sse, n, k",
    reference=bic_from,
    steps=lambda sse, n, k: {
        "the log-likelihood": selection.log_likelihood(sse, n),
        "the penalty": (k + 1) * np.log(n),
    },
    inputs=_summary,
    examples=_SUMMARIES,
    allows=names_of(selection.aic),
    mistakes=[
        Mistake(
            "σ² not counted",
            lambda sse, n, k: bic_from(sse, n, k - 1),
            "This is log n too low, as in statsmodels. Count the parameters as you did for AIC.",
            trap="trap-54",
        ),
        Mistake("AIC returned", aic_from, "This is AIC. BIC's penalty depends on the sample size."),
        Mistake(
            "both penalties",
            lambda sse, n, k: bic_from(sse, n, k) + 2 * (k + 1),
            "This charges AIC's penalty as well as BIC's. The new one replaces the old.",
        ),
        Mistake(
            "the 2 kept",
            lambda sse, n, k: bic_from(sse, n, 2 * k + 1),
            "This charges twice as much as BIC does. The new penalty replaces AIC's 2.",
        ),
        Mistake(
            "logarithm to base 10",
            lambda sse, n, k: (k + 1) * np.log10(n) - 2 * selection.log_likelihood(sse, n),
            "The penalty here uses base 10. Every logarithm in this course is natural.",
        ),
        Mistake(
            "brackets missing",
            lambda sse, n, k: k + np.log(n) - 2 * selection.log_likelihood(sse, n),
            "This charges only 1 for each coefficient. a + b * c is not (a + b) * c.",
        ),
        Mistake(
            "log-likelihood with the wrong sign",
            lambda sse, n, k: (k + 1) * np.log(n) + 2 * selection.log_likelihood(sse, n),
            "This gives a closer fit a higher score, and with BIC lower wins.",
        ),
        Mistake(
            "log-likelihood not doubled",
            lambda sse, n, k: bic_from(sse, n, k) + selection.log_likelihood(sse, n),
            "The misfit here is only half of what it is in AIC.",
        ),
        Mistake(
            "SSE taken for the log-likelihood",
            lambda sse, n, k: (k + 1) * np.log(n) - 2 * sse,
            "This puts the SSE where the log-likelihood belongs. Exercise 1 converts it.",
        ),
        Mistake(
            "intercept counted twice",
            lambda sse, n, k: bic_from(sse, n, k + 1),
            "This charges for one parameter too many. k already includes the intercept.",
        ),
        Mistake(
            "base 10 throughout",
            lambda sse, n, k: (bic_from(sse, n, k) - n) / np.log(10) + n,
            "Both logarithms here are to base 10. Every logarithm in this course is natural.",
        ),
        Mistake(
            "constants dropped",
            lambda sse, n, k: n * np.log(sse / n) + k * np.log(n),
            "This short form ranks models alike, but omits part of the log-likelihood, and σ².",
        ),
    ],
    hints=[
        "Only the penalty of a parameter differs from AIC.",
        "There are still `k + 1` parameters, and each now costs `np.log(n)`.",
        "Take `2 * log_likelihood(sse, n)` away from their total cost.",
    ],
)

EXERCISES = [LOG_LIKELIHOOD, AIC, BIC]
