"""What the learners share: two classes, a logit for every step of training, and the checks of their input."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ..language.errors import InputError, TooLarge

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]

MAX_STORED = 2 * 10**8


class IterativeClassifier(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """A subclass trains for `n_iter` steps on labels 0 and 1, and gives its logits after any number of them."""

    n_iter: int
    _dtypes: tuple[type, ...] = (np.float64,)

    @abstractmethod
    def _train(self, X: Floats, y: Floats) -> None: ...

    @abstractmethod
    def _logits(self, X: Floats, steps: Indices) -> Floats:
        """A row for each of `steps`, which rise strictly."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        require_count("n_iter", self.n_iter)
        inputs, labels = validate_data(self, X, y, dtype=list(self._dtypes), order="C")
        check_classification_targets(labels)
        classes = np.unique(labels)
        if len(classes) > 2:
            raise InputError(f"Only binary classification is supported. y has {len(classes)} classes.")
        if len(classes) == 1:
            if classes[0] not in (0, 1):
                raise InputError(f"y has one class, {classes[0]}, so the other is unknown: label it 0 or 1")
            classes = np.array([0, 1], dtype=classes.dtype)
        with np.errstate(all="ignore"):  # each learner ends with require_finite
            self._train(inputs, (labels == classes[1]).astype(float))
        self.classes_, self.n_iter_ = classes, self.n_iter
        return self

    def iterates(self, X: ArrayLike, steps: ArrayLike | None = None) -> Floats:
        """The logits of X, with a row for each of `steps`: by default for 0, 1, ..., n_iter."""
        check_is_fitted(self, "n_iter_")
        inputs = validate_data(self, X, dtype=list(self._dtypes), order="C", reset=False)
        wanted = np.arange(self.n_iter_ + 1) if steps is None else np.asarray(steps)
        if wanted.ndim != 1 or wanted.dtype.kind not in "iu" or not np.all((wanted >= 0) & (wanted <= self.n_iter_)):
            raise InputError(f"steps must be a list of integers from 0 to {self.n_iter_}, not {steps!r:.60}")
        require_room(len(wanted) * len(inputs), "ask for fewer steps or rows")
        distinct, places = np.unique(wanted, return_inverse=True)
        return self._logits(inputs, distinct.astype(np.intp))[places]

    def decision_function(self, X: ArrayLike) -> Floats:
        """The logit of `classes_[1]` after the last step."""
        check_is_fitted(self, "n_iter_")
        return np.asarray(self.iterates(X, [self.n_iter_])[0])

    def predict_proba(self, X: ArrayLike) -> Floats:
        logits = self.decision_function(X)
        return np.column_stack([expit(-logits), expit(logits)])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        is_second = self.decision_function(X) > 0
        return np.asarray(self.classes_[is_second.astype(int)])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


def require_count(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise InputError(f"{name} must be a positive integer, not {value!r:.60}")


def require_number(name: str, value: object, *, positive: bool = True) -> None:
    if not isinstance(value, Real) or not math.isfinite(value) or (positive and value <= 0):
        raise InputError(f"{name} must be a {'positive' if positive else 'finite'} number, not {value!r:.60}")


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r:.60}")


def require_finite(trained: Floats, advice: str) -> None:
    if not np.isfinite(trained).all():
        raise InputError(f"training overflowed: {advice}")


def require_room(numbers: int, advice: str) -> None:
    if numbers > MAX_STORED:
        raise TooLarge(f"this would store {numbers:,} numbers, and the limit is {MAX_STORED:,}: {advice}")
