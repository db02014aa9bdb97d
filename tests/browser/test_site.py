"""One real build, by the command in docs/book.md.

It is all one test, so that workers running side by side cannot each pay for a build.
"""

import json
import re
import sysconfig
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from manual import blocks
from playwright.sync_api import expect

import betahat as bh
from betahat.notebooks.cells import read_cells
from betahat.notebooks.chapters import installed_course

COURSE = installed_course()
CHAPTERS = ["00_start", "13_james_stein"]
CHAPTER_PAGE = "course/13_james_stein/1_shrinkage.html"


def test_the_site_is_a_book_that_needs_no_network(page, terminal, tmp_path):
    site = build(terminal)
    pages = {
        path: BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
        for path in site.rglob("*.html")
    }
    links_lead_somewhere_and_nothing_loads_from_outside(pages)
    no_file_holds_a_solution_or_a_path(site, pages, tmp_path)
    chapters_show_pictures_and_stubs_without_noise(site, pages)
    the_reference_has_every_public_name(site, pages)
    formulas_are_drawn_and_fit_a_phone(site, page)
    search_finds_a_section_and_a_function(site, page)


def build(terminal):
    (command,) = blocks("docs/book.md")
    printed = terminal.run(f"export LC_ALL=C PYTHONCOERCECLOCALE=0 PYTHONUTF8=0; {command}")
    # Such as a link to a heading that has gone.
    assert not re.search("WARNING|ERROR|Warning", printed), printed
    home = terminal.home
    assert [path.name for path in home.iterdir()] == ["book"]
    assert (home / "book/.nojekyll").exists()
    return home / "book"


def links_lead_somewhere_and_nothing_loads_from_outside(pages):
    ids = {path: {tag["id"] for tag in soup.find_all(id=True)} for path, soup in pages.items()}
    for path, soup in pages.items():
        for tag in soup.find_all(["a", "link", "img", "script"]):
            link = urlsplit(tag.get("href") or tag.get("src") or "")
            if link.scheme or link.netloc:
                assert tag.name == "a", (path, tag)
                continue
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            assert target.is_file(), (path, tag)
            assert not link.fragment or unquote(link.fragment) in ids[target], (path, tag)


def no_file_holds_a_solution_or_a_path(site, pages, tmp_path):
    others = [path for path in site.rglob("*") if path.suffix in (".ipynb", ".txt", ".json")]
    others.append(site / "searchindex.js")
    texts = [soup.get_text() for soup in pages.values()]
    texts += [path.read_text(encoding="utf-8") for path in others]
    published = "\n".join(texts)
    masters = COURSE.masters(CHAPTERS)
    given = "\n".join(c.source for m in masters for c in read_cells(COURSE.student_notebook(m)))
    lines = {
        line.strip()
        for master in masters
        for cell in read_cells(master)
        for line in cell.source.splitlines()
    }
    secrets = {line for line in lines if len(line) > 12 and line not in given}
    assert len(secrets) > 20
    assert not {line for line in secrets if line in published or json.dumps(line) in published}
    for path in (tmp_path, COURSE.root, sysconfig.get_path("purelib"), "betahat-site-"):
        assert str(path) not in published


def chapters_show_pictures_and_stubs_without_noise(site, pages):
    article = pages[site / CHAPTER_PAGE].article
    notebook = CHAPTER_PAGE.replace(".html", ".ipynb")
    cells = read_cells(COURSE.root / notebook)
    explorers = sum(cell.is_code and "bh.explore." in cell.source for cell in cells)
    assert len(article.select("figure.explorer img")) == explorers >= 3
    assert all(len(picture["alt"].split()) > 5 for picture in article.find_all("img"))
    assert len(article.select(".tag_your-answer")) == sum(c.is_answer and c.is_code for c in cells)
    for noise in ("not attempted", "until yours passes", "google.colab", "bh.progress()\n"):
        assert noise not in article.get_text()
    assert article.select_one(".ways-to-open a")["href"] == "1_shrinkage.ipynb"
    assert (site / notebook).read_bytes() == (COURSE.root / notebook).read_bytes()
    sheet = pages[site / "docs/formulas.html"]
    assert sheet.select(f'td a[href^="../{CHAPTER_PAGE}#"]')
    assert sheet.select('td a[href="../api/slr.html#bh.slr.sxx"]')


def the_reference_has_every_public_name(site, pages):
    reference = [soup for path, soup in pages.items() if path.parent == site / "api"]
    listed = {tag["id"] for soup in reference for tag in soup.find_all("dt", id=True)}
    for name in bh.__all__:
        inside = getattr(getattr(bh, name), "__all__", None)
        assert ({f"bh.{name}.{each}" for each in inside} if inside else {f"bh.{name}"}) <= listed
    assert {"OLSFit.predict", "OLSFit.coef", "Diagnosis.plot", "Verdict.passed"} <= listed


def formulas_are_drawn_and_fit_a_phone(site, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((site / CHAPTER_PAGE).as_uri())
    page.evaluate("async () => { await MathJax.startup.promise; await document.fonts.ready }")
    assert page.locator(".math mjx-container").count() == page.locator(".math").count() > 50
    assert page.evaluate("[...document.fonts].some(font => font.status == 'loaded')")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert all(url.startswith(site.as_uri()) for url in requests)

    # Those of the chapters that were not built too. An unknown command is drawn in red.
    prose = [c.source for m in COURSE.masters() for c in read_cells(m) if not c.is_code]
    prose.append((COURSE.root / "docs/formulas.md").read_text(encoding="utf-8"))
    between_dollars = re.compile(r"`[^`]*`|(?<!\\)(\$\$?)(.+?)(?<!\\)\1", re.DOTALL)
    formulas = {tex for text in prose for _, tex in between_dollars.findall(text)}
    broken = "all => all.filter(tex => /<merror|mathcolor=.red/.test(MathJax.tex2mml(tex)))"
    planted = [r"\frac{1", r"\nosuch"]
    assert page.evaluate(broken, [*planted, *formulas]) == planted


def search_finds_a_section_and_a_function(site, page):
    page.set_viewport_size({"width": 1280, "height": 900})
    page.goto((site / "index.html").as_uri())
    for words, address in [("batting average", CHAPTER_PAGE), ("sxx", "slr.html#bh.slr.sxx")]:
        page.get_by_placeholder("Search").fill(words)
        page.keyboard.press("Enter")
        expect(page.locator(f'#search-results a[href*="{address}"]').first).to_be_visible()
