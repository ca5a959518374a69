"""A gradient for a witness's function. It is only a proposal, which the checker tests."""

from collections.abc import Mapping
from typing import Any

from ...checker.interface.abstract import Normaliser
from ...language.abstract.domains import REALS, vectors
from ...language.abstract.shapes import local
from ...language.expansion import Scope
from ...language.formulas import times
from ...language.functions import FUNCTIONS, instantiate
from ...language.heads import ENTRY, POWERS
from ...language.parser import parse
from ...language.printing import to_text
from ...language.tree import ONE, ZERO, Call, Node, Symbol, call, difference, number, variables, walk
from ...numeric.simplify import nonzero_sum
from ..reals.drafts import Stuck, attempt


def gradient(tree: Node, variable: Node) -> Node:
    """Branch by branch, and 0 at the kink of an absolute value."""
    if tree == variable or variable not in walk(tree):
        return ONE if tree == variable else ZERO
    assert isinstance(tree, Call)
    head, args = tree.head, tree.args
    if head in FUNCTIONS and (definition := FUNCTIONS[head].definition):
        return gradient(instantiate(definition, args), variable)
    if head == "if":
        return Call(head, (args[0], *(gradient(branch, variable) for branch in args[1:])))
    slopes = [gradient(part, variable) for part in args]
    match head, args:
        case "+", _:
            return nonzero_sum(*slopes)
        case "-", _:
            return call("-", slopes[0])
        case "*", (left, right):
            return nonzero_sum(_product(slopes[0], right), _product(left, slopes[1]))
        case "/", (top, bottom):
            above = difference(_product(slopes[0], bottom), _product(top, slopes[1]))
            return Call("/", (slopes[0], bottom) if slopes[1] == ZERO else (above, Call("**", (bottom, number(2)))))
        case _, (base, exponent) if head in POWERS and not variables(exponent):
            lower = base if exponent == number(2) else Call(head, (base, difference(exponent, ONE)))
            return _product(exponent, lower, slopes[0])
        case "abs", _:
            return _product(Call("sign", args), slopes[0])
    if head in FUNCTIONS and (outer := FUNCTIONS[head].derivative):
        return _product(instantiate(outer, args), slopes[0])
    raise Stuck


def _product(*factors: Node) -> Node:
    return ZERO if ZERO in factors else times(*factors)


def with_gradients(value: Any, dimension: int, is_on_space: bool) -> Any:
    """A hinted value, in which each formula for a real function has its gradient."""
    if isinstance(value, list):
        return [with_gradients(entry, dimension, is_on_space) for entry in value]
    if not isinstance(value, Mapping):
        return value
    if not (isinstance(value.get("is"), str) and isinstance(value.get("of"), str)) or "grad" in value:
        return {key: with_gradients(part, dimension, is_on_space) for key, part in value.items()}
    u = Symbol(value["of"])
    with attempt():
        scope = Scope(
            structures={u.name: local(vectors(number(dimension), REALS) if is_on_space else REALS)}, is_in_proof=True
        )
        formula = Normaliser(scope.shapes).term(scope.expand(parse(value["is"]), "number"))
        slopes = [
            to_text(gradient(formula, Call(ENTRY, (u, number(k))) if is_on_space else u)) for k in range(dimension)
        ]
        return {**value, "grad": slopes if is_on_space else slopes[0]}
    return value
