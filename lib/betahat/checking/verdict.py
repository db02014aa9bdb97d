"""The verdict of a check, and how it shows."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from html import escape
from textwrap import indent
from typing import Literal

from betahat.printing import Printable

Status = Literal["passed", "wrong", "not attempted"]

# The mark carries the meaning; the colour of the edge only repeats it.
_LOOKS = {"passed": ("✓", "#009e73"), "wrong": ("✗", "#d55e00"), "not attempted": ("○", "#8a8a8a")}


@dataclass(frozen=True)
class Diagnosis:
    """One mistake in an answer. Only its ``evidence`` may quote the answer or the inputs.

    A ``frame`` says what it rests on, round a ``{}`` for the nudge.
    """

    name: str
    nudge: str = ""
    trap: str | None = None
    evidence: str = field(default="", compare=False)
    frame: str = field(default="{}", compare=False)

    @property
    def told(self) -> str:
        """The nudge in its frame."""
        return self.frame.replace("{}", self.nudge)

    def at(self, evidence: str) -> "Diagnosis":
        """The same mistake, with what shows it in one answer."""
        return replace(self, evidence=evidence)

    def __str__(self) -> str:
        return f"Mistake: {self.name}. {self.told}\n{indent(self.evidence, '  ')}".rstrip()


@dataclass(frozen=True, repr=False)
class Verdict(Printable):
    """How an answer fared: ``passed``, the ``mistake`` by name (or None), and the ``message``."""

    status: Status
    headline: str
    details: tuple[str, ...] = ()
    mistakes: tuple[Diagnosis, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        """Whether the answer is right."""
        return self.status == "passed"

    @property
    def mistake(self) -> str | None:
        """The name of the mistake. The names of several are joined by semicolons."""
        return names_of(self.mistakes)

    @property
    def message(self) -> str:
        """All that the student is told, as plain text."""
        return "\n  ".join([f"{_LOOKS[self.status][0]} {self.headline}", *self._lines])

    @property
    def findings(self) -> str:
        """The message without its mark and its mistakes."""
        return "\n".join([self.headline, *self.details, *self.notes])

    @property
    def _lines(self) -> list[str]:
        parts = [*self.details, *map(str, self.mistakes), *self.notes]
        return [line for part in parts for line in part.splitlines()]

    def __bool__(self) -> bool:
        # So that `assert bh.evaluate(...)` cannot pass a wrong answer.
        return self.passed

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        mark, colour = _LOOKS[self.status]
        return (
            '<div class="betahat-verdict tex2jax_ignore mathjax_ignore" role="status" '
            f'style="border-left: 4px solid {colour}; background: {colour}14; padding: 6px 12px; '
            'line-height: 1.5; white-space: pre-wrap; overflow-wrap: anywhere">'
            f"<strong>{mark} {escape(self.headline)}</strong>"
            f"{''.join(f'<div>{as_html(line)}</div>' for line in self._lines)}</div>"
        )


def passing(headline: str, why: str = "") -> Verdict:
    """A passing verdict, with a remark on the answer."""
    return Verdict("passed", headline, (why,) if why else ())


def wrong(headline: str, *told: str | Diagnosis | None) -> Verdict:
    """A failing verdict, from its details and its mistakes."""
    details = tuple(each for each in told if each and isinstance(each, str))
    return Verdict("wrong", headline, details, tuple(x for x in told if isinstance(x, Diagnosis)))


def names_of(mistakes: Iterable[Diagnosis]) -> str | None:
    """The mistakes' names as one text, or None if there are none."""
    return "; ".join(each.name for each in mistakes) or None


def as_html(text: str) -> str:
    """A verdict's text, escaped, with what stands between backticks as code."""
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(text))
