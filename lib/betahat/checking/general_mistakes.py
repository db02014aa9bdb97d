"""Mistakes that any exercise can meet, recognised from the results alone."""

from collections.abc import Callable, Sequence

import numpy as np

from betahat.checking.exercise import Case
from betahat.checking.outcome import Value
from betahat.checking.values import agree, conform, flat
from betahat.checking.verdict import Diagnosis
from betahat.numerics.arrays import Array

# Each changes the right result into the wrong one.
DISTORTIONS: list[tuple[Callable[[Array], Array], Diagnosis]] = [
    (
        np.negative,
        Diagnosis("wrong sign", "The size is right. Is a subtraction the wrong way round?"),
    ),
    (np.abs, Diagnosis("sign lost", "It is right only where the result is positive.")),
    (
        np.square,
        Diagnosis(
            "the square of the answer",
            "Is a square root missing, or is something squared once too often?",
        ),
    ),
    (
        np.sqrt,
        Diagnosis(
            "the square root of the answer", "Is a square missing, or is there a root too many?"
        ),
    ),
    (
        np.reciprocal,
        Diagnosis("upside down", "This is 1 over the answer. Is a fraction the wrong way up?"),
    ),
    (np.log, Diagnosis("the log of the answer", "Is an exp missing, or is there a log too many?")),
    (np.exp, Diagnosis("the exp of the answer", "Is a log missing, or is there an exp too many?")),
    (lambda part: 1 - part, Diagnosis("complement", "This is 1 minus the answer.")),
    (
        np.transpose,
        Diagnosis("transposed", "The numbers are right, with rows and columns exchanged."),
    ),
    (
        np.sum,
        Diagnosis("sum returned", "This is the sum of the values asked for. Return them all."),
    ),
    (
        np.floor,
        Diagnosis("cut to whole numbers", "Look for // in place of /, or an array of integers."),
    ),
    (np.trunc, Diagnosis("cut to whole numbers", "Look for int(), or an array of integers.")),
]


def general_mistake(pairs: Sequence[tuple[Value, Value]], tolerance: float) -> Diagnosis | None:
    """A pattern that links every result to the expected one."""

    def always(distort: Callable[[Array], Array], within: float = tolerance) -> bool:
        return all(agree(got, tuple(map(distort, right)), within) for got, right in pairs)

    everything = np.concatenate([flat(got) for got, _ in pairs])
    with np.errstate(all="ignore"):
        if everything.size and not np.isfinite(everything).any():
            nudge = "Look for a division by 0, or the root or log of a negative."
            return Diagnosis("not a number", nudge)
        if np.all(np.abs(everything) < 1e-8):
            return Diagnosis(
                "always zero",
                "Every result is 0. Perhaps a loop never runs, or something cancels, as deviations "
                "and residuals do when they are added up as they are.",
            )
        if all(agree(got, pairs[0][0], 0) for got, _ in pairs):
            nudge = "Every input tried gave the same result. Which step makes them all alike?"
            return Diagnosis("ignores its inputs", nudge)
        if found := next((mistake for distort, mistake in DISTORTIONS if always(distort)), None):
            return found
        if all(agree(got, _reversed(right), tolerance) for got, right in pairs):
            return Diagnosis("results swapped", "The values are right, but in the opposite order.")
        if all(len(got) > 1 and agree(got[:1], right, tolerance) for got, right in pairs):
            return Diagnosis(
                "too many results",
                "The first thing returned is the answer. A function such as lstsq returns "
                "several things: take the first with [0].",
            )
        for places in range(8):
            if always(lambda part: np.round(part, places), 1e-9):  # noqa: B023
                nudge = "Return the full value, and round only when you print it."
                return Diagnosis("rounded", nudge)
        if any(conform(got, right) is None for got, right in pairs):
            return None
        expected = np.concatenate([flat(right) for _, right in pairs])
        factor = np.median(everything[expected != 0] / expected[expected != 0])
        if not np.isclose(factor, 1) and factor and always(lambda part: factor * part):
            return Diagnosis(
                "constant factor",
                "Check each fixed number that you multiply or divide by.",
                evidence=f"Every result is {factor:.6g} times what it should be.",
            )
        offset = np.median(everything - expected)
        if np.isfinite(offset) and always(lambda part: part + offset):
            side = "high" if offset > 0 else "low"
            return Diagnosis(
                "constant offset",
                "Check each fixed number that you add or subtract.",
                evidence=f"Every result is too {side} by {abs(offset):.6g}.",
            )
    return None


def _reversed(value: Value) -> Value:
    return value[::-1] if len(value) > 1 else (np.flip(np.atleast_1d(value[0]), axis=-1),)


def one_sided_mistake(
    name: str, trials: Sequence[tuple[Case, Value, Value]], tolerance: float
) -> Diagnosis | None:
    """For a result with a value per entry of the first argument: wrong on one side of 0 only."""
    entries, fine = [], []
    for case, got, right in trials:
        if not conform(got, right) or flat(right).shape != np.shape(case[0]):
            return None
        entries += list(case[0])
        fine += [agree((a,), (b,), tolerance) for a, b in zip(flat(got), flat(right), strict=True)]
    signs, failing = np.sign(entries), np.sign(entries)[~np.array(fine)]
    if set(failing) == {0}:
        return Diagnosis("zero mishandled", f"It is right except where {name} is exactly 0.")
    if -1 in failing and 1 not in failing and 1 in signs:
        nudge = f"It is right wherever {name} is above 0, but not below."
        return Diagnosis("negative values mishandled", nudge)
    return None
