"""A sample sorted by prediction with its ties merged, which is the form that every kernel reads."""

import math
from typing import NamedTuple

import numpy as np

from ._compiling import Indices, Vector, kernel
from ._rows import Rows

_ORDINARY_EXPONENT = 200  # weights within 2**±this can be summed and squared


class Groups(NamedTuple):
    v: Vector  # the distinct predictions, increasing
    ones: Vector  # the weight of the label 1 at each; not divided by the total, so that counts stay exact
    zeros: Vector
    total: float


def group(rows: Rows) -> Groups:
    # Floats in [0, 1] are ordered as their bits are. The shift makes room for the label, and drops the sign of -0.0.
    keys = rows.predictions.astype(np.float64).view(np.int64)
    keys <<= 1
    keys |= rows.labels
    if rows.weights is None:
        keys.sort()
        return merge(keys, np.empty(0))
    order = keys.argsort()
    return merge(keys[order], in_range(rows.weights)[order])


def in_range(weights: Vector) -> Vector:
    """The same proportions, at a scale where nothing overflows."""
    exponent = math.frexp(weights.max())[1]
    return weights if abs(exponent) <= _ORDINARY_EXPONENT else np.ldexp(weights, _ORDINARY_EXPONENT - exponent)


@kernel
def group_few(labels: Vector, predictions: Vector, weights: Vector) -> Groups:
    """`group`, by insertion."""
    keys, sorted_weights, bits = np.empty(len(labels), np.int64), np.empty(len(labels)), predictions.view(np.int64)
    for row in range(len(labels)):
        key, place = bits[row] << 1 | (labels[row] != 0), row
        while place and keys[place - 1] > key:
            keys[place], sorted_weights[place] = keys[place - 1], sorted_weights[place - 1]
            place -= 1
        keys[place], sorted_weights[place] = key, weights[row]
    return merge(keys, sorted_weights)


@kernel
def merge(keys: Indices, weights: Vector) -> Groups:
    """Groups from sorted keys, whose memory it takes over. With no weights, each is 1."""
    ones, zeros = np.empty(len(keys)), np.empty(len(keys))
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
    return Groups(keys[:count].view(np.float64), ones[:count], zeros[:count], total)


@kernel
def residual(v: float, ones: float, zeros: float) -> float:
    """The weighted sum of y - v."""
    return ones * (1 - v) - zeros * v


@kernel
def running_residuals(groups: Groups) -> Vector:
    """Entry i sums the residuals of the first i groups."""
    v, ones, zeros, _ = groups
    sums = np.empty(len(v) + 1)
    sums[0] = 0.0
    for i in range(len(v)):
        sums[i + 1] = sums[i] + residual(v[i], ones[i], zeros[i])
    return sums


@kernel
def distances(v: Vector, logit_scale: float, most: float) -> Vector:
    """From each prediction to the next, up to `most`: of the scaled logits, or at a scale of 0, of themselves."""
    gaps = np.empty(len(v) - 1)
    for i in range(len(gaps)):
        gap = v[i + 1] - v[i]
        if logit_scale:
            gap = logit_scale * math.log1p(gap / v[i] / (1 - v[i + 1]))  # a difference of logits would cancel
        gaps[i] = min(gap, most)
    return gaps
