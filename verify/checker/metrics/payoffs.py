"""How a payoff depends on h: as a polynomial of low degree, or at least concavely."""

from functools import lru_cache
from itertools import product

from ...language.binding import substitute
from ...language.formulas import times
from ...language.printing import to_text
from ...language.tree import ONE, ZERO, Call, Enclosed, Node, call, number, variables
from ..algebra.derivative import derivative
from ..outcomes import Undecided, Undefined
from .definitions import BUILT_IN, H, NoMethod
from .symbolic_numbers import ExactReal, ExactRow, Reals, on_row

_Polynomial = dict[int, Node]


@lru_cache(maxsize=256)
def coefficients(payoff: Node) -> _Polynomial | None:
    """By power of H, if the payoff is by its form of degree 2 at most. All are defined just where the payoff is."""
    if H.name not in variables(payoff):
        return {0: payoff}
    if not isinstance(payoff, Call):
        return {1: ONE}
    parts = [part for part in map(coefficients, payoff.args) if part is not None]
    if len(parts) < len(payoff.args):
        return None
    match payoff.head, parts:
        case "+", _:
            return _collected([term for part in parts for term in part.items()])
        case "-", [only]:
            return {power: call("-", c) for power, c in only.items()}
        case "*", [left, right]:
            return _product(left, right)
        case "**", [base, exponent] if exponent == {0: number(2)}:
            return _product(base, base)
        case "/", [top, bottom] if bottom.keys() == {0}:
            return {power: call("/", c, bottom[0]) for power, c in top.items()}
        case "if", [condition, taken, other] if condition.keys() == {0}:
            return {p: Call("if", (condition[0], taken.get(p, ZERO), other.get(p, ZERO))) for p in taken | other}
    return None


def _product(left: _Polynomial, right: _Polynomial) -> _Polynomial | None:
    pairs = product(left.items(), right.items())
    terms = [(p + q, times(a, b)) for (p, a), (q, b) in pairs]
    return _collected(terms) if max(left) + max(right) <= 2 else None


def _collected(terms: list[tuple[int, Node]]) -> _Polynomial:
    return {power: call("+", *(c for p, c in terms if p == power)) for power in dict(terms)}


def require_concave(payoff: Node, rows: list[ExactRow], bound: ExactReal, reals: Reals) -> None:
    """On each row, the payoff must be twice differentiable and concave for all |h| <= bound."""
    if payoff == BUILT_IN["dual_pgap"].payoff:
        return  # a linear function, less a log-sum-exp
    widest = reals.bounds(bound).high
    if isinstance(widest, float):
        raise Undecided("the bound on h has no finite value")
    any_h = {H.name: Enclosed("h#any", H, -widest, widest)}
    try:
        slope = derivative(payoff, H.name)
        for row in rows:
            value, *derivatives = (
                substitute(on_row(t, row), any_h) for t in (payoff, slope, derivative(slope, H.name))
            )
            reals.resolved(value)
            if not _is_concave(reals, *derivatives):
                raise Undecided
    except Undecided:
        raise not_concave(payoff) from None


def _is_concave(reals: Reals, slope: Node, curvature: Node) -> bool:
    """A payoff without a derivative may still have a value, so that is no reason to call it undefined."""
    try:
        reals.resolved(slope)
        return 1 not in reals.region.signs(reals.resolved(curvature))
    except Undefined:
        return False


def not_concave(payoff: Node) -> NoMethod:
    return NoMethod(f"{to_text(payoff)[:80]} is not linear in h, nor evidently smooth and concave in h")
