"""betahat: a regression course for Jupyter, and the library under it.

Each public name loads on first use, so ``import betahat`` itself costs nothing.
"""

from pkgutil import resolve_name
from typing import Any

from betahat.errors import BetahatError, UnknownAttributeError, unknown_name

_OBJECTS = {
    "ols": "statistics.models.ols:ols",
    "compare": "statistics.models.linear_hypotheses:compare",
    "boxcox": "statistics.models.boxcox:boxcox",
    "stepwise": "statistics.models.stepwise:stepwise",
    "best_subsets": "statistics.models.best_subsets:best_subsets",
    "tree_importance": "statistics.models.tree_importance:tree_importance",
    "cross_validate": "statistics.models.cross_validation:cross_validate",
    "ancova": "statistics.models.ancova:ancova",
    "pca": "statistics.models.pca:pca",
    "pcr": "statistics.models.pcr:pcr",
    "pls": "statistics.models.pls:pls",
    "ridge": "statistics.models.ridge:ridge",
    "lasso": "statistics.models.lasso:lasso",
    "robust": "statistics.models.robust:robust",
    "lad": "statistics.models.lad:lad",
    "lms": "statistics.models.lms:lms",
    "bass": "statistics.models.bass:bass",
    "james_stein": "statistics.models.james_stein:james_stein",
    "iv": "statistics.models.iv:iv",
    "did": "statistics.models.did:did",
    "match": "statistics.models.match:match",
    "datasets": "data.datasets",
    "personal_sample": "data.samples:personal_sample",
    "plots": "plots",
    "explore": "explore",
    "apply": "study:apply",
    "check": "study:check",
    "evaluate": "study:evaluate",
    "hint": "study:hint",
    "progress": "study:progress",
    "solution": "study:solution",
}
# A topic is a module of plain formulas. Its public namespace checks their arguments first.
_TOPICS = {
    "inference": "statistics.inference",
    "slr": "statistics.slr",
    "mlr": "statistics.mlr",
    "hypotheses": "statistics.hypotheses",
    "diagnostics": "statistics.diagnostics",
    "transforms": "statistics.transforms",
    "selection": "statistics.selection",
    "prediction": "statistics.prediction",
    "covariates": "statistics.covariates",
    "components": "statistics.components",
    "penalties": "statistics.penalties",
    "robustness": "statistics.robustness",
    "diffusion": "statistics.diffusion",
    "shrinkage": "statistics.shrinkage",
    "causal": "statistics.causal",
}

__all__ = ["BetahatError"]
__all__ += [*_OBJECTS, *_TOPICS]


def __getattr__(name: str) -> Any:
    if name in _OBJECTS:
        value = resolve_name(f"betahat.{_OBJECTS[name]}")
    elif name in _TOPICS:
        from betahat.data.arguments import checked_namespace

        value = checked_namespace(f"betahat.{name}", resolve_name(f"betahat.{_TOPICS[name]}"))
    else:
        raise UnknownAttributeError(str(unknown_name("betahat name", name, __all__)))
    globals()[name] = value
    return value


def __dir__() -> list[str]:
    return __all__
