"""A screen for each assumption of a least squares fit, and the words for what it finds.

A doubt needs both evidence and size: with few rows chance makes large patterns, and with many
rows a harmless pattern is significant.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from betahat.data.numbers import is_constant
from betahat.errors import listing
from betahat.numerics.arrays import Array, centre
from betahat.statistics import slr
from betahat.statistics.diagnostics import shape
from betahat.statistics.diagnostics.collinearity import SERIOUS_INFLATION
from betahat.statistics.display import number
from betahat.statistics.inference import t_p_value
from betahat.statistics.models.ols.influence import projection, vif, weighted_residuals
from betahat.statistics.models.ols.solved import SolvedDesign

ALPHA = 0.01
_FEWEST_ON_A_SIDE = 5


@dataclass(frozen=True)
class Finding:
    """The size of a pattern, its p-value, and the doubt that it raises, if any."""

    size: float = np.nan
    p_value: float = np.nan
    doubt: str = ""


def curvature(fit: SolvedDesign) -> Finding:
    """Add the square of each predictor, then of the fitted values: Tukey's test."""
    onto, residuals, df = projection(fit), weighted_residuals(fit), fit.df_residual - 1
    shares: dict[str, float] = {}
    for name, values in _directions(fit):
        square = (centre(values) if fit.design.intercept else values) ** 2 * onto.root_weights
        square /= square.max()
        new = onto.residuals(square)
        # A dummy is its own square, and a square that is in the model has nothing new either.
        if np.linalg.norm(new) > max(1e-7, 100 * onto.rounding) * np.linalg.norm(square):
            shares[name] = min(float((new @ residuals) ** 2 / (new @ new)) / fit.sse, 1)
    if not shares:
        return Finding()
    name = max(shares, key=shares.__getitem__)
    share = shares[name]
    return _judge(
        share,
        _adjusted_p_value(share, df=df, tests=len(shares)),
        large=share > 0.01,
        doubt=f"Curvature: the residuals bend against {name}, and a squared term would remove "
        f"{share:.0%} of their sum of squares. Try one, or a transformation.",
    )


def unequal_spread(fit: SolvedDesign, standardized: Array) -> Finding:
    """Correlate the residuals' sizes with each direction, by ranks, which no outlier can sway."""
    known = ~np.isnan(standardized)
    sizes, tests = np.abs(standardized[known]), []
    if np.ptp(sizes) < 1e-8:
        return Finding()
    # Fligner and Killeen's scores: the sizes that normal errors of these ranks would have.
    normal_sizes = special.ndtri(0.5 + _ranks(sizes) / (2 * len(sizes) + 2))
    for where, scores in _orderings(fit, known):
        high = scores > scores.mean()
        if min(high.sum(), (~high).sum()) >= _FEWEST_ON_A_SIDE:
            ratio = sizes[high].mean() / sizes[~high].mean()
            tests.append((slr.correlation(scores, normal_sizes) ** 2, ratio, where))
    if not tests:
        return Finding()
    r2, ratio, where = max(tests)
    return _judge(
        ratio,
        # Not n - 2: residuals are tied together, as the two of a pair have one size.
        _adjusted_p_value(r2, df=fit.df_residual - 1, tests=len(tests)),
        large=not 0.8 <= ratio <= 1.25,
        doubt=f"Unequal spread: the residuals are {ratio:.2f} times as large {where}, so tests "
        "and intervals may mislead. Try a power of the response (bh.boxcox), or weights.",
    )


def skew(standardized: Array) -> Finding:
    """D'Agostino's test of the standardised residuals' skewness."""
    known = standardized[~np.isnan(standardized)]
    skewness, p_value = shape.skewness_test(known)
    # Heavy tails give skewness by chance. True skew also parts the mean from the median, by about
    # a sixth of the skewness in deviations.
    of_the_bulk = 6 * (known.mean() - np.median(known)) / known.std()
    side, cure = ("right", "A log or root") if skewness > 0 else ("left", "A power above 1")
    return _judge(
        skewness,
        p_value,
        large=min(abs(skewness), np.sign(skewness) * of_the_bulk) > 0.5,
        doubt=f"Skew: the residuals trail off to the {side} (skewness {skewness:.2f}). "
        f"{cure} of the response may help, unless a few outliers are the cause.",
    )


def heavy_tails(standardized: Array) -> Finding:
    """Anscombe and Glynn's test of their kurtosis, on one side: light tails do little harm."""
    excess, p_value = shape.heavy_tails_test(standardized[~np.isnan(standardized)])
    return _judge(
        excess,
        p_value,
        large=excess > 1,
        doubt=f"Heavy tails: extreme residuals are more common than normal errors allow (excess "
        f"kurtosis {excess:.1f}). Inspect those rows, and compare with bh.robust.",
    )


def collinearity(fit: SolvedDesign) -> Finding:
    """The largest variance inflation factor."""
    # With no intercept, all the levels of a factor make up a constant. That is no fault.
    factors = vif(fit).loc[np.isfinite].sort_values(ascending=False)
    serious = factors.index[factors > SERIOUS_INFLATION]
    doubt = (
        f"Collinearity: the variance inflation factor is above {SERIOUS_INFLATION} for "
        f"{listing(serious, most=4)}, and reaches {number(factors.max())}. Those coefficients are "
        "unstable, though predictions near the data are not. Drop or combine predictors, or "
        "centre them before taking powers and products."
    )
    return Finding(factors.max(), doubt=doubt if len(serious) else "")


def _judge(size: float, p_value: float, *, large: bool, doubt: str) -> Finding:
    return Finding(size, p_value, doubt if large and p_value < ALPHA else "")


def _adjusted_p_value(r2: float, *, df: int, tests: int) -> float:
    """Bonferroni's p-value for the largest of several squared correlations."""
    return min(1, tests * float(t_p_value(np.sqrt(np.divide(df * r2, 1 - r2)), df=df)))


def _directions(fit: SolvedDesign) -> Iterator[tuple[str, Array]]:
    """Each varying predictor, and the fitted values if they are not just one of those again."""
    design = fit.design
    named = zip(design.columns, design.X.T, strict=True)
    varying = [(f"'{name}'", values) for name, values in named if not is_constant(values)]
    yield from varying
    # Not y less the residuals, whose rounding would break ties in an order that depends on y.
    fitted = fit.solution.predict(design.X)
    if len(varying) > 1 and not is_constant(fitted):
        yield "the fitted values", fitted


def _ranks(values: Array) -> Array:
    return pd.Series(values).rank().to_numpy()


def _orderings(fit: SolvedDesign, rows: np.ndarray) -> Iterator[tuple[str, Array]]:
    """Ranks that would show a funnel in each direction, and a bow tie in the last."""
    name = None
    for name, values in _directions(fit):
        ranks = _ranks(values[rows])
        yield f"at the high end of {name} as at the low end", ranks
    if name and len(np.unique(ranks)) > 2:
        yield f"at both ends of {name} as in the middle", np.abs(centre(ranks))
