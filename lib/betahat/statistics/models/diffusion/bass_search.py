"""The least squares search for a Bass curve.

m is linear, so only the shape is searched: from a grid, since a regression's starting values often
fail. At its edges the family turns into an exponential or a spike. Those are fitted apart, which
tells a true minimum from a search that is drifting off to infinity.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.optimize import isotonic_regression

from betahat.errors import BetahatError
from betahat.numerics.arrays import Array
from betahat.numerics.shape_fit import fit_shape, misfits
from betahat.statistics.diffusion import period_adoptions

_LONGEST_LULL = 300  # the limit of log(1 + q/p), which keeps p squared inside float64
_FASTEST = 50  # the limit of p + q
_BOUNDS = np.array([[-30, 0], [np.log(_FASTEST), _LONGEST_LULL]])
_MOST_BINS = 60
# A curve that leaves less than this share of the squares has no distant rival.
_CLOSE_FIT = 0.05


def best_curve(t: Array, adoptions: Array) -> tuple[float, float, float]:
    """The m, p and q of least squares, or an error that says why there are none."""
    size = float(np.linalg.norm(adoptions))
    y = adoptions / size
    fits = []
    for start in _starts(t, y):
        fits.append(fit_shape(lambda point: _bass(t, point), y, start, _BOUNDS))
        if fits[-1].sse < _CLOSE_FIT and fits[-1].inside:
            break
    best = min(fits, key=lambda fit: fit.sse)
    # An exponential only rises or only falls, so it cannot beat the best sequence that does.
    monotone = min(np.sum((z - isotonic_regression(z).x) ** 2) for z in (y, y[::-1]))
    rate, edge_sse = (0.0, monotone) if _beats(monotone, best.sse) else _exponential(t, y)

    pair = int(np.argmax(y[:-1] ** 2 + y[1:] ** 2))
    rest = y[:pair] @ y[:pair] + y[pair + 2 :] @ y[pair + 2 :]
    if not _beats(float(rest), min(best.sse, edge_sse)):
        raise BetahatError(
            "The adoptions cannot determine p and q: the best curve is a spike within two periods. "
            "Check for a wrong entry, or count in shorter periods."
        )
    if _beats(edge_sse, best.sse):
        if not best.converged or best.point[1] > _LONGEST_LULL - 1:
            raise BetahatError(
                "The Bass fit did not converge. Start the series at the launch, with no long run "
                "of zeros before it, and include the periods round the peak."
            )
        p, q = _rates(*best.point)
    elif rate < -1e-7:
        p, q = -rate / t[-1], 0.0
    else:
        raise BetahatError(
            "The adoptions cannot determine m, the size of the market: they show no sign of "
            "slowing towards a peak, so a larger m always fits as well or better. Add later "
            "periods, and pass the adoptions of each period rather than running totals."
        )
    shape = np.asarray(period_adoptions(t, 1, p, q))
    return size * float(shape @ y / (shape @ shape)), float(p), float(q)


def _beats(rival: float, best: float) -> bool:
    return best < rival * (1 - 1e-8) - 1e-26


def _rates(log_speed: Any, lull: Any) -> tuple[Any, Any]:
    """p and q from log(p + q) and log(1 + q/p), in which the valley of good fits is straighter."""
    return np.exp(log_speed - lull), np.exp(log_speed) * -np.expm1(-lull)


def _bass(t: Array, point: Array) -> tuple[Array, Array]:
    """The curve, and the slopes of its log by each coordinate, less any part that is constant."""
    p, q = _rates(*point)
    before = t - 1
    start, end = np.exp(-(p + q) * before), np.exp(-(p + q) * t)
    start, end = start / (p + q * start), end / (p + q * end)
    by_speed = q * (t * end + before * start) - t
    return np.asarray(period_adoptions(t, 1, p, q)), (p + q) * np.array([by_speed, -start - end])


def _starts(t: Array, y: Array) -> Iterator[Array]:
    """Promising points of a grid of speeds and peak times, the best first."""
    speeds = 0.5 / t[-1] * (10 * t[-1]) ** (np.arange(12)[:, None] / 11)
    peaks = np.append((np.arange(33) / 20 - 0.2) * t[-1], t[y.argmax()] - 0.5)
    lulls = np.minimum(np.logaddexp(0, speeds * peaks), _LONGEST_LULL - 1)
    p, q = _rates(np.log(speeds[..., None]), lulls[..., None])
    times, means, roots = _binned(t, y)
    sse = misfits(period_adoptions(times, 1, p, q) * roots, means * roots)
    # The three best speeds often share one valley, so the best other valleys come after them.
    leaders = [(row, sse[row].argmin()) for row in sse.min(axis=1).argsort(kind="stable")[:3]]
    points = np.dstack(np.broadcast_arrays(np.log(speeds), lulls))
    yield from (points[cell] for cell in leaders)
    around = sliding_window_view(np.pad(sse, 1, mode="edge"), (3, 3)).min(axis=(2, 3))
    valleys = sorted(map(tuple, np.argwhere(sse == around)), key=sse.__getitem__)[:3]
    yield from (points[cell] for cell in valleys if cell not in leaders)


def _binned(t: Array, y: Array) -> tuple[Array, Array, Array]:
    """A long series as mean times, mean values and root counts, finest where spikes would sit."""
    if len(t) <= 2 * _MOST_BINS:
        return t, y, np.ones(len(t))
    steps, top = 2 ** np.arange(len(t).bit_length()), y.argmax()
    even = np.arange(_MOST_BINS) * len(t) // _MOST_BINS
    edges = np.unique(
        np.concatenate([even, steps, top + steps, top + 1 - steps]).clip(0, len(t) - 1)
    )
    counts = np.diff(edges, append=len(t))
    return np.add.reduceat(t, edges) / counts, np.add.reduceat(y, edges) / counts, np.sqrt(counts)


def _exponential(t: Array, y: Array) -> tuple[float, float]:
    """The best exponential's rate over the whole span, and its sum of squares."""
    span = t[-1]

    def shape(rate: Array) -> tuple[Array, Array]:
        times = t / span - (rate > 0)
        return np.exp(rate * times), times[None]

    rates = np.array([-30, -10, -3, -1, 0.1, 1, 3, 10, 30])[:, None]
    start = rates[misfits(shape(rates)[0], y).argmin()]
    fit = fit_shape(shape, y, start, np.array([[-_FASTEST * span], [_FASTEST * span]]))
    return fit.point[0], fit.sse
