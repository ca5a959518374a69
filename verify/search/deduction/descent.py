"""Comparisons of means, suprema and chances, followed down through their loops as a paper would do it unsaid.

Each move leaves a claim with less structure, so it costs none of the search's effort.
"""

from collections.abc import Iterator

from ...checker.interface.abstract import polynomials
from ...language.abstract.formulas import either
from ...language.abstract.shapes import at_member
from ...language.abstract.terms import OF_DISTRIBUTIONS
from ...language.binding import generator, replaced
from ...language.heads import ANY, MEAN, SUM_OF, SUPREMUM
from ...language.tree import ZERO, Call, Node, Symbol, difference, number, variables
from ..reals.drafts import attempt
from . import draws, moves, standard, sums, tails
from .algebra import Polynomial, cancelled, closed_terms, head_of, is_indicator, leaves, linear_part, subterms, tree_of
from .facts import Fact, Steps
from .matching import Pool
from .place import Effort, Place, found
from .witnesses import constant_of

MAX_MEMBERS = 3  # at which the larger side's supremum is tried


def is_layered(claim: Call) -> bool:
    """Whether it has a metric, an event, or a mean or a supremum that is not over a range."""
    return any(_is_layer(term) or is_indicator(term) for term in subterms(claim))


def has_layers_left(claim: Call) -> bool:
    return any(isinstance(leaf, Call) and _is_layer(leaf) for leaf in leaves(claim))


def _is_layer(term: Call) -> bool:
    return term.head in OF_DISTRIBUTIONS or (term.head in (MEAN, SUPREMUM) and head_of(term.args[1]) != "range")


def has_loops(tree: Node) -> bool:
    return any(term.head in (MEAN, SUM_OF, SUPREMUM, *OF_DISTRIBUTIONS) for term in closed_terms([tree]))


def reductions(place: Place, claim: Call) -> Iterator[list[Fact]]:
    """Each list of facts has been proved, and gives the claim by a little algebra."""
    atoms = [base for base in place.algebra.atoms(claim) if isinstance(base, Call)]
    if metrics := [base for base in atoms if base.head in OF_DISTRIBUTIONS]:
        yield from _rewritten(place, claim, {use: place.law("metric", Effort.FULL, metric=use) for use in metrics})
        return
    signs = {
        base: _sign(place, claim, base)
        for base in atoms
        if claim.head != "==" and (has_loops(base) or is_indicator(base))
    }
    smaller, larger = ([base for base, sign in signs.items() if sign == side] for side in (-1, 1))
    for base in smaller:
        if base.head in (SUPREMUM, "abs", "max"):
            yield from moves.bounding_facts(place, claim, Effort.LIGHT, only=base)
            return
    yield from events(place, claim, Effort.FULL)
    means = [base for base in atoms if base.head == MEAN and head_of(base.args[1]) != "range"]
    if known := [(mean, fact) for mean in means for fact in standard.moments(place, mean)]:
        yield [fact for _, fact in known]
        yield from _rewritten(place, claim, {mean: fact for mean, fact in known if fact.formula.head == "=="})
    yield from _with(place, claim, [*tails.complements(place, claim), *standard.by_second_moments(place, claim)])
    for chance in filter(tails.is_chance, smaller):
        others = (term for base in atoms if base != chance and base.head in (MEAN, SUM_OF) for term in subterms(base))
        if chance.args[1] not in (term.args[1] for term in others if term.head == MEAN):
            yield from () if place.known.recalled(("bounding", chance)) else _bounded(place, claim, chance)
    yield from _at_members(place, claim, [base for base in larger if base.head == SUPREMUM])
    yield from _inside_means(place, claim, [base for base in larger if base in means])
    yield from _branches(place, claim, [base for base in larger if base.head in ("abs", "max")])
    loops = [base for base in atoms if base.head in (MEAN, SUM_OF)]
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
    if new := [fact for fact in facts if fact.formula not in place.known.facts]:
        yield from ([stated] for stated in found(place.having(new).stated(claim, Effort.FULL)))


def _bounded(place: Place, claim: Call, chance: Call) -> Iterator[list[Fact]]:
    algebra, (slope, rest) = place.algebra, linear_part(place.algebra.gap(claim), chance) or ({}, {})
    wanted = tree_of(polynomials.multiplied(rest, algebra.inverse(polynomials.scaled(slope, -1))))
    for bound in tails.bounds(place, chance, wanted):
        inside = place.having(bound.facts)
        inside.known.memory["bounding", chance] = True
        if enough := place.stated(Call("<=", (bound.value, wanted)), Effort.FULL):
            yield from (
                [below, enough] for below in found(inside.stated(Call("<=", (chance, bound.value)), Effort.FULL))
            )
    yield from tails.through_known_means(place, chance, wanted)


def _swapped(place: Place, loop: Call) -> Node | None:
    algebra, nested = place.algebra, sums.nested_terms(place.algebra, loop)
    if not nested:
        return None
    (x, inner), head = algebra.shapes.opened(nested[1]), nested[0].head
    assert isinstance(inner, Call)
    y, body = algebra.shapes.opened(inner)
    return algebra.term(generator(head, generator(loop.head, body, loop.args[1], [x]), inner.args[1], [y]))


def _sign(place: Place, claim: Call, base: Node) -> int:
    """Of its coefficient, or 0 if that is not known."""
    if not (parts := linear_part(place.algebra.gap(claim), base)):
        return 0
    if (value := polynomials.constant_value(parts[0])) is not None:
        return 1 if value > 0 else -1
    is_plain = place.algebra.is_scalar(slope := tree_of(parts[0]))
    cases = ((1, ">="), (-1, "<")) if is_plain else ()
    return next((sign for sign, head in cases if place.prove(Call(head, (slope, ZERO)), Effort.LIGHT) is not None), 0)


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


def _at_members(place: Place, claim: Call, suprema: list[Call]) -> Iterator[list[Fact]]:
    """A supremum on the larger side is at least its term at the member that was fixed last, or at another at hand."""
    algebra = place.algebra
    choices = [_members(place, claim, supremum) for supremum in suprema]
    for members in zip(*choices, strict=False):
        bounds = [
            place.law("upper bound", Effort.FULL, e=algebra.terms_of(supremum), x=member)
            for supremum, member in zip(suprema, members, strict=True)
        ]
        if all(bounds):
            other: Node = claim
            for supremum, member in zip(suprema, members, strict=True):
                other = replaced(other, supremum, algebra.at(supremum, member))
            if stated := place.stated(other, Effort.FULL):
                yield [stated, *found(*bounds)]


def _inside_means(place: Place, claim: Call, means: list[Call]) -> Iterator[list[Fact]]:
    """So is a supremum under a mean, where nothing else is drawn with it."""
    algebra = place.algebra
    for mean in means:
        draw, supremum = algebra.shapes.opened(mean)
        is_alone = [head_of(base) == MEAN and mean.args[1] in subterms(base) for base in algebra.atoms(claim)].count(
            True
        ) < 2
        if is_alone and isinstance(supremum, Call) and supremum.head == SUPREMUM:
            shape = algebra.shapes.member(supremum.args[1])
            for member in [each for each in place.fixed if Pool(algebra).fits(each, shape)][:1]:
                less = generator(MEAN, at_member(supremum, member), mean.args[1], [draw])
                if stated := place.stated(replaced(claim, mean, less), Effort.FULL):
                    yield from ([stated, own] for own in found(place.stated(Call(">=", (mean, less)), Effort.FULL)))


def _members(place: Place, claim: Call, supremum: Call) -> list[Node]:
    algebra, shape = place.algebra, place.algebra.shapes.member(supremum.args[1])
    fixed = [each for each in place.fixed if variables(each) <= variables(claim) - variables(supremum)]
    pool = Pool(algebra, [claim])
    pool.fixed = place.fixed
    constants = (constant_of(place, shape, number(value)) for value in (1, -1, 0))
    listed = [*(each for each in fixed if pool.fits(each, shape)), *pool.candidates(supremum)]
    return list(dict.fromkeys([*listed[:MAX_MEMBERS], *filter(None, constants if not listed else ())]))


def _branches(place: Place, claim: Call, terms: list[Call]) -> Iterator[list[Fact]]:
    """An absolute value or a maximum on the larger side is at least each of its branches."""
    for term in terms[:1]:
        for branch in term.args if term.head == "max" else (term.args[0], difference(ZERO, term.args[0])):
            if stated := place.stated(replaced(claim, term, branch), Effort.FULL):
                yield [stated, place.evident(Call(">=", (term, branch)))]


def events(place: Place, claim: Call, effort: int) -> Iterator[list[Fact]]:
    """One event lies in the union of others."""
    gap, atoms = place.algebra.gap(claim), place.algebra.atoms(claim)
    weights = {base: gap.get(((base, 1),)) for base in atoms if isinstance(base, Call) and is_indicator(base)}
    inner, outer = ([base.args[0] for base, weight in weights.items() if weight == side] for side in (-1, 1))
    if len(inner) != 1 or not outer or len(gap) != len(outer) + 1:
        return
    if contained := place.law("event", effort, P=inner[0], Q=either(*outer)):
        unions = (place.law("either event", P=outer[k], Q=either(*outer[k + 1 :])) for k in range(len(outer) - 1))
        yield [contained, *found(*unions)]


def _termwise(place: Place, claim: Call, loops: list[Call]) -> Iterator[list[Fact]]:
    algebra, source = place.algebra, loops[0].args[1]
    head, variable = (
        MEAN if all(loop.head == MEAN for loop in loops) else SUM_OF,
        algebra.shapes.new("z", algebra.shapes.member(source)),
    )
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
        for null in _null_events(place, source) if head == MEAN else ():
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


def _null_events(place: Place, source: Node) -> Iterator[Call]:
    """Those whose chance is known to be 0, each as a function of the draw."""
    algebra = place.algebra
    for fact in place.facts("=="):
        chance = fact.formula.args[0]
        if (
            isinstance(chance, Call)
            and chance.head == MEAN
            and chance.args[1] == source
            and is_indicator(chance.args[0])
        ):
            variable, body = algebra.shapes.opened(chance)
            assert isinstance(body, Call)
            yield algebra.function(source, body.args[0], variable)


def by_event(place: Place, claim: Call) -> Steps | None:
    """By cases on an event of the smaller side, with a name for each member that it says there is."""
    algebra = place.algebra
    events = (base for base in algebra.atoms(claim) if isinstance(base, Call) and is_indicator(base))
    if not (event := min(events, key=lambda base: _sign(place, claim, base), default=None)):
        return None
    name, test, proofs = algebra.name(), event.args[0], dict[str, Steps]()
    for part, case in (("holds", test), ("fails", algebra.opposite(test))):
        known, rest = Fact(algebra.normal(case), name), algebra.equated(claim, case, None)
        steps, inside = place.prover.with_members(place.having([known]))
        if rest == claim or not (stated := inside.stated(rest, Effort.FULL)):
            return None
        proofs[part] = [*steps, {"rule": "recall", "of": stated, "equations": [{"by": known}]}]
    return [{"rule": "either", "on": test, "name": name, **proofs}]


def by_member(place: Place, claim: Call) -> Steps | None:
    """With a name for some member of the collection of a larger supremum, if none is at hand."""
    algebra = place.algebra
    suprema = (base for base in algebra.atoms(claim) if isinstance(base, Call) and base.head == SUPREMUM)
    for supremum in (each for each in suprema if _sign(place, claim, each) > 0 and not _members(place, claim, each)):
        variable, body = algebra.shapes.opened(supremum)
        is_below = algebra.function(supremum.args[1], Call("<=", (body, supremum)), variable)
        if (fact := place.law("some member", Effort.FULL, P=is_below)) and fact.formula.head == ANY:
            step, after = place.known.memory.setdefault(("some member", supremum), place.obtaining(fact))
            proof = after.prove(claim, Effort.FULL)
            return None if proof is None else [step, *proof]
    return None


def at_maximiser(place: Place, claim: Call) -> Steps | None:
    """Of a claim that some index will do: the one at which a maximum over the same range is attained."""
    algebra = place.algebra
    known = (base for fact in place.facts(">=", ">") for base in algebra.atoms(fact.formula))
    for maximum in dict.fromkeys(base for base in known if isinstance(base, Call) and base.head == SUPREMUM):
        is_wanted = maximum.args[1] == claim.args[1] and head_of(claim.args[1]) == "range"
        if is_wanted and not place.known.recalled(("attained", maximum)):
            for fact in found(place.law("maximum", e=algebra.terms_of(maximum))):
                step, after = place.known.memory.setdefault(("maximiser", maximum), place.obtaining(fact))
                after.known.memory["attained", maximum] = True
                index = Symbol(step["variable"])
                needed = Call("and", (Call("in", (index, claim.args[1])), at_member(claim, index)))
                if (proof := after.prove(needed, Effort.FULL)) is not None:
                    return [step, {"rule": "witness", "value": index, "proof": proof}]
    return None
