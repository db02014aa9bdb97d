"""A robust scale, and Huber's weights (11_robust/1_reweighting)."""

import numpy as np

from betahat.checking import READY_MADE_FITS, Choice, Distractor, Function, Mistake
from betahat.exercises.robust import _cases, _variants
from betahat.statistics import robustness

USUAL_K = 1.345
FIXED_K = "This uses 1.345 whatever is passed. Use the argument k."

ROBUST_SCALE = Function(
    "robust.robust_scale",
    arguments="r",
    reference=robustness.mad_scale,
    steps=lambda r: {"the median size": np.median(np.abs(r))},
    inputs=_cases.residuals,
    examples=[([-2, 1, 40],), ([0, 0, 0, 9],), ([-1, -2, -4, -8],)],
    refuses=(*READY_MADE_FITS, "scipy.stats.*.median_abs_deviation"),
    tolerance=1e-4,  # room for 1.4826, or for the exact quartile
    mistakes=[
        Mistake(
            "0.6745 left out",
            lambda r: np.median(np.abs(r)),
            "This is the median size. For normal errors that is only about two thirds of σ.",
            trap="trap-96",
        ),
        Mistake(
            "centred at the median",
            _variants.centred_scale,
            "This measures the residuals from their own median. Here they are measured from 0, "
            "which is the fit.",
            trap="trap-96",
        ),
        Mistake(
            "centred at the mean",
            lambda r: robustness.mad_scale(r - r.mean()),
            "This measures the residuals from their mean, which one wild value can move "
            "anywhere. Measure from 0.",
        ),
        Mistake(
            "multiplied by 0.6745",
            lambda r: np.median(np.abs(r)) * 0.6745,
            "The median size is smaller than σ, and this makes it smaller still.",
        ),
        Mistake(
            "signs kept",
            lambda r: np.median(r) / 0.6745,
            "This lets negative residuals offset positive ones. A scale is about size.",
        ),
        Mistake(
            "size of the median",
            lambda r: abs(np.median(r)) / 0.6745,
            "This finds the median first and drops the sign afterwards. The order matters.",
        ),
        Mistake(
            "mean for median",
            lambda r: np.abs(r).mean() / 0.6745,
            "This averages the sizes, so one wild residual can make it as large as it likes.",
        ),
    ],
    hints=[
        "There are three steps: drop the signs, find the middle value, convert it to a σ.",
        "`np.abs` and `np.median` do the first two. Nothing is subtracted from `r`.",
        "Take `np.median(np.abs(r))`, and divide by the constant.",
    ],
)

HUBER_WEIGHTS = Function(
    "robust.huber_weights",
    arguments="u, k",
    reference=robustness.huber.weight,
    inputs=_cases.scaled,
    examples=[
        ([-4, -2, 0, 2, 4], 2.0),
        ([0, 1.345, -1.345, -2.69, 1.35, 1000], USUAL_K),
        ([0.0], 1.0),
    ],
    mistakes=[
        Mistake(
            "negative weights",
            lambda u, k: np.where(np.abs(u) <= k, 1, k / u),
            "This gives a negative weight to a point far below the line. Its ψ is negative, "
            "but so is its u.",
        ),
        Mistake(
            "only one tail",
            lambda u, k: np.where(u <= k, 1, k / u),
            "This leaves full weight to a point far below the line. An outlier can lie on either "
            "side.",
        ),
        Mistake(
            "no cap at 1",
            lambda u, k: k / np.abs(u),
            "This gives small residuals more than full weight. What happens between −k and k?",
        ),
        Mistake(
            "0 divided by 0",
            lambda u, k: np.clip(u, -k, k) / u,
            "This fails at u = 0, where ψ(u)/u is 0/0. What weight do its neighbours get?",
        ),
        Mistake(
            "no weight at 0",
            lambda u, k: robustness.huber.weight(u, k) * (u != 0),
            "This throws out a point that lies exactly on the line. What weight do its "
            "neighbours get?",
        ),
        Mistake(
            "no weight at k",
            lambda u, k: robustness.huber.weight(u, k) * (np.abs(u) != k),
            "This misses a residual of exactly ±k. Does either of your cases include it?",
        ),
        Mistake(
            "psi for the weight",
            robustness.huber.psi,
            "This is ψ(u). The weight is ψ per unit of u.",
        ),
        Mistake(
            "the loss",
            robustness.huber.rho,
            "This is the loss ρ(u). A weight falls as the residual grows.",
        ),
        Mistake(
            "k missing on top",
            lambda u, k: np.where(np.abs(u) <= k, 1, 1 / np.abs(u)),
            "This jumps as u passes k. The two pieces should meet there.",
        ),
        Mistake(
            "ratio upside down",
            lambda u, k: np.maximum(1, np.abs(u) / k),
            "This gives a row more weight the wilder it is.",
        ),
        Mistake(
            "outliers dropped",
            lambda u, k: 1.0 * (np.abs(u) <= k),
            "This gives 0 to rows beyond k. "
            "Their weights should be fractions, which an array of integers cannot hold.",
        ),
        Mistake("k ignored", lambda u, k: robustness.huber.weight(u), FIXED_K),
    ],
    hints=[
        "Work out ψ(u)/u separately for the middle piece and for the tails. Try u = −4, k = 2.",
        "The weight is 1 in the middle and $k/|u|$ outside. An `if` cannot test a whole array.",
        "`np.maximum(np.abs(u), k)` is a denominator that serves both pieces and is never 0.",
    ],
)

SAFE_LOSS = Choice(
    "robust.safe_loss",
    correct="b",
    why="Fair's ψ levels off at c and never falls: it is bounded, and the loss is convex.",
    mistakes=[
        Distractor(
            "a",
            "slow growth read as a bound",
            "Lp's ψ is the 0.2 power of the residual's size. It grows slowly, but does it "
            "ever stop?",
            trap="trap-97",
        ),
        Distractor(
            "c",
            "smooth read as convex",
            "Cauchy's ψ is bounded, but follow it to the right. A ψ that falls means a "
            "loss that is not convex.",
            trap="trap-97",
        ),
        Distractor(
            "d",
            "rejection read as one minimum",
            "Tukey's loss is flat far out, so a line through the outliers can be a local minimum.",
            trap="trap-97",
        ),
    ],
    hints=[
        "Both wishes can be read from the middle panel.",
        "Look for a ψ that never turns back towards 0, yet stays under a ceiling.",
    ],
)

EXERCISES = [ROBUST_SCALE, HUBER_WEIGHTS, SAFE_LOSS]
