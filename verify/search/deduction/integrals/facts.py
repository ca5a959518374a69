"""What the laws say of the integrals at hand: their values, their pieces and their signs."""

from collections.abc import Iterator
from itertools import combinations

from ....language.abstract.domains import INTEGERS, REALS
from ....language.binding import replaced, substitute
from ....language.heads import APPLY, INTEGRAL, SUM_OF
from ....language.tree import INFINITY, ONE, ZERO, Call, Node, Symbol, call, difference, variables
from ..algebra import head_of, range_length, subterms, tree_of
from ..facts import Fact
from ..matching import Pool
from ..place import Place, found
from .enclosures import enclosed
from .exchanges import exchanged
from .finiteness import finite, known_integrals
from .pieces import sign, split
from .premises import by_law, is_plain, is_premise
from .terms import ENDLESS, Integral, in_order, integrals_in
from .values import Valued, has_curved_seam, valued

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
    pieces = {each: split(place, each, _ends_of_alike(each, integrals)) for each in integrals}
    splits = [fact for facts, _ in pieces.values() for fact in facts]
    yield from splits
    # A claim that is about additivity needs no closed form, which may be slow to find.
    is_hurried = place.prover.is_brief and head_of(claim) != "=="
    wanted = [each for each in integrals if (is_thorough or not splits) and not (is_hurried and has_curved_seam(each))]
    values = {each: valued(place, each) if each in wanted else None for each in integrals}
    unsolved = [each for each, value in values.items() if not value]
    wholes = (each for each in known_integrals(place) if len(each.groups()) > 1 and (is_thorough or not splits))
    values |= {each: valued(place, each) for each in wholes if any(each.ends == other.ends for other in unsolved)}
    yield from (_with_factorials(place, pool, value) for value in values.values() if value)
    for each in unsolved:
        facts, parts = pieces[each]
        inside = place.known.memory.setdefault(("with", *facts), place.having(facts)) if facts else place
        yield from found(*(sign(inside, part) for part in parts if is_thorough or facts))
        yield from (*exchanged(place, each), *_substituted(place, each))
        yield from enclosed(place, each) if is_thorough or not splits else ()


def _ends_of_alike(integral: Integral, others: list[Integral]) -> list[Node]:
    return list(
        dict.fromkeys(end for each in others if each.tree.args[0] == integral.tree.args[0] for end in each.ends)
    )


def open_orders(place: Place, pool: Pool) -> list[Node]:
    """Of the ends of integrals of one unknown function. With these decided, the integrals can be split."""
    integrals = [each for each in integrals_in(place.algebra, pool.headed(INTEGRAL)) if each.unknown_parts()]
    ends = dict.fromkeys(end for each in integrals for end in each.ends if variables(end))
    pairs = (pair for pair in combinations(ends, 2) if not any(set(pair) == set(each.ends) for each in integrals))
    tests = [in_order(*pair) for pair in pairs if not is_plain(place, in_order(*pair[::-1]))]
    if place.facts("is_convex", "is_smooth"):  # a chord needs two ends
        tests += [in_order(*each.ends, "<") for each in integrals]
    return list(map(place.algebra.normal, tests))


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


def _substituted(place: Place, integral: Integral) -> Iterator[Fact]:
    """If the integrand reads its variable only through one linear argument, that becomes the variable."""
    new = place.algebra.shapes.new("t", REALS)
    arguments = {part.args[1] for part in subterms(integral.body) if part.head == APPLY and integral.varies(part)}
    if len(arguments) != 1 or integral.z in arguments or integral.solved(argument := arguments.pop()) is None:
        return
    body, slope = replaced(integral.body, argument, new), tree_of(integral.groups(argument)[((integral.z, 1),)])
    for name, head, order in (("rising substitution", ">", 1), ("falling substitution", "<", -1)):
        if not integral.varies(body) and is_plain(place, Call(head, (slope, ZERO))):
            ends = [
                ENDLESS[(end == INFINITY) == (order > 0)] if end in ENDLESS else integral.having(argument).at(end)
                for end in integral.ends
            ]
            target = integral.having(substitute(body, {new.name: integral.z})).over(*ends[::order])
            yield from found(by_law(place, name, [finite(place, target)], e=target.e, g=integral.having(argument).e))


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
            fact = place.proved(claim, proof)
    return fact
