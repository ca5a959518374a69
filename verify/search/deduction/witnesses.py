"""Values that may be the member which a claim says there is."""

from collections.abc import Iterator

from ...checker.interface.abstract import polynomials
from ...language.abstract.domains import FUNCTIONS, ORIGIN, SPACE, is_numeric, parts_of
from ...language.abstract.membership import applied
from ...language.binding import generator, replaced
from ...language.formulas import conjuncts
from ...language.heads import ALL, APPLY, ENTRY, FILTER
from ...language.tree import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    Call,
    Node,
    call,
    difference,
    number,
    variables,
)
from .algebra import Algebra, head_of, is_comparison, linear_part, subterms, tree_of
from .facts import Fact
from .matching import Pool, root_of
from .peaks import peaks
from .place import Place

NUMBERS = (0, 1, -1, 2, -2, 10, 1000)


def witnesses(place: Place, claim: Call) -> Iterator[Node]:
    algebra, source = place.algebra, claim.args[1]
    shape, (variable, body) = algebra.shapes.member(source), algebra.shapes.opened(claim)
    pool = Pool(algebra, [claim, *(formula for formula in place.known.facts if variables(formula))])
    if is_numeric(shape) and head_of(body) == ALL:
        yield from _known_bounds(place, body)
    yield from pool.candidates(claim)[:4]
    if shape == SPACE and is_comparison(body) and isinstance(body, Call):
        yield from (peak.point for peak in peaks(place, body.args[0], variable, source))
        sphere = generator(FILTER, body, source, [variable])
        for v in [x for x in pool.symbols if pool.fits(x, SPACE)][: 2 * (body.head == "==")]:
            yield from (peak.point for peak in peaks(place, Call("inner", (variable, v)), variable, sphere))
    if is_numeric(shape):
        for relation in filter(is_comparison, conjuncts(body)):
            assert isinstance(relation, Call)
            parts = linear_part(algebra.gap(relation), variable)
            if parts and parts[0]:
                tight = tree_of(polynomials.multiplied(parts[1], algebra.inverse(polynomials.scaled(parts[0], -1))))
                if variable.name not in variables(tight):
                    tight = (
                        tight
                        if algebra.shapes.is_whole(tight) or not algebra.shapes.is_whole(variable)
                        else Call("floor", (tight,))
                    )
                    yield from (tight, call("+", tight, ONE), difference(tight, ONE))
        ends = parts_of(source)[1] or (source.args if isinstance(source, Call) and source.head == "range" else ())
        finite = [end for end in ends if end not in (INFINITY, MINUS_INFINITY)]
        yield from finite
        is_between = finite[1:] and not algebra.shapes.is_whole(variable)
        yield from (
            [Call("/", (call("+", *finite), number(2)))] if is_between else (call("+", e, ONE) for e in finite[:1])
        )
        yield from map(number, NUMBERS)
    elif (zero := constant_of(place, shape, ZERO)) is not None:
        yield zero


def by_choice(place: Place, claim: Call, effort: int) -> Fact | None:
    """That some function g has a property of g(x) at every x, since each x has a value with it."""
    algebra, (kind, domains) = place.algebra, parts_of(claim.args[1])
    function, body = algebra.shapes.opened(claim)
    if kind != FUNCTIONS or not (isinstance(body, Call) and body.head == ALL):
        return None
    argument, wanted = algebra.shapes.opened(body)
    value = algebra.shapes.new("y", algebra.shapes.member(domains[1]))
    wanted = replaced(wanted, algebra.term(applied(function, argument, algebra.shapes)), value)
    if function.name in variables(wanted):
        return None
    relation = algebra.function(domains[0], algebra.function(domains[1], wanted, value), argument)
    return place.law("choice", effort, P=relation)


def _known_bounds(place: Place, universal: Node) -> Iterator[Node]:
    """The bounds that universal facts put on the values of the functions which this formula speaks of."""
    wanted = {root_of(term)[0] for term in subterms(universal) if term.head in (APPLY, ENTRY)}
    for fact in reversed(place.facts(ALL)):
        for relation in _under_all(place.algebra, fact.formula):
            gap = place.algebra.gap(relation)
            bound = {m: c for m, c in gap.items() if all(variables(base) <= variables(fact.formula) for base, _ in m)}
            match [(m, c) for m, c in gap.items() if m not in bound]:
                case [(((Call("abs" | "norm", (value,)), 1),), c)] if c < 0 and root_of(value)[0] in wanted:
                    yield tree_of(polynomials.scaled(bound, -1 / c))


def _under_all(algebra: Algebra, formula: Node) -> Iterator[Call]:
    """The inequalities that it concludes, each at new variables for the bound ones."""
    for part in conjuncts(formula):
        if isinstance(part, Call) and part.head == ALL:
            yield from _under_all(algebra, algebra.opened(part)[1])
        elif isinstance(part, Call) and part.head == "implies":
            yield from _under_all(algebra, part.args[1])
        elif isinstance(part, Call) and part.head in (">=", ">"):
            yield part


def constant_of(place: Place, shape: Node, value: Node) -> Node | None:
    """The vector or the function that is this number throughout."""
    kind, args = parts_of(shape)
    if kind != FUNCTIONS:
        return value if is_numeric(shape) else ORIGIN if shape == SPACE and value == ZERO else None
    shapes = place.algebra.shapes
    inner = constant_of(place, shapes.member(args[1]), value)
    return inner and place.algebra.function(args[0], inner, shapes.new("x", shapes.member(args[0])))
