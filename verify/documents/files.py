"""Certificates and other JSON on disk."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..checker.outcomes import UnreadableCertificate
from ..language.errors import InputError

MAX_CERTIFICATE_BYTES = 20_000_000


def json_bytes(data: Mapping[str, Any]) -> bytes:
    return (json.dumps(data, indent=1) + "\n").encode()


@contextmanager
def naming(file: Path) -> Iterator[None]:
    """An error in writing, such as a full disk, carries no file name of its own."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(file)) from None


def write_json(file: Path, data: Mapping[str, Any]) -> None:
    with naming(file):
        file.write_bytes(json_bytes(data))


def certificate_files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.rglob("*.cert.json") if not file.is_dir())
    if not files:
        raise InputError(f"{path} holds no *.cert.json file")
    return files


def read_certificate(file: Path) -> Any:
    try:
        with file.open("rb") as stream:
            content = stream.read(MAX_CERTIFICATE_BYTES + 1)
        if len(content) > MAX_CERTIFICATE_BYTES:
            raise UnreadableCertificate(f"a certificate has at most {MAX_CERTIFICATE_BYTES:,} bytes")
        return json.loads(content, object_pairs_hook=_without_repeats)
    except OSError as error:
        raise UnreadableCertificate(os.strerror(error.errno or 0)) from None
    except (ValueError, RecursionError) as error:
        raise UnreadableCertificate(f"it is truncated, or is not JSON ({error})") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """With a repeated key, a reader could see one statement while another is checked."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise UnreadableCertificate("a field appears twice")
    return fields
