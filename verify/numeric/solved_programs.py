"""The values of the convex programs that have been solved. A run hands them from one worker to the next."""

from collections.abc import Mapping
from hashlib import blake2b

from ..language.samples import Sample

MAX_KEPT = 100_000

Solved = dict[bytes, float | None]  # None if the solvers failed

KNOWN: Solved = {}  # in this process


def key_of(metric: str, sample: Sample) -> bytes:
    return blake2b(repr((metric, sample.rows)).encode(), digest_size=16).digest()


def learn(solved: Mapping[bytes, float | None]) -> None:
    if len(KNOWN) > MAX_KEPT:
        KNOWN.clear()
    KNOWN.update(solved)
