"""Which way a model is off, and where."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from ..metrics._binning import bin_indices
from .samples import Predictions, Vector
from .uncertainty import CONFIDENCE, counts_and_shares

_BINS = 10
_STRICT = 0.01  # the level for what the smCE's own test does not back, and for stretches, which the data chose


@dataclass(frozen=True)
class Stretch:
    """Neighbouring bins whose predictions all err to one side."""

    low: float
    high: float
    count: int
    mean_prediction: float
    mean_label: float


@dataclass(frozen=True)
class Direction:
    direction: str | None  # overconfident or underconfident; None if chance could explain the difference
    mean_confidence: float  # in the likelier outcome
    accuracy: float
    mean_prediction: float
    mean_label: float
    stretches: list[Stretch]


def direction(sample: Predictions, are_counts: bool, is_miscalibrated: bool) -> Direction:
    y, p = sample.y_true, sample.y_prob
    counts, shares = counts_and_shares(p, sample.weights, are_counts)
    mass, variance = counts * shares, counts * shares**2 * p * (1 - p)
    if sample.classes:
        confidence, accuracy = float(mass @ p), float(mass @ y)
    else:  # a prediction of a half is half right
        confidence, accuracy = float(mass @ np.maximum(p, 1 - p)), float(0.5 + mass @ (np.sign(p - 0.5) * (y - 0.5)))
    is_clear = _p_value(confidence, accuracy, variance.sum()) <= (1 - CONFIDENCE if is_miscalibrated else _STRICT)
    name = None if not is_clear else "overconfident" if confidence > accuracy else "underconfident"
    stretches = _stretches(y, p, mass, variance) if is_clear or is_miscalibrated else []
    return Direction(name, confidence, accuracy, float(mass @ p), float(mass @ y), stretches)


def _stretches(y: Vector, p: Vector, mass: Vector, variance: Vector) -> list[Stretch]:
    """Those that chance does not explain, or failing that the one that it explains least."""
    index = bin_indices(p, _BINS)
    sums = np.array([np.bincount(index, column, _BINS) for column in (None, mass, mass * p, mass * y, variance)])
    found = []
    for _, run in groupby(np.flatnonzero(sums[1]).tolist(), lambda at: sums[2, at] > sums[3, at]):
        bins = list(run)
        count, weight, predicted, observed, spread = sums[:, bins].sum(axis=1).tolist()
        stretch = Stretch(bins[0] / _BINS, (bins[-1] + 1) / _BINS, int(count), predicted / weight, observed / weight)
        found.append((_p_value(stretch.mean_prediction, stretch.mean_label, spread / weight / weight), stretch))
    level = max(_STRICT, min(p_value for p_value, _ in found))
    return [stretch for p_value, stretch in found if p_value <= level and p_value <= 1 - CONFIDENCE]


def _p_value(expected: float, observed: float, variance: float) -> float:
    """Two-sided, by the binomial share that has this mean and variance. A normal one is far off near 0 and 1."""
    from scipy.special import betainc

    if abs(observed - expected) < 1e-12:
        return 1.0
    if not (variance > 0 and 0 < expected < 1):
        return 0.0
    trials = expected * (1 - expected) / variance
    chance, share = (expected, observed) if observed > expected else (1 - expected, 1 - observed)
    return min(1.0, 2 * float(betainc(trials * share, trials * max(1 - share, 0) + 1, chance)))


def falls_as_the_label_rises(sample: Predictions) -> bool:
    """By far more than chance, as the probability of the other class does."""
    y, p = sample.y_true, sample.y_prob
    products = (y - y.mean()) * (p - p.mean())
    return bool(np.ptp(p) > 0 and products.sum() < -3 * np.sqrt(products @ products))
