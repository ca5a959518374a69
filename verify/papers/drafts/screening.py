"""A claim at a known counterexample, in floats. It only spares the prover the repairs that fail there too."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache, reduce
from typing import Any

from ...language.errors import InputError
from ...language.functions import FUNCTIONS, instantiate
from ...language.heads import APPLY, ENTRY, RELATIONS
from ...language.parser import parse
from ...language.tree import Call, Node, Number, Symbol, binder_parts, is_binder, variables

TOLERANCE = 1e-7
MAX_TERMS = 200
_STEP = 1e-5
_Values = Mapping[str, Any]


class _Vector(tuple[float, ...]):
    def __add__(self, other: Any) -> "_Vector":
        return self if other == 0 else _Vector(a + b for a, b in zip(self, other, strict=True))

    def __mul__(self, factor: Any) -> "_Vector":
        return _Vector(entry * float(factor) for entry in self)

    __radd__, __rmul__ = __add__, __mul__


def slack(claim: str, witness: Mapping[str, Any]) -> float | None:
    """By how much a relation holds, as a share of its sides: negative if it fails, and None if that is not known."""
    with suppress(InputError, ArithmeticError, ValueError, TypeError, LookupError, AttributeError, RecursionError):
        tree = _parsed(claim)
        if isinstance(tree, Call) and tree.head in RELATIONS.keys() - {"!="}:
            values = {name: _of_a_witness(value) for name, value in witness.items()}
            left, right = (_value(side, values) for side in tree.args)
            gap = math.hypot(*(left + right * -1)) if isinstance(left, tuple) else left - right
            gap = -abs(gap) if tree.head == "==" else gap if tree.head[0] == ">" else -gap
            return float(gap / (1 + sum(abs(side) for side in (left, right) if not isinstance(side, tuple))))
    return None


_parsed = lru_cache(maxsize=256)(parse)


def _of_a_witness(value: Any) -> Any:
    match value:
        case str():
            return _value(_parsed(value), {})
        case {"tail": tail}:
            listed = [_of_a_witness(entry) for entry in value.get("list", ())]
            return lambda index: (
                listed[index] if 0 <= index < len(listed) else _of_a_witness(tail if index >= 0 else None)
            )
        case {"constant": constant}:
            return lambda _: _of_a_witness(constant)
        case {"of": name, "is": str(formula)}:
            return lambda point: _value(_parsed(formula), {name: point})
        case list():
            entries = [_of_a_witness(entry) for entry in value]
            return _Vector(entries) if all(isinstance(entry, float) for entry in entries) else entries
    raise ValueError


def _gradient(function: Callable[[Any], float], point: Any) -> Any:
    if not isinstance(point, tuple):
        return (function(point + _STEP) - function(point - _STEP)) / (2 * _STEP)
    units = (_Vector(float(j == k) for j in range(len(point))) for k in range(len(point)))
    return _Vector(_gradient(lambda t, unit=unit: function(point + unit * t), 0.0) for unit in units)  # type: ignore[misc]


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": lambda *terms: reduce(lambda a, b: a + b, terms),
    "-": lambda a: a * -1.0,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a * (1 / b),
    "**": math.pow,
    "abs": abs,
    "min": min,
    "max": max,
    "norm": lambda a: math.hypot(*a),
    "inner": lambda a, b: math.fsum(x * y for x, y in zip(a, b, strict=True)),
    "grad": _gradient,
    "binomial": lambda n, k: float(math.comb(round(n), round(k))),
    "factorial": lambda n: float(math.factorial(min(round(n), 171))),
    ENTRY: lambda of, index: of(round(index)) if callable(of) else of[round(index)],
    APPLY: lambda function, point: function(point),
    **{name: getattr(math, name) for name in ("exp", "log", "sin", "cos", "atan", "floor", "erf")},
}
_REDUCTIONS: dict[str, Callable[..., Any]] = {"sum for": sum, "prod for": math.prod, "min for": min, "max for": max}


def _value(tree: Node, values: _Values) -> Any:
    if isinstance(tree, Number):
        return float(tree.value)
    if isinstance(tree, Symbol):
        return values[tree.name] if tree.name in values else {"pi": math.pi, "E": math.e}[tree.name]
    if tree.head == "if":
        return _value(tree.args[1 if _value(tree.args[0], values) else 2], values)
    if tree.head == "diff":
        [name] = variables(tree.args[1])
        return _gradient(lambda point: _value(tree.args[0], {**values, name: point}), values[name])
    if is_binder(tree):
        return _looped(tree, values)
    args = [_value(argument, values) for argument in tree.args]
    if tree.head in RELATIONS:
        return (args[0] > args[1]) - (args[0] < args[1]) in RELATIONS[tree.head]
    if tree.head in values or tree.head in _OPERATIONS:
        return (values.get(tree.head) or _OPERATIONS[tree.head])(*args)
    return _value(
        instantiate(FUNCTIONS[tree.head].definition or "?", [Symbol("x"), Symbol("y")]),
        dict(zip("xy", args, strict=False)),
    )


def _looped(tree: Call, values: _Values) -> Any:
    body, (collection,), bound = binder_parts(tree)
    names = [name for variable in bound for name in variables(variable)]
    if isinstance(collection, Symbol):  # a distribution, as its atoms with their weights
        atoms = [(atom if names[1:] else [atom], weight) for atom, weight in values[collection.name]]
        total = sum(_value(body, {**values, **dict(zip(names, atom, strict=True))}) * weight for atom, weight in atoms)
        return total * (1 / sum(weight for _, weight in atoms))
    ends = range(*(round(_value(end, values)) for end in collection.args))  # type: ignore[union-attr]
    if len(ends) > MAX_TERMS:
        raise OverflowError
    return _REDUCTIONS[tree.head](_value(body, {**values, names[0]: float(index)}) for index in ends)
