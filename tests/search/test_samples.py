import pytest

import verify
from verify._decide import decide
from verify._request import make_request
from verify.search import _evidence

SAMPLE = {"S": "sample"}


def prove(claim, vars=SAMPLE, **options):
    return verify.prove(claim, vars, timeout=120, **options)


@pytest.mark.parametrize(
    ("claim", "most_rows"),
    [
        ("1.01*smce(S)**2 <= pgap(S)", 1),
        ("pgap(S) <= 1.9*smce(S)", 2),
        ("2.1*dual_smce(S)**2 <= dual_pgap(S)", 2),
        ("dual_pgap(S) <= 3.9*dual_smce(S)", 1),
        ("dual_smce(S) <= 3*smce(S)", 2),
        ("smce(S) > 0", 1),
    ],
)
def test_a_bound_with_a_tightened_constant_is_refuted_with_no_hint(claim, most_rows):
    result = prove(claim)
    assert verify.check(result.certificate) == "refuted"
    assert len(result.witness["S"]["y_prob"]) <= most_rows


def test_moving_predictions():
    result = prove("smce(T) <= smce(S) + 1/2", SAMPLE | {"T": "same_labels(S)"})
    assert result.verdict == "refuted"
    assert result.witness["S"]["y_true"] == result.witness["T"]["y_true"]


def test_samples_and_real_variables_mix():
    result = prove("pgap(S) <= c*smce(S)", SAMPLE | {"c": "[1, 2]"}, assume=["size(S) >= 2"])
    assert result.verdict == "refuted"
    assert sum(result.witness["S"]["count"]) >= 2


def test_a_literal_sample_has_a_certified_value():
    assert prove("smce(sample((49/100, 1), (51/100, 0))) == 51/10000", {})
    assert prove("smce(sample((1/2, 1, 3), (1/2, 0))) == 1/5", {}).verdict == "refuted"


def test_a_literal_that_is_no_sample_is_bad_input():
    with pytest.raises(verify.InputError, match="predictions are in"):
        prove("smce(sample((2, 1))) > 0", {})


def test_a_float_violation_is_only_a_candidate(monkeypatch):
    measure = _evidence.measure
    monkeypatch.setattr(_evidence, "measure", lambda use: measure(use) + (use.head == "smce") / 10)
    result = decide(make_request("smce(S) <= dual_smce(S)", SAMPLE, [], {}, {}, 10)).result
    assert result.verdict == "unknown"
    assert "could not confirm" in result.reason
