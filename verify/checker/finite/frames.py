"""The values of variables during an evaluation, and of the subtrees that have been computed from them."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from ...language.functions import FUNCTION_CLASSES, SAMPLE_FUNCTIONS
from ...language.tree import BINDERS, GENERATORS, REDUCTIONS, Call, Node, Symbol, generator_parts, variables

Value = Any  # a number, a truth value, a vector as a tuple of numbers, or a sample as a tuple of rows


@dataclass(slots=True)
class Frame:
    """One member of a collection."""

    values: dict[str, Value]
    parent: Frame | None = None
    repeats: int = 1  # how many such frames the enumerations around it make
    known: dict[Node, Value] = field(default_factory=dict)

    def home(self, names: frozenset[str]) -> Frame:
        """The outermost frame in which the variables have these values. What is computed there serves all inside."""
        frame = self
        while frame.parent and names.isdisjoint(frame.values):
            frame = frame.parent
        return frame


def is_over_functions(node: Call) -> bool:
    return node.head in GENERATORS and isinstance(node.args[1], Call) and node.args[1].head in FUNCTION_CLASSES


@lru_cache(maxsize=1024)
def statistics(node: Node, sample: str, inner: frozenset[str] = frozenset()) -> tuple[Node, ...] | None:
    """Numbers through which alone the tree depends on the sample, if there are such, free of `inner` variables."""
    if sample not in variables(node):
        return ()
    if not isinstance(node, Call):
        return None
    is_summary = node.head in SAMPLE_FUNCTIONS or is_over_functions(node)
    if (is_summary or (node.head in REDUCTIONS and node.args[1] == Symbol(sample))) and node.free.isdisjoint(inner):
        return (node,)
    if node.head in GENERATORS:
        inner = inner.union(generator_parts(node)[2])
    elif node.head in BINDERS:
        return None
    found = [statistics(argument, sample, inner) for argument in node.args]
    return None if None in found else tuple(dict.fromkeys(part for parts in found for part in parts or ()))
