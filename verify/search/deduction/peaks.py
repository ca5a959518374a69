"""Points at which a term may be largest over a collection. They are only proposals."""

from collections.abc import Iterator
from typing import NamedTuple

from ...checker.interface.abstract import polynomials
from ...language.abstract.domains import FUNCTIONS, ORIGIN, REALS, SPACE, is_integral, is_numeric, parts_of
from ...language.abstract.membership import applied
from ...language.abstract.shapes import at_member
from ...language.binding import replaced, substitute
from ...language.formulas import conjuncts
from ...language.heads import FILTER, MEAN, SUM_OF, SUPREMUM
from ...language.tree import INFINITY, MINUS_INFINITY, ZERO, Call, Node, Symbol, call, difference, number, variables
from ..reals.drafts import attempt
from .algebra import Algebra, cancelled, head_of, is_closed, is_comparison, leaves, linear_part, subterms, tree_of
from .classes import gradient_of
from .place import Place

MAX_SEAMS = 2


class Peak(NamedTuple):
    point: Node
    conditions: tuple[Node, ...] = ()  # without which it makes no sense
    is_best: tuple[Node, ...] = ()  # under which it is better than its rivals


def is_explicit(supremum: Node) -> bool:
    """Whether it is over real numbers, which only the real functions read."""
    if not (isinstance(supremum, Call) and supremum.head == SUPREMUM):
        return False
    source = supremum.args[1]
    source = source.args[1] if isinstance(source, Call) and source.head == FILTER else source
    is_plain = all(
        isinstance(leaf, Symbol) or is_closed(leaf) or is_explicit(leaf) for leaf in leaves(supremum.args[0])
    )
    return is_plain and parts_of(source)[0].startswith("reals")


def peaks(place: Place, term: Node, variable: Symbol, source: Node) -> list[Peak]:
    def proposed() -> list[Peak]:
        found: dict[Node, Peak] = {}
        with attempt():
            for peak in _peaks(place, place.algebra.term(term), variable, source):
                found.setdefault(point := place.algebra.term(peak.point), peak._replace(point=point))
        return list(found.values())

    return place.algebra.once(("peaks", term, variable, source), proposed)


def _peaks(place: Place, term: Node, variable: Symbol, source: Node) -> Iterator[Peak]:
    algebra, limits = place.algebra, list[Node]()
    if isinstance(source, Call) and source.head == FILTER:
        tests = conjuncts(algebra.normal(at_member(source, variable)))
        source, limits = (
            source.args[1],
            [test.args[0] for test in tests if isinstance(test, Call) and is_comparison(test)],
        )
    shape = algebra.shapes.member(source)
    if shape == SPACE:
        yield from _in_space(place, term, variable, limits)
    elif is_numeric(shape) and not is_integral(shape):
        yield from _on_branches(algebra, term, variable, ())
        ends = [end for end in parts_of(source)[1] if end not in (INFINITY, MINUS_INFINITY)]
        ends += [point for limit in limits for point in _boundary(algebra, limit, variable)]
        values = [substitute(term, {variable.name: end}) for end in ends]
        are_rivals = len(ends) == 2 and (limits or parts_of(source)[0].endswith("[]"))
        yield from (Peak(end, (), (Call(">=", tuple(values)),) if are_rivals else ()) for end in ends)
    elif is_numeric(shape):
        for peak in _on_branches(algebra, term, variable, ()):
            yield from (peak._replace(point=Call(head, (peak.point,))) for head in ("ceil", "floor"))
        yield from (Peak(end) for end in parts_of(source)[1] if end not in (INFINITY, MINUS_INFINITY))
    elif parts_of(shape)[0] == FUNCTIONS:
        yield from _entry_by_entry(place, term, variable, shape)


def far_points(algebra: Algebra, gap: Node, variable: Symbol, slack: Node) -> Iterator[Peak]:
    """Where one part of a gap has sunk to half of a slack, as 1/x does on its way to an end that is never reached."""
    for monomial, c in algebra.polynomial(gap).items() if not algebra.shapes.is_whole(variable) else ():
        if variable.name in variables(part := tree_of({monomial: c})):
            points = zeros(algebra, algebra.term(difference(call("*", number(2), part), slack)), variable)
            yield from (Peak(point, (Call(">", (slack, ZERO)),)) for point in points)


def _slope(algebra: Algebra, term: Node, variable: Symbol) -> Node | None:
    """If it is affine."""
    parts = linear_part(algebra.polynomial(term), variable)
    return tree_of(parts[0]) if parts and not any(variable.name in variables(tree_of(p)) for p in parts) else None


def zeros(algebra: Algebra, term: Node, variable: Symbol, of_its_derivative: bool = False) -> list[Node]:
    """In a real variable. The terms that do not read it may be of any kind."""
    own = [leaf for leaf in algebra.unknowns(term) if isinstance(leaf, Call)]
    if any(variable.name in variables(leaf) for leaf in own):
        return []
    if (slope := _slope(algebra, term, variable)) is not None:
        start = substitute(term, {variable.name: ZERO})
        return [] if of_its_derivative or slope == ZERO else [algebra.term(call("/", call("-", start), slope))]
    from ..roots import roots  # loads SymPy

    names: dict[str, Node] = {f"term {place}": leaf for place, leaf in enumerate(own)}
    for name, leaf in sorted(names.items(), key=lambda pair: -pair[1].size):
        term = replaced(term, leaf, Symbol(name))
    return [algebra.term(substitute(root, names)) for root in roots(term, variable.name, of_its_derivative)]


def _branches(term: Node, variable: Symbol) -> tuple[Node, Node, Node] | None:
    """Of its first seam: a term that is 0 there, and its formulas where that is above 0 and below."""
    for part in (part for part in subterms(term) if variable.name in variables(part)):
        match part:
            case Call("abs", (gap,)):
                above, below = gap, call("-", gap)
            case Call("max" | "min", (above, below)):
                gap = difference(above, below) if part.head == "max" else difference(below, above)
            case Call("if", (Call(">=" | ">", (gap, _)), above, below)) if variable.name in variables(gap):
                pass
            case _:
                continue
        return gap, replaced(term, part, above), replaced(term, part, below)
    return None


def _on_branches(algebra: Algebra, term: Node, variable: Symbol, sides: tuple[Node, ...]) -> Iterator[Peak]:
    """The stationary points of each formula that it has, and then the seams between them."""
    if not (branches := _branches(term, variable)):
        varying = {m: c for m, c in algebra.polynomial(term).items() if variable.name in variables(tree_of({m: c}))}
        for point in zeros(algebra, tree_of(varying), variable, of_its_derivative=True):
            divisors = (Call("!=", (part.args[1], ZERO)) for part in subterms(point) if part.head == "/")
            yield Peak(point, tuple(divisors), tuple(substitute(side, {variable.name: point}) for side in sides))
    elif len(sides) < MAX_SEAMS:
        gap, above, below = branches
        for head, formula in ((">=", above), ("<=", below)):
            yield from _on_branches(algebra, algebra.term(formula), variable, (*sides, Call(head, (gap, ZERO))))
        yield from map(Peak, zeros(algebra, algebra.term(gap), variable))


def _boundary(algebra: Algebra, limit: Node, variable: Symbol) -> Iterator[Node]:
    if branches := _branches(limit, variable):
        for formula in branches[1:]:
            yield from _boundary(algebra, algebra.term(formula), variable)
        return
    is_even = algebra.term(substitute(limit, {variable.name: call("-", variable)})) == limit
    for point in zeros(algebra, limit, variable):
        yield from (point, call("-", point))[: 1 + is_even]


def _affine_gradient(place: Place, term: Node, variable: Symbol) -> tuple[Node, Node] | None:
    """(a, w), if the gradient is a*variable + w."""
    algebra = place.algebra
    with attempt():
        parts = linear_part(algebra.polynomial(gradient_of(place, algebra.polynomial(term), variable)), variable)
        if parts and not any(variable.name in variables(tree_of(part)) for part in parts):
            return tree_of(parts[0]), tree_of(parts[1]) if parts[1] else ORIGIN
    return None


def _solved(algebra: Algebra, slope: Node, rest: Node) -> Node:
    """Where slope*u + rest is the zero vector."""
    if rest == ORIGIN:
        return ORIGIN
    inverse = algebra.inverse(polynomials.scaled(algebra.polynomial(slope), -1))
    return tree_of(cancelled(polynomials.multiplied(algebra.polynomial(rest), inverse)))


def _in_space(place: Place, term: Node, variable: Symbol, limits: list[Node]) -> Iterator[Peak]:
    algebra, gradient = place.algebra, _affine_gradient(place, term, variable)
    if gradient and gradient[0] != ZERO:
        yield Peak(_solved(algebra, *gradient))
    apexes = [
        _solved(algebra, tree_of(parts[0]), tree_of(parts[1]) if parts[1] else ORIGIN)
        for norm in subterms(term)
        if norm.head == "norm" and (parts := linear_part(algebra.polynomial(norm.args[0]), variable)) and parts[0]
    ]
    yield from map(Peak, apexes)
    for centre, radius in filter(None, (_ball(place, limit, variable) for limit in limits)):
        pairs = (part.args for part in subterms(term) if part.head == "inner" and variable in part.args)
        directions = [other for pair in pairs for other in pair if variable.name not in variables(other)]
        directions += [difference(apex, centre) for apex in apexes]
        if gradient:
            directions = [call("+", call("*", gradient[0], centre), gradient[1])]
        for direction in (each for each in map(algebra.term, directions[:1]) if each != ORIGIN):
            length = Call("norm", (direction,))
            yield Peak(call("+", centre, call("*", call("/", radius, length), direction)), (Call(">", (length, ZERO)),))
        yield Peak(centre)


def _ball(place: Place, limit: Node, variable: Symbol) -> tuple[Node, Node] | None:
    """The centre and the radius, if that is where the term is not negative."""
    algebra, gap = place.algebra, place.algebra.polynomial(limit)
    match [leaf for leaf in leaves(limit) if variable.name in variables(leaf)]:
        case [Call("norm", (offset,)) as norm]:
            outer, inner = linear_part(gap, norm), linear_part(algebra.polynomial(offset), variable)
            if not (outer and inner and outer[0] and inner[0]):
                return None
            scale = call("*", tree_of(outer[0]), Call("abs", (tree_of(inner[0]),)))
            centre = _solved(algebra, tree_of(inner[0]), tree_of(inner[1]) if inner[1] else ORIGIN)
            return centre, call("/", call("-", tree_of(outer[1])), scale)
    if not (gradient := _affine_gradient(place, limit, variable)) or gradient[0] == ZERO:
        return None
    centre = _solved(algebra, *gradient)
    square = algebra.term(call("/", call("*", number(-2), substitute(limit, {variable.name: centre})), gradient[0]))
    is_square = isinstance(square, Call) and square.head == "**" and square.args[1] == number(2)
    return centre, square.args[0] if isinstance(square, Call) and is_square else Call("sqrt", (square,))


def _entry_by_entry(place: Place, term: Node, variable: Symbol, shape: Node) -> Iterator[Peak]:
    """Of a vector or a function whose entries are each read by a term of their own."""
    algebra, (places, values) = place.algebra, parts_of(shape)[1]
    index, entry = algebra.shapes.new("i", algebra.shapes.member(places)), algebra.shapes.new("u", REALS)
    own, sources = term, set[Node]()
    for loop in algebra.unknowns(term):
        if isinstance(loop, Call) and head_of(loop) in (SUM_OF, MEAN) and variable.name in variables(loop):
            own, sources = replaced(own, loop, algebra.at(loop, index)), sources | {loop.args[1]}
    own = algebra.term(replaced(own, algebra.term(applied(variable, index, algebra.shapes)), entry))
    if len(sources) != 1 or variable.name in variables(own) or not is_numeric(values):
        return
    low, high = parts_of(values)[1]
    if (slope := _slope(algebra, own, entry)) and low != MINUS_INFINITY and high != INFINITY:
        yield Peak(algebra.function(places, Call("if", (Call(">=", (slope, ZERO)), high, low)), index))
    for point in zeros(algebra, own, entry, of_its_derivative=True):
        yield Peak(algebra.function(places, point, index))
