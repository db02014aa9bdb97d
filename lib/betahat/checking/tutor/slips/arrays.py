"""Slips with numpy: products, axes, indices, types, and functions that look alike."""

import ast
from collections.abc import Iterator
from typing import Any

from betahat.checking import python_errors
from betahat.checking.tutor.edits import Repair, Slip, what_if
from betahat.checking.tutor.rewrites import call_parts, dimensions, expression, rewritten
from betahat.checking.tutor.scene import Scene
from betahat.checking.verdict import Diagnosis

_TAKE_AN_AXIS = """
    sum mean std var max min median argmin argmax norm cumsum average sort delete concatenate append
    nansum nanmean nanstd nanvar nanmedian quantile percentile any all diff flip
"""
_PICKS_BY_POSITION = "Integers pick by position, so these pick the first two entries each time."


def instead(*groups: str) -> Any:
    """A rule that tries each of a group's numpy functions in place of each other one."""

    def rule(node: Any, scene: Scene) -> Iterator[Repair]:
        name, arguments = call_parts(node, scene)
        for group in (each.split() for each in groups):
            if name in (each.rpartition(".")[2] for each in group):
                for other in group:
                    new = ast.Call(expression(f"np.{other}"), arguments, node.keywords)
                    yield from [Repair({node: new}, (name, other))] * (not other.endswith(name))

    return rule


def _option(node: Any, scene: Scene, option: str, values: list[Any]) -> Iterator[Repair]:
    name, arguments = call_parts(node, scene)
    others = [each for each in node.keywords if each.arg != option]
    function = node.func if len(arguments) > 1 or name == "norm" else expression(f"np.{name}")
    arguments = node.args if function is node.func else arguments
    for value in values:
        keywords = [*others, ast.keyword(option, ast.Constant(value))]
        yield Repair({node: ast.Call(function, arguments, keywords)}, (option, value))


def _axis(node: Any, scene: Scene) -> Iterator[Repair]:
    name, arguments = call_parts(node, scene)
    if name in _TAKE_AN_AXIS.split() and arguments:
        value = scene.value(arguments[0])
        if dimensions(value) == 2 or isinstance(value, list) or node.keywords:
            yield from _option(node, scene, "axis", [0, 1])


def _divisor(node: Any, scene: Scene) -> Iterator[Repair]:
    if call_parts(node, scene)[0] in ("std", "var", "cov"):
        yield from _option(node, scene, "ddof", [0, 1])


def _rows_as_variables(node: Any, scene: Scene) -> Iterator[Repair]:
    if call_parts(node, scene)[0] in ("cov", "corrcoef"):
        yield from _option(node, scene, "rowvar", [False])


def _without_blanks(node: Any, scene: Scene) -> Iterator[Repair]:
    name, arguments = call_parts(node, scene)
    if name in ("sum", "mean", "median", "std", "var", "min", "max") and arguments:
        given = (x for x in scene.values.get(arguments[0], ()) if dimensions(x))
        passed = (
            scene.value(x) for x in scene.nodes if type(x) is ast.Name and scene.is_argument(x)
        )
        # A NaN that the answer has made itself is no blank.
        if any(map(_has_a_nan, given)) and any(map(_has_a_nan, passed)):
            new = ast.Call(expression(f"np.nan{name}"), arguments, node.keywords)
            yield Repair({node: new}, "blanks")


def _has_a_nan(value: Any) -> bool:
    return bool(dimensions(value) and (value != value).any())


def _whole_position(node: Any, scene: Scene) -> Iterator[Repair]:
    if isinstance(scene.error, TypeError | IndexError) and isinstance(
        node, ast.BinOp | ast.Subscript
    ):
        for rule in ("Whole / Whole2 -> Whole // Whole2", "A[Float] -> A[int(Float)]"):
            yield from rewritten(rule, node, scene)


def _from_math(node: Any, scene: Scene) -> Iterator[Repair]:
    function = scene.value(node)
    given = call_parts(call := scene.parents[node], scene)[1] or [node]
    is_on_a_number = dimensions(scene.latest.get(given[0])) == 0
    if getattr(function, "__module__", None) == "math" and not is_on_a_number:
        name = {"fabs": "abs", "pow": "power"}.get(function.__name__, function.__name__)
        is_refused = call is scene.failed_at and isinstance(scene.error, TypeError)
        yield Repair({node: expression(f"np.{name}")}, "math", is_certain=is_refused)


def _outer(node: Any, scene: Scene) -> Iterator[Repair]:
    """The total of an outer product is only the product of two totals."""
    if isinstance(node, ast.BinOp | ast.Call):
        is_totalled = call_parts(scene.parents[node], scene)[0] in ("sum", "mean")
        products = ("Vector @ Vector2", "Vector * Vector2", "dot(Vector, Vector2)")
        for product in () if is_totalled else products:
            yield from rewritten(f"{product} -> np.outer(Vector, Vector2)", node, scene)


def _solved_alone(node: Any, scene: Scene) -> Iterator[Repair]:
    if call_parts(node, scene)[0] == "solve" and len(node.args) == 1 and not node.keywords:
        yield Repair({node: expression("np.linalg.inv(x)", x=node.args[0])}, "inv", is_certain=True)


def _transposed(node: Any, scene: Scene) -> Iterator[Repair]:
    """Where only its size or a part is read, it is that choice which is wrong."""
    if dimensions(scene.value(node)) == 2:
        parent = scene.parents[node]
        is_sized = call_parts(parent, scene)[0] == "len" or getattr(parent, "attr", "") == "shape"
        if not (is_sized or isinstance(parent, ast.Subscript)):
            yield from rewritten("Matrix -> Matrix.T", node, scene)


def _as_a_column(*, beside_a_vector: bool) -> Any:
    def rule(node: Any, scene: Scene) -> Iterator[Repair]:
        is_an_operand = isinstance(scene.parents[node], ast.BinOp | ast.Compare | ast.AugAssign)
        if is_an_operand and dimensions(scene.value(node)) == 1:
            others = (x for x in ast.iter_child_nodes(scene.parents[node]) if x is not node)
            if beside_a_vector == any(dimensions(scene.value(x)) == 1 for x in others):
                yield from rewritten("Vector -> Vector[:, None]", node, scene)

    return rule


def _as_a_mask(node: Any, scene: Scene) -> Iterator[Repair]:
    parent = scene.parents[node]
    is_logic = isinstance(getattr(parent, "op", None), ast.Invert | ast.BitAnd | ast.BitOr)
    is_index = node is getattr(parent, "slice", None) or isinstance(parent, ast.Tuple)
    if isinstance(node, ast.Name) and (is_logic or is_index):
        remark = _PICKS_BY_POSITION if is_index else "`~`, `&` and `|` work on an integer's bits."
        for repair in rewritten("Flags -> Flags == 1", node, scene):
            yield Repair(repair.change, "mask", remark=remark)


def _diagonal(node: Any, scene: Scene) -> Iterator[Repair]:
    """A vector becomes a matrix only as a factor or a term. No matrix is built to be undone."""
    value, is_an_operand = scene.value(node), type(scene.parents[node]) in (ast.BinOp, ast.Assign)
    is_wanted = dimensions(value) == 2 or (dimensions(value) == 1 and is_an_operand)
    is_built = "diag(" in scene.program.quote(node) or call_parts(node, scene)[0] == "array"
    if is_wanted and not (dimensions(value) == 2 and is_built):
        yield from rewritten("Array -> np.diag(Array)", node, scene)


def _reordered(node: Any, scene: Scene) -> Iterator[Repair]:
    """To reverse the columns that are passed in would only undo a later reversal."""
    if dimensions(scene.value(node)) == 2 and not (
        isinstance(node, ast.Name) and scene.is_argument(node)
    ):
        yield from rewritten("Matrix -> Matrix[:, ::-1]", node, scene)


def _aligned(node: Any, scene: Scene) -> Iterator[Repair]:
    parent = scene.parents[node]
    is_stored = ast.Subscript in map(type, getattr(parent, "targets", ()))
    if (is_stored and node is parent.value) or isinstance(parent, ast.BinOp):
        yield from rewritten("Series -> Series.to_numpy()", node, scene)


def _as_floats(node: Any, scene: Scene) -> Iterator[Repair]:
    """An array of integers that is given a name, and so may be written into."""
    parent = scene.parents[node]
    is_named = isinstance(
        scene.parents[parent] if type(parent) is ast.Tuple else parent, ast.Assign
    )
    if is_named and dimensions(scene.value(node)) and scene.value(node).dtype.kind in "iub":
        yield Repair(
            {node: expression("np.asarray(x, float)", x=node)},
            ("floats", scene.value(node).dtype.kind),
        )


SLIPS = [
    Slip(
        Diagnosis(
            "* for @",
            "`*` multiplies entry by entry. The product of matrices, or of a matrix and a vector, "
            "is `@`.",
        ),
        [
            "Array * Array2 -> Array @ Array2",
            "A * Array * Array2 -> A * Array @ Array2",
            "Array * Array2 * A -> Array @ Array2 @ A",
            "A * Array * Array2 * B -> A * (Array @ Array2 @ B)",
        ],
        cost=0.8,
        keyword="@",
        habit=True,
    ),
    Slip(
        Diagnosis(
            "@ for *",
            "`@` and `np.dot` multiply and then add up. To multiply entry by entry, or by a "
            "single number, use `*`.",
        ),
        ["A @ B -> A * B", "dot(A, B) -> A * B"],
        keyword="@",
        cost=1.1,
    ),
    Slip(
        Diagnosis(
            "no outer product",
            "A column times a row is a matrix, but numpy's vectors are neither, and `.T` does "
            "nothing to them. Use `np.outer`.",
        ),
        [_outer],
        cost=1.2,
        habit=True,
    ),
    Slip(
        Diagnosis(
            "a transpose missing",
            what_if("this has its rows and columns exchanged."),
        ),
        [_transposed, "array(List) -> array(List).T"],
        cost=1.3,
        habit=True,
        can_cancel=True,
        is_plain=True,
        in_a_range=True,
    ),
    Slip(
        Diagnosis("a transpose too many", what_if("this `.T` is left out.")),
        ["Matrix.T -> Matrix"],
        cost=1.2,
        can_cancel=True,
    ),
    Slip(
        Diagnosis(
            "a product in the wrong order",
            what_if("these factors change places: `A @ B` is not `B @ A`."),
        ),
        [
            "Array @ Array2 -> Array2 @ Array",
            "dot(Array, Array2) -> Array2 @ Array",
            "Matrix @ A @ Matrix2 -> Matrix2 @ A @ Matrix",
            "A @ Array @ Array2 -> A @ Array2 @ Array",
        ],
        cost=1.25,
        can_cancel=True,
    ),
    Slip(
        Diagnosis(
            "an inverse taken entry by entry",
            "`/` and `** -1` work entry by entry. A matrix's inverse is `np.linalg.inv`, "
            "and it multiplies with `@`.",
        ),
        [
            "1 / Matrix -> np.linalg.inv(Matrix)",
            "Matrix ** -1 -> np.linalg.inv(Matrix)",
            "Array / Matrix -> np.linalg.inv(Matrix) @ Array",
            "Array / Matrix -> Array @ np.linalg.inv(Matrix)",
            "Number / Matrix -> Number * np.linalg.inv(Matrix)",
        ],
        keyword="entry",
        cost=1,
    ),
    Slip(
        Diagnosis(
            "solve for an inverse",
            "`np.linalg.solve(A, b)` needs a right-hand side. The inverse is `np.linalg.inv(A)`.",
        ),
        [_solved_alone],
        cost=0.3,
        habit=True,
    ),
    Slip(
        Diagnosis(
            "the axis wrong or missing",
            "`axis=0` runs down the rows, and `axis=1` across the columns. "
            "Which does this call need, and what does it do if it is given neither?",
        ),
        [_axis],
        cost=1,
        habit=True,
    ),
    Slip(
        Diagnosis(
            "rows taken for variables",
            "`np.cov` and `np.corrcoef` take each row for a variable, unless `rowvar=False`.",
        ),
        [_rows_as_variables],
        cost=1,
    ),
    Slip(
        Diagnosis(
            "n and n − 1 confused",
            "numpy's `var` and `std` divide by n, unless `ddof=1`. Those of pandas, and `np.cov`, "
            "divide by n − 1. Which divisor is needed, and do two of them have to agree?",
        ),
        [_divisor],
        cost=1,
        habit=True,
    ),
    Slip(
        Diagnosis(
            "the wrong size",
            what_if(
                "this is another of the array's sizes. Are its rows wanted here, or its columns?"
            ),
        ),
        [
            "len(Matrix) -> Matrix.shape[1]",
            "len(Matrix[0]) -> len(Matrix)",
            "Matrix.shape[0] -> Matrix.shape[1]",
            "Array.shape[1] -> Array.shape[0]",
            "Matrix.size -> Matrix.shape[0]",
            "Matrix.size -> Matrix.shape[1]",
            "Array.shape -> Array.shape[0]",
            "Matrix.shape -> Matrix.shape[1]",
        ],
        is_of_size=True,
        cost=1,
        in_a_range=True,
    ),
    Slip(
        Diagnosis(
            "rows and columns confused",
            "`X[j]` is a row of a matrix, and `X[:, j]` is a column. Slices work in the same way.",
        ),
        [
            "Matrix[A] -> Matrix[:, A]",
            "Matrix[A, :] -> Matrix[:, A]",
            "Matrix[:, A] -> Matrix[A]",
            "Matrix[:A] -> Matrix[:, :A]",
            "Matrix[:A, :] -> Matrix[:, :A]",
            "Matrix[:, :A] -> Matrix[:A]",
            "Matrix[A:] -> Matrix[:, A:]",
            "Matrix[::-1] -> Matrix[:, ::-1]",
            "Matrix[A, B] -> Matrix[B, A]",
        ],
        cost=1,
        habit=True,
        in_a_range=True,
    ),
    Slip(
        Diagnosis(
            "a row for one entry", "`C[j]` is a whole row. Its entry on the diagonal is `C[j, j]`."
        ),
        ["Matrix[Whole] -> Matrix[Whole, Whole]"],
        cost=1.1,
        habit=True,
        needs_proof=True,
    ),
    Slip(
        Diagnosis(
            "one entry or a slice",
            "`x[m]` is the one entry at m, `x[:m]` is all before it, and `x[m:]` is the rest.",
        ),
        [
            "A[Whole] -> A[:Whole]",
            "A[:, Whole] -> A[:, :Whole]",
            "A[:B] -> A[B]",
            "A[:B] -> A[B:]",
            "A[B:] -> A[:B]",
            "A[:, :B] -> A[:, B]",
            "A[:, B:] -> A[:, :B]",
        ],
        in_a_range=True,
    ),
    Slip(
        Diagnosis(
            "all of it in place of a part",
            what_if("only a part of this array is used. Which entries belong here?"),
        ),
        [
            "Array -> Array[Index]",
            "Matrix -> Matrix[:, Index]",
            "Array -> Array[~Mask]",
            "Array -> Array[Integers == Whole]?",
            "Array -> Array[0]?",
            "Array -> Array[1]?",
            "Array -> Array[1:]?",
        ],
        cost=1.7,
        in_a_range=True,
    ),
    Slip(
        Diagnosis(
            "a part in place of all",
            what_if("the whole array is used here."),
        ),
        ["Array[A] -> Array", "Array[A:B] -> Array", "Array[:B] -> Array", "Array[A:] -> Array"],
        in_a_range=True,
    ),
    Slip(
        Diagnosis(
            "several results taken for one",
            "This gives several things at once. Take the one that you need by its position, as "
            "with `[0]`.",
        ),
        ["lstsq(A) -> lstsq(A)[0]", "Tuple -> Tuple[0]?", "Tuple -> Tuple[1]?"],
        cost=0.5,
        needs_proof=True,
        in_a_range=True,
    ),
    Slip(
        Diagnosis(
            "a slice for all but one",
            "A slice keeps one side of a position only. `np.delete` keeps both.",
        ),
        [f"Array[{part}] -> np.delete(Array, Whole, axis=0)" for part in ("Whole + 1:", ":Whole")],
        cost=1.3,
        habit=True,
    ),
    Slip(
        Diagnosis(
            "blanks not skipped",
            "One NaN makes this NaN. `np.nanmean`, `np.nanmedian` and the like pass over blanks.",
        ),
        [_without_blanks],
        cost=0.6,
        habit=True,
    ),
    Slip(
        Diagnosis("the optimiser's whole report", "The values that it found are in its `.x`."),
        ["Solution -> Solution.x"],
        cost=0.5,
    ),
    Slip(
        Diagnosis(
            "a label for a position",
            "Square brackets look a Series up by its labels, which stay with their values when it "
            "is sorted or cut. `.iloc` counts positions.",
        ),
        ["Series[Whole] -> Series.iloc[Whole]"],
        cost=1,
        habit=True,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "lined up by label",
            "pandas pairs the rows of a Series with others by their labels, whatever order they "
            "are in. `.to_numpy()` leaves the labels behind.",
        ),
        [_aligned],
        cost=1,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "a list joined to something else",
            "`+` joins a list only to another list.",
        ),
        [
            "List + Tuple -> List + list(Tuple)!",
            "List + Whole -> List + [Whole]",
        ],
        cost=0.5,
    ),
    Slip(
        Diagnosis("a second column of ones", "Does this matrix have its column of ones already?"),
        [
            "Call([ones(A), Design]) -> Design",
            "Call((ones(A), Design)) -> Design",
            "design_matrix(Design) -> Design",
        ],
        cost=0.8,
    ),
    Slip(
        Diagnosis("no column of ones", "Without a column of ones, a fit has no intercept."),
        ["Array -> np.column_stack([np.ones(len(Array)), Array])?"],
    ),
    Slip(
        Diagnosis(
            "labels taken for 0, 1, 2",
            "The labels need not be these numbers. `np.unique` gives those that are there.",
        ),
        ["range(A) -> np.unique(Integers)"],
        cost=1.15,
        in_a_range=True,
    ),
    Slip(
        Diagnosis(
            "an index one too high",
            what_if("this index is one lower. Python's first position is 0."),
        ),
        [f"{kind}[Count] -> {kind}[Count - 1]" for kind in ("Array", "List")],
        cost=1.5,
        habit=True,
        in_a_range=True,
    ),
    Slip(
        Diagnosis(
            "all the rows in place of some",
            what_if("this uses only some of the rows. Which rows belong here?"),
        ),
        [
            "mean(Argument) -> mean(Argument[Mask])",
            "mean(Argument) -> mean(Argument[Integers == Whole])",
            "Call(Matrix, Vector) -> Call(Matrix[Mask], Vector[Mask])",
            "Call(Matrix, Vector) -> Call(Matrix[~Mask], Vector[~Mask])",
        ],
        cost=0.8,
        habit=True,
    ),
    Slip(
        Diagnosis(
            "a mask in place of its values",
            "A comparison gives True and False. To get the values that pass it, index with it.",
        ),
        ["Call(Mask) -> Call(Vector[Mask])"],
        cost=0.8,
    ),
    Slip(
        Diagnosis(
            "the wrong entry of np.cov",
            "`np.cov(a, b)` is a 2 by 2 matrix. Its diagonal holds the variances, and `[0, 1]` is "
            "the covariance. `np.corrcoef` is laid out in the same way.",
        ),
        [f"cov_or_corrcoef(A){at} -> cov_or_corrcoef(A)[0, 1]" for at in ("[B][C]", "[B, C]", "")],
        cost=0.8,
        habit=True,
    ),
    Slip(
        Diagnosis(
            "0 and 1 used as a mask",
            "A mask is True and False, and 0s and 1s do not act like one. Compare with `==`.",
        ),
        [_as_a_mask, "A[1 - Flags] -> A[Flags == 0]"],
        cost=1,
        habit=True,
        in_a_range=True,
    ),
    Slip(
        Diagnosis("the other rows", what_if("this mask is turned into its opposite.")),
        ["~Mask -> Mask", "Mask -> ~Mask"],
        habit=True,
        cost=1.5,
        can_cancel=True,
    ),
    Slip(
        Diagnosis("not for ~", "`not` takes one True or False. The opposite of a mask is `~mask`."),
        ["not Mask -> ~Mask!"],
        cost=0.6,
        habit=True,
    ),
    Slip(
        Diagnosis(
            "reshape for a transpose",
            "`reshape` keeps the entries in their order and only cuts them into other rows. "
            "`.T` exchanges rows and columns.",
        ),
        ["reshape(Matrix) -> Matrix.T"],
        cost=0.9,
        habit=True,
        needs_proof=True,
    ),
    Slip(
        Diagnosis(
            "an option without its name",
            "The argument after the array is the `axis`. Other options need a name: `ddof=1`.",
        ),
        [f"{name}(Vector, 1) -> np.{name}(Vector, ddof=1)!" for name in ("std", "var")],
        cost=0.4,
        habit=True,
    ),
    Slip(
        Diagnosis("a minus for not", "A minus gives no mask. The opposite of a mask is `~mask`."),
        ["-Mask -> ~Mask!", "1 - Mask -> ~Mask"],
        cost=0.9,
    ),
    Slip(
        Diagnosis(
            "an array of integers",
            "An array that is made from whole numbers stays whole: each fraction that you put in "
            "it is cut off. Start from floats, as `np.zeros(n)` does.",
        ),
        [_as_floats],
        cost=1,
        habit=True,
    ),
    Slip(
        python_errors.FRACTION_FOR_COUNT,
        [_whole_position],
        cost=1.2,
        in_a_range=True,
    ),
    Slip(
        python_errors.LIST_FOR_ARRAY,
        ["List -> np.array(List)"],
        cost=1,
        habit=True,
    ),
    Slip(python_errors.SINGLE_NUMBERS_ONLY, [_from_math, "float(Array) -> Array"], 0.5, habit=True),
    Slip(
        Diagnosis(
            "max and maximum confused",
            "`np.max` and `np.min` search one array, and Python's own `max` and `min` compare "
            "single numbers. `np.maximum` and `np.minimum` compare two things entry by entry.",
        ),
        [
            "max(A, B) -> np.maximum(A, B)",
            "min(A, B) -> np.minimum(A, B)",
            "maximum(A) -> np.max(A)",
            "minimum(A) -> np.min(A)",
        ],
        cost=0.7,
        is_python=True,
    ),
    Slip(
        Diagnosis(
            "values and positions confused",
            "`min`, `max` and `sort` give values. `argmin`, `argmax` and `argsort` give positions.",
        ),
        [instead("min argmin", "max argmax", "sort argsort")],
        cost=1.3,
    ),
    Slip(
        Diagnosis(
            "a loop over the wrong thing",
            "`for i in range(len(x))` gives positions, `for v in x` gives every value, and "
            "`for g in np.unique(x)` gives each value once.",
        ),
        [
            "range(Array) -> range(len(Array))",
            "range(len(Array)) -> Array",
            "range(Array) -> Array",
            "range(len(Integers)) -> np.unique(Integers)",
        ],
        cost=1.2,
        in_a_range=True,
    ),
    Slip(
        Diagnosis(
            "repeats not removed",
            "This has an entry for every row. `np.unique` gives each label once.",
        ),
        ["Repeats -> np.unique(Repeats)"],
        cost=1.25,
        in_a_range=True,
    ),
    Slip(
        Diagnosis(
            "labels not in order", what_if("these are sorted, as `np.unique` would give them.")
        ),
        ["Distinct -> np.sort(Distinct)"],
        cost=1.25,
        in_a_range=True,
    ),
    Slip(
        Diagnosis(
            "a column for a flat array",
            "An n by 1 column and a flat array of n broadcast into an n by n matrix. "
            "Flatten the column with `.ravel()`.",
        ),
        ["Column -> Column.ravel()"],
        cost=1.1,
    ),
    Slip(
        Diagnosis(
            "a flat array for a column",
            "A flat array lines up with a matrix's columns. To line it up with the rows, "
            "make it a column with `[:, None]`, where it meets the matrix.",
        ),
        [_as_a_column(beside_a_vector=False)],
        cost=1.6,
    ),
    Slip(
        Diagnosis(
            "entry by entry for every pair",
            "Two flat arrays meet entry by entry. If each entry of one must meet each of the "
            "other, make one of them a column: `a[:, None]`.",
        ),
        [_as_a_column(beside_a_vector=True)],
        cost=1.6,
    ),
    Slip(
        Diagnosis(
            "joined the wrong way",
            "`np.column_stack` sets arrays side by side as columns, `np.vstack` and `np.array` "
            "make them rows, and `np.hstack` joins flat ones end to end.",
        ),
        [instead("column_stack vstack hstack concatenate array")],
        cost=1.2,
    ),
    Slip(
        Diagnosis("added, not joined", "`+` adds arrays entry by entry. It does not join them."),
        [
            "Matrix + Array -> np.column_stack([Matrix, Array])",
            "Vector + Array -> np.column_stack([Vector, Array])?",
            "List + Vector -> np.concatenate([List, Vector])",
        ],
        cost=1.2,
        in_a_range=True,
    ),
    Slip(
        python_errors.PAIRED_INDICES,
        [f"Matrix[{rows}, A] -> Matrix[{rows}][:, A]" for rows in ("Vector", "List")],
        cost=0.8,
        habit=True,
    ),
    Slip(
        Diagnosis(
            "the wrong array to start from",
            "`np.zeros` and `np.ones` fill every entry. The identity matrix is `np.eye`.",
        ),
        [
            instead("zeros ones eye empty", "zeros_like ones_like"),
            "ones((A, A)) -> np.eye(A)",
            "eye(A) -> np.zeros((A, A))",
        ],
        cost=1.6,
    ),
    Slip(
        Diagnosis(
            "a number for the identity",
            "A number that is added to a matrix is added to every entry. To change only the "
            "diagonal, multiply it by `np.eye`.",
        ),
        [
            "Matrix + Number -> Matrix + Number * np.eye(len(Matrix))",
            "Number - Matrix -> Number * np.eye(len(Matrix)) - Matrix",
        ],
        cost=1.4,
    ),
    Slip(
        Diagnosis(
            "the diagonal missing",
            "`np.diag` takes the diagonal out of a matrix, or makes a matrix from a vector. "
            "Does this need one of those?",
        ),
        [_diagonal, "trace(Matrix) -> np.diag(Matrix)"],
        cost=1.9,
    ),
    Slip(
        Diagnosis(
            "not in order",
            what_if(
                "these are sorted or reversed. In which order do they come, and which is needed?"
            ),
        ),
        ["Vector -> np.sort(Vector)", "Vector -> Vector[::-1]", _reordered],
        in_a_range=True,
        cost=2.2,
    ),
]
