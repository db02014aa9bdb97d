"""Check an answer, and put it to use."""

import os
from collections.abc import Hashable
from typing import Any

from betahat.checking import Function, Verdict, assess
from betahat.checking.inputs import as_case
from betahat.checking.running import run
from betahat.checking.values import compute, conform
from betahat.data.arguments import checked
from betahat.data.kinds import Seed
from betahat.data.samples import Sample
from betahat.errors import BetahatError
from betahat.exercises import find
from betahat.study.fingerprints import fingerprint
from betahat.study.output import Markdown, cell_number, show, show_once_per_cell
from betahat.study.record import remember

# For each exercise, the answer that `apply` last met, and whether it passed.
_applied: dict[str, tuple[Hashable, bool]] = {}


class WrongAnswer(AssertionError):
    """Fails a test cell under nbgrader. Its text is the verdict."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


class NotAttempted(WrongAnswer):
    """Fails the test cell of an exercise that was left blank."""


@checked
def evaluate(name: str, answer: Any, *, seed: Seed = 0, sample: Sample | None = None) -> Verdict:
    """Judge an answer without showing or recording anything.

    Parameters
    ----------
    name
        The exercise, such as ``"slr.slope"``.
    answer
        Your function, number or letter.
    seed
        Another seed tries a function on other inputs.
    sample
        Your own data, from ``bh.personal_sample``, in a class that gives each student theirs.

    Examples
    --------
    >>> import betahat as bh
    >>> verdict = bh.evaluate("slr.slope", lambda x, y: 1.0)
    >>> verdict.passed, verdict.mistake
    (False, 'ignores its inputs')
    """
    if not isinstance(sample, Sample | None):
        raise BetahatError(
            "'sample' is not what bh.personal_sample gave. Run the locked cell under your id again."
        )
    return assess(find(name), answer, seed=seed, sample=sample)


def check(name: str, answer: Any, *, seed: Seed = 0, sample: Sample | None = None) -> None:
    """Judge an answer as :func:`evaluate` does, show the verdict, and record your progress.

    A failure raises an error only while nbgrader grades or validates, so Run All gets to the end.
    """
    verdict = evaluate(name, answer, seed=seed, sample=sample)
    if not os.environ.get("NBGRADER_EXECUTION"):
        remember(name, verdict)
    elif not verdict.passed:
        raise (WrongAnswer if verdict.status == "wrong" else NotAttempted)(verdict.message)
    show(verdict)


def apply(name: str, answer: Any, *arguments: Any) -> Any:
    """Call your function on data. Until it passes its check, betahat's version stands in.

    Examples
    --------
    >>> import betahat as bh
    >>> bh.apply("slr.slope", ..., [1, 2, 3], [2, 4, 6])
    *Computed with betahat's `slope`, until yours passes its check.*
    2.0
    """
    exercise = find(name)
    if not isinstance(exercise, Function):
        raise BetahatError(f"'{name}' is not a function. Use its value directly.")
    try:
        case = as_case(arguments)
        result = compute(exercise.reference, case)
    except Exception as error:
        raise BetahatError(
            f"{exercise.label}({exercise.arguments}) has no answer for these arguments: {error}"
        ) from None
    note = f"Computed with betahat's `{exercise.label}`, until yours passes its check."
    if _passes(exercise, answer):
        (outcome,) = run(answer, [case], refuses=exercise.refuses, allows=exercise.allows)
        if outcome.value and (yours := conform(outcome.value, result)):
            result, note = yours, f"Computed with your `{exercise.label}`."
        else:
            note = f"Computed with betahat's `{exercise.label}`: yours fails on this data."
    show_once_per_cell(Markdown(f"*{note}*"))
    parts = as_case(result)
    return parts[0] if len(parts) == 1 else parts


def _passes(exercise: Function, answer: Any) -> bool:
    """A loop over `apply` checks once. A new cell checks again, as a library may have changed."""
    now = (exercise, cell_number(), fingerprint(answer))
    if exercise.name not in _applied or _applied[exercise.name][0] != now:
        _applied[exercise.name] = now, assess(exercise, answer).passed
    return _applied[exercise.name][1]
