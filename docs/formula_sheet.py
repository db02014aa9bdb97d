"""Make formulas.md from the library's docstrings and the notebooks' tags.

python docs/formula_sheet.py
"""

import inspect
import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import betahat as bh

DOCS = Path(__file__).parent
SYLLABUS = tomllib.loads((DOCS / "syllabus.toml").read_text(encoding="utf-8"))

_CITATION = re.compile(r"\s*\(((?:[a-z]+-\d+(?:,\s+)?)+)\)")
_MATH = re.compile(r"\.\. math::(.*?)(?:\n\n|\Z)", re.DOTALL)
_HEADER = """\
# Formula sheet

<!-- Made from the code by formula_sheet.py. -->

Each formula is a function in the library, and `help(bh.slr.sxx)` shows a runnable example.

There are n rows, p predictors and k coefficients. X holds its column of ones, and
$C = (X^\\top X)^{-1}$. b estimates β, r is a residual, $s^2$ is the MSE and $h_i$ a leverage.
A subscript (i) means "fitted without row i". $t(a; \\nu)$ and $F(a; \\nu_1, \\nu_2)$ cut off an
upper tail of area a, and α is 1 − level. Logs are natural.
"""


def public_things() -> Iterator[tuple[str, object]]:
    """Everything that a user can reach from ``bh``, with its name."""
    for name in bh.__all__:
        thing = getattr(bh, name)
        if not inspect.ismodule(thing):
            yield f"bh.{name}", thing
        elif name != "explore":
            yield from ((f"bh.{name}.{each}", getattr(thing, each)) for each in thing.__all__)


def citations() -> dict[str, list[tuple[str, str, str]]]:
    """For each id, the summary, LaTeX and name of everything that cites it."""
    found = defaultdict(list)
    for name, thing in public_things():
        doc = inspect.getdoc(thing) or ""
        summary = " ".join(doc.partition("\n\n")[0].split())
        if cited := _CITATION.search(summary):
            latex = " ".join(math[1].split()) if (math := _MATH.search(doc)) else ""
            for each in cited[1].split(", "):
                found[each].append((_CITATION.sub("", summary), latex, name))
    return found


def places() -> dict[str, str]:
    """For each id, a link to the section of its own chapter that first teaches it."""
    found = {}
    for chapter, kinds in SYLLABUS.items():
        ids = {each for group in kinds.values() for each in group}
        for path in sorted((DOCS.parent / "course" / chapter).glob("*.ipynb")):
            heading = ""
            for cell in json.loads(path.read_bytes())["cells"]:
                if cell["cell_type"] == "markdown":
                    sections = re.findall("^##? (.*)", "".join(cell["source"]), re.MULTILINE)
                    heading = sections[-1] if sections else heading
                label = f"{int(chapter[:2])}.{path.name[0]} {heading.rpartition('· ')[2]}"
                for tag in ids.intersection(cell["metadata"].get("tags", [])):
                    found.setdefault(tag, f"[{label}](../course/{chapter}/{path.name})")
    return found


def sheet() -> str:
    """The whole page."""
    cited, taught, lines = citations(), places(), [_HEADER]
    for chapter, kinds in SYLLABUS.items():
        lines += [f"## {chapter}\n", "| Id | What | Formula | Name | Taught in |", "|---" * 5 + "|"]
        for each in sorted(kinds["function"] + kinds["plot"]):
            summaries, formulas, names = zip(*cited[each], strict=True)
            cells = [
                each,
                "<br>".join(summaries).replace("``", "`").replace("|", r"\|"),
                "<br>".join(_inline(latex) for latex in dict.fromkeys(formulas) if latex),
                "<br>".join(f"`{name}`" for name in names),
                taught.get(each, ""),
            ]
            lines.append(f"| {' | '.join(cells)} |")
        lines.append("")
    return "\n".join(lines)


def _inline(latex: str) -> str:
    # A bare bar would end the table's cell.
    return "$" + latex.replace(r"\|", r"\Vert{}").replace("|", r"\vert{}") + "$"


if __name__ == "__main__":
    (DOCS / "formulas.md").write_text(sheet(), encoding="utf-8", newline="\n")
