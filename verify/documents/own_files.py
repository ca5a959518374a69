"""Writing calverify's files into a folder: all at once, and without touching a file that it did not write."""

import os
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePosixPath

from ..language.errors import InputError
from .files import naming

NOTICE = "Written by calverify. The next run overwrites this file."
MARK = f"<!-- {NOTICE} -->"
_STAGING = ".staging-"


class OwnFiles:
    def __init__(self, root: Path, json_formats: Collection[str] = ()) -> None:
        """Fails now, before any work is done, if the folder cannot take a report."""
        self._root, self._is_locked = root, False
        nearest = next(place for place in (root, *root.resolve().parents) if place.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise InputError(f"cannot write a report to {root}: {nearest} is not a writable folder")
        self._marks = {
            ".md": [MARK.encode()],
            ".ipynb": [MARK.encode()],
            ".html": [MARK.encode()],
            ".tex": [f"% {NOTICE}".encode()],
            ".json": [f'"{name}"'.encode() for name in json_formats],
            ".png": [b"Software\0calverify"],
        }

    def _is_marked(self, path: PurePosixPath) -> bool:
        with suppress(OSError), open(self._root / path, "rb") as file:
            start = file.read(300)
            return any(mark in start for mark in self._marks[path.suffix])
        return False

    def require_own(self, paths: Collection[PurePosixPath], recorded: Collection[PurePosixPath] = ()) -> None:
        for path in paths:
            target = self._root / path
            if target.exists() and (target.is_dir() or not (path in recorded or self._is_marked(path))):
                raise InputError(f"{target} was not written by calverify: move it away, or choose another place")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Runs that end together take turns. The lock is on the folder itself, so it leaves no file behind."""
        self._root.mkdir(parents=True, exist_ok=True)
        with ExitStack() as held:
            if sys.platform != "win32" and not self._is_locked:
                import fcntl

                folder = os.open(self._root, os.O_RDONLY)
                held.callback(os.close, folder)
                with suppress(OSError):  # some network file systems have no locks
                    fcntl.flock(folder, fcntl.LOCK_EX)
                    self._remove_what_a_killed_run_left()
                self._is_locked = True
                held.callback(setattr, self, "_is_locked", False)
            yield

    def _remove_what_a_killed_run_left(self) -> None:
        for staging in self._root.glob(f"{_STAGING}????????"):
            if staging.is_dir() and all(file.name.isdigit() for file in staging.iterdir()):
                shutil.rmtree(staging, ignore_errors=True)

    def replace(self, files: Mapping[PurePosixPath, bytes], stale: Collection[PurePosixPath] = ()) -> None:
        for path in files:
            (self._root / path).parent.mkdir(parents=True, exist_ok=True)
        with self.locked(), _uninterrupted(), tempfile.TemporaryDirectory(prefix=_STAGING, dir=self._root) as staging:
            staged = {path: Path(staging, str(position)) for position, path in enumerate(files)}
            for path, place in staged.items():
                with naming(self._root / path):
                    place.write_bytes(files[path])
            for path, place in staged.items():
                with naming(self._root / path):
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
