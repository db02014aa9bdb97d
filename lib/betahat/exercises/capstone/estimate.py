"""From raw records to an adjusted comparison (15_capstone/1_estimate)."""

import numpy as np
import pandas as pd

from betahat.checking import Choice, Distractor, Mistake, Number
from betahat.data.kinds import Values
from betahat.exercises.capstone._percentages import percentage_mistakes
from betahat.exercises.capstone._plan import (
    AIR,
    EVERY_SALE,
    NO_CONTROLS,
    PLANNED,
    UNADJUSTED,
    normal,
    planned_fit,
)
from betahat.numerics.arrays import Array
from betahat.statistics.models.ols import OLSFit, ols
from betahat.statistics.transforms import percentage_effect


def _without_air(sales: pd.DataFrame) -> int:
    return int((sales["central_air"] == "N").sum())


def _log_gap(sales: pd.DataFrame) -> float:
    return float(ols(UNADJUSTED, sales).coef[AIR])


def _gap_in_means(sales: pd.DataFrame) -> float:
    means = normal(sales).groupby("central_air")["price"].mean()
    return float(100 * (means["Y"] / means["N"] - 1))


def _in_logs(fit: OLSFit) -> Array:
    return np.array([fit.coef[AIR], *fit.conf_int().loc[AIR]])


def _in_percent(fit: OLSFit) -> tuple[float, ...]:
    return tuple(float(percentage_effect(each)) for each in _in_logs(fit))


def _ends_in_logs(fit: OLSFit) -> tuple[float, ...]:
    estimate, lower, upper = _in_logs(fit)
    return float(percentage_effect(estimate)), lower, upper


def _errors_each_way(fit: OLSFit, multiplier: float) -> Values:
    return percentage_effect(fit.coef[AIR] + np.array([0, -multiplier, multiplier]) * fit.se[AIR])


APPROACH = Choice(
    "capstone.approach",
    correct="b",
    why="The question is about one coefficient, so its companions are chosen as confounders.",
    mistakes=[
        Distractor(
            "a",
            "tuned for prediction",
            "The lasso shrinks the very coefficient you want, and may drop a confounder that adds "
            "little to a forecast.",
        ),
        Distractor(
            "c",
            "chosen by a search",
            "A search rewards fit, whatever a column's part in the story, and the interval "
            "afterwards takes no account of the search.",
        ),
        Distractor(
            "d",
            "importance read as an effect",
            "An importance has no sign and is not a price. A rare feature can rank low and still "
            "matter to the homes that have it.",
        ),
    ],
    hints=["Does the owner need a good guess at a price, or the difference that one change makes?"],
)

SURVIVORS = Number(
    "capstone.survivors",
    data="ames",
    shared=True,  # A count of blanks, which no sample moves.
    reference=lambda sales: _without_air(sales.dropna()),
    tolerance=0,
    why="Most of the homes that we need are gone, over blanks in columns that we will never use.",
    mistakes=[
        Mistake(
            "all the complete rows",
            lambda sales: len(sales.dropna()),
            "This counts every complete row. How many of them have no central air?",
        ),
        Mistake(
            "nothing dropped",
            _without_air,
            "This is the count before dropping. dropna returns a new frame: count in that one.",
        ),
        Mistake(
            "the homes lost",
            lambda sales: _without_air(sales) - _without_air(sales.dropna()),
            "These are the homes that were lost. How many are left?",
        ),
        Mistake(
            "the homes with air",
            lambda sales: len(sales.dropna()) - _without_air(sales.dropna()),
            "These are the complete rows that do have central air.",
        ),
        Mistake(
            "frontage only",
            lambda sales: _without_air(sales.dropna(subset="frontage")),
            "This drops only the rows with no frontage. A blank in any column counts.",
        ),
        Mistake(
            "fireplaces only",
            lambda sales: _without_air(sales.dropna(subset="fireplace_quality")),
            "This drops only the homes with no fireplace. A blank in any column counts.",
        ),
        Mistake(
            "cells counted",
            lambda sales: _without_air(sales.dropna()) * sales.shape[1],
            "This counts the cells of the right rows, as .size does. len counts rows.",
        ),
        Mistake(
            "normal sales only",
            lambda sales: _without_air(normal(sales).dropna()),
            "This keeps only the Normal sales. This milestone starts from every row.",
        ),
    ],
    hints=[
        "`sales.dropna()` keeps the rows that have no blank in any column.",
        'In that frame, count the rows where `central_air` is `"N"`.',
    ],
)

ODD_RECORDS = Choice(
    "capstone.odd_records",
    correct="d",
    why="The rule follows from the question, ignores the price, and can be stated and varied.",
    mistakes=[
        Distractor(
            "a",
            "trimmed by residual",
            "Deleting whatever the model fits badly makes any model look good, and its "
            "intervals too narrow.",
        ),
        Distractor(
            "b",
            "trimmed by response",
            "Choosing rows by their price biases a model of price. And are the three huge "
            "homes extreme in price?",
        ),
        Distractor(
            "c",
            "data overwritten",
            "Nothing says that these prices were mistyped. Replacing them invents evidence.",
        ),
    ],
    hints=["What do the three cheap giants share, and will the owner's sale share it?"],
)

RAW_GAP = Number(
    "capstone.raw_gap",
    data="ames",
    reference=lambda sales: percentage_effect(_log_gap(normal(sales))),
    why="The gap is real. What remains to be seen is how much of it is about air conditioning.",
    mistakes=[
        *percentage_mistakes(lambda sales: _log_gap(normal(sales))),
        Mistake("every sale", lambda sales: percentage_effect(_log_gap(sales)), EVERY_SALE),
        Mistake(
            "groups exchanged",
            lambda sales: percentage_effect(-_log_gap(normal(sales))),
            "This is how far the homes without central air fall below the rest. Turn it round.",
        ),
        Mistake(
            "the intercept",
            lambda sales: percentage_effect(ols(UNADJUSTED, normal(sales)).coef.iloc[0]),
            "This starts from the intercept. The coefficient that you want is named by AIR.",
        ),
        Mistake(
            "controls included",
            lambda sales: percentage_effect(planned_fit(sales).coef[AIR]),
            "This is adjusted for the controls. Here central_air is the only predictor.",
        ),
        Mistake(
            "arithmetic means",
            _gap_in_means,
            "This compares mean prices. The model compares the means of their logs.",
        ),
    ],
    hints=[
        'Fit `bh.ols("log(price) ~ central_air", normal)`, and take `.coef[AIR]`.',
        "A coefficient $b$ multiplies the price by $e^b$, a rise of $100(e^b - 1)$ percent.",
    ],
)

PREMIUM = Number(
    "capstone.premium",
    data="ames",
    reference=lambda sales: _in_percent(planned_fit(sales)),
    why="About nine tenths of the raw gap went with the other differences between the homes.",
    mistakes=[
        *percentage_mistakes(lambda sales: _in_logs(planned_fit(sales))),
        Mistake(
            "ends left in logs",
            lambda sales: _ends_in_logs(planned_fit(sales)),
            "The estimate is right, but the ends of its interval are still on the log scale.",
        ),
        Mistake(
            "estimate in the middle",
            lambda sales: np.sort(_in_percent(planned_fit(sales))),
            "These are the right numbers. Give the estimate first, then the two ends.",
        ),
        Mistake(
            "no multiplier",
            lambda sales: _errors_each_way(planned_fit(sales), 1),
            "This goes one standard error each way. How many does 95% call for?",
        ),
        Mistake(
            "two standard errors",
            lambda sales: _errors_each_way(planned_fit(sales), 2),
            "Two standard errors each way is a rule of thumb. conf_int has the exact multiplier.",
        ),
        Mistake("every sale", lambda sales: _in_percent(ols(PLANNED, sales)), EVERY_SALE),
        Mistake(
            "complete rows only",
            lambda sales: _in_percent(planned_fit(sales.dropna())),
            "This drops rows for blanks in columns that the model does not use.",
        ),
        Mistake(
            "no controls",
            lambda sales: _in_percent(ols(UNADJUSTED, normal(sales))),
            NO_CONTROLS,
        ),
    ],
    hints=[
        "Fit `bh.ols(PLANNED, normal)`. You need `.coef[AIR]` and `.conf_int().loc[AIR]`.",
        "Find the interval on the log scale, then apply $100(e^b - 1)$ to all three numbers.",
    ],
)

EXERCISES = [APPROACH, SURVIVORS, ODD_RECORDS, RAW_GAP, PREMIUM]
