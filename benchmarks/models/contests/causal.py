"""Instruments, differences in differences and matching."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn.neighbors import NearestNeighbors
from statsmodels.sandbox.regression.gmm import IV2SLS

import betahat as bh
from benchmarks.models.contest import CLOSELY, Contest, Entry, InR
from benchmarks.models.problems import Problem, regression


def columns(frame, names):
    """The ones, then these columns, with a factor as its indicators."""
    coded = pd.get_dummies(frame[names], drop_first=True).to_numpy(dtype=float)
    return np.column_stack([np.ones(len(frame)), coded])


def confounded(rng, n, p):
    """The last of the p columns is ``x``, which has two instruments. The formula has the rest."""
    base = regression(rng, n, p - 1)
    z1, z2, confounder, noise = rng.normal(size=(4, n))
    x = z1 + z2 / 2 + confounder + noise
    y = base.y + 2 * x + confounder
    frame = base.frame.assign(x=x, z1=z1, z2=z2, y=y)
    return Problem(frame, base.formula, np.column_stack([base.X, x]), y)


def our_iv(p):
    fit = bh.iv(f"{p.formula} + [x ~ z1 + z2]", p.frame)
    return fit.coef, fit.se, fit.first_stage_f


def their_iv(p):
    W = columns(p.frame, p.frame.columns.drop(["x", "z1", "z2", "y"]))
    x, Z = p.frame["x"].to_numpy(), np.column_stack([W, p.frame[["z1", "z2"]]])
    fit = IV2SLS(p.y, np.column_stack([W, x]), Z).fit()
    strength = sm.OLS(x, Z).fit(method="qr").f_test(np.eye(Z.shape[1])[-2:])
    return fit.params, fit.bse, strength.fvalue


def panel(rng, n, _):
    unit, time = np.divmod(rng.permutation(n), 10)
    treated, post = unit % 2, (time >= 6).astype(int)
    X = np.column_stack([treated, post, treated * post]).astype(float)
    y = 50 + X @ [2, 1, 3] + rng.normal(size=n)[unit] + rng.normal(size=n)
    frame = pd.DataFrame({"y": y, "treated": treated, "post": post, "unit": unit})
    return Problem(frame, "y ~ treated * post", X, y)


def our_did(p, cluster=None):
    fit = bh.did(p.frame, outcome="y", treated="treated", post="post", cluster=cluster)
    return fit.effect, fit.se


def their_did(p, **errors):
    treated, post = p.frame["treated"].to_numpy(), p.frame["post"].to_numpy()
    X = np.column_stack([np.ones(len(post)), treated, post, treated * post])
    fit = sm.OLS(p.y, X).fit(**errors)
    return fit.params[-1], fit.bse[-1]


def observational(rng, n, p):
    base = regression(rng, n, p)
    index = (base.y - base.y.mean()) / base.y.std()
    treated = (index / 2 + rng.logistic(size=n) > 0.7).astype(int)
    frame = base.frame.assign(treated=treated, y=base.y + 2 * treated)
    return Problem(frame, base.formula.replace("y ~", "treated ~"), base.X, frame["y"].to_numpy())


def effect_and_model(fit):
    return fit.att, fit.coef


def their_match(X, p):
    treated = p.frame["treated"].to_numpy() == 1
    model = sm.Logit(treated, X).fit(disp=False)
    scores = model.predict()[:, None]
    search = NearestNeighbors(n_neighbors=1).fit(scores[~treated])
    nearest = search.kneighbors(scores[treated], return_distance=False)[:, 0]
    return np.mean(p.y[treated] - p.y[~treated][nearest]), model.params


CONTESTS = [
    Contest(
        "iv",
        Entry("betahat", formula=our_iv),
        Entry("statsmodels", formula=their_iv),
        small=(200, 6),
        large=(200_000, 15),
        growth=(20_000, 10),
        problem=confounded,
        in_r=InR(
            "ivreg",
            "s <- summary(AER::ivreg(f, data = d), diagnostics = TRUE)\n"
            "c(coef(s)[, 1:2], s$diagnostics[1, 3])",
            setup='library(AER); w <- paste(setdiff(names(d), c("x", "z1", "z2", "y")), '
            'collapse = "+"); f <- as.formula(paste("y ~", w, "+ x |", w, "+ z1 + z2"))',
        ),
    ),
    Contest(
        "did",
        Entry("betahat", formula=our_did),
        Entry("statsmodels", formula=their_did),
        small=(200, 3),
        large=(500_000, 3),
        growth=(50_000, 3),
        problem=panel,
        in_r=InR("lm", "coef(summary(lm(f, d)))[4, 1:2]"),
    ),
    Contest(
        "did, clustered",
        Entry("betahat", formula=lambda p: our_did(p, "unit")),
        Entry(
            "statsmodels",
            formula=lambda p: their_did(
                p, cov_type="cluster", cov_kwds={"groups": p.frame["unit"].to_numpy()}
            ),
        ),
        small=(200, 3),
        large=(500_000, 3),
        growth=(50_000, 3),
        problem=panel,
        in_r=InR(
            "vcovCL",
            "m <- lm(f, d); c(coef(m)[4], sqrt(vcovCL(m, d$unit, type = 'HC1')[4, 4]))",
            setup="library(sandwich)",
        ),
    ),
    Contest(
        "match",
        Entry(
            "betahat",
            formula=lambda p: effect_and_model(bh.match(p.formula, p.frame, outcome="y")),
            arrays=lambda p: effect_and_model(bh.match(p.X, p.frame["treated"], outcome=p.y)),
        ),
        Entry(
            "statsmodels, scikit-learn",
            formula=lambda p: their_match(
                columns(p.frame, p.frame.columns.drop(["treated", "y"])), p
            ),
            arrays=lambda p: their_match(sm.add_constant(p.X), p),
        ),
        small=(600, 6),
        large=(50_000, 12),
        growth=(10_000, 8),
        problem=observational,
        in_r=InR(
            "matchit",
            "coef(matchit(f, d, replace = TRUE)$model)",
            setup="library(MatchIt)",
            # MatchIt 4.5.1 can miss a nearer control, so only the logistic fits must agree.
            agree=lambda ours, theirs: CLOSELY(ours[1:], theirs),
        ),
    ),
]
