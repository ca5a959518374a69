"""A matrix of class probabilities, with a row for each case: its top-label reduction, and its own losses."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..language.errors import InputError
from ._compiling import Vector
from ._groups import in_range

Positions = NDArray[np.intp]


def class_positions(y_true: ArrayLike, classes: Sequence[object]) -> Positions:
    """The column of each row's true class, or -1 if it has none."""
    columns = {name: column for column, name in enumerate(classes)}
    labels = np.asarray(y_true)
    if labels.ndim != 1 and labels.shape[1:] != (1,):
        raise InputError(f"y_true needs one label for each row, but its shape is {labels.shape}")
    return np.array([columns.get(label, -1) for label in labels.ravel().tolist()], np.intp)


def top_label(true_class: Positions, probs: Vector) -> tuple[Vector, Vector]:
    """Whether the likeliest class is the true one, and its probability. Of classes that tie, the first is taken."""
    return (probs.argmax(axis=1) == true_class).astype(float), probs.max(axis=1)


def losses(true_class: Positions, probs: Vector, weights: Vector | None) -> dict[str, float]:
    """The Brier score, summed over the classes, and the cross-entropy, which may be infinite."""
    shares = np.ones(len(probs)) if weights is None else in_range(weights)
    counted = shares > 0
    of_truth = np.where(true_class >= 0, probs[np.arange(len(probs)), true_class], 0.0)
    with np.errstate(divide="ignore"):
        by_row = {"brier": np.einsum("ij,ij->i", probs, probs) - 2 * of_truth + 1, "log_loss": -np.log(of_truth)}
    return {name: max(0.0, float(np.average(loss[counted], weights=shares[counted]))) for name, loss in by_row.items()}
