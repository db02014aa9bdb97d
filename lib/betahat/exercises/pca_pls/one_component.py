"""The passes that find one PLS component (09_pca_pls/2_nipals)."""

from collections.abc import Callable

import numpy as np

from betahat.checking import Function, Mistake
from betahat.exercises._taught import names_of
from betahat.exercises.pca_pls import _cases
from betahat.numerics.arrays import Array
from betahat.statistics import components

Parts = tuple[Array, ...]

# An iteration may stop a little short of its limit.
ITERATED = 1e-4


def half_pass(M: Array, score: Array) -> tuple[Array, Array]:
    """Unit weights for the columns of M, and the score that they make."""
    weights = components.x_weights(M, score)
    return weights, components.x_scores(M, weights)


def _weights_over(divisor: Callable[[Array, Array], float | Array]) -> Callable[..., Parts]:
    def answer(M: Array, score: Array) -> Parts:
        weights = M.T @ score / divisor(M.T @ score, score)
        return weights, M @ weights

    return answer


def _passes(E: Array, F: Array, count: int, start: int = 0) -> Parts:
    u = F[:, start]
    for _ in range(count):
        w, t = half_pass(E, u)
        c, u = half_pass(F, t)
    return w, t, c, u


def _c_unscaled(E: Array, F: Array) -> Parts:
    w, t, _, _ = components.converge(E, F)
    return w, t, F.T @ t, F @ F.T @ t


def _c_as_slopes(E: Array, F: Array) -> Parts:
    w, t, _, _ = components.converge(E, F)
    c = components.x_loadings(F, t)
    return w, t, c, F @ c


def exchanged(parts: Parts, first: int, second: int) -> Parts:
    """The results, with two of them in each other's place."""
    return tuple(parts[{first: second, second: first}.get(j, j)] for j in range(len(parts)))


HALF_PASS = Function(
    "pca_pls.half_pass",
    arguments="M, score",
    reference=half_pass,
    steps=lambda M, score: {
        "the columns' products with the score": M.T @ score,
        "their length": np.linalg.norm(M.T @ score),
    },
    inputs=_cases.block_and_score,
    examples=[([[-1, -2], [-1, 0], [2, 2]], [-1, 0, 1]), ([[1], [0], [-1]], [-2, 1, 1])],
    mistakes=[
        Mistake(
            "weights not scaled",
            _weights_over(lambda products, score: 1),
            "These weights have not been scaled to length 1.",
        ),
        Mistake(
            "no square root",
            _weights_over(lambda products, score: products @ products),
            "This divides by the squared length of the products.",
        ),
        Mistake(
            "divided by the score's length",
            _weights_over(lambda products, score: float(np.linalg.norm(score))),
            "This scales by the length of the score. Which vector has to end with length 1?",
        ),
        Mistake(
            "slopes instead of unit weights",
            _weights_over(lambda products, score: score @ score),
            "These weights are slopes on the score. Here they must have length 1, "
            "or b will later apply the slope a second time.",
            trap="trap-75",
        ),
        Mistake(
            "absolute values summed",
            _weights_over(lambda products, score: np.abs(products).sum()),
            "The sizes of these weights add up to 1. It is their squares that should.",
        ),
        Mistake(
            "scores made before scaling",
            lambda M, score: (half_pass(M, score)[0], M @ M.T @ score),
            "Your new scores use the weights as they were before scaling.",
        ),
        Mistake(
            "scores scaled too",
            lambda M, score: tuple(v / np.linalg.norm(v) for v in half_pass(M, score)),
            "Your scores have length 1. Only the weights should: the scores keep their size.",
        ),
        Mistake(
            "divided by the sum",
            _weights_over(lambda products, score: products.sum()),
            "These weights add up to 1. It is their squares that should.",
        ),
        Mistake(
            "divided by the number of weights",
            _weights_over(lambda products, score: len(products)),
            "len counts a vector's entries. Its length here is its distance from the origin.",
        ),
        Mistake(
            "old score returned",
            lambda M, score: (half_pass(M, score)[0], score),
            "Your score is the one that came in. The new one blends the columns of M.",
        ),
    ],
    hints=[
        "One matrix product gives the product of every column with `score`.",
        "That is `M.T @ score`, and `np.linalg.norm` gives its length.",
        "Divide by the length to get `weights`, and return `weights, M @ weights`.",
    ],
)

CONVERGE = Function(
    "pca_pls.converge",
    arguments="E, F",
    reference=components.converge,
    inputs=lambda rng, n: _cases.blocks(rng, n)[:2],
    examples=[([[-1, -2], [-1, 0], [2, 2]], [[-1], [0], [1]])],
    tolerance=ITERATED,
    allows=names_of(
        components.x_weights, components.x_scores, components.y_weights, components.y_scores
    ),
    mistakes=[
        Mistake(
            "one pass only",
            lambda E, F: _passes(E, F, 1),
            "This is what one pass gives, which is exact for one response only. Check the stopping "
            "test, where the return stands, which values it returns, and that the new u reaches "
            "the next pass.",
        ),
        Mistake(
            "stops after two passes",
            lambda E, F: _passes(E, F, 2),
            "This is what two passes give. "
            "The passes must go on until the new t agrees with the one before it.",
        ),
        Mistake(
            "c not of length 1",
            _c_as_slopes,
            "Your c holds the slopes of F on t. Treat it as you treat w.",
            trap="trap-75",
        ),
        Mistake(
            "started from the last column",
            lambda E, F: _passes(E, F, 60, start=-1),
            "At times this component has the opposite sign. Start from F's first column.",
        ),
        Mistake(
            "results out of order",
            lambda E, F: exchanged(components.converge(E, F), 1, 2),
            "These are out of order. Return them in the order w, t, c, u.",
        ),
        Mistake(
            "c not scaled",
            _c_unscaled,
            "Your c holds raw sums of products, and u inherits their size. Treat c as you treat w.",
        ),
        Mistake(
            "u never updated",
            lambda E, F: (*_passes(E, F, 1)[:3], F[:, 0]),
            "Your u is still the first column of F. Step 5 should replace it on every pass.",
        ),
    ],
    hints=[
        "A pass is two calls of `half_pass`: one on `E` with `u`, one on `F` with `t`.",
        "Before the loop, set `u = F[:, 0]` and let `t_old` be zeros.",
        "After each pass, stop if `np.linalg.norm(t - t_old) < 1e-10`; otherwise `t_old = t`.",
    ],
)

EXERCISES = [HALF_PASS, CONVERGE]
