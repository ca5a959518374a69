"""Which columns hold the predictions, the labels and the weights."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ...language.errors import InputError
from ..options import Options
from .cells import folded, is_missing, numbers
from .labels import BINARY, by_frequency, read_classes
from .table import Column, Table

_LABELS = {"y", "y_true", "label", "labels", "true_label", "target", "outcome", "actual", "truth", "obs", "observed"}
_PREDICTIONS = {"p", "prob", "probs", "proba", "probability", "y_prob", "y_proba", "y_score", "logit", "logits"}
_LOOSE_PREDICTIONS = {"pred", "y_pred", "prediction", "score", "forecast", "confidence"}  # or hard 0/1 decisions
_WEIGHTS = {"w", "weight", "weights", "sample_weight", "count", "counts", "freq"}
_LISTED = 40


@dataclass(frozen=True)
class Roles:
    probs: list[Column]
    label: Column
    weight: Column | None
    notes: list[str]


def likely_names(options: Options) -> set[str]:
    given = [*options.probs, options.label, options.weight]
    return {folded(name) for name in given if name} | _LABELS | _PREDICTIONS | _LOOSE_PREDICTIONS


def assign_roles(table: Table, options: Options) -> Roles:
    columns = table.columns
    if len(columns) < 2:
        raise InputError("it has only one column, and both the predictions and the labels are needed")
    probs = list(dict.fromkeys(_named(columns, name, "--prob") for name in options.probs))
    label = None if options.label is None else _named(columns, options.label, "--label")
    weight = None if options.weight is None else _named(columns, options.weight, "--weight")
    given = [column for column in (*probs, label, weight) if column]
    if twice := [column for column in given if given.count(column) > 1]:
        raise InputError(f"column {twice[0].name!r} is given for two roles")
    # Beside named columns, a first one with no name is the index that pandas and R write.
    has_index = not columns[0].is_named and any(column.is_named for column in columns)
    free = [column for column in columns[has_index:] if column not in given]
    unused_weights = [] if weight else _called(free, _WEIGHTS)
    free = [column for column in free if column not in unused_weights]
    notes = [f"Column {c.name!r} is not used. If it holds weights, give --weight." for c in unused_weights]
    label = label or _label_column(free, columns)
    if not probs:
        probs = _prediction_columns([column for column in free if column is not label], columns, options, notes)
    for column in (label, *probs):
        if column.is_named and column not in given:
            _named(columns, column.name, "--label" if column is label else "--prob")  # refuses a repeated heading
    return Roles(probs, label, weight, notes)


def _named(columns: Sequence[Column], name: str, flag: str) -> Column:
    named = [column for column in columns if column.is_named]
    found = (
        [column for column in named if column.name == name]
        or [column for column in named if _key(column.name) == _key(name)]
        or [column for column in columns if str(column.position) == name]
    )
    if not found:
        raise InputError(f"{flag}: there is no column {name!r}. The columns are {_listed(columns)}")
    if len(found) > 1:
        positions = " and ".join(str(column.position) for column in found)
        raise InputError(f"columns {positions} are each called {name!r}. Give {flag} the number of the one you mean")
    return found[0]


def _key(name: str) -> str:
    return re.sub(r"[ _-]+", "_", folded(name))


def _called(columns: Sequence[Column], names: Collection[str]) -> list[Column]:
    return [column for column in columns if _key(column.name) in names]


def _listed(columns: Sequence[Column]) -> str:
    more = f" and {len(columns) - _LISTED:,} more" if len(columns) > _LISTED else ""
    return ", ".join(repr(column.name) for column in columns[:_LISTED]) + more


def _undecided(what: str, flag: str, candidates: Sequence[Column], columns: Sequence[Column]) -> InputError:
    problem = f"the {what} could be in {_listed(candidates)}" if candidates else f"no column looks like the {what}"
    return InputError(f"{problem}. Choose with {flag}. The columns are {_listed(columns)}")


def _label_column(free: Sequence[Column], columns: Sequence[Column]) -> Column:
    named = _called(free, _LABELS)
    if len(named) == 1:
        return named[0]
    others = [column for column in free if column not in _called(free, _PREDICTIONS)]
    found = [column for column in named or others if _holds_labels(column)]
    found = found or named or [column for column in others if _may_hold_classes(column, len(columns))]
    if len(found) != 1:
        raise _undecided("labels", "--label", found, columns)
    return found[0]


def _may_hold_classes(column: Column, most: int) -> bool:
    """Many classes need a column each, so dates and names are not taken for them."""
    return column.cells.n_unique() <= most and not _holds_predictions(column, Options())


def _holds_labels(column: Column) -> bool:
    """Two classes, or mostly 0 and 1. A few bad cells must not hide a column: they are to be reported."""
    classes = read_classes(column).drop_nulls()
    mostly_binary = classes.is_in(list(BINARY)).sum() > 0.9 * len(classes)
    is_pair = len(by_frequency(classes)) == 2 < len(classes) and not _holds_predictions(column, Options())
    return mostly_binary or is_pair


def _holds_predictions(column: Column, options: Options) -> bool:
    values = numbers(column.cells).drop_nulls()
    if not options.logits:
        values = values.filter(values.is_between(0, 100 if options.percent else 1))
    is_graded = (values > 1).any() if options.percent else (values != values.round()).any()
    return is_graded and 2 * len(values) >= (~is_missing(column.cells)).sum()


def _prediction_columns(
    free: Sequence[Column], columns: Sequence[Column], options: Options, notes: list[str]
) -> list[Column]:
    plausible = [column for column in free if _holds_predictions(column, options)]
    named = _called(free, _PREDICTIONS) + _called(plausible, _LOOSE_PREDICTIONS)
    if named and not options.top_label:
        if others := [column for column in plausible if column not in named]:
            notes.append(f"Not measured: {_listed(others)}. To compare columns, give a --prob for each.")
        return sorted(named, key=lambda column: column.position)
    found = plausible or _called(free, _LOOSE_PREDICTIONS) or (list(free) if len(free) == 1 else [])
    # Any column of numbers could hold logits or percentages, and of p and 1 - p only one is the prediction.
    is_unclear = len(found) > 1 and (options.logits or options.percent or _are_complements(found))
    if not found or (is_unclear and not options.top_label):
        raise _undecided("predictions", "--prob", found, columns)
    return found


def _are_complements(columns: Sequence[Column]) -> bool:
    return len(columns) == 2 and ((numbers(columns[0].cells) + numbers(columns[1].cells) - 1).abs() < 1e-3).all()
