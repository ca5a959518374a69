"""Enclosures of constant integrals, by Arb's adaptive Gauss-Legendre rule with its proved error bounds.

Arb asks for the integrand on complex balls. If `analytic`, a finite answer also says that it is holomorphic there.
"""

import math
from fractions import Fraction
from functools import lru_cache

from flint import acb, arb

from ...language.functions import FUNCTIONS, instantiate
from ...language.heads import POWERS, RELATIONS
from ...language.tree import INFINITY, MINUS_INFINITY, Call, Node, Number, rational_value, variables
from ..outcomes import Undecided
from ..work import remembered, spend
from .balls import holds, to_rational
from .intervals import to_fraction
from .precision import working_at

BITS, TOLERANCE, MAX_EVALUATIONS = 96, 2.0**-50, 6_000
_NO_VALUE = acb(arb.nan(), arb.nan())
_instantiated = lru_cache(maxsize=256)(instantiate)


@remembered
def enclosure(term: Node, name: str, low: Node, high: Node) -> tuple[Fraction, Fraction]:
    """It holds if the term is defined between the ends, and these are in order."""
    if variables(term) - {name} or variables(low) | variables(high) or {low, high} & {INFINITY, MINUS_INFINITY}:
        raise Undecided("only a constant integral with finite ends is enclosed")
    raised: list[BaseException] = []

    def at(z: acb, analytic: bool, tree: Node = term) -> acb:
        try:
            spend(tree.size / 20)
            return _NO_VALUE if raised else _value(tree, z, analytic)
        except Undecided:
            return _NO_VALUE
        except BaseException as error:  # it cannot pass through Arb
            raised.append(error)
            return _NO_VALUE

    with working_at(BITS):
        ends = [at(_NO_VALUE, True, end) for end in (low, high)]
        total = acb.integral(at, *ends, rel_tol=TOLERANCE, abs_tol=TOLERANCE, eval_limit=MAX_EVALUATIONS)
        if raised:
            raise raised[0]
        if not (total.is_finite() and all(end.is_finite() and end.imag.is_zero() for end in ends)):
            raise Undecided("the integrand was not bounded")
        return to_fraction(total.real.lower().fmpq()), to_fraction(total.real.upper().fmpq())


def _value(tree: Node, z: acb, analytic: bool) -> acb:
    if not isinstance(tree, Call):
        return acb(to_rational(tree.value)) if isinstance(tree, Number) else z
    head, function = tree.head, FUNCTIONS.get(tree.head)
    if function and function.definition:
        return _value(_instantiated(function.definition, tree.args), z, analytic)
    if head == "if":
        try:
            return _value(tree.args[1 if _holds(tree.args[0], z, analytic) else 2], z, analytic)
        except Undecided:
            return _NO_VALUE if analytic else acb.union(*(_value(part, z, False) for part in tree.args[1:]))
    args = [_value(part, z, analytic) for part in tree.args]
    if not all(each.is_finite() for each in args):
        raise Undecided("a part has no value")
    match head, args:
        case "+" | "*", _:
            return sum(args, acb(0)) if head == "+" else math.prod(args, start=acb(1))
        case "-" | "/" | "pi", _:
            return -args[0] if head == "-" else args[0] / args[1] if head == "/" else acb.pi()
        case _, [base, exponent] if head in POWERS:
            if (count := rational_value(tree.args[1])) is not None and count.denominator == 1:
                return base ** int(count)
            if base.contains(0) and exponent.real > 0 and not analytic:
                return acb(arb(0, 1) * base.abs_upper() ** exponent.real)
            return base.pow(exponent, analytic=analytic)
        case "log" | "abs" | "floor", [x]:
            return getattr(x, head if head == "log" else f"real_{head}")(analytic=analytic)
        case _, [x] if head in ("exp", "sin", "cos", "erf") or (head in ("atan", "asinh") and abs(x.imag) < 1):
            return getattr(x, head)()
    raise Undecided("this function is not integrated")


def _holds(test: Node, z: acb, analytic: bool) -> bool:
    if isinstance(test, Call) and test.head in ("and", "or"):
        return (all if test.head == "and" else any)(_holds(part, z, analytic) for part in test.args)
    if not (isinstance(test, Call) and test.head in RELATIONS):
        raise Undecided("this condition is not read")
    return holds(test.head, (_value(test.args[0], z, analytic) - _value(test.args[1], z, analytic)).real)
