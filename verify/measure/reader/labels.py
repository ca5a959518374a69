"""A column of labels, as classes and as 0 and 1."""

import shlex
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import polars as pl

from ...language.errors import InputError
from .cells import MISSING, folded, numbers
from .column import Column

_ONE = ("1", "yes", "y", "true", "t", "positive", "pos", "ja", "wahr", "oui", "vrai", "sí", "verdadero")
_ZERO = ("0", "no", "n", "false", "f", "negative", "neg", "nein", "falsch", "non", "faux", "falso")
BINARY = dict.fromkeys(_ONE, 1.0) | dict.fromkeys((*_ZERO, "-1"), 0.0)
_MISSING_OR_CLASS = ("none", "nil", "-")  # as in none/severe, or +/-


@dataclass(frozen=True, eq=False)
class Labels:
    column: Column  # the first, if they are one-hot
    classes: pl.Series  # null where the label is missing, or is one to drop
    is_given: bool = False  # by the user, and not inferred
    one_hot: Sequence[str] = ()  # the class of each of their columns

    @cached_property
    def names(self) -> list[str]:
        return by_frequency(self.classes)

    def flag(self, name: str) -> str:
        return f"--positive={name}" if name.startswith("-") else f"--positive {shlex.quote(name)}"

    def are(self, name: str) -> pl.Series:
        return self.classes.eq(name).cast(pl.Float64)


def class_names(cells: Sequence[str] | pl.Series) -> pl.Series:
    """One spelling for each class: 1.0 is 1, and Yes is yes."""
    text = pl.Series(cells, dtype=pl.String)
    as_numbers = numbers(text).replace(-0.0, 0.0).cast(pl.String).str.strip_suffix(".0")
    if as_numbers.null_count() == text.null_count():
        return as_numbers
    return as_numbers.fill_null(text.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s+", " "))


def read_classes(column: Column, dropped: Sequence[str] = (), known: Collection[str] | None = None) -> pl.Series:
    """Null where the label is missing, or is one to drop. The `known` classes are not missing, whatever they spell."""
    spellings = column.cells.drop_nulls().unique()
    names = class_names(spellings)
    known = _classes_that_look_missing(spellings, names) if known is None else known
    is_kept = ~names.is_in(
        [*(word for word in MISSING if word not in known), *(class_names(dropped) if dropped else ())]
    )
    if is_kept.all() and (names == spellings).all():
        return column.cells
    return names.set(~is_kept, None).gather(column.cells.cast(pl.Enum(spellings)).to_physical())


def _classes_that_look_missing(spellings: pl.Series, names: pl.Series) -> Collection[str]:
    """Among words, `none` is one more if it is written as they are: Python's None stands out from cat and dog."""
    if not names.is_in(_MISSING_OR_CLASS).any():
        return ()
    present = spellings.filter(~names.is_in(MISSING)).sort().head(100)
    others = set(class_names(present))
    if others <= BINARY.keys():
        return ()
    if len(others) == 1:
        return _MISSING_OR_CLASS
    initials = {spelling[0].isupper() for spelling in present if spelling[0].isalpha()}
    doubtful = spellings.filter(names.is_in(["none", "nil"]))
    return [spelling.lower() for spelling in doubtful if spelling[0].isupper() in initials]


def by_frequency(classes: pl.Series) -> list[str]:
    counts = classes.drop_nulls().to_frame("class").group_by("class", maintain_order=True).len()
    return counts.sort("len", descending=True, maintain_order=True)["class"].to_list()


def is_binary(names: Collection[str]) -> bool:
    return set(names) <= BINARY.keys() and not {"0", "-1"} <= set(names)


def as_binary(classes: pl.Series) -> pl.Series:
    return classes.is_in(_ONE).cast(pl.Float64).set(~classes.is_in(list(BINARY)).fill_null(False), None)


def one_hot_classes(columns: Sequence[Column], names: Sequence[str], dropped: Sequence[str]) -> pl.Series:
    flags: list[pl.Series] = []
    for column in columns:
        classes = read_classes(column, dropped)
        advice = "Leave such rows out with --drop-label VALUE"
        column.refuse(~classes.is_in(list(BINARY)), "is neither 0 nor 1", advice)
        flags.append(as_binary(classes).alias(str(len(flags))))
    frame = pl.DataFrame(flags)
    ones = frame.sum_horizontal(ignore_nulls=False)
    columns[0].refuse(ones != 1, "and the row's other one-hot labels do not mark exactly one class")
    chosen = pl.coalesce(pl.when(pl.nth(at) == 1).then(pl.lit(name)) for at, name in enumerate(names))
    return frame.select(chosen).to_series().set(ones.is_null(), None)


def chosen_class(labels: Labels, positive: str) -> str:
    chosen = str(class_names([positive]).item())
    if chosen not in labels.names:
        held = ", ".join(map(repr, labels.names[:20]))
        raise InputError(f"--positive is {positive!r}, but column {labels.column.name!r} holds {held}")
    return chosen


def binary_labels(labels: Labels, positive: str | None) -> pl.Series:
    column, classes, names = labels.column, labels.classes, labels.names
    if positive is None and is_binary(names):
        return as_binary(classes)
    if len(names) > 2:
        known = [name for name in names if name in BINARY and (name != "-1" or "0" not in names)]
        pair = known if len(known) > 1 and positive is None else names[:2]
        advice = (
            "If such rows have no outcome, leave them out with --drop-label VALUE. If it is a class, name each column "
            "of predictions after its class, such as p_cat, or give the column of predicted classes with --predicted"
        )
        cause = f"is a third label, besides {' and '.join(map(repr, sorted(pair)))}"
        column.refuse(~classes.is_in(pair), cause, advice)
    if positive is None:
        cause = f"is not a known label, and the column holds {' and '.join(map(repr, sorted(names)))}"
        advice = "Say which class is predicted, with --positive VALUE"
        column.refuse(~classes.is_in(list(BINARY)), cause, advice)
        column.refuse(classes == "-1", "stands beside the label 0", advice)
    return labels.are(chosen_class(labels, positive or ""))


def classes_by_name(columns: Sequence[Column], names: Collection[str]) -> list[str] | None:
    """The class of each column, if the headings tell: cat and dog, p_cat and p_dog, or P(0) and P(1)."""
    if not all(column.is_named for column in columns):
        return None
    headings, wanted = [folded(column.name) for column in columns], {_spelling(name): name for name in names}
    by_value = {BINARY[name]: name for name in names} if is_binary(names) else {}
    for start in range(_shared_start(headings) + 1):
        for end in range(_shared_start(heading[::-1] for heading in headings) + 1):
            parts = class_names([heading[start : len(heading) - end].strip() for heading in headings]).to_list()
            found = [wanted.get(_spelling(part), part) for part in parts]
            if len(found) == 2 and is_binary(found):  # p_no and p_yes, for the labels 0 and 1
                found = [by_value.get(BINARY[name], name) for name in found]
            if set(names) <= set(found) and len(set(found)) == len(found):
                return found
    return None


def _spelling(name: str) -> str:
    """A heading often has an underscore or a point where its class has a space or a hyphen."""
    return name.translate(str.maketrans("_-.", "   ")) if name[:1].isalpha() else name


def _shared_start(words: Iterable[str]) -> int:
    return sum(1 for _ in takewhile(lambda letters: len(set(letters)) == 1, zip(*words, strict=False)))


def classes_by_order(count: int, names: Collection[str]) -> list[str] | None:
    """If the labels number the columns, either from 0 or from 1."""
    numberings = [[str(number) for number in range(first, first + count)] for first in (0, 1)]
    fitting = [numbering for numbering in numberings if set(names) <= set(numbering)]
    return fitting[0] if len(fitting) == 1 else None
