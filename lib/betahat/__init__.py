"""betahat: a regression course for Jupyter, and the library under it.

Each public name loads on first use, so ``import betahat`` itself costs nothing.
"""

from pkgutil import resolve_name
from typing import Any

from betahat.errors import BetahatError, UnknownAttributeError, unknown_name

_OBJECTS = {
    "ols": "statistics.models.ols:ols",
    "compare": "statistics.models.ols.linear_hypotheses:compare",
    "boxcox": "statistics.models.boxcox:boxcox",
    "stepwise": "statistics.models.selection.stepwise:stepwise",
    "best_subsets": "statistics.models.selection.best_subsets:best_subsets",
    "tree_importance": "statistics.models.selection.tree_importance:tree_importance",
    "cross_validate": "statistics.models.prediction.cross_validation:cross_validate",
    "ancova": "statistics.models.ancova:ancova",
    "pca": "statistics.models.components.pca:pca",
    "pcr": "statistics.models.components.pcr:pcr",
    "pls": "statistics.models.components.pls:pls",
    "ridge": "statistics.models.penalties.ridge:ridge",
    "lasso": "statistics.models.penalties.lasso:lasso",
    "robust": "statistics.models.robustness.robust:robust",
    "lad": "statistics.models.robustness.lad:lad",
    "lms": "statistics.models.robustness.lms:lms",
    "bass": "statistics.models.diffusion.bass:bass",
    "james_stein": "statistics.models.james_stein:james_stein",
    "iv": "statistics.models.causal.iv:iv",
    "did": "statistics.models.causal.did:did",
    "match": "statistics.models.causal.match:match",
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
