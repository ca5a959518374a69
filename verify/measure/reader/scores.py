"""A column's cells as probabilities, logits or weights. A refusal advises only a flag that fits the whole column."""

import numpy as np
import polars as pl

from ...language.errors import InputError
from ..options import MAX_COUNT, Options
from ..samples import SLACK, Vector, clipped
from . import headings
from .cells import is_missing, numbers, reads_either_way
from .column import Column
from .table import Table

_LARGEST_LIKELY_LOGIT = 30
_MOSTLY = 0.8


def read_scores(column: Column, table: Table, options: Options, notes: list[str], is_alone: bool = True) -> Vector:
    """Logits if the options say so, and otherwise probabilities. NaN where a cell is missing."""
    values, place = _numbers(column, table, can_be_large=False), f"column {column.name!r}"
    flags = {"--softmax": options.softmax, "--logits": options.logits, "--percent": options.percent}
    for flag in (flag for flag, is_given in (flags | {"--log-probs": options.log_probs}).items() if is_given):
        column.refuse(column.cells.str.ends_with("%"), "is a percentage already", f"Leave out {flag}")
    if options.has_logits:
        if is_alone:
            _doubt_logits(column, values, notes)
        return values.to_numpy()
    if options.log_probs:
        column.refuse(values > SLACK, "is above 0, and a log-probability is not", "If it is a logit, give --logits")
        return clipped(place, np.exp(values.to_numpy()).clip(max=1 + SLACK), notes)
    if options.percent:
        column.refuse(~(values / 100).is_between(-SLACK, 1 + SLACK), "is a percentage outside [0, 100]")
        if is_alone:
            _doubt_percentages(column, values, table, notes)
        return clipped(place, values.to_numpy() / 100, notes)
    if not values.is_between(-SLACK, 1 + SLACK).all():
        advice = scale_advice(column, values)
        column.refuse(values < -SLACK, "is negative, and a probability is in [0, 1]", advice)
        column.refuse(values > 1 + SLACK, "is above 1, and a probability is in [0, 1]", advice)
    if headings.says_logits(column) and headings.key(column.name) != "logit":
        notes.append(f"The {place} is read as probabilities. If it holds logits, give --logits.")
    return clipped(place, values.to_numpy(), notes)


def scale_advice(column: Column, values: pl.Series) -> str:
    values = values.drop_nulls()
    as_logits, as_percentages = "If the column holds logits, give --logits", "If it holds percentages, give --percent"
    if headings.says_logits(column):
        return as_logits
    if "odds" in headings.words(column.name):
        return "Convert odds to probabilities first"
    if (values <= SLACK).all():
        as_logs = "No value is above 0: if they are log-probabilities, give --log-probs"
        return as_logs if headings.says_log_probabilities(column) else f"{as_logs}; if logits, --logits"
    if values.is_between(0, 1).sum() >= _MOSTLY * len(values) or values.is_between(-0.1, 1.1).all():
        return "The column's other values look like probabilities, so correct such cells, or empty them"
    if not values.is_between(0, 100).all():
        return as_logits
    return as_percentages if (values > _LARGEST_LIKELY_LOGIT).any() else f"{as_percentages}; if logits, --logits"


def _doubt_logits(column: Column, values: pl.Series, notes: list[str]) -> None:
    if headings.says_logits(column):
        return
    if (values <= SLACK).all() and headings.says_log_probabilities(column):
        raise InputError(f"column {column.name!r} holds log-probabilities, not logits. Give --log-probs instead")
    if (values <= 0).all():
        notes.append(f"No logit in column {column.name!r} is above 0. If they are log-probabilities, give --log-probs.")
    elif values.is_between(0, 1).all():
        notes.append(f"Column {column.name!r} lies in [0, 1]. If it holds probabilities, leave out --logits.")


def _doubt_percentages(column: Column, values: pl.Series, table: Table, notes: list[str]) -> None:
    if (values > 1 + SLACK).any():
        return
    if table.shows_percentages:
        raise InputError(
            f"no value in column {column.name!r} is above 1: a cell that shows as 70% holds 0.7, "
            "and is a percentage already. Leave out --percent"
        )
    notes.append(f"No value in column {column.name!r} is above 1%. If they are probabilities, leave out --percent.")


def read_weights(column: Column, table: Table, options: Options) -> Vector:
    values = _numbers(column, table, can_be_large=True)
    column.refuse((values < 0) | values.is_infinite(), "is no weight: it must be finite, and not negative")
    if options.counts:
        cause = f"is no count: it must be a whole number, up to {MAX_COUNT:.0e}"
        column.refuse((values != values.round()) | (values > MAX_COUNT), cause)
    return values.to_numpy()


def _numbers(column: Column, table: Table, can_be_large: bool) -> pl.Series:
    grouping = {".": ",", ",": ".", None: " "}[table.decimal_mark] if can_be_large else None
    if can_be_large and not table.decimal_mark:
        cause = "may have a decimal mark or a thousands mark"
        column.refuse(reads_either_way(column.cells), cause, "Leave out thousands marks, or write a fourth decimal")
    values = numbers(column.cells, grouping)
    if values.null_count() > column.cells.null_count():
        column.refuse(values.is_null() & ~is_missing(column.cells), "is not a number")
    return values
