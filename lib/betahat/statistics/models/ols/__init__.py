"""Least squares: the fit, its tests and its diagnostics."""

from betahat.statistics.models.ols.fit import OLSFit, ols

__all__ = ["OLSFit", "ols"]
