"""A quantifier over all functions on an infinite domain, as one over their values at the few points that are read.

docs/certificates.md gives the reason for each step.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ...language.abstract.formulas import both, either, implies, negated
from ...language.abstract.membership import member
from ...language.abstract.shapes import Shapes
from ...language.binding import body_at, fresh, substitute
from ...language.formulas import TRUE
from ...language.heads import ALL, ANY, APPLY
from ...language.tree import Call, Node, Symbol, variables, walk
from ..outcomes import Undecided
from ..work import spend
from .existence import is_continuum
from .structures import Function, Functions, Product, Value

if TYPE_CHECKING:
    from .interpretation import Interpretation


def over_functions(
    head: str, functions: Functions, body: Callable[[Value], Node], sign: int, meaning: Interpretation
) -> Node:
    source, target, w = functions.source, functions.target, fresh("w")
    if TRUE not in (meaning.has_members(target), meaning.has_members(source)):
        raise Undecided("it is not evident that these functions have values")
    formula = body(Function(source, lambda x: meaning.applied(w, x)))
    # To show that some function does it, a table will do. To show that all do, the tables must stand for them all.
    if sign != (1 if head == ANY else -1):
        numbers = [x for point in _points(formula, w)[0] for x in _coordinates(point)]
        formula = _at_instances(formula, w, list(dict.fromkeys(numbers)), sign)
        if _points(formula, w)[1]:
            raise Undecided("a loop over all functions must read them at finitely many points")
    keys = [meaning.value(point, {}) for point in _points(formula, w)[0]]

    def at_table(entries: Value) -> Node:
        table = Function(source, lambda x: meaning.looked_up(keys, entries, x))
        return meaning.formula(formula, {w.name: table}, 0)

    return meaning.quantified(head, Product([target] * max(len(keys), 1)), at_table)


def _points(formula: Node, w: Symbol) -> tuple[list[Node], list[Node]]:
    """Where w is read: at fixed points, and at those that move with w or with a loop inside the formula."""
    readings = (part for part in walk(formula) if isinstance(part, Call) and part.head == APPLY)
    points = dict.fromkeys(each.args[1] for each in readings if each.args[0] == w)
    fixed = [point for point in points if variables(point) <= formula.free - {w.name}]
    return fixed, [point for point in points if point not in fixed]


def _coordinates(point: Node) -> list[Node]:
    is_tuple = isinstance(point, Call) and point.head == ","
    return [x for part in point.args for x in _coordinates(part)] if isinstance(point, Call) and is_tuple else [point]


def _at_instances(formula: Node, w: Symbol, numbers: Sequence[Node], sign: int) -> Node:
    """A premise about every real number, as that w is Lipschitz, is kept only for these numbers."""
    if not (sign and isinstance(formula, Call) and w.name in formula.free):
        return formula
    spend(1)
    head, args = formula.head, formula.args
    if head in ("and", "or"):
        return (both if head == "and" else either)(*(_at_instances(part, w, numbers, sign) for part in args))
    if head in ("not", "implies"):
        premise = _at_instances(args[0], w, numbers, -sign)
        return implies(premise, _at_instances(args[1], w, numbers, sign)) if args[1:] else negated(premise)
    if head != (ANY if sign == 1 else ALL) or not is_continuum(args[1]):
        return formula
    x = fresh("x")
    inside = member(x, args[1], Shapes({}))
    cases = [
        (substitute(inside, {x.name: each}), _at_instances(body_at(formula, each), w, numbers, sign))
        for each in numbers
    ]
    return both(*(implies(*case) for case in cases)) if head == ALL else either(*(both(*case) for case in cases))
