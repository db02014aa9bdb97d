"""Greedy searches, and what their winners mean (06_selection/2_search)."""

from collections.abc import Callable, Sequence

import numpy as np

from betahat.checking import Choice, Distractor, Function, Mistake
from betahat.checking.exercise import Case
from betahat.exercises.selection._cases import CEMENT, CRIME, aic_from, bic_from, design, sse_of
from betahat.numerics.arrays import Array
from betahat.numerics.sweep import Sweep
from betahat.statistics import mlr
from betahat.statistics.models.selection.stepwise import stepwise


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


BEST_ADDITION = Function(
    "selection.best_addition",
    arguments="X, Z, y",
    reference=lambda X, Z, y: int(np.argmin(_sse_after(X, Z, y))),
    steps=lambda X, Z, y: {
        "the candidates' SSEs": np.array([mlr.sse(np.column_stack([X, z]), y) for z in Z.T])
    },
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
            "This is always the last column. The trials may pile up in X, the lowest SSE so far "
            "may never be updated, or the position that earned it may not be the one kept and "
            "returned.",
        ),
        Mistake(
            "always the first candidate",
            lambda X, Z, y: 0,
            "This is always 0, whatever the data. Each candidate needs its own fit with X, and the "
            "lowest SSE of them all wins.",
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
            "This is what one round gives: at most one column goes. After a removal, is another "
            "worth making?",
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
            "This never drops anything. Models may be judged by SSE or all charged for the same "
            "number of columns, the test may be reversed, or the shorter list never kept. What "
            "does a smaller model gain?",
        ),
        Mistake(
            "judged by BIC",
            lambda X, y: _eliminate(X, y, criterion=bic_from),
            "This is where the search ends with BIC. The exercise asks for AIC.",
        ),
        Mistake(
            "never stops",
            lambda X, y: [0],
            "This always ends with the intercept alone. The search should stop when the best "
            "removal is no better than staying put.",
        ),
        Mistake(
            "column 0 not listed",
            lambda X, y: _backward(X, y)[1:],
            "This list lacks column 0. The result should list the column of ones as well.",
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
            "This is what dropping the first column whose removal helps gives. Each round should "
            "make the best of all its removals.",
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

EXERCISES = [BEST_ADDITION, BACKWARD, TWO_SEARCHES, AFTER_THE_SEARCH]
