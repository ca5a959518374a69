"""Products over a range: as powers, as exponentials, and compared factor by factor."""

from collections.abc import Iterator

from ...language.binding import generator
from ...language.heads import MEAN, PRODUCT_OF, SUM_OF
from ...language.tree import ONE, ZERO, Call, Node, call, variables
from . import moves, sums
from .algebra import bound_on, cancelled, is_over_range, sole_monomial, tree_of
from .facts import Fact
from .place import Place, found


def has_equal_factors(product: Call) -> bool:
    return variables(product.args[0]).isdisjoint(variables(product.args[2]))


def as_power(place: Place, product: Call) -> Fact | None:
    return place.cited("equal-factors", n=sums.length_of(product), c=product.args[0])


def of_products(place: Place, term: Node, places: Call) -> tuple[Call, Fact] | None:
    """Of the product of two products over these places: the one that it is."""
    algebra, monomial = place.algebra, sole_monomial(place.algebra.polynomial(term))
    factors = [base for base, power in monomial for _ in range(power) if isinstance(base, Call)]
    if [(base.head, base.args[1:2]) for base in factors] != [(PRODUCT_OF, (places,))] * 2:
        return None
    u, v = map(algebra.terms_of, factors)
    index = algebra.shapes.new("j", algebra.shapes.member(places))
    product = generator(PRODUCT_OF, call("*", *(algebra.at(each, index) for each in factors)), places, [index])
    fact = place.cited("product-of-products", n=places.args[1], u=u, v=v)
    return (product, fact) if fact else None


def of_exponential(place: Place, exponential: Call, places: Call) -> tuple[Call, Fact] | None:
    """Of a sum, or of an average, over these places: the product that it is."""
    algebra, exponent = place.algebra, place.algebra.polynomial(exponential.args[0])
    atoms = dict.fromkeys(base for monomial in exponent for base, _ in monomial)
    loops = [base for base in atoms if isinstance(base, Call) and is_over_range(base) and base.args[1] == places]
    if (heads := {loop.head for loop in loops} or {SUM_OF}) not in ({SUM_OF}, {MEAN}):
        return None
    index, head = algebra.shapes.new("j", algebra.shapes.member(places)), heads.pop()
    counted = loops or [generator(SUM_OF, ONE, places, [index])]
    *_, term = moves.bodies(place, exponent, {loop: loop for loop in counted}, head, index)
    terms = algebra.function(places, tree_of(cancelled(term)), index)
    id = "exponential-of-a-sum" if head == SUM_OF else "exponential-of-a-mean"
    if not (fact := place.cited(id, n=places.args[1], u=terms)) or fact.formula.head != "==":
        return None
    atoms = dict.fromkeys(algebra.atoms(fact.formula))
    return next(((base, fact) for base in atoms if isinstance(base, Call) and base.head == PRODUCT_OF), None)


def comparisons(place: Place, claim: Call, product: Call) -> Iterator[list[Fact]]:
    """Of a product that the claim bounds, on either side, by another, by a power or by an exponential."""
    algebra, places = place.algebra, product.args[1]
    assert isinstance(places, Call)
    for other, known in _as_products(
        place, tree_of(cancelled(algebra.polynomial(bound_on(algebra, claim, product) or ZERO))), places
    ):
        if claim.head == "==":
            yield known
        elif sign := moves.coefficient_sign(place, claim, product):
            u, v = (algebra.terms_of(each) for each in (product, other)[::-sign])
            yield from ([fact, *known] for fact in found(place.cited("larger-factors", n=places.args[1], u=u, v=v)))


def _as_products(place: Place, term: Node, places: Call) -> Iterator[tuple[Call, list[Fact]]]:
    match Call("**", (ONE, places.args[1])) if term == ONE else term:
        case Call(head, (_, source, _)) as product if (head, source) == (PRODUCT_OF, places):
            yield product, []
        case Call("**", (base, count)) if count == places.args[1]:
            product = generator(
                PRODUCT_OF, base, places, [place.algebra.shapes.new("j", place.algebra.shapes.member(places))]
            )
            yield from ((product, [fact]) for fact in found(as_power(place, product)))
        case Call("exp") as exponential if factored := of_exponential(place, exponential, places):
            yield factored[0], [factored[1]]
