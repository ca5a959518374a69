"""The model of a page. Proofs, lessons and measurements are written in it, and each writer sets it in one format."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar, cast

from ..language.tree import Node

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Equal:
    """`a = b = c`. An entry that is text is a decimal approximation."""

    forms: tuple[Node | str, ...]
    sign: str = ""  # a relation to 0 that ends it, as in `a = b >= 0`


@dataclass(frozen=True)
class Words:
    """Text that may be a user's. It is `plain`, `prose` with math between $ signs, `strong` or `emphasised`."""

    text: str
    style: Literal["plain", "prose", "strong", "emphasised"] = "plain"


@dataclass(frozen=True)
class Link:
    """To a file, to an anchor on this page, or to an anchor in a file."""

    name: str
    path: str = ""
    anchor: str = ""


@dataclass(frozen=True)
class Anchor:
    name: str


@dataclass(frozen=True)
class Math:
    """A formula that is already set, and its form for a page that cannot show LaTeX."""

    latex: str
    text: str


@dataclass(frozen=True)
class Span:
    """Several parts in the place of one, as in a table's cell."""

    parts: tuple[Part, ...]


Part = str | Node | Equal | Words | Link | Anchor | Math | Span  # a string is a piece of one of our own sentences


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2
    anchor: str = ""


@dataclass(frozen=True)
class Line:
    parts: tuple[Part, ...]
    depth: int = 0  # within an outline
    is_aside: bool = False  # of a proof: it shows a side condition


@dataclass(frozen=True)
class Chain:
    """`first`, and then on each line a relation, an expression and the reason for that link."""

    first: Node
    links: tuple[tuple[str, Node, tuple[Part, ...]], ...]
    depth: int = 0
    is_aside: bool = False
    has_subscripts: bool = False  # in LaTeX, for the entries of a vector


@dataclass(frozen=True)
class Table:
    head: tuple[Part, ...]
    rows: tuple[tuple[Part, ...], ...]


@dataclass(frozen=True)
class Outline:
    """Its lines are the items of a nested list. A proof's have no bullets, where the format allows that."""

    blocks: tuple[Block, ...]
    is_proof: bool = False


@dataclass(frozen=True)
class Display:
    latex: str
    text: str = ""  # for a page that cannot show LaTeX


@dataclass(frozen=True)
class Picture:
    png: bytes
    description: str
    caption: tuple[Part, ...] = ()
    path: str = ""  # of a picture that has a file already


@dataclass(frozen=True)
class Code:
    """A notebook runs it if it is Python."""

    text: str
    language: str = "python"


@dataclass(frozen=True)
class Folded:
    summary: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class PageBreak:
    pass


Block = Heading | Line | Chain | Table | Outline | Display | Picture | Code | Folded | PageBreak


def rewritten(value: _Value, change: Callable[[Any], Any]) -> _Value:
    """With `change` applied to every block and part, the inner ones first. A formula's tree is one part."""
    found: Any = value
    if isinstance(value, tuple | list):
        return cast(_Value, type(value)(rewritten(each, change) for each in value))
    if isinstance(value, Line | Chain | Table | Outline | Picture | Folded | Span):
        inner = {name: part for name, part in vars(value).items() if isinstance(part, tuple | Node)}
        found = replace(found, **{name: rewritten(part, change) for name, part in inner.items()})
    return cast(_Value, change(found))


def bullets(items: Iterable[Iterable[Part]]) -> list[Block]:
    lines = tuple(Line(tuple(parts)) for parts in items)
    return [Outline(lines)] if lines else []


def strong(text: str) -> Words:
    return Words(text, "strong")


def joined(parts: Iterable[Part], separator: str = ", ") -> list[Part]:
    return [piece for part in parts for piece in (part, separator)][:-1]


def text_table(rows: Iterable[Iterable[object]], style: Literal["plain", "prose"] = "plain") -> Table:
    """The first row holds the headings."""
    head, *body = (tuple(Words(str(cell), style) for cell in row) for row in rows)
    return Table(head, tuple(body))
