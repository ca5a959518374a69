"""Comparisons of events and of their chances."""

from collections.abc import Iterator

from ...language.abstract.formulas import either
from ...language.heads import MEAN, SUM_OF
from ...language.printing import to_text
from ...language.tree import ONE, ZERO, Call, Node, call, difference
from . import means, moves, tails
from .algebra import bound_on, head_of, indicator, is_indicator, is_over_range, leaves, subterms
from .facts import Fact, Step, Steps
from .place import Effort, Place, found


def inclusions(place: Place, claim: Call, effort: int) -> Iterator[list[Fact]]:
    """One event lies in the union of others."""
    gap, atoms = place.algebra.gap(claim), place.algebra.atoms(claim)
    weights = {base: gap.get(((base, 1),)) for base in atoms if isinstance(base, Call) and is_indicator(base)}
    inner, outer = ([base.args[0] for base, weight in weights.items() if weight == side] for side in (-1, 1))
    if len(inner) != 1 or not outer or len(gap) != len(outer) + 1:
        return
    if contained := _contained(place, inner[0], either(*outer), effort):
        unions = (place.law("either event", P=outer[k], Q=either(*outer[k + 1 :])) for k in range(len(outer) - 1))
        yield [contained, *found(*unions)]


def _contained(place: Place, inner: Node, outer: Node, effort: int) -> Fact | None:
    """Events about loops often differ only in a sign, or in a sum for a mean. No loop need be opened for that."""
    algebra, given = place.algebra, None
    loops = [leaf for leaf in leaves(Call("and", (inner, outer))) if isinstance(leaf, Call) and is_over_range(leaf)]
    sums = sorted((loop for loop in loops if loop.head == SUM_OF and Call(MEAN, loop.args) in loops), key=to_text)
    if sums and effort:
        averages = found(*(place.law("average", Effort.PLAIN, e=algebra.terms_of(loop)) for loop in sums))
        given = place.having(averages).prove(Call("implies", (inner, outer)), Effort.PLAIN)
    elif loops and effort and head_of(outer) == "or" and "abs" in map(head_of, subterms(inner)):
        given = place.by_real_rules(algebra.normal(Call("implies", (inner, outer))))
    return place.law("event", effort, given, P=inner, Q=outer)


def by_event(place: Place, claim: Call) -> Steps | None:
    """By cases on an event of the smaller side, with a name for each member that it says there is."""
    algebra = place.algebra
    events = (base for base in algebra.atoms(claim) if isinstance(base, Call) and is_indicator(base))
    if not (event := min(events, key=lambda base: moves.coefficient_sign(place, claim, base), default=None)):
        return None
    name, test, proofs = algebra.name(), event.args[0], dict[str, Steps]()
    for part, case in (("holds", test), ("fails", algebra.opposite(test))):
        known, rest = Fact(algebra.normal(case), name), algebra.equated(claim, case, None)
        steps, inside = place.prover.with_members(place.having([known]))
        if rest == claim or not (stated := inside.stated(rest, Effort.FULL)):
            return None
        equation: Step = {"by": known}
        if stated.formula == known.formula:  # it would be lost with the condition, so the indicator is replaced
            value = algebra.normal(Call("==", (event, ONE if part == "holds" else ZERO)))
            proof = [{"rule": "recall", "equations": [equation]}]
            equation = {"by": place.proved(value, proof), "term": event}
        proofs[part] = [*steps, {"rule": "recall", "of": stated, "equations": [equation]}]
    return [{"rule": "either", "on": test, "name": name, **proofs}]


def null_events(place: Place, source: Node) -> Iterator[Call]:
    """Those whose chance is known to be 0, each as a function of the draw."""
    algebra = place.algebra
    for fact in place.facts("=="):
        chance = fact.formula.args[0]
        if isinstance(chance, Call) and tails.is_chance(chance) and chance.args[1] == source:
            variable, body = algebra.shapes.opened(chance)
            assert isinstance(body, Call)
            yield algebra.function(source, body.args[0], variable)


def by_tail_bounds(place: Place, claim: Call, chance: Call) -> Iterator[list[Fact]]:
    if place.known.recalled(("bounding", chance)):
        return
    wanted = bound_on(place.algebra, claim, chance) or ZERO
    for bound in tails.bounds(place, chance, wanted):
        inside = place.having(bound.facts)
        inside.known.memory["bounding", chance] = True
        if enough := place.stated(Call("<=", (bound.value, wanted)), Effort.FULL):
            yield from (
                [below, enough] for below in found(inside.stated(Call("<=", (chance, bound.value)), Effort.FULL))
            )
    yield from means.through_known_means(place, chance, wanted)


def as_complement(place: Place, chance: Call) -> Fact | None:
    """That it is 1 less the chance of the opposite event."""
    algebra, (draw, body) = place.algebra, place.algebra.shapes.opened(chance)
    assert isinstance(body, Call)
    both = call("+", body, indicator(algebra.opposite(algebra.normal(body.args[0]))))
    return place.law("mean of zeros", Effort.FULL, e=algebra.function(chance.args[1], difference(both, ONE), draw))
