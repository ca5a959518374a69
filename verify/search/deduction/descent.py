"""Comparisons of means, suprema and chances, followed down through their loops as a paper would do it unsaid.

Each move leaves a claim with less structure, so it costs none of the search's effort.
"""

from collections.abc import Iterator

from ...checker.interface.abstract import polynomials
from ...language.abstract.shapes import at_member
from ...language.abstract.terms import OF_DISTRIBUTIONS
from ...language.binding import generator, replaced
from ...language.heads import MEAN, SUM_OF, SUPREMUM
from ...language.tree import ZERO, Call, Node, Symbol, difference
from ..reals.drafts import attempt
from . import draws, events, moves, standard, sums, suprema, tails
from .algebra import Polynomial, cancelled, closed_terms, head_of, is_indicator, leaves, subterms, tree_of
from .facts import Fact
from .place import Effort, Place, found


def is_layered(claim: Call) -> bool:
    """Whether it has a metric, an event, or a mean or a supremum that is not over a range."""
    return any(_is_layer(term) or is_indicator(term) for term in subterms(claim))


def has_layers_left(claim: Call) -> bool:
    return any(isinstance(leaf, Call) and _is_layer(leaf) for leaf in leaves(claim))


def _is_layer(term: Call) -> bool:
    return term.head in OF_DISTRIBUTIONS or (term.head in (MEAN, SUPREMUM) and head_of(term.args[1]) != "range")


def _has_loops(tree: Node) -> bool:
    return any(term.head in (MEAN, SUM_OF, SUPREMUM, *OF_DISTRIBUTIONS) for term in closed_terms([tree]))


def reductions(place: Place, claim: Call) -> Iterator[list[Fact]]:
    """Each list of facts has been proved, and gives the claim by a little algebra."""
    atoms = [base for base in place.algebra.atoms(claim) if isinstance(base, Call)]
    yield from standard.below_roots(place, claim) if claim.head == ">=" else ()
    yield from _with(place, claim, list(standard.by_second_moments(place, claim)))
    if metrics := [base for base in atoms if base.head in OF_DISTRIBUTIONS]:
        yield from _rewritten(place, claim, {use: place.law("metric", Effort.FULL, metric=use) for use in metrics})
        return
    signs = {
        base: moves.coefficient_sign(place, claim, base)
        for base in atoms
        if claim.head != "==" and (_has_loops(base) or is_indicator(base))
    }
    smaller, larger = ([base for base, sign in signs.items() if sign == side] for side in (-1, 1))
    for base in smaller:
        if base.head in (SUPREMUM, "abs", "max"):
            yield from moves.bounding_facts(place, claim, Effort.LIGHT, only=base)
            return
    yield from events.inclusions(place, claim, Effort.FULL)
    means = [base for base in atoms if base.head == MEAN and head_of(base.args[1]) != "range"]
    if known := [(mean, fact) for mean in means for fact in standard.moments(place, mean)]:
        yield [fact for _, fact in known]
        yield from _rewritten(place, claim, {mean: fact for mean, fact in known if fact.formula.head == "=="})
    yield from _with(place, claim, list(tails.complements(place, claim)))
    for chance in filter(tails.is_chance, smaller):
        others = (term for base in atoms if base != chance and base.head in (MEAN, SUM_OF) for term in subterms(base))
        if chance.args[1] not in (term.args[1] for term in others if term.head == MEAN):
            yield from events.by_tail_bounds(place, claim, chance)
    yield from suprema.at_members(place, claim, [base for base in larger if base.head == SUPREMUM])
    yield from suprema.inside_means(place, claim, [base for base in larger if base in means])
    yield from _branches(place, claim, [base for base in larger if base.head in ("abs", "max")])
    yield from _through_loops(place, claim, [base for base in atoms if base.head in (MEAN, SUM_OF)])


def _through_loops(place: Place, claim: Call, loops: list[Call]) -> Iterator[list[Fact]]:
    """Term by term. Two loops change places first, if that makes them meet the others."""
    yield from _rewritten(place, claim, {loop: draws.reduced(place, loop, loops) for loop in loops})
    sources = sorted(dict.fromkeys(loop.args[1] for loop in loops), key=lambda source: head_of(source) == "range")
    inner = {loop: nested[0].args[1] for loop in loops if (nested := sums.nested_terms(place.algebra, loop))}
    alone = [loop for loop in inner if [each.args[1] for each in loops].count(loop.args[1]) == 1]
    first = [loop for loop in inner if _swapped(place, loop) in loops and _swapped(place, loop) != loop]
    first += [
        loop
        for loop in alone
        if inner[loop] == sources[0] != loop.args[1] or (len(sources) > 1 and draws.is_over_draws(place, loop))
    ]
    for loop in first[:1]:
        yield from _exchanged(place, claim, loop)
    largest_first = sorted(loops, key=lambda loop: -loop.size)
    for source in list(dict.fromkeys(loop.args[1] for loop in largest_first))[:2]:
        yield from _termwise(place, claim, [loop for loop in loops if loop.args[1] == source])
    for loop, source in inner.items():
        if loop not in first and (source in sources or draws.is_over_draws(place, loop)):
            yield from _exchanged(place, claim, loop)


def _with(place: Place, claim: Call, facts: list[Fact]) -> Iterator[list[Fact]]:
    if new := [part for fact in facts for part in fact.parts if part.formula not in place.known.facts]:
        yield from ([stated] for stated in found(place.having(new).stated(claim, Effort.FULL)))


def _swapped(place: Place, loop: Call) -> Node | None:
    algebra, nested = place.algebra, sums.nested_terms(place.algebra, loop)
    if not nested:
        return None
    (x, inner), head = algebra.shapes.opened(nested[1]), nested[0].head
    assert isinstance(inner, Call)
    y, body = algebra.shapes.opened(inner)
    return algebra.term(generator(head, generator(loop.head, body, loop.args[1], [x]), inner.args[1], [y]))


def _rewritten(place: Place, claim: Call, equations: dict[Call, Fact | None]) -> Iterator[list[Fact]]:
    """With each of these terms replaced by what its equation makes it."""
    other: Node = claim
    known = {term: fact for term, fact in equations.items() if fact and fact.parts}
    for term, fact in known.items():
        other = place.algebra.equated(other, fact.parts[0].formula, term)
    rest = [part for fact in known.values() for part in fact.parts[1:]]
    if other != claim and (stated := place.having(rest).stated(other, Effort.FULL)):
        yield [stated, *known.values()]


def _exchanged(place: Place, claim: Call, loop: Call) -> Iterator[list[Fact]]:
    """Once only, so that two loops do not change places for ever."""
    if not place.known.recalled(("exchanged", loop)) and (fact := sums.exchanged(place, loop)) and fact.parts:
        inside = place.having([fact])
        inside.known.memory.update({("exchanged", base): True for base in place.algebra.atoms(fact.parts[0].formula)})
        yield from _rewritten(inside, claim, {loop: fact})


def _branches(place: Place, claim: Call, terms: list[Call]) -> Iterator[list[Fact]]:
    """An absolute value or a maximum on the larger side is at least each of its branches."""
    for term in terms[:1]:
        for branch in term.args if term.head == "max" else (term.args[0], difference(ZERO, term.args[0])):
            if stated := place.stated(replaced(claim, term, branch), Effort.FULL):
                yield [stated, place.evident(Call(">=", (term, branch)))]


def _termwise(place: Place, claim: Call, loops: list[Call]) -> Iterator[list[Fact]]:
    algebra, source = place.algebra, loops[0].args[1]
    head = MEAN if all(loop.head == MEAN for loop in loops) else SUM_OF
    variable = algebra.shapes.new("z", algebra.shapes.member(source))
    gap = cancelled(algebra.gap(claim))
    written = _as_written(place, claim, source, variable) if head == MEAN else None
    bodies = [written] if written else [*moves.bodies(place, gap, {loop: loop for loop in loops}, head, variable)][::-1]
    nested = {term for loop in loops for term in subterms(loop) if term != loop}
    kept = {m: c for m, c in gap.items() if m[1:] and all(base in nested or base not in loops for base, _ in m)}
    if head == MEAN and any(base in loops for m in kept for base, _ in m):  # a mean that also serves as a constant
        others = moves.bodies(place, polynomials.subtracted(gap, kept), {loop: loop for loop in loops}, head, variable)
        bodies += [polynomials.added([body, kept]) for body in others]
    for body in bodies:
        terms = algebra.function(source, tree_of(cancelled(body)), variable)
        for relation in dict.fromkeys((claim.head, ">=" if claim.head == ">" else claim.head)):
            yield from ([fact] for fact in found(sums.termwise(place, head, terms, Effort.FULL, relation)))
        for null in events.null_events(place, source) if head == MEAN else ():
            yield from ([fact] for fact in found(place.law("almost surely", Effort.FULL, e=terms, P=null)))


def _as_written(place: Place, claim: Call, source: Node, variable: Symbol) -> Polynomial | None:
    """The normal form of a variance has lost its square, which its terms as they were written still have."""
    algebra, written = place.algebra, place.algebra.written.get(claim)
    if not (isinstance(written, Call) and written.head in ("<=", "<", ">=", ">")):
        return None

    def inside(tree: Node) -> Node:
        if isinstance(tree, Call) and tree.head == MEAN and algebra.term(tree.args[1]) == source:
            return at_member(tree, variable)
        is_linear = isinstance(tree, Call) and tree.head in ("+", "-", "*", "/")
        return Call(tree.head, tuple(map(inside, tree.args))) if isinstance(tree, Call) and is_linear else tree

    with attempt():
        body = inside(difference(*written.args[:: -1 if written.head[0] == "<" else 1]))
        if algebra.normal(Call(claim.head, (generator(MEAN, body, source, [variable]), ZERO))) == claim:
            return algebra.polynomial(body)
    return None
