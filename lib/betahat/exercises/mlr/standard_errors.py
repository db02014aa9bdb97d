"""Covariance matrices, standard errors and t tests (02_mlr/2_uncertainty)."""

import numpy as np

from betahat.checking import READY_MADE_FITS, Choice, Distractor, Function, Mistake
from betahat.exercises import _steps
from betahat.exercises._fits import estimated_covariance
from betahat.exercises.mlr._cases import EDGES, regression
from betahat.exercises.mlr._covariance import covariance_mistakes
from betahat.numerics.arrays import Array
from betahat.statistics import mlr


def _map(rng: np.random.Generator, n: int) -> tuple[Array, Array]:
    k = int(rng.integers(2, min(n, 6)))
    root = rng.integers(-2, 4, size=(k, k)).astype(float)
    A = rng.integers(-3, 4, size=(rng.integers(2, 5), k)).astype(float)
    return A, root @ root.T + np.eye(k)


MAP_COVARIANCE = Function(
    "mlr.map_covariance",
    arguments="A, Sigma",
    reference=mlr.linear_map_covariance,
    inputs=_map,
    examples=[([[1, 1], [1, -1]], [[4, 1], [1, 2]]), ([[0.5, 0.5]], [[1, -1], [-1, 1]])],
    allows=("betahat.statistics.mlr.fit.*",),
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
            "This treats the entries as uncorrelated. Use all of Sigma, not just its diagonal.",
        ),
        Mistake(
            "Sigma left out",
            lambda A, S: A @ A.T,
            "This is the answer when Sigma is the identity matrix. Where does Sigma go?",
        ),
        Mistake(
            "the variances only",
            lambda A, S: mlr.linear_map_covariance(A, S).diagonal(),
            "These are the variances alone. Return the whole matrix, covariances included.",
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
    steps=lambda X, y: {
        **_steps.fit_noise(X, y),
        "the covariance matrix": estimated_covariance(X, y),
    },
    inputs=regression,
    examples=EDGES,
    refuses=READY_MADE_FITS,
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
            lambda X, y: np.sqrt(estimated_covariance(X, y)),
            "This is the root of the whole matrix. Only its diagonal holds variances.",
        ),
        Mistake(
            "intercept dropped",
            lambda X, y: mlr.standard_errors(X, y)[1:],
            "These cover the slopes only. The intercept has a standard error too.",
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

EXERCISES = [MAP_COVARIANCE, DIAGONAL_COVARIANCE, STANDARD_ERRORS, LARGE_P_VALUE]
