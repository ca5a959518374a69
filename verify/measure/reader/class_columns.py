"""Columns that hold one model's score for each class, and which class each is of."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from ...language.errors import InputError
from ..options import Options
from ..samples import Vector
from . import columns as find
from . import headings
from .column import Column
from .labels import BINARY, Labels, as_binary, classes_by_name, classes_by_order, is_binary, read_classes

_PROBED_ROWS = 40
_UNSEEN = 3  # a class that the model expects in more rows than this would hardly be absent from the labels


def class_groups(columns: Sequence[Column], labels: Labels, options: Options) -> list[list[Column]]:
    """Those that are named after the classes, or else runs of neighbours that sum to 1."""
    plausible = [column for column in columns if find.holds_predictions(column, options)]
    families = [family for family in _families(columns, plausible, labels) if _is_one_model(family, labels, options)]
    return families or ([] if options.has_logits else _runs(plausible, options))


def _families(columns: Sequence[Column], plausible: Sequence[Column], labels: Labels) -> list[list[Column]]:
    """Columns whose headings differ only in the class that they name."""
    commonest = labels.names[0]
    spellings = [name for name in BINARY if BINARY[name] == BINARY[commonest]] if is_binary(labels.names) else []
    numeric = [column for column in columns if column.is_named and find.holds_numbers(column)]
    mentions = (headings.around(column, name) for column in numeric for name in (commonest, *spellings))
    families = []
    for before, after in dict.fromkeys(filter(None, mentions)):
        middles = {column: _between(headings.words(column.name), before, after) for column in numeric}
        spelled = {headings.words(name) for name in labels.names}
        exact = [column for column in numeric if middles[column] in spelled]
        is_numbered = all(name.isdigit() for name in labels.names) and headings.words(commonest) in middles.values()
        # The labels may lack a class that has a column.
        wider = [
            column
            for column, middle in middles.items()
            if column in exact
            or ("".join(middle).isdigit() if is_numbered else middle and (before or after or column in plausible))
        ]
        family = exact if len(exact) > 1 and find.sum_to_one(exact, Options()) else wider
        if len(family) > 1 and set(family) & set(plausible) and classes_by_name(family, labels.names):
            families.append(family)
    return families


def _between(words: tuple[str, ...], before: tuple[str, ...], after: tuple[str, ...]) -> tuple[str, ...]:
    end = len(words) - len(after)
    return words[len(before) : end] if words[: len(before)] == before and words[end:] == after else ()


def _is_one_model(family: Sequence[Column], labels: Labels, options: Options) -> bool:
    """With the labels 0 and 1, the columns pred_0 and pred_1 may as well be those of two models."""
    if len(labels.names) > 2 or options.softmax or find.sum_to_one(family, options):
        return True
    are_numbered = all(name.isdigit() for name in classes_by_name(family, labels.names) or ())
    says_so = all(headings.says_logits(column) or column.list_name for column in family)
    return options.has_logits and (says_so or not are_numbered)


def _runs(columns: Sequence[Column], options: Options) -> list[list[Column]]:
    if len(columns) < 2:
        return []
    if find.sum_to_one(columns, options):
        return [list(columns)]
    probed = np.array([find.sampled_scores(column, options)[:_PROBED_ROWS] for column in columns])
    runs, start = [], 0
    while start < len(columns) - 1:
        sums = np.cumsum(probed[start:], axis=0)
        ends = np.flatnonzero(2 * (np.abs(sums - 1) < 0.1).sum(axis=1) >= np.isfinite(sums).sum(axis=1).clip(1))
        fitting = (list(columns[start : start + end + 1]) for end in ends[::-1] if end)
        run = next((run for run in fitting if find.sum_to_one(run, options)), [])
        runs += [run] if run else []
        start += len(run) or 1
    return runs


def class_order(group: Sequence[Column], labels: Labels, options: Options) -> list[str]:
    if labels.one_hot:
        return _one_hot_order(group, labels.one_hot)
    by_name, by_order = classes_by_name(group, labels.names), classes_by_order(len(group), labels.names)
    is_declared = options.top_label or options.softmax
    if is_binary(labels.names) and not (by_name and _lacks_no_class(group, by_name, labels, options)):
        names_a_column = any(headings.subject(column) == headings.subject(labels.column) != () for column in group)
        may_number = bool(by_name) or _lacks_no_class(group, by_order or [""] * len(group), labels, options)
        is_class = len(group) == 2 or headings.says_class(labels.column)
        if names_a_column or not (is_declared and may_number and is_class):
            raise which_event(group, labels, options, may_number)
    if order := by_name or by_order:
        return order
    with_column = [name for name in labels.names if any(headings.around(column, name) for column in group)]
    if 2 * labels.classes.is_in(with_column).sum() > labels.classes.count():
        advice = "Name each column after its class, or leave such rows out with --drop-label VALUE"
        labels.column.refuse(~labels.classes.is_in(with_column), "is a class that no column is named after", advice)
    raise InputError(
        f"the labels in column {labels.column.name!r} ({', '.join(map(repr, labels.names[:20]))}) do not match the "
        f"columns {find.listed(group)}. Name each column after its class"
    )


def _one_hot_order(group: Sequence[Column], names: Sequence[str]) -> list[str]:
    if len(group) != len(names):
        raise InputError(f"there are {len(names)} one-hot labels, but the predictions are in {find.listed(group)}")
    subjects = [" ".join(headings.subject(column)) for column in group]
    return subjects if set(subjects) == set(names) else classes_by_name(group, names) or list(names)


def _lacks_no_class(group: Sequence[Column], order: Sequence[str], labels: Labels, options: Options) -> bool:
    if len(group) == 2:
        return True
    absent = [column for column, name in zip(group, order, strict=True) if name not in labels.names]
    each = [
        np.full(len(c.sample.cells), 1 / len(group)) if options.has_logits else find.sampled_scores(c, options)
        for c in absent
    ]
    return headings.says_class(labels.column) and bool(np.nansum(each) <= _UNSEEN)


def which_event(group: Sequence[Column], labels: Labels, options: Options, may_number: bool = False) -> InputError:
    """The column that follows the labels best is offered first."""
    label, subject = labels.column, set(headings.subject(labels.column))
    likely = [column for column in group if subject & set(headings.subject(column))] or group
    outcomes = as_binary(read_classes(label.sample)).to_numpy()
    likely = sorted(likely, key=lambda column: -_covariance(outcomes, find.sampled_scores(column, options)))
    readings = [(f"{label.name!r} is the outcome of {column.name!r}", column.flag("--prob")) for column in likely]
    if may_number and len(group) > 2 and headings.says_class(label):
        readings.append(("it is the class, and the other classes never occur", "--top-label"))
    problem = f"the predictions could be in {find.listed(group)}: each is of one class"
    return find.ask(f"{problem}, and column {label.name!r} says only yes or no", readings)


def _covariance(first: Vector, second: Vector) -> float:
    is_known = np.isfinite(first + second)
    return float(np.cov(first[is_known], second[is_known])[0, 1]) if is_known.sum() > 1 else 0.0


def are_rivals(columns: Sequence[Column], labels: Labels, options: Options) -> bool:
    """The label is named after one, and another moves against it, as bookmakers' chances do without summing to 1."""
    subject = headings.subject(labels.column)
    own = [find.sampled_scores(column, options) for column in columns if headings.subject(column) == subject != ()]
    return len(own) == 1 and any(
        _covariance(own[0], find.sampled_scores(column, options)) < -_covariance(own[0], own[0]) / 4
        for column in columns
    )


def doubt_the_order(group: Sequence[Column], order: Sequence[str], true_class: pl.Series, probs: Vector) -> None:
    """Labels that number the columns may do so in another order, as 1 for home, 0 for a draw and 2 for away."""
    from scipy.optimize import linear_sum_assignment

    is_known = true_class.is_not_null().to_numpy() & np.isfinite(probs[:, 0] + probs.sum(axis=1))
    positions, probs = true_class.to_numpy()[is_known].astype(np.intp), probs[is_known]
    totals = np.zeros((len(group), len(group)))
    np.add.at(totals, positions, probs)
    best, rows = linear_sum_assignment(totals, maximize=True)[1], np.arange(len(probs))
    gains = probs[rows, best[positions]] - probs[rows, positions]
    if gains.sum() > 3 * np.sqrt((gains**2).sum()):
        raise find.ask(
            f"the labels {', '.join(order[:20])} do not seem to number the columns {find.listed(group)} in this order",
            [
                ("they go with the order that fits best", find.flags("--prob", [group[at] for at in best])),
                ("this order is right", find.flags("--prob", group)),
            ],
        )
