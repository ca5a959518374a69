"""Updating a report's folder with the results of a run."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from ...checker.interface.proofs import FORMAT as CERTIFICATE_FORMAT
from ...checker.outcomes import UnreadableCertificate
from ...documents.blocks import Block
from ...documents.files import json_bytes, read_certificate
from ...documents.markdown import Markdown
from ...documents.own_files import OwnFiles
from ..claims.loading import Loaded
from ..claims.records import JobResult, Record, SourceRecord
from . import results
from .layout import (
    ERRATA,
    INDEX,
    RESULTS,
    certificate_path,
    figure_path,
    files_of,
    overview_path,
    overviews_of,
    page_path,
)
from .pages import errata_page, index_page, overview_page, section_page


class Folder:
    """`explain` gives a stored certificate in words, or None if it does not establish its record."""

    def __init__(self, root: Path, explain: Callable[[Record, Any], list[Block] | None], errata: bool = False) -> None:
        self._root, self._explain, self._wants_errata = root, explain, errata
        self._files = OwnFiles(root, json_formats=(CERTIFICATE_FORMAT, results.FORMAT))
        self._files.require_own([INDEX, *[ERRATA] * errata], files_of(results.read_results(root / RESULTS)))

    def update(self, loaded: Sequence[Loaded], finished: Mapping[tuple[str, str], JobResult]) -> None:
        with self._files.locked():
            self._merge(loaded, finished)

    def _merge(self, loaded: Sequence[Loaded], finished: Mapping[tuple[str, str], JobResult]) -> None:
        earlier = results.read_results(self._root / RESULTS)
        sources = results.merged(earlier, loaded, {key: found.record for key, found in finished.items()})
        files: dict[PurePosixPath, bytes] = {}
        for key, found in finished.items():
            files |= {certificate_path(*key): json_bytes(found.certificate)} if found.certificate else {}
            files |= {figure_path(*key): found.figure} if found.figure else {}
        for source in sources:
            files |= self._pages(source, earlier, finished)
            files |= {overview_path(source.id, n): overview_page(source, n).encode() for n in overviews_of(source)}
        if self._wants_errata:
            ran = [source for source in sources if any(source.id == id for id, _ in finished)]
            files[ERRATA] = errata_page(ran, partial(self._worked, finished)).encode(errors="replace")
        files[INDEX] = index_page(sources).encode()
        files[RESULTS] = json_bytes(results.to_json(sources))
        self._files.require_own(files, files_of(earlier))
        self._files.replace(files, stale=files_of(earlier) - files_of(sources))

    def _pages(
        self, source: SourceRecord, earlier: Sequence[SourceRecord], finished: Mapping[tuple[str, str], JobResult]
    ) -> dict[PurePosixPath, bytes]:
        worked = partial(self._worked, finished, source)
        unchanged = [page for old in earlier if old.id == source.id for page in old.pages]
        return {
            page_path(source.id, page.id): section_page(source, page, worked).encode(errors="replace")
            for page in source.pages
            if page not in unchanged
            or any((source.id, record.id) in finished for record in page.checked)
            or not (self._root / page_path(source.id, page.id)).exists()
        }

    def _worked(
        self, finished: Mapping[tuple[str, str], JobResult], source: SourceRecord, record: Record
    ) -> str | None:
        blocks = None
        if found := finished.get((source.id, record.id)):
            blocks = found.explanation
        else:
            with suppress(UnreadableCertificate):
                blocks = self._explain(record, read_certificate(self._root / certificate_path(source.id, record.id)))
        return None if blocks is None else Markdown().write(blocks)
