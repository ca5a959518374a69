"""A page as text for a terminal."""

from collections.abc import Iterable, Sequence

from ..language.printing import to_text
from .blocks import Block, Code, Display, Equal, Folded, Heading, Line, Link, Outline, Part, Picture, Table, Words


def terminal_text(blocks: Iterable[Block], table_indent: int = 4) -> str:
    return "\n".join(line for block in blocks for line in _lines(block, table_indent))


def _lines(block: Block, table_indent: int) -> list[str]:
    match block:
        case Line(parts, depth):
            return ["  " * depth + "".join(map(_text, parts))]
        case Table(head, rows):
            return [" " * table_indent + line for line in aligned([list(map(_text, row)) for row in (head, *rows)])]
        case Outline(inner) | Folded(_, inner):
            return [line for each in inner for line in _lines(each, table_indent)]
        case Heading(text) | Display(text) | Code(text) | Picture(_, text):
            return [text]


def _text(part: Part) -> str:
    match part:
        case str(text) | Words(text) | Link(text):
            return text
        case Equal(forms):
            return " ".join(f"~ {f}" if isinstance(f, str) else f"= {to_text(f)}" for f in forms).removeprefix("= ")
    return to_text(part)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows]
