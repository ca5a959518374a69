"""A page as one HTML file, which holds its pictures and needs no network. Users' words come out as text."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from urllib.parse import quote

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
from .mathml import to_mathml
from .own_files import MARK
from .prose import one_line, paragraphs, pieces
from .terminal import chain_lines

_HEAD = """<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem; font: 17px/1.5 Georgia, serif; color: #1b1b1b; }
h1, h2, h3, summary, th { font-family: system-ui, sans-serif; line-height: 1.25; }
h1 { font-size: 1.6em; } h2 { font-size: 1.25em; margin-top: 1.8em; } h3 { font-size: 1.05em; }
math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math; font-size: 1.05em; }
mtd { padding: .15em .4em; }
.wide { overflow-x: auto; overflow-y: hidden; margin: .7em 0; padding: .2em 0; }
li > .wide math { width: max-content; }
.long { display: inline-block; max-width: 100%; overflow-x: auto; overflow-y: hidden; vertical-align: middle; }
table { border-collapse: collapse; font-size: .92em; }
th, td { border-bottom: 1px solid #ccc; padding: .3em .6em; text-align: left; vertical-align: top; }
td > a { white-space: nowrap; }
li { margin: .25em 0; }
.proof ul { list-style: none; padding-left: 1.5em; } .proof > ul { padding-left: 0; }
.proof li { margin: .45em 0; } .proof math { math-style: normal; } .proof .wide { padding-left: 1.5em; }
pre { background: #f5f5f5; padding: .6em; white-space: pre-wrap; overflow-wrap: anywhere; }
details { margin: .6em 0; } summary { color: #555; cursor: pointer; font-size: .9em; }
img { max-width: 100%; } figure { margin: 1em 0; } a { color: #0b5394; }
hr { margin: 3em 0; break-after: page; }
</style>"""
_LONG = 150  # characters of LaTeX, past which a formula in a line may be wider than the page


def html_page(blocks: Sequence[Block]) -> str:
    title = next((block.text for block in blocks if isinstance(block, Heading)), "calverify")
    head = f"<head>\n{_HEAD}\n<title>{_text(title)}</title>\n</head>"
    return f'<!DOCTYPE html>\n{MARK}\n<html lang="en">\n{head}\n<body>\n{_blocks(blocks)}\n</body>\n</html>\n'


def _text(words: str) -> str:
    return escape(one_line(words))


def _math(math: Math, is_display: bool = False) -> str:
    written = to_mathml(snug(math.latex), is_display) or f"<code>{_text(math.text)}</code>"
    if is_display:
        return f'<div class="wide">{written}</div>'
    return f'<span class="long">{written}</span>' if len(math.latex) > _LONG else written


def _parts(parts: Iterable[Part]) -> str:
    return "".join(map(_part, parts))


def _part(part: Part) -> str:
    match part:
        case str():
            return escape(part)
        case Words(words, "prose"):
            return "<br><br>".join(map(_prose, paragraphs(words)))
        case Words(words, style):
            tag = {"strong": "strong", "emphasised": "em"}.get(style)
            return f"<{tag}>{_text(words)}</{tag}>" if tag else _text(words)
        case Link(name, path, anchor):
            return f'<a href="{quote(path)}{"#" * bool(anchor)}{quote(anchor)}">{_text(name)}</a>'
        case Anchor(name):
            return f'<a id="{quote(name)}"></a>'
        case Span(parts):
            return _parts(parts)
    return _math(as_math(part))


def _prose(paragraph: str) -> str:
    return "".join(_math(Math(piece, piece)) if is_math else escape(piece) for is_math, piece in pieces(paragraph))


def _blocks(blocks: Iterable[Block]) -> str:
    return "\n".join(map(_block, blocks))


def _block(block: Block) -> str:
    match block:
        case Heading(words, level, anchor):
            named = f' id="{quote(anchor)}"' if anchor else ""
            return f"<h{level}{named}>{_text(words)}</h{level}>"
        case Line(parts):
            return f"<p>{_parts(parts)}</p>"
        case Chain():
            return _math(Math(chain_latex(block, text_in_math), " ".join(chain_lines(block))), is_display=True)
        case Table(head, rows):
            body = "\n".join(_row("td", row) for row in rows)
            return f'<div class="wide"><table>\n{_row("th", head)}\n{body}\n</table></div>'
        case Outline(items, is_proof):
            return f'<div class="proof">{_outline(items)}</div>' if is_proof else _outline(items)
        case Display(latex, plain):
            return _math(Math(latex, plain or latex), is_display=True)
        case Picture(png, description, caption):
            image = f'<img alt="{_text(description)}" src="data:image/png;base64,{b64encode(png).decode()}">'
            return f"<figure>{image}<figcaption>{_parts(caption)}</figcaption></figure>"
        case Code(code):
            return f"<pre><code>{escape(code)}</code></pre>"
        case Folded(summary, inner):
            return f"<details><summary>{_text(summary)}</summary>\n{_blocks(inner)}\n</details>"
        case PageBreak():
            return "<hr>"


def _row(tag: str, cells: Iterable[Part]) -> str:
    return f"<tr>{''.join(f'<{tag}>{_part(cell)}</{tag}>' for cell in cells)}</tr>"


def _outline(items: Iterable[Block]) -> str:
    written, open_lists = [], 0
    for item in items:
        wanted = min(item.depth, open_lists) + 1 if isinstance(item, Line | Chain) else max(open_lists, 1)
        if wanted > open_lists:
            written.append("<ul><li>")
        elif isinstance(item, Line | Chain):
            written.append("</li></ul>" * (open_lists - wanted) + "</li>\n<li>")
        written.append(_parts(item.parts) if isinstance(item, Line) else _block(item))
        open_lists = wanted
    return "".join(written) + "</li></ul>" * open_lists
