"""Undoing a root or an exponential where the claim has it, before the normal form breaks it into pieces."""

from collections.abc import Iterator
from typing import TypeGuard

from ....checker.interface.algebra import expanded
from ....checker.interface.proofs import Proof, larger_first, positive
from ....language.formulas import is_strict
from ....language.tree import HALF, Call, Node, call, number, walk
from ..drafts import Draft
from .algebraic import gap_of, increasing


def by_written_exponential(draft: Draft, claim: Call) -> Iterator[Proof]:
    """Put it alone on one side, and take logarithms."""
    terms = _written_terms(gap_of(claim), 1)
    brittle = [(term, sign) for term, sign in terms if any(_is_brittle(draft, f) for f in _written_factors(term))]
    if len(brittle) == 1 and len(terms) > 1 and len(claim.free) > 1:
        [(term, sign)] = brittle
        rest = call("+", *(t if s != sign else call("-", t) for t, s in terms if (t, s) != (term, sign)))
        sides = (term, rest) if sign > 0 else (rest, term)

        def compared() -> Proof:
            return increasing(draft.having(positive(term, True)).having(positive(rest, True)), claim, sides, "log")

        if draft.seen_signs(term) == draft.seen_signs(rest) == {1}:
            yield from draft.guessing(compared, scale=6)


def _is_brittle(draft: Draft, factor: Node) -> bool:
    """Whether it is the exponential of a sum of several products."""
    if not (isinstance(factor, Call) and factor.head == "exp"):
        return False
    terms, _ = expanded(factor.args[0], draft.region.signs)
    return sum(sum(exponent for _, exponent in powers) > 1 for powers in terms) > 1


def _written_terms(tree: Node, sign: int) -> list[tuple[Node, int]]:
    if isinstance(tree, Call) and tree.head in ("+", "-"):
        return [term for part in tree.args for term in _written_terms(part, sign if tree.head == "+" else -sign)]
    return [(tree, sign)]


def squared_as_written(draft: Draft, claim: Call) -> Proof | None:
    """The normal form would break up the root of something transcendental, so square the sides as they stand."""
    if claim.head[0] not in "<>":
        return None
    larger, smaller = sides = larger_first(claim)
    radicands = [part.args[0] for side in sides for part in _written_factors(side) if _is_square_root(part)]
    if any(isinstance(part, Call) and part.head == "exp" for radicand in radicands for part in walk(radicand)):
        squares = Call(">" if is_strict(claim) else ">=", (_squared(larger), _squared(smaller)))
        if draft.is_plausible(squares):
            draft = draft.having(positive(larger, strict=False)).having(squares)
            return increasing(draft, claim, sides, "square")
    return None


def _written_factors(tree: Node) -> list[Node]:
    if isinstance(tree, Call) and tree.head in ("*", "/"):
        return [factor for argument in tree.args for factor in _written_factors(argument)]
    return [tree]


def _is_square_root(tree: Node) -> TypeGuard[Call]:
    return isinstance(tree, Call) and tree.head == "**" and tree.args[1] == HALF


def _squared(tree: Node) -> Node:
    match tree:
        case Call("*" | "/" as head, factors):
            return call(head, *map(_squared, factors))
        case Call("abs", (inner,)):
            return _squared(inner)
    return tree.args[0] if _is_square_root(tree) else call("**", tree, number(2))
