"""Column names that formulaic or Python would take for something else."""

from unicodedata import normalize

INTERCEPT = "Intercept"
# formulaic cannot tell a column named 1 from the intercept, so that name gains an invisible mark.
_MARK = "\N{INVISIBLE SEPARATOR}"


def marked(name: str) -> str:
    """A column's name as formulaic must be given it."""
    return name + _MARK if name == "1" else name


def unmarked(text: str) -> str:
    """The name of a column, term or coefficient as the user knows it."""
    return text.replace(_MARK, "")


def as_python_reads(name: str) -> str:
    """Python respells some letters in code, such as the micro sign of ``log(µg)``."""
    return normalize("NFKC", name) if name.isidentifier() else name
