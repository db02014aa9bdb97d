"""The numbers beside chapter 05's pictures, against theory, numpy and statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import special

import betahat as bh


@pytest.mark.parametrize("c", [1, 2, 3])
def test_the_stabilising_power_evens_the_spread_better_than_its_neighbours(at, c):
    ratios = [
        float(at(bh.explore.steady_spread, c=c, lam=1 - c / 2 + off).numbers["After"])
        for off in (-0.25, 0, 0.25)
    ]
    assert np.argmin(np.abs(np.log(ratios))) == 1


@pytest.mark.parametrize(("lam", "inside"), [(0, "no"), (0.45, "yes"), (0.7, "no")])
def test_the_profile_is_the_likelihood_of_the_distances(at, lam, inside):
    cars = bh.datasets.load("cars")
    fit = sm.OLS(special.boxcox(cars["dist"], lam), sm.add_constant(cars["speed"])).fit()
    height = fit.llf + 25 * (1 + np.log(2 * np.pi)) + (lam - 1) * np.log(cars["dist"]).sum()
    assert at(bh.explore.box_cox_power, lam=lam).numbers == {
        "Log-likelihood": f"{height:.1f}",
        "SSE": f"{fit.ssr:,.2f}",
        "Inside the 95% interval": inside,
    }


def test_exp_of_the_fit_halves_the_points_but_only_smearing_reaches_their_total(at):
    shown = at(bh.explore.back_transform, sigma=1, n=1000).numbers
    assert float(shown["Points below exp(fit)"].rstrip("%")) == pytest.approx(50, abs=3)
    assert float(shown["Total of exp(fit) ÷ total of y"]) == pytest.approx(np.exp(-0.5), abs=0.05)
    assert float(shown["Total of smeared fit ÷ total of y"]) == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("degree", [1, 5])
def test_the_polynomial_extrapolates_as_polyfit_does(at, degree):
    x, y = np.log(bh.datasets.load("mammals")[["body", "brain"]].to_numpy()).T
    grams = np.exp(np.polyval(np.polyfit(x, y, degree), np.log(30_000)))
    shown = at(bh.explore.polynomial_degree, degree=degree).numbers
    assert shown["Median brain at 30 tonnes"] == f"{grams / 1000:.3g} kg"
