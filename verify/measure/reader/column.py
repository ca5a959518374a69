"""One column of a table."""

from __future__ import annotations

import shlex
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from ...language.errors import InputError
from .cells import LIST, is_missing, numbers

_SAMPLED = 20_000  # rows, on which the roles of a long table's columns are judged


@dataclass(frozen=True, eq=False)
class Column:
    name: str  # its position, if the header gives it no name
    position: int
    is_named: bool
    cells: pl.Series
    rows: pl.Series
    list_name: str | None = None  # of the column of lists from which it was unpacked

    @cached_property
    def sample(self) -> Column:
        """The same rows of every column."""
        if len(self.cells) <= _SAMPLED:
            return self
        chosen = pl.int_range(len(self.cells), eager=True).sample(_SAMPLED, seed=0)
        return replace(self, cells=self.cells.gather(chosen), rows=self.rows.gather(chosen))

    @cached_property
    def sampled_numbers(self) -> pl.Series:
        return numbers(self.sample.cells)

    @cached_property
    def sampled_count(self) -> int:
        """Of the cells that are not missing."""
        return int((~is_missing(self.sample.cells)).sum())

    def flag(self, option: str) -> str:
        """As it is typed in a shell."""
        return f"{option} {shlex.quote(self.name)}"

    def unpacked(self) -> list[Column]:
        """Lists of numbers, such as [0.2, 0.8], become the columns NAME_0, NAME_1 and so on."""
        if not self.cells.head(100).str.contains(LIST).any():
            return [self]
        is_list = self.cells.str.contains(LIST).fill_null(False)
        entries = self.cells.set(~is_list, None).str.extract_all(r"[^\[\](),\s]+")
        lengths = entries.list.len().drop_nulls().unique()
        if len(lengths) > 1 or not (is_list | is_missing(self.cells)).all():
            return [self]
        if lengths[0] == 1:
            return [replace(self, cells=entries.list.first())]
        return [
            replace(self, name=f"{self.name}_{at}", is_named=True, cells=entries.list.get(at), list_name=self.name)
            for at in range(lengths[0])
        ]

    def refuse(self, where: pl.Series, cause: str, advice: str = "") -> None:
        """Raises at the first cell where this holds, if there is one."""
        found = where.arg_true()
        if len(found):
            cell = self.cells[found[0]] or ""
            shown = repr(cell if len(cell) <= 40 else cell[:40] + "...")
            others = f" ({len(found):,} such rows)" if len(found) > 1 else ""
            place = f"row {self.rows[found[0]]}, column {self.name!r}"
            raise InputError(f"{place}: {shown} {cause}{others}" + (f". {advice}" if advice else ""))
