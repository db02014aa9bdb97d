"""What Python's and numpy's errors mean when a beginner meets them."""

import re

from betahat.checking.verdict import Diagnosis

CARET = Diagnosis("^ for a power", "Python writes a power with two stars: `x**2`.")
UNKNOWN_NAME = Diagnosis(
    "unknown name",
    "Check the spelling and the capitals. A numpy function needs `np.` in front, a variable "
    "needs a line that sets it, and a package needs an `import`. What another notebook defines "
    "is not known in this one.",
)
UNKNOWN_ATTRIBUTE = Diagnosis(
    "no such function or method",
    "That name is not where you look for it. Some functions are in `np.linalg`, some exist "
    "only as `np.f(x)` and not as `x.f()`, and some are pandas' alone. A transpose is `.T`.",
)
NOT_CALLED = Diagnosis(
    "a function not called",
    "A function gives its value only when it is called, with brackets and any arguments: "
    "`y.mean()`, not `y.mean`.",
)
NUMBER_CALLED = Diagnosis(
    "a value called like a function",
    "Round brackets straight after a value call it. Multiply with `2 * (a + b)`, index with "
    "`x[i]`, and write `x.size`, `X.shape` and `X.T` with no brackets.",
)
FUNCTION_INDEXED = Diagnosis(
    "square brackets for a call", "A function takes its arguments in round brackets."
)
ARRAY_IN_IF = Diagnosis(
    "one test for a whole array",
    "`if`, `and`, `or`, `not`, `max`, `min` and `a < b < c` need one True or False, and an array "
    "has one for each entry. For arrays there are `np.where`, `&`, `|`, `~` and `np.maximum`.",
)
NAME_TAKEN = Diagnosis(
    "a variable has a function's name",
    "Once a function assigns to a name, the name means that variable throughout. "
    "Call the variable something else.",
)
SINGLE_NUMBERS_ONLY = Diagnosis(
    "a function for single numbers",
    "The functions of `math`, and `float`, take one number. numpy's work on a whole array.",
)
LIST_FOR_ARRAY = Diagnosis(
    "a list for an array",
    "A list or a tuple does no arithmetic entry by entry, and has none of an array's methods. "
    "Pass it through `np.array` first.",
)
NOT_ONE_LIST = Diagnosis(
    "several arguments for one list",
    "Functions such as `np.column_stack`, `np.array` and `np.zeros` take one list or tuple, "
    "so they need a second pair of brackets.",
)
FRACTION_FOR_COUNT = Diagnosis(
    "a float for a position",
    "A position or a count must be an integer. `/`, `np.floor` and `np.ceil` give floats, and "
    "`int()` an integer. So does `//`, between integers.",
)
WRONG_ARGUMENTS = Diagnosis(
    "wrong arguments in a call",
    "Compare this call with the first line of that function: the same arguments, in that order.",
)
UNKNOWN_OPTION = Diagnosis(
    "no such option", "This function has no option of that name. `help(function)` lists them."
)
CHANGES_ARGUMENTS = Diagnosis(
    "changes its arguments",
    "No function in the course may do that. `a -= b` and `a[i] = b` write into the caller's own "
    "array, and `b = a` makes no copy. Write `a = a - b`, or work on `a.copy()`.",
)
NO_RETURN = Diagnosis(
    "nothing returned", "A function hands its result back with a return statement."
)
PRINTED = Diagnosis(
    "printed instead of returned", "print only shows a value. Hand it back with return."
)
NOT_STORED = Diagnosis(
    "value not stored",
    "The cell works something out, but the answer's name still holds `...`. Put your value in "
    "place of the three dots.",
)
DOES_NOT_RUN = Diagnosis("cell does not run", "Mend what its error names, and run it again.")
PAIRED_INDICES = Diagnosis(
    "rows and columns picked at once",
    "`X[rows, columns]` pairs two lists up, one entry for each pair. For the whole "
    "block, write `X[rows][:, columns]`.",
)
SHAPES = Diagnosis(
    "shapes that do not match",
    "Two arrays that meet here do not fit together. Which shape did you mean each to have?",
)

# By a pattern in the error's text. The first that matches counts.
MEANINGS = {
    r"bitwise_xor|for \^:": CARET,
    r"'(builtin_function_or_method|method|function|numpy.\w*ufunc|numpy._ArrayF\w+)' object "
    "is not subscriptable": FUNCTION_INDEXED,
    r"TypeError.*'(builtin_function_or_method|method|function)'": NOT_CALLED,
    r"TypeError: '(numpy\.\w+|int|float|tuple|list)' object is not callable": NUMBER_CALLED,
    r"'NoneType'": Diagnosis(
        "None in a calculation",
        "Something that this line uses is None. A function with no `return` gives None, and so "
        "do `print`, `.sort()` and `.append()`.",
    ),
    r"'ellipsis'": Diagnosis("unfinished", "Three dots still stand where a value is needed."),
    r"^UnboundLocalError": Diagnosis(
        "a variable used before it is set",
        "On this input, no line that sets the name had run by then. Was a loop or a branch "
        "skipped? Or does the variable have the name of a function that you call?",
    ),
    r"^NameError": UNKNOWN_NAME,
    r"truth value of an array": ARRAY_IN_IF,
    r"(length-1|size-1|0-dimensional) arrays can be converted": SINGLE_NUMBERS_ONLY,
    r"operand type.*'(list|tuple)'|'list' object has no attribute|multiply sequence|"
    r"concatenate list": LIST_FOR_ARRAY,
    r"cannot be interpreted as an integer|indices must be integers|only integers, slices|"
    r"used as indices must be": Diagnosis(
        "not a whole number",
        "A position, a count or an axis must be one integer, and one here is not.",
    ),
    r"indexing arrays could not be broadcast": PAIRED_INDICES,
    r"could not be broadcast together|non-broadcastable": SHAPES,
    r"^ValueError: matmul|shapes .* not aligned": Diagnosis(
        "shapes that cannot be multiplied",
        "In `A @ B`, A needs as many columns as B has rows, and neither can be a single number.",
    ),
    r"must be square|must be at least two-dim": Diagnosis(
        "not a square matrix", "The first thing that this call is given has to be a square matrix."
    ),
    r"did not converge|must not contain infs or NaNs": Diagnosis(
        "a NaN in a matrix",
        "A missing or infinite value has reached this call. Leave such rows out first, or find "
        "the division or logarithm that made it.",
    ),
    r"BetahatError: Too few rows": Diagnosis(
        "too few rows for that call",
        "This input has an answer, but that call needs more rows than it is given. Does the "
        "formula need that value for these rows alone?",
    ),
    r"Singular matrix": Diagnosis(
        "a matrix with no inverse",
        "The matrix on this line cannot be inverted. Print it, and follow the lines that make it.",
    ),
    r"out of bounds for axis|index out of range": Diagnosis(
        "a position past the end", "The positions of n values run from 0 to n − 1."
    ),
    r"empty (sequence|iterable)|zero-size array": Diagnosis(
        "nothing to choose from",
        "On this input, what this line searches is empty. Should the function have stopped "
        "before it got here, or has something been left out that belongs in it?",
    ),
    r"too many indices|invalid index to scalar|object is not subscriptable": Diagnosis(
        "one index too many", "A matrix takes two indices, a vector one, and a number none."
    ),
    r"boolean index did not match": Diagnosis(
        "a mask of the wrong length",
        "A mask needs one True or False for each row that it picks from.",
    ),
    r"values to unpack|cannot unpack": Diagnosis(
        "wrong number of results",
        "The left of this `=` needs one name for each thing on the right.",
    ),
    r"required positional argument|positional arguments? but": WRONG_ARGUMENTS,
    r"unexpected keyword argument": UNKNOWN_OPTION,
    r"AttributeError": UNKNOWN_ATTRIBUTE,
    r"Cannot cast ufunc.* to dtype\('u?int": Diagnosis(
        "an array of integers", "An array of integers cannot hold fractions. Make it of floats."
    ),
    r"^ZeroDivisionError": Diagnosis(
        "a division by 0", "On this input, something that this line divides by is 0."
    ),
    r"^RecursionError": Diagnosis(
        "calls itself", "It calls itself without end. Did you mean another function?"
    ),
}


def meaning_of(error: str) -> Diagnosis | None:
    """The slip that usually raises this error."""
    return next((slip for sign, slip in MEANINGS.items() if re.search(sign, error, re.M)), None)
