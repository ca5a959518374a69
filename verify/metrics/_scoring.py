"""The metrics as scikit-learn scorers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..language.errors import InputError
from . import _functions


def scorer(metric: str = "smce", *, pos_label: object = None, bins: int | None = None) -> Callable[..., float]:
    """For `scoring=`: minus the metric, since scikit-learn maximises. Named classes need `pos_label`."""
    from sklearn.metrics import make_scorer

    options: dict[str, object] = {**_functions.read_options(metric, bins)}
    if pos_label is not None:
        options["pos_label"] = pos_label
    made: Callable[..., float] = make_scorer(
        calibration_error, response_method="predict_proba", greater_is_better=False, metric=metric, **options
    )
    return made


def calibration_error(
    y_true: ArrayLike,
    y_prob: ArrayLike,
    sample_weight: ArrayLike | None = None,
    *,
    metric: str,
    pos_label: object = None,
    **options: Any,
) -> float:
    labels, shape = np.asarray(y_true), np.shape(y_prob)
    classes = set(labels.ravel().tolist())
    if (count := max(len(classes), *shape[1:], 2)) > 2:
        raise InputError(f"{metric} scores two classes, but there are {count} classes")
    if pos_label is None and not (classes <= {0, 1} or classes <= {-1, 1}):
        listed = " and ".join(sorted(map(repr, classes)))
        raise InputError(f"the labels are {listed}: say which is the positive one, with scorer(pos_label=...)")
    is_positive = labels == (1 if pos_label is None else pos_label)
    return float(getattr(_functions, metric)(is_positive, y_prob, sample_weight, **options))
