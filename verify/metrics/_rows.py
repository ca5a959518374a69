"""The arguments of a metric, checked. Nothing is clipped, dropped or changed in place."""

from collections.abc import Sized
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..language.errors import InputError
from ._compiling import Vector

Column = NDArray[Any]


class Rows(NamedTuple):
    labels: NDArray[np.bool_]
    predictions: Column  # in the precision that they came in, which decides what lies on a bin's edge
    weights: Vector | None


def read_rows(y_true: ArrayLike, y_prob: ArrayLike, sample_weight: ArrayLike | None) -> Rows:
    labels, predictions = read_column("y_true", y_true), read_column("y_prob", y_prob)
    check_lengths(y_true=labels, y_prob=predictions)
    check_labels(labels, predictions)
    check_probabilities("y_prob", predictions)
    return Rows(labels != 0, predictions, read_weights(sample_weight, predictions))


def read_weights(sample_weight: ArrayLike | None, y_prob: Column) -> Vector | None:
    if sample_weight is None:
        return None
    weights = read_column("sample_weight", sample_weight).astype(np.float64, copy=False)
    check_lengths(y_prob=y_prob, sample_weight=weights)
    check_weights(weights)
    return weights


def read_column(name: str, given: ArrayLike) -> Column:
    array = read_numbers(name, given)
    if array.ndim == 2 and array.shape[1] == 1:
        return array[:, 0]
    if array.ndim != 1:
        two_classes = name == "y_prob" and array.shape[1:] == (2,)
        hint = "; of predict_proba's two columns, pass [:, 1]" if two_classes else ""
        raise InputError(f"{name} needs one number for each row, but its shape is {array.shape}{hint}")
    return array


def read_numbers(name: str, given: ArrayLike) -> Column:
    """An array of any shape, of bools, integers or floats."""
    if isinstance(given, np.ma.MaskedArray) and given.mask.any():
        where = _entry(name, given.shape, int(given.mask.argmax()))
        raise InputError(f"{where} is masked: leave out the rows with missing values")
    try:
        array = np.asarray(given)
    except ValueError as error:
        raise InputError(f"{name} needs one number for each row, but its entries differ in shape") from error
    if array.dtype.kind in "biuf":
        return array
    entries = np.asarray(given, dtype=object) if array.dtype.kind in "SU" else array
    numbers = np.empty(array.shape)
    for position, entry in enumerate(entries.flat):
        if not isinstance(entry, Real | Decimal | np.bool_):
            raise InputError(f"{_entry(name, array.shape, position)} is {entry!r:.60}, which is not a number")
        try:
            numbers.flat[position] = float(entry)
        except (OverflowError, TypeError, ValueError) as error:
            raise InputError(f"{_entry(name, array.shape, position)} does not fit in a float") from error
    return numbers


def check_lengths(**columns: Sized) -> None:
    (first, count), (second, other_count) = ((name, len(column)) for name, column in columns.items())
    if count != other_count:
        raise InputError(f"{first} and {second} have unequal lengths: {count:,} and {other_count:,} rows")
    if not count:
        raise InputError(f"{first} and {second} are empty: there are no rows to measure")


def check_labels(labels: Column, predictions: Column) -> None:
    if (binary := _is_binary(labels)).all():
        return
    rule = "a label is 0 or 1"
    if _is_binary(predictions).all() and _is_probability(labels).all():
        rule += ". Also, y_prob holds only 0 and 1, so the arguments look swapped: the order is (y_true, y_prob)"
    elif len(classes := np.unique(labels)) == 2:
        rule += f". For the classes {classes[0]} and {classes[1]}, pass a comparison such as y_true == {classes[1]}"
    require("y_true", labels, binary, rule)


def check_weights(weights: Vector) -> None:
    """Of one sample, or of a table of them."""
    require("sample_weight", weights, np.isfinite(weights) & (weights >= 0), "a weight is finite and not negative")
    if not (has_weight := weights.any(axis=-1)).all():
        where = _entry("sample_weight", has_weight.shape, int(has_weight.argmin()))
        raise InputError(f"every entry of {where} is 0: at least one row needs a positive weight")


def check_probabilities(name: str, values: Column) -> None:
    rule = "a probability lies in [0, 1]. If these are logits, apply the sigmoid (scipy.special.expit) first"
    require(name, values, _is_probability(values), rule)


def require(name: str, values: Column, valid: NDArray[np.bool_], rule: str) -> None:
    """Names the first entry that is not valid."""
    if valid.all():
        return
    position = int(valid.argmin())
    where, value = _entry(name, values.shape, position), values.flat[position]
    if np.isnan(value):
        raise InputError(f"{where} is NaN: leave out the rows with missing values")
    raise InputError(f"{where} is {value!s}, but {rule}")


def _entry(name: str, shape: tuple[int, ...], position: int) -> str:
    return f"{name}[{', '.join(map(str, np.unravel_index(position, shape)))}]" if shape else name


def _is_binary(values: Column) -> NDArray[np.bool_]:
    return np.asarray((values == 0) | (values == 1))


def _is_probability(values: Column) -> NDArray[np.bool_]:
    return np.asarray((values >= 0) & (values <= 1))
