"""A sample sorted by prediction with its ties merged, which is the form that every kernel reads."""

import math
from typing import NamedTuple

import numpy as np

from ._compiling import Labels, Vector, inner_kernel, kernel
from ._rows import Rows
from ._sorting import sort_together

_ORDINARY_EXPONENT = 200  # weights within 2**±this can be summed and squared


class Groups(NamedTuple):
    v: Vector  # the distinct predictions, increasing
    ones: Vector  # the weight of the label 1 at each; not divided by the total, so that counts stay exact
    zeros: Vector
    total: float


def group(rows: Rows, room: Vector | None = None) -> Groups:
    """The groups live in `room`, which has four rows that are at least as long as the sample."""
    count = len(rows.labels)
    room = np.empty((4, count)) if room is None else room
    predictions, weights = room[0, :count], room[3, : 0 if rows.weights is None else count]
    predictions[:] = rows.predictions
    if rows.weights is not None:
        weights[:] = in_range(rows.weights)
    return sort_and_merge(rows.labels, predictions, weights, room[1:3])


def in_range(weights: Vector) -> Vector:
    """The same proportions in each sample, at a scale where nothing overflows."""
    exponents = np.frexp(weights.max(axis=-1, keepdims=True))[1]
    return (
        weights if np.abs(exponents).max() <= _ORDINARY_EXPONENT else np.ldexp(weights, _ORDINARY_EXPONENT - exponents)
    )


@kernel
def sort_and_merge(labels: Labels, predictions: Vector, weights: Vector, room: Vector) -> Groups:
    """Overwrites the predictions, the weights and the two rows of `room`. With no weights, each is 1."""
    # Floats in [0, 1] are ordered as their bits are. The shift makes room for the label, and drops the sign of -0.0.
    keys = predictions.view(np.int64)
    for row in range(len(keys)):
        keys[row] = keys[row] << 1 | labels[row]
    sort_together(keys, weights, room)
    ones, zeros = room[0], room[1]
    count, total = 0, 0.0
    for row in range(len(keys)):
        weight, bits, label = weights[row] if len(weights) else 1.0, keys[row] >> 1, keys[row] & 1
        if weight == 0:
            continue
        if count == 0 or bits != keys[count - 1]:
            keys[count], ones[count], zeros[count] = bits, 0.0, 0.0
            count += 1
        ones[count - 1] += weight * label
        zeros[count - 1] += weight * (1 - label)
        total += weight
    return Groups(predictions[:count], ones[:count], zeros[:count], total)


@inner_kernel
def residual(v: float, ones: float, zeros: float) -> float:
    """The weighted sum of y - v."""
    return ones * (1 - v) - zeros * v


@inner_kernel
def fill_running_residuals(sums: Vector, groups: Groups) -> None:
    """Entry i sums the residuals of the first i groups."""
    v, ones, zeros, _ = groups
    sums[0] = 0.0
    for i in range(len(v)):
        sums[i + 1] = sums[i] + residual(v[i], ones[i], zeros[i])


@inner_kernel
def distance(left: float, right: float, logit_scale: float, most: float) -> float:
    """Between two predictions, up to `most`: of their scaled logits, or at a scale of 0, of themselves."""
    gap = right - left
    if logit_scale:
        gap = logit_scale * math.log1p(gap / left / (1 - right))  # a difference of logits would cancel
    return gap if gap < most else most
