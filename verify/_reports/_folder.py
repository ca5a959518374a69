"""Updating a report's folder: all at once, and without touching a file that is not the report's own."""

import os
import signal
import tempfile
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import Any

from .._claims._loading import Loaded
from .._claims._records import Fresh, SourceRecord
from .._files import json_bytes, read_certificate
from ..checker._certificate import FORMAT as CERTIFICATE_FORMAT
from ..checker._outcomes import UnreadableCertificate
from ..language._errors import InputError
from . import _results
from ._layout import INDEX, RESULTS, certificate_path, figure_path, files_of, page_path
from ._pages import MARK, index_page, section_page

_MARKS = {
    ".md": [MARK.encode()],
    ".json": [f'"{name}"'.encode() for name in (CERTIFICATE_FORMAT, _results.FORMAT)],
    ".png": [b"Software\0calverify"],
}


class Folder:
    def __init__(self, root: Path) -> None:
        """Fails now, before any work is done, if the folder cannot take a report."""
        self._root = root
        nearest = next(place for place in (root, *root.resolve().parents) if place.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise InputError(f"cannot write a report to {root}: {nearest} is not a writable folder")
        self._require_own([INDEX], files_of(_results.read_results(root / RESULTS)))

    def update(self, loaded: Sequence[Loaded], fresh: Mapping[tuple[str, str], Fresh]) -> None:
        earlier = _results.read_results(self._root / RESULTS)
        sources = _results.merged(earlier, loaded, {key: found.record for key, found in fresh.items()})
        files: dict[PurePosixPath, bytes] = {}
        for key, found in fresh.items():
            files |= {certificate_path(*key): json_bytes(found.certificate)} if found.certificate else {}
            files |= {figure_path(*key): found.figure} if found.figure else {}
        for source in sources:
            files |= self._pages(source, earlier, fresh)
        files[INDEX] = index_page(sources).encode()
        files[RESULTS] = json_bytes(_results.to_json(sources))
        self._require_own(files, files_of(earlier))
        self._replace(files, stale=files_of(earlier) - files_of(sources))

    def _pages(
        self, source: SourceRecord, earlier: Sequence[SourceRecord], fresh: Mapping[tuple[str, str], Fresh]
    ) -> dict[PurePosixPath, bytes]:
        def certificate(id: str) -> Any:
            if (source.id, id) in fresh:
                return fresh[source.id, id].certificate
            with suppress(UnreadableCertificate):
                return read_certificate(self._root / certificate_path(source.id, id))
            return None

        unchanged = [page for old in earlier if old.id == source.id for page in old.pages]
        return {
            page_path(source.id, page.id): section_page(source, page, certificate).encode(errors="replace")
            for page in source.pages
            if page not in unchanged
            or any((source.id, record.id) in fresh for record in page.checked)
            or not (self._root / page_path(source.id, page.id)).exists()
        }

    def _is_marked(self, path: PurePosixPath) -> bool:
        with suppress(OSError), open(self._root / path, "rb") as file:
            start = file.read(300)
            return any(mark in start for mark in _MARKS[path.suffix])
        return False

    def _require_own(self, paths: Collection[PurePosixPath], recorded: Collection[PurePosixPath]) -> None:
        for path in paths:
            target = self._root / path
            if target.exists() and (target.is_dir() or not (path in recorded or self._is_marked(path))):
                raise InputError(f"{target} was not written by calverify: move it away, or choose another --out")

    def _replace(self, files: Mapping[PurePosixPath, bytes], stale: Collection[PurePosixPath]) -> None:
        for path in files:
            (self._root / path).parent.mkdir(parents=True, exist_ok=True)
        with _uninterrupted(), tempfile.TemporaryDirectory(prefix=".staging-", dir=self._root) as staging:
            staged = {path: Path(staging, str(position)) for position, path in enumerate(files)}
            for path, place in staged.items():
                place.write_bytes(files[path])
            for path, place in staged.items():
                place.replace(self._root / path)
            for path in filter(self._is_marked, stale):
                (self._root / path).unlink()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C and a request to terminate until the block has ended."""
    held: list[int] = []
    kinds = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    handlers = {kind: signal.signal(kind, lambda number, _: held.append(number)) for kind in kinds}
    try:
        yield
    finally:
        for kind, handler in handlers.items():
            signal.signal(kind, handler)
        for number in held:
            signal.raise_signal(number)
