"""A page as a LaTeX document for pdflatex. Its body defines nothing, so that any part of it can be pasted elsewhere."""

import re
from collections.abc import Callable, Iterable, Sequence

from ..notation.statement_latex import width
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
from .formulas import as_math, snug
from .markdown import text_in_math
from .own_files import NOTICE
from .prose import one_line, paragraphs, pieces
from .terminal import chain_lines, plain
from .tex_safety import tex_math, tex_text

_PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amssymb,graphicx,longtable}
\setlength{\textwidth}{6.5in} \setlength{\oddsidemargin}{0in}
\setlength{\textheight}{9in} \setlength{\topmargin}{-0.5in}
\setlength{\parindent}{0pt} \setlength{\parskip}{0.6em}
\sloppy"""
_HEADINGS = ("section", "subsection", "subsubsection")
_DEEPEST_LIST = 4
_WIDE = 60  # symbols, past which a formula may be wider than its line


def tex_page(blocks: Iterable[Block], address: Callable[[Picture], str] = lambda picture: picture.path) -> str:
    """`address` gives the file of each picture in turn."""
    body = _Writer(address).blocks(blocks)
    return f"% {NOTICE}\n{_PREAMBLE}\n\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"


def _shrunk(content: str) -> str:
    return rf"\resizebox{{\ifdim\width>\linewidth\linewidth\else\width\fi}}{{!}}{{{content}}}"


def _math(math: Math, is_display: bool = False, wide: int = _WIDE) -> str:
    latex = tex_math(snug(math.latex))
    if not latex:
        return rf"\texttt{{{tex_text(one_line(math.text))}}}"
    is_wide = max(map(width, latex.split(r"\\"))) > wide
    if is_display:
        return "\\[\n" + (_shrunk(rf"$\displaystyle {latex}$") if is_wide else latex) + "\n\\]"
    return _shrunk(f"${latex}$") if is_wide else f"${latex}$"


def _parts(parts: Iterable[Part], wide: int = _WIDE) -> str:
    return "".join(_part(part, wide) for part in parts)


def _part(part: Part, wide: int) -> str:
    match part:
        case str(words) | Link(words):
            return tex_text(words)
        case Words(words, "prose"):
            return "\n\n".join(_prose(paragraph, wide) for paragraph in paragraphs(words))
        case Words(words, style):
            command = {"strong": r"\textbf", "emphasised": r"\emph"}.get(style)
            return f"{command}{{{tex_text(one_line(words))}}}" if command else tex_text(one_line(words))
        case Anchor():
            return ""
        case Span(parts):
            return _parts(parts, wide)
    return _math(as_math(part), wide=wide)


def _prose(paragraph: str, wide: int) -> str:
    return "".join(_math(Math(p, p), wide=wide) if is_math else tex_text(p) for is_math, p in pieces(paragraph))


class _Writer:
    def __init__(self, address: Callable[[Picture], str]) -> None:
        self._address = address

    def blocks(self, blocks: Iterable[Block]) -> str:
        # An empty line before a display would start a paragraph, and leave a gap.
        return "\n\n".join(map(self._block, blocks)).replace("\n\n\\[\n", "\n\\[\n")

    def _block(self, block: Block) -> str:
        match block:
            case Heading(words, level):
                return rf"\{_HEADINGS[min(level, len(_HEADINGS)) - 1]}*{{{tex_text(one_line(words))}}}"
            case Line(parts):
                return _parts(parts)
            case Chain():
                return _math(_chain(block), is_display=True)
            case Table(head, rows):
                return _table(head, rows)
            case Outline(items, False):
                return self._outline(items, "--")
            case Outline(items):
                return f"{{\\everymath{{\\displaystyle}}\n{self._outline(items, '')}}}"
            case Display(latex, text):
                return _math(Math(latex, text or latex), is_display=True)
            case Picture(_, _, caption):
                shown = _shrunk(rf"\includegraphics{{{self._address(block)}}}")
                return f"\\begin{{center}}\n{shown}\\nopagebreak\n\n{_parts(caption)}\n\\end{{center}}"
            case Code(code):
                return "\n\n".join(rf"{{\raggedright\small\ttfamily {_typed(line)}\par}}" for line in code.splitlines())
            case Folded(summary, inner):
                return f"\\emph{{{tex_text(one_line(summary))}.}} {self.blocks(inner)}"
            case PageBreak():
                return r"\clearpage"

    def _outline(self, items: Iterable[Block], bullet: str) -> str:
        lines, open_lists = [], 0
        for item in items:
            wanted = min(item.depth, open_lists, _DEEPEST_LIST - 1) + 1 if isinstance(item, Line | Chain) else 0
            lines += [r"\begin{itemize}"] * (wanted - open_lists) + [r"\end{itemize}"] * (open_lists - wanted)
            open_lists = wanted
            if isinstance(item, Chain):
                lines.append(rf"\item[] {_math(_chain(item), wide=_WIDE // 2)}")
            else:
                lines.append(rf"\item[{bullet}] " * bool(wanted) + self._block(item))
        return "\n".join(lines + [r"\end{itemize}"] * open_lists)


def _chain(chain: Chain) -> Math:
    return Math(chain_latex(chain, text_in_math), " ".join(chain_lines(chain)))


def _typed(line: str) -> str:
    """The typewriter font has every ASCII sign in its own place."""
    return re.sub(r"[^A-Za-z0-9 .,:;()=*+/]", lambda found: _typed_sign(found[0]), line)


def _typed_sign(sign: str) -> str:
    return rf"\symbol{{{13 if sign == chr(39) else ord(sign)}}}" if " " < sign <= "~" else tex_text(sign)


def _table(head: Sequence[Part], rows: Sequence[Sequence[Part]]) -> str:
    rows = [[*row, *[""] * len(head)][: len(head)] for row in (head, *rows)]
    lengths = [max(len(plain(cell)) for cell in column) for column in zip(*rows, strict=True)]
    if sum(lengths) + 3 * len(lengths) <= 90:
        columns, start, wide = "l" * len(head), "", 1_000
    else:
        shares = [min(length, 160) ** 0.6 + 2 for length in lengths]
        columns = "".join(rf"p{{\dimexpr{share / sum(shares):.3f}\linewidth-2\tabcolsep}}" for share in shares)
        start, wide = r"\raggedright ", 12
    first, *rest = (" & ".join(start + _part(cell, wide) for cell in row) + r" \tabularnewline" for row in rows)
    top = [rf"\begin{{longtable}}[l]{{{columns}}}", first + r" \hline \endhead"]
    body = [r"\relax " + row for row in rest]  # so that a row's * is not read as an option
    return "\n".join([r"{\small", *top, *body, r"\end{longtable}}"])
