from pathlib import Path

import pytest

from betahat.book.destination import refuse_unless_replaceable, replace_site
from betahat.errors import BetahatError

SOLVED = {"index.html": "solved", "course/a.html": "42", "course/answers/b.png": "figure"}
PLAIN = {"index.html": "plain", "course/a.html": "?"}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def read(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    texts = {path.relative_to(folder).as_posix(): path.read_text() for path in files}
    return {name: text for name, text in texts.items() if name != ".betahat-site.json"}


@pytest.fixture
def earlier(tmp_path):
    replace_site(tmp_path / "www/site", write(tmp_path / "solved", SOLVED))
    return tmp_path / "www/site"


@pytest.fixture
def plain(tmp_path):
    return write(tmp_path / "plain", PLAIN)


def test_a_new_site_leaves_nothing_of_the_old_but_what_publishing_added(earlier, plain):
    publishing = {"CNAME": "stats.example", ".git/HEAD": "ref"}
    write(earlier, publishing | {"course/.DS_Store": ""})
    replace_site(earlier, plain)
    assert read(earlier) == PLAIN | publishing
    assert [path.name for path in earlier.parent.iterdir()] == ["site"]


def test_the_current_folder_can_be_the_site(earlier, plain, monkeypatch):
    monkeypatch.chdir(earlier)
    replace_site(Path(), plain)
    assert read(Path()) == PLAIN


@pytest.mark.parametrize("name", ["notes.txt", "course/mine.ipynb", ".github/pages.yml"])
def test_a_file_added_to_a_site_is_named_and_nothing_changes(earlier, plain, name):
    write(earlier, {name: "mine"})
    with pytest.raises(BetahatError, match=f"did not make: {name}"):
        replace_site(earlier, plain)
    assert read(earlier) == SOLVED | {name: "mine"}


@pytest.mark.parametrize("manifest", [{}, {".betahat-site.json": "[damaged"}])
def test_somebody_elses_site_is_refused(tmp_path, manifest):
    with pytest.raises(BetahatError, match=r"index\.html"):
        refuse_unless_replaceable(write(tmp_path, PLAIN | manifest))


@pytest.mark.parametrize("name", ["notes.txt", "notes.txt/site"])
def test_a_file_is_no_folder(tmp_path, name):
    with pytest.raises(BetahatError, match=r"notes\.txt is not a folder"):
        refuse_unless_replaceable(write(tmp_path, {"notes.txt": ""}) / name)


@pytest.mark.parametrize("moves", range(6))
def test_an_interruption_at_any_move_leaves_the_earlier_site(earlier, plain, monkeypatch, moves):
    rename, count = Path.rename, iter(range(100))

    def interrupted(source, target):
        rename(source, target)
        # A kill undoes nothing, and the next build must still know the folder.
        refuse_unless_replaceable(earlier)
        if next(count) == moves:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        replace_site(earlier, plain)
    assert read(earlier) == SOLVED
