"""The part of a least squares fit that its tests and diagnostics work from."""

from dataclasses import dataclass

from betahat.data.design import Design
from betahat.numerics.least_squares import Solution


@dataclass(frozen=True, repr=False, eq=False)
class SolvedDesign:
    """A design, with its least squares solution."""

    design: Design
    solution: Solution

    @property
    def n(self) -> int:
        """The number of rows used."""
        return len(self.design.X)

    @property
    def df_residual(self) -> int:
        """The rows less the coefficients."""
        return self.n - len(self.solution.coef)

    @property
    def sse(self) -> float:
        """The error sum of squares, weighted if the fit is."""
        return self.solution.sse

    @property
    def sigma(self) -> float:
        """The estimate s of the errors' standard deviation."""
        return (self.sse / self.df_residual) ** 0.5
