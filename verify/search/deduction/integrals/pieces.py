"""Facts about one integral: its pieces, its sign, and how it compares with another."""

from collections.abc import Sequence

from ....language.abstract.formulas import both
from ....language.heads import MEAN
from ....language.tree import ZERO, Call, Node, difference
from ..algebra import head_of
from ..facts import Fact
from ..place import Effort, Place
from .finiteness import finite
from .premises import by_law, established, is_plain, within_domains
from .terms import ENDLESS, Integral, in_order
from .values import Primitive, from_antiderivative, valued


def split(place: Place, integral: Integral, points: Sequence[Node]) -> tuple[list[Fact], list[Integral]]:
    """At each of the points that is known to lie between its ends. The pieces come with the facts."""
    for point in (point for point in points if point not in (*integral.ends, *ENDLESS)):
        if is_plain(place, both(in_order(integral.low, point), in_order(point, integral.high))):
            if not (fact := by_law(place, "split integral", [finite(place, integral)], e=integral.e, m=point)):
                break
            others, known = [each for each in points if each != point], place.having([fact])
            left, right = (
                split(known, integral.over(*ends), others) for ends in ((integral.low, point), (point, integral.high))
            )
            return [fact, *left[0], *right[0]], [*left[1], *right[1]]
    return [], [integral]


def sign(place: Place, integral: Integral) -> Fact | None:
    if place.prove(in_order(integral.high, integral.low), Effort.PLAIN) is not None:
        return by_law(place, "integral of zeros", e=integral.e)
    place = within_domains(place, integral)
    return by_law(place, "integral", [finite(place, integral)], e=integral.e)


def compared(
    place: Place, integral: Integral, lower: Node, is_strict: bool = False, primitive: Primitive | None = None
) -> list[Fact]:
    """That it is at least the integral of a lower bound, with what is known of that."""
    excess, other = integral.having(difference(integral.body, lower)), integral.having(lower)
    is_thorough = not place.prover.is_brief or any(head_of(part) == MEAN for part in integral.unknown_parts())
    is_above = excess.everywhere(Call(">=", (excess.body, ZERO)))
    if excess.body == ZERO or not (order := established(place, is_above, is_thorough)):
        return []
    value = from_antiderivative(place, other, primitive) if primitive else valued(place, other)
    known = [order, finite(place.having([value.fact]) if value else place, excess)]
    strict = by_law(place, "positive integral", known, e=excess.e) if is_strict else None
    fact = strict or by_law(place, "integral", known, e=excess.e)
    return [fact, *([value.fact] if value else [])] if fact else []
