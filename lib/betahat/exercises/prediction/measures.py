"""Measures of prediction error: RMSE, MAE and R² (07_prediction/1_new_rows)."""

import numpy as np

from betahat.checking import Choice, Distractor, Function, Mistake
from betahat.exercises._taught import names_of
from betahat.exercises.prediction import _cases
from betahat.statistics import prediction, slr

# Perfect predictions, and predictions that are all too high by the same amount.
_EDGES = (([1, 4, 2], [1, 4, 2]), ([1, 4, 2], [4, 7, 5]))

RMSE = Function(
    "prediction.rmse",
    arguments="y, predicted",
    reference=prediction.rmse,
    steps=lambda y, predicted: {
        "the errors": y - predicted,
        "the mean squared error": prediction.mspe(y, predicted),
    },
    inputs=_cases.forecasts,
    examples=(*_EDGES, ([5], [7])),
    mistakes=[
        Mistake("no square root", prediction.mspe, "This is the MSPE, in the units of y squared."),
        Mistake(
            "root taken before the mean",
            prediction.mae,
            "This is the mean size of the errors, the MAE. The RMSE gives large errors extra "
            "weight. In what order do its square, mean and root come?",
            trap="trap-62",
        ),
        Mistake(
            "summed, not averaged",
            lambda y, p: np.linalg.norm(y - p),
            "This grows with the number of rows, even when each is predicted equally well.",
        ),
        Mistake(
            "divided after the root",
            lambda y, p: np.linalg.norm(y - p) / len(y),
            "The number of rows has ended up outside the root. It belongs to the mean.",
        ),
        Mistake(
            "the spread of the errors",
            lambda y, p: np.std(y - p),
            "This measures the errors from their own mean, so predictions that are all too high "
            "by 3 would score 0.",
        ),
        Mistake(
            "degrees of freedom taken off",
            lambda y, p: np.sqrt(np.sum((y - p) ** 2) / np.float64(len(y) - 1)),
            "This divides by one less than the number of rows. Nothing was estimated from them.",
        ),
        Mistake(
            "averaged before squaring",
            lambda y, p: abs(np.mean(y - p)),
            "This is the size of the mean error, in which high and low ones can cancel. "
            "The RMSE squares each error before averaging.",
        ),
        Mistake(
            "summed before squaring",
            lambda y, p: abs(np.sum(y - p)) / np.sqrt(len(y)),
            "This is what squaring the total of the errors gives. "
            "High and low ones can cancel unless each is squared on its own.",
        ),
    ],
    hints=[
        "Read the name backwards: error, square, mean, root.",
        "`y - predicted` holds all the errors, and `** 2` squares each of them.",
        "Put `np.mean` of the squared errors inside `np.sqrt`.",
    ],
)

MAE = Function(
    "prediction.mae",
    arguments="y, predicted",
    reference=prediction.mae,
    steps=lambda y, predicted: {
        "the errors": y - predicted,
        "the sizes of the errors": np.abs(y - predicted),
    },
    inputs=_cases.forecasts,
    examples=_EDGES,
    allows=names_of(prediction.mspe),
    mistakes=[
        Mistake(
            "signs kept",
            lambda y, p: np.mean(y - p),
            "This lets an error of +5 cancel one of −5, and both predictions were wrong.",
        ),
        Mistake(
            "signs dropped too late",
            lambda y, p: abs(np.mean(y - p)),
            "This is the size of the mean error. "
            "High and low errors can cancel unless each loses its sign first.",
        ),
        Mistake(
            "the RMSE",
            prediction.rmse,
            "This is the RMSE, which gives large errors extra weight. Here nothing is squared.",
            trap="trap-62",
        ),
        Mistake(
            "summed, not averaged",
            lambda y, p: np.sum(np.abs(y - p)),
            "This is the total of the errors. How large is one, on average?",
        ),
        Mistake(
            "the median",
            lambda y, p: np.median(np.abs(y - p)),
            "This is the median size of an error. The M of MAE is for mean.",
        ),
        Mistake(
            "signs dropped too early",
            lambda y, p: np.mean(np.abs(y) - np.abs(p)),
            "This drops the signs of the values. It is the errors that must lose theirs.",
        ),
        Mistake(
            "not averaged",
            lambda y, p: np.abs(y - p),
            "This is the size of every error. The score is one number for them all.",
        ),
        Mistake(
            "degrees of freedom taken off",
            lambda y, p: np.sum(np.abs(y - p)) / np.float64(len(y) - 1),
            "This divides by one less than the number of rows. Nothing was estimated from them.",
        ),
    ],
    hints=[
        "Find how far off each prediction is, in whichever direction.",
        "`np.abs` drops the sign of every entry of an array.",
        "Take `np.mean` of `np.abs(...)`, with the errors inside.",
    ],
)

ERROR_SIZE = Choice(
    "prediction.error_size",
    correct="d",
    why="RMSE² is MAE² plus the variance of the errors' sizes, so the MAE is 6 at the very most.",
    mistakes=[
        Distractor(
            "a",
            "RMSE read as the average miss",
            "Try errors of 0, 0, 0 and 12 minutes. What is their RMSE, and what is their average?",
            trap="trap-62",
        ),
        Distractor(
            "b",
            "RMSE read as the median miss",
            "Errors of 0, 0, 0 and 12 minutes have an RMSE of 6. What share of them exceed 6?",
        ),
        Distractor(
            "c",
            "RMSE read as a bias",
            "Squaring loses the sign. Early and late buses add to the RMSE alike.",
        ),
    ],
    hints=[
        "Make up four errors with an RMSE of 6, and try each statement on them.",
        "Two such sets are 6, 6, −6, −6 and 0, 0, 0, 12. The right option is true of both.",
        "Look again at the identity that links the RMSE to the MAE. Can a variance be negative?",
    ],
)

HELD_OUT_R2 = Function(
    "prediction.held_out_r2",
    arguments="y, predicted",
    reference=prediction.r2,
    steps=lambda y, predicted: {
        "the sum of squared errors": np.sum((y - predicted) ** 2),
        "the total sum of squares": slr.syy(y),
    },
    inputs=_cases.forecasts,
    examples=_EDGES,
    mistakes=[
        Mistake(
            "the squared correlation",
            lambda y, p: slr.correlation(y, p) ** 2,
            "This is the squared correlation, which would not notice 100 added to every "
            "prediction. It equals R² on a least squares fit's own rows, but not in general.",
        ),
        Mistake(
            "explained over total",
            lambda y, p: np.sum((p - y.mean()) ** 2) / slr.syy(y),
            "This rewards predictions for being far from the mean, right or wrong. "
            "On new rows SSR and SSE do not add up to SST.",
        ),
        Mistake(
            "the share left over",
            lambda y, p: 1 - prediction.r2(y, p),
            "This is 0 for perfect predictions, which should score 1.",
        ),
        Mistake(
            "arguments exchanged",
            lambda y, p: prediction.r2(p, y),
            "This compares the errors with the spread of the predictions. "
            "The benchmark should not depend on the model.",
        ),
        Mistake(
            "negative values removed",
            lambda y, p: max(prediction.r2(y, p), 0),
            "This stops at 0. Predictions that do worse than the mean should score below it.",
        ),
        Mistake(
            "a mean over a sum",
            lambda y, p: 1 - prediction.mspe(y, p) / slr.syy(y),
            "The numerator has been divided by the number of rows, and the denominator has not.",
        ),
        Mistake(
            "the mean of the predictions",
            lambda y, p: 1 - prediction.mspe(y, p) / np.mean((y - p.mean()) ** 2),
            "The benchmark here says the mean of the predictions. It should not need the model.",
        ),
        Mistake(
            "benchmark not centred",
            lambda y, p: 1 - prediction.mspe(y, p) / np.mean(y**2),
            "The benchmark here says 0 every time. What is the best guess without a model?",
        ),
        Mistake(
            "a sum over a mean",
            lambda y, p: 1 - np.sum((y - p) ** 2) / y.var(),
            "The denominator has been divided by the number of rows, and the numerator has not.",
        ),
        Mistake(
            "roots compared",
            lambda y, p: 1 - prediction.rmse(y, p) / y.std(),
            "This compares the roots of the two squared errors. R² compares the squares.",
        ),
        Mistake(
            "divisors differ",
            lambda y, p: 1 - prediction.mspe(y, p) / y.var(ddof=1),
            "The numerator is divided by the number of rows, and the denominator by one less.",
        ),
    ],
    hints=[
        "Score two forecasters by their squared errors: the model, and one who says `y.mean()`.",
        "Their totals are `np.sum((y - predicted) ** 2)` and the same with `y.mean()`.",
        "Divide the first total by the second, and subtract the result from 1.",
    ],
)

EXERCISES = [RMSE, MAE, ERROR_SIZE, HELD_OUT_R2]
