"""The proofs that a textbook tries first: differentiate the gap, as the claim writes it, until its sign is plain."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

from ..checker.interface.algebra import derivative
from ..checker.interface.proofs import (
    Chord,
    Exhausted,
    Goal,
    Induction,
    Proof,
    Segment,
    larger_first,
    limited,
    positive,
    resolve,
)
from ..checker.outcomes import Undecided
from ..language.binding import substitute
from ..language.formulas import has_value
from ..language.printing import to_text
from ..language.tree import ONE, ZERO, Call, Node, Symbol, call, difference, number, variables, walk
from ..numeric.gaps import is_strict
from ..numeric.simplify import bounds_on, length, roots, tidy
from .reals.drafts import Draft, Stuck, attempt

MAX_ORDER = 4
MAX_ANCHORS = 3
WORK_OF_A_TRY = 5_000

_Found = TypeVar("_Found")

_KINKS = frozenset({"abs", "if", "min", "max", "sign", "xlogy", "diff", "limit"})


def derivative_tests(draft: Draft) -> Iterator[Proof]:
    """Of the draft's claim, which is one inequality. The prover's `anchors` are tried too."""
    claim = draft.goal.claim
    if not isinstance(claim, Call) or claim.head not in ("<", "<=", ">", ">="):
        return
    with attempt():
        draft = _defined(draft, difference(*claim.args))
        larger, smaller = (_without_kinks(draft, side) for side in larger_first(claim))
        has_power = any(map(_is_power, (larger, smaller)))
        for test in _tests(draft, difference(larger, smaller), is_strict(claim)):
            with attempt():
                yield test.finished()
        if has_power and all(map(draft.region.truth, _positive(draft, claim))):
            for test in _tests(draft, difference(_logarithm(larger), _logarithm(smaller)), is_strict(claim)):
                yield [*test.steps, {"rule": "increasing", "fact": to_text(claim), "function": "log"}]


def _positive(draft: Draft, claim: Call) -> list[Call]:
    return [positive(resolve(side, draft.region), strict=True) for side in claim.args]


def _is_power(tree: Node) -> bool:
    return isinstance(tree, Call) and (tree.head == "exp" or (tree.head == "**" and bool(variables(tree.args[1]))))


def _logarithm(tree: Node) -> Node:
    match tree:
        case Call("exp", (exponent,)):
            return exponent
        case Call("**", (base, exponent)):
            return call("*", exponent, call("log", base))
    return call("log", tree)


def _without_kinks(draft: Draft, side: Node) -> Node:
    if isinstance(side, Call) and side.head == "abs":
        signs = draft.region.signs(resolve(side.args[0], draft.region))
        if not {-1, 1} <= signs:
            return _without_kinks(draft, call("-", side.args[0]) if -1 in signs else side.args[0])
    if isinstance(side, Call) and side.head in ("+", "-"):
        return Call(side.head, tuple(_without_kinks(draft, term) for term in side.args))
    has_kink = any(isinstance(part, Call) and part.head in _KINKS for part in walk(side))
    smooth = tidy(resolve(side, draft.region), draft.region) if has_kink else side
    if any(isinstance(part, Call) and part.head == "abs" for part in walk(smooth)):
        raise Stuck
    return smooth


def _defined(draft: Draft, tree: Node) -> Draft:
    """With the facts that show the tree to have a value."""
    with suppress(Undecided):
        resolve(tree, draft.region)
        return draft
    steps = draft.prover.close(Goal(draft.region, has_value(tree)), 1)
    if not all("fact" in step for step in steps):
        raise Stuck
    return draft.including(positive(ZERO, strict=False), steps)


def _tests(draft: Draft, gap: Node, strict: bool) -> Iterator[Draft]:
    fact, resolved = positive(gap, strict), draft.as_read(gap)
    for name in (name for name in draft.prover.statement.domains if name in variables(resolved)):
        yield from _briefly(_inductive if name in draft.region.integers else _concave, draft, fact, name)
        for anchor in next(_briefly(_anchors, draft, resolved, name), []):
            for proof in _briefly(_around, draft, fact, name, anchor):
                yield draft.including(fact, proof)


def _briefly(way: Callable[..., _Found], *arguments: object) -> Iterator[_Found]:
    found = []
    with attempt(), suppress(Exhausted), limited(WORK_OF_A_TRY):
        found.append(way(*arguments))
    return iter(found)


def _anchors(draft: Draft, gap: Node, name: str) -> list[Node]:
    """Places at which the gap is 0, or else its stationary points and the ends of its range."""
    region = draft.region
    others = [Symbol(other) for other in sorted(variables(gap) - {name})]
    ends = [tidy(bound.args[1], region) for bound in bounds_on(name, region)]
    known = [draft.prover.anchors[name]] if name in draft.prover.anchors else []
    likely = [*known, *roots(derivative(gap, name), name, region), *ends]
    places = dict.fromkeys([ZERO, *likely, *others, ONE])
    starts = {tidy(place, region): draft.seen_signs(substitute(gap, {name: place})) for place in places}
    tight = [place for place, signs in starts.items() if signs == {0}]
    loose = [place for place in dict.fromkeys(tidy(p, region) for p in likely) if starts[place] - {0} == {1}]
    return (tight or loose)[:MAX_ANCHORS]


def _around(draft: Draft, fact: Call, name: str, anchor: Node, order: int = MAX_ORDER) -> Proof:
    """On each side of the anchor that the region reaches."""
    variable = Symbol(name)
    start = replace(draft, steps=())
    if {-1, 1} <= draft.region.signs(difference(variable, anchor)):
        return start.by_cases(Call(">=", (variable, anchor)), lambda side: _along(side, fact, name, anchor, order))
    return _along(start, fact, name, anchor, order)


def _along(draft: Draft, fact: Call, name: str, anchor: Node, order: int) -> Proof:
    region, gap = draft.region, draft.as_read(fact.args[0])
    upward = 1 in region.signs(difference(Symbol(name), anchor))
    far = [bound for bound in bounds_on(name, region) if bound.head[0] == "><"[upward]]
    strict_slope = is_strict(fact) and 0 in draft.seen_signs(substitute(gap, {name: anchor}))
    segment = Segment(gap, is_strict(fact), name, anchor, upward, tuple(map(draft.relation, far)), strict_slope)
    if not order or not all(map(region.truth, segment.side(strict_slope))):
        raise Stuck
    premises = segment.premises(region)
    slope = Draft(draft.prover, premises.pop("slope"), 0)
    if not slope.is_plausible(slope.goal.claim) or -1 in draft.seen_signs(segment.start()):
        raise Stuck
    proofs = {"slope": _sign(slope, name, anchor, order), **replace(draft, depth=0).closing(premises)}
    fields = {"variable": name, "at": to_text(anchor), "upward": upward, "far": list(map(to_text, far))}
    return [*draft.steps, {"rule": "anchor", "fact": to_text(fact), **fields, "strict_slope": strict_slope, **proofs}]


def _sign(slope: Draft, name: str, anchor: Node, order: int) -> Proof:
    """That a derivative has the sign of its goal: at a glance, by a test of its own, or by algebra."""
    claim = slope.goal.claim
    if not isinstance(claim, Call):
        raise Stuck
    slope = _defined(slope, claim.args[0])
    with attempt():
        return slope.finished()
    simplest = min(tidy(resolved := resolve(claim.args[0], slope.region), slope.region), resolved, key=length)
    with attempt():
        return _along(slope, Call(claim.head, (simplest, ZERO)), name, anchor, order - 1)
    if order == MAX_ORDER:
        fact = Call(claim.head, (simplest, ZERO))
        with attempt():
            return _concave(slope, fact, name).finished()
        for least in roots(derivative(simplest, name), name, slope.region)[:1]:
            with attempt():
                return slope.including(fact, _around(slope, fact, name, least, order - 1)).finished()
    return slope.continued()


def _concave(draft: Draft, fact: Call, name: str) -> Draft:
    gap, bounds = draft.as_read(fact.args[0]), bounds_on(name, draft.region)
    lows, highs = ([bound.args[1] for bound in bounds if bound.head[0] == side] for side in "><")
    if not (lows and highs) or 1 in draft.seen_signs(derivative(derivative(gap, name), name)):
        raise Stuck
    chord = Chord(gap, is_strict(fact), name, lows[0], highs[0])
    premises = replace(draft, depth=0).closing(chord.premises(draft.region))
    return draft.adding("concave", fact, variable=name, low=to_text(lows[0]), high=to_text(highs[0]), **premises)


def _inductive(draft: Draft, fact: Call, name: str) -> Draft:
    """The same test, with a difference in place of the derivative."""
    first = draft.region.enclose(Symbol(name)).integers().low
    if not isinstance(first, Fraction):
        raise Stuck
    induction = Induction(draft.as_read(fact.args[0]), is_strict(fact), name, number(first))
    premises = replace(draft, depth=0).closing(induction.premises(draft.region))
    return draft.adding("induction", fact, variable=name, at=str(first), **premises)
