"""Independent runs, each with its own random numbers, so that no result depends on the workers."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, delayed
from numpy.random import SeedSequence
from threadpoolctl import ThreadpoolController

Found = TypeVar("Found")

SEEDS = {"quick": 10, "standard": 10, "thorough": 40}


def repeat(runs: Sequence[Callable[[SeedSequence], Found]], seed: int, count: int) -> list[list[Found]]:
    """Each run, `count` times. All the runs get the same seeds, so they differ by their settings alone."""
    seeds = np.random.SeedSequence(seed).spawn(count)
    by_seed = Parallel()(delayed(_on_one_thread)(runs, each) for each in seeds)
    return [list(found) for found in zip(*by_seed, strict=True)]


def _on_one_thread(runs: Sequence[Callable[[SeedSequence], Found]], seed: SeedSequence) -> list[Found]:
    # The number of threads changes the order of a sum, and so its last bits.
    with _thread_pools().limit(limits=1):
        return [run(seed) for run in runs]


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()
