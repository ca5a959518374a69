"""Arithmetic on single numbers: exact while they are short, and then in Arb's balls at the working precision."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, cast

from flint import arb, ctx, fmpq, fmpz

from ...language.functions import FUNCTIONS
from ...language.heads import POWERS, RELATIONS
from ...language.parser import parse
from ...language.tree import Call, rational_value, relations
from ..outcomes import Undecided, Undefined

Real = Any  # fmpq or arb

EXACT_LENGTH = 16  # A rational is kept up to this many times the working precision.
MAX_ROOT = 64


def shortened(value: Real) -> Real:
    if isinstance(value, fmpq):
        return value if value.height_bits() <= EXACT_LENGTH * ctx.prec else arb(value)
    if not value.is_finite():
        raise Undecided("a value is lost in rounding")
    return value


def total(terms: Iterable[Real]) -> Real:
    result: Real = fmpq(0)
    for term in terms:
        result = shortened(result + term)
    return result


def holds(relation: str, gap: Real) -> bool:
    """Of `gap` and 0. A comparison of balls is true only if it is true of all their members."""
    excluded = {-1: gap >= 0, 0: gap > 0 or gap < 0, 1: gap <= 0}
    answers = {sign in RELATIONS[relation] for sign, is_excluded in excluded.items() if not is_excluded}
    if len(answers) != 1:
        raise Undecided("two values are too close to tell apart")
    return answers.pop()


def extreme(sign: int, left: Real, right: Real) -> Real:
    """The larger for 1, and the smaller for -1."""
    gap = sign * (left - right)
    return left if gap >= 0 else right if gap <= 0 else arb(left).union(arb(right))


def integer(value: Real) -> int | None:
    """None if the value is not an integer."""
    if isinstance(value, fmpq):
        return int(value.p) if value.q == 1 else None
    if not value.contains_integer():
        return None
    if not (value.is_exact() and abs(value) < 2**64):
        raise Undecided("it is not evident whether a value is an integer")
    return int(value.unique_fmpz())


def whole_power(base: Real, exponent: int) -> Real:
    if exponent == 0:
        return fmpq(1)
    if isinstance(base, fmpq) and base.height_bits() * abs(exponent) <= EXACT_LENGTH * ctx.prec:
        return base**exponent
    if base in (-1, 0, 1):
        return base if exponent % 2 else abs(base)
    if base > 0 or base < 0:
        return arb(abs(base)) ** exponent * (-1 if base < 0 and exponent % 2 else 1)
    return arb(0, 1) * arb(base).abs_upper() ** exponent  # Arb gives nan for a ball around 0


def positive_power(base: Real, exponent: Real) -> Real:
    if isinstance(base, fmpq) and isinstance(exponent, fmpq) and exponent.q <= MAX_ROOT:
        root = fmpq(*(part.root(int(exponent.q)) for part in (base.p, base.q)))
        if root ** int(exponent.q) == base:
            return whole_power(root, int(exponent.p))
    return (arb(base).log() * exponent).exp()


def factorial(count: int) -> Real:
    is_short = count * count.bit_length() <= EXACT_LENGTH * ctx.prec
    return fmpq(fmpz.fac_ui(count)) if is_short else arb(count + 1).gamma()


def probability(counts: Sequence[int], shares: Sequence[Real]) -> Real:
    """That independent draws with these probabilities give these counts."""
    result = factorial(sum(counts))
    for count, share in zip(counts, shares, strict=True):
        if count:
            result = result / factorial(count) * whole_power(share, count)
    return shortened(result)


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
        case "floor", [only]:
            return fmpq(only.floor()) if isinstance(only, fmpq) else only.floor()
        case "factorial", [only]:
            return factorial(whole(only, node, least=0))
        case head, [base, exponent] if head in POWERS:
            return _power(node, base, exponent)
    for relation, bound in _domain(node.head):
        require(holds(relation, args[0] - bound), node)
    return getattr(arb(args[0]), FUNCTIONS[node.head].in_arb or node.head)()


@cache
def _domain(name: str) -> list[tuple[str, fmpq]]:
    """Each relation in which a primitive's argument must stand to a number."""
    domain = FUNCTIONS[name].domain
    bounds = (
        [(relation.head, rational_value(relation.args[1])) for relation in relations(parse(domain))] if domain else []
    )
    return [(head, to_rational(cast(Fraction, bound))) for head, bound in bounds]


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


def to_rational(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)
