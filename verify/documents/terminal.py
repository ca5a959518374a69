"""A page as text for a terminal."""

from collections.abc import Iterable, Sequence

from .blocks import (
    Anchor,
    Block,
    Chain,
    Code,
    Display,
    Folded,
    Heading,
    Line,
    Link,
    Outline,
    PageBreak,
    Part,
    Picture,
    Span,
    Table,
    Words,
)
from .formulas import as_text

_BESIDE = 28  # characters, past which a chain's first expression takes a line of its own
_REASONS_AT = 60  # the last column at which a chain's reasons are lined up


def terminal_text(blocks: Iterable[Block], table_indent: int = 4) -> str:
    return "\n".join(line for block in blocks for line in _lines(block, table_indent))


def _lines(block: Block, table_indent: int) -> list[str]:
    match block:
        case Line(parts, depth):
            return ["  " * depth + plain(Span(parts))]
        case Chain():
            return ["  " * block.depth + line for line in chain_lines(block)]
        case Table(head, rows):
            return [" " * table_indent + line for line in aligned([list(map(plain, row)) for row in (head, *rows)])]
        case Outline(inner) | Folded(_, inner):
            return [line for each in inner for line in _lines(each, table_indent)]
        case Display(latex, text):
            return [text or latex]
        case Heading(text) | Code(text) | Picture(_, text):
            return [text]
        case PageBreak():
            return [""]


def chain_lines(chain: Chain) -> list[str]:
    first = as_text(chain.first)
    is_beside = len(first) <= _BESIDE
    margin = " " * (len(first) if is_beside else 1)
    rows = [
        f"{first if is_beside and not k else margin} {relation.replace('==', '=')} {as_text(side)}"
        for k, (relation, side, _) in enumerate(chain.links)
    ]
    column = min(max(map(len, rows)), _REASONS_AT)
    reasons = [plain(Span(why)) for _, _, why in chain.links]
    lines = [f"{row:<{column}}   ({why})" if why else row for row, why in zip(rows, reasons, strict=True)]
    return lines if is_beside else [first, *lines]


def plain(part: Part) -> str:
    match part:
        case str(text) | Words(text) | Link(text):
            return text
        case Span(parts):
            return "".join(map(plain, parts))
        case Anchor():
            return ""
    return as_text(part)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows]
