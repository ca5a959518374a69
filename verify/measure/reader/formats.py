"""A file's cells as text. The format is told from the content, so standard input may hold any."""

import gzip
import io
import zipfile
import zlib
from dataclasses import replace
from pathlib import PurePosixPath

import chardet
import polars as pl

from ...language.errors import InputError
from .cells import folded
from .delimited import read_delimited
from .grid import Grid
from .records import is_json, read_arrays, read_json, read_parquet
from .workbooks import read_workbook

_GZIP, _ZIP, _PARQUET, _OLD_WORKBOOK, _ARRAY = b"\x1f\x8b", b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0", b"\x93NUMPY"
_WORKBOOK_PARTS = {"[content_types].xml", "xl/workbook.xml", "content.xml"}
_TABLE_SUFFIXES = {".csv", ".tsv", ".parquet", ".xlsx", ".json", ".jsonl", ".npz"}
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, NotImplementedError, RuntimeError, ValueError)


def read_grids(content: bytes, sheet: str | None, is_in_archive: bool = False) -> list[Grid]:
    if content.startswith(_GZIP):
        try:
            content = gzip.decompress(content)
        except _DAMAGE as error:
            raise InputError(f"it is a damaged gzip file ({error})") from None
    files = _files_in(content) if content.startswith(_ZIP) else []
    if content.startswith(_OLD_WORKBOOK) or _WORKBOOK_PARTS & {name.lower() for name in files}:
        return read_workbook(content, sheet)
    are_arrays = bool(files) and all(name.endswith(".npy") for name in files)
    if files and not are_arrays and not is_in_archive:
        return _archived(content, files, sheet)
    if sheet is not None:
        raise InputError("--sheet is for spreadsheets and archives, and this is neither")
    if content.startswith(_ARRAY):
        raise InputError("it is one NumPy array. Save the predictions and the labels together, with numpy.savez")
    try:
        if are_arrays:
            return read_arrays(content)
        if content.startswith(_PARQUET):
            return [read_parquet(content)]
        text = _decoded(content)
        return [read_json(text) if is_json(text) else read_delimited(text)]
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        if "allocate" in str(error):
            raise MemoryError from None
        raise InputError(
            f"it is damaged, cut short, or too large for the memory ({str(error).splitlines()[0]})"
        ) from None


def _decoded(content: bytes) -> str:
    found = chardet.detect(content.removesuffix(b"\x1a"), include_encodings=_ENCODINGS, max_bytes=len(content) + 1)
    if not found["encoding"]:
        raise InputError("it is not CSV, TSV, JSON, Parquet, .npz or a spreadsheet")
    return content.decode(found["encoding"], errors="replace")


def _files_in(content: bytes) -> list[str]:
    """Without folders, and the hidden files that macOS adds."""
    try:
        names = zipfile.ZipFile(io.BytesIO(content)).namelist()
    except _DAMAGE as error:
        raise InputError(f"it is a damaged spreadsheet or archive ({error})") from None
    return [name for name in names if not name.endswith("/") and not PurePosixPath(name).name.startswith(".")]


def _archived(content: bytes, files: list[str], wanted: str | None) -> list[Grid]:
    tables = [name for name in files if PurePosixPath(name).suffix.lower() in _TABLE_SUFFIXES] or files
    chosen = [name for name in files if wanted and folded(wanted) in (folded(name), folded(PurePosixPath(name).name))]
    name, *others = chosen or tables
    if others:
        listed = ", ".join(map(repr, (chosen or tables)[:20]))
        raise InputError(f"the archive holds the files {listed}. Choose with --sheet")
    try:
        inner = zipfile.ZipFile(io.BytesIO(content)).read(name)
    except _DAMAGE as error:
        raise InputError(f"file {name!r} in the archive is damaged or locked ({error})") from None
    grids = read_grids(inner, None if chosen else wanted, is_in_archive=True)
    return [replace(grid, part=grid.part or name) for grid in grids]
