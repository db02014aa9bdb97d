"""Folds, and what their number changes (07_prediction/2_cross_validation)."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from betahat.checking import READY_MADE_FITS, Function, Mistake, Number
from betahat.exercises._samples import numbers
from betahat.exercises._taught import names_of
from betahat.exercises.prediction import _cases
from betahat.exercises.prediction._cases import LEVER, MEAN_ONLY, score
from betahat.numerics.arrays import Array
from betahat.statistics import held_out, mlr, prediction
from betahat.statistics.held_out import fold_masks

_CLINIC = 40  # patients
_HALVES = np.arange(_CLINIC) * 2 // _CLINIC


def fold_errors(X: Array, y: Array, fold: np.ndarray) -> Array:
    """Each fold's mean squared error, from a fit to the other folds."""
    return held_out.mspe(X, y, fold_masks(fold))


def _wrong_rows(rows_of: Callable[..., tuple[np.ndarray, np.ndarray]]) -> Callable[..., Array]:
    """Fold errors where `rows_of` turns a fold's mask into the rows fitted and the rows scored."""
    return lambda X, y, fold: np.array(
        [score(X, y, fit_on=fit, score_on=on) for fit, on in map(rows_of, fold_masks(fold))]
    )


def _model(patients: pd.DataFrame) -> tuple[Array, Array]:
    predictors = patients.drop(columns="progression").to_numpy(float)
    return mlr.design_matrix(predictors), patients["progression"].to_numpy(float)


def _clinic_errors(patients: pd.DataFrame, fold: np.ndarray) -> Array:
    return fold_errors(*_model(patients[:_CLINIC]), fold)


def _clinic_mse(patients: pd.DataFrame, fold: np.ndarray) -> float:
    return float(prediction.cv_mse(_clinic_errors(patients, fold)))


FOLD_ERRORS = Function(
    "prediction.fold_errors",
    arguments="X, y, fold",
    reference=fold_errors,
    steps=lambda X, y, fold: {"the number of folds": int(fold.max()) + 1},
    inputs=_cases.folded,
    examples=[(*LEVER, np.array([4, 2, 0, 1, 3])), (*MEAN_ONLY, np.array([1, 0, 0, 0]))],
    refuses=READY_MADE_FITS,
    allows=names_of(prediction.loo_residuals, prediction.press),
    mistakes=[
        Mistake(
            "one fit for every fold",
            _wrong_rows(lambda rows: (rows | ~rows, rows)),
            "This scores each fold with a fit to all the rows, its own among them.",
            trap="trap-61",
        ),
        Mistake(
            "scored on the training rows",
            _wrong_rows(lambda rows: (~rows, ~rows)),
            "This scores each fit on the rows that it has seen.",
            trap="trap-61",
        ),
        Mistake(
            "parts exchanged",
            _wrong_rows(lambda rows: (rows, ~rows)),
            "This trains on one fold and scores the rest. Which part is held out?",
        ),
        Mistake(
            "last fold missed",
            lambda X, y, fold: fold_errors(X, y, fold)[:-1],
            "The last fold is missing. The labels start at 0, so the largest is not K.",
        ),
        Mistake(
            "summed within a fold",
            lambda X, y, fold: fold_errors(X, y, fold) * np.bincount(fold),
            "These are sums of squared errors, so a larger fold looks worse.",
        ),
        Mistake(
            "already averaged",
            lambda X, y, fold: fold_errors(X, y, fold).mean(),
            "This is the mean over the folds. Keep the K values: their spread is needed too.",
        ),
        Mistake(
            "only the first fold",
            lambda X, y, fold: fold_errors(X, y, fold)[:1],
            "This is fold 0's error alone. "
            "Every fold has to take its turn, and count in the result.",
        ),
        Mistake(
            "only the last fold",
            lambda X, y, fold: fold_errors(X, y, fold)[-1:],
            "This is the last fold's error alone. The result needs one for every fold.",
        ),
        Mistake(
            "fold 0 missed",
            lambda X, y, fold: fold_errors(X, y, fold)[1:],
            "The first fold is missing. The labels start at 0.",
        ),
        Mistake(
            "the RMSEs",
            lambda X, y, fold: np.sqrt(fold_errors(X, y, fold)),
            "These are RMSEs. The folds' errors should be in squared units.",
        ),
        Mistake(
            "divided by all the rows",
            lambda X, y, fold: fold_errors(X, y, fold) * np.bincount(fold) / len(y),
            "Each fold's total is divided by n. How many rows were scored in that turn?",
        ),
        Mistake(
            "fitted to the fold itself",
            _wrong_rows(lambda rows: (rows, rows)),
            "Each turn fits to its fold and scores the same rows. Which rows should train it?",
        ),
    ],
    hints=[
        "Loop over the folds. Each turn is one validation split.",
        "There are `fold.max() + 1` folds, and `fold == j` marks the rows that turn j holds out.",
        "In turn j, fit `np.linalg.lstsq(X[fold != j], y[fold != j])[0]`, and add the mean "
        "squared error on the rows with `fold == j` to a list.",
    ],
)

CV_SUMMARY = Function(
    "prediction.cv_summary",
    arguments="errors",
    reference=lambda errors: (prediction.cv_mse(errors), prediction.cv_se(errors)),
    steps=lambda errors: {"the errors' standard deviation": errors.std(ddof=1)},
    inputs=lambda rng, n: (np.abs(numbers(rng, n)),),
    examples=[([2, 6],), ([3, 3, 3],)],
    mistakes=[
        Mistake(
            "divisor K in the deviation",
            lambda e: (e.mean(), e.std() / np.sqrt(len(e))),
            "The standard error is a little small, as when np.std is left to divide by K.",
        ),
        Mistake(
            "the spread of one fold",
            lambda e: (e.mean(), e.std(ddof=1)),
            "Your second value says how much single folds vary. Their mean varies less.",
        ),
        Mistake(
            "a standard error √K times too small",
            lambda e: (e.mean(), e.std(ddof=1) / len(e)),
            "Averaging K values divides their variance by K. What does it do to their deviation?",
        ),
        Mistake(
            "variance for deviation",
            lambda e: (e.mean(), e.var(ddof=1) / np.sqrt(len(e))),
            "Your second value is built on a variance, so its units are not those of the first.",
        ),
        Mistake(
            "squared again",
            lambda e: (prediction.cv_mse(e**2), prediction.cv_se(e**2)),
            "This squares the values, but each is already a mean of squared errors.",
        ),
        Mistake(
            "K − 1 used twice",
            lambda e: (e.mean(), e.std(ddof=1) / np.sqrt(len(e) - 1)),
            "K − 1 belongs inside the deviation only. How many values does the mean average?",
        ),
        Mistake(
            "numpy's deviation of one fold",
            lambda e: (e.mean(), e.std()),
            "Your second value is the spread of single folds, with the divisor K. "
            "Their mean varies less, and the divisor needs another look.",
        ),
        Mistake(
            "divisor K, and no root",
            lambda e: (e.mean(), e.std() / len(e)),
            "Two things: the deviation has the divisor K, and is then divided by K with no root.",
        ),
        Mistake(
            "variance of the mean",
            lambda e: (e.mean(), e.var(ddof=1) / len(e)),
            "Your second value is the square of the standard error.",
        ),
    ],
    hints=[
        "Treat the K values as a small sample. You want its mean, and that mean's standard error.",
        "`np.std(errors, ddof=1)` uses the divisor K − 1.",
        "Divide that by `np.sqrt(len(errors))`, and return it after the mean.",
    ],
)

CLINIC_MSE = Number(
    "prediction.clinic_mse",
    data="diabetes",
    reference=lambda patients: _clinic_mse(patients, _HALVES),
    why="The patients and the model are the same as for leave-one-out. But each fit had only "
    "20 rows for its 11 coefficients.",
    mistakes=[
        Mistake(
            "K taken not to matter",
            lambda patients: _clinic_mse(patients, np.arange(_CLINIC)),
            "This is the leave-one-out figure, from fits to 39 patients. "
            "Two folds do not estimate the same thing.",
            trap="trap-64",
        ),
        Mistake(
            "alternate patients",
            lambda patients: _clinic_mse(patients, np.arange(_CLINIC) % 2),
            "These folds take the patients in turn. Keep the first 20 together.",
        ),
        Mistake(
            "all the patients",
            lambda patients: fold_errors(
                *_model(patients), np.arange(len(patients)) * 2 // len(patients)
            ).mean(),
            "This uses every patient. The small clinic has only the first 40.",
        ),
        Mistake(
            "the RMSE",
            lambda patients: _clinic_mse(patients, _HALVES) ** 0.5,
            "The folds are right, but this is the root of what was asked for.",
        ),
        Mistake(
            "only the first fold",
            lambda patients: _clinic_errors(patients, _HALVES)[0],
            "This is the error on the first 20 patients alone. Each half takes a turn.",
        ),
        Mistake(
            "only the second fold",
            lambda patients: _clinic_errors(patients, _HALVES)[1],
            "This is the error on the second 20 patients alone. Each half takes a turn.",
        ),
        Mistake(
            "shuffled folds",
            lambda patients: _clinic_mse(patients, prediction.k_folds(_CLINIC, 2)),
            "These two folds were dealt at random, as folds=2 does. Give a label for each row.",
        ),
    ],
    hints=[
        "Cut both `design` and `progression` down to 40 rows, then make the labels.",
        "`np.arange(40) // 20` is twenty 0s and then twenty 1s.",
        "Pass those three to your `fold_errors`, and average its two values.",
    ],
)

EXERCISES = [FOLD_ERRORS, CV_SUMMARY, CLINIC_MSE]
