"""Markdown as GitHub renders it. Whatever a user wrote comes out as text, never as markup."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import NamedTuple
from urllib.parse import quote

from . import github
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
    Math,
    Outline,
    PageBreak,
    Part,
    Picture,
    Span,
    Table,
    Words,
)
from .chains import chain_latex
from .formulas import as_math
from .own_files import MARK
from .prose import one_line, paragraphs, pieces
from .terminal import chain_lines

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#!{}$@]|(?<=:)/(?=/)|(?<=www)\.|:(?=[\w+-]+:)", re.IGNORECASE)
_BLOCK_START = re.compile(r"^(\d*)([-+=.)])")
_SLOT = re.compile("\0(\\d+)\0")  # where a formula goes; no text holds this character


class Rank(IntEnum):
    """Of a formula. On a page with too many, the last ranks are written as plain text."""

    STATED = 0
    WORKING = 1
    TABULATED = 2
    FOLDED = 3


class Formula(NamedTuple):
    math: Math
    rank: Rank
    is_display: bool = False
    is_in_table: bool = False


def text(words: object) -> str:
    """One line of plain text."""
    return _BLOCK_START.sub(_escape_start, _escaped(one_line(str(words))))


def _escaped(words: str) -> str:
    # GitHub looks for math after it has removed backslashes, so a dollar sign needs a tag of its own.
    special = {"$": "<span>$</span>", "<": "&lt;", ">": "&gt;", "&": "&amp;"}
    return _MARKUP.sub(lambda mark: special.get(mark[0], "\\" + mark[0]), words.replace("\0", " "))


def _escape_start(start: re.Match[str]) -> str:
    digits, mark = start.groups()
    opens_block = (mark in ".)") == bool(digits) and not start.string[start.end() :][:1].isdigit()
    return f"{digits}\\{mark}" if opens_block else start[0]


def without_bars(latex: str) -> str:
    """In a table, a bar would end the cell even inside math."""
    return re.sub(r"\\.|\|", lambda mark: {"|": r"\vert ", r"\|": r"\Vert "}.get(mark[0], mark[0]), latex).strip()


def _fenced(body: str, language: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", body)), default=0))
    return f"{fence}{language}\n{body.strip().replace(chr(0), ' ')}\n{fence}"


def text_in_math(words: str) -> str:
    """For \\text, in which the browsers' renderers differ over escapes."""
    return re.sub(r"[\\{}$&#^_%~`<>]", " ", words)


def _embedded(picture: Picture) -> str:
    return quote(picture.path) or f"data:image/png;base64,{b64encode(picture.png).decode()}"


class Markdown:
    """`address` gives the place of each picture in turn."""

    def __init__(self, address: Callable[[Picture], str] = _embedded) -> None:
        self._address = address
        self._formulas: list[Formula] = []

    def write(self, blocks: Iterable[Block]) -> str:
        self._formulas = []
        page = self._blocks(blocks, Rank.STATED)
        written = self._written(self._formulas)

        def filled(slot: re.Match[str]) -> str:
            formula = written[int(slot[1])]
            # Math opens only after a space or a bracket.
            is_joined = formula.startswith("$`") and page[max(slot.start() - 1, 0)] not in " \n(\0"
            return " " * is_joined + formula

        return _SLOT.sub(filled, page)

    def _written(self, formulas: list[Formula]) -> list[str]:
        ranked = [(formula.rank, github.accepted(formula.math.latex)) for formula in formulas]
        if sum(github.cost(latex) for _, latex in ranked) <= github.MAX_COST:
            return [self._set(formula, latex) for formula, (_, latex) in zip(formulas, ranked, strict=True)]
        wanted = [k for k, formula in enumerate(formulas) if not re.fullmatch(r"[-\d./]+|[a-zA-Z]", formula.math.text)]
        cheap = [(ranked[k][0], github.with_fewer_braces(ranked[k][1])) for k in wanted]
        kept = {wanted[position]: cheap[position][1] for position in github.affordable(cheap)}
        return [self._set(formula, kept[k]) if k in kept else _as_text(formula) for k, formula in enumerate(formulas)]

    def _set(self, formula: Formula, latex: str) -> str:
        if formula.is_display and formula.rank == Rank.STATED:
            return _fenced(latex, "math")
        # GitHub may not set a fenced display that is folded away, or in a list.
        latex = rf"\displaystyle {one_line(latex)}" if formula.is_display else latex
        return f"$`{without_bars(latex) if formula.is_in_table else latex}`$"

    def _slot(self, formula: Formula) -> str:
        self._formulas.append(formula)
        return f"\0{len(self._formulas) - 1}\0"

    def _text(self, words: str) -> str:
        return _escaped(words)

    def _parts(self, parts: Iterable[Part], rank: Rank, in_table: bool = False) -> str:
        return "".join(self._part(part, rank, in_table) for part in parts)

    def _part(self, part: Part, rank: Rank, in_table: bool) -> str:
        match part:
            case str():
                return self._text(part)
            case Words(words, "prose"):
                return (" " if in_table else "\n\n").join(self._prose(p, rank, in_table) for p in paragraphs(words))
            case Words(words, style):
                mark = {"strong": "**", "emphasised": "*"}.get(style, "") if words.strip() else ""
                return mark + _BLOCK_START.sub(_escape_start, self._text(one_line(words))) + mark
            case Link(name, path, anchor):
                return f"[{text(name)}]({quote(path)}{'#' * bool(anchor)}{quote(anchor)})"
            case Anchor(name):
                return f'<a name="{quote(name)}"></a>'
            case Span(parts):
                return self._parts(parts, rank, in_table)
        return self._slot(Formula(as_math(part), max(rank, Rank.TABULATED) if in_table else rank, False, in_table))

    def _prose(self, paragraph: str, rank: Rank, in_table: bool) -> str:
        written = (
            self._slot(Formula(Math(piece, piece), rank, False, in_table)) if is_math else self._text(piece)
            for is_math, piece in pieces(paragraph)
        )
        return _BLOCK_START.sub(_escape_start, "".join(written))

    def _blocks(self, blocks: Iterable[Block], rank: Rank) -> str:
        return "\n\n".join(self._block(block, rank) for block in blocks)

    def _block(self, block: Block, rank: Rank) -> str:
        match block:
            case Heading(words, level, anchor):
                heading = f"{'#' * level} {self._parts([Words(words)], rank)}"
                return f"{self._parts([Anchor(anchor)], rank)}\n\n{heading}" if anchor else heading
            case Line(parts):
                return self._parts(parts, rank)
            case Chain():
                math = Math(chain_latex(block, text_in_math), " ".join(" ".join(chain_lines(block)).split()))
                return self._slot(Formula(math, rank, is_display=True))
            case Table(head, rows):
                cells = [[self._parts([cell], rank, in_table=True) for cell in row] for row in (head, *rows)]
                return "\n".join(f"| {' | '.join(row)} |" for row in (cells[0], ["---"] * len(head), *cells[1:]))
            case Outline(items):
                return self._outline(items, max(rank, Rank.WORKING))
            case Display(latex, plain):
                return self._slot(Formula(Math(latex, plain or latex), rank, is_display=True))
            case Picture(_, description, caption):
                shown = f"![{text(description)}]({self._address(block)})"
                return f"{shown}\n\n{self._parts(caption, rank)}" if caption else shown
            case Code(code, language):
                return _fenced(code, language)
            case Folded(summary, inner):
                return (
                    f"<details><summary>{text(summary)}</summary>\n\n{self._blocks(inner, Rank.FOLDED)}\n\n</details>"
                )
            case PageBreak():
                return "---"

    def _outline(self, items: Iterable[Block], rank: Rank) -> str:
        lines, depth = [], -1
        for item in items:
            written = self._block(item, rank)
            if isinstance(item, Line | Chain):
                depth = min(item.depth, depth + 1)  # a list that skips a level is read as code
                lines.append(f"{'  ' * depth}- {written}")
            else:
                lines.append(f"\n{written}\n")
                depth = -1
        return "\n".join(lines).strip("\n")


def _as_text(formula: Formula) -> str:
    if formula.is_display and formula.rank == Rank.STATED:
        return _fenced(formula.math.text, "text")
    return text(formula.math.text)


def markdown_page(blocks: Iterable[Block], address: Callable[[Picture], str] = _embedded) -> str:
    return f"{MARK}\n\n{Markdown(address).write(blocks)}\n"


def markdown_files(blocks: Iterable[Block], name: str, picture_stem: str) -> dict[str, bytes]:
    """A page and its pictures, by file name. Pictures are numbered, and never named after a user's text."""
    files: dict[str, bytes] = {}

    def address(picture: Picture) -> str:
        if picture.path:
            return quote(picture.path)
        files[file := f"{picture_stem}-{len(files) + 1}.png"] = picture.png
        return quote(file, errors="surrogateescape")

    page = markdown_page(blocks, address)
    return files | {name: page.encode(errors="replace")}
