"""The pieces of an explanation, before they are set as plain text or as Markdown."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..language.tree import Node


@dataclass(frozen=True)
class Equal:
    """`a = b = c`. An entry that is text is a decimal approximation."""

    forms: tuple[Node | str, ...]


Part = str | Node | Equal  # words, or mathematics


@dataclass(frozen=True)
class Line:
    parts: tuple[Part, ...]
    depth: int = 0


@dataclass(frozen=True)
class Table:
    head: tuple[Part, ...]
    rows: tuple[tuple[Part, ...], ...]


Block = Line | Table


def joined(parts: Iterable[Part], separator: str = ", ") -> list[Part]:
    return [piece for part in parts for piece in (part, separator)][:-1]
