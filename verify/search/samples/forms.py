"""Other forms of a claim's relation, one of which may hold row by row where the relation itself does not."""

from collections.abc import Iterator, Sequence
from itertools import product

from ...checker.rules.reals import larger_first
from ...language.tree import RELATIONS, Call, Node, Number, call, difference, number, replaced, walk
from .integrands import times


def relaxations(fact: Call, assumptions: Sequence[Node]) -> Iterator[Call]:
    """The fact, and then the fact with a multiple of what an assumption leaves to spare taken from its room."""
    yield fact
    usable = [part for part in assumptions if isinstance(part, Call) and part.head in RELATIONS.keys() - {"!="}]
    for assumption, factor in product(usable if fact.head != "==" else (), (1, 2, 4)):
        spare = difference(*(assumption.args[::-1] if assumption.head == "==" else larger_first(assumption)))
        larger, smaller = larger_first(fact)
        yield Call("<=", (call("+", smaller, times(factor, spare)), larger))


def branches(tree: Call) -> Iterator[Call]:
    """The tree with each abs, min and max replaced by one of the values that it may take."""
    for part in walk(tree):
        if isinstance(part, Call) and part.head in ("abs", "min", "max"):
            for value in (part.args[0], call("-", part.args[0])) if part.head == "abs" else part.args:
                yield from branches(Call(tree.head, tuple(replaced(side, part, value) for side in tree.args)))
            return
    yield tree


def without_roots(fact: Call) -> Call:
    """A root has no tangent at 0. So cancel it with a square, and square both sides if it is a factor of one."""
    for part in walk(fact):
        match part:
            case Call("**", (Call("sqrt", (inner,)), Number(exponent))) if exponent == 2:
                return without_roots(Call(fact.head, tuple(replaced(side, part, inner) for side in fact.args)))
    squares = tuple(map(_squared, fact.args))
    return Call(fact.head, squares) if _roots(*squares) < _roots(*fact.args) else fact


def _squared(tree: Node) -> Node:
    match tree:
        case Call("sqrt", (inner,)):
            return inner
        case Call("*" | "/" as head, parts):
            return Call(head, tuple(map(_squared, parts)))
    return call("**", tree, number(2))


def _roots(*trees: Node) -> int:
    return sum(isinstance(part, Call) and part.head == "sqrt" for tree in trees for part in walk(tree))
