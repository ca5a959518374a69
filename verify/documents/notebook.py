"""A page for Jupyter: as its dialect of Markdown, or as a notebook."""

import re
from base64 import b64encode
from collections.abc import Iterable

from . import github
from .blocks import Block, Code, Heading, Picture
from .markdown import Formula, Markdown, without_bars
from .own_files import MARK
from .prose import one_line


class JupyterMarkdown(Markdown):
    def _written(self, formulas: list[Formula]) -> list[str]:
        return list(map(_in_dollars, formulas))

    def _text(self, words: str) -> str:
        return super()._text(words).replace("<span>$</span>", r"\\$")


def _in_dollars(formula: Formula) -> str:
    """Jupyter takes math with an open brace for Markdown, so that is shown as text."""
    latex, depth = one_line(github.accepted(formula.math.latex)), 0
    for mark in re.findall(r"\\.|[{}]", latex):
        depth = max(0, depth + (mark == "{") - (mark == "}"))
    latex = without_bars(latex) if formula.is_in_table else latex
    if depth:
        return f"`{latex}`"
    return f"$${latex}$$" if formula.is_display else f"${latex}$"


def notebook_json(blocks: Iterable[Block]) -> str:
    """Each section starts a cell, and each picture and piece of code has its own."""
    from nbformat import v4, writes

    cells = [v4.new_markdown_cell(MARK)]
    writer, is_open = JupyterMarkdown(lambda _: "attachment:figure.png"), True
    for block in blocks:
        if isinstance(block, Code):
            cells.append(v4.new_code_cell(block.text))
        elif isinstance(block, Picture):
            attached = {"figure.png": {"image/png": b64encode(block.png).decode()}}
            cells.append(v4.new_markdown_cell(writer.write([block]), attachments=attached))
        elif is_open and not (isinstance(block, Heading) and block.level > 1):
            cells[-1]["source"] += f"\n\n{writer.write([block])}"
        else:
            cells.append(v4.new_markdown_cell(writer.write([block])))
        is_open = not isinstance(block, Code | Picture)
    for position, cell in enumerate(cells):
        cell["id"] = f"cell-{position}"
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return f"{writes(v4.new_notebook(cells=cells, metadata={'kernelspec': kernel}))}\n"
