"""The input of a model that takes a single column of numbers."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from betahat.data.design import Design, build_design
from betahat.data.numbers import as_floats
from betahat.errors import BetahatError


def read_one_column(values: Any, name: str) -> Design:
    """A design with no predictors: its ``y`` is the values present, and it knows their labels."""
    if isinstance(values, Mapping):
        values = pd.Series(values)
    array = as_floats(values, name)
    if array.ndim == 0 or array.size != len(array):
        raise BetahatError(f"'{name}' must be one column of numbers, but has shape {array.shape}.")
    labels = values.index if isinstance(values, pd.Series | pd.DataFrame) else None
    return build_design(np.empty((len(array), 0)), pd.Series(array.ravel(), labels, name=name))
