"""Names that mean something else, and functions that are called wrongly."""

import ast
import re
from collections.abc import Iterator
from difflib import get_close_matches
from inspect import signature
from itertools import combinations
from typing import Any

import numpy as np

from betahat.checking import python_errors
from betahat.checking.tutor.edits import Repair, Slip, what_if
from betahat.checking.tutor.program import with_fields
from betahat.checking.tutor.rewrites import FILLERS, call_parts, dimensions, expression, rewritten
from betahat.checking.tutor.scene import UNSEEN, Scene
from betahat.checking.verdict import Diagnosis

# How other languages, and the text, call what numpy has.
_SPELLINGS = {"ln": "log", "length": "size", "sd": "std", "avg": "mean", "inverse": "inv"}


def _is_read(node: Any) -> bool:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id[0] != "_"


def _other_names(node: Any, scene: Scene) -> Iterator[Repair]:
    """Each variable in the place of this name. One that nothing reads is the likeliest."""
    value = scene.value(node)
    for name, other in scene.variables(node).items():
        if name != node.id and not (isinstance(other, int) and other > 500):
            is_like = value is UNSEEN or dimensions(value) == dimensions(other)
            cost = 0.3 * (not is_like) if name in scene.unused else 0.7 + 0.7 * (not is_like)
            cost -= 0.001 * node.lineno  # Of two lines that are alike, the later is the copy.
            yield Repair({node: ast.Name(name, ast.Load())}, (node.id, name), cost)


def _wrong_variable(node: Any, scene: Scene) -> Iterator[Repair]:
    if _is_read(node) and scene.is_local(node) and not callable(scene.value(node)):
        yield from _other_names(node, scene)


def _two_exchanged(node: Any, scene: Scene) -> Iterator[Repair]:
    """Two variables of one shape, each in the other's place throughout a statement."""
    if not isinstance(node, ast.Assign | ast.Return | ast.AugAssign):
        return
    uses: dict[str, list[ast.Name]] = {}
    for each in ast.walk(node):
        if _is_read(each) and scene.is_local(each) and dimensions(scene.value(each)) is not None:
            uses.setdefault(each.id, []).append(each)  # type: ignore[attr-defined, arg-type]
    for (a, some), (b, others) in combinations(uses.items(), 2):
        if dimensions(scene.value(some[0])) == dimensions(scene.value(others[0])):
            change: Any = {each: ast.Name(b, ast.Load()) for each in some}
            change |= {each: ast.Name(a, ast.Load()) for each in others}
            yield Repair(change, frozenset([a, b]), remark=f"Look at `{a}` and `{b}`.")


def _notebooks_data(node: Any, scene: Scene) -> Iterator[Repair]:
    value = scene.value(node)
    if _is_read(node) and not scene.is_local(node) and hasattr(type(value), "__array__"):
        for repair in _other_names(node, scene):
            yield Repair(repair.change, repair.key, repair.cost, is_certain=bool(np.ndim(value)))


def _unknown_name(node: Any, scene: Scene) -> Iterator[Repair]:
    if not (_is_read(node) and isinstance(scene.error, NameError)):
        return
    if node.id != getattr(scene.failed_at, "id", None) or scene.values.get(node):
        return
    name = _SPELLINGS.get(node.id, node.id)
    for home, module in [("np", np), ("np.linalg", np.linalg)]:
        if hasattr(module, name) and len(name) > 1:
            yield Repair({node: expression(f"{home}.{name}")}, name, is_certain=True)
    if name.lower() in ("numpy", "np", "math"):
        yield Repair({node: expression("np")}, name, is_certain=True)
    if node is getattr(scene.parents[node], "func", None):  # No variable's value can be called.
        return
    variables = scene.variables(node)
    near = get_close_matches(name.lower(), map(str.lower, variables), n=1)
    for repair in _other_names(node, scene):
        is_near = repair.change[node].id.lower() in near
        yield Repair(repair.change, repair.key, 0 if is_near else 1, is_certain=is_near)
    for size in _sizes(node, scene):
        yield Repair({node: expression(size)}, (name, size), 0.5)


def _unknown_attribute(node: Any, scene: Scene) -> Iterator[Repair]:
    is_unknown = node is scene.failed_at and isinstance(node, ast.Attribute)
    if is_unknown and scene.latest.get(node.value) is not None:
        owner, name = scene.value(node.value), _SPELLINGS.get(node.attr, node.attr)
        call = scene.parents[node]
        for near in get_close_matches(name, dir(owner), n=2) + ["T"] * (name == "t"):
            yield Repair({node: with_fields(node, attr=near)}, near, 0.3)
        for home, module in [("np", np), ("np.linalg", np.linalg)]:
            if hasattr(module, name) and isinstance(call, ast.Call) and node is call.func:
                function, arguments = expression(f"{home}.{name}"), call_parts(call, scene)[1]
                new = with_fields(call, func=function, args=arguments)
                yield Repair({call: new}, name, is_certain=True)


def _sizes(node: Any, scene: Scene) -> Iterator[str]:
    """The counts that the arguments hold."""
    function: Any = next(each for each in scene.tree.body if each.owner == node.owner)  # type: ignore[attr-defined]
    seen = set()
    for name in (each.arg for each in function.args.args):
        value: Any = scene.variables(node).get(name)
        sizes = {
            f"_np.shape({name})[{at}]": np.shape(value)[at] for at in range(dimensions(value) or 0)
        }
        if dimensions(value) == 1 and value.dtype.kind in "iu":
            sizes[f"_np.unique({name}).size"] = len(np.unique(value))
        yield from (text for text, size in sizes.items() if size not in seen)
        seen |= set(sizes.values())


def _fixed_number(node: Any, scene: Scene) -> Iterator[Repair]:
    if type(getattr(node, "value", None)) not in (int, float):
        return
    is_a_length = call_parts(scene.parents[node], scene)[0] in FILLERS
    is_usual = node.value in (0, 1) or (node.value == 2 and not is_a_length)
    for name, value in scene.variables(node).items():
        # A 1 or a 100 is mostly the formula's own, unless a variable is left over.
        is_wanted = name in scene.unused or node.value not in (0, 1, 2, 100)
        if (
            dimensions(value) == 0
            and scene.is_steady(name)
            and (is_wanted or _is_an_index(node, scene))
        ):
            cost = (1 + 0.5 * is_usual) * (name not in scene.unused)
            yield Repair({node: ast.Name(name, ast.Load())}, name, cost)
            if not is_usual and name in scene.unused:
                for text in (
                    f"1 - {name}",
                    f"(1 - {name}) / 2",
                    f"(1 + {name}) / 2",
                    f"{name} / 2",
                ):
                    yield Repair({node: expression(text)}, text, 0.3)
    is_in_a_sum = is_usual and isinstance(getattr(scene.parents[node], "op", None), ast.Add)
    for size in _sizes(node, scene) if node.value == int(node.value) and not is_in_a_sum else ():
        yield Repair({node: expression(size)}, size, 1.5 * is_usual)
        for step in () if is_usual or scene.part_of("slice", node) else (-1, -2, -3, 1):
            yield Repair({node: expression(f"{size} + {step}")}, (size, step), 0.3)


def _other_word(node: Any, scene: Scene) -> Iterator[Repair]:
    """A word that an argument is compared with, against the word that it holds."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        given: Any = getattr(scene.parents[node], "left", None)
        is_passed = isinstance(given, ast.Name) and scene.is_argument(given)
        if is_passed and isinstance(word := scene.value(given), str) and word != node.value:
            yield Repair({node: ast.Constant(word)}, word)


def _is_an_index(node: Any, scene: Scene) -> bool:
    return isinstance(scene.parents[node], ast.Subscript | ast.Tuple | ast.Slice | ast.Call)


def _not_called(node: Any, scene: Scene) -> Iterator[Repair]:
    function, parent = scene.value(node), scene.parents.get(node)
    if not callable(function) or isinstance(function, type) or isinstance(parent, ast.keyword):
        return
    if node is getattr(parent, "func", None) or isinstance(parent, ast.Attribute):
        return
    if not isinstance(node, ast.Name | ast.Attribute):
        return
    # A function may be passed on, stored or given a second name. An array's method never is.
    is_of_an_array = isinstance(getattr(function, "__self__", None), np.ndarray | np.generic)
    is_used = isinstance(parent, ast.BinOp | ast.UnaryOp | ast.Compare | ast.AugAssign)
    is_certain = is_used or (is_of_an_array and not isinstance(parent, ast.Call))
    if isinstance(node, ast.Attribute) and hasattr(function, "__self__"):
        yield Repair({node: ast.Call(node, [], [])}, "method", is_certain=is_certain)
    elif names := _parameters(function):
        arguments: Any = [ast.Name(name, ast.Load()) for name in names]
        yield Repair({node: ast.Call(node, arguments, [])}, "function", is_certain=is_certain)


def _parameters(function: Any) -> list[str]:
    try:
        return [x.name for x in signature(function).parameters.values() if x.default is x.empty]
    except (TypeError, ValueError):
        return []


def _attribute_called(node: Any, scene: Scene) -> Iterator[Repair]:
    if not (node is scene.failed_at and isinstance(node, ast.Call)):
        return
    if not callable(scene.value(node.func)):
        forms = ["f * x", "f[x]"] if len(node.args) == 1 else ["f[x, y]" if node.args else "f"]
        parts = dict(zip("fxy", [node.func, *node.args], strict=False))
        parent = scene.parents[node]
        if (
            "x" in parts
            and isinstance(getattr(parent, "op", None), ast.Pow)
            and node is parent.left
        ):
            node, forms, parts = parent, ["f * x**z", "f[x] ** z"], parts | {"z": parent.right}
        yield from (Repair({node: expression(x, **parts)}, x, is_certain=True) for x in forms)


def _function_indexed(node: Any, scene: Scene) -> Iterator[Repair]:
    """pandas' `.loc` can be both called and indexed."""
    if isinstance(node, ast.Subscript) and not hasattr(scene.value(node.value), "__getitem__"):
        yield from rewritten("Method[A] -> Method(A)!", node, scene)


def _name_taken(node: Any, scene: Scene) -> Iterator[Repair]:
    is_called = _is_read(node) and node is getattr(scene.parents[node], "func", None)
    outside = scene.program.namespace["_outside"]
    if (
        is_called
        and scene.is_local(node)
        and not callable(scene.value(node))
        and node.id in outside
    ):
        lines = map(scene.program.cite, scene.setting({node.id}, node))
        place = "\n".join([f"`{node.id}` is called as a function, and is also set.", *lines])
        function = expression(f"_outside[{node.id!r}]")
        yield Repair({node: function}, node.id, is_certain=True, place=place)


def _arguments_exchanged(node: Any, scene: Scene) -> Iterator[Repair]:
    if isinstance(node, ast.Call) and len(node.args) <= 5:
        for a, b in combinations(range(len(node.args)), 2):
            arguments = list(node.args)
            arguments[a], arguments[b] = arguments[b], arguments[a]
            yield Repair({node: with_fields(node, args=arguments)}, (a, b))


def _argument_count(node: Any, scene: Scene) -> Iterator[Repair]:
    if (
        node is scene.failed_at
        and isinstance(node, ast.Call)
        and isinstance(scene.error, TypeError)
    ):
        for at in range(len(node.args) + 1):
            before, after = node.args[:at], node.args[at:]
            yield Repair({node: with_fields(node, args=before + after[1:])}, at)
            for name in scene.variables(node):
                more = [*before, ast.Name(name, ast.Load()), *after]
                yield Repair({node: with_fields(node, args=more)}, (at, name))


def _unknown_option(node: Any, scene: Scene) -> Iterator[Repair]:
    found = re.search(r"unexpected keyword argument '(\w+)'", str(scene.error))
    if found and node is scene.failed_at and isinstance(node, ast.Call):
        rest = [each for each in node.keywords if each.arg != found[1]]
        without = with_fields(node, keywords=rest)
        for new in (without, expression("x[::-1]", x=without)):
            yield Repair({node: new}, type(new), is_certain=True)
        for given in (each for each in node.keywords if each not in rest):
            for name in ("ddof", "axis", "rowvar"):
                renamed = with_fields(node, keywords=[*rest, with_fields(given, arg=name)])
                yield Repair({node: renamed}, name, is_certain=True)


def _not_unpacked(node: Any, scene: Scene) -> Iterator[Repair]:
    if "required positional" in str(scene.error) and scene.parents[node] is scene.failed_at:
        is_several = isinstance(scene.value(node), np.ndarray | tuple | list)
        is_argument = is_several and node in getattr(scene.failed_at, "args", ())
        yield from [Repair({node: ast.Starred(node, ast.Load())})] * is_argument


def _called_too_soon(node: Any, scene: Scene) -> Iterator[Repair]:
    is_call = node is scene.failed_at and isinstance(node, ast.Call) and node.args
    if is_call and "not callable" in str(scene.error) and callable(scene.value(node.func)):
        inner = node.args[0]
        if isinstance(inner, ast.Call):
            rest = {f"x{at}": each for at, each in enumerate(inner.args[1:])}
            function = expression(f"lambda _, *__: f(_, {', '.join(rest)})", f=inner.func, **rest)
            yield Repair({inner: function}, is_certain=True)


def _no_comma(node: Any, scene: Scene) -> Iterator[Repair]:
    is_args = getattr(scene.parents[node], "arg", None) == "args"
    if is_args and isinstance(scene.value(node), np.ndarray):
        yield Repair({node: expression("(x,)", x=node)}, is_certain=bool(scene.error))


SLIPS = [
    Slip(
        Diagnosis(
            "a function called, not passed",
            "This needs the function itself, so that it can call it many times. Give its name, "
            "with no brackets.",
        ),
        [_called_too_soon],
        cost=0.2,
    ),
    Slip(
        Diagnosis("a tuple's comma missing", "`(a)` is just `a`. A tuple of one is `(a,)`."),
        [_no_comma],
        cost=0.3,
    ),
    Slip(python_errors.NOT_CALLED, [_not_called], cost=0.3, habit=True),
    Slip(python_errors.NAME_TAKEN, [_name_taken], cost=0.2, habit=True),
    Slip(python_errors.NUMBER_CALLED, [_attribute_called], cost=0.3, habit=True),
    Slip(python_errors.FUNCTION_INDEXED, [_function_indexed], cost=0.3, habit=True),
    Slip(python_errors.UNKNOWN_NAME, [_unknown_name], cost=0.3),
    Slip(
        python_errors.UNKNOWN_ATTRIBUTE,
        [_unknown_attribute],
        cost=0.6,
    ),
    Slip(
        Diagnosis(
            "the notebook's data in place of an argument",
            "This name is the notebook's own data. The check passes in other data, so use the "
            "function's parameters, or a variable that is made from them.",
        ),
        [_notebooks_data],
        cost=0.3,
    ),
    Slip(python_errors.UNKNOWN_OPTION, [_unknown_option], cost=0.3, habit=True),
    Slip(
        Diagnosis(
            "several values passed as one",
            "This holds several values, and the function takes them one by one. Unpack it first.",
        ),
        [_not_unpacked],
        cost=0.8,
    ),
    Slip(python_errors.WRONG_ARGUMENTS, [_argument_count], cost=1, is_a_removal=True),
    Slip(
        Diagnosis(
            "arguments in the wrong order",
            what_if(
                "two of these arguments change places. In which order does that function take them?"
            ),
        ),
        [_arguments_exchanged],
        cost=1.3,
    ),
    Slip(
        Diagnosis(
            "a fixed number",
            what_if("this number is worked out from the arguments."),
        ),
        [_fixed_number],
        is_of_size=True,
        cost=1,
        needs_proof=True,
        is_a_guess=True,
    ),
    Slip(
        Diagnosis(
            "a word that does not match",
            "`==` compares text letter for letter, and capitals count. Compare this word with "
            "those in the exercise.",
        ),
        [_other_word],
        cost=0.8,
        habit=True,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "a number of the wrong size",
            what_if(
                "this number is of another size. `1e-8` is 10⁻⁸, `10e-8` is 10⁻⁷, and `1e8` is 10⁸."
            ),
        ),
        [
            "1 ** -Literal -> 10.0 ** -Literal!",
            "Small -> Small / 10",
            "Small -> Small * 10",
            "Large -> 1 / Large",
        ],
        cost=1.1,
        habit=True,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "the wrong variable",
            what_if(
                "another of your variables or arguments stands here. "
                "Does this one hold what you meant it to?"
            ),
        ),
        [_wrong_variable, "A - B -> Unused?"],
        cost=1.4,
        is_a_guess=True,
    ),
    Slip(
        Diagnosis(
            "two variables exchanged",
            what_if(
                "two names change places in this line. "
                "They may have been mixed up here, or where they were set."
            ),
        ),
        [_two_exchanged],
        cost=2.1,
    ),
]
