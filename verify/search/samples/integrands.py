"""The expressions whose means bound a quantity, and random rows on which to compare them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from ...checker.interface.proofs import Region
from ...checker.interface.samples import Quantity, RowPoint, Rows, determines, written
from ...derived.samples.cases import cases_of, known_on_a_row, used_columns
from ...language.binding import substitute
from ...language.tree import ONE, ZERO, Call, Node, Symbol, call, difference, variables
from ...numeric.arrays import Floats
from ...numeric.draws import Draws, draw

ROWS = 5_000
NOISE = 1e-11
LARGEST_FACTOR = 16  # A ratio that exceeds this is taken to be unbounded.

_SIMPLE = sorted(
    {Fraction(top, bottom) for bottom in range(1, 5) for top in range(bottom * LARGEST_FACTOR + 1)}
    | {Fraction(1, bottom) for bottom in range(1, 65)}
)


@dataclass(frozen=True)
class Term:
    """A term of a lemma, before it has a weight. `fields` are those of its record in the certificate."""

    integrand: Node
    value: Node
    fields: Mapping[str, str | Node] = field(hash=False)


def least_factor(smaller: Floats, larger: Floats | float = 1.0) -> Fraction | None:
    """The least simple k >= 0 with smaller <= k*larger on every draw."""
    smaller, larger = np.broadcast_arrays(smaller, larger)
    with np.errstate(all="ignore"):
        ratio = np.max((smaller - NOISE) / larger, where=larger > 0, initial=0)
    factor = next((k for k in _SIMPLE if k >= ratio - 1e-6), None)
    return factor if factor is not None and np.all(smaller <= float(factor) * larger + 1e3 * NOISE) else None


class RowTable:
    """`region` holds what is known of the scalars."""

    def __init__(self, rows: Rows, region: Region) -> None:
        self.rows, self.region = rows, region
        everything = call("+", *map(Symbol, rows.columns))
        cases = cases_of(rows, everything)
        parts = []
        for seed, case in enumerate(cases):
            free = [name for name in rows.columns if name not in case]
            drawn = self._draw(known_on_a_row(rows, everything, case), free, ROWS // len(cases), seed)
            parts.append(Draws(drawn.columns | {name: drawn(value) for name, value in case.items()}, drawn.count))
        self.draws = Draws.joined(parts)

    def _draw(self, facts: Sequence[Node], names: Sequence[str], count: int, seed: int = 0) -> Draws:
        scalars, measured = self.rows.quantities.scalars.domains, self.rows.quantities.by_name
        # A premise knows only of the quantities that it names, so what relates two of them is left out.
        facts = [*(fact for fact in self.region.facts if len(fact.free.intersection(measured)) < 2), *facts]
        return draw(facts, [*scalars, *names], self.region.integers, count, seed)

    def pairs(self, function: Node, point: RowPoint) -> Draws:
        """Rows with their twins, which have the larger point."""
        order = Call("<", (point.symbol, self.rows.twins[point.symbol.name]))
        names = used_columns(self.rows, [function, order])
        both = [own for name in names for own in (name, self.rows.twins[name].name)]
        known = known_on_a_row(self.rows, call("+", function, order), {}, with_twin=True)
        return self._draw([order, *known], both, ROWS // 2)

    def value(self, quantity: Quantity) -> Term:
        return Term(self.rows.integrand(quantity), quantity.symbol, {"kind": "value", "of": quantity.symbol.name})

    def priced(self, quantity: Quantity, source: Quantity) -> Term:
        fields = {"kind": "prices", "of": quantity.symbol.name, "from": source.symbol.name}
        return Term(self.rows.price(source, quantity.sample), quantity.symbol, fields)

    def above(self, quantity: Quantity) -> Iterator[Term]:
        """Terms whose mean is at least the quantity."""
        rows, head = self.rows, quantity.use.head
        if head not in ("dce", "lower_dce"):
            yield self.value(quantity)
            return
        if quantity in rows.prices:
            yield self.priced(quantity, quantity)
        for name, point in rows.points.items():
            if rows.labels[point.sample] == rows.labels[quantity.sample] and point.kind in (
                "prediction",
                "bin",
                "interval",
                "dce",
                head,
            ):
                fields = {"kind": "calibrated", "of": quantity.symbol.name, "at": name}
                yield Term(rows.distance(point.rate, quantity.sample), quantity.symbol, fields)

    def costs(self) -> Iterator[Term]:
        """What a comparison may have to pay for: a changed row, a moved prediction, the width of a bin."""
        rows = self.rows
        for sample, mark in rows.replaced.items():
            yield Term(mark, call("/", ONE, rows.quantities.size(sample)), {"kind": "replaced", "of": sample})
        for quantity, point in rows.point_of.items():
            if quantity.use.head == "mean_distance":
                yield self.value(quantity)
            elif point.kind == "bin":
                yield Term(call("/", ONE, point.bins), call("/", ONE, point.bins), {})

    def centres(self, *terms: Term) -> list[RowPoint | None]:
        """The points at which to trade the label for its rate."""
        names = frozenset().union(*(variables(term.integrand) for term in terms))
        bounded = (self.rows.bounded(q, {}, {}) for q in self.rows.extremes if q.symbol.name in names)
        names = names.union(*map(variables, bounded))
        return [point for point in self.rows.points.values() if point.rate.name in names] or [None]

    def centred(self, integrand: Node, centre: RowPoint | None) -> Node:
        """An expression with the same mean, and with as little of the label left in it as can be."""
        if centre is None or (slope := self.label_slope(integrand, centre)) == ZERO:
            return integrand
        y = self.rows.labels[centre.sample]
        return written("x - slope*(y - rate)", x=integrand, slope=slope, y=y, rate=centre.rate)

    def label_slope(self, integrand: Node, point: RowPoint) -> Node:
        """What a label of 1 adds, as nearly as a function of the point can say."""
        label = self.rows.labels[point.sample].name
        if label not in variables(integrand):
            return ZERO
        return self.moved(difference(*(substitute(integrand, {label: y}) for y in (ONE, ZERO))), point)

    def moved(self, tree: Node, point: RowPoint) -> Node:
        """With each column that is no function of the point replaced by its like at the point."""
        alike: dict[str, Node] = {}
        for name in variables(tree) & self.rows.columns.keys():
            column = self.rows.columns[name]
            if not (column.point and determines(point, column.point, self.region)):
                is_place = name in self.rows.points
                alike[name] = (
                    self.rows.best[column.maximiser, point]
                    if column.maximiser
                    else point.symbol
                    if is_place
                    else point.rate
                )
        return substitute(tree, alike)
