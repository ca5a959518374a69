"""Finding a column by its name, telling what it holds, and asking the user to choose."""

import re
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from ...language.errors import InputError
from ..options import Options
from ..samples import SLACK, Vector, is_off_one
from . import headings
from .cells import folded, numbers
from .column import Column
from .labels import BINARY, by_frequency, read_classes

_LISTED, _LISTED_READINGS = 40, 8


def likely_names(options: Options) -> set[str]:
    given = [*options.probs, options.label, *options.one_hot, *options.predicted, options.weight]
    usual = headings.LABELS | headings.PREDICTIONS | headings.LOOSE_PREDICTIONS
    return {folded(name) for name in given if name} | usual


def named(columns: Sequence[Column], name: str, flag: str) -> list[Column]:
    """One column, or all those of a list or a matrix."""
    with_names = [column for column in columns if column.is_named]
    numbered = re.compile(rf"{re.escape(name)}_\d+")
    found = (
        [column for column in with_names if column.name == name]
        or [column for column in with_names if headings.key(column.name) == headings.key(name)]
        or [column for column in columns if str(column.position) == name]
    )
    if not found and (found := [c for c in with_names if c.list_name == name or numbered.fullmatch(c.name)]):
        return found
    if not found:
        raise InputError(f"{flag}: there is no column {name!r}. The columns are {listed(columns)}")
    if len({column.position for column in found}) > 1:
        positions = " and ".join(str(column.position) for column in found)
        raise InputError(f"columns {positions} are each called {name!r}. Give {flag} the number of the one you mean")
    return found


def called(columns: Iterable[Column], names: Collection[str]) -> list[Column]:
    return [column for column in columns if headings.key(column.name) in names]


def listed(columns: Sequence[Column]) -> str:
    more = f" and {len(columns) - _LISTED:,} more" if len(columns) > _LISTED else ""
    return ", ".join(repr(column.name) for column in columns[:_LISTED]) + more


def flags(option: str, columns: Sequence[Column]) -> str:
    return " ".join(column.flag(option) for column in columns[:_LISTED]) + " ..." * (len(columns) > _LISTED)


def ask(problem: str, readings: Sequence[tuple[str, str]]) -> InputError:
    """Each reading is a condition, and the flags that say so."""
    choices = "; ".join(f"if {condition}, give {advice}" for condition, advice in readings[:_LISTED_READINGS])
    return InputError(f"{problem}. I{choices[1:]}" + "; and so on" * (len(readings) > _LISTED_READINGS))


def undecided(what: str, flag: str, candidates: Sequence[Column], columns: Sequence[Column]) -> InputError:
    if not candidates:
        return InputError(f"no column looks like the {what}. Choose with {flag}. The columns are {listed(columns)}")
    choices = ", or ".join(column.flag(flag) for column in candidates[:_LISTED_READINGS])
    more = ", or the like" * (len(candidates) > _LISTED_READINGS)
    return InputError(f"the {what} could be in {listed(candidates)}. Choose with {choices}{more}")


def sampled_classes(column: Column, dropped: Sequence[str] = ()) -> list[str]:
    return by_frequency(read_classes(column.sample, dropped))


def sampled_scores(column: Column, options: Options) -> Vector:
    """Probabilities, unless they are logits."""
    values = column.sampled_numbers.to_numpy()
    return np.exp(values.clip(max=1)) if options.log_probs else values / 100 if options.percent else values


def holds_numbers(column: Column) -> bool:
    return 2 * column.sampled_numbers.count() >= max(column.sampled_count, 1)


def holds_fractions(column: Column) -> bool:
    values = column.sampled_numbers
    return 2 * (values != values.round()).sum() > column.sampled_count


def holds_labels(column: Column, dropped: Sequence[str] = ()) -> bool:
    """Two classes, or mostly 0 and 1. A few bad cells must not hide a column: they are to be reported."""
    if holds_fractions(column):
        return False
    classes = read_classes(column.sample, dropped).drop_nulls()
    mostly_binary = classes.is_in(list(BINARY)).sum() > 0.9 * len(classes)
    is_pair = classes.n_unique() == 2 < len(classes) and not holds_predictions(column, Options())
    return mostly_binary or is_pair


def holds_predictions(column: Column, options: Options) -> bool:
    values = column.sampled_numbers.drop_nulls()
    if not options.has_logits:
        low, high = (-np.inf, 0) if options.log_probs else (0, 100 if options.percent else 1)
        values = values.filter(values.is_between(low - SLACK, high + SLACK))
    is_graded = (values > 1).any() if options.percent else (values != values.round()).any()
    return is_graded and 2 * len(values) >= column.sampled_count and not (options.percent and is_counter(column))


def is_counter(column: Column) -> bool:
    steps = numbers(column.cells.head(100)).diff().drop_nulls()
    return headings.words(column.name)[-1:] in (("id",), ("index",)) or (len(steps) > 4 and (steps == 1).all())


def sum_to_one(columns: Sequence[Column], options: Options) -> bool:
    if options.has_logits:
        return False
    return are_sums_of_one(np.sum([sampled_scores(column, options) for column in columns], axis=0), len(columns))


def are_sums_of_one(sums: Vector, count: int) -> bool:
    """A few bad rows must not hide a column for each class: they are to be reported."""
    return bool(20 * is_off_one(sums, count).sum() < np.isfinite(sums).sum())
