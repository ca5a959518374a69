"""The model of a page. Proofs, lessons and measurements are written in it, and each writer sets it in one format."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ..language.tree import Node


@dataclass(frozen=True)
class Equal:
    """`a = b = c`. An entry that is text is a decimal approximation."""

    forms: tuple[Node | str, ...]


@dataclass(frozen=True)
class Words:
    """Text that may be a user's. It is `plain`, `prose` with math between $ signs, `strong` or `emphasised`."""

    text: str
    style: Literal["plain", "prose", "strong", "emphasised"] = "plain"


@dataclass(frozen=True)
class Link:
    name: str
    path: str


Part = str | Node | Equal | Words | Link  # a string is a piece of one of our own sentences


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Line:
    parts: tuple[Part, ...]
    depth: int = 0  # within an outline


@dataclass(frozen=True)
class Table:
    head: tuple[Part, ...]
    rows: tuple[tuple[Part, ...], ...]


@dataclass(frozen=True)
class Outline:
    """Its lines are the items of a nested list."""

    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Display:
    latex: str


@dataclass(frozen=True)
class Picture:
    png: bytes
    description: str
    caption: tuple[Part, ...] = ()


@dataclass(frozen=True)
class Code:
    """A notebook runs it if it is Python."""

    text: str
    language: str = "python"


@dataclass(frozen=True)
class Folded:
    summary: str
    blocks: tuple[Block, ...]


Block = Heading | Line | Table | Outline | Display | Picture | Code | Folded


def joined(parts: Iterable[Part], separator: str = ", ") -> list[Part]:
    return [piece for part in parts for piece in (part, separator)][:-1]


def text_table(rows: Iterable[Iterable[object]], style: Literal["plain", "prose"] = "plain") -> Table:
    """The first row holds the headings."""
    head, *body = (tuple(Words(str(cell), style) for cell in row) for row in rows)
    return Table(head, tuple(body))
