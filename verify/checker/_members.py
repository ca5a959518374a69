"""The members of the finite collections, and how many of them may be listed."""

import math
from collections.abc import Iterator
from itertools import combinations, pairwise, product

from ..language._errors import TooLarge
from ..language._printing import to_text
from ..language._tree import Node

MAX_MEMBERS = 100_000
MAX_DRAWS = 10**12


class TooMany(TooLarge):
    """An enumeration is past its limit."""


def check_size(collection: Node, size: int, limit: int = MAX_MEMBERS) -> None:
    if size > limit:
        shown = f"{size:,}" if size < 10**15 else f"about 1e{math.log10(size):.0f}"
        raise TooMany(f"{to_text(collection)[:80]} takes {shown} terms to enumerate; the limit is {limit:,}")


def integers(collection: Node, first: int, end: int) -> range:
    check_size(collection, end - first)
    return range(first, end)


def signs(collection: Node, length: int) -> Iterator[tuple[int, ...]]:
    if length > MAX_MEMBERS.bit_length() - 1:
        raise TooMany(f"{to_text(collection)[:80]} takes 2**{length} terms to enumerate; the limit is {MAX_MEMBERS:,}")
    return product((-1, 1), repeat=length)


def types(collection: Node, draws: int, rows: int) -> Iterator[tuple[int, ...]]:
    """Each way to say how many of the draws fall on each row."""
    if draws > MAX_DRAWS:
        raise TooMany(f"{to_text(collection)[:80]} has more than {MAX_DRAWS:,} draws")
    places = draws + rows - 1
    check_size(collection, math.comb(places, rows - 1))
    bars = combinations(range(places if rows > 1 else 0), rows - 1)
    return (tuple(right - left - 1 for left, right in pairwise((-1, *inner, places))) for inner in bars)
