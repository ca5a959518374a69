"""What the laws say of the integrals at hand: their values, their pieces and their signs."""

from collections.abc import Iterator, Sequence

from ....language.abstract.domains import INTEGERS
from ....language.abstract.formulas import both
from ....language.binding import substitute
from ....language.heads import INTEGRAL, SUM_OF
from ....language.tree import ONE, ZERO, Node, Symbol, call, difference, variables
from ..algebra import range_length, subterms
from ..facts import Fact
from ..matching import Pool
from ..place import Effort, Place, found
from .exchanges import exchanged
from .finiteness import finite, known_integrals
from .premises import by_law, is_plain, is_premise, within_domains
from .terms import ENDLESS, Integral, in_order, integrals_in
from .values import Valued, valued

MAX_INTEGRALS = 16


def integral_facts(place: Place, pool: Pool, claim: Node, is_thorough: bool) -> Iterator[Fact]:
    is_about = any(term.head == INTEGRAL for term in subterms(claim))
    if not is_about and (is_premise(place) or (place.algebra.is_scalar(claim) and not is_thorough)):
        return
    integrals = integrals_in(place.algebra, pool.headed(INTEGRAL)[:MAX_INTEGRALS])
    for total in pool.headed(SUM_OF):
        index, term = place.algebra.opened(total)
        for cell in integrals_in(place.algebra, [place.algebra.term(term)]):
            if (length := range_length(total)) and (cells := summed_cells(place, cell, index, length)):
                integrals.append(cells[1])
                place = place.known.memory.setdefault(("with", cells[0]), place.having(cells[:1]))
                yield cells[0]
    values = {each: valued(place, each) for each in integrals}
    unsolved = [each for each, value in values.items() if not value]
    wholes = (each for each in known_integrals(place) if len(each.groups()) > 1)
    values |= {each: valued(place, each) for each in wholes if any(each.ends == other.ends for other in unsolved)}
    yield from (_with_factorials(place, pool, value) for value in values.values() if value)
    for each in unsolved:
        points = [end for other in integrals if other.tree.args[0] == each.tree.args[0] for end in other.ends]
        facts, pieces = split(place, each, list(dict.fromkeys(points)))
        yield from (*facts, *exchanged(place, each))
        for piece in pieces if is_thorough or facts else ():
            yield from found(sign(place, piece))


def summed_cells(place: Place, cell: Integral, index: Symbol, count: Node) -> tuple[Fact, Integral] | None:
    """That the integrals over the cells of a grid add up to one integral."""
    algebra = place.algebra

    def at(end: Node, value: Node) -> Node:
        return algebra.term(substitute(end, {index.name: value}))

    if cell.is_endless or index.name in variables(cell.body):
        return None
    for name, (start, end) in (("rising grid", cell.ends), ("falling grid", cell.ends[::-1])):
        if at(start, call("+", index, ONE)) == end:
            whole = cell.over(*(at(start, ZERO), at(start, count))[:: 1 if start == cell.low else -1])
            g = algebra.function(INTEGERS, start, index)
            fact = by_law(place, name, [finite(place, whole)], e=whole.e, g=g, n=count)
            return (fact, whole) if fact else None
    return None


def split(place: Place, integral: Integral, points: Sequence[Node]) -> tuple[list[Fact], list[Integral]]:
    """At each of the points that is known to lie between its ends. The pieces come with the facts."""
    for point in (point for point in points if point not in (*integral.ends, *ENDLESS)):
        if is_plain(place, both(in_order(integral.low, point), in_order(point, integral.high))):
            if not (fact := by_law(place, "split integral", [finite(place, integral)], e=integral.e, m=point)):
                break
            others, known = [each for each in points if each != point], place.having([fact])
            left, right = (
                split(known, integral.over(*ends), others) for ends in ((integral.low, point), (point, integral.high))
            )
            return [fact, *left[0], *right[0]], [*left[1], *right[1]]
    return [], [integral]


def sign(place: Place, integral: Integral) -> Fact | None:
    if place.prove(in_order(integral.high, integral.low), Effort.PLAIN) is not None:
        return by_law(place, "integral of zeros", e=integral.e)
    place = within_domains(place, integral)
    return by_law(place, "integral", [finite(place, integral)], e=integral.e)


def _with_factorials(place: Place, pool: Pool, value: Valued) -> Fact:
    """In place of the Gamma function at whole numbers, unless that is at hand."""
    algebra, fact = place.algebra, value.fact
    gammas = (
        [] if pool.headed("gamma", "loggamma") else [part for part in subterms(value.value) if part.head == "gamma"]
    )
    for gamma in (each for each in gammas if algebra.shapes.is_whole(each.args[0])):
        if known := place.law("factorial", n=algebra.term(difference(gamma.args[0], ONE))):
            claim = algebra.equated(fact.formula, known.formula, gamma)
            proof = [{"rule": "recall", "of": fact, "equations": [{"by": known, "term": gamma}]}]
            fact = place.made({"rule": "state", "fact": claim, "proof": proof}, claim)
    return fact
