"""The arguments of a metric, checked. Nothing is clipped, dropped or changed in place."""

from collections.abc import Sized
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..language._errors import InputError
from ._compiling import Vector

Column = NDArray[Any]


class Rows(NamedTuple):
    labels: NDArray[np.bool_]
    predictions: Column  # in the precision that they came in, which decides what lies on a bin's edge
    weights: Vector | None


def read_rows(y_true: ArrayLike, y_prob: ArrayLike, sample_weight: ArrayLike | None) -> Rows:
    labels, predictions = read_column("y_true", y_true), read_column("y_prob", y_prob)
    check_lengths(y_true=labels, y_prob=predictions)
    if not (binary := _is_binary(labels)).all():
        if _is_binary(predictions).all() and _is_probability(labels).all():
            hint = "y_prob holds only 0 and 1, so the arguments look swapped: the order is (y_true, y_prob)"
            require("y_true", labels, binary, f"a label is 0 or 1. Also, {hint}")
        require("y_true", labels, binary, "a label is 0 or 1")
    check_probabilities("y_prob", predictions)
    return Rows(labels != 0, predictions, read_weights(sample_weight, predictions))


def read_weights(sample_weight: ArrayLike | None, y_prob: Column) -> Vector | None:
    if sample_weight is None:
        return None
    weights = read_column("sample_weight", sample_weight).astype(np.float64, copy=False)
    check_lengths(y_prob=y_prob, sample_weight=weights)
    require("sample_weight", weights, np.isfinite(weights) & (weights >= 0), "a weight is finite and not negative")
    if not weights.any():
        raise InputError("every entry of sample_weight is 0: at least one row needs a positive weight")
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
        raise InputError(f"{name}[{given.mask.argmax()}] is masked: leave out the rows with missing values")
    try:
        array = np.asarray(given)
    except ValueError as error:
        raise InputError(f"{name} needs one number for each row, but its entries differ in shape") from error
    if array.dtype.kind in "biuf":
        return array
    entries = np.asarray(given, dtype=object) if array.dtype.kind in "SU" else array
    numbers = np.empty(array.shape)
    for position, entry in enumerate(entries.flat):
        where = f"{name}[{position}]" if array.ndim else name
        if not isinstance(entry, Real | Decimal | np.bool_):
            raise InputError(f"{where} is {entry!r:.60}, which is not a number")
        try:
            numbers.flat[position] = float(entry)
        except (OverflowError, TypeError, ValueError) as error:
            raise InputError(f"{where} does not fit in a float") from error
    return numbers


def check_lengths(**columns: Sized) -> None:
    (first, count), (second, other_count) = ((name, len(column)) for name, column in columns.items())
    if count != other_count:
        raise InputError(f"{first} and {second} have unequal lengths: {count:,} and {other_count:,} rows")
    if not count:
        raise InputError(f"{first} and {second} are empty: there are no rows to measure")


def check_probabilities(name: str, values: Column) -> None:
    rule = "a probability lies in [0, 1]. If these are logits, apply the sigmoid (scipy.special.expit) first"
    require(name, values, _is_probability(values), rule)


def require(name: str, values: Column, valid: NDArray[np.bool_], rule: str) -> None:
    """Names the first entry that is not valid."""
    if valid.all():
        return
    position = int(valid.argmin())
    where, value = f"{name}[{position}]" if values.ndim else name, values.flat[position]
    if np.isnan(value):
        raise InputError(f"{where} is NaN: leave out the rows with missing values")
    raise InputError(f"{where} is {value!s}, but {rule}")


def _is_binary(values: Column) -> NDArray[np.bool_]:
    return np.asarray((values == 0) | (values == 1))


def _is_probability(values: Column) -> NDArray[np.bool_]:
    return np.asarray((values >= 0) & (values <= 1))
