"""Where each file of a report lies. Every path is made from ids here, and none is ever read from a file."""

import hashlib
import re
import sys
from pathlib import PurePosixPath

from ..claims.records import SourceRecord

INDEX = PurePosixPath("index.md")
ERRATA = PurePosixPath("errata.md")
RESULTS = PurePosixPath("results.json")


def slug(id: str) -> str:
    """A name that is safe as a file and as an anchor, and differs for different ids even if case is ignored."""
    is_device = sys.platform == "win32" and re.fullmatch(r"aux|con|nul|prn|(com|lpt)[0-9]", id)
    if re.fullmatch(r"[a-z0-9][a-z0-9_-]*", id) and not is_device:
        return id
    stem = re.sub(r"[^a-z0-9]+", "-", id.lower()).strip("-")[:60] or "id"
    return f"{stem}-{hashlib.sha256(id.encode(errors='replace')).hexdigest()[:8]}"


def errata_path(source: str) -> PurePosixPath:
    return PurePosixPath(f"errata-{slug(source)}.md")


def page_path(source: str, page: str) -> PurePosixPath:
    return PurePosixPath(slug(source), f"{slug(page)}.md")


def overview_path(source: str, name: str) -> PurePosixPath:
    return PurePosixPath(slug(source), "overview", f"{name}.md")


def overviews_of(source: SourceRecord) -> list[str]:
    has_uses = any(record.uses for page in source.pages for record in page.items)
    return ["coverage"] * bool(source.numbered) + ["proofs"] * has_uses


def certificate_path(source: str, id: str) -> PurePosixPath:
    return PurePosixPath(slug(source), "certificates", f"{slug(id)}.cert.json")


def figure_path(source: str, id: str) -> PurePosixPath:
    return PurePosixPath(slug(source), "figures", f"{slug(id)}.png")


def files_of(sources: list[SourceRecord]) -> set[PurePosixPath]:
    files = set()
    for source in sources:
        files |= {page_path(source.id, page.id) for page in source.pages}
        files |= {overview_path(source.id, name) for name in overviews_of(source)}
        for _, record in source.checked():
            files |= {certificate_path(source.id, record.id)} if record.has_certificate else set()
            files |= {figure_path(source.id, record.id)} if record.has_figure else set()
    return files
