"""Random numbers for many unknowns at once, each from a few choices of its own."""

from collections.abc import Sequence

import numpy as np

from ...numeric.arrays import Floats

COPIED = 0.15  # the chance that an unknown takes an earlier one's number: claims are often tight where two are equal


class Lottery:
    """From each unknown's choices and their odds. It works on indices into the list of all the choices."""

    def __init__(self, choices: Sequence[tuple[Floats, Floats]]) -> None:
        self._numbers = np.unique(np.hstack([[], *(numbers for numbers, _ in choices)]))
        self._indices = [self._numbers.searchsorted(numbers) for numbers, _ in choices]
        self._is_allowed = np.zeros((len(choices), len(self._numbers)), dtype=bool)
        for allowed, indices in zip(self._is_allowed, self._indices, strict=True):
            allowed[indices] = True
        totals = [(odds / odds.sum()).cumsum() for _, odds in choices]
        self._shares = [total / total[-1] for total in totals]

    def drawn(self, rng: np.random.Generator, size: int) -> Floats:
        """A row for each unknown."""
        drawn = np.empty((len(self._indices), size), dtype=np.intp)
        for place, uniform in enumerate(rng.random(drawn.shape)):
            drawn[place] = self._indices[place][self._shares[place].searchsorted(uniform, side="right")]
        for place in range(1, len(drawn)):
            earlier, columns = rng.integers(place, size=size), (rng.random(size) < COPIED).nonzero()[0]
            copied = drawn[earlier[columns], columns]
            is_fitting = self._is_allowed[place][copied]
            drawn[place][columns[is_fitting]] = copied[is_fitting]
        return self._numbers[drawn]
