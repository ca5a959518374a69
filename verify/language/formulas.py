"""Small operations on formulas and products."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache, reduce

from .heads import GENERATORS
from .tree import ONE, ZERO, Call, Node, call, number, walk

TRUE = Call("==", (ZERO, ZERO))


def conjuncts(formula: Node) -> list[Node]:
    if isinstance(formula, Call) and formula.head == "and":
        return [conjunct for part in formula.args for conjunct in conjuncts(part)]
    return [formula]


def times(*factors: Node | Fraction | int) -> Node:
    """A product, without its factors of 1."""
    trees = (number(factor) if isinstance(factor, Fraction | int) else factor for factor in factors)
    return reduce(lambda left, right: call("*", left, right), [tree for tree in trees if tree != ONE] or [ONE])


@lru_cache(maxsize=4096)
def enumerates(tree: Node) -> bool:
    return any(isinstance(part, Call) and part.head in GENERATORS for part in walk(tree))


def has_value(*trees: Node) -> Node:
    """A formula that is true wherever it is defined, which is where all of these numbers are."""
    return conjunction(Call("==", (call("*", ZERO, tree), ZERO)) for tree in trees)


def conjunction(formulas: Iterable[Node]) -> Node:
    parts = tuple(formulas)
    return Call("and", parts) if parts[1:] else parts[0] if parts else TRUE
