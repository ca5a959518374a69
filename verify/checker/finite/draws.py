"""Independent draws from distributions with finitely many atoms, written out with their weights."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, reduce
from itertools import accumulate, product

from ...language.abstract.domains import indices
from ...language.binding import body_at, fresh, generator, map_arguments, replaced
from ...language.heads import ALL, ANY, ENTRY, MEAN, SAMPLE_OF, SUM_OF, SUPREMUM
from ...language.tree import ONE, Call, Node, number, variables
from ..outcomes import Undecided
from ..work import spend
from .members import all_types
from .structures import MAX_MEMBERS, Listed, Product, arithmetic, listing

_SYMMETRIC = (SUM_OF, MEAN, SAMPLE_OF, SUPREMUM, ALL, ANY)


def in_order(sources: Sequence[Listed]) -> Listed:
    """Each member is a vector, with one draw from each source."""
    members = listing(Product(sources)).members
    spend(len(members))
    return Listed(members, [multiplied(each) for each in product(*(source.weights or () for source in sources))])


def by_types(source: Listed, count: int) -> Listed:
    """Each member lists the atoms that are drawn, and has for their weights how often each is."""
    weights, members, chances = source.weights or (), [], []
    if len(weights) == 1:
        return Listed([Listed(source.members, [number(count)])], [ONE])
    if count > MAX_MEMBERS or math.comb(count + len(weights) - 1, count) > MAX_MEMBERS:
        raise Undecided(f"the draws have more than {MAX_MEMBERS:,} types")
    for counts in all_types(number(count), count, len(weights)):
        spend(len(counts))
        drawn = [place for place, times in enumerate(counts) if times]
        members.append(Listed([source.members[k] for k in drawn], [number(counts[k]) for k in drawn]))
        orders = number(math.prod(map(math.comb, accumulate(counts), counts)))
        chances.append(multiplied([orders, *(arithmetic("**", weights[k], number(counts[k])) for k in drawn)]))
    return Listed(members, chances)


@lru_cache(maxsize=256)
def unordered(mean: Call) -> Call | None:
    """The same mean over iid(D, n), with each loop over the draws made one over their type.

    There is none unless S stands only as S[i], in loops over range(n) that read i in no other way.
    """
    source, draws = mean.args[1], fresh("S")
    assert isinstance(source, Call)

    def changed(tree: Node) -> Node:
        if draws.name not in variables(tree):
            return tree
        if not isinstance(tree, Call):
            raise Undecided("the order of the draws may matter")
        if tree.head in _SYMMETRIC and tree.args[1] == indices(source.args[1]) and not tree.args[3:]:
            index, atom = fresh("i"), fresh("x")
            body = replaced(body_at(tree, index), Call(ENTRY, (draws, index)), atom)
            if index.name not in variables(body):
                return generator(tree.head, changed(body), draws, [atom])
        return map_arguments(tree, changed)

    with suppress(Undecided):
        return generator(MEAN, changed(body_at(mean, draws)), source, [draws])
    return None


def multiplied(factors: Sequence[Node]) -> Node:
    return reduce(lambda total, factor: arithmetic("*", total, factor), factors, ONE)
