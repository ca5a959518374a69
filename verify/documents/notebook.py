"""A page for Jupyter: as its dialect of Markdown, or as a notebook."""

import re
from base64 import b64encode
from collections.abc import Iterable

from .blocks import Block, Code, Heading, Part, Picture
from .markdown import Markdown
from .own_files import MARK

_INLINE = re.compile(r"\$`([^`]*)`\$")


class JupyterMarkdown(Markdown):
    def _display(self, latex: str, is_folded: bool) -> str:
        return f"$${latex}$$"

    def _parts(self, parts: Iterable[Part], in_table: bool = False) -> str:
        return _INLINE.sub(_in_dollars, super()._parts(parts, in_table)).replace("<span>$</span>", r"\\$")


def _in_dollars(found: re.Match[str]) -> str:
    """Jupyter takes math with an open brace for Markdown, so that is shown as code."""
    depth = 0
    for mark in re.findall(r"\\.|[{}]", found[1]):
        depth = max(0, depth + (mark == "{") - (mark == "}"))
    return f"`{found[1]}`" if depth else f"${found[1]}$"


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
