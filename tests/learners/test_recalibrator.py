import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_predict

from verify import InputError, metrics
from verify.learners import SmoothRecalibrator

RANDOM = np.random.default_rng(0)
P = RANDOM.uniform(0.05, 0.95, 4000)
Y = RANDOM.random(len(P)) < P**2
GAPS = [("pgap", metrics.brier), ("dual_pgap", metrics.log_loss)]


@pytest.mark.parametrize(("metric", "loss"), GAPS)
def test_the_training_loss_falls_by_the_gap(metric, loss):
    weights = np.arange(len(P)) % 3
    mended = SmoothRecalibrator(metric).fit(P, Y, weights).predict(P)
    assert loss(Y, P, weights) - loss(Y, mended, weights) == pytest.approx(getattr(metrics, metric)(Y, P, weights))


@pytest.mark.parametrize("metric", ["pgap", "dual_pgap"])
def test_it_mends_unseen_rows_and_keeps_their_order(metric):
    mended = cross_val_predict(SmoothRecalibrator(metric), P[:, np.newaxis], Y, cv=2)
    assert metrics.smce(Y, mended) < metrics.smce(Y, P) / 10
    curve = pickle.loads(pickle.dumps(clone(SmoothRecalibrator(metric)).fit(P, Y))).transform(np.linspace(0, 1, 999))
    assert 0 <= curve.min() <= curve.max() <= 1
    assert np.diff(curve).min() > -1e-12


def test_pooled_logits_lose_next_to_nothing(monkeypatch):
    monkeypatch.setattr("verify.metrics._correction._MOST_LOGITS", 10)
    p, y = np.append(P, [0, 0, 1]), np.append(Y, [0, 0, 1])
    mender = SmoothRecalibrator("dual_pgap").fit(p, y)
    assert len(mender.correction_.predictions) < 0.8 * len(p)
    gain = metrics.log_loss(y, p) - metrics.log_loss(y, mender.predict(p))
    assert gain == pytest.approx(metrics.dual_pgap(y, p), abs=1e-5)


def test_refusals():
    with pytest.raises(InputError, match=r"swapped: the order is \(y_prob, y_true\)"):
        SmoothRecalibrator().fit(Y, P)
    with pytest.raises(InputError, match="one of pgap, dual_pgap"):
        SmoothRecalibrator("smce").fit(P, Y)
    with pytest.raises(InputError, match=r"y_prob\[0\] is 1.5"):
        SmoothRecalibrator("dual_pgap").fit(P, Y).predict([1.5])
    with pytest.raises(NotFittedError):
        SmoothRecalibrator().predict(P)
