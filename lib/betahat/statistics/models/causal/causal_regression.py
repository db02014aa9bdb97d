"""Coefficients with classical or clustered errors, as instruments and differences report them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from betahat.data.arguments import checked
from betahat.data.design import Design
from betahat.data.kinds import Level
from betahat.numerics.arrays import Array
from betahat.numerics.factorisation import Factorisation
from betahat.numerics.two_stage import cluster_scores
from betahat.statistics.causal.differences import require_clusters
from betahat.statistics.display import Result
from betahat.statistics.models.coefficient_table import EXACT_FIT, HEADINGS_AT_95, coefficient_table

_FEW_CLUSTERS = 20


@dataclass(frozen=True, repr=False, eq=False)
class CausalRegression(Result):
    """The ``estimates`` and standard ``errors`` of a design's columns. Its groups are clusters."""

    design: Design
    estimates: Array
    errors: Array

    @cached_property
    def coef(self) -> pd.Series:
        """The estimated coefficients."""
        return self.design.per_column(self.estimates, "coef")

    @property
    def n(self) -> int:
        """The number of rows used."""
        return len(self.design.X)

    @property
    def df(self) -> int:
        """The degrees of freedom of tests and intervals: n − k, or the clusters less one."""
        clusters = self.design.groups
        return self.n - len(self.estimates) if clusters is None else len(clusters.categories) - 1

    @checked
    def table(self, level: Level = 0.95) -> pd.DataFrame:
        """A row for each coefficient, with its test and its interval."""
        t = self.estimates / np.where(self.errors > 0, self.errors, np.nan)
        names = self.design.columns
        return coefficient_table(names, self.estimates, self.errors, t, df=self.df, level=level)

    def conf_int(self, level: float = 0.95) -> pd.DataFrame:
        """A confidence interval for each coefficient: ``lower`` and ``upper``."""
        return self.table(level)[["lower", "upper"]]

    def _table_and_notes(self) -> list[str | pd.DataFrame]:
        if np.isnan(self.errors).all():
            note = "There are too few rows or clusters to estimate a standard error."
        elif not self.errors.any():
            note = EXACT_FIT
        elif self.design.groups is None:
            note = f"Classical errors, which take the rows to be independent; t on {self.df} df."
        else:
            note = f"Errors from {self.df + 1:,} clusters; t on {self.df} df."
            note += " With so few, they tend to be too small." * (self.df + 1 < _FEW_CLUSTERS)
        return [self.table().rename(columns=HEADINGS_AT_95), note]


def standard_errors(
    design: Design, regressors: Array, factor: Factorisation, root: Array, residuals: Array
) -> Array:
    """Classical errors, or clustered ones if the design has groups. NaN where there are none."""
    n, k = regressors.shape
    if n == k:
        return np.full(k, np.nan)
    classical = np.linalg.norm(residuals) / np.sqrt(n - k) * np.linalg.norm(root, axis=1)
    if design.groups is None:
        return classical
    require_clusters(design.groups.codes)
    scores = cluster_scores(regressors, factor, residuals, design.groups.codes)
    clustered = np.linalg.norm(scores @ root.T, axis=0)
    # Where the model fits each cluster's own mean, the sums are 0 but for rounding.
    return np.where(clustered >= 1e-9 * classical, clustered, np.nan)
