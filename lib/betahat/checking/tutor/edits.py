"""A slip, a change to a program that would put one right, and making that change."""

import ast
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from betahat.checking.tutor.program import span_of, with_fields
from betahat.checking.tutor.scene import Scene
from betahat.checking.verdict import Diagnosis

# What takes the place of each node. A statement may give way to several, or to none.
# Most changes are never tried, so a function that makes the new node will do.
Change = dict[Any, Any]
_NARROW = 1.2


@dataclass(slots=True)
class Repair:
    """A change at one node. ``key`` is equal for the same change at another.

    A repair that ``is_certain`` mends what is wrong wherever it stands, so it needs no proof.
    It has its own words for the ``place`` where the node alone would point at a right line.
    """

    change: Change
    key: object = None
    cost: float = 0
    remark: str = ""
    is_certain: bool = False
    place: str = ""

    def new(self, node: Any) -> Any:
        """What takes a node's place, if anything does."""
        new = self.change.get(node)
        return new() if callable(new) else new


# A rewrite such as "A / B - C -> A / (B - C)", or a function that finds a node's repairs.
Rule = str | Callable[[Any, Scene], Iterable[Repair]]


@dataclass(frozen=True, eq=False)
class Slip:
    """A mistake that any function can have, and the rules that undo it.

    Attributes
    ----------
    cost
        The lower it is, the likelier the slip and the sooner it is tried.
    habit
        Whoever makes it does so wherever they can, so all such places are also edited at once.
    is_python
        It is a slip in Python, not in the formula. It is named in place of a listed mistake.
    keyword
        It is named in place of a listed mistake too, unless that has this word and so means it.
    part
        What its edit adds, moves or takes away, as a pattern for the names of listed mistakes.
        Two edits of one part may only undo each other.
    can_cancel
        Its edit often passes by making up for a slip elsewhere, as a second wrong sign does.
    is_plain, needs_proof
        A narrow slip is also named when its edit only leaves a listed mistake. So is another
        that ``is_plain``, but none that ``needs_proof``, whose edit can spoil right code.
    comes_first
        While it is certain, any other edit would work on a formula that nobody meant.
    in_a_range
        It can be in what a loop runs over. Other edits there only pick other passes by chance.
    is_of_size
        Its edit changes how large a value is, so it explains nothing if any size would do.
    is_a_guess
        Its edit puts a guess in the place of a name, a number or an operator.
    is_a_count
        Its edit moves a count or a position by one.
    is_a_removal
        Its edit cuts out a part, which may be the part that has another slip.
    drops_a_line
        Its edit takes any error on that line with it, and a second edit may only put it back.
    """

    diagnosis: Diagnosis
    rules: Sequence[Rule]
    cost: float = 2
    habit: bool = False
    is_python: bool = False
    keyword: str = ""
    part: str = ""
    needs_proof: bool = False
    can_cancel: bool = False
    is_plain: bool = False
    in_a_range: bool = False
    is_of_size: bool = False
    is_a_guess: bool = False
    is_a_count: bool = False
    is_a_removal: bool = False
    drops_a_line: bool = False
    comes_first: bool = False

    def is_about(self, mistake: str) -> bool:
        """Whether a listed mistake's name speaks of the ``part`` that this slip's edit changes."""
        return bool(self.part and re.search(self.part, mistake))

    @property
    def is_narrow(self) -> bool:
        """Whether its rules fit few places. Most others can also cut out the part that is wrong."""
        return self.cost <= _NARROW or self.is_python

    @property
    def stands_alone(self) -> bool:
        """Whether it is likely enough to be named though no version passes."""
        return self.is_plain or (self.cost <= _NARROW and not self.needs_proof)


def what_if(change: str) -> str:
    """A nudge that proposes an edit, without saying that the line is wrong."""
    return f"See what happens if {change}"


@dataclass(slots=True, eq=False)
class Edit:
    """A repair of a slip at a node of a scene. A stand-in puts a step's right value there.

    One that ``spoils`` a step is not believed.
    """

    slip: Slip
    node: Any
    scene: Scene
    repair: Repair
    cost: float
    is_stand_in: bool = False
    spoils: bool = False

    @property
    def name(self) -> str:
        return self.slip.diagnosis.name

    @property
    def identity(self) -> tuple[object, ...]:
        """Equal for the same edit of another version of the program."""
        return self.name, self.repair.key, span_of(self.node)

    @property
    def only_adds(self) -> bool:
        """Whether it keeps its node whole, and puts something round it."""
        new, is_alone = self.repair.new(self.node), len(self.repair.change) == 1
        return is_alone and isinstance(new, ast.expr) and self.node in ast.walk(new)


def changed(tree: ast.Module, edit: Edit) -> ast.Module | None:
    """The tree with an edit, unless what it changes is gone. All that is not touched is shared."""
    rebuilder = _Rebuilder(edit)
    result = rebuilder.rebuilt(tree)
    return None if rebuilder.waiting else result


class _Rebuilder:
    """Copies the nodes on the way to a change. ``waiting`` has the changes not yet made."""

    def __init__(self, edit: Edit) -> None:
        self.waiting, self._old = set(edit.repair.change), edit.scene.parents
        self._repair = edit.repair
        self._touched = {each for node in self.waiting for each in edit.scene.ancestors(node)}

    def rebuilt(self, node: Any) -> Any:
        if type(node) is list:
            parts = [self.rebuilt(each) if self._may_change(each) else each for each in node]
            return [each for part in parts for each in (part if type(part) is list else [part])]
        if node in self.waiting:
            self.waiting.remove(node)
            new = self._repair.new(node)
            for each in new if type(new) is list else [new]:
                self._locate(each, node)
            return self.rebuilt(new) if self._may_change(new) else new
        fields = ((name, getattr(node, name, None)) for name in node._fields)
        return with_fields(node, **{k: self.rebuilt(x) for k, x in fields if self._may_change(x)})

    def _may_change(self, node: Any) -> bool:
        if type(node) is list or not self.waiting:
            return bool(self.waiting and node)
        if node in self._old:
            return node in self._touched or node in self.waiting
        return bool(getattr(node, "_fields", None))

    def _locate(self, new: Any, place: Any) -> None:
        """A new node stands where the old one did, and is quoted as that."""
        if (new._fields or isinstance(new, ast.stmt)) and new not in self._old:
            if not hasattr(new, "owner"):
                new.lineno, new.col_offset, new.end_lineno, new.end_col_offset = span_of(place)
                new.owner = place.owner
            for child in ast.iter_child_nodes(new):
                self._locate(child, place)
