"""The Box-Cox profile likelihood, its maximum and its level sets, from one factorisation."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import optimize, special

from betahat.errors import BetahatError
from betahat.numerics.arrays import Array
from betahat.numerics.projection import Projection

# Searches step in units of 1 / span, the power that changes the responses' ratios by a factor e.
_FARTHEST = 2.0**64
# Closer to the peak than this, in those units, a parabola finds it better than a search.
_NEAR = 1e-4
# The most by which an SSE found by subtraction may magnify rounding.
_TOLERATED_LOSS = 1e4


@dataclass(frozen=True, eq=False)
class PowerProfile:
    """The log-likelihood of each power of a positive y, with the coefficients profiled out.

    Nothing is raised to a power but ratios to the extreme response, which cannot overflow, and
    keep their digits however large, small or close together the responses are.
    """

    projection: Projection
    y: Array
    _known: dict[float, float] = field(default_factory=dict, init=False, repr=False)

    def __call__(self, lam: float) -> float:
        if lam not in self._known:
            logs, anchor = self._from_top if lam > 0 else self._from_bottom
            sse, n = max(self._sse_and_rounding(lam)), len(self.y)
            height = -n / 2 * np.log(sse / n) + (lam - 1) * logs.sum() - n * np.log(anchor)
            self._known[lam] = float(height)
        return self._known[lam]

    @cached_property
    def best(self) -> float:
        """The power of highest likelihood, however far from the usual range it lies."""
        height = {t: self(t / self._span) for t in (-4.0, -1.0, 0.0, 1.0, 4.0)}
        while (top := max(height, key=height.__getitem__)) in (min(height), max(height)):
            if abs(top) > _FARTHEST:
                raise _no_maximum_error()
            height[2 * top] = self(2 * top / self._span)
        bounds = max(t for t in height if t < top), min(t for t in height if t > top)
        found = optimize.minimize_scalar(
            lambda t: -self(t / self._span), bounds=bounds, options={"xatol": _NEAR}
        )
        t = self._vertex(found.x if -found.fun > height[top] else top)
        # One power may fit exactly. If its neighbour does too, only rounding made the peak.
        sse, rounding = self._sse_and_rounding((t + np.copysign(1, t) + t / 4) / self._span)
        if sse <= 100 * rounding:
            raise _no_maximum_error()
        return float(t / self._span)

    def cutoff(self, level: float) -> float:
        """The log-likelihood that a power must reach to be in the interval."""
        return self(self.best) - special.chdtri(1, 1 - level) / 2

    def interval(self, level: float) -> tuple[float, float]:
        """The ends of the likelihood interval: infinite where the profile never falls enough."""
        cutoff = self.cutoff(level)
        return self._crossing(cutoff, -1 / self._span), self._crossing(cutoff, 1 / self._span)

    def _vertex(self, t: float) -> float:
        """The peak near t, from the scaled SSE, which is smooth even where a power fits exactly."""
        for step in _NEAR * (1 + abs(t) / 4) / 100.0 ** np.arange(4):
            left, middle, right = (self(each / self._span) for each in (t - step, t, t + step))
            before, after = np.expm1(2 * (middle - np.array([left, right])) / len(self.y))
            if abs(before - after) < 4 * (before + after):
                t += step / 2 * (before - after) / (before + after)
            # Only a peak that is sharp at this scale needs a closer look.
            if before + after < 1e-6:
                break
        return t

    def _crossing(self, cutoff: float, step: float) -> float:
        while self(self.best + step) > cutoff:
            if abs(step) * self._span > _FARTHEST:
                return float(np.copysign(np.inf, step))
            step *= 2
        peak = self(self.best)

        def beyond(lam: float) -> float:
            # The root of the fall is nearly straight in lam, so few steps are needed. Rounding
            # stops them within 1e-8 standard errors, where more would only chase noise.
            return round(max(peak - self(lam), 0) ** 0.5 - float(peak - cutoff) ** 0.5, 8)

        return optimize.brentq(beyond, self.best, self.best + step)

    def _sse_and_rounding(self, lam: float) -> tuple[float, float]:
        """For the transformed y over anchor ** lam: its SSE, and the most that rounding gives."""
        logs, anchor = self._from_top if lam > 0 else self._from_bottom
        projection, powered = self.projection, _power(logs, lam)
        if not self._absorbs_shifts:
            powered = powered - _power(np.asarray(-np.log(anchor)), lam)
        if projection.weights is not None:
            powered = powered * projection.root_weights
        rounding = projection.rounding**2 * float(powered @ powered)
        # Pythagoras needs one reading of the basis. Where it would cancel, take out the fit first.
        for _ in range(2):
            total, effects = float(powered @ powered), powered @ projection.basis
            sse = total - float(effects @ effects)
            if sse * _TOLERATED_LOSS > total * projection.factor.condition**2:
                return sse, rounding
            powered = powered - projection.basis @ effects
        return float(powered @ powered), rounding

    @cached_property
    def _absorbs_shifts(self) -> bool:
        """Whether X can fit a constant, by an intercept or by all the levels of a factor."""
        if np.all(self.projection.X[:, 0] == 1):
            return True
        ones = self.projection.root_weights
        left = np.linalg.norm(self.projection.residuals(ones))
        return bool(left <= 10 * self.projection.rounding * np.linalg.norm(ones))

    @cached_property
    def _from_top(self) -> tuple[Array, float]:
        # The transform's "- 1" is the power of a response of 1, which counts unless X absorbs it.
        return _log_ratios(self.y, self.y.max(initial=0 if self._absorbs_shifts else 1))

    @cached_property
    def _from_bottom(self) -> tuple[Array, float]:
        return _log_ratios(self.y, self.y.min(initial=np.inf if self._absorbs_shifts else 1))

    @cached_property
    def _span(self) -> float:
        return float(max(-self._from_top[0].min(), self._from_bottom[0].max()))


def _log_ratios(y: Array, anchor: float) -> tuple[Array, float]:
    logs, near = np.log(y) - np.log(anchor), np.abs(y - anchor) < anchor / 2
    logs[near] = np.log1p((y[near] - anchor) / anchor)
    return logs, anchor


def _power(logs: Array, lam: float) -> Array:
    if not lam:
        return logs
    powered = np.asarray(lam * logs)
    return np.divide(np.expm1(powered, out=powered), lam, out=powered)


def _no_maximum_error() -> BetahatError:
    return BetahatError(
        "The Box-Cox likelihood has no maximum: the model fits a whole range of powers of the "
        "response exactly, or ever better as the power grows. Add rows, or fit fewer terms."
    )
