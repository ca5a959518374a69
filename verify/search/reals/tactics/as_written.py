"""Undoing an exponential or a square root where the claim has it, before the normal form breaks it into pieces."""

from collections.abc import Iterator
from dataclasses import replace

from ....checker.interface.algebra import expanded
from ....checker.interface.proofs import Proof, positive
from ....language.tree import HALF, Call, Node, call
from ....numeric.gaps import signed_terms
from ....numeric.probes import TRANSCENDENTAL
from ..drafts import Draft
from ..properties import calls
from .algebraic import gap_of, increasing


def by_written_exponential(draft: Draft, claim: Call) -> Iterator[Proof]:
    """Put it alone on one side, and take logarithms."""
    terms = signed_terms(gap_of(claim))
    brittle = [(term, sign) for term, sign in terms if any(_is_brittle(draft, f) for f in written_factors(term))]
    if len(brittle) == 1 and len(terms) > 1 and len(claim.free) > 1:
        [(term, sign)] = brittle
        rest = call("+", *(t if s != sign else call("-", t) for t, s in terms if (t, s) != (term, sign)))
        sides = (term, rest) if sign > 0 else (rest, term)

        def compared() -> Proof:
            return increasing(draft.having(positive(term, True)).having(positive(rest, True)), claim, sides, "log")

        if draft.seen_signs(term) == draft.seen_signs(rest) == {1}:
            yield from draft.guessing(compared, scale=6)


def by_written_roots(draft: Draft, claim: Call) -> Iterator[Proof]:
    """Compare the squares, if a square root holds functions, and none is left outside one."""
    terms = sorted(signed_terms(gap_of(claim)), key=lambda term: -term[1])
    if [sign for _, sign in terms] == [1, -1] and draft.depth == 0:
        sides = terms[0][0], terms[1][0]
        holding = [factor for side in sides for factor in written_factors(side) if _has_function(factor)]

        def compared() -> Proof:
            signed = replace(draft.having(positive(sides[0], strict=False)), depth=1)
            return increasing(signed, claim, sides, "square")

        if holding and all(isinstance(f, Call) and f.head == "**" and f.args[1] == HALF for f in holding):
            yield from draft.guessing(compared, scale=15)


def _has_function(tree: Node) -> bool:
    return any(part.free for part in calls(tree, *TRANSCENDENTAL))


def _is_brittle(draft: Draft, factor: Node) -> bool:
    """Whether it is the exponential of a sum of several products."""
    if not (isinstance(factor, Call) and factor.head == "exp"):
        return False
    terms, _ = expanded(factor.args[0], draft.region.signs)
    return sum(sum(exponent for _, exponent in powers) > 1 for powers in terms) > 1


def written_factors(tree: Node) -> list[Node]:
    if isinstance(tree, Call) and tree.head in ("*", "/", "-"):
        return [factor for argument in tree.args for factor in written_factors(argument)]
    return [tree]
