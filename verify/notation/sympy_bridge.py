"""Trees to SymPy and back. SymPy never sees a user's text, only trees that the parser has built."""

from collections.abc import Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy as sp

from ..language.errors import InputError
from ..language.expansion import CONSTANTS
from ..language.functions import FUNCTIONS, instantiate
from ..language.heads import POWERS, RELATIONS
from ..language.parser import is_name, parse
from ..language.tree import ZERO, Call, Node, Number, Symbol, call, number

Expr = Any  # sympy.Basic

_RENAMED = {"Abs": "abs", "Min": "min", "Max": "max", "And": "and", "Or": "or", "ceiling": "ceil"}
_SIGN_ASSUMPTIONS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}


def to_sympy(node: Node, symbols: Mapping[str, Expr]) -> Expr:
    """An expanded tree of real functions, with the given SymPy value for each variable."""
    if isinstance(node, Number):
        return sp.Rational(node.value)
    if isinstance(node, Symbol):
        return symbols[node.name]
    function = FUNCTIONS.get(node.head)
    if function and function.definition:
        return to_sympy(instantiate(function.definition, node.args), symbols)
    args = [to_sympy(argument, symbols) for argument in node.args]
    match node.head, args:
        case "pi", []:
            return sp.pi
        case "+" | "*" | "and" | "or", _:
            return {"+": sp.Add, "*": sp.Mul, "and": sp.And, "or": sp.Or}[node.head](*args)
        case "-", [only]:
            return -only
        case "/", [top, bottom]:
            return top / bottom
        case "if", [condition, taken, other]:
            return sp.Piecewise((taken, condition), (other, True))
        case head, [left, right] if head in POWERS or head in RELATIONS:
            return left**right if head in POWERS else sp.Rel(left, right, head)
    if not function:
        raise InputError(f"{node.head} has no form in SymPy")
    return (sp.Abs if node.head == "abs" else getattr(sp, node.head))(*args)


def from_sympy(expr: Expr) -> Node:
    """The tree that the parser would build from the same formula written out."""
    if isinstance(expr, sp.logic.boolalg.BooleanAtom):
        raise InputError(f"SymPy has already turned this relation into {expr}; give it as text")
    if expr.is_Rational:
        return number(Fraction(int(expr.p), int(expr.q)))
    if expr.is_Float:
        return parse(repr(float(expr)) if expr == sp.Float(float(expr)) else str(expr))
    if expr in (sp.pi, sp.E):
        return Symbol(str(expr))
    if expr.is_Symbol:
        if not is_name(expr.name) or expr.name in CONSTANTS or isinstance(expr, sp.Dummy):
            raise InputError(f"the SymPy symbol {str(expr)!r} cannot be a variable: give it another name")
        return Symbol(expr.name)
    if expr.is_Relational:
        return Call(expr.rel_op, (from_sympy(expr.lhs), from_sympy(expr.rhs)))
    if expr.is_Add:
        terms = sorted(expr.as_ordered_terms(), key=lambda term: term.could_extract_minus_sign())
        return call("+", *map(from_sympy, terms))
    if expr.is_Mul or expr.is_Pow:
        return _product(expr)
    if isinstance(expr, sp.Piecewise) and expr.args[-1].cond == sp.true:
        branches = [(from_sympy(cond), from_sympy(value)) for value, cond in reversed(expr.args[:-1])]
        return reduce(lambda other, branch: Call("if", (*branch, other)), branches, from_sympy(expr.args[-1].expr))
    if isinstance(expr, sp.Derivative):
        return reduce(lambda body, x: Call("diff", (body, from_sympy(x))), expr.variables, from_sympy(expr.expr))
    head = _RENAMED.get(type(expr).__name__, type(expr).__name__)
    if head == "polygamma" and expr.args[0] == 0:
        return Call("digamma", (from_sympy(expr.args[1]),))
    if (head not in FUNCTIONS and head not in ("and", "or")) or isinstance(expr, sp.core.function.AppliedUndef):
        raise InputError(f"the statement language has no form for SymPy's {str(expr)[:60]}")
    return Call(head, tuple(map(from_sympy, expr.args)))


def _product(expr: Expr) -> Node:
    scale, rest = expr.as_coeff_Mul(rational=True)
    top: list[Node] = [number(abs(int(scale.p)))] if abs(scale.p) != 1 else []
    bottom: list[Node] = [number(int(scale.q))] if scale.q != 1 else []
    for factor in rest.args if rest.is_Mul else [rest]:
        if not factor.is_Pow:
            top.append(from_sympy(factor))
        elif factor.exp.is_Rational:
            (top if factor.exp > 0 else bottom).append(_power(factor.base, abs(factor.exp)))
        else:
            top.append(_power(factor.base, factor.exp))
    numerator, denominator = (reduce(lambda a, b: call("*", a, b), side or [number(1)]) for side in (top, bottom))
    tree = call("/", numerator, denominator) if bottom else numerator
    return call("-", tree) if scale < 0 else call("*", ZERO, tree) if scale == 0 else tree


def _power(base: Expr, exponent: Expr) -> Node:
    if exponent == sp.S.Half:
        return Call("sqrt", (from_sympy(base),))
    return from_sympy(base) if exponent == 1 else Call("**", (from_sympy(base), from_sympy(exponent)))


def assumptions_of(symbol: Expr) -> tuple[bool, str | None]:
    """Whether a symbol is an integer, and how it compares with 0. SymPy may already have relied on both."""
    expressible = {"integer": symbol.is_integer} if symbol.is_integer else {}
    sign = next((name for name in _SIGN_ASSUMPTIONS if getattr(symbol, f"is_{name}")), None)
    known = sp.Symbol(symbol.name, real=True, **expressible, **({sign: True} if sign else {})).assumptions0
    if extra := sorted(name for name, value in symbol.assumptions0.items() if known.get(name) != value):
        raise InputError(f"no domain says what SymPy assumes of {symbol} ({extra[0]}); give the claim as text")
    return bool(expressible), _SIGN_ASSUMPTIONS[sign] if sign else None
