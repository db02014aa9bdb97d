"""The repository's public address, and the links and install commands that come from it."""

import re
import tomllib
from dataclasses import dataclass
from urllib.parse import quote

from betahat.errors import BetahatError
from betahat.notebooks.chapters import Course

_GITHUB = "https://github.com/"
# It goes into a shell command and into Markdown, so it may hold nothing that either would read.
_PLAIN_ADDRESS = re.compile(r"https://[\w.-]+(:\d+)?(/[\w.~-]+)+", re.ASCII)


@dataclass(frozen=True)
class Address:
    """Where the repository is published. A notebook is a path from the repository's root.

    >>> Address("https://github.com/a-school/betahat").on_colab("course/00_start/start.ipynb")
    'https://colab.research.google.com/github/a-school/betahat/blob/main/course/00_start/start.ipynb'
    """

    url: str

    @property
    def for_pip(self) -> str:
        return f"git+{self.url}"

    def on_binder(self, notebook: str) -> str:
        if self.url.startswith(_GITHUB):
            repository = f"gh/{self.url.removeprefix(_GITHUB)}"
        else:
            repository = f"git/{quote(self.url, safe='')}"
        return f"https://mybinder.org/v2/{repository}/HEAD?urlpath=lab/tree/{quote(notebook)}"

    def on_colab(self, notebook: str) -> str | None:
        """None unless the repository is on GitHub, the only host that Colab opens."""
        if not self.url.startswith(_GITHUB):
            return None
        repository = self.url.removeprefix(_GITHUB)
        return f"https://colab.research.google.com/github/{repository}/blob/main/{quote(notebook)}"


def public_address(course: Course) -> Address | None:
    """``Repository`` under ``[project.urls]`` in pyproject.toml, if it has been set."""
    path = course.root / "pyproject.toml"
    settings = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    written = settings.get("project", {}).get("urls", {}).get("Repository")
    if written is None:
        return None
    url = written.rstrip("/").removesuffix(".git")
    if not _PLAIN_ADDRESS.fullmatch(url):
        raise BetahatError(
            f"The Repository in {path} is {written!r}. Write the address of its web page, such as "
            f"{_GITHUB}OWNER/betahat."
        )
    return Address(url)
