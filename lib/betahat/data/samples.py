"""A student's own version of a data set, which depends only on their id and the class's key."""

import hashlib
import hmac
import os
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np
import pandas as pd

from betahat.data import datasets
from betahat.errors import BetahatError
from betahat.numerics.arrays import Array

# The grader sets this to a sample's key, so that the id in a notebook decides nothing.
FORCED_KEY = "BETAHAT_SAMPLE"
ASK_FOR_ID = (
    "Type your id between the quotes of student_id, near the top. Then run that cell, the locked "
    "cell under it, and your answers."
)


@dataclass(frozen=True, repr=False)
class Sample:
    """One student's data. The ``key`` is empty until they have typed their id."""

    student: str
    key: str

    def load(self, name: str) -> pd.DataFrame:
        """A fresh copy of this student's version of a data set."""
        return draw(name, self.key)

    def __repr__(self) -> str:
        return f"This is the sample for the id {self.student!r}." if self.key else ASK_FOR_ID


def personal_sample(student_id: object, *, class_key: str) -> Sample:
    """Your own version of the course's data sets, in a class that gives each student one.

    It has the same rows as the real data, with some measurements altered at random.

    Parameters
    ----------
    student_id
        Your id in the class. Letter case, and spaces around it, make no difference.
    class_key
        The key that your instructor's notebook holds.

    Examples
    --------
    >>> import betahat as bh
    >>> sample = bh.personal_sample("Ada", class_key="5eed")
    >>> sample
    This is the sample for the id 'ada'.
    >>> sample.load("faithful").shape
    (272, 2)
    """
    student = plain_id(student_id)
    return Sample(student, os.environ.get(FORCED_KEY) or sample_key(student, class_key))


def plain_id(typed: object) -> str:
    """An id in the one form in which it is compared. Empty for what cannot be an id."""
    text = str(typed) if isinstance(typed, str | Integral) else ""
    return unicodedata.normalize("NFKC", text).strip().casefold()


def sample_key(student: str, class_key: str) -> str:
    """What decides a student's sample, from their plain id. Empty for an empty id."""
    return student and hmac.digest(class_key.encode(), student.encode(), "sha256").hex()[:32]


def draw(name: str, key: str) -> pd.DataFrame:
    """A data set, altered as the ``personal`` table of its TOML file says."""
    recipe = datasets.recipe(name)
    if not recipe:
        raise BetahatError(f"'{name}' has no personal version. Use bh.datasets.load('{name}').")
    frame = datasets.load(name).drop(columns=recipe.pop("without", []))
    for column, changes in recipe.items():
        frame[column] = _altered(frame[column], f"{key} {name} {column}", **changes)
    return frame


def _altered(
    column: pd.Series,
    label: str,
    *,
    factor: Sequence[float] = (1, 1),
    power: Sequence[float] = (1, 1),
    noise: float = 0,
    decimals: int = 0,
) -> pd.Series:
    """Stretch a column about its median on the log scale, rescale it, and add relative noise.

    One ``factor`` and one ``power`` are drawn from their ranges. No value changes its sign.
    """
    shares = _uniform(label, 2 + len(column))
    times, exponent = np.interp(shares[0], (0, 1), factor), np.interp(shares[1], (0, 1), power)
    middle = column.median()
    values = times * middle * (column / middle) ** exponent * (1 + noise * (2 * shares[2:] - 1))
    return values.round(decimals).astype(float if decimals else column.dtype)


def _uniform(label: str, count: int) -> Array:
    # A standard hash, not a numpy generator: every laptop must draw what the grader draws.
    stream = hashlib.shake_256(label.encode()).digest(4 * count)
    return np.frombuffer(stream, "<u4") / 2.0**32
