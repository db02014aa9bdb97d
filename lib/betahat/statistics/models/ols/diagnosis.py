"""What looks doubtful about a least squares fit, in plain words."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from betahat.errors import listing
from betahat.statistics import diagnostics
from betahat.statistics.diagnostics.thresholds import COOKS_CUTOFFS
from betahat.statistics.display import Result, Summary, draw
from betahat.statistics.inference import t_p_value
from betahat.statistics.models.ols import assumptions
from betahat.statistics.models.ols.assumptions import Finding
from betahat.statistics.models.ols.influence import influence
from betahat.statistics.models.ols.solved import SolvedDesign

_FEWEST_DF = 8
_ROWS_SHOWN = 5


def diagnose(fit: SolvedDesign) -> "Diagnosis":
    r"""Say which assumptions look doubtful and which rows are unusual (diag-31).

    .. math:: h_i > 2k/n, \quad |e_i| > 2, \quad |t_i| > 2, \quad D_i > 0.5, \quad
              |\mathrm{DFFITS}_i| > 2\sqrt{k/n}

    Examples
    --------
    >>> import betahat as bh
    >>> diagnose(bh.ols("volume ~ girth + height", bh.datasets.load("trees"))).doubtful
    ['curvature']
    """
    table = influence(fit)
    standardized = table["standardized"].to_numpy()
    findings = dict.fromkeys(["curvature", "unequal spread", "skew", "heavy tails"], Finding())
    if not _why_unjudged(fit):
        with np.errstate(divide="ignore", invalid="ignore"):
            findings = {
                "curvature": assumptions.curvature(fit),
                "unequal spread": assumptions.unequal_spread(fit, standardized),
                "skew": assumptions.skew(standardized),
                "heavy tails": assumptions.heavy_tails(standardized),
            }
    return Diagnosis(fit, findings | {"collinearity": assumptions.collinearity(fit)}, table)


def grades(table: pd.DataFrame, *, k: int) -> pd.DataFrame:
    """For each entry of an influence table: 0 if usual, 1 if unusual, 2 if very unusual."""
    columns = {name: diagnostics.unusualness(table[name].to_numpy(), name, k=k) for name in table}
    return pd.DataFrame(columns, index=table.index)


@dataclass(frozen=True, repr=False, eq=False)
class Diagnosis(Result):
    """A fit's ``doubtful`` assumptions and ``unusual`` rows, and the ``checks`` behind them."""

    fit: SolvedDesign
    findings: dict[str, Finding]
    influence: pd.DataFrame

    @property
    def doubtful(self) -> list[str]:
        """The faults found, in the order in which to mend them."""
        return [name for name, finding in self.findings.items() if finding.doubt]

    @property
    def checks(self) -> pd.DataFrame:
        """A row for each fault looked for: ``size``, ``p_value`` and ``doubtful``."""
        table = pd.DataFrame(map(asdict, self.findings.values()), index=list(self.findings))
        return table.assign(doubtful=table.pop("doubt") != "")

    @cached_property
    def unusual(self) -> pd.DataFrame:
        """The rows past any threshold, most influential first, and the ``flags`` that they raise.

        A flag is the name of a measure, with ``!`` after it where the value is very unusual.
        """
        flagged, names = self._grades.any(axis=1).to_numpy(), list(self._grades)
        flags = [
            " ".join(
                name + "!" * (grade - 1) for name, grade in zip(names, row, strict=True) if grade
            )
            for row in self._grades[flagged].to_numpy().tolist()
        ]
        table = self.influence[flagged].assign(flags=flags)
        return table.sort_values("cooks_d", ascending=False, kind="stable")

    def plot(self) -> Any:
        """The fit's diagnostic panel."""
        return draw("diagnostic_panel", self.fit)

    def summary(self) -> Summary:
        doubts = [self.findings[name].doubt for name in self.doubtful]
        passed = [name for name in self.checks["size"].dropna().index if name not in self.doubtful]
        order = "Mend these in the order given: an earlier fault can cause or hide a later one."
        return Summary(
            f"Diagnosis: {self.fit.design.formula}",
            [
                self.fit.design.rows_note,
                _why_unjudged(self.fit),
                *doubts,
                order * (len(set(self.doubtful) - {"collinearity"}) > 1),
                f"No clear sign of: {', '.join(passed)}." * bool(passed),
                "Independence is not checked: it rests on how the data were gathered.",
                *self._warnings_about_rows(),
                *self._flags(),
            ],
        )

    @cached_property
    def _grades(self) -> pd.DataFrame:
        return grades(self.influence, k=len(self.fit.solution.coef))

    def _warnings_about_rows(self) -> list[str]:
        table, fit = self.influence, self.fit
        chances = fit.n * t_p_value(table["studentized"].to_numpy(), df=fit.df_residual - 1)
        warnings = {
            f"Further from the fit than chance explains among {fit.n:,} rows": (
                chances < assumptions.ALPHA
            ),
            f"Influential, with Cook's distance above {COOKS_CUTOFFS[0]}": (
                self._grades["cooks_d"].to_numpy() > 0
            ),
            "Fitted exactly whatever the response (leverage 1), so beyond checking": (
                table["leverage"].to_numpy() == 1
            ),
        }
        return [
            f"{words}: row{'s' * (int(rows.sum()) > 1)} {listing(table.index[rows], most=5)}."
            for words, rows in warnings.items()
            if rows.any()
        ]

    def _flags(self) -> list[str | pd.DataFrame]:
        count = len(self.unusual)
        if not count:
            return ["No row passes a threshold for leverage, residual or influence."]
        passing = (self._grades > 0).sum()
        counts = ", ".join(f"{name} {rows:,}" for name, rows in passing.items() if rows)
        return [
            f"Unusual rows: {count:,} ({counts}).",
            "A flag means look, not delete: about 1 sound row in 20 has a residual beyond ±2.",
            "Most influential first; ! is very unusual."
            + f" These are {_ROWS_SHOWN}, and .unusual has all." * (count > _ROWS_SHOWN),
            self.unusual.head(_ROWS_SHOWN),
        ]


def _why_unjudged(fit: SolvedDesign) -> str:
    if not fit.sse:
        return "The fit is exact, so there are no residuals to judge."
    if fit.df_residual < _FEWEST_DF:
        return (
            f"Too few rows to judge curvature, spread or shape: that takes {_FEWEST_DF} more rows "
            "than coefficients."
        )
    return ""
