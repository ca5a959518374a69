"""Trees compiled to Arb balls: fifty times quicker than `Estimates`, and a ball shows how much of it is noise.

They steer the descent and decide nothing. The caller sets the precision, with `flint.ctx.workprec`.
"""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import arb, fmpq

from ..checker.algebra.derivative import unfold_derivative
from ..checker.outcomes import Undecided
from ..language.errors import InputError
from ..language.functions import FUNCTIONS, SAMPLE_FUNCTIONS, instantiate, is_over_functions
from ..language.samples import Row, Sample, is_sample
from ..language.tree import (
    MEAN,
    PI,
    POWERS,
    RELATIONS,
    SUM_OF,
    Call,
    Node,
    Number,
    Symbol,
    generator_parts,
    number,
    rational_value,
    variables,
)
from .estimates import Estimates, Measure, NoEstimate, NoValue

MAX_MAGNITUDE_BITS = 12_000
METRIC_ERROR, METRIC_FLOOR = 1e-9, 1e-14  # how far a float metric is trusted: relatively, and absolutely
STEPS_FOR_EACH_WORK = 25
SLOW_WORK = 4  # the cost of a part that only `Estimates` can evaluate, in evaluations of a short formula
EXTREMUM_WORK = 2

Ball = Any  # flint.arb
Rows = tuple[Row, ...]  # their entries may be floats
Values = dict[Any, Any]  # a ball or rows for each variable's name, and the parts worked out so far
Compiled = Callable[[Values], Ball]

_NEGLIGIBLE = arb(2) ** -100


def ball(value: Fraction) -> Ball:
    return arb(fmpq(value.numerator, value.denominator))


def middle(value: Ball) -> Fraction:
    if not value.is_finite():
        raise NoEstimate
    mantissa, exponent = map(int, value.mid().man_exp())
    if max(abs(exponent), mantissa.bit_length() + max(exponent, 0)) > MAX_MAGNITUDE_BITS:
        raise NoEstimate
    return mantissa * Fraction(2) ** exponent


def sign(value: Ball) -> int:
    """A narrow ball about 0 is taken to be 0."""
    if value > 0 or value < 0:
        return 1 if value > 0 else -1
    if value.rad() < _NEGLIGIBLE:
        return 0
    raise NoEstimate


class Compiler:
    """Parts that hold a `varying` variable are worked out afresh each time; the others once for each `Values`."""

    def __init__(self, measure: Measure | None, varying: frozenset[str] = frozenset()) -> None:
        self.work = 0.0
        self._measure, self._varying = measure, varying
        self._compiled: dict[Node, Compiled] = {}

    def values_at(self, point: Mapping[str, Node]) -> Values:
        return {name: Sample.from_tree(v).rows if is_sample(v) else self.number(v)({}) for name, v in point.items()}

    def number(self, node: Node) -> Compiled:
        if node not in self._compiled:
            compiled = self._compile(node)
            is_kept = (
                isinstance(node, Call) and node.head not in ("+", "-", "*") and node.free.isdisjoint(self._varying)
            )
            self._compiled[node] = _remembered(compiled) if is_kept else compiled
        return self._compiled[node]

    def holds(self, formula: Node) -> Callable[[Values], bool]:
        match formula:
            case Call("and" | "or" as word, parts):
                joined, each = all if word == "and" else any, list(map(self.holds, parts))
                return lambda values: joined([part(values) for part in each])
            case Call(head, sides):
                (left, right), wanted = map(self.number, sides), RELATIONS[head]
                return lambda values: sign(left(values) - right(values)) in wanted
        raise NoEstimate

    def slack(self, formula: Node, relative: bool = True) -> Compiled:
        """The room that a formula has, which is negative if it fails: by default, as a share of its terms' size."""
        match formula:
            case Call("and" | "or" as word, parts):
                tightest, each = arb.min if word == "and" else arb.max, [self.slack(part, relative) for part in parts]
                return _folded(tightest, each)
            case Call(head, (left, right)):
                terms = [(self.number(term), side) for term, side in (*_terms(left, 1), *_terms(right, -1))]
                return _room(head, terms, relative and len(terms) > 1)
        raise NoEstimate

    def _compile(self, node: Node) -> Compiled:
        if isinstance(node, Number):
            rational = fmpq(node.value.numerator, node.value.denominator)
            return lambda _: arb(rational)
        if isinstance(node, Symbol):
            return operator.itemgetter(node.name)
        if node == PI:
            return lambda _: arb.pi()
        function = FUNCTIONS.get(node.head)
        if function and function.definition:
            return self.number(instantiate(function.definition, node.args))
        match node.head, node.args:
            case "if", (condition, *branches):
                holds, (taken, other) = self.holds(condition), map(self.number, branches)
                return lambda values: taken(values) if holds(values) else other(values)
            case "diff", _:
                try:
                    return self.number(unfold_derivative(node)[1])
                except Undecided:
                    return self._estimated(node)
            case head, (base, Number(exponent)) if head in POWERS and exponent.denominator == 1 and exponent > 0:
                inner, count = self.number(base), int(exponent)
                return lambda values: _whole_power(inner(values), count)
            case head, (only,) if head in _UNARY or (function and head in _PLAIN_IN_ARB):
                apply, inner = _UNARY.get(head) or getattr(arb, head), self.number(only)
                return lambda values: apply(inner(values))
            case head, args if head in _BINARY:
                return _folded(_BINARY[head], list(map(self.number, args)))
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
        from ..metrics._formulas import float_sample, float_value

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
        from ..metrics._small import evaluate

        def measured(values: Values) -> Ball:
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
                value = estimates.value(node)
            finally:
                self.work += SLOW_WORK + estimates.steps / STEPS_FOR_EACH_WORK
            return _blurred(float(value)) if self._measure else arb(value) * arb(1, 1e-30)

        return estimated


def is_count(tree: Node) -> bool:
    value = rational_value(tree)
    return value is not None and value.denominator == 1 and value > 0


@lru_cache(maxsize=256, typed=True)
def _decimal(entry: float | Fraction) -> Fraction:
    """A float stands for the decimal that it prints as, so that 0.3 is on the edge 3/10."""
    return Fraction(str(entry))


def _entry(entry: float | Fraction) -> Ball:
    return ball(_decimal(entry))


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


def _remembered(compiled: Compiled) -> Compiled:
    def recalled(values: Values) -> Ball:
        if (found := values.get(compiled)) is None:
            found = values[compiled] = compiled(values)
        return found

    return recalled


def _folded(combine: Callable[[Ball, Ball], Ball], parts: list[Compiled]) -> Compiled:
    first, *others = parts

    def folded(values: Values) -> Ball:
        result = first(values)
        for part in others:
            result = combine(result, part(values))
        return result

    return folded


def _terms(tree: Node, side: int) -> list[tuple[Node, int]]:
    if isinstance(tree, Call) and tree.head in ("+", "-"):
        return [term for part in tree.args for term in _terms(part, side if tree.head == "+" else -side)]
    return [] if tree == number(0) else [(tree, side)]


def _room(head: str, terms: list[tuple[Compiled, int]], relative: bool) -> Compiled:
    def room(values: Values) -> Ball:
        gap = size = arb(0)
        for term, side in terms:
            value = term(values)
            gap, size = gap + value if side > 0 else gap - value, size + value.abs_upper()
        gap = -gap if head[0] == "<" else gap if head[0] == ">" else -abs(gap) if head == "==" else abs(gap)
        return gap / size if relative and size > 0 else gap

    return room


def _whole_power(base: Ball, count: int) -> Ball:
    """Arb's own power of a ball about 0 is nan."""
    return arb(0, base.abs_upper() ** count) if base.contains(0) else base**count


def _power(base: Ball, exponent: Ball) -> Ball:
    direction = sign(base)
    if direction > 0 or (direction < 0 and exponent.is_integer()):
        return base**exponent
    if direction < 0 or exponent < 0:
        raise NoValue
    return arb(0, base.abs_upper() ** exponent) if exponent > 0 else arb(1)


def _quotient(top: Ball, bottom: Ball) -> Ball:
    if not sign(bottom):
        raise NoValue
    return top / bottom


def _log(value: Ball) -> Ball:
    if sign(value) <= 0:
        raise NoValue
    return value.log()


def _factorial(value: Ball) -> Ball:
    if not (value.is_integer() and value >= 0):
        raise NoValue
    return (value + 1).gamma()


_PLAIN_IN_ARB = ("exp", "atan", "sin", "cos")
_UNARY: dict[str, Callable[[Ball], Ball]] = {"-": operator.neg, "abs": abs, "log": _log, "factorial": _factorial}
_BINARY = {"+": operator.add, "*": operator.mul, "/": _quotient, **dict.fromkeys(POWERS, _power)}
