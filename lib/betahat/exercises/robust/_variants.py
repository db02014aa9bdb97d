"""Huber's reweighting with parts that can be swapped, and the slips made in one step of it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from betahat.checking import Mistake
from betahat.exercises._fits import any_fit
from betahat.numerics.arrays import Array
from betahat.statistics.robustness import huber, mad_scale


def weighted_fit(X: Array, y: Array, w: Array) -> Array:
    """Weighted least squares that has an answer even for a wrong method's weights."""
    root = np.sqrt(w)
    return any_fit(X * root[:, None], y * root)


def step(
    X: Array,
    y: Array,
    b: Array,
    k: float,
    *,
    scale: Callable[[Array], float] = mad_scale,
    weigh: Callable[[Array, float], Array] = huber.weight_of,
) -> Array:
    """One reweighting."""
    r = y - X @ b
    return weighted_fit(X, y, weigh(r / max(scale(r), 1e-12), k))


def fit(
    X: Array,
    y: Array,
    k: float,
    *,
    steps: int = 200,
    size: Callable[[Array], Array] = np.abs,
    **parts: Any,
) -> Array:
    """Reweighting from least squares, until the ``size`` of every change is small."""
    b = weighted_fit(X, y, np.ones(len(y)))
    for _ in range(steps):
        last, b = b, step(X, y, b, k, **parts)
        if size(b - last).max() < 1e-5:
            break
    return b


def centred_scale(r: Array) -> float:
    """The robust scale about the median, not about 0."""
    return mad_scale(r - np.median(r))


def scaled_by_y(method: Callable[..., Array]) -> Mistake:
    """The slip of giving ``step`` or ``fit`` the scale of the response."""
    return Mistake(
        "scale of y",
        lambda X, y, *rest: method(X, y, *rest, scale=lambda r: mad_scale(y)),
        "This takes the scale of y itself, trend and all. The ruler should measure the residuals.",
    )


def step_slips(adapt: Callable[..., Callable[..., Any]]) -> list[Mistake]:
    """The mistakes inside a step. ``adapt`` turns the swapped part into an exercise's answer."""
    return [
        Mistake(
            "residuals not scaled",
            adapt(scale=lambda r: 1.0),
            "This weighs the raw residuals, so the units of y decide which rows are outliers. "
            "In what units is k measured?",
            trap="trap-95",
        ),
        Mistake(
            "scale without 0.6745",
            adapt(scale=lambda r: np.median(np.abs(r))),
            "This scales by the bare median size, which is only about two thirds of σ, "
            "so too many rows lose weight.",
            trap="trap-96",
        ),
        Mistake(
            "scale about the median",
            adapt(scale=centred_scale),
            "This centres the residuals before finding their scale. Measure them from the fit.",
            trap="trap-96",
        ),
        Mistake(
            "scaled by the standard deviation",
            adapt(scale=np.std),
            "This scales by the standard deviation, which the outliers inflate and then hide in.",
        ),
        Mistake(
            "multiplied by the scale",
            adapt(scale=lambda r: 1 / max(mad_scale(r), 1e-12)),
            "This multiplies the residuals by their scale. A scaled residual has no units.",
        ),
        Mistake(
            "weights squared",
            adapt(weigh=lambda u, k: huber.weight_of(u, k) ** 2),
            "This gives each row the square of its weight, as when the rows are multiplied by w "
            "before least squares squares them.",
            trap="trap-93",
        ),
        Mistake(
            "roots of the weights",
            adapt(weigh=lambda u, k: np.sqrt(huber.weight_of(u, k))),
            "This gives each row the root of its weight. "
            "Each squared residual should count w times.",
        ),
    ]
