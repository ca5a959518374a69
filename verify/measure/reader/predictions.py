"""From a file's content to its samples. What is wrong or ambiguous is refused, with its row and column."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ...language.errors import InputError
from ...metrics._compiling import Vector
from ..options import Options
from .cells import is_missing, numbers, reads_either_way
from .columns import Roles, assign_roles, likely_names
from .formats import Grid, read_grids
from .labels import binary_labels, by_frequency, classes_by_name, classes_by_order, is_binary, read_classes
from .table import Column, Table, find_table

_ROUNDING = 0.005  # how far a class probability written with two decimals can be off
_MAX_COUNT = 1e12


@dataclass(frozen=True)
class Predictions:
    name: str
    y_true: Vector
    y_prob: Vector
    weights: Vector | None
    dropped: int
    classes: list[str] | None = None  # of a top-label reduction

    @property
    def arrays(self) -> tuple[Vector, Vector, Vector | None]:
        """As the metrics take them."""
        return self.y_true, self.y_prob, self.weights


@dataclass(frozen=True)
class Reading:
    samples: list[Predictions]
    label: str
    weight: str | None
    notes: list[str]


def read_predictions(content: bytes, options: Options) -> Reading:
    grid, table, roles = _choose_table(read_grids(content, options.sheet), options)
    notes = [*([f"Read sheet {grid.sheet!r}."] if grid.sheet else []), *table.notes, *roles.notes]
    try:
        samples = _samples(table, roles, options, notes)
    except InputError as error:
        raise _in_sheet(grid, error) from None
    return Reading(samples, roles.label.name, roles.weight.name if roles.weight else None, notes)


def _in_sheet(grid: Grid, error: InputError) -> InputError:
    return InputError(f"sheet {grid.sheet!r}: {error}") if grid.sheet else error


def _choose_table(grids: list[Grid], options: Options) -> tuple[Grid, Table, Roles]:
    usable, problems = [], []
    for grid in grids:
        try:
            table = find_table(grid, options.header, likely_names(options))
            usable.append((grid, table, assign_roles(table, options)))
        except InputError as error:
            problems.append(_in_sheet(grid, error))
    if not usable:
        raise InputError("; ".join(map(str, problems)))
    if len(usable) > 1:
        sheets = ", ".join(repr(grid.sheet) for grid, _, _ in usable)
        raise InputError(f"the predictions could be on the sheets {sheets}. Choose with --sheet")
    return usable[0]


def _samples(table: Table, roles: Roles, options: Options, notes: list[str]) -> list[Predictions]:
    classes = read_classes(roles.label, options.drop_labels)
    names = by_frequency(classes)
    if not names:
        raise InputError(f"column {roles.label.name!r}: no rows are left, since each label is missing or dropped")
    _refuse_swapped(roles, names)
    scores = [_scores(column, table, options) for column in roles.probs]
    weights = _weights(roles.weight, table, options) if roles.weight else None
    if options.top_label or _has_many_classes(roles, names, scores, options):
        order = _class_order(roles, names, notes)
        confidence, top = _top_class(roles, scores, options, notes)
        is_right = (pl.Series(order).gather(top) == classes).cast(pl.Float64)
        return [_complete_rows("top-label", is_right.to_numpy(), confidence, weights, order)]
    labels = binary_labels(roles.label, classes, options.positive).to_numpy()
    if options.logits:
        scores = [_sigmoid(column, logits, notes) for column, logits in zip(roles.probs, scores, strict=True)]
    return [_complete_rows(c.name, labels, probs, weights) for c, probs in zip(roles.probs, scores, strict=True)]


def _refuse_swapped(roles: Roles, names: list[str]) -> None:
    values = numbers(pl.Series(names, dtype=pl.String))
    if values.is_between(0, 1, closed="none").any() and is_binary(by_frequency(read_classes(roles.probs[0]))):
        cause = f"is no label, while column {roles.probs[0].name!r} holds only labels"
        is_fraction = numbers(roles.label.cells).is_between(0, 1, closed="none")
        roles.label.refuse(is_fraction, cause, "Are --prob and --label swapped?")


def _numbers(column: Column, table: Table, can_be_large: bool) -> pl.Series:
    grouping = {".": ",", ",": ".", None: " "}[table.decimal_mark] if can_be_large else None
    if can_be_large and not table.decimal_mark:
        cause = "may have a decimal mark or a thousands mark"
        column.refuse(reads_either_way(column.cells), cause, "Leave out thousands marks, or write a fourth decimal")
    values = numbers(column.cells, grouping)
    if values.null_count() > column.cells.null_count():
        column.refuse(values.is_null() & ~is_missing(column.cells), "is not a number")
    return values


def _scores(column: Column, table: Table, options: Options) -> Vector:
    """NaN where a cell is missing."""
    values = _numbers(column, table, can_be_large=False)
    if options.logits or options.percent:
        has_sign = column.cells.str.ends_with("%")
        column.refuse(has_sign, "is a percentage already", f"Leave out --{'logits' if options.logits else 'percent'}")
    if options.percent:
        column.refuse(~values.is_between(0, 100), "is a percentage outside [0, 100]")
        return np.asarray(values.to_numpy() / 100)
    if not options.logits:
        advice = "If the column holds logits, give --logits"
        advice += "; if percentages, --percent" if values.is_between(0, 100).all() else ""
        column.refuse(values < 0, "is negative, and a probability is in [0, 1]", advice)
        column.refuse(values > 1, "is above 1, and a probability is in [0, 1]", advice)
    return values.to_numpy()


def _weights(column: Column, table: Table, options: Options) -> Vector:
    values = _numbers(column, table, can_be_large=True)
    column.refuse((values < 0) | values.is_infinite(), "is no weight: it must be finite, and not negative")
    if options.counts:
        cause = f"is no count: it must be a whole number, up to {_MAX_COUNT:.0e}"
        column.refuse((values != values.round()) | (values > _MAX_COUNT), cause)
    return values.to_numpy()


def _sigmoid(column: Column, logits: Vector, notes: list[str]) -> Vector:
    from scipy.special import expit

    probs: Vector = expit(logits)
    if rounded := np.count_nonzero(np.isfinite(logits) & ((probs == 0) | (probs == 1))):
        notes.append(
            f"In column {column.name!r}, logits are so large that their probabilities round to 0 or 1 "
            f"({rounded:,} in all). That affects log_loss and the dual metrics."
        )
    return probs


def _is_off_one(scores: list[Vector]) -> NDArray[np.bool_]:
    return np.asarray(np.abs(np.sum(scores, axis=0) - 1) > min(_ROUNDING * len(scores), 0.1) + 1e-9)


def _has_many_classes(roles: Roles, names: list[str], scores: list[Vector], options: Options) -> bool:
    if not 2 < len(scores) >= len(names) or options.positive is not None:
        return False
    if not is_binary(names) and classes_by_name(roles.probs, names):
        return len(names) > 2 or not (options.logits or _is_off_one(scores).any())
    return not (options.logits or _is_off_one(scores).any())


def _class_order(roles: Roles, names: list[str], notes: list[str]) -> list[str]:
    if len(roles.probs) < 2:
        raise InputError("--top-label needs a --prob column for each class")
    order = classes_by_name(roles.probs, names) or classes_by_order(len(roles.probs), names)
    if not order:
        raise InputError(
            f"the labels in column {roles.label.name!r} ({', '.join(map(repr, names[:20]))}) do not match the columns "
            f"{', '.join(repr(column.name) for column in roles.probs)}. Name each column after its class"
        )
    pairs = ", ".join(f"{name!r} in {column.name!r}" for name, column in zip(order[:10], roles.probs, strict=False))
    notes.append(
        f"Top-label reduction of {len(order)} classes ({pairs}{', ...' * (len(order) > 10)}): the prediction is a "
        "row's largest probability, and the label is whether that class was the true one."
    )
    return order


def _top_class(
    roles: Roles, scores: list[Vector], options: Options, notes: list[str]
) -> tuple[Vector, NDArray[np.intp]]:
    from scipy.special import softmax

    if options.logits:
        for column, logits in zip(roles.probs, scores, strict=True):
            column.refuse(pl.Series(np.isinf(logits)), "is not a finite logit")
    else:
        roles.probs[0].refuse(pl.Series(_is_off_one(scores)), "and the row's other class probabilities do not sum to 1")
    probs = softmax(scores, axis=0) if options.logits else np.array(scores)
    confidence = probs.max(axis=0)
    if ties := np.count_nonzero((probs == confidence).sum(axis=0) > 1):
        notes.append(f"Where classes tie for the top ({ties:,} in all), the first column's is taken.")
    return confidence, probs.argmax(axis=0)


def _complete_rows(
    name: str, labels: Vector, probs: Vector, weights: Vector | None, classes: list[str] | None = None
) -> Predictions:
    is_complete = ~np.isnan(labels + probs + (0 if weights is None else weights))
    if not is_complete.any():
        raise InputError(f"column {name!r}: no rows are left, since each has a missing value")
    weights = None if weights is None else weights[is_complete]
    if weights is not None and not weights.any():
        raise InputError(f"column {name!r}: every row has weight 0")
    return Predictions(name, labels[is_complete], probs[is_complete], weights, int((~is_complete).sum()), classes)
