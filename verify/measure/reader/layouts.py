"""What the predictions are of: an event, the predicted class, or each of many classes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from ...language.errors import InputError
from ..options import Options
from ..samples import Predictions, Vector, complete_rows, is_off_one, reduced, reduction_note, sigmoid
from . import columns as find
from .class_columns import class_order, doubt_the_order
from .column import Column
from .decisions import decisions_for, doubt_the_labels, read_decisions
from .labels import BINARY, binary_labels, by_frequency, chosen_class, classes_by_name, is_binary
from .outcomes import read_labels
from .roles import Roles
from .score_columns import ScoreColumns
from .scores import read_scores, read_weights
from .table import Table


class Layout:
    """A role is inferred only where the other columns leave no second reading."""

    def __init__(self, table: Table, roles: Roles, options: Options) -> None:
        self.notes: list[str] = []
        self._table, self._roles, self._options = table, roles, options
        self._labels = read_labels(roles, options, self.notes)
        self._weights = read_weights(roles.weight, table, options) if roles.weight else None
        self._scores = ScoreColumns(table.columns, roles, self._labels, options)

    def samples(self) -> list[Predictions]:
        probs, are_classes = self._scores.choose(self.notes)
        self._roles = replace(self._roles, spare=[column for column in self._roles.spare if column not in probs])
        if are_classes:
            return [self._of_classes(probs)]
        predicted = self._roles.predicted
        if len(predicted) not in (0, 1, len(probs)):
            raise InputError("give one --predicted, or one for each --prob")
        return [self._of_column(c, predicted[at % len(predicted)] if predicted else None) for at, c in enumerate(probs)]

    def _probabilities(self, group: Sequence[Column]) -> Vector:
        """With a column for each class."""
        from scipy.special import softmax

        options = self._options
        scores = np.column_stack([read_scores(c, self._table, options, self.notes, is_alone=False) for c in group])
        if options.has_logits:
            for column, logits in zip(group, scores.T, strict=True):
                column.refuse(pl.Series(logits == np.inf), "is not a finite logit")
            group[0].refuse(pl.Series(scores.max(axis=1) == -np.inf), "is not a finite logit")
            return np.asarray(softmax(scores, axis=1))
        is_off = pl.Series(is_off_one(scores.sum(axis=1), len(group)))
        advice = "To rescale them, give --softmax in place of --log-probs" if options.log_probs else ""
        if options.percent and (scores[:, 0] <= 0.01).all():
            advice = "If they are probabilities, or are cells that show as percentages, leave out --percent"
        group[0].refuse(is_off, "and the row's other class probabilities do not sum to 1", advice)
        return scores

    def _of_classes(self, group: Sequence[Column]) -> Predictions:
        labels, options = self._labels, self._options
        order, probs = class_order(group, labels, options), self._probabilities(group)
        true_class = labels.classes.replace_strict(order, range(len(order)), default=None, return_dtype=pl.Int64)
        if not options.probs and not labels.one_hot and not classes_by_name(group, labels.names):
            doubt_the_order(group, order, true_class, probs)
        if options.positive is None and (options.top_label or len(group) > 2):
            self.notes.append(reduction_note([f"{n!r} in {c.name!r}" for n, c in zip(order, group, strict=True)]))
            return reduced("top-label", true_class.fill_null(-1).to_numpy(), probs, self._weights, order, self.notes)
        if options.positive is None:
            at = 0 if BINARY.get(order[0]) == 1 and is_binary(order) else 1
        else:
            at = order.index(chosen_class(labels, options.positive))
        return self._of_class(group[at], order[at], probs[:, at], group)

    def _of_class(self, column: Column, name: str, probs: Vector, rivals: Sequence[Column] = ()) -> Predictions:
        how = f", after the softmax of {find.listed(rivals)}" if rivals and self._options.has_logits else ""
        if len(others := [other for other in self._labels.names if other != name]) > 1:
            how += f", against {', '.join(map(repr, others[:5]))}{', ...' * (len(others) > 5)}"
        self.notes.append(f"Column {column.name!r} is read as the probability of the class {name!r}{how}.")
        return self._of_event(column, probs, self._labels.are(name))

    def _of_event(self, column: Column, probs: Vector, outcomes: pl.Series) -> Predictions:
        if not self._scores.has_decisions():
            doubt_the_labels(column, probs, outcomes, self._labels, self.notes)
        return complete_rows(column.name, outcomes.to_numpy(), probs, self._weights)

    def _of_column(self, column: Column, decision: Column | None) -> Predictions:
        labels, options, group = self._labels, self._options, self._scores.group_of(column)
        positive = None if options.positive is None else chosen_class(labels, options.positive)
        in_group = self._scores.class_in_group(column)
        own_class = in_group or self._scores.class_in_heading(column)
        if positive is not None and (own_class != positive or len(self._roles.probs) > 1):
            own_class = positive if len(group) >= len(labels.names) > 2 and not in_group else None
        if own_class and in_group and options.has_logits:
            return self._of_class(column, own_class, self._probabilities(group)[:, group.index(column)], group)
        probs = self._lone_probabilities(column)
        if not decision and positive is None and not own_class:
            decision = decisions_for(column, probs, labels, self._roles, self.notes)
        if decision:
            return self._of_confidence(column, probs, decision)
        if options.top_label:
            raise InputError("--top-label needs a --prob column for each class, or the predicted class in --predicted")
        if own_class:
            return self._of_class(column, own_class, probs)
        return self._of_event(column, probs, binary_labels(labels, options.positive))

    def _lone_probabilities(self, column: Column) -> Vector:
        if self._options.softmax:
            raise InputError("--softmax needs a --prob column for each class")
        scores = read_scores(column, self._table, self._options, self.notes)
        if not self._options.logits:
            return scores
        if others := [other for other in self._scores.like(column) if other not in self._roles.probs]:
            self.notes.append(
                f"Column {column.name!r} is read as a logit by itself. If the other classes' logits are in "
                f"{find.listed(others)}, these figures are wrong: give --softmax, and a --prob for each."
            )
        return sigmoid(f"column {column.name!r}", scores, self.notes)

    def _of_confidence(self, column: Column, probs: Vector, decision: Column) -> Predictions:
        labels = self._labels
        decisions = read_decisions(decision, labels)
        self.notes.append(
            f"Top-label reduction: {column.name!r} is the confidence in the class in {decision.name!r}, "
            "and the label is whether that class was the true one."
        )
        is_right = (decisions == labels.classes).cast(pl.Float64).to_numpy()
        classes = sorted({*labels.names, *by_frequency(decisions)})
        return complete_rows(column.name, is_right, probs, self._weights, classes)
