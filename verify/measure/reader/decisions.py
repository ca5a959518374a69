"""Whether a lone column is the probability of the label 1, or the confidence in the class that the model chose."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import polars as pl

from ...language.errors import InputError
from ..options import Options
from ..samples import Vector
from . import columns as find
from . import headings
from .column import Column
from .labels import Labels, as_binary, by_frequency, is_binary, read_classes
from .roles import Roles

_HALF = 0.5 - 1e-9
_UNLIKELY = 0.01
_ENOUGH_ROWS = 8  # for it to be no accident that no prediction is below a half


def read_decisions(column: Column, labels: Labels) -> pl.Series:
    """Spelled as the labels are."""
    classes = read_classes(column, known=labels.names)
    names = by_frequency(classes)
    if is_binary(names) and is_binary(labels.names):
        spelling = dict(zip(as_binary(pl.Series(labels.names)), labels.names, strict=True))
        return as_binary(classes).replace_strict(spelling, default=classes, return_dtype=pl.String)
    if len(set(names) & set(labels.names)) < min(len(names), len(labels.names)) / 2:
        raise InputError(
            f"the predicted classes in column {column.name!r} ({', '.join(map(repr, names[:10]))}) are not spelled "
            f"as the labels in {labels.column.name!r} are ({', '.join(map(repr, labels.names[:10]))})"
        )
    return classes


def decisions_for(column: Column, probs: Vector, labels: Labels, roles: Roles) -> Column | None:
    """The column of the classes in which `column` is the confidence, if it is one."""
    if _is_correctness(labels, roles):
        _doubt_correctness(column, probs, labels, roles)
        return None
    spare = [other for other in roles.spare if not find.holds_fractions(other) and other.sampled_count]
    named = [other for other in spare if headings.says_decision(other) and _holds_classes(other, labels)]
    named = [other for other in named if headings.subject(other) == headings.subject(column)] or named
    if not named:
        _doubt_a_lone_column(column, probs, labels, spare)
        return None
    verdicts = [_is_confidence(column, probs, read_decisions(other, labels), labels) for other in named]
    if False in verdicts:
        return None
    if verdicts == [True]:
        return named[0]
    raise _two_readings(column, labels, [_confidence_in(other) for other in named])


def _is_correctness(labels: Labels, roles: Roles) -> bool:
    """The label says whether the model was right: by its name, or since it marks where two columns agree."""
    if not is_binary(labels.names):
        return False
    if headings.says_correctness(labels.column):
        return True
    flags = as_binary(read_classes(labels.column.sample))
    return any(
        ((read_classes(decision.sample) == read_classes(truth.sample)).cast(pl.Float64) == flags).all()
        for decision in filter(headings.says_decision, roles.spare)
        for truth in filter(headings.says_class, roles.spare)
        if labels.is_given and truth is not decision
    )


def _holds_classes(column: Column, labels: Labels) -> bool:
    return not find.holds_predictions(column, Options()) and (
        len(labels.names) > 2
        or find.holds_labels(column)
        or set(find.sampled_classes(column)) & set(labels.names) != set()
    )


def _is_confidence(column: Column, probs: Vector, decisions: pl.Series, labels: Labels) -> bool | None:
    """None if the rows fit both readings, or neither."""
    names = by_frequency(decisions)
    if len(names) > 2:
        return True
    groups = {name: probs[(decisions == name).fill_null(False).to_numpy() & ~np.isnan(probs)] for name in names}
    groups = {name: group for name, group in groups.items() if len(group)}
    could_be_top = _is_never_below_half(probs)
    if not groups:
        return False
    if not is_binary(names):
        low, high = sorted(groups.values(), key=np.mean) if len(groups) == 2 else (None, None)
        is_cut = low is not None and high is not None and low.max() <= high.min()
        return None if is_cut == could_be_top else could_be_top
    is_one = dict(zip(groups, as_binary(pl.Series(list(groups))), strict=True))
    low, high = (np.concatenate([[], *(g for name, g in groups.items() if is_one[name] == side)]) for side in (0, 1))
    if not len(low):
        return False  # the two readings agree
    is_cut = low.max() <= high.min(initial=1)
    if is_cut != could_be_top:
        return could_be_top if len(labels.names) <= 2 or could_be_top else False
    follows = np.mean(low > 0.5) < 0.5 and not headings.says_confidence(column)
    return False if follows and not could_be_top else None


def _is_never_below_half(probs: Vector) -> bool:
    return not (probs < _HALF).any()


def _confidence_in(decision: Column) -> tuple[str, str]:
    return f"it is the confidence in the class in {decision.name!r}", decision.flag("--predicted")


def _two_readings(column: Column, labels: Labels, readings: Sequence[tuple[str, str]]) -> InputError:
    names = sorted(labels.names, reverse=True) if len(labels.names) <= 2 else []
    plain = [(f"it is the probability that {labels.column.name!r} is {name!r}", labels.flag(name)) for name in names]
    return find.ask(f"column {column.name!r} has more than one reading", [*readings, *plain])


def _doubt_a_lone_column(column: Column, probs: Vector, labels: Labels, spare: Sequence[Column]) -> None:
    """No column is named as the model's decisions, but this one may still be a confidence."""
    is_named = headings.says_confidence(column)
    is_high = _is_never_below_half(probs) and np.count_nonzero(probs < 1) >= _ENOUGH_ROWS
    if not (is_named or is_high or len(labels.names) > 2):
        return
    readings = [_confidence_in(other) for other in spare if _tends_to_agree(other, labels)]
    if not labels.is_given:
        flags = [other for other in spare if headings.says_correctness(other) and find.holds_labels(other)]
        readings = [(f"it is the chance of {c.name!r}", c.flag("--label")) for c in flags] + readings
    is_class = headings.says_class(labels.column) and headings.key(labels.column.name) != "y"
    is_top_score = is_high and is_class and (is_named or headings.key(column.name) == "score")
    if readings or (is_named and headings.says_mistake(labels.column)):
        raise _two_readings(column, labels, readings)
    if is_top_score and not labels.is_given and len(labels.names) == 2:
        raise InputError(
            f"no value in column {column.name!r} is below 0.5, as with the confidence in a predicted class, and that "
            "needs both the true and the predicted class, or whether they agree. If it is the probability that "
            f"{labels.column.name!r} is {max(labels.names)!r}, give {labels.flag(max(labels.names))}"
        )


def _tends_to_agree(column: Column, labels: Labels) -> bool:
    """It has the labels' classes, and equals the label more often than an unrelated column would."""
    if headings.says_correctness(column):
        return False
    theirs, ours = read_classes(column.sample), read_classes(labels.column.sample)
    counts = Counter(theirs)
    by_chance = sum(counts[name] * count for name, count in Counter(ours).items() if name) / len(ours) ** 2
    agreeing = (theirs == ours).drop_nulls()
    margin = min(2 * np.sqrt(0.25 / max(len(agreeing), 1)), 0.15)
    return bool(agreeing.sum() > (by_chance + margin) * len(agreeing))


def _doubt_correctness(column: Column, probs: Vector, labels: Labels, roles: Roles) -> None:
    """Whether a decision was right is not the event whose probability led to it."""
    if labels.is_given or _is_never_below_half(probs):
        return
    for other in filter(headings.says_decision, roles.spare):
        decisions = read_classes(other)
        if is_binary(names := by_frequency(decisions)) and len(names) == 2 and _is_cut(probs, as_binary(decisions)):
            raise InputError(
                f"column {column.name!r} is the probability of a class, since {other.name!r} is its cut at 0.5, "
                f"but {labels.column.name!r} says only whether that was right. Name the true classes with --label"
            )


def _is_cut(probs: Vector, flags: pl.Series) -> bool:
    values = flags.to_numpy()
    return not (((probs > 0.5) & (values == 0)) | ((probs < 0.5) & (values == 1))).any()


def doubt_the_labels(column: Column, probs: Vector, outcomes: pl.Series, labels: Labels, notes: list[str]) -> None:
    """A file with no outcomes may still hold the predictions cut at 0.5, under any name."""
    label = labels.column
    is_stated = headings.says_truth(label) or (
        find.called([label], headings.LABELS) and "label" not in label.name.lower()
    )
    if is_stated or headings.says_correctness(label) or outcomes.n_unique() < 2 or not _is_cut(probs, outcomes):
        return
    cause = f"column {label.name!r} is {column.name!r} cut at 0.5 in every row, as a model's own decisions are"
    if labels.is_given or np.nanprod(np.maximum(probs, 1 - probs)) > _UNLIKELY:
        notes.append(f"C{cause[1:]}. The figures mean nothing unless it holds the true labels.")
    else:
        raise find.ask(cause, [("it does hold the true labels", label.flag("--label"))])
