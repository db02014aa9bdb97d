"""Links written for Jupyter and GitHub, as links between the book's pages."""

import posixpath
import re
from collections.abc import Mapping
from urllib.parse import unquote, urlsplit

from myst_parser.mdit_to_docutils.base import default_slugify

_PIECE = re.compile(
    r"""
      ^[ ]*(?P<fence>`{3,})[^`{\n]*\n(?s:.*?)^[ ]*(?P=fence)  # A block of code
    | (?P<ticks>`+)(?P<code>[^`]+)(?P=ticks)
    | (?<!\\)(?P<dollars>\$\$?)[^$`]+(?P=dollars)
    | (?<!!)\[(?P<label>(?:[^\[\]]|\[[^\]]*\])*)\]\((?P<target>[^()\s]+)\)
    """,
    re.VERBOSE | re.MULTILINE,
)
_PUBLIC_NAME = re.compile(r"bh(\.\w+)+")
_SECTION_NUMBER = re.compile(r"^\d+\.\w+ ")


def relink(markdown: str, page: str, pages: Mapping[str, str]) -> str:
    """Mend the links in a page's Markdown. ``pages`` has each page's Markdown by its path.

    A link to what is not in the book becomes its text, and a public name leads to the API.

    >>> pages = {"course/1.ipynb": "## Least squares"}
    >>> relink("[1.1 Least squares](../course/1.ipynb), [two](../course/2.ipynb)", "docs/a", pages)
    '[1.1 Least squares](../course/1.ipynb#least-squares), two'
    """

    def mend(piece: re.Match[str]) -> str:
        if piece["code"] and _PUBLIC_NAME.fullmatch(piece["code"]):
            return f"{{py:obj}}`{piece['code']}`"
        if not piece["target"] or (link := urlsplit(piece["target"])).scheme:
            return piece[0]
        beside = posixpath.join(posixpath.dirname(page), unquote(link.path))
        target = posixpath.normpath(beside) if link.path else page
        if target not in pages:
            return piece["label"]
        section = unquote(link.fragment) or _section_named(piece["label"], pages[target])
        anchor = f"#{default_slugify(section)}" if section else ""
        return f"[{piece['label']}]({link.path}{anchor})"

    return _PIECE.sub(mend, markdown)


def _section_named(label: str, markdown: str) -> str:
    """The formula sheet names a section in the link's text, since Jupyter's anchors vary."""
    heading = _SECTION_NUMBER.sub("", label)
    if heading == label or f"## {heading}" not in markdown.splitlines():
        return ""
    # MyST leaves a heading's formulas out of its anchor.
    return re.sub(r"\$.*?\$", "", heading)
