import copy
import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import verify
from verify import CertificateError, check


@pytest.fixture(scope="module")
def proof():
    return verify.prove("log(1 + x) <= x", vars={"x": "(-1, oo)"}).certificate


def test_survives_json(proof):
    assert check(json.loads(json.dumps(proof))) == "proved"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"log(1 + x) <= x"', '"log(1 + x) < x"'),
        ('"log(1 + x) <= x"', '"log(1 + x) <= 0.999*x"'),
        ('"(-1, oo)"', '"[-1, oo)"'),
        ('"(-1, oo)"', '"(-oo, oo)"'),
        ('"at": "0"', '"at": "1"'),
        ('"upward": true', '"upward": false'),
        ('"on": "x >= 0"', '"on": "x >= 1"'),
        ('"far": ["x > -1"]', '"far": []'),
        ('"rule": "anchor"', '"rule": "trust"'),
        ('"verdict": "proved"', '"verdict": "refuted"'),
        ('"verdict": "proved"', '"verdict": "supported"'),
        ('"example": {"x": "0"}', '"example": {"x": "-2"}'),
    ],
)
def test_a_changed_statement_domain_or_step_is_rejected(proof, old, new):
    text = json.dumps(proof)
    assert old in text
    with pytest.raises(CertificateError):
        check(json.loads(text.replace(old, new)))


def test_a_newer_format_asks_for_an_upgrade(proof):
    with pytest.raises(CertificateError, match="upgrade"):
        check(proof | {"version": 2})


def places(data):
    keys = range(len(data)) if isinstance(data, list) else data if isinstance(data, dict) else ()
    return [place for key in keys for place in ((data, key), *places(data[key]))]


@given(st.data(), st.sampled_from([None, True, 0, -1, 1.5, "", "x", "1/0", "oo", [], [[]], [None], {}, {"rule": 1}]))
def test_damage_never_crashes_the_checker_or_changes_the_verdict(proof, data, junk):
    damaged = copy.deepcopy(proof)
    holder, key = data.draw(st.sampled_from(places(damaged)))
    holder[key] = junk
    try:
        verdict = check(damaged)
    except CertificateError:
        return
    assert verdict == "proved"


def test_checking_loads_no_search_and_no_numerical_library(proof):
    script = "import json, sys, verify; print(verify.check(json.load(sys.stdin)), *sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script], input=json.dumps(proof), text=True, capture_output=True, check=True
    )
    verdict, *modules = done.stdout.split()
    assert verdict == "proved"
    assert not {"sympy", "mpmath", "numpy", "cvxpy", "verify.search"} & set(modules)


def test_the_example_in_the_docs():
    page = (Path(__file__).parents[2] / "docs/certificates.md").read_text(encoding="utf-8")
    assert verify.check(json.loads(page.split("```json")[1].split("```")[0])) == "proved"
