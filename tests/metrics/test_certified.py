import json
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import verify
from verify import metrics


def test_is_exact_on_decimals_with_ties_and_weights():
    random = np.random.default_rng(0)
    y_prob, y_true, weights = random.random(3_000).round(3), random.integers(0, 2, 3_000), random.random(3_000).round(1)
    value, certificate = metrics.certified_smce(y_true, y_prob, weights)
    assert float(value) == pytest.approx(metrics.smce(y_true, y_prob, weights), abs=1e-13)
    assert verify.check(json.loads(json.dumps(certificate))) == "proved"


@pytest.mark.parametrize("kind", [float, np.float32, Decimal, Fraction])
def test_a_prediction_is_what_it_prints_as(kind):
    assert metrics.certified_smce([1, 0], [kind("0.49"), kind("0.51")]).value == Fraction(51, 10_000)


@pytest.mark.parametrize(
    "changes",
    [
        {"smce": "1/2"},
        {"y_true": [2, 0], "smce": "7/8"},
        {"y_prob": [0, 4], "smce": "3/2"},
        {"y_prob": [0, 1.0]},
        {"count": [2, -1], "smce": "5/2"},
        {"count": [1]},
        {"scale": 0},
        {"version": 2},
        {"verdict": "proved", "statement": {"claim": "1 > 2", "vars": {}, "assume": [], "where": {}}},
    ],
)
def test_a_changed_certificate_is_rejected(changes):
    with pytest.raises(verify.CertificateError):
        verify.check(metrics.certified_smce([1, 0], [0, 0.5]).certificate | changes)


@pytest.mark.parametrize(
    ("y_prob", "cause"),
    [([1.5], "lies in"), ([1 + Fraction(1, 10**30)], "predictions"), ([Decimal("1e-999999")], "bits")],
)
def test_bad_input_is_named(y_prob, cause):
    with pytest.raises(verify.InputError, match=cause):
        metrics.certified_smce([1], y_prob)


def test_the_command_checks_it(cli, tmp_path):
    (tmp_path / "model.cert.json").write_text(json.dumps(metrics.certified_smce([1, 0], [0, 0.5]).certificate))
    assert "proved: smce(S) == 3/8" in cli("check", "model.cert.json").stdout
