"""Text that can be read in two ways is read in both, and refused."""

from collections.abc import Callable
from typing import TypeVar

from ...language.errors import InputError

_Reading = TypeVar("_Reading")


class Doubts:
    def __init__(self, takes_second: bool = False) -> None:
        self._takes_second = takes_second
        self.advice: str | None = None

    def second(self, advice: str) -> bool:
        """Whether to take the second of two readings here. Only the first doubt of a text is ever read that way."""
        is_first, self.advice = self.advice is None, self.advice or advice
        return is_first and self._takes_second


def only_reading(read: Callable[[Doubts], _Reading], show: Callable[[_Reading], str]) -> _Reading:
    doubts = Doubts()
    reading = read(doubts)
    if doubts.advice is None:
        return reading
    first, second = show(reading), show(read(Doubts(takes_second=True)))
    raise InputError(f"it is ambiguous, and could mean\n  {first}\nor\n  {second}\n{doubts.advice}.")
