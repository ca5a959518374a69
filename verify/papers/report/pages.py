"""A report's pages: each in Markdown, or all of them bound into one document."""

import posixpath
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from ...documents.blocks import Anchor, Block, Heading, Line, Link, PageBreak, Picture, rewritten
from ...documents.markdown import markdown_page
from ..claims.records import SourceRecord
from .errata_page import Worked
from .index_page import index_blocks
from .layout import INDEX, overview_path, overviews_of, page_path
from .overview_pages import overview_blocks
from .section_page import section_blocks


def index_page(sources: Sequence[SourceRecord]) -> str:
    return markdown_page(index_blocks(sources))


def whole_report(sources: Sequence[SourceRecord], worked: Worked, read: Callable[[str], bytes]) -> list[Block]:
    """One document, to lie beside the index. It leaves out the graphs, which only GitHub draws."""
    pages: dict[PurePosixPath, Iterable[Block]] = {INDEX: index_blocks(sources)}
    for source in sources:
        for page in source.pages:
            pages[page_path(source.id, page.id)] = section_blocks(source, page, partial(worked, source))
        if "coverage" in overviews_of(source):
            pages[overview_path(source.id, "coverage")] = overview_blocks(source, "coverage")
    bound: list[Block] = []
    for path, blocks in pages.items():
        bound += [*[PageBreak()] * bool(bound), Line((Anchor(_anchor(str(path), "")),))]
        bound += rewritten(list(blocks), partial(_moved, path, set(map(str, pages)), read))
    return bound


def _anchor(page: str, name: str) -> str:
    return f"{page.removesuffix('.md').replace('/', '.')}.{name}"


def _moved(page: PurePosixPath, pages: set[str], read: Callable[[str], bytes], part: object) -> object:
    """A part of a page, with its paths and anchors as the whole document has them."""

    def from_root(path: str) -> str:
        return posixpath.normpath(page.parent / path) if path else str(page)

    match part:
        case Link(name, path, anchor) if from_root(path) in pages:
            return Link(name, anchor=_anchor(from_root(path), anchor))
        case Link(_, path):
            return replace(part, path=from_root(path))
        case Anchor(name):
            return Anchor(_anchor(str(page), name))
        case Heading(_, _, anchor) if anchor:
            return replace(part, anchor=_anchor(str(page), anchor))
        case Picture(path=path) if path:
            png = read(from_root(path))
            return replace(part, png=png, path=from_root(path)) if png else Line(("The figure's file is missing.",))
    return part
