"""The function at which a fact about every weight, or every event, speaks of the claim's means."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from ...checker.interface.abstract import polynomials
from ...language.abstract.domains import FUNCTIONS, interval, parts_of
from ...language.binding import replaced
from ...language.heads import ALL, APPLY, MEAN
from ...language.tree import ONE, ZERO, Call, Node, Symbol, difference, variables
from . import moves
from .algebra import Algebra, Polynomial, divided, is_indicator, sole_monomial, subterms, tree_of
from .facts import Fact
from .place import Effort, Place

LABELS = interval(ZERO, ONE, whole=True)
SCALES = (1, Fraction(1, 2), Fraction(1, 4))  # that may bring a weight within its bounds


def instances(place: Place, claim: Call, means: list[Call]) -> Iterator[Fact]:
    algebra = place.algebra
    for fact in place.facts(ALL):
        kind, (function, body) = parts_of(fact.formula.args[1])[0], algebra.opened(fact.formula)
        for choices in _matching(place, body, function, claim, means) if kind == FUNCTIONS else ():
            yield from islice(filter(None, (place.instance(fact, each, Effort.FULL) for each in choices)), 1)


def _matching(place: Place, pattern: Node, function: Symbol, claim: Call, means: list[Call]) -> list[list[Node]]:
    """Each list is one function at falling scales."""
    algebra, functions = place.algebra, dict[Node, list[Node]]()
    domain = parts_of(algebra.shapes.of(function))[1][0]
    point = algebra.shapes.new("u", algebra.shapes.member(domain))
    for mean in (term for term in subterms(pattern) if term.head == MEAN and function.name in term.free):
        own = [each for each in means if each.args[1] == mean.args[1]]
        draw, body = algebra.shapes.opened(mean)
        uses = [term for term in subterms(body) if term.head == APPLY and term.args[0] == function]
        for terms in _values(place, claim, own, draw, body, uses[0]) if own and len(uses) == 1 else ():
            values = [algebra.term(replaced(term, uses[0].args[1], point)) for term in terms]
            if draw.name not in variables(values[0]) and point.name in variables(values[0]):
                functions.setdefault(values[0], [algebra.function(domain, value, point) for value in values])
    return list(functions.values())


def _values(place: Place, claim: Call, means: list[Call], draw: Symbol, body: Node, use: Call) -> Iterator[list[Node]]:
    algebra = place.algebra
    if is_indicator(body):
        events = [term for mean in means if is_indicator(term := algebra.at(mean, draw))]
        yield from ([each] for event in events for each in (event, difference(ONE, event)))
        return
    weight = _weight(algebra, moves.under_loops(place, algebra.gap(claim), means, MEAN, draw), body, use)
    for sign in () if not weight else (1,) if claim.head == "==" else (1, -1):
        yield [tree_of(polynomials.scaled(weight, sign * scale)) for scale in SCALES]


def _weight(algebra: Algebra, terms: Polynomial, body: Node, use: Call) -> Polynomial:
    """Of what the function multiplies, such as a label, unless that is its own argument."""
    factor = divided(sole_monomial(algebra.polynomial(body)), ((use, 1),))
    if not factor or any(base == use.args[1] for base, _ in factor):
        return {}
    if not factor[1:] and algebra.shapes.of(label := factor[0][0]) == LABELS:  # any term is linear in it
        return algebra.polynomial(difference(*(replaced(tree_of(terms), label, value) for value in (ONE, ZERO))))
    return {rest: c for m, c in terms.items() if (rest := divided(m, factor)) is not None}
