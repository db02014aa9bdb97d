"""Read ``y ~ w + [x ~ z]`` as two designs on the same rows."""

import re
from dataclasses import replace
from typing import Any

from betahat.data.columns import as_frame, get_column
from betahat.data.design import Design, build_design
from betahat.data.formula import parse
from betahat.data.names import unmarked
from betahat.errors import BetahatError, listing

# A term may hold a quoted name, or a list as in C(g, levels=[1, 2]).
_TERMS = r"(?:`[^`]*`|\[[^\[\]~]*\]|[^\[\]~`])"
_FORMULA = re.compile(
    rf"(?P<y>{_TERMS}+)~(?P<before>{_TERMS}*)"
    rf"\[(?P<x>{_TERMS}+)~(?P<z>{_TERMS}+)\](?P<after>{_TERMS}*)"
)


def build_designs(formula: Any, data: Any, cluster: Any) -> tuple[Design, Design, list[int]]:
    """The model's design, the first stage's, and the positions of the endogenous columns."""
    parts = _FORMULA.fullmatch(formula) if isinstance(formula, str) else None
    if not (
        parts
        and parts["before"].strip()[-1:] in ("", "+")
        and parts["after"].strip()[:1] in ("", "+", "-")
        and parts["x"].strip()
        and parts["z"].strip()
    ):
        raise BetahatError(
            "Write the model as a formula with one bracket, like 'y ~ w + [x ~ z]': x is "
            "endogenous, z is its instrument, and w is exogenous. For several of them, write "
            "[x1 + x2 ~ z1 + z2]."
        )
    frame = as_frame(data)
    rest = f"{parts['y'].strip()} ~ {parts['before']} 1 {parts['after']}"
    # The 1 only holds the bracket's place, so it must not undo an earlier 0.
    intercept = parse(f"y ~ {parts['before']} `[]` {parts['after']}", list(frame))[2]
    sides = [
        parse(side, list(frame))[1]
        for side in (rest, f"{parts['y']} ~ {parts['x']}", f"{parts['y']} ~ {parts['z']}")
    ]
    w, x, z = (set(side.terms) for side in sides)
    if not x:
        raise BetahatError("The bracket names no endogenous term. Write it like [x ~ z].")
    if both := x & (w | z):
        raise BetahatError(
            f"{unmarked(listing(sorted(both)))} cannot be endogenous and also exogenous or an "
            "instrument. Write it only on the left of the bracket's ~."
        )

    groups = None if cluster is None else ("cluster", cluster)
    # The model's own design finds the complete rows, unless an instrument has gaps too.
    gaps = any(get_column(frame, name).hasnans for name in sides[2].variables(list(frame)))
    terms = f"{parts['x']} + {parts['z']}" if gaps else parts["x"]
    model = build_design(f"{rest} + {terms}", frame, intercept=intercept, groups=groups)
    rows = {"used": model.used, "given_labels": model.given_labels, "groups": model.groups}
    complete = frame[model.used] if model.left_out else frame

    def on_those_rows(terms: str) -> Design:
        return replace(build_design(f"{rest} + {terms}", complete, intercept=intercept), **rows)  # type: ignore[arg-type]

    if gaps:
        model = on_those_rows(parts["x"])
    first_stage = on_those_rows(parts["z"])
    factors = {frozenset(factor.expr for factor in term.factors) for term in x}
    spans = [term.columns for term in model.terms if term.factors in factors]
    return model, first_stage, [j for span in spans for j in range(span.start, span.stop)]
