"""Numbers that may bound every term of a supremum. They are only proposals."""

from collections.abc import Iterator

from ...checker.interface.abstract import polynomials
from ...language.abstract.domains import parts_of
from ...language.abstract.formulas import for_all
from ...language.binding import replaced, substitute
from ...language.heads import ALL, APPLY
from ...language.tree import INFINITY, MINUS_INFINITY, ZERO, Call, Node, Symbol, call, difference, number, variables
from .algebra import Monomial, Polynomial, head_of, is_comparison, leaves, linear_part, tree_of
from .gathering import Gathering
from .peaks import peaks
from .place import Effort, Place

BOUNDS = (1, 4, 64)


def ceilings(place: Place, supremum: Call) -> Iterator[Node]:
    algebra, (variable, body) = place.algebra, place.algebra.opened(supremum)
    yield from _claimed_bounds(place, supremum)
    yield from stated_bounds(place, supremum)
    yield from _by_classes(place, body, variable, supremum.args[1])
    yield from map(number, BOUNDS)
    yield from _peak_values(place, body, variable, supremum.args[1])
    terms = algebra.polynomial(body)
    gains = {monomial: c for monomial, c in terms.items() if c > 0 and not _has_pole(monomial, variable)}
    if len(gains) < len(terms):
        yield from _peak_values(place, tree_of(gains), variable, supremum.args[1])


def _by_classes(place: Place, term: Node, variable: Symbol, source: Node) -> Iterator[Node]:
    """Of a function on a bounded interval, from its values at the ends."""
    kind, ends = parts_of(source)
    if not kind.startswith("reals") or INFINITY in ends or MINUS_INFINITY in ends:
        return
    for predicate in (fact.formula for fact in place.facts("is_lipschitz", "is_convex", "is_increasing")):
        value = Call(APPLY, (predicate.args[0], variable))
        if leaves(term) >= {value} and variable.name not in variables(replaced(term, value, ZERO)):
            at_ends = [substitute(term, {variable.name: end}) for end in ends]
            reach = call("*", predicate.args[-1], difference(*ends[::-1]))
            yield call("+", at_ends[0], reach) if predicate.head == "is_lipschitz" else call("max", *at_ends)


def _has_pole(monomial: Monomial, variable: Symbol) -> bool:
    return any(head_of(base) == "/" and variable.name in variables(base) for base, _ in monomial)


def _peak_values(place: Place, term: Node, variable: Symbol, source: Node) -> Iterator[Node]:
    values = [substitute(term, {variable.name: peak.point}) for peak in peaks(place, term, variable, source)]
    yield from map(place.algebra.term, values)
    if values[1:]:
        yield place.algebra.term(call("+", *(Call("abs", (value,)) for value in values)))


def _claimed_bounds(place: Place, supremum: Call) -> Iterator[Node]:
    algebra = place.algebra
    for claim in (part for part in algebra.claimed if isinstance(part, Call) and is_comparison(part)):
        slope, rest = linear_part(algebra.gap(claim), supremum) or ({}, {})
        if slope and (claim.head == "==" or all(c < 0 for c in slope.values())):
            yield tree_of(polynomials.multiplied(rest, algebra.inverse(polynomials.scaled(slope, -1))))


def stated_bounds(place: Place, supremum: Call) -> Iterator[Node]:
    """Those that a universal fact gives for each of its terms."""
    algebra, (variable, body) = place.algebra, place.algebra.shapes.opened(supremum)
    claim = algebra.normal(for_all(variable, supremum.args[1], Call("<=", (body, ZERO))))
    if claim.head != ALL:
        return
    _, member, inside = place.fixing(claim)
    rest, term = algebra.normal(algebra.at(claim, member)), algebra.polynomial(algebra.at(supremum, member))
    gathering = Gathering(inside.supposing(rest.args[0])[1] if rest.head == "implies" else inside, rest)
    gathering.instantiate(Effort.LIGHT)
    for gap in (algebra.gap(fact.formula) for fact in gathering.headed(">=", ">")):
        for bound in _eliminated(term, gap, member):
            if member.name not in variables(bound):
                yield bound
            elif not algebra.is_scalar(tree_of(gap)):
                yield from _peak_values(place, bound, member, supremum.args[1])


def _eliminated(term: Polynomial, gap: Polynomial, member: Symbol) -> Iterator[Node]:
    """The term, plus the multiple of a gap that cancels one of its parts."""
    own = (monomial for monomial in term if any(member.name in variables(base) for base, _ in monomial))
    for monomial in [monomial for monomial in own if gap.get(monomial, 0) * term[monomial] < 0][:1]:
        yield tree_of(polynomials.subtracted(term, polynomials.scaled(gap, term[monomial] / gap[monomial])))
