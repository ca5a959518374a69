"""A two-layer network whose output weights are fixed signs, trained by full-batch gradient descent."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from sklearn.utils import check_random_state

from ..language.errors import InputError
from ._base import (
    Floats,
    Indices,
    IterativeClassifier,
    require_choice,
    require_count,
    require_finite,
    require_number,
    require_room,
)
from ._tanh import tanh_in_place

# Each activation is c*tanh(c*z) plus a constant, which cancels because the output weights sum to 0.
_SLOPES = {"sigmoid": 0.5, "tanh": 1.0}


@dataclass(frozen=True)
class Network:
    """The logit and the loss's gradient as functions of the hidden weights, in the precision of X."""

    outer: Floats
    slope: float

    def forward(self, weights: Floats, X: Floats) -> tuple[Floats, Floats]:
        """The logits, and the tanh of each unit at each row."""
        hidden = (self.slope * weights).astype(X.dtype) @ X.T
        tanh_in_place(hidden)
        return (self.slope * self.outer).astype(X.dtype) @ hidden, hidden

    def gradient(self, weights: Floats, X: Floats, y: Floats) -> Floats:
        logits, hidden = self.forward(weights, X)
        pulls = ((expit(logits) - y) / len(y)).astype(X.dtype)[:, None] * X
        np.square(hidden, out=hidden)
        return np.asarray(self.slope**2 * self.outer[:, None] * (pulls.sum(axis=0) - hidden @ pulls))


class TwoLayerNetworkClassifier(IterativeClassifier):
    """The logit is width**-beta times the sum of a_r activation(theta_r . x), with half the a_r 1 and half -1.

    The theta_r start standard normal. If `symmetric`, the second half copies the first, so the first logit is 0.
    `fit_intercept` appends a 1 to x; without it the logit is an odd function. After `fit`, `weights_[t, r]` is
    theta_r after t steps. Input in float32 keeps the hidden layer in float32, which is faster.
    """

    _dtypes = (np.float64, np.float32)

    def __init__(
        self,
        n_iter: int = 100,
        *,
        width: int = 100,
        beta: float = 0.0,
        step: float = 0.01,
        activation: str = "sigmoid",
        symmetric: bool = True,
        fit_intercept: bool = False,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_iter = n_iter
        self.width = width
        self.beta = beta
        self.step = step
        self.activation = activation
        self.symmetric = symmetric
        self.fit_intercept = fit_intercept
        self.random_state = random_state

    def _train(self, X: Floats, y: Floats) -> None:
        require_count("width", self.width)
        require_number("beta", self.beta, positive=False)
        require_number("step", self.step)
        require_choice("activation", self.activation, _SLOPES)
        if self.width % 2:
            raise InputError(f"width must be even, since half the output weights are -1, not {self.width}")
        X, half = _by_columns(X, self.fit_intercept), self.width // 2
        require_room(self.width * ((self.n_iter + 1) * X.shape[1] + len(X)), "lower width or n_iter")
        network = Network(np.repeat([1, -1], half) / np.float64(self.width) ** self.beta, _SLOPES[self.activation])
        weights = np.empty((self.n_iter + 1, self.width, X.shape[1]))
        weights[0] = check_random_state(self.random_state).standard_normal(weights[0].shape)
        if self.symmetric:
            weights[0, half:] = weights[0, :half]
        for t in range(self.n_iter):
            weights[t + 1] = weights[t] - self.step * network.gradient(weights[t], X, y)
        require_finite(weights[-1], "lower step, raise beta or scale X")
        self._network, self.weights_ = network, weights

    def _logits(self, X: Floats, steps: Indices) -> Floats:
        _, width, features = self.weights_.shape
        require_room(width * len(X), "predict fewer rows at a time")
        X = _by_columns(X, features > X.shape[1])
        return np.array([self._network.forward(self.weights_[step], X)[0] for step in steps], dtype=float)


def _by_columns(X: Floats, with_ones: bool) -> Floats:
    """In the layout in which the products with a narrow X are fastest."""
    return np.asfortranarray(np.column_stack([X, np.ones(len(X), X.dtype)]) if with_ones else X)
