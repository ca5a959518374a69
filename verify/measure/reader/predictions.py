"""From a file's content to its samples. What is wrong or ambiguous is refused, with its row and column."""

from dataclasses import replace

from ...language.errors import InputError
from ..options import Options
from ..samples import Reading
from .columns import likely_names
from .formats import read_grids
from .grid import Grid
from .layouts import Layout
from .roles import Roles, assign_roles
from .table import Table, find_table


def read_predictions(content: bytes, options: Options) -> Reading:
    grid, table, roles = choose_table(content, options)
    try:
        layout = Layout(table, roles, options)
        samples = layout.samples()
    except InputError as error:
        raise _in_part(grid, error) from None
    notes = [*([f"Read {grid.place}."] if grid.part else []), *table.notes, *layout.notes]
    return Reading(samples, roles.labels[0].name, roles.weight.name if roles.weight else None, notes)


def choose_table(content: bytes, options: Options) -> tuple[Grid, Table, Roles]:
    """The one that has labels, and something that may be predictions. A hidden sheet is a last resort."""
    usable, problems = [], []
    for grid in read_grids(content, options.sheet):
        try:
            table = find_table(grid, options.header, likely_names(options))
            usable.append((grid, table, assign_roles(table, options, table.notes)))
        except InputError as error:
            problems.append(_in_part(grid, error))
    if not usable:
        raise InputError("; ".join(map(str, problems)))
    usable = [found for found in usable if found[2].may_have_predictions(options)] or usable
    shown = [found for found in usable if not found[0].is_hidden] or usable
    if len(shown) > 1 and not shown[0][0].is_sheet:
        raise InputError("it holds tables of different lengths. Choose one with --prob and --label")
    if len(shown) > 1:
        sheets = ", ".join(repr(grid.part) for grid, _, _ in shown)
        raise InputError(f"the predictions could be on the sheets {sheets}. Choose with --sheet")
    grid, table, roles = shown[0]
    hidden = [f"Skipped {other.place}: it is hidden." for other, _, _ in usable if other is not grid]
    return grid, replace(table, notes=[*hidden, *table.notes]), roles


def _in_part(grid: Grid, error: InputError) -> InputError:
    return InputError(f"{grid.place}: {error}") if grid.part else error
