"""Markdown as GitHub renders it. Whatever a user wrote comes out as text, never as markup."""

import re
from collections.abc import Iterable, Sequence

from ..notation.latex import to_latex
from .blocks import Block, Equal, Line, Part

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


def cell(words: str) -> str:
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


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Of cells that are already Markdown."""
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (head, ["---"] * len(head), *rows))


def part(piece: Part) -> str:
    if isinstance(piece, str):
        return _escaped(piece)
    if not isinstance(piece, Equal):
        return math(to_latex(piece))
    forms = (
        rf"\approx {_scientific(form)}" if isinstance(form, str) else f"= {to_latex(form)}" for form in piece.forms
    )
    return math(" ".join(forms).removeprefix("= "))


def _scientific(decimal: str) -> str:
    return re.sub(r"e\+?(-?\d+)", r" \\cdot 10^{\1}", decimal)


def blocks(explanation: Sequence[Block], as_list: bool) -> str:
    written = []
    for block in explanation:
        if not isinstance(block, Line):
            written.append(f"\n{table(list(map(part, block.head)), (list(map(part, row)) for row in block.rows))}\n")
        elif as_list:
            written.append("  " * block.depth + "- " + "".join(map(part, block.parts)))
        else:
            written.append("\n" + "".join(map(part, block.parts)) + "\n")
    return "\n".join(written).strip()
