"""The intervals into which a claim in one variable divides its domain."""

from dataclasses import dataclass, replace
from enum import StrEnum

from ...language.domains import Range
from ...language.errors import InputError
from ...language.heads import NEGATION
from ...language.printing import to_text
from ...language.tree import Call, Node, negation


class State(StrEnum):
    HOLDS = "holds"
    FAILS = "fails"
    UNDEFINED = "has no value"
    NEVER_HOLDS = "fails or has no value"
    UNDECIDED = "is not decided"


@dataclass(frozen=True)
class End:
    text: str
    is_closed: bool
    inward: str | None = None  # a decimal just inside a closed form, in case that cannot be proved

    @property
    def other_side(self) -> "End":
        return End(self.text, not self.is_closed)


@dataclass(frozen=True)
class Piece:
    state: State
    low: End
    high: End
    cause: str = ""  # where it has no value: a formula that holds there, and that leaves the claim with none

    @property
    def is_point(self) -> bool:
        return self.low.text == self.high.text

    @property
    def is_empty(self) -> bool:
        return self.is_point and not (self.low.is_closed and self.high.is_closed)

    @property
    def interval(self) -> str:
        low, high = self.low, self.high
        return f"{'[' if low.is_closed else '('}{low.text}, {high.text}{']' if high.is_closed else ')'}"

    @property
    def narrowings(self) -> list["Piece"]:
        """The whole piece, and then the piece with its ends moved in."""
        low, high = (End(end.inward, is_closed=True) if end.inward else end for end in (self.low, self.high))
        return list(dict.fromkeys([self, replace(self, low=low, high=high)]))


def ends_of(domain: Range) -> tuple[End, End]:
    low, high = to_text(domain.low) if domain.low else "-oo", to_text(domain.high) if domain.high else "oo"
    return End(low, not domain.low_open), End(high, not domain.high_open)


def negated(formula: Node) -> Node:
    if isinstance(formula, Call) and formula.head in NEGATION:
        return negation(formula)
    if isinstance(formula, Call) and formula.head in ("and", "or"):
        return Call("or" if formula.head == "and" else "and", tuple(map(negated, formula.args)))
    raise InputError(f"write {to_text(formula)[:60]} out as relations")
