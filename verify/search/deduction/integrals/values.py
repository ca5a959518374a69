"""Closed forms of integrals: piece by piece, by an antiderivative, or as a Gamma or a Beta function."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from ....checker.interface.abstract import polynomials
from ....language.abstract.domains import REALS, interval
from ....language.abstract.formulas import both
from ....language.binding import replaced
from ....language.formulas import conjuncts
from ....language.heads import POWERS
from ....language.tree import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    Call,
    Node,
    call,
    difference,
    number,
    relations,
    variables,
)
from ...reals.drafts import Stuck, attempt
from ..algebra import subterms, tree_of
from ..facts import Fact, Steps
from ..place import Effort, Place
from .premises import by_law, established, is_plain, once
from .terms import ENDLESS, Integral, in_order

if TYPE_CHECKING:
    from .proposals import Symbolic

MAX_DEPTH = 10  # of pieces and cases inside each other
SEAMS = ("if", "abs", "min", "max", "sign", "floor", "ceil")

Primitive = tuple[Node, Node, Node]  # an antiderivative, and its limits at the two ends


class Valued(NamedTuple):
    fact: Fact  # that the integral is finite, and has the value
    value: Node


def symbolic(place: Place, integral: Integral) -> "Symbolic":
    from .proposals import Symbolic  # SymPy is slow to load, and a polynomial does not need it

    return Symbolic(place, integral)


def valued(place: Place, integral: Integral, depth: int = 0) -> Valued | None:
    return once(place, ("value", integral.tree), lambda: _valued(place, integral, depth))


def _valued(place: Place, integral: Integral, depth: int) -> Valued | None:
    if integral.body == ZERO or place.prove(in_order(integral.high, integral.low), Effort.PLAIN) is not None:
        return _concluded(place, integral, [by_law(place, "integral of zeros", e=integral.e)], ZERO)
    ways = (
        (_by_pieces,)
        if _seams(integral)
        else (_as_polynomial, _as_kernel, _by_antiderivative, _by_substitution, _by_terms)
    )
    for way in () if integral.unknown_parts() or depth > MAX_DEPTH else ways:
        with attempt():
            if found := way(place, integral, depth + 1):
                return found
    return None


def _says(integral: Integral, value: Node) -> Call:
    return integral.algebra.normal(both(integral.is_finite, Call("==", (integral.tree, value))))


def _concluded(place: Place, integral: Integral, facts: Iterable[Fact | None], value: Node) -> Valued | None:
    listed, claim = list(facts), _says(integral, value)
    if not all(listed) or (proof := place.having(filter(None, listed)).prove(claim, Effort.PLAIN)) is None:
        return None
    shared: Steps = [{"facts": listed}] if claim.head == "and" else []
    fact = place.made({"rule": "state", "fact": claim, "proof": [*shared, *proof]}, claim)
    return Valued(fact, place.algebra.term(value))


def added(place: Place, first: Integral, second: Integral, known: Iterable[Fact | None]) -> Fact | None:
    """That the integral of a sum is finite."""
    return by_law(place, "combined integral", known, e=first.e, g=second.e, r=ONE)


def same_as(place: Place, integral: Integral, other: Integral, finite: Fact | None) -> list[Fact | None]:
    """That two integrals are equal and finite, if their integrands are equal and the second is finite."""
    excess = integral.having(difference(integral.body, other.body))
    if excess.body == ZERO or not finite:
        return [finite]
    zero = by_law(place, "integral of zeros", e=excess.e)
    return [finite, zero, added(place, excess, other, [zero, finite])]


def _like(place: Place, integral: Integral, body: Node, depth: int) -> Valued | None:
    other = integral.having(body)
    found = valued(place, other, depth) if other.body != integral.body else None
    return found and _concluded(place, integral, same_as(place, integral, other, found.fact), found.value)


def _by_cases(place: Place, integral: Integral, test: Node, depth: int) -> Valued | None:
    algebra, name, test = place.algebra, place.algebra.name(), place.algebra.normal(test)
    found = []
    for case in (test, algebra.opposite(test)):
        inside = place.having([Fact(algebra.normal(case), name)])
        if not (own := _valued(inside, integral, depth)):
            return None
        found.append(own)
    value = algebra.term(Call("if", (test, found[0].value, found[1].value)))
    claim = _says(integral, value)
    holds, fails = ([{"rule": "recall", "of": each.fact, "equations": [{"by": name}]}] for each in found)
    proof: Steps = [{"rule": "either", "on": test, "name": name, "holds": holds, "fails": fails}]
    return Valued(place.proved(claim, proof), value)


def _seams(integral: Integral) -> list[Call]:
    """The innermost is first."""
    tests = ((part, part.args[0] if part.head == "if" else part) for part in subterms(integral.body))
    return [part for part, test in tests if part.head in SEAMS and integral.varies(test)]


def has_curved_seam(integral: Integral) -> bool:
    """Whether it changes its formula at the zero of a term that is not linear. Its pieces are then slow to find."""
    gaps = (
        gap for seam in _seams(integral) if seam.head not in ("floor", "ceil") for gap in _branches(integral, seam)[1]
    )
    return any(integral.varies(gap) and integral.solved(gap) is None for gap in gaps)


def _branches(integral: Integral, seam: Call) -> tuple[list[tuple[Node, Node]], list[Node]]:
    """Each formula that it may have, with a condition for that; and the terms at whose zeros it changes."""
    x = seam.args[0]
    match seam.head:
        case "if":
            return [(x, seam.args[1]), (Call("not", (x,)), seam.args[2])], [each.args[0] for each in relations(x)]
        case "min" | "max":
            gap = difference(*seam.args[:: 1 if seam.head == "max" else -1])
            return [(Call(head, (gap, ZERO)), side) for head, side in zip((">=", "<="), seam.args, strict=True)], [gap]
        case "abs":
            return [(Call(">=", (x, ZERO)), x), (Call("<=", (x, ZERO)), call("-", x))], [x]
        case "sign":
            return [(Call(">", (x, ZERO)), ONE), (Call("<", (x, ZERO)), number(-1))], [x]
    if integral.is_endless:
        raise Stuck
    start = integral.having(x).at(integral.low)
    whole = start if integral.algebra.shapes.is_whole(start) else Call("floor", (start,))
    nearby = [call("+", whole, number(k)) for k in (0, 1, -1)]
    steps = [] if variables(start) | variables(integral.high) else [difference(x, each) for each in nearby[:2]]
    return [(Call("==", (seam, each)), each) for each in nearby], steps


def _by_pieces(place: Place, integral: Integral, depth: int) -> Valued | None:
    resolved, known = integral, list[Fact]()
    while seams := _seams(resolved):
        branches, gaps = _branches(integral, seam := seams[0])
        taken = ((established(place, integral.everywhere(condition)), formula) for condition, formula in branches)
        if not (chosen := next(((fact, formula) for fact, formula in taken if fact), None)):
            break
        resolved, known = resolved.having(replaced(resolved.body, seam, chosen[1])), [*known, chosen[0]]
    else:
        return _like(place.having(known), integral, resolved.body, depth)
    for point in (point for gap in gaps if integral.varies(gap) for point in _zeros(place, integral, gap)):
        if any(is_plain(place, in_order(*pair)) for pair in ((point, integral.low), (integral.high, point))):
            continue
        for side in (in_order(integral.low, point), in_order(point, integral.high)):
            if not is_plain(place, side):
                is_linear = any(integral.solved(gap) == point for gap in gaps)  # or the cases are too hard to use
                return _by_cases(place, integral, side, depth) if is_linear else None
        return _in_two(place, integral, point, depth)
    fixed = [each for each in relations(seam.args[0]) if not integral.varies(each)] if seam.head == "if" else []
    for test in fixed:
        if not (is_plain(place, test) or is_plain(place, Call("not", (test,)))):
            return _by_cases(place, integral, test, depth)
    return None


def _in_two(place: Place, integral: Integral, point: Node, depth: int) -> Valued | None:
    left = valued(place, integral.over(integral.low, point), depth)
    if not (left and (right := valued(place, integral.over(point, integral.high), depth))):
        return None
    finite = by_law(place, "joined integral", [left.fact, right.fact], e=integral.e, m=point)
    split = by_law(place, "split integral", [finite], e=integral.e, m=point)
    return _concluded(place, integral, [finite, split, left.fact, right.fact], call("+", left.value, right.value))


def _zeros(place: Place, integral: Integral, gap: Node) -> Iterator[Node]:
    if (point := integral.solved(gap)) is not None:
        yield point
    else:
        yield from symbolic(place, integral).zeros(gap)


def _as_polynomial(place: Place, integral: Integral, depth: int) -> Valued | None:
    groups, z = integral.groups(), integral.z
    if integral.is_endless or any(base != z for inside in groups for base, _ in inside):
        return None
    degrees = ((dict(inside).get(z, 0) + 1, c) for inside, c in groups.items())
    terms = (polynomials.multiplied({((z, degree),): Fraction(1, degree)}, c) for degree, c in degrees)
    primitive = integral.having(tree_of(polynomials.added(terms)))
    start, end = map(primitive.at, integral.ends)
    return from_antiderivative(place, integral, (primitive.body, start, end), depth)


def _by_antiderivative(place: Place, integral: Integral, depth: int) -> Valued | None:
    proposer = symbolic(place, integral)
    primitive = proposer.antiderivative()
    return from_antiderivative(place, integral, (primitive, *proposer.limits(primitive)), depth)


def from_antiderivative(place: Place, integral: Integral, known: Primitive, depth: int = 0) -> Valued | None:
    primitive, start, end = known
    if not is_plain(place, is_ordered := in_order(*integral.ends)):
        return _by_cases(place, integral, is_ordered, depth)
    g = place.algebra.function(REALS, primitive, integral.z)
    values = {"e": integral.e, "g": g, "u": start, "v": end}
    finite = as_proper(place, integral)
    signs = (integral.everywhere(Call(head, (integral.body, ZERO))) for head in (">=", "<="))
    reason = finite or next(filter(None, (established(place, each) for each in signs)), None)
    fact = by_law(place, "antiderivative", [reason or as_improper(place, integral)], **values)
    if not fact and not is_plain(place, is_wide := in_order(*integral.ends, "<")):
        return _by_cases(place, integral, is_wide, depth)
    return Valued(fact, place.algebra.term(difference(end, start))) if fact else None


def as_proper(place: Place, integral: Integral) -> Fact | None:
    """That it is finite, since the integrand is bounded."""
    if fact := place.known.facts.get(integral.is_finite):
        return fact
    return None if integral.is_endless else by_law(place, "proper integral", e=integral.e)


def as_improper(place: Place, integral: Integral) -> Fact | None:
    """That it is finite, since the integrand is continuous, and below a power at each end."""
    powers = () if integral.unknown_parts() else (Fraction(3, 4), Fraction(15, 16))
    return next(filter(None, (by_law(place, "improper integral", e=integral.e, s=number(s)) for s in powers)), None)


def _as_kernel(place: Place, integral: Integral, depth: int) -> Valued | None:
    if integral.low != ZERO or integral.high not in (ONE, INFINITY) or len(integral.groups()) > 1:
        return None
    name, values = symbolic(place, integral).kernel()
    if not (fact := by_law(place, name, **values)):
        return None
    kernel, value = sides_of(place, name, values)
    return _concluded(place, integral, same_as(place, integral, integral.having(kernel.at(integral.z)), fact), value)


def sides_of(place: Place, name: str, values: dict[str, Node]) -> tuple[Integral, Node]:
    """Of the equation with which a law ends."""
    left, right = relations(conjuncts(place.parts_of_law(name, **values)[1])[-1])[0].args
    return Integral.of(place.algebra, left), right


def _by_substitution(place: Place, integral: Integral, depth: int) -> Valued | None:
    """A power of log(b/z) on (0, b) is a Gamma kernel in that logarithm, and one of -z on (-oo, 0) is in -z."""
    z, parts = integral.z, [part for part in subterms(integral.body) if integral.varies(part)]
    if not any(part.head in POWERS and not integral.varies(part.args[1]) for part in parts):
        return None
    if integral.ends == ENDLESS:
        return _in_two(place, integral, ZERO, depth)
    if integral.ends == (MINUS_INFINITY, ZERO):
        falling = call("-", z)
    elif integral.low == ZERO and not integral.is_endless and any(part.head == "log" for part in parts):
        falling = call("*", integral.high, call("exp", call("-", z)))
    else:
        return None
    g = place.algebra.function(interval(ZERO, INFINITY, "()"), falling, z)
    moved = Integral.of(place.algebra, sides_of(place, "falling substitution", {"e": integral.e, "g": g})[1])
    found = _like(place, moved, symbolic(place, moved).simplified(), depth) or valued(place, moved, depth)
    fact = found and by_law(place, "falling substitution", [found.fact], e=integral.e, g=g)
    return found and _concluded(place, integral, [fact, found.fact], found.value)


def _by_terms(place: Place, integral: Integral, depth: int) -> Valued | None:
    (inside, c), *others = integral.groups().items()
    first = integral.having(tree_of(polynomials.multiplied({inside: Fraction(1)}, c)))
    rest = integral.having(difference(integral.body, first.body))
    if not (others and (one := valued(place, first, depth)) and (other := valued(place, rest, depth - 1))):
        return None
    finite = added(place, first, rest, [one.fact, other.fact])
    return _concluded(place, integral, [finite, one.fact, other.fact], call("+", one.value, other.value))
