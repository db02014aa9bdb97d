"""The table of coefficients with t tests and intervals, and the words that go with it."""

import pandas as pd

from betahat.data.tables import float_table
from betahat.numerics.arrays import Array
from betahat.statistics.inference import t_interval, t_p_value

HEADINGS_AT_95 = {"lower": "lower 95%", "upper": "upper 95%"}
EXACT_FIT = "The fit is exact: there is no error to base a test on."


def coefficient_table(
    names: pd.Index, coef: Array, se: Array, t: Array, *, df: int, level: float
) -> pd.DataFrame:
    """A row for each coefficient: ``coef se t p_value lower upper``."""
    columns = [coef, se, t, t_p_value(t, df=df), *t_interval(coef, se, df=df, level=level)]
    return float_table(columns, names, ("coef", "se", "t", "p_value", "lower", "upper"))
