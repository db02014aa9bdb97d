"""The outcomes of an answer, packed for the way out and checked on arrival."""

from collections.abc import Sequence
from typing import cast, get_args

import numpy as np

from betahat.checking.exercise import Case
from betahat.checking.running import FINAL_STATES, Outcome, State
from betahat.checking.values import MOST_NUMBERS
from betahat.grading.sandbox.messages import Answered, encodable, malformed

_MOST_IN_ALL_PARTS = 4 * MOST_NUMBERS


def pack(outcome: Outcome, token: str) -> Answered:
    """An outcome as a reply."""
    if sum(part.size for part in outcome.value or ()) > _MOST_IN_ALL_PARTS:
        outcome = Outcome("unreadable", detail=f"more than {MOST_NUMBERS:,} values")
    return Answered(
        token,
        outcome.state,
        [(list(part.shape), part.astype(float).tobytes()) for part in outcome.value or ()],
        encodable(outcome.detail),
        encodable(outcome.printed),
        outcome.changed_arguments,
        outcome.own_functions[:100],
        outcome.outside_data[:100],
    )


def unpack(reply: Answered, case: Case) -> Outcome:
    """The outcome in a reply, if running an answer on that case could have given it."""
    try:
        value = tuple(np.frombuffer(data).reshape(shape).copy() for shape, data in reply.value)
    except (ValueError, OverflowError):
        raise malformed() from None
    if (
        reply.state not in get_args(State)
        or (reply.state == "numbers") != bool(value)
        or sum(part.size for part in value) > _MOST_IN_ALL_PARTS
        or any(max(part.shape, default=0) > MOST_NUMBERS for part in value)
        or not set(reply.changed_arguments) <= set(range(len(case)))
    ):
        raise malformed()
    return Outcome(
        cast(State, reply.state),
        value or None,
        reply.detail,
        reply.printed,
        reply.changed_arguments,
        reply.own_functions,
        reply.outside_data,
    )


def are_complete(outcomes: Sequence[Outcome], cases: Sequence[Case]) -> bool:
    """Whether every case has its outcome, or the last one makes the rest needless."""
    return len(outcomes) >= len(cases) or (bool(outcomes) and outcomes[-1].state in FINAL_STATES)
