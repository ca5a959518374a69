"""The relations among a pattern's assumptions that can be solved for an unknown."""

from collections.abc import Iterator

import numpy as np

from ...language.abstract.domains import NATURALS, REALS
from ...language.binding import body_at, generator_parts, substitute
from ...language.formulas import conjuncts
from ...language.heads import ALL, RELATIONS
from ...language.tree import (
    ZERO,
    Call,
    Node,
    Number,
    Symbol,
    difference,
    number,
    rational_value,
    walk,
)
from ...numeric.gaps import relation_gap
from .degrees import degrees_of
from .gradients import gradient
from .patterns import MAX_ENTRIES
from .violations import CLOSE, Violations


def plain_relations(formula: Node) -> Iterator[Call]:
    """Its conjuncts that are relations, with the first instances of those about every natural number."""
    for part in conjuncts(formula):
        if isinstance(part, Call) and part.head == ALL and part.args[1] == NATURALS:
            for t in range(MAX_ENTRIES + 1):
                yield from plain_relations(_decided(body_at(part, number(t))))
        elif isinstance(part, Call) and part.head == ALL and part.args[1] == REALS:
            yield from _stationary(part)
        elif isinstance(part, Call) and part.head in RELATIONS and part.free and not part.is_abstract:
            yield from _by_coordinates(part)


def _by_coordinates(relation: Call) -> list[Call]:
    """A norm is 0 where each coordinate is."""
    match relation:
        case Call("==", (Call("sqrt", (Call("+", squares),)), zero)) if zero == ZERO:
            products = [each.args for each in squares if isinstance(each, Call) and each.head == "*"]
            if len(products) == len(squares) and all(left == right for left, right in products):
                return [Call("==", (left, ZERO)) for left, _ in products]
    return [relation]


def _stationary(loop: Call) -> Iterator[Call]:
    """If a polynomial is least at an unknown, as all(f(z) <= f(u) for u in "reals") says, its slope there is 0."""
    body, _, (name,) = generator_parts(loop)
    if not (isinstance(body, Call) and body.head in (">=", "<=")) or body.is_abstract:
        return
    gap, rng = relation_gap(body), np.random.default_rng(0)
    if max(degrees_of(gap, name)) == 2 and not any(isinstance(part, Call) and part.head == "if" for part in walk(gap)):
        point = {each: rng.uniform(1, 2, 1) for each in sorted(loop.free)}
        for least, value in point.items():
            if abs(Violations(point | {name: value}).of(gap)) < CLOSE:
                yield Call("==", (substitute(gradient(gap, Symbol(name)), {name: Symbol(least)}), ZERO))


def _decided(tree: Node) -> Node:
    """With each conditional on rational numbers replaced by its branch."""
    if not isinstance(tree, Call) or tree.head == ALL:
        return tree
    match tree:
        case Call("if", (Call(head, (left, right)), taken, other)) if head in RELATIONS:
            if (gap := rational_value(difference(left, right))) is not None:
                return _decided(taken if (gap > 0) - (gap < 0) in RELATIONS[head] else other)
    return Call(tree.head, tuple(map(_decided, tree.args)))


def without_roots(relation: Call) -> Node:
    """The gap. That of norm == c is taken between the squares."""
    gap = relation_gap(relation)
    match gap:
        case Call("+", (Call("sqrt" | "abs" as head, (inside,)), Number(value))) if relation.head == "==":
            return difference(inside if head == "sqrt" else Call("**", (inside, number(2))), number(value**2))
        case Call("sqrt" | "abs", (inside,)) if relation.head == "==":
            return inside
    return gap
