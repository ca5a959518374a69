"""Moving one variable: start where the gap is least and show that it grows, or show that it is concave."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from ....checker.interface.algebra import (
    Monomial,
    Terms,
    derivative,
    expanded,
    factored,
    quotient_tree,
    scaled,
    sum_tree,
)
from ....checker.interface.proofs import ENDLESS, Chord, Proof, Segment, positive, resolve
from ....checker.outcomes import Undecided
from ....language.binding import substitute
from ....language.printing import to_text
from ....language.tree import HALF, ONE, ZERO, Call, Node, Symbol, call, difference, number, variables, walk
from ....numeric.closed_forms import simplest_between
from ....numeric.gaps import is_strict
from ....numeric.simplify import bounds_on, length, roots, tidy
from ..drafts import Draft, Stuck, attempt
from .algebraic import INTEGRALS, gap_of, irreducible_terms, is_exponential, rewritten

MAX_ANCHORS = 3  # tried for one variable


def by_anchor(draft: Draft, claim: Call) -> Iterator[Proof]:
    """It is no guess if the slope's sign is evident."""
    gap, moves, unsigned = gap_of(claim), [], []
    names = variables_to_move(draft, gap)
    if len(names) == 1 and not (draft.depth and (names[0] in draft.prover.anchors or draft.region.integers)):
        return
    for name in names:
        divisor = None
        with attempt():
            divisor = isolating_divisor(draft, claim, name)
        unsigned += [divisor] if divisor and {-1, 1} <= draft.seen_signs(divisor) and length(divisor) < 20 else []
        for scale in dict.fromkeys((divisor or ONE, ONE)):
            with attempt():
                form = divided(draft, gap, scale)
                for anchor in _lowest_places(draft, form, name)[:MAX_ANCHORS]:
                    moves.append((_difficulty(draft, form, name, anchor), scale, name, anchor))
    moves.sort(key=lambda move: (move[2] not in draft.prover.anchors, move[0]))
    for rank, (_, scale, name, anchor) in enumerate(moves[: 2 + 2 * draft.depth]):
        cost = min(draft.depth, rank // 2)
        share = replace(draft, depth=draft.depth - cost)
        yield from share.guessing(anchored, replace(share, depth=share.depth - 1), claim, scale, name, anchor)
    for divisor in unsigned if draft.depth else ():
        yield from draft.guessing(draft.by_sign, divisor)


def by_minimum(draft: Draft, claim: Call) -> Iterator[Proof]:
    """From a hinted anchor, or a tight end or root of the slope, which clearing the denominators would spoil."""
    gap = smooth(draft, gap_of(claim))
    names = variables_to_move(draft, gap)
    below = variables(sum_tree(expanded(gap, draft.region.signs)[1]))
    for name in (name for name in names if name in below) if draft.depth and len(names) > 1 else ():
        slope = derivative(gap, name)
        hinted = [substitute(draft.prover.anchors[name], draft.region.values)] if name in draft.prover.anchors else []
        is_simple = not _has_mixed_atoms(tidy(slope, draft.region), name)
        others = [bound.args[1] for bound in bounds_on(name, draft.region) if isinstance(bound.args[1], Symbol)]
        for anchor in hinted or ([*roots(slope, name, draft.region), *others] if is_simple else []):
            rises = draft.seen_signs(call("*", slope, difference(Symbol(name), anchor)))
            if -1 not in rises and (hinted or draft.seen_signs(substitute(gap, {name: anchor})) == {0}):
                yield from draft.guessing(anchored, draft.deeper(), claim, ONE, name, anchor, scale=3)
                return


def _difficulty(draft: Draft, gap: Node, name: str, anchor: Node) -> float:
    """Of what is left to prove."""
    slope = math.inf
    with attempt():
        form = factored(derivative(gap, name), draft.region.signs)
        open_factors = [f for f, count in form.sums if count % 2 and {-1, 1} <= draft.region.signs(f)]
        slope = sum(length(f) * (1 + _has_mixed_atoms(f, name)) for f in open_factors)
    if anchor in ENDLESS.values():
        return slope + length(gap)
    start = substitute(gap, {name: anchor})
    return slope + (0 if draft.seen_signs(start) == {0} else length(start)) + length(anchor)


def _has_mixed_atoms(tree: Node, name: str) -> bool:
    return any(isinstance(p, Call) and p.head in INTEGRALS and name in p.free for p in walk(tree))


def variables_to_move(draft: Draft, gap: Node) -> list[str]:
    """Hinted ones first, then those that occur least: differentiating in them simplifies most."""
    gap = smooth(draft, gap)
    names = [name for name in draft.prover.statement.domains if name in variables(gap)]
    return sorted(names, key=lambda n: (n not in draft.prover.anchors, sum(p == Symbol(n) for p in walk(gap))))


def isolating_divisor(draft: Draft, claim: Call, name: str) -> Node | None:
    """What multiplies the highest power of a logarithm or arctangent. Divided by it, a derivative lowers that power."""
    terms = irreducible_terms(draft, claim)
    inverses = [
        power
        for powers in terms
        for power in powers
        if isinstance(power[0], Call) and power[0].head in INTEGRALS and name in power[0].free
    ]
    own = [power for powers in terms for power in powers if name in variables(power[0])]
    if not inverses and len(variables(sum_tree(terms))) > 1 and any(is_exponential(base) for base, _ in own):
        inverses = [power for power in own if power[0] == Symbol(name)]  # beside exp(x), x is a logarithm
    found = []
    for base in dict.fromkeys(base for base, _ in inverses):
        highest = max((power for power in inverses if power[0] == base), key=lambda power: power[1])
        found.append({tuple(f for f in p if f != highest): c for p, c in terms.items() if highest in p})
    varying = [coefficient for coefficient in found if name in variables(sum_tree(coefficient))]
    divisor = min(varying, key=lambda coefficient: length(sum_tree(coefficient)), default=None)
    return None if divisor is None else sum_tree(scaled(divisor, 1 if 1 in draft.seen_signs(sum_tree(divisor)) else -1))


def smooth(draft: Draft, gap: Node) -> Node:
    """As written, unless the normal form is shorter, or has lost an abs or a variable."""
    tidied = tidy(gap, draft.region)
    has_kink = any(isinstance(part, Call) and part.head == "abs" for part in walk(gap))
    return tidied if has_kink or length(tidied) < length(gap) or variables(tidied) != variables(gap) else gap


def divided(draft: Draft, gap: Node, divisor: Node) -> Node:
    if not draft.is_plausible(positive(divisor, strict=True)):
        raise Stuck
    if divisor != ONE and any(isinstance(part, Call) and part.head == "erf" for part in walk(gap)):
        terms, bottom = expanded(call("/", gap, divisor), draft.region.signs)  # term by term, its tail has a limit
        parts: dict[Monomial, Terms] = {}
        for powers, c in terms.items():
            parts.setdefault(tuple(p for p in powers if isinstance(p[0], Call) and p[0].free), {})[powers] = c
        return call("+", *(tidy(quotient_tree(part, bottom), draft.region) for part in parts.values()))
    return smooth(draft, gap) if divisor == ONE else call("/", smooth(draft, gap), divisor)


def _lowest_places(draft: Draft, gap: Node, name: str) -> list[Node]:
    """Places away from which the gap seems to grow. Those at which it is 0 come first."""
    slope, probes, found = derivative(gap, name), draft.probes, []
    slopes = probes.signs(slope)
    for anchor in landmarks(draft, gap, name):
        sides = probes.signs(difference(Symbol(name), anchor))
        moves = [a * b for a, b in zip(slopes, sides, strict=True) if a is not None and b is not None]
        starts = draft.seen_signs(substitute(gap, {name: anchor}))
        if moves and -1 not in moves and -1 not in starts:
            found.append((starts != {0}, not starts, anchor))
    for sign, end in ((1, ENDLESS["-oo"]), (-1, ENDLESS["oo"])):
        if set(slopes) - {0, None} == {sign} and not any(
            b.head[0] == "< >"[sign + 1] for b in bounds_on(name, draft.region)
        ):
            found.append((True, True, end))
    return [anchor for *_, anchor in sorted(found, key=lambda entry: entry[:2])]


def landmarks(draft: Draft, gap: Node, name: str) -> list[Node]:
    """Values of a variable, in terms of the others, at which the gap may turn or be least."""
    region = draft.region
    hinted = [substitute(draft.prover.anchors[name], region.values)] if name in draft.prover.anchors else []
    ends = [tidy(bound.args[1], region) for bound in reversed(bounds_on(name, region))]
    others = [Symbol(other) for other in draft.prover.statement.domains if other in variables(gap) - {name}]
    slope = derivative(gap, name)
    guesses = [ZERO, ONE, *others, HALF, number(-1), *(call("-", other) for other in others)]
    guesses += [tidy(call("*", number(2), end), region) for end in ends if variables(end)]
    guesses += [root for part in _inner_parts(gap, name) for root in roots(part, name, region)]
    flat = [guess for guess in dict.fromkeys(guesses) if draft.seen_signs(substitute(slope, {name: guess})) == {0}]
    found = [*hinted, *flat, *ends, *roots(slope, name, region), ZERO, ONE, *others]
    return [place for place in dict.fromkeys(found) if name not in variables(place)]


def _inner_parts(gap: Node, name: str) -> list[Node]:
    """Trees whose zeros are often where a claim is tight: squared terms, and differences between like functions."""
    parts = [part for part in dict.fromkeys(walk(gap)) if isinstance(part, Call) and part.free and part.size < 30]
    found = [part.args[0] for part in parts if part.args[1:] == (number(2),) and name in part.free]
    functions = [part for part in parts if part.head in ("exp", "log")]
    found += [
        difference(mine.args[0], other.args[0])
        for mine in functions
        for other in functions
        if mine.head == other.head and name in mine.free - other.free
    ]
    return found[:6]


def anchored(
    draft: Draft, claim: Call, divisor: Node, name: str, anchor: Node, far: Sequence[Call] | None = None
) -> Proof:
    """Prove the claim by the growth of its gap over a positive divisor."""
    if divisor != ONE:
        draft = draft.having(positive(divisor, strict=True))
    form = draft.as_read(divided(draft, gap_of(claim), divisor))
    fact = positive(form, is_strict(claim))
    draft = draft.including(fact, _from_anchor(draft.aiming_at(fact), name, anchor, far))
    return draft.finished() if divisor == ONE else rewritten(draft, claim, call("*", form, divisor))


def _from_anchor(draft: Draft, name: str, anchor: Node, far: Sequence[Call] | None) -> Proof:
    """Prove the draft's goal, `gap >= 0` or `gap > 0`, on each side of the anchor."""

    def again(branch: Draft) -> Proof:
        return _from_anchor(branch, name, anchor, far)

    if anchor in ENDLESS.values():
        return _along(draft, name, anchor, frozenset({-1 if anchor == ENDLESS["oo"] else 1}), far)
    try:
        anchor = draft.as_read(anchor)
    except Undecided as obstacle:
        if (question := obstacle.question) is None:
            raise
        return draft.by_cases(question, lambda case: again(case) if case.region.truth(question) else case.continued())
    signs = draft.region.signs(difference(Symbol(name), anchor))
    if {-1, 1} <= signs:
        return draft.by_cases(Call(">=", (Symbol(name), anchor)), again)
    return draft.continued() if signs == {0} else _along(draft, name, anchor, signs, far)


def _along(draft: Draft, name: str, anchor: Node, signs: frozenset[int], far: Sequence[Call] | None) -> Proof:
    """`signs` are those of the variable less the anchor."""
    fact, upward = draft.relation(draft.goal.claim), 1 in signs
    gap, strict = fact.args[0], is_strict(fact)
    bounds = [b for b in (bounds_on(name, draft.region) if far is None else far) if b.head[0] == "><"[upward]]
    starts = set() if anchor in ENDLESS.values() else draft.seen_signs(substitute(gap, {name: anchor}))
    as_limit = not starts and draft.probes.size > 0
    segment = Segment(gap, strict, name, anchor, upward, tuple(map(draft.relation, bounds)), False, as_limit)
    if as_limit and strict:
        starts = {0}
        with suppress(Undecided):
            starts = draft.seen_signs(resolve(segment.start(), draft.region))
    segment = replace(segment, strict_slope=strict and 0 in starts)
    if (segment.strict_slope or as_limit) and 0 in signs:
        return draft.by_cases(segment.side(strict=True)[0], lambda side: _from_anchor(side, name, anchor, far))
    fields = {"at": to_text(anchor), "upward": upward, "far": [to_text(bound) for bound in bounds]}
    flags = {"strict_slope": segment.strict_slope} | ({"limit": True} if as_limit else {})
    premises = draft.closing(segment.premises(draft.region))
    return draft.adding("anchor", fact, variable=name, **fields, **flags, **premises).finished()


def by_concavity(draft: Draft, claim: Call) -> Iterator[Proof]:
    """A variable in which the gap is affine or concave need only be tried at its ends."""
    gap = smooth(draft, gap_of(claim))
    names = variables_to_move(draft, gap)
    for name in names if len(names) > 1 else ():
        bounds = bounds_on(name, draft.region)[::-1]
        lows, highs = ([bound.args[1] for bound in bounds if bound.head[0] == side] for side in "><")
        if lows and highs:
            ends = tightest(draft, lows, 1), tightest(draft, highs, -1)
            yield from draft.guessing(concave, replace(draft, depth=draft.depth - 1), claim, name, *ends)


def tightest(draft: Draft, ends: Sequence[Node], sign: int) -> Node:
    return min(ends, key=lambda end: sum(draft.probes.signs(difference(o, end)).count(sign) for o in ends))


def concave(draft: Draft, claim: Call, name: str, low: Node, high: Node) -> Proof:
    gap = smooth(draft, gap_of(claim))
    starts = [draft.seen_signs(substitute(gap, {name: end})) for end in (low, high)]
    if 1 in draft.seen_signs(derivative(derivative(gap, name), name)) or not all(starts):
        raise Stuck
    fact = positive(draft.as_read(gap), is_strict(claim))
    chord = Chord(fact.args[0], is_strict(claim), name, draft.as_read(low), draft.as_read(high))
    if not all(map(draft.region.truth, chord.between(strict=False))):
        raise Stuck
    premises = draft.closing(chord.premises(draft.region))
    return draft.adding("concave", fact, variable=name, low=to_text(low), high=to_text(high), **premises).finished()


def by_splitting(draft: Draft, claim: Call) -> Iterator[Proof]:
    """Cut a variable's range where the gap turns or bends, or else in the middle."""
    whole, draft = draft, draft.deeper()
    gap = smooth(draft, gap_of(claim))
    for name in variables_to_move(draft, gap):
        for place in roots(derivative(gap, name), name, draft.region)[:1]:
            # Where the least value is negative, only an assumption can keep the variable away from it.
            if {-1, 1} <= draft.seen_signs(least := tidy(substitute(gap, {name: place}), draft.region)):
                yield from whole.guessing(whole.by_sign, least)
    cuts = {name: _cuts(draft, gap, name) for name in variables_to_move(draft, gap)}
    for rank in range(2):
        for name, each in cuts.items():
            inside = (cut for cut in each[rank] if {-1, 1} <= draft.seen_signs(difference(Symbol(name), cut)))
            if cut := next(inside, None):
                yield from whole.guessing(draft.by_cases, Call(">=", (Symbol(name), cut)))


def _cuts(draft: Draft, gap: Node, name: str) -> tuple[list[Node], list[Node]]:
    """Those that the gap suggests, and simple ones."""
    slope = derivative(gap, name)
    bend = tidy(derivative(slope, name), draft.region)
    bends = [root for tree in (bend, derivative(bend, name)) for root in roots(tree, name, draft.region)]
    turns = [p for p in (*landmarks(draft, gap, name), *bends) if draft.seen_signs(substitute(slope, {name: p})) == {0}]
    turns.sort(key=lambda place: draft.seen_signs(substitute(gap, {name: place})) == {0})
    interval, simple = draft.region.enclose(Symbol(name)), [ZERO, ONE, number(-1)]
    if isinstance(interval.low, Fraction) and isinstance(interval.high, Fraction):
        third = (interval.high - interval.low) / 3
        simple[1:] = [number(simplest_between(interval.low + third, interval.high - third))]
    return turns + bends, list(simple)
