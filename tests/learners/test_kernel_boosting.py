import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics.pairwise import rbf_kernel

from verify.learners import KernelBoostingClassifier, _kernels

X = np.random.default_rng(0).normal(size=(25, 2))
y = (X[:, 0] > 0).astype(int)


def test_a_step_follows_the_kernel_times_the_residuals():
    start, gram = np.linspace(-1, 1, 25), rbf_kernel(X, gamma=1 / 8)
    first, second = KernelBoostingClassifier(1, bandwidth=2, step=3, start=start).fit(X, y).iterates(X)
    assert first == pytest.approx(gram @ start)
    assert second == pytest.approx(first + 3 * gram @ (y - expit(first)) / 25)


@pytest.mark.parametrize(("kernel", "between"), [("rbf", np.exp(-2)), ("laplace", np.exp(-2)), ("linear", -1)])
def test_the_margin_of_two_points(kernel, between):
    lower, upper = KernelBoostingClassifier(kernel=kernel).fit([[-1], [1]], [0, 1]).margin()
    assert lower < upper
    assert (lower, upper) == pytest.approx([np.sqrt((1 - between) / 2)] * 2, rel=1e-12)


@pytest.mark.parametrize("kernel", _kernels.KERNELS)
def test_the_bounds_meet_and_hold_whatever_the_solver_proposes(kernel, monkeypatch):
    model = KernelBoostingClassifier(kernel=kernel).fit(X, y)
    lower, upper = model.margin()
    assert 0 < lower <= upper < lower * (1 + 1e-6)
    monkeypatch.setattr(_kernels, "_nearest_to_origin", lambda gram: np.linspace(0, 1e-3, len(gram)))
    loose_lower, loose_upper = model.margin()
    assert loose_lower < lower <= upper < loose_upper


@pytest.mark.parametrize("kernel", _kernels.KERNELS)
@pytest.mark.parametrize("x", [0, 0.1])
def test_one_input_with_both_labels_has_no_margin(kernel, x):
    lower, upper = KernelBoostingClassifier(kernel=kernel).fit([[x], [x]], [0, 1]).margin()
    assert lower == 0
    assert upper < 1e-6


@pytest.mark.parametrize(("bandwidth", "gram"), [(1e-200, np.eye(25)), (1e200, np.ones((25, 25)))])
def test_an_extreme_bandwidth_gives_the_limit(bandwidth, gram):
    logits = KernelBoostingClassifier(1, bandwidth=bandwidth).fit(X, y).decision_function(X)
    assert logits == pytest.approx(gram @ (y - 0.5) / 25)
