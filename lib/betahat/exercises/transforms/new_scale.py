"""A fit on a new scale: checking it, choosing it and undoing it (05_transforms/1_powers)."""

import numpy as np
import pandas as pd

from betahat.checking import Curve, Function, Mistake, Number, Plot, Points
from betahat.checking.exercise import Case
from betahat.exercises.transforms._cases import EDGE_POWERS, READY_MADE, positive, power
from betahat.numerics.arrays import Array
from betahat.statistics import mlr, slr, transforms
from betahat.statistics.transforms import box_cox, inverse_box_cox


def _column(cars: pd.DataFrame, name: str) -> Array:
    return cars[name].to_numpy(float)


def _root(cars: pd.DataFrame) -> Array:
    return np.sqrt(_column(cars, "dist"))


def _fitted(cars: pd.DataFrame, z: Array) -> Array:
    return slr.fitted(_column(cars, "speed"), z)


def _about_zero(across: Array, residuals: Array) -> list[Points]:
    return [
        Points("the residuals", across, residuals),
        Curve("the line at 0", [across.min(), across.max()], 0),
    ]


def _residual_plot(cars: pd.DataFrame, z: Array, across: Array | None = None) -> list[Points]:
    fitted = _fitted(cars, z)
    return _about_zero(fitted if across is None else across, z - fitted)


def _in_feet(cars: pd.DataFrame) -> list[Points]:
    feet = _fitted(cars, _root(cars)) ** 2
    return _about_zero(feet, _column(cars, "dist") - feet)


def _tree_power(trees: pd.DataFrame, *predictors: str) -> float:
    X = trees.assign(one=1.0)[["one", *predictors]].to_numpy(float)
    return transforms.best_lambda(X, trees["volume"].to_numpy())


def _power_of_least_sse(trees: pd.DataFrame) -> float:
    X, y = mlr.design_matrix(trees[["girth", "height"]].to_numpy()), trees["volume"].to_numpy()
    return float(
        min(np.linspace(-2, 2, 41), key=lambda lam: mlr.sse(X, np.asarray(box_cox(y, lam))))
    )


def _transformed(rng: np.random.Generator, n: int) -> Case:
    lam = power(rng)
    return box_cox(positive(rng, n), lam), lam


ROOT_RESIDUALS = Plot(
    "transforms.root_residuals",
    data="cars",
    reference=lambda cars: _residual_plot(cars, _root(cars)),
    why="The band is now about as wide for the slow cars as for the fast ones.",
    mistakes=[
        Mistake(
            "response not transformed",
            lambda cars: _residual_plot(cars, _column(cars, "dist")),
            "These are the residuals of the first fit. Take the root of dist, and fit again.",
        ),
        Mistake(
            "Box-Cox form of the root",
            lambda cars: _residual_plot(cars, 2 * (_root(cars) - 1)),
            "This has the right shape, on the scale of 2(√y − 1). Use the plain square root.",
        ),
        Mistake(
            "plotted against the response",
            lambda cars: _residual_plot(cars, _root(cars), across=_root(cars)),
            "Residuals rise with the response even in a correct model. Use the fitted values.",
        ),
        Mistake(
            "plotted against speed",
            lambda cars: _residual_plot(cars, _root(cars), across=_column(cars, "speed")),
            "With one predictor this has the right shape. Put the fitted values across.",
        ),
        Mistake(
            "residuals taken in feet",
            _in_feet,
            "In feet the spread is still unequal. On which scale does the model assume it equal?",
        ),
    ],
    hints=[
        'Fit `bh.ols("np.sqrt(dist) ~ speed", cars)`. It has `.fitted` and `.residuals`.',
        "`ax.scatter(across, up)` draws the points, and `ax.axhline(0)` the line.",
    ],
)

TREE_POWER = Number(
    "transforms.tree_power",
    data="trees",
    reference=lambda trees: _tree_power(trees, "girth", "height"),
    tolerance=0.02,
    why="That is close to 1/3. The cube root of a volume is a length, like both predictors.",
    mistakes=[
        Mistake(
            "predictors ignored",
            _tree_power,
            "This power makes the volumes themselves look normal. It is the errors that should.",
            trap="trap-50",
        ),
        Mistake(
            "height left out",
            lambda trees: _tree_power(trees, "girth"),
            "This is the best power with girth alone. The best power depends on the model.",
        ),
        Mistake(
            "smallest SSE",
            _power_of_least_sse,
            "This is the end of the range, where the SSE is smallest because the response is "
            "most squashed. Look for the largest profile likelihood.",
            trap="trap-49",
        ),
        Mistake(
            "guess from the units",
            lambda trees: 1 / 3,
            "The cube root is a good guess, and easy to explain. Where exactly is the peak?",
        ),
    ],
    hints=[
        "Build `X` from a column of ones, `girth` and `height`, with `np.column_stack`.",
        "Try each power in `np.arange(-2000, 2001) / 1000`, and keep the likelihoods in a list.",
        "`np.argmax` gives the position of the largest. You want the power at that position.",
    ],
)

INVERSE_BOX_COX = Function(
    "transforms.inverse_box_cox",
    arguments="z, lam",
    reference=inverse_box_cox,
    inputs=_transformed,
    examples=[([0, 0.5, -0.5], lam) for lam in EDGE_POWERS],
    refuses=READY_MADE,
    mistakes=[
        Mistake(
            "the bare power undone",
            lambda z, lam: z ** (1 / lam) if lam else np.exp(z),
            "This undoes the power, but not the shift and the scale. z = 0 should give 1.",
            trap="trap-48",
        ),
        Mistake(
            "power applied again",
            lambda z, lam: (1 + lam * z) ** lam if lam else np.exp(z),
            "This raises to λ once more. Which power undoes a power of λ?",
        ),
        Mistake(
            "exponent without brackets",
            lambda z, lam: (1 + lam * z) / lam if lam else np.exp(z),
            "This divides by λ where a root belongs, as a ** 1 / b does without brackets.",
        ),
        Mistake(
            "1 not added back",
            lambda z, lam: (lam * z) ** (1 / lam) if lam else np.exp(z),
            "The transform has three steps, and this undoes two. z = 0 should give 1.",
        ),
        Mistake(
            "log not undone",
            lambda z, lam: inverse_box_cox(z, lam) if lam else z,
            "At λ = 0, z comes back unchanged, but it is a log.",
        ),
        Mistake(
            "base without brackets",
            lambda z, lam: 1 + lam * z ** (1 / lam) if lam else np.exp(z),
            "This raises only z to the power. Python takes powers before it multiplies or adds.",
        ),
        Mistake(
            "1 added after the root",
            lambda z, lam: 1 + (lam * z) ** (1 / lam) if lam else np.exp(z),
            "This adds the 1 after the root. Undo the steps in reverse order: the power comes "
            "last.",
        ),
        Mistake(
            "not multiplied by λ",
            lambda z, lam: (1 + z) ** (1 / lam) if lam else np.exp(z),
            "The transform divided by λ, and nothing here undoes that.",
        ),
        Mistake(
            "log taken again",
            lambda z, lam: inverse_box_cox(z, lam) if lam else np.log(z),
            "At λ = 0 this takes the log of z, which is already a log. Which function undoes one?",
        ),
        Mistake(
            "log to base 10 undone",
            lambda z, lam: inverse_box_cox(z, lam) if lam else 10**z,
            "At λ = 0 this undoes a log to base 10. The log there is the natural one.",
        ),
    ],
    hints=[
        "The transform raises to a power, subtracts 1, then divides. Undo these in reverse order.",
        r"Multiplying and adding gives $y^\lambda = 1 + \lambda z$.",
        "Raise that to `(1 / lam)`, brackets included. At `lam == 0`, use `np.exp`.",
    ],
)

EXERCISES = [ROOT_RESIDUALS, TREE_POWER, INVERSE_BOX_COX]
