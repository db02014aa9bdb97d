"""The lasso."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from betahat.data.arguments import checked
from betahat.data.folds import USUAL_FOLDS
from betahat.data.kinds import Seed
from betahat.numerics.arrays import Array
from betahat.numerics.lasso_path import lasso_path, unsolved_error
from betahat.numerics.lasso_sweeps import swept_paths
from betahat.statistics import penalties
from betahat.statistics.models.penalised import PenalisedFit, Penalty, fit_penalised
from betahat.statistics.models.standardised import Fold, Standardised

_NUMBERS_PER_CHECK = 2**14


@checked
def lasso(
    formula: Any,
    data: Any,
    *,
    lam: Any = None,
    folds: Any = USUAL_FOLDS,
    intercept: bool = True,
    seed: Seed = 0,
) -> PenalisedFit:
    r"""The lasso, with lam given or chosen by cross-validation (pen-13, pen-14, pen-16).

    .. math:: \hat\lambda = \arg\min_\lambda \frac{1}{K} \sum_{k=1}^K \mathrm{MSE}_k(\lambda),
        \quad b = \arg\min_b \mathrm{SSE} + \hat\lambda \sum_j \lvert b_j \rvert

    The arguments are those of :func:`betahat.ridge`. The solution is exact, so a predictor that
    is dropped has a coefficient of exactly 0. Of identical columns, the first takes the effect.

    Examples
    --------
    >>> import betahat as bh
    >>> bh.lasso("mpg ~ wt + hp + qsec", bh.datasets.load("mtcars"), lam=100)
    Lasso: mpg ~ wt + hp + qsec
    32 rows
                   coef standardised
    Intercept     32.03
    wt           -2.900       -2.793
    hp         -0.01781       -1.202
    qsec              0            0
    lam = 100.0; R² = 0.7431; slopes that are not 0: 2 of 3
    """
    penalty = Penalty("Lasso", _grid, _verified_path, _predictions)
    return fit_penalised(
        penalty, formula, data, lam=lam, folds=folds, intercept=intercept, seed=seed
    )


def _grid(data: Standardised) -> Array:
    y = data.Y[:, 0]
    lam_max, largest = penalties.lasso_lam_max(data.Z, y), _largest_pull(data.Z, y)
    # If y is uncorrelated with every predictor, lam max is only rounding and sets no scale.
    top = lam_max if lam_max > 1e-13 * largest else largest
    return penalties.lasso_grid(top, n=data.n, p=data.p)


def _predictions(folds: list[Fold], lams: Array) -> Iterator[Array]:
    """Each fold's predictions, from its quick path if that is optimal to the last few digits."""
    Zs, ys = [fold.training.Z for fold in folds], [fold.training.Y[:, 0] for fold in folds]
    for fold, Z, y, path in zip(folds, Zs, ys, swept_paths(Zs, ys, lams), strict=True):
        if path is None or not _solved(Z, y, lams, path, tolerance=1e-13).all():
            path = _verified_path(Z, y, lams)
        yield fold.new_Z @ path.T


def _verified_path(Z: Array, y: Array, lams: Array) -> Array:
    path = lasso_path(Z, y, lams)
    solved = _solved(Z, y, lams, path, tolerance=1e-9)
    if not solved.all():
        raise unsolved_error(lams[~solved].max())
    return path


def _solved(Z: Array, y: Array, lams: Array, path: Array, *, tolerance: float) -> np.ndarray:
    """For each lam, whether its row of the path meets the optimality conditions."""
    rounding = 1e-13 * np.vecdot(Z, Z, axis=0).max()
    # The formula broadcasts, with a column for each lam. A few at a time keep its work small.
    count, gaps = max(_NUMBERS_PER_CHECK // Z.shape[1], len(Z) // 16, 4), []
    for start in range(0, len(lams), count):
        b, lam = path[start : start + count].T, lams[start : start + count]
        gap = penalties.lasso_kkt_gap(Z, y[:, None], b, lam)  # type: ignore[arg-type]
        gaps.append(gap.max(axis=0) - rounding * np.abs(b).sum(axis=0))
    return np.concatenate(gaps) <= tolerance * _largest_pull(Z, y)


def _largest_pull(Z: Array, y: Array) -> float:
    """What lam max would be if y lay along the longest column."""
    return float(2 * np.sqrt(np.vecdot(Z, Z, axis=0).max()) * np.linalg.norm(y))
