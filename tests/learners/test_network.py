import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit

from verify.learners import TwoLayerNetworkClassifier
from verify.learners._tanh import tanh_in_place

X = np.random.default_rng(0).normal(size=(20, 3))
y = (X[:, 0] > 0.3).astype(int)


@pytest.mark.parametrize("fit_intercept", [False, True])
@pytest.mark.parametrize(("name", "activation"), [("sigmoid", expit), ("tanh", np.tanh)])
def test_a_step_follows_the_numerical_gradient_of_the_definition(name, activation, fit_intercept):
    inputs = np.column_stack([X, np.ones(20)]) if fit_intercept else X

    def logits(weights):
        return activation(inputs @ weights.reshape(6, -1).T) @ [1, 1, 1, -1, -1, -1] / 6**0.3

    def loss(weights):
        return np.logaddexp(0, (1 - 2 * y) * logits(weights)).mean()

    model = TwoLayerNetworkClassifier(4, width=6, beta=0.3, step=2, activation=name, fit_intercept=fit_intercept)
    before, after = model.set_params(random_state=0).fit(X, y).weights_[3:]
    assert model.decision_function(X) == pytest.approx(logits(after))
    assert (before - after).ravel() / 2 == pytest.approx(approx_fprime(before.ravel(), loss), abs=1e-6)


@pytest.mark.parametrize("symmetric", [False, True])
def test_only_the_symmetric_start_is_zero(symmetric):
    model = TwoLayerNetworkClassifier(1, symmetric=symmetric, random_state=0).fit(X, y)
    assert np.allclose(model.iterates(X)[0], 0) == symmetric


def test_single_precision_stays_close():
    single, double = (
        TwoLayerNetworkClassifier(500, random_state=0).fit(X.astype(dtype), y).iterates(X.astype(dtype))
        for dtype in (np.float32, np.float64)
    )
    assert single == pytest.approx(double, abs=1e-4)


def test_tanh_in_single_precision_is_off_by_under_a_millionth():
    sizes = np.concatenate([np.linspace(0, 12, 100_001), np.logspace(-37, 38, 1_000), [np.inf, np.nan]])
    values = np.concatenate([sizes, -sizes]).astype(np.float32)
    wanted = np.tanh(values.astype(float))
    tanh_in_place(values)
    np.testing.assert_allclose(values, wanted, rtol=1e-6)
