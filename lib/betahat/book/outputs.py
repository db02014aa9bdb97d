"""What a page shows of a cell's outputs."""

import re
import struct
from base64 import b64decode
from collections.abc import Iterator
from html import escape
from pathlib import Path

from nbformat import NotebookNode

_STAND_IN_NOTE = re.compile(r"\*Computed with (betahat's|your) `")
_WIDGET = "application/vnd.jupyter.widget-view+json"
_EXPLORER = """\
<figure class="explorer">{}<figcaption>An explorer, as it opens. Its controls work in the \
<a href="{}" download>notebook</a>.</figcaption></figure>"""


def settle_outputs(notebook: NotebookNode, download: Path) -> None:
    """Drop the noise, and save each picture as a file beside the notebook's download."""
    for number, output in enumerate(_pictures(notebook), start=1):
        image = _saved(output, download.with_name(f"{download.stem}-{number}.png"))
        is_explorer = _WIDGET in output.data
        shown = _EXPLORER.format(image, escape(download.name)) if is_explorer else image
        # MyST-NB would lose the alt text of a PNG, and load a widget from the network.
        output.data, output.metadata = {"text/html": shown}, {}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if not _is_noise(output)]


def _pictures(notebook: NotebookNode) -> Iterator[NotebookNode]:
    for cell in notebook.cells:
        yield from (each for each in cell.get("outputs", []) if "image/png" in each.get("data", {}))


def _saved(output: NotebookNode, path: Path) -> str:
    png = b64decode(output.data["image/png"])
    path.write_bytes(png)
    about = output.metadata.get("image/png", {})
    alt = escape(about.get("alt") or output.data.get("text/plain", ""))
    # With its height known, a picture that loads late does not push a section off the screen.
    across, down = struct.unpack_from(">II", png, 16)
    width = about.get("width", across)
    name, size = escape(path.name), f'width="{width}" height="{round(width * down / across)}"'
    return f'<a href="{name}"><img src="{name}" alt="{alt}" {size} loading="lazy"></a>'


def _is_noise(output: NotebookNode) -> bool:
    data = output.get("data", {})
    # A warning names files of the machine that builds the site.
    is_warning = output.get("name") == "stderr"
    return (
        is_warning or _WIDGET in data or bool(_STAND_IN_NOTE.match(data.get("text/markdown", "")))
    )
