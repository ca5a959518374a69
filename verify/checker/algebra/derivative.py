"""Derivatives, written so that they are defined only where they are right.

If a tree and its derivative are both defined at a point, then the tree is defined near that point and
differentiable at it. That is why nothing is simplified, and why `0/(a - b)` stands at the seam of a conditional.
"""

from functools import lru_cache

from ...language.binding import substitute
from ...language.formulas import times
from ...language.functions import FUNCTIONS, instantiate
from ...language.heads import POWERS
from ...language.printing import to_text
from ...language.tree import (
    ONE,
    ZERO,
    Call,
    Node,
    Symbol,
    call,
    difference,
    number,
    rational_value,
    relations,
    variables,
)
from ..outcomes import Undecided


@lru_cache(maxsize=4096)
def derivative(node: Node, name: str, at_a_point: bool = False) -> Node:
    """Only `at_a_point` has floor one: a rule that moves along a segment counts on continuity at its ends."""
    if name not in variables(node):
        return ZERO
    if not isinstance(node, Call):
        return ONE

    def slope(part: Node) -> Node:
        return derivative(part, name, at_a_point)

    def total(*terms: tuple[Node, Node]) -> Node:
        """The sum of factor*slope(part), over the parts that vary."""
        return call("+", *(times(factor, slope(part)) for factor, part in terms if name in variables(part)))

    match node.head, node.args:
        case "+", terms:
            return total(*((ONE, term) for term in terms))
        case "-", [only]:
            return call("-", slope(only))
        case "*", [left, right]:
            return total((right, left), (left, right))
        case "/", [top, bottom]:
            return call("/", total((ONE, top), (call("-", node), bottom)), bottom)
        case head, [base, exponent] if head in POWERS:
            return total((_power_rule(node), base), (times(node, call("log", base)), exponent))
        case "if", [condition, taken, other]:
            gaps = [gap for gap in (difference(*r.args) for r in relations(condition)) if name in variables(gap)]
            seams = (call("/", call("*", ZERO, slope(gap)), gap) for gap in gaps)
            return call("+", Call("if", (condition, slope(taken), slope(other))), *seams)
        case "floor", [only] if at_a_point:
            return call("/", call("*", ZERO, slope(only)), difference(only, node))
        case "diff", _:
            body, value = unfold_derivative(node)
            # The body and the point must be differentiable too, even where the value does not show it.
            return call("+", slope(value), *(call("*", ZERO, slope(part)) for part in (body, node.args[2])))
    function = FUNCTIONS.get(node.head)
    if function and function.definition:
        return slope(instantiate(function.definition, node.args))
    if function and function.derivative:
        return total((instantiate(function.derivative, node.args), node.args[0]))
    raise Undecided(f"there is no rule for the derivative of {to_text(node)}")


def unfold_derivative(node: Call) -> tuple[Node, Node]:
    """The body of a `diff` at its point, and the body's derivative there."""
    match node.args:
        case body, Symbol(name), point:
            return substitute(body, {name: point}), substitute(derivative(body, name, True), {name: point})
    raise Undecided("this is not a derivative")


def _power_rule(power: Call) -> Node:
    base, exponent = power.args
    constant = rational_value(exponent)
    if constant == 0:
        return ZERO
    if constant is not None and constant.denominator == 1:
        return times(exponent, call("**", base, number(constant - 1)))
    return call("/", times(exponent, power), base)
