"""The metrics as scikit-learn scorers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..language._errors import InputError, suggestion
from . import _functions
from ._small import NAMES

_LOSSES = [name for name in NAMES if name != "size"]


def scorer(metric: str = "smce", *, pos_label: object = None, bins: int | None = None) -> Callable[..., float]:
    """For `scoring=`: minus the metric, since scikit-learn maximises. Labels other than 0 and 1 need `pos_label`."""
    from sklearn.metrics import make_scorer

    if metric not in _LOSSES:
        raise InputError(f"there is no metric named {metric!r}{suggestion(str(metric), _LOSSES)}")
    if bins is not None and metric != "binned_ece":
        raise InputError(f"bins is an option of binned_ece, not of {metric}")
    options = {name: value for name, value in {"pos_label": pos_label, "bins": bins}.items() if value is not None}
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
