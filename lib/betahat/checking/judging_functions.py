"""The verdict on a function: the smallest input on which it fails, and the mistake by name."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from betahat.checking.answer_key import key_to
from betahat.checking.exercise import Case, Function
from betahat.checking.factors import stray_factor
from betahat.checking.general_mistakes import DISTORTIONS, general_mistake, one_sided_mistake
from betahat.checking.outcome import Outcome, Value
from betahat.checking.pairs import pair_of_mistakes
from betahat.checking.python_errors import CHANGES_ARGUMENTS, NO_RETURN, PRINTED, meaning_of
from betahat.checking.values import (
    agree,
    compute,
    conform,
    describe_shape,
    read,
    tidy,
    write,
    write_input,
)
from betahat.checking.verdict import Diagnosis, Verdict, wrong
from betahat.errors import listing

# For each way in which a call can end without numbers: the headline, the mistake and the nudge.
_FAULTS = {
    "not a function": (
        "this is a {detail}, not a function",
        "not a function",
        'Pass the function itself, without calling it: bh.check("{name}", {label}). '
        "If you reused its name for a result, rename the result and run the def cell again.",
    ),
    "wrong parameters": (
        "the check cannot call it",
        "wrong parameters",
        "Keep the first line as it was given: def {label}({arguments}):",
    ),
    "delegated": (
        "it calls {detail}",
        "calls a ready-made version",
        "This exercise does not allow that call. Build the answer from numpy's arithmetic, your "
        "own functions, and betahat's versions of the formulas in the exercises before this one.",
    ),
    "out of time": (
        "did not finish for {inputs}",
        "does not finish",
        "Look for a loop whose condition never becomes false.",
    ),
    "out of memory": (
        "ran out of memory for {inputs}",
        "runs out of memory",
        "Look for a list that grows without end, or an array with one dimension too many.",
    ),
    "raised": (
        "an error for {inputs}",
        "raises an error",
        "Just before that line, print each value that it uses, and its shape.",
    ),
    "unfinished": (
        "begun, but not finished",
        "unfinished",
        "It ends in a placeholder. Put a return of your result in its place.",
    ),
    "nothing": ("returned nothing for {inputs}", NO_RETURN.name, NO_RETURN.nudge),
    "sometimes nothing": (
        "returned nothing for {inputs}",
        "no result in one case",
        "It returns a result for other inputs, and None for this one. Follow this input's path "
        "through it. Does that end in a `return`, and of what?",
    ),
    "printed": ("returned nothing for {inputs}", PRINTED.name, PRINTED.nudge),
    "text": ("returned text", "not numbers", "Return the numbers themselves, not a string."),
    "unreadable": ("returned {detail}", "not numbers", "Return numbers, or an array of them."),
}
_TOOL_OVERWRITTEN = Diagnosis(
    "a library's name overwritten",
    "A cell has given this name to a value of its own. Rename that value, and run the "
    "notebook's setup cell again.",
)
_UNCHANGED = Diagnosis(
    "an argument returned unchanged",
    "The result equals one of its arguments. Check that the line which should change it is "
    "reached, and that its new value is stored in what you return.",
)
_LIBRARIES = {"np", "pd", "bh"}
_MATCHES = "Your results match this known mistake: “{}”"
_MATCHES_AFTERWARDS = "With the rest put right, your results match this known mistake: “{}”"
_BY_RESULTS = "Your code may reach the same results by another route."
_SYMPTOM = "That is the error, whose cause is in the line shown or in one that leads to it. {}"


def judge_function(
    exercise: Function, cases: Sequence[Case], outcomes: Sequence[Outcome]
) -> Verdict:
    """The verdict on a function that has been attempted."""
    if outcomes[-1].state == "delegated":
        return _fault(exercise, cases, outcomes, len(outcomes) - 1)
    results = [key_to(cases).result(exercise.reference, at) for at in range(len(cases))]
    expected = [tidy(exercise, right, right) for right in results]
    got = [
        each.value and tidy(exercise, tuple(part.copy() for part in each.value), right)
        for each, right in zip(outcomes, expected, strict=False)
    ]
    for at, outcome in enumerate(outcomes):
        if outcome.value is None:
            verdict = _fault(exercise, cases, outcomes, at)
        elif not agree(got[at], expected[at], exercise.tolerance):
            verdict = _off(exercise, cases, got, expected, at, outcome.value)
        else:
            continue
        further = _further_mistakes(exercise, cases, outcomes, got, expected, verdict)
        verdict = replace(verdict, mistakes=(*verdict.mistakes, *further))
        return with_its_grounds(exercise, _with_notes(verdict, outcome))
    if len(outcomes) != len(cases):
        return wrong(f"{exercise.label}: did not run on every input")
    if changed := sorted({position for each in outcomes for position in each.changed_arguments}):
        names = listing(exercise.parameters[position] for position in changed)
        headline = f"{exercise.label}: the results are right, but it changes the caller's {names}"
        return wrong(headline, CHANGES_ARGUMENTS)
    headline = f"{exercise.label}: right on all {len(cases)} inputs"
    return Verdict("passed", headline, notes=_on_its_form(outcomes[-1], expected[-1]))


def with_its_grounds(exercise: Function, verdict: Verdict) -> Verdict:
    """Frame each nudge that was written for other code, with which only the results agree."""
    known, frame = {each.name for each in exercise.mistakes}, _MATCHES
    if verdict.mistakes[1:]:
        known, frame = known | {each.name for _, each in DISTORTIONS}, _MATCHES_AFTERWARDS
    matched = [each for each in verdict.mistakes if each.name in known and not each.evidence]
    mistakes = tuple(replace(x, frame=frame) if x in matched else x for x in verdict.mistakes)
    notes = [_BY_RESULTS] * bool(matched) + [x for x in verdict.notes if x != _BY_RESULTS]
    return replace(verdict, mistakes=mistakes, notes=tuple(notes))


def _further_mistakes(
    exercise: Function,
    cases: Sequence[Case],
    outcomes: Sequence[Outcome],
    got: Sequence[Value | None],
    expected: Sequence[Value],
    verdict: Verdict,
) -> Iterator[Diagnosis]:
    """What the other inputs show, beside the first that fails."""
    empty = next((each for each in outcomes if each.state == "nothing"), None)
    no_result = empty and Diagnosis(*_FAULTS[_why_nothing(empty, outcomes)][1:])
    returned = [pair for pair in zip(got, expected, strict=False) if pair[0]]
    is_off = not all(agree(*pair, exercise.tolerance) for pair in returned)
    if no_result in verdict.mistakes:
        yield from _diagnose(exercise, cases, got, expected) if is_off else ()
    elif returned and no_result:
        yield no_result
    if is_off and any(each.changed_arguments for each in outcomes):
        yield CHANGES_ARGUMENTS


def _on_its_form(outcome: Outcome, expected: Value) -> tuple[str, ...]:
    """A right result may come in any container, but not all are safe to build on."""
    assert outcome.value is not None
    if not outcome.is_awkward or len(expected) > 1 or 1 in expected[0].shape:
        return ()
    if outcome.value[0].shape != expected[0].shape:
        return (
            f"It returns {describe_shape(outcome.value)} where later cells expect "
            f"{describe_shape(expected)}. `np.squeeze` drops the extra dimension.",
        )
    return ("It returns no numpy array, and later cells do arithmetic on it. Use `np.array`.",) * (
        expected[0].ndim > 0
    )


def _off(
    exercise: Function,
    cases: Sequence[Case],
    got: Sequence[Value | None],
    expected: Sequence[Value],
    position: int,
    yours: Value,
) -> Verdict:
    right = expected[position]
    digits = next((n for n in (4, 8) if write(got[position], n) != write(right, n)), 12)
    # A tuple of numbers is read as one array, and should not look like the wrong kind of thing.
    is_stacked = len(right) > 1 and [part.shape[:1] for part in yours] == [(len(right),)]
    shown = tuple(yours[0]) if is_stacked else yours
    comparison = f"you returned {write(shown, digits)}, expected {write(right, digits)}"
    found = _diagnose(exercise, cases, got, expected)
    # Where the length is part of the answer, a wrong method gets it right now and then.
    fits = [each and conform(each, model) for each, model in zip(got, expected, strict=False)]
    is_a_choice = all(_are_positions(each) for each in [yours, *expected])
    if not (found or fits[position] or is_a_choice) and 3 * sum(map(bool, fits)) < len(fits):
        shapes = f"You returned {describe_shape(shown)}; it should be {describe_shape(right)}."
        nudge = "Print the values on the way to it, and find the first that you did not expect."
        found = (Diagnosis("wrong shape", nudge, evidence=shapes),)
    headline = f"{exercise.label}: off for {_inputs(exercise, cases[position])}"
    return wrong(headline, comparison, *found)


def _are_positions(value: Value) -> bool:
    """Such as the columns that a search keeps, of which there may be any number."""
    numbers = value[0]
    is_a_list = len(value) == 1 and numbers.ndim == 1
    return is_a_list and len(set(numbers)) == len(numbers) and all(map(float.is_integer, numbers))


def _diagnose(
    exercise: Function,
    cases: Sequence[Case],
    got: Sequence[Value | None],
    expected: Sequence[Value],
) -> tuple[Diagnosis, ...]:
    returned = [(c, g, e) for c, g, e in zip(cases, got, expected, strict=False) if g is not None]
    names, tolerance = exercise.parameters, exercise.tolerance

    def swapped(at: int) -> Value:
        first, second, *rest = cases[at]
        return compute(exercise.reference, (second, first, *rest))

    def argument(place: int, at: int) -> Value:
        return read(cases[at][place])

    def behaves_like(result: Callable[[int], Value]) -> bool:
        try:
            return all(
                agree(yours, tidy(exercise, result(at), expected[at]), tolerance)
                for at, yours in enumerate(got)
                if yours is not None
            )
        except Exception:
            # A wrong formula, or the right one on swapped arguments, can fail in any way.
            return False

    # Agreement on a handful of inputs could be chance, and a false diagnosis is worse than none.
    if 2 * len(returned) < len(cases):
        return ()
    for mistake in exercise.mistakes:
        if behaves_like(partial(key_to(cases).result, mistake.gives)):
            return (mistake.diagnosis,)
    if found := (
        general_mistake([pair[1:] for pair in returned], tolerance)
        or stray_factor(names, returned, tolerance)
        or one_sided_mistake(names[0], returned, tolerance)
    ):
        return (found,)
    if len(names) > 1 and behaves_like(swapped):
        nudge = f"This is the right result for {names[0]} and {names[1]} in each other's place."
        return (Diagnosis("arguments swapped", nudge),)
    if any(behaves_like(partial(argument, place)) for place in range(len(names))):
        return (_UNCHANGED,)
    return pair_of_mistakes(exercise, key_to(cases), got)


def _fault(
    exercise: Function, cases: Sequence[Case], outcomes: Sequence[Outcome], position: int
) -> Verdict:
    outcome = outcomes[position]
    state: str = outcome.state
    if state == "nothing":
        state = _why_nothing(outcome, outcomes)
    headline, name, nudge = _FAULTS.get(state, _FAULTS["nothing"])
    fields = {"name": exercise.name, "label": exercise.label, "arguments": exercise.arguments}
    mistake = Diagnosis(name, nudge.format(**fields))
    if state == "raised" and (meaning := meaning_of(outcome.detail)):
        is_a_symptom = re.search("(Value|Index|LinAlg|ZeroDivision|Betahat)Error", outcome.detail)
        mistake = replace(meaning, frame=_SYMPTOM) if is_a_symptom else meaning
    headline = headline.format(inputs=_inputs(exercise, cases[position]), detail=outcome.detail)
    detail = outcome.detail if state in ("raised", "out of time") else ""
    return wrong(f"{exercise.label}: {headline}", detail, mistake)


def _why_nothing(outcome: Outcome, outcomes: Sequence[Outcome]) -> str:
    returned = [each for each in outcomes if each.value]
    if outcome.printed and not any(each.printed for each in returned):
        return "printed"
    return "sometimes nothing" if returned else "nothing"


def _with_notes(verdict: Verdict, outcome: Outcome) -> Verdict:
    """Add what the call printed, and what it relied on outside itself."""
    notes = [f"It printed: {outcome.printed}"] if outcome.printed else []
    if lost := sorted(_LIBRARIES.intersection(outcome.outside_data)):
        evidence = f"{listing(lost)} no longer means the library."
        verdict = replace(verdict, mistakes=(_TOOL_OVERWRITTEN.at(evidence),))
    elif outcome.outside_data:
        notes.append(
            f"It reads {listing(outcome.outside_data)} from the notebook. "
            "If that is the chapter's data, use the function's own parameters: the check passes "
            "in other data."
        )
    return replace(verdict, notes=tuple(notes))


def _inputs(exercise: Function, case: Case) -> str:
    pairs = zip(exercise.parameters, case, strict=True)
    return ", ".join(f"{name} = {write_input(value)}" for name, value in pairs)
