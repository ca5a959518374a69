"""results.json: the records of every claim in a report, so that a partial run can keep the others."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from ...language.errors import InputError
from ..claims.items import Text, default_scope
from ..claims.loading import Loaded
from ..claims.records import Page, Record, SourceRecord
from ..claims.sources import sections_of, with_repairs
from .pages import index_page

FORMAT = "calverify-results"
VERSION = 1


def to_json(sources: Sequence[SourceRecord]) -> dict[str, Any]:
    defaults = asdict(Record(kind=""))
    stored = [asdict(source) for source in sources]
    for page in (page for source in stored for page in source["pages"]):
        page["items"] = [{k: v for k, v in item.items() if v != defaults[k]} for item in page["items"]]
    return {"format": FORMAT, "version": VERSION, "sources": stored}


def read_results(file: Path) -> list[SourceRecord]:
    if not file.exists():
        return []
    try:
        data = json.loads(file.read_bytes())
        is_newer = data["format"] == FORMAT and data["version"] > VERSION
        if data["format"] == FORMAT and not is_newer:
            sources = [SourceRecord(**s | {"pages": list(map(_page, s["pages"]))}) for s in data["sources"]]
            index_page(sources)  # fails now, and not after the run, if a record has the wrong shape
            return sources
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        is_newer = False
    if is_newer:
        raise InputError(f"{file} was written by a newer calverify: upgrade, or choose another --out")
    raise InputError(f"{file} is damaged, or is not calverify's: move it away, or choose another --out")


def _page(stored: dict[str, Any]) -> Page:
    return Page(stored["id"], stored["title"], list(map(_record, stored["items"])), stored.get("fingerprint", ""))


def _record(stored: dict[str, Any]) -> Record:
    """The first release stored no scope and no cause."""
    record = Record(**stored)
    if record.kind != "claim":
        return record
    return replace(record, scope=record.scope or default_scope(record.argued), cause=record.cause or record.id)


def merged(
    earlier: Sequence[SourceRecord], loaded: Sequence[Loaded], finished: Mapping[tuple[str, str], Record]
) -> list[SourceRecord]:
    """The sources as they now stand. A claim that did not run keeps its earlier record, if it has one."""
    records = {(source.id, record.id): record for source in earlier for _, record in source.checked()} | dict(finished)
    sources = {source.id: source for source in earlier}
    for found in loaded:
        pages = []
        for section in sections_of(found.source):
            entries = [item for item, _ in with_repairs(section.claims)]
            items = [
                replace(
                    Record(kind="text", title=item.title, about=item.text, text_kind=item.kind)
                    if isinstance(item, Text)
                    else records[found.id, item.id],
                    covers=list(item.covers),
                    uses=list(item.uses),
                )
                for item in entries
                if isinstance(item, Text) or (found.id, item.id) in records
            ]
            page = Page(section.id, section.title, items)
            pages += [page] if page.checked or len(items) == len(entries) else []
        if pages:
            title, about, numbered = found.source.title, found.source.about, list(found.source.numbered)
            sources[found.id] = SourceRecord(found.id, title, about, found.file, pages, numbered)
    return list(sources.values())
