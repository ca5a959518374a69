"""A claim's integrals over one interval, compared point by point with something whose integral is known."""

from collections.abc import Iterator
from itertools import chain, combinations

from ....checker.interface.abstract import polynomials
from ....checker.interface.algebra import derivative
from ....language.binding import substitute
from ....language.heads import INTEGRAL, SUM_OF
from ....language.tree import ONE, ZERO, Call, Node, Symbol, call, difference, variables
from ...reals.drafts import attempt
from ..algebra import Polynomial, cancelled, head_of, linear_part, of_monomial, subterms, tree_of
from ..facts import Fact
from ..place import Place, found
from .envelopes import enveloped_bodies
from .finiteness import bounded_bodies, finite, simpler_bodies
from .pieces import compared
from .premises import by_law, established, within_domains
from .terms import Integral, integrals_in
from .values import Primitive, symbolic, valued

Bound = tuple[Node, Primitive | None]  # an integrand, and its antiderivative if that is known


def pointwise_facts(place: Place, *forms: Call) -> Iterator[list[Fact]]:
    """Each list may be what the claim needs. It has these forms."""
    claims = [claim for claim in forms if claim.head in (">=", ">", "==")]
    for claim in dict.fromkeys((*claims, *(_less_facts(place, claims[0]) if claims else ()))):
        yield from _pointwise(place, claim)


def _less_facts(place: Place, claim: Call) -> Iterator[Call]:
    """The claim, with one of its terms replaced by the bound in integrals that a fact gives it."""
    algebra, gap = place.algebra, place.algebra.gap(claim)
    for fact in place.facts(">=", ">", "==") if claim.head != "==" else ():
        own = algebra.gap(fact.formula)
        if any(head_of(base) == INTEGRAL and monomial not in gap for monomial in own for base, _ in monomial):
            for monomial in (each for each in own if each and each in gap):
                if (weight := gap[monomial] / own[monomial]) > 0 or fact.formula.head == "==":
                    yield algebra.compared(claim.head, polynomials.subtracted(gap, polynomials.scaled(own, weight)))
                    break


def _pointwise(place: Place, claim: Call) -> Iterator[list[Fact]]:
    algebra, gap = place.algebra, place.algebra.gap(claim)
    integrals = integrals_in(algebra, algebra.atoms(claim))
    for ends in dict.fromkeys(each.ends for each in integrals):
        whole, rest = gathered([each for each in integrals if each.ends == ends], gap)
        place = within_domains(place, whole)
        if claim.head == "==":
            yield list(found(by_law(place, "integral of zeros", e=whole.e)))
        if len(whole.groups()) > 1 and (value := valued(place, whole)):
            yield [value.fact]
        for bare in _unscaled(whole) if claim.head != "==" else ():
            yield from (compared(place, bare, lower) for lower in enveloped_bodies(place, bare, rest))
        for lower, primitive in _lower_bounds(place, whole, rest) if claim.head != "==" else ():
            with attempt():
                yield compared(place, whole, lower, claim.head == ">", primitive)
        yield from _cauchy_schwarz(place, [each for each in integrals if each.ends == ends], claim)


def _unscaled(integral: Integral) -> list[Integral]:
    """Of one product with a factor whose sign is not plain, as an average has: without that, and with either sign."""
    match list(integral.groups().items()):
        case [(inside, factor)] if polynomials.constant_value(factor) is None:
            return [integral.having(of_monomial(inside, sign)) for sign in (1, -1)]
    return []


def _cauchy_schwarz(place: Place, integrals: list[Integral], claim: Call) -> Iterator[list[Fact]]:
    """For the roots of the squares that are integrated; and for a root, or a term whose integral is squared, with 1."""
    first, roots = integrals[0], [] if integrals[0].is_endless else list[Node]([ONE])
    for each in integrals:
        [monomial, *_] = place.algebra.polynomial(body := each.at(first.z))
        if all(power % 2 == 0 for _, power in monomial):
            roots.append(of_monomial(tuple((base, power // 2) for base, power in monomial)))
        elif head_of(body) == "sqrt" or any((each.tree, 2) in powers for powers in place.algebra.gap(claim)):
            roots.append(body)
    for e, g in combinations(list(dict.fromkeys(roots))[:3], 2):
        *squares, product = (first.having(call("*", *pair)) for pair in ((e, e), (g, g), (e, g)))
        known = (finite(place, each) for each in (*squares, product))
        if fact := by_law(place, "cauchy-schwarz for integrals", known, e=first.having(e).e, g=first.having(g).e):
            facts = [fact, *(value.fact for each in squares if (value := valued(place, each)))]
            # The product's own closed form, if it has one, would only be in the way.
            yield list(found(established(place.having(facts), claim))) or facts


def gathered(integrals: list[Integral], gap: Polynomial) -> tuple[Integral, Polynomial]:
    """The gap as one integral, and the rest."""
    first, terms = integrals[0], list[Node]()
    for each in integrals:
        if parts := linear_part(gap, each.tree):
            terms.append(call("*", tree_of(parts[0]), each.at(first.z)))
            gap = parts[1]
    return first.having(call("+", ZERO, *terms)), gap


def _lower_bounds(place: Place, integral: Integral, rest: Polynomial) -> Iterator[Bound]:
    """The best are those whose integral is just what the claim has besides."""
    if not rest or any(head_of(base) == INTEGRAL for monomial in rest for base, _ in monomial):
        yield ZERO, None
    yield from ((body, None) for body in enveloped_bodies(place, integral, rest))
    yield from _spread(place, integral, polynomials.scaled(rest, -1))
    at_ends = (integral.at(end) for end in integral.ends if not integral.is_endless)
    yield from (
        (body, None) for body in chain(bounded_bodies(place, integral), simpler_bodies(integral), at_ends, [ZERO])
    )


def _spread(place: Place, integral: Integral, total: Polynomial) -> Iterator[Bound]:
    """Integrands whose integral may be this: a constant, or its slope as an end moves."""
    algebra, tree = integral.algebra, tree_of(total)
    if not total or any(part.head == INTEGRAL for part in subterms(tree)):
        return
    if not integral.is_endless:
        length = algebra.polynomial(difference(integral.high, integral.low))
        quotients = (
            polynomials.scaled(parts[0], 1 / c)
            for monomial, c in length.items()
            if len(monomial) == 1 and (parts := linear_part(total, monomial[0][0]))
        )
        exact = [each for each in quotients if polynomials.multiplied(each, length) == total]
        if exact or not any(part.head == SUM_OF for part in subterms(tree)):
            yield (
                tree_of(exact[0] if exact else cancelled(polynomials.multiplied(total, algebra.inverse(length)))),
                None,
            )
    for end, other, sign in ((integral.high, integral.low, ONE), (integral.low, integral.high, call("-", ONE))):
        if isinstance(end, Symbol) and end.name in variables(tree) - variables(other):
            with attempt():
                primitive = algebra.term(call("*", sign, substitute(tree, {end.name: integral.z})))
                slope = integral.having(derivative(primitive, integral.z.name))
                yield slope.body, (primitive, *symbolic(place, slope).limits(primitive))
