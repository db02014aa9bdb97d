"""Least squares and what is read from it."""

import statsmodels.api as sm
import statsmodels.formula.api as smf

import betahat as bh
from benchmarks.models.contest import Contest, Entry, InR


def inference(fit):
    return fit.coef, fit.se, fit.t, fit.p_value + 1, fit.r2


def their_inference(fit):
    return fit.params, fit.bse, fit.tvalues, fit.pvalues + 1, fit.rsquared


def factor_last(parts):
    """patsy puts a factor's columns before the numeric ones."""
    order = sorted(parts[0].index, key=lambda name: name.startswith("g["))
    return *(part[order] for part in parts[:-1]), parts[-1]


CONTESTS = [
    Contest(
        "ols",
        Entry(
            "betahat",
            formula=lambda p: inference(bh.ols(p.formula, p.frame)),
            arrays=lambda p: inference(bh.ols(p.X, p.y)),
        ),
        Entry(
            "statsmodels",
            formula=lambda p: factor_last(their_inference(smf.ols(p.formula, p.frame).fit())),
            arrays=lambda p: their_inference(sm.OLS(p.y, sm.add_constant(p.X)).fit()),
        ),
        small=(150, 6),
        large=(500_000, 20),
        growth=(50_000, 10),
        targets={"small formula": 2, "small arrays": 3, "large": 15},
        in_r=InR(
            "lm",
            "s <- summary(lm(f, d)); k <- coef(s); c(k[, 1:3], k[, 4] + 1, s$r.squared)",
        ),
    ),
]
