"""A program after some edits."""

import ast
from dataclasses import dataclass, field

from betahat.checking.exercise import Mistake
from betahat.checking.tutor.edits import Edit
from betahat.checking.tutor.scene import Scene
from betahat.checking.tutor.trials import Result


@dataclass(eq=False)
class Version:
    """A program after some edits, and how it fares on the case ``at``: one that it fails, if any.

    ``listed`` is the exercise's own mistake that it behaves like.
    """

    tree: ast.Module
    at: int
    result: Result
    edits: tuple[Edit, ...] = ()
    parent: "Version | None" = None
    listed: Mistake | None = None
    doubt: float = 0
    scene: Scene | None = None
    children: list["Version"] = field(default_factory=list)

    @property
    def unsure(self) -> list[Edit]:
        """Its edits that are not beyond doubt."""
        return [each for each in self.edits if not each.repair.is_certain]

    @property
    def slips(self) -> int:
        """How many mistakes it has mended, less those beyond doubt."""
        return len({each.name for each in self.unsure})
