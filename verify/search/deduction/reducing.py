"""A claim reduced to the same claim with more facts, or to one with some terms replaced."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ...checker.interface.proofs import Exhausted, limited
from ...language.tree import Call, Node
from .facts import Fact
from .place import Effort, Place, found

BRIEF_SHARE = 0.3


def with_facts(place: Place, claim: Call, facts: list[Fact]) -> Iterator[list[Fact]]:
    if new := [part for fact in facts for part in fact.parts if part.formula not in place.known.facts]:
        yield from ([stated] for stated in found(place.having(new).stated(claim, Effort.FULL)))


def rewritten(place: Place, claim: Call, equations: dict[Call, Fact | None]) -> Iterator[list[Fact]]:
    """With each of these terms replaced by what its equation makes it."""
    other: Node = claim
    known = {
        term: fact for term, fact in equations.items() if fact and fact.parts and fact.parts[0].formula.head == "=="
    }
    for term, fact in known.items():
        other = place.algebra.equated(other, fact.parts[0].formula, term)
    rest = [part for fact in known.values() for part in fact.parts[1:]]
    if other != claim and (stated := place.having(rest).stated(other, Effort.FULL)):
        yield [stated, *known.values()]


def briefly(reductions: Iterator[list[Fact]]) -> list[list[Fact]]:
    """So that a way which leads nowhere leaves work for the others. It is taken up again after them."""
    with limited(math.inf) as allowance, suppress(Exhausted), limited(allowance.left * BRIEF_SHARE):
        return list(islice(reductions, 1))
    return []
