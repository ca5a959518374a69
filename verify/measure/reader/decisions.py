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
from .labels import BINARY, Labels, as_binary, by_frequency, is_binary, read_classes
from .roles import Roles

_UNLIKELY = 0.01
_ENOUGH_ROWS = 8  # for it to be no accident that no prediction is below a half
_MOSTLY = 0.8


def read_decisions(column: Column, labels: Labels) -> pl.Series:
    classes = _spelled_as(labels, column)
    names = by_frequency(classes)
    if len(set(names) & set(labels.names)) < min(len(names), len(labels.names)) / 2 and not is_binary(names):
        raise InputError(
            f"the predicted classes in column {column.name!r} ({', '.join(map(repr, names[:10]))}) are not spelled "
            f"as the labels in {labels.column.name!r} are ({', '.join(map(repr, labels.names[:10]))})"
        )
    return classes


def _spelled_as(labels: Labels, column: Column) -> pl.Series:
    """True and POSITIVE are 1, if the labels say 1."""
    classes = read_classes(column, known=labels.names)
    if is_binary(labels.names) and is_binary(by_frequency(classes)):
        spelling = {0.0: "0", 1.0: "1"} | {BINARY[name]: name for name in labels.names}
        return as_binary(classes).replace_strict(spelling, default=None, return_dtype=pl.String)
    return classes


def decisions_for(column: Column, probs: Vector, labels: Labels, roles: Roles, notes: list[str]) -> Column | None:
    """The column of the classes in which `column` is the confidence, if it is one."""
    if _is_correctness(labels, roles):
        _doubt_correctness(column, probs, labels, roles)
        return None
    spare = [other for other in roles.spare if other.sampled_count and not find.holds_fractions(other)]
    graded = [] if labels.is_given else [c for c in spare if headings.says_correctness(c) and find.holds_labels(c)]
    named = [other for other in spare if headings.says_decision(other) and _holds_classes(other, labels)]
    own = [other for other in named if headings.subject(other) == headings.subject(column)]
    named = own or [other for other in named if _is_about(other, labels)]
    if not named:
        _doubt_a_lone_column(column, probs, labels, spare, graded, notes)
        return None
    if len(labels.names) > 2 and graded and not any(_marks_agreement(c, named[0], labels.column) for c in graded):
        raise _unclear(column, labels, graded, named)  # as where free-text answers were graded by their meaning
    verdicts = [_is_confidence(column, probs, read_decisions(other, labels), labels) for other in named]
    if False in verdicts:
        return None
    if verdicts == [True]:
        return named[0]
    raise _unclear(column, labels, [], named)


def _is_about(decisions: Column, labels: Labels) -> bool:
    """pred_sex is of another task than `died`, though both hold 0 and 1."""
    if headings.subject(decisions) in ((), headings.subject(labels.column)):
        return True
    return not is_binary(labels.names) and _may_be_decisions(decisions, labels)


def _marks_agreement(flags: Column, first: Column, second: Column) -> bool:
    agree = (read_classes(first.sample) == read_classes(second.sample)).cast(pl.Float64)
    is_marked = (agree == as_binary(read_classes(flags.sample))).drop_nulls()
    return len(is_marked) > 0 and is_marked.all()


def _is_correctness(labels: Labels, roles: Roles) -> bool:
    """The label says whether the model was right: by its name, or since it marks where two columns agree."""
    if not is_binary(labels.names):
        return False
    return headings.says_correctness(labels.column) or any(
        _marks_agreement(labels.column, decision, truth)
        for decision in filter(headings.says_decision, roles.spare)
        for truth in filter(headings.says_class, roles.spare)
        if truth is not decision
    )


def _holds_classes(column: Column, labels: Labels) -> bool:
    if find.holds_predictions(column, Options()):
        return False
    return len(labels.names) > 2 or find.holds_labels(column) or set(find.sampled_classes(column)) <= set(labels.names)


def _is_confidence(column: Column, probs: Vector, decisions: pl.Series, labels: Labels) -> bool | None:
    """None if the rows fit both readings, or neither.

    The likeliest of K classes has at least 1/K. The probability of one class is cut by the decisions.
    """
    is_known = decisions.is_not_null().to_numpy() & ~np.isnan(probs)
    probs, decisions = probs[is_known], decisions.filter(is_known)
    names = by_frequency(decisions)
    is_binary_pair = is_binary([*names, *labels.names])
    if not names or (is_binary_pair and all(BINARY[name] for name in names)):
        return False  # the two readings agree
    could_be_top = probs >= 1 / (2 if is_binary_pair else max(len({*names, *labels.names}), 2)) - 0.005
    if len(names) > 2 or (len(labels.names) > 2 and not is_binary(names)):
        return True if could_be_top.mean() > 0.95 or headings.says_confidence(column) else None
    is_first = (decisions == names[0]).to_numpy()
    high, low = probs[is_first], probs[~is_first]
    if is_binary(names) and not BINARY[names[0]]:
        high, low = low, high
    is_cut, is_reversed_cut = (a.max(initial=0) <= b.min(initial=1) for a, b in ((low, high), (high, low)))
    is_cut |= is_reversed_cut and not is_binary(names)
    if is_cut != could_be_top.all():
        return not is_cut
    is_doubtful = is_cut or is_reversed_cut or could_be_top.mean() > _MOSTLY or headings.says_confidence(column)
    return None if is_doubtful else False


def _unclear(column: Column, labels: Labels, graded: Sequence[Column], decisions: Sequence[Column]) -> InputError:
    names = sorted(labels.names, reverse=True) if len(labels.names) <= 2 else []
    readings = [
        *((f"it is the probability of {other.name!r}", other.flag("--label")) for other in graded),
        *((f"it is the confidence in the class in {other.name!r}", other.flag("--predicted")) for other in decisions),
        *((f"it is the probability that {labels.column.name!r} is {name!r}", labels.flag(name)) for name in names),
    ]
    return find.ask(f"it is not clear what column {column.name!r} is the probability of", readings)


def _is_never_below_half(probs: Vector) -> bool:
    return not (probs < 0.5).any()


def _doubt_a_lone_column(
    column: Column, probs: Vector, labels: Labels, spare: Sequence[Column], graded: Sequence[Column], notes: list[str]
) -> None:
    """No column is named as the model's decisions, but this one may still be a confidence."""
    label, is_named = labels.column, headings.says_confidence(column)
    is_high = _is_never_below_half(probs) and np.count_nonzero(probs <= 1) >= _ENOUGH_ROWS
    if not (is_named or is_high or len(labels.names) > 2):
        return
    decisions = [other for other in spare if not headings.says_correctness(other) and _may_be_decisions(other, labels)]
    if graded or decisions or (is_named and headings.says_mistake(label)):
        raise _unclear(column, labels, graded, decisions)
    if is_high and len(labels.names) == 2 and headings.says_class(label) and headings.key(label.name) != "y":
        doubt = (
            f"value in column {column.name!r} is below 0.5, as with the confidence in a predicted class. To measure "
            "that takes both the true and the predicted class, or whether they agree"
        )
        if labels.is_given or not (is_named or headings.key(column.name) == "score"):
            notes.append(f"No {doubt}. It is read as the probability of the positive label.")
        else:
            name = max(labels.names)
            raise find.ask(
                f"no {doubt}", [(f"it is the probability that {label.name!r} is {name!r}", labels.flag(name))]
            )


def _may_be_decisions(column: Column, labels: Labels) -> bool:
    """It has the labels' classes, and either such a name or more agreement with them than chance gives."""
    theirs, ours = _spelled_as(labels, column.sample), _spelled_as(labels, labels.column.sample)
    counts, agreeing = Counter(theirs), (theirs == ours).drop_nulls()
    by_chance = sum(counts[name] * count for name, count in Counter(ours).items() if name) / len(ours) ** 2
    if theirs.is_in(labels.names).sum() <= _MOSTLY * theirs.count():
        return False
    if headings.says_class(column) or headings.says_decision(column) or not column.is_named:
        return True
    margin = min(1 / np.sqrt(max(len(agreeing), 1)), 0.15)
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
    is_stated = headings.says_truth(label) or headings.key(label.name) in headings.LABELS - {"label", "labels"}
    if (
        is_stated
        or headings.says_correctness(label)
        or outcomes.min() == outcomes.max()
        or not _is_cut(probs, outcomes)
    ):
        return
    cause = f"{label.name!r} is {column.name!r} cut at 0.5 in every row, as a model's own decisions are"
    if labels.is_given or np.nanprod(np.maximum(probs, 1 - probs)) > _UNLIKELY:
        notes.append(f"Column {cause}. The figures mean nothing unless it holds the true labels.")
    else:
        raise find.ask(f"column {cause}", [("it does hold the true labels", label.flag("--label"))])
