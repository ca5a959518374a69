"""Two-sided limits, by the limit laws and l'Hopital's rule.

A rule gives an answer only if its expression is defined near the point, and has that limit.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ..language._functions import FUNCTIONS, instantiate
from ..language._tree import INFINITY, MINUS_INFINITY, POWERS, ZERO, Call, Node, Symbol, call, rational_value, variables
from ._derivative import derivative
from ._outcomes import Undecided
from ._region import Region

MAX_HOPITAL_STEPS = 4
_INFINITE = {INFINITY: 1, MINUS_INFINITY: -1}


def limit(node: Call, plain: Callable[[Node], Node], region: Region) -> Node:
    match node.args:
        case body, Symbol(name), point:
            value = _Approach(name, point if point in _INFINITE else plain(point), plain, region).of(body)
            if value not in _INFINITE:
                return value
    raise Undecided("the limit is not a real number")


def _infinity(sign: int) -> Node:
    return INFINITY if sign > 0 else MINUS_INFINITY


@dataclass(frozen=True)
class _Approach:
    name: str
    point: Node
    plain: Callable[[Node], Node]
    region: Region
    hopital_steps: int = 0

    def of(self, node: Node) -> Node:
        if self.name not in variables(node):
            return self.plain(node)
        if not isinstance(node, Call):
            return self.point
        function = FUNCTIONS.get(node.head)
        if function and function.definition:
            return self.of(instantiate(function.definition, node.args))
        if node.head in POWERS:
            return self._power(*node.args)
        if node.head not in ("+", "-", "*", "/") and not (function and function.derivative):
            raise Undecided("there is no rule for this limit")
        limits = [self.of(argument) for argument in node.args]
        infinite = [_INFINITE[value] for value in limits if value in _INFINITE]
        if node.head == "/":
            return self._quotient(node, *limits)
        if not infinite:
            return self.plain(call(node.head, *limits))  # each of these is continuous, on an open domain
        if node.head == "*":
            return self._product(node, *limits)
        if node.head == "-" or (node.head == "+" and len(set(infinite)) == 1):
            return _infinity(-infinite[0] if node.head == "-" else infinite[0])
        if function and (end := function.ends[infinite[0] > 0]) and not (function.domain and infinite[0] < 0):
            return instantiate(end)
        raise Undecided("there is no rule for this limit")

    def _sign(self, value: Node) -> int:
        signs = frozenset({_INFINITE[value]}) if value in _INFINITE else self.region.signs(value)
        if len(signs) != 1:
            raise Undecided(question=Call("==" if 0 in signs else ">", (value, ZERO)))
        return min(signs)

    def _product(self, node: Call, left: Node, right: Node) -> Node:
        if sign := self._sign(left) * self._sign(right):
            return _infinity(sign)
        if self.name not in variables(node.args[0] if self._sign(left) == 0 else node.args[1]):
            return ZERO  # that factor does not merely tend to 0: it is 0
        raise Undecided("the limit has the form 0*oo")

    def _quotient(self, node: Call, top: Node, bottom: Node) -> Node:
        if bottom in _INFINITE:
            return self._hopital(node) if top in _INFINITE else ZERO
        if 0 not in self.region.signs(bottom) or self._sign(bottom):
            return _infinity(self._sign(top) * self._sign(bottom)) if top in _INFINITE else call("/", top, bottom)
        if self._sign(top) == 0:
            return self._hopital(node)
        raise Undecided("the limit is not a real number")

    def _hopital(self, node: Call) -> Node:
        if self.hopital_steps == MAX_HOPITAL_STEPS:
            raise Undecided("l'Hopital's rule does not settle this limit")
        slopes = Call("/", tuple(derivative(part, self.name) for part in node.args))
        return replace(self, hopital_steps=self.hopital_steps + 1).of(slopes)

    def _power(self, base: Node, exponent: Node) -> Node:
        count = rational_value(exponent)
        if count is None or count.denominator > 1:
            return self.of(call("exp", call("*", exponent, call("log", base))))
        value = self.of(base)
        if value not in _INFINITE:
            return self.plain(call("**", value, exponent))
        if count > 0:
            return _infinity(_INFINITE[value] if count % 2 else 1)
        return ZERO if count else self.plain(call("**", ZERO, ZERO))
