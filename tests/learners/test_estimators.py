"""What the three learners share."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

import verify
from verify.learners import KernelBoostingClassifier, L1BoostingClassifier, TwoLayerNetworkClassifier

pytestmark = pytest.mark.slow

LEARNERS = [
    L1BoostingClassifier(10),
    L1BoostingClassifier(10, max_depth=1, oracle="exact"),
    KernelBoostingClassifier(10),
    TwoLayerNetworkClassifier(50, random_state=0),
]
X = np.random.default_rng(0).normal(size=(30, 2))
y = (X[:, 0] > X[:, 1] ** 2).astype(int)


@pytest.mark.parametrize("learner", LEARNERS, ids=repr)
def test_scikit_learns_checks(learner):
    results = check_estimator(learner, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 45


@pytest.mark.parametrize("learner", LEARNERS, ids=repr)
def test_an_iterate_is_the_model_that_stops_there(learner):
    model = clone(learner).fit(X, y)
    iterates = model.iterates(-X)
    assert iterates.shape == (learner.n_iter + 1, len(X))
    assert iterates[0] == pytest.approx(0, abs=1e-12)
    assert iterates[4] == pytest.approx(clone(learner).set_params(n_iter=4).fit(X, y).decision_function(-X))
    assert model.iterates(-X, [7, 2, 7]) == pytest.approx(iterates[[7, 2, 7]])


@pytest.mark.parametrize("steps", [[-1], [11], [0.5], 3, "all"])
def test_steps_outside_the_run_are_refused(steps):
    with pytest.raises(verify.InputError, match="from 0 to 10"):
        KernelBoostingClassifier(10).fit(X, y).iterates(X, steps)


@pytest.mark.parametrize(
    ("learner", "cause"),
    [
        (L1BoostingClassifier(0), "n_iter"),
        (L1BoostingClassifier(max_depth=2.5), "max_depth"),
        (L1BoostingClassifier(bound=float("inf")), "bound"),
        (L1BoostingClassifier(oracle="best"), "one of greedy"),
        (L1BoostingClassifier(step_offset=0.5), "at least 1"),
        (L1BoostingClassifier(oracle="exact", max_depth=9), "lower max_depth"),
        (L1BoostingClassifier(10**9), "the limit"),
        (KernelBoostingClassifier(start=1e308), "overflowed"),
        (TwoLayerNetworkClassifier(beta=-1000), "overflowed"),
        (KernelBoostingClassifier(start=[1, 2]), "each of the 30 rows"),
        (KernelBoostingClassifier(bandwidth=0), "bandwidth"),
        (KernelBoostingClassifier(10**9), "the limit"),
        (TwoLayerNetworkClassifier(width=3), "even"),
        (TwoLayerNetworkClassifier(beta="1"), "beta"),
        (TwoLayerNetworkClassifier(10**9), "the limit"),
    ],
)
def test_a_bad_setting_is_named(learner, cause):
    with pytest.raises(verify.InputError, match=cause):
        learner.fit(X, y)


def test_a_lone_class_must_be_0_or_1():
    assert L1BoostingClassifier().fit([[0]], [0]).predict([[0]]) == [0]
    with pytest.raises(verify.InputError, match="one class"):
        L1BoostingClassifier().fit([[0]], ["spam"])


def test_the_learners_load_on_first_use():
    script = "import sys, verify; assert 'sklearn' not in sys.modules; print(verify.learners.__all__)"
    assert "L1Boosting" in subprocess.check_output([sys.executable, "-c", script], text=True)


def test_the_example_in_the_docs():
    page = (Path(__file__).parents[2] / "docs" / "learners.md").read_text(encoding="utf-8")
    names = {}
    exec(page.split("```python")[1].split("```")[0], names)
    assert len(names["errors"]) == 101
