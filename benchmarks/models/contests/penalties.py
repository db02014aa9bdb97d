"""Ridge, the lasso and the component methods, each with its cross-validation."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.linear_model import LassoCV, LinearRegression, Ridge
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import betahat as bh
from benchmarks.models.contest import Contest, Entry, InR, within
from benchmarks.models.problems import regression

FOLDS, COMPONENTS = 10, 10
RIDGE_LAMS = np.geomspace(0.01, 1e4, 100)
R_FOLDS = f"fold <- (seq_len(nrow(d)) - 1) %% {FOLDS} + 1"
R_COLUMNS = "X <- model.matrix(f, d)[, -1]"


def equal_folds(rng, n, p, **options):
    """With folds of one size, pooling their errors is the same as averaging them."""
    return regression(rng, n - n % FOLDS, p, **options)


def folds(y):
    return np.arange(len(y)) % FOLDS


def ours(work):
    """``work`` takes the model's first two arguments, and then y."""
    return Entry(
        "betahat",
        formula=lambda p: work(p.formula, p.frame, p.y),
        arrays=lambda p: work(p.X, p.y, p.y),
    )


def theirs(name, work):
    def columns(frame):
        return pd.get_dummies(frame.drop(columns="y"), drop_first=True).to_numpy(float)

    return Entry(name, lambda p: work(columns(p.frame), p.y), lambda p: work(p.X, p.y))


def grid_search(model, grid, X, y):
    """Each candidate's cross-validated error. The best is then fitted to all the rows."""
    search = GridSearchCV(
        model, grid, cv=PredefinedSplit(folds(y)), scoring="neg_mean_squared_error"
    )
    return -search.fit(X, y).cv_results_["mean_test_score"]


def ridge(formula, data, y):
    return bh.ridge(formula, data, lam=RIDGE_LAMS, folds=folds(y)).cv.mse


def lasso_alphas(y):
    """Penalties for the mean squared error, which start above lam max."""
    return y.std() * np.geomspace(1, 1e-3 if len(y) > 120 else 1e-2, 100)


def lasso(formula, data, y):
    lams = 2 * len(y) * (1 - 1 / FOLDS) * lasso_alphas(y)
    return bh.lasso(formula, data, lam=lams, folds=folds(y)).cv.mse


def their_lasso(X, y):
    search = LassoCV(alphas=lasso_alphas(y), cv=PredefinedSplit(folds(y)))
    return search.fit(StandardScaler().fit_transform(X), y).mse_path_.mean(axis=1)


def curves_agree(ours, theirs):
    """LassoCV cannot standardise in each fold, which shifts the steep part of its curve."""
    return within(0.002)(ours.min(), theirs.min()) and within(0.05)(ours, theirs)


def components(model, formula, data, y):
    return model(formula, data, max_components=COMPONENTS, folds=folds(y)).cv.mse


def pca(X):
    fit = bh.pca(X)
    return fit.variances / fit.variances.sum(), np.abs(
        fit.scores.iloc[0, :3] / fit.scores.iloc[1, :3]
    )


def their_pca(X):
    model = make_pipeline(StandardScaler(), PCA())
    scores = model.fit_transform(X)
    return model[-1].explained_variance_ratio_, np.abs(scores[0, :3] / scores[1, :3])


def in_glmnet(alpha, lams):
    return InR(
        "cv.glmnet",
        f"{R_COLUMNS}; cv.glmnet(X, d$y, alpha = {alpha}, lambda = lams, foldid = fold)$cvm",
        f"library(glmnet); {R_FOLDS}; s <- sqrt(mean((d$y - mean(d$y))^2)); lams <- {lams}",
        agree=within(0.02),
    )


def in_pls(function):
    return InR(
        function,
        f"fit <- {function}(f, {COMPONENTS}, data = d, scale = TRUE, validation = 'CV', "
        "segments = split(seq_len(nrow(d)), fold)); fit$validation$PRESS / nrow(d)",
        f"library(pls); {R_FOLDS}",
    )


COUNTS = range(1, COMPONENTS + 1)
RIDGE = Contest(
    "ridge",
    ours(ridge),
    theirs(
        "scikit-learn",
        partial(
            grid_search, make_pipeline(StandardScaler(), Ridge()), {"ridge__alpha": RIDGE_LAMS}
        ),
    ),
    small=(150, 12),
    large=(5_000, 80),
    growth=(5_000, 20),
    targets={"small": 300, "large": 300},
    problem=equal_folds,
    in_r=replace(
        in_glmnet(0, "10^seq(4, -2, length.out = 100) * s / (0.9 * nrow(d))"),
        agree=lambda ours, theirs: within(0.02)(ours, theirs[::-1]),
    ),
)
LASSO = Contest(
    "lasso",
    ours(lasso),
    theirs("LassoCV", their_lasso),
    small=(150, 12),
    large=(20_000, 100),
    growth=(5_000, 20),
    targets={"small": 4, "large": 4},
    problem=equal_folds,
    agree=curves_agree,
    in_r=in_glmnet(1, "s * 10^seq(0, if (nrow(d) > 120) -3 else -2, length.out = 100)"),
)
PLS = Contest(
    "pls",
    ours(partial(components, bh.pls)),
    theirs("scikit-learn", partial(grid_search, PLSRegression(), {"n_components": COUNTS})),
    small=(150, 12),
    large=(20_000, 50),
    growth=(5_000, 20),
    targets={"small": 50, "large": 50},
    problem=equal_folds,
    in_r=in_pls("plsr"),
)
PCR = replace(
    PLS,
    name="pcr",
    ours=ours(partial(components, bh.pcr)),
    peer=theirs(
        "scikit-learn",
        partial(
            grid_search,
            make_pipeline(StandardScaler(), PCA(), LinearRegression()),
            {"pca__n_components": COUNTS},
        ),
    ),
    targets={"large": 2},
    in_r=in_pls("pcr"),
)
CONTESTS = [
    RIDGE,
    LASSO,
    PLS,
    PCR,
    Contest(
        "pca",
        Entry("betahat", lambda p: pca(p.frame.iloc[:, :-1]), lambda p: pca(p.X)),
        Entry("scikit-learn", lambda p: their_pca(p.frame.iloc[:, :-1]), lambda p: their_pca(p.X)),
        small=(150, 12),
        large=(100_000, 50),
        growth=(20_000, 20),
        problem=partial(regression, levels=0),
        floor=Entry("XᵀX and XV", arrays=lambda p: (p.X @ (p.X.T @ p.X))[0]),
        in_r=InR(
            "prcomp",
            "fit <- prcomp(d[-ncol(d)], scale. = TRUE); "
            "c(fit$sdev^2 / sum(fit$sdev^2), abs(fit$x[1, 1:3] / fit$x[2, 1:3]))",
        ),
    ),
]
