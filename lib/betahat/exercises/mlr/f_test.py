"""The overall F test (02_mlr/2_uncertainty)."""

from betahat.checking import READY_MADE_FITS, Function, Mistake, Number
from betahat.exercises import _steps
from betahat.exercises.mlr._cases import EDGES, regression
from betahat.exercises.mlr._nudges import DIVISOR_OF_A_LINE, ONE_DF_TOO_FEW, ONE_DF_TOO_MANY
from betahat.numerics.arrays import Array
from betahat.statistics import inference, mlr, slr


def _f_on(X: Array, y: Array, *, extra: int = 0, df_error: int) -> float:
    """F with this error df, and ``extra`` more for the regression than it has."""
    return mlr.ssr(X, y) / (int(X.shape[1]) - 1 + extra) / (mlr.sse(X, y) / df_error)


def _over_mse(X: Array, y: Array, ss: float, df: int) -> float:
    return ss / df / mlr.error_variance(X, y)


OVERALL_F = Function(
    "mlr.overall_f",
    arguments="X, y",
    reference=lambda X, y: mlr.f_test(X, y).statistic,
    steps=lambda X, y: {
        **_steps.fit_noise(X, y),
        "the SSR": mlr.ssr(X, y),
        "the MSR": mlr.ssr(X, y) / (X.shape[1] - 1),
    },
    inputs=regression,
    examples=EDGES,
    refuses=READY_MADE_FITS,
    mistakes=[
        Mistake(
            "SST taken for SSR",
            lambda X, y: _over_mse(X, y, slr.syy(y), X.shape[1] - 1),
            "The numerator holds all the variation in y. It should hold only the fitted part.",
            trap="trap-23",
        ),
        Mistake(
            "intercept tested too",
            lambda X, y: _over_mse(X, y, y @ y - mlr.sse(X, y), X.shape[1]),
            "This tests that every coefficient is 0, so adding 100 to y would change it. "
            "The null hypothesis leaves the intercept free.",
            trap="trap-24",
        ),
        Mistake(
            "SSR divided by k",
            lambda X, y: _over_mse(X, y, mlr.ssr(X, y), X.shape[1]),
            "The numerator has one degree of freedom too many. How many coefficients are on trial?",
            trap="trap-24",
        ),
        Mistake(
            "SSR not divided",
            lambda X, y: _over_mse(X, y, mlr.ssr(X, y), 1),
            "This has SSR where MSR belongs. With more than one predictor, they differ.",
        ),
        Mistake(
            "sums for mean squares",
            lambda X, y: mlr.ssr(X, y) / mlr.sse(X, y),
            "This is SSR/SSE. Each sum has first to be divided by its degrees of freedom.",
        ),
        Mistake(
            "p taken as the number of columns",
            lambda X, y: _f_on(X, y, extra=1, df_error=len(y) - X.shape[1] - 1),
            "Both degrees of freedom are off by one. X.shape[1] is k, which counts the "
            "ones; p does not.",
        ),
        Mistake(
            "intercept counted twice",
            lambda X, y: _f_on(X, y, df_error=len(y) - X.shape[1] - 1),
            ONE_DF_TOO_FEW,
        ),
        Mistake(
            "SSE divided by n − p",
            lambda X, y: _f_on(X, y, df_error=len(y) - X.shape[1] + 1),
            ONE_DF_TOO_MANY,
        ),
        Mistake(
            "SSE divided by n − 2",
            lambda X, y: _f_on(X, y, df_error=len(y) - 2),
            DIVISOR_OF_A_LINE,
        ),
        Mistake(
            "SSE divided by n − 1",
            lambda X, y: _f_on(X, y, df_error=len(y) - 1),
            "Those are the degrees of freedom of the total. The error has fewer.",
        ),
        Mistake(
            "SSE divided by n",
            lambda X, y: _f_on(X, y, df_error=len(y)),
            "MSE is not the plain mean of the squared residuals. Divide by their "
            "degrees of freedom.",
        ),
        Mistake(
            "SSE's divisor outside the brackets",
            lambda X, y: mlr.f_test(X, y).statistic / (len(y) - X.shape[1]) ** 2,
            "This divides by n − k where it should multiply. In Python a / b / c is not "
            "a / (b / c).",
        ),
        Mistake(
            "SSR not centred",
            lambda X, y: _over_mse(X, y, y @ y - mlr.sse(X, y), X.shape[1] - 1),
            "This measures the fitted values from 0. What would they be if every slope were zero?",
        ),
        Mistake(
            "ratio upside down",
            lambda X, y: 1 / mlr.f_test(X, y).statistic,
            "This is MSE/MSR, which shrinks as the fit improves. Is SSR the part that is fitted?",
        ),
    ],
    hints=[
        "Start from the fitted values, `bh.mlr.fitted(X, y)`.",
        "SSR measures them from `y.mean()`, and SSE measures `y` from them.",
        "With `n, k = X.shape`, divide SSR by `k - 1` and SSE by `n - k`, then take the ratio.",
    ],
)

F_CUTOFF = Number(
    "mlr.f_cutoff",
    data="prestige",
    shared=True,  # It depends on the number of rows alone.
    reference=lambda frame: inference.f_critical(0.05, 3, len(frame) - 4),
    why="Slopes of either sign make F large, so the whole 5% goes in the upper tail.",
    mistakes=[
        Mistake(
            "α halved",
            lambda frame: inference.f_critical(0.025, 3, len(frame) - 4),
            "This leaves 2.5% above it. Would a very small F count against the null hypothesis?",
            trap="trap-25",
        ),
        Mistake(
            "intercept tested too",
            lambda frame: inference.f_critical(0.05, 4, len(frame) - 4),
            "This is for testing four coefficients. The intercept is not on trial.",
            trap="trap-24",
        ),
        Mistake(
            "degrees of freedom exchanged",
            lambda frame: inference.f_critical(0.05, len(frame) - 4, 3),
            "The numerator's degrees of freedom go first.",
        ),
        Mistake(
            "the lower tail",
            lambda frame: inference.f_critical(0.95, 3, len(frame) - 4),
            "This has 95% of the distribution above it. Pass the area of the upper tail.",
        ),
    ],
    hints=[
        "You need a tail area and two degrees of freedom.",
        "The degrees of freedom are the divisors in MSR and in MSE, in that order.",
        "There are $p = 3$ slopes, $k = 4$ coefficients and $n = 102$ rows. Only large F rejects.",
    ],
)

EXERCISES = [OVERALL_F, F_CUTOFF]
