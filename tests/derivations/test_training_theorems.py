"""The repairs of the training theorems say what they should, and a slip in each is refuted."""

import json
from pathlib import Path

import pytest
from verify.derivations.paper import kernel_boosting, tree_boosting

import verify
from verify.engine.arguments import make_request
from verify.engine.dispatch import Dispatch
from verify.language.statement import read_statement

ROWS = [
    json.loads(line) for line in (Path(__file__).parents[1] / "data/paper-theorems.jsonl").read_bytes().splitlines()
]
EACH_ROW = pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])


@EACH_ROW
def test_the_bundled_repair_is_the_whole_statement(row):
    name = row["id"].replace("-", "_")
    claim = getattr(tree_boosting, name, None) or getattr(kernel_boosting, name)
    bundled = read_statement(claim.statement, claim.vars, claim.assume, claim.where)
    wanted = read_statement(row["claim"], row["vars"], row["assume"], row["where"])
    assert (bundled.claim, bundled.assumptions) == (wanted.claim, wanted.assumptions)
    assert dict(claim.vars) == row["vars"]
    assert claim.scope == "whole"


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
