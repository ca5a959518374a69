"""One row of a sample, chosen at random: the real variables that describe it, and what is known of them.

A sample that is made from another shares its row. docs/sample-proofs.md says why each fact holds.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, permutations, product
from typing import Literal

from ....language.binding import replaced, substitute
from ....language.heads import MAXIMUM
from ....language.parser import parse
from ....language.tree import ONE, ZERO, Call, Node, Symbol, call, relations
from ...metrics.definitions import Functions, H, Metric, V, Y
from .quantities import OTHER_V, Quantities, Quantity

Case = dict[str, Node]
Kind = Literal["prediction", "bin", "interval", "dce", "lower_dce"]

_parsed = cache(parse)


def written(formula: str, **parts: Node) -> Node:
    return substitute(_parsed(formula), parts)


def facts(formula: str, **parts: Node) -> tuple[Call, ...]:
    return tuple(relations(written(formula, **parts)))


@dataclass(frozen=True)
class RowPoint:
    """A number in [0, 1] for each row: its prediction, the centre of its bin or interval, or a calibrated u."""

    symbol: Symbol
    kind: Kind
    sample: str
    rate: Symbol  # the mean label of the rows that share the point
    bins: Node = ONE
    width: Node = ZERO  # of an interval


@dataclass(frozen=True)
class Column:
    facts: tuple[Call, ...] = ()
    point: RowPoint | None = None  # the column is a function of this point
    maximiser: Quantity | None = None  # the column is this quantity's best h, at that point


class Rows:
    def __init__(self, quantities: Quantities) -> None:
        self.quantities = quantities
        self.columns: dict[str, Column] = {}
        self.points: dict[str, RowPoint] = {}
        self.labels: dict[str, Symbol] = {}
        self.predictions: dict[str, RowPoint] = {}
        self.replaced: dict[str, Symbol] = {}  # 1 on the one row that replace_one may change, and 0 elsewhere
        self._facts: dict[tuple[tuple[str, ...], bool], dict[Node, None]] = {}
        for name in quantities.samples:
            self._add_sample(name)
        self.point_of = {quantity: self._own_point(quantity) for quantity in quantities.by_name.values()}
        maxima = [quantity for quantity in self.point_of if quantity.functions]
        self.best = {pair: self._add_maximiser(*pair) for pair in product(maxima, self.points.values())}
        self.prices = {q: self._add_prices(q) for q in self.point_of if q.use.head == "lower_dce"}
        self.twins = {name: quantities.variable(f"other_{name}") for name in self.columns}  # of a second row
        self.any_h = quantities.variable("h")
        self.extremes = [quantity for quantity in self.point_of if quantity.bounded]
        for quantity in self.extremes:
            name = self.predictions[quantity.sample].symbol.name
            own = self.columns[name]
            self.columns[name] = replace(own, facts=(*own.facts, self._within_extreme(quantity, {}, {})))

    def payoff(self, quantity: Quantity, h: Node) -> Node:
        assert quantity.metric
        earned = substitute(self._on_row(quantity.metric.payoff, quantity.sample, V, {}), {H.name: h})
        return call("+", earned, self.point_of[quantity].width) if quantity.use.head == "int_ce" else earned

    def bounded(self, extreme: Quantity, first: Mapping[str, Node], second: Mapping[str, Node]) -> Node:
        """The term of a max or min, on two rows. Each is the row itself, {}, or its twin."""
        assert extreme.bounded
        return self._on_row(self._on_row(extreme.bounded, extreme.sample, V, first), extreme.sample, OTHER_V, second)

    def price(self, distance: Quantity, sample: str) -> Node:
        """What a row of the sample is worth, at the prices that attain this lower_dce."""
        zero, one = (self.best[function, self.predictions[sample]] for function in self.prices[distance])
        return written("y*one + (1 - y)*zero", y=self.labels[sample], one=one, zero=zero)

    def integrand(self, quantity: Quantity) -> Node:
        """What the quantity is the mean of."""
        point = self.point_of[quantity]
        if quantity.metric:
            return self.payoff(quantity, self.best.get((quantity, point), H))
        if quantity.use.head == "size" or quantity.bounded:
            return quantity.symbol
        return self.distance(point.symbol, quantity.samples[-1])

    def distance(self, place: Node, sample: str) -> Node:
        return written("abs(u - v)", u=place, v=self.predictions[sample].symbol)

    def is_in_class(self, g: Node, functions: Functions, point: RowPoint) -> bool:
        """Whether g is, at this point, the best h of some maximum over the same functions."""
        return any(h == g and (q.functions, at) == (functions, point) for (q, at), h in self.best.items())

    def facts(self, names: tuple[str, ...], with_twin: bool) -> dict[Node, None]:
        """What holds of these columns wherever it is defined: on a row, and on any second row."""
        if (names, with_twin) not in self._facts:
            rows: list[Mapping[str, Node]] = [{}, self.twins] if with_twin else [{}]
            own = [fact for name in names for fact in self.columns[name].facts]
            each = [substitute(fact, row) for row in rows for fact in own]
            for extreme in self.extremes:
                if self.predictions[extreme.sample].symbol.name in names:
                    each += [self._within_extreme(extreme, *pair) for pair in permutations(rows, 2)]
            self._facts[names, with_twin] = dict.fromkeys((*each, *self._of_pairs(product(names, rows))))
        return self._facts[names, with_twin]

    def options(self, sample: str, needed: Sequence[str]) -> list[Case]:
        """Values for the sample's label and mark, if they are needed. Every row has one of these."""
        label, domain = self.labels[sample], self.quantities.samples[sample]
        labelled: list[Case] = [{label.name: ZERO}, {label.name: ONE}] if label.name in needed else [{}]
        if domain.parent is None:
            return labelled
        if domain.kind == "same_labels":
            return [{}]
        mark, own, parent = self.replaced[sample].name, self.predictions[sample], self.predictions[domain.parent]
        if {mark, label.name, own.symbol.name}.isdisjoint(needed):
            return [{}]
        pairs = [(p, q) for p, q in product(self.points.values(), repeat=2) if _is_alike(p, own, q, parent)]
        same: Case = {label.name: self.labels[domain.parent], **{p.symbol.name: q.symbol for p, q in pairs}}
        same.update((h.name, self.best[m, q]) for (m, at), h in self.best.items() for p, q in pairs if at == p)
        return [{mark: ZERO} | same, *({mark: ONE} | case for case in labelled)]

    def _on_row(self, tree: Node, sample: str, v: Symbol, row: Mapping[str, Node]) -> Node:
        point = self.predictions[sample]
        rate, prediction, label = (
            substitute(column, row) for column in (point.rate, point.symbol, self.labels[sample])
        )
        return substitute(replaced(tree, Call("rate", (Symbol(sample), v)), rate), {v.name: prediction, Y.name: label})

    def _within_extreme(self, extreme: Quantity, first: Mapping[str, Node], second: Mapping[str, Node]) -> Call:
        return Call(
            "<=" if extreme.use.head == MAXIMUM else ">=", (self.bounded(extreme, first, second), extreme.symbol)
        )

    def _of_pairs(self, cells: Iterable[tuple[str, Mapping[str, Node]]]) -> Iterator[Call]:
        values = [
            (column.maximiser, substitute(Symbol(name), row), substitute(column.point.symbol, row))
            for name, row in cells
            if (column := self.columns[name]).maximiser and column.point
        ]
        for (quantity, g, a), (other, h, b) in combinations(values, 2):
            if quantity == other and quantity.functions:
                yield from _between(quantity.functions, g, a, h, b)

    def _add_sample(self, name: str) -> None:
        domain = self.quantities.samples[name]
        if domain.kind == "same_labels" and domain.parent:
            self.labels[name] = self.labels[domain.parent]
        else:
            self.labels[name] = self._add_column(f"y_{name}")
        if domain.kind == "replace_one":
            self.replaced[name] = self._add_column(f"replaced_{name}")
        within = "0 < x < 1" if domain.kind == "interior_sample" else "0 <= x <= 1"
        self.predictions[name] = self._add_point("v", "prediction", name, within)

    def _own_point(self, quantity: Quantity) -> RowPoint:
        """What a maximum's h is a function of, or what a distance is measured from."""
        sample, functions, head = quantity.sample, quantity.functions, quantity.use.head
        v = self.predictions[sample].symbol
        if functions and functions.kind == "binned":
            within = "0 <= x <= 1 and v - 1/(2*bins) <= x <= v + 1/(2*bins)"
            return self._add_point("bin", "bin", sample, within, v=v, bins=functions.bins)
        if head == "int_ce":
            width = self._add_column(f"width_{sample}", "0 <= x <= 1")
            within = "0 <= x <= 1 and v - width/2 <= x <= v + width/2"
            return self._add_point("centre", "interval", sample, within, v=v, width=width)
        if head in ("dce", "lower_dce"):
            return self._add_point("u", "dce" if head == "dce" else "lower_dce", sample, "0 <= x <= 1")
        return self.predictions[sample]

    def _add_column(self, wanted: str, formula: str = "") -> Symbol:
        symbol = self.quantities.variable(wanted)
        self.columns[symbol.name] = Column(facts(formula, x=symbol) if formula else ())
        return symbol

    def _add_point(self, stem: str, kind: Kind, sample: str, within: str, **parts: Node) -> RowPoint:
        symbol = self.quantities.variable(f"{stem}_{sample}")
        rate = symbol if kind in ("dce", "lower_dce") else self.quantities.variable(f"rate_{symbol.name}")
        point = RowPoint(symbol, kind, sample, rate, parts.get("bins", ONE), parts.get("width", ZERO))
        self.points[symbol.name] = point
        self.columns[symbol.name] = Column(facts(within, x=symbol, **parts), point)
        if rate != symbol:  # the row itself counts towards the rate
            self.columns[rate.name] = Column(
                facts("0 <= x <= 1 and y - 1 < x < y + 1", x=rate, y=self.labels[sample]), point
            )
        return point

    def _add_maximiser(self, quantity: Quantity, point: RowPoint) -> Symbol:
        assert quantity.functions
        h = self.quantities.variable(f"h_{quantity.symbol.name}_at_{point.symbol.name}")
        self.columns[h.name] = Column(in_range(quantity.functions, h), point, quantity)
        return h

    def _add_prices(self, distance: Quantity) -> tuple[Quantity, Quantity]:
        """The solution of the dual program: a Lipschitz function for the zeros, and one for the ones."""
        zero, one = (
            replace(
                distance, symbol=Symbol(f"{label}_{distance.symbol.name}"), metric=Metric(H, Functions("lipschitz"))
            )
            for label in ("zero", "one")
        )
        for point in self.points.values():
            parts = {"u": point.symbol}
            for stem, function, formula in (
                ("zero", zero, "-u <= zero <= u"),
                ("one", one, "u - 1 <= one <= 1 - u and u*one + (1 - u)*zero <= 0"),
            ):
                parts[stem] = self.best[function, point] = h = self._add_maximiser(function, point)
                self.columns[h.name] = Column(facts(formula, **parts), point, function)
        return zero, one


def in_range(functions: Functions, h: Node) -> tuple[Call, ...]:
    return facts("0 <= h <= 1" if functions.kind == "intervals" else "-b <= h <= b", h=h, b=functions.bound)


def position_at(functions: Functions, point: Node) -> Node:
    return substitute(functions.position, {V.name: point})


def _between(functions: Functions, g: Node, a: Node, h: Node, b: Node) -> tuple[Call, ...]:
    """What the class says of a function that is g at a, and h at b."""
    formula = {
        "lipschitz": "g - h <= abs(b - a) and h - g <= abs(b - a)",
        "monotone": "(h - g)*(b - a) >= 0",
        "kernel": "(h - g)**2 <= 2*abs(b - a)",
    }.get(functions.kind)
    return facts(formula, g=g, h=h, a=position_at(functions, a), b=position_at(functions, b)) if formula else ()


def _is_alike(point: RowPoint, own: RowPoint, other: RowPoint, parents: RowPoint) -> bool:
    """Whether the two points are the same function of the predictions `own` and `parents`."""
    is_shared = point.kind == other.kind and point.kind in ("prediction", "bin") and point.bins == other.bins
    return is_shared and (point.sample, other.sample) == (own.sample, parents.sample)
