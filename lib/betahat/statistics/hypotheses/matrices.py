"""The matrix A of the usual hypotheses. Positions count from 0, the intercept's."""

from typing import Annotated

import numpy as np

from betahat.data.kinds import Axes, Count
from betahat.errors import BetahatError
from betahat.numerics.arrays import Array
from betahat.statistics.mlr.combinations import Rows, require_rows

Positions = Annotated[Array, Axes("...")]


def zero_coefficients(positions: Positions, *, k: Count) -> Array:
    r"""A for the claim that these coefficients are all 0, as if a factor had no effect (hyp-10).

    .. math:: \beta_2 = \beta_3 = 0: \quad
              A = \begin{pmatrix} 0 & 0 & 1 & 0 \\ 0 & 0 & 0 & 1 \end{pmatrix}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.hypotheses.zero_coefficients([2, 3], k=4)
    array([[0., 0., 1., 0.],
           [0., 0., 0., 1.]])
    """
    A = (np.reshape(positions, (-1, 1)) == np.arange(k)).astype(float)
    if not len(A) or np.count_nonzero(A.any(axis=0)) < len(A):
        raise BetahatError(
            f"The positions must be different whole numbers from 0 to {k - 1}, "
            f"but they are [{', '.join(f'{each:g}' for each in np.ravel(positions))}]."
        )
    return A


def equal_pair(i: int, j: int, *, k: Count) -> Array:
    r"""A for the claim that two coefficients are equal, though perhaps not 0 (hyp-11).

    .. math:: \beta_2 = \beta_3: \quad A = \begin{pmatrix} 0 & 0 & 1 & -1 \end{pmatrix}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.hypotheses.equal_pair(2, 3, k=4)
    array([[ 0.,  0.,  1., -1.]])
    """
    rows = zero_coefficients(np.array([i, j], dtype=float), k=k)
    return rows[:1] - rows[1:]


def joint(first: Rows, second: Rows) -> Array:
    r"""A for two claims at once: the rows of both (hyp-12).

    .. math:: \beta_1 = 0, \; \beta_2 = \beta_3: \quad
              A = \begin{pmatrix} 0 & 1 & 0 & 0 \\ 0 & 0 & 1 & -1 \end{pmatrix}

    Examples
    --------
    >>> import betahat as bh
    >>> bh.hypotheses.joint([0, 1, 0, 0], bh.hypotheses.equal_pair(2, 3, k=4))
    array([[ 0.,  1.,  0.,  0.],
           [ 0.,  0.,  1., -1.]])
    """
    k = np.atleast_1d(first).shape[-1]
    require_rows(first, "first", k=k)
    require_rows(second, "second", k=k)
    return np.vstack([first, second])
