"""The values of a whole theorem's variables, as a reader would write them."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..language.abstract.domains import DISTRIBUTIONS, FUNCTIONS, PAIRS, SETS, SPACE, SUBSETS, parts_of
from ..language.statement import Statement
from ..language.tree import Call, Node, Symbol, variables
from .text import value_text


def instance_texts(statement: Statement, point: Mapping[str, Any], dimension: int | None = None) -> dict[str, str]:
    """In one dimension, a vector is written as a number. Without `dimension`, the point's vectors tell it."""
    sloped = (part.args[0] for part in statement.parts if isinstance(part, Call) and part.head == "grad")
    with_slopes, writer = frozenset[str]().union(*map(variables, sloped)), _Writer(statement, dimension in (1, None))

    def texts() -> dict[str, str]:
        return {name: writer.variable(name, value, name in with_slopes) for name, value in point.items()}

    first = texts()  # which may meet a second coordinate only after it has written a first
    return first if writer.is_on_line else texts()


class _Writer:
    def __init__(self, statement: Statement, is_on_line: bool) -> None:
        self._statement, self._shapes = statement, replace(statement.scope).shapes
        self.is_on_line, self._has_slopes = is_on_line, False

    def variable(self, name: str, value: Any, has_slopes: bool) -> str:
        declared, self._has_slopes = getattr(self._statement.domains.get(name), "tree", None), has_slopes
        if declared == SETS:
            return "{" + ", ".join(map(str, value)) + "}"
        return value_text(value) if declared is None else self._value(value, self._shapes.of(Symbol(name)))

    def _value(self, value: Any, shape: Node) -> str:
        kind, args = parts_of(shape)
        if shape == SPACE:
            self.is_on_line &= len(value) == 1
            return str(value[0]) if self.is_on_line else f"({', '.join(map(str, value))})"
        if kind == PAIRS:
            return f"({', '.join(map(self._member, value, args))})"
        if kind == SUBSETS:
            return "{" + ", ".join(dict.fromkeys(self._member(each, args[0]) for each in value)) + "}"
        if kind == DISTRIBUTIONS:
            atoms = (f"{self._member(own if own[1:] else own[0], args[0])} with weight {w}" for *own, w in value)
            return "{" + ", ".join(atoms) + "}"
        return self._function(value, *args) if kind == FUNCTIONS else value_text(value)

    def _member(self, value: Any, collection: Node) -> str:
        return self._value(value, self._shapes.member(collection))

    def _function(self, value: Any, source: Node, target: Node) -> str:
        if isinstance(value, list):
            return value_text([self._member(entry, target) for entry in value])
        if "tail" in value:
            *listed, tail = (self._member(entry, target) for entry in (*value["list"], value["tail"]))
            return value_text({"list": listed, "tail": tail})
        if "constant" in value:
            return value_text({"constant": self._member(value["constant"], target)})
        name, formula, is_on_space = value["of"], self._member(value["is"], target), source == SPACE
        slope = self._value(value["grad"], SPACE) if is_on_space and "grad" in value else str(value.get("grad"))
        if self._has_slopes and "grad" in value and re.search(r"\b(abs|max|min|if)\b", formula):
            formula += f", with the subgradient {slope}"
        if is_on_space:
            self.is_on_line &= not re.search(rf"\b{re.escape(name)}\b(?!\[0\])", formula)
            formula = re.sub(rf"\b{re.escape(name)}\[0\]", name, formula) if self.is_on_line else formula
        return value_text({"of": name, "is": formula})
