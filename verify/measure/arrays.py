"""From a program's arrays to their samples. Nothing is left out: a missing value is an error, as in `metrics`."""

from collections.abc import Mapping, Sequence
from os.path import commonprefix
from string import digits
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..language.errors import InputError
from ..metrics._multiclass import class_positions
from ..metrics._rows import (
    Column,
    check_labels,
    check_lengths,
    check_probabilities,
    read_column,
    read_numbers,
    read_weights,
    require,
)
from .options import MAX_COUNT, Options
from .samples import Reading, clipped, complete_rows, is_off_one, reduced, reduction_note, sigmoid


def read_arrays(
    y_true: ArrayLike,
    y_prob: ArrayLike | Mapping[str, ArrayLike],
    sample_weight: ArrayLike | None,
    classes: Sequence[Any] | None,
    pos_label: object,
    options: Options,
) -> Reading:
    models = {str(name): given for name, given in y_prob.items()} if isinstance(y_prob, Mapping) else {"y_prob": y_prob}
    if not models:
        raise InputError("y_prob holds no model")
    samples, notes = [], list[str]()
    for name, given in models.items():
        place = f"y_prob[{name!r}]" if isinstance(y_prob, Mapping) else name
        probs = _probabilities(place, given, options, notes)
        headings = list(getattr(given, "columns", ()))
        labels = _labels(y_true, probs, headings)
        check_lengths(**{"y_true": labels, place: probs})
        weights = read_weights(sample_weight, probs)
        if options.counts and weights is not None:
            is_count = (weights % 1 == 0) & (weights <= MAX_COUNT)
            require("sample_weight", weights, is_count, f"a count is a whole number, up to {MAX_COUNT:.0e}")
        if probs.ndim == 1:
            samples.append(complete_rows(name, _outcomes(labels, probs, classes, pos_label), probs, weights))
            continue
        order = _class_order(labels, probs.shape[1], classes, headings)
        true_class = labels.argmax(axis=1) if labels.ndim == 2 else class_positions(labels, order)
        if (true_class < 0).any():
            row = int(true_class.argmin())
            raise InputError(f"y_true[{row}] is {labels.tolist()[row]!r}, but the classes are {order!r:.200}")
        if pos_label is None and (len(order) > 2 or options.top_label):
            names = list(map(str, order))
            notes.append(reduction_note(list(map(repr, names))))
            title = name if isinstance(y_prob, Mapping) else "top-label"
            samples.append(reduced(title, true_class, probs, weights, names, notes))
        else:
            column = 1 if pos_label is None else _position(pos_label, order)
            notes.append(f"The predictions are the probabilities of the class {order[column]!r}.")
            samples.append(complete_rows(name, (true_class == column).astype(float), probs[:, column], weights))
    return Reading(samples, "y_true", None if sample_weight is None else "sample_weight", list(dict.fromkeys(notes)))


def _probabilities(place: str, given: Any, options: Options, notes: list[str]) -> Column:
    from scipy.special import softmax

    scores = read_numbers(place, given)
    if scores.ndim != 2 or scores.shape[1] < 2:
        scores = read_column(place, scores)
    if scores.dtype in (np.float16, np.float32):  # as a file has them, so that 0.7 is in the bin that it opens
        short = scores.astype(np.float64).round(np.finfo(scores.dtype).precision)
        scores = np.where(short.astype(scores.dtype) == scores, short, scores)
    scores = scores.astype(np.float64)
    if options.logits:
        require(place, scores, scores < np.inf if scores.ndim == 2 else ~np.isnan(scores), "a class's logit is finite")
        scores = softmax(scores, axis=1) if scores.ndim == 2 else sigmoid(place, scores, notes)
    probs = clipped(place, scores, notes)
    try:
        check_probabilities(place, probs)
    except InputError as error:
        advice = ". For logits, give logits=True; for log-probabilities, apply numpy.exp"
        raise InputError(str(error).partition(". If these")[0] + advice * (" is NaN" not in str(error))) from None
    if probs.ndim == 2 and (is_off := is_off_one(probs.sum(axis=1), probs.shape[1])).any():
        raise InputError(
            f"row {is_off.argmax()} of {place} sums to {probs[is_off.argmax()].sum():.4g}, but the classes' "
            "probabilities sum to 1. To compare models, give a dict from each one's name to its predictions"
        )
    return probs


def _labels(y_true: ArrayLike, probs: Column, headings: list[Any]) -> Column:
    """One for each row, or one-hot."""
    if np.ma.is_masked(y_true):
        raise InputError("y_true has masked entries: leave out the rows with missing values")
    try:
        labels = np.asarray(y_true)
    except ValueError:
        raise InputError("y_true needs one label for each row, but its entries differ in shape") from None
    labels = labels[:, 0] if labels.shape[1:] == (1,) else labels
    if labels.ndim == 2 == probs.ndim and labels.shape[1] == probs.shape[1]:
        flags = read_numbers("y_true", labels)
        if (is_bad := ~(((flags == 0) | (flags == 1)).all(axis=1) & (flags.sum(axis=1) == 1))).any():
            raise InputError(f"row {is_bad.argmax()} of y_true is not one-hot. The order is (y_true, y_prob)")
        own, wanted = _class_parts(list(getattr(y_true, "columns", ()))), _class_parts(headings)
        return flags[:, [own.index(part) for part in wanted]] if own and sorted(own) == sorted(wanted) else flags
    if labels.ndim != 1:
        raise InputError(f"y_true needs one label for each row, but its shape is {labels.shape}")
    if labels.dtype.kind in "fO":
        for row, label in enumerate(labels.tolist()):
            if label is None or str(label) in ("nan", "<NA>"):
                raise InputError(f"y_true[{row}] is {label}: leave out the rows with missing values")
    return labels


def _outcomes(labels: Column, probs: Column, classes: Sequence[Any] | None, pos_label: object) -> Column:
    present = list(dict.fromkeys(labels.tolist()))
    if pos_label is None and classes is not None and len(classes) == 2 and set(present) <= set(classes):
        pos_label = classes[1]
    if pos_label is not None:
        if len(present) > 1:
            _position(pos_label, present)
        return np.asarray(class_positions(labels, [pos_label]) == 0, float)
    if not (set(present) <= {0, 1} or set(present) <= {-1, 1}):
        if labels.dtype.kind == "f" and len(present) > 2:
            check_labels(labels, probs)
        raise InputError(
            f"y_true holds {present!r:.200}: say with pos_label which class is predicted, or give a column for each"
        )
    return np.asarray(labels == 1, float)


def _position(pos_label: object, classes: list[Any]) -> int:
    if pos_label not in classes:
        raise InputError(f"pos_label is {pos_label!r}, but the classes are {classes!r:.200}")
    return classes.index(pos_label)


def _class_parts(headings: list[Any]) -> list[str]:
    """Of p_cat and p_cow, cat and cow; and of p0 and p1, 0 and 1."""
    names = list(map(str, headings))
    shared = commonprefix(names)  # noqa: RUF071  these are no paths
    is_numbered = all(name[len(shared) :].isdigit() for name in names)
    start = len(shared.rstrip(digits)) if is_numbered else max(map(shared.rfind, "_. ")) + 1
    return [name[start:] for name in names]


def _class_order(labels: Column, count: int, classes: Sequence[Any] | None, headings: list[Any]) -> list[Any]:
    """As given; by a table's headings; or as scikit-learn orders them, if the labels leave no doubt."""
    if classes is not None:
        order: list[Any] = np.asarray(classes).ravel().tolist()
        if not len(order) == len(set(order)) == count:
            raise InputError(f"classes needs {count} different entries, one for each column of y_prob")
        return order
    if labels.ndim == 2:
        return list(range(count))
    present = set(labels.tolist())
    parts, spelled = _class_parts(headings), {str(label).removesuffix(".0"): label for label in present}
    if spelled.keys() <= set(parts) and len(set(parts)) == count and headings != list(range(count)):
        return [spelled.get(part, part) for part in parts]
    if present <= set(headings) and len(set(headings)) == count and headings != list(range(count)):
        return headings
    if len(present) == count and len(set(map(type, present))) == 1 and not any(isinstance(h, str) for h in headings):
        return sorted(present)
    if present <= set(range(count)) and (count == 2 or (0 in present and len(present) > 2)):
        return list(range(count))
    raise InputError(
        f"y_prob has {count} columns, and y_true holds {sorted(present, key=str)!r:.200}. "
        "Say which class each column is of, as with classes=model.classes_"
    )
