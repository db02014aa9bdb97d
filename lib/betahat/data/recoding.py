"""Code some of a design's terms, or some of its rows, as if nothing else had been given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from betahat.data.columns import Column, take_rows
from betahat.data.design import Design
from betahat.data.encoding import Encoder, learn_encoding
from betahat.data.names import marked
from betahat.data.sources import from_arrays, from_formula
from betahat.numerics.arrays import Array


@dataclass(frozen=True, eq=False)
class Recoder:
    """A design, with its predictors as they were before coding, on the rows that it uses."""

    design: Design
    variables: dict[str, Column]

    @classmethod
    def of(cls, design: Design, formula: Any, data: Any) -> "Recoder":
        """From a design and the input that it was built from."""
        if design.encoder.spec is None:
            return cls(design, dict(zip(design.encoder.levels, design.predictors.T, strict=True)))
        read = from_formula if isinstance(formula, str) else from_arrays
        variables = read(formula, data, intercept=design.intercept).variables
        # A number that is a term of its own is in the design already, and needs no copy.
        columns = {term.factors: term.columns.start for term in design.terms}
        own = {
            name: design.X[:, columns[factors]]
            for name, levels in design.encoder.levels.items()
            if levels is None and (factors := frozenset([marked(name)])) in columns
        }
        others = {name: variables[name] for name in variables if name not in own}
        return cls(design, variables | take_rows(others, design.used) | own)

    @property
    def terms(self) -> list[Any]:
        """formulaic's terms, or just their names where each is a plain column."""
        spec = self.design.encoder.spec
        return list(self.variables) if spec is None else list(spec.formula)[self.design.intercept :]

    def on(self, rows: np.ndarray) -> "Recoder":
        """With the variables cut down to these rows, and to the levels found in them."""
        return replace(self, variables=take_rows(self.variables, rows))

    def code(self, terms: Sequence[Any], n: int, *, intercept: bool) -> tuple[Array, Encoder]:
        """The matrix of these terms for the n rows, and an encoder that needs no other variable."""
        side, names = None, terms
        if terms and self.design.encoder.spec is not None:
            from betahat.data.formula import Side

            side = Side(tuple(terms), None)
            names = list(side.variables(list(self.variables)))
        variables = {name: self.variables[name] for name in names}
        return learn_encoding(side, variables, n, intercept=intercept)

    def keeping(self, positions: Sequence[int]) -> Design:
        """The design of the terms at these positions, on the same rows."""
        whole, terms = self.design, self.terms
        X, part = self.code([terms[j] for j in positions], len(whole.X), intercept=whole.intercept)
        named = replace(part, named=whole.encoder.named)
        narrowed = _Narrowed(**vars(named), given=list(self.variables))
        return replace(whole, X=X, encoder=narrowed)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Narrowed(Encoder):
    """An encoder of some variables, which also takes an array of all that were ``given``."""

    given: list[str]

    def encode(self, new: Any) -> tuple[Array, pd.Index]:
        if not isinstance(new, Mapping | pd.Series):
            table = np.asarray(new, dtype=object) if isinstance(new, list | tuple) else new
            by_name = isinstance(new, pd.DataFrame) and (self.named or set(self.levels) <= set(new))
            if not by_name and np.shape(table)[1:] == (len(self.given),):
                new = pd.DataFrame(table).set_axis(self.given, axis=1)
        return super().encode(new)
