"""Independent runs, each with its own random numbers."""

from collections.abc import Callable
from typing import TypeVar

Found = TypeVar("Found")
Seed = tuple[int, int]  # the user's seed and the run's number, for numpy.random.default_rng


def repeat(run: Callable[[Seed], Found], seed: int, count: int, first: int = 0) -> list[Found]:
    """Every setting gets the same seeds, so two settings differ by nothing else."""
    return [run((seed, number)) for number in range(first, first + count)]
