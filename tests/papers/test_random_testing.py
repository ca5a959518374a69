"""What a report's random samples add to a claim's result."""

import pytest

import verify
from verify.engine.result import Finding
from verify.papers.run import running

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("claim", "verdict"), [("ece(S) <= 1/2", "refuted"), ("ece(S) <= 1", "supported")])
def test_a_sample_on_which_an_open_claim_fails_refutes_it(monkeypatch, claim, verdict):
    def finds_nothing(request, *_):
        return Finding(verify.Result(verdict=verify.Verdict.SUPPORTED, statement=request.statement, reason=""))

    monkeypatch.setattr(running, "find", finds_nothing)
    job = running.Job("mine", verify.Claim("bound", claim, {"S": "sample"}), None)
    found = running.run(job, running.Settings("quick"))
    assert found.record.verdict == verdict
    assert (verify.check(found.certificate) if found.certificate else "supported") == verdict


def test_a_whole_theorem_with_a_metric_takes_an_example_and_meets_no_random_sample():
    rows, example = {"D": "distribution([0, 1], integers [0, 1])"}, {"D": [["0", "1", "1"]]}
    record = running.run(
        running.Job("mine", verify.Claim("c", "smce(D) >= 0", rows, hints={"example": example}), None)
    ).record
    assert (record.verdict, record.search, record.has_figure) == ("proved", None, False)
