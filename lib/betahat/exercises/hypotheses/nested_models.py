"""Testing whole terms by comparing nested models (03_hypotheses/2_f_test)."""

import pandas as pd

from betahat.checking import Choice, Distractor, Mistake, Number, Written
from betahat.exercises.hypotheses import _cases
from betahat.statistics.models.ols.linear_hypotheses import compare


def _slopes_test(penguins: pd.DataFrame, others: str, column: str = "f") -> float:
    table = _cases.mass_fit(f"flipper_length * species + {others}", penguins).anova(kind="partial")
    return float(table[column]["flipper_length:species"])


def _against_six_lines(penguins: pd.DataFrame, terms: str) -> float:
    six_lines = _cases.mass_fit("flipper_length + species * sex", penguins)
    return compare(six_lines, _cases.mass_fit(terms, penguins)).statistic


ISLAND_ORDER = Choice(
    "hypotheses.island_order",
    correct="c",
    why="Every Gentoo here is from Biscoe, so island stands in for species until species is known.",
    mistakes=[
        Distractor(
            "a",
            "sequential test read as adjusted",
            "Island comes first in the sequential table. What has been allowed for by then?",
        ),
        Distractor(
            "b",
            "partial test read as unadjusted",
            "The islands' mean masses do differ: that is what the first row of type I tests.",
        ),
        Distractor(
            "d",
            "different questions read as a conflict",
            "Both tables come from one fit. Do the two island rows compare the same two models?",
        ),
    ],
    hints=[
        "For each island row, write down the two models whose SSEs are compared.",
        "One compares the intercept alone with island. The other starts from species.",
        'Look at `pd.crosstab(penguins["island"], penguins["species"])`.',
    ],
)

SLOPES_F = Number(
    "hypotheses.slopes_f",
    data="penguins",
    reference=lambda penguins: _slopes_test(penguins, "species * sex"),
    why="That is below the 5% critical value of about 3, where without sex F was 5.35.",
    mistakes=[
        Mistake(
            "sex left out",
            lambda penguins: _slopes_test(penguins, "species"),
            "This is the test without sex. Both models need species * sex.",
        ),
        Mistake(
            "one sex gap for all species",
            lambda penguins: _slopes_test(penguins, "sex"),
            "This gives every species the same gap between the sexes. Keep species * sex in both.",
        ),
        Mistake(
            "the p-value",
            lambda penguins: _slopes_test(penguins, "species * sex", "p_value"),
            "This is the p-value of the right test. Give its statistic.",
        ),
        Mistake(
            "a slope for each of six lines",
            lambda penguins: _against_six_lines(penguins, "flipper_length * species * sex"),
            "This lets the slope depend on sex as well. The bigger model needs only three slopes.",
        ),
    ],
    hints=[
        "Fit two models with `bh.ols`. The bigger one has the smaller one's terms and one more.",
        "The extra term is `flipper_length:species`.",
        "`bh.compare(small, big).statistic` is F.",
    ],
)

FIELD_NOTE = Written(
    "hypotheses.field_note",
    hints=[
        "Begin with what to record for each bird, and give a test that supports it.",
        "Did the test of equal slopes show that they are equal, or fail to show that they differ?",
        "The residual standard deviation says how far off one bird's estimate typically is.",
    ],
)

EXERCISES = [ISLAND_ORDER, SLOPES_F, FIELD_NOTE]
