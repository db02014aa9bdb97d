"""The exercises of 06_selection/2_search: greedy searches, and what their winners mean."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from betahat.checking import Choice, Distractor, Function, Mistake, Number, Written
from betahat.checking.exercise import Case
from betahat.exercises.selection._cases import CEMENT, CRIME, aic_from, bic_from, design, sse_of
from betahat.numerics.arrays import Array
from betahat.numerics.sweep import Sweep
from betahat.statistics import mlr, prediction
from betahat.statistics.models.ols import ols
from betahat.statistics.models.selection.stepwise import stepwise

_SIX = "young_men + education + police60 + jobless_older + inequality + prison_chance"
_PRODUCT = "police60:inequality"


def _split(X: Array, y: Array, k: int) -> Case:
    return X[:, :k], X[:, k:], y


def _model_and_candidates(rng: np.random.Generator, n: int) -> Case:
    X, y = design(rng, n)
    return _split(X, y, int(rng.integers(1, X.shape[1] - 1)))


def _sse_after(X: Array, Z: Array, y: Array) -> Array:
    """The SSE with each column of Z added to X."""
    inside = X.shape[1] - 1
    fit = Sweep.start(np.hstack([X[:, 1:], Z]), y, intercept=True).add(list(range(inside)))
    return fit.sse_with([[inside + j] for j in range(Z.shape[1])])


def _backward(X: Array, y: Array) -> list[int]:
    kept = stepwise(X[:, 1:], y, direction="backward").terms
    return [0, *(int(name.removeprefix("x")) for name in kept)]


def _aic_of(X: Array, y: Array, columns: Sequence[int]) -> float:
    return aic_from(sse_of(X, y, columns), len(y), len(columns))


def _eliminate(
    X: Array,
    y: Array,
    *,
    criterion: Callable[[float, int, int], float] = aic_from,
    rounds: int | None = None,
    protected: int = 1,
    bar: float | None = None,
) -> list[int]:
    """Backward elimination, with the parts that beginners get wrong left open."""

    def score(columns: list[int]) -> float:
        sse = sse_of(X, y, columns) if columns else float(y @ y)
        return criterion(sse, len(y), len(columns))

    kept = list(range(X.shape[1]))
    for _ in range(rounds or len(kept) - protected):
        best = min(([i for i in kept if i != j] for j in kept[protected:]), key=score)
        if score(best) >= (score(kept) if bar is None else bar):
            break
        kept = best
    return kept


def _sparable(X: Array, y: Array, kept: Sequence[int]) -> list[int]:
    """The columns whose removal alone would lower the AIC."""
    present = _aic_of(X, y, kept)
    return [j for j in kept[1:] if _aic_of(X, y, [i for i in kept if i != j]) < present]


def _all_at_once(X: Array, y: Array) -> list[int]:
    columns = range(X.shape[1])
    return sorted(set(columns) - set(_sparable(X, y, columns)))


def _first_that_helps(X: Array, y: Array) -> list[int]:
    kept = list(range(X.shape[1]))
    while spare := _sparable(X, y, kept):
        kept.remove(spare[0])
    return kept


def _refitted_sse(X: Array, y: Array, j: int, order: np.ndarray) -> float:
    return float(mlr.sse(np.column_stack([np.delete(X, j, axis=1), X[order, j]]), y))


def _shuffle_case(rng: np.random.Generator, n: int) -> Case:
    X, y = design(rng, n)
    b = rng.choice([-2.0, -1, 0.5, 1, 3], X.shape[1])
    return X, y, b, int(rng.integers(1, X.shape[1])), rng.permutation(len(y))


def _error_with(X: Array, y: Array, b: Array, j: int, column: Array | float) -> float:
    """The mean squared error when column j is replaced."""
    return prediction.mspe(y, X @ b + b[j] * (column - X[:, j]))


def _rise(X: Array, y: Array, b: Array, j: int, order: np.ndarray) -> float:
    return _error_with(X, y, b, j, X[order, j]) - prediction.mspe(y, X @ b)


def _police_slope(states: pd.DataFrame, inequality: float, main: int = 1) -> float:
    coef = ols(f"crime ~ {_SIX} + {_PRODUCT}", states).coef
    return float(main * coef["police60"] + inequality * coef[_PRODUCT])


BEST_ADDITION = Function(
    "selection.best_addition",
    arguments="X, Z, y",
    reference=lambda X, Z, y: int(np.argmin(_sse_after(X, Z, y))),
    inputs=_model_and_candidates,
    examples=[_split(*CEMENT, 4), *(_split(*CRIME, k) for k in (1, 2, 5, 6, 7))],
    mistakes=[
        Mistake(
            "the model so far ignored",
            lambda X, Z, y: np.argmin(_sse_after(X[:, :1], Z, y)),
            "This column does best on its own, but it may only repeat what X already says.",
        ),
        Mistake(
            "only the residuals refitted",
            lambda X, Z, y: np.argmin(_sse_after(X[:, :1], Z, mlr.residuals(X, y))),
            "This column best matches the present residuals, with the old coefficients frozen. "
            "They should be free to change when it enters.",
        ),
        Mistake(
            "the largest SSE",
            lambda X, Z, y: np.argmax(_sse_after(X, Z, y)),
            "This is the column that helps least. Is a large SSE good or bad?",
        ),
        Mistake(
            "the SSE returned",
            lambda X, Z, y: _sse_after(X, Z, y).min(),
            "This is the winner's SSE. Return its position in Z.",
        ),
        Mistake(
            "counted from 1",
            lambda X, Z, y: np.argmin(_sse_after(X, Z, y)) + 1,
            "This is one past the winner. The first column of Z is number 0.",
        ),
        Mistake(
            "fitted without X",
            lambda X, Z, y: np.argmin([sse_of(Z, y, [j]) for j in range(Z.shape[1])]),
            "This column wins when fitted alone, without even an intercept. X is in every fit.",
        ),
        Mistake(
            "the last candidate tried",
            lambda X, Z, y: Z.shape[1] - 1,
            "This is always the last column. Does each trial start from the original X? Do you "
            "update the lowest SSE so far, and return the position that earned it?",
        ),
        Mistake(
            "always the first candidate",
            lambda X, Z, y: 0,
            "This is always 0, as when return is inside the loop or every trial fits one design.",
        ),
        Mistake(
            "counted from the start of X",
            lambda X, Z, y: np.argmin(_sse_after(X, Z, y)) + X.shape[1],
            "This counts the columns of X as well. Give the position within Z.",
        ),
    ],
    hints=[
        "Try each column of `Z` in turn, together with all of `X`.",
        "`np.column_stack([X, Z[:, j]])` is the design with candidate `j` added.",
        "Collect `sse_of(...)` for each `j` in a list. `np.argmin` finds the lowest's place.",
    ],
)

BACKWARD = Function(
    "selection.backward",
    arguments="X, y",
    reference=_backward,
    inputs=design,
    examples=[CEMENT, CRIME, (CRIME[0][:, [0, 2, 6]], CRIME[1]), (CEMENT[0][:, :3], CEMENT[1])],
    canonical=np.sort,
    mistakes=[
        Mistake(
            "stopped after one round",
            lambda X, y: _eliminate(X, y, rounds=1),
            "This drops at most one column. After a removal, is another worth making?",
        ),
        Mistake(
            "several dropped at once",
            _all_at_once,
            "This drops all that the full model could spare. Either of two twins can be spared, "
            "but not both: refit after each removal.",
        ),
        Mistake(
            "intercept allowed to leave",
            lambda X, y: _eliminate(X, y, protected=0),
            "This lets column 0 be dropped like any other. It has to stay.",
        ),
        Mistake(
            "judged by SSE",
            lambda X, y: list(range(X.shape[1])),
            "This never drops anything, as when models are judged by SSE or all charged for the "
            "same number of columns. What does a smaller model gain?",
        ),
        Mistake(
            "judged by BIC",
            lambda X, y: _eliminate(X, y, criterion=bic_from),
            "This is where the search ends with BIC's price. The exercise asks for AIC.",
        ),
        Mistake(
            "never stops",
            lambda X, y: [0],
            "This always ends with the intercept alone. Compare the best removal with staying put.",
        ),
        Mistake(
            "column 0 not listed",
            lambda X, y: _backward(X, y)[1:],
            "These are the right predictors. The result lists the column of ones as well.",
        ),
        Mistake(
            "compared with the full model throughout",
            lambda X, y: _eliminate(X, y, bar=_aic_of(X, y, range(X.shape[1]))),
            "This goes on while the AIC beats the full model's. After a removal, which score is "
            "the one to beat?",
        ),
        Mistake(
            "the first helpful removal taken",
            _first_that_helps,
            "This drops the first column whose removal helps. Score them all before choosing.",
        ),
        Mistake(
            "the dropped columns returned",
            lambda X, y: np.setdiff1d(range(X.shape[1]), _backward(X, y)),
            "These are the columns that left. Return those that remain.",
        ),
    ],
    hints=[
        "Keep a list `kept` of column numbers, at first all of them, and loop over rounds.",
        "In a round, for each `j` in `kept[1:]`, score `[i for i in kept if i != j]` by "
        "`aic_of(X[:, columns], y)`.",
        "If the best of those beats `kept`, it becomes `kept`. If not, or if only 0 is left, "
        "return `kept`.",
    ],
)

TWO_SEARCHES = Choice(
    "selection.two_searches",
    correct="d",
    why="A search stops where no single move helps. A better model may be two moves away.",
    mistakes=[
        Distractor(
            "a",
            "searches expected to agree",
            "They started in different places. Did they agree in the explorer?",
            trap="trap-58",
        ),
        Distractor(
            "b",
            "the better search taken for the best subset",
            "It is the better of these two. How many of the subsets did either search try?",
            trap="trap-58",
        ),
        Distractor(
            "c",
            "agreement taken for proof",
            "Both searches used the same rows, so a chance pattern can attract both.",
        ),
    ],
    hints=[
        "What exactly has a search checked at the moment when it stops?",
        "It has looked only at models that differ from its own by one term.",
        "Think of `sex_ratio` and `jobless_young`, which forward selection never added.",
    ],
)

AFTER_THE_SEARCH = Choice(
    "selection.after_the_search",
    correct="a",
    why="Rows that had no say in the choice give a test its promised error rate.",
    mistakes=[
        Distractor(
            "b",
            "refitting taken for a fresh test",
            "The same columns and rows give the same p-values. What has changed?",
            trap="trap-59",
        ),
        Distractor(
            "c",
            "BIC taken for a cure",
            "Choose BIC in the explorer. Fewer terms survive, but how do the survivors look?",
            trap="trap-59",
        ),
        Distractor(
            "d",
            "split after the search",
            "That half helped to choose the terms, so it shares their luck.",
            trap="trap-59",
        ),
    ],
    hints=[
        "A p-value assumes that the hypothesis was fixed before its rows were seen.",
        "For each plan, ask whether the rows of the test had a say in choosing the terms.",
        "The order of splitting and searching matters.",
    ],
)

SHUFFLE_IMPORTANCE = Function(
    "selection.shuffle_importance",
    arguments="X, y, b, j, order",
    reference=_rise,
    inputs=_shuffle_case,
    examples=[(*CEMENT, [50, 1.5, 0.7, 0, 0], 3, np.arange(13)[::-1].copy())],
    mistakes=[
        Mistake(
            "baseline not subtracted",
            lambda X, y, b, j, order: _error_with(X, y, b, j, X[order, j]),
            "This is the error after the shuffle. Some of it was there before.",
        ),
        Mistake(
            "every column shuffled",
            lambda X, y, b, j, order: prediction.mspe(y, X[order] @ b) - prediction.mspe(y, X @ b),
            "This moves whole rows of X, so it is the same for every j. Move one column only.",
        ),
        Mistake(
            "summed, not averaged",
            lambda X, y, b, j, order: len(y) * _rise(X, y, b, j, order),
            "This is the rise in the total squared error, which grows with the number of rows.",
        ),
        Mistake(
            "column set to zero",
            lambda X, y, b, j, order: _error_with(X, y, b, j, 0) - prediction.mspe(y, X @ b),
            "This zeroes the column, which shifts the predictions. A shuffle keeps its values.",
        ),
        Mistake(
            "nothing changes",
            lambda X, y, b, j, order: 0.0,
            "This is always 0, as when both errors come from one array. Writing new = X gives X a "
            "second name; X.copy() makes a second array.",
        ),
        Mistake(
            "b refitted",
            lambda X, y, b, j, order: (_refitted_sse(X, y, j, order) - mlr.sse(X, y)) / len(y),
            "This fits new coefficients. The question is what the given b relies on.",
        ),
        Mistake(
            "errors not squared",
            lambda X, y, b, j, order: np.mean(
                abs(y - X @ b - b[j] * (X[order, j] - X[:, j])) - abs(y - X @ b)
            ),
            "This compares absolute errors. The importance is a rise in squared error.",
        ),
        Mistake(
            "predictions compared with each other",
            lambda X, y, b, j, order: _error_with(X, X @ b, b, j, X[order, j]),
            "This measures how far the predictions move, and ignores y. Compare each with y.",
        ),
    ],
    hints=[
        "Compute the mean squared error twice, with the same `b`: before and after the shuffle.",
        "Make `shuffled = X.copy()`, then set `shuffled[:, j] = X[order, j]`.",
        "From `np.mean((y - shuffled @ b) ** 2)`, subtract the same quantity for `X`.",
    ],
)

READING_IMPORTANCE = Choice(
    "selection.reading_importance",
    correct="c",
    why="Many distinct values give many chances to fit noise, and held-out rows expose that.",
    mistakes=[
        Distractor(
            "a",
            "split share read as an effect",
            "What share went to the ticket number, whose effect we had set to 0?",
            trap="trap-60",
        ),
        Distractor(
            "b",
            "split share read as predictive value",
            "Those splits were scored on the rows that chose them. Which figure uses new rows?",
            trap="trap-60",
        ),
        Distractor(
            "d",
            "importance read as cause",
            "Shuffling shows what the predictions rely on. Did anyone assign the garages?",
        ),
    ],
    hints=[
        "One of the two measures is computed on the training rows, and one on held-out rows.",
        "How many places can a tree cut a 0/1 column, and how many a reference number?",
        "Compare with the simulated ticket numbers above.",
    ],
)

POLICE_SLOPE = Number(
    "selection.police_slope",
    data="uscrime",
    reference=lambda states: _police_slope(states, 230),
    why="That is well above the single slope of 11.5. The police60 row alone is the slope at an "
    "inequality of 0, far outside the data.",
    mistakes=[
        Mistake(
            "the main effect alone",
            lambda states: _police_slope(states, 0),
            "This is the slope where inequality is 0. The product also changes with police60.",
        ),
        Mistake(
            "the interaction alone",
            lambda states: _police_slope(states, 230, main=0),
            "This is the product's part. police60 appears in one more term.",
        ),
        Mistake(
            "coefficients simply added",
            lambda states: _police_slope(states, 1),
            "This is the slope where inequality is 1. Where does 230 come in?",
        ),
        Mistake(
            "no interaction",
            lambda states: ols(f"crime ~ {_SIX}", states).coef["police60"],
            "This is the one slope for all states, from the model without the product.",
        ),
    ],
    hints=[
        "Write out the fitted equation, and collect the terms that contain `police60`.",
        'Fit `bh.ols(six + " + police60:inequality", states)` and look at its `.coef`.',
        "Add the coefficient of `police60` to 230 times that of `police60:inequality`.",
    ],
)

BRIEFING = Written(
    "selection.briefing",
    hints=[
        "Sort the predictors into those that keep being chosen and those that come and go.",
        "What did the search do to the p-values of columns that were pure noise?",
        "Think of a reason why a state with much crime would have a large police budget.",
    ],
)

EXERCISES = [
    BEST_ADDITION,
    BACKWARD,
    TWO_SEARCHES,
    AFTER_THE_SEARCH,
    SHUFFLE_IMPORTANCE,
    READING_IMPORTANCE,
    POLICE_SLOPE,
    BRIEFING,
]
