"""The metrics as scikit-learn scorers."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..language.errors import InputError
from . import _functions, _multiclass
from ._compiling import Vector
from ._rows import check_lengths, check_probabilities, read_numbers, read_weights


def scorer(metric: str = "smce", *, pos_label: object = None, bins: int | None = None) -> Callable[..., float]:
    """For `scoring=`: minus the metric, since scikit-learn maximises. Many classes are scored by their top label."""
    return _Scorer(metric, pos_label, _functions.read_options(metric, bins))


def calibration_error(
    y_true: ArrayLike,
    y_prob: ArrayLike,
    sample_weight: ArrayLike | None = None,
    *,
    metric: str,
    pos_label: object = 1,
    **options: int,
) -> float:
    """Of one class against the others. Searches that were pickled with the first release call this by name."""
    return float(getattr(_functions, metric)(np.asarray(y_true) == pos_label, y_prob, sample_weight, **options))


@dataclass(eq=False)
class _Scorer:
    """Not made by `make_scorer`, which hides `classes_`, and shares one cached column among all the scorers."""

    metric: str
    pos_label: object
    options: dict[str, int]
    _weight_request: bool | str | None = field(default=None, repr=False)

    def __call__(self, estimator: Any, X: Any, y_true: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        probs, classes = read_numbers("y_prob", estimator.predict_proba(X)), np.asarray(estimator.classes_).tolist()
        if probs.shape[1:] != (len(classes),) or len(classes) < 2:
            raise InputError(f"{self.metric} needs two or more classes, and a column of predict_proba for each")
        true_class = _multiclass.class_positions(y_true, classes)
        check_lengths(y_true=true_class, y_prob=probs)
        if self.pos_label is not None and self.pos_label not in classes:
            raise InputError(f"pos_label is {self.pos_label!r}, but the estimator's classes are {classes!r:.200}")
        # Of many classes, a rare one may be absent from a training fold: its rows are simply mistakes.
        if (true_class < 0).all() or (len(classes) == 2 and (true_class < 0).any()):
            unknown = np.asarray(y_true).ravel().tolist()[true_class.argmin()]
            raise InputError(f"y_true holds {unknown!r}, but the estimator's classes are {classes!r:.200}")
        if self.pos_label is not None or len(classes) == 2:
            column = 1 if self.pos_label is None else classes.index(self.pos_label)
            return -self._value(true_class == column, probs[:, column], sample_weight)
        if self.metric in ("brier", "log_loss"):
            return -self._loss(true_class, probs, sample_weight)
        return -self._value(*_multiclass.top_label(true_class, probs), sample_weight)

    def _value(self, outcomes: ArrayLike, y_prob: ArrayLike, sample_weight: ArrayLike | None) -> float:
        return calibration_error(outcomes, y_prob, sample_weight, metric=self.metric, **self.options)

    def _loss(self, true_class: _multiclass.Positions, probs: Vector, sample_weight: ArrayLike | None) -> float:
        check_probabilities("y_prob", probs)
        loss = _multiclass.losses(true_class, probs.astype(float), read_weights(sample_weight, probs))[self.metric]
        if math.isinf(loss):
            raise InputError("a true class has the probability 0, so log_loss is undefined (infinite)")
        return loss

    def set_score_request(self, *, sample_weight: bool | str | None = None) -> Self:
        self._weight_request = sample_weight
        return self

    def get_metadata_routing(self) -> Any:
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner="scorer")
        request.score.add_request(param="sample_weight", alias=self._weight_request)
        return request

    def _accept_sample_weight(self) -> bool:
        """A search asks this of each scorer in a dict, when it is given weights and routing is off."""
        return True
