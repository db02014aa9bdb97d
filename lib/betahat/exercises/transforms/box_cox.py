"""The Box-Cox transformation (05_transforms/1_powers)."""

import numpy as np

from betahat.checking import Function, Mistake
from betahat.exercises._taught import names_of
from betahat.exercises.transforms._cases import EDGE_POWERS, READY_MADE, positive, power
from betahat.numerics.arrays import Array
from betahat.statistics import transforms
from betahat.statistics.transforms import box_cox


def _plain(y: Array, lam: float) -> Array:
    return (y**lam - 1) / lam if lam else np.log(y)


BOX_COX = Function(
    "transforms.box_cox",
    arguments="y, lam",
    reference=box_cox,
    inputs=lambda rng, n: (positive(rng, n), power(rng)),
    examples=[([1, 4, 9], lam) for lam in EDGE_POWERS],
    refuses=READY_MADE,
    allows=names_of(transforms.stabilising_power),
    mistakes=[
        Mistake(
            "no case for λ = 0",
            lambda y, lam: (y**lam - 1) / lam,
            "At λ = 0 this divides 0 by 0. What does the formula approach there?",
            trap="trap-47",
        ),
        Mistake(
            "the bare power",
            lambda y, lam: y**lam if lam else np.log(y),
            "This is the power alone. Box-Cox also shifts and scales it, so that y = 1 gives 0.",
            trap="trap-48",
        ),
        Mistake(
            "the bare power, even at 0",
            lambda y, lam: y**lam,
            "This is the power alone, with no shift, no scale and no case for λ = 0.",
            trap="trap-48",
        ),
        Mistake(
            "not divided by λ",
            lambda y, lam: y**lam - 1 if lam else np.log(y),
            "For a negative λ this falls as y rises. Which step keeps the order of the data?",
        ),
        Mistake(
            "1 not subtracted",
            lambda y, lam: y**lam / lam if lam else np.log(y),
            "This blows up as λ nears 0. At y = 1, every λ should give 0.",
        ),
        Mistake(
            "brackets missing",
            lambda y, lam: y**lam - 1 / lam if lam else np.log(y),
            "Only the 1 has been divided by λ. Python divides before it subtracts.",
        ),
        Mistake(
            "1 subtracted from the exponent",
            lambda y, lam: y ** (lam - 1) / lam if lam else np.log(y),
            "The 1 has come off the exponent. It should come off after the power is taken.",
        ),
        Mistake(
            "log to base 10",
            lambda y, lam: box_cox(y, lam) if lam else np.log10(y),
            "At λ = 0 this gives the log to base 10. The limit there is the natural log.",
        ),
        Mistake(
            "log for negative powers too",
            lambda y, lam: box_cox(y, max(lam, 0)),
            "This takes the log whenever λ is negative. Only λ = 0 is special.",
        ),
        Mistake(
            "1 subtracted before the power",
            lambda y, lam: (y - 1) ** lam / lam if lam else np.log(y),
            "This takes the power of y − 1. The 1 should come off after the power is taken.",
        ),
        Mistake(
            "log not taken",
            lambda y, lam: box_cox(y, lam) if lam else y,
            "At λ = 0, y comes back unchanged. What does the formula approach there?",
        ),
    ],
    hints=[
        "There are two cases, so you need an `if`.",
        "In Python a power is `y**lam`, and the natural log is `np.log(y)`.",
        "Return the log if `lam == 0`. Otherwise put `y**lam - 1` in brackets, and divide.",
    ],
)

PRECISE_BOX_COX = Function(
    "transforms.precise_box_cox",
    arguments="y, lam",
    reference=box_cox,
    inputs=lambda rng, n: (positive(rng, n), power(rng) * 10.0 ** -rng.choice([0, 4, 14, 16])),
    examples=[([5, 2], lam) for lam in (1e-16, -1e-13, 0.0, 0.5, -1.0)],
    refuses=READY_MADE,
    mistakes=[
        Mistake(
            "digits lost next to 0",
            _plain,
            "This loses its digits near λ = 0, as when the power is rounded to a number next to 1 "
            "before the 1 comes off. Give np.expm1 an exponent made without that power.",
            trap="trap-47",
        ),
        Mistake(
            "no case for λ = 0",
            lambda y, lam: np.expm1(lam * np.log(y)) / lam,
            "At exactly λ = 0 this divides 0 by 0. That still needs a case of its own.",
        ),
        Mistake(
            "1 subtracted twice",
            lambda y, lam: box_cox(y, lam) - 1 / lam if lam else np.log(y),
            "The 1 has come off twice: the m1 in expm1 stands for minus 1.",
        ),
        Mistake(
            "not divided by λ",
            lambda y, lam: box_cox(y, lam) * (lam or 1),
            "This is the numerator alone, and it shrinks to nothing as λ nears 0.",
        ),
        Mistake(
            "log left out of the exponent",
            lambda y, lam: np.expm1(lam * y) / lam if lam else np.log(y),
            "exp(λy) is not y to the power λ. Write y itself as e to some power first.",
        ),
        Mistake(
            "expm1 of the power",
            lambda y, lam: np.expm1(y**lam) / lam if lam else np.log(y),
            "np.expm1 exponentiates what it is given, so it needs the log of the power.",
        ),
        Mistake(
            "divided inside expm1",
            lambda y, lam: y - 1 if lam else np.log(y),
            "This is y − 1 for every λ but 0. A division inside expm1 cancels the λ there.",
        ),
        Mistake(
            "λ left out of the exponent",
            lambda y, lam: (y - 1) / lam if lam else np.log(y),
            "This numerator is y − 1, whatever the power. Where does λ enter it?",
        ),
    ],
    hints=[
        r"First write $y^\lambda$ as $e$ to the power of something.",
        r"$y^\lambda - 1 = e^u - 1$ with $u = \lambda \log y$.",
        "Keep the case for `lam == 0`. The numerator becomes `np.expm1(lam * np.log(y))`.",
    ],
)

EXERCISES = [BOX_COX, PRECISE_BOX_COX]
