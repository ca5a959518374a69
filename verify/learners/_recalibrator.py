"""The post-processing that attains pgap or dual_pgap, as an estimator."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from ..language.errors import InputError
from ..metrics._compiling import Vector
from ..metrics._correction import GAPS, best_correction, corrected
from ..metrics._rows import read_column, read_rows
from ._base import require_choice


class SmoothRecalibrator(RegressorMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Adds the best 1-Lipschitz correction: to the prediction for `pgap`, and to its logit for `dual_pgap`."""

    def __init__(self, metric: str = "pgap") -> None:
        self.metric = metric

    def fit(self, y_prob: ArrayLike, y_true: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        require_choice("metric", self.metric, GAPS)
        try:
            rows = read_rows(y_true, y_prob, sample_weight)
        except InputError as error:  # the metrics take the labels first
            raise InputError(str(error).replace("(y_true, y_prob)", "(y_prob, y_true)")) from None
        self.correction_ = best_correction(rows, self.metric)
        return self

    def predict(self, y_prob: ArrayLike) -> Vector:
        check_is_fitted(self, "correction_")
        return corrected(self.correction_, read_column("y_prob", y_prob).astype(np.float64))

    def transform(self, y_prob: ArrayLike) -> Vector:
        return self.predict(y_prob)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.one_d_array, tags.input_tags.two_d_array = True, False
        return tags
