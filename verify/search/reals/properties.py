"""Bringing in what the checker knows of integers, floor, factorial and the other special functions."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import permutations

from ...checker.interface.algebra import UNIT, expanded, primitive, scaled, sum_tree
from ...checker.interface.proofs import Goal, Proof, stated_by
from ...language.binding import replaced
from ...language.printing import to_text
from ...language.tree import ONE, PI, ZERO, Call, Node, call, difference, is_whole, number, rational_value, walk
from ...numeric.gaps import is_strict, relation_gap
from ...numeric.simplify import tidy
from .drafts import Draft, attempt

MAX_SHIFT = 6  # between the arguments of two factorials that are written in terms of one
_PI = (PI, Fraction(1))

Use = tuple[str, list[Node]]  # a property's name, and its values


def with_properties(draft: Draft, claim: Call | None) -> Proof | None:
    """A proof that begins by stating or using a property that is new here, or None if there is none."""
    trees = [*draft.region.facts, claim or draft.goal.claim]
    told = draft
    for name, at in dict.fromkeys((name, tuple(at)) for name, at in _bounds(draft, trees)):
        with attempt():
            for fact in stated_by(name, [told.as_read(value) for value in at], told.region):
                if fact.head != "==" and fact.free and not told.region.truth(fact):
                    told = telling(told, (name, list(at)), fact)
    if told.steps != draft.steps:
        return told.continued()
    for use, term, value in _equations(draft, claim) if claim else ():
        equation = None
        with attempt():
            equation = telling(draft, use, Call("==", (term, value)))
        if equation and claim:
            return replacing(equation, claim, term, value)
    return None


def telling(draft: Draft, use: Use, fact: Call) -> Draft:
    name, at = use
    stated = stated_by(name, [draft.as_read(value) for value in at], draft.region)
    Draft(draft.prover, Goal(draft.region.assuming(*stated), draft.relation(fact)), 0).finished()
    return draft.adding("property", fact, name=name, at=list(map(to_text, at)))


def replacing(draft: Draft, claim: Call, term: Node, value: Node) -> Proof:
    """Finish by proving the claim with a value in place of a term that evidently equals it."""
    simpler = replaced(draft.relation(claim), draft.as_read(term), draft.as_read(value))
    proof = draft.prover.close(replace(draft.goal, claim=simpler, guards=()), draft.depth)
    return draft.adding("replace", claim, term=to_text(term), by=to_text(value), proof=proof).finished()


def calls(tree: Node, *heads: str) -> list[Call]:
    return [part for part in dict.fromkeys(walk(tree)) if isinstance(part, Call) and part.head in heads]


def _bounds(draft: Draft, trees: list[Node]) -> Iterator[Use]:
    for part in calls(Call(",", tuple(trees)), "floor", "ceil"):
        yield "floor", [part.args[0] if part.head == "floor" else call("-", part.args[0])]
    for fact in draft.region.facts:
        if fact.head in ("<", ">") and (gap := whole_multiple(draft, relation_gap(fact))):
            yield "integers", [gap]


def whole_multiple(draft: Draft, gap: Node) -> Node | None:
    """The least positive multiple of a sum that is an integer by its form, if there is one."""
    integers = draft.region.integers
    if isinstance(gap, Call) and (gap.free <= integers or calls(gap, "floor")):
        with attempt():
            top, bottom = expanded(gap, draft.region.signs)
            if bottom == UNIT and is_whole(whole := sum_tree(scaled(top, 1 / abs(primitive(top)[0]))), integers):
                return whole
    return None


def by_rounding(draft: Draft, claim: Call) -> Iterator[Proof]:
    """An integer that is above -1 is not negative."""
    if claim.head[0] in "<>" and not is_strict(claim) and (gap := whole_multiple(draft, relation_gap(claim))):
        above = call("+", gap, ONE)
        if calls(gap, "floor") or draft.depth:
            failing = Call("<", (gap, ZERO))
            yield from draft.guessing(_from_above, draft, above, failing)


def _from_above(draft: Draft, above: Node, failing: Call) -> Proof:
    weaker = Call(">", (above, ZERO))
    return telling(draft.having(weaker), ("integers", [above]), Call(">=", failing.args)).finished()


def shifted_factorials(draft: Draft, tree: Node) -> Iterator[tuple[Use, Node, Node]]:
    """Each factorial that is a few integers above another, with its value by the one before it."""
    factorials = [part for part in calls(tree, "factorial") if part.free or draft.region.enclose(part).high == math.inf]
    for larger, smaller in permutations(factorials, 2):
        shift = rational_value(tidy(difference(*larger.args, *smaller.args), draft.region))
        if shift is not None and 0 < shift <= MAX_SHIFT:
            below = tidy(difference(larger.args[0], ONE), draft.region)
            yield ("factorial", [below]), larger, call("*", larger.args[0], call("factorial", below))


def _equations(draft: Draft, claim: Call) -> Iterator[tuple[Use, Node, Node]]:
    """Each is a property, and a term of the claim with the simpler value that the property gives it."""
    yield from shifted_factorials(draft, claim)
    for part in calls(claim, "factorial") if calls(claim, "loggamma") else ():
        yield ("gamma", [part.args[0]]), part, call("exp", call("loggamma", call("+", part.args[0], ONE)))
    for part in calls(claim, "sin", "cos"):
        yield from _sinusoid(draft, part)
    for part in calls(claim, "**"):
        if rational_value(part.args[0]) == -1 and part.free:
            top, bottom = expanded(part.args[1], draft.region.signs)
            if bottom == UNIT and (half := {p: Fraction(c // 2) for p, c in top.items() if p and c // 2}):
                rest = tidy(difference(part.args[1], sum_tree(scaled(half, 2))), draft.region)
                yield ("even", [sum_tree(half), rest]), part, call("**", part.args[0], rest)


def _sinusoid(draft: Draft, part: Call) -> Iterator[tuple[Use, Node, Node]]:
    top, bottom = expanded(part.args[0], draft.region.signs)
    for inverse in calls(part, "asin") if len(top.keys() - {(_PI,)}) == 1 else ():
        x = inverse.args[0]
        root = call("**", difference(ONE, call("**", x, number(2))), number(Fraction(1, 2)))
        for value in (x, root, call("-", x), call("-", root)):
            if draft.seen_signs(difference(part, value)) == {0}:
                yield ("asin", [x]), part, value
    turns = {tuple(f for f in p if f != _PI): c for p, c in top.items() if _PI in p and len(p) > 1}
    turns = {p: c for p, c in turns.items() if is_whole(sum_tree({p: c}), draft.region.integers)}
    if turns and bottom == UNIT:
        count = sum_tree(turns)
        rest = tidy(difference(part.args[0], call("*", PI, count)), draft.region)
        yield ("turns", [rest, count]), part, call("*", call("**", number(-1), count), call(part.head, rest))
