"""The expressions whose mean over the rows is known, or bounded. docs/sample-proofs.md says why."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from ....language.binding import substitute
from ....language.printing import to_text
from ....language.tree import ONE, ZERO, Call, Node, call, is_whole, variables
from ...algebra.normal_form import expanded
from ...algebra.terms import UNIT, sum_tree
from ...definedness import resolve
from ...fields import field
from ...metrics.definitions import Functions, V
from ...outcomes import CertificateError
from ...region import Region
from .quantities import Quantity
from .rows import RowPoint, Rows, facts, in_range, position_at, written

_Entry = TypeVar("_Entry")
Fields = dict[str, Any]
Role = Literal["whole", "defined", "sign", "bound", "pair", "estimate", "opposite", "row"]


@dataclass(frozen=True, eq=False)
class Condition:
    """What must hold on every row and second row that meet `given`. The other fields only advise its proof."""

    role: Role
    claim: Node
    given: tuple[Call, ...] = ()
    by_label: bool = False


@dataclass(frozen=True)
class Mean:
    """Under the conditions, the mean of `integrand` stands in this relation to `value`."""

    integrand: Node
    relation: str
    value: Node
    conditions: tuple[Condition, ...] = ()


class Means:
    def __init__(self, rows: Rows, region: Region) -> None:
        self._rows, self._quantities, self._region = rows, rows.quantities, region
        self._by_name = {quantity.symbol.name: quantity for quantity in rows.point_of}

    def read(self, term: Fields) -> Mean:
        return _named(term, "kind", _KINDS)(self, term)

    def _value(self, term: Fields) -> Mean:
        quantity = _named(term, "of", self._by_name)
        return Mean(self._rows.integrand(quantity), "==", quantity.symbol)

    def _replaced(self, term: Fields) -> Mean:
        mark = _named(term, "of", self._rows.replaced)
        size = self._quantities.size(term["of"])
        return Mean(mark, "==", call("/", ONE, size))

    def _residual(self, term: Fields) -> Mean:
        point = _named(term, "at", self._rows.points)
        g, y = self._function_of(point, term, "function"), self._rows.labels[point.sample]
        return Mean(written("g*(y - rate)", g=g, y=y, rate=point.rate), "==", ZERO)

    def _calibrated(self, term: Fields) -> Mean:
        quantity, point = _named(term, "of", self._by_name), _named(term, "at", self._rows.points)
        if quantity.use.head not in ("dce", "lower_dce"):
            raise CertificateError(f"{to_text(quantity.use)} is not a distance to calibration")
        if self._rows.labels[point.sample] != self._rows.labels[quantity.sample]:
            raise CertificateError(f"{point.rate.name} is calibrated for other labels")
        if point.kind == "lower_dce" != quantity.use.head:
            raise CertificateError("dce needs one calibrated prediction for each row, not a random one")
        return Mean(self._rows.distance(point.rate, quantity.sample), ">=", quantity.symbol)

    def _prices(self, term: Fields) -> Mean:
        quantity, priced = (_named(term, name, self._by_name) for name in ("of", "from"))
        if not {quantity, priced} <= self._rows.prices.keys():
            raise CertificateError("only lower_dce has prices")
        return Mean(self._rows.price(priced, quantity.sample), "==" if priced == quantity else "<=", quantity.symbol)

    def _trial(self, term: Fields) -> Mean:
        quantity = _named(term, "of", self._by_name)
        functions, point = quantity.functions, self._rows.point_of[quantity]
        if functions is None:
            raise CertificateError(f"{to_text(quantity.use)} is not a maximum over functions")
        g, h = self._function_of(point, term, "function"), self._rows.any_h
        payoff, value, allowed = self._rows.payoff(quantity, h), quantity.symbol, in_range(functions, g)
        mean = Mean(payoff, "<=", value)
        if functions.kind == "intervals":
            mean = self._of_a_mixture(quantity, term)
            allowed = facts("-1 <= g <= 1", g=g) if "opposite" in term else allowed
        elif "estimate" in term:
            estimate = self._row_text(term, "estimate")
            below = Condition("estimate", Call(">=", (payoff, estimate)), in_range(functions, h), by_label=True)
            mean = Mean(estimate, "<=", value, (below,))
        admissible: list[Condition] = []
        if not self._rows.is_in_class(g, functions, point):
            admissible = [Condition("bound", bound) for bound in allowed]
            admissible += self._between_rows(functions, point, g, term)
        integrand = substitute(mean.integrand, {h.name: g})
        return replace(mean, integrand=integrand, conditions=(*admissible, *mean.conditions))

    def _of_a_mixture(self, quantity: Quantity, term: Fields) -> Mean:
        """An indicator is 0 or 1, so its payoff is linear in it, and no mixture of indicators earns more."""
        off, on = (self._rows.payoff(quantity, h) for h in (ZERO, ONE))
        integrand = written("off + h*(on - off)", off=off, on=on, h=self._rows.any_h)
        if "opposite" not in term:
            return Mean(integrand, "<=", quantity.symbol)
        other = _named(term, "opposite", self._by_name)
        if (other.functions, other.sample) != (quantity.functions, quantity.sample):
            raise CertificateError("opposite maxima have the same sample and the same class")
        other_off, other_on = (self._rows.payoff(other, h) for h in (ZERO, ONE))
        mirrored = facts("a == 0 and b == 0 and c + d == 0", a=off, b=other_off, c=on, d=other_on)
        larger = written("(a + b + abs(a - b))/2", a=quantity.symbol, b=other.symbol)
        return Mean(integrand, "<=", larger, tuple(Condition("opposite", fact, by_label=True) for fact in mirrored))

    def _between_rows(self, functions: Functions, point: RowPoint, g: Node, term: Fields) -> list[Condition]:
        """What the class asks of g on two rows, the second of which has the larger prediction."""
        parts = {"g": g, "v": point.symbol, "p": position_at(functions, point.symbol)}
        conditions = [] if functions.position == V else ["p < p2"]
        own: list[Condition] = []
        match functions.kind:
            case "lipschitz":
                conditions = ["g2 - g <= p2 - p", "g - g2 <= p2 - p"]
            case "monotone":
                conditions += ["g <= g2"]
            case "intervals":
                parts["w"] = self._function_of(point, term, "variation")
                conditions += ["g2 - g <= w2 - w", "g - g2 <= w2 - w", "abs(g) + w2 - w + abs(g2) <= 2"]
                own = [Condition("defined", written("0*w == 0", **parts))]
            case "kernel":
                parts["slope"] = self.scalar(term, "slope")
                conditions += ["g2 - g <= slope*(v2 - v)", "g - g2 <= slope*(v2 - v)"]
                own = [Condition("bound", written("3*g**2 + slope**2 <= 2", **parts))]
        of_rows = (*self._rows.columns, *(extreme.symbol.name for extreme in self._rows.extremes))
        if functions.kind not in ("intervals", "kernel") and variables(g).isdisjoint(of_rows):
            return []  # a constant
        parts |= {f"{name}2": substitute(part, self._rows.twins) for name, part in parts.items()}
        order = facts("0 < v < v2 < 1" if functions.infinite_ends else "v < v2", **parts)
        return own + [Condition("pair", written(text, **parts), order) for text in conditions]

    def scalar(self, record: Fields, name: str) -> Node:
        """A number that is defined, and the same on every row."""
        return resolve(self._quantities.scalars.read(field(record, name, str), "number"), self._region)

    def _row_text(self, term: Fields, name: str) -> Node:
        return self._quantities.statement_in(self._quantities.domains).read(field(term, name, str), "number")

    def _function_of(self, point: RowPoint, term: Fields, name: str) -> Node:
        function = self._row_text(term, name)
        for used in sorted(variables(function) - self._quantities.scalars.domains.keys()):
            column = self._rows.columns.get(used)
            if not (column and column.point and determines(point, column.point, self._region)):
                raise CertificateError(f"{used} is not a function of {point.symbol.name}")
        return function


_KINDS = {
    "value": Means._value,
    "trial": Means._trial,
    "residual": Means._residual,
    "calibrated": Means._calibrated,
    "prices": Means._prices,
    "replaced": Means._replaced,
}


def determines(point: RowPoint, other: RowPoint, region: Region) -> bool:
    """Whether rows that share the first point share the second."""
    if point == other or point.sample != other.sample:
        return point == other
    if point.kind == other.kind == "bin":
        top, bottom = expanded(resolve(call("/", point.bins, other.bins), region), region.signs)
        return bottom == UNIT and is_whole(sum_tree(top), region.integers)
    return point.kind == "prediction" and other.kind in ("bin", "interval")


def _named(record: Fields, name: str, table: Mapping[str, _Entry]) -> _Entry:
    key = field(record, name, str)
    if key not in table:
        raise CertificateError(f"the field '{name}' is {key[:40]!r}, which is none of: {', '.join(table)}")
    return table[key]
