"""Undoing two accidents of spelling, which would hide the claim's shape from the tactics that read it as written."""

from collections.abc import Iterator
from fractions import Fraction

from ....checker.interface.proofs import Proof
from ....language.binding import replaced, substitute
from ....language.tree import ZERO, Call, Node, Symbol, call, difference, number, rational_value, variables, walk
from ....numeric.gaps import is_strict
from ....numeric.probes import TRANSCENDENTAL
from ....numeric.simplify import tidy
from ..bounding import lemma_of, restated, using
from ..drafts import Draft
from ..properties import calls
from .algebraic import written_sides


def by_cancelling(draft: Draft, claim: Call) -> Iterator[Proof]:
    """A positive factor that both sides are multiplied by."""
    if claim.head[0] not in "<>" or draft.goal.claim != draft.prover.statement.claim:
        return
    larger, smaller = map(_factorings, written_sides(claim))
    for factor in larger:
        if factor in smaller and variables(factor) and draft.region.signs(factor) == {1}:
            head, sides = ">" if is_strict(claim) else ">=", {"a": larger[factor], "b": smaller[factor]}
            shown = draft.having(Call(head, (sides["a"], sides["b"])))
            if not shown.region.truth(claim):
                shown = using(shown, lemma_of(f"c*a {head} c*b", f"a {head} b", c="(0, oo)"), sides | {"c": factor})
            yield shown.finished()


def _factorings(side: Node) -> dict[Node, Node]:
    return dict((side.args, side.args[::-1])) if isinstance(side, Call) and side.head == "*" else {}  # type: ignore[arg-type]


def by_recentring(draft: Draft, claim: Call) -> Iterator[Proof]:
    """If x - 1 is all that the claim says of x, and x starts from 1 or is a count, that is the natural variable."""
    is_hard = len(claim.free) > 1 or not claim.free.isdisjoint(draft.region.integers)
    is_whole_claim = draft.goal.claim == draft.prover.statement.claim and calls(
        claim, "**", "factorial", *TRANSCENDENTAL
    )
    for part in dict.fromkeys(walk(claim)) if is_hard and is_whole_claim else ():
        match part:
            case Call("+", (Symbol(name) as x, offset)) if shift := rational_value(offset):
                is_natural = draft.region.enclose(part).low == 0 or (name in draft.region.integers and shift < 0)
                is_whole = name not in draft.region.integers or shift.denominator == 1
                if is_natural and is_whole and name not in variables(replaced(claim, part, ZERO)):
                    facts = [_recentred(draft, fact, part, x, shift) for fact in draft.region.facts]
                    yield restated(draft, replaced(claim, part, x), facts, {name: part}, draft.depth)


def _recentred(draft: Draft, fact: Call, part: Node, x: Symbol, shift: Fraction) -> Node:
    if fact.args[0] == x and not variables(fact.args[1]):
        end = call("+", fact.args[1], number(shift))
        return Call(fact.head, (x, tidy(end, draft.region)))
    if x.name in variables(replaced(fact, part, ZERO)):
        return substitute(fact, {x.name: difference(x, number(shift))})
    return replaced(fact, part, x)
