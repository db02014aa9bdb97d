"""The verdict on a number or a choice. It never gives the answer away."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from betahat.checking.answer_key import AnswerKey, key_to
from betahat.checking.exercise import Case, Choice, Number
from betahat.checking.running import Outcome
from betahat.checking.values import Value, agree, conform, describe_shape, flat, write
from betahat.checking.verdict import Verdict, wrong
from betahat.errors import listing

_EXACT = 1e-7


def judge_number(exercise: Number, cases: Sequence[Case], outcome: Outcome) -> Verdict:
    """The verdict on a number from the first case. A second is the data that the class shares."""
    key = key_to(cases)
    if len(cases) == 1:
        return _judge_on_first(exercise, key, outcome)
    usual = key.result(exercise.reference, 1)
    # The remark was written about the shared data, and need not be true of this sample.
    why = f"The chapter's shared data give {write(usual)}. {exercise.why}".strip()
    mistakes = [each for each in exercise.mistakes if not each.shared]
    verdict = _judge_on_first(replace(exercise, why=why, mistakes=mistakes), key, outcome)
    got = outcome.value
    if verdict.passed or got is None:
        return verdict
    # A slip on their own data can land near the shared answer, so only a close match overrules it.
    if near(got, usual, 0 if verdict.mistake else exercise.tolerance):
        nudge = "This is the answer for the chapter's data. Use the names that start with my_."
        return wrong(verdict.headline, mistake="used the shared data", nudge=nudge)
    return verdict


def _judge_on_first(exercise: Number, key: AnswerKey, outcome: Outcome) -> Verdict:
    expected = key.result(exercise.reference, 0)
    if outcome.value is None:
        what = "text" if outcome.state == "text" else outcome.detail
        nudge = f"Give {describe_shape(expected)}" + ", with no quotes or units" * (what == "text")
        return wrong(f"{exercise.label}: this is {what}", mistake="not numbers", nudge=f"{nudge}.")
    got = outcome.value
    mistakes = [] if agree(got, expected, _EXACT) else exercise.mistakes
    rivals = [(None, expected), *((each, key.result(each.gives, 0)) for each in mistakes)]
    # An exact match comes first: a mistake can land within the room left for rounding.
    matches = [mistake for mistake, value in rivals if agree(got, value, _EXACT)] or [
        mistake for mistake, value in rivals if near(got, value, exercise.tolerance)
    ]
    if matches and matches[0] is None:
        return _right(f"{exercise.label}: {write(got, 6)} is right", exercise.why)
    headline = f"{exercise.label}: {write(got, 6)} is not it"
    if exercise.tolerance and _too_few_digits(got, expected):
        nudge = "Give at least three significant digits, and round only at the last step."
        return wrong(headline, mistake="too few digits", nudge=nudge)
    matches = matches or [each for each, value in rivals[1:] if _too_few_digits(got, value)]
    if len(matches) == 1 and matches[0]:
        return wrong(headline, mistake=matches[0].name, nudge=matches[0].nudge)
    name, nudge = _general_slip(exercise, got, expected)
    return wrong(headline, mistake=name, nudge=nudge)


def judge_choice(exercise: Choice, outcome: Outcome) -> Verdict:
    """The verdict on a letter."""
    letter = outcome.detail.strip(" ().").lower() if outcome.state == "text" else None
    if letter == exercise.correct.lower():
        return _right(f"{exercise.label}: ({letter}) is right", exercise.why)
    for option in exercise.mistakes:
        if letter == option.letter.lower():
            headline = f"{exercise.label}: not ({letter})"
            return wrong(headline, mistake=option.name, nudge=option.nudge)
    letters = listing(sorted([exercise.correct, *(each.letter for each in exercise.mistakes)]))
    return wrong(
        f"{exercise.label}: this is not one of the options",
        mistake="not an option",
        nudge=f"Give one letter, in quotes. The options are {letters}.",
    )


def _right(headline: str, why: str) -> Verdict:
    return Verdict("passed", headline, (why,) if why else ())


def near(got: Value, expected: Value, tolerance: float) -> bool:
    """Within the tolerance, or correctly rounded to three digits (two, for 0.81 or 0.012)."""
    if conform(got, expected) is None:
        return False
    return all(
        abs(yours - right) <= tolerance * abs(right) + 1e-12
        or yours == float(f"{right:.3g}")
        or (abs(right) < 1 and yours == float(f"{right:.2g}"))
        for yours, right in zip(flat(got), flat(expected), strict=True)
    )


def _too_few_digits(got: Value, expected: Value) -> bool:
    """Whether the answer, cut or rounded to one or two digits, would read like this."""
    if conform(got, expected) is None:
        return False
    yours, right = flat(got), flat(expected)
    with np.errstate(all="ignore"):
        first_digit = 10 ** np.floor(np.log10(np.abs(right)))
        second_digit = first_digit / 10
        shortened = [
            np.round(right / first_digit) * first_digit,
            np.round(right / second_digit) * second_digit,
            np.trunc(right / second_digit) * second_digit,
        ]
    # 100 for 141 is a guess rather than a rounding.
    return np.allclose(yours, right, rtol=0.1, atol=0) and any(
        np.allclose(yours, each, rtol=1e-12, atol=0) for each in shortened
    )


def _general_slip(exercise: Number, got: Value, expected: Value) -> tuple[str | None, str]:
    if conform(got, expected) is None:
        return "wrong shape", f"You gave {describe_shape(got)}; give {describe_shape(expected)}."
    yours, right = flat(got), flat(expected)
    slips = [
        (-right, "wrong sign", "Is a subtraction the wrong way round?"),
        (right[::-1], "results swapped", "Give them in the order that the question asks."),
        (100 * right, "percent for a proportion", "It is 100 times too large."),
        (right / 100, "proportion for a percent", "It is 100 times too small."),
    ]
    for value, name, nudge in slips:
        if near((yours,), (value,), exercise.tolerance):
            return name, nudge
    if exercise.tolerance and np.allclose(yours, right, rtol=0.02, atol=0):
        return None, "It is close. Check the formula, and round nothing until the last step."
    return None, f'Go through the steps again. For a nudge: bh.hint("{exercise.name}")'
