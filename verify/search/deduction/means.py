"""Bounds on a mean: through known means, a tangent, its square, or the range of its terms."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from ...checker.interface.abstract import Unknowns, polynomials
from ...checker.interface.algebra import derivative, factored, sum_tree
from ...checker.interface.proofs import Region
from ...language.abstract.domains import REALS
from ...language.abstract.formulas import for_all
from ...language.abstract.shapes import at_member
from ...language.binding import generator, replaced, substitute
from ...language.heads import MEAN, SUM_OF, SUPREMUM
from ...language.tree import ONE, ZERO, Call, Node, Symbol, call, difference, number, variables
from ..reals.drafts import attempt
from . import moves, standard, sums
from .algebra import (
    REAL_HEADS,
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
from .ground import PROMISING_STEPS, by_real_rules
from .matching import Pool
from .place import Effort, Place, found

MAX_KNOWN = 4  # means of which a bound is known
_KINKED = ("abs", "max", "min", "if", "floor", "ceil", "sign")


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
    others = {mean for source in sources for mean in spoken_of(place, source)}.difference(algebra.atoms(claim))
    facts = [fact for fact in place.facts(">=", ">", "==") if others.intersection(algebra.atoms(fact.formula))]
    if place.known.recalled(key := ("less known bounds", *sources)):
        return
    pivots = {fact: own for fact in facts[-MAX_KNOWN:] if (own := _pivot(algebra, gap, fact.formula, others))}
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
    is_chance = all(isinstance(base, Call) and is_indicator(base.args[0]) for m in known for base, _ in m)
    return (None, polynomials.constant(1)) if not pivots and is_chance else None


def unwrapped(place: Place, claim: Call) -> Iterator[list[Fact]]:
    """Without the logarithms of its means, or without a mean that divides it."""
    algebra, gap = place.algebra, place.algebra.gap(claim)
    atoms = (base for base in algebra.atoms(claim) if isinstance(base, Call) and base.head in ("log", "/"))
    wrapped = [base for base in atoms if MEAN in map(head_of, leaves(base))]
    if [base.head for base in wrapped] == ["/"]:
        other: Node | None = tree_of(cancelled(polynomials.multiplied(gap, algebra.polynomial(wrapped[0].args[1]))))
    else:
        other = _exponentiated(gap, wrapped)
    signs = [place.stated(Call(">", (base.args[-1], ZERO)), Effort.FULL) for base in wrapped] if other else []
    if other and all(signs) and set(wrapped).isdisjoint(subterms(other)):
        yield from (
            [fact, *found(*signs)] for fact in found(place.stated(Call(claim.head, (other, ZERO)), Effort.FULL))
        )


def _exponentiated(gap: Polynomial, logarithms: list[Call]) -> Node | None:
    """Of c*log(u) - c*log(v) + r, in which either logarithm may be missing: u*exp(r/c) - v."""
    slopes = {gap.get(((base, 1),), Fraction(0)): base.args[0] for base in logarithms if base.head == "log"}
    size = abs(next(iter(slopes), Fraction(0)))
    if not size or len(slopes) < len(logarithms) or not slopes.keys() <= {size, -size}:
        return None
    rest = {m: c / size for m, c in gap.items() if dict(m).keys().isdisjoint(logarithms)}
    return difference(call("*", slopes.get(size, ONE), Call("exp", (tree_of(rest),))), slopes.get(-size, ONE))


def summed_bounds(place: Place, loop: Call) -> Iterator[Fact]:
    """A sum's terms are each at most what the facts say of any one."""
    algebra, (step, own, inside) = place.algebra, place.fixing_anew(loop)
    term = algebra.at(loop, own)
    for bound, fact in islice(known_bounds(inside, term), 1):
        known = place.having([place.generalised(step, own, loop.args[1], fact)])
        terms = algebra.function(loop.args[1], difference(bound, term), own)
        yield from found(sums.termwise(known, loop.head, terms, Effort.LIGHT))


def by_tangents(place: Place, claim: Call, loops: list[Call]) -> Iterator[list[Fact]]:
    """Jensen's inequality: a function of a mean is the mean of its tangent there, which lies on one side of it."""
    algebra, source, gap = place.algebra, loops[0].args[1], place.algebra.gap(claim)
    curved = {m: c for m, c in gap.items() if _means_inside(m, source) and not any(b in loops for b, _ in m)}
    if claim.head != ">=" or not curved or any(loop.head != MEAN for loop in loops):
        return
    means = list(dict.fromkeys(mean for monomial in curved for mean in _means_inside(monomial, source)))
    draw, function = algebra.shapes.new("z", algebra.shapes.member(source)), tree_of(curved)
    unknowns = {mean: algebra.shapes.new("y", REALS) for mean in means}
    general = function
    for mean, unknown in sorted(unknowns.items(), key=lambda pair: -pair[0].size):
        general = replaced(general, mean, unknown)
    with attempt():
        at_means = {unknown.name: mean for mean, unknown in unknowns.items()}
        at_draw = {name: algebra.at(mean, draw) for name, mean in at_means.items()}
        slopes = (
            call("*", substitute(derivative(general, name), at_means), difference(at_draw[name], mean))
            for name, mean in at_means.items()
        )
        tangent, value = call("+", function, *slopes), substitute(general, at_draw)
        rest = tree_of(
            next(moves.bodies(place, polynomials.subtracted(gap, curved), {e: e for e in loops}, MEAN, draw))
        )
        above = _by_real_rules(place, algebra.function(source, Call(">=", (tangent, value)), draw), means)
        enough = above and place.stated(for_all(draw, source, Call(">=", (call("+", rest, value), ZERO))), Effort.FULL)
        if not (above and enough):
            return
        terms = algebra.function(source, call("+", rest, tangent), draw)
        yield from ([fact] for fact in found(sums.termwise(place.having([above, enough]), MEAN, terms, Effort.FULL)))


def _by_real_rules(place: Place, relation: Call, means: list[Call]) -> Fact | None:
    """At each member, with these means for unknowns of which only the signs are known."""
    algebra = place.algebra
    step, own, inside = place.fixing_anew(relation)
    claim = algebra.normal(algebra.at(relation, own))
    gathering = Gathering(inside.having(sums.signs(place, Pool(algebra, means))), claim)
    gathering.instantiate(Effort.LIGHT)
    if (proof := by_real_rules(gathering.ground(with_equations=False), 0, PROMISING_STEPS)) is None:
        return None
    return place.generalised(
        step, own, relation.args[1], inside.made({"rule": "state", "fact": claim, "proof": proof}, claim)
    )


def _means_inside(monomial: Monomial, source: Node) -> list[Call]:
    """Those that stand under a smooth function."""
    bases = [base for base, _ in monomial if head_of(base) in REAL_HEADS]
    if any(
        term.head in _KINKED and any(head_of(leaf) == MEAN for leaf in leaves(term))
        for b in bases
        for term in subterms(b)
    ):
        return []
    inside = (leaf for base in bases for leaf in sorted(leaves(base), key=polynomials.order))
    return [leaf for leaf in inside if isinstance(leaf, Call) and (leaf.head, leaf.args[1:2]) == (MEAN, (source,))]


def by_its_square(place: Place, claim: Call, mean: Call) -> Iterator[list[Fact]]:
    """A mean size is at most the root of the mean square."""
    algebra, (draw, body) = place.algebra, place.algebra.shapes.opened(mean)
    bound = bound_on(algebra, claim, mean)
    if not (bound and isinstance(body, Call) and body.head in ("abs", "norm", "sqrt", SUPREMUM)):
        return
    is_compared = any(head_of(base) == MEAN for monomial in algebra.polynomial(bound) for base, _ in monomial)
    if is_compared or (body.head == SUPREMUM and "sqrt" not in map(head_of, subterms(bound))):
        return
    square = _squared(body)
    second = generator(MEAN, square, mean.args[1], [draw])
    if known := place.stated(Call("<=", (second, _squared(bound))), Effort.FULL):
        values = standard.as_variable(algebra, mean.args[1], body, draw)
        squares = algebra.function(values["W"], square, draw)
        fact = place.having([known]).cited("below-a-mean-square", **values, Y=squares, bound=bound)
        yield from ([each] for each in found(fact))


def below_roots(place: Place, claim: Call) -> Iterator[list[Fact]]:
    """With the mean size in place of the root of a mean square."""
    algebra = place.algebra
    for root in (base for base in algebra.atoms(claim) if isinstance(base, Call) and base.head == "sqrt"):
        inside = algebra.polynomial(root.args[0])
        means = {b: b for m in inside for b, _ in m if isinstance(b, Call) and b.head == MEAN and not is_over_range(b)}
        if len(sources := {mean.args[1] for mean in means}) != 1 or moves.coefficient_sign(place, claim, root) < 0:
            continue
        draw = algebra.shapes.new("z", algebra.shapes.member(source := sources.pop()))
        for size in _sizes(place, claim, root, draw, next(moves.bodies(place, inside, means, MEAN, draw))):
            values, smaller = standard.as_variable(algebra, source, size, draw), generator(MEAN, size, source, [draw])
            if other := place.stated(replaced(claim, root, smaller), Effort.FULL):
                squares = algebra.function(values["W"], _squared(size), draw)
                yield from (
                    [other, each] for each in found(place.cited("below-a-mean-square", **values, Y=squares, bound=root))
                )


def _sizes(place: Place, claim: Call, root: Call, draw: Symbol, square: Polynomial) -> Iterator[Call]:
    """Of which the root's mean is the mean square: as it was written, or else by its factors."""
    algebra = place.algebra
    for written in standard.written_parts(place, claim):
        if (
            written.head == MEAN
            and algebra.term(written) == root.args[0]
            and head_of(body := at_member(written, draw)) == "**"
        ):
            assert isinstance(body, Call)
            if body.args[1] == number(2):
                yield (
                    body.args[0]
                    if isinstance(body.args[0], Call) and body.args[0].head == "norm"
                    else Call("abs", body.args[:1])
                )
                return
    unknowns = Unknowns(algebra.shapes)
    with attempt():
        parts = factored(unknowns.number(tree_of(square)), Region().signs)
        if parts.scale == 1 and [count for _, count in parts.factors] == [2]:
            yield Call(
                "abs",
                (substitute(sum_tree(parts.factors[0][0]), {u.name: term for term, u in unknowns.terms.items()}),),
            )


def _squared(term: Node) -> Node:
    """Of a product, without its roots and absolute values."""
    match term:
        case Call("sqrt", (inside,)):
            return inside
        case Call("abs", (inside,)):
            return Call("**", (inside, number(2)))
        case Call("norm", (inside,)):
            return Call("inner", (inside, inside))
        case Call("*" | "/" as head, parts):
            return Call(head, tuple(map(_squared, parts)))
    return Call("**", (term, number(2)))


def of_bounded_terms(place: Place, mean: Call) -> Iterator[Fact]:
    """Hoeffding's lemma for an exponential, and the chord of a square."""
    algebra, (draw, body) = place.algebra, place.algebra.shapes.opened(mean)
    is_square = isinstance(body, Call) and body.head == "**" and body.args[1] == number(2)
    if not (isinstance(body, Call) and (is_square or body.head == "exp")):
        return
    term, scale = _factored(algebra, body.args[0], draw)
    values = standard.as_variable(algebra, mean.args[1], term, draw)
    if not (ends := standard.ends(place, algebra.function(values["W"], term, draw))):
        return
    if is_square:
        chord = call("*", difference(ends[1], term), difference(term, ends[0]))
        yield from found(sums.termwise(place, MEAN, algebra.function(mean.args[1], chord, draw), Effort.FULL))
    else:
        yield from found(place.cited("bounded-variable-is-sub-gaussian", **values, low=ends[0], high=ends[1], t=scale))


def _factored(algebra: Algebra, term: Node, draw: Symbol) -> tuple[Node, Node]:
    """As what varies with the draw, times what does not."""
    if len(terms := algebra.polynomial(term)) != 1:
        return term, ONE
    [(monomial, c)] = terms.items()
    inside = tuple(power for power in monomial if draw.name in variables(power[0]))
    return tree_of({inside: Fraction(1)}), tree_of({divided(monomial, inside) or (): c})


def of_vectors(place: Place, claim: Call) -> Iterator[Fact]:
    """Of the norm of a mean, and of its square, which the normal form has made a double mean."""
    algebra = place.algebra
    for square in (base for base in algebra.atoms(claim) if isinstance(base, Call) and base.head == MEAN):
        draw, inner = algebra.opened(square)
        is_double = isinstance(inner, Call) and (inner.head, inner.args[1:2]) == (MEAN, square.args[1:2])
        product = algebra.at(inner, draw) if isinstance(inner, Call) and is_double else None
        if isinstance(product, Call) and product.head == "inner" and not is_over_range(square):
            mean = generator(MEAN, product.args[0], square.args[1], [draw])
            yield from found(
                place.law("square", u=mean) if algebra.term(Call("inner", (mean, mean))) == square else None
            )
    for norm in (base for base in algebra.atoms(claim) if isinstance(base, Call) and base.head == "norm"):
        parts = [base for monomial in algebra.polynomial(norm.args[0]) for base, _ in monomial]
        means = [
            base for base in parts if isinstance(base, Call) and base.head == MEAN and head_of(base.args[1]) != "range"
        ]
        if means and all(mean.args[1] == means[0].args[1] for mean in means):
            draw = algebra.shapes.new("z", algebra.shapes.member(source := means[0].args[1]))
            term = tree_of(
                next(moves.bodies(place, algebra.polynomial(norm.args[0]), {m: m for m in means}, MEAN, draw))
            )
            yield from found(place.cited("norm-of-a-mean", **standard.as_variable(algebra, source, term, draw)))


def but_for_one_term(place: Place, claim: Call, loops: list[Call]) -> Iterator[list[Fact]]:
    """Where something is known of every place but one, a sum is at least its term there."""
    algebra, places, gap = place.algebra, loops[0].args[1], place.algebra.gap(claim)
    own = {m: c for m, c in gap.items() if any(base in loops for base, _ in m)}
    heads = {loop.head for loop in loops}
    for exception in _exceptions(place, places) if len(heads) == 1 and claim.head != "==" else ():
        index = algebra.shapes.new("j", algebra.shapes.member(places))
        term = tree_of(next(moves.bodies(place, own, {loop: loop for loop in loops}, loops[0].head, index)))
        terms = algebra.function(places, term, index)
        fact = place.cited("all-but-one-term", n=sums.length_of(loops[0]), i=exception, g=terms)
        if fact:
            there = algebra.at(terms, exception)
            there = there if heads == {SUM_OF} else Call("/", (there, sums.length_of(loops[0])))
            rest = call("+", there, tree_of(polynomials.subtracted(gap, own)))
            yield from ([each, fact] for each in found(place.stated(Call(claim.head, (rest, ZERO)), Effort.FULL)))


def _exceptions(place: Place, places: Node) -> Iterator[Node]:
    for fact in place.facts("all for"):
        index, body = place.algebra.opened(fact.formula)
        premise = body.args[0] if isinstance(body, Call) and body.head == "implies" else None
        if fact.formula.args[1] == places and isinstance(premise, Call) and premise.head == "!=":
            yield from filter(None, [bound_on(place.algebra, premise, index)])
