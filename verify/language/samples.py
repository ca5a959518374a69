"""Finite samples with exact entries, and their form in witnesses."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from .errors import InputError, TooLarge
from .expansion import read_rational, require_rational
from .tree import MAX_NUMBER_BITS, Call, Node, number

MAX_ROWS = 2_000


class Row(NamedTuple):
    prediction: Fraction
    label: int
    weight: Fraction = Fraction(1)

    def entries(self) -> tuple[Node, ...]:
        return number(self.prediction), number(self.label), number(self.weight)


@dataclass(frozen=True)
class Sample:
    rows: tuple[Row, ...]

    def __post_init__(self) -> None:
        if not self.rows:
            raise InputError("a sample has at least one row")
        if sum(map(int.bit_length, {row.weight.denominator for row in self.rows})) > MAX_NUMBER_BITS:
            raise TooLarge(f"the denominators of a sample's weights have more than {MAX_NUMBER_BITS:,} bits in all")
        for row in self.rows:
            if not (0 <= row.prediction <= 1 and row.label in (0, 1) and row.weight > 0):
                raise InputError("a sample's predictions are in [0, 1], its labels 0 or 1, its weights positive")

    @property
    def size(self) -> Fraction:
        return sum((row.weight for row in self.rows), Fraction(0))

    @property
    def predictions(self) -> list[Fraction]:
        """The distinct predictions, in increasing order."""
        return sorted({row.prediction for row in self.rows})

    def to_tree(self) -> Call:
        return Call("sample", tuple(Call(",", row.entries()) for row in self.rows))

    def to_json(self) -> dict[str, Any]:
        return {
            "y_prob": [str(row.prediction) for row in self.rows],
            "y_true": [row.label for row in self.rows],
            "count": [int(row.weight) if row.weight.denominator == 1 else str(row.weight) for row in self.rows],
        }

    @staticmethod
    @lru_cache(maxsize=256)
    def from_tree(literal: Node) -> Sample:
        if not (isinstance(literal, Call) and is_sample(literal)):
            raise InputError("this is not one particular sample")
        return _from_rows([[require_rational(e) for e in row.args] for row in literal.args if isinstance(row, Call)])

    @staticmethod
    def from_json(data: object) -> Sample:
        if not isinstance(data, dict) or data.keys() - {"count"} != {"y_prob", "y_true"}:
            raise InputError("a sample is given as y_prob, y_true and (optionally) count")
        if not all(isinstance(column, list) for column in data.values()):
            raise InputError("y_prob, y_true and count must be lists")
        if len({len(column) for column in data.values()}) > 1:
            raise InputError("y_prob, y_true and count must have the same length")
        if len(data["y_prob"]) > MAX_ROWS:
            raise TooLarge(f"a sample has more than {MAX_ROWS:,} rows")
        columns = data["y_prob"], data["y_true"], data.get("count", [1] * len(data["y_prob"]))
        return _from_rows([list(map(read_rational, row)) for row in zip(*columns, strict=True)])


def is_sample(node: Node) -> bool:
    return isinstance(node, Call) and node.head == "sample"


def _from_rows(rows: list[list[Fraction]]) -> Sample:
    if any(label.denominator != 1 for _, label, _ in rows):
        raise InputError("a label is 0 or 1")
    return Sample(tuple(Row(prediction, int(label), weight) for prediction, label, weight in rows))
