"""Digests of texts and of code, which are the same on every machine."""

import hashlib
import re
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

PACKAGE = Path(__file__).parents[1]


def digest(*parts: bytes | str) -> str:
    encoded = (part if isinstance(part, bytes) else part.encode(errors="surrogatepass") for part in parts)
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in encoded)).hexdigest()


def files_digest(folder: Path, without: tuple[str, ...] = ()) -> str:
    """Of the Python files at any depth, but for those in the subfolders `without`."""
    names = sorted(file.relative_to(folder).as_posix() for file in folder.rglob("*.py"))
    kept = (name for name in names if not name.startswith(without))
    return digest(*(part for name in kept for part in (name, (folder / name).read_bytes())))


@cache
def engine_digest(without: tuple[str, ...] = ()) -> str:
    """Of the engine's own code. The bundled sources are not part of it, wherever they are installed."""
    return files_digest(PACKAGE, ("derivations/", *without))


@cache
def run_digest() -> str:
    """Of the code that makes a run's results and pages, and of the versions of its libraries."""
    versions = []
    with suppress(metadata.PackageNotFoundError):
        for requirement in sorted(metadata.requires("calverify") or ()):
            if ";" not in requirement:  # not an extra's
                versions.append(metadata.version(re.split(r"[^\w.-]", requirement)[0]))
    return digest(engine_digest(without=("cli/", "measure/", "papers/drafts/")), *versions)
