"""Comparisons of means, suprema and chances, followed down through their loops as a paper would do it unsaid.

Most moves leave a claim with less structure, and the others are made once, so they cost none of the search's effort.
"""

from collections.abc import Iterator

from ...checker.interface.abstract import polynomials
from ...language.abstract.shapes import at_member
from ...language.abstract.terms import OF_DISTRIBUTIONS
from ...language.binding import generator, replaced
from ...language.formulas import conjuncts
from ...language.heads import ALL, ANY, MEAN, PRODUCT_OF, SUM_OF, SUPREMUM
from ...language.tree import ZERO, Call, Node, Symbol, difference, variables
from ..reals.drafts import attempt
from . import (
    draws,
    events,
    expectations,
    indirect,
    jensen,
    maxima,
    means,
    moments,
    moves,
    products,
    standard,
    sums,
    suprema,
    tails,
    weights,
)
from .algebra import (
    Polynomial,
    cancelled,
    closed_terms,
    head_of,
    is_indicator,
    is_over_range,
    is_weighed,
    leaves,
    linear_part,
    subterms,
    tree_of,
)
from .facts import Fact, Steps
from .place import Effort, Place, found
from .reducing import briefly, rewritten, with_facts

MAX_NAMED = 2  # indices at which a sum is tried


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
    yield from moments.below_roots(place, claim) if claim.head == ">=" else ()
    yield from with_facts(place, claim, [*standard.by_second_moments(place, claim), *jensen.of_vectors(place, claim)])
    if metrics := [base for base in atoms if base.head in OF_DISTRIBUTIONS]:
        yield from rewritten(place, claim, {use: place.law("metric", Effort.FULL, metric=use) for use in metrics})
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
    yield from _at_a_named_index(place, claim, [base for base in larger if base.head == SUM_OF])
    weighed = [base for base in atoms if is_weighed(base)]
    if known := [(mean, fact) for mean in weighed for fact in standard.moments(place, mean)]:
        yield [fact for _, fact in known]
        yield from rewritten(place, claim, {mean: fact for mean, fact in known if fact.formula.head == "=="})
    loops = [base for base in atoms if base.head in (MEAN, SUM_OF)]
    yield from briefly(_through_loops(place, claim, loops)) if _has_known_terms(place, loops) else ()
    yield from _evaluated(place, claim, loops)
    for mean in filter(expectations.is_over_draws, smaller):
        yield from briefly(moments.by_its_square(place, claim, mean)) if head_of(mean.args[0]) == "abs" else ()
    yield from with_facts(place, claim, list(tails.complements(place, claim)))
    yield from with_facts(place, claim, list(weights.instances(place, claim, weighed)))
    for product in (base for base in atoms if base.head == PRODUCT_OF and is_over_range(base)):
        yield from products.comparisons(place, claim, product)
    yield from briefly(indirect.as_chances(place, claim))
    yield from briefly(_by_tail_bounds(place, claim, atoms, smaller))  # a lemma's name reads better than its proof
    yield from briefly(means.less_known_bounds(place, claim))
    yield from _by_tail_bounds(place, claim, atoms, smaller)
    yield from suprema.at_members(place, claim, [base for base in larger if base.head == SUPREMUM])
    yield from suprema.inside_means(place, claim, [base for base in larger if base in weighed])
    branched = [base for base in larger if base.head in ("abs", "max")]
    yield from briefly(_branches(place, claim, branched)) if loops else ()
    yield from _through_loops(place, claim, loops)
    yield from _branches(place, claim, branched)
    for rest in sums.less_a_fact(place, claim) if not has_layers_left(claim) else ():
        totals = [base for base in place.algebra.atoms(rest) if isinstance(base, Call) and base.head in (MEAN, SUM_OF)]
        for facts in _termwise(place, rest, totals) if len({total.args[1] for total in totals}) == 1 else ():
            yield from with_facts(place, claim, facts)
    yield from indirect.reductions(place, claim, {mean: signs.get(mean, 0) for mean in weighed})


def _by_tail_bounds(place: Place, claim: Call, atoms: list[Call], smaller: list[Call]) -> Iterator[list[Fact]]:
    """For each chance on the smaller side that has no mean over the same distribution to be compared with."""
    for chance in filter(tails.is_chance, smaller):
        others = (term for base in atoms if base != chance and base.head in (MEAN, SUM_OF) for term in subterms(base))
        if chance.args[1] not in (term.args[1] for term in others if term.head == MEAN):
            yield from events.by_tail_bounds(place, claim, chance)


def _has_known_terms(place: Place, loops: list[Call]) -> bool:
    """Whether a sum of means over draws could be worked out, though a fact may bound its terms."""
    is_summed = any(is_over_range(loop) and expectations.is_simple(place.algebra, loop) for loop in loops)
    spoken = (term for fact in place.facts(ALL) for term in subterms(fact.formula))
    return is_summed and any(map(expectations.is_over_draws, spoken))


def _evaluated(place: Place, claim: Call, loops: list[Call]) -> Iterator[list[Fact]]:
    """Unless a mean over the same draws is left, with which they are better compared term by term."""
    simple = [loop for loop in loops if expectations.is_simple(place.algebra, loop)]
    sources = [
        {term.args[1] for loop in own for term in subterms(loop) if expectations.is_over_draws(term)}
        for own in (simple, [loop for loop in loops if loop not in simple])
    ]
    if sources[0].isdisjoint(sources[1]) and all(expectations.evaluated(place, loop) for loop in simple):
        yield from rewritten(place, claim, {loop: expectations.evaluated(place, loop) for loop in simple})


def with_names(place: Place, claim: Call) -> Steps | None:
    """For the index at which an event happens, or a maximum that cannot be bounded term by term is attained."""
    algebra = place.algebra
    events_of_some = (base for base in algebra.atoms(claim) if is_indicator(base) and isinstance(base, Call))
    if any(head_of(base.args[0]) == ANY and moves.coefficient_sign(place, claim, base) < 0 for base in events_of_some):
        return events.by_event(place, claim) if SUM_OF in map(head_of, algebra.atoms(claim)) else None
    alone = [base for base in algebra.atoms(claim) if claim.head != ">" and linear_part(algebra.gap(claim), base)]
    wanted = [leaf for leaf in algebra.unknowns(claim) if head_of(leaf) == SUPREMUM and leaf not in alone]
    steps, after, equations = maxima.attained(place, wanted)
    for stated, *_ in rewritten(after, claim, dict(equations)):
        listed = [{"by": fact, "term": maximum} for maximum, fact in equations.items()]
        return [*steps, {"rule": "recall", "of": stated, "equations": listed}]
    return None


def _through_loops(place: Place, claim: Call, loops: list[Call]) -> Iterator[list[Fact]]:
    """Term by term. Two loops change places first, if that makes them meet the others."""
    yield from rewritten(place, claim, {loop: draws.reduced(place, loop, loops) for loop in loops})
    sources = sorted(dict.fromkeys(loop.args[1] for loop in loops), key=lambda source: head_of(source) == "range")
    inner = {loop: nested[0].args[1] for loop in loops if (nested := sums.nested_terms(place.algebra, loop))}
    alone = [loop for loop in inner if [each.args[1] for each in loops].count(loop.args[1]) == 1]
    first = [loop for loop in inner if sums.swapped(place.algebra, loop) in set(loops) - {loop}]
    curved = {
        leaf.args[1] for leaf in leaves(claim) if isinstance(leaf, Call) and leaf.head == MEAN and leaf not in loops
    }
    first += [loop for loop in inner if inner[loop] in curved and is_over_range(loop)]
    first += [
        loop
        for loop in alone
        if inner[loop] == sources[0] != loop.args[1] or (len(sources) > 1 and draws.reads_few_draws(place, loop))
    ]
    if first and len(sources) == 1:  # they meet already
        yield from briefly(_termwise(place, claim, loops))
    for loop in first[:1]:
        yield from _exchanged(place, claim, loop)
    largest_first = sorted(loops, key=lambda loop: -loop.size)
    for source in list(dict.fromkeys(loop.args[1] for loop in largest_first))[:2]:
        own = [loop for loop in loops if loop.args[1] == source]
        yield from means.but_for_one_term(place, claim, own) if head_of(source) == "range" else ()
        yield from jensen.by_tangents(place, claim, own)
        yield from _termwise(place, claim, own)
    for loop, source in inner.items():
        if loop not in first and (source in sources or draws.reads_few_draws(place, loop)):
            yield from _exchanged(place, claim, loop)


def _at_a_named_index(place: Place, claim: Call, totals: list[Call]) -> Iterator[list[Fact]]:
    """A sum on the larger side is at least its term there, if it counts events or the claim has that term too."""
    algebra = place.algebra
    for total in totals:
        for index in [*filter(algebra.shapes.is_whole, place.fixed)][:MAX_NAMED]:
            term = algebra.at(total, index)
            is_wanted = variables(index) <= variables(term) and leaves(term) <= leaves(claim)
            if isinstance(term, Call) and is_indicator(term):
                is_wanted = is_wanted or all(part in place.known.facts for part in conjuncts(term.args[0]))
            if is_wanted and (below := place.law("term", Effort.FULL, e=algebra.terms_of(total), x=index)):
                yield from ([rest, below] for rest in found(place.stated(replaced(claim, total, term), Effort.FULL)))


def _exchanged(place: Place, claim: Call, loop: Call) -> Iterator[list[Fact]]:
    """Once only, so that two loops do not change places for ever."""
    if not place.known.recalled(("exchanged", loop)) and (fact := sums.exchanged(place, loop)) and fact.parts:
        inside = place.having([fact])
        inside.known.memory.update({("exchanged", base): True for base in place.algebra.atoms(fact.parts[0].formula)})
        yield from rewritten(inside, claim, {loop: fact})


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
