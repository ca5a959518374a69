"""The formats whose columns have names and types: Parquet, JSON and NumPy's archives."""

import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ...language.errors import InputError
from .grid import Grid, frame_of, row_numbers

_BETWEEN_VALUES = re.compile(r"(?:\s+|(?://|#|```).*)*")  # space, comments, and the fence of a pasted block
_OPENING = re.compile(r'[\s\[]*\{\s*"|\[\s*\[')
_CLASS_LISTS = ("classes", "classes_", "class_names")
_MAX_FIELDS = 20_000


def _grid(columns: Mapping[str, pl.Series], rows: pl.Series | None = None, notes: Sequence[str] = ()) -> Grid:
    cells = frame_of([_as_text(column) for column in columns.values()])
    return Grid(cells, row_numbers(cells.height) if rows is None else rows, list(columns), notes=notes)


def _as_text(column: pl.Series) -> pl.Series:
    kind = column.dtype
    if isinstance(kind, pl.List | pl.Array) and kind.inner.is_numeric():
        return "[" + column.cast(pl.List(pl.String)).list.join(", ", ignore_nulls=False) + "]"
    if kind.is_nested() or kind in (pl.Binary, pl.Duration):
        return pl.repeat(f"<{kind}>", len(column), eager=True)
    return column.cast(pl.String)


def read_parquet(content: bytes) -> Grid:
    return _grid(pl.read_parquet(io.BytesIO(content)).to_dict())


def is_json(text: str) -> bool:
    return bool(_OPENING.match(text, _past_space(text, 0)))


def read_json(text: str) -> Grid:
    """JSON Lines, a list of records, or an object of columns. A nested field is named outer.inner."""
    columns: dict[str, list[str | None]] = {}
    rows: list[int] = []
    try:
        for row, record in _records(text):
            if not isinstance(record, dict):
                raise InputError(f'row {row}: it is not a JSON object, such as {{"p": 0.7, "y": 1}}')
            for name, cell in dict(_fields(record)).items():
                cells = columns.setdefault(name, [])
                cells += [*[None] * (len(rows) - len(cells)), cell]
            rows.append(row)
            if len(columns) > _MAX_FIELDS:
                raise InputError(f"its records have over {_MAX_FIELDS:,} different fields, so they form no table")
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: it is not valid JSON ({error.msg}, at column {error.colno})") from None
    except RecursionError:
        raise InputError("its JSON is nested too deeply") from None
    texts = {
        name: pl.Series(cells, dtype=pl.String).extend_constant(None, len(rows) - len(cells))
        for name, cells in columns.items()
    }
    return _grid(texts, pl.Series(rows))


def _records(text: str) -> Iterator[tuple[int, Any]]:
    """Each with its line, or in a file of one value, its place in the list. Numbers stay as they were written."""
    decoder, end, line, start = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str), 0, 1, 0
    while (following := _past_space(text, end)) < len(text):
        is_first, line, start = not end, line + text.count("\n", start, following), following
        value, end = decoder.raw_decode(text, start)
        if is_first and _past_space(text, end) == len(text):
            yield from enumerate(_as_records(value), 1)
        else:
            yield line, value


def _past_space(text: str, start: int) -> int:
    space = _BETWEEN_VALUES.match(text, start)
    return space.end() if space else start


def _as_records(value: list[Any] | dict[str, Any]) -> list[Any]:
    if isinstance(value, list):
        return value
    names, rows = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    lists = {name: part for name, part in value.items() if isinstance(part, list) and part}
    length = max(map(len, lists.values()), default=0)
    columns = {name: part for name, part in lists.items() if len(part) == length}
    if len(columns) > 1:
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    if len(inner := [part for part in columns.values() if isinstance(part[0], dict)]) == 1:
        return inner[0]
    if value and all(isinstance(part, dict) for part in value.values()):
        keys = dict.fromkeys(key for part in value.values() for key in part)
        if all(key.isdigit() for key in keys):  # as pandas writes columns
            return [{name: part.get(key) for name, part in value.items()} for key in keys]
        return list(value.values())
    return [value]


def _fields(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str | None]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{name}.")
        else:
            text = f"[{', '.join(map(str, value))}]" if isinstance(value, list) else str(value)
            yield _encodable(prefix + name), None if value is None else _encodable(text)


def _encodable(text: str) -> str:
    """JSON can spell half of a character, as where a text was cut short."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def read_arrays(content: bytes) -> list[Grid]:
    """A table for each length of array. A matrix has the columns NAME_0, NAME_1 and so on, or those of `classes`."""
    arrays, notes = _arrays(content)
    classes: list[str] = next(
        (arrays[name].astype(str).ravel().tolist() for name in _CLASS_LISTS if name in arrays), []
    )
    tables: dict[int, dict[str, pl.Series]] = {}
    for name, array in arrays.items():
        if array.ndim not in (1, 2) or not array.size or (name in _CLASS_LISTS and len(set(classes)) == len(classes)):
            continue
        columns = tables.setdefault(len(array), {})
        if array.shape[1:] in ((), (1,)):
            columns[name] = pl.Series(array.ravel())
        else:
            suffixes = classes if len(classes) == array.shape[1] else range(array.shape[1])
            columns |= {f"{name}_{suffix}": pl.Series(part) for suffix, part in zip(suffixes, array.T, strict=True)}
    if not (grids := [_grid(columns, notes=notes) for columns in tables.values() if len(columns) > 1]):
        shapes = ", ".join(f"{name!r} has the shape {array.shape}" for name, array in arrays.items())
        raise InputError(" ".join([f"the predictions and the labels need arrays of one length: {shapes}.", *notes]))
    return grids


def _arrays(content: bytes) -> tuple[dict[str, NDArray[Any]], list[str]]:
    arrays, notes = {}, []
    with np.load(io.BytesIO(content), allow_pickle=False) as archive:
        for name in archive.files:
            try:
                array = archive[name]
                is_number = array.dtype.kind in "biu" or array.dtype in (np.float32, np.float64)
                arrays[name] = array if is_number else array.astype(str)
            except MemoryError:
                raise
            except Exception as error:
                cause = (
                    "it holds Python objects; save it as numbers or str" if "pickle" in str(error) else "it is damaged"
                )
                notes.append(f"Skipped array {name!r}: {cause}.")
    return arrays, notes
