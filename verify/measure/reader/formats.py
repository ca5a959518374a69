"""A file's cells as text. The format is told from the content, so standard input may hold any."""

import gzip
import io
import os
import zlib
from dataclasses import dataclass
from functools import cache, partial

import polars as pl

from ...engine.worker import Worker, WorkFailed
from ...language.errors import InputError
from .cells import folded
from .delimited import read_delimited

_GZIP, _PARQUET, _WORKBOOKS = b"\x1f\x8b", b"PAR1", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_LEAST_SECONDS, _BYTES_A_SECOND = 60, 100_000  # for Parquet: far slower than any sound file is read


@dataclass(frozen=True)
class Grid:
    cells: pl.DataFrame
    rows: pl.Series  # the number that the user's editor shows beside each row
    sheet: str | None = None
    names: list[str] | None = None  # if the format keeps them apart from the cells

    @property
    def is_text(self) -> bool:
        return self.sheet is None and self.names is None


def read_grids(content: bytes, sheet: str | None) -> list[Grid]:
    if content.startswith(_GZIP):
        try:
            content = gzip.decompress(content)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"it is a damaged gzip file ({error})") from None
    if content.startswith(_WORKBOOKS):
        return _sheets(content, sheet)
    if sheet is not None:
        raise InputError("--sheet is for spreadsheets, and this is none")
    try:
        return [_parquet(content) if content.startswith(_PARQUET) else Grid(*read_delimited(content))]
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise InputError(f"it is damaged or cut short ({str(error).splitlines()[0]})") from None


@cache
def _parquet_reader() -> Worker:
    """A damaged file can make Polars abort its process, so it gets one of its own."""
    return Worker()


def _read_parquet_silently(content: bytes) -> pl.DataFrame:
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)  # a panic prints its backtrace there
    return pl.read_parquet(io.BytesIO(content))


def _parquet(content: bytes) -> Grid:
    seconds = _LEAST_SECONDS + len(content) // _BYTES_A_SECOND
    try:
        frame = _parquet_reader().run(partial(_read_parquet_silently, content), seconds)
    except WorkFailed as failure:
        raise InputError(f"it is damaged or cut short, or too large for the Parquet reader. {failure}") from None
    columns = [
        pl.repeat(f"<{column.dtype}>", frame.height, eager=True)
        if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Duration)
        else column.cast(pl.String)
        for column in frame
    ]
    return Grid(_frame(columns), pl.int_range(1, frame.height + 1, eager=True), names=frame.columns)


def _sheets(content: bytes, wanted: str | None) -> list[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [name for name in book.sheet_names if wanted is None or folded(name) == folded(wanted)]
        if not names:
            raise InputError(f"there is no sheet {wanted!r}; the sheets are {', '.join(map(repr, book.sheet_names))}")
        sheets = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in names}
    except CalamineError as error:
        raise InputError(f"it is damaged, locked, or not a spreadsheet ({error})") from None
    return [
        Grid(
            _frame(
                [
                    pl.Series([_cell_text(cell) or None for cell in column], dtype=pl.String)
                    for column in zip(*rows, strict=True)
                ]
            ),
            pl.int_range(1, len(rows) + 1, eager=True),
            sheet=name,
        )
        for name, rows in sheets.items()
    ]


def _cell_text(cell: object) -> str:
    """The true number 1.234 becomes 1.2340, to tell it from the text 1.234, whose point may be a thousands mark."""
    if not isinstance(cell, float):
        return str(cell)
    text = str(cell).removesuffix(".0")
    return text + "0" if abs(cell) >= 1 and text[-4:-3] == "." else text


def _frame(columns: list[pl.Series]) -> pl.DataFrame:
    return pl.DataFrame({str(position): column for position, column in enumerate(columns)})
