"""A mean over independent draws, reduced to means over the few draws that it reads."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import compress, permutations

from ...checker.interface.abstract import PRODUCTS, of_product
from ...language.abstract.domains import indices, vector_length
from ...language.binding import replaced
from ...language.heads import ENTRY, MEAN, PRODUCT_OF
from ...language.tree import ONE, ZERO, Call, Node, Symbol, difference, variables
from ..reals.drafts import attempt
from . import sums
from .algebra import Algebra, head_of, subterms, tree_of
from .facts import Fact
from .matching import Pool
from .place import Effort, Place, found

_SIGN = Call("signs", (ONE,))


def reads_few_draws(place: Place, loop: Call) -> bool:
    return (
        loop.head == MEAN
        and head_of(loop.args[1]) in PRODUCTS
        and entries_read(*place.algebra.opened(loop)) is not None
    )


def facts(place: Place, pool: Pool) -> Iterator[Fact]:
    means = pool.headed(MEAN)[: sums.MAX_LOOPS]
    return found(*(reduced(place, loop, means) for loop in means))


def reduced(place: Place, loop: Call, others: Sequence[Call]) -> Fact | None:
    """An equation for the mean, and perhaps that it is finite. The other means at hand say which form is wanted."""
    if loop.head != MEAN or head_of(loop.args[1]) not in PRODUCTS:
        return None
    with attempt():
        if loop.args[1] == _SIGN:
            return place.law("fair sign", e=place.algebra.terms_of(loop))
        return _by_marginals(place, loop) or _by_halves(place, loop, others) or _as_draws(place, loop, others)
    return None


def entries_read(draws: Symbol, body: Node) -> list[Call] | None:
    """Its entries of the draws, unless it reads them in another way too."""
    entries = [term for term in subterms(body) if term.head == ENTRY and term.args[0] == draws]
    for entry in entries:
        body = replaced(body, entry, ONE)
    return (
        None if draws.name in variables(body) or any(draws.name in variables(e.args[1]) for e in entries) else entries
    )


def _of_one_draw(algebra: Algebra, body: Node, entry: Call) -> Call:
    shape = algebra.shapes.of(entry)
    draw = algebra.shapes.new("x", shape)
    return algebra.function(shape, replaced(body, entry, draw), draw)


def _by_marginals(place: Place, loop: Call) -> Fact | None:
    algebra, source = place.algebra, loop.args[1]
    draws, body = algebra.shapes.opened(loop)
    places = indices(algebra.term(of_product("n", source, algebra.shapes)))
    if isinstance(body, Call) and (body.head, body.args[1:2]) == (PRODUCT_OF, (places,)):
        index, factor = algebra.shapes.opened(body)
        if entries_read(draws, factor) == [entry := Call(ENTRY, (draws, index))]:
            e = algebra.function(body.args[1], _of_one_draw(algebra, factor, entry), index)
            return place.law("all draws", Effort.FULL, e=e, S=source)
    entries = entries_read(draws, body) or []
    if any(not variables(entry.args[1]) <= variables(loop) for entry in entries):
        return None
    if len(entries) == 1:
        return place.law("draw", Effort.FULL, e=_of_one_draw(algebra, body, entries[0]), S=source, i=entries[0].args[1])
    if len(entries) != 2:
        return None
    [monomial] = algebra.polynomial(body)
    factors: Sequence[Node] = [
        tree_of({tuple(p for p in monomial if entry in subterms(p[0])): Fraction(1)}) for entry in entries
    ]
    if isinstance(body, Call) and body.head == "inner":
        factors = body.args if entries[0] in subterms(body.args[0]) else body.args[::-1]
    if place.prove(Call("!=", tuple(entry.args[1] for entry in entries)), Effort.LIGHT) is None:
        return None
    if any(entries_read(draws, factor) != [entry] for factor, entry in zip(factors, entries, strict=True)):
        return _between(place, loop.args[1], body, entries)
    e, g = (_of_one_draw(algebra, factor, entry) for factor, entry in zip(factors, entries, strict=True))
    return place.law("two draws", Effort.FULL, e=e, g=g, S=source, i=entries[0].args[1], j=entries[1].args[1])


def _between(place: Place, source: Node, body: Node, entries: list[Call]) -> Fact | None:
    """For a term that does not split into one factor for each of two draws, the draws are split between those."""
    algebra = place.algebra
    is_rising = (
        place.prove(Call("<", (a.args[1], b.args[1])), Effort.LIGHT) is not None for a, b in permutations(entries)
    )
    pair = next(compress(permutations(entries), is_rising), None)
    if not (pair and isinstance(source, Call) and source.head != "independent"):
        return None
    cut = pair[1].args[1]
    halves = [Call(source.head, (*source.args[:-1], count)) for count in (cut, difference(source.args[-1], cut))]
    x, y = (algebra.shapes.new("S", algebra.shapes.member(half)) for half in halves)
    body = replaced(replaced(body, pair[0], Call(ENTRY, (x, pair[0].args[1]))), pair[1], Call(ENTRY, (y, ZERO)))
    return place.law("split draws", Effort.FULL, e=algebra.function(halves[0], algebra.function(halves[1], body, y), x))


def _by_halves(place: Place, loop: Call, others: Sequence[Call]) -> Fact | None:
    """Of a mean of means, if one over all their draws is at hand."""
    algebra = place.algebra
    nested = sums.nested_terms(algebra, loop)
    if not nested or head_of(nested[0].args[1]) != head_of(loop.args[1]):
        return None
    first, second = (of_product("n", each.args[1], algebra.shapes) for each in (loop, nested[0]))
    lengths = [
        vector_length(algebra.shapes.carrier(each.args[1]))
        for each in others
        if head_of(each.args[1]) == head_of(loop.args[1])
    ]
    is_wanted = algebra.term(Call("+", (first, second))) in lengths
    return place.law("split draws", Effort.FULL, e=nested[1]) if is_wanted else None


def _as_draws(place: Place, loop: Call, others: Sequence[Call]) -> Fact | None:
    is_wanted = any(head_of(each.args[1]) == "iid" and _SIGN in subterms(each.args[1]) for each in others)
    return (
        place.law("signs", e=place.algebra.terms_of(loop)) if is_wanted and head_of(loop.args[1]) == "signs" else None
    )
