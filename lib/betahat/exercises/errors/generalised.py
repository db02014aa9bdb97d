"""Generalised least squares with AR(1) errors (17_errors/2_time)."""

from collections.abc import Callable

import numpy as np

from betahat.checking import Function, Mistake
from betahat.exercises._taught import names_of
from betahat.exercises.errors import _cases
from betahat.numerics.arrays import Array
from betahat.statistics import covariances, mlr
from betahat.statistics.covariances import prais_winsten
from betahat.statistics.covariances.generalised import likelihood_from


def _fit(X: Array, y: Array) -> tuple[Array, Array]:
    return mlr.coefficients(X, y), mlr.standard_errors(X, y)


def _fit_after(transform: Callable[[Array, float], Array]) -> Callable[..., tuple[Array, Array]]:
    return lambda X, y, rho: _fit(transform(X, rho), transform(y, rho))


def _first_row_scaled_by(factor: Callable[[float], float]) -> Callable[..., tuple[Array, Array]]:
    return _fit_after(
        lambda v, rho: np.concatenate([factor(rho) * v[:1], prais_winsten(v, rho)[1:]])
    )


def _with_plain_residuals(X: Array, y: Array, rho: float) -> tuple[Array, Array]:
    b, se = _fit_after(prais_winsten)(X, y, rho)
    return b, se * np.linalg.norm(y - X @ b) / np.linalg.norm(prais_winsten(y - X @ b, rho))


AR1_FIT = Function(
    "errors.ar1_fit",
    arguments="X, y, rho",
    reference=_fit_after(prais_winsten),
    steps=lambda X, y, rho: {
        "the first row's factor": np.sqrt(1 - rho**2),
        "the transformed X": prais_winsten(X, rho),
        "the transformed y": prais_winsten(y, rho),
        "the coefficients": _fit_after(prais_winsten)(X, y, rho)[0],
    },
    inputs=lambda rng, size: (*_cases.series(rng, size), float(rng.choice([-0.6, 0.3, 0.6, 0.8]))),
    examples=[([[1, 1], [1, 2], [1, 3], [1, 4]], [9, 7, 4, 3], 0.0)],
    allows=names_of(
        covariances.newey_west_covariance, covariances.ar1_correlation, covariances.gls_coefficients
    ),
    mistakes=[
        Mistake(
            "first row dropped",
            _fit_after(lambda v, rho: prais_winsten(v, rho)[1:]),
            "This is Cochrane and Orcutt's fit, which loses a row. Keep it, suitably scaled.",
        ),
        Mistake(
            "first row not scaled",
            _first_row_scaled_by(lambda rho: 1),
            "The first row's error is ε₁, which varies more than an innovation. Scale that row.",
        ),
        Mistake(
            "first row scaled without the root",
            _first_row_scaled_by(lambda rho: 1 - rho**2),
            "Multiplying a row by c multiplies its variance by c².",
        ),
        Mistake(
            "first row divided",
            _first_row_scaled_by(lambda rho: (1 - rho**2) ** -0.5),
            "The first row's variance is too large already. Its factor must be below 1.",
        ),
        Mistake(
            "ones not transformed",
            lambda X, y, rho: _fit(
                mlr.design_matrix(prais_winsten(X[:, 1:], rho)), prais_winsten(y, rho)
            ),
            "The column of ones is a part of each row's equation. Transform it too.",
        ),
        Mistake(
            "only y transformed",
            lambda X, y, rho: _fit(X, prais_winsten(y, rho)),
            "Whatever is done to one side of an equation must be done to the other.",
        ),
        Mistake(
            "the row before with the wrong sign",
            _fit_after(lambda v, rho: prais_winsten(v, -rho)),
            "This adds ρ times the row before. To cancel what was carried over, subtract it.",
        ),
        Mistake(
            "s² from the untransformed residuals",
            _with_plain_residuals,
            "This s² comes from the original rows. Take it from the residuals of the transformed "
            "rows.",
        ),
        Mistake(
            "standard errors of the untransformed rows",
            lambda X, y, rho: (_fit_after(prais_winsten)(X, y, rho)[0], mlr.standard_errors(X, y)),
            "These standard errors come from the original rows. Take them from the transformed "
            "rows.",
        ),
    ],
    hints=[
        "Treat X and y alike. `v[1:] - rho * v[:-1]` works for a vector and for a matrix.",
        "Find $c$ such that $\\operatorname{Var}(c\\,\\varepsilon_1) = \\sigma_u^2$.",
        "Put `np.sqrt(1 - rho**2) * v[:1]` on top with `np.concatenate`. Then use "
        "`bh.mlr.coefficients` and `bh.mlr.standard_errors`.",
    ],
)


def _sse(X: Array, y: Array, grid: Array) -> Array:
    """At every ρ in one factorisation, since a check needs some hundreds of these fits."""
    rows = np.column_stack([X, y])
    layers = np.array([prais_winsten(rows, rho) for rho in grid])
    return np.asarray(np.linalg.qr(layers, mode="r"))[:, -1, -1] ** 2


def _profile(X: Array, y: Array, grid: Array) -> Array:
    sums = _sse(X, y, grid)
    return np.array(
        [likelihood_from(sse, len(y), rho) for sse, rho in zip(sums, grid, strict=True)]
    )


def _peak_and_interval(
    profile: Array, grid: Array, drop: float = 1.92
) -> tuple[float, float, float]:
    kept = grid[profile >= profile.max() - drop]
    return grid[profile.argmax()], kept.min(), kept.max()


def _jacobian(times: float) -> Callable[..., tuple[float, float, float]]:
    """With a multiple of log(1 − ρ²) in place of a half."""
    return lambda X, y, grid: _peak_and_interval(
        _profile(X, y, grid) + (times - 0.5) * np.log(1 - grid**2), grid
    )


def _without_refitting(X: Array, y: Array, grid: Array) -> tuple[float, float, float]:
    return _peak_and_interval(_profile(X[:, :0], mlr.residuals(X, y), grid), grid)


def _only_y(X: Array, y: Array, grid: Array) -> tuple[float, float, float]:
    sums = np.linalg.lstsq(X, np.column_stack([prais_winsten(y, rho) for rho in grid]))[1]
    profile = [likelihood_from(sse, len(y), rho) for sse, rho in zip(sums, grid, strict=True)]
    return _peak_and_interval(np.array(profile), grid)


def _inputs(rng: np.random.Generator, size: int) -> tuple[Array, Array, Array]:
    grid = np.arange(-9, 10, 3) / 10 if size < 8 else np.arange(-19, 20) / 20
    while True:
        X, y = _cases.series(rng, size)
        profile = np.sort(_profile(X, y, grid))
        # Rounding must not decide the winner, nor 1.92 against 1.9207 an end.
        if profile[-1] - profile[-2] > 1e-6 and np.abs(profile[-1] - profile - 1.92).min() > 2e-3:
            return X, y, grid


ESTIMATE_RHO = Function(
    "errors.estimate_rho",
    arguments="X, y, grid",
    reference=lambda X, y, grid: _peak_and_interval(_profile(X, y, grid), grid),
    inputs=_inputs,
    steps=lambda X, y, grid: {
        "the SSE at each ρ": _sse(X, y, grid),
        "the best ρ": grid[_profile(X, y, grid).argmax()],
    },
    allows=names_of(prais_winsten),
    mistakes=[
        Mistake(
            "Jacobian left out",
            _jacobian(0),
            "This looks only at the SSE. Scaling the first row adds a term to the likelihood.",
        ),
        Mistake(
            "Jacobian not halved",
            _jacobian(1),
            "The first row is scaled by the root of 1 − ρ², so the log has a half before it.",
        ),
        Mistake(
            "Jacobian subtracted",
            _jacobian(-0.5),
            "The term in log(1 − ρ²) should be added. It is negative, and keeps ρ away from ±1.",
        ),
        Mistake(
            "lowest likelihood",
            lambda X, y, grid: _peak_and_interval(-_profile(X, y, grid), grid),
            "An SSE is best when small, but a likelihood is best when large.",
        ),
        Mistake(
            "only y transformed",
            _only_y,
            "Whatever is done to one side of an equation must be done to the other.",
        ),
        Mistake(
            "critical value not halved",
            lambda X, y, grid: _peak_and_interval(_profile(X, y, grid), grid, 3.84),
            "Twice the drop is compared with 3.84, so the drop itself may be only half of that.",
        ),
        Mistake(
            "coefficients not refitted",
            _without_refitting,
            "This transforms the ordinary residuals. Each ρ needs its own coefficients.",
        ),
    ],
    hints=[
        "Loop over the grid. `bh.covariances.prais_winsten(values, rho)` transforms X or y, and "
        "`bh.mlr.sse` fits them.",
        "With the log-likelihoods in an array `ell`, the best is `grid[np.argmax(ell)]`.",
        "Keep `grid[ell >= ell.max() - 1.92]`, and take its smallest and its largest.",
    ],
)

EXERCISES = [AR1_FIT, ESTIMATE_RHO]
