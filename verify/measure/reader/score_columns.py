"""Which columns hold the predictions, and whether they are several models' or one model's, one for each class."""

from collections.abc import Sequence

import polars as pl

from ...language.errors import InputError
from ..options import Options
from . import columns as find
from . import headings
from .class_columns import are_rivals, class_groups, which_event
from .column import Column
from .labels import BINARY, Labels, classes_by_name, is_binary
from .roles import Roles
from .scores import scale_advice


class ScoreColumns:
    def __init__(self, columns: Sequence[Column], roles: Roles, labels: Labels, options: Options) -> None:
        self._columns, self._roles, self._labels, self._options = columns, roles, labels, options
        candidates = sorted([*roles.probs, *roles.spare], key=columns.index)
        self._plausible = [column for column in candidates if find.holds_predictions(column, options)]
        self._groups = [] if roles.predicted else class_groups(candidates, labels, options)

    def choose(self, notes: list[str]) -> tuple[list[Column], bool]:
        """The columns, and whether each is a class of one model."""
        if self._roles.probs:
            return self._roles.probs, self._are_classes(self._roles.probs)
        found, are_classes = self._inferred()
        if not found:
            raise self._none_found()
        for column in found[: 1 if are_classes else None]:
            if column.is_named:
                find.named(self._columns, column.name, "--prob")  # refuses a repeated heading
        if others := [column for column in self._roles.spare if column not in found and self._is_measurable(column)]:
            notes.append(f"Not measured: {find.listed(others)}. To compare columns, give a --prob for each.")
        return found, are_classes

    def _are_classes(self, given: Sequence[Column]) -> bool:
        options, names = self._options, self._labels.names
        if len(given) == 1 or self._roles.predicted:
            return False
        if options.top_label or options.softmax or len(self._roles.labels) > 1:
            return True
        if (len(given) == 2 and not classes_by_name(given, names)) or (
            options.positive is not None and is_binary(names)
        ):
            return False
        is_group = any(set(given) == set(group) for group in self._groups) or find.sum_to_one(given, options)
        return is_group or self._is_a_logit_for_each(given)

    def _is_a_logit_for_each(self, columns: Sequence[Column]) -> bool:
        """Of three or more classes, which no lone column could predict."""
        is_any_confidence = self.has_decisions() or self._options.positive is not None
        return self._options.logits and len(columns) == len(self._labels.names) > 2 and not is_any_confidence

    def _inferred(self) -> tuple[list[Column], bool]:
        options, names, plausible = self._options, self._labels.names, self._on_scale(self._plausible)
        named = find.called(self._roles.spare, headings.PREDICTIONS)
        named = [column for column in named if not options.top_label or column in plausible]
        groups = [group for group in self._groups if set(group) & set(plausible)]
        if groups and (len(names) > 2 or options.top_label or set(named) <= set().union(*groups)):
            if len(groups) > 1:
                readings = [(f"you want those of {g[0].name!r}", find.flags("--prob", g)) for g in groups]
                raise find.ask("several sets of columns hold a score for each class", readings)
            return groups[0], True
        if options.softmax or self._is_a_logit_for_each(plausible):
            if len(plausible) > max(len(names), 2):
                raise InputError(f"of {find.listed(plausible)}, give a --prob for each class's logit, in their order")
            return plausible, len(plausible) > 1
        if options.top_label and len(plausible) > 1 and not self.has_decisions():
            return plausible, True
        named = self._on_scale([*named, *find.called(plausible, headings.LOOSE_PREDICTIONS)])
        return sorted(named, key=self._columns.index) or self._unnamed(plausible), False

    def _on_scale(self, columns: list[Column]) -> list[Column]:
        """A table may have both the logits and their probabilities."""
        if self._options.has_logits:
            return [column for column in columns if headings.says_logits(column)] or columns
        is_in_range = any(column in self._plausible for column in columns)
        return [c for c in columns if c in self._plausible or not (is_in_range and headings.says_logits(c))]

    def _unnamed(self, plausible: list[Column]) -> list[Column]:
        options, spare = self._options, self._roles.spare
        if not plausible:
            loose = [column for column in find.called(spare, headings.LOOSE_PREDICTIONS) if find.holds_numbers(column)]
            if any(find.holds_fractions(column) and column not in loose for column in spare):
                loose = []
            return [column for column in loose if not find.holds_labels(column)] or loose or spare * (len(spare) == 1)
        if len(plausible) > 1 and (options.logits or options.percent):  # which any column of numbers could hold
            if len(stated := list(filter(headings.says_score, plausible))) == 1:
                return stated
            readings = [(f"{c.name!r} is a prediction by itself", c.flag("--prob")) for c in plausible]
            as_classes = [("they are the logits of the classes, in order", "--softmax")] * options.logits
            raise find.ask(f"the predictions could be in {find.listed(plausible)}", as_classes + readings)
        if is_binary(self._labels.names) and are_rivals(plausible, self._labels, options):
            raise which_event(plausible, self._labels, options)
        return plausible

    def has_decisions(self) -> bool:
        return bool(self._roles.predicted) or any(
            headings.says_decision(column) and column not in self._plausible for column in self._roles.spare
        )

    def _is_measurable(self, column: Column) -> bool:
        """Even a baseline that always predicts 0 is."""
        values = column.sampled_numbers.drop_nulls()
        is_constant = values.n_unique() == 1 and values[0] in (0, 1)
        is_decimal = values.is_between(0, 1).all() and column.sample.cells.str.contains("[.,]").any()
        return column in self._plausible or (find.holds_numbers(column) and (is_constant or is_decimal))

    def _none_found(self) -> InputError:
        spare, options = [column for column in self._roles.spare if find.holds_numbers(column)], self._options
        scores = [c for c in spare if headings.says_score(c) and not find.holds_labels(c)]
        scores = scores or [column for column in spare if find.holds_fractions(column)]
        if not scores or options.has_logits or options.percent or options.log_probs:
            return find.undecided("predictions", "--prob", [], self._columns)
        advice = scale_advice(scores[0], pl.concat([column.sampled_numbers for column in scores]))
        return InputError(f"no column holds probabilities in [0, 1], and {find.listed(scores)} may be scores. {advice}")

    def group_of(self, column: Column) -> list[Column]:
        """The columns of all the classes, if this is one of them."""
        return next((group for group in self._groups if column in group), [])

    def like(self, column: Column) -> list[Column]:
        """The other scores whose headings differ from this one's in a single word."""
        return [other for other in self._plausible if headings.differ_in_one_word(column, other)]

    def class_in_group(self, column: Column) -> str | None:
        group, names = self.group_of(column), self._labels.names
        is_other_event = len(group) > 2 and is_binary(names) and not headings.says_class(self._labels.column)
        order = classes_by_name(group, names) if group and not is_other_event else None
        return order[group.index(column)] if order else None

    def class_in_heading(self, column: Column) -> str | None:
        """None for the usual positive class, and for one of several columns that are numbered as models are."""
        names = self._labels.names
        classes = {name: name for name in names[:1000]}
        if is_binary(names):
            by_value = {BINARY[name]: name for name in names}
            classes |= {word: by_value.get(value, word) for word, value in BINARY.items() if word[1:] or word.isdigit()}
        word = max((word for word in classes if headings.is_score_of(column, word)), key=len, default=None)
        if word is None or (is_binary(names) and BINARY[word] == 1):
            return None
        is_numbered = word.isdigit() and len(names) <= 2 and self.like(column)
        has_stray_labels = len(names) > 2 and word in BINARY and not all(name.isdigit() for name in names)
        return None if is_numbered or has_stray_labels else classes[word]
