"""The exercises of 02_mlr/2_uncertainty: standard errors, tests and intervals."""

import numpy as np
import pandas as pd

from betahat.checking import READY_MADE_FITS, Choice, Distractor, Function, Mistake, Number, Written
from betahat.exercises.mlr._cases import (
    EDGES,
    ENTRY_BY_ENTRY,
    INDICATOR,
    WEAK,
    jobs,
    regression,
    sst,
)
from betahat.exercises.mlr._covariance import covariance_mistakes
from betahat.numerics.arrays import Array
from betahat.statistics import inference, mlr

# What the reader wrote in the first notebook.
_GIVEN = ("betahat.statistics.mlr.fit.*",)
_NEW_JOB = np.array([1, 13, 8000, 50.0])


def _map(rng: np.random.Generator, n: int) -> tuple[Array, Array]:
    k = int(rng.integers(2, min(n, 6)))
    root = rng.integers(-2, 4, size=(k, k)).astype(float)
    A = rng.integers(-3, 4, size=(rng.integers(2, 5), k)).astype(float)
    return A, root @ root.T + np.eye(k)


def _with_combination(rng: np.random.Generator, n: int) -> tuple[Array, Array, Array]:
    X, y = regression(rng, n)
    return X, y, rng.choice([-3.0, -1, 0.5, 1, 2, 5], size=X.shape[1], replace=False)


def _covariance(X: Array, y: Array) -> Array:
    return mlr.coefficient_covariance(X, mlr.error_variance(X, y))


def _f_on(X: Array, y: Array, *, extra: int = 0, df_error: int) -> float:
    """F with this error df, and ``extra`` more for the regression than it has."""
    return mlr.ssr(X, y) / (int(X.shape[1]) - 1 + extra) / (mlr.sse(X, y) / df_error)


def _over_mse(X: Array, y: Array, ss: float, df: int) -> float:
    return ss / df / mlr.error_variance(X, y)


def _all_three(frame: pd.DataFrame) -> tuple[Array, Array]:
    return jobs(frame, "education", "income", "women")


MAP_COVARIANCE = Function(
    "mlr.map_covariance",
    arguments="A, Sigma",
    reference=mlr.linear_map_covariance,
    inputs=_map,
    examples=[([[1, 1], [1, -1]], [[4, 1], [1, 2]]), ([[0.5, 0.5]], [[1, -1], [-1, 1]])],
    mistakes=[
        Mistake(
            "A applied once",
            lambda A, S: A @ S,
            "This doubles when A doubles, as a mean would. A variance should be four "
            "times as large.",
        ),
        Mistake(
            "covariances ignored",
            lambda A, S: (A * S.diagonal()) @ A.T,
            "This is right only for uncorrelated entries. Use all of Sigma, not just its diagonal.",
        ),
        Mistake(
            "Sigma left out",
            lambda A, S: A @ A.T,
            "This is the answer when Sigma is the identity matrix. Where does Sigma go?",
        ),
        Mistake(
            "the variances only",
            lambda A, S: mlr.linear_map_covariance(A, S).diagonal(),
            "These are the right variances. Return the whole matrix, covariances included.",
        ),
        Mistake(
            "A squared entry by entry",
            lambda A, S: A**2 @ S,
            "Squaring A works for single numbers. With matrices, its two copies go in "
            "different places.",
        ),
        Mistake(
            "A on the right only",
            lambda A, S: S @ A.T,
            "This is k by q, and A appears once. A variance has it on both sides.",
        ),
        Mistake(
            "Sigma inverted",
            lambda A, S: A @ np.linalg.pinv(S) @ A.T,
            "This shrinks as the variances in Sigma grow. Nothing here needs inverting.",
        ),
        Mistake(
            "Sigma squared",
            lambda A, S: A @ S @ S @ A.T,
            "Sigma appears twice here. It holds variances, which are squares already.",
        ),
    ],
    hints=[
        "With one variable the answer is $a\\,\\sigma^2 a$. Matrices keep that order.",
        "A is q by k, Sigma is k by k, and the answer must be q by q.",
        "Sandwich `Sigma` between `A` and `A.T`, using `@`.",
    ],
)

DIAGONAL_COVARIANCE = Choice(
    "mlr.diagonal_covariance",
    correct="d",
    why="Zero covariance gives independence when the pair is jointly normal, but not in general.",
    mistakes=[
        Distractor(
            "a",
            "uncorrelated read as independent",
            "Take a standard normal u and its square. Their covariance is 0. Are they independent?",
            trap="trap-18",
        ),
        Distractor(
            "b",
            "each normal read as jointly normal",
            "Flip the sign of a standard normal u by a coin toss to get v. Both are "
            "normal and they are uncorrelated, yet u tells you the size of v.",
            trap="trap-18",
        ),
        Distractor(
            "c",
            "equal spread read as independence",
            "Any variable can be rescaled to variance 1. Would that remove its dependence "
            "on another?",
        ),
    ],
    hints=[
        "Covariance sees straight-line association only.",
        "You need a condition under which that is the only kind there can be.",
        "Read the third fact about the multivariate normal. What does it assume of the "
        "whole vector?",
    ],
)

STANDARD_ERRORS = Function(
    "mlr.standard_errors",
    arguments="X, y",
    reference=mlr.standard_errors,
    inputs=regression,
    examples=EDGES,
    refuses=READY_MADE_FITS,
    allows=_GIVEN,
    mistakes=[
        Mistake(
            "diagonal taken before inverting",
            lambda X, y: np.sqrt(mlr.error_variance(X, y) / np.sum(X**2, axis=0)),
            "This uses the reciprocals of the diagonal of XᵀX, and so ignores how the "
            "columns overlap. Which comes first, the inverse or the diagonal?",
            trap="trap-21",
        ),
        Mistake(
            "the variances",
            lambda X, y: mlr.standard_errors(X, y) ** 2,
            "These are variances. A standard error has the units of its coefficient.",
        ),
        *covariance_mistakes(lambda V: np.sqrt(V.diagonal())),
        Mistake(
            "diagonal not taken",
            lambda X, y: np.sqrt(_covariance(X, y)),
            "This is the root of the whole matrix. Only its diagonal holds variances.",
        ),
        Mistake(
            "intercept dropped",
            lambda X, y: mlr.standard_errors(X, y)[1:],
            "These are right for the slopes. The intercept has a standard error too.",
        ),
    ],
    hints=[
        "There are two ingredients: a number $s^2$ from the residuals, and a matrix $C$ from X.",
        "With `n, k = X.shape` and residuals `r`, $s^2$ is `r @ r / (n - k)`.",
        "`np.diag(np.linalg.inv(X.T @ X))` gives every $C_{jj}$. Multiply by $s^2$; take the root.",
    ],
)

LARGE_P_VALUE = Choice(
    "mlr.large_p_value",
    correct="a",
    why="A coefficient's t test asks what its column adds to the others, and nothing more.",
    mistakes=[
        Distractor(
            "b",
            "read as unrelated to y",
            "The test keeps education and income in the model. Does it ever look at women alone?",
            trap="trap-22",
        ),
        Distractor(
            "c",
            "read as a test of every slope",
            "Each row of the table tests one coefficient. Look at the other rows.",
            trap="trap-22",
        ),
        Distractor(
            "d",
            "p-value read as the chance of the null",
            "A p-value is computed by assuming that the coefficient is 0. It cannot also "
            "be the probability of that assumption.",
        ),
    ],
    hints=[
        "Write out the model that remains when this one coefficient is 0.",
        "That model still holds education and income.",
        "The test compares two models that differ by one column. Which option says only that?",
    ],
)

OVERALL_F = Function(
    "mlr.overall_f",
    arguments="X, y",
    reference=lambda X, y: mlr.f_test(X, y).statistic,
    inputs=regression,
    examples=EDGES,
    refuses=READY_MADE_FITS,
    allows=_GIVEN,
    mistakes=[
        Mistake(
            "SST taken for SSR",
            lambda X, y: _over_mse(X, y, sst(y), X.shape[1] - 1),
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
            "This is right for one predictor only. With more, SSR and MSR differ.",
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
            "The error has one degree of freedom too few. X.shape[1] already counts the ones.",
        ),
        Mistake(
            "SSE divided by n − p",
            lambda X, y: _f_on(X, y, df_error=len(y) - X.shape[1] + 1),
            "The error has one degree of freedom too many. The intercept was estimated too.",
        ),
        Mistake(
            "SSE divided by n − 2",
            lambda X, y: _f_on(X, y, df_error=len(y) - 2),
            "That divisor belongs to a line. How many coefficients does this fit estimate?",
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

COMBINATION_SE = Function(
    "mlr.combination_se",
    arguments="X, y, c",
    reference=mlr.combination_se,
    inputs=_with_combination,
    examples=[(*INDICATOR, [0, 1, -1]), (*WEAK, [0, 0, 1])],
    refuses=READY_MADE_FITS,
    allows=_GIVEN,
    mistakes=[
        Mistake(
            "covariances ignored",
            lambda X, y, c: np.linalg.norm(c * mlr.standard_errors(X, y)),
            "This treats the coefficients as uncorrelated. Think of the tilted ellipse.",
        ),
        Mistake(
            "standard errors combined",
            lambda X, y, c: c @ mlr.standard_errors(X, y),
            "Standard errors do not add as estimates do. Work with variances and covariances.",
        ),
        Mistake(
            "the variance",
            lambda X, y, c: c @ _covariance(X, y) @ c,
            "This is the variance of the combination. One step remains.",
        ),
        Mistake(
            "a new error included",
            mlr.prediction_se,
            "This allows for a new observation's own error. The combination cᵀβ has none.",
        ),
        *covariance_mistakes(lambda V, c: np.sqrt(c @ V @ c)),
        Mistake(
            "reciprocals for the inverse",
            lambda X, y, c: np.sqrt(mlr.error_variance(X, y) * c @ (1 / (X.T @ X)) @ c),
            ENTRY_BY_ENTRY,
        ),
        Mistake(
            "sizes of standard errors added",
            lambda X, y, c: abs(c) @ mlr.standard_errors(X, y),
            "This adds up standard errors, which gives only an upper limit. Use the covariances.",
        ),
        Mistake(
            "the estimate",
            lambda X, y, c: c @ mlr.coefficients(X, y),
            "This is cᵀb itself. We want how much it varies from sample to sample.",
        ),
    ],
    hints=[
        "$c^\\top b$ is a linear map of $b$, whose estimated covariance matrix is $s^2 C$.",
        "Find `s2` and `C` as you did for the standard errors, but keep the whole of `C`.",
        "For a one-dimensional `c`, `c @ C @ c` is a number. Multiply by `s2` and take the root.",
    ],
)

NEW_JOB_UPPER = Number(
    "mlr.new_job_upper",
    data="prestige",
    reference=lambda frame: mlr.prediction_interval(*_all_three(frame), _NEW_JOB, 0.9)[1],
    tolerance=1e-3,
    why="Nearly all of that margin is the new job's own error, which more data would not remove.",
    mistakes=[
        Mistake(
            "the interval for the mean",
            lambda frame: mlr.mean_interval(*_all_three(frame), _NEW_JOB, 0.9)[1],
            "This bounds the mean of all such jobs. A single one has its own error as well.",
        ),
        Mistake(
            "95% for 90%",
            lambda frame: mlr.prediction_interval(*_all_three(frame), _NEW_JOB)[1],
            "This is the end of the 95% interval. We want 90%.",
        ),
        Mistake(
            "all of α in one tail",
            lambda frame: mlr.prediction_interval(*_all_three(frame), _NEW_JOB, 0.8)[1],
            "This leaves 10% above the interval. The 10% is shared between two tails.",
        ),
        Mistake(
            "the lower end",
            lambda frame: mlr.prediction_interval(*_all_three(frame), _NEW_JOB, 0.9)[0],
            "This is the right interval, but its other end.",
        ),
        Mistake(
            "income in dollars",
            lambda frame: mlr.prediction_interval(
                *_all_three(frame), _NEW_JOB * [1, 1, 1000, 1], 0.9
            )[1],
            "This job earns eight million dollars. In our table, income is in thousands.",
        ),
        Mistake(
            "women as a fraction",
            lambda frame: mlr.prediction_interval(
                *_all_three(frame), _NEW_JOB / [1, 1, 1, 100], 0.9
            )[1],
            "This job has half of one percent women. The column holds percentages.",
        ),
        Mistake(
            "the prediction itself",
            lambda frame: _NEW_JOB @ mlr.coefficients(*_all_three(frame)),
            "This is the middle of the interval. Now add the margin.",
        ),
    ],
    hints=[
        "Write the job as a row of X: a 1, then its three values, with income in thousands.",
        "The estimated variance of the prediction error is $s^2$ plus the square of your "
        "`combination_se`.",
        "Add `bh.inference.t_critical(0.05, 98)` times its root to the fitted value.",
    ],
)

REPLY_TO_EDITOR = Written(
    "mlr.reply_to_editor",
    hints=[
        "The two fits compare different pairs of occupations. Say which, in words.",
        "Multiply each coefficient and its interval by 100, to compare all-male with "
        "all-female jobs.",
        "If women's jobs were paid less, what does holding income fixed hide?",
    ],
)

EXERCISES = [
    MAP_COVARIANCE,
    DIAGONAL_COVARIANCE,
    STANDARD_ERRORS,
    LARGE_P_VALUE,
    OVERALL_F,
    F_CUTOFF,
    COMBINATION_SE,
    NEW_JOB_UPPER,
    REPLY_TO_EDITOR,
]
