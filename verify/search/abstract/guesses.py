"""Facts of one theory that may help to prove a claim of several. Each holds at the points tried, and is then proved."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import permutations

from ...language.statement import Statement
from ...language.tree import ONE, ZERO, Call, Node, call, relations
from ...numeric.balls import NoEstimate
from ...numeric.estimates import Estimates
from ...numeric.gaps import is_strict, relation_gap, signed_terms
from .terms import theories

MAX_POINTS = 80
MAX_COMPARED = 4
NOISE = 1e-9

Guess = list[Call]  # forms of one fact, the most useful first


def parts_of_sums(statement: Statement, claim: Node) -> Iterator[Guess]:
    """That the terms of one theory alone keep the relation, with the real terms or without them."""
    for relation in relations(claim):
        terms = signed_terms(relation_gap(relation))
        heads = {"==": ["=="], "!=": []}.get(relation.head, [">", ">="] if is_strict(relation) else [">="])
        reals = [pair for pair in terms if not theories(statement, pair[0])]
        for theory in theories(statement, relation):
            own = [pair for pair in terms if theories(statement, pair[0]) == [theory]]
            groups = ([[*own, *reals]] if reals else []) + [own] if own else []
            yield [_balanced(head, group) for group in groups for head in heads]


def signs_and_orders(statement: Statement, terms: Sequence[Call]) -> Iterator[Guess]:
    for term in terms:
        yield [Call(head, (term, ZERO)) for head in (">", ">=", "<", "<=")]
        yield [Call("<=", (term, ONE))]
    for left, right in permutations(terms[:MAX_COMPARED], 2):
        if theories(statement, left) == theories(statement, right):
            yield [Call("<=", (left, right))]


def is_plausible(fact: Call, points: Sequence[Estimates]) -> bool:
    for point in points[:: 1 + len(points) // MAX_POINTS]:
        with suppress(NoEstimate):
            if not point.holds(fact) and (is_strict(fact) or point.tightest(fact, NOISE)[0] < 0):
                return False
    return True


def _balanced(head: str, terms: Sequence[tuple[Node, int]]) -> Call:
    """The added terms on the left, and the subtracted ones on the right."""
    sides = ([term for term, own in terms if own == sign] or [ZERO] for sign in (1, -1))
    return Call(head, tuple(call("+", *side) for side in sides))
