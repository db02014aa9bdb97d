import pytest

from betahat.errors import BetahatError
from betahat.notebooks.address import Address, public_address
from betahat.notebooks.chapters import Course


def address_from(folder, line):
    (folder / "pyproject.toml").write_text(f"[project.urls]\n{line}\n")
    return public_address(Course(folder))


@pytest.mark.parametrize("ending", ["", "/", ".git"])
def test_the_address_is_read_as_people_copy_it(tmp_path, ending):
    found = address_from(tmp_path, f'Repository = "https://github.com/a-school/betahat{ending}"')
    assert found == Address("https://github.com/a-school/betahat")


def test_until_it_is_set_there_is_none(tmp_path):
    assert address_from(tmp_path, '# Repository = "https://github.com/OWNER/betahat"') is None


@pytest.mark.parametrize(
    "written", ["git@github.com:a/b.git", "a/b", "https://example.org/a; ls", "https://u:p@a.org/b"]
)
def test_anything_but_a_plain_web_address_is_refused(tmp_path, written):
    with pytest.raises(BetahatError, match="address of its web page"):
        address_from(tmp_path, f'Repository = "{written}"')


def test_another_host_opens_on_binder_but_not_on_colab():
    address = Address("https://example.org/stats/betahat")
    assert address.on_binder("course/a b.ipynb") == (
        "https://mybinder.org/v2/git/https%3A%2F%2Fexample.org%2Fstats%2Fbetahat/HEAD"
        "?urlpath=lab/tree/course/a%20b.ipynb"
    )
    assert address.on_colab("course/a.ipynb") is None
