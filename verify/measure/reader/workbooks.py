"""A spreadsheet's cells as text."""

import io
import re
import zipfile
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import polars as pl

from ...language.errors import InputError
from .cells import folded
from .grid import Grid, frame_of, row_numbers

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_PERCENT_STYLE = re.compile(rb'<(?:\w+:)?cellXfs.*numFmtId="(?:9|10)"|formatCode="[^"]*%', re.DOTALL)


def read_workbook(content: bytes, wanted: str | None) -> list[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [name for name in book.sheet_names if wanted is None or folded(name) == folded(wanted)]
        if not names:
            raise InputError(f"there is no sheet {wanted!r}; the sheets are {', '.join(map(repr, book.sheet_names))}")
        sheets = {name: _rows(book.get_sheet_by_name(name)) for name in names}
    except CalamineError as error:
        raise InputError(f"it is damaged, locked, or not a spreadsheet ({error})") from None
    hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
    shows_percentages = _may_show_percentages(content)
    return [
        Grid(
            frame_of([pl.Series(map(_cell_text, column), dtype=pl.String) for column in zip(*rows, strict=True)]),
            row_numbers(len(rows)),
            part=name,
            is_sheet=True,
            is_hidden=name in hidden,
            shows_percentages=shows_percentages,
        )
        for name, rows in sheets.items()
    ]


def _rows(sheet: "CalamineSheet") -> list[list[Any]]:
    try:
        return sheet.to_python(skip_empty_area=False)
    except (OverflowError, ValueError, pl.exceptions.PanicException) as error:
        row = 1
        with suppress(OverflowError, ValueError):
            for _ in sheet.iter_rows():
                row += 1
        raise InputError(
            f"sheet {sheet.name!r}: row {row} has a cell that is formatted as a date or a time, but is out of range "
            f"({error}). Format that column as numbers"
        ) from None


def _may_show_percentages(content: bytes) -> bool:
    """The reader of cells does not give their formats. Only xlsx's list of styles is looked at."""
    try:
        return bool(_PERCENT_STYLE.search(zipfile.ZipFile(io.BytesIO(content)).read("xl/styles.xml")))
    except Exception:
        return True


def _cell_text(cell: object) -> str | None:
    """The true number 1.234 becomes 1.2340, to tell it from the text 1.234, whose point may be a thousands mark."""
    if not isinstance(cell, float):
        return str(cell) or None
    text = str(cell).removesuffix(".0")
    return text + "0" if abs(cell) >= 1 and text[-4:-3] == "." else text
