"""A page in the format that a file's suffix or an option names."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from ..language.errors import InputError
from .blocks import Block, Picture
from .markdown import markdown_files


def require_format(name: str, known: Sequence[str]) -> None:
    if name not in known:
        raise InputError(f"--format is one of {', '.join(known)}, not {name!r:.60}")


def page_files(blocks: Sequence[Block], name: str) -> dict[str, bytes]:
    """A page in Markdown, LaTeX or HTML, and any pictures that go beside it, by file name."""
    file = PurePosixPath(name)
    if file.suffix == ".html":
        from .html import html_page

        return {name: html_page(blocks).encode(errors="replace")}
    if file.suffix == ".tex":
        return _tex_files(blocks, name, re.sub(r"[^A-Za-z0-9-]", lambda sign: f"-{ord(sign[0]):x}", file.stem))
    return markdown_files(blocks, name, f"{file.stem}-figure")


def _tex_files(blocks: Sequence[Block], name: str, stem: str) -> dict[str, bytes]:
    from .tex import tex_page

    files: dict[str, bytes] = {}

    def address(picture: Picture) -> str:
        if picture.path:
            return picture.path
        files[file := f"{stem}-figure-{len(files) + 1}.png"] = picture.png
        return file

    page = tex_page(blocks, address)
    return files | {name: page.encode()}
