"""Sums whose terms read the index itself: as a number, or in a condition."""

from collections.abc import Iterator

from ...language.abstract.formulas import FALSE
from ...language.binding import replaced
from ...language.formulas import TRUE
from ...language.heads import SUM_OF
from ...language.tree import ONE, Call, call, difference, number
from .algebra import bound_on, is_closed, is_comparison, is_over_range, subterms
from .facts import Fact
from .matching import Pool
from .place import Place, found
from .sums import MAX_LOOPS, length_of


def facts(place: Place, pool: Pool) -> Iterator[Fact]:
    for loop in filter(is_over_range, pool.headed(SUM_OF)[:MAX_LOOPS]):
        if loop.args[0] in (loop.args[2], Call("**", (loop.args[2], number(2)))):
            yield from found(place.cited("sum-of-indices", n=length_of(loop)))
        tests = (term.args[0] for term in subterms(place.algebra.opened(loop)[1]) if term.head == "if")
        yield from found(
            *(_by_cases(place, loop, test) for test in tests if isinstance(test, Call) and is_comparison(test))
        )


def _by_cases(place: Place, loop: Call, test: Call) -> Fact | None:
    """Where the condition singles out one index, or changes at one."""
    algebra, (index, body) = place.algebra, place.algebra.opened(loop)
    edge = bound_on(algebra, test, index)
    if not (edge and is_closed(edge) and algebra.shapes.is_whole(edge)):
        return None
    holds, fails = (replaced(body, test, truth) for truth in (TRUE, FALSE))
    if test.head in ("==", "!="):
        terms = algebra.function(loop.args[1], difference(body, fails if test.head == "==" else holds), index)
        return place.cited("one-term", n=length_of(loop), i=edge, g=terms)
    is_rising = algebra.gap(test).get(((index, 1),), 0) > 0
    g, u, v = (
        algebra.function(loop.args[1], each, index) for each in (body, *(holds, fails)[:: -1 if is_rising else 1])
    )
    return place.cited("two-pieces", n=length_of(loop), m=edge if is_rising else call("+", edge, ONE), g=g, u=u, v=v)
