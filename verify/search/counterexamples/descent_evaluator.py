"""The ball evaluator as a descent needs it: a sample is a tuple of rows in floats, and all work is counted."""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from flint import arb

from ...checker.interface.algebra import to_ball
from ...language.binding import generator_parts
from ...language.errors import InputError
from ...language.functions import SAMPLE_FUNCTIONS, is_over_functions
from ...language.heads import MEAN, SUM_OF
from ...language.samples import Row, Sample, is_sample
from ...language.tree import Call, Node, Symbol, number, rational_value, variables
from ...numeric.balls import Ball, BallEvaluator, Compiled, NoEstimate, NoValue, Values, middle
from ...numeric.estimates import Estimates, Measure

METRIC_ERROR, METRIC_FLOOR = 1e-9, 1e-14  # how far a float metric is trusted: relatively, and absolutely
STEPS_FOR_EACH_WORK = 25
SLOW_WORK = 4  # the cost of a part that needs an exact point, in evaluations of a short formula
EXTREMUM_WORK = 2

Rows = tuple[Row, ...]  # their entries may be floats


class DescentEvaluator(BallEvaluator):
    def __init__(self, measure: Measure | None, varying: frozenset[str] = frozenset()) -> None:
        super().__init__(varying)
        self.work = 0.0
        self._measure = measure

    def values_at(self, point: Mapping[str, Node]) -> Values:
        return {name: Sample.from_tree(v).rows if is_sample(v) else self.number(v)({}) for name, v in point.items()}

    def _unresolved(self, node: Call) -> Compiled:
        return self._of_sample(node) or self._estimated(node)

    def _of_sample(self, node: Call) -> Compiled | None:
        match node:
            case Call("size", (Symbol(name),)):
                return lambda values: arb(float(sum(row.weight for row in values[name])))
            case Call("rate", (Symbol(name), written)):
                at = self.number(written)
                return lambda values: _rate(values[name], at(values))
            case Call("mean_distance", (Symbol(name), Symbol(other))):
                return lambda values: _mean_distance(values[name], values[other])
            case Call(head, (Symbol(name), *more)) if head in SAMPLE_FUNCTIONS and all(map(is_count, more)):
                return self._metric(head, name, [int(rational_value(bins) or 0) for bins in more])
            case Call(head, (_, Symbol(name), _, _)) if head in (SUM_OF, MEAN):
                return self._over_rows(node, name)
        return self._over_functions(node) if is_over_functions(node) else None

    def _over_functions(self, node: Call) -> Compiled:
        from ...metrics._formulas import float_sample, float_value

        slowly = self._estimated(node)

        def measured(values: Values) -> Ball:
            given = ((name, values[name]) for name in node.free)
            scope = {n: float_sample(*zip(*v, strict=True)) if isinstance(v, tuple) else float(v) for n, v in given}
            self.work += EXTREMUM_WORK
            try:
                return _blurred(float_value(node, scope))
            except InputError:
                return slowly(values)

        return measured

    def _metric(self, metric: str, name: str, bins: list[int]) -> Compiled:
        def measured(values: Values) -> Ball:
            from ...metrics._small import evaluate  # a claim that is proved at once never needs it

            v, y, weights = (list(map(float, column)) for column in zip(*values[name], strict=True))
            self.work += 0.2
            return _blurred(evaluate(metric, y, v, weights, *bins))

        return measured

    def _over_rows(self, node: Call, name: str) -> Compiled:
        written, _, (v, y) = generator_parts(node)
        self._varying |= {v, y}
        body, cost = self.number(written), written.size / 60 if isinstance(written, Call) else 0

        def summed(values: Values) -> Ball:
            total = size = arb(0)
            for row in values[name]:
                values[v], values[y], weight = _entry(row.prediction), arb(row.label), _entry(row.weight)
                total, size, self.work = total + weight * body(values), size + weight, self.work + cost
            return total / size if node.head == MEAN else total

        return summed

    def _estimated(self, node: Call) -> Compiled:
        def estimated(values: Values) -> Ball:
            given = {name: values[name] for name in variables(node)}
            point = {
                n: _exact_rows(v).to_tree() if isinstance(v, tuple) else number(middle(v)) for n, v in given.items()
            }
            estimates = Estimates(point, self._measure)
            try:
                value = estimates.ball(node)
            finally:
                self.work += SLOW_WORK + estimates.steps / STEPS_FOR_EACH_WORK
            return _blurred(float(value)) if self._measure else value * arb(1, 1e-30)

        return estimated


def is_count(tree: Node) -> bool:
    value = rational_value(tree)
    return value is not None and value.denominator == 1 and value > 0


@lru_cache(maxsize=256, typed=True)
def _decimal(entry: float | Fraction) -> Fraction:
    """A float stands for the decimal that it prints as, so that 0.3 is on the edge 3/10."""
    return Fraction(str(entry))


def _entry(entry: float | Fraction) -> Ball:
    return to_ball(_decimal(entry))


def _exact_rows(rows: Rows) -> Sample:
    return Sample(tuple(Row(_decimal(v), y, _decimal(weight)) for v, y, weight in rows))


def _rate(rows: Rows, at: Ball) -> Ball:
    if not (there := [row for row in rows if _entry(row.prediction).overlaps(at)]):
        raise NoValue
    return _entry(sum(row.weight * row.label for row in there)) / _entry(sum(row.weight for row in there))


def _mean_distance(rows: Rows, others: Rows) -> Ball:
    if [row.weight for row in rows] != [row.weight for row in others]:
        raise NoEstimate
    moved = sum(old.weight * abs(old.prediction - new.prediction) for old, new in zip(rows, others, strict=True))
    return _blurred(float(moved / sum(row.weight for row in rows)))


def _blurred(value: float) -> Ball:
    if not math.isfinite(value):
        raise NoValue
    return arb(value, abs(value) * METRIC_ERROR + METRIC_FLOOR)
