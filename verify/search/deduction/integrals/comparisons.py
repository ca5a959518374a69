"""A claim's integrals over one interval, compared point by point with something whose integral is known."""

from collections.abc import Iterator
from itertools import chain

from ....checker.interface.abstract import polynomials
from ....checker.interface.algebra import derivative
from ....language.binding import substitute
from ....language.heads import INTEGRAL, MEAN, SUM_OF
from ....language.tree import ONE, ZERO, Call, Node, Symbol, call, difference, variables
from ...reals.drafts import attempt
from ..algebra import Polynomial, cancelled, head_of, linear_part, subterms, tree_of
from ..facts import Fact
from ..place import Place, found
from .finiteness import bounded_bodies, finite
from .premises import by_law, established, within_domains
from .terms import Integral, integrals_in
from .values import valued


def pointwise_facts(place: Place, *forms: Call) -> Iterator[list[Fact]]:
    """Each list may be what the claim needs. It has these forms."""
    for claim in dict.fromkeys(forms):
        yield from _pointwise(place, claim) if claim.head in (">=", ">", "==") else ()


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
        for other in _others(place, whole, rest) if claim.head != "==" else ():
            with attempt():
                yield compared(place, whole, other, claim.head == ">")


def gathered(integrals: list[Integral], gap: Polynomial) -> tuple[Integral, Polynomial]:
    """The gap as one integral, and the rest."""
    first, terms = integrals[0], list[Node]()
    for each in integrals:
        if parts := linear_part(gap, each.tree):
            terms.append(call("*", tree_of(parts[0]), each.at(first.z)))
            gap = parts[1]
    return first.having(call("+", ZERO, *terms)), gap


def compared(place: Place, integral: Integral, lower: Node, is_strict: bool = False) -> list[Fact]:
    """That it is at least the integral of a lower bound, with what is known of that."""
    excess, other = integral.having(difference(integral.body, lower)), integral.having(lower)
    is_thorough = not place.prover.is_brief or any(head_of(part) == MEAN for part in integral.unknown_parts())
    is_above = excess.everywhere(Call(">=", (excess.body, ZERO)))
    if excess.body == ZERO or not (order := established(place, is_above, is_thorough)):
        return []
    value = valued(place, other)
    known = [order, finite(place.having([value.fact]) if value else place, excess)]
    strict = by_law(place, "positive integral", known, e=excess.e) if is_strict else None
    fact = strict or by_law(place, "integral", known, e=excess.e)
    return [fact, *([value.fact] if value else [])] if fact else []


def _others(place: Place, integral: Integral, rest: Polynomial) -> Iterator[Node]:
    """Lower bounds to try. The best are those whose integral is just what the claim has besides."""
    algebra, wanted = place.algebra, polynomials.scaled(rest, -1)
    seen = set[Node]()
    exact = [ZERO] if not rest or any(head_of(base) == INTEGRAL for m in rest for base, _ in m) else []
    at_ends = (integral.at(end) for end in integral.ends if not integral.is_endless)
    for body in chain(exact, _spread(integral, wanted), bounded_bodies(place, integral), at_ends, [ZERO]):
        if (body := algebra.term(body)) not in seen:
            seen.add(body)
            yield body


def _spread(integral: Integral, total: Polynomial) -> Iterator[Node]:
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
            yield tree_of(exact[0] if exact else cancelled(polynomials.multiplied(total, algebra.inverse(length))))
    for end, other, sign in ((integral.high, integral.low, ONE), (integral.low, integral.high, call("-", ONE))):
        if isinstance(end, Symbol) and end.name in variables(tree) - variables(other):
            with attempt():
                yield call("*", sign, derivative(substitute(tree, {end.name: integral.z}), integral.z.name))
