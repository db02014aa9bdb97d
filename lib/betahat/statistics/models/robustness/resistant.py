"""What the M-estimates, least absolute deviations and least median of squares share."""

from dataclasses import dataclass
from typing import Any, ClassVar

import pandas as pd

from betahat.data.design import Design
from betahat.numerics.centred import Centred, centre_on_a_row
from betahat.statistics.display import draw
from betahat.statistics.models.fitting import full_rank_factor
from betahat.statistics.models.linear_fit import LinearFit


def centred_problem(design: Design) -> Centred:
    """The design ready for a robust fit."""
    return centre_on_a_row(design.X, design.y, full_rank_factor(design), intercept=design.intercept)


@dataclass(frozen=True, repr=False, eq=False)
class ResistantFit(LinearFit):
    """A fit that resists outliers. ``misses`` are its residuals, exactly 0 for rows on the fit."""

    method: ClassVar[str]

    def table(self) -> pd.DataFrame:
        """A row for each coefficient."""
        return self.coef.to_frame()

    def plot(self) -> Any:
        """This fit beside least squares, with the rows that it discounts."""
        return draw("robust_against_ols", self)
