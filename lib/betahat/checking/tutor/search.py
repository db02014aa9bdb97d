"""Find the fewest and likeliest edits after which a program passes its check."""

import ast
import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from time import thread_time
from typing import Any

from betahat.checking.tutor.edits import Edit, Slip, changed
from betahat.checking.tutor.nearness import likely_pairs
from betahat.checking.tutor.program import span_of
from betahat.checking.tutor.scene import Scene
from betahat.checking.tutor.slips import edits_of
from betahat.checking.tutor.steps import equal_nodes, stand_ins
from betahat.checking.tutor.trials import Trials
from betahat.checking.tutor.tricks import builds_on, is_a_trick, is_loose
from betahat.checking.tutor.versions import Version

_MOST_EDITS = 6
# The priorities at which the single edits tried so far are paired up, and stand-ins are tried.
_PAIRING, _STANDING_IN = (1.4, 2.0, 2.7), 1.75
# A step that stands in for more expressions than this may hide two slips that have names.
_NARROW, _FEW_WAYS = 8, 4


class Search:
    """A best-first search through edits of a program.

    Afterwards ``tried`` has the versions that still fail but give a new result. It ``is_settled``
    if the version that passed can hide no further slip.
    """

    def __init__(self, trials: Trials) -> None:
        self.trials = trials
        self.is_settled = False
        self._best: Version | None = None
        self.tried: list[Version] = []
        self._waiting: list[tuple[float, int, partial[Version | None]]] = []
        self._ticket = count()
        self._seen: set[object] = set()
        self._ways: dict[object, set[Slip]] = defaultdict(set)
        self._harmful: set[object] = set()
        self._suspect: set[object] = set()

    def repair(self, start: Version) -> Version | None:
        """A version that passes, if one is found in time."""
        self._push(0, self._expand, start)
        try:
            while self._waiting and thread_time() < self.trials.deadline:
                if (passing := heapq.heappop(self._waiting)[2]()) and self._settles_it(passing):
                    self._best, self.is_settled = passing, True
                    return self._simpler(passing) or passing
        except TimeoutError:
            pass
        finally:
            self._waiting.clear()  # Each task holds this search, and a cycle is slow to free.
        return self._best

    def has_lost_work(self, version: Version) -> bool:
        """Whether its edits leave lines unrun, or give what many edits or a removal would give."""
        ways = self._ways[version.at, version.result.mark, version.slips]
        is_as_a_removal = any(each.is_a_removal for each in ways)
        if len(ways) > _FEW_WAYS or (is_as_a_removal and not version.edits[-1].slip.is_a_count):
            return True
        parent, edit = version.parent, version.edits[-1]
        if not (parent and parent.at == version.at):
            return False
        before, now = parent.result.lines, version.result.lines
        if parent.result.value and len(before) - len(now) > 1:
            return True
        # A loop that is cut short gives the results of "one pass only", whatever the slip was.
        halved = [line for line in before if 0 < 2 * now.get(line, 0) <= before[line]]
        return bool(halved) and not (edit.repair.is_certain or edit.slip.is_python)

    def _settles_it(self, passing: Version) -> bool:
        """A version that passes by a wide stand-in is kept, and shows where to look."""
        stood_in = [each for each in passing.edits if each.is_stand_in]
        hidden = {x for each in stood_in for x in each.scene.leading_to(each.node)}
        if len(hidden) <= _NARROW and not any(each.scene.error for each in stood_in):
            return not self._best or len(passing.edits) <= len(self._best.edits) + 1
        if self._best is None:
            self._best = passing
            self._suspect = set(map(span_of, [*hidden, *(each.node for each in passing.edits)]))
        return False

    def _simpler(self, passing: Version) -> Version | None:
        """Two edits can do the work of a single one that has not had its turn."""
        lines = {each.node.lineno for each in passing.edits}
        unsure = passing.unsure
        # Beside certain edits, one that is named gives way only to a shorter list.
        longest = _MOST_EDITS if unsure[1:] or any(x.is_stand_in for x in unsure) else 0
        for _, _, task in sorted(self._waiting) if len(passing.edits) > 1 else ():
            version, edit = task.args if task.func == self._try else (passing, passing.edits[0])
            if (
                version.slips
                or len(version.edits) + 1 > max(longest, len(passing.edits) - 1)
                or edit.is_stand_in
                or (edit.node.lineno not in lines and edit.cost > 2.2)
            ):
                continue
            if (after := self._after(version, edit)) and after.result.is_right:
                return after
        return None

    def _push(self, priority: float, task: Callable[..., Version | None], *arguments: Any) -> None:
        heapq.heappush(self._waiting, (priority, next(self._ticket), partial(task, *arguments)))

    def _expand(self, version: Version) -> None:
        if version.slips and not self._is_suspect(version.edits[-1]):
            return
        for edit in self._edits(version):
            priority = _STANDING_IN + edit.cost / 1000 if edit.is_stand_in else edit.cost / 1.25
            self._push(version.doubt + priority, self._try, version, edit)
        for priority in () if version.slips else _PAIRING:
            self._push(version.doubt + priority, self._pair_up, version)

    def _pair_up(self, version: Version) -> None:
        """Queue the pairs of edits whose separate effects add up to what is needed."""
        if (start := version.result.numbers) is None:
            return
        children = [each for each in version.children if self._is_suspect(each.edits[-1])]
        results = [each.result.numbers for each in children]
        costs = [each.edits[-1].cost for each in children]
        right = self.trials.target(version.at).right
        for doubt, first, second in likely_pairs(start, right, results, costs):
            pair = children[first], children[second]
            if pair not in self._seen:
                self._seen.add(pair)
                self._push(version.doubt + 1 + doubt, self._try_both, *pair)

    def _is_suspect(self, edit: Edit) -> bool:
        """Once a stand-in has passed, the slips are known to lie in what it replaced."""
        is_in_it = span_of(edit.node) in self._suspect or isinstance(edit.node, ast.stmt)
        return not self._suspect or is_in_it

    def _try(self, version: Version, edit: Edit) -> Version | None:
        if version.slips and not self._is_suspect(edit):
            return None
        after = self._after(version, edit)
        if after and not after.result.is_right:
            self._consider(version, after)
        return after if after and after.result.is_right else None

    def _try_both(self, one: Version, other: Version) -> Version | None:
        # An edit inside another's node can only be made second.
        if builds_on(one.edits[-1], other.edits[-1]):
            return None
        after = self._after(one, other.edits[-1]) or self._after(other, one.edits[-1])
        return after if after and after.result.is_right else None

    def _after(self, version: Version, edit: Edit) -> Version | None:
        if (tree := changed(version.tree, edit)) is None:
            return None
        at, result = version.at, self.trials.result(tree, version.at)
        if result.is_right:
            at, result = self.trials.first_failure(tree) or (at, result)
        after = Version(tree, at, result, (*version.edits, edit), version)
        return None if result.is_right and is_a_trick(after, self.trials) else after

    def _consider(self, parent: Version, version: Version) -> None:
        """Queue a version that still fails, by how much nearer it looks."""
        edit, result = version.edits[-1], version.result
        was_stuck, is_stuck = parent.result.value is None, result.value is None
        if len(version.edits) > _MOST_EDITS or version.slips > 2:
            return
        if is_stuck and not edit.repair.is_certain:
            if not was_stuck:
                self._harmful.add(edit.identity)
            if not (was_stuck and self._got_further(parent, version)):
                return
        mark = version.at, result.mark, version.slips
        is_known = len(self._ways[mark]) > _FEW_WAYS
        if is_known or (not is_stuck and result.mark == parent.result.mark):
            return
        # Edits that agree on this case, as a new sign and an absolute value do, differ on others.
        version.listed = self.trials.listed_mistake(version.tree, version.at, result)
        if version.listed and is_loose(version, self.trials):
            return
        is_new = not self._ways[mark] if version.listed else mark not in self._seen
        if version.listed and (is_new or edit.cost < 2 or edit.slip.is_a_removal):
            self._ways[mark].add(edit.slip)
        if not (is_new or is_stuck):
            return
        self._seen.add(mark)
        self.tried.append(version)
        if version.at == parent.at:
            parent.children.append(version)
        if version.slips < 2 or was_stuck or version.slips == parent.slips:
            doubt = self._doubt(parent, version) + (version.slips == 2) + 0.6 * bool(version.slips)
            version.doubt = parent.doubt + doubt
            # Listing its edits takes time, and most of them cost 1 or more.
            self._push(version.doubt + 0.5 * bool(version.slips), self._expand, version)

    def _doubt(self, parent: Version, version: Version) -> float:
        edit, cost = version.edits[-1], min(version.edits[-1].cost, 3)
        before, now = parent.result.numbers, version.result.numbers
        has_a_step = not version.result.steps <= parent.result.steps and not edit.is_stand_in
        if edit.repair.is_certain:
            return 0.1 + cost / 4 + (0 if version.listed or version.result.value is None else 0.1)
        if version.listed:
            return 0.3 + cost / 8
        if parent.result.value is None:
            is_misshapen = version.result.value is not None and now is None
            return 0.3 + cost / 2 + 0.5 * is_misshapen - 0.5 * has_a_step
        closeness = self.trials.target(version.at).closeness
        if version.at != parent.at or ((near := closeness(now)) and near > closeness(before)):
            return 0.4 + cost / 4
        if has_a_step and version.result.steps > parent.result.steps:
            return 0.4 + cost / 4
        if now is not None and before is None:
            return 0.5 + cost / 2
        return 1.2 + cost / 1.2 + 2 * (now is None) - has_a_step

    def _got_further(self, parent: Version, version: Version) -> bool:
        if repr(parent.result.error) == repr(version.result.error) and not version.result.line:
            return False
        if version.result.line != parent.result.line:
            return version.result.line > parent.result.line or version.result.error is None
        before, after = self._scene(parent), self._scene(version)
        ends = [span_of(x.failed_at)[2:] if x.failed_at else (0, 0) for x in (before, after)]
        return ends[1] > ends[0] or after.evaluated > before.evaluated + 8

    def _scene(self, version: Version) -> Scene:
        version.scene = version.scene or self.trials.scene(version.tree, version.at)
        return version.scene

    def _edits(self, version: Version) -> Iterator[Edit]:
        scene, steps = self._scene(version), self.trials.steps(version.at)
        right = equal_nodes(scene, steps, self.trials.exercise.tolerance)
        sound = {
            part
            for name, nodes in right.items()
            for node in nodes
            for part in list(ast.walk(node))[1:]
            if not isinstance(steps[name], int)
        }
        failed = scene.failed_at
        focus = scene.leading_to(failed) if failed else set(scene.nodes)
        near = {failed, scene.parents.get(failed), *ast.iter_child_nodes(failed or ast.Pass())}
        mended = {span_of(each.node) for each in version.unsure}
        edits = [*edits_of(scene), *stand_ins(scene, steps, right)]
        sure = [x for x in edits if x.repair.is_certain and x.slip.comes_first]
        for edit in sure or edits:
            if any(builds_on(edit, earlier) for earlier in version.edits):
                continue
            if isinstance(edit.node, ast.stmt) or not focus.isdisjoint(edit.repair.change):
                edit.cost += (edit.node in sound) + 0.5 * (span_of(edit.node) in mended)
                edit.cost += 0.5 * bool(failed and edit.node not in near)
                edit.cost += 2 * (not failed and edit.identity in self._harmful)
                edit.cost += edit.node in scene.sizes and edit.cost > 1.5
                yield edit
