"""The integral of a sum or a mean, as the sum or the mean of integrals."""

from ....language.abstract.formulas import for_all
from ....language.binding import generator, replaced
from ....language.heads import FINITE, LAMBDA, MEAN, SUM_OF
from ....language.tree import ONE, ZERO, Call, difference
from ..facts import Fact
from ..place import Effort, Place, found
from .premises import by_law, once
from .terms import Integral
from .values import valued


def exchanged(place: Place, integral: Integral) -> list[Fact]:
    algebra, (inside, *others) = place.algebra, integral.groups()
    loops = [base for base, n in inside if isinstance(base, Call) and base.head in (SUM_OF, MEAN) and n == 1]
    if others or len(loops) != 1 or integral.varies(source := loops[0].args[1]):
        return []
    x, term = algebra.shapes.opened(loops[0])
    h = algebra.function(source, integral.having(replaced(integral.body, loops[0], term)).e, x)

    def derive() -> list[Fact] | None:
        if loops[0].head == SUM_OF:
            return list(found(by_law(place, "sum of integrals", h=h))) or None
        closed = closed_forms(place, h)
        fact = by_law(place, "mean of integrals", closed, h=h)
        return [fact, *closed[1:]] if fact else None

    return once(place, ("exchanged", integral.tree), derive) or []


def closed_forms(place: Place, h: Call) -> list[Fact]:
    """That each integral has a closed form; that the two have the same mean; and perhaps that this is finite."""
    algebra, source = place.algebra, h.args[1]
    step, x, inside = place.having([]).fixing(Call(LAMBDA, (h.args[0], algebra.shapes.carrier(source), *h.args[2:])))
    integral = Integral.of(algebra, algebra.at(h, x))
    if not (own := valued(inside, integral)):
        return []
    claim = algebra.normal(for_all(x, source, own.fact.formula))
    proof = [step | {"proof": [{"rule": "recall", "of": own.fact}]}]
    each = place.proved(claim, proof)
    e, g, zero = (algebra.function(source, body, x) for body in (difference(integral.tree, own.value), own.value, ZERO))
    equal = by_law(place, "mean of zeros", [each], e=e)
    small = by_law(place, "domination", [each], e=e, g=zero)
    is_finite = place.stated(Call(FINITE, (generator(MEAN, own.value, source, [x]),)), Effort.FULL)
    return list(found(each, equal, by_law(place, "finite combination", [small, is_finite], e=e, g=g, r=ONE)))
