"""The paths that students' code must not read: the class folder, and wherever it leads."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from betahat.grading.class_folder import ClassFolder


def usual_private_paths(root: Path) -> list[Path]:
    """As much as can be told without nbgrader, which is slow to import. It is usually all."""
    return _outermost([root, *root.glob("*")])


def private_paths(folder: "ClassFolder", database: str | None) -> list[Path]:
    """The same, with the folders that the settings name and the links inside them."""
    paths = [*usual_private_paths(folder.root), folder.own_folder / "secret"]
    paths += [Path(database)] if database else []
    paths += [folder.source("."), *folder.source(".").rglob("*")]
    for step in (folder.submitted, folder.autograded, folder.feedback):
        pattern = step("*", "*").parts
        depth = pattern.index("*")
        top = Path(*pattern[:depth])
        paths.append(top)
        for end in range(depth + 1, len(pattern) + 1):
            paths += [path for path in top.glob("/".join(pattern[depth:end])) if path.is_symlink()]
    return _outermost(paths)


def _outermost(paths: Iterable[Path]) -> list[Path]:
    real = {Path(os.path.realpath(path)) for path in paths}
    return sorted(path for path in real if real.isdisjoint(path.parents) and path.exists())
