"""Loops over the entries of vectors, moved to start at the index 0, where the rules for every length read them."""

from contextlib import suppress

from ...checker.interface.proofs import Region
from ...checker.outcomes import Undecided, Undefined
from ...language.binding import body_at, fresh, generator, map_arguments, shown_name
from ...language.heads import ENTRY, REDUCTIONS
from ...language.statement import Statement
from ...language.tree import ZERO, Call, Node, call, difference
from ...numeric.simplify import tidy


def from_zero(tree: Node, statement: Statement) -> Node:
    """As sum(p[i - 1] for i in range(1, K + 1)) is sum(p[i] for i in range(K))."""
    if not isinstance(tree, Call):
        return tree
    tree = map_arguments(tree, lambda part: from_zero(part, statement))
    match tree:
        case Call(head, (_, Call("range", (first, end)), variable)) if head in REDUCTIONS and first != ZERO:
            for length in statement.scope.vectors.values():
                if _tidied(difference(difference(end, first), length)) == ZERO:
                    index = fresh(shown_name(variable))
                    body = _with_tidy_indices(body_at(tree, call("+", index, first)))
                    return generator(head, body, Call("range", (ZERO, length)), [index])
    return tree


def _with_tidy_indices(tree: Node) -> Node:
    if not isinstance(tree, Call):
        return tree
    if tree.head == ENTRY:
        return Call(ENTRY, (_with_tidy_indices(tree.args[0]), _tidied(tree.args[1])))
    return map_arguments(tree, _with_tidy_indices)


def _tidied(whole: Node) -> Node:
    with suppress(Undecided, Undefined):
        return tidy(whole, Region())
    return whole
