"""Functions to try in a maximum: the shapes that another term suggests, each as large as the class allows."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

import numpy as np

from ...checker.interface.algebra import derivative
from ...checker.interface.metrics import Functions
from ...checker.interface.samples import Quantity, position_at, written
from ...checker.outcomes import Undecided
from ...language.binding import substitute
from ...language.formulas import times
from ...language.tree import ONE, ZERO, Call, Node, Symbol, call, number, variables, walk
from ...numeric.arrays import Floats
from ...numeric.draws import Draws
from .integrands import NOISE, RowTable, Term, least_factor

_STEPS = 16  # of h, at which a payoff's curvature is measured


@dataclass(frozen=True)
class TrialFunction:
    """scale*shape is in the class of the quantity. `pace`, times the scale, is the slope or variation that shows it."""

    quantity: Quantity
    shape: Node
    scale: Node
    pace: Node = ZERO
    opposite: Quantity | None = None


class TrialFunctions:
    def __init__(self, table: RowTable) -> None:
        self._table, self._rows = table, table.rows
        self._pairs = cache(table.pairs)
        self._fitted = cache(self._fit)
        self.curvature = cache(self._curvature)

    def suggested(self, quantity: Quantity, source: Quantity, term: Term) -> list[TrialFunction]:
        """For a maximum that is to exceed the mean of a term, which is the source's."""
        shapes = dict.fromkeys(self._shapes(quantity, source, term))
        signed = (signed for shape in shapes for signed in (shape, call("-", shape)))
        return [trial for shape in signed for trial in self._fitted(quantity, source.functions, shape)]

    def term(self, trial: TrialFunction, estimate: Node | None = None) -> Term:
        quantity, g, h = trial.quantity, times(trial.scale, trial.shape), self._rows.any_h
        fields: dict[str, str | Node] = {"kind": "trial", "of": quantity.symbol.name, "function": g}
        payoff, value = self._rows.payoff(quantity, h), quantity.symbol
        kind = quantity.functions and quantity.functions.kind
        if estimate:
            fields["estimate"] = payoff = estimate
        if kind in ("kernel", "intervals"):
            fields["slope" if kind == "kernel" else "variation"] = times(trial.scale, trial.pace)
        if kind == "intervals":
            payoff = written(
                "a + h*(b - a)", a=self._rows.payoff(quantity, ZERO), b=self._rows.payoff(quantity, ONE), h=h
            )
        if trial.opposite:
            fields["opposite"] = trial.opposite.symbol.name
            return Term(
                substitute(payoff, {h.name: g}),
                written("(a + b + abs(a - b))/2", a=value, b=trial.opposite.symbol),
                fields,
            )
        return Term(substitute(payoff, {h.name: g}), value, fields)

    def _curvature(self, quantity: Quantity) -> tuple[Node, Fraction, Node | None] | None:
        """(slope, k) with payoff >= slope*h - k*h**2 and k > 0; and that bound, unless the payoff is a polynomial."""
        assert quantity.functions
        draws, h = self._table.draws, self._rows.any_h
        payoff = self._rows.payoff(quantity, h)
        with suppress(Undecided):
            slope = substitute(derivative(payoff, h.name), {h.name: ZERO})
            steps = draws(quantity.functions.bound) * np.resize(np.linspace(-1, 1, _STEPS) ** 3, draws.count)
            earned = Draws(draws.columns | {h.name: steps}, draws.count)(payoff)
            if bend := least_factor(draws(slope) * steps - earned, steps**2):
                is_plain = all(
                    part.head in ("+", "-", "*", "/", "**") for part in walk(payoff) if isinstance(part, Call)
                )
                return slope, bend, None if is_plain else written("s*h - k*h**2", s=slope, h=h, k=number(bend))
        return None

    def _shapes(self, quantity: Quantity, source: Quantity, term: Term) -> Iterator[Node]:
        rows, point = self._rows, self._rows.point_of[quantity]
        if source.functions:
            yield self._table.moved(rows.best[source, rows.point_of[source]], point)
            return
        if (slope := self._table.label_slope(term.integrand, point)) != ZERO:
            yield slope
        for centre in filter(None, self._table.centres(term)):
            error = written("rate - v", rate=centre.rate, v=centre.symbol)
            if centre.rate != centre.symbol:
                yield from (self._table.moved(shape, point) for shape in (error, call("sign", error)))

    def _fit(self, quantity: Quantity, source: Functions | None, shape: Node) -> list[TrialFunction]:
        functions = quantity.functions
        assert functions
        if self._rows.is_in_class(shape, functions, self._rows.point_of[quantity]):
            return [TrialFunction(quantity, shape, ONE)]
        values = self._table.draws(shape)
        if functions.kind in ("bounded", "binned"):
            return self._scaled(TrialFunction(quantity, shape, ONE), source, None)
        v = self._rows.point_of[quantity].symbol
        pairs = self._pairs(shape, self._rows.point_of[quantity])
        first, second = pairs(shape), pairs(substitute(shape, self._rows.twins))
        rise, run = second - first, self._rise(pairs, position_at(functions, v))
        slope = least_factor(abs(rise), run) if functions.kind != "lipschitz" else None
        trial = TrialFunction(quantity, shape, ONE)
        if functions.kind == "lipschitz":
            return self._scaled(trial, source, pairs)
        if functions.kind == "monotone":
            return self._scaled(trial, source, None) if np.all(rise >= -NOISE) else []
        if functions.kind == "kernel":
            height = least_factor(abs(values))
            if not height or slope is None:
                return []
            return [replace(trial, scale=call("sqrt", number(2 / (3 * height**2 + slope**2))), pace=number(slope))]
        paces = [pace for pace, sign in ((shape, 1), (call("-", shape), -1)) if np.all(sign * rise >= -NOISE)]
        paces += [] if slope is None else [times(slope, v)]
        opposites = [None] if np.all(values >= -NOISE) else self._opposites(quantity)
        masses = ((pace, least_factor(abs(first) + self._rise(pairs, pace) + abs(second), 2)) for pace in paces[:1])
        return [
            TrialFunction(quantity, shape, number(1 / m), pace, other) for pace, m in masses if m for other in opposites
        ]

    def _rise(self, pairs: Draws, tree: Node) -> Floats:
        return pairs(substitute(tree, self._rows.twins)) - pairs(tree)

    def _scaled(self, trial: TrialFunction, source: Functions | None, pairs: Draws | None) -> list[TrialFunction]:
        """The largest scale that keeps the shape within the bound and, if there are pairs, the Lipschitz constant."""
        functions, draws = trial.quantity.functions, self._table.draws
        assert functions
        v, scales = self._rows.point_of[trial.quantity].symbol, []
        for unit in dict.fromkeys(self._units(functions, source)):
            g = times(unit, trial.shape)
            needs = [least_factor(abs(draws(g)), draws(functions.bound))]
            if pairs:
                run = self._rise(pairs, position_at(functions, v))
                needs.append(least_factor(abs(self._rise(pairs, g))[~np.isnan(run)], run[~np.isnan(run)]))
            if None not in needs and (need := max(filter(None, needs), default=0)):
                scales.append(times(1 / Fraction(need), unit))
        return [replace(trial, scale=max(scales, key=lambda scale: float(draws(scale).mean())))] if scales else []

    def _units(self, functions: Functions, source: Functions | None) -> Iterator[Node]:
        """The scales that parameters may call for."""
        yield ONE
        yield call("/", functions.bound, source.bound) if source else functions.bound
        if self._rows.extremes:  # which may bound the slope of the rate
            scalars = self._rows.quantities.scalars.domains.keys() - self._rows.quantities.by_name.keys()
            slopes = [*map(Symbol, sorted(scalars)), *(extreme.symbol for extreme in self._rows.extremes)]
            yield from (written("1/(1 + slope)", slope=slope) for slope in slopes)
        if source and source.kind == "lipschitz":
            own, theirs = (ONE if f.infinite_ends else position_at(f, ONE) for f in (functions, source))
            yield call("/", own, theirs)
            if variables(theirs):
                yield written("1/(1 + slope)", slope=theirs)

    def _opposites(self, quantity: Quantity) -> list[Quantity | None]:
        draws, rows = self._table.draws, self._rows
        alike = (q for q in rows.point_of if (q.functions, q.sample) == (quantity.functions, quantity.sample))
        return [q for q in alike if np.allclose(draws(rows.payoff(q, ONE)), -draws(rows.payoff(quantity, ONE)))]
