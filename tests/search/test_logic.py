"""Lines that follow by a little logic from universal facts."""

import pytest

import verify

FAMILY = {"X": "set", "n": "integers [1, oo)", "f": "function(X, reals)", "g": "function(X, vector(n))", "x": "X"}
SOME_NEGATIVE = "any(g(x)[i] < 0 for i in range(n))"
LOW_UNLESS = "all(implies(all(g(z)[i] >= 0 for i in range(n)), f(z) <= 1) for z in X)"
EITHER = "all(any(g(z)[i] < 0 for i in range(n)) or f(z) <= 1 for z in X)"
BOUNDED = "all(abs(g(z)[i]) <= 2*n + f(x) for z in X for i in range(n))"
LARGEST = "sup(sum(g(z)[i]**3 for i in range(n)) for z in X)"


@pytest.mark.parametrize(
    ("claim", "assume", "verdict"),
    [
        (SOME_NEGATIVE, [LOW_UNLESS, "f(x) > 1"], "proved"),
        (SOME_NEGATIVE, [LOW_UNLESS, "f(x) >= 1"], "refuted"),
        ("f(x) <= 1", [EITHER, f"not {SOME_NEGATIVE}"], "proved"),
        ("f(x) <= 1", [EITHER], "refuted"),
        (f"sum(g(x)[i]**3 for i in range(n)) <= {LARGEST}", [BOUNDED], "proved"),
    ],
)
def test_it_is_decided(claim, assume, verdict):
    assert verify.prove(claim, FAMILY, assume, timeout=120).verdict == verdict
