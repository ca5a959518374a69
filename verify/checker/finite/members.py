"""The members of the finite collections, and how many of them may be listed."""

import math
from collections.abc import Iterator
from itertools import combinations, pairwise, product

from ...language.errors import TooLarge
from ...language.printing import to_text
from ...language.tree import Node

MAX_MEMBERS = 100_000
MAX_DRAWS = 10**12
MAX_COUNTS = 10_000_000  # of the types of one iid, each of which has a count for every row


class TooMany(TooLarge):
    """An enumeration is past its limit."""


def check_size(collection: Node, size: int, limit: int = MAX_MEMBERS) -> None:
    if size > limit:
        raise _too_many(collection, _shown(size), limit)


def _shown(size: int) -> str:
    return f"{size:,}" if size < 10**15 else f"about 1e{math.log10(size):.0f}"


def _too_many(collection: Node, size: str, limit: int = MAX_MEMBERS) -> TooMany:
    return TooMany(f"{to_text(collection)[:80]} takes {size} terms to enumerate; the limit is {limit:,}")


def all_integers(collection: Node, first: int, end: int) -> range:
    check_size(collection, end - first)
    return range(first, end)


def all_signs(collection: Node, length: int) -> Iterator[tuple[int, ...]]:
    if length > MAX_MEMBERS.bit_length() - 1:
        raise _too_many(collection, f"2**{length}" if length < 10**15 else f"2**({_shown(length)})")
    return product((-1, 1), repeat=length)


def all_types(collection: Node, draws: int, rows: int) -> Iterator[tuple[int, ...]]:
    """Each way to say how many of the draws fall on each row."""
    if draws > MAX_DRAWS:
        raise TooMany(f"{to_text(collection)[:80]} has more than {MAX_DRAWS:,} draws")
    if min(draws, rows - 1) > 1_000:
        raise _too_many(collection, "more than 2**1000")  # even to count them would take long
    places = draws + rows - 1
    check_size(collection, size := math.comb(places, rows - 1))
    check_size(collection, size * rows, MAX_COUNTS)
    bars = combinations(range(places if rows > 1 else 0), rows - 1)
    return (tuple(right - left - 1 for left, right in pairwise((-1, *inner, places))) for inner in bars)
