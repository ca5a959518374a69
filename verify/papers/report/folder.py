"""Updating a report's folder with the results of a run."""

from collections.abc import Callable, Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from ...checker.interface.proofs import FORMAT as CERTIFICATE_FORMAT
from ...checker.outcomes import UnreadableCertificate
from ...documents.blocks import Block
from ...documents.files import json_bytes, read_certificate
from ...documents.formats import page_files, require_format
from ...documents.own_files import OwnFiles
from ..claims.loading import Loaded
from ..claims.records import JobResult, Page, Record, SourceRecord
from . import results
from .errata import Errata
from .errata_page import errata_blocks
from .fingerprints import page_fingerprint
from .index_page import index_blocks
from .layout import (
    ERRATA,
    INDEX,
    RESULTS,
    certificate_path,
    errata_path,
    figure_path,
    files_of,
    overview_path,
    overviews_of,
    page_path,
)
from .overview_pages import overview_blocks
from .pages import whole_report
from .section_page import section_blocks

FORMATS = ("md", "tex", "html")

Files = dict[PurePosixPath, bytes]


class Folder:
    """`explain` gives a stored certificate in words, or None if it does not establish its record.

    The pages are always written in Markdown. Another `format` adds the whole report, and the errata, as one file each.
    """

    def __init__(
        self, root: Path, explain: Callable[[Record, Any], list[Block] | None], errata: bool = False, format: str = "md"
    ) -> None:
        require_format(format, FORMATS)
        self._root, self._explain, self._wants_errata = root, explain, errata
        self._suffixes = list(dict.fromkeys([".md", f".{format}"]))
        self._explained: dict[tuple[str, str], list[Block] | None] = {}
        self._files = OwnFiles(root, json_formats=(CERTIFICATE_FORMAT, results.FORMAT))
        first_pages = [page.with_suffix(suffix) for page in (INDEX, *[ERRATA] * errata) for suffix in self._suffixes]
        self._files.require_own(first_pages, files_of(results.read_results(root / RESULTS)))

    @property
    def whereabouts(self) -> str:
        index, errata = (self._root / page.with_suffix(self._suffixes[-1]) for page in (INDEX, ERRATA))
        return f"The report is {index}." + f" The errata are {errata}." * self._wants_errata

    def update(self, loaded: Sequence[Loaded], finished: Mapping[tuple[str, str], JobResult]) -> None:
        self._explained = {key: found.explanation for key, found in finished.items() if found.explanation}
        with self._files.locked():
            self._merge(loaded, finished)

    def _merge(self, loaded: Sequence[Loaded], finished: Mapping[tuple[str, str], JobResult]) -> None:
        earlier = results.read_results(self._root / RESULTS)
        sources = results.merged(earlier, loaded, {key: found.record for key, found in finished.items()})
        files: Files = {}
        stale = files_of(earlier) - files_of(sources)
        for key, found in finished.items():
            if found.certificate and not (found.is_kept and self._holds(key, found.certificate)):
                files[certificate_path(*key)] = json_bytes(found.certificate)
            files |= {figure_path(*key): found.figure} if found.figure else {}
        sources = [self._with_pages(source, earlier, finished, files) for source in sources]
        if self._wants_errata:
            ran = [source for source in sources if any(source.id == id for id, _ in finished)]
            files |= self._errata(ran)
            stale |= {errata_path(s.id).with_suffix(suffix) for s in ran for suffix in self._suffixes} - files.keys()
        files |= _page(list(index_blocks(sources)), INDEX)
        for suffix in self._suffixes[1:]:
            files |= _page(whole_report(sources, self._worked, partial(self._read, files)), INDEX.with_suffix(suffix))
        files[RESULTS] = json_bytes(results.to_json(sources))
        self._files.require_own(files, files_of(earlier))
        self._files.replace(files, stale)

    def _holds(self, key: tuple[str, str], certificate: Any) -> bool:
        """Another run may have written since this one began."""
        with suppress(UnreadableCertificate):
            return bool(read_certificate(self._root / certificate_path(*key)) == certificate)
        return False

    def _with_pages(
        self, source: SourceRecord, earlier: Sequence[SourceRecord], ran: Container[tuple[str, str]], files: Files
    ) -> SourceRecord:
        """Adds the pages that have to be written to `files`, and gives the source with their fingerprints."""
        before = {page.id: page for old in earlier if old.id == source.id for page in old.pages}
        read, pages = partial(self._read, files), list[Page]()
        for page in source.pages:
            path, has_run = page_path(source.id, page.id), any((source.id, r.id) in ran for r in page.checked)
            old = before.get(page.id)
            stamp = old.fingerprint if old else ""
            is_untouched = page == old and not has_run and (self._root / path).exists()
            if not (is_untouched or (stamp and stamp == page_fingerprint(source, page, read))):
                files |= _page(list(section_blocks(source, page, partial(self._worked, source))), path)
                stamp = page_fingerprint(source, page, read)
            pages.append(replace(page, fingerprint=stamp))
        for name in overviews_of(source):
            files |= _page(list(overview_blocks(source, name)), overview_path(source.id, name))
        return replace(source, pages=pages)

    def _errata(self, sources: Sequence[SourceRecord]) -> Files:
        """If several sources have errors, each also gets a page of its own, for its own authors."""
        faulty = [source for source in sources if Errata(source)]
        pages = {ERRATA: sources} | ({errata_path(source.id): [source] for source in faulty} if faulty[1:] else {})
        files: Files = {}
        for path, shown in pages.items():
            for suffix in self._suffixes:
                files |= _page(errata_blocks(shown, self._worked), path.with_suffix(suffix))
        return files

    def _worked(self, source: SourceRecord, record: Record) -> list[Block] | None:
        key = source.id, record.id
        if key not in self._explained:
            self._explained[key] = None
            with suppress(UnreadableCertificate):
                self._explained[key] = self._explain(record, read_certificate(self._root / certificate_path(*key)))
        return self._explained[key]

    def _read(self, fresh: Files, path: str | PurePosixPath) -> bytes:
        with suppress(OSError):
            return fresh.get(PurePosixPath(path)) or (self._root / path).read_bytes()
        return b""


def _page(blocks: Sequence[Block], path: PurePosixPath) -> Files:
    return {path.parent / name: content for name, content in page_files(blocks, path.name).items()}
