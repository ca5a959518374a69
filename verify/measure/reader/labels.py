"""A column of labels, as classes and as 0 and 1."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

import polars as pl

from ...language.errors import InputError
from .cells import MISSING, folded, numbers
from .table import Column

_ONE = ("1", "yes", "y", "true", "t", "positive", "pos", "ja", "wahr", "oui", "vrai", "sí", "verdadero")
_ZERO = ("0", "no", "n", "false", "f", "negative", "neg", "nein", "falsch", "non", "faux", "falso")
BINARY = dict.fromkeys(_ONE, 1.0) | dict.fromkeys((*_ZERO, "-1"), 0.0)
_MISSING_OR_CLASS = ("none", "nil", "-")  # as in none/severe, or +/-


def class_names(cells: Sequence[str] | pl.Series) -> pl.Series:
    """One spelling for each class: 1.0 is 1, and Yes is yes."""
    text = pl.Series(cells, dtype=pl.String)
    as_numbers = numbers(text).replace(-0.0, 0.0).cast(pl.String).str.strip_suffix(".0")
    return as_numbers.fill_null(text.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s+", " "))


def read_classes(column: Column, dropped: Sequence[str] = ()) -> pl.Series:
    """Null where the label is missing, or is one to drop."""
    spellings = column.cells.drop_nulls().unique()
    names = class_names(spellings)
    present = set(names.filter(~names.is_in(MISSING)).head(100))
    is_lone_word = len(present) == 1 and not present <= BINARY.keys()
    absent = [*(word for word in MISSING if not (is_lone_word and word in _MISSING_OR_CLASS)), *class_names(dropped)]
    is_kept = ~names.is_in(absent)
    return column.cells.replace_strict(
        spellings.filter(is_kept), names.filter(is_kept), default=None, return_dtype=pl.String
    )


def by_frequency(classes: pl.Series) -> list[str]:
    counts = classes.drop_nulls().to_frame("class").group_by("class", maintain_order=True).len()
    return counts.sort("len", descending=True, maintain_order=True)["class"].to_list()


def is_binary(names: Sequence[str]) -> bool:
    return set(names) <= BINARY.keys() and not {"0", "-1"} <= set(names)


def binary_labels(column: Column, classes: pl.Series, positive: str | None) -> pl.Series:
    names = by_frequency(classes)
    if positive is None and is_binary(names):
        return classes.replace_strict(BINARY, default=None, return_dtype=pl.Float64)
    if len(names) > 2:
        known = [name for name in names if name in BINARY and (name != "-1" or "0" not in names)]
        pair = known if len(known) > 1 and positive is None else names[:2]
        advice = "Leave such rows out with --drop-label VALUE. For many classes, give a --prob for each and --top-label"
        column.refuse(
            ~classes.is_in(pair), f"is a third label, besides {' and '.join(map(repr, sorted(pair)))}", advice
        )
    if positive is None:
        cause = f"is not a known label, and the column holds {' and '.join(map(repr, sorted(names)))}"
        column.refuse(~classes.is_in(list(BINARY)), cause, "Say which class is predicted, with --positive VALUE")
    chosen = class_names([positive or ""]).item()
    if chosen not in names:
        raise InputError(f"--positive is {positive!r}, but column {column.name!r} holds {', '.join(map(repr, names))}")
    return classes.eq(str(chosen)).cast(pl.Float64)


def classes_by_name(columns: Sequence[Column], names: Sequence[str]) -> list[str] | None:
    """The class of each column, if the headings tell: cat and dog, p_cat and p_dog, or P(0) and P(1)."""
    headings = [folded(column.name) for column in columns]
    readings = [
        [heading[start : len(heading) - end] for heading in headings]
        for start in range(_shared_start(headings) + 1)
        for end in range(_shared_start(heading[::-1] for heading in headings) + 1)
    ]
    for reading in readings if all(column.is_named for column in columns) else []:
        found = class_names([name.strip() for name in reading]).to_list()
        if set(names) <= set(found) and len(set(found)) == len(found):
            return found
    return None


def _shared_start(words: Iterable[str]) -> int:
    return sum(1 for _ in takewhile(lambda letters: len(set(letters)) == 1, zip(*words, strict=False)))


def classes_by_order(count: int, names: Sequence[str]) -> list[str] | None:
    """If the labels number the columns, either from 0 or from 1."""
    numberings = [[str(number) for number in range(first, first + count)] for first in (0, 1)]
    fitting = [numbering for numbering in numberings if set(names) <= set(numbering)]
    return fitting[0] if len(fitting) == 1 else None
