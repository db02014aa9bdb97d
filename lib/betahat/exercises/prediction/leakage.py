"""Steps that must be redone inside each fold (07_prediction/2_cross_validation)."""

from collections.abc import Callable

import numpy as np

from betahat.checking import READY_MADE_FITS, Choice, Distractor, Function, Mistake, Written
from betahat.exercises._taught import names_of
from betahat.exercises.prediction import _cases
from betahat.exercises.prediction._cases import LEVER, score
from betahat.exercises.prediction.cross_validation import fold_errors
from betahat.numerics.arrays import Array
from betahat.statistics import held_out, mlr, prediction
from betahat.statistics.held_out import fold_masks, strongest


def _screened(Z: Array, y: Array, fold: np.ndarray, m: int) -> Array:
    squares = held_out.screened_errors(Z, y, fold, m) ** 2
    return np.bincount(fold, squares) / np.bincount(fold)


def _screened_cv(Z: Array, y: Array, fold: np.ndarray, m: int) -> float:
    return float(prediction.cv_mse(_screened(Z, y, fold, m)))


def _wrong_turns(rows_of: Callable[..., tuple[np.ndarray, ...]]) -> Callable[..., float]:
    """A CV where `rows_of` turns a fold's mask into the rows that choose, fit and score."""

    def cv(Z: Array, y: Array, fold: np.ndarray, m: int) -> float:
        scores = []
        for choose, fit, on in map(rows_of, fold_masks(fold)):
            X = mlr.design_matrix(Z[:, strongest(Z[choose], y[choose], m)])
            scores.append(score(X, y, fit_on=fit, score_on=on))
        return float(np.mean(scores))

    return cv


def _first_fold_chooses(Z: Array, y: Array, fold: np.ndarray, m: int) -> float:
    chosen = strongest(Z[fold != 0], y[fold != 0], m)
    return float(fold_errors(mlr.design_matrix(Z[:, chosen]), y, fold).mean())


def _no_ones(Z: Array, y: Array, fold: np.ndarray, m: int) -> float:
    scores = [
        score(Z[:, strongest(Z[~rows], y[~rows], m)], y, fit_on=~rows, score_on=rows)
        for rows in fold_masks(fold)
    ]
    return float(np.mean(scores))


SCREENED_CV = Function(
    "prediction.screened_cv",
    arguments="Z, y, fold, m",
    reference=_screened_cv,
    steps=lambda Z, y, fold, m: {
        "the number of folds": int(fold.max()) + 1,
        "the folds' errors": np.array(_screened(Z, y, fold, m)),
    },
    inputs=_cases.screening,
    examples=[(LEVER[0][:, 1:], LEVER[1], np.arange(5), 1)],
    refuses=READY_MADE_FITS,
    allows=names_of(prediction.cv_mse, prediction.cv_se),
    mistakes=[
        Mistake(
            "chosen on all the rows",
            lambda Z, y, fold, m: fold_errors(
                mlr.design_matrix(Z[:, strongest(Z, y, m)]), y, fold
            ).mean(),
            "The held-out rows had a say in which columns were kept. What may the choice see?",
            trap="trap-65",
        ),
        Mistake(
            "chosen only once",
            _first_fold_chooses,
            "This keeps the columns chosen without fold 0 for every fold. "
            "The other folds took part in that choice.",
        ),
        Mistake(
            "no intercept",
            _no_ones,
            "Each fit here is forced through the origin.",
        ),
        Mistake(
            "rows pooled",
            lambda Z, y, fold, m: np.mean(held_out.screened_errors(Z, y, fold, m) ** 2),
            "This averages over rows. Each fold should count equally, whatever its size.",
        ),
        Mistake(
            "folds summed",
            lambda Z, y, fold, m: _screened_cv(Z, y, fold, m) * (fold.max() + 1),
            "This is the total of the folds' errors, which grows with K.",
        ),
        Mistake(
            "last fold missed",
            lambda Z, y, fold, m: _screened(Z, y, fold, m)[:-1].mean(),
            "The last fold never takes its turn. The labels start at 0, so the largest is not K.",
        ),
        Mistake(
            "only the first fold",
            lambda Z, y, fold, m: _screened(Z, y, fold, m)[0],
            "This is fold 0's error alone. "
            "Every fold has to take its turn, and count in the result.",
        ),
        Mistake(
            "folds not averaged",
            _screened,
            "These are the K folds' errors. CV is one number.",
        ),
        Mistake(
            "chosen on the held-out rows",
            _wrong_turns(lambda rows: (rows, ~rows, rows)),
            "This chooses the columns on the very rows that score them. Which rows may choose?",
        ),
        Mistake(
            "fitted to all the rows",
            _wrong_turns(lambda rows: (~rows, rows | ~rows, rows)),
            "The held-out rows helped to set the coefficients.",
        ),
        Mistake(
            "scored on the training rows",
            _wrong_turns(lambda rows: (~rows, ~rows, ~rows)),
            "This scores each fit on the rows that it has seen.",
        ),
    ],
    hints=[
        "The call to `strongest` belongs inside the loop over the folds.",
        "With `train = fold != j`, the columns are `strongest(Z[train], y[train], m)`.",
        "Build `np.column_stack([np.ones(len(y)), Z[:, columns]])` in each turn. Entry j "
        "of your `fold_errors` for it is that turn's error. Average the K of them.",
    ],
)

SAFE_STEP = Choice(
    "prediction.safe_step",
    correct="b",
    why="A row's logarithm depends on that row alone. The other steps all learn from many rows.",
    mistakes=[
        Distractor(
            "a",
            "filling in taken to be harmless",
            "That mean is an estimate. Which patients went into it?",
        ),
        Distractor(
            "c",
            "selection taken to come before the fit",
            "Those p-values were computed from every response, held out or not.",
            trap="trap-65",
        ),
        Distractor(
            "d",
            "outliers removed before scoring",
            "This uses the responses to remove the hardest cases. Will new patients be so kind?",
        ),
    ],
    hints=[
        "Could you carry out the step for one patient without seeing any of the others?",
        "Imagine changing the held-out rows. Would the training data change as a result?",
        "Three of the steps need a mean or a fit. One needs only a calculator.",
    ],
)

ADVICE = Written(
    "prediction.advice",
    hints=[
        "Name the model first, then give its error in points of progression, beside a benchmark.",
        "R² and predictive R² disagree. Which of them is about patients who were not in the fit?",
        "Every held-out patient came from the same study. Will the clinic's?",
    ],
)

EXERCISES = [SCREENED_CV, SAFE_STEP, ADVICE]
