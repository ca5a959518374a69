"""The ways to bound means that cannot be compared term by term, in the order in which they are tried."""

from collections.abc import Iterator

from ...language.binding import generator, replaced
from ...language.heads import MEAN, SUM_OF, SUPREMUM
from ...language.tree import HALF, Call, call, difference
from . import (
    events,
    expectations,
    jensen,
    means,
    moments,
    moves,
    outcomes,
    sums,
    tails,
)
from .algebra import (
    head_of,
    is_weighed,
    subterms,
)
from .facts import Fact
from .majorants import majorants
from .matching import Pool
from .place import Effort, Place, found
from .reducing import rewritten, with_facts


def reductions(place: Place, claim: Call, signs: dict[Call, int]) -> Iterator[list[Fact]]:
    """Each mean has the sign of its coefficient, if that is known."""
    sources = [mean.args[1] for mean in signs]
    yield from as_chances(place, claim)
    yield from means.unwrapped(place, claim)
    yield from means.less_known_bounds(place, claim)
    if len(kinked := [mean for mean in signs if head_of(mean.args[0]) in ("abs", "max", "min")]) > 1:
        yield from rewritten(place, claim, {mean: _through_a_distance(place, mean) for mean in kinked})
    for source in dict.fromkeys(sources):
        yield from moves.two_copies(place, claim, [mean for mean in signs if mean.args[1] == source], Effort.FULL)
    for mean in (mean for mean, sign in signs.items() if sign > 0 and sources.count(mean.args[1]) == 1):
        if tails.is_chance(mean):
            yield from rewritten(place, claim, {mean: events.as_complement(place, mean)})
    for mean in (mean for mean, sign in signs.items() if sign):
        yield from jensen.through_a_function(place, claim, mean, signs[mean])
    smaller = [mean for mean, sign in signs.items() if sign < 0]
    for mean in smaller:
        yield from moments.by_its_square(place, claim, mean)
        yield from _by_a_sum(place, claim, mean) if sources.count(mean.args[1]) == 1 else ()
    yield from rewritten(place, claim, {mean: expectations.without_shift(place, mean) for mean in signs})
    inside = [mean for mean in _weighed_leaves(place, claim) if mean not in signs]
    known = [*sums.signs(place, Pool(place.algebra, inside))] if inside else []
    yield from with_facts(place, claim, known)
    bounded = (fact for mean in (*smaller, *inside) for fact in moments.of_bounded_terms(place, mean))
    yield from with_facts(place.having(known), claim, list(bounded))


def as_chances(place: Place, claim: Call) -> Iterator[list[Fact]]:
    """So that the claim and the facts speak of the same."""
    own = _weighed_leaves(place, claim)
    others = [each for source in {mean.args[1]: None for mean in own} for each in means.spoken_of(place, source)]
    wanted = [mean for mean in dict.fromkeys((*own, *others)) if not place.known.recalled(("as a chance", mean))]
    if equations := {mean: fact for mean in wanted if (fact := outcomes.as_a_chance(place, mean))}:
        inside = place.having(equations.values())
        inside.known.memory.update({("as a chance", mean): True for mean in wanted})
        if equations.keys() & set(own):
            yield from rewritten(inside, claim, {mean: equations.get(mean) for mean in own})
        else:
            yield from ([fact] for fact in found(inside.stated(claim, Effort.FULL)))


def _weighed_leaves(place: Place, claim: Call) -> list[Call]:
    return [leaf for leaf in place.algebra.unknowns(claim) if isinstance(leaf, Call) and is_weighed(leaf)]


def _through_a_distance(place: Place, mean: Call) -> Fact | None:
    """The larger or smaller of two terms lies half their distance from their middle, whose mean is linear."""
    draw, term = place.algebra.shapes.opened(mean)
    if not (isinstance(term, Call) and term.head in ("max", "min")):
        return None
    distance = call("abs", difference(*term.args))
    half = call("*", HALF, call("+", *term.args, distance if term.head == "max" else call("-", distance)))
    terms = place.algebra.function(mean.args[1], difference(term, half), draw)
    return sums.termwise(place, MEAN, terms, Effort.FULL, "==")


def _by_a_sum(place: Place, claim: Call, mean: Call) -> Iterator[list[Fact]]:
    """The mean of a function of a maximum is at most that of the sum, if a bound on each term's mean is known."""
    algebra, draw = place.algebra, place.algebra.shapes.opened(mean)[0]
    for _, total in majorants(place, mean, draw) if SUPREMUM in map(head_of, subterms(mean)) else ():
        larger = (
            sums.swapped(algebra, generator(MEAN, total, mean.args[1], [draw])) if head_of(total) == SUM_OF else None
        )
        known = list(means.summed_bounds(place, larger)) if isinstance(larger, Call) and larger.head == SUM_OF else []
        if larger and known and (rest := place.having(known).stated(replaced(claim, mean, larger), Effort.FULL)):
            yield from ([rest, below] for below in found(place.stated(Call("<=", (mean, larger)), Effort.FULL)))
