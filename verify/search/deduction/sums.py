"""What the laws of sums, means and products say of those at hand."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from ...checker.interface.abstract import polynomials
from ...language.abstract.domains import indices, is_integral
from ...language.abstract.formulas import for_all
from ...language.binding import generator, replaced
from ...language.formulas import conjuncts
from ...language.heads import ALL, MEAN, POWERS, PRODUCT_OF, SAME, SUM_OF
from ...language.tree import ONE, ZERO, Call, Node, Symbol, call, difference, variables
from ..reals.drafts import attempt
from .algebra import (
    Algebra,
    head_of,
    is_aggregate,
    is_closed,
    is_indicator,
    is_over_range,
    leaves,
    of_monomial,
    subterms,
    tree_of,
)
from .facts import Fact
from .matching import Pool, places, root_of
from .place import Effort, Place, found
from .powers import unfolded_power

MAX_LOOPS = 24
MAX_CHAINED = 2


def range_facts(place: Place, pool: Pool) -> Iterator[Fact]:
    """Counts, and how the sums and products of one term over two ranges differ."""
    algebra = place.algebra
    loops = [loop for loop in pool.headed(SUM_OF, MEAN, PRODUCT_OF) if head_of(loop.args[1]) == "range"][:MAX_LOOPS]
    lengths = {loop.args[1] for loop in loops}
    yield from found(*(unfolded_power(place, pool, power) for power in pool.headed("**")))
    for loop in loops:
        if loop.head == MEAN:
            if len(lengths) > 1 or any(other.head == SUM_OF for other in loops):
                yield from found(place.law("average", Effort.PLAIN, e=algebra.terms_of(loop)))
        elif loop.args[0] == ONE and loop.head == SUM_OF:
            yield from found(place.law("count", Effort.PLAIN, e=algebra.terms_of(loop)))
        else:
            name = "empty" if loop.head == SUM_OF else "empty product"
            yield from found(place.law(name, Effort.PLAIN, e=algebra.terms_of(loop)))
            yield from _shifted(place, loop)
    for first, second in combinations((loop for loop in loops if loop.head != MEAN and loop.args[0] != ONE), 2):
        if (first.head, first.args[0]) == (second.head, second.args[0]):
            for longer, shorter in ((first, second), (second, first)):
                yield from found(_split(place, longer, algebra.terms_of(longer), length_of(shorter)))
        elif first.head == second.head == SUM_OF:
            yield from (*_unfolded(place, first, second), *_unfolded(place, second, first))


def _unfolded(place: Place, longer: Call, shorter: Call) -> Iterator[Fact]:
    """For sums whose terms depend on their length, through a power or an inner loop: the one in terms of the other."""
    algebra, length = place.algebra, length_of(shorter)
    if algebra.term(difference(length_of(longer), length)) != ONE:
        return
    variable, body = algebra.opened(longer)
    wanted, changed = subterms(algebra.at(shorter, variable)), body
    for term in (term for term in subterms(body) if variables(term) <= variables(body)):
        with attempt():
            if (parts := _without_last(algebra, term)) and algebra.term(parts.args[0]) in wanted:
                changed = replaced(changed, term, parts)
    if changed != body:
        terms = algebra.function(shorter.args[1], difference(body, changed), variable)
        split = _split(place, longer, algebra.terms_of(longer), length)
        yield from found(split, split and termwise(place, SUM_OF, terms, Effort.FULL, "=="))


def _without_last(algebra: Algebra, term: Call) -> Call | None:
    """A power, a product or a sum, as all but its last factor or term, with that."""
    if term.head in POWERS:
        return Call("*", (Call(term.head, (term.args[0], difference(term.args[1], ONE))), term.args[0]))
    if term.head not in (SUM_OF, PRODUCT_OF) or head_of(term.args[1]) != "range":
        return None
    last = algebra.term(difference(length_of(term), ONE))
    rest = Call(term.head, (term.args[0], indices(last), *term.args[2:]))
    return Call("+" if term.head == SUM_OF else "*", (rest, algebra.at(term, last)))


def length_of(loop: Call) -> Node:
    assert isinstance(loop.args[1], Call)
    return loop.args[1].args[1]


def _split(place: Place, loop: Call, terms: Node, at: Node) -> Fact | None:
    return place.law("split" if loop.head == SUM_OF else "split product", Effort.PLAIN, e=terms, m=at)


def _shifted(place: Place, loop: Call) -> Iterator[Fact]:
    """A sum of e(t + 1) is one of e(t), but for two terms."""
    algebra = place.algebra
    variable, body = algebra.opened(loop)
    arguments = [
        value for (name, _), value in places(body) if variable.name in variables(value) and not isinstance(name, str)
    ]
    arguments += [value for (name, _), value in places(body) if name == "length" and variable.name in variables(value)]
    if arguments and all(not algebra.is_scalar(each) or algebra.shapes.is_whole(each) for each in arguments):
        offsets = [algebra.polynomial(each).get((), 0) for each in arguments if algebra.is_scalar(each)]
        if offsets and min(offsets) > 0:
            length, earlier = length_of(loop), algebra.at(loop, difference(variable, ONE))
            terms = algebra.function(indices(algebra.term(call("+", length, ONE))), earlier, variable)
            yield from found(_split(place, loop, terms, ONE), _split(place, loop, terms, length))


def exchanges(place: Place, pool: Pool) -> Iterator[Fact]:
    for loop in pool.headed(SUM_OF, MEAN)[:MAX_LOOPS]:
        is_free = is_over_range(loop) or any(map(is_over_range, (nested_terms(place.algebra, loop) or ())[:1]))
        yield from found(exchanged(place, loop) if is_free or not place.prover.is_brief else None)


def nested_terms(algebra: Algebra, loop: Call) -> tuple[Call, Call] | None:
    """If its term has another loop for a factor: that loop, and the function of both variables."""
    variable, body = algebra.opened(loop)
    monomials = list(algebra.polynomial(body).items())
    for k, (inner, power) in enumerate(monomials[0][0] if len(monomials) == 1 else ()):
        if isinstance(inner, Call) and inner.head in (SUM_OF, MEAN) and variable.name not in variables(inner.args[1]):
            (monomial, c), (own, term) = monomials[0], algebra.shapes.opened(inner)
            others = (*monomial[:k], *[(inner, power - 1)] * (power > 1), *monomial[k + 1 :])
            both = Call("*", (tree_of({others: c}), term))
            return inner, algebra.function(loop.args[1], algebra.function(inner.args[1], both, own), variable)
    return None


def exchanged(place: Place, loop: Call) -> Fact | None:
    if not (nested := nested_terms(place.algebra, loop)):
        return None
    outer, inner = (each.head.removesuffix(" for") for each in (loop, nested[0]))
    if swapped(place.algebra, loop) == loop:
        return None
    return place.law(f"{outer} of {inner}s", Effort.PLAIN, e=nested[1]) or place.law("fubini", Effort.FULL, e=nested[1])


def swapped(algebra: Algebra, loop: Call) -> Node | None:
    """What it is if its loop changes places with the one inside it."""
    if not (nested := nested_terms(algebra, loop)):
        return None
    (x, inner), head = algebra.shapes.opened(nested[1]), nested[0].head
    assert isinstance(inner, Call)
    y, body = algebra.shapes.opened(inner)
    return algebra.term(generator(head, generator(loop.head, body, loop.args[1], [x]), inner.args[1], [y]))


def termwise(place: Place, head: str, terms: Node, effort: int, relation: str = ">=") -> Fact | None:
    """That a sum or a mean is >=, > or == 0, since each of its terms is."""
    if relation == ">" and head == SUM_OF:
        assert isinstance(terms, Call)
        assert isinstance(terms.args[1], Call)
        mean = place.law("positive mean", effort, e=terms)
        count = mean and place.law("average", Effort.PLAIN, e=terms)
        total = Call(">", (Call(SUM_OF, terms.args), ZERO))
        return place.having([mean, count]).stated(total, Effort.FULL) if mean and count else None
    name = head.removesuffix(" for")
    return place.law({">=": name, ">": f"positive {name}", "==": f"{name} of zeros"}[relation], effort, e=terms)


def signs(place: Place, pool: Pool) -> Iterator[Fact]:
    """Of each sum and mean, from the signs of its terms. A mean is compared with 1 too."""
    algebra = place.algebra
    bounded = {root for fact in place.facts(ALL) for root in _bounded_functions(algebra, fact.formula)}
    for loop in pool.headed(SUM_OF, MEAN, PRODUCT_OF)[:MAX_LOOPS]:
        variable, body = algebra.opened(loop)
        if loop.args[0] == ONE or not algebra.shapes.is_number(body) or not _may_have_sign(algebra, body, bounded):
            continue

        def compared(gap: Node, relation: str = ">=", loop: Call = loop, variable: Node = variable) -> Fact | None:
            terms = algebra.function(loop.args[1], gap, variable)  # type: ignore[arg-type]
            if loop.head == PRODUCT_OF:
                return place.law("positive product" if relation == ">" else "product", e=terms)
            return termwise(place, loop.head, terms, Effort.LIGHT, relation)

        if fact := compared(body):
            yield from found(fact, compared(body, ">"))
        if loop.head == MEAN and (fact or head_of(body) in ("[]", "()")):
            yield from found(compared(difference(ONE, body)), None if fact else compared(call("+", ONE, body)))


def _bounded_functions(algebra: Algebra, formula: Node) -> Iterator[Node]:
    """Those whose values it compares with real variables."""
    if isinstance(formula, Call) and formula.head in (ALL, "and", "implies"):
        for part in formula.args[:1] if formula.head == ALL else formula.args:
            yield from _bounded_functions(algebra, part)
    elif len(own := [leaf for leaf in leaves(formula) if not algebra.is_scalar(leaf)]) == 1:
        yield root_of(own[0])[0]


def _may_have_sign(algebra: Algebra, term: Node, bounded: set[Node]) -> bool:
    factors = (base for monomial in algebra.polynomial(term) for base, power in monomial if power % 2)
    return not any(
        isinstance(base, Call)
        and (
            (base.head == "inner" and base.args[0] != base.args[1])
            or (root_of(base)[1] and root_of(base)[0] not in bounded and is_closed(root_of(base)[0]))
        )
        for base in factors
    )


def sources_of(pool: Pool) -> list[tuple[str, Node]]:
    return list(dict.fromkeys((loop.head, loop.args[1]) for loop in pool.headed(SUM_OF, MEAN)))


def summed(place: Place, pool: Pool, universals: Sequence[Fact]) -> Iterator[Fact]:
    """Universal facts, added up over the collections at hand."""
    algebra, shapes = place.algebra, place.algebra.shapes
    for universal in universals:
        own = universal.formula.args[1]
        for head, source in sources_of(pool):
            is_range = head_of(source) == "range"
            if is_range and head_of(own) == "range" and _is_as_long(algebra, own, source):
                source = own
            elif algebra.term(shapes.carrier(source)) != own and not (is_range and is_integral(shapes.member(own))):
                continue
            with attempt():
                variable, body = algebra.opened(universal.formula)
                if (
                    is_range
                    and place.prove(for_all(variable, source, Call("in", (variable, own))), Effort.PLAIN) is None
                ):
                    continue
                for relation in _relations(body):
                    for weighted in _weighted(algebra, relation, variable, pool, (head, source)):
                        terms = algebra.function(source, weighted, variable)
                        yield from found(termwise(place.having([universal]), head, terms, Effort.LIGHT))
                    terms = algebra.function(source, relation.args[0], variable)
                    if _meets(algebra, generator(head, relation.args[0], source, [variable]), pool):
                        kind = "==" if relation.head in ("==", SAME) else ">="
                        yield from found(termwise(place.having([universal]), head, terms, Effort.LIGHT, kind))


def _weighted(algebra: Algebra, relation: Call, variable: Symbol, pool: Pool, kind: tuple[str, Node]) -> list[Call]:
    """A bound on one term, times each weight with which that term is summed."""
    varying = [m for m in algebra.gap(relation) if any(variable.name in variables(base) for base, _ in m)]
    if relation.head not in (">=", ">") or len(varying) != 1 or len(algebra.gap(relation)) == 1:
        return []
    if isinstance(size := varying[0][0][0], Call) and size.head == "abs" and algebra.gap(relation)[varying[0]] < 0:
        sides = (algebra.normal(replaced(relation, size, side)) for side in (size.args[0], call("-", size.args[0])))
        return [each for side in sides for each in _weighted(algebra, side, variable, pool, kind)]
    own = {power for power in varying[0] if variable.name in variables(power[0])}
    loops = (loop for loop in pool.headed(kind[0]) if loop.args[1] == kind[1])
    monomials = (m for loop in loops for m in algebra.polynomial(algebra.at(loop, variable)) if own < set(m))
    weights = [of_monomial(tuple(power for power in monomial if power not in own)) for monomial in monomials]
    return [Call("*", (weight, relation.args[0])) for weight in weights if algebra.shapes.is_number(weight)][:2]


def less_a_fact(place: Place, claim: Call) -> list[Call]:
    """What is left to prove once a known bound on other sums, over the same collection, is taken from the claim."""
    algebra, forms = place.algebra, list[Call]()
    if claim.head not in (">=", ">"):
        return []
    gap, loops = algebra.gap(claim), [base for base in algebra.atoms(claim) if is_aggregate(base)]
    sources = {loop.args[1] for loop in loops if isinstance(loop, Call)}
    for fact in reversed(place.facts(">=", ">")):
        known, atoms = algebra.gap(fact.formula), algebra.atoms(fact.formula)
        others = {base.args[1] for base in atoms if isinstance(base, Call) and is_aggregate(base) and base not in loops}
        alike = [m for m, c in known.items() if c * gap.get(m, 0) > 0]
        shared = [m for m in alike if m] or alike
        if shared and others & sources:
            cancelling = min(shared, key=lambda monomial: any(base in loops for base, _ in monomial))
            rest = polynomials.subtracted(gap, polynomials.scaled(known, gap[cancelling] / known[cancelling]))
            forms.append(algebra.compared(">=", rest))
    return forms[:MAX_CHAINED]


def _is_as_long(algebra: Algebra, first: Node, second: Node) -> bool:
    assert isinstance(first, Call)
    assert isinstance(second, Call)
    return algebra.term(difference(first.args[1], first.args[0])) == second.args[1]


def _relations(body: Node) -> list[Call]:
    parts = (part.args[1] if isinstance(part, Call) and part.head == "implies" else part for part in conjuncts(body))
    listed = (each for part in parts for each in conjuncts(part) if isinstance(each, Call))
    return [
        each
        for each in listed
        if each.head in (">=", ">", "==") or (each.head == SAME and head_of(each.args[1]) == "0 vector")
    ]


def _meets(algebra: Algebra, total: Node, pool: Pool) -> bool:
    """Whether it holds a sum at hand, in either order of its loops; or a mean of that sum's terms."""

    def signature(loop: Call) -> object:
        return frozenset(term.head for term in subterms(loop) if not is_aggregate(term)), variables(loop.args[0]) - {
            name for name in variables(loop.args[0]) if name[0] == "#"
        }

    at_hand = {signature(loop) for loop in pool.headed(SUM_OF, MEAN) if loop.args[0] != ONE}
    own = (base for monomial in algebra.polynomial(total) for base, _ in monomial)
    return any(isinstance(base, Call) and is_aggregate(base) and signature(base) in at_hand for base in own)


def single_terms(place: Place, pool: Pool) -> Iterator[Fact]:
    """A term at hand is at most a sum that holds it, or so many times a mean that a number is known to bound."""
    algebra = place.algebra
    means = [loop for loop in pool.headed(MEAN) if head_of(loop.args[1]) == "range" and _is_bounded(place, loop)]
    for loop in (*pool.headed(SUM_OF), *means)[:MAX_LOOPS]:
        if loop.args[0] != ONE and algebra.shapes.is_number(loop):
            terms = algebra.terms_of(loop)
            facts = list(found(*(place.law("term", e=terms, x=value) for value in pool.candidates(loop)[:3])))
            yield from facts
            yield from found(place.law("average", Effort.PLAIN, e=terms)) if facts and loop.head == MEAN else ()


def _is_bounded(place: Place, term: Call) -> bool:
    """Whether some fact compares it with scalars alone."""
    algebra, compared = place.algebra, (fact.formula for fact in place.facts(">=", "=="))
    return any([base for base in algebra.atoms(each) if not algebra.is_scalar(base)] == [term] for each in compared)


def cauchy_schwarz(place: Place, pool: Pool) -> Iterator[Fact]:
    """For two terms whose squares, and whose product, are summed."""
    algebra = place.algebra
    for head, source in sources_of(pool):
        loops = [loop for loop in pool.headed(head) if loop.args[1] == source and algebra.shapes.is_number(loop)]
        variable = algebra.shapes.new("i", algebra.shapes.member(source))
        roots: list[Node] = [ONE]
        for loop in loops:
            [monomial, *_] = algebra.polynomial(algebra.at(loop, variable))
            if monomial and all(power % 2 == 0 or is_indicator(base) for base, power in monomial):
                roots.append(tree_of({tuple((base, (power + 1) // 2) for base, power in monomial): Fraction(1)}))
        for first, second in combinations(list(dict.fromkeys(roots))[:4], 2):
            e, g = (algebra.function(source, root, variable) for root in (first, second))
            yield from found(place.law(f"cauchy-schwarz for {head.removesuffix(' for')}s", Effort.FULL, e=e, g=g))
