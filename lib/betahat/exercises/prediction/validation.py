"""A validation split, and leave-one-out (07_prediction/1_new_rows)."""

from collections.abc import Callable

import numpy as np

from betahat.checking import READY_MADE_FITS, Function, Mistake
from betahat.exercises import _steps
from betahat.exercises.prediction import _cases
from betahat.exercises.prediction._cases import LEVER, MEAN_ONLY, score
from betahat.numerics.arrays import Array
from betahat.statistics import diagnostics, held_out, mlr, prediction


def validation_mspe(X: Array, y: Array, rows: np.ndarray) -> float:
    """The mean squared error on these rows of a fit to the others."""
    return float(held_out.mspe(X, y, rows[None])[0])


def _press(X: Array, y: Array) -> float:
    return prediction.press(mlr.residuals(X, y), diagnostics.leverage(X))


def _with_r_and_h(
    name: str, formula: Callable[..., float], nudge: str, trap: str | None = None
) -> Mistake:
    """A wrong PRESS, written in terms of the residuals and the leverages."""
    return Mistake(
        name, lambda X, y: formula(mlr.residuals(X, y), diagnostics.leverage(X)), nudge, trap=trap
    )


VALIDATION_MSPE = Function(
    "prediction.validation_mspe",
    arguments="X, y, held_out",
    reference=validation_mspe,
    steps=lambda X, y, out: {
        "the training rows' coefficients": (b := mlr.coefficients(X[~out], y[~out])),
        "the held-out predictions": X[out] @ b,
        "the held-out errors": y[out] - X[out] @ b,
    },
    inputs=_cases.split,
    examples=[(*LEVER, np.arange(5) == 4), (*MEAN_ONLY, np.arange(4) > 0)],
    refuses=READY_MADE_FITS,
    mistakes=[
        Mistake(
            "scored on the training rows",
            lambda X, y, rows: score(X, y, fit_on=~rows, score_on=~rows),
            "This is the error on the rows that the fit has seen. Which rows are new to it?",
            trap="trap-61",
        ),
        Mistake(
            "fitted to all the rows",
            lambda X, y, rows: score(X, y, fit_on=rows | ~rows, score_on=rows),
            "The rows that are scored also helped to choose the coefficients.",
            trap="trap-61",
        ),
        Mistake(
            "refitted to the held-out rows",
            lambda X, y, rows: score(X, y, fit_on=rows, score_on=rows),
            "This fits to the held-out rows and scores the same ones. True means set aside.",
        ),
        Mistake(
            "parts exchanged",
            lambda X, y, rows: score(X, y, fit_on=rows, score_on=~rows),
            "This fits to the rows marked True and scores the others. True means set aside.",
        ),
        Mistake(
            "scored on all the rows",
            lambda X, y, rows: score(X, y, fit_on=~rows, score_on=rows | ~rows),
            "The training rows have been mixed into this score.",
        ),
        Mistake(
            "the RMSE",
            lambda X, y, rows: validation_mspe(X, y, rows) ** 0.5,
            "This is the RMSE. The MSPE is in squared units.",
        ),
        Mistake(
            "divided by all the rows",
            lambda X, y, rows: validation_mspe(X, y, rows) * rows.mean(),
            "This divides the total by n, the full length of held_out. How many rows were scored?",
        ),
        Mistake(
            "summed, not averaged",
            lambda X, y, rows: validation_mspe(X, y, rows) * rows.sum(),
            "This is a total, which grows with the number of rows held out.",
        ),
        Mistake(
            "nothing held out",
            lambda X, y, rows: np.mean(mlr.residuals(X, y) ** 2),
            "This fits to every row and scores every row. Where does held_out come in?",
        ),
    ],
    hints=[
        "Fit to one set of rows, then predict the other. `~held_out` swaps True and False.",
        "`b = np.linalg.lstsq(X[~held_out], y[~held_out])[0]` is the fit.",
        "The predictions are `X[held_out] @ b`. Compare them with `y[held_out]`.",
    ],
)

PRESS = Function(
    "prediction.press",
    arguments="X, y",
    reference=_press,
    steps=lambda X, y: {
        **_steps.fit(X, y),
        **_steps.leverages(X),
        "the leave-one-out residuals": mlr.residuals(X, y) / (1 - diagnostics.leverage(X)),
    },
    inputs=_cases.regression,
    examples=[LEVER, MEAN_ONLY],
    refuses=READY_MADE_FITS,
    mistakes=[
        _with_r_and_h(
            "ordinary residuals",
            lambda r, h: r @ r,
            "This is the SSE, in which each row has pulled the fit towards itself.",
            "trap-63",
        ),
        _with_r_and_h(
            "correction not squared",
            lambda r, h: np.sum(r**2 / (1 - h)),
            "This squares the residual but not its correction. Correct first, then square.",
        ),
        _with_r_and_h(
            "multiplied by the correction",
            lambda r, h: np.sum((r * (1 - h)) ** 2),
            "This is below the SSE. Should a row be easier to predict once it is left out?",
        ),
        _with_r_and_h(
            "divided by the leverage",
            lambda r, h: np.sum((r / h) ** 2),
            "This inflates most the rows of least leverage, which need the least correction.",
        ),
        _with_r_and_h(
            "averaged",
            lambda r, h: prediction.press(r, h) / len(r),
            "This is the leave-one-out mean squared error. PRESS is a sum.",
        ),
        _with_r_and_h(
            "one leverage for all",
            lambda r, h: r @ r / (1 - h.mean()) ** 2,
            "This gives every row the average leverage, k/n. Each has its own.",
        ),
        Mistake(
            "the whole hat matrix",
            lambda X, y: np.sum((mlr.residuals(X, y) / (1 - X @ np.linalg.pinv(X))) ** 2),
            "This uses all n × n entries of H. A row has one leverage: where in H is it?",
        ),
        _with_r_and_h(
            "leverage squared",
            lambda r, h: np.sum(r**2 / (1 - h**2)),
            "This squares the leverage, where the whole correction should be squared.",
        ),
        _with_r_and_h(
            "leverage added",
            lambda r, h: np.sum((r / (1 + h)) ** 2),
            "This shrinks each residual. Check the sign in the correction.",
        ),
        _with_r_and_h(
            "errors not squared",
            lambda r, h: np.sum(r / (1 - h)),
            "This adds the leave-one-out errors with their signs, so they can cancel.",
        ),
        _with_r_and_h(
            "summed before squaring",
            lambda r, h: np.sum(r / (1 - h)) ** 2,
            "This is the square of the total, in which errors can cancel. PRESS squares each one.",
        ),
    ],
    hints=[
        "One fit gives all that you need: a residual and a leverage for each row.",
        "Make the hat matrix `H` from its formula. The fitted values are `H @ y`.",
        "The leverages are `np.diag(H)`. Divide each residual by `1 - h`, square, and add.",
    ],
)

EXERCISES = [VALIDATION_MSPE, PRESS]
