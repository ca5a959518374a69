"""A maximum over a range, with a name for the index at which it is attained."""

from collections.abc import Iterable

from ...language.heads import ANY, SUPREMUM
from ...language.tree import Call, Node
from .algebra import closed_terms, is_over_range
from .facts import Fact, Steps
from .place import Place, found

MAX_MAXIMA = 2


def attained(place: Place, trees: Iterable[Node]) -> tuple[Steps, Place, dict[Call, Fact]]:
    """The steps that name the indices, the place after them, and for each new maximum that it is its term there."""
    algebra, steps, equations = place.algebra, Steps(), dict[Call, Fact]()
    maxima = (term for term in closed_terms(trees) if term.head == SUPREMUM and is_over_range(term))
    for maximum in [each for each in maxima if not place.known.recalled(("attained", each))][:MAX_MAXIMA]:
        for fact in found(place.law("maximum", e=algebra.terms_of(maximum))):
            if fact.formula.head == ANY:
                step, place = place.known.memory.setdefault(("maximiser", maximum), place.obtaining(fact))
                place.known.memory.update({("attained", maximum): True, ("obtained", fact.formula): True})
                steps.append(step)
                equations[maximum] = place.known.own[-1]
    return steps, place, equations
