"""A hint in one dimension, whose vectors may be written as numbers, in the form that a certificate needs."""

import re
from collections.abc import Mapping
from typing import Any

from ...language.abstract.domains import FUNCTIONS, SPACE, SUBSETS, parts_of
from ...language.abstract.shapes import Shapes
from ...language.tree import Node


def with_coordinates(value: Any, shape: Node, shapes: Shapes) -> Any:
    """What is malformed is left for the checker to refuse."""
    kind, args = parts_of(shape)
    if shape == SPACE:
        return value if isinstance(value, list) else [value]
    if kind not in (FUNCTIONS, SUBSETS):
        return value

    def member(entry: Any) -> Any:
        return with_coordinates(entry, shapes.member(args[-1]), shapes)

    def entries(listed: Any) -> Any:
        return list(map(member, listed)) if isinstance(listed, list) else listed

    if not isinstance(value, Mapping):
        return entries(value)
    ways = {"list": entries, "tail": member, "constant": member, "is": member}
    if args[0] == SPACE:
        own = {key: _indexed(value[key], str(value.get("of"))) for key in ("is", "grad") if key in value}
        value = {**value, **own, **({"grad": with_coordinates(own["grad"], SPACE, shapes)} if "grad" in own else {})}
    return {key: ways[key](part) if key in ways else part for key, part in value.items()}


def _indexed(formula: Any, name: str) -> Any:
    """One that reads u as a vector anywhere is left as it is."""
    u = re.escape(name)
    if not isinstance(formula, str) or re.search(rf"\b{u}\s*\[|\b(norm|inner)\b", formula):
        return formula
    return re.sub(rf"\b{u}\b", lambda _: f"{name}[0]", formula)
