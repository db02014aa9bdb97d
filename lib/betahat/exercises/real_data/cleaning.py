"""Selecting rows, duplicates and impossible values (16_real_data/1_cleaning)."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from betahat.checking import Function, Mistake, Number
from betahat.exercises.real_data import _cases
from betahat.numerics.arrays import Array


def _mass_of(raw: pd.DataFrame, *conditions: str, join: Any = np.logical_and) -> pd.Series:
    known = {
        "Gentoo": raw["Species"].str.startswith("Gentoo"),
        "female": raw["Sex"] == "FEMALE",
        "not male": raw["Sex"] != "MALE",
        "2009": raw["Date Egg"].str.startswith("2009"),
        "2008": raw["Date Egg"].str.startswith("2008"),
    }
    return raw.loc[join.reduce([known[each] for each in conditions]), "Body Mass (g)"]


SELECTED_MASS = Number(
    "real_data.selected_mass",
    data="penguins_raw",
    shared=True,
    reference=lambda raw: _mass_of(raw, "Gentoo", "female", "2009").std(),
    mistakes=[
        Mistake(
            "the mean",
            lambda raw: _mass_of(raw, "Gentoo", "female", "2009").mean(),
            "These are the right birds, but this is their mean.",
        ),
        Mistake(
            "divisor n",
            lambda raw: _mass_of(raw, "Gentoo", "female", "2009").std(ddof=0),
            "numpy's `std` divides by n. A pandas column's own `.std()` divides by n − 1.",
        ),
        Mistake(
            "unknown sex counted as female",
            lambda raw: _mass_of(raw, "Gentoo", "not male", "2009").std(),
            'A blank is not equal to "male" either. Ask for the rows that equal "female".',
        ),
        Mistake(
            "every year",
            lambda raw: _mass_of(raw, "Gentoo", "female").std(),
            "These are the female Gentoos of all three years.",
        ),
        Mistake(
            "both sexes",
            lambda raw: _mass_of(raw, "Gentoo", "2009").std(),
            "These are all the Gentoos of 2009, the males too.",
        ),
        Mistake(
            "every species",
            lambda raw: _mass_of(raw, "female", "2009").std(),
            "These are the females of all three species.",
        ),
        Mistake(
            "or for and",
            lambda raw: _mass_of(raw, "Gentoo", "female", "2009", join=np.logical_or).std(),
            "`|` keeps a row that meets any one condition. Which sign asks for all of them?",
        ),
    ],
    hints=[
        "Write three conditions, each in round brackets, and join them with `&`.",
        'With those as `chosen`, take `birds.loc[chosen, "mass"]`, and then its `.std()`.',
    ],
)


def _same(keys: Array) -> np.ndarray:
    """For each pair of rows, whether they agree in every column."""
    return (keys[:, None] == keys).all(axis=2)


def _repeats(keys: Array) -> np.ndarray:
    return np.asarray(np.tril(_same(keys), -1).any(axis=1))


REPEATS = Function(
    "real_data.repeats",
    arguments="keys",
    reference=_repeats,
    inputs=_cases.keys,
    steps=lambda keys: {"the number of rows": len(keys)},
    examples=[
        (np.array([[1, 2], [2, 1], [1, 1]]),),
        (np.array([[1, 12], [11, 2], [1, 12], [1, 12]]),),
    ],
    mistakes=[
        Mistake(
            "first occurrence marked too",
            lambda keys: _same(keys).sum(axis=1) > 1,
            "Dropping these would remove every copy of the record. Only earlier rows count.",
        ),
        Mistake(
            "last occurrence kept",
            lambda keys: _repeats(keys[::-1])[::-1],
            "This marks a row that has a copy later on. Keep the first, and mark the later ones.",
        ),
        Mistake(
            "only the first column",
            lambda keys: _repeats(keys[:, :1]),
            "The key is all of the columns together, and this looks at the first alone.",
        ),
        Mistake(
            "any column agrees",
            lambda keys: np.tril((keys[:, None] == keys).any(axis=2), -1).any(axis=1),
            "Rows that share just one column are different units. (On arrays, `row in rows` "
            "is true if any one entry matches.) Ask for all the columns.",
        ),
        Mistake(
            "only the row above",
            lambda keys: np.r_[False, (keys[1:] == keys[:-1]).all(axis=1)],
            "A repeat need not come straight after its original. Look at every earlier row.",
        ),
        Mistake(
            "rows to keep",
            lambda keys: ~_repeats(keys),
            "These are the rows to keep. Mark the ones to drop.",
        ),
        Mistake(
            "compared with itself",
            lambda keys: np.ones(len(keys), bool),
            "Every row is marked, as happens when a row is compared with itself. Only the rows "
            "before it count.",
        ),
    ],
    hints=[
        "Go through the rows in order, and remember the keys that you have met.",
        "`tuple(row)` turns a row into something that a list or a set can be searched for.",
        "For each row, record `tuple(row) in seen`, and only then add it to `seen`.",
    ],
)


def _centres(values: Array, group: np.ndarray, centre: Callable[..., Any] = np.nanmedian) -> Array:
    return np.array([centre(values[group == g]) for g in range(group.max() + 1)])[group]


def _suspects(values: Array, group: np.ndarray, limit: float) -> np.ndarray:
    return np.abs(values - _centres(values, group)) > limit


SUSPECTS = Function(
    "real_data.suspects",
    arguments="values, group, limit",
    reference=_suspects,
    inputs=_cases.measurements,
    steps=lambda values, group, limit: {"the number of groups": int(group.max()) + 1},
    examples=[([10, 12, 14, 30], np.array([0, 0, 0, 1]), 2.0)],
    mistakes=[
        Mistake(
            "mean for median",
            lambda v, group, limit: np.abs(v - _centres(v, group, np.nanmean)) > limit,
            "A wild value pulls its group's mean towards itself, and away from the sound ones. "
            "Which centre resists that?",
        ),
        Mistake(
            "groups ignored",
            lambda v, group, limit: np.abs(v - np.nanmedian(v)) > limit,
            "This uses the median of all the rows. A value can be usual in one group and odd "
            "in another.",
        ),
        Mistake(
            "a blank spoils the median",
            lambda v, group, limit: np.abs(v - _centres(v, group, np.median)) > limit,
            "`np.median` of a group with a NaN is NaN, so nothing in that group is ever marked. "
            "Use the observed values only.",
        ),
        Mistake(
            "only high values",
            lambda v, group, limit: v - _centres(v, group) > limit,
            "A value far below its median is as suspect as one far above.",
        ),
        Mistake(
            "blanks marked",
            lambda v, group, limit: _suspects(v, group, limit) | np.isnan(v),
            "A blank is not a suspect. `NaN <= limit` is false, so its opposite is true.",
        ),
        Mistake(
            "the limit itself marked",
            lambda v, group, limit: np.abs(v - _centres(v, group)) >= limit,
            "A value exactly `limit` from its median is not marked.",
        ),
        Mistake(
            "blanks counted as 0",
            lambda v, group, limit: _suspects(np.nan_to_num(v), group, limit),
            "This treats each blank as a measurement of 0. Leave the blanks out of the median.",
        ),
    ],
    hints=[
        "First make an array that holds, for each row, the median of that row's group.",
        "`np.nanmedian(values[group == g])` is group g's median. An array of the G medians, "
        "indexed by `group`, has one for each row.",
        "`np.abs(values - centres) > limit` is already false wherever the value is NaN.",
    ],
)


def _males(file: pd.DataFrame, *, skip: str = "") -> tuple[int, float]:
    """The count and mean mass of the males, with one step of the cleaning left out."""
    key = ["id"] if skip == "season" else ["season", "id"]
    rows = file if skip == "duplicates" else file.drop_duplicates(key)
    sex = rows["sex"] if skip == "spaces" else rows["sex"].str.strip()
    sex = sex if skip == "capitals" else sex.str.upper()
    mass = pd.to_numeric(rows["mass"], errors="coerce")[sex == "MALE"].dropna()
    if skip != "code":
        mass = mass[mass > (100 if skip == "conversion" else 0)]
    if skip != "units":
        mass = mass.mask(mass.between(0, 100), 1000 * mass)
    return len(mass), mass.mean()


def _without(step: str, name: str, nudge: str) -> Mistake:
    return Mistake(name, lambda file: _males(file, skip=step), nudge)


CLEANED_MALES = Number(
    "real_data.cleaned_males",
    data="penguins_spoilt",
    shared=True,
    reference=_males,
    mistakes=[
        _without("duplicates", "duplicates kept", "Some birds are counted twice."),
        _without("season", "id taken as the key", "Labels are used again in later seasons."),
        _without("spaces", "spaces kept", "Some males are lost. Look closely at `.unique()`."),
        _without("capitals", "one spelling only", "Some males are spelt in another way."),
        _without("code", "a code taken as a mass", "Look at the smallest mass. Is it possible?"),
        _without("units", "kilograms left", "The count is right. Do all the masses share a unit?"),
        _without(
            "conversion",
            "kilograms dropped",
            "A mass such as 4.25 is a good measurement in another unit. Convert it, and keep it.",
        ),
    ],
    hints=[
        "Look before you mend: `.dtypes`, `.unique()` on `sex`, and `.sort_values()` on `mass`.",
        "There are five faults: repeated rows, spellings of sex, a phrase and a number that both "
        "mean unknown, and masses in kilograms.",
        'Read with `na_values=[-999, "not weighed"]`, call `.drop_duplicates()`, tidy `sex` with '
        "`.str.strip().str.lower()`, and multiply the masses below 100 by 1000. "
        "`.count()` and `.mean()` both skip blanks.",
    ],
)

EXERCISES = [SELECTED_MASS, REPEATS, SUSPECTS, CLEANED_MALES]
