"""A loss's text into SymPy, and what SymPy derives back into definitions for `where`."""

from collections.abc import Mapping
from typing import Any

from ..language._errors import InputError
from ..language._expansion import Scope
from ..language._parser import parse
from ..language._printing import to_text
from ..language._tree import variables
from ..search._symbolic import Expr, from_sympy, to_sympy


def read_loss(text: str, **symbols: Any) -> Expr:
    tree = Scope().expand(parse(text), "number")
    if strangers := variables(tree) - symbols.keys():
        raise InputError(f"a loss is written in {' and '.join(symbols)}, but this one has {min(strangers)}")
    return to_sympy(tree, symbols)


def only(solutions: list[Expr], what: str) -> Expr:
    if len(solutions) != 1:
        raise InputError(f"SymPy finds {len(solutions)} candidates for {what}, and this derivation needs one")
    return solutions[0]


def as_definitions(formulas: Mapping[str, Expr]) -> dict[str, str]:
    return {head: to_text(from_sympy(formula)) for head, formula in formulas.items()}
