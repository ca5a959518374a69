"""Closed forms that SymPy proposes for the points at which a term, or its derivative, is 0."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

import sympy as sp

from ..language.binding import substitute
from ..language.errors import InputError
from ..language.tree import Call, Node, Symbol, variables
from ..notation.sympy_bridge import Expr, from_sympy, to_sympy

MAX_SIZE = 80  # of the term
MAX_DEGREE = 4


@lru_cache(maxsize=256)
def roots(term: Node, name: str, of_its_derivative: bool) -> tuple[Node, ...]:
    """Only of factors that give one power of the variable, its exponential or its logarithm, so it is quick."""
    if not isinstance(term, Call) or term.size > MAX_SIZE or name not in term.free:
        return ()
    symbols = {own: sp.Symbol(f"x{place}", real=True) for place, own in enumerate(sorted(variables(term)))}
    with suppress(InputError, AttributeError, sp.PolynomialError):
        x, expression = symbols[name], to_sympy(term, symbols | {"pi": sp.pi, "E": sp.E})
        top = sp.numer(sp.together(sp.diff(expression, x) if of_its_derivative else expression))
        found = (value for factor in sp.Mul.make_args(_factored(top, x)) for value in _roots(factor, x))
        back = {str(symbol): Symbol(own) for own, symbol in symbols.items()}
        return tuple(substitute(from_sympy(value), back) for value in found if not value.has(sp.I, sp.zoo))
    return ()


def _factored(top: Expr, x: Expr) -> Expr:
    is_full_quadratic = top.is_polynomial(x) and sp.degree(top, x) == 2 and len(sp.Poly(top, x).terms()) > 2
    return sp.factor(top) if is_full_quadratic else sp.factor_terms(top)


def _roots(factor: Expr, x: Expr) -> Iterator[Expr]:
    y = sp.Dummy(positive=True)
    for inner, inverse in ((x, sp.Id), (sp.exp(x), sp.log), (sp.log(x), sp.exp)):
        top = sp.numer(sp.together(factor.subs(inner, y)))
        if top.has(x) or not top.is_polynomial(y) or not 0 < (degree := sp.degree(top, y)) <= MAX_DEGREE:
            continue
        first, *middle, last = sp.Poly(top, y).all_coeffs()
        if not any(middle):
            power = sp.cancel(-last / first)
            yield sp.log(power) / degree if inverse is sp.log else inverse(sp.root(power, degree))
        return
