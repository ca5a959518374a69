"""Bounds on the size of a mean's terms that follow from their form, and whose own means may be known to be finite."""

from collections.abc import Iterator

from ...language.binding import generator, replaced, substitute
from ...language.heads import MEAN, SUM_OF, SUPREMUM
from ...language.tree import Call, Node, Symbol, call, number, variables
from . import expectations
from .algebra import head_of, is_over_range, sole_monomial
from .facts import Fact
from .place import Place

Majorant = tuple[list[Fact], Node]  # with the facts that show that it is one


def majorants(place: Place, mean: Call, draw: Symbol) -> Iterator[Majorant]:
    """Of a single product, at this draw."""
    algebra, term = place.algebra, place.algebra.at(mean, draw)
    monomial = sole_monomial(algebra.polynomial(term))
    factors = [base for base, power in monomial for _ in range(power)]
    if not factors:
        return
    if len(set(factors)) == len(factors) == 2:
        yield [], call("+", *(Call("**", (factor, number(2))) for factor in factors))
    for maximum in algebra.unknowns(term):
        if isinstance(maximum, Call) and maximum.head == SUPREMUM and is_over_range(maximum):
            index, body = algebra.shapes.opened(maximum)
            is_even = monomial == ((maximum, len(factors)),) and len(factors) % 2 == 0
            signed = body.args[0] if isinstance(body, Call) and body.head == "abs" and is_even else body
            each, is_positive = replaced(term, maximum, signed), is_even or head_of(term) == "exp"
            yield [], generator(SUM_OF, each if is_positive else Call("abs", (each,)), maximum.args[1], [index])
    match term:
        case Call("**", (Call("abs", (inside,)), power)) if len(factors) % 2 == 0:
            yield [], Call("**", (inside, power))
        case Call("**", (Call("sqrt", (inside,)), _)) if len(factors) == 2:
            yield [], Call("abs", (inside,))
        case Call("sqrt", (Call("*", sides),)):
            yield [], call("+", *(Call("abs", (side,)) for side in sides))
        case Call("max" | "min", sides):
            yield [], call("+", *(Call("abs", (side,)) for side in sides))
        case Call("exp" | "**" | "*") if factored := expectations.as_product(place, mean):
            yield [factored[1]], algebra.at(factored[0], draw)
        case Call("inner", (u, v)) if u != v:
            yield from _by_norms(place, mean, draw, u, v)
        case Call(head, (Call("inner"), source, _)) if head == MEAN:  # the normal form has moved it into a mean
            other, product = algebra.shapes.opened(term)
            assert isinstance(product, Call)
            own, theirs = sorted(product.args, key=lambda vector: other.name in variables(vector))
            if other.name not in variables(own):
                yield from _by_norms(place, mean, draw, own, generator(MEAN, theirs, source, [other]))


def _by_norms(place: Place, mean: Call, draw: Symbol, *vectors: Node) -> Iterator[Majorant]:
    step, own, inside = place.fixing_anew(mean)
    u, v = (substitute(vector, {draw.name: own}) for vector in vectors)
    if fact := inside.law("cauchy-schwarz", u=u, v=v):
        yield (
            [place.generalised(step, own, mean.args[1], fact)],
            call("*", *(Call("norm", (each,)) for each in vectors)),
        )
