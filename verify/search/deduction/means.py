"""Bounds on a mean or a sum through others, of which something is known."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from ...checker.interface.abstract import polynomials
from ...language.heads import ALL, MEAN, SUM_OF
from ...language.tree import ONE, ZERO, Call, Node, call, difference
from . import moves, sums
from .algebra import (
    Algebra,
    Monomial,
    Polynomial,
    bound_on,
    cancelled,
    divided,
    head_of,
    is_indicator,
    is_over_range,
    leaves,
    subterms,
    tree_of,
)
from .facts import Fact
from .gathering import Gathering
from .place import Effort, Place, found

MAX_KNOWN = 4  # means of which a bound is known


def known_bounds(place: Place, mean: Node) -> Iterator[tuple[Node, Fact]]:
    """From above."""
    algebra, gathering = place.algebra, Gathering(place, Call(">=", (mean, ZERO)))
    gathering.instantiate(Effort.FULL)
    for fact in gathering.headed(">=", ">"):
        slopes = [c for monomial, c in algebra.gap(fact.formula).items() if mean in dict(monomial)]
        if len(slopes) == 1 and slopes[0] < 0 and (bound := bound_on(algebra, fact.formula, mean)):
            yield bound, fact


def spoken_of(place: Place, source: Node) -> list[Call]:
    """The means over it that some fact compares."""
    atoms = (base for fact in reversed(place.facts(">=", ">", "==")) for base in place.algebra.atoms(fact.formula))
    return [b for b in dict.fromkeys(atoms) if isinstance(b, Call) and (b.head, b.args[1:2]) == (MEAN, (source,))]


def through_known_means(place: Place, mean: Call, wanted: Node) -> Iterator[list[Fact]]:
    """A mean is at most a multiple of another, whose known bound is the same multiple of the one that is wanted."""
    algebra = place.algebra
    for other in [each for each in spoken_of(place, mean.args[1]) if each != mean][:MAX_KNOWN]:
        for value, fact in known_bounds(place, other):
            if not any(head_of(term) == MEAN for term in subterms(value)):
                is_same = algebra.term(wanted) == value
                share = ONE if is_same else tree_of(cancelled(algebra.polynomial(call("/", wanted, value))))
                own = place.stated(Call("<=", (mean, call("*", share, other))), Effort.FULL)
                yield from ([fact, each] for each in found(own))


def less_known_bounds(place: Place, claim: Call) -> Iterator[list[Fact]]:
    """With other means in place of their bounds or values: a failure's chance for delta, or a density's mean for 1."""
    algebra, gap = place.algebra, place.algebra.gap(claim)
    sources = dict.fromkeys(term.args[1] for term in subterms(claim) if term.head == MEAN and not is_over_range(term))
    spoken = {mean for source in sources for mean in spoken_of(place, source)}
    others = spoken.difference(leaves(claim))
    facts = [
        fact
        for fact in place.facts(">=", ">", "==")
        if (spoken if fact.formula.head == "==" else others).intersection(algebra.atoms(fact.formula))
    ]
    if place.known.recalled(key := ("less known bounds", *sources)) or not (others or facts):
        return
    pivots = {fact: own for fact in facts[-MAX_KNOWN:] if (own := _pivot(algebra, gap, fact.formula, spoken))}
    rest = gap
    for fact, (pivot, weight) in pivots.items():
        sharing = sum(pivot == other for other, _ in pivots.values()) if pivot is not None else 1
        rest = polynomials.subtracted(
            rest, polynomials.scaled(polynomials.multiplied(weight, algebra.gap(fact.formula)), Fraction(1, sharing))
        )
    if pivots and (claim.head != "==" or all(fact.formula.head == "==" for fact in pivots)):
        inside = place.having(pivots)
        inside.known.memory[key] = True
        yield from ([fact, *pivots] for fact in found(inside.stated(algebra.compared(claim.head, rest), Effort.FULL)))


def _pivot(
    algebra: Algebra, gap: Polynomial, fact: Call, means: set[Call]
) -> tuple[Monomial | None, Polynomial] | None:
    """A term of the fact, and the weight at which it cancels in the gap. A chance below a number counts once."""
    known = algebra.gap(fact)
    pivots = [m for m in known if (m or fact.head == "==") and means.isdisjoint(base for base, _ in m)]
    for pivot in pivots:
        weight = {rest: c / known[pivot] for m, c in gap.items() if (rest := divided(m, pivot)) is not None}
        weight = {m: c for m, c in weight.items() if not any(head_of(base) == MEAN for base, _ in m)}
        if weight and (fact.head == "==" or min(weight.values()) > 0):
            return pivot, weight
    if fact.head == "==" and not pivots and (shared := [m for m in known if m in gap]):
        pivot = max(shared, key=lambda monomial: monomial[0][0].size)
        return pivot, polynomials.constant(gap[pivot] / known[pivot])
    is_chance = all(isinstance(base, Call) and is_indicator(base.args[0]) for m in known for base, _ in m)
    return (None, polynomials.constant(1)) if not pivots and is_chance else None


def unwrapped(place: Place, claim: Call) -> Iterator[list[Fact]]:
    """Without the logarithms of its means, or without a mean that divides it."""
    algebra, gap = place.algebra, place.algebra.gap(claim)
    atoms = (base for base in algebra.atoms(claim) if isinstance(base, Call) and base.head in ("log", "/"))
    wrapped = [base for base in atoms if MEAN in map(head_of, leaves(base))]
    if [base.head for base in wrapped] == ["/"]:
        other = tree_of(cancelled(polynomials.multiplied(gap, algebra.polynomial(divisor := wrapped[0].args[1]))))
        sign = place.stated(Call(">", (divisor, ZERO)), Effort.FULL) if wrapped[0] not in subterms(other) else None
        if sign and (fact := place.stated(Call(claim.head, (other, ZERO)), Effort.FULL)):
            yield [fact, sign]
        return
    slopes = {gap.get(((base, 1),), Fraction(0)): base.args[0] for base in wrapped if base.head == "log"}
    size = abs(next(iter(slopes), Fraction(0)))
    if size and len(slopes) == len(wrapped) and slopes.keys() <= {size, -size} and claim.head == ">=":
        rest = tree_of({m: c / size for m, c in gap.items() if dict(m).keys().isdisjoint(wrapped)})
        fact = place.cited("logarithms-of-a-bound", u=slopes.get(size, ONE), v=slopes.get(-size, ONE), y=rest)
        yield from ([each] for each in found(fact))


def summed_bounds(place: Place, loop: Call) -> Iterator[Fact]:
    """A sum's terms are each at most what the facts say of any one."""
    algebra, (step, own, inside) = place.algebra, place.fixing_anew(loop)
    term = algebra.at(loop, own)
    for bound, fact in islice(known_bounds(inside, term), 1):
        known = place.having([place.generalised(step, own, loop.args[1], fact)])
        terms = algebra.function(loop.args[1], difference(bound, term), own)
        yield from found(sums.termwise(known, loop.head, terms, Effort.LIGHT))


def but_for_one_term(place: Place, claim: Call, loops: list[Call]) -> Iterator[list[Fact]]:
    """Where something is known of every place but one, a sum is at least its term there."""
    algebra, places, gap = place.algebra, loops[0].args[1], place.algebra.gap(claim)
    own = {m: c for m, c in gap.items() if any(base in loops for base, _ in m)}
    heads = {loop.head for loop in loops}
    for exception in _exceptions(place, places) if len(heads) == 1 and claim.head != "==" else ():
        index = algebra.shapes.new("j", algebra.shapes.member(places))
        term = tree_of(moves.under_loops(place, own, loops, loops[0].head, index))
        terms = algebra.function(places, term, index)
        fact = place.cited("all-but-one-term", n=sums.length_of(loops[0]), i=exception, g=terms)
        if fact:
            there = algebra.at(terms, exception)
            there = there if heads == {SUM_OF} else Call("/", (there, sums.length_of(loops[0])))
            rest = call("+", there, tree_of(polynomials.subtracted(gap, own)))
            yield from ([each, fact] for each in found(place.stated(Call(claim.head, (rest, ZERO)), Effort.FULL)))


def _exceptions(place: Place, places: Node) -> Iterator[Node]:
    for fact in place.facts(ALL):
        index, body = place.algebra.opened(fact.formula)
        premise = body.args[0] if isinstance(body, Call) and body.head == "implies" else None
        if fact.formula.args[1] == places and isinstance(premise, Call) and premise.head == "!=":
            yield from filter(None, [bound_on(place.algebra, premise, index)])
