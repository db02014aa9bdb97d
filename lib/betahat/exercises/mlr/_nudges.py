"""The nudges that several of chapter 02's mistakes give."""

ENTRY_BY_ENTRY = (
    "On an array, 1 / A and A ** -1 work entry by entry. That is not the matrix inverse."
)
ONE_DF_TOO_FEW = "The error has one degree of freedom too few. X.shape[1] already counts the ones."
ONE_DF_TOO_MANY = "The error has one degree of freedom too many. The intercept was estimated too."
DIVISOR_OF_A_LINE = "That divisor belongs to a line. How many coefficients does this fit estimate?"
UNDO_ONCE = (
    "This multiplies by the matrix that has to be undone. Undo it exactly once: by inv or by "
    "solve, not both."
)
