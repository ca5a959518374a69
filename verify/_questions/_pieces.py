"""The intervals into which a claim in one variable divides its domain."""

from dataclasses import dataclass
from enum import StrEnum


class State(StrEnum):
    HOLDS = "holds"
    FAILS = "fails"
    UNDEFINED = "has no value"


@dataclass(frozen=True)
class End:
    text: str
    is_closed: bool
    inward: str | None = None  # a decimal just inside a closed form, in case that cannot be proved


@dataclass(frozen=True)
class Piece:
    state: State
    low: End
    high: End

    @property
    def intervals(self) -> list[str]:
        """The whole piece, and then the piece with its ends moved in."""
        if self.low.text == self.high.text:
            return [_interval(self.low, self.high)]
        inner = [End(end.inward, is_closed=True) if end.inward else end for end in (self.low, self.high)]
        return list(dict.fromkeys([_interval(self.low, self.high), _interval(*inner)]))


def _interval(low: End, high: End) -> str:
    return f"{'[' if low.is_closed else '('}{low.text}, {high.text}{']' if high.is_closed else ')'}"
