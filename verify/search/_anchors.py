"""The anchor-and-derivative tactic: start where the gap is least, and show that it grows from there."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from ..checker._derivative import derivative
from ..checker._outcomes import Undecided
from ..checker._rules import Segment, positive
from ..checker._terms import sum_tree
from ..language._printing import to_text
from ..language._tree import ONE, ZERO, Call, Node, Symbol, call, difference, number, substitute, variables, walk
from ._algebra import bounds_on, by_powers, length, roots, tidy
from ._drafts import Draft, Proof, attempt
from ._estimates import NoEstimate
from ._space import simplest_between
from ._tactics import gap_of, irreducible_terms, is_strict, rewritten


def by_anchor(draft: Draft, claim: Call) -> Iterator[Proof]:
    draft, gap, strict = draft.deeper(), gap_of(claim), is_strict(claim)
    for name in _variables(draft, gap):
        divisor = None
        with attempt():
            divisor = _coefficient_to_clear(draft, claim, name)
        if divisor and len(signs := draft.region.signs(divisor)) == 1:
            divisor = divisor if 1 in signs else call("-", divisor)
            with attempt():
                quotient = draft.as_read(call("/", gap, divisor))
                for anchored in _anchored(draft, quotient, strict, name):
                    yield rewritten(anchored, claim, call("*", quotient, divisor))
        has_kink = any(isinstance(part, Call) and part.head == "abs" for part in walk(gap))
        with attempt():
            tidied = tidy(gap, draft.region)
            smooth = draft.as_read(tidied if has_kink or length(tidied) < length(gap) else gap)
            for anchored in _anchored(draft, smooth, strict, name):
                yield anchored.finished()
        if divisor and len(draft.region.signs(divisor)) > 1 and length(divisor) < 20:
            with attempt():
                yield Draft(draft.prover, draft.goal, draft.depth + 1).by_sign(divisor)


def _variables(draft: Draft, gap: Node) -> list[str]:
    """Hinted ones first, then those that occur least: differentiating in them simplifies most."""
    names = [name for name in draft.prover.statement.domains if name in variables(gap)]
    return sorted(names, key=lambda n: (n not in draft.prover.anchors, sum(p == Symbol(n) for p in walk(gap))))


def _coefficient_to_clear(draft: Draft, claim: Call, name: str) -> Node | None:
    """What multiplies a logarithm or arctangent. Divided by that, the function goes in one derivative."""
    terms = irreducible_terms(draft, claim)
    for powers in by_powers(terms, name):
        for base, exponent in powers:
            if isinstance(base, Call) and base.head in ("log", "atan") and exponent == 1:
                holders = {p: c for p, c in terms.items() if (base, exponent) in p}
                coefficient = sum_tree({tuple(f for f in p if f[0] != base): c for p, c in holders.items()})
                if name in variables(coefficient):
                    return coefficient
    return None


def _anchored(draft: Draft, gap: Node, strict: bool, name: str) -> Iterator[Draft]:
    slope = derivative(gap, name)
    for anchor in _candidates(draft, gap, slope, name):
        if _looks_lowest(draft, gap, slope, name, anchor):
            with attempt():
                fact = positive(gap, strict)
                proof = _from_anchor(Draft(draft.prover, draft.goal_for(fact), draft.depth), name, anchor)
                yield draft.including(fact, proof)


def _candidates(draft: Draft, gap: Node, slope: Node, name: str) -> list[Node]:
    region = draft.region
    hinted = [substitute(draft.prover.anchors[name], region.values)] if name in draft.prover.anchors else []
    ends = [tidy(bound.args[1], region) for bound in reversed(bounds_on(name, region))]
    others = [Symbol(other) for other in sorted(variables(gap) - {name})]
    found = [*hinted, *ends, *roots(slope, name, region), ZERO, ONE, *others, number(Fraction(1, 2))]
    return [anchor for anchor in dict.fromkeys(found) if name not in variables(anchor)]


def _looks_lowest(draft: Draft, gap: Node, slope: Node, name: str, anchor: Node) -> bool:
    start, away, seen = substitute(gap, {name: anchor}), difference(Symbol(name), anchor), False
    for probe in draft.prover.probes(draft.region):
        with suppress(NoEstimate):
            if probe.sign(slope) * probe.sign(away) < 0 or probe.sign(start) < 0:
                return False
            seen = True
    return seen


def _from_anchor(draft: Draft, name: str, anchor: Node) -> Proof:
    """Prove the draft's goal, `gap >= 0` or `gap > 0`, on each side of the anchor."""
    fact = draft.relation(draft.goal.claim)
    try:
        anchor = draft.as_read(anchor)
    except Undecided as obstacle:
        if obstacle.question is None:
            raise
        question = obstacle.question

        def each(branch: Draft) -> Proof:
            has_anchor = branch.region.truth(question)
            return _from_anchor(branch, name, anchor) if has_anchor else branch.continued()

        return draft.by_cases(question, each)
    away = difference(Symbol(name), anchor)
    signs = draft.region.signs(away)
    if signs == {0}:
        return draft.continued()
    if {-1, 1} <= signs:
        return draft.by_cases(Call(">=", (Symbol(name), anchor)), lambda side: _from_anchor(side, name, anchor))
    upward, strict = 1 in signs, is_strict(fact)
    far = [b for b in bounds_on(name, draft.region) if b.head[0] == ("<" if upward else ">")]
    strict_slope = strict and 0 in draft.seen_signs(substitute(fact.args[0], {name: anchor}))
    segment = Segment(fact.args[0], strict, name, anchor, upward, tuple(map(draft.relation, far)), strict_slope)
    if strict_slope and 0 in signs:
        return draft.by_cases(segment.side(strict=True), lambda side: _from_anchor(side, name, anchor))
    premises = {part: draft.prover.close(goal, draft.depth) for part, goal in segment.premises(draft.region).items()}
    ends = {"at": to_text(anchor), "upward": upward, "far": [to_text(bound) for bound in far]}
    return draft.adding("anchor", fact, variable=name, **ends, strict_slope=strict_slope, **premises).finished()


def by_splitting(draft: Draft, claim: Call) -> Iterator[Proof]:
    """Cut a variable's range where the gap turns, or else in the middle."""
    draft, gap = draft.deeper(), gap_of(claim)
    for name in _variables(draft, gap):
        cuts = [*roots(derivative(gap, name), name, draft.region), ZERO]
        interval = draft.region.enclose(Symbol(name))
        if isinstance(interval.low, Fraction) and isinstance(interval.high, Fraction):
            third = (interval.high - interval.low) / 3
            cuts.append(number(simplest_between(interval.low + third, interval.high - third)))
        else:
            cuts += [ONE, number(-1)]
        for cut in cuts:
            if {-1, 1} <= draft.seen_signs(difference(Symbol(name), cut)):
                with attempt():
                    yield draft.by_cases(Call(">=", (Symbol(name), cut)))
                break
