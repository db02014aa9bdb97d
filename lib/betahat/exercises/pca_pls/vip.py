"""The importance of each predictor in PLS (09_pca_pls/2_nipals)."""

import numpy as np

from betahat.checking import Choice, Distractor, Function, Mistake, Written
from betahat.exercises.pca_pls import _cases
from betahat.numerics.arrays import Array
from betahat.statistics import components
from betahat.statistics.components import explained_squares


def _vip(W: Array, T: Array, b: Array) -> Array:
    return components.vip(W, explained_squares(T, b))


VIP = Function(
    "pca_pls.vip",
    arguments="W, T, b",
    reference=_vip,
    steps=lambda W, T, b: {
        "the sums of squares explained": (ss := explained_squares(T, b)),
        "the weighted squares of W": W**2 @ ss,
        "the number of predictors": len(W),
    },
    inputs=lambda rng, n: _cases.stored(rng, n, "WTb"),
    examples=[([[0.6, -0.8], [0.8, 0.6]], [[-1, 1], [0, -2], [1, 1]], [2, 0.5])],
    mistakes=[
        Mistake(
            "no square root",
            lambda W, T, b: _vip(W, T, b) ** 2,
            "These average 1. It is the squares of the VIPs that should.",
        ),
        Mistake(
            "p left out",
            lambda W, T, b: _vip(W, T, b) / np.sqrt(len(W)),
            "The squares of these add up to 1. They should average 1.",
        ),
        Mistake(
            "components counted instead of predictors",
            lambda W, T, b: _vip(W, T, b) * np.sqrt(len(b) / len(W)),
            "This multiplies by the number of columns of W. The predictors are its rows.",
        ),
        Mistake(
            "b not squared",
            lambda W, T, b: _vip(W, T, np.sqrt(b)),
            "A component's fitted values are b times t. What is their sum of squares?",
        ),
        Mistake(
            "size of the scores ignored",
            lambda W, T, b: components.vip(W, b**2),
            "This weights the components by b² alone. A steep slope on a tiny score does little.",
        ),
        Mistake(
            "b ignored",
            lambda W, T, b: _vip(W, T, np.ones_like(b)),
            "This weights the components by their own spread, not by what they explain.",
        ),
        Mistake(
            "total not divided out",
            lambda W, T, b: _vip(W, T, b) * np.sqrt(explained_squares(T, b).sum()),
            "This is a weighted sum. A weighted average divides by the total weight.",
        ),
        Mistake(
            "weights not squared",
            lambda W, T, b: np.sqrt(
                len(W) * np.average(W, axis=1, weights=explained_squares(T, b))
            ),
            "Weights of opposite sign can cancel here, or go negative under the root. "
            "What is a predictor's share of a component?",
        ),
        Mistake(
            "components weighted equally",
            lambda W, T, b: components.vip(W, np.ones_like(b)),
            "Every component has the same say here. Those that explain more should have more.",
        ),
        Mistake(
            "rows counted instead of predictors",
            lambda W, T, b: _vip(W, T, b) * np.sqrt(len(T) / len(W)),
            "This multiplies by n, the number of rows of T. The predictors are the rows of W.",
        ),
        Mistake(
            "p outside the root",
            lambda W, T, b: _vip(W, T, b) * np.sqrt(len(W)),
            "The squares of these average p. The factor p belongs under the root.",
        ),
        Mistake(
            "length of the scores",
            lambda W, T, b: components.vip(W, b**2 * np.linalg.norm(T, axis=0)),
            "This uses each score's length, where its sum of squares belongs.",
        ),
    ],
    hints=[
        "First find $SS_a$ for every component at once.",
        "`ss = b**2 * np.sum(T**2, axis=0)`, and `W**2 @ ss` sums over the components.",
        "Multiply by `len(W)`, divide by `ss.sum()`, and take the root last.",
    ],
)

HIGH_VIP = Choice(
    "pca_pls.high_vip",
    correct="d",
    why="VIP shares out whatever was fitted, noise included. Test the predictions first.",
    mistakes=[
        Distractor(
            "a",
            "VIP read as proof",
            "Shuffle the octane in the explorer. How many wavelengths still pass 1?",
            trap="trap-78",
        ),
        Distractor(
            "b",
            "VIP read as a test",
            "The squares average 1 whatever the data, so the count has no 5% to be compared with.",
            trap="trap-78",
        ),
        Distractor(
            "c",
            "low VIP read as no relationship",
            "If all 500 were strong predictors, would all their VIPs be above 1?",
        ),
    ],
    hints=[
        "What is the average of the squared VIPs for a useless model?",
        "It is the same as for a perfect one.",
        "So VIP compares the predictors with each other, and with nothing else.",
    ],
)

NOTE_TO_PLANT = Written(
    "pca_pls.note_to_plant",
    hints=[
        "Lead with the error on the samples held back, in the manager's units.",
        "An error measured on 48 samples is itself uncertain. How large might it be?",
        "Think of a batch for which being a few points out would matter, or one unlike any here.",
    ],
)

EXERCISES = [VIP, HIGH_VIP, NOTE_TO_PLANT]
