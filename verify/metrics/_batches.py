"""One metric on many samples of one size, without the cost of a Python call for each."""

import numpy as np
from numpy.typing import ArrayLike

from ..language.errors import InputError
from . import _functions, _small
from ._compiling import Vector
from ._groups import in_range
from ._rows import Column, check_labels, check_probabilities, check_weights, read_numbers


def batch(
    metric: str,
    y_true: ArrayLike,
    y_prob: ArrayLike,
    sample_weight: ArrayLike | None = None,
    *,
    bins: int | None = None,
) -> Vector:
    """The metric of each sample. The arguments are tables of one shape: (samples, rows)."""
    options = _functions.read_options(metric, bins)
    labels = _read_table("y_true", y_true, None)
    predictions = _read_table("y_prob", y_prob, labels)
    weights = np.ones(labels.shape) if sample_weight is None else _read_table("sample_weight", sample_weight, labels)
    check_labels(labels, predictions)
    check_probabilities("y_prob", predictions)
    check_weights(weights := weights.astype(np.float64, copy=False))
    if not (metric in ("dce", "log_loss") or (metric == "binned_ece" and predictions.dtype != np.float64)):
        return _small.evaluate_batch(metric, labels, predictions, in_range(weights), **options)
    values = np.empty(len(labels))  # these have limits, refusals or roundings that the kernels leave to the caller
    for k, sample in enumerate(zip(labels, predictions, weights, strict=True)):
        try:
            values[k] = getattr(_functions, metric)(*sample, **options)
        except InputError as error:
            raise type(error)(f"in sample {k}, {error}") from None
    return values


def _read_table(name: str, given: ArrayLike, labels: Column | None) -> Column:
    table = read_numbers(name, given)
    if table.ndim != 2 or not table.size:
        raise InputError(f"{name} needs the shape (samples, rows), with neither 0, but its shape is {table.shape}")
    if labels is not None and table.shape != labels.shape:
        raise InputError(f"y_true and {name} have unequal shapes: {labels.shape} and {table.shape}")
    return table
