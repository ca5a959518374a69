"""Kernel boosting: gradient descent in a reproducing kernel Hilbert space."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.utils.validation import check_is_fitted

from ..language.errors import InputError, TooLarge
from ._base import Floats, Indices, IterativeClassifier, require_choice, require_finite, require_number, require_room
from ._kernels import KERNELS, Kernel, margin_bounds

MAX_MARGIN_ROWS = 1000


class KernelBoostingClassifier(IterativeClassifier):
    """Each step adds `step` times the mean of (y_i - sigmoid(g(X_i))) k(X_i, .) to g.

    With r the Euclidean distance over `bandwidth`, `kernel` is "rbf", exp(-r**2/2); "laplace", exp(-r); or "linear".
    After `fit`, iterate t is the sum of `dual_coefs_[t, i]` k(X_i, .). `start` is the first of these rows, or a
    number that fills it.
    """

    def __init__(
        self,
        n_iter: int = 100,
        *,
        kernel: str = "rbf",
        bandwidth: float = 1.0,
        step: float = 1.0,
        start: ArrayLike = 0.0,
    ) -> None:
        self.n_iter = n_iter
        self.kernel = kernel
        self.bandwidth = bandwidth
        self.step = step
        self.start = start

    def margin(self) -> tuple[float, float]:
        """A lower and an upper bound, in ball arithmetic, on the best training margin of a function of norm <= 1."""
        check_is_fitted(self, "n_iter_")
        if len(self._inputs) > MAX_MARGIN_ROWS:
            raise TooLarge(f"a margin is certified for at most {MAX_MARGIN_ROWS:,} rows, not {len(self._inputs):,}")
        return margin_bounds(self._kernel, self._inputs, self._signs)

    def _train(self, X: Floats, y: Floats) -> None:
        require_choice("kernel", self.kernel, KERNELS)
        require_number("bandwidth", self.bandwidth)
        require_number("step", self.step)
        require_room((self.n_iter + 1 + len(y)) * len(y), "use fewer rows or steps")
        start = np.asarray(self.start)
        if start.shape not in ((), y.shape) or start.dtype.kind not in "iuf" or not np.isfinite(start).all():
            raise InputError(f"start must be a number, or one for each of the {len(y)} rows, not {self.start!r:.60}")
        kernel, signs = Kernel(self.kernel, float(self.bandwidth)), 2 * y - 1
        gram, coefs = kernel(X, X), np.empty((self.n_iter + 1, len(y)))
        coefs[0] = start
        for t in range(self.n_iter):
            coefs[t + 1] = coefs[t] + self.step / len(y) * signs * expit(-signs * (gram @ coefs[t]))
        require_finite(gram @ coefs[-1], "lower step or start, or scale X")
        self._kernel, self._inputs, self._signs, self.dual_coefs_ = kernel, X.copy(), signs, coefs

    def _logits(self, X: Floats, steps: Indices) -> Floats:
        require_room(len(X) * len(self._inputs), "predict fewer rows at a time")
        return np.asarray(self.dual_coefs_[steps] @ self._kernel(self._inputs, X))
