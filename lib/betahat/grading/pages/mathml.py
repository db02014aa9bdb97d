"""TeX as MathML, which a browser draws with no script and no download."""

import html
import re
from functools import lru_cache
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

LONGEST_FORMULA = 1500
_DEEPEST = 30

TAGS = {
    *("math", "mi", "mn", "mo", "mtext", "mspace", "mrow", "mstyle", "mpadded", "mphantom"),
    *("mfrac", "msqrt", "mroot", "menclose", "mtable", "mtr", "mtd"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover"),
}
ATTRIBUTES = {
    *("display", "displaystyle", "scriptlevel", "mathvariant", "columnalign", "linethickness"),
    *("accent", "accentunder", "fence", "form", "stretchy", "movablelimits", "notation"),
    *("width", "minsize", "maxsize", "lspace", "rspace"),
}

# A few nested macros expand to more text than any machine holds.
_DEFINITION = re.compile(r"\\(?:(?:re)?new|provide|[gex]?def|let\b|Declare)")
_RESPELLINGS = [
    (re.compile(r"(\\(?:begin|end))\{(?:aligned|align|eqnarray\*?)\}"), r"\1{align*}"),
    (re.compile(r"\\arg(?![A-Za-z])"), r"\\operatorname{arg}"),
    (re.compile(r"\\mathbf +(\w)"), r"\\mathbf{\1}"),
    # The converter garbles a sized brace, and a browser misplaces a power on a sized bracket.
    (re.compile(r"\\[bB]igg?[lr]?(?![A-Za-z])"), ""),
    # As one name, so that its letters are not spaced like a product.
    (re.compile(r"\\mathrm\{([A-Za-z]{2,})\}"), r"\\text{\1}"),
]
_BEFORE_A_SIGN = set("=≈<>≤≥([,")
_ACCENTS = {"^", "¯", "~", "―", "˙"}


@lru_cache(maxsize=4096)
def formula(tex: str, *, display: bool) -> str:
    """A formula as MathML. One that is broken, unknown or too long is shown as it was typed."""
    try:
        if len(tex) <= LONGEST_FORMULA and not _DEFINITION.search(tex):
            return _mathml(tex, display)
    except Exception:  # The converter's errors have no common class.
        pass
    dollars = "$$" if display else "$"
    return f"<code>{dollars}{html.escape(tex)}{dollars}</code>"


def _mathml(tex: str, display: bool) -> str:
    # The converter passes over some faults in silence, and would show what nobody wrote.
    unescaped = re.sub(r"\\.", "", tex)
    if unescaped.count("{") != unescaped.count("}"):
        raise ValueError("unbalanced braces")
    for pattern, replacement in _RESPELLINGS:
        tex = pattern.sub(replacement, tex)
    # The converter's own string form leaves "<" unescaped, so its tree is written out here.
    root = convert_to_element(tex, display="block" if display else "inline")
    if _depth(root) > _DEEPEST:
        raise ValueError("nested too deeply for a browser to lay out quickly")
    for element in root.iter():
        if re.match(r"\\[A-Za-z]", element.text or ""):
            raise ValueError(f"unknown command {element.text}")
        if element.tag == "mfrac" and len(element) != 2:
            raise ValueError("half a fraction")
        element.text = html.unescape(element.text or "")
    for element in list(root.iter()):
        _suit_browsers(element)
    return tostring(root, encoding="unicode", short_empty_elements=False)


def _depth(element: Element) -> int:
    return 1 + max(map(_depth, element), default=0)


def _suit_browsers(element: Element) -> None:
    """Browsers implement MathML Core, which needs to be told what TeX takes for granted."""
    text = element.text or ""
    for before, sign in pairwise(element if element.tag in ("mrow", "mtd") else ()):
        if sign.text in ("−", "+", "±") and before.text in _BEFORE_A_SIGN:
            sign.set("form", "prefix")
    if element.tag == "mover" and len(element) == 2 and element[1].text in _ACCENTS:
        element.set("accent", "true")
        if element[0].tag == "mi":
            element[1].set("stretchy", "false")
    elif element.tag == "mo" and text in ("|", "‖") and "fence" not in element.attrib:
        element.attrib.update(lspace="0", rspace="0")
        element.set("stretchy", "true" if "minsize" in element.attrib else "false")
    elif element.tag == "mo" and text in ("/", "."):
        element.attrib.update(lspace="0", rspace="0")
    elif element.tag == "mi" and text in ("±", "~", "∼", ":"):
        element.tag, element.text = "mo", text.replace("~", "∼")
    elif element.tag == "mo" and text.isalpha():
        element.attrib.update(lspace="0.1em", rspace="0.1em")
    elif element.tag == "mi" and len(text) > 1 and "mathvariant" not in element.attrib:
        element.tag = "mo"  # A function's name, such as log, which must not touch its argument.
        element.attrib.update(lspace="0.1em", rspace="0.15em")
    elif element.get("mathvariant") == "bold" and text.isdecimal():
        element.text = "".join(chr(ord("𝟎") + int(digit)) for digit in text)
