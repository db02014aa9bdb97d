"""What an argument must be, written as its type annotation.

Inside the package these are plain arrays and numbers. At the public boundary
:mod:`betahat.data.arguments` converts and checks each argument by its annotation.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from betahat.data.numbers import is_constant
from betahat.numerics.arrays import Array


@dataclass(frozen=True)
class Axes:
    """A letter for each axis of an array. Axes with one letter have one length in a call."""

    letters: str


@dataclass(frozen=True)
class Rule:
    """A condition on an argument. The complaint follows the argument's name in the error."""

    holds: Callable[[Any], Any]
    complaint: str


ABOVE_ZERO = Rule(lambda value: np.all(value > 0), "must be above 0")
AT_LEAST_ZERO = Rule(lambda value: np.all(value >= 0), "cannot be negative")
VARIES = Rule(
    lambda values: not is_constant(values).any(),
    "is constant, and this formula needs its spread. Use data in which it varies",
)

Vector = Annotated[Array, Axes("n")]
Varying = Annotated[Array, Axes("n"), VARIES]
Weights = Annotated[Array, Axes("n"), AT_LEAST_ZERO]
Leverage = Annotated[
    Vector,
    Rule(lambda h: np.all((h >= 0) & (h <= 1 + 1e-12)), "must lie between 0 and 1 in every row"),
]
Coefficients = Annotated[Array, Axes("k")]
Matrix = Annotated[Array, Axes("nk")]
Square = Annotated[Array, Axes("kk")]
# One number or an array of any shape.
Values = Annotated[Array | float, Axes("...")]

Positive = Annotated[float, ABOVE_ZERO]
NonNegative = Annotated[float, AT_LEAST_ZERO]
Count = Annotated[int, ABOVE_ZERO]
Level = Annotated[
    float, Rule(lambda value: 0 < value < 1, "must lie between 0 and 1: write 95% as 0.95")
]
Seed = Annotated[int, AT_LEAST_ZERO]
