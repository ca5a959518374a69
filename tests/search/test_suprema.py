"""A supremum has a value if a hypothesis bounds its terms."""

import pytest

import verify

VARS = {"X": "set", "f": "function(X, reals)", "b": "reals"}
CLAIM = "sup(f(x) for x in X) <= b/2"


@pytest.mark.parametrize("bound", ["2*f(x) <= b", "f(x) < b/2"])
def test_a_stated_bound_gives_a_supremum_its_value(bound):
    assert verify.prove(CLAIM, VARS, [f"all({bound} for x in X)"], timeout=60).verdict == "proved"
