"""The strength of an instrument (14_causal/1_instruments)."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from betahat.checking import Derivation, Distractor, Function, Mistake, Number, Written
from betahat.exercises import _steps
from betahat.exercises._taught import names_of
from betahat.exercises.causal import _cases
from betahat.numerics.arrays import Array
from betahat.statistics import causal, mlr

_CONTROLS = ["experience", "black", "south"]


def _from_sums(formula: Callable[..., float]) -> Callable[[Array, Array, Array], float]:
    """A wrong F, written in terms of the two sums of squares and the sizes n, k and L."""
    return lambda x, W, added: formula(
        mlr.sse(W, x), mlr.sse(np.hstack([W, added]), x), *W.shape, added.shape[1]
    )


def _strength(men: pd.DataFrame, controls: list[str], moved: str = "education") -> float:
    exogenous = np.column_stack([np.ones(len(men)), men[controls]])
    return causal.first_stage_f(
        men[moved].to_numpy(float), exogenous, men[["near"]].to_numpy(float)
    )


def _rural(men: pd.DataFrame) -> pd.DataFrame:
    return men[men["urban"] == 0]


FIRST_STAGE_F = Function(
    "causal.first_stage_f",
    arguments="x, exogenous, instruments",
    reference=causal.first_stage_f,
    steps=lambda x, exogenous, instruments: {
        "the full design": (Z := np.column_stack([exogenous, instruments])),
        "the SSE without the instruments": mlr.sse(exogenous, x),
        "the SSE with them": mlr.sse(Z, x),
        "the number of instruments": instruments.shape[1],
        **_steps.noise(mlr.sse(Z, x), len(Z) - Z.shape[1]),
    },
    inputs=_cases.first_stage,
    examples=[([1, 3, 4, 6], [[1], [1], [1], [1]], [[0], [0], [1], [1]])],
    allows=names_of(causal.two_stage_covariance),
    mistakes=[
        Mistake(
            "overall F of the first stage",
            lambda x, W, added: causal.first_stage_f(x, W[:, :1], np.hstack([W[:, 1:], added])),
            "This tests every predictor, so good controls can hide a useless instrument. Which "
            "columns belong in both fits?",
        ),
        Mistake(
            "controls left out",
            lambda x, W, added: causal.first_stage_f(x, W[:, :1], added),
            "This tests the instruments with only an intercept beside them. Keep every exogenous "
            "column.",
        ),
        Mistake(
            "not divided by L",
            _from_sums(lambda short, long, n, k, L: (short - long) / long * (n - k - L)),
            "This is right for one instrument. With several, you need the gain for each.",
        ),
        Mistake(
            "instruments not counted",
            _from_sums(lambda short, long, n, k, L: (short - long) / L / long * (n - k)),
            "The larger fit estimates a coefficient for each instrument too. Check its degrees of "
            "freedom.",
        ),
        Mistake(
            "exogenous columns not counted",
            _from_sums(lambda short, long, n, k, L: (short - long) / L / long * (n - L)),
            "The degrees of freedom take off the instruments only. What else did the larger fit "
            "estimate?",
        ),
        Mistake(
            "intercept counted twice",
            _from_sums(lambda short, long, n, k, L: (short - long) / L / long * (n - k - L - 1)),
            "This is one degree of freedom short. The ones are already among the exogenous "
            "columns.",
        ),
        Mistake(
            "smaller fit underneath",
            _from_sums(lambda short, long, n, k, L: (short - long) / L / short * (n - k - L)),
            "This estimates the noise from the fit without instruments, which still holds their "
            "effect.",
        ),
        Mistake(
            "brackets missing",
            _from_sums(lambda short, long, n, k, L: (short - long) / L / long / (n - k - L)),
            "This is what dividing by the larger fit's degrees of freedom gives, where they "
            "should divide its sum of squares. Python reads a / b / c as a / (b * c).",
        ),
        Mistake(
            "instruments alone in the second fit",
            lambda x, W, added: (
                (mlr.sse(W, x) / mlr.sse(added, x) - 1)
                * (len(x) - W.shape[1] - added.shape[1])
                / added.shape[1]
            ),
            "Your second fit has only the instruments. It must keep the exogenous columns too.",
        ),
        Mistake(
            "no degrees of freedom",
            _from_sums(lambda short, long, n, k, L: (short - long) / long),
            "This compares sums of squares. Divide each by its degrees of freedom first.",
        ),
        Mistake(
            "noise not divided",
            _from_sums(lambda short, long, n, k, L: (short - long) / L / long),
            "The larger fit's sum of squares must be divided by its degrees of freedom too.",
        ),
    ],
    hints=[
        "Fit `x` twice, with and without the instruments, and keep each sum of squared residuals.",
        "`np.column_stack([exogenous, instruments])` is the larger design.",
        "With `n, k = exogenous.shape` and `L = instruments.shape[1]`, divide the drop in SSE by "
        "`L`, and the larger fit's SSE by `n - k - L`.",
    ],
)

RURAL_STRENGTH = Number(
    "causal.rural_strength",
    data="college_proximity",
    reference=lambda men: _strength(_rural(men), _CONTROLS),
    why="That is below 10. An instrument that serves for a whole sample can be weak in a part.",
    mistakes=[
        Mistake(
            "all the men",
            lambda men: _strength(men, _CONTROLS),
            "This uses all the men. Choose the rows first.",
        ),
        Mistake(
            "the whole sample's first stage",
            lambda men: _strength(men, [*_CONTROLS, "urban"]),
            "This is the F that we already had, for all the men.",
        ),
        Mistake(
            "the urban men",
            lambda men: _strength(men[men["urban"] == 1], _CONTROLS),
            "This is the F inside metropolitan areas.",
        ),
        Mistake(
            "controls left out",
            lambda men: _strength(_rural(men), []),
            "The rows are right. Keep the three controls in both fits.",
        ),
        Mistake(
            "the wage as response",
            lambda men: _strength(_rural(men), _CONTROLS, "log_wage"),
            "This tests the reduced form. What does the first stage predict?",
        ),
        Mistake(
            "t for F",
            lambda men: np.sqrt(_strength(_rural(men), _CONTROLS)),
            "This is the instrument's t statistic. How is F related to it?",
        ),
        Mistake(
            "overall F of the first stage",
            lambda men: causal.first_stage_f(
                _rural(men)["education"].to_numpy(float),
                np.ones((len(_rural(men)), 1)),
                _rural(men)[["near", *_CONTROLS]].to_numpy(float),
            ),
            "This tests the controls as well. Test only what near adds to them.",
        ),
    ],
    hints=[
        'Start from `rural = men[men["urban"] == 0]`.',
        "Leave `urban` out of the controls: it is constant in these rows.",
        "Pass their education, a matrix of ones and the three controls, and `near` as a "
        "one-column matrix to your `first_stage_f`.",
    ],
)

DIRECT_EFFECT_STEPS = Derivation(
    "causal.direct_effect_steps",
    steps={"d": "", "f": "", "a": "df", "c": "", "g": "ac"},
    why="The weaker the first stage, the larger the bias from a small direct effect.",
    mistakes=[
        Distractor(
            "b",
            "independence taken for exclusion",
            "Independence is about the unseen causes u. Even a lottery can have a direct effect, "
            "as the laptop did.",
        ),
        Distractor(
            "e",
            "the first stage upside down",
            "The first stage is the slope of x on z. Which goes underneath in a slope, the "
            "variance or the covariance?",
        ),
    ],
    hints=[
        "Begin as for the Wald ratio: take the covariance of each side of the model with z.",
        "Five steps are true. Of each pair that begin with the same words, one is false.",
    ],
)

SCHOOLING_CLAIM = Written(
    "causal.schooling_claim",
    hints=[
        "Give the estimate with its interval, then ask whether 7% lies inside it.",
        "Which of the three conditions did you test? Whose schooling does a nearby college change?",
    ],
)

EXERCISES = [FIRST_STAGE_F, RURAL_STRENGTH, DIRECT_EFFECT_STEPS, SCHOOLING_CLAIM]
