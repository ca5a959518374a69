"""Which columns are the predictions, and of what: an event, the predicted class, or each of many classes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from ...language.errors import InputError
from ..options import Options
from ..samples import Predictions, Vector, complete_rows, is_off_one, reduced, reduction_note, sigmoid
from . import columns as find
from . import headings
from .class_columns import class_groups, class_order, doubt_the_order
from .column import Column
from .decisions import decisions_for, doubt_the_labels, read_decisions
from .labels import BINARY, binary_labels, by_frequency, chosen_class, classes_by_name, is_binary
from .roles import Roles, read_labels
from .scores import read_scores, read_weights, scale_advice
from .table import Table


class Layout:
    """A role is inferred only where the other columns leave no second reading."""

    def __init__(self, table: Table, roles: Roles, options: Options) -> None:
        self.notes: list[str] = []
        self._table, self._roles, self._options = table, roles, options
        self._labels = read_labels(roles, options, self.notes)
        self._weights = read_weights(roles.weight, table, options) if roles.weight else None
        candidates = [column for column in table.columns if column in {*roles.probs, *roles.spare}]
        self._plausible = [column for column in candidates if find.holds_predictions(column, options)]
        self._groups = [] if roles.predicted else class_groups(candidates, self._labels, options)

    def samples(self) -> list[Predictions]:
        probs, are_classes = self._given() if self._roles.probs else self._inferred()
        self._roles = replace(self._roles, spare=[column for column in self._roles.spare if column not in probs])
        if are_classes:
            return [self._of_classes(probs)]
        predicted = self._roles.predicted
        if len(predicted) not in (0, 1, len(probs)):
            raise InputError("give one --predicted, or one for each --prob")
        return [self._of_column(c, predicted[at % len(predicted)] if predicted else None) for at, c in enumerate(probs)]

    def _given(self) -> tuple[list[Column], bool]:
        """The columns, and whether they are one model's, with a column for each class."""
        probs, options = self._roles.probs, self._options
        if len(probs) == 1 or self._roles.predicted:
            return probs, False
        if options.top_label or options.softmax or len(self._roles.labels) > 1:
            return probs, True
        if len(probs) == 2 and not classes_by_name(probs, self._labels.names):
            return probs, False
        are_rivals = options.positive is not None and is_binary(self._labels.names)
        is_group = any(set(probs) == set(group) for group in self._groups) or find.sum_to_one(probs, options)
        return probs, is_group and not are_rivals

    def _inferred(self) -> tuple[list[Column], bool]:
        options, spare, plausible = self._options, self._roles.spare, self._plausible
        grouped = {column for group in self._groups for column in group}
        named = find.called(spare, headings.PREDICTIONS)
        named = [column for column in named if not options.top_label or column in plausible]
        are_classes = bool(self._groups) and (len(self._labels.names) > 2 or options.top_label or set(named) <= grouped)
        if are_classes and len(self._groups) > 1:
            readings = [(f"you want those of {g[0].name!r}", find.flags("--prob", g)) for g in self._groups]
            raise find.ask("several sets of columns hold a probability for each class", readings)
        if are_classes:
            found = self._groups[0]
        elif options.softmax or (options.top_label and len(plausible) > 1 and not self._has_decisions()):
            found, are_classes = plausible, len(plausible) > 1
        else:
            found = self._lone_columns([*named, *find.called(plausible, headings.LOOSE_PREDICTIONS)])
        if not found:
            raise self._no_predictions()
        for column in found[: 1 if are_classes else None]:
            if column.is_named:
                find.named(self._table.columns, column.name, "--prob")  # refuses a repeated heading
        if others := [column for column in spare if column not in found and self._could_be_measured(column)]:
            self.notes.append(f"Not measured: {find.listed(others)}. To compare columns, give a --prob for each.")
        return found, are_classes

    def _has_decisions(self) -> bool:
        return bool(self._roles.predicted) or any(
            headings.says_decision(column) and column not in self._plausible for column in self._roles.spare
        )

    def _could_be_measured(self, column: Column) -> bool:
        """Such as a baseline that always predicts 0."""
        values = column.sampled_numbers.drop_nulls()
        is_constant = values.n_unique() == 1 and values[0] in (0, 1)
        is_decimal = values.is_between(0, 1).all() and column.sample.cells.str.contains("[.,]").any()
        return column in self._plausible or (find.holds_numbers(column) and (is_constant or is_decimal))

    def _lone_columns(self, named: Sequence[Column]) -> list[Column]:
        options, spare = self._options, self._roles.spare
        if named:
            return sorted(named, key=lambda column: column.position)
        loose = [column for column in find.called(spare, headings.LOOSE_PREDICTIONS) if find.holds_numbers(column)]
        loose = [column for column in loose if not find.holds_labels(column)] or loose
        is_off_scale = not self._plausible and any(find.holds_fractions(c) and c not in loose for c in spare)
        found = self._plausible or ([] if is_off_scale else loose) or (list(spare) if len(spare) == 1 else [])
        # Any column of numbers could hold logits or percentages.
        if len(found) > 1 and (options.logits or options.percent):
            stated = [c for c in found if headings.says_score(c)]
            if len(stated) == 1:
                return stated
            readings = [(f"{c.name!r} alone is the prediction", c.flag("--prob")) for c in found]
            if options.logits:
                readings.insert(0, ("they are the logits of the classes, in order", "--softmax"))
            raise find.ask(f"the predictions could be in {find.listed(found)}", readings)
        return found

    def _no_predictions(self) -> InputError:
        spare = [column for column in self._roles.spare if find.holds_numbers(column)]
        scores = [c for c in spare if headings.says_score(c) and not find.holds_labels(c)]
        scores = scores or [column for column in spare if find.holds_fractions(column)]
        if not scores or self._options.has_logits or self._options.percent or self._options.log_probs:
            return find.undecided("predictions", "--prob", [], self._table.columns)
        advice = scale_advice(scores[0], pl.concat([column.sampled_numbers for column in scores]))
        return InputError(f"no column holds probabilities in [0, 1], and {find.listed(scores)} may be scores. {advice}")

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
        if not options.probs and not classes_by_name(group, labels.names):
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
        self.notes.append(f"Column {column.name!r} is read as the probability of the class {name!r}{how}.")
        outcomes = self._labels.are(name)
        doubt_the_labels(column, probs, outcomes, self._labels, self.notes)
        return complete_rows(column.name, outcomes.to_numpy(), probs, self._weights)

    def _of_column(self, column: Column, decision: Column | None) -> Predictions:
        labels, options = self._labels, self._options
        group = next((group for group in self._groups if column in group), [])
        order = classes_by_name(group, labels.names) if group else None
        if order and len(group) > 2 and is_binary(labels.names) and not headings.says_class(labels.column):
            order = None
        own_class = order[group.index(column)] if order else self._class_in_heading(column)
        if options.positive is not None and (
            is_binary(labels.names) or own_class != chosen_class(labels, options.positive)
        ):
            own_class = None
        if order and own_class and options.has_logits:
            return self._of_class(column, own_class, self._probabilities(group)[:, group.index(column)], group)
        if options.softmax:
            raise InputError("--softmax needs a --prob column for each class")
        probs = read_scores(column, self._table, options, self.notes)
        probs = sigmoid(f"column {column.name!r}", probs, self.notes) if options.logits else probs
        if not decision and options.positive is None and not own_class:
            decision = decisions_for(column, probs, labels, self._roles)
        if decision:
            return self._of_confidence(column, probs, decision)
        if options.top_label:
            raise InputError("--top-label needs a --prob column for each class, or the predicted class in --predicted")
        if own_class:
            return self._of_class(column, own_class, probs)
        is_one_of_many = options.positive is not None and len(group) >= len(labels.names) > 2
        if is_one_of_many:
            return self._of_class(column, chosen_class(labels, options.positive or ""), probs)
        outcomes = binary_labels(labels, options.positive)
        doubt_the_labels(column, probs, outcomes, labels, self.notes)
        return complete_rows(column.name, outcomes.to_numpy(), probs, self._weights)

    def _class_in_heading(self, column: Column) -> str | None:
        """Unless it is one of several that are numbered, as models or folds are."""
        names = self._labels.names
        spellings = {name: name for name in names[:1000]}
        if is_binary(names):
            by_value = {BINARY[name]: name for name in names}
            words = {word: value for word, value in BINARY.items() if len(word) > 1 or word.isdigit()}
            spellings = {word: by_value.get(value, word) for word, value in words.items()} | spellings
        for spelling in sorted(spellings, key=len, reverse=True):
            if headings.is_score_of(column, spelling):
                others = [other for other in self._plausible if other is not column]
                is_numbered = spelling.isdigit() and len(names) <= 2
                if is_numbered and any(headings.differ_in_number(column, other) for other in others):
                    return None
                is_usual = is_binary(names) and BINARY[spelling] == 1
                is_stray = len(names) > 2 and not all(name.isdigit() for name in names) and spelling in BINARY
                return None if is_usual or is_stray else spellings[spelling]
        return None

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
