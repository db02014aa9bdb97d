"""A chapter of a class folder, read once into what marking needs."""

import hashlib
import json
import re
from dataclasses import dataclass
from fnmatch import fnmatch
from typing import TYPE_CHECKING, Any

from betahat.errors import BetahatError, listing
from betahat.grading.cells.master import Master
from betahat.grading.own_code import code_digest
from betahat.notebooks.cells import Cell, read_cells
from betahat.notebooks.chapters import installed_course

if TYPE_CHECKING:
    from nbgrader.api import Gradebook, Notebook

    from betahat.grading.class_folder import ClassFolder

_AUTOTEST = re.compile(r"^\s*#+.*AUTOTEST", re.MULTILINE)


@dataclass(frozen=True)
class Assignment:
    """``files`` lie beside the notebooks. A student's copy replaces only the ``editable`` ones.

    ``secret`` decides the hidden inputs. ``fingerprint`` changes whenever a mark could.
    """

    name: str
    notebooks: list[Master]
    files: dict[str, bytes]
    editable: frozenset[str]
    secret: str
    seconds: float
    fingerprint: str


def load_assignment(
    folder: "ClassFolder", chapter: str, gradebook: "Gradebook", *, seconds: float
) -> Assignment:
    """Read a chapter from ``source/`` and ``release/``, which must agree with the gradebook."""
    known = next((each for each in gradebook.assignments if each.name == chapter), None)
    recorded = {notebook.name: notebook for notebook in known.notebooks} if known else {}
    source, ignored = folder.source(chapter), folder.layout.ignore
    paths = sorted(
        path.relative_to(source)
        for path in source.rglob("*")
        if path.is_file()
        and not any(
            fnmatch(part, each) for part in path.relative_to(source).parts for each in ignored
        )
    )
    names = [path.stem for path in paths if path.suffix == ".ipynb" and len(path.parts) == 1]
    if not names:
        raise BetahatError(f"{source} has no notebooks. Put the masters there.")
    if unknown := set(names) ^ set(recorded):
        raise _out_of_date(folder, chapter, f"the gradebook differs from it on {listing(unknown)}")
    displays = _course_displays(chapter)
    notebooks = [_master(folder, chapter, recorded[name], displays) for name in names]
    files = {
        path.as_posix(): (source / path).read_bytes() for path in paths if path.suffix != ".ipynb"
    }
    editable = folder.layout.config.Autograde.get("exclude_overwriting", {}).get(chapter, [])
    secret = folder.derived_secret(f"hidden inputs of {chapter}")
    fingerprint = hashlib.sha256(code_digest().encode())
    cells = [(each.name, each.released, each.full, each.grading) for each in notebooks]
    fingerprint.update(repr((cells, sorted(editable), secret, float(seconds))).encode())
    for name, content in files.items():
        fingerprint.update(repr(name).encode() + hashlib.sha256(content).digest())
    return Assignment(
        chapter, notebooks, files, frozenset(editable), secret, seconds, fingerprint.hexdigest()
    )


def _master(
    folder: "ClassFolder", chapter: str, recorded: "Notebook", displays: set[str]
) -> Master:
    file = f"{recorded.name}.ipynb"
    release = folder.release(chapter) / file
    if not release.exists():
        raise _out_of_date(folder, chapter, f"{file} has not been released")
    released = read_cells(release)
    written = {cell.grade_id: cell for cell in read_cells(folder.source(chapter) / file)}
    stored = {cell.name: cell for cell in recorded.source_cells}
    points = {cell.name: cell.max_score for cell in [*recorded.grade_cells, *recorded.task_cells]}
    # A header or footer that nbgrader added is in the release alone.
    in_source = {cell.grade_id: cell for cell in released} | written
    for cells in (released, in_source.values()):
        tracked = {cell.grade_id for cell in cells if _is_tracked(cell)}
        worth = {cell.grade_id: cell.points for cell in cells if cell.is_graded or cell.is_task}
        if changed := tracked - set(stored) | {name for name, _ in worth.items() ^ points.items()}:
            raise _out_of_date(
                folder, chapter, f"{file} has changed at {listing(sorted(changed, key=str))}"
            )
    if gone := _removed(released, written, folder):
        raise _out_of_date(folder, chapter, f"{file} no longer has {listing(gone)}")

    def in_full(cell: Cell) -> str:
        if not _is_tracked(cell):
            return cell.source
        own = written.get(cell.grade_id)
        # nbgrader writes these tests out when it releases a notebook.
        return (
            own.source if own and not _AUTOTEST.search(own.source) else stored[cell.grade_id].source
        )

    raw = json.loads(release.read_bytes())
    _require_python(file, raw["metadata"])
    return Master(
        recorded.name,
        released,
        [*map(in_full, released)],
        frozenset(
            index
            for index, cell in enumerate(released)
            if cell.source in displays and not _is_tracked(cell)
        ),
        raw["metadata"],
        {
            str(cell.grade_id): each["metadata"]["nbgrader"]
            | {"checksum": stored[cell.grade_id].checksum}
            for cell, each in zip(released, raw["cells"], strict=True)
            if _is_tracked(cell)
        },
    )


def _is_tracked(cell: Cell) -> bool:
    return cell.is_answer or cell.is_graded or cell.is_locked or cell.is_task


def _removed(
    released: list[Cell], written: dict[str | None, Cell], folder: "ClassFolder"
) -> list[str | None]:
    if "IncludeHeaderFooter" in folder.layout.config:
        return []
    return [cell.grade_id for cell in released if cell.is_graded and cell.grade_id not in written]


def _require_python(file: str, metadata: dict[str, Any]) -> None:
    language = metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise BetahatError(f"{file} is in {language}. Grade it with `nbgrader autograde`.")


def _out_of_date(folder: "ClassFolder", chapter: str, cause: str) -> BetahatError:
    return BetahatError(
        f"{chapter} must be released from source/ first: {cause}. In {folder.root}, run "
        f"`nbgrader generate_assignment {chapter} --force`."
    )


def _course_displays(chapter: str) -> set[str]:
    """The course's own cells that only show things. An instructor's cell could do anything."""
    course = installed_course()
    masters = course.masters([chapter] if chapter in course.chapters() else [])
    cells = [cell for master in masters for cell in read_cells(master)]
    return {cell.source for cell in cells if cell.is_code and not _is_tracked(cell)}
