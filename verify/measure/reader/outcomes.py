"""The true labels, read in the light of the table's other columns."""

from collections.abc import Sequence

from ...language.errors import InputError
from ..options import Options
from . import columns as find
from . import headings
from .cells import MISSING, numbers
from .column import Column
from .labels import Labels, by_frequency, is_binary, one_hot_classes, read_classes
from .roles import Roles


def read_labels(roles: Roles, options: Options, notes: list[str]) -> Labels:
    column, is_given = roles.labels[0], options.label is not None or bool(options.one_hot)
    one_hot = _one_hot_names(roles.labels) if len(roles.labels) > 1 else []
    if one_hot:
        classes = one_hot_classes(roles.labels, one_hot, options.drop_labels)
        notes.append(f"The labels are one-hot, in {find.listed(roles.labels)}.")
    else:
        classes = read_classes(column, options.drop_labels, _named_in_headings(column, roles.scores(options)))
    labels = Labels(column, classes, is_given, one_hot)
    if not labels.names:
        raise InputError(f"column {column.name!r}: no rows are left, since each label is missing or dropped")
    if not one_hot and not is_binary(labels.names) and not column.sampled_numbers.count():
        left_out = set(column.cells.filter(classes.is_null()).drop_nulls().unique())
        if words := sorted(word for word in left_out if word.lower() in MISSING):
            notes.append(f"As a label, {' or '.join(map(repr, words))} is taken for a missing value, not for a class.")
    fractions = column.sampled_numbers.is_between(0, 1, closed="none")
    if fractions.any() and roles.probs and is_binary(find.sampled_classes(roles.probs[0])):
        cause = f"is no label, while column {roles.probs[0].name!r} holds only labels"
        is_fraction = numbers(column.cells).is_between(0, 1, closed="none") & classes.is_not_null()
        column.refuse(is_fraction, cause, "Are --prob and --label swapped?")
    return labels


def _one_hot_names(columns: Sequence[Column]) -> list[str]:
    names = [" ".join(headings.subject(column)) for column in columns]
    return names if all(names) and len(set(names)) == len(names) else [str(at) for at in range(len(names))]


def _named_in_headings(labels: Column, scores: Sequence[Column]) -> list[str] | None:
    """If the classes have columns, those say whether a word such as `none` is a class too."""
    spellings = {cell.lower() for cell in labels.sample.cells.drop_nulls().unique()} & set(MISSING)
    if not spellings:
        return None
    names = by_frequency(read_classes(labels.sample, known=()))[: len(scores) + 1]
    frames = {frame for column in scores for name in names if (frame := headings.around(column, name))}
    known = [word for word in spellings if any(headings.around(column, word) in frames for column in scores)]
    has_columns = len(names) > 1 and all(any(headings.around(column, name) for column in scores) for name in names)
    return known if known or (has_columns and find.sum_to_one(scores, Options())) else None
