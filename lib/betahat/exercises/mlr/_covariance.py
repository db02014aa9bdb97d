"""Ways to get s²C wrong, which spoil any standard error that is made from it."""

from collections.abc import Callable

from betahat.checking import Mistake
from betahat.exercises.mlr._nudges import DIVISOR_OF_A_LINE, ONE_DF_TOO_FEW
from betahat.numerics.arrays import Array
from betahat.statistics import mlr


def _divided_by(X: Array, y: Array, df: int) -> Array:
    return mlr.coefficient_covariance(X, mlr.sse(X, y) / df)


def covariance_mistakes(finish: Callable[..., Array]) -> list[Mistake]:
    """The mistakes of an answer ``f(X, y, *rest)`` that is ``finish(s²C, *rest)``."""

    def slip(
        name: str, wrong: Callable[[Array, Array], Array], nudge: str, trap: str | None = None
    ) -> Mistake:
        return Mistake(name, lambda X, y, *rest: finish(wrong(X, y), *rest), nudge, trap=trap)

    return [
        slip(
            "SSE divided by n − 2",
            lambda X, y: _divided_by(X, y, len(y) - 2),
            DIVISOR_OF_A_LINE,
            trap="trap-20",
        ),
        slip(
            "SSE divided by n − p",
            lambda X, y: _divided_by(X, y, len(y) - X.shape[1] + 1),
            "This charges for the slopes only. The intercept uses up a degree of freedom too.",
            trap="trap-20",
        ),
        slip(
            "intercept counted twice",
            lambda X, y: _divided_by(X, y, len(y) - X.shape[1] - 1),
            ONE_DF_TOO_FEW,
        ),
        slip(
            "SSE divided by n",
            lambda X, y: _divided_by(X, y, len(y)),
            "The mean squared residual underestimates σ². The fit has used up degrees of freedom.",
        ),
        slip(
            "SSE divided by n − 1",
            lambda X, y: _divided_by(X, y, len(y) - 1),
            "That divisor allows for one estimated mean. How many coefficients were estimated?",
        ),
        slip(
            "SSE not divided",
            lambda X, y: _divided_by(X, y, 1),
            "This has the whole SSE where s² belongs. Share it among its degrees of freedom.",
        ),
        slip(
            "s² left out",
            lambda X, y: mlr.coefficient_covariance(X, 1),
            "This does not depend on y. Noisier data should give larger standard errors.",
        ),
        slip(
            "s² outside the root",
            lambda X, y: mlr.coefficient_covariance(X, mlr.error_variance(X, y) ** 2),
            "This is s times the standard error, so doubling y would quadruple it. Is s² under "
            "your root?",
        ),
        slip(
            "s under the root",
            lambda X, y: mlr.coefficient_covariance(X, mlr.error_variance(X, y) ** 0.5),
            "This has the root of s where s belongs. Doubling y should double the answer.",
        ),
        slip(
            "the variance of y for s²",
            lambda X, y: mlr.coefficient_covariance(X, float(y.var(ddof=1))),
            "This counts all the spread of y as noise. Only what the fit leaves over is noise.",
        ),
        slip(
            "inverse left out",
            lambda X, y: mlr.error_variance(X, y) * X.T @ X,
            "This uses XᵀX where C belongs, so it would grow with more data.",
        ),
    ]
