"""Finished work on disk, an entry a file. An entry that is damaged or out of date is as good as none."""

import base64
import json
import os
import sys
import tempfile
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..claims.records import JobResult, Record
from ..digests import PACKAGE, digest, engine_digest, files_digest
from .inputs import Stamps, are_unchanged

FOLDER = Path(".verify_cache")
_SUFFIX = ".entry-1"
_DAMAGE = (OSError, ValueError, TypeError, LookupError, AttributeError, RecursionError)


def _installed() -> list[str]:
    return sorted(found.name for folder in sys.path for found in Path(folder).glob("*.dist-info"))


class Cache:
    """It never raises: without a writable folder, a run is only slower."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # A wheel puts the bundled sources inside the package, where no experiment counts them among its inputs.
        bundled = files_digest(PACKAGE / "derivations")
        self._prefix = digest(engine_digest(), bundled, sys.version, *_installed())[:16]
        with suppress(OSError):
            for entry in folder.glob(f"*{_SUFFIX}"):
                if not entry.name.startswith(self._prefix):
                    entry.unlink()

    def load(self, key: str) -> JobResult | None:
        with suppress(*_DAMAGE):
            if (entry := self.read(key)) and are_unchanged(entry["inputs"]):
                figure = entry["figure"] and base64.b64decode(entry["figure"])
                return JobResult(Record(**entry["record"]), entry["certificate"], figure)
        return None

    def store(self, key: str, job_result: JobResult, inputs: Stamps) -> None:
        figure = job_result.figure and base64.b64encode(job_result.figure).decode()
        entry = {
            "record": asdict(job_result.record),
            "certificate": job_result.certificate,
            "figure": figure,
            "inputs": inputs,
        }
        self.write(key, entry)

    def read(self, key: str) -> Any:
        with suppress(*_DAMAGE):
            checksum, _, body = self._file(key).read_bytes().partition(b"\n")
            return json.loads(body) if checksum.decode() == digest(key, body) else None
        return None

    def write(self, key: str, entry: object) -> None:
        body = json.dumps(entry)
        with suppress(OSError):
            self._folder.mkdir(exist_ok=True)
            (self._folder / ".gitignore").write_text("*\n")
            with tempfile.NamedTemporaryFile(dir=self._folder, suffix=_SUFFIX, delete=False) as staged:
                staged.write(f"{digest(key, body)}\n{body}".encode())
            os.replace(staged.name, self._file(key))

    def _file(self, key: str) -> Path:
        return self._folder / f"{self._prefix}-{key}{_SUFFIX}"
