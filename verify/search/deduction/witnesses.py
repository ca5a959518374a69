"""Values that may be the member which a claim says there is."""

from collections.abc import Iterator

from ...checker.interface.abstract import polynomials
from ...language.abstract.domains import FUNCTIONS, ORIGIN, SPACE, is_numeric, parts_of
from ...language.abstract.membership import applied
from ...language.binding import replaced
from ...language.formulas import conjuncts
from ...language.heads import ALL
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
from .algebra import is_comparison, linear_part, tree_of
from .facts import Fact
from .matching import Pool
from .place import Place

NUMBERS = (0, 1, -1, 2, -2, 10, 1000)


def witnesses(place: Place, claim: Call) -> Iterator[Node]:
    algebra, source = place.algebra, claim.args[1]
    shape, (variable, body) = algebra.shapes.member(source), algebra.shapes.opened(claim)
    pool = Pool(algebra, [claim, *(formula for formula in place.known.facts if variables(formula))])
    yield from pool.candidates(claim)[:4]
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


def constant_of(place: Place, shape: Node, value: Node) -> Node | None:
    """The vector or the function that is this number throughout."""
    kind, args = parts_of(shape)
    if kind != FUNCTIONS:
        return value if is_numeric(shape) else ORIGIN if shape == SPACE and value == ZERO else None
    shapes = place.algebra.shapes
    inner = constant_of(place, shapes.member(args[1]), value)
    return inner and place.algebra.function(args[0], inner, shapes.new("x", shapes.member(args[0])))
