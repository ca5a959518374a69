"""Estimates of trees with collections: the checker's own evaluation, cut short, and with floats for the metrics."""

from collections.abc import Callable, Mapping

from flint import arb

from ..checker.arithmetic.balls import Real, holds
from ..checker.arithmetic.precision import working_at
from ..checker.finite.evaluation import Evaluator
from ..language.tree import Call, Node

MAX_STEPS = 30_000
ENTRY_BITS = 64


class _Rough(Evaluator):
    """It takes a ball for its middle, or for 0 if that is in it."""

    def _holds(self, relation: str, gap: Real) -> bool:
        return holds(relation, _middle(gap))

    def _of_ball(self, ball: arb) -> Node:
        with working_at(ENTRY_BITS):
            return super()._of_ball((+_middle(ball)).mid())


def _middle(value: Real) -> arb:
    ball = arb(value)
    return arb(0) if ball.contains(0) else ball.mid()


def rough_value(
    tree: Node, point: Mapping[str, Node], resolved: Callable[[Call], Node], bits: int, spent: Callable[[int], None]
) -> tuple[int, int]:
    """A mantissa and an exponent of 2. Raises what the checker's evaluation does, and reports its steps."""
    with working_at(bits):
        evaluator = _Rough(point, resolved, MAX_STEPS)
        try:
            mantissa, exponent = _middle(evaluator.value(tree)).man_exp()
        finally:
            spent(MAX_STEPS - evaluator.steps)
    return int(mantissa), int(exponent)
