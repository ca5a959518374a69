"""`grad` is a choice that depends on the function alone. So equal functions of a witness must have equal gradients."""

from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement

from ...language.abstract.formulas import both, either, negated
from ...language.formulas import TRUE
from ...language.heads import ALL, ANY
from ...language.tree import Node
from .interpretation import Interpretation
from .structures import Function, Listed, Value


def is_one_choice(functions: Sequence[Function], meaning: Interpretation) -> Node:
    """Of these functions, and of those among their values."""

    def each(value: Value, test: Callable[[Function], Node]) -> Node:
        if isinstance(value, tuple | Listed):
            return both(*(each(part, test) for part in (value if isinstance(value, tuple) else value.members)))
        if not isinstance(value, Function):
            return TRUE
        inside = meaning.quantified(ALL, value.domain, lambda x: each(value.at(x), test))
        return both(test(value) if value.gradient else TRUE, inside)

    def agree(f: Function, g: Function) -> Node:
        slope, other = f.gradient, g.gradient
        if not (slope and other) or f is g or type(f.domain) is not type(g.domain):
            return TRUE
        differ = meaning.quantified(ANY, f.domain, lambda x: negated(_same(f.at(x), g.at(x))))
        return either(differ, meaning.quantified(ALL, f.domain, lambda x: _same(slope(x), other(x))))

    def _same(left: Value, right: Value) -> Node:
        return TRUE if left == right else meaning.equal(left, right)

    pairs = combinations_with_replacement(functions, 2)
    needed = both(*(each(first, lambda f, g=second: each(g, lambda g: agree(f, g))) for first, second in pairs))  # type: ignore[misc]
    return meaning.formula(needed, {})  # read again, so that simple points at which two functions differ are tried
