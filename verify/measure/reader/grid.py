"""Cells as text, which is what every format is read into."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl


@dataclass(frozen=True)
class Grid:
    cells: pl.DataFrame
    rows: pl.Series  # the number that the user's editor shows beside each row
    names: list[str] | None = None  # if the format keeps them apart from the cells
    part: str | None = None  # its name, as a sheet of a workbook or a file of an archive
    is_sheet: bool = False
    is_hidden: bool = False
    shows_percentages: bool = False  # some cell may hold 0.7, and show as 70%
    notes: Sequence[str] = ()

    @property
    def is_text(self) -> bool:
        return not self.is_sheet and self.names is None

    @property
    def place(self) -> str:
        return f"{'sheet' if self.is_sheet else 'file'} {self.part!r}"


def frame_of(columns: Sequence[pl.Series]) -> pl.DataFrame:
    return pl.DataFrame({str(position): column for position, column in enumerate(columns)})


def row_numbers(count: int) -> pl.Series:
    return pl.int_range(1, count + 1, eager=True)
