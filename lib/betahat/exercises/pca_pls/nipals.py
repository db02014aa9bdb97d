"""Deflation, and the whole of NIPALS (09_pca_pls/2_nipals)."""

from collections.abc import Callable
from dataclasses import astuple

import numpy as np

from betahat.checking import Function, Mistake
from betahat.exercises._taught import names_of
from betahat.exercises.pca_pls import _cases
from betahat.exercises.pca_pls.one_component import ITERATED, Parts, exchanged, half_pass
from betahat.numerics.arrays import Array
from betahat.statistics import components


def _slopes(E: Array, t: Array, u: Array) -> tuple[Array, float]:
    return components.x_loadings(E, t), components.inner_coefficient(u, t)


def _deflate(E: Array, F: Array, t: Array, c: Array, u: Array) -> tuple[Array, Array, Array, float]:
    p, b = _slopes(E, t, u)
    return *components.deflate(E, F, t, p, c, b), p, b


def _deflating_by(slopes: Callable[..., tuple[Array, float]]) -> Callable[..., object]:
    def answer(E: Array, F: Array, t: Array, c: Array, u: Array) -> object:
        p, b = slopes(E, t, u)
        return *components.deflate(E, F, t, p, c, b), p, b

    return answer


def _taking_from_f(part: Callable[..., Array]) -> Callable[..., object]:
    def answer(E: Array, F: Array, t: Array, c: Array, u: Array) -> object:
        left, _, p, b = _deflate(E, F, t, c, u)
        return left, F - part(F, t, c, u, b), p, b

    return answer


def _fitted_parts(t: Array, c: Array, p: Array, b: float) -> object:
    return np.outer(t, p), b * np.outer(t, c), p, b


def _nipals(E: Array, F: Array, m: int) -> Parts:
    return astuple(components.nipals(E, F, m))


def _scores_undeflated(E: Array, F: Array, m: int) -> Parts:
    W, _, *rest = _nipals(E, F, m)
    return W, E @ W, *rest


def _weights_as_loadings(E: Array, F: Array, m: int) -> Parts:
    W, T, C, _, b = _nipals(E, F, m)
    return W, T, C, W, b


def _only_last_slope(E: Array, F: Array, m: int) -> Parts:
    *matrices, b = _nipals(E, F, m)
    return *matrices, b[-1:]


DEFLATE = Function(
    "pca_pls.deflate",
    arguments="E, F, t, c, u",
    reference=_deflate,
    steps=lambda E, F, t, c, u: {
        "tᵀt": t @ t,
        "the part of E that t explains": np.outer(t, _slopes(E, t, u)[0]),
        "the part of F that t explains": _slopes(E, t, u)[1] * np.outer(t, c),
    },
    inputs=_cases.component,
    examples=[([[-1, 0], [-1, 1], [2, -1]], [[-1], [0], [1]], [-1, -1, 2], [1], [-1, 0, 1])],
    mistakes=[
        Mistake(
            "loadings not divided",
            _deflating_by(lambda E, t, u: (E.T @ t, _slopes(E, t, u)[1])),
            "Your p holds sums of products. What turns them into slopes on t?",
        ),
        Mistake(
            "loadings scaled to length 1",
            _deflating_by(lambda E, t, u: (half_pass(E, t)[0], _slopes(E, t, u)[1])),
            "Your p has length 1, as weights do. Loadings are slopes, and keep their size.",
        ),
        Mistake(
            "divided by the length of t",
            _deflating_by(lambda E, t, u: (E.T @ t / np.sqrt(t @ t), u @ t / np.sqrt(t @ t))),
            "A slope on t divides by its sum of squares, with no root.",
        ),
        Mistake(
            "t regressed on u",
            _deflating_by(lambda E, t, u: (_slopes(E, t, u)[0], u @ t / (u @ u))),
            "Your b predicts t from u. Which of the two will a new sample give you?",
        ),
        Mistake(
            "b left out",
            _taking_from_f(lambda F, t, c, u, b: np.outer(t, c)),
            "What you take from F has the size of t. Which number converts t to the scale of u?",
        ),
        Mistake(
            "all of u removed",
            _taking_from_f(lambda F, t, c, u, b: np.outer(u, c)),
            "This takes all of u out of F. Only the part of u that t predicts should go.",
        ),
        Mistake(
            "regression applied twice",
            _taking_from_f(lambda F, t, c, u, b: b * np.outer(t, F.T @ t / (t @ t))),
            "This multiplies the slopes of F on t by b, which they already contain.",
            trap="trap-75",
        ),
        Mistake(
            "F deflated by u",
            _taking_from_f(lambda F, t, c, u, b: b * np.outer(u, c)),
            "This takes a multiple of u out of F. Which score deflates both blocks?",
        ),
        Mistake(
            "F not deflated",
            _taking_from_f(lambda F, t, c, u, b: 0 * F),
            "F comes back as it went in. Remove its fitted part too.",
        ),
        Mistake(
            "b not divided",
            _deflating_by(lambda E, t, u: (_slopes(E, t, u)[0], u @ t)),
            "Your b is a sum of products. What turns it into a slope on t?",
        ),
        Mistake(
            "neither slope divided",
            _deflating_by(lambda E, t, u: (E.T @ t, u @ t)),
            "Your p and b are sums of products. What turns them into slopes on t?",
        ),
        Mistake(
            "fitted parts returned",
            lambda E, F, t, c, u: _fitted_parts(t, c, *_slopes(E, t, u)),
            "These are the parts that t accounts for. Return what is left without them.",
        ),
    ],
    hints=[
        "Find `p` and `b` first. Both are slopes on `t`, with the same denominator.",
        "$tp^\\top$ is a whole matrix, `np.outer(t, p)`. For flat arrays `t @ p.T` is not that.",
        "Return `E - np.outer(t, p)`, the like for `F` with `b` and `c`, then `p` and `b`.",
    ],
)

NIPALS = Function(
    "pca_pls.nipals",
    arguments="E, F, m",
    reference=_nipals,
    inputs=_cases.blocks,
    examples=[([[-1, -2], [-1, 0], [2, 2]], [[-1], [0], [1]], 2)],
    tolerance=ITERATED,
    allows=names_of(components.x_loadings, components.inner_coefficient, components.deflate),
    mistakes=[
        Mistake(
            "never deflated",
            lambda E, F, m: tuple(part.repeat(m, axis=-1) for part in _nipals(E, F, 1)),
            "Every component is the first one again. "
            "Each round must work on what the last one left of E and F.",
        ),
        Mistake(
            "only the first component",
            lambda E, F, m: _nipals(E, F, 1),
            "This is the first component alone, whatever m is. The result needs all m.",
        ),
        Mistake(
            "only the last component",
            lambda E, F, m: tuple(part[..., -1] for part in _nipals(E, F, m)),
            "This is component m alone. The result needs all m.",
        ),
        Mistake(
            "components in rows",
            lambda E, F, m: tuple(part.T for part in _nipals(E, F, m)),
            "Your components lie in rows. Each should be a column.",
        ),
        Mistake(
            "C and P exchanged",
            lambda E, F, m: exchanged(_nipals(E, F, m), 2, 3),
            "C and P have changed places. Return them in the order W, T, C, P, b.",
        ),
        Mistake(
            "scores from the first E",
            _scores_undeflated,
            "Your T applies every weight to the original E. Later weights act on what is left.",
        ),
        Mistake(
            "weights stored as loadings",
            _weights_as_loadings,
            "Your P is a copy of W. The loadings are what deflate returns.",
        ),
        Mistake(
            "only the last b",
            _only_last_slope,
            "Your b is the last inner coefficient alone. "
            "The b that you return needs one for each component.",
        ),
    ],
    hints=[
        "Loop `m` times, calling `converge` and then `deflate`.",
        "`E, F, p, slope = deflate(E, F, t, c, u)` hands the remainders to the next round.",
        "Append each vector to its own list. `np.array(a_list).T` makes them columns.",
    ],
)

EXERCISES = [DEFLATE, NIPALS]
