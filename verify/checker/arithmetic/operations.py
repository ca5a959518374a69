"""The value of an operation on numbers, or the finding that it has none."""

from collections.abc import Sequence

from flint import arb, fmpq

from ...language.tree import POWERS, Call
from ..outcomes import Undecided, Undefined
from .balls import Real, extreme, factorial, holds, integer, positive_power, total, whole_power


def operation(node: Call, args: Sequence[Real]) -> Real:
    """Of an operator, min, max, or a primitive function."""
    match node.head, args:
        case "+", _:
            return total(args)
        case "-", [only]:
            return -only
        case "*", [left, right]:
            return left * right
        case "/", [top, bottom]:
            require(holds("!=", bottom), node)
            return top / bottom
        case "pi", []:
            return arb.pi()
        case "abs", [only]:
            return abs(only)
        case "min" | "max", [left, right]:
            return extreme(1 if node.head == "max" else -1, left, right)
        case "factorial", [only]:
            return factorial(whole(only, node, least=0))
        case "log", [only]:
            require(holds(">", only), node)
        case head, [base, exponent] if head in POWERS:
            return _power(node, base, exponent)
    return getattr(arb(args[0]), node.head)()


def require(condition: bool, node: Call) -> None:
    if not condition:
        raise Undefined(node)


def whole(value: Real, node: Call, least: int | None = None) -> int:
    """The integer that `node` needs."""
    count = integer(value)
    if count is None or (least is not None and count < least):
        raise Undefined(node)
    return count


def _power(node: Call, base: Real, exponent: Real) -> Real:
    count = integer(exponent) if isinstance(exponent, fmpq) else None
    if count is None or node.head != "**":
        if holds("<", base):
            count = whole(exponent, node)
            if node.head != "**":
                raise Undecided("a negative base has a real exponent that happens to be an integer")
        elif holds(">", base):
            return positive_power(base, exponent)
        else:
            require(holds(">=", exponent), node)
            return fmpq(0 if holds(">", exponent) else 1)
    require(count >= 0 or holds("!=", base), node)
    return whole_power(base, count)
