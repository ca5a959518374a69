"""What is measured: a model's predictions of an event, whether they come from a file or from arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..language.errors import InputError

Vector = NDArray[np.float64]
Mask = NDArray[np.bool_]

SLACK = 1e-6  # how far rounding may have put a probability outside [0, 1]
_ROUNDING = 0.005  # how far a class probability written with two decimals can be off
_LISTED_CLASSES = 10


@dataclass(frozen=True)
class Predictions:
    name: str
    y_true: Vector
    y_prob: Vector
    weights: Vector | None
    is_used: Mask  # of each row of the input
    classes: list[str] | None = None  # of a top-label reduction
    model_losses: dict[str, float] = field(default_factory=dict)  # over all the classes, if each has a column

    @property
    def arrays(self) -> tuple[Vector, Vector, Vector | None]:
        """As the metrics take them."""
        return self.y_true, self.y_prob, self.weights

    @property
    def dropped(self) -> int:
        return len(self.is_used) - len(self.y_prob)

    def in_every_row(self, values: Vector) -> Vector:
        """NaN in the rows that were left out."""
        spread = np.full(len(self.is_used), np.nan)
        spread[self.is_used] = values
        return spread


@dataclass(frozen=True)
class Reading:
    samples: list[Predictions]
    label: str
    weight: str | None
    notes: list[str]


def complete_rows(
    name: str, labels: Vector, probs: Vector, weights: Vector | None, classes: list[str] | None = None
) -> Predictions:
    """A missing value is NaN."""
    is_used = ~np.isnan(labels + probs + (0 if weights is None else weights))
    if not is_used.any():
        raise InputError(f"column {name!r}: no rows are left, since each has a missing value")
    weights = None if weights is None else weights[is_used]
    if weights is not None and not weights.any():
        raise InputError(f"column {name!r}: every row has weight 0")
    return Predictions(name, labels[is_used], probs[is_used], weights, is_used, classes)


def reduced(
    name: str, true_class: NDArray[np.intp], probs: Vector, weights: Vector | None, classes: list[str], notes: list[str]
) -> Predictions:
    """The top-label reduction of a column for each class. A missing label has the position -1."""
    from ..metrics._multiclass import losses, top_label

    is_right, confidence = top_label(true_class, probs)
    sample = complete_rows(name, np.where(true_class < 0, np.nan, is_right), confidence, weights, classes)
    if ties := np.count_nonzero((probs == confidence[:, np.newaxis]).sum(axis=1)[sample.is_used] > 1):
        notes.append(f"Where classes tie for the top ({ties:,} in all), the first column's is taken.")
    return replace(sample, model_losses=losses(true_class[sample.is_used], probs[sample.is_used], sample.weights))


def reduction_note(classes: Sequence[str]) -> str:
    listed = ", ".join(classes[:_LISTED_CLASSES]) + ", ..." * (len(classes) > _LISTED_CLASSES)
    return (
        f"Top-label reduction of {len(classes)} classes ({listed}): the prediction is a row's largest probability, "
        "and the label is whether that class was the true one."
    )


def is_off_one(sums: NDArray[Any], classes: int) -> Mask:
    """False where a sum is NaN."""
    return np.asarray(np.abs(sums - 1) > min(_ROUNDING * classes, 0.1) + 1e-9)


def clipped(place: str, probs: NDArray[Any], notes: list[str]) -> NDArray[Any]:
    """Only what is within SLACK of [0, 1] moves."""
    is_near = ((probs < 0) & (probs >= -SLACK)) | ((probs > 1) & (probs <= 1 + SLACK))
    if count := np.count_nonzero(is_near):
        notes.append(f"In {place}, values within 1e-6 outside [0, 1] are clipped ({count:,} in all).")
        return np.where(is_near, probs.clip(0, 1), probs)
    return probs


def sigmoid(place: str, logits: Vector, notes: list[str]) -> Vector:
    from scipy.special import expit

    probs: Vector = expit(logits)
    if rounded := np.count_nonzero(np.isfinite(logits) & ((probs == 0) | (probs == 1))):
        notes.append(
            f"In {place}, logits are so large that their probabilities round to 0 or 1 "
            f"({rounded:,} in all). That affects log_loss and the dual metrics."
        )
    return probs
