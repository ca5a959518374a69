"""The untrusted evaluator on NumPy: a tree's value in floats, at many points at once.

What is undefined is NaN, and a relation is 1, 0 or NaN. The operations come from the table of functions.
"""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..language.functions import FUNCTIONS, instantiate
from ..language.heads import RELATIONS
from ..language.tree import Call, Enclosed, Node, Number, Symbol
from .balls import NoEstimate

Floats = NDArray[np.float64]
Value = Any  # a float, or an array of them
Arrays = Mapping[str, Value]  # by the name of the variable

_LARGEST = int(1e300)
_PARAMETERS = (Symbol("x"), Symbol("y"))


def _folding(combine: Callable[[Value, Value], Value]) -> Callable[..., Value]:
    return lambda *parts: reduce(combine, parts)


def _power(base: Value, exponent: Value) -> Value:
    return np.where(((base == 0) & (exponent < 0)) | np.isnan(base) | np.isnan(exponent), np.nan, base**exponent)


_OPERATORS: dict[str, Callable[..., Value]] = {
    "+": _folding(operator.add),
    "*": _folding(operator.mul),
    "-": operator.neg,
    "/": lambda top, bottom: np.where(bottom == 0, np.nan, top / bottom),
    "**": _power,
    "real **": lambda base, exponent: _power(np.where(base < 0, np.nan, base), exponent),
    "and": _folding(np.minimum),
    "or": _folding(np.maximum),
    "if": lambda condition, taken, other: np.where(condition == 1, taken, other) + 0 * condition,
    "pi": lambda: np.float64(math.pi),
}


class ArrayEvaluator:
    """The caller silences NumPy's warnings. A value that overflows is infinite."""

    def value(self, node: Node, arrays: Arrays) -> Value:
        if isinstance(node, Number | Enclosed):
            return self._number(node.value if isinstance(node, Number) else node.low)
        if isinstance(node, Call):
            return self._call(node, arrays)
        if node.name not in arrays:
            raise NoEstimate
        found = arrays[node.name]
        return np.float64(found) if type(found) is float else found  # Python's floats raise where NumPy's give NaN

    def _number(self, value: Fraction) -> Value:
        top, bottom = value.as_integer_ratio()
        return np.float64(top / bottom if abs(top) < _LARGEST * bottom else math.nan)

    def _unresolved(self, node: Call, arrays: Arrays) -> Value:
        """Of a term that is not arithmetic, such as a sum, a limit or a metric."""
        raise NoEstimate

    def _call(self, node: Call, arrays: Arrays) -> Value:
        head = node.head
        if not (head in _OPERATORS or head in RELATIONS or head in FUNCTIONS):
            return self._unresolved(node, arrays)
        args = [self.value(part, arrays) for part in node.args]
        if head in RELATIONS:
            sign = np.sign(args[0] - args[1])
            return sum(sign == wanted for wanted in RELATIONS[head]) + 0 * sign
        return _OPERATORS[head](*args) if head in _OPERATORS else _function(head, args)


def _function(name: str, args: list[Value]) -> Value:
    def of(formula: str) -> Value:
        return ArrayEvaluator().value(_in_parameters(formula), dict(zip("xy", args, strict=False)))

    function = FUNCTIONS[name]
    if name == "binomial":  # its factorials overflow long before it does
        from scipy.special import comb

        return np.where((args[0] % 1 == 0) & (args[1] % 1 == 0), np.round(comb(*args)), np.nan)
    if function.definition:
        return of(function.definition)
    x = args[0] if function.domain is None else np.where(of(function.domain) == 1, args[0], np.nan)
    if function.shape == "whole":
        x = np.where(x == np.floor(x), x, np.nan)
    if hasattr(np, name):
        return getattr(np, name)(x)
    from scipy import special

    return getattr(special, name)(x)


@cache
def _in_parameters(formula: str) -> Node:
    return instantiate(formula, _PARAMETERS)
