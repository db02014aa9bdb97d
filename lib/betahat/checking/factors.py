"""Recognise a result that is right but for a count, such as n − 1 for n − 2, or an argument."""

from collections.abc import Sequence
from itertools import compress, permutations

import numpy as np

from betahat.checking.exercise import Case
from betahat.checking.outcome import Value
from betahat.checking.values import agree, conform, flat
from betahat.checking.verdict import Diagnosis
from betahat.numerics.arrays import Array

WRONG_COUNT = Diagnosis("wrong count", "Is a count that divides or multiplies wrong, or missing?")
STRAY_ARGUMENT = Diagnosis("an argument as a factor", "Check where the formula uses each argument.")

_POWERS = {1: "{}", 0.5: "the square root of {}", 2: "the square of {}"}


def stray_factor(
    parameters: Sequence[str], trials: Sequence[tuple[Case, Value, Value]], tolerance: float
) -> Diagnosis | None:
    """A factor that turns every expected result into the one returned."""
    if any(conform(got, right) is None for _, got, right in trials):
        return None
    cases = [case for case, _, _ in trials]
    with np.errstate(all="ignore"):
        ratios = np.array([_ratio(got, right, tolerance) for _, got, right in trials])
        for mistake, factors, where in (_counts(parameters, cases), _arguments(parameters, cases)):
            values = np.reshape(list(factors.values()), (-1, len(trials)))  # a row for each factor
            telling = ~np.isnan(ratios) & np.isfinite(values)
            for power, wording in _POWERS.items():
                near = np.abs(ratios - values**power) <= tolerance * np.abs(values**power)
                fits = near.all(axis=1, where=telling) & (2 * telling.sum(axis=1) >= len(trials))
                if text := next(compress(factors, fits), None):
                    evidence = f"This is the right result times {wording.format(text)}{where}."
                    return mistake.at(evidence)
    return None


def _ratio(got: Value, right: Value, tolerance: float) -> float:
    """What multiplies one into the other: NaN if anything does, and infinite if nothing does."""
    if np.abs(flat(right)).max(initial=0) < 1e-8:
        return np.nan if agree(got, right, tolerance) else np.inf
    ratio = flat(got) @ flat(right) / (flat(right) @ flat(right))
    in_proportion = agree(got, tuple(ratio * part for part in right), tolerance)
    return float(ratio) if in_proportion and np.isfinite(ratio) else np.inf


def _counts(
    parameters: Sequence[str], cases: Sequence[Case]
) -> tuple[Diagnosis, dict[str, Array], str]:
    counts, where = {}, ""
    if arrays := [at for at, argument in enumerate(cases[0]) if np.ndim(argument)]:
        first = max(arrays, key=lambda at: np.ndim(cases[0][at]))
        n, k = np.array([[*np.shape(case[first]), 1, 1][:2] for case in cases], dtype=float).T
        counts = {"n": n, "(n − 1)": n - 1, "(n − 2)": n - 2, "(n − 3)": n - 3, "(n + 1)": n + 1}
        where = f", where {parameters[first]} has n values"
        if np.ndim(cases[0][first]) == 2:
            counts |= {"(n − k)": n - k, "(n − k − 1)": n - k - 1, "(n − k + 1)": n - k + 1}
            counts |= {"k": k, "(k − 1)": k - 1, "(k + 1)": k + 1}
            where = f", where {parameters[first]} has n rows and k columns"
    return WRONG_COUNT, _quotients(counts), where


def _arguments(
    parameters: Sequence[str], cases: Sequence[Case]
) -> tuple[Diagnosis, dict[str, Array], str]:
    numbers = {
        name: np.array(values, dtype=float)
        for name, values in zip(parameters, zip(*cases, strict=True), strict=True)
        if all(isinstance(value, int | float) for value in values)
    }
    return STRAY_ARGUMENT, _quotients(numbers), ""


def _quotients(values: dict[str, Array]) -> dict[str, Array]:
    return (
        values
        | {f"1/{name}": 1 / each for name, each in values.items()}
        | {
            f"{top}/{bottom}": values[top] / values[bottom]
            for top, bottom in permutations(values, 2)
        }
    )
