"""A student's cell and its outputs as HTML."""

import re
from functools import lru_cache
from typing import Any

from markupsafe import Markup, escape
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Number, Operator, String

from betahat.grading.pages.markup import LONGEST_TEXT, student_html
from betahat.grading.results import Answer
from betahat.grading.text import counted, printable, shortened

LONGEST_COLOURED = 4000
LONGEST_OUTPUT = 3000
MOST_OUTPUTS = 12
MOST_CELLS = 20

_LEXER = PythonLexer(ensurenl=False)
_STYLES = {Comment: "c", String: "s", Number: "n", Keyword: "k", Operator.Word: "k"}
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")


def answers_html(answers: list[Answer]) -> Markup:
    """Each cell, followed by its outputs."""
    parts = [*map(_answer, answers[:MOST_CELLS])]
    if hidden := answers[MOST_CELLS:]:
        parts.append(_text(f"[{counted(len(hidden), 'more cell')} not shown]"))
    return Markup().join(parts)


def _answer(answer: Answer) -> Markup:
    if not answer.source.strip():
        return Markup('<p class="muted">This cell is empty.</p>')
    if answer.kind != "code":
        return Markup('<div class="prose written">{}</div>').format(student_html(answer.source))
    parts = [_code(answer.source), *map(_output, answer.outputs[:MOST_OUTPUTS])]
    if hidden := answer.outputs[MOST_OUTPUTS:]:
        parts.append(_text(f"[{counted(len(hidden), 'more output')} not shown]"))
    return Markup().join(parts)


def _code(source: str) -> Markup:
    source = printable(shortened(source.strip("\n"), LONGEST_TEXT))
    if len(source) > LONGEST_COLOURED:
        return Markup('<pre class="code">{}</pre>').format(source)
    # A class has most of its lines in common, so each is coloured once where it can stand alone.
    lines = source.split("\n")
    if any(line.count('"""') % 2 or line.count("'''") % 2 for line in lines):
        lines = [source]
    return Markup('<pre class="code">' + "\n".join(map(_coloured, lines)) + "</pre>")


@lru_cache(maxsize=4096)
def _coloured(code: str) -> str:
    pieces = []
    for kind, text in _LEXER.get_tokens(code):
        style = next((style for family, style in _STYLES.items() if kind in family), None)
        pieces.append(f'<span class="{style}">{escape(text)}</span>' if style else escape(text))
    return "".join(pieces)


def _output(output: dict[str, Any]) -> Markup:
    if output["output_type"] == "error":
        return _text(f"{output['ename']}: {output['evalue']}")
    data = output.get("data", {})
    picture = "".join(data.get("image/png", ""))
    if _BASE64.fullmatch(picture):
        image = '<img src="data:image/png;base64,{}" alt="A figure that your code drew">'
        return Markup(image).format(picture)
    return _text("".join(output.get("text") or data.get("text/plain", "")))


def _text(text: str) -> Markup:
    shown = printable(shortened(text.rstrip(), LONGEST_OUTPUT))
    return Markup('<pre class="output">{}</pre>').format(shown) if shown else Markup()
