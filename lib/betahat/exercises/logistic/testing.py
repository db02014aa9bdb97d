"""The likelihood-ratio test, and what a fit says (20_logistic/1_likelihood)."""

from collections.abc import Callable

from numpy.random import Generator
from scipy.special import chdtr, chdtrc

from betahat.checking import READY_MADE_FITS, Choice, Distractor, Function, Mistake
from betahat.exercises._taught import names_of
from betahat.exercises.logistic import _cases
from betahat.numerics.arrays import Array
from betahat.statistics import binary


def _inputs(rng: Generator, size: int) -> tuple[Array, Array, int]:
    X, y = _cases.overlapping(rng, size, least=2)
    return X, y, int(rng.integers(1, X.shape[1]))


def _deviance(X: Array, y: Array) -> float:
    return binary.deviance(y, _cases.fitted(X, y))


def _test(small: Array, big: Array, y: Array, q: int) -> tuple[float, float]:
    return binary.likelihood_ratio(_deviance(small, y), _deviance(big, y), df=q)


def _drop_test(X: Array, y: Array, q: int) -> tuple[float, float]:
    return _test(X[:, :-q], X, y, q)


def _with_p_value(p_value: Callable[..., float]) -> Callable[..., tuple[float, float]]:
    return lambda X, y, q: ((fall := _drop_test(X, y, q)[0]), p_value(fall, q, *X.shape))


def _not_refitted(X: Array, y: Array, q: int) -> tuple[float, float]:
    small = -2 * binary.log_likelihood(X[:, :-q], y, binary.coefficients(X, y)[:-q])
    return binary.likelihood_ratio(small, _deviance(X, y), df=q)


DROP_TEST = Function(
    "logistic.drop_test",
    arguments="X, y, q",
    reference=_drop_test,
    steps=lambda X, y, q: {
        "the big fit's coefficients": binary.coefficients(X, y),
        "the small fit's coefficients": binary.coefficients(X[:, :-q], y),
        "the fall in the deviance": _drop_test(X, y, q)[0],
    },
    inputs=_inputs,
    examples=[(*_cases.LINE, 1)],
    refuses=READY_MADE_FITS,
    allows=names_of(
        binary.coefficients, binary.standard_errors, binary.deviance, binary.likelihood_ratio
    ),
    tolerance=1e-4,
    mistakes=[
        Mistake(
            "small model not refitted",
            _not_refitted,
            "This keeps the big fit's other coefficients. The small model gets its own maximum.",
        ),
        Mistake(
            "no factor of 2",
            lambda X, y, q: ((half := _drop_test(X, y, q)[0] / 2), chdtrc(q, half)),
            "This is the gap in log-likelihoods. It is the gap in deviances that follows χ².",
        ),
        Mistake(
            "deviances in the wrong order",
            lambda X, y, q: (-_drop_test(X, y, q)[0], 1.0),
            "G is negative here. Which of the two fits must have the larger deviance?",
        ),
        Mistake(
            "tested against the intercept alone",
            lambda X, y, q: _test(X[:, :1], X, y, q),
            "This drops every predictor. Only the last q columns are in question.",
        ),
        Mistake(
            "the first q columns kept",
            lambda X, y, q: _test(X[:, :q], X, y, q),
            "q counts the columns that are dropped. The small model keeps all but the last q.",
        ),
        Mistake(
            "the lower tail",
            _with_p_value(lambda fall, q, n, k: chdtr(q, fall)),
            "This p-value is the area below G. A large G is the evidence, so you need the area "
            "above it.",
        ),
        Mistake(
            "one degree of freedom",
            _with_p_value(lambda fall, q, n, k: chdtrc(1, fall)),
            "This p-value has one degree of freedom, whatever q is. Each dropped column brings "
            "one.",
        ),
        Mistake(
            "the residual degrees of freedom",
            _with_p_value(lambda fall, q, n, k: chdtrc(n - k, fall)),
            "The degrees of freedom of G count the coefficients tested, and not the rows.",
        ),
        Mistake(
            "p-value doubled",
            _with_p_value(lambda fall, q, n, k: 2 * chdtrc(q, fall)),
            "This p-value is doubled. Slopes of either sign raise G, so one tail already covers "
            "both.",
        ),
    ],
    hints=[
        "Fit twice: once to `X`, and once to `X[:, :-q]`.",
        "Each deviance is −2 times your `log_likelihood` at that fit's own coefficients.",
        "G is the small fit's deviance less the big one's. Return `G, stats.chi2.sf(G, q)`.",
    ],
)

TRUE_READINGS = Choice(
    "logistic.true_readings",
    correct="ad",
    why="Odds ratios multiply from unit to unit, and the score equation of the intercept makes "
    "the probabilities add up to the number of yeses.",
    mistakes=[
        Distractor(
            "b",
            "odds ratio taken for a risk ratio",
            "Try it for a household whose probability is 0.7. What is 1.6 times that?",
        ),
        Distractor(
            "c",
            "no evidence taken for no effect",
            "A p-value of 0.11 fails to rule out 0. Which other values does it fail to rule out?",
        ),
        Distractor(
            "e",
            "log odds taken for probability",
            "The slope is added to the log odds. The change in probability depends on the start.",
        ),
    ],
    hints=[
        "For each statement, ask which scale it is about: probability, odds or log odds.",
        "Two are right. One of them follows from the score equations.",
    ],
)

EXERCISES = [DROP_TEST, TRUE_READINGS]
