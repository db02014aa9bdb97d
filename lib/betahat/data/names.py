"""Column names that formulaic or Python would take for something else.

formulaic knows a factor by its text alone, so it would take the column `1` for the intercept, and
`log(a)` for the call. In code it also garbles some quoted names, such as `yield`, `m²`, and `x`
inside ``exp``. So it is given such a name as numbers between two invisible marks.
"""

import re
from unicodedata import normalize

INTERCEPT = "Intercept"
_MARK = "\N{INVISIBLE SEPARATOR}"
_IN_NUMBERS = re.compile(f"{_MARK}([0-9x]*){_MARK}")
_NEEDS_NO_QUOTES = re.compile(r"[\w.]+")


def in_numbers(name: str) -> str:
    """A name as formulaic must be given it inside code, as in log(`name`)."""
    return _MARK + "".join(f"x{ord(character)}" for character in name) + _MARK


def marked(name: str) -> str:
    """A name as formulaic must be given it where it is a factor by itself."""
    is_safe = _NEEDS_NO_QUOTES.fullmatch(name) and name not in ("1", ".")
    return name if is_safe else in_numbers(name)


def unmarked(text: str) -> str:
    """The name of a column, term or coefficient as the user knows it.

    >>> unmarked(f"log(`{in_numbers('m²')}`):{marked('a b')}")
    'log(`m²`):a b'
    """
    return _IN_NUMBERS.sub(_in_letters, text) if _MARK in text else text


def as_python_reads(name: str) -> str:
    """Python respells some letters in code, such as the micro sign of ``log(µg)``."""
    return normalize("NFKC", name) if name.isidentifier() else name


def _in_letters(numbers: re.Match[str]) -> str:
    return "".join(chr(int(each)) for each in numbers[1].split("x")[1:])
