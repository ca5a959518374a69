"""A slip in each repair of a training theorem is refuted."""

import json
from pathlib import Path

import pytest

import verify
from verify.engine.arguments import make_request
from verify.engine.dispatch import Dispatch

ROWS = [
    json.loads(line) for line in (Path(__file__).parents[1] / "data/paper-theorems.jsonl").read_bytes().splitlines()
]
EACH_ROW = pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])


@pytest.mark.slow
@EACH_ROW
def test_its_slip_is_refuted_at_the_witness(row):
    slip = row["slip"]
    stated = slip["claim"], row["vars"], slip.get("assume", row["assume"]), row["where"]
    request = make_request(*stated, {"counterexample": slip["witness"]}, timeout=300)
    result = Dispatch(request.timeout).decide(request).result  # without the links of its chain, which take long
    assert result.verdict == "refuted"
    assert "was not accepted" not in result.reason
    assert verify.check(result.certificate) == "refuted"
