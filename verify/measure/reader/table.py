"""The table within a grid: its header and its rows, without the titles, rules and totals around them."""

import io
import re
import statistics
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl

from ...language.errors import InputError
from ..samples import Vector
from .cells import decimal_marks, folded, is_number, is_word
from .column import Column
from .grid import Grid, frame_of

Row = Sequence[str | None]

_MARGIN = 100  # the rows at each end in which a header or a footer is looked for
_PADDING = " \t\n\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{IDEOGRAPHIC SPACE}\N{ZERO WIDTH SPACE}\ufeff"
_RULE = r"^(?:[-=_*+:|]{3,}|```\w*)$"
_UNIT = re.compile(r"[(\[].*[)\]]|%|-|0 ?[-/] ?1|units?")
_SUMMARY = re.compile(r"(grand |sub)?(totals?|sum|summe|gesamt|mean|average|avg|median|count|overall)( ?:| \(.*\))?")
_REMARK = re.compile(r"(sources?|notes?)\b ?:|\*")


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    decimal_mark: str | None  # None if the table does not settle it
    notes: list[str]
    shows_percentages: bool

    def as_csv(self, added: Mapping[str, Vector]) -> bytes:
        """With further columns, under headings that are not yet taken. The numbers have the table's decimal mark."""
        names = [column.name if column.is_named else "" for column in self.columns]
        for name in added:
            names.append(next(n for n in (name + "_" * more for more in range(len(names) + 1)) if n not in names))
        columns = [
            *(column.cells for column in self.columns),
            *(pl.Series(v, nan_to_null=True) for v in added.values()),
        ]
        separator, content = ";" if self.decimal_mark == "," else ",", io.BytesIO()
        frame_of([pl.Series([name]) for name in names]).write_csv(content, include_header=False, separator=separator)
        frame_of(columns).write_csv(content, include_header=False, separator=separator, decimal_comma=separator == ";")
        return content.getvalue()


def find_table(grid: Grid, header_row: int | None, likely_names: Collection[str]) -> Table:
    used = _used_columns(grid)
    cells, rows = _without_blanks(replace(grid, cells=grid.cells[:, used]))
    notes: list[str] = []
    header: Row | None = grid.names
    if header is None and cells.height:
        head = cells.head(_MARGIN).rows()
        at = _header_index(head, likely_names) if header_row is None else _index_of(header_row, rows)
        header = None if at is None else cells.row(at)
        start = 0 if header_row == 0 else _titles(head) if at is None else at + 1
        if header and start < cells.height and _is_units(cells.row(start)):
            notes += _skipped("units", rows[start : start + 1])
            start += 1
        notes += _skipped("above the table", rows[: start if at is None else at])
        cells, rows = _without_asides(cells[start:], rows[start:], header, notes)
    if not cells.height:
        raise InputError("it has no rows of data")
    if header and grid.is_text:
        header = _aligned(header, cells, rows, notes)
    columns = [
        Column(" ".join((name or "").split()) or str(index + 1), index + 1, bool(name), column, rows)
        for index, name, column in zip(used, header or [None] * cells.width, cells, strict=True)
        if name or column.count()
    ]
    columns = [part for column in columns for part in column.unpacked()]
    return Table(columns, _decimal_mark(grid, cells), [*grid.notes, *notes], grid.shows_percentages)


def _used_columns(grid: Grid) -> list[int]:
    """A stray cell can bring thousands of empty columns. One beside a filled one stays, for a shifted header."""
    filled = {index for index, column in enumerate(grid.cells) if grid.names or column.count()}
    return [index for index in range(grid.cells.width) if not index or filled & {index - 1, index, index + 1}]


def _decimal_mark(grid: Grid, cells: pl.DataFrame) -> str | None:
    if grid.is_sheet:  # its true numbers say nothing of how those that were typed as text are meant
        return None
    marks = decimal_marks(cell for row in cells.head(_MARGIN).rows() for cell in row)
    marks |= set() if grid.is_text else {"."}
    return marks.pop() if len(marks) == 1 else None


def _without_blanks(grid: Grid) -> tuple[pl.DataFrame, pl.Series]:
    if grid.cells.is_empty():
        raise InputError("it has no rows of data")
    cells = pl.DataFrame([_stripped(column) for column in grid.cells])
    if grid.names:
        return cells, grid.rows
    is_filled = cells.select(pl.any_horizontal(~pl.all().str.contains(_RULE)).fill_null(False)).to_series()
    return (cells, grid.rows) if is_filled.all() else (cells.filter(is_filled), grid.rows.filter(is_filled))


def _stripped(cells: pl.Series) -> pl.Series:
    if not cells.str.contains(f"^[{_PADDING}]|[{_PADDING}]$|^$").any():  # a long column is not copied without need
        return cells
    stripped = cells.str.strip_chars(_PADDING)
    return stripped.set((stripped == "").fill_null(False), None)


def _filled(row: Row) -> list[str]:
    return [cell for cell in row if cell]


def _numeric_columns(rows: Sequence[Row]) -> list[int]:
    """Those that, from their first number on, hold at least as many numbers as words."""
    numeric = []
    for position, column in enumerate(zip(*rows, strict=True)):
        start = next((index for index, cell in enumerate(column) if is_number(cell)), None)
        if start is not None and sum(map(is_number, column)) >= sum(map(is_word, column[start:])):
            numeric.append(position)
    return numeric


def _header_index(head: Sequence[Row], likely_names: Collection[str]) -> int | None:
    """A header comes before the data, and has words over the columns of numbers."""
    numeric = _numeric_columns([row for row in head if len(_filled(row)) > 1] or head)
    if not numeric:
        return max(range(len(head)), key=lambda index: len(_filled(head[index])))
    words = [sum(is_word(row[position]) for position in numeric) for row in head]
    sizes = {index: len(_filled(row)) for index, row in enumerate(head) if any(is_number(row[p]) for p in numeric)}
    usual = max(statistics.median_low(sizes.values()), 2)
    first = next((index for index, size in sizes.items() if size >= usual and not words[index]), len(head))

    def merit(index: int) -> tuple[int, bool, int, int]:
        known = sum(folded(cell).lstrip("# ") in likely_names for cell in _filled(head[index]) if is_word(cell))
        return known, not _is_units(head[index]), words[index], index

    above = [index for index in range(first) if words[index] and len(_filled(head[index])) > 1]
    if above:
        return max(above, key=merit)
    top = _titles(head)
    names = _filled(head[top]) if top < len(head) else []
    if len(names) > 1 and names == [str(position) for position in range(len(names))]:  # as pandas numbers columns
        if head[top][0] is None:
            return top
        raise InputError(f"the first row, {', '.join(names)}, may be a header or data. Give --header 1, or --header 0")
    return None


def _titles(head: Sequence[Row]) -> int:
    """How many rows come before a table that has no header."""
    is_title = (len(_filled(row)) == 1 and is_word(_filled(row)[0]) for row in head)
    return next((index for index, title in enumerate(is_title) if not title), len(head))


def _index_of(header_row: int, rows: pl.Series) -> int | None:
    index = rows.index_of(header_row) if header_row <= rows[-1] else None
    if header_row and index is None:
        raise InputError(f"--header names row {header_row}, which is empty")
    return index


def _is_units(row: Row) -> bool:
    return all(_UNIT.fullmatch(folded(cell)) for cell in _filled(row))


def _without_asides(
    cells: pl.DataFrame, rows: pl.Series, header: Row | None, notes: list[str]
) -> tuple[pl.DataFrame, pl.Series]:
    first, *others = map(pl.col, cells.columns)
    asides = {"comment": first.str.contains(r"^#(\s|$)") & pl.all_horizontal(True, *(c.is_null() for c in others))}
    if header:
        same = (pl.col(column).eq_missing(name) for column, name in zip(cells.columns, header, strict=True))
        asides["the header again"] = pl.all_horizontal(same)
    for kind, test in asides.items():
        is_aside = cells.select(test.fill_null(False)).to_series()
        notes += _skipped(kind, rows.filter(is_aside))
        if is_aside.any():
            cells, rows = cells.filter(~is_aside), rows.filter(~is_aside)
    end, numeric = cells.height, _numeric_columns(cells.head(_MARGIN).rows())
    width = sum(column.count() > 0 for column in cells)
    while end > max(1, cells.height - _MARGIN) and _is_footer(cells.row(end - 1), numeric, width):
        end -= 1
    # In a table of measures or of regions, "mean" or "total" may be a name like any other.
    if end < cells.height and cells[:end].select((first == pl.lit(cells[end, 0])).any()).item():
        end = cells.height
    notes += _skipped("totals or notes", rows[end:])
    return cells[:end], rows[:end]


def _is_footer(row: Row, numeric: Sequence[int], width: int) -> bool:
    first, *others = _filled(row)
    if not is_word(first):
        return False
    if _SUMMARY.fullmatch(folded(first)) or _REMARK.match(folded(first)):
        return True
    return " " in first and not any(is_number(row[position]) for position in numeric) and len(others) < width / 2


def _skipped(kind: str, rows: pl.Series) -> list[str]:
    listed = ", ".join(map(str, rows.head(5))) + (f" and {len(rows) - 5:,} more" if len(rows) > 5 else "")
    return [f"Skipped row{'s' * (len(rows) > 1)} {listed}: {kind}."] if len(rows) else []


def _aligned(header: Row, cells: pl.DataFrame, rows: pl.Series, notes: list[str]) -> Row:
    """A cell past the header's end means that the row's cells are not where the header says."""
    width = max(position for position, name in enumerate(header, 1) if name)
    if header[0] == "#" and not cells.to_series(width - 1).count():  # NumPy starts a header with "# "
        return [*header[1:], None]
    header = [header[0] and header[0].removeprefix("# "), *header[1:]]
    spill = cells.select(
        pl.sum_horizontal(pl.lit(0), *(pl.col(c).is_not_null() for c in cells.columns[width:]))
    ).to_series()
    if not spill.sum():
        return header
    first = cells.to_series()
    if spill.max() == 1 and 2 * spill.sum() > len(spill) and first.is_unique().all() and "0" not in first:
        notes.append("The header is one cell short, so the first column is taken as row names, as R writes them.")
        return [None, *header[:-1]]
    raise InputError(
        f"row {rows[(spill > 0).arg_true()[0]]} has more cells than the header's {width}. "
        "Name every column, and put quotes around a cell that holds the separator, such as a decimal comma"
    )
