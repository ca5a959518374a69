"""Bounds on a mean by its mean square, or by the range of its terms."""

from collections.abc import Iterator
from fractions import Fraction

from ...checker.interface.abstract import Unknowns
from ...checker.interface.algebra import factored, sum_tree
from ...checker.interface.proofs import Region
from ...language.abstract.shapes import at_member
from ...language.binding import generator, replaced, substitute
from ...language.heads import MEAN, SUPREMUM
from ...language.tree import ONE, Call, Node, Symbol, call, difference, number, variables
from ..reals.drafts import attempt
from . import moves, ranges, standard, sums
from .algebra import (
    Algebra,
    Polynomial,
    bound_on,
    divided,
    head_of,
    subterms,
    tree_of,
    weighed_factors,
)
from .facts import Fact
from .place import Effort, Place, found


def by_its_square(place: Place, claim: Call, mean: Call) -> Iterator[list[Fact]]:
    """A mean size is at most the root of the mean square."""
    algebra, (draw, body) = place.algebra, place.algebra.shapes.opened(mean)
    bound = bound_on(algebra, claim, mean)
    if not (bound and isinstance(body, Call) and body.head in ("abs", "norm", "sqrt", SUPREMUM)):
        return
    is_compared = any(head_of(base) == MEAN for monomial in algebra.polynomial(bound) for base, _ in monomial)
    if is_compared or (body.head == SUPREMUM and "sqrt" not in map(head_of, subterms(bound))):
        return
    square = _squared(body)
    second = generator(MEAN, square, mean.args[1], [draw])
    if known := place.stated(Call("<=", (second, _squared(bound))), Effort.FULL):
        values = standard.as_variable(algebra, mean.args[1], body, draw)
        squares = algebra.function(values["W"], square, draw)
        fact = place.having([known]).cited("below-a-mean-square", **values, Y=squares, bound=bound)
        yield from ([each] for each in found(fact))


def below_roots(place: Place, claim: Call) -> Iterator[list[Fact]]:
    """With the mean size in place of the root of a mean square."""
    algebra = place.algebra
    for root in (base for base in algebra.atoms(claim) if isinstance(base, Call) and base.head == "sqrt"):
        inside = algebra.polynomial(root.args[0])
        means = weighed_factors(inside)
        if len(sources := {mean.args[1] for mean in means}) != 1 or moves.coefficient_sign(place, claim, root) < 0:
            continue
        draw = algebra.shapes.new("z", algebra.shapes.member(source := sources.pop()))
        size = _written_size(place, claim, root, draw)
        size = size or _factored_size(algebra, moves.under_loops(place, inside, means, MEAN, draw))
        if size and (other := place.stated(replaced(claim, root, generator(MEAN, size, source, [draw])), Effort.FULL)):
            values = standard.as_variable(algebra, source, size, draw)
            values |= {"Y": algebra.function(values["W"], _squared(size), draw), "bound": root}
            yield from ([other, each] for each in found(place.cited("below-a-mean-square", **values)))


def _written_size(place: Place, claim: Call, root: Call, draw: Symbol) -> Node | None:
    """Of which the root's mean is the mean square, as the claim was written."""
    means = (part for part in standard.written_parts(place, claim) if part.head == MEAN)
    for mean in (each for each in means if place.algebra.term(each) == root.args[0]):
        match at_member(mean, draw):
            case Call("**", (term, power)) if power == number(2):
                return term if head_of(term) == "norm" else Call("abs", (term,))
    return None


def _factored_size(algebra: Algebra, square: Polynomial) -> Node | None:
    unknowns = Unknowns(algebra.shapes)
    with attempt():
        parts = factored(unknowns.number(tree_of(square)), Region().signs)
        if parts.scale == 1 and [count for _, count in parts.factors] == [2]:
            terms = {unknown.name: term for term, unknown in unknowns.terms.items()}
            return Call("abs", (substitute(sum_tree(parts.factors[0][0]), terms),))
    return None


def _squared(term: Node) -> Node:
    """Of a product, without its roots and absolute values."""
    match term:
        case Call("sqrt", (inside,)):
            return inside
        case Call("abs", (inside,)):
            return Call("**", (inside, number(2)))
        case Call("norm", (inside,)):
            return Call("inner", (inside, inside))
        case Call("*" | "/" as head, parts):
            return Call(head, tuple(map(_squared, parts)))
    return Call("**", (term, number(2)))


def of_bounded_terms(place: Place, mean: Call) -> Iterator[Fact]:
    """Hoeffding's lemma for an exponential, and the chord of a square."""
    algebra, (draw, body) = place.algebra, place.algebra.shapes.opened(mean)
    is_square = isinstance(body, Call) and body.head == "**" and body.args[1] == number(2)
    if not (isinstance(body, Call) and (is_square or body.head == "exp")):
        return
    term, scale = _factored(algebra, body.args[0], draw)
    values = standard.as_variable(algebra, mean.args[1], term, draw)
    if not (ends := ranges.ends(place, algebra.function(values["W"], term, draw))):
        return
    if is_square:
        chord = call("*", difference(ends[1], term), difference(term, ends[0]))
        yield from found(sums.termwise(place, MEAN, algebra.function(mean.args[1], chord, draw), Effort.FULL))
    else:
        yield from found(place.cited("bounded-variable-is-sub-gaussian", **values, low=ends[0], high=ends[1], t=scale))


def _factored(algebra: Algebra, term: Node, draw: Symbol) -> tuple[Node, Node]:
    """As what varies with the draw, times what does not."""
    if len(terms := algebra.polynomial(term)) != 1:
        return term, ONE
    [(monomial, c)] = terms.items()
    inside = tuple(power for power in monomial if draw.name in variables(power[0]))
    return tree_of({inside: Fraction(1)}), tree_of({divided(monomial, inside) or (): c})
