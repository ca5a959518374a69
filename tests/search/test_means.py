"""Means and chances that the search bounds or works out with no steps."""

import pytest

import verify
from verify.engine.dispatch import Dispatch
from verify.engine.result import Finding

PATIENT = 600
DRAW, COUNT, POSITIVE = {"X": "set", "D": "distribution(X)"}, {"n": "integers [1, oo)"}, "(0, oo)"
REAL, UNIT = "function(X, reals)", "function(X, [0, 1])"
MEAN = {"m": "mean(f(z) for z in D)"}

TRUE = {
    "the diagonal of a square": (
        "mean(sum(S[i] for i in range(n))**2 for S in independent(Ds))"
        " == sum(mean(x**2 for x in Ds[i]) for i in range(n))",
        COUNT | {"Ds": "vector(n, distribution([-1, 1]))"},
        ["all(mean(x for x in Ds[i]) == 0 for i in range(n))"],
    ),
    "the exponential of a sum": (
        "mean(exp(t*sum(f(x) for x in S)) for S in iid(D, n)) == mean(exp(t*f(x)) for x in D)**n",
        DRAW | COUNT | {"f": UNIT},
        [],
    ),
    "the largest draw": (
        "chance(max(f(x) for x in S) <= t for S in iid(D, n)) == chance(f(x) <= t for x in D)**n",
        DRAW | COUNT | {"f": REAL},
        [],
    ),
    "two draws that do not split": (
        "mean(h(S[0])(S[1]) for S in iid(D, n + 1)) == mean(mean(h(x)(y) for y in D) for x in D)",
        DRAW | COUNT | {"h": f"function(X, {UNIT})"},
        [],
    ),
    "a positive part": (
        "mean(max(f(x) - m, 0) for x in D) == mean(abs(f(x) - m) for x in D)/2",
        DRAW | {"f": REAL},
        [],
    ),
    "the two sides of a mean": (
        "mean(max(f(x) - m, 0) for x in D) == mean(max(m - f(x), 0) for x in D)",
        DRAW | {"f": REAL},
        [],
    ),
    "a tangent": ("mean(log(f(x)) for x in D) <= log(m)", DRAW | {"f": "function(X, (0, oo))"}, []),
    "a tangent at a known mean": ("mean(log(f(x)) for x in D) <= 0", DRAW | {"f": "function(X, (0, oo))"}, ["m == 1"]),
    "a mean square": ("mean(sqrt(f(x)) for x in D) <= sqrt(m)", DRAW | {"f": "function(X, [0, oo))"}, []),
    "a failure's chance": (
        "m <= t + delta",
        DRAW | {"f": UNIT, "t": POSITIVE},
        ["chance(f(x) > t for x in D) <= delta"],
    ),
    "two failures": (
        "chance(f(x) + g(x) > a + b for x in D) <= d + e",
        DRAW | {"f": REAL, "g": REAL},
        ["chance(f(x) > a for x in D) <= d", "chance(g(x) > b for x in D) <= e"],
    ),
    "a bit": (
        "mean(exp(t*b) for b in B) == 1 - p + p*exp(t)",
        {"B": "distribution(integers [0, 1])"},
        ["chance(b == 1 for b in B) == p"],
    ),
    "a calibrated forecast": (
        "mean((y - p)**2 for p, y in J) == mean(p*(1 - p) for p, y in J)",
        {"J": "distribution([0, 1], integers [0, 1])"},
        ['all(mean(w(p)*(y - p) for p, y in J) == 0 for w in "function([0, 1], [-1, 1])")'],
    ),
    "a product of factors": (
        "mean(prod(W[t] for t in range(n)) for W in independent(Ps)) <= 1",
        COUNT | {"Ps": "vector(n, distribution([0, oo)))"},
        ["all(mean(w for w in Ps[t]) <= 1 for t in range(n))"],
    ),
    "a geometric mean": (
        "mean(w(x)*f(x) for x in D) <= sqrt(mean(w(x)**2 for x in D)*m)",
        DRAW | {"w": REAL, "f": UNIT},
        [],
    ),
    "a sum in two pieces": ("sum(1 if k < i else 0 for k in range(n)) == i", COUNT | {"i": "integers [0, n]"}, []),
    "an infimum over a set": (
        "mean(inf(mean(h(k)(x) for x in S) for k in H) for S in iid(D, n)) <= inf(mean(h(k)(x) for x in D) for k in H)",
        DRAW | COUNT | {"H": "set", "h": f"function(H, {UNIT})"},
        [],
    ),
    "an event that is its own bound": (
        "chance(mean(h(k)(x) for k in Q) >= 1/2 for x in D) <= 2*mean(mean(h(k)(x) for k in Q) for x in D)",
        DRAW | {"H": "set", "Q": "distribution(H)", "h": f"function(H, {UNIT})"},
        [],
    ),
}


@pytest.mark.parametrize("kind", TRUE)
def test_it_is_proved(kind):
    claim, vars, assume = TRUE[kind]
    result = verify.prove(claim, vars, assume, MEAN, PATIENT)
    assert verify.check(result.certificate) == "proved"


@pytest.mark.parametrize(("term", "is_named"), [("f(x)**2", True), ("abs(f(x) - 1)", False)])
def test_an_open_step_is_told_of_a_mean_that_may_be_infinite(monkeypatch, term, is_named):
    def undecided(_, request, *args, **options):
        return Finding(verify.Result(verdict=verify.Verdict.UNKNOWN, statement=request.statement, reason="Open."))

    monkeypatch.setattr(Dispatch, "decide", undecided)
    mean = f"mean({term} for x in D)"
    result = verify.prove("m <= m + 1", DRAW | {"f": REAL}, where=MEAN, timeout=PATIENT, steps=[f"{mean} >= 0"])
    assert "is not proved." in result.reason
    assert (f"It was not shown that {mean} is finite." in result.reason) == is_named
