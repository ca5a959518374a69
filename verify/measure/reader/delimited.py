"""Delimited text, cut into cells."""

import csv
import io
import re
import statistics
from collections.abc import Iterator
from itertools import islice

import polars as pl

from ...language.errors import InputError
from .cells import is_list, is_number
from .grid import Grid

_SEPARATORS = "\t;|,"  # a tie goes to the earlier one, since a comma may be a decimal mark
_SNIFFED_CHARACTERS, _SNIFFED_ROWS = 1_000_000, 200
_PIECE_CHARACTERS = 4_000_000


def read_delimited(text: str) -> Grid:
    """A row's number is that of the line on which it starts."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not re.fullmatch("[^\x1a\n]\n", text[-2:]):  # a long text is not copied without need
        text = text.rstrip("\x1a\n") + "\n"
    if declared := re.match(r'"?sep=(.)"?[,;\t]*(?=\n)', text, re.IGNORECASE):
        text = text[declared.end() :]
    separator = declared[1] if declared and declared[1] in _SEPARATORS else _separator(text)
    if separator == " ":
        text = "".join(
            piece.str.replace_all(r"(?m)^[ \t]+|[ \t]+$", "").str.replace_all(r"[ \t]+", " ").item()
            for piece in _pieces(text)
        )
    if '"' in text and not _is_well_quoted(text, separator):
        text = _requoted(text, separator)
    width = max(map(len, _first_rows(text, separator)), default=0) + 1  # the spare column shows a row that is too long
    cells = pl.read_csv(
        (separator * (width - 1) + "\n" + text).encode(),  # the first line sets the width
        has_header=False,
        separator=separator,
        infer_schema=False,
        truncate_ragged_lines=True,
    )[1:]
    lines = pl.int_range(1, cells.height + 1, eager=True)
    if cells.height < text.count("\n"):
        breaks = cells.select(pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True))).to_series()
        lines += breaks.cum_sum() - breaks
    return Grid(cells, lines)


def _first_rows(text: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(text[:_SNIFFED_CHARACTERS])
    return [row for _, row in islice(_records(lines, separator), _SNIFFED_ROWS)]


def _records(lines: io.StringIO, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row, with the line on which it starts."""
    csv.field_size_limit(2**31 - 1)
    reader, start = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    for row in reader:
        yield start, row
        start = reader.line_num + 1


def _separator(text: str) -> str:
    """Of those that also cut the header, the one that sets the most numbers free."""

    def merit(separator: str) -> tuple[bool, int]:
        rows = [row for row in _first_rows(text, separator) if any(row)]
        counts = [sum(is_number(cell) or is_list(cell) for cell in row) if len(row) > 1 else 0 for row in rows]
        if not any(counts):
            return False, 0
        first = counts.index(max(statistics.multimode(filter(None, counts))))
        return first == 0 or any(len(row) > 1 for row in rows[:first]), sum(counts)

    merits = {separator: merit(separator) for separator in _SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    if merits[best][0]:
        return best
    if merit(" ") > merits[best]:
        return " "
    return best if merits[best][1] else max(_SEPARATORS, key=text[:_SNIFFED_CHARACTERS].count)


def _is_well_quoted(text: str, separator: str) -> bool:
    cell = rf'"(?:[^"]|"")*"|[^"{separator}\n]*'
    return all(piece.str.contains(rf"^(?:(?:{cell})[{separator}\n])*$").item() for piece in _pieces(text))


def _pieces(text: str) -> Iterator[pl.Series]:
    """Whole lines, with their quotes in pairs. Polars takes eight times the memory of a text that it is given."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PIECE_CHARACTERS) + 1 or len(text)
        quotes = text.count('"', start, end)
        while quotes % 2 and end < len(text):
            following = text.find("\n", end) + 1 or len(text)
            quotes, end = quotes + text.count('"', end, following), following
        yield pl.Series([text[start:end]])
        start = end


def _requoted(text: str, separator: str) -> str:
    """Polars takes every quote to open or close a cell. A spreadsheet does not, so `5" disk` must be rewritten."""
    lines, rewritten = text.split("\n"), io.StringIO()
    writer = csv.writer(rewritten, delimiter=separator, lineterminator="\n")
    for start, row in _records(io.StringIO(text), separator):
        if breaks := sum(cell.count("\n") for cell in row):
            try:
                next(csv.reader(lines[start - 1 : start + breaks], writer.dialect, skipinitialspace=True, strict=True))
            except csv.Error:
                raise InputError(f"row {start}: a quote opens, and is not closed at the end of a cell") from None
        writer.writerow(row)
    return rewritten.getvalue()
