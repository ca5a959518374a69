"""Markdown as GitHub renders it. Whatever a user wrote comes out as text, never as markup."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from urllib.parse import quote

from ..notation.latex import to_latex
from .blocks import Block, Code, Display, Equal, Folded, Heading, Line, Link, Outline, Part, Picture, Table, Words
from .own_files import MARK

# Pandoc's rule, under which "$5 and $6" holds no math.
_MATH = re.compile(r"(?<![\\$])\$([^\s$`](?:[^$`]*[^\s$`\\])?)\$(?![\d$])")
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#!{}$@]|(?<=:)/(?=/)|(?<=www)\.|:(?=[\w+-]+:)", re.IGNORECASE)
_BLOCK_START = re.compile(r"^(\d*)([-+=.)])")


def text(words: object) -> str:
    """One line of plain text."""
    return _BLOCK_START.sub(_escape_start, _escaped(_one_line(str(words))))


def prose(words: str) -> str:
    """Paragraphs of plain text, with math between $ signs."""
    paragraphs = []
    for paragraph in re.split(r"\n\s*\n", words.strip()):
        pieces = _MATH.split(_one_line(paragraph))
        joined = "".join(math(piece) if index % 2 else _escaped(piece) for index, piece in enumerate(pieces))
        paragraphs.append(_BLOCK_START.sub(_escape_start, joined))
    return "\n\n".join(paragraphs)


def _cell(words: str) -> str:
    """Prose in a table, where a bar would end the cell even inside math."""
    return prose(_MATH.sub(lambda found: f"${_without_bars(found[1]).strip()}$", _one_line(words)))


def _without_bars(latex: str) -> str:
    return re.sub(r"\\.|\|", lambda mark: {"|": r"\vert ", r"\|": r"\Vert "}.get(mark[0], mark[0]), latex)


def _one_line(words: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in words).split())


def _escaped(words: str) -> str:
    # GitHub looks for math after it has removed backslashes, so a dollar sign needs a tag of its own.
    special = {"$": "<span>$</span>", "<": "&lt;", ">": "&gt;", "&": "&amp;"}
    return _MARKUP.sub(lambda mark: special.get(mark[0], "\\" + mark[0]), words)


def _escape_start(start: re.Match[str]) -> str:
    digits, mark = start.groups()
    opens_block = (mark in ".)") == bool(digits) and not start.string[start.end() :][:1].isdigit()
    return f"{digits}\\{mark}" if opens_block else start[0]


def math(latex: str) -> str:
    return f"$`{latex}`$"


def fenced(body: str, language: str = "text") -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", body)), default=0))
    return f"{fence}{language}\n{body.strip()}\n{fence}"


def _scientific(decimal: str) -> str:
    return re.sub(r"e\+?(-?\d+)", r" \\cdot 10^{\1}", decimal)


def _part(part: Part, in_table: bool = False) -> str:
    match part:
        case str():
            return _escaped(part)
        case Words(words, "prose"):
            return _cell(words) if in_table else prose(words)
        case Words(words, style):
            mark = {"strong": "**", "emphasised": "*"}.get(style, "")
            return mark + text(words) + mark
        case Link(name, path):
            return f"[{text(name)}]({quote(path)})"
        case Equal(forms):
            sides = (rf"\approx {_scientific(f)}" if isinstance(f, str) else f"= {to_latex(f)}" for f in forms)
            return math(" ".join(sides).removeprefix("= "))
    return math(to_latex(part))


@dataclass(frozen=True)
class Markdown:
    """`address` gives the place of each picture in turn."""

    address: Callable[[Picture], str] = lambda picture: f"data:image/png;base64,{b64encode(picture.png).decode()}"

    def write(self, blocks: Iterable[Block], is_folded: bool = False) -> str:
        return "\n\n".join(self._block(block, is_folded) for block in blocks)

    def _display(self, latex: str, is_folded: bool) -> str:
        """GitHub may not set a fenced display that is folded away."""
        return math(rf"\displaystyle {latex}") if is_folded else fenced(latex, "math")

    def _parts(self, parts: Iterable[Part], in_table: bool = False) -> str:
        return "".join(_part(part, in_table) for part in parts)

    def _block(self, block: Block, is_folded: bool = False) -> str:
        match block:
            case Heading(words, level):
                return f"{'#' * level} {self._parts([Words(words)])}"
            case Line(parts):
                return self._parts(parts)
            case Table(head, rows):
                cells = [[self._parts([cell], in_table=True) for cell in row] for row in (head, *rows)]
                return "\n".join(f"| {' | '.join(row)} |" for row in (cells[0], ["---"] * len(head), *cells[1:]))
            case Outline(items):
                return "\n".join(map(self._item, items)).strip()
            case Display(latex):
                return self._display(latex, is_folded)
            case Picture(_, description, caption):
                shown = f"![{text(description)}]({self.address(block)})"
                return f"{shown}\n\n{self._parts(caption)}" if caption else shown
            case Code(code, language):
                return fenced(code, language)
            case Folded(summary, inner):
                return f"<details><summary>{text(summary)}</summary>\n\n{self.write(inner, True)}\n\n</details>"

    def _item(self, block: Block) -> str:
        written = self._block(block)
        return f"{'  ' * block.depth}- {written}" if isinstance(block, Line) else f"\n{written}\n"


def markdown_files(blocks: Iterable[Block], name: str, picture_stem: str) -> dict[str, bytes]:
    """A page and its pictures, by file name. Pictures are numbered, and never named after a user's text."""
    files: dict[str, bytes] = {}

    def address(picture: Picture) -> str:
        files[file := f"{picture_stem}-{len(files) + 1}.png"] = picture.png
        return quote(file, errors="surrogateescape")

    page = f"{MARK}\n\n{Markdown(address).write(blocks)}\n"
    return files | {name: page.encode(errors="replace")}
