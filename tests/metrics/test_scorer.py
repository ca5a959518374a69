import pickle

import numpy as np
import pytest
import sklearn
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, log_loss, make_scorer
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score, cross_validate

from verify import InputError, metrics

pytestmark = pytest.mark.slow

X, Y = make_classification(300, 5, random_state=0)
FOLDS = KFold(3)


def by_hand(metric, weights=None, **options):
    scores = []
    for train, test in FOLDS.split(X):
        y_prob = LogisticRegression().fit(X[train], Y[train]).predict_proba(X[test])[:, 1]
        scores.append(-metric(Y[test], y_prob, None if weights is None else weights[test], **options))
    return pytest.approx(scores)


def scores(scorer, y=Y, model=None, **more):
    return cross_val_score(model or LogisticRegression(), X, y, cv=FOLDS, scoring=scorer, error_score="raise", **more)


def test_a_score_is_minus_the_metric():
    assert scores(pickle.loads(pickle.dumps(metrics.scorer()))) == by_hand(metrics.smce)
    assert scores(metrics.scorer("binned_ece", bins=3)) == by_hand(metrics.binned_ece, bins=3)


@pytest.mark.parametrize(
    ("classes", "pos_label"),
    [
        ((-1, 1), None),
        ((False, True), None),
        (("no", "yes"), "yes"),
        (("b", "a"), "a"),
        ((1, 2), None),
        (("b", "a"), None),
    ],
)
def test_other_labels(classes, pos_label):
    assert scores(metrics.scorer(pos_label=pos_label), np.array(classes)[Y]) == by_hand(metrics.smce)


def test_pos_label_says_whose_probability_is_binned():
    flipped = by_hand(lambda y, p, weights: metrics.binned_ece(1 - y, 1 - p))
    assert scores(metrics.scorer("binned_ece", pos_label=0)) == flipped


@pytest.mark.parametrize(("classes", "pos_label"), [(("no", "yes"), "yes"), ((1, 2), None), ((1, 2), 1)])
def test_a_fold_may_hold_one_class(classes, pos_label):
    y = np.array(classes)[Y]
    model = LogisticRegression().fit(X, y)
    for label in (0, 1):
        rows = label == Y
        expected = -metrics.smce(Y[rows], model.predict_proba(X[rows])[:, 1])
        assert metrics.scorer(pos_label=pos_label)(model, X[rows], y[rows]) == pytest.approx(expected)


def test_another_scorer_does_not_choose_the_column():
    scoring = {"auc": "roc_auc", "loss": "neg_log_loss", "brier": metrics.scorer("brier", pos_label="cancer")}
    found = cross_validate(LogisticRegression(), X, np.array(["healthy", "cancer"])[Y], cv=FOLDS, scoring=scoring)
    assert found["test_brier"] == by_hand(metrics.brier)


def test_many_classes_are_scored_by_the_top_label_and_by_their_own_losses():
    y = np.array(["c", "a", "b"])[Y + (X[:, 0] > 0)]
    model = LogisticRegression().fit(X, y)
    probs, rows = model.predict_proba(X), y != "a"
    expected = metrics.smce((model.predict(X) == y)[rows], probs.max(axis=1)[rows])
    assert metrics.scorer()(model, X[rows], y[rows]) == pytest.approx(-expected)
    assert metrics.scorer(pos_label="b")(model, X, y) == pytest.approx(-metrics.smce(y == "b", probs[:, 1]))
    assert metrics.scorer("brier")(model, X, y) == pytest.approx(-brier_score_loss(y, probs))
    assert metrics.scorer("log_loss")(model, X, y) == pytest.approx(-log_loss(y, probs))


def test_a_search_passes_on_its_weights_with_no_routing():
    weights = np.random.default_rng(0).random(len(Y))
    scoring = {"ours": metrics.scorer("brier"), "theirs": "neg_brier_score"}
    search = GridSearchCV(LogisticRegression(), {"C": [1]}, scoring=scoring, refit=False, cv=FOLDS)
    found = search.fit(X, Y, sample_weight=weights).cv_results_
    assert found["mean_test_ours"] == pytest.approx(found["mean_test_theirs"])


def test_a_scorer_as_the_first_release_pickled_it_still_works():
    function = pickle.loads(b"cverify.metrics._scoring\ncalibration_error\n.")
    old = make_scorer(function, response_method="predict_proba", greater_is_better=False, metric="smce")
    assert scores(old) == by_hand(metrics.smce)


def test_weights_are_routed():
    weights = np.random.default_rng(0).random(len(Y))
    with sklearn.config_context(enable_metadata_routing=True):
        scorer = metrics.scorer().set_score_request(sample_weight=True)
        model = LogisticRegression().set_fit_request(sample_weight=False)
        assert scores(scorer, model=model, params={"sample_weight": weights}) == by_hand(metrics.smce, weights)


def test_a_grid_search_prefers_the_calibrated_model():
    scoring = {"smce": metrics.scorer(), "pgap": metrics.scorer("pgap"), "accuracy": "accuracy"}
    search = GridSearchCV(LogisticRegression(), {"C": [1e-3, 1]}, scoring=scoring, refit="smce", cv=FOLDS).fit(X, Y)
    assert search.best_params_ == {"C": 1}
    assert search.cv_results_["rank_test_pgap"].tolist() == [2, 1]


def test_refusals():
    with pytest.raises(InputError, match="dual_smce"):
        metrics.scorer("dual_smse")
    with pytest.raises(InputError, match="bins is 0"):
        metrics.scorer("binned_ece", bins=0)
    with pytest.raises(InputError, match=r"holds 7, but the estimator's classes are \[0, 1\]"):
        metrics.scorer(pos_label=1)(LogisticRegression().fit(X, Y), X[:3], [0, 1, 7])
    with pytest.raises(InputError, match="pos_label is 0"):
        scores(metrics.scorer(pos_label=0), Y + 1)
