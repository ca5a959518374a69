"""Whether a particular function is in a class, as a formula about real numbers.

To show that it is, the witness's gradient is used, and is thereby shown to be one. To show that it is not, only the
function's values are.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ...language.abstract.domains import interval, parts_of
from ...language.abstract.formulas import FALSE, both, implies
from ...language.formulas import TRUE
from ...language.heads import ALL
from ...language.tree import HALF, INFINITY, MINUS_INFINITY, ONE, ZERO, Node, number
from ..outcomes import Undecided
from .structures import Function, Value, arithmetic, dot, less, size

if TYPE_CHECKING:
    from .interpretation import Interpretation

_ANY_CURVATURE = number(10**6)  # a function that is this smooth is differentiable


def in_class(head: str, args: Sequence[Value], sign: int, interpretation: Interpretation) -> Node:
    """With the sign 1, a sufficient condition; with -1, a necessary one; with 0, one that is both."""
    function, constant = args[0], _ANY_CURVATURE if head == "is_differentiable" else args[-1]
    f, gradient, compared = function.at, function.gradient if sign == 1 else None, interpretation.relation
    assert isinstance(function, Function)

    def always(test: Callable[[Value, Value], Node]) -> Node:
        every = interpretation.quantified
        return every(ALL, function.domain, lambda x: every(ALL, function.domain, lambda y: test(x, y)))

    def curved(x: Value, y: Value, share: Node = HALF) -> Value:
        return _times(share, constant, dot(less(y, x), less(y, x)))

    def within(term: Node, bound: Node) -> Node:
        return both(compared("<=", term, bound), compared("<=", arithmetic("-", term), bound))

    def below_chord(x: Value, y: Value, s: Node) -> Node:
        """How far the function lies below the chord."""
        between = arithmetic("+", _times(s, x), _times(less(ONE, s), y))
        return less(arithmetic("+", _times(s, f(x)), _times(less(ONE, s), f(y))), f(between))  # type: ignore[no-any-return]

    if head == "is_increasing":
        return always(lambda x, y: implies(compared("<=", x, y), compared("<=", f(x), f(y))))
    if head == "is_lipschitz":
        return always(lambda x, y: compared("<=", less(f(x), f(y)), _times(constant, size(less(x, y)))))
    if gradient:

        def remainder(x: Value, y: Value) -> Node:
            return less(less(f(y), f(x)), dot(gradient(x), less(y, x)))  # type: ignore[no-any-return]

        if head == "is_convex":
            return always(lambda x, y: compared(">=", remainder(x, y), curved(x, y)))
        # On a single point any gradient would pass.
        ends = parts_of(function.domain)[1] if isinstance(function.domain, Node) else ()
        is_wide = compared("<", *ends) if ends and not {INFINITY, MINUS_INFINITY} & set(ends) else TRUE
        return both(is_wide, always(lambda x, y: within(remainder(x, y), curved(x, y))))
    if head == "is_convex":

        def on_chord(x: Value, y: Value, s: Node) -> Node:
            return compared(">=", below_chord(x, y, s), curved(x, y, _times(HALF, s, less(ONE, s))))

        return always(lambda x, y: interpretation.quantified(ALL, interval(ZERO, ONE), lambda s: on_chord(x, y, s)))
    if not sign:
        raise Undecided(f"{head} cannot be decided inside a condition")
    if sign == 1 or head == "is_differentiable":
        return FALSE if sign == 1 else TRUE
    return always(lambda x, y: within(below_chord(x, y, HALF), curved(x, y, _times(HALF, HALF, HALF))))


def _times(first: Value, *others: Value) -> Value:
    return arithmetic("*", first, _times(*others)) if others else first
