"""The columns that the user names, and the one that holds the true labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...language.errors import InputError
from ..options import Options
from . import columns as find
from . import headings
from .column import Column
from .labels import read_classes
from .table import Table


@dataclass(frozen=True)
class Roles:
    labels: list[Column]  # several if they are one-hot
    probs: list[Column]  # none if they are still to be found
    predicted: list[Column]
    weight: Column | None
    spare: list[Column]

    def scores(self, options: Options) -> list[Column]:
        """The predictions that were named, and every column that could hold some."""
        return [*self.probs, *(column for column in self.spare if find.holds_predictions(column, options))]

    def may_have_predictions(self, options: Options) -> bool:
        return bool(self.scores(options) or find.called(self.spare, headings.PREDICTIONS))


def assign_roles(table: Table, options: Options, notes: list[str]) -> Roles:
    columns = table.columns
    if len(columns) < 2:
        raise InputError("it has only one column, and both the predictions and the labels are needed")

    def given(flag: str, *names: str | None) -> list[Column]:
        return list(dict.fromkeys(c for name in names if name is not None for c in find.named(columns, name, flag)))

    probs, labels = given("--prob", *options.probs), given("--label", options.label, *options.one_hot)
    predicted, weights = given("--predicted", *options.predicted), given("--weight", options.weight)
    taken = [*probs, *labels, *predicted, *weights]
    if twice := [column for column in taken if taken.count(column) > 1]:
        raise InputError(f"column {twice[0].name!r} is given for two roles")
    if len(weights) > 1:
        raise InputError(f"--weight takes one column, not {find.listed(weights)}")
    # Beside named columns, a first one with no name is the index that pandas and R write.
    has_index = not columns[0].is_named and any(column.is_named for column in columns)
    unused_weights = [] if weights else find.called(set(columns) - set(taken), headings.WEIGHTS)
    notes += sorted(f"Column {c.name!r} is not used. If it holds weights, give --weight." for c in unused_weights)
    spare = [column for column in columns[has_index:] if column not in taken and column not in unused_weights]
    roles = Roles(labels, probs, predicted, weights[0] if weights else None, spare)
    if not labels:
        labels = _label_columns(roles, columns, options)
        if labels[0].is_named:
            find.named(columns, labels[0].name, "--label")  # refuses a repeated heading
        roles = replace(roles, labels=labels, spare=[column for column in spare if column not in labels])
    return _with_partners(roles, options, notes)


def _label_columns(roles: Roles, columns: Sequence[Column], options: Options) -> list[Column]:
    dropped = options.drop_labels
    free = [c for c in roles.spare if not find.called([c], headings.PREDICTIONS) and not find.holds_fractions(c)]
    decisions = [column for column in free if headings.says_decision(column)]
    free = [column for column in free if column not in decisions]
    binary = [column for column in free if find.holds_labels(column, dropped)]
    named = find.called(free, headings.LABELS)
    pairs = _partners(binary, roles.scores(options))
    if not named and len(pairs) > 1:
        return _paired_labels(pairs, roles, options)
    if not any(map(headings.says_truth, named)):  # beside `gold`, a column `label` may be the model's
        subjects = {(), *map(headings.subject, decisions)}
        named += [c for c in filter(headings.says_truth, free) if c in binary or headings.subject(c) in subjects]
    many = [c for c in named or free if _has_known_classes(c, [*decisions, *roles.predicted], roles, options)]
    found = many or [column for column in named if column in binary] or named or binary
    found = found or [column for column in free if _may_hold_classes(column, len(columns))]
    graded = [column for column in find.called(roles.spare, headings.LABELS) if find.holds_fractions(column)]
    if len(found) == 1 and graded and not named and not many:
        problem = f"column {graded[0].name!r} is named as the labels, but holds fractions"
        raise find.ask(problem, [(f"the labels are in {found[0].name!r}", found[0].flag("--label"))])
    if len(found) == 1:
        return found
    if not found and decisions:
        raise InputError(
            f"no column holds the true labels: {decisions[0].name!r} is named as the model's own decisions. "
            f"Add the outcomes to the file, or name their column with --label. The columns are {find.listed(columns)}"
        )
    if not found and graded:
        raise InputError(
            f"column {graded[0].name!r} holds fractions, as probabilities do, and no column holds labels such as "
            "0 and 1. Add the outcomes to the file"
        )
    raise find.undecided("labels", "--label", found, columns)


def _may_hold_classes(column: Column, most: int) -> bool:
    """Many classes need a column each, so dates and names are not taken for them."""
    is_few = column.sample.cells.n_unique() <= most
    return is_few and not (find.is_counter(column) or find.holds_predictions(column, Options()))


def _has_known_classes(column: Column, decisions: Sequence[Column], roles: Roles, options: Options) -> bool:
    """Three or more, on which a column of decisions mostly agrees, or which are words that the headings name."""
    names = set(find.sampled_classes(column, options.drop_labels))
    if len(names) < 3:
        return False
    classes = read_classes(column.sample)
    if any(2 * (read_classes(other.sample) == classes).sum() > classes.count() for other in decisions):
        return True
    if column.sampled_numbers.count():
        return False
    if any(2 * len(names.intersection(find.sampled_classes(other))) > len(names) for other in decisions):
        return True
    scores = roles.scores(options)
    return len(names) <= len(scores) and all(any(headings.around(c, name) for c in scores) for name in names)


def _partners(labels: Sequence[Column], scores: Sequence[Column]) -> dict[Column, Column]:
    """For each column of labels, the only column of predictions whose heading has the same subject."""
    by_subject: dict[tuple[str, ...], list[Column]] = {}
    for column in scores:
        if column not in labels:
            by_subject.setdefault(headings.subject(column), []).append(column)
    found = {label: by_subject.get(subject, []) for label in labels if (subject := headings.subject(label))}
    pairs = {label: partners[0] for label, partners in found.items() if len(partners) == 1}
    return pairs if len(set(pairs.values())) == len(pairs) else {}


def _paired_labels(pairs: dict[Column, Column], roles: Roles, options: Options) -> list[Column]:
    wanted = [label for label, partner in pairs.items() if partner in roles.probs]
    if len(wanted) == len(roles.probs) == 1:
        return wanted
    are_flags = all(map(find.holds_numbers, pairs))
    if (options.top_label or not are_flags or find.sum_to_one(list(pairs), Options())) and (
        options.has_logits or find.sum_to_one(list(pairs.values()), options)
    ):
        return list(pairs)
    raise find.ask(
        f"the labels could be in {find.listed(list(pairs))}, each with predictions of its own",
        [(f"you want {label.name!r}", f"{p.flag('--prob')} {label.flag('--label')}") for label, p in pairs.items()],
    )


def _with_partners(roles: Roles, options: Options, notes: list[str]) -> Roles:
    """Where each event has its own labels and its own predictions, the one goes only with the other."""
    label = roles.labels[0]
    if not headings.subject(label):
        return roles
    others = [column for column in roles.spare if find.holds_labels(column, options.drop_labels)]
    pairs = _partners([*roles.labels, *others], roles.scores(options))
    if len(pairs) < 2 or not pairs.keys() >= set(roles.labels):
        return roles
    if len(roles.labels) == 1 and options.top_label:
        raise InputError(f"column {label.name!r} marks only one class. Give {find.flags('--label', list(pairs))}")
    probs = roles.probs or [pairs[column] for column in roles.labels]
    if len(roles.labels) == 1:
        notes += [
            f"Column {partner.name!r} seems to belong with the labels in {other.name!r}, not those in {label.name!r}."
            for other, partner in pairs.items()
            if other is not label and partner in probs
        ]
    return replace(roles, probs=probs, spare=[c for c in roles.spare if c not in probs and c not in pairs.values()])
