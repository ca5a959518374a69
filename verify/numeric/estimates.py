"""The ball evaluator at one exact point. Collections are left to the checker's own evaluation, cut short."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from flint import arb

from ..checker.interface.algebra import holds, to_ball, working_at
from ..checker.interface.metrics import Evaluator
from ..checker.interface.proofs import constant
from ..checker.outcomes import Undecided, Undefined
from ..language.binding import substitute
from ..language.errors import InputError
from ..language.functions import SAMPLE_FUNCTIONS
from ..language.heads import LOCAL_OPERATORS
from ..language.tree import Call, Enclosed, Node, Number, Symbol, bit_length, difference, rational_value
from .balls import Ball, BallEvaluator, Compiled, NoEstimate, NoValue, Values, middle

BASE_BITS = 256
ENTRY_BITS = 64  # of a sample's entries, on their way to a metric
MAX_STEPS = 30_000

Point = dict[str, Node]  # exact values: constants and literal samples
Measure = Callable[[Call], float]  # of a function of samples, with no variable left in it


def fraction_of(constant: Node) -> Fraction:
    """Exact if the constant is rational."""
    return rational_value(constant) or Estimates({}).fraction(constant)


def rounded_text(value: Ball) -> str:
    """To no more digits than a solver's answer can be trusted for."""
    return re.sub(r"\.0*(?=e|$)|(\.\d*?)0+(?=e|$)", r"\1", value.mid().str(5, radius=False))


@dataclass
class _Place:
    """All that a compiled tree needs of one point. It is kept among the values, so that points can share the tree."""

    point: Point
    measure: Measure | None
    steps: int = 0

    def constant(self, use: Node) -> Node:
        """The value of a metric, a derivative or a limit with no variable left in it."""
        if not isinstance(use, Call) or use.head in LOCAL_OPERATORS:
            return constant(use)
        if not self.measure:
            raise NoEstimate
        if not math.isfinite(value := self.measure(use)):
            raise NoValue
        return Number(Fraction(value))


class Estimates(BallEvaluator):
    """A value that cannot be told from 0 counts as 0."""

    def __init__(self, point: Mapping[str, Node], measure: Measure | None = None) -> None:
        super().__init__()
        self.point = dict(point)
        self._place = _Place(self.point, measure)
        # At 1e-100, a gap of the fourth order shows only with 400 digits.
        longest = max((bit_length(v.value) for v in point.values() if isinstance(v, Number)), default=0)
        self._bits = BASE_BITS * (1 + longest // 48)
        self._values: Values = {_Place: self._place}

    @property
    def steps(self) -> int:
        """Spent on collections, whose cost varies widely."""
        return self._place.steps

    def at(self, point: Mapping[str, Node], measure: Measure | None = None) -> "Estimates":
        """Estimates at another point, with the trees that these have compiled."""
        other = Estimates(point, measure)
        other._compiled = self._compiled
        return other

    @staticmethod
    def sign_of(value: Ball) -> int:
        if not value.is_finite():
            raise NoEstimate
        return int(value > 0) - int(value < 0)

    def supposing(self, values: Mapping[Node, Ball]) -> "Estimates":
        """Estimates in which these subtrees have the given values."""
        other = Estimates(self.point, self._place.measure)
        other._compiled = {tree: partial(lambda value, _: value, value) for tree, value in values.items()}
        return other

    def ball(self, node: Node) -> Ball:
        with working_at(self._bits):
            return self.number(node)(self._values)

    def value(self, node: Node) -> Ball:
        """A ball of radius 0."""
        ball = self.ball(node)
        return ball.mid() if self.sign_of(ball) else arb(0)

    def fraction(self, node: Node) -> Fraction:
        return middle(self.value(node))

    def sign(self, node: Node) -> int:
        return self.sign_of(self.ball(node))

    def holds(self, formula: Node) -> bool:
        with working_at(self._bits):
            return self.formula(formula)(self._values)

    def tightest(self, formula: Node, floor: float = 0) -> tuple[float, Call]:
        """The relation that decides a formula, and its relative slack: from -1 to 1, negative if it fails.

        The floor keeps two sides that are both mere noise from passing for a close call.
        """
        match formula:
            case Call("and" | "or" as word, parts):
                slacks = [self.tightest(part, floor) for part in parts]
                return (min if word == "and" else max)(slacks, key=lambda pair: pair[0])
            case Call(head, sides):
                gap, (left, right) = self.value(difference(*sides)), map(self.value, sides)
                room = {"<": -gap, ">": gap, "=": -abs(gap), "!": abs(gap)}[head[0]] + floor
                share = float(room / (abs(left) + abs(right) + floor)) if self.sign_of(room) else 0
                return share or self.sign_of(room) * math.ulp(0), formula
        raise NoEstimate

    def _variable(self, symbol: Symbol) -> Compiled:
        if isinstance(symbol, Enclosed):
            return lambda _: to_ball(symbol.low).union(to_ball(symbol.high))
        name, unresolved = symbol.name, self._unresolved(symbol)

        def value(values: Values) -> Ball:
            given = values[_Place].point.get(name)
            if isinstance(given, Number):
                return to_ball(given.value)
            return unresolved(values) if given is None else self.number(given)(values)

        return value

    def _unresolved(self, node: Node) -> Compiled:
        def evaluated(values: Values) -> Ball:
            place: _Place = values[_Place]
            evaluator = _Rough(place.point, place.constant, MAX_STEPS)
            try:
                if _is_metric_of_variables(node):
                    return self._compile(place.constant(substitute(node, place.point)))(values)
                return arb(evaluator.value(node))
            except Undefined:
                raise NoValue from None
            except (Undecided, InputError):
                raise NoEstimate from None
            finally:
                place.steps += MAX_STEPS - evaluator.steps

        return evaluated


def _is_metric_of_variables(node: Node) -> bool:
    """Then it is measured at once, with no pass over the rows."""
    is_metric = isinstance(node, Call) and node.head in SAMPLE_FUNCTIONS.keys() - {"size"}
    return is_metric and isinstance(node, Call) and not any(isinstance(argument, Call) for argument in node.args)


class _Rough(Evaluator):
    """It takes a ball for its middle, or for 0 if that is in it."""

    def _holds(self, relation: str, gap: Ball) -> bool:
        return holds(relation, _middle_or_zero(gap))

    def _of_ball(self, ball: arb) -> Node:
        with working_at(ENTRY_BITS):
            return super()._of_ball((+_middle_or_zero(ball)).mid())


def _middle_or_zero(value: Ball) -> arb:
    ball = arb(value)
    return arb(0) if ball.contains(0) else ball.mid()
