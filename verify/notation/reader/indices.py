"""Subscripts count from 1 on paper, and entries from 0 in the plain language."""

from fractions import Fraction

from ...language.heads import ENTRY, GENERATORS
from ...language.tree import ONE, ZERO, Call, Node, Number, Symbol, call, variables, walk


def shifted(tree: Node, step: int) -> Node:
    """With `step` added to the numbers among its terms."""
    terms = _terms(tree)
    offset = step + sum((term.value for term in terms if isinstance(term, Number)), Fraction(0))
    others = [term for term in terms if not isinstance(term, Number)]
    return call("+", *others, *([Number(offset)] if offset or not others else []))


def _terms(tree: Node) -> list[Node]:
    return [t for part in tree.args for t in _terms(part)] if isinstance(tree, Call) and tree.head == "+" else [tree]


def vectors_read(tree: Node, index: str) -> list[Node]:
    entries = (part.args for part in walk(tree) if isinstance(part, Call) and part.head == ENTRY)
    return [vector for vector, place in entries if index in variables(place)]


def with_entries_from_zero(tree: Node, sequence: Node) -> Node:
    """With each index of this sequence lowered by 1, but under a mean that draws it again."""
    if not isinstance(tree, Call) or variables(sequence).isdisjoint(tree.free):
        return tree
    args = [with_entries_from_zero(part, sequence) for part in tree.args]
    match args:
        case [term, Call("range", (first, end)), Symbol(index)] if tree.head in GENERATORS and first == ONE:
            if sequence in vectors_read(term, index):
                args = [counted_from_zero(term, index), Call("range", (ZERO, shifted(end, -1))), args[2]]
    return (
        Call(ENTRY, (sequence, shifted(args[1], -1)))
        if (tree.head, args[:1]) == (ENTRY, [sequence])
        else Call(tree.head, tuple(args))
    )


def counted_from_zero(tree: Node, index: str) -> Node:
    """With index + 1 in place of the index."""
    if index not in variables(tree):
        return tree
    if not isinstance(tree, Call):
        return shifted(tree, 1)
    kept = Symbol(index) in tree.args[2:] and tree.head in GENERATORS
    args = [part if kept and k != 1 else counted_from_zero(part, index) for k, part in enumerate(tree.args)]
    return call(tree.head, *(shifted(part, 0) if tree.head in (ENTRY, "range", "!=") else part for part in args))
