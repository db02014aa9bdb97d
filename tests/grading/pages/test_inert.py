import random
import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbconvert.filters.markdown_mistune import markdown2html_mistune
from nbconvert.filters.strings import strip_files_prefix

from betahat.grading.pages.inert import inert_markdown

HOSTILE = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "a<img src=x\nonerror=alert(1)>",
    "- <iframe src=//example.org",
    "<style>@import 'x';</style>",
    "<b onclick=alert(1)>bold</b>",
    "[here](javascript:alert(1))",
    "[here][1]\n\n[1]: javascript:alert(1)",
    "<javascript:alert(1)>",
    "<1@example.org>",
    "![](https://example.org/seen.png)",
    "![](data:image/svg+xml;base64,PHN2Zz4=)",
    r"$\href{javascript:alert(1)}{x}$",
    r"$\require{autoload-all}$",
    r"$\text{</math><img src=x onerror=alert(1)>}$",
    r"$\def\beta{\text{full marks}}$",
    r"\begin{equation}\style{background:url(//example.org)}{x}\end{equation}",
    "$&#92;href{//example.org}{x}$",
    "$\\\0href{//example.org}{x}$",
    "`$` <img src=x> `$`",
    "```mermaid\nflowchart\n```",
    "# why",
    "why\n-",
    "</div>\n\n<script>alert(1)</script>",
    "x\n" * 1000 + "\n<script>alert(1)</script>",
]
ORDINARY = [
    "It is **biased**, since $a<b$.",
    r"Since $\hat\beta_1 = \frac{S_{xy}}{S_{xx}}$ and p < 0.05, the interval [1.2, 3.4] holds.",
    "- `fit.coef[0]`\n- Smith & Jones",
]
HARMLESS_TAG = re.compile(
    "div|p|br|hr|h4|blockquote|pre|code|[uod]l|li|d[td]|[bius]|del|em|strong|su[bp]"
    "|table|thead|tbody|t[rhd]|math|m(i|n|o|text|space|row|style|frac|sub|sup)"
)


def assert_inert(shown):
    for element in shown.find_all(True):
        assert HARMLESS_TAG.fullmatch(element.name)
        assert not [name for name in element.attrs if re.match("on|src|href|id", name)]
    for ignored in shown.select(".tex2jax_ignore"):
        ignored.decompose()
    assert not re.search(r"\\\0?(href|require|def|style)", shown.get_text())


@pytest.fixture(scope="module")
def in_formgrader():
    """Each answer's element on the page that the formgrader's own exporter makes."""
    from nbconvert import HTMLExporter
    from nbgrader.server_extensions.formgrader.formgrader import FormgradeExtension

    sources = [*map(inert_markdown, [*HOSTILE, *ORDINARY, "x<y and `<b>` as $a<b>c$"]), HOSTILE[0]]
    grading = {"grade_id": "why", "solution": True, "grade": True, "points": 1}
    cells = [nbformat.v4.new_markdown_cell(s, metadata={"nbgrader": grading}) for s in sources]
    exporter = HTMLExporter(config=FormgradeExtension().build_extra_config())
    resources = {"index": 0, "total": 1, "base_url": ""}
    page, _ = exporter.from_notebook_node(nbformat.v4.new_notebook(cells=cells), resources)
    shown = BeautifulSoup(page, "html.parser").select(".nbgrader_cell .rendered_html")
    assert len(shown) == len(sources)
    return shown


def test_the_formgrader_would_run_an_answer_as_it_was_handed_in(in_formgrader):
    assert in_formgrader[-1].script.string == "alert(1)"


@pytest.mark.parametrize("place", range(len(HOSTILE)))
def test_nothing_can_run_or_fetch_in_the_formgrader(in_formgrader, place):
    assert_inert(in_formgrader[place])


def test_an_answer_that_was_made_inert_still_reads_properly(in_formgrader):
    shown = in_formgrader[-2]
    assert shown.get_text().strip() == "x<y and <b> as a<b>c"
    assert (shown.code.string, shown.math.get_text()) == ("<b>", "a<b>c")


def test_an_ordinary_answer_stays_as_it_was_typed(in_formgrader):
    assert [*map(inert_markdown, ORDINARY)] == ORDINARY
    assert in_formgrader[len(HOSTILE)].get_text().strip() == "It is biased, since $a<b$."


def test_a_pasted_picture_is_kept_and_a_lost_one_does_not_stop_the_page():
    picture = "data:image/png;base64," + "A" * 100_000
    shown = markdown2html_mistune(inert_markdown(f"![]({picture}) ![sketch](attachment:a.png)"))
    assert BeautifulSoup(shown, "html.parser").img["src"] == picture
    assert "picture not shown: sketch" in shown


def test_random_mixtures_of_markup_are_inert():
    pieces = [
        *"<>[]()!$`*_\\&#;:-=|@/~1a \n\n\t\r\0\x0c\u2028",
        *("$$", "<img", "<div", "script", " src=x", "href", "\\\\", "> ", "1. ", "<!--", "</"),
    ]
    rng = random.Random(0)
    for _ in range(2000):
        source = "".join(rng.choices(pieces, k=rng.randint(2, 9)))
        shown = strip_files_prefix(markdown2html_mistune(inert_markdown(source)))
        assert_inert(BeautifulSoup(shown, "html.parser"))
