"""The inequalities between the metrics, on one sample. Where the printed one is false, this is its repair."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

Range = tuple[float, float]

_ERRORS = {"lower_dce": 1e-4}
_USUAL_ERROR = 1e-8


class _Side(NamedTuple):
    metric: str
    factor: int = 1
    form: str = "{}"

    def __str__(self) -> str:
        return self.form.format(self.metric if self.factor == 1 else f"{self.factor}*{self.metric}")

    def at(self, value: float) -> float:
        if self.form == _ROOT:
            return math.sqrt(self.factor * value)
        return self.factor * (value**2 if self.form == _SQUARE else value)


_SQUARE, _ROOT = "{}**2", "sqrt({})"
_BOUNDS = (
    ("Eq 3", _Side("smce", 1, _SQUARE), _Side("pgap"), _Side("smce", 2)),
    ("Eq 6", _Side("dual_smce", 2, _SQUARE), _Side("dual_pgap"), _Side("dual_smce", 4)),
    ("Eq 35", _Side("smce"), _Side("dual_smce")),
    ("Eq 39, repaired", _Side("smce"), _Side("lower_dce", 2), _Side("dce", 2)),
    ("Eq 39", _Side("dce"), _Side("smce", 32, _ROOT)),
    ("Eq 43", _Side("dce"), _Side("ece")),
    ("Eq 46", _Side("dce"), _Side("int_ce"), _Side("dce", 16, _ROOT)),
    ("after Eq 56", _Side("lower_dce"), _Side("smce", 2)),
    ("Eq 59", _Side("smce"), _Side("mmce", 3)),
)


@dataclass(frozen=True)
class Bound:
    source: str
    statement: str
    sides: list[Range]
    holds: bool | None  # None if the range known for a metric is too wide to tell


def bounds_on(ranges: Mapping[str, Range]) -> list[Bound]:
    return [_bound(source, sides, ranges) for source, *sides in _BOUNDS if all(side.metric in ranges for side in sides)]


def _bound(source: str, sides: list[_Side], ranges: Mapping[str, Range]) -> Bound:
    def at(side: _Side, end: int, direction: int = 0) -> float:
        error = direction * _ERRORS.get(side.metric, _USUAL_ERROR)
        return side.at(max(ranges[side.metric][end] + error, 0.0))

    is_sure = all(at(left, 1, -1) <= at(right, 0, +1) for left, right in pairwise(sides))
    is_possible = all(at(left, 0, -1) <= at(right, 1, +1) for left, right in pairwise(sides))
    values = [(at(side, 0), at(side, 1)) for side in sides]
    return Bound(source, " <= ".join(map(str, sides)), values, True if is_sure else None if is_possible else False)
