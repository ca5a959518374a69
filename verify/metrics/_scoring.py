"""The metrics as scikit-learn scorers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _functions


def scorer(metric: str = "smce", *, pos_label: object = None, bins: int | None = None) -> Callable[..., float]:
    """For `scoring=`: minus the metric, since scikit-learn maximises. Labels other than 0 and 1 need `pos_label`."""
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
    labels = y_true if pos_label is None else np.asarray(y_true) == pos_label
    return float(getattr(_functions, metric)(labels, y_prob, sample_weight, **options))
