"""That an integral is finite."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ....checker.interface.abstract import polynomials
from ....language.binding import replaced
from ....language.formulas import TRUE
from ....language.heads import FINITE
from ....language.tree import ONE, ZERO, Call, Node, call, difference, variables
from ..algebra import is_comparison, leaves, linear_part, subterms, tree_of
from ..facts import Fact
from ..gathering import Gathering
from ..place import Effort, Place
from .exchanges import exchanged
from .premises import by_law, once, ordered, within_domains
from .terms import ENDLESS, Integral, integrals_in
from .values import as_improper, as_proper, valued

MAX_BOUNDS = 4


def finite_integral(place: Place, loop: Call, known: Sequence[Fact]) -> Fact | None:
    own = [fact for fact in known if fact.formula not in place.known.facts]
    return finite(place.having(own) if own else place, Integral.of(place.algebra, loop))


def finite(place: Place, integral: Integral) -> Fact | None:
    if (claim := integral.is_finite) == TRUE:
        return Fact(claim, "")
    if fact := place.known.facts.get(claim):
        return fact
    integral = Integral.of(place.algebra, claim.args[0])

    def derive() -> Fact | None:
        inside = within_domains(place, integral)
        ways = [_within_known, _by_terms, _by_exchange, as_proper, _by_domination]
        if not integral.unknown_parts():
            early = [_by_terms] if any(each.ends == integral.ends for each in known_integrals(place)) else []
            ways = [_within_known, as_proper, *early, as_improper, _by_value, _by_terms, _by_domination]
        parts = (part for way in ways if (fact := way(inside, integral)) for part in fact.parts)
        return next((part for part in parts if part.formula == claim), None)

    return once(place, ("finite", claim), derive)


def known_integrals(place: Place) -> list[Integral]:
    """Those that are known to be finite."""
    return integrals_in(place.algebra, (fact.formula.args[0] for fact in place.facts(FINITE)))


def _within_known(place: Place, integral: Integral) -> Fact | None:
    for known in known_integrals(place):
        inner = [end for end in integral.ends if end not in ENDLESS]
        if known.tree.args[0] != integral.tree.args[0] or not inner:
            continue
        if all(ordered(place, known.low, end) and ordered(place, end, known.high) for end in inner):
            sides = [ordered(place, *pair) for end in inner for pair in ((known.low, end), (end, known.high))]
            name, values = ("inner integral", "uv") if inner[1:] else ("split integral", "m")
            fact = by_law(place, name, sides, e=known.e, **dict(zip(values, inner, strict=True)))
            if fact and integral.is_finite in (part.formula for part in fact.parts):
                return fact
    return None


def _by_value(place: Place, integral: Integral) -> Fact | None:
    found = valued(place, integral)
    return found and found.fact


def _by_terms(place: Place, integral: Integral) -> Fact | None:
    """A multiple of a known integrand is taken off, or else one product."""
    groups = integral.groups()
    inside = max(groups, key=lambda monomial: tree_of({monomial: Fraction(1)}).size)
    part, scale = integral.having(tree_of({inside: Fraction(1)})), groups[inside]
    for known in (each for each in known_integrals(place) if each.ends == integral.ends):
        if own := integral.groups(body := known.at(integral.z)).get(inside):
            multiple = polynomials.multiplied(scale, place.algebra.inverse(own))
            left = integral.groups(difference(integral.body, call("*", tree_of(multiple), body)))
            if inside not in left and len(left) < len(groups):
                part, scale = integral.having(body), multiple
    rest = integral.having(difference(integral.body, call("*", tree_of(scale), part.body)))
    if part.is_finite == integral.is_finite or not (first := finite(place, part)):
        return None
    return by_law(place, "combined integral", [first, finite(place, rest)], e=rest.e, g=part.e, r=tree_of(scale))


def _by_exchange(place: Place, integral: Integral) -> Fact | None:
    return next(iter(exchanged(place, integral)), None)


def bounded_bodies(place: Place, integral: Integral) -> Iterator[Node]:
    """The integrand, with what a hypothesis bounds replaced by its bound."""
    algebra = place.algebra
    if not integral.unknown_parts():
        return
    _, point, inside = place.having([]).fixing(integral.tree)
    body = integral.at(point)
    gathering = Gathering(inside, algebra.normal(Call(">=", (body, ZERO))))
    gathering.instantiate(Effort.FULL)
    unknown = {leaf for leaf in leaves(body) if point.name in variables(leaf)} - {point}
    bodies: dict[Node, None] = {}
    for formula in (each.formula for each in gathering.facts.values() if is_comparison(each.formula)):
        for part in (part for part in subterms(body) if leaves(part) & unknown):
            if (parts := linear_part(algebra.gap(formula), part)) and parts[0]:
                bound = tree_of(polynomials.multiplied(parts[1], algebra.inverse(polynomials.scaled(parts[0], -1))))
                if not leaves(bound) & unknown and bound != ZERO:
                    bodies[replaced(replaced(body, part, bound), point, integral.z)] = None
    yield from sorted(bodies, key=lambda each: not integral.varies(each))[:MAX_BOUNDS]


def _by_domination(place: Place, integral: Integral) -> Fact | None:
    alike = (known.at(integral.z) for known in known_integrals(place) if known.ends == integral.ends)
    plain = simpler_bodies(integral)
    for body in dict.fromkeys((*bounded_bodies(place, integral), *plain, *alike, *[ONE][integral.is_endless :])):
        bound = integral.having(body)
        if bound.body != integral.body and (
            fact := by_law(place, "dominated integral", [finite(place, bound)], e=integral.e, g=bound.e)
        ):
            return fact
    return None


def simpler_bodies(integral: Integral) -> Iterator[Node]:
    """With one function replaced by what may bound it."""
    for part in subterms(integral.body):
        sides = {"min": part.args, "if": part.args[1:], "abs": part.args, "floor": part.args}.get(part.head, ())
        sides = (difference(part.args[0], ONE),) if part.head == "log" else sides
        yield from (replaced(integral.body, part, side) for side in sides if integral.varies(part) and side != ZERO)
