import numpy as np
import pytest
from scipy.special import expit
from sklearn.tree import DecisionTreeRegressor

from verify.learners import L1BoostingClassifier, _boosting
from verify.learners._trees import exact_tree, greedy_tree, tree_values


def order_of(X):
    return np.ascontiguousarray(np.argsort(X, axis=0).T)


def best_by_enumeration(X, residuals, depth):
    sides = [X[:, j] <= cut for j in range(X.shape[1]) for cut in np.unique(X[:, j])[:-1]] if depth else []
    splits = (sum(best_by_enumeration(X[s], residuals[s], depth - 1) for s in (left, ~left)) for left in sides)
    return max([abs(residuals.sum()), *splits])


@pytest.mark.parametrize("depth", [1, 2, 3, 4])
def test_the_exact_tree_is_the_best_even_with_ties(depth):
    rng = np.random.default_rng(depth)
    for _ in range(10):
        X, residuals = rng.integers(4, size=(14, 2)).astype(float), rng.normal(size=14)
        tree = exact_tree(X, residuals, order_of(X), depth)
        assert tree_values(tree, X) @ residuals == pytest.approx(best_by_enumeration(X, residuals, depth))


@pytest.mark.parametrize("depth", [1, 3, 30])
def test_the_greedy_tree_is_carts(depth):
    rng = np.random.default_rng(depth)
    X, residuals = rng.integers(20, size=(80, 3)).astype(float), rng.normal(size=80)
    cart = DecisionTreeRegressor(max_depth=depth, random_state=0).fit(X, residuals).predict(X)
    assert tree_values(greedy_tree(X, residuals, order_of(X), depth, True, False), X) == pytest.approx(cart)
    assert tree_values(greedy_tree(X, residuals, order_of(X), depth, True, True), X) == pytest.approx(np.sign(cart))


def test_a_decoy_feature_misleads_only_the_greedy_oracles():
    X = np.array([[a, b, a ^ b if copy else a] for a in (0, 1) for b in (0, 1) for copy in (0, 0, 1)])
    first_gap = {
        oracle: L1BoostingClassifier(1, max_depth=2, bound=1, oracle=oracle).fit(X, X[:, 0] ^ X[:, 1]).gaps_[0]
        for oracle in ("exact", "greedy", "greedy_correlation")
    }
    assert first_gap.pop("exact") == pytest.approx(1 / 2)
    assert max(first_gap.values()) < 0.45


@pytest.mark.parametrize("oracle", ["exact", "greedy", "greedy_correlation"])
def test_one_point_follows_its_closed_form(oracle):
    model, t = L1BoostingClassifier(200, bound=50, oracle=oracle).fit([[0]], [1]), np.arange(201)
    logits = 50 * t / (t + 1)
    assert model.iterates([[0]])[:, 0] == pytest.approx(logits)
    assert model.gaps_ == pytest.approx((expit(-logits) * (50 - logits))[:-1])


def test_neighbouring_floats_are_told_apart():
    X = np.array([[np.nextafter(1, 0)], [1], [np.nextafter(1, 2)]])
    assert list(L1BoostingClassifier(1).fit(X, [0, 1, 0]).predict(X)) == [0, 1, 0]


@pytest.mark.parametrize("oracle", ["exact", "greedy", "greedy_correlation"])
def test_the_last_bit_of_the_sigmoid_decides_no_split(oracle, monkeypatch):
    rng = np.random.default_rng(0)
    X, y, unseen = rng.normal(size=(40, 3)), rng.integers(2, size=40), rng.normal(size=(100, 3))
    model = L1BoostingClassifier(20, max_depth=2, oracle=oracle)
    logits = model.fit(X, y).iterates(unseen)
    monkeypatch.setattr(_boosting, "expit", lambda g: np.nextafter(expit(g), 1))
    assert np.array_equal(model.fit(X, y).iterates(unseen), logits)
